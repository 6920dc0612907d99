# A duty with `evidence` is a task: the deployment gate waits for its owner, its date and that evidence.
format: 1
key: eu-ai-act-deployers
version: "2027.1"
title: "EU AI Act: deployers"
law: true
certainty: enacted

rules:
  - key: buyer
    when: {all: [not_banned, deployer, {not: provider}]}
    says: The system comes from another provider. Testing it is that provider's work, and a deployer's test of its own decisions is optional.
    source: AI Act Art 4a(2) and 26
    certainty: derived
    then: {exempt: [data, raters, curation, run, stress]}
  - key: bought_in
    when: {all: [buyer, high_risk_deployer]}
    says: You must use it by its provider's instructions, so you need the provider's papers.
    source: AI Act Art 26(1)
    then: {require: [supplier]}
  # Where one of these holds, a buyer needs no waiver to say that the law does not call for the paper.
  - key: no_declaration_owed
    when: {all: [bought_in, legacy, {not: legacy_public}, {not: legacy_annex_x}]}
    says: Your answers show that the system predates the high-risk rules, and that its design stays the same.
    source: AI Act Art 111(2)
    certainty: amendment
  - key: no_registration_owed
    when: {all: [bought_in, {any: [{not: annex3_about_people}, no_declaration_owed]}]}
    says: Your answers show a regulated product, critical infrastructure or a system that predates the high-risk rules. None of these needs an entry in the EU database.
    source: AI Act Art 49(1), 49(5) and 111(2)
    certainty: derived

  - key: duty_use
    when: high_risk_deployer
    says: Take technical and organisational measures so that it is used as its instructions say.
    source: AI Act Art 26(1)
    then:
      duty: Follow the instructions for use
      of: high
      evidence: Which version of the instructions you follow, and the procedure or settings that keep staff to it.
  - key: duty_overseers
    when: high_risk_deployer
    says: Assign its oversight to people who have the competence, training, authority and support that it takes.
    source: AI Act Art 26(2)
    then:
      duty: Name and train its overseers
      of: high
      evidence: Who they are, when they were trained, and where their authority to overrule it is written down.
      contradicted_by: overseers_unable
  # Art 26(2) does not ask that a person reviews each output, so that answer contradicts nothing.
  - key: overseers_unable
    when: {all: [duty_overseers, {any: [{not: {overseer_powers: understand}}, {not: {overseer_powers: [override, halt]}}]}]}
    says: Under “Oversight and redress”, you answered that its overseers cannot understand it, or that they can neither override nor halt it.
    source: AI Act Art 26(2)
    certainty: derived
  - key: duty_staff_literacy
    when: high_risk_deployer
    says: Take measures to support the AI literacy of everyone who uses it for you. The Act sets no level.
    source: AI Act Art 4
    certainty: amendment
    then:
      task: Brief the staff who use it
      applies_from: 2025-02-02
      evidence: Who was given which training or guidance.
  - key: duty_inputs
    when: high_risk_deployer
    says: Keep the input data that you control relevant to its purpose, and representative enough.
    source: AI Act Art 26(4)
    then:
      duty: Check the input data
      of: high
      evidence: What was checked against the instructions, what was found, and how often you check again.
      not_needed_if: We control none of its inputs
  - {key: duty_watch, when: high_risk_deployer, says: "Monitor how it works, on the basis of its instructions. Your monitoring plan says how.", source: AI Act Art 26(5), then: {duty: Monitor it, of: high}}
  - key: duty_report
    when: high_risk_deployer
    says: If it may present a risk, suspend it and tell the provider or distributor and the market surveillance authority. Report a serious incident at once to the provider, and then to the importer or distributor and the authority.
    source: AI Act Art 26(5)
    then:
      duty: Be ready to report a risk or incident
      of: high
      evidence: Who can suspend it, whom they tell at the provider and at which authority, and where that procedure is kept.
  - key: duty_logs
    when: high_risk_deployer
    says: Keep the automatic logs that you control for at least six months, unless other law says otherwise.
    source: AI Act Art 26(6)
    then:
      duty: Keep its logs
      of: high
      evidence: Where the logs are kept, and for how long.
      not_needed_if: We control none of its logs
  - key: duty_workers
    when: {all: [high_risk_deployer, {areas: employment}]}
    says: Before it is used at work, tell the workers' representatives and the workers affected that they will be subject to it.
    source: AI Act Art 26(7)
    then:
      duty: Inform workers
      document: notices
      of: high
      evidence: Which representatives and workers were told, and how.
  # The answers do not say whether these watch or steer staff, as a gate or a machine may.
  - key: duty_workers_elsewhere
    when: {all: [high_risk_deployer, {not: {areas: employment}}, {areas: [biometrics, product]}]}
    says: If your own workers will be subject to it at work, tell them and their representatives first.
    source: AI Act Art 26(7)
    then:
      duty: Inform any workers who are subject to it
      of: high
      evidence: Which representatives and workers were told, and how.
      not_needed_if: None of our workers is subject to it
  - key: duty_notice
    when: {all: [deployer, annex3_about_people]}
    says: Tell people when the system makes or assists decisions about them.
    source: AI Act Art 26(11)
    then:
      duty: Inform the people affected
      document: notices
      of: high
      evidence: Where people get the notice, and in which languages and formats.
      contradicted_by: people_get_no_notice
  - key: people_get_no_notice
    when: {all: [duty_notice, {not: {redress_options: notice}}]}
    says: Under “Oversight and redress”, you answered that a person affected gets no notice that the system was used.
    source: AI Act Art 26(11)
  - key: duty_explanation
    when: {all: [deployer, annex3_about_people]}
    says: On request, explain the system's part in an adverse decision, and the decision's main elements.
    source: AI Act Art 86
    then:
      duty: Explain decisions
      of: high
      evidence: Where requests arrive, who answers them, and how they learn the main factors in a decision.
      contradicted_by: people_get_no_explanation
  - key: people_get_no_explanation
    when: {all: [duty_explanation, {not: {redress_options: explanation}}]}
    says: Under “Oversight and redress”, you answered that a person affected cannot obtain an explanation of the decision.
    source: AI Act Art 86
  - key: duty_search_authorisation
    when: {all: [deployer, annex3_1a, for_law_enforcement, {not: live_public_policing}]}
    says: An after-the-fact biometric search for a suspect needs authorisation, requested within 48 hours at the latest.
    source: AI Act Art 26(10)
    then:
      duty: Obtain authorisation for searches
      of: high
      evidence: Who asks which authority, and where each search is recorded.
  - key: duty_live_conditions
    when: {all: [not_banned, deployer, live_safeguards]}
    says: Keep every safeguard in place for each use, and never base an adverse legal decision on the output alone.
    source: AI Act Art 5(2) to 5(5)
    then:
      duty: Keep to the conditions for live identification
      applies_from: 2025-02-02
      evidence: The national law relied on, and how each use is approved and notified.
  - {key: duty_dpia, when: high_risk_deployer, says: Use the provider's instructions in any data protection impact assessment., source: AI Act Art 26(9), then: {duty: Inform the data protection impact assessment, of: high}}
  - key: duty_cooperation
    when: high_risk_deployer
    says: Cooperate with the authorities. Your record as a deployer shows them how you meet each duty.
    source: AI Act Art 26(12)
    then:
      duty: Cooperate with the authorities
      document: deployer_record
      of: high
      evidence: Who answers an authority's requests, and where the correspondence is kept.
  - key: duty_deployer_registration
    when: {all: [deployer, annex3_about_people, {any: [{deployer_kind: public_authority}, for_authority]}]}
    says: A public authority, or anyone acting for one, registers its use, and may not use a system that is not registered.
    source: AI Act Art 26(8) and 49(3), Annex VIII Section C
    then:
      duty: Registration of use
      document: registration
      of: high
      evidence: The provider's entry that you checked, and the reference of your own.

  # The fundamental rights impact assessment
  - key: duty_fria
    when:
      all:
        - deployer
        - annex3_about_people
        - any: [annex3_5b, annex3_5c, {deployer_kind: [public_authority, public_law, public_service]}]
    says: Public bodies, private providers of public services, and anyone scoring credit or pricing life or health insurance must assess the impact on fundamental rights before first use.
    source: AI Act Art 27(1)
    then: {duty: Fundamental rights impact assessment, document: fria, of: high}
  - key: duty_fria_for_authority
    when: {all: [deployer, annex3_about_people, for_authority, {not: duty_fria}]}
    says: You said that you provide no public service, but also that the system is used by or for a public authority. That is treated as a public service, so assess the impact on fundamental rights before first use.
    source: AI Act Art 27(1), recital 96
    certainty: derived
    then: {duty: Fundamental rights impact assessment, document: fria, of: high}
  - key: fria_owed
    when: {any: [duty_fria, duty_fria_for_authority]}
    says: The impact assessment must name the specific risks of harm to each group of people affected.
    source: AI Act Art 27(1)(c) and (d)
    then: {require: [harms]}
