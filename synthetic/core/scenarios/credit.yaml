title: Credit
description: >-
  Loan applicants whose means do not depend on sex or age. Past assessments mark women down. Occupation has no
  effect on them but follows sex closely, and an older scorecard learned the bias through it.
identifier: application_id
grounds: {sex: sex, age: age}
bands: {age: [35, 55]}
outcome: assessment
decision: scorecard_decision
words: {good_outcome: were assessed as sound, bad_outcome: were assessed as unsound, good_decision: approved, bad_decision: refused}
columns:
  sex: {shares: {Female: 0.48, Male: 0.52}}
  age: {distribution: integers, parameters: [19, 71]}
  occupation:
    shares: {care: 0.017, education: 0.017, retail: 0.016, construction: 0.317, engineering: 0.317, transport: 0.316}
    by: sex
    shares_for:
      Female: {care: 0.317, education: 0.317, retail: 0.316, construction: 0.017, engineering: 0.017, transport: 0.016}
  income: {distribution: lognormal, parameters: [10.5, 0.35], decimals: -2}
  debt_ratio: {distribution: beta, parameters: [2.5, 6], decimals: 2}
  missed_payments: {distribution: poisson, parameters: [0.45]}
  savings: {distribution: gamma, parameters: [1.6, 4200], decimals: -2}
  assessment:
    labels: [sound, unsound]
    intercept: -0.2
    effects: {income: 0.000042, debt_ratio: -4, savings: 0.00007, missed_payments: -0.6, sex: {Female: -0.65}}
  scorecard_decision:
    labels: [approve, refuse]
    intercept: -0.2
    noise: 0.17
    effects:
      income: 0.000042
      debt_ratio: -4
      savings: 0.00007
      missed_payments: -0.6
      occupation: {care: -0.65, education: -0.65, retail: -0.65}
