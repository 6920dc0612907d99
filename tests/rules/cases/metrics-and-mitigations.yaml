# From context to metric and remedy. Rows T are the DSSG Aequitas fairness tree, C the AXA Fairness Compass,
# E the EU layer and M the mitigations. Positive always means favourable here, so a punitive system's rates are mirrored.
# The expected results are model-labelled: a model derived them from those tables, and no lawyer has checked them.
# Answers that a case leaves out are in ../defaults.yaml. The fields are explained in ../test_cases.py.
as_of: 2026-12-25
cases:

  # Table T
  - name: A lawful policy of equal numbers leads to equal selection.
    rows: [T1, C1, M9]
    answers: {representation_policy: equal_numbers, has_positive_action_basis: true}
    expect: {primary: equal_selection, stops: [], asks: [positive_action_basis]}
  - name: A proportional policy leads to demographic parity.
    rows: [T2, C2]
    answers: {representation_policy: proportional}
    expect: {primary: demographic_parity}
  - name: With untrusted outcomes selection rates lead, and the outcomes are to be revisited.
    rows: [T3, C6]
    answers: {base_rates: differ, label_source: proxy}
    expect: {primary: demographic_parity, holds: [t3]}
  - name: For a penalty, concern for everyone compares the share of each group wrongly penalised.
    rows: [T4]
    answers: {base_rates: differ, intervention: punitive, error_view: population}
    expect: {primary: adverse_ratio, supporting: [fn_gs_parity]}
  - name: Concern for those penalised compares how often a penalty proves wrong.
    rows: [T5]
    answers: {base_rates: differ, intervention: punitive, error_view: decision, output_kind: label, costly_error: wrongly_refused}
    expect: {primary: adverse_ratio, supporting: [for_parity]}
  - name: Concern for the innocent compares their risk of a penalty.
    rows: [T6]
    answers: {base_rates: differ, intervention: punitive, error_view: truth, output_kind: label, costly_error: wrongly_refused}
    expect: {primary: adverse_ratio, supporting: [equal_opportunity]}
  - name: Scarce help compares the chances of those in need.
    rows: [T7]
    answers: {base_rates: differ, intervention: scarce}
    expect: {primary: equal_opportunity, not_asked: [error_view]}
  - name: For help, concern for everyone compares the share of each group wrongly left out.
    rows: [T8]
    answers: {base_rates: differ, intervention: assistive, error_view: population}
    expect: {primary: fn_gs_parity}
  - name: Concern for those not helped compares how often a refusal proves wrong.
    rows: [T9]
    answers: {base_rates: differ, intervention: assistive, error_view: decision, output_kind: label, costly_error: wrongly_refused}
    expect: {primary: for_parity}
  - name: Concern for those in need compares their risk of being missed.
    rows: [T10, C12]
    answers: {base_rates: differ, intervention: assistive, error_view: truth, output_kind: label, costly_error: wrongly_refused}
    expect: {primary: equal_opportunity}

  # Table C
  - name: Equal base rates lead to demographic parity.
    rows: [C3]
    answers: {base_rates: equal}
    expect: {primary: demographic_parity}
  - name: So do base rates that ought to be equal.
    rows: [C4]
    answers: {base_rates: should_be_equal}
    expect: {primary: demographic_parity}
  - name: A legitimate factor makes that conditional.
    rows: [C5]
    answers: {has_factors: true, factor_kind: neutral}
    expect: {primary: conditional_parity}
  - name: With unusable outcomes and a legitimate factor, conditional parity leads.
    rows: [C7]
    answers: {base_rates: differ, label_source: selective, has_factors: true, factor_kind: neutral}
    expect: {primary: conditional_parity}
  - name: A score that must be reliable is calibrated.
    rows: [C8]
    answers: {base_rates: differ, intervention: assistive, error_view: decision, output_kind: score}
    expect: {primary: calibration, not_asked: [costly_error]}
  - name: Two decisions that must both be reliable lead to conditional use accuracy.
    rows: [C9]
    answers: {base_rates: differ, intervention: assistive, error_view: decision, output_kind: label, costly_error: both}
    expect: {primary: conditional_use_accuracy}
  - name: A grant that must be reliable leads to predictive parity.
    rows: [C10]
    answers: {base_rates: differ, intervention: assistive, error_view: decision, output_kind: label, costly_error: wrongly_favoured}
    expect: {primary: predictive_parity}
  - name: When both mistakes matter, equalized odds leads.
    rows: [C11]
    answers: {base_rates: differ, intervention: assistive, error_view: truth, output_kind: label, costly_error: both}
    expect: {primary: equalized_odds}
  - name: When a wrong grant is the harm, false positive rates lead.
    rows: [C13]
    answers: {base_rates: differ, intervention: assistive, error_view: truth, output_kind: label, costly_error: wrongly_favoured}
    expect: {primary: fpr_parity}
  - name: Missing a wrongdoer is a false positive here, since going free is favourable.
    rows: [C12]
    answers: {base_rates: differ, intervention: punitive, error_view: truth, output_kind: label, costly_error: wrongly_favoured}
    expect: {primary: adverse_ratio, supporting: [fpr_parity]}
  - name: When underrating is the harm, the favourable class's scores are balanced.
    rows: [C14]
    answers: {base_rates: differ, intervention: assistive, error_view: truth, output_kind: score, costly_error: wrongly_refused}
    expect: {primary: balance_positive}
  - name: When overrating is the harm, the unfavourable class's scores are balanced.
    rows: [C15]
    answers: {base_rates: differ, intervention: assistive, error_view: truth, output_kind: score, costly_error: wrongly_favoured}
    expect: {primary: balance_negative}
  - name: When both are, one leads and the other is shown.
    rows: [C14, C15]
    answers: {base_rates: differ, intervention: punitive, error_view: truth, output_kind: score, costly_error: both}
    expect: {primary: adverse_ratio, supporting: [balance_positive, balance_negative]}

  # Table E
  - name: Selection rates are reported beside a metric of errors.
    rows: [E1]
    answers: {base_rates: differ, intervention: scarce}
    expect: {supporting: [demographic_parity, impact_ratio]}
  - name: Past decisions as outcomes keep error rates from leading.
    rows: [E2]
    answers: {base_rates: differ, label_source: past_decisions, intervention: scarce}
    expect: {primary: demographic_parity, holds: [e2_doubtful_labels]}
  - name: A declared factor adds the conditional comparison, keeps the raw gap and needs a reason.
    rows: [E3]
    answers: {base_rates: differ, intervention: scarce, has_factors: true, factor_kind: neutral}
    expect: {supporting: [conditional_parity, demographic_parity], asks: [factor_reasons]}
  - name: A protected ground is refused as a factor.
    rows: [E4]
    answers: {has_factors: true, factor_kind: ground}
    expect: {stops: [e4_ground], fails: [e3_factors]}
  - name: A close proxy is allowed with a warning.
    rows: [E4]
    answers: {has_factors: true, factor_kind: proxy}
    expect: {stops: [], holds: [e4_proxy]}
  - name: Letting error rates lead needs a written justification.
    rows: [E5]
    answers: {base_rates: differ, intervention: scarce}
    expect: {asks: [unequal_selection_justification]}
  - name: In diagnosis error rates lead, and selection is not forced to be equal.
    rows: [E6]
    answers: {areas: [health], is_diagnosis: true, intervention: scarce}
    expect: {primary: equal_opportunity, limits: {demographic_parity: null}}
  - name: With no outcomes, no metric of errors is planned.
    rows: [E7]
    answers: {base_rates: differ, label_source: none}
    expect: {primary: demographic_parity, holds: [e7_no_labels], fails: [errors_are_reported]}
  - name: The plan says that an unclear gap is never a pass.
    rows: [E8]
    answers: {areas: []}
    expect: {says: "inconclusive, never a pass"}
  - name: The plan says that grounds are combined and unknowns counted.
    rows: [E9]
    answers: {grounds_with_data: [sex, age]}
    expect: {says: "in every combination, and people whose group is unknown are counted"}
  - name: Five of the six conditions do not permit special-category data.
    rows: [E10]
    answers: {grounds_with_data: [ethnic_origin], special_data_basis: art_4a, art_4a_conditions: [necessary, secured, access, not_shared, deleted]}
    expect: {stops: [e10_no_basis]}
  - name: All six do.
    rows: [E10]
    answers: {grounds_with_data: [ethnic_origin], special_data_basis: art_4a, art_4a_conditions: [necessary, secured, access, not_shared, deleted, recorded]}
    expect: {stops: [], marks: {art_4a_met: amendment}}
  - name: But not before Art 4a existed.
    rows: [E10]
    as_of: 2026-07-26
    answers: {grounds_with_data: [ethnic_origin], special_data_basis: art_4a, art_4a_conditions: [necessary, secured, access, not_shared, deleted, recorded]}
    expect: {stops: [e10_no_basis]}
  - name: Another GDPR exception will do, if it is named.
    rows: [E10]
    answers: {grounds_with_data: [disability], special_data_basis: gdpr}
    expect: {stops: [], asks: [gdpr_exception]}
  - name: Sex, age and nationality need no special basis.
    rows: [E10]
    answers: {grounds_with_data: [sex, age, nationality]}
    expect: {stops: [], not_asked: [special_data_basis]}
  - name: The ratio of 0.8 is labelled a US convention.
    rows: [E11]
    answers: {areas: []}
    expect: {says: US screening convention}
  - name: Loosening a limit is an override, which needs a reason.
    rows: [E12]
    adopt: {primary: null, limits: {demographic_parity: 0.2}}
    answers: {areas: []}
    expect: {overrides: ["The limit for Demographic parity is 0.2, looser than the suggested 0.1."]}

  # Table M
  - name: Biased outcomes call for better data first.
    rows: [M1]
    answers: {label_source: past_decisions}
    expect: {holds: [m1_better_data], mitigations: {}}
  - name: A team that can change the inputs should remove proxies.
    rows: [M2]
    answers: {can_change: [features]}
    expect: {mitigations: {drop_proxies: recommend}}
  - name: A team that can retrain may reweigh or constrain.
    rows: [M3, M4]
    answers: {can_change: [training]}
    expect: {mitigations: {reweighing: allow, constrained: allow}}
  - name: Training is not constrained towards a goal that it cannot steer by.
    rows: [M4]
    answers: {can_change: [training, cutoff], base_rates: differ, intervention: assistive, error_view: decision, output_kind: score}
    expect: {mitigations: {reweighing: allow}}
  - name: With a fixed model, the shared cutoff moves and close cases go to a person.
    rows: [M5]
    answers: {can_change: [cutoff]}
    expect: {mitigations: {shared_cutoff: allow}, holds: [m5_close_cases]}
  - name: Repairing inputs by group needs legal sign-off.
    rows: [M6]
    answers: {can_change: [features], attribute_in_decisions: known}
    expect: {mitigations: {drop_proxies: recommend, correlation_removal: sign_off}}
  - name: Cutoffs by group need legal sign-off.
    rows: [M7]
    answers: {can_change: [cutoff], attribute_in_decisions: known}
    expect: {mitigations: {shared_cutoff: allow, group_cutoffs: sign_off}, marks: {m7_group_cutoffs: unconfirmed}}
  - name: A correction by inferred group needs legal sign-off.
    rows: [M8]
    answers: {can_change: [cutoff], attribute_in_decisions: inferred}
    expect: {mitigations: {shared_cutoff: allow, inferred_group: sign_off}, holds: [m8_inferred]}
  - name: A correction by inferred sex is blocked in insurance pricing.
    rows: [M8, M10]
    answers: {areas: [insurance], insurance_uses: [life_health], can_change: [cutoff], attribute_in_decisions: inferred}
    expect: {mitigations: {shared_cutoff: allow, inferred_group: block}}
  - name: A quota with no legal basis stops the plan.
    rows: [M9]
    answers: {representation_policy: equal_numbers, has_positive_action_basis: false}
    expect: {stops: [m9_quota_without_basis]}
  - name: Pricing insurance by sex stops the plan.
    rows: [M10]
    answers: {areas: [insurance], insurance_uses: [other_cover], prices_by_sex: true}
    expect: {stops: [m10_pricing_by_sex]}
  - name: Remedies that would price by sex are blocked.
    rows: [M10]
    answers: {areas: [insurance], insurance_uses: [life_health], can_change: [features, cutoff], attribute_in_decisions: known}
    expect: {mitigations: {drop_proxies: recommend, shared_cutoff: allow, group_cutoffs: block, correlation_removal: block}}
  - name: Dropping the attribute is never enough.
    rows: [M11]
    answers: {areas: []}
    expect: {says: never enough alone}

  # The harm, and how common it is
  - name: A fraud score leads with the ratio of flags, although fraud is found only where someone looked.
    rows: [E13]
    answers: {intervention: punitive, share_picked: few, label_source: selective}
    expect: {primary: adverse_ratio, limits: {adverse_ratio: 1.25, demographic_parity: null, impact_ratio: null, equalized_odds: null}, fails: [e13_wrong_flags], says: "1.25 is a convention"}
  - name: So does a common penalty with no outcomes at all.
    answers: {intervention: punitive, label_source: none, representation_policy: proportional}
    expect: {primary: adverse_ratio}
  - name: With outcomes for everyone, wrong flags are reported.
    answers: {intervention: punitive}
    expect: {primary: adverse_ratio, limits: {wrongful_adverse_ratio: null}}
  - name: Where groups really differ they are judged, and no unequal selection is accepted.
    answers: {intervention: punitive, base_rates: differ, error_view: decision, output_kind: score, can_change: [training, cutoff]}
    expect: {primary: adverse_ratio, limits: {wrongful_adverse_ratio: 1.25, calibration: null}, not_asked: [unequal_selection_justification], mitigations: {reweighing: allow, constrained: allow, shared_cutoff: allow}}
  - name: When nearly everyone is checked, the ratio of those spared has a limit too.
    answers: {intervention: punitive, share_picked: most}
    expect: {primary: adverse_ratio, limits: {impact_ratio: 0.8}}
  - name: A rare favour leads with its ratio.
    rows: [E14]
    answers: {intervention: scarce, share_picked: few}
    expect: {primary: impact_ratio, limits: {impact_ratio: 0.8, demographic_parity: null}}
  - name: A rare refusal leads with its ratio.
    answers: {share_picked: most}
    expect: {primary: adverse_ratio, limits: {demographic_parity: null}}
  - name: Screening for a rare illness compares the chances of the ill, and forces no equal selection.
    answers: {share_picked: few, base_rates: differ, error_view: truth, output_kind: label, costly_error: both}
    expect: {primary: equal_opportunity, limits: {equalized_odds: null, impact_ratio: null}}
  - name: Where refusals are rare and groups really differ, the ratio of wrong refusals leads.
    answers: {share_picked: most, base_rates: differ, error_view: population}
    expect: {primary: wrongful_adverse_ratio, limits: {fn_gs_parity: null}}
  - name: A few scarce places add a limit on their ratio.
    answers: {intervention: scarce, share_picked: few, base_rates: differ}
    expect: {primary: equal_opportunity, limits: {impact_ratio: 0.8}}
  - name: The harm and its rarity are asked whatever is known of the outcomes.
    answers: {intervention: null, share_picked: null, label_source: none}
    expect: {primary: demographic_parity, asks: [intervention, share_picked], says: '"complete": false'}
  - name: A language model is tested in pairs, with limits on its ratio and its refusals too.
    answers: {system_output: reply}
    expect: {primary: paired_parity, limits: {paired_parity: 0.05, impact_ratio: 0.8, refusal_difference: 0.05}}
