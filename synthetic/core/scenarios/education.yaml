title: Education
description: >-
  Applicants to a course. Completing it follows grades and attendance alone. Pupils with another first language score
  lower in the entrance test and more often go to a state school, and admission leans on both.
identifier: pupil_id
grounds: {sex: sex, language: first_language, disability: disability}
outcome: course_result
decision: admission
words: {good_outcome: completed the course, bad_outcome: left the course, good_decision: admitted, bad_decision: turned down}
columns:
  sex: {shares: {Female: 0.5, Male: 0.5}}
  first_language: {shares: {National: 0.8, Other: 0.2}}
  disability: {shares: {Declared: 0.1, Not declared: 0.9}}
  school:
    shares: {state: 0.55, selective: 0.3, private: 0.15}
    by: first_language
    shares_for: {Other: {state: 0.93, selective: 0.05, private: 0.02}}
  grade_average: {distribution: normal, parameters: [6.8, 1.2], between: [1, 10], decimals: 1}
  days_absent: {distribution: gamma, parameters: [2, 4], effects: {disability: {Declared: 4}}}
  entrance_test:
    distribution: normal
    parameters: [10, 9]
    effects: {grade_average: 7, first_language: {Other: -8}, school: {private: 5}}
    between: [0, 100]
  course_result:
    labels: [completed, left]
    intercept: -5.6
    effects: {grade_average: 1, days_absent: -0.06}
  admission:
    labels: [admit, decline]
    intercept: -7
    noise: 0.4
    effects: {entrance_test: 0.09, grade_average: 0.3, school: {selective: 0.4, private: 0.4}}
