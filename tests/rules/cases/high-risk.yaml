# What is high-risk, what is carved out, and when the derogation applies.
# The expected results are model-labelled: a model derived them from Art 6 and Annexes I and III, and no lawyer has checked them.
# Answers that a case leaves out are in ../defaults.yaml. The fields are explained in ../test_cases.py.
as_of: 2026-12-25
cases:

  # Annex I
  - name: A safety component of a toy is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [toys]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 2], duties: [Technical documentation]}
  - name: A safety component of a pleasure boat is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [boats]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 3], duties: [Technical documentation]}
  - name: A safety component of a lift is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [lifts]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 4], duties: [Technical documentation]}
  - name: A safety component of equipment for explosive atmospheres is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [explosive_atmospheres]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 5], duties: [Technical documentation]}
  - name: A safety component of radio equipment is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [radio]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 6], duties: [Technical documentation]}
  - name: A safety component of pressure equipment is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [pressure]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 7], duties: [Technical documentation]}
  - name: A safety component of a cableway is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [cableways]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 8], duties: [Technical documentation]}
  - name: A safety component of protective equipment is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [protective]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 9], duties: [Technical documentation]}
  - name: A safety component of a gas appliance is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [gas]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 10], duties: [Technical documentation]}
  - name: A safety component of a medical device is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [medical_devices]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 11], duties: [Technical documentation]}
  - name: A safety component of an in vitro diagnostic is high-risk under Section A.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [diagnostics]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 12], duties: [Technical documentation]}
  - name: A safety component of aviation security or a drone is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [aviation]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: A safety component of a motorcycle is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [light_vehicles]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: A safety component of a tractor is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [farm_vehicles]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: A safety component of marine equipment is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [marine]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: A safety component of a rail system is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [rail]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: A safety component of a car is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [vehicles]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: A safety component of machinery is high-risk under Section B, with no documents.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [machinery]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section B], documents: []}
  - name: Outside assessment for the radio spectrum alone does not count.
    answers: {areas: [product], product_laws: [radio], product_function: safety, outside_assessment: other_risks}
    expect: {risk: minimal, fria: false, from: null, basis: [Art 6(1c)], marks: {assessed_for_other_risks: amendment}}
  - name: A product that its maker assesses alone is not high-risk.
    answers: {areas: [product], product_laws: [toys], product_function: safety, outside_assessment: none}
    expect: {risk: minimal, fria: false, from: null, basis: [Art 6(1)(b) not met]}
  - name: The derogation is not open to products.
    answers: {areas: [product], product_function: safety, outside_assessment: safety, product_laws: [toys], profiles_people: false, minor_tasks: [procedural]}
    expect: {risk: high, fria: false, from: 2028-08-02, basis: [Annex I Section A 2], ignored: [profiles_people, minor_tasks]}
  - name: A triage device keeps both bases, the earlier date and its product law's procedure.
    answers: {areas: [health], service_uses: [emergency], product_laws: [medical_devices], product_function: product, outside_assessment: safety}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex I Section A 11, Annex III 5(d)], duties: [Assess conformity under the product law], no_duties: [Assess conformity by internal control]}

  # Annex III points 1 to 5
  - name: Inferring health from faces is high-risk.
    answers: {areas: [biometrics], biometric_uses: [categorisation], inferred_traits: [special]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 1(b)], holds: [only_if_lawful]}
  - name: A side feature that another service needs is carved out.
    answers: {activities: [use], areas: [biometrics], biometric_uses: [categorisation], inferred_traits: [special], categorisation_setting: [ancillary]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 1(b) carve-out]}
  - name: Guarding a critical entity's water pressure is high-risk.
    answers: {areas: [infrastructure], infrastructure_function: safety, critical_entity: true}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 2]}
  - name: Cybersecurity alone is carved out.
    answers: {areas: [infrastructure], infrastructure_function: cybersecurity}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 2 carve-out]}
  - name: A user that is no critical entity is outside point 2, on draft guidance.
    answers: {areas: [infrastructure], infrastructure_function: safety, critical_entity: false}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 2 not met], marks: {carve_2_entity: draft_guidance}}
  - name: Grading exams is high-risk.
    answers: {areas: [education], education_uses: [evaluation]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 3(b)]}
  - name: Streaming pupils by level is high-risk.
    answers: {areas: [education], education_uses: [level]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 3(c)]}
  - name: A self-study app is not listed, on draft guidance.
    answers: {areas: [education], education_uses: [self_study]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 3(b) not met], marks: {carve_3b: draft_guidance}}
  - name: Checking homework for plagiarism is not listed.
    answers: {areas: [education], education_uses: [homework_plagiarism]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 3(d) not met]}
  - name: A candidate's own CV helper is not listed.
    answers: {areas: [employment], employment_uses: [candidate_tool]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 4(a) not met]}
  - name: A carved-out use does not shelter a listed one beside it.
    answers: {areas: [employment], employment_uses: [candidate_tool, recruitment]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)]}
  - name: Deciding who gets a benefit is high-risk.
    answers: {activities: [use], deployer_kind: public_authority, areas: [benefits], service_uses: [eligibility]}
    expect: {risk: high, fria: true, from: 2027-12-02, basis: [Annex III 5(a)]}
  - name: Flagging benefit fraud has no carve-out.
    answers: {activities: [use], deployer_kind: public_authority, areas: [benefits], service_uses: [claim_fraud]}
    expect: {risk: high, fria: true, from: 2027-12-02, basis: [Annex III 5(a)], marks: {annex3_5a_fraud: draft_guidance}}
  - name: A fraud feature does not exempt a credit score.
    answers: {areas: [credit], credit_uses: [creditworthiness, fraud]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 5(b)], fails: [carve_5b]}
  - name: Scoring companies is not listed.
    answers: {areas: [credit], credit_uses: [companies]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 5(b) not met]}
  - name: Stand-alone loan pricing is not listed.
    answers: {areas: [credit], credit_uses: [pricing]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 5(b) not met]}
  - name: Scoring for non-essential services alone is not listed.
    answers: {areas: [credit], credit_uses: [non_essential]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 5(b) not met]}
  - name: A private life insurer is high-risk and owes an impact assessment.
    answers: {activities: [use], areas: [insurance], insurance_uses: [life_health]}
    expect: {risk: high, fria: true, from: 2027-12-02, basis: [Annex III 5(c)]}
  - name: Handling claims is not listed.
    answers: {areas: [insurance], insurance_uses: [claims]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 5(c) not met]}

  # Annex III points 6 to 8
  - name: Estimating who may become a victim is high-risk.
    answers: {areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [victim_risk]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 6(a)]}
  - name: Mapping risky places is not listed.
    answers: {areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [places]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 6(a) not met]}
  - name: Police lie detection is high-risk.
    answers: {areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [polygraph]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 6(b)]}
  - name: Weighing evidence is high-risk.
    answers: {areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [evidence]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 6(c)]}
  - name: Assessing criminal history is high-risk.
    answers: {areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [personality]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 6(d)]}
  - name: Profiling in an investigation is high-risk.
    answers: {areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [profiling]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 6(e)]}
  - name: A bank's own money-laundering checks are not done for the police.
    answers: {areas: [law_enforcement], law_enforcement_uses: [profiling], for_law_enforcement: false}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 6 not met]}
  - name: Lie detection at a border is high-risk.
    answers: {areas: [migration], for_migration_authority: true, migration_uses: [polygraph]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 7(a)]}
  - name: Assessing an entrant's risk is high-risk.
    answers: {areas: [migration], for_migration_authority: true, migration_uses: [entrant_risk]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 7(b)]}
  - name: Forecasting migration flows is not listed.
    answers: {areas: [migration], for_migration_authority: true, migration_uses: [forecasts]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 7(b) not met]}
  - name: Examining visa applications is high-risk.
    answers: {areas: [migration], for_migration_authority: true, migration_uses: [applications]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 7(c)]}
  - name: Detecting people at a border is high-risk.
    answers: {areas: [migration], for_migration_authority: true, migration_uses: [identification]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 7(d)]}
  - name: Checking passports is carved out.
    answers: {areas: [migration], for_migration_authority: true, migration_uses: [documents]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 7(d) carve-out]}
  - name: A charity's visa helper is not used for the authorities.
    answers: {areas: [migration], migration_uses: [applications], for_migration_authority: false}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 7 not met]}
  - name: Anonymising judgments is clerical.
    answers: {areas: [justice], justice_uses: [clerical]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 8(a) not met]}
  - name: Swaying voters is high-risk.
    answers: {areas: [elections], election_uses: [influence]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 8(b)]}

  # Art 6(3)
  - name: Polishing a teacher's finished report is a minor task.
    answers: {areas: [education], education_uses: [evaluation], profiles_people: false, minor_tasks: [polishing]}
    expect: {risk: minimal, fria: false, from: null, basis: [Art 6(3)(b)]}
  - name: Profiling defeats any minor task.
    answers: {areas: [employment], employment_uses: [recruitment], profiles_people: true, minor_tasks: [procedural]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)], holds: [profiling_override], ignored: [minor_tasks]}
  - name: A credit score profiles people, whatever is claimed.
    answers: {areas: [credit], credit_uses: [creditworthiness], profiles_people: false, minor_tasks: [preparatory]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 5(b)], ignored: [profiles_people, minor_tasks]}
  - name: So does reading emotions.
    answers: {areas: [biometrics], biometric_uses: [emotions], profiles_people: false, minor_tasks: [preparatory]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 1(c)], ignored: [profiles_people, minor_tasks]}
  - name: Scoring people on their traits is profiling, even if profiling is denied.
    answers: {areas: [employment], employment_uses: [recruitment], practices: [rates_people], profiles_people: false, minor_tasks: [procedural]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)], holds: [profiling_override], ignored: [minor_tasks]}
  - name: Rating people on anything else still defeats the derogation.
    answers: {areas: [employment], employment_uses: [recruitment], practices: [rates_people], scores_behaviour_or_traits: false, profiles_people: false, minor_tasks: [procedural]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)], holds: [derogation_defeated], ignored: [minor_tasks]}
  - name: Recommending in single cases defeats the derogation, on draft guidance.
    answers: {areas: [employment], employment_uses: [recruitment], profiles_people: false, minor_tasks: [preparatory], shapes_decision: true}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)], marks: {derogation_defeated: draft_guidance}}
  - name: With no minor task there is no derogation.
    answers: {areas: [employment], employment_uses: [recruitment], profiles_people: false, minor_tasks: []}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)]}
  - name: Under the derogation a public user owes no impact assessment.
    answers: {activities: [use], deployer_kind: public_authority, areas: [employment], employment_uses: [recruitment], profiles_people: false, minor_tasks: [procedural]}
    expect: {risk: minimal, fria: false, from: null, basis: [Art 6(3)(a)], documents: [], ignored: [deployer_kind]}
