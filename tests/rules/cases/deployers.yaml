as_of: 2026-12-25
cases:
  - name: A buyer with no data is asked nothing about labels, errors or training.
    answers: &ranker {activities: [use], areas: [employment], employment_uses: [recruitment], grounds_with_data: []}
    expect:
      stops: []
      primary: demographic_parity
      checks: []
      holds: [buyer, bought_in, no_test, no_test_rates, buyer_should_test, buyer_unequal_outcomes, buyer_unannounced_change]
      fails: [label_makers, label_source, base_rates, has_factors, can_change, ready_robustness, data_origin, model_logic, stress_gaps, fria_owed]
  - name: Its duties have their own dates.
    answers: *ranker
    expect:
      documents: [deployer_record, notices]
      holds: [duty_staff_literacy]
      duty_dates: {Follow the instructions for use: 2027-12-02, Name and train its overseers: 2027-12-02, Check the input data: 2027-12-02, Keep its logs: 2027-12-02, Be ready to report a risk or incident: 2027-12-02, Support AI literacy: 2025-02-02}
  - name: A buyer that will test is asked about its own outcomes, and still not about the supplier's training.
    answers: {activities: [use], areas: [employment], employment_uses: [recruitment], label_source: null}
    expect: {asks: [label_source], holds: [buyer_sources], fails: [no_test, label_makers, model_logic]}
  - name: A rare favour is compared by a ratio, even with no data yet.
    answers: {activities: [use], grounds_with_data: [], share_picked: few}
    expect: {primary: impact_ratio, fails: [bought_in]}
  - name: Whoever builds and uses it has both sets of duties, and must test.
    answers: {activities: [build, use], areas: [employment], employment_uses: [recruitment], grounds_with_data: []}
    expect: {duties: [Technical documentation, Inform workers], stops: [], holds: [no_ground_with_data], fails: [buyer, no_test]}
  - name: So has a buyer that puts its own name on it.
    answers: {activities: [use], changes_made: [rebranded], areas: [employment], employment_uses: [recruitment]}
    expect: {roles: [provider, deployer], duties: [Technical documentation, Inform workers], fails: [buyer, bought_in]}
  - name: A lender assesses privacy, remedy and consumers' rights, and owes its workers no notice.
    answers: {activities: [use], areas: [credit], credit_uses: [creditworthiness]}
    expect: {holds: [fria_owed, fria_privacy, fria_remedy, fria_consumers], no_duties: [Inform workers, Inform any workers who are subject to it]}
  - name: A benefits office also assesses the right to social security.
    answers: {activities: [use], deployer_kind: public_authority, areas: [benefits], service_uses: [eligibility]}
    expect: {holds: [fria_social_security]}
  - name: A machine may be used on one's own workers.
    answers: {activities: [use], areas: [product], product_function: safety, outside_assessment: safety, product_laws: [lifts]}
    expect: {duties: [Inform any workers who are subject to it], no_duties: [Inform the people affected]}
  - name: Overseers with no powers, no notice and no explanation contradict three duties.
    answers: {activities: [use], areas: [employment], employment_uses: [recruitment], overseer_powers: [understand], redress_options: [review]}
    expect: {holds: [overseers_unable, people_get_no_notice, people_get_no_explanation], fails: [no_declaration_owed, no_registration_owed]}
  - name: That nobody reviews each output contradicts none.
    answers: {activities: [use], areas: [employment], employment_uses: [recruitment], human_review: none, overseer_powers: [understand, halt], redress_options: [notice, explanation]}
    expect: {fails: [overseers_unable, people_get_no_notice, people_get_no_explanation]}
  - name: A regulated product has a declaration, and no entry in the EU database.
    answers: {activities: [use], areas: [product], product_function: safety, outside_assessment: safety, product_laws: [lifts]}
    expect: {holds: [no_registration_owed], fails: [no_declaration_owed]}
  - name: An older system whose design stays the same has neither.
    answers: {activities: [use], areas: [employment], employment_uses: [recruitment], on_market: true, marketed_on: 2024-01-01, design_frozen: true, legacy_setting: []}
    expect: {holds: [no_registration_owed, no_declaration_owed]}
