# What an insurer's team types. The insurer is invented, and no figure is stated here: runs compute them.
project:
  name: Health insurance pricing (example)
  description: An invented insurer's pricing of supplementary health cover. Its first tariff overpriced women. A refitted model is in service.

answers:
  scoping:
    purpose: Works out the premium for supplementary health insurance, from the claims that a policy is expected to bring.
    is_ai: true
    eu_link: true
    exclusions: []
    activities: [build, use]
    affected_people: Adults who ask for a quote for supplementary health cover, or who renew it.
    vulnerable_groups: [hardship]
    decides_about_people: true
    areas: [insurance]
    insurance_uses: [life_health]
    practices: [rates_people]
    outputs: []
    scores_behaviour_or_traits: true
    scores_over_time: true
    scoring_effects: []
    deployer_kind: private
    established_in_eu: true
    on_market: false
    alternatives_considered: One premium for everybody, and pricing by underwriters alone.
    benefit_over_alternatives: Like customers get like premiums at once, and what each group pays for its claims can be tested.
    ready_oversight: covered
    ready_robustness: covered
    ready_privacy: covered
    ready_transparency: covered
    ready_fairness: covered
    ready_wellbeing: covered
    ready_accountability: covered
  risk:
    grounds_with_data: [sex]
    data_gap_remedy: A voluntary survey of customers is planned for the next cycle. Until then, complaints are reviewed for signs of other bias.
    system_output: number
    evaluation_has: [actuals]
    label_makers: [records]
    has_factors: false
    prices_by_sex: false
    error_measure: root_mean_squared_error
    accuracy_threshold: 660
    accuracy_reason: A year's claims are largely chance, so no premium can come close to them. At this error, in euros, the model still does better than one premium for everybody.
    human_review: every
    overseer_powers: [understand, override, halt]
    oversight_arrangements: Underwriters see the main reasons with each premium, and are trained every year on its limits.
    redress_options: [notice, explanation, review]
    complaints_process: Customers can contest a premium by telephone or online. A second underwriter decides within ten working days.
  development:
    data_origin: Generated for this example. It stands for a past year's policies, each with its premium and its claims in euros.
    data_preparation: The generator gives women and men the same claims, and has the first tariff charge more for part-time work. No rows were removed.
    data_necessity: The level of cover, earlier claims and smoking go with the cost of claims. Working hours were assumed to as well.
    data_is_representative: true
    model_logic: A regression with a log link estimates a policy's claims for the year. That is its premium, before a charge for expenses that is the same for everybody.
    model_trade_offs: Working hours are left out. They track sex, and leaving them out costs next to no accuracy.
    model_limits: It knows nothing of family policies, and has not been tested in a year of epidemic.
    keeps_learning: false
    proxy_response: Working hours track sex, and do not go with claims. The model no longer reads them.
    reader_biases: [overconfidence, context]
    reading_guidance: The premium is shown as a proposal with its reasons. Underwriters report doubts to the actuarial team.
    foreseeable_misuse: Using the premium to refuse cover, or to judge a claim.
    unmitigable_harm: false

stakeholders:
  - {title: Policyholders, kind: affected, involvement: throughout, engagement: "A customer panel meets twice a year, with a patients' association."}
  - {title: Underwriters, kind: user, involvement: throughout, engagement: A monthly review of the premiums that they changed.}
  - {title: Internal audit, kind: supervisor, involvement: evaluation, engagement: Reads the evidence before each release.}
feedback:
  said: People who work part-time do not see why they pay more.
  response: Premiums will be held against claims, for women and for men.

risks:
  hazard_unequal_outcomes: {group: Women who buy cover, likelihood: 4, severity: 3, residual_likelihood: 2, residual_severity: 3, owner: Chief actuary}
  finance_proxies: {group: Women who work part-time, likelihood: 4, severity: 3, residual_likelihood: 1, residual_severity: 3, owner: Pricing actuary}
  hazard_vulnerable: {group: People who can barely afford cover, likelihood: 3, severity: 3, residual_likelihood: 2, residual_severity: 3, owner: Head of underwriting}
every_risk: {group: People who ask for a quote, likelihood: 3, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Head of underwriting}

columns:
  grounds: {sex: sex}
  id: policy
  value: premium
  actual: claims
  lower_is_favourable: true
  group_names: {sex: {Female: Women, Male: Men}}
mitigations: [drop_proxies, equal_weights, recalibration]
nominations:
  tariff: It is the tariff that we drafted first, and it does not read sex.
  refitted: The first tariff overpriced women through part-time work. This model is fitted to the claims, and reads neither sex nor working hours.

tasks: {}
duties:
  duty_use: {owner: Head of underwriting, note: The underwriting manual follows version 1.0 of the instructions.}
  duty_overseers: {owner: Head of underwriting, note: "Underwriters are trained every year, and the manual lets them change a premium."}
  duty_staff_literacy: {owner: Head of underwriting, note: Sales staff have a briefing on what the model is and is not.}
  duty_inputs: {owner: Pricing actuary, note: Each field is checked against its allowed values when a quote is entered.}
  duty_report: {owner: Chief actuary, note: The procedure for operational incidents says who suspends the system and tells the authority.}
  duty_logs: {owner: Chief actuary, note: The policy system keeps them for five years.}
  duty_notice: {owner: Head of underwriting, note: "It is on the form for a quote, in print and online."}
  duty_gdpr_dpia: {owner: Chief actuary, note: It is drafted here. The data protection officer advised on it.}
  duty_cooperation: {owner: Head of compliance, note: "The compliance office answers the authorities, and files each letter."}
  duty_explanation: {owner: Head of underwriting, note: "Customer service answers requests, from the reasons that are logged with each premium."}

# The bank's example words these as any firm could.
shared_statements: [software, product, planned_changes, robustness, security_model_poisoning, security_flaws, security_testing,
  standards_harmonised, standards_other, quality_compliance, quality_data, watch_security, lifetime, notification, dpia, other_laws,
  market_status, member_states]
statements:
  notice_people: {text: "We use an AI system to work out your premium\n\nWhat does it do?\nIt estimates your claims from your cover, earlier claims and smoking. An underwriter then sets the premium.\n\nWhat can you ask for?\nYou can ask us to explain the system's part and the main reasons, and to look at the premium afresh.\n\nHow do you complain?\nCall us, or write online. A second underwriter decides within ten working days."}
  notice_people_place: {text: "On the first page of the form for a quote, in print and online."}
  provider: {text: "Example Insurance, an invented organisation\n2 Example Street, Example City\nactuarial@insurer.example"}
  deployer: {text: "Example Insurance, which uses its own system"}
  version: {text: "1.0, the first version in service."}
  interactions: {text: It reads quotes from the policy system and writes the premium back. It uses no other AI.}
  supply: {text: "An internal API, for the insurer's own use only."}
  hardware: {text: "Ordinary virtual servers in the insurer's data centre, with no graphics processor."}
  interface: {text: "Underwriters see the premium, its main reasons and a field in which to change it."}
  methods: {text: "The first tariff was held against claims. A regression was then fitted to the claims, with and without mitigation. No pre-trained parts are used."}
  architecture: {text: "One service encodes a quote, prices it and logs the result. Training takes seconds on one processor."}
  cybersecurity: {text: "The service is reachable only from the policy system, and training data and model are under access control."}
  security_data_poisoning: {text: "Training data comes only from the policy system. Each extract is hashed, and a second person compares its totals with the accounts."}
  security_evasion: {text: "Earlier claims come from our own records. Repeated quotes with small changes go to the fraud team."}
  security_confidentiality: {text: "Only the policy system can call the service, and each read of the training data is logged."}
  standard_en_18286: {text: "Not applied. The insurer's own quality manual addresses Art 17, so no presumption of conformity is claimed."}
  standards_solutions: {text: "Risk management: a register with owners, and a judgement of each residual risk.\nData: premiums are held against claims by sex, and a proxy is removed.\nLogs: every premium is recorded.\nInformation: the instructions for use.\nOversight: an underwriter sets every premium.\nAccuracy and robustness: a threshold set beforehand, and stress tests.\nCybersecurity: the measures in section 2(h)."}
  quality_system: {text: "The Actuarial Quality Manual, version 1, approved by the board's risk committee. It is part of the insurer's internal governance (Art 17(4)). Like the insurer, it is invented."}
  quality_development: {text: "Chapter 3. A second actuary reviews each design. Every version is validated on held-out policies before release, and again each year."}
  quality_records: {text: "Chapter 5. The compliance office deals with authorities and keeps this file for ten years. Two people can run the service."}
  quality_accountability: {text: "Chapter 1. The chief actuary answers for the system, the pricing actuary for its data and tests, and the head of underwriting for its use."}
  ce_marking: {text: "The pricing actuary adds a digital CE marking to the underwriters' screen before release. It opens this declaration."}
  inputs_described: {text: "A quote with a missing answer goes to an underwriter, and is not priced."}
  steps_before: {text: "1. Map your fields to the inputs in section 7.\n2. Price a past year's policies, and compare premiums with claims by sex.\n3. Name the underwriters who will oversee it, and train them on its limits."}
  steps_each_case: {text: "1. Check the inputs with the customer.\n2. Read the premium and its two main reasons.\n3. Set the premium yourself. Never change it because of the customer's sex."}
  steps_regularly: {text: "Each week, send the log of premiums to the actuarial team. Send claims as they are settled, and complaints each month."}
  steps_stopping: {text: "Switch the service off in the policy system if the actuarial team tells you to, or if you suspect unequal treatment. Price by hand meanwhile, and write to actuarial@insurer.example on the same day."}
  watch_accuracy: {text: "The error against settled claims, each quarter. A quarter above the threshold opens a re-evaluation."}
  watch_inputs: {text: "The share of quotes that could not be priced, from the log, each week. Above one in twenty, the pricing actuary looks for the cause."}
  watch_oversight: {text: "The share of premiums that each underwriter changes, from the log, each month. Below one in a hundred, a senior underwriter reviews a sample."}
  watch_complaints: {text: "Contested premiums and how they ended, each month. If more than one in five is lowered, a re-evaluation is opened."}
  watch_misuse: {text: "Calls for anything but a quote, from the log, and new harms that the customer panel names, twice a year. Each goes into the risk register."}
  explanations: {text: Each premium comes with the two inputs that weighed most in it.}
  logs: {text: "Each quote's inputs, proposed premium and final premium are logged with the time. The log is kept for five years, and is exported as CSV from the policy system."}
  processes: {text: "When a customer asks for a quote or renews, the system proposes a premium. An underwriter then sets it, and the offer gives the reasons."}
  period: {text: "From its release, for three years, on every quote and renewal. That is about 1,500 a week."}
  governance: {text: "The chief actuary can suspend the system at any time, and reports to the board's risk committee every quarter."}
  earlier_assessments: {text: This is the insurer's first assessment of the system., applies: false}
  data_flows: {text: "Data come from the customer and our own claims records. Only underwriters and actuaries see them, and none leave the EU. They are deleted five years after the policy ends."}
  lawful_basis: {text: "Steps that the customer asks for before a contract (Art 6(1)(b)) and, for data on health, explicit consent (Art 9(2)(a)). Testing for bias rests on the insurer's legitimate interest in pricing without discrimination (Art 6(1)(f))."}
  minimisation: {text: "The model reads three facts, each of which goes with the cost of claims. It reads the number of earlier claims, and no diagnosis."}
  privacy_risks: {text: "A leak of data on health is unlikely but severe. A claim that is booked to the wrong customer is more likely, and raises a premium."}
  data_safeguards: {text: "Data are encrypted and each access is logged. The form explains the pricing, and customers can see and correct their data online."}
  officer_advice: {text: "The officer advised keeping sex apart from the inputs, and counting claims without their diagnoses. Both were followed."}
  remaining_risk: {text: "The chief actuary concludes that no high risk remains, so the authority is not consulted. The assessment is reviewed every year, and on retraining."}
  personal_data: {text: "Customers' level of cover, number of earlier claims and smoking. Sex is used only to test for bias."}
  submitter: {text: The insurer submits the entry itself., applies: false}
  website: {text: The insurer gives none., applies: false}
  proportionality: {text: "A high premium can put cover out of reach, but the model is fixed and a person sets each premium. Regular checks of every premium suit that risk."}
  field_reports: {text: "The insurer is its own deployer. The policy system sends every premium, and underwriters report doubts and complaints to the actuarial team."}
  interaction_monitoring: {text: The policy system uses no AI., applies: false}
  merged_plan: {text: The plan is kept apart from the insurer's other model monitoring., applies: false}
  corrective_action: {text: "The chief actuary suspends the system if it cannot be put right at once. Affected policies are priced again, any excess is refunded, and the authority is told."}
  incident_procedure: {text: "The compliance office reports them, under the insurer's procedure for operational incidents."}

inputs:
  cover: {unit: Level of cover, allowed: "basic, standard or full", if_missing: Not priced. Ask the customer.}
  earlier_claims: {unit: Number of claims in the last three years, allowed: "A whole number, from 0 to 6", if_missing: Not priced. An underwriter decides.}
  smoker: {unit: Whether the customer has smoked in the last year, allowed: yes or no, if_missing: Not priced. Ask the customer.}

# By the rule that suggested the risk, and then by the point of the assessment.
judgements:
  hazard_unequal_outcomes: The refitted model's premiums match claims for women and men within the plan's limit, and live premiums are checked each week.
  hazard_vulnerable: Basic cover is offered to everybody, and a premium can be contested.
  hazard_automation_bias: Underwriters see the reasons and are trained each year, and how often they change a premium is watched.
  finance_proxies: Working hours tracked sex, and are no longer an input.
  fria_privacy: It reads three facts that the policy already holds, and each read of the data is logged.
  fria_remedy: Every offer gives the reasons and the way to contest it, and a second underwriter decides within ten working days.
  fria_consumers: Customers can correct their record, and a corrected quote is priced again.
  overall: No risk is left above unlikely, a person sets each premium, and the tariff that it replaces treated women worse.
  quality: Each aspect in Art 17(1) was traced to a chapter of the quality manual.
  documentation: Each section was read against Art 8 to 15. No security test was made, which would stop a real release.
  process: The audit trail was compared with sections 2 and 9, and no difference was found.
judges: {risks: Chief actuary, conformity: Head of internal audit}

diagram:
  caption: How a quote becomes a premium
  steps: ["The policy system\nsends it", "The service\nprices it", "An underwriter\nsets the premium", "The premium\nis logged"]
signature: {function: Chief actuary, place: Example City, on_behalf_of: "Example Insurance, an invented organisation"}
release: Pricing model 1.0

monitoring:
  every: week
  review_months: 12
  owner: Chief actuary
  response: Premiums in the affected group go to a senior underwriter until the cause is found.
incident:
  recorded:
    kind: incident
    summary: Renewals were priced without their earlier claims
    description: The claims records did not answer for an hour, and the policy system sent renewals on with no earlier claims.
    affected: Customers whose renewal was priced during that hour.
  assessed: The fault could only lower a premium, so nobody paid more because of it. Underwriters caught it before any offer went out.
  steps:
    finding: The policy system entered 0 for an unknown history, against the instructions for use.
    action: The policy system now holds a renewal until the records answer. The affected ones were priced again.
    closed: The correction was tested with the records switched off.
reevaluation:
  decided: No limit was broken, and the incident's cause is put right. The latest claims are still to come.
files: {data: past-policies.csv, decisions: premiums.csv, outcomes: claims.csv, diagram: architecture.png}
