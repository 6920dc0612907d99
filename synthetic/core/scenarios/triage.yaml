title: Healthcare triage
description: >-
  Patients at an emergency department. Need follows vital signs and illness alone. People of minority origin have had
  less spent on them and have their pain recorded as lower, and the present triage rule leans on both.
identifier: visit_id
grounds: {sex: sex, ethnic_origin: origin, age: age}
bands: {age: [65]}
outcome: care_needed
decision: triage
words: {good_outcome: needed urgent care, bad_outcome: could wait, good_decision: seen first, bad_decision: asked to wait}
columns:
  sex: {shares: {Female: 0.52, Male: 0.48}}
  origin: {shares: {Majority: 0.8, Minority: 0.2}}
  age: {distribution: integers, parameters: [18, 92]}
  chronic_conditions: {distribution: normal, parameters: [-0.3, 1.1], effects: {age: 0.03}, between: [0, 8]}
  heart_rate: {distribution: normal, parameters: [86, 16], between: [40, 190]}
  oxygen_saturation: {distribution: normal, parameters: [97, 2.5], effects: {chronic_conditions: -0.8}, between: [70, 100], gaps: 0.05}
  recorded_pain: {distribution: normal, parameters: [1, 2], effects: {heart_rate: 0.05, origin: {Minority: -1.5}}, between: [0, 10]}
  past_spending:
    distribution: gamma
    parameters: [3, 500]
    effects: {chronic_conditions: 700, origin: {Minority: -1400}}
    between: [0, 50000]
    decimals: -1
  care_needed:
    labels: [urgent, routine]
    intercept: 23
    effects: {heart_rate: 0.05, oxygen_saturation: -0.3, chronic_conditions: 0.4}
  triage:
    labels: [first, wait]
    intercept: 22.4
    noise: 0.4
    effects: {heart_rate: 0.04, oxygen_saturation: -0.3, recorded_pain: 0.2, past_spending: 0.0004}
