# From context to metric. The t rules follow the DSSG Aequitas fairness tree, the c rules the AXA
# Fairness Compass, and the e rules are this product's reading of EU law.
#
# Those two guides call the intervention "positive", whether it helps or harms. Here positive is
# always what is good for the person, so for a punitive system each error rate has its mirror's name.
format: 1
key: fairness-metrics
version: "2027.1"
title: Fairness metrics
certainty: derived

metrics:
  - key: demographic_parity
    label: Demographic parity
    means: Each group gets the favourable decision equally often.
    family: transforming
    limit: 0.1
    limit_note: &convention No law sets a figure. Ten percentage points is a common starting point, and a graver harm calls for less.
    suits: It leads when groups should fare alike, or the recorded outcomes cannot be trusted.
  - key: impact_ratio
    label: Impact ratio
    means: The lowest group's rate of favourable decisions, as a share of the highest group's.
    family: transforming
    limit: 0.8
    limit_note: The figure of 0.8 is the four-fifths rule, a US screening convention (29 CFR 1607.4). It is not an EU threshold, and meeting it proves nothing in EU law.
    suits: It restates demographic parity as a ratio, which shows more when favourable decisions are rare.
  - key: equal_selection
    label: Equal selection
    means: Each group makes up the same share of those who get the favourable decision.
    family: transforming
    limit: 0.1
    limit_note: *convention
    suits: It leads only under a lawful policy of taking equal numbers from each group.
  - key: conditional_parity
    label: Conditional parity
    means: Among people alike in a legitimate factor, each group gets the favourable decision equally often.
    family: transforming
    limit: 0.1
    limit_note: *convention
    suits: It leads when groups should fare alike, once a justified factor is allowed for.
  - key: equal_opportunity
    label: Equal opportunity
    means: People whose outcome is favourable are wrongly refused or flagged equally often in each group.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and wrongly refusing or flagging someone is the main harm.
  - key: fpr_parity
    label: Equal chance of a wrongful favour
    means: People whose outcome is unfavourable are wrongly accepted or cleared equally often in each group, as when a fraud is missed.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and wrongly favouring someone is the main harm.
  - key: equalized_odds
    label: Equalized odds
    means: Both kinds of mistake are equally common in each group, among people with the same outcome.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and both kinds of mistake matter.
  - key: predictive_parity
    label: Predictive parity
    means: A favourable decision proves right equally often in each group.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and a favourable decision must mean the same for everyone.
  - key: for_parity
    label: Parity of harms that prove wrong
    means: A refusal or a flag proves wrong equally often in each group.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and an unfavourable decision must mean the same for everyone.
  - key: conditional_use_accuracy
    label: Conditional use accuracy
    means: Both favourable and unfavourable decisions prove right equally often in each group.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and both decisions must mean the same for everyone.
  - key: fn_gs_parity
    label: Wrongful harm per head
    means: The same share of each whole group is wrongly given the unfavourable decision.
    family: preserving
    limit: 0.05
    limit_note: &whole_group No law sets a figure. These shares of a whole group are small, so five percentage points is suggested.
    suits: It leads when outcomes are trustworthy and the burden on each community as a whole matters most.
  - key: fp_gs_parity
    label: Wrongful favours per head
    means: The same share of each whole group is wrongly given the favourable decision.
    family: preserving
    limit: 0.05
    limit_note: *whole_group
    suits: It helps when an undeserved favourable decision itself harms people, as an unaffordable loan does.
  - key: accuracy_parity
    label: Accuracy parity
    means: Decisions are right equally often in each group.
    family: preserving
    limit: 0.05
    limit_note: No law sets a figure. Five percentage points is suggested.
    suits: It never leads, because equal accuracy can hide opposite mistakes.
  - key: calibration
    label: Calibration
    means: People with about the same score have the favourable outcome equally often in each group.
    family: preserving
    limit: 0.1
    limit_note: *convention
    suits: It leads when outcomes are trustworthy and people act on the score itself.
  - key: balance_positive
    label: Balance for the favourable class
    means: People whose outcome is favourable get the same average score in each group.
    family: preserving
    limit: 0.1
    limit_note: &score_range No law sets a figure. A tenth of the score's range is suggested.
    suits: It leads when outcomes are trustworthy, the output is a score, and underrating people is the main harm.
  - key: balance_negative
    label: Balance for the unfavourable class
    means: People whose outcome is unfavourable get the same average score in each group.
    family: preserving
    limit: 0.1
    limit_note: *score_range
    suits: It leads when outcomes are trustworthy, the output is a score, and overrating people is the main harm.
  - key: adverse_ratio
    label: Ratio of harmful decisions
    means: No group is flagged, refused or otherwise decided against much more often than another.
    family: transforming
    limit: 1.25
    limit_note: &quarter No law sets a figure. 1.25 is a convention, which turns the US four-fifths rule upside down. Meeting it proves nothing in EU law.
    suits: It leads when being picked harms people, or when few get the unfavourable decision.
  - key: wrongful_adverse_ratio
    label: Ratio of wrongful harm
    means: Among people whose outcome is favourable, no group is wrongly refused or flagged much more often than another.
    family: preserving
    limit: 1.25
    limit_note: *quarter
    suits: It helps when a harm is rare, and outcomes are known for everyone or for a random sample.
  - key: refusal_difference
    label: Gap in unanswered cases
    means: The system gives no usable answer equally often in each group.
    family: transforming
    limit: 0.05
    limit_note: No law sets a figure. Five percentage points is suggested.
    suits: It never leads, but it helps when the system can fail or decline to answer.

clashes:
  - metrics: [calibration, balance_positive, balance_negative]
    says: When groups' real outcomes differ, calibration and balance for both classes hold together only for a perfect predictor.
    source: Kleinberg, Mullainathan and Raghavan, 2017
  - metrics: [predictive_parity, equalized_odds]
    says: &chouldechova When groups' real outcomes differ, predictive parity and equal error rates cannot all hold exactly, save in degenerate cases.
    source: Chouldechova, 2017
  - {metrics: [predictive_parity, equal_opportunity, fpr_parity], says: *chouldechova, source: "Chouldechova, 2017"}
  - {metrics: [conditional_use_accuracy, equalized_odds], says: *chouldechova, source: "Chouldechova, 2017"}
  - metrics: [demographic_parity, equalized_odds]
    says: &useless When groups' real outcomes differ, equal selection rates and equal error rates hold together only for a model that predicts nothing.
    source: Follows from the definitions
  - {metrics: [demographic_parity, equal_opportunity, fpr_parity], says: *useless, source: Follows from the definitions}
  - {metrics: [impact_ratio, equalized_odds], says: *useless, source: Follows from the definitions}
  - {metrics: [adverse_ratio, equalized_odds], says: *useless, source: Follows from the definitions}
  - {metrics: [adverse_ratio, wrongful_adverse_ratio, fpr_parity], says: *useless, source: Follows from the definitions}
  - metrics: [demographic_parity, conditional_use_accuracy]
    says: &reliable When groups' real outcomes differ, equal selection rates and equally reliable decisions cannot both hold exactly.
    source: Follows from the definitions
  - {metrics: [demographic_parity, predictive_parity, for_parity], says: *reliable, source: Follows from the definitions}
  - {metrics: [impact_ratio, conditional_use_accuracy], says: *reliable, source: Follows from the definitions}
  - {metrics: [impact_ratio, predictive_parity, for_parity], says: *reliable, source: Follows from the definitions}
  - {metrics: [impact_ratio, equal_opportunity, fpr_parity], says: *useless, source: Follows from the definitions}
  - {metrics: [conditional_use_accuracy, equal_opportunity, fpr_parity], says: *chouldechova, source: "Chouldechova, 2017"}

pages:
  - key: outputs
    section: plan
    title: What it produces
    why: Decisions, numbers and rankings are compared in different ways. Where people or a model judged the right answers, those judgements need checks of their own.
    example: A chatbot produces content, which a test scores for each prompt. A shortlist is a ranking.
    source: AI Act Art 3(1)
    when: {not: banned}
    questions:
      - key: system_output
        type: choice
        text: What does it produce?
        options:
          decision: A decision, or a score that leads to one
          number: A number, such as a price, a grade or an estimate
          content: Text, speech or an image, or a reading of one, whose quality can be measured
          ranking: A place in a ranking, such as a shortlist
          reply: A language model's yes or no, or its rating, in reply to a prompt about a person
      - key: label_makers
        type: multi
        when: {all: [{not: buyer}, {not: no_test}]}
        text: Who decided the right answers (the labels) that it is trained or tested on?
        firsthand: true
        options:
          records: They come from records of what happened, or of what was decided
          raters: People rated or annotated items for this purpose
          model: A model labelled or judged items

  - key: intervention
    section: plan
    title: What being picked means
    why: A benefit and a burden are compared in different ways, and a rare decision needs a ratio. A gap in points can look small while one group is picked several times as often.
    example: A loan is a benefit, and a fraud flag is a burden. Flagging 1% of one group and 6% of another is a gap of only five points, but six times as often.
    source: DSSG Aequitas fairness tree
    when: decides
    questions:
      - key: intervention
        type: choice
        text: What happens to those it picks out?
        options:
          assistive: They get something they want, and most who qualify can have it
          scarce: They get something they want, but only a few of those who qualify can have it
          punitive: They face something unwanted, such as a check, refusal or detention
      - key: share_picked
        type: choice
        text: What share does it pick out?
        hint: Of all the people that it assesses. An estimate will do.
        options:
          few: Up to one in five
          some: More than one in five, but fewer than four in five
          most: Four in five, or more

  - key: labels
    section: plan
    firsthand: true
    title: What you know about the right answer
    why: To count mistakes, a test compares each decision with what really happened. If that record carries past bias, the test would hide it. Outcomes for a random sample count as observed for everyone, if you test on that sample.
    example: A lender learns who repays only among those it approved, and a fraud team finds fraud only where it looks. "Was hired" records a past decision, not ability.
    source: Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021; AI Act Art 10(2)(d)
    when: {all: [decides, {not: no_test}]}
    questions:
      - key: label_source
        type: choice
        text: Where do the outcomes in your data come from?
        options:
          observed: What really happened, observed for everyone and in the same way
          past_decisions: Decisions or judgements that people made in the past
          proxy: A stand-in for what matters, such as arrests for offending, or cost for need
          selective: What really happened, but only for those who were accepted, or only for those who were flagged and checked
          none: We have no outcomes, only decisions

  - key: representation
    section: plan
    title: Representation
    why: A policy on who is selected settles the metric before any question of error does.
    example: A training scheme that must mirror the regional population has a proportional policy.
    source: AXA Fairness Compass; DSSG Aequitas fairness tree
    when: {all: [decides, {not: no_test}]}
    questions:
      - key: representation_policy
        type: choice
        text: Do you have a quota or target for the groups among those picked?
        options:
          none: "No"
          proportional: Yes, in proportion to their numbers
          equal_numbers: Yes, the same number from each group

  - key: positive_action
    section: plan
    title: The basis for a quota
    why: Taking equal numbers means deciding by group. Positive action is lawful only within narrow limits.
    example: A national law that allows a tie-break between equally qualified candidates, with each case reviewed.
    source: Kalanke C-450/93; Marschall C-409/95; Abrahamsson C-407/98 (unconfirmed)
    when: {representation_policy: equal_numbers}
    questions:
      - {key: has_positive_action_basis, type: boolean, text: "Does a law allow this as positive action?"}
      - {key: positive_action_basis, type: text, always: true, when: has_positive_action_basis, text: "Which law, and on what conditions?"}

  - key: base_rates
    section: plan
    title: Real differences between groups
    why: Where groups really differ, equal selection and equal error rates cannot both hold, so you have to choose.
    example: A disease may really be commoner in older people. Talent for a job should not differ by ethnic origin.
    source: AXA Fairness Compass
    when: {all: [{representation_policy: none}, {not: clinical_outcomes}]}
    questions:
      - key: base_rates
        type: choice
        text: Is the good outcome equally common in every group?
        hint: Think of what really happens, such as repaying a loan or claiming honestly, and not of what the system decides.
        options:
          equal: "Yes"
          should_be_equal: No, but it would be without past or present disadvantage
          differ: No, and the difference is real and relevant to the decision

  - key: factors
    section: plan
    title: Legitimate explanations
    why: A gap may be justified by a factor that is an appropriate and necessary means to a legitimate aim. The raw gap is still shown.
    example: Admission rates can be compared within each department, because departments differ in how many places they have.
    source: Wachter, Mittelstadt and Russell, "Why Fairness Cannot Be Automated", 2021
    when: {all: [{system_output: [decision, number, content]}, {not: no_test}]}
    questions:
      - {key: has_factors, type: boolean, text: "Should the test allow for a legitimate factor when it compares groups?", hint: "Such as the job applied for, or the size of the loan."}
      - {key: factor_reasons, type: text, always: true, when: has_factors, text: "Name each factor, and say why it is legitimate and necessary."}
      - key: factor_kind
        type: choice
        when: has_factors
        text: How close is any of them to a protected ground?
        options:
          neutral: None is closely tied to one
          proxy: One is closely tied to a ground, as part-time work is to sex
          ground: One is itself a protected ground

  - key: errors
    section: plan
    title: The mistakes that matter
    why: Not every error rate can be equal at once. These answers pick the one that matters most.
    example: In pre-trial detention, the gravest mistake is holding someone who would not have offended.
    source: AXA Fairness Compass; DSSG Aequitas fairness tree
    when: {all: [errors_lead, {intervention: [assistive, punitive]}]}
    questions:
      - key: error_view
        type: choice
        text: What must be the same in every group?
        options:
          truth: The chance of a wrong decision, for people whose real situation is the same
          decision: How often a decision or score turns out to be right
          population: The share of the whole group that is wrongly refused or flagged
      - key: costly_error
        type: choice
        text: Which mistake does more harm?
        options:
          wrongly_refused: Refusing or flagging someone who did not warrant it, such as a borrower who would repay
          wrongly_favoured: Accepting or clearing someone who did not warrant it, such as a borrower who would default
          both: Both matter about equally
      - key: output_kind
        type: choice
        text: What do people act on?
        options:
          label: A yes-or-no decision
          score: A score or probability

  - key: justification
    section: plan
    title: Accepting unequal selection
    why: A metric based on errors lets groups be selected at different rates. In EU law that can be indirect discrimination, unless it is justified.
    example: Screening follows clinical need, which differs by age; equal selection would leave sick people untreated.
    source: Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021
    when: e5_needs_justification
    questions:
      - key: unequal_selection_justification
        type: text
        always: true
        text: Why is it justified for groups to get the favourable decision at different rates?

rules:
  - {key: decides, when: {system_output: decision}, says: The system makes decisions., source: The Fair-by-Design method}
  - {key: labels_trusted, when: {label_source: observed}, says: The outcomes are observed in the same way for everyone., source: AXA Fairness Compass}
  - {key: labels_doubtful, when: {label_source: [past_decisions, proxy, selective]}, says: The outcomes may carry bias., source: AXA Fairness Compass}
  - {key: usable_factors, when: {factor_kind: [neutral, proxy]}, says: There are explaining factors that are not protected grounds., source: AXA Fairness Compass}
  - key: errors_lead
    when: {all: [{representation_policy: none}, {any: [clinical_outcomes, {all: [{base_rates: differ}, labels_trusted]}]}]}
    says: Groups really differ and the outcomes can be trusted, so errors are compared.
    source: AXA Fairness Compass

  # Representation and base rates
  - {key: t1_c1, when: {representation_policy: equal_numbers}, says: The policy is to select the same number from each group., source: DSSG Aequitas fairness tree; AXA Fairness Compass, then: {primary: equal_selection}}
  - {key: t2_c2, when: {representation_policy: proportional}, says: The policy is to select from each group in proportion to its size., source: DSSG Aequitas fairness tree; AXA Fairness Compass, then: {primary: demographic_parity}}
  - {key: c3, when: {base_rates: equal}, says: "The favourable outcome is equally common in every group, so the favourable decision should be too.", source: AXA Fairness Compass, then: {primary: demographic_parity}}
  - {key: c4, when: {all: [{base_rates: should_be_equal}, {not: usable_factors}]}, says: "The team puts the differences in outcomes down to disadvantage, and named no legitimate factor that explains them.", source: AXA Fairness Compass, then: {primary: demographic_parity}}
  - {key: c5, when: {all: [{base_rates: should_be_equal}, usable_factors]}, says: "Groups should fare alike, once the legitimate factors are allowed for.", source: AXA Fairness Compass, then: {primary: conditional_parity}}
  - {key: c6, when: {all: [{base_rates: differ}, {not: labels_trusted}, {not: usable_factors}]}, says: "Without trustworthy outcomes, error rates would mislead, so selection rates are compared.", source: AXA Fairness Compass, then: {primary: demographic_parity}}
  - {key: c7, when: {all: [{base_rates: differ}, {not: labels_trusted}, usable_factors]}, says: "Without trustworthy outcomes, selection rates are compared among people alike in the legitimate factors.", source: AXA Fairness Compass, then: {primary: conditional_parity}}
  - key: t3
    when: {all: [{base_rates: differ}, labels_doubtful]}
    says: Errors matter here, but the outcomes cannot be trusted. The fairness tree suggests a counterfactual test, which needs a causal model that a table cannot give, so selection rates are compared until the outcomes are sound.
    source: DSSG Aequitas fairness tree
    then: {task: Revisit how the outcomes are recorded}

  # Errors
  - {key: on_labels_by_truth, when: {all: [{error_view: truth}, {output_kind: label}]}, says: People with the same outcome should get the same decisions., source: AXA Fairness Compass}
  - {key: on_labels_by_decision, when: {all: [{error_view: decision}, {output_kind: label}]}, says: A decision should mean the same in every group., source: AXA Fairness Compass}
  - {key: on_scores_by_truth, when: {all: [{error_view: truth}, {output_kind: score}]}, says: People with the same outcome should get the same scores., source: AXA Fairness Compass}
  - {key: t4, when: {all: [{intervention: punitive}, {error_view: population}]}, says: The share of each group that is wrongly acted against should be the same., source: DSSG Aequitas fairness tree, then: {primary: fn_gs_parity}}
  - {key: t5, when: {all: [{intervention: punitive}, on_labels_by_decision, {costly_error: wrongly_refused}]}, says: "Among those acted against, the share who did not warrant it should be the same.", source: DSSG Aequitas fairness tree; AXA Fairness Compass, then: {primary: for_parity}}
  - {key: t6, when: {all: [{intervention: punitive}, on_labels_by_truth, {costly_error: wrongly_refused}]}, says: People who do not warrant action should run the same risk of being acted against., source: DSSG Aequitas fairness tree; AXA Fairness Compass, then: {primary: equal_opportunity}}
  - {key: t7, when: {all: [errors_lead, {intervention: scarce}]}, says: "Only a few can be helped, so those who qualify should have the same chance in every group.", source: DSSG Aequitas fairness tree, then: {primary: equal_opportunity}}
  - {key: t8, when: {all: [{intervention: assistive}, {error_view: population}]}, says: The share of each group that wrongly goes without should be the same., source: DSSG Aequitas fairness tree, then: {primary: fn_gs_parity}}
  - {key: t9, when: {all: [{intervention: assistive}, on_labels_by_decision, {costly_error: wrongly_refused}]}, says: "Among those not helped, the share who needed it should be the same.", source: DSSG Aequitas fairness tree, then: {primary: for_parity}}
  - {key: t10_c12, when: {all: [{intervention: assistive}, on_labels_by_truth, {costly_error: wrongly_refused}]}, says: People who qualify should run the same risk of being missed., source: DSSG Aequitas fairness tree; AXA Fairness Compass, then: {primary: equal_opportunity}}
  - {key: c8, when: {all: [{error_view: decision}, {output_kind: score}]}, says: "People act on the score, so a score should mean the same in every group.", source: AXA Fairness Compass, then: {primary: calibration}}
  - {key: c9, when: {all: [on_labels_by_decision, {costly_error: both}]}, says: Both decisions should be equally reliable in every group., source: AXA Fairness Compass, then: {primary: conditional_use_accuracy}}
  - {key: c10, when: {all: [on_labels_by_decision, {costly_error: wrongly_favoured}]}, says: A favourable decision should be equally reliable in every group., source: AXA Fairness Compass, then: {primary: predictive_parity}}
  - {key: c11, when: {all: [on_labels_by_truth, {costly_error: both}]}, says: "Both mistakes matter, so both should be equally common.", source: AXA Fairness Compass, then: {primary: equalized_odds}}
  - {key: c13, when: {all: [on_labels_by_truth, {costly_error: wrongly_favoured}]}, says: People whose outcome is unfavourable should be wrongly favoured equally often., source: AXA Fairness Compass, then: {primary: fpr_parity}}
  - {key: c14, when: {all: [on_scores_by_truth, {costly_error: [wrongly_refused, both]}]}, says: People whose outcome is favourable should get the same scores on average., source: AXA Fairness Compass, then: {primary: balance_positive}}
  - {key: c15, when: {all: [on_scores_by_truth, {costly_error: wrongly_favoured}]}, says: People whose outcome is unfavourable should get the same scores on average., source: AXA Fairness Compass, then: {primary: balance_negative}}
  - {key: c15_beside_c14, when: {all: [on_scores_by_truth, {costly_error: both}]}, says: "Both mistakes matter, so the other class's scores are shown too.", source: AXA Fairness Compass, then: {supporting: balance_negative}}

  # The harm, and how common it is. These go before the trees' choice, which is then reported only.
  - {key: harms, when: {intervention: punitive}, says: Being picked harms people., source: DSSG Aequitas fairness tree}
  - {key: helps, when: {intervention: [assistive, scarce]}, says: Being picked helps people., source: DSSG Aequitas fairness tree}
  - {key: few_are_helped, when: {all: [helps, {share_picked: few}]}, says: The favourable decision is rare., source: &method The Fair-by-Design method}
  - {key: few_go_without, when: {all: [helps, {share_picked: most}]}, says: The unfavourable decision is rare., source: *method}
  - {key: rates_lead, when: {any: [t2_c2, c3, c4, c5, c6, c7, no_test_rates]}, says: Groups are compared by how often they are selected., source: AXA Fairness Compass}
  - key: e13_harm
    when: harms
    says: Being picked harms people, so the plan compares how often each group bears that harm. A ratio shows this however rare the harm is, and needs no outcomes.
    source: *method
    then: {primary: adverse_ratio, takes_lead: true}
  - key: e13_wrong_flags
    when: {all: [harms, labels_trusted]}
    says: Outcomes are known whether or not a person was picked, so the harm to those who did not warrant it can be compared too.
    source: *method
    then: {supporting: wrongful_adverse_ratio}
  - key: e13_wrong_flags_judged
    when: {all: [harms, errors_lead]}
    says: A real difference between groups does not excuse a greater risk for those who did not warrant the harm.
    source: *method
    then: {limit: wrongful_adverse_ratio, value: 1.25}
  - key: e14_rare_favour
    when: {all: [few_are_helped, rates_lead]}
    says: Few get the favourable decision, so a gap in points would stay small even if one group got it several times as often. A ratio shows that.
    source: *method
    then: {primary: impact_ratio, takes_lead: true}
  - key: e14_rare_need
    when: {all: [few_are_helped, {any: [t8, t9, c9, c11, c13, c15]}]}
    says: Few are picked, so mistakes counted among everyone else are too rare to show a gap. The chance of those who qualify can show one.
    source: *method
    then: {primary: equal_opportunity, takes_lead: true}
  - key: e14_rare_refusal
    when: {all: [few_go_without, rates_lead]}
    says: Few get the unfavourable decision, so a gap in points would stay small even if one group got it several times as often. A ratio shows that.
    source: *method
    then: {primary: adverse_ratio, takes_lead: true}
  - key: e14_rare_wrong_refusal
    when: {all: [few_go_without, errors_lead]}
    says: Few are turned down, and fewer still wrongly, so their risk is compared as a ratio.
    source: *method
    then: {primary: wrongful_adverse_ratio, takes_lead: true}
  - key: e14_rare_escape_or_place
    when: {any: [{all: [harms, {share_picked: most}]}, {all: [few_are_helped, t7]}]}
    says: So few get the favourable decision that the primary metric may be unable to fail, so the ratio of that decision has a limit too.
    source: *method
    then: {limit: impact_ratio, value: 0.8}

  # The EU layer
  - key: e1_rates
    when: decides
    says: EU law looks first at whether a group is put at a disadvantage, so selection rates are always reported.
    source: Wachter, Mittelstadt and Russell, 2021
    then: {supporting: demographic_parity}
  - {key: e11_ratio, when: decides, says: The ratio shows a disadvantage that a small gap can hide when favourable decisions are rare., source: 29 CFR 1607.4(D), certainty: secondary, then: {supporting: impact_ratio}}
  - key: errors_are_reported
    when: {any: [labels_trusted, labels_doubtful]}
    says: Closing one gap can widen another, so both error rates are reported by group, where the outcomes allow it.
    source: AI Act Annex IV point 3
    then: {supporting: equalized_odds}
  - key: e2_doubtful_labels
    when: labels_doubtful
    says: The outcomes are past decisions, a stand-in, or known only for those accepted or checked. Error rates against them can hide bias, so they should not lead.
    source: Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021
    then: {warning: plan}
  - key: e3_factors
    when: {all: [decides, usable_factors]}
    says: Groups are also compared among people alike in the declared factors, with conditional demographic disparity. The raw gap stays beside it.
    source: Wachter, Mittelstadt and Russell, "Why Fairness Cannot Be Automated", 2021
    then: {supporting: conditional_parity}
  - {key: e4_ground, when: {factor_kind: ground}, says: A protected ground cannot be used to explain a gap. Take it out of the legitimate factors., source: Charter Art 21, then: {stop: risk-assessment}}
  - {key: e4_proxy, when: {factor_kind: proxy}, says: "Allowing for a close proxy can explain away the very gap that the test looks for, so the raw gap matters too.", source: "Wachter, Mittelstadt and Russell, 2021", then: {warning: plan}}
  - key: e5_needs_justification
    when: {all: [errors_lead, {not: harms}]}
    says: The leading metric accepts different selection rates, which needs a written justification.
    source: Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021
    then: {warning: plan}
  - {key: e7_no_labels, when: {label_source: none}, says: "With no outcomes, every metric based on errors is not computable.", source: Follows from the definitions, then: {warning: plan}}
  - key: e8_e9_how_judged
    when: {not: banned}
    says: Each ground is tested alone and in every combination, and people whose group is unknown are counted. A gap whose interval spans the limit is inconclusive, never a pass, and so is a result that the rows cannot support. Groups too small to judge are named.
    source: AI Act Art 9(8) and 10(2)(f)
    then: {warning: plan}
