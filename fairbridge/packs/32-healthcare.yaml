format: 1
key: sector-healthcare
version: "2027.1"
title: "Sector: healthcare"
certainty: secondary

pages:
  - key: clinical
    section: plan
    title: Clinical outcomes
    why: Illness really differs between groups. Forcing equal selection would deny care to people who need it.
    example: A biopsy result is a clinical outcome. The cost of past treatment is not.
    source: Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021
    when: {all: [care, labels_trusted]}
    questions:
      - {key: is_diagnosis, type: boolean, text: "Does it diagnose or predict a condition that is confirmed clinically?"}

rules:
  - {key: care, when: {all: [{not: banned}, {areas: health}]}, says: It is used in healthcare., source: Directive 2000/43}
  - key: clinical_outcomes
    when: is_diagnosis
    says: With trustworthy clinical outcomes, a metric based on errors may lead. Equal selection should not be forced.
    source: Wachter, Mittelstadt and Russell, "Bias Preservation in Machine Learning", 2021
    certainty: derived
    then: {warning: plan}
  - {key: care_ethnic_origin, when: care, says: Discrimination by racial or ethnic origin is barred in healthcare., source: Directive 2000/43, then: {ground: ethnic_origin}}
  - {key: care_sex, when: care, says: "Healthcare is a service, in which discrimination by sex is barred.", source: Directive 2004/113, certainty: unconfirmed, then: {ground: sex}}
  - {key: care_nationality, when: care, says: Nationals of other Member States must be treated equally., source: EU free-movement law, certainty: unconfirmed, then: {ground: nationality}}
  - key: care_access
    when: care
    says: Groups with worse access to care leave fewer records, and look healthier than they are.
    source: Charter Art 21
    certainty: derived
    then:
      hazard: {title: Past use of care is mistaken for need, bias_source: labels, right: Non-discrimination (Charter Art 21), measure: "Train on clinical outcomes, not on cost or visits, and compare missed cases by group."}
  - key: care_measurement
    when: care
    says: Instruments and reference ranges do not work equally well for every body.
    source: Charter Art 21
    certainty: derived
    then:
      hazard: {title: "Measurements are less accurate for some sexes, ages or skin tones", bias_source: data, right: Health and safety, measure: "Report accuracy by group, and state for whom the system is not validated."}
