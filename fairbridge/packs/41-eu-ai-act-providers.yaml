# What the provider of a high-risk system must fix beforehand, and record before it declares conformity.
format: 1
key: eu-ai-act-providers
version: "2027.1"
title: "EU AI Act: the provider's file"
law: true
certainty: enacted

pages:
  - key: accuracy
    section: plan
    title: How accurate it must be
    why: A high-risk system is tested against a threshold that was set beforehand. It passes only if the whole 95% interval of its result meets the threshold. The Act names no figure, so choose one that suits the purpose.
    example: Officers agree with the final outcome in 75% of cases, so the system must reach at least 75.
    source: AI Act Art 9(8), 15(1) and 15(3)
    when: high_risk_provider
    questions:
      - key: accuracy_measure
        type: choice
        always: true
        when: {all: [decides, {not: {label_source: none}}]}
        text: Which measure of accuracy will it be held to?
        hint: If you know the outcomes of one decision only, choose the measure for that decision.
        options:
          accuracy: Decisions that match the outcome
          ppv: Favourable decisions that prove right
          npv: Unfavourable decisions that prove right
          tpr: People with the favourable outcome who get the favourable decision
          tnr: People with the unfavourable outcome who get the unfavourable decision
          other: Another measure, which we test outside this product
      - key: error_measure
        type: choice
        always: true
        when: has_actuals
        text: Which measure of error will it be held to?
        hint: Where most actual values are zero, as claims are, choose the second.
        options:
          mean_absolute_error: Mean absolute error
          root_mean_squared_error: Root mean squared error
          other: Another measure, which we test outside this product
      - key: accuracy_metric
        type: text
        always: true
        when: accuracy_tested_elsewhere
        text: Which measure will you test outside this product?
        hint: Give its name and unit, and what the output is compared with. You will be asked for the result and its interval.
      - key: accuracy_direction
        type: choice
        always: true
        when: accuracy_tested_elsewhere
        text: Is a higher or a lower figure better?
        options: {higher: Higher is better, lower: Lower is better}
      - key: accuracy_threshold
        type: number
        always: true
        text: What is the worst result that you would accept?
        hint: Write 85% as 85. For an error or a measure of your own, use its unit.
      - key: accuracy_reason
        type: text
        always: true
        text: Why does that threshold suit the purpose?
        hint: Compare it with how well these cases are decided today, and with the harm of a mistake.

  - key: accuracy_result
    section: model
    title: The accuracy that you measured
    why: The plan names a measure that is tested outside this product. Your figures are held against its threshold, and documents say that they are yours.
    example: The word error rate was 6.1, with a 95% interval from 5.8 to 6.4, on 4,000 recordings that the model had never heard.
    source: AI Act Art 9(8), Annex IV point 2(g)
    when: accuracy_tested_elsewhere
    questions:
      - {key: accuracy_value, type: number, always: true, text: "What was the result?"}
      - {key: accuracy_low, type: number, always: true, text: "What is the lower end of its 95% interval?"}
      - {key: accuracy_high, type: number, always: true, text: "What is the upper end of its 95% interval?"}
      - {key: accuracy_report, type: text, always: true, text: "Who measured it, when and on which cases, and where is the report?"}

rules:
  - key: accuracy_tested_elsewhere
    when: {all: [high_risk_provider, {not: {accuracy_measure: [accuracy, ppv, npv, tpr, tnr]}}, {not: {error_measure: [mean_absolute_error, root_mean_squared_error]}}]}
    says: Accuracy is measured outside this product.
    source: AI Act Art 9(8)
  - key: accuracy_threshold_range
    when:
      all:
        - accuracy_measure: [accuracy, ppv, npv, tpr, tnr]
        - any: [{accuracy_threshold: {below: 1.01}}, {not: {accuracy_threshold: {below: 100}}}]
    says: The threshold for accuracy is a percentage above 1 and below 100. Write 85% as 85.
    source: AI Act Art 9(8)
    certainty: derived
    then: {stop: risk-assessment}
  - key: provider_tests_accuracy
    when: high_risk_provider
    says: A high-risk system must be suitably accurate, and be tested against a threshold that was set beforehand.
    source: AI Act Art 9(8) and 15(1)
    then: {require: [accuracy]}
  - key: provider_keeps_file
    when: high_risk_provider
    says: Before it declares conformity, the provider must judge the residual risks acceptable, have a quality management system, and assess conformity.
    source: AI Act Art 9(5), 16, 17, 43 and 48
    then: {require: [provider_file]}
