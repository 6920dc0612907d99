# Common kinds of system. Where systems of a kind differ, the case is silent and the team is asked.
# The ratings are model-labelled starting points: 1 is rare or minor, and 4 is likely or critical.
format: 1
key: cases
version: "2027.1"
title: Cases to start from

cases:
  - key: cv_screening
    title: CV screening
    answers:
      <<: &scores_people
        is_ai: true
        eu_link: true
        exclusions: []
        decides_about_people: true
        outputs: []
        scores_behaviour_or_traits: true
        scores_over_time: true
        profiles_people: true
        representation_policy: none
        attribute_in_decisions: never
      purpose: It ranks job applications, to help draw up a shortlist.
      affected_people: People who apply for a job.
      vulnerable_groups: [elderly, disabled]
      areas: [employment]
      employment_uses: [recruitment]
      system_output: ranking
    people: [Job applicants]
    risks:
      hazard_unequal_outcomes: {group: "Women, older and disabled applicants, and ethnic minorities", likelihood: 3, severity: 3}
      work_career_gaps: {group: "Parents, carers and people who have been ill", likelihood: 4, severity: 3}
      work_language: {group: Applicants with a migrant background, likelihood: 3, severity: 3}
      fria_privacy: {group: All applicants, likelihood: 3, severity: 2}
      fria_remedy: {group: Applicants who are turned down, likelihood: 4, severity: 3}

  - key: credit_scoring
    title: Credit scoring
    answers:
      <<: *scores_people
      purpose: It scores applications for credit, to help decide who gets it.
      affected_people: People who apply for credit.
      vulnerable_groups: [elderly, hardship]
      areas: [credit]
      credit_uses: [creditworthiness]
      system_output: decision
      intervention: assistive
    people: [Applicants for credit]
    risks:
      hazard_unequal_outcomes: {group: "Women, young people and ethnic minorities", likelihood: 3, severity: 3}
      finance_proxies: {group: Part-time workers and people in poorer districts, likelihood: 3, severity: 3}
      credit_thin_files: {group: Young people and newcomers, likelihood: 4, severity: 2}
      fria_privacy: {group: All applicants, likelihood: 3, severity: 2}
      fria_remedy: {group: Applicants who are refused, likelihood: 4, severity: 3}

  - key: benefit_fraud
    title: Benefit fraud
    answers:
      <<: *scores_people
      purpose: It flags benefit claims for fraud checks.
      affected_people: Claimants and their households.
      vulnerable_groups: [children, elderly, disabled, hardship]
      areas: [benefits]
      service_uses: [claim_fraud]
      system_output: decision
      intervention: punitive
      share_picked: few
      base_rates: should_be_equal
      has_factors: false
    people: [People who claim benefits]
    risks:
      hazard_unequal_outcomes: {group: "Foreign nationals, ethnic minorities and single parents", likelihood: 4, severity: 4}
      welfare_feedback: {group: Groups that were often checked before, likelihood: 4, severity: 3}
      fria_privacy: {group: All claimants and their households, likelihood: 4, severity: 3}
      fria_remedy: {group: "Claimants who are flagged, above all those who struggle with official letters", likelihood: 4, severity: 3}
      fria_social_security: {group: Claimants with no other income, likelihood: 3, severity: 4}

  # The kind of cover decides the class, so it is asked.
  - key: insurance_pricing
    title: Insurance pricing
    answers:
      <<: *scores_people
      purpose: It estimates each customer's risk, to help set the premium.
      affected_people: People who apply for insurance, or renew it.
      vulnerable_groups: [elderly, disabled]
      areas: [insurance]
      system_output: number
    people: [Policyholders and applicants]
    risks:
      hazard_unequal_outcomes: {group: "Women or men, disabled people and ethnic minorities", likelihood: 3, severity: 3}
      finance_proxies: {group: People in poorer districts or in jobs held mostly by one sex, likelihood: 4, severity: 3}
      fria_privacy: {group: Applicants who give data on their health, likelihood: 3, severity: 3}
      fria_remedy: {group: People who are quoted a high premium, likelihood: 4, severity: 2}
      fria_consumers: {group: People whose records are wrong, likelihood: 3, severity: 3}

  - key: exam_grading
    title: Exam grading
    answers:
      <<: *scores_people
      purpose: It marks exams, or proposes a grade.
      affected_people: Pupils and students who sit the exams.
      vulnerable_groups: [children, disabled]
      areas: [education]
      education_uses: [evaluation]
      system_output: number
      has_factors: false
    people: [Pupils and students]
    risks:
      hazard_unequal_outcomes: {group: Disabled students and those who write in a second language, likelihood: 3, severity: 3}
      school_background: {group: Pupils from poorer schools and families, likelihood: 3, severity: 3}
      hazard_children: {group: Pupils under 18, likelihood: 3, severity: 3}
      fria_privacy: {group: All candidates, likelihood: 2, severity: 2}
      fria_remedy: {group: Candidates who get a low grade, likelihood: 4, severity: 3}

  # Illness can really differ between groups, so what that means for the plan is asked.
  - key: medical_triage
    title: Medical triage in emergencies
    answers:
      <<: *scores_people
      purpose: It assesses how urgently each emergency patient needs care.
      affected_people: Patients who seek emergency care.
      vulnerable_groups: [children, elderly, disabled]
      areas: [health]
      service_uses: [emergency]
      system_output: decision
      intervention: assistive
    people: [Patients]
    risks:
      hazard_unequal_outcomes: {group: "Women, older patients and ethnic minorities", likelihood: 3, severity: 4}
      care_access: {group: People with poor access to care, likelihood: 3, severity: 4}
      care_measurement: {group: "Women, children and people with darker skin", likelihood: 3, severity: 4}
      fria_privacy: {group: All patients, likelihood: 3, severity: 3}
      fria_remedy: {group: Patients who are made to wait, likelihood: 4, severity: 3}

  # Its field, and whether it decides anything, can make a chatbot high-risk. So both are asked.
  - key: chatbot
    title: A chatbot
    answers:
      purpose: It answers people's questions in a written conversation.
      affected_people: People who write to it.
      is_ai: true
      eu_link: true
      exclusions: []
      outputs: [converses, text]
      obviously_ai: false
      only_edits: false
      system_output: content
    people: [People who write to it]
    risks:
      hazard_unequal_outcomes: {group: People who write in a dialect or a second language, likelihood: 3, severity: 2}
