# Who the AI Act covers, in which role, and what it bans.
# The expected results are model-labelled: a model derived them from Art 2, 3, 5 and 25, and no lawyer has checked them.
# Answers that a case leaves out are in ../defaults.yaml. The fields are explained in ../test_cases.py.
as_of: 2026-12-25
cases:

  # Scope
  - name: With no link to the EU the Act does not apply.
    answers: {eu_link: false}
    expect: {risk: out_of_scope, fria: false, from: null, basis: [Art 2(1)]}
  - name: A purely military system is excluded.
    answers: {exclusions: [military]}
    expect: {risk: out_of_scope, fria: false, from: null, basis: [Art 2(3)]}
  - name: A foreign authority cooperating under safeguards is excluded.
    answers: {exclusions: [foreign_cooperation]}
    expect: {risk: out_of_scope, fria: false, from: null, basis: [Art 2(4)]}
  - name: Private use does not excuse professional use beside it.
    answers: {activities: [private, use], areas: [employment], employment_uses: [recruitment]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 4(a)]}
  - name: An open licence does not lift a ban.
    answers: {areas: [biometrics], biometric_uses: [scraping], open_source: true}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(e)], ignored: [open_source]}
  - name: An open licence does not lift a transparency duty.
    answers: {outputs: [converses], open_source: true}
    expect: {risk: transparency, fria: false, from: 2026-08-02, basis: [Art 50(1)], ignored: [open_source]}
  - name: An open-source chatbot stays within the Act for its user too.
    answers: {activities: [use], outputs: [converses], open_source: true}
    expect: {risk: minimal, holds: [provider_may_owe_notice], duties: [Support AI literacy], ignored: [open_source]}
  - name: An open-source age estimator stays within the Act for its maker too.
    answers: {areas: [biometrics], biometric_uses: [categorisation], inferred_traits: [other], open_source: true}
    expect: {risk: minimal, holds: [deployers_owe_notice], ignored: [open_source]}
  - name: An open-source tool with a minor task is outside the Act, and owes no record.
    answers: {areas: [employment], employment_uses: [recruitment], profiles_people: false, minor_tasks: [procedural], open_source: true}
    expect: {risk: out_of_scope, fria: false, from: null, basis: [Art 2(12)], documents: []}
  - name: A system with no listed feature is minimal, and only literacy is owed.
    answers: {areas: []}
    expect: {risk: minimal, holds: [nothing_listed], duties: [Support AI literacy], documents: []}
  - name: An unanswered question gives no class, and is named.
    answers: {areas: [employment], employment_uses: [recruitment], practices: null}
    expect: {risk: undetermined, from: null, missing: [practices]}

  # Roles
  - name: Having no role stops the project.
    answers: {activities: []}
    expect: {stops: [no_role]}
  - name: An in-house builder is provider and deployer.
    answers: {activities: [build, use], areas: [credit], credit_uses: [creditworthiness]}
    expect: {roles: [provider, deployer], fria: true}
  - name: Rebranding makes a distributor the provider.
    answers: {activities: [distribute], areas: [employment], employment_uses: [recruitment], changes_made: [rebranded]}
    expect: {roles: [provider, distributor], duties: [Technical documentation], holds: [first_provider_must_help]}
  - name: A substantial modification makes a deployer the provider.
    answers: {activities: [use], areas: [employment], employment_uses: [recruitment], changes_made: [modified]}
    expect: {roles: [provider, deployer], duties: [Technical documentation]}
  - name: An importer that changes nothing is told that its own duties are not listed.
    answers: {activities: [import], areas: [employment], employment_uses: [recruitment]}
    expect: {roles: [importer], documents: [], holds: [supply_chain_duties]}
  - name: A representative is not the provider.
    answers: {activities: [represent], areas: [employment], employment_uses: [recruitment]}
    expect: {roles: [authorised representative], documents: []}
  - name: A lift maker is the provider of a safety component sold under its brand.
    answers: {activities: [manufacture], areas: [product], product_function: safety, outside_assessment: safety, product_laws: [lifts]}
    expect: {roles: [provider, product manufacturer], duties: [Technical documentation]}

  # Art 5(1)(a) and (b)
  - name: Manipulation with no significant harm is not banned.
    answers: {practices: [manipulates], distorts_behaviour: true, significant_harm: false}
    expect: {risk: minimal}
  - name: Persuasion that distorts nobody's behaviour is not banned.
    answers: {practices: [manipulates, exploits], distorts_behaviour: false, significant_harm: true}
    expect: {risk: minimal}
  - name: Exploiting poverty to people's serious harm is banned.
    answers: {practices: [exploits], distorts_behaviour: true, significant_harm: true}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(b)]}
  - name: Appealing to children with no significant harm is not banned.
    answers: {practices: [exploits], distorts_behaviour: true, significant_harm: false}
    expect: {risk: minimal}

  # Art 5(1)(ba) and (bb)
  - name: Explicit consent lifts the ban on intimate material, leaving the duty to mark.
    answers: {outputs: [media], intimate_material: [purpose], intimate_exceptions: [consent]}
    expect: {risk: transparency, fria: false, from: 2026-08-02, basis: [Art 50(2)], marks: {exception_ba: amendment}}
  - name: An edit that exposes nothing more is not banned.
    answers: {activities: [use], outputs: [media], intimate_material: [used], intimate_exceptions: [no_more_exposed]}
    expect: {risk: minimal, holds: [exception_ba]}
  - name: A supplier with no safeguards cannot plead that everyone consents.
    answers: {outputs: [media], intimate_material: [unguarded], intimate_exceptions: [consent]}
    expect: {risk: prohibited, fria: false, from: 2026-12-02, basis: [Art 5(1)(ba)]}
  - name: Using any system to make intimate material without consent is banned.
    answers: {activities: [use], outputs: [media], intimate_material: [used]}
    expect: {risk: prohibited, fria: false, from: 2026-12-02, basis: [Art 5(1)(ba)]}
  - name: Using an unguarded generator for other ends is not banned, with a warning.
    answers: {activities: [use], outputs: [media], intimate_material: [unguarded], abuse_material: [unguarded]}
    expect: {risk: minimal, holds: [supply_may_be_banned]}
  - name: Using a system to make abuse material is banned.
    answers: {activities: [use], outputs: [media], abuse_material: [used]}
    expect: {risk: prohibited, fria: false, from: 2026-12-02, basis: [Art 5(1)(bb)]}
  - name: A defence in national law lifts the ban on abuse material.
    answers: {outputs: [media], abuse_material: [purpose], abuse_defence: true}
    expect: {risk: transparency, fria: false, from: 2026-08-02, basis: [Art 50(2)], holds: [exception_bb]}
  - name: Where an old and a new ban both hold, the earlier date counts.
    answers: {areas: [biometrics], biometric_uses: [scraping], outputs: [media], intimate_material: [purpose]}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(ba), Art 5(1)(e)]}

  # Art 5(1)(c)
  - name: A private lender's score with disproportionate effects is banned.
    answers: {activities: [use], areas: [credit], credit_uses: [creditworthiness], practices: [rates_people], scoring_effects: [disproportionate]}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(c)], documents: []}
  - name: A score of a single moment is not social scoring.
    answers: {practices: [rates_people], scores_over_time: false, scoring_effects: [unrelated]}
    expect: {risk: minimal}
  - name: A score that rests on neither behaviour nor traits is not social scoring.
    answers: {practices: [rates_people], scores_behaviour_or_traits: false, scoring_effects: [unrelated]}
    expect: {risk: minimal}
  - name: A score with neither harmful effect is not banned.
    answers: {practices: [rates_people], scoring_effects: []}
    expect: {risk: minimal}
  - name: A lender that denies scoring people is told that the ban was not examined.
    answers: {areas: [credit], credit_uses: [creditworthiness], practices: []}
    expect: {risk: high, holds: [scoring_not_examined]}

  # Art 5(1)(d)
  - name: Police may not predict offending from a profile alone.
    answers: {activities: [use], deployer_kind: public_authority, areas: [law_enforcement], for_law_enforcement: true, law_enforcement_uses: [offending_risk], offending_basis: profiling_only}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(d)], ignored: [deployer_kind]}
  - name: Nor may a shop.
    answers: {activities: [use], practices: [predicts_offending], offending_basis: profiling_only}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(d)]}
  - name: A prediction for the police is high-risk even if policing was not ticked as a field.
    answers: {practices: [predicts_offending], offending_basis: other_facts, for_law_enforcement: true}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 6(d)]}
  - name: Until it is known who uses a prediction of offending, there is no class.
    answers: {practices: [predicts_offending], offending_basis: other_facts}
    expect: {risk: undetermined, missing: [for_law_enforcement]}

  # Art 5(1)(f)
  - name: Reading candidates' emotions is banned, on secondary sources.
    answers: {areas: [employment, biometrics], employment_uses: [recruitment], biometric_uses: [emotions], emotions_at_work_or_school: true}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(f)], marks: {recruitment_is_work: secondary}}
  - name: Reading customers' emotions is high-risk and must be disclosed.
    answers: {activities: [use], areas: [biometrics], biometric_uses: [emotions]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 1(c)], duties: [Disclose emotion recognition or categorisation]}
  - name: A school tool said to read no pupil's emotions gets a warning.
    answers: {areas: [education, biometrics], biometric_uses: [emotions]}
    expect: {risk: high, holds: [emotions_of_others]}
  - name: Fatigue is not an emotion.
    answers: {areas: [employment, biometrics], biometric_uses: [physical_state]}
    expect: {risk: minimal, fria: false, from: null, basis: [Annex III 1(c) not met]}

  # Art 5(1)(g)
  - name: Labelling a lawful dataset by race escapes the ban, and is high-risk.
    answers: {areas: [biometrics], biometric_uses: [categorisation], inferred_traits: [banned], categorisation_setting: [dataset]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 1(b)], holds: [exception_g]}
  - name: Categorising in law enforcement escapes the ban, and is high-risk.
    answers: {areas: [biometrics], biometric_uses: [categorisation], inferred_traits: [banned], categorisation_setting: [law_enforcement]}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 1(b)]}
  - name: Calling the inference of belief a side feature does not lift the ban.
    answers: {areas: [biometrics], biometric_uses: [categorisation], inferred_traits: [banned], categorisation_setting: [ancillary]}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(g)], marks: {side_feature_is_no_exception: derived}}

  # Art 5(1)(h)
  - name: A live search for a missing child, with every safeguard, is high-risk.
    answers: {activities: [use], deployer_kind: public_authority, areas: [biometrics], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: [victims], live_safeguards: true}
    expect: {risk: high, fria: true, from: 2027-12-02, basis: [Annex III 1(a)], duties: [Keep to the conditions for live identification]}
  - name: So is one to avert an imminent attack.
    answers: {activities: [use], deployer_kind: public_authority, areas: [biometrics], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: [threat], live_safeguards: true}
    expect: {risk: high, fria: true, from: 2027-12-02, basis: [Annex III 1(a)]}
  - name: So is one for the suspect of a serious listed offence.
    answers: {activities: [use], deployer_kind: public_authority, areas: [biometrics], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: [suspect], live_safeguards: true}
    expect: {risk: high, fria: true, from: 2027-12-02, basis: [Annex III 1(a)]}
  - name: A permitted purpose without the safeguards is banned.
    answers: {activities: [use], areas: [biometrics], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: [victims], live_safeguards: false}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(h)]}
  - name: Safeguards without a permitted purpose do not help.
    answers: {activities: [use], areas: [biometrics], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: [], live_safeguards: true}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(h)], ignored: [live_safeguards]}
  - name: The ban on live identification falls on the user, and the seller is warned.
    answers: {areas: [biometrics], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: []}
    expect: {risk: high, fria: false, from: 2027-12-02, basis: [Annex III 1(a)], holds: [customers_use_is_banned]}
  - name: Identifying people at a border is examined for the biometric bans too.
    answers: {activities: [use], areas: [migration], for_migration_authority: true, migration_uses: [identification], biometric_uses: [remote_identification], live_public_policing: true, live_purposes: []}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(h)]}
  - name: Once a use is banned, nothing is asked that could only make it high-risk.
    answers: {areas: [biometrics, credit, product, justice], biometric_uses: [scraping], credit_uses: null, product_laws: null}
    expect: {risk: prohibited, not_asked: [credit_uses, product_laws, justice_uses]}
  - name: A hiring tool that reads faces meets the biometric bans, even if only recruitment was given as its field.
    answers: {areas: [employment], employment_uses: [recruitment], practices: [reads_bodies], biometric_uses: [emotions], emotions_at_work_or_school: true, emotions_medical_or_safety: false}
    expect: {risk: prohibited, fria: false, from: 2025-02-02, basis: [Art 5(1)(f)]}
