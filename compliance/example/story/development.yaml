# What the example's team types. The bank is invented, and no figure is stated here: runs compute them.
project:
  name: Consumer credit scoring (example)
  description: An invented bank's in-house scoring of loan applications. Its first model was biased against women. The corrected one is in service.

answers:
  scoping:
    purpose: Scores applications for consumer loans, so that a loan officer can approve or refuse them.
    is_ai: true
    eu_link: true
    exclusions: []
    activities: [build, use]
    affected_people: Adults who apply for a personal loan, and their households.
    vulnerable_groups: [hardship]
    decides_about_people: true
    areas: [credit]
    credit_uses: [creditworthiness]
    practices: [rates_people]
    outputs: []
    scores_behaviour_or_traits: true
    scores_over_time: true
    scoring_effects: []
    deployer_kind: private
    established_in_eu: true
    on_market: false
    alternatives_considered: Keeping the present scorecard, and assessment by loan officers alone.
    benefit_over_alternatives: A model gives like applicants like answers within the day, and its effect on each group can be tested.
    ready_oversight: covered
    ready_robustness: covered
    ready_privacy: covered
    ready_transparency: covered
    ready_fairness: covered
    ready_wellbeing: covered
    ready_accountability: covered
  risk:
    grounds_with_data: [sex, age]
    data_gap_remedy: A voluntary survey of applicants is planned for the next cycle. Until then, complaints are reviewed for signs of other bias.
    system_output: decision
    label_makers: [records]
    intervention: assistive
    share_picked: some
    label_source: past_decisions
    representation_policy: none
    base_rates: should_be_equal
    has_factors: false
    can_change: [data, features, training, cutoff]
    attribute_in_decisions: never
    credit_uses_barred_data: false
    credit_uses_special_data: false
    accuracy_measure: accuracy
    accuracy_threshold: 65
    accuracy_reason: The recorded assessments are noisy and partly biased, so close agreement with them is not the aim. Below this level, officers would have to overrule the system too often for it to help.
    human_review: every
    overseer_powers: [understand, override, halt]
    oversight_arrangements: Loan officers see the main reasons with each score, and are trained every year on its limits.
    redress_options: [notice, explanation, review]
    complaints_process: Applicants can appeal in a branch or online. A second officer decides within ten working days.
  development:
    data_origin: Generated for this example. It stands for past applications, each with a credit officer's assessment.
    data_preparation: The generator marks women down in the assessment, although their means are the same as men's. No rows were removed.
    data_necessity: Income, debt ratio, missed payments and savings measure the means to repay. Occupation was assumed to measure stability of income.
    data_is_representative: true
    model_logic: A logistic regression estimates the chance that an application is assessed as sound, and recommends approval from one half.
    model_trade_offs: Some agreement with past assessments is given up, because those assessments are biased against women.
    model_limits: It knows nothing of self-employed income, and has not been tested in a recession.
    keeps_learning: false
    proxy_response: Occupation tracks sex. It is kept for now, since reweighing takes away most of its effect, and its removal is to be tested in the next cycle.
    reader_biases: [overconfidence, context]
    reading_guidance: The score is shown as a recommendation with its reasons. Officers report doubts to the model risk team.
    foreseeable_misuse: Using the score to set prices, or to judge business loans.
    unmitigable_harm: false

stakeholders:
  - {title: Loan applicants, kind: affected, involvement: throughout, engagement: "A customer panel meets twice a year, with a debt advice charity."}
  - {title: Loan officers, kind: user, involvement: throughout, engagement: A monthly review of the cases in which they overruled the score.}
  - {title: Internal audit, kind: supervisor, involvement: evaluation, engagement: Reads the evidence before each release.}
feedback:
  said: Refusal letters do not say what an applicant could change.
  response: Letters will name the two inputs that weighed most.

risks:
  hazard_unequal_outcomes: {group: Women who apply, likelihood: 4, severity: 3, residual_likelihood: 2, residual_severity: 3, owner: Head of model risk}
  hazard_labels: {group: Women who apply, likelihood: 4, severity: 3, residual_likelihood: 2, residual_severity: 2, owner: Head of model risk}
  hazard_vulnerable: {group: Applicants who are already in debt, likelihood: 3, severity: 4, residual_likelihood: 2, residual_severity: 3, owner: Head of retail lending}
  hazard_automation_bias: {group: Applicants with unusual incomes, likelihood: 3, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Head of retail lending}
  finance_proxies: {group: Women and migrants in low-paid work, likelihood: 4, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Lead data scientist}
  credit_thin_files: {group: Young people and newcomers, likelihood: 2, severity: 2, residual_likelihood: 1, residual_severity: 2, owner: Lead data scientist}
  fria_privacy: {group: Applicants and their households, likelihood: 3, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Data protection officer}
  fria_remedy: {group: Applicants who are refused, likelihood: 3, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Head of retail lending}
  fria_consumers: {group: Applicants with errors in their credit record, likelihood: 3, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Head of retail lending}

nominations:
  plain: It is simple to explain, and does not use sex or age.
  reweighed: The first model learned the bias in past assessments through occupation. Reweighing corrects for that, and needs nobody's sex in order to decide.

group_names: {sex: {Female: Women, Male: Men}}
mitigations: [reweighing, drop_proxies, shared_cutoff]
words: {good_outcome: were assessed as sound, bad_outcome: were assessed as unsound, good_decision: approved, bad_decision: refused}
files: {data: past-applications.csv, decisions: decisions.csv, outcomes: outcomes.csv, diagram: architecture.png}
