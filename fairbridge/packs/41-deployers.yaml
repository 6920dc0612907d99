# The method as it suits a team that uses a system, and one that has no data to test it with.
format: 1
key: method-for-deployers
version: "2027.1"
title: The method for deployers
certainty: derived

rules:
  - key: no_test
    when: {all: [{not: banned}, {not: high_risk_provider}, {not: grounds_with_data}]}
    says: The team holds no data on any protected ground, and none of its duties under the AI Act calls for a test.
    source: AI Act Art 4a(2)
    then: {exempt: [data, raters, curation, run, stress]}
  - key: no_test_rates
    when: {all: [no_test, decides]}
    says: If it is tested later, comparing how often each group is picked needs nothing but its decisions.
    source: The Fair-by-Design method
    then: {primary: demographic_parity}
  - key: buyer_should_test
    when: buyer
    replaces: [e8_e9_how_judged, m11_unawareness]
    says: You need not test it, but a test of your own decisions is recommended. Equality law holds you responsible for them, and a supplier's test may not describe your people. The limits count only if you test, and no EU law sets them.
    source: AI Act Art 4a(2); Directives 2000/43, 2000/78 and 2006/54
    then: {warning: plan}
  - key: buyer_sources
    when: buyer
    says: The AI Act's rules on data and design bind the provider. What a buyer is asked rests on its own duties, or on the method alone.
    source: AI Act Art 26
    cites:
      AI Act Art 26(2), 27(1)(e) and (f), and 86; GDPR Art 22: [oversight]
      AI Act Art 26(2); GDPR Art 22: [hazard_no_oversight, welfare_no_automatic_stop]
      AI Act Art 26(2): [hazard_automation_bias, m5_close_cases]
      AEQUITAS fair outcome interpretation method; AI Act Art 26(2): [interpretation]
      AI Act Art 26(4): [hazard_unrepresentative]
      AI Act Art 26(5): [hazard_robustness]
      AI Act Art 26(11) and 86: [hazard_opacity]
      GDPR Art 5: [hazard_privacy]
      'Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021': [labels, hazard_labels]
      The Fair-by-Design method; GDPR Art 22(4): [levers]
      The Fair-by-Design method: [
        errors_are_reported, m1_better_data, m2_proxies, m4_constrained, m5_cutoff, hazard_accountability, hazard_feedback,
        evaluation, n_adjusted, n_users, n_version, n_pairs, l_agreement, l_rater_bias, l_model_judge, l_curation,
        n_actuals, n_errors, n_weights, n_recalibration, r_length, lm_pairs, finding_base_rates, finding_proxy, finding_scarce]

  - key: buyer_unequal_outcomes
    when: buyer
    replaces: [hazard_unequal_outcomes]
    says: Any system that decides about people can serve some groups worse.
    source: Charter Art 21
    then:
      hazard: {title: Some groups get worse decisions than others, bias_source: model, right: Non-discrimination (Charter Art 21), measure: "Ask the supplier for its results by group, and look for patterns in our own decisions and complaints.", essential: true}
  - key: buyer_unannounced_change
    when: bought_in
    says: A supplier can retrain or update its system without your noticing.
    source: AI Act Art 26(5)
    then:
      hazard: {title: An update changes who is picked, bias_source: model, right: Non-discrimination (Charter Art 21), measure: "Have the supplier give notice of each change, and review our use when it does."}

  # A fundamental rights impact assessment looks beyond discrimination.
  - key: fria_privacy
    when: fria_owed
    says: The system draws conclusions about people from their personal data.
    source: AI Act Art 27(1)(d); Charter Art 7 and 8
    then:
      hazard: {title: More is collected or inferred about people than the decision needs, bias_source: data, right: Privacy and data protection (Charter Art 7 and 8), measure: "Give it only the inputs that the decision needs, limit who sees its output, and set a time for deletion.", essential: true}
  - key: fria_remedy
    when: fria_owed
    says: People can challenge a decision only if they know of the system's part in it, and understand the reasons.
    source: AI Act Art 27(1)(d) and (f); Charter Art 47
    then:
      hazard: {title: People cannot challenge a decision that they do not understand, bias_source: use, right: Effective remedy (Charter Art 47), measure: "Give the main reasons and the way to appeal with each adverse decision, and have someone else hear the appeal.", essential: true}
  - key: fria_social_security
    when: {all: [fria_owed, {areas: benefits}]}
    says: People depend on the benefit or service that is being decided.
    source: AI Act Art 27(1)(d), recital 58; Charter Art 34
    then:
      hazard: {title: People lose or wait for support that they are entitled to, bias_source: use, right: Social security and assistance (Charter Art 34), measure: Keep support in place until a person has heard the claimant and decided.}
  - key: fria_consumers
    when: {all: [fria_owed, {areas: [credit, insurance]}]}
    says: A wrong score can shut people out of credit or cover, or raise its price.
    source: AI Act Art 27(1)(d), recital 58; Charter Art 38
    then:
      hazard: {title: People are refused or overcharged because their records are wrong, bias_source: data, right: Consumer protection (Charter Art 38), measure: "Let people see and correct the data that was used, and then decide again."}
