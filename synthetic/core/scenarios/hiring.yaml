title: Hiring
description: >-
  Job applicants whose skills do not depend on sex or origin. Past panels marked down women and people of minority
  origin. Career breaks follow sex, referrals follow origin, and a screening tool leans on both.
identifier: candidate_id
grounds: {sex: sex, ethnic_origin: origin, age: age}
bands: {age: [45]}
outcome: panel_verdict
decision: screening
words: {good_outcome: were found suitable, bad_outcome: were found unsuitable, good_decision: shortlisted, bad_decision: rejected}
columns:
  sex: {shares: {Female: 0.42, Male: 0.58}}
  origin: {shares: {Majority: 0.78, Minority: 0.22}}
  age: {distribution: integers, parameters: [22, 62]}
  degree: {shares: {none: 0.25, bachelor: 0.5, master: 0.25}}
  years_experience: {distribution: normal, parameters: [-7, 3], effects: {age: 0.4}, between: [0, 40]}
  career_break: {labels: ["yes", "no"], intercept: -2.4, effects: {sex: {Female: 2.4}}}
  referred: {labels: ["yes", "no"], intercept: -0.3, effects: {origin: {Minority: -2}}}
  skills_test: {distribution: normal, parameters: [58, 13], effects: {degree: {bachelor: 4, master: 8}}, between: [0, 100], gaps: 0.03}
  panel_verdict:
    labels: [suitable, unsuitable]
    intercept: -6.2
    effects: {skills_test: 0.09, years_experience: 0.04, degree: {master: 0.3}, sex: {Female: -0.5}, origin: {Minority: -0.5}}
  screening:
    labels: [shortlist, reject]
    intercept: -6.5
    noise: 0.3
    effects: {skills_test: 0.09, years_experience: 0.04, career_break: {"yes": -0.7}, referred: {"yes": 0.6}}
