tasks:
  m1_better_data: {status: planned, note: The lead data scientist will replace assessments with real repayment in the next cycle.}
  m5_close_cases: {status: done, note: A senior officer decides the cases close to the cutoff.}
  credit_score_is_a_decision: {status: done, note: Every decision letter explains how to appeal.}

duties:
  duty_use: {owner: Head of retail lending, note: The lending manual follows version 1.0 of the instructions.}
  duty_overseers: {owner: Head of retail lending, note: "Loan officers are trained every year, and the lending manual lets them overrule the score."}
  duty_staff_literacy: {owner: Head of retail lending, note: Branch staff have a briefing on what the score is and is not.}
  duty_inputs: {owner: Lead data scientist, note: Each field is checked against its allowed range when an application is entered.}
  duty_report: {owner: Head of model risk, note: The procedure for operational incidents says who suspends the system and tells the authority.}
  duty_logs: {owner: Head of model risk, note: The loan system keeps them for five years.}
  duty_notice: {owner: Head of retail lending, note: "It is on the application form, in print and online."}
  duty_gdpr_dpia: {owner: Head of model risk, note: It is drafted here from the same answers as the fundamental rights impact assessment. The data protection officer advised on it.}
  credit_explanation: {owner: Head of retail lending, note: "Every refusal says that a score was used, and that a second officer will explain and review it on request."}
  duty_cooperation: {owner: Head of compliance, note: "The compliance office answers the authorities, and files each letter."}
  duty_explanation: {owner: Head of retail lending, note: "Customer service answers requests, from the reasons that are logged with each score."}

statements:
  notice_people: {text: "We use an AI system when we decide on your loan\n\nWhat does it do?\nIt scores your application. A loan officer then decides.\n\nWhat can you ask for?\nIf we refuse, you can ask us to explain the system's part and the main reasons, and to look at the decision afresh.\n\nHow do you complain?\nAppeal in a branch or online. A second officer decides within ten working days."}
  notice_people_place: {text: "On the first page of the application form, in print and online."}
  provider: {text: "Example Bank, an invented organisation\n1 Example Street, Example City\nmodel-risk@bank.example"}
  deployer: {text: "Example Bank, which uses its own system in retail lending"}
  version: {text: "1.0, the first version. It replaces a scorecard."}
  interactions: {text: It reads applications from the loan system and writes its recommendation back. It uses no other AI.}
  software: {text: "A Python service, with the library versions that its test run records. Any update repeats the tests."}
  supply: {text: "An internal API, for the bank's own use only."}
  hardware: {text: "Ordinary virtual servers in the bank's data centre, with no graphics processor."}
  product: {text: It is not a component of a physical product., applies: false}
  interface: {text: "Officers see the recommendation, its main reasons and a button to overrule it."}
  methods: {text: "The scorecard was audited, and a model was then trained with and without mitigation. No pre-trained parts are used."}
  architecture: {text: "One service encodes an application, scores it and logs the result. Training takes seconds on one processor."}
  planned_changes: {text: The model does not learn in service. Retraining opens a new cycle., applies: false}
  robustness: {text: No tests were made outside this product for the example.}
  cybersecurity: {text: "The service is reachable only from the loan system, and training data and model are under access control."}
  security_data_poisoning: {text: "Training data comes only from the loan system. Each extract is hashed, and a second person compares its totals with the ledger before training."}
  security_model_poisoning: {text: The model is trained from nothing and has no pre-trained part., applies: false}
  security_evasion: {text: "Income and debts are checked against bank statements before scoring. Repeated applications with small changes go to the fraud team."}
  security_confidentiality: {text: "Only the loan system can call the service, applicants never see a score, and each read of the training data is logged."}
  security_flaws: {text: "Libraries are scanned weekly. Staff report flaws to the security desk, which has critical ones put right within seven days."}
  security_testing: {text: "None was made for this example. A real provider would attach the report of a penetration test here."}
  standard_en_18286: {text: "Not applied. The bank's own quality manual addresses Art 17, so no presumption of conformity is claimed."}
  standards_harmonised: {text: None is applied., applies: false}
  standards_other: {text: None is applied., applies: false}
  standards_solutions: {text: "Risk management: a register with owners, and a judgement of each residual risk.\nData: tests for bias by sex and age, and reweighing.\nLogs: every score and decision is recorded.\nInformation: the instructions for use.\nOversight: an officer decides every case.\nAccuracy and robustness: a threshold set beforehand, and stress tests.\nCybersecurity: the measures in section 2(h)."}
  quality_system: {text: "The Model Quality Manual, version 1, approved by the board's risk committee. It is part of the bank's internal governance (Art 17(4)). Like the bank, it is invented."}
  quality_compliance: {text: "Chapter 2. The compliance office keeps the list of laws and standards, and decides whether a change is substantial and so needs a new assessment."}
  quality_development: {text: "Chapter 3. A second data scientist reviews each design. Every version is validated on held-out cases before release, and again each year."}
  quality_data: {text: "Chapter 4. Each dataset has an owner, a record of its origin and preparation, and a date for deletion."}
  quality_records: {text: "Chapter 5. The compliance office deals with authorities and keeps this file for ten years. Two people can run the service, and the scorecard stays as a fallback."}
  quality_accountability: {text: "Chapter 1. The head of model risk answers for the system, the lead data scientist for its data and tests, and the head of retail lending for its use."}
  ce_marking: {text: "The lead data scientist adds a digital CE marking to the officers' screen before release. It opens this declaration."}
  inputs_described: {text: "Income and savings are in euros. An application with a missing figure goes to an officer, and is not scored."}
  steps_before: {text: "1. Map your fields to the inputs in section 7, and check their units.\n2. Score a month of past applications, and compare the results by sex and age.\n3. Name the officers who will oversee it, and train them on its limits."}
  steps_each_case: {text: "1. Check the inputs against the applicant's documents.\n2. Read the recommendation and its two main reasons.\n3. Decide yourself. Overrule it for self-employed income, and pass close cases to a senior officer."}
  steps_regularly: {text: "Each week, send the log of decisions to the model risk team. Each month, send the outcomes, complaints and overruled cases."}
  steps_stopping: {text: "Switch the service off in the loan system if the model risk team tells you to, or if you suspect unequal treatment. Decide by hand meanwhile, and write to model-risk@bank.example on the same day."}
  watch_accuracy: {text: "Agreement with later assessments, from the monthly file of outcomes. A month below the threshold opens a re-evaluation."}
  watch_inputs: {text: "The share of applications that could not be scored, from the log, each week. Above one in twenty, the lead data scientist looks for the cause."}
  watch_security: {text: "Outages, refused calls and new vulnerabilities, from the security desk, each week. Any breach, or an outage of a day, is recorded as an incident."}
  watch_oversight: {text: "The share of recommendations that each officer overrules, from the log, each month. Below one in a hundred, a senior officer reviews a sample of that officer's cases."}
  watch_complaints: {text: "Appeals and how they ended, from the complaints office, each month. If more than one in five succeeds, a re-evaluation is opened."}
  watch_misuse: {text: "Calls for anything but a personal loan, from the log, and new harms that the customer panel names, twice a year. Each goes into the risk register."}
  explanations: {text: Each recommendation comes with the two inputs that weighed most in it.}
  lifetime: {text: "It is meant to serve for three years. Libraries are patched monthly, and the model is reviewed every year."}
  logs: {text: "Each application's inputs, score, recommendation and final decision are logged with the time. The log is kept for five years, and is exported as CSV from the loan system."}
  processes: {text: "After an application has passed identity checks, the system recommends approval or refusal. A loan officer then decides, and a letter gives the reasons."}
  period: {text: "From its release, for three years, on every application for a personal loan. That is about 4,000 a month."}
  governance: {text: "The head of model risk can suspend the system at any time, and reports to the board's risk committee every quarter."}
  earlier_assessments: {text: This is the bank's first assessment of the system., applies: false}
  notification: {text: "The compliance office sends the results to the national market surveillance authority before first use. Nothing was sent for this example."}
  dpia: {text: "It is issued with this assessment, and shares its account of the use, the people affected and the oversight. It finds that no high risk remains."}
  data_flows: {text: "Data come from the applicant and a credit register. Only loan officers and the model risk team see them, and none leave the EU. They are deleted five years after the decision."}
  lawful_basis: {text: "Steps that the applicant asks for before a contract (Art 6(1)(b)), and the legal duty to assess creditworthiness (Art 6(1)(c)). Testing for bias rests on the bank's legitimate interest in lending without discrimination (Art 6(1)(f))."}
  minimisation: {text: "Without income, debts and payment history the bank cannot tell whether a loan is affordable. Five years is its longest loan, during which a decision can be disputed."}
  privacy_risks: {text: "A leak of financial data is unlikely but severe. A wrong entry in the credit register is more likely, and can cause a refusal."}
  data_safeguards: {text: "Data are encrypted and each access is logged. The application form explains the scoring, and applicants can see and correct their data in a branch or online."}
  officer_advice: {text: "The officer advised keeping sex and age apart from the inputs, and naming the credit register in each refusal. Both were followed."}
  remaining_risk: {text: "The head of model risk concludes that no high risk remains, so the authority is not consulted. The assessment is reviewed every year, and on retraining."}
  other_laws: {text: No other EU law calls for a declaration for this system., applies: false}
  personal_data: {text: "Applicants' income, debts, savings, payment history and occupation. Sex and age are used only to test for bias."}
  submitter: {text: The bank submits the entry itself., applies: false}
  market_status: {text: In service from the day of its release.}
  member_states: {text: Ireland}
  website: {text: The bank gives none., applies: false}
  proportionality: {text: "A refusal can do lasting harm, but the model is fixed and a person reviews each case. Regular checks of every live decision suit that risk."}
  field_reports: {text: "The bank is its own deployer. The loan system sends every decision, and officers report doubts and complaints to the model risk team."}
  interaction_monitoring: {text: The loan system uses no AI., applies: false}
  merged_plan: {text: The plan is kept apart from the bank's other model monitoring., applies: false}
  corrective_action: {text: "The head of model risk suspends the system if it cannot be put right at once. Affected applications are decided again, and the authority is told."}
  incident_procedure: {text: "The compliance office reports them, under the bank's procedure for operational incidents."}

inputs:
  income: {unit: "Gross income, in euros a year", allowed: Above 0. Not self-employed income., if_missing: Not scored. An officer decides.}
  debt_ratio: {unit: Repayments as a share of income, allowed: 0 to 1, if_missing: Not scored. An officer decides.}
  missed_payments: {unit: Number of missed payments on record, allowed: "A whole number, from 0", if_missing: Not scored. Never enter 0 for an unknown history.}
  savings: {unit: "Savings, in euros", allowed: 0 or more, if_missing: Not scored. Ask the applicant.}
  occupation: {unit: Main occupation, allowed: One of the loan system's categories, if_missing: Not scored. An officer decides.}

# By the rule that suggested the risk, and then by the point of the assessment.
judgements:
  hazard_unequal_outcomes: Reweighing brought the gaps within the plan's limits, and live decisions are checked each week.
  hazard_labels: The plan judges by approval rates, which do not rest on past assessments. Real repayment replaces them in the next cycle.
  hazard_vulnerable: An officer decides every case, and a refusal can be appealed to a second officer.
  hazard_automation_bias: Officers see the reasons and are trained each year, and how often they overrule it is watched.
  finance_proxies: Occupation still tracks sex, but reweighing removes most of its effect. Its removal is to be tested.
  credit_thin_files: An applicant with no history is not scored, and is assessed by an officer.
  fria_privacy: It reads only what a loan application already holds, and each read of the data is logged.
  fria_remedy: Every refusal letter gives the reasons and the way to appeal, and a second officer decides within ten working days.
  fria_consumers: Applicants can correct their record, and a corrected application is decided again.
  overall: No risk is left above unlikely, a person decides each case, and the scorecard that it replaces treated women worse.
  quality: Each aspect in Art 17(1) was traced to a chapter of the quality manual.
  documentation: Each section was read against Art 8 to 15. No security test was made, which would stop a real release.
  process: The audit trail was compared with sections 2 and 9, and no difference was found.
judges: {risks: Head of model risk, conformity: Head of internal audit}

diagram:
  caption: How an application becomes a decision
  steps: ["The loan system\nsends it", "The service\nscores it", "A loan officer\ndecides", "The decision\nis logged"]

signature: {function: Head of model risk, place: Example City, on_behalf_of: "Example Bank, an invented organisation"}

release: Credit model 1.0
