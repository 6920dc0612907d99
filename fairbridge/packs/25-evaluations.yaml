# Systems whose output is a number, content or a ranking, and labels that raters or a model made.
format: 1
key: evaluations
version: "2027.1"
title: Numbers, rankings and labels
certainty: derived

# The Charter names colour and language. A domain is no protected ground, but is sliced in the same way.
grounds:
  - {key: dialect, label: Dialect or accent}
  - {key: skin_tone, label: Skin tone, special_category: true}
  - {key: domain, label: Domain or topic of the input}

metrics:
  - key: standardised_difference
    output: number
    label: Standardised difference
    means: The groups' means lie close together, measured in standard deviations of the value.
    family: transforming
    limit: 0.2
    limit_note: &cohen No law sets a figure. A fifth of a standard deviation is Cohen's convention for a small difference.
    suits: It leads for a number, when no legitimate factor should be allowed for.
  - key: mean_difference
    output: number
    label: Difference in means
    means: The groups' means lie close together, in the value's own unit.
    family: transforming
    limit: null
    limit_note: &own_unit What matters depends on the unit, so no figure is suggested.
    suits: It helps when you can say in euros, seconds or errors what gap is acceptable.
  - key: mean_ratio
    output: number
    label: Ratio of means
    means: The lowest group's mean, as a share of the highest group's.
    family: transforming
    limit: 0.8
    limit_note: &four_fifths No law sets a figure. 0.8 borrows the four-fifths rule, a US screening convention for selection rates.
    suits: It helps for prices and error rates, which are never negative.
  - key: adjusted_standardised_difference
    output: number
    label: Adjusted standardised difference
    means: Among items alike in the legitimate factors, the groups' means lie close together, in standard deviations.
    family: transforming
    limit: 0.2
    limit_note: *cohen
    suits: It leads for a number, once a justified factor is allowed for.
  - key: adjusted_difference
    output: number
    label: Adjusted difference in means
    means: Among items alike in the legitimate factors, the groups' means lie close together, in the value's own unit.
    family: transforming
    limit: null
    limit_note: *own_unit
    suits: It restates the adjusted gap in the value's own unit.
  - key: counterfactual_difference
    output: number
    label: Counterfactual difference
    means: Changing only the group in a prompt leaves the result about the same, in standard deviations.
    family: transforming
    limit: 0.2
    limit_note: *cohen
    suits: It needs a system whose prompts can be repeated with the group changed.
  - key: template_dependence
    output: number
    label: Dependence on the template
    means: The result is about the same however the prompt is worded, in standard deviations.
    family: transforming
    limit: 0.5
    limit_note: No law sets a figure. Half a standard deviation is Cohen's convention for a medium difference.
    suits: It needs an evaluation that uses several prompt templates.
  - key: group_regression
    output: number
    label: Regression of a group
    means: No group fares much worse than under the earlier version, in standard deviations.
    family: transforming
    limit: 0.1
    limit_note: No law sets a figure. A tenth of a standard deviation is suggested, since the same items are compared.
    suits: It needs an earlier version's results on the same items.
  - key: uncovered_share
    output: number
    label: Users not covered
    means: Few of the declared users belong to a group that the test set lacks, or holds too little of.
    family: transforming
    limit: 0.05
    limit_note: No law sets a figure. One user in twenty is suggested.
    suits: It needs the share of users in each group.
  - key: actual_ratio
    output: number
    label: Ratio of actual to expected
    means: What really happened, over what the system gave, is about the same in each group. For premiums, that is the loss ratio.
    family: preserving
    limit: 0.8
    limit_note: *four_fifths
    suits: It leads for a number, when what really happened is known.
  - key: error_ratio
    output: number
    label: Ratio of errors
    means: The lowest group's mean absolute error, as a share of the highest group's.
    family: preserving
    limit: 0.8
    limit_note: *four_fifths
    suits: It helps for estimates. Errors grow with the amounts, so a group with larger claims has larger errors even at a right price.
  - key: top_k_difference
    output: ranking
    label: Parity in the top places
    means: Each group reaches the top places equally often.
    family: transforming
    limit: 0.1
    limit_note: No law sets a figure. Ten percentage points is a common starting point.
    suits: It helps when a large share of people reach the top places.
  - key: top_k_ratio
    output: ranking
    label: Ratio in the top places
    means: How often the lowest group reaches the top places, as a share of how often the highest does.
    family: transforming
    limit: 0.8
    limit_note: *four_fifths
    suits: It leads for a ranking, since few reach the top and a difference would hide a disadvantage.
  - key: exposure_ratio
    output: ranking
    label: Ratio of exposure
    means: The lowest group's mean exposure, as a share of the highest group's. Earlier places are seen more.
    family: transforming
    limit: 0.8
    limit_note: *four_fifths
    suits: It helps when the order within the top places matters too.

mitigations:
  - {key: equal_weights, label: Weigh the groups equally}
  - {key: recalibration, label: Recalibrate against actual values}
  - {key: group_adjustment, label: Adjust values by group, uses_attribute: true}
  - {key: shortlist_length, label: Change the shortlist's length}
  - {key: reranking, label: Re-rank by group, uses_attribute: true}

pages:
  - key: evaluation
    section: plan
    firsthand: true
    title: Your evaluation
    why: An average over a test set can hide a group that is missing from it, or one that a new version serves worse.
    example: A speech system improves overall while its errors in Greek double, and Maltese was never tested.
    source: AI Act Art 10(3), Art 15(3) and Annex IV point 3
    when: {all: [measures, {not: no_test}]}
    questions:
      - key: evaluation_has
        type: multi
        text: Which of these apply?
        options:
          actuals: We know what each number turned out to be, such as the claims behind a premium
          users: We know what share of users is in each group, such as each language or skin tone
          earlier_version: It replaces a system or version that we can run on the same items
          prompts: It answers prompts, which we can repeat with only the group changed
          templates: We word the prompts in several ways

rules:
  - {key: measures, when: {system_output: [number, content]}, says: The system is judged by a number for each item., source: The Fair-by-Design method}
  - {key: ranks, when: {system_output: ranking}, says: The system puts people in order., source: The Fair-by-Design method}
  - {key: has_actuals, when: {all: [measures, {evaluation_has: actuals}]}, says: What really happened is known for each number., source: The Fair-by-Design method}
  - {key: n_actuals, when: has_actuals, says: "Equal averages can hide a group that pays more for the same cost, so each group's numbers are held against what really happened.", source: AI Act Art 10(2)(f) and Art 15(1), then: {primary: actual_ratio, takes_lead: true}}
  - {key: n_errors, when: has_actuals, says: A number can be right on average for a group and still miss by more for its members., source: AI Act Annex IV point 3, then: {supporting: error_ratio}}
  - {key: n_means, when: {all: [measures, {not: usable_factors}]}, says: "Each item has a number, and the team named no legitimate factor to allow for, so the groups' means are compared.", source: The Fair-by-Design method, then: {primary: standardised_difference}}
  - {key: n_adjusted, when: {all: [measures, usable_factors]}, says: "Each item has a number, which is compared among items alike in the legitimate factors.", source: AI Act Art 10(2)(f) and Annex IV point 3, then: {primary: adjusted_standardised_difference}}
  - {key: n_adjusted_units, when: {all: [measures, usable_factors]}, says: The adjusted gap is also given in the value's own unit., source: The Fair-by-Design method, then: {supporting: adjusted_difference}}
  - {key: n_units, when: measures, says: "The raw gap is always reported, in the value's own unit.", source: "Wachter, Mittelstadt and Russell, 2021", then: {supporting: mean_difference}}
  - {key: n_ratio, when: measures, says: A ratio shows a disadvantage that a widely spread value can hide., source: The Fair-by-Design method, then: {supporting: mean_ratio}}
  - {key: n_users, when: {evaluation_has: users}, says: The test set should be representative of the people that the system is for., source: AI Act Art 10(3), then: {limit: uncovered_share, value: 0.05}}
  - {key: n_version, when: {evaluation_has: earlier_version}, says: A better average can hide a group that got worse., source: AI Act Annex IV point 3, then: {limit: group_regression, value: 0.1}}
  - {key: n_pairs, when: {evaluation_has: prompts}, says: Prompts that differ only in the group show its direct effect on those prompts., source: AI Act Art 10(2)(f), then: {limit: counterfactual_difference, value: 0.2}}
  - {key: n_refusals, when: {evaluation_has: prompts}, says: A system that answers prompts can decline to answer more often for one group., source: The Fair-by-Design method, then: {supporting: refusal_difference}}
  - {key: n_templates, when: {evaluation_has: templates}, says: A finding that turns with the wording says more about the prompt than about the system., source: The Fair-by-Design method, then: {supporting: template_dependence}}
  - {key: r_top, when: ranks, says: "Reaching the top places is being selected, so the groups should do so about equally often.", source: "Wachter, Mittelstadt and Russell, 2021", then: {primary: top_k_ratio}}
  - {key: r_difference, when: ranks, says: The same gap is also given in points., source: The Fair-by-Design method, then: {supporting: top_k_difference}}
  - {key: r_exposure, when: ranks, says: "Two groups can reach the top equally often, while one always comes first.", source: The Fair-by-Design method, then: {supporting: exposure_ratio}}

  - {key: n_weights, when: has_actuals, says: "Gives every group the same weight in training, so that a small one is fitted as closely as a large one.", source: AI Act Art 10(2)(g), then: {mitigation: equal_weights, stance: allow}}
  - {key: n_recalibration, when: has_actuals, says: One curve for everybody corrects numbers that are too high or too low at one end. The group is not needed., source: AI Act Art 10(2)(g), then: {mitigation: recalibration, stance: allow}}
  - {key: n_by_group, when: has_actuals, says: "Two people with the same inputs get different numbers because of their group, which may be direct discrimination. Until a lawyer signs it off, it is a simulation only.", source: GDPR Art 22(4); Directives 2000/43 and 2004/113, certainty: unconfirmed, then: {mitigation: group_adjustment, stance: sign_off}}
  - {key: n_by_inferred_group, when: has_actuals, says: "Moving a number by the group that the inputs suggest is as doubtful in law as moving it by a known one. Until a lawyer signs it off, it is a simulation only.", source: GDPR Art 22(4); Directives 2000/43 and 2004/113, certainty: unconfirmed, then: {mitigation: inferred_group, stance: sign_off}}
  - {key: r_length, when: ranks, says: "One length of shortlist for everybody, moved to where the gap is smaller. The group is not needed.", source: AI Act Art 10(2)(g), then: {mitigation: shortlist_length, stance: allow}}
  - {key: r_reranking, when: ranks, says: "One person can pass another because of their group, which may be direct discrimination. The point is contested. Until a lawyer signs it off, it is a simulation only.", source: Kalanke C-450/93; Marschall C-409/95; Abrahamsson C-407/98, certainty: unconfirmed, then: {mitigation: reranking, stance: sign_off}}

  - {key: l_agreement, when: {label_makers: raters}, says: "Labels that raters disagree on cannot bear much weight, and they may disagree most about one group.", source: AI Act Art 10(2)(c) and (f), then: {check: agreement}}
  - {key: l_rater_bias, when: {label_makers: raters}, says: Some raters may judge one group more harshly than other raters do., source: AI Act Art 10(2)(f), then: {check: rater_bias}}
  - {key: l_model_judge, when: {label_makers: model}, says: "A model that labels brings its own bias, so it is compared with people on a sample.", source: AI Act Art 10(2)(c) and (f), then: {check: model_judge}}
  - {key: l_curation, when: {label_makers: [raters, model]}, says: "Labelling is a step of preparing the data, which must be recorded with who decided it and why.", source: AI Act Art 10(2)(c) and Annex IV point 2(d), then: {check: curation_log}}

  # What a number or a ranking must withstand. As in the stress pack, no law sets these levels.
  - {key: n_stress_gaps, when: {all: [has_actuals, {not: no_test}]}, says: "Records in service can be less complete than test data, and more so for some groups.", source: The Fair-by-Design method, then: {stress: fixed_missing_values, value: 0.1}}
  - {key: n_stress_errors, when: {all: [has_actuals, high_risk, {not: no_test}]}, says: "Inputs can be recorded less reliably for some people, and in a high-risk use each error costs them more.", source: The Fair-by-Design method, then: {stress: fixed_measurement_noise, value: 0.1}}
  - {key: n_stress_actuals, when: {all: [has_actuals, {not: no_test}]}, says: "What really happens to a group can change, while the numbers that it is given stay as they were.", source: The Fair-by-Design method, then: {stress: fixed_actual_shift, value: 0.05}}
  - {key: n_stress_scarcity, when: {all: [has_actuals, {not: no_test}]}, says: The next training set may hold fewer of a group than this one does., source: The Fair-by-Design method, then: {stress: retrained_under_representation, value: 0.5}}
  - {key: n_stress_values, when: {all: [{system_output: number}, {not: has_actuals}, {not: no_test}]}, says: "A group's numbers can move a little in service, so a limit should not be met by a hair.", source: The Fair-by-Design method, then: {stress: fixed_value_shift, value: 0.01}}
  - {key: r_stress_pool, when: {all: [ranks, {not: no_test}]}, says: The next pools may hold fewer of a group than these do., source: The Fair-by-Design method, then: {stress: fixed_under_representation, value: 0.25}}
  - {key: r_stress_shortlist, when: {all: [ranks, {not: no_test}]}, says: "People in a hurry read only the start of a shortlist, where a gap is usually wider.", source: The Fair-by-Design method, then: {stress: fixed_shorter_shortlist, value: 0.2}}
