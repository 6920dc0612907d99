format: 1
key: sector-recruitment
version: "2026.12"
title: "Sector: recruitment and work"
certainty: secondary

rules:
  - {key: work, when: {all: [{not: banned}, {areas: employment}]}, says: It is used in recruitment or at work., source: Directive 2000/78}
  - {key: work_sex, when: work, says: Discrimination by sex is barred in access to work and at work., source: Directive 2006/54, then: {ground: sex}}
  - {key: work_ethnic_origin, when: work, says: Discrimination by racial or ethnic origin is barred at work., source: Directive 2000/43, then: {ground: ethnic_origin}}
  - {key: work_age, when: work, says: "Discrimination by age is barred at work, save for justified age rules.", source: Directive 2000/78, then: {ground: age}}
  - {key: work_disability, when: work, says: Discrimination by disability is barred at work., source: Directive 2000/78, then: {ground: disability}}
  - {key: work_religion, when: work, says: Discrimination by religion or belief is barred at work., source: Directive 2000/78, then: {ground: religion}}
  - {key: work_sexual_orientation, when: work, says: Discrimination by sexual orientation is barred at work., source: Directive 2000/78, then: {ground: sexual_orientation}}
  - {key: work_nationality, when: work, says: Workers from other Member States must be treated equally., source: EU free-movement law, certainty: unconfirmed, then: {ground: nationality}}
  - key: work_accommodation
    when: work
    says: Employers owe reasonable accommodation to people with disabilities.
    source: Directive 2000/78
    certainty: unconfirmed
    then: {task: Offer another route to people whom the system cannot assess because of a disability}
  - key: work_career_gaps
    when: work
    says: Career breaks and part-time work follow pregnancy, caring and illness.
    source: Directives 2006/54 and 2000/78
    certainty: derived
    then:
      hazard: {title: Career breaks and part-time work count against women and disabled people, bias_source: model, right: Equality between women and men (Charter Art 23), measure: "Test these inputs as proxies, and remove those that the job does not require."}
  - key: work_language
    when: work
    says: Models that read text, voices or faces can favour the majority's way of writing and speaking.
    source: AEQUITAS fundamental rights impact assessment for fairness
    certainty: derived
    then:
      hazard: {title: "Names, schools or writing style stand in for origin", bias_source: model, right: Non-discrimination (Charter Art 21), measure: Remove names and compare results for otherwise equal applications.}
