# Which grounds matter anywhere. The sector packs add those of the equality directives.
format: 1
key: equality
version: "2027.1"
title: Protected grounds and data protection
law: true
certainty: enacted

grounds:
  - {key: sex, label: Sex}
  - {key: ethnic_origin, label: Racial or ethnic origin, special_category: true}
  - {key: age, label: Age}
  - {key: disability, label: Disability, special_category: true}
  - {key: religion, label: Religion or belief, special_category: true}
  - {key: sexual_orientation, label: Sexual orientation, special_category: true}
  - {key: nationality, label: Nationality}
  - {key: residence, label: Place of residence}
  - {key: social_origin, label: "Social background (origin, birth or property)"}
  - {key: language, label: Language}
  - {key: national_minority, label: Membership of a national minority, special_category: true}
  - {key: political_opinion, label: Political or other opinion, special_category: true}
  - {key: genetic_features, label: Genetic features, special_category: true}

pages:
  - key: grounds
    section: plan
    firsthand: true
    title: The groups you can compare
    why: A gap between groups can be measured only where you know who is in which group. A ground that matters but has no data is recorded as a gap, never as a pass.
    example: A lender usually holds sex and date of birth, but not ethnic origin.
    source: Charter of Fundamental Rights Art 21
    when: {not: banned}
    questions:
      - key: grounds_with_data
        type: multi
        options_from: grounds
        text: Which of these will your test data record?
        hint: Tick each one that you know for the people in it, or will get from a survey, an estimate or a paired test. If you will not test the system yourself, tick "None of these".
      - key: data_gap_remedy
        type: text
        always: true
        text: How will you watch for unequal treatment of the groups that you have no data on?
        hint: For example a voluntary survey, a review of complaints, or accepting the gap for a stated reason.

  - key: special_data
    section: plan
    firsthand: true
    title: Using sensitive data
    why: Data on ethnic origin, health, belief and the like may be processed only on a specific legal basis. The AI Act gives one for work on bias, if all six of its conditions hold.
    example: Ethnicity from a voluntary survey, pseudonymised, seen only by the audit team and deleted afterwards.
    source: AI Act Art 4a; GDPR Art 9
    when: uses_special_data
    questions:
      - key: special_data_basis
        type: choice
        text: On what legal basis will you use data on ethnic origin, health, belief or the like?
        options:
          art_4a: AI Act Art 4a, for detecting and correcting bias
          gdpr: Another exception in GDPR Art 9(2), such as explicit consent
          none: We have no basis yet
      - key: art_4a_conditions
        type: multi
        when: {special_data_basis: art_4a}
        text: Which of the six conditions hold?
        options:
          necessary: Other data, including synthetic or anonymised data, would not do the job
          secured: Reuse is technically limited, and the data are secured and pseudonymised
          access: Access is strictly controlled, documented and confined to authorised people under confidentiality
          not_shared: No other party receives or accesses the data
          deleted: The data are deleted once the bias is corrected or retention ends, whichever is sooner
          recorded: Our record of processing says why they were strictly necessary
      - key: gdpr_exception
        type: text
        always: true
        when: {special_data_basis: gdpr}
        text: Which exception do you rely on, and why does it apply?

rules:
  - {key: charter_sex, when: {not: banned}, says: Sex is a protected ground wherever EU law applies., source: Charter Art 21(1), then: {ground: sex}}
  - {key: charter_ethnic_origin, when: {not: banned}, says: "Race, colour and ethnic origin are protected grounds wherever EU law applies.", source: Charter Art 21(1), then: {ground: ethnic_origin}}
  - {key: charter_age, when: {not: banned}, says: Age is a protected ground wherever EU law applies., source: Charter Art 21(1), then: {ground: age}}
  - {key: charter_disability, when: {not: banned}, says: Disability is a protected ground wherever EU law applies. It is normally health data., source: Charter Art 21(1), then: {ground: disability}}
  - {key: authorities_nationality, when: {areas: [law_enforcement, migration, justice]}, says: "Nationality is protected within the Treaties' scope.", source: Charter Art 21(2), then: {ground: nationality}}
  - {key: authorities_religion, when: {areas: [law_enforcement, migration, justice]}, says: Religion or belief is protected where authorities apply EU law., source: Charter Art 21(1), then: {ground: religion}}
  - key: no_ground_with_data
    when: {all: [high_risk_provider, {not: grounds_with_data}]}
    says: The provider of a high-risk system must examine its data for bias, so Development cannot be approved until some ground is tested. Where no column records one, join a voluntary survey, use totals or group probabilities, or run a paired test on cases that differ only in the group.
    source: AI Act Art 10(2)(f)
    certainty: derived
    then: {warning: plan}
  - key: uses_special_data
    when: {grounds_with_data: [ethnic_origin, disability, religion, sexual_orientation, national_minority, political_opinion, genetic_features]}
    says: The test data hold a special category.
    source: GDPR Art 9(1)
  - key: art_4a_met
    from: 2026-07-27
    when:
      all: [{art_4a_conditions: necessary}, {art_4a_conditions: secured}, {art_4a_conditions: access},
            {art_4a_conditions: not_shared}, {art_4a_conditions: deleted}, {art_4a_conditions: recorded}]
    says: Special-category data may be used to detect and correct bias. That does not permit their use in live decisions.
    source: AI Act Art 4a
    certainty: amendment
    then: {task: Delete the special-category data once the bias work is done}
  - key: e10_no_basis
    when: {all: [uses_special_data, {not: art_4a_met}, {not: {special_data_basis: gdpr}}]}
    says: Special-category data need all six conditions of Art 4a, or another exception in GDPR Art 9(2). Meet one, or leave those grounds out of the data.
    source: AI Act Art 4a; GDPR Art 9
    certainty: amendment
    then: {stop: risk-assessment}
  - key: national_law_goes_further
    when: {not: banned}
    says: National law often protects more grounds, in more settings, than EU law does. Which ones depends on the countries where the system is used.
    source: FRA Handbook on European non-discrimination law
    certainty: secondary
    then: {warning: plan}
