format: 1
key: sector-credit-and-insurance
version: "2026.12"
title: "Sector: credit and insurance"
law: true
certainty: secondary

pages:
  - key: consumer_credit
    section: plan
    title: Data used to assess credit
    why: Consumer credit law has barred some data from the assessment since 20 November 2026. Mortgages are outside that law.
    example: Income and repayment history may be used. Posts on a social network may not.
    source: Directive 2023/2225 (from secondary sources)
    when: lending
    questions:
      - key: credit_uses_barred_data
        type: boolean
        text: Does it assess consumer credit using health data or data from social media?

  - key: insurance_pricing
    section: plan
    title: Sex in insurance prices
    why: Premiums and benefits in new contracts have had to be the same for women and men since 21 December 2012.
    example: Mileage may set a motor premium. The driver's sex may not.
    source: Test-Achats, C-236/09 (from secondary sources)
    when: insurance_pricing
    questions:
      - {key: prices_by_sex, type: boolean, text: "Is a person's sex an input to the premium or the benefits?"}

rules:
  - {key: lending, when: {all: [{not: banned}, {areas: credit}]}, says: It is used in lending., source: Directive 2023/2225}
  - {key: finance, when: {all: [{not: banned}, {areas: [credit, insurance]}]}, says: It is used in financial services., source: Directive 2004/113}
  - {key: insurance_pricing, when: {all: [{not: banned}, {insurance_uses: [life_health, other_cover]}]}, says: It prices insurance., source: Directive 2004/113}
  - {key: finance_sex, when: finance, says: Discrimination by sex is barred in access to goods and services., source: Directive 2004/113, then: {ground: sex}}
  - {key: finance_ethnic_origin, when: finance, says: Discrimination by racial or ethnic origin is barred in access to goods and services., source: Directive 2000/43, then: {ground: ethnic_origin}}
  - {key: finance_nationality, when: finance, says: Nationals of other Member States must be treated equally., source: EU free-movement law, certainty: unconfirmed, then: {ground: nationality}}
  - {key: credit_nationality, from: 2026-11-20, when: lending, says: "Consumer credit conditions may not differ by nationality, unless objectively justified.", source: Directive 2023/2225 Art 6, then: {ground: nationality}}
  - {key: credit_residence, from: 2026-11-20, when: lending, says: "Consumer credit conditions may not differ by place of residence, unless objectively justified.", source: Directive 2023/2225 Art 6, then: {ground: residence}}
  - {key: credit_religion, from: 2026-11-20, when: lending, says: "Consumer credit law extends to the Charter's grounds, including religion or belief.", source: Directive 2023/2225 Art 6, certainty: unconfirmed, then: {ground: religion}}
  - {key: credit_sexual_orientation, from: 2026-11-20, when: lending, says: "Consumer credit law extends to the Charter's grounds, including sexual orientation.", source: Directive 2023/2225 Art 6, certainty: unconfirmed, then: {ground: sexual_orientation}}
  - key: credit_other_grounds
    from: 2026-11-20
    when: lending
    says: Consumer credit law extends to every ground in the Charter, including language, social origin, minority membership, opinion and genetic features. Test those on which you have data. Mortgages are outside that law.
    source: Directive 2023/2225 Art 6
    certainty: unconfirmed
    then: {warning: plan}
  - key: credit_barred_data
    from: 2026-11-20
    when: credit_uses_barred_data
    says: Health data and social-media data may not feed a consumer credit assessment. Take them out.
    source: Directive 2023/2225
    then: {stop: risk-assessment}
  - key: credit_score_is_a_decision
    when: lending
    says: A credit score on which the lender relies heavily is itself an automated decision.
    source: GDPR Art 22; SCHUFA, C-634/21
    then: {task: "Let applicants obtain human review, state their view and contest the score"}
  - key: m10_pricing_by_sex
    when: prices_by_sex
    says: Insurance premiums and benefits must be the same for women and men. Take sex out of the pricing.
    source: Test-Achats, C-236/09
    then: {stop: risk-assessment}
  - key: m10_no_cutoffs_by_sex
    when: {all: [insurance_pricing, {grounds_with_data: sex}, {attribute_in_decisions: known}]}
    replaces: [m7_group_cutoffs]
    says: Cutoffs by sex would price insurance by sex.
    source: Test-Achats, C-236/09
    then: {mitigation: group_cutoffs, stance: block}
  - key: m10_no_adjustment_by_sex
    when: m10_no_cutoffs_by_sex
    replaces: [m6_decorrelation]
    says: Adjusting each input by sex would price insurance by sex.
    source: Test-Achats, C-236/09
    then: {mitigation: correlation_removal, stance: block}
  - key: finance_proxies
    when: finance
    says: Address, occupation and working hours often track sex and origin.
    source: Directives 2000/43 and 2004/113
    certainty: derived
    then:
      hazard: {title: Address or occupation stands in for sex or origin, bias_source: model, right: Non-discrimination (Charter Art 21), measure: "Measure each input's association with the protected grounds, and justify or remove the strong ones."}
  - key: credit_thin_files
    when: lending
    says: Young people and newcomers have little credit history.
    source: AI Act Art 10(2)(f)
    certainty: derived
    then:
      hazard: {title: A short credit history is read as a bad one, bias_source: data, right: Non-discrimination (Charter Art 21), measure: Compare results by age and send applicants with little history to a person.}
