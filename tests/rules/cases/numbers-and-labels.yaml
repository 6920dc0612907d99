# Outputs that are not decisions, and labels that someone judged. The expected results are model-labelled.
as_of: 2026-12-25
cases:
  - name: A number is compared by its means, and nothing about decisions is asked.
    answers: {system_output: number}
    expect:
      primary: standardised_difference
      supporting: [mean_difference, mean_ratio]
      mitigations: {}
      checks: []
      not_asked: [label_source, base_rates, can_change]
      fails: [e1_rates, stress_gaps]
  - name: A legitimate factor makes the adjusted gap lead, with the raw one beside it.
    answers: {system_output: number, has_factors: true, factor_kind: neutral}
    expect: {primary: adjusted_standardised_difference, supporting: [adjusted_difference, mean_difference], fails: [e3_factors]}
  - name: A language system's users, earlier version, prompts and templates each add a check.
    answers: {system_output: content, evaluation_has: [users, earlier_version, prompts, templates]}
    expect: {limits: {uncovered_share: 0.05, group_regression: 0.1, counterfactual_difference: 0.2, template_dependence: null}}
  - name: Where actual values are known, they lead, and adjusting by group needs a lawyer.
    answers: {system_output: number, evaluation_has: [actuals]}
    expect:
      primary: actual_ratio
      supporting: [error_ratio, standardised_difference]
      mitigations: {drop_proxies: recommend, equal_weights: allow, recalibration: allow, group_adjustment: sign_off, inferred_group: sign_off}
  - name: High-risk premiums must withstand noisy inputs and a change in claims.
    answers: {areas: [insurance], insurance_uses: [life_health], system_output: number, evaluation_has: [actuals]}
    expect:
      holds: [n_stress_gaps, n_stress_errors, n_stress_actuals, n_stress_scarcity]
      fails: [n_stress_values, r_stress_pool]
  - name: A ranking must withstand another pool and a shorter shortlist.
    answers: {system_output: ranking}
    expect: {holds: [r_stress_pool, r_stress_shortlist], fails: [stress_gaps, n_stress_gaps]}
  - name: Premiums may be adjusted by neither recorded nor inferred sex.
    answers: {areas: [insurance], insurance_uses: [other_cover], system_output: number, evaluation_has: [actuals], grounds_with_data: [sex]}
    expect:
      mitigations: {drop_proxies: recommend, equal_weights: allow, recalibration: allow, group_adjustment: block, inferred_group: block}
  - name: An insurer that tests premiums without their claims is told what it cannot see.
    answers: {areas: [insurance], insurance_uses: [other_cover], system_output: number}
    expect: {primary: standardised_difference, holds: [premiums_without_claims]}
  - name: A shortlist's length may change, and re-ranking needs a lawyer.
    answers: {system_output: ranking}
    expect: {mitigations: {shortlist_length: allow, reranking: sign_off}}
  - name: A ranking is judged by who reaches the top, and by exposure.
    answers: {system_output: ranking}
    expect: {primary: top_k_ratio, limits: {top_k_ratio: 0.8}, supporting: [top_k_difference, exposure_ratio], not_asked: [has_factors]}
  - name: Labels by raters call for agreement, a test of their bias, and a log.
    answers: {label_makers: [raters]}
    expect: {checks: [agreement, rater_bias, curation_log]}
  - name: Labels by a model are compared with people's.
    answers: {label_makers: [records, model]}
    expect: {checks: [model_judge, curation_log]}
