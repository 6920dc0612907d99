tasks:
  m1_better_data: {status: planned, note: The lead data scientist will replace assessments with real repayment in the next cycle.}
  m5_close_cases: {status: done, note: A senior officer decides the cases close to the cutoff.}
  credit_score_is_a_decision: {status: done, note: Every decision letter explains how to appeal.}

statements:
  provider: {text: "Example Bank, an invented organisation."}
  version: {text: "1.0, the first version. It replaces a scorecard."}
  interactions: {text: It reads applications from the loan system and writes its recommendation back. It uses no other AI.}
  software: {text: "A Python service, with the library versions in section 2(g). Any update repeats the tests in this file."}
  supply: {text: "An internal API, for the bank's own use only."}
  hardware: {text: Ordinary virtual servers in the bank's data centre.}
  product: {text: It is not a component of a physical product., applies: false}
  interface: {text: "Officers see the recommendation, its main reasons and a button to overrule it."}
  instructions_for_use: {text: None exists for this example. A real project names the document and where it is kept.}
  methods: {text: "The scorecard was audited, and a logistic regression was then trained with and without reweighing. No pre-trained parts are used."}
  architecture: {text: "One service encodes an application, scores it and logs the result. Training takes seconds on one processor."}
  planned_changes: {text: The model does not learn in service. Retraining opens a new cycle., applies: false}
  robustness: {text: No tests were made outside this product for the example.}
  cybersecurity: {text: "The service is reachable only from the loan system, and training data and model are under access control."}
  standards: {text: No harmonised standard is applied. The requirements are addressed by the procedures in this file.}
  declaration_of_conformity: {text: None exists for this example. A real project names the signed declaration and where it is kept.}
  fria: {text: None exists for this example. A real project names the assessment and where it is kept.}
  registration: {text: The example is not registered. A real project gives its entry in the EU database.}

release: Credit model 1.0
