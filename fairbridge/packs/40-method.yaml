# The working forms of the AEQUITAS method. Their answers fill the documents and seed the risk register.
format: 1
key: method
version: "2027.1"
title: The Fair-by-Design method
certainty: derived

pages:
  - key: alternatives
    section: readiness
    title: Alternatives to AI
    why: The simplest way to avoid an AI system's harms can be not to build it. Compare before you commit.
    example: A points table, or more staff, might clear the same backlog and be easier to contest.
    source: AEQUITAS trustworthy AI readiness assessment
    when: {not: banned}
    questions:
      - {key: alternatives_considered, type: text, always: true, text: "Which solutions without AI did you consider?"}
      - {key: benefit_over_alternatives, type: text, always: true, text: "Why is this system better, including for the people affected?"}

  - key: requirements
    section: readiness
    title: The seven requirements of trustworthy AI
    why: They are not binding, but the AI Act builds on them. A gap that you name now is suggested for the risk register.
    example: If nobody has been named to answer for the system, accountability is not covered yet.
    source: Ethics Guidelines for Trustworthy AI, 2019; AI Act recital 27
    when: {all: [{not: banned}, {not: buyer}]}
    questions:
      - key: ready_oversight
        type: choice
        always: true
        text: "Human agency and oversight: can people understand the system and overrule it?"
        options: &readiness {covered: Covered, gap: Not covered yet}
      - {key: ready_robustness, type: choice, always: true, options: *readiness, text: "Technical robustness and safety: is there a plan for errors, attacks and outages?"}
      - {key: ready_privacy, type: choice, always: true, options: *readiness, text: "Privacy and data governance: is the data lawful, limited to what is needed, and protected?"}
      - {key: ready_transparency, type: choice, always: true, options: *readiness, text: "Transparency: can its output be traced and explained?"}
      - {key: ready_fairness, type: choice, always: true, options: *readiness, text: "Diversity, non-discrimination and fairness: is it accessible, and designed with those it affects?"}
      - {key: ready_wellbeing, type: choice, always: true, options: *readiness, text: "Societal and environmental well-being: have its wider effects been weighed?"}
      - {key: ready_accountability, type: choice, always: true, options: *readiness, text: "Accountability: does a named person answer for it?"}

  - key: oversight
    section: oversight
    title: Oversight and redress
    why: A wrong decision does less harm if someone can catch it, and the person affected can challenge it.
    example: A loan officer sees the main reasons for each refusal and can reverse it. Applicants can appeal to a second officer.
    source: AI Act Art 14(4), 26(2), 27(1)(e) and (f), and 86; GDPR Art 22
    when: {not: banned}
    questions:
      - key: human_review
        type: choice
        firsthand: true
        always: true
        text: Does a person review its output before it takes effect?
        options: {every: "Yes, in every case", some: In some cases, none: "No"}
      - key: overseer_powers
        type: multi
        firsthand: true
        always: true
        text: What can the people who oversee it do?
        options:
          understand: Understand its abilities and limits, and read its output correctly
          override: Ignore, override or reverse its output
          halt: Halt it safely
      - {key: oversight_arrangements, type: text, always: true, firsthand: true, text: "Who oversees it, and with what training and aids?"}
      - key: redress_options
        type: multi
        always: true
        text: What can a person affected obtain?
        options:
          notice: Notice that the system was used
          explanation: An explanation of the decision
          review: A fresh review by a person
      - {key: complaints_process, type: text, always: true, text: "How are complaints made and handled?"}

  - key: data_origin
    section: data
    title: Where the data came from
    why: Bias usually enters when data is collected, chosen and labelled. These answers become the datasheet in your technical file.
    example: Applications received from 2022 to 2025, collected to run the loans, with incomplete ones removed.
    source: AI Act Art 10(2)(b) to (d), Annex IV point 2(d)
    when: {all: [{not: banned}, {not: buyer}]}
    questions:
      - {key: data_origin, type: text, always: true, text: "Who collected it, when, and for what purpose?"}
      - {key: data_preparation, type: text, always: true, text: "How was it selected, labelled and cleaned, and what known errors remain?"}
      - {key: data_necessity, type: text, always: true, text: "Why is each input needed, and what do you assume that it measures?"}

  - key: data_fit
    section: data
    title: How well the data fits
    why: A test says little about people who were not in it.
    example: Data from one country's branches may not describe applicants in another.
    source: AI Act Art 10(2)(h), 10(3) and 10(4)
    when: {all: [{not: banned}, {not: buyer}]}
    questions:
      - {key: data_is_representative, type: boolean, always: true, text: "Does the data represent the people and the setting that the system is for?"}
      - key: data_gaps
        type: text
        always: true
        when: {not: data_is_representative}
        text: Who or what is missing, and can that gap be closed?

  - key: model
    section: model
    title: The model
    why: A reader needs to know what the model was built to do, what was given up for it, and where it stops working.
    example: It predicts repayment and is tuned for accuracy. One point of accuracy was given up to narrow the gap between women and men.
    source: AI Act Art 15(4), Annex IV points 2(b) and 3
    when: {all: [{not: banned}, {not: buyer}]}
    questions:
      - {key: model_logic, type: text, always: true, text: "How does it reach its output, and what is it tuned to achieve?"}
      - {key: model_trade_offs, type: text, always: true, text: "Which trade-offs did you make?"}
      - key: model_limits
        type: text
        always: true
        text: Where is it unreliable?
        hint: Think of overfitting, unusual cases, and inputs that shift over time.
      - {key: keeps_learning, type: boolean, always: true, text: "Will it keep learning from the results of its own decisions?"}

  - key: finding_base_rates
    section: findings
    title: Outcomes differ between groups
    why: The run found that the recorded outcomes differ between groups, while the plan assumes either that they do not, or that selection may follow them.
    example: Past managers rated one group lower, so the difference reflects the raters and not the people rated.
    source: AI Act Art 10(2)(f)
    when: {all: [found_base_rates_differ, {any: [{base_rates: equal}, errors_lead]}]}
    questions:
      - {key: base_rate_explanation, type: text, always: true, text: "What explains the difference, and does the plan still suit?"}

  - key: finding_proxy
    section: findings
    title: An input stands in for a protected ground
    why: The run found an input that closely tracks a sensitive column. Using it can be indirect discrimination, unless it is appropriate and necessary for a legitimate aim.
    example: Occupation tracks sex. It was kept, because the mitigation removes its effect on the gap.
    source: AI Act Art 10(2)(f) and (g)
    when: found_proxy
    questions:
      - {key: proxy_response, type: text, always: true, text: "Was it removed? If not, why is it needed?"}

  - key: finding_scarce
    section: findings
    title: A group is scarce in the data
    why: The run found a group with fewer than 100 rows. A model learns little about such a group, and a test can say little about it.
    example: We will collect another year of cases, and send this group's refusals to a person until then.
    source: AI Act Art 10(2)(h) and 10(3)
    when: found_scarce_group
    questions:
      - {key: scarce_group_response, type: text, always: true, text: "What will you do for the people in that group?"}

  - key: interpretation
    section: interpretation
    title: How people read the output
    why: A sound model can still harm people if its output is misread or used for something else.
    example: Staff take a score of 7 to mean a 70% chance, when it is only a rank.
    source: AEQUITAS fair outcome interpretation method; AI Act Art 14(4)
    when: {not: banned}
    questions:
      - key: reader_biases
        type: multi
        always: true
        text: Which misreadings are likely among its users?
        options:
          expectations: Seeing what they expected to see
          modes: Confusing manual and automatic modes
          haste: Judging in haste
          overconfidence: Trusting it too much
          context: Losing sight of the person's situation
          ambiguity: Reading the same result in different ways
          cherry_picking: Heeding only the parts that they agree with
          presentation: Being swayed by how the result is shown
      - {key: reading_guidance, type: text, always: true, text: "How are users told to read the output, and how can they report a problem?"}
      - {key: foreseeable_misuse, type: text, always: true, text: "What unintended results or misuse can you foresee?"}
      - {key: unmitigable_harm, type: boolean, text: "Is there a serious harm to health, safety or rights that you cannot mitigate?"}

rules:
  - {key: halt_on_harm, when: unmitigable_harm, says: "A serious harm that cannot be mitigated halts the project. Change the design, or its use.", source: AEQUITAS fair outcome interpretation method, then: {stop: development}}
  - key: base_rates_contradict_plan
    when: {all: [found_base_rates_differ, {base_rates: equal}]}
    says: The plan assumes that outcomes are equally common in every group, but the data shows otherwise. Consider changing that answer.
    source: AXA Fairness Compass
    then: {warning: evaluation}

  - key: hazard_unequal_outcomes
    when: {not: banned}
    says: Any system that decides about people can serve some groups worse.
    source: AI Act Art 9(2)(a) and 10(2)(f)
    then:
      hazard: {title: Some groups get worse decisions than others, bias_source: model, right: Non-discrimination (Charter Art 21), measure: "Test against the plan before release, and monitor after it.", essential: true}
  - key: hazard_labels
    when: labels_doubtful
    says: The outcomes are past decisions, a stand-in, or known only for some.
    source: AI Act Art 10(2)(d) and (f)
    then:
      hazard: {title: The model learns bias from the recorded outcomes, bias_source: labels, right: Non-discrimination (Charter Art 21), measure: "Judge by selection rates, and have a sample of outcomes checked independently."}
  - key: hazard_vulnerable
    when: {all: [{not: banned}, {vulnerable_groups: [elderly, disabled, hardship, dependent]}]}
    says: The people affected include some in a weak position.
    source: AI Act recital 48
    then:
      hazard: {title: A wrong decision falls on people least able to bear or contest it, bias_source: use, right: Non-discrimination and effective remedy (Charter Art 21 and 47), measure: Have a person review adverse decisions for these groups.}
  - key: hazard_children
    when: {all: [{not: banned}, {vulnerable_groups: children}]}
    says: The people affected include children.
    source: AI Act recital 48
    then:
      hazard: {title: A wrong decision falls on a child who cannot contest it, bias_source: use, right: Rights of the child (Charter Art 24), measure: "Have a person review adverse decisions about children, and tell a parent or guardian."}
  - key: hazard_no_oversight
    when: {any: [{ready_oversight: gap}, {human_review: none}, {all: [{not: banned}, {not: {overseer_powers: override}}]}]}
    says: Nobody reviews the output, or nobody can overrule it.
    source: AI Act Art 14; GDPR Art 22
    then:
      hazard: {title: Wrong decisions take effect unchecked, bias_source: use, right: Human dignity, measure: Give trained staff the time and authority to overrule the system.}
  - key: hazard_automation_bias
    when: {human_review: [every, some]}
    says: People who review a system's output tend to accept it.
    source: AI Act Art 14(4)(b)
    then:
      hazard: {title: Reviewers accept the output without real thought, bias_source: use, right: Human dignity, measure: "Show the reasons with each output, and track how often it is overruled."}
  - key: hazard_no_redress
    when: {all: [{not: banned}, {not: {redress_options: review}}]}
    says: People cannot obtain a fresh review.
    source: GDPR Art 22; AI Act Art 27(1)(f)
    then:
      hazard: {title: People cannot contest a decision, bias_source: use, right: Human intervention (GDPR Art 22), measure: Offer an appeal to a person who was not involved.}
  - key: hazard_robustness
    when: {ready_robustness: gap}
    says: Technical robustness and safety are not covered yet.
    source: AI Act Art 15
    then:
      hazard: {title: "Errors, attacks or outages harm people", bias_source: model, right: Health and safety, measure: "Test with faulty and hostile inputs, and keep a fallback procedure."}
  - key: hazard_privacy
    when: {ready_privacy: gap}
    says: Privacy and data governance are not covered yet.
    source: AI Act Art 10
    then:
      hazard: {title: Personal data is excessive or poorly protected, bias_source: data, right: Protection of personal data (GDPR), measure: "Carry out a data protection impact assessment, and drop data that is not needed."}
  - key: hazard_opacity
    when: {ready_transparency: gap}
    says: Transparency is not covered yet.
    source: AI Act Art 13 and 86
    then:
      hazard: {title: Nobody can explain a decision, bias_source: model, right: Explanation (AI Act Art 86), measure: Give the main reasons with each output.}
  - key: hazard_exclusion
    when: {ready_fairness: gap}
    says: Diversity and accessibility are not covered yet.
    source: AI Act recital 27
    then:
      hazard: {title: The design overlooks people who are unlike its makers, bias_source: use, right: Non-discrimination (Charter Art 21), measure: "Try it with the people affected, including people with disabilities."}
  - key: hazard_wider_effects
    when: {ready_wellbeing: gap}
    says: Societal and environmental effects are not covered yet.
    source: AI Act recital 27
    then:
      hazard: {title: Wider effects on society or the environment go unnoticed, bias_source: use, right: Societal and environmental well-being, measure: "Assess effects on work, access to services and energy use."}
  - key: hazard_accountability
    when: {ready_accountability: gap}
    says: Accountability is not covered yet.
    source: AI Act Art 17
    then:
      hazard: {title: Nobody answers for the system's harms, bias_source: use, right: Accountability, measure: Name a senior person who answers for the system.}
  - key: hazard_unrepresentative
    when: {any: [data_gaps, found_scarce_group]}
    says: Some of the people that the system is for are scarce in the data.
    source: AI Act Art 10(3)
    then:
      hazard: {title: The system is untested for people who are scarce in the data, bias_source: data, right: Non-discrimination (Charter Art 21), measure: "Collect more data, and state for whom the system is not validated."}
  - key: hazard_feedback
    when: keeps_learning
    says: The model learns from the results of its own decisions.
    source: AI Act Art 15(4)
    then:
      hazard: {title: A feedback loop widens a small gap, bias_source: model, right: Non-discrimination (Charter Art 21), measure: Test every retrained model against the plan before it goes live.}
