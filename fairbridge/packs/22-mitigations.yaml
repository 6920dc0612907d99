# What to try when a limit is missed, by what the team is able to change.
format: 1
key: mitigations
version: "2027.1"
title: Mitigations
certainty: derived

mitigations:
  - {key: drop_proxies, label: Remove proxy features}
  - {key: reweighing, label: Reweighing}
  - {key: constrained, label: Constrained training}
  - {key: shared_cutoff, label: Move the shared cutoff}
  - {key: correlation_removal, label: Decorrelate features by group, uses_attribute: true}
  - {key: group_cutoffs, label: Cutoffs by group, uses_attribute: true}
  - {key: inferred_group, label: Correct by inferred group, uses_attribute: true}

pages:
  - key: levers
    section: plan
    title: What you can change
    why: The plan lists only remedies that are open to you. Those that use a protected ground in live decisions can be direct discrimination.
    example: With a bought-in model you can often move the cutoff, but not retrain.
    source: AI Act Art 10(2)(g); GDPR Art 22(4)
    when: {all: [decides, {not: no_test}]}
    questions:
      - key: can_change
        type: multi
        text: If the test finds too large a gap between groups, what could you change?
        options:
          data: The data that is collected, or how it is labelled
          features: The inputs that the model uses
          training: How the model is trained
          cutoff: The score at which the decision turns
      - key: attribute_in_decisions
        type: choice
        text: Would you consider a remedy that uses a person's group in each live decision?
        options:
          never: "No"
          known: Yes, where we know the group, and if our lawyers agree
          inferred: Yes, with the group inferred from other data

rules:
  - {key: harm_leads, when: {any: [e13_harm, e14_rare_need, e14_rare_wrong_refusal]}, says: The harm or its rarity settles the primary metric., source: The Fair-by-Design method}
  - {key: scores_lead, when: {all: [{any: [c8, c14, c15]}, {not: harm_leads}]}, says: "The primary metric is about scores, which no cutoff changes.", source: Follows from the definitions}
  - key: trainable_goal
    when: {any: [harm_leads, {not: {any: [scores_lead, t1_c1, t5, t9, c9, c10]}}]}
    says: The primary metric compares selection or error rates, which training can be steered by.
    source: Follows from the definitions
  - key: m1_better_data
    when: {any: [{can_change: data}, labels_doubtful]}
    says: Fixing who is in the data, and how outcomes are recorded, tackles bias at its source. Try it first.
    source: AI Act Art 10(2)(g) and (h)
    then: {task: "Check that every group is well represented, and correct biased outcomes"}
  - key: m2_proxies
    when: {any: [{can_change: features}, has_actuals]}
    says: Take out inputs that stand in for a protected ground without justification, then test again.
    source: AI Act Art 10(2)(g)
    then: {mitigation: drop_proxies, stance: recommend}
  - key: m3_reweighing
    when: {can_change: training}
    says: Weighs the training rows so that group and outcome are unrelated. It often narrows gaps in selection rates, and the group is not needed to decide.
    source: Kamiran and Calders, 2012
    then: {mitigation: reweighing, stance: allow}
  - key: m4_constrained
    when: {all: [{can_change: training}, trainable_goal]}
    says: Trains the model towards the primary metric. The group is not needed to decide, and decisions are not random. Record the trade-off.
    source: AI Act Art 10(2)(g), Annex IV point 2(b)
    then: {mitigation: constrained, stance: allow}
  - key: m5_cutoff
    when: {all: [{can_change: cutoff}, {not: scores_lead}]}
    says: One cutoff for everyone, moved to where the gap is smallest for the least loss of accuracy.
    source: AI Act Art 10(2)(g)
    then: {mitigation: shared_cutoff, stance: allow}
  - key: m5_close_cases
    when: {can_change: cutoff}
    says: Decisions near the cutoff are the least certain, so a person's review is likely to count most there.
    source: AI Act Art 14
    then: {task: Send cases close to the cutoff to a person}
  - key: m6_decorrelation
    when: {all: [{can_change: features}, {attribute_in_decisions: known}]}
    says: Adjusts every new input by the person's group, so the ground is used in each live decision.
    source: GDPR Art 22(4); AI Act Art 4a
    then: {mitigation: correlation_removal, stance: sign_off}
  - key: m7_group_cutoffs
    when: {all: [{can_change: cutoff}, {attribute_in_decisions: known}, {not: scores_lead}]}
    says: Two people with the same score can get different decisions because of their group, which may be direct discrimination. The point is contested. Until a lawyer signs it off, it is a simulation only.
    source: Kalanke C-450/93; Marschall C-409/95; Abrahamsson C-407/98
    certainty: unconfirmed
    then: {mitigation: group_cutoffs, stance: sign_off}
  - key: m8_inferred
    when: {attribute_in_decisions: inferred}
    says: Deciding by an inferred group is as doubtful in law as deciding by a known one, and inferring it from biometrics may be banned.
    source: AI Act Art 5(1)(g); GDPR Art 22(4)
    then: {warning: plan}
  - key: m8_correction
    when: {all: [{can_change: cutoff}, {attribute_in_decisions: inferred}, {not: scores_lead}]}
    says: Raises or lowers each score by the group that the inputs suggest, so the model need not be retrained. That may be direct discrimination, as cutoffs by group may. Until a lawyer signs it off, it is a simulation only.
    source: GDPR Art 22(4); Kalanke C-450/93; Marschall C-409/95; Abrahamsson C-407/98
    certainty: unconfirmed
    then: {mitigation: inferred_group, stance: sign_off}
  - key: m9_quota_without_basis
    when: {all: [{representation_policy: equal_numbers}, {not: has_positive_action_basis}]}
    says: A quota needs a stated basis in positive-action law. Name one, or drop the policy of equal numbers.
    source: Kalanke C-450/93; Marschall C-409/95
    certainty: unconfirmed
    then: {stop: risk-assessment}
  - key: m11_unawareness
    when: {not: banned}
    says: Leaving the protected ground out of the model is never enough alone, because other inputs can stand in for it.
    source: AI Act Art 10(2)(f)
    then: {warning: plan}
