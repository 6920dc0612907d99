format: 1
key: sector-credit-and-insurance
version: "2027.1"
title: "Sector: credit and insurance"
law: true
certainty: secondary

pages:
  - key: consumer_credit
    section: plan
    firsthand: true
    title: Data used to assess credit
    why: Consumer credit law has barred some data from the assessment since 20 November 2026. Mortgages, and most loans above EUR 100,000, are outside that law.
    example: Income and repayment history may be used. Posts on a social network may not, nor may payments that are read as a sign of illness or union membership.
    source: Directive 2023/2225 Art 2(2) and 18(3) (from secondary sources)
    when: credit_scoring
    questions:
      - key: credit_uses_barred_data
        type: boolean
        supplier: true
        text: Does it assess consumer credit using health data or data from social media?
      - key: credit_uses_special_data
        type: boolean
        supplier: true
        text: Does it assess consumer credit using any other special category of data?
        hint: These are racial or ethnic origin, political opinions, religion or belief, union membership, genetic data, biometric data that identify a person, and sex life or sexual orientation. Data kept only to test for bias do not count.

  - key: insurance_pricing
    section: plan
    firsthand: true
    title: Sex in insurance prices
    why: Premiums and benefits in new contracts have had to be the same for women and men since 21 December 2012.
    example: Mileage may set a motor premium. The driver's sex may not.
    source: Test-Achats, C-236/09 (from secondary sources)
    when: insurance_pricing
    questions:
      - {key: prices_by_sex, type: boolean, supplier: true, text: "Is a person's sex an input to the premium or the benefits?"}

rules:
  - key: scores_only_companies
    when: {all: [{not: banned}, {credit_uses: companies}, {not: {credit_uses: [creditworthiness, fraud, pricing, non_essential]}}]}
    says: It scores only companies, so the credit rules that protect individuals are left out. If it also scores people, such as sole traders or guarantors, tick that use too.
    source: Directive 2023/2225 Art 3(1); GDPR Art 4(1)
    certainty: derived
    then: {warning: classification}
  - {key: lending, when: {all: [{not: banned}, {areas: credit}, {not: scores_only_companies}]}, says: It is used in lending to individuals., source: Directive 2023/2225}
  # Outside the AI Act its use is not asked, and so cannot be ruled out.
  - key: credit_scoring
    when: {all: [lending, {any: [{credit_uses: [creditworthiness, non_essential]}, {not: in_scope}]}]}
    says: It assesses whether individuals will pay.
    source: Directive 2023/2225 Art 18
  - {key: finance, when: {all: [{not: banned}, {any: [lending, {areas: insurance}]}]}, says: It is used in financial services for individuals., source: Directive 2004/113}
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
    says: Consumer credit law extends to every ground in the Charter, including language, social origin, minority membership, opinion and genetic features. Those on which there is data should be tested. Mortgages are outside that law.
    source: Directive 2023/2225 Art 6
    certainty: unconfirmed
    then: {warning: plan}
  - key: credit_barred_data
    from: 2026-11-20
    when: {any: [credit_uses_barred_data, credit_uses_special_data]}
    says: A consumer credit assessment may use no special category of data, such as health or ethnic origin, and may not draw on social networks. Take them out.
    source: Directive 2023/2225 Art 18(3)
    then: {stop: risk-assessment}
  - key: credit_explanation
    from: 2026-11-20
    when: {all: [credit_scoring, {any: [deployer, {not: within_reach}]}]}
    says: Where a consumer credit assessment uses automated processing, the borrower may ask the lender for a person to explain it, hear their view, and review the assessment and the decision. That holds even if a person made the decision. A refusal must mention these rights. Mortgages are outside that law.
    source: Directive 2023/2225 Art 18(8) and (9)
    then:
      task: Give borrowers an explanation and a review by a person
      applies_from: 2026-11-20
      evidence: Where borrowers are told of these rights, and who explains and reviews an assessment on request.
      not_needed_if: We use it for no credit that consumer credit law covers
  - key: credit_score_is_a_decision
    when: credit_scoring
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
  - key: m10_no_inferred_sex
    when: {all: [insurance_pricing, {grounds_with_data: sex}, {attribute_in_decisions: inferred}]}
    replaces: [m8_correction]
    says: Correcting by inferred sex would price insurance by sex.
    source: Test-Achats, C-236/09
    then: {mitigation: inferred_group, stance: block}
  - key: m10_no_prices_by_sex
    when: {all: [insurance_pricing, {grounds_with_data: sex}, has_actuals]}
    replaces: [n_by_group]
    says: Adjusting premiums by sex would price insurance by sex, even where claims differ by sex.
    source: Test-Achats, C-236/09
    then: {mitigation: group_adjustment, stance: block}
  - key: m10_no_prices_by_inferred_sex
    when: m10_no_prices_by_sex
    replaces: [n_by_inferred_group]
    says: Adjusting premiums by inferred sex would price insurance by sex.
    source: Test-Achats, C-236/09
    certainty: derived
    then: {mitigation: inferred_group, stance: block}
  - key: premiums_without_claims
    when: {all: [insurance_pricing, measures, {not: no_test}, {not: has_actuals}]}
    says: Equal premiums can hide unequal loss ratios, and this plan cannot see them. If you know the claims, say so under “Your evaluation”.
    source: AI Act Art 10(2)(f)
    certainty: derived
    then: {warning: plan}
  - key: finance_proxies
    when: finance
    says: Address, occupation and working hours often track sex and origin.
    source: Directives 2000/43 and 2004/113
    certainty: derived
    then:
      hazard: {title: Address or occupation stands in for sex or origin, bias_source: model, right: Non-discrimination (Charter Art 21), measure: "Measure each input's association with the protected grounds, and justify or remove the strong ones."}
  - key: credit_thin_files
    when: credit_scoring
    says: Young people and newcomers have little credit history.
    source: Charter Art 21
    certainty: derived
    then:
      hazard: {title: A short credit history is read as a bad one, bias_source: data, right: Non-discrimination (Charter Art 21), measure: Compare results by age and send applicants with little history to a person.}
