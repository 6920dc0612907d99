# Regulation (EU) 2024/1689, as amended by Regulation (EU) 2026/1744 from 27 July 2026.
# The wording is a paraphrase, never a quotation of the law.
format: 1
key: eu-ai-act-classes
version: "2027.1"
title: "EU AI Act: scope, roles and classes"
law: true
certainty: enacted

rules:
  # Scope
  - key: not_ai
    when: {not: is_ai}
    says: Software that only follows rules written by people is not an AI system.
    source: AI Act Art 3(1), recital 12
    then: {risk: out_of_scope, basis: Art 3(1)}
  - key: outside_eu
    when: {all: [is_ai, {not: eu_link}]}
    says: The system is neither supplied nor used in the EU, and its output is not used there.
    source: AI Act Art 2(1)
    then: {risk: out_of_scope, basis: Art 2(1)}
  - key: excluded_military
    when: {exclusions: military}
    says: Systems solely for military, defence or national security purposes are excluded.
    source: AI Act Art 2(3)
    then: {risk: out_of_scope, basis: Art 2(3)}
  - key: excluded_cooperation
    when: {exclusions: foreign_cooperation}
    says: Foreign authorities cooperating on policing or justice, with adequate safeguards, are excluded.
    source: AI Act Art 2(4)
    then: {risk: out_of_scope, basis: Art 2(4)}
  - key: excluded_research
    when: {exclusions: research}
    says: Systems built and used only for scientific research are excluded.
    source: AI Act Art 2(6), recital 25
    then: {risk: out_of_scope, basis: Art 2(6)}
  - key: excluded_lab
    when: {exclusions: lab}
    says: Development before release is excluded, but only until a real-world trial or a release.
    source: AI Act Art 2(8)
    then: {risk: out_of_scope, basis: Art 2(8)}
  - key: lab_system_cannot_be_released
    when: excluded_lab
    says: The class rests on the system staying in the lab. Change that answer, and classify it for its real use, before you release it.
    source: AI Act Art 2(8)
    then: {stop: deployment}
  - key: within_reach
    when: {all: [is_ai, eu_link, {not: exclusions}]}
    says: It is an AI system with a link to the EU, in no excluded setting.
    source: AI Act Art 2
  - key: excluded_private
    when: {all: [{activities: private}, {not: {activities: [build, use, import, distribute, represent, manufacture]}}]}
    says: An individual's private use carries no duties. The system's provider remains bound.
    source: AI Act Art 2(10)
    then: {risk: out_of_scope, basis: Art 2(10)}
  - key: in_scope
    when: {all: [within_reach, {not: excluded_private}]}
    says: The Act covers the system.
    source: AI Act Art 2
  - key: no_role
    when: {all: [in_scope, {not: activities}]}
    says: No role is ticked, so no duties can be worked out. Say what you do with the system.
    source: AI Act Art 3
    then: {stop: scoping}
  - key: excluded_open_source
    when: open_source
    says: A free and open-source system that is not banned, not high-risk and owes no transparency is excluded.
    source: AI Act Art 2(12)
    then: {risk: out_of_scope, basis: Art 2(12)}
  - key: other_law_remains
    when: {any: [{not: in_scope}, excluded_open_source]}
    says: Equality, data protection, consumer and product-safety law still apply.
    source: AI Act Art 2(7), 2(9) and 2(11)
    then: {warning: classification}
  - key: before_the_omnibus
    until: 2026-07-27
    says: The day asked about is before the 2026 amendments. The start dates and duties shown are the amended ones.
    source: Regulation (EU) 2026/1744
    certainty: amendment
    then: {warning: classification}

  # Roles
  - key: builder_is_provider
    when: {activities: build}
    says: Whoever builds a system, or has it built, and supplies or uses it under their own name is its provider.
    source: AI Act Art 3
    then: {role: provider}
  - key: becomes_provider
    when: changes_made
    says: Rebranding, substantially modifying or repurposing a high-risk system makes you its provider.
    source: AI Act Art 25(1)
    then: {role: provider}
  - key: manufacturer_is_provider
    when: {all: [{activities: manufacture}, section_a]}
    says: A manufacturer is the provider of a high-risk safety component sold under its brand.
    source: AI Act Art 25(3)
    then: {role: provider}
  - key: provider
    when: {any: [builder_is_provider, becomes_provider, manufacturer_is_provider]}
    says: You are the provider.
    source: AI Act Art 3 and 25
  - key: deployer
    when: {activities: use}
    says: Whoever uses a system professionally, under their own authority, is its deployer.
    source: AI Act Art 3
    then: {role: deployer}
  - {key: importer, when: {activities: import}, says: "Marketing a non-EU maker's system in the EU makes you its importer.", source: AI Act Art 3, then: {role: importer}}
  - {key: distributor, when: {activities: distribute}, says: Any other supplier in the chain is a distributor., source: AI Act Art 3, then: {role: distributor}}
  - {key: representative, when: {activities: represent}, says: "You hold the provider's written mandate.", source: AI Act Art 3 and 22, then: {role: authorised representative}}
  - {key: manufacturer, when: {activities: manufacture}, says: You ship the system with a product under your own brand., source: AI Act Art 2(1)(e), then: {role: product manufacturer}}
  - key: supplier
    when: {activities: [build, import, distribute, represent, manufacture]}
    says: You market the system or put it into service.
    source: AI Act Art 3

  # Bans
  - key: ban_a
    when: {all: [{practices: manipulates}, distorts_behaviour, significant_harm]}
    says: Manipulation or deception that distorts behaviour and risks significant harm is banned.
    source: AI Act Art 5(1)(a)
    then: {risk: prohibited, basis: Art 5(1)(a)}
  - key: ban_b
    when: {all: [{practices: exploits}, distorts_behaviour, significant_harm]}
    says: Exploiting a vulnerability so as to distort behaviour and risk significant harm is banned.
    source: AI Act Art 5(1)(b)
    then: {risk: prohibited, basis: Art 5(1)(b)}
  - key: ban_ba
    from: 2026-07-27
    when:
      any:
        # Without safeguards, a supplier cannot know that an exception holds in every case.
        - all: [supplier, {intimate_material: unguarded}]
        - all:
            - any: [{all: [supplier, {intimate_material: purpose}]}, {intimate_material: used}]
            - not: intimate_exceptions
    says: Supplying or using a system to make intimate material of a person without their consent is banned.
    source: AI Act Art 5(1)(ba), 5(1a) and 5(1b)
    certainty: amendment
    then: {risk: prohibited, basis: Art 5(1)(ba)}
  - key: ban_bb
    from: 2026-07-27
    when:
      all:
        - any: [{all: [supplier, {abuse_material: [purpose, unguarded]}]}, {abuse_material: used}]
        - not: abuse_defence
    says: Supplying or using a system to make child sexual abuse material is banned.
    source: AI Act Art 5(1)(bb) and 5(1a)
    certainty: amendment
    then: {risk: prohibited, basis: Art 5(1)(bb)}
  - key: ban_c
    when: {all: [scores_behaviour_or_traits, scores_over_time, scoring_effects]}
    says: Scoring people over time on behaviour or traits is banned when it leads to unrelated, unjustified or disproportionate harm.
    source: AI Act Art 5(1)(c)
    then: {risk: prohibited, basis: Art 5(1)(c)}
  - key: ban_d
    when: {offending_basis: profiling_only}
    says: Predicting that a person will offend solely from profiling or personality is banned.
    source: AI Act Art 5(1)(d)
    then: {risk: prohibited, basis: Art 5(1)(d)}
  - key: ban_e
    when: {biometric_uses: scraping}
    says: Building a face-recognition database by untargeted scraping is banned, without exception.
    source: AI Act Art 5(1)(e)
    then: {risk: prohibited, basis: Art 5(1)(e)}
  - key: ban_f
    when: {all: [emotions_at_work_or_school, {not: emotions_medical_or_safety}]}
    says: Inferring emotions at work or in education is banned, unless for medical or safety reasons.
    source: AI Act Art 5(1)(f)
    then: {risk: prohibited, basis: Art 5(1)(f)}
  - key: ban_g
    when: {all: [{inferred_traits: banned}, {not: {categorisation_setting: [dataset, law_enforcement]}}]}
    says: Sorting individuals by biometrics to infer race, politics, union membership, belief or sexuality is banned.
    source: AI Act Art 5(1)(g)
    then: {risk: prohibited, basis: Art 5(1)(g)}
  - key: unlawful_live_identification
    when: {all: [live_public_policing, {not: live_safeguards}]}
    says: It is live biometric identification in public for policing, outside the exceptions.
    source: AI Act Art 5(1)(h)
  - key: ban_h
    when: {all: [deployer, unlawful_live_identification]}
    says: Using live biometric identification in public for policing is banned, save for three purposes and with all safeguards.
    source: AI Act Art 5(1)(h) and 5(2) to 5(5)
    then: {risk: prohibited, basis: Art 5(1)(h)}
  - key: customers_use_is_banned
    when: {all: [{not: deployer}, unlawful_live_identification]}
    says: The ban on live identification falls on its user. Your customers may not use the system as you describe.
    source: AI Act Art 5(1)(h)
    then: {warning: classification}
  - {key: original_ban, when: {any: [ban_a, ban_b, ban_c, ban_d, ban_e, ban_f, ban_g, ban_h]}, says: The original bans have applied since 2 February 2025., source: AI Act Art 113, then: {starts: 2025-02-02, of: prohibited}}
  - {key: added_ban, when: {any: [ban_ba, ban_bb]}, says: The bans added in 2026 apply from 2 December 2026., source: AI Act Art 113, certainty: amendment, then: {starts: 2026-12-02, of: prohibited}}
  - {key: banned, when: {any: [original_ban, added_ban]}, says: The use is banned., source: AI Act Art 5}
  - {key: not_banned, when: {all: [in_scope, {not: banned}]}, says: The Act covers the use and does not ban it., source: AI Act Art 2 and 5}

  # Answers that decide a ban narrowly, or that sit badly together
  - key: exception_ba
    from: 2026-07-27
    when: {all: [not_banned, intimate_exceptions]}
    says: It escapes the ban on intimate material only while every person shown has consented, or the edit exposes and changes nothing.
    source: AI Act Art 5(1)(ba) and 5(1b)
    certainty: amendment
    then: {warning: classification}
  - key: exception_bb
    from: 2026-07-27
    when: {all: [not_banned, abuse_defence]}
    says: It escapes the ban on child sexual abuse material only within the defence that national law gives.
    source: AI Act Art 5(1)(bb)
    certainty: amendment
    then: {warning: classification}
  - key: supply_may_be_banned
    from: 2026-07-27
    when: {all: [not_banned, {not: supplier}, {any: [{intimate_material: [purpose, unguarded]}, {abuse_material: [purpose, unguarded]}]}]}
    says: Supplying this system may be banned. Your own use is banned if you use it to make such material.
    source: AI Act Art 5(1a)
    certainty: amendment
    then: {warning: classification}
  - key: scoring_not_examined
    when: {all: [not_banned, {not: {practices: rates_people}}, {any: [{credit_uses: [creditworthiness, non_essential]}, {insurance_uses: life_health}, use_6d, profiles_people]}]}
    says: It evaluates people, yet you said that it gives them no score, rank or category, so the ban on social scoring was not examined. Check that answer.
    source: AI Act Art 5(1)(c)
    certainty: derived
    then: {warning: classification}
  - key: exception_f
    when: {all: [not_banned, emotions_at_work_or_school, emotions_medical_or_safety]}
    says: A medical or safety purpose lifts the ban on inferring emotions at work or in education. The system is then high-risk.
    source: AI Act Art 5(1)(f); Commission draft high-risk guidelines
    certainty: draft_guidance
    then: {warning: classification}
  - key: emotions_of_others
    when: {all: [not_banned, {biometric_uses: emotions}, {not: emotions_at_work_or_school}, {areas: [employment, education]}]}
    says: It infers emotions and is used at work or in education. It escapes the ban only if it reads nobody but outsiders, such as customers. Job applicants count as workers.
    source: AI Act Art 5(1)(f); Commission guidelines on prohibited practices
    certainty: secondary
    then: {warning: classification}
  - key: recruitment_is_work
    when: {all: [ban_f, {areas: employment}]}
    says: Recruitment counts as work for the ban on inferring emotions.
    source: Commission guidelines on prohibited practices
    certainty: secondary
    then: {warning: classification}
  - key: exception_g
    when: {all: [not_banned, {inferred_traits: banned}]}
    says: It escapes the ban on biometric categorisation only while it labels or filters lawfully obtained datasets, or is used in law enforcement.
    source: AI Act Art 5(1)(g)
    then: {warning: classification}
  - key: side_feature_is_no_exception
    when: {all: [ban_g, {categorisation_setting: ancillary}]}
    says: Being a side feature is not among this ban's exceptions, so it is treated as banned. Take advice before arguing that it is no biometric categorisation system at all.
    source: AI Act Art 3(40) and 5(1)(g)
    certainty: derived
    then: {warning: classification}

  # High-risk through products
  - key: regulated_safety_part
    when: {all: [not_banned, {product_function: [product, safety, failure]}, {outside_assessment: safety}]}
    says: It is a regulated product or a safety component of one, and a third party must assess that product.
    source: AI Act Art 6(1)
  - {key: annex1_1, until: 2026-07-27, when: {all: [regulated_safety_part, {product_laws: machinery}]}, says: It is safety-relevant AI in machinery that needs outside assessment., source: "AI Act Art 6(1), Annex I point 1", then: {risk: high, basis: Annex I Section A 1}}
  - {key: annex1_2, when: {all: [regulated_safety_part, {product_laws: toys}]}, says: It is safety-relevant AI in a toy that needs outside assessment., source: "AI Act Art 6(1), Annex I point 2", then: {risk: high, basis: Annex I Section A 2}}
  - {key: annex1_3, when: {all: [regulated_safety_part, {product_laws: boats}]}, says: It is safety-relevant AI in recreational craft that need outside assessment., source: "AI Act Art 6(1), Annex I point 3", then: {risk: high, basis: Annex I Section A 3}}
  - {key: annex1_4, when: {all: [regulated_safety_part, {product_laws: lifts}]}, says: It is safety-relevant AI in a lift that needs outside assessment., source: "AI Act Art 6(1), Annex I point 4", then: {risk: high, basis: Annex I Section A 4}}
  - {key: annex1_5, when: {all: [regulated_safety_part, {product_laws: explosive_atmospheres}]}, says: It is safety-relevant AI in equipment for explosive atmospheres that needs outside assessment., source: "AI Act Art 6(1), Annex I point 5", then: {risk: high, basis: Annex I Section A 5}}
  - {key: annex1_6, when: {all: [regulated_safety_part, {product_laws: radio}]}, says: It is safety-relevant AI in radio equipment that needs outside assessment., source: "AI Act Art 6(1), Annex I point 6", then: {risk: high, basis: Annex I Section A 6}}
  - {key: annex1_7, when: {all: [regulated_safety_part, {product_laws: pressure}]}, says: It is safety-relevant AI in pressure equipment that needs outside assessment., source: "AI Act Art 6(1), Annex I point 7", then: {risk: high, basis: Annex I Section A 7}}
  - {key: annex1_8, when: {all: [regulated_safety_part, {product_laws: cableways}]}, says: It is safety-relevant AI in a cableway that needs outside assessment., source: "AI Act Art 6(1), Annex I point 8", then: {risk: high, basis: Annex I Section A 8}}
  - {key: annex1_9, when: {all: [regulated_safety_part, {product_laws: protective}]}, says: It is safety-relevant AI in protective equipment that needs outside assessment., source: "AI Act Art 6(1), Annex I point 9", then: {risk: high, basis: Annex I Section A 9}}
  - {key: annex1_10, when: {all: [regulated_safety_part, {product_laws: gas}]}, says: It is safety-relevant AI in a gas appliance that needs outside assessment., source: "AI Act Art 6(1), Annex I point 10", then: {risk: high, basis: Annex I Section A 10}}
  - {key: annex1_11, when: {all: [regulated_safety_part, {product_laws: medical_devices}]}, says: "It is a medical device, or a safety component of one, that needs outside assessment.", source: "AI Act Art 6(1), Annex I point 11", then: {risk: high, basis: Annex I Section A 11}}
  - {key: annex1_12, when: {all: [regulated_safety_part, {product_laws: diagnostics}]}, says: "It is an in vitro diagnostic device, or a safety component of one, that needs outside assessment.", source: "AI Act Art 6(1), Annex I point 12", then: {risk: high, basis: Annex I Section A 12}}
  - key: section_a
    when: {any: [annex1_1, annex1_2, annex1_3, annex1_4, annex1_5, annex1_6, annex1_7, annex1_8, annex1_9, annex1_10, annex1_11, annex1_12]}
    says: It is high-risk under Annex I Section A.
    source: AI Act Art 6(1)
  - key: annex1_transport
    when: {all: [regulated_safety_part, {product_laws: [vehicles, light_vehicles, farm_vehicles, marine, rail, aviation]}]}
    says: It is safety-relevant AI in a transport product that needs outside assessment.
    source: AI Act Art 6(1), Annex I points 13 to 20
    then: {risk: high, basis: Annex I Section B}
  - key: annex1_21
    from: 2026-07-27
    when: {all: [regulated_safety_part, {product_laws: machinery}]}
    says: It is safety-relevant AI in machinery, which moved to Section B in 2026.
    source: AI Act Art 6(1), Annex I point 21
    certainty: amendment
    then: {risk: high, basis: Annex I Section B}
  - key: section_b
    when: {any: [annex1_transport, annex1_21]}
    says: Section B products are high-risk by class, but their own product law sets the duties. This Act asks no technical file, declaration or impact assessment for them.
    source: AI Act Art 2(2)
    certainty: amendment
    then: {warning: classification}
  - key: not_a_safety_component
    when: {all: [not_banned, {product_function: other}]}
    says: AI that only assists, optimises or adds convenience, and whose failure endangers nobody, is not a safety component.
    source: AI Act Art 6(1a) and 6(1b)
    certainty: amendment
    then: {note: Art 6(1a)}
  - key: assessed_for_other_risks
    when: {all: [not_banned, {product_function: [product, safety, failure]}, {outside_assessment: other_risks}]}
    says: Outside assessment for risks other than health and safety does not make the AI high-risk.
    source: AI Act Art 6(1c)
    certainty: amendment
    then: {note: Art 6(1c)}
  - key: no_outside_assessment
    when: {all: [not_banned, {product_function: [product, safety, failure]}, {outside_assessment: none}]}
    says: The product needs no third-party assessment, so the product route does not apply.
    source: AI Act Art 6(1)(b)
    then: {note: Art 6(1)(b) not met}

  # High-risk through use. A "use" rule says that a point's description is met.
  - key: use_1b
    when: {any: [{inferred_traits: banned}, {all: [{inferred_traits: special}, {not: {categorisation_setting: ancillary}}]}]}
    says: It sorts people by sensitive traits inferred from biometrics.
    source: AI Act Annex III point 1(b)
  - {key: use_2, when: {all: [{infrastructure_function: safety}, critical_entity]}, says: "It is a safety component in a critical entity's infrastructure.", source: AI Act Annex III point 2}
  - key: use_6d
    when: {all: [for_law_enforcement, {any: [{law_enforcement_uses: [offending_risk, personality]}, {practices: predicts_offending}]}]}
    says: It assesses the risk of offending, personality or criminal history for the authorities.
    source: AI Act Annex III point 6(d)
  - key: listed_use
    when:
      all:
        - not_banned
        - any:
            - biometric_uses: [remote_identification, emotions]
            - use_1b
            - use_2
            - education_uses: [admission, evaluation, level, proctoring]
            - employment_uses: [recruitment, management]
            - service_uses
            - credit_uses: creditworthiness
            - insurance_uses: life_health
            - all: [for_law_enforcement, {law_enforcement_uses: [victim_risk, polygraph, evidence, profiling]}]
            - use_6d
            - all: [for_migration_authority, {migration_uses: [polygraph, entrant_risk, applications, identification]}]
            - justice_uses: reasoning
            - election_uses: influence
    says: The use is listed in Annex III.
    source: AI Act Art 6(2)
  - key: inherently_profiles
    when:
      any:
        - credit_uses: creditworthiness
        - insurance_uses: life_health
        - biometric_uses: emotions
        - use_6d
        - all: [for_law_enforcement, {law_enforcement_uses: [victim_risk, profiling]}]
        - all: [for_migration_authority, {migration_uses: entrant_risk}]
    says: Estimating an individual's creditworthiness, risk or emotions is profiling by its nature.
    source: GDPR Art 4(4)
    certainty: derived
  - key: profiling_override
    when: {all: [listed_use, {any: [inherently_profiles, profiles_people, scores_behaviour_or_traits]}]}
    says: A listed system that profiles people is always high-risk, however small its part in the decision.
    source: AI Act Art 6(3), GDPR Art 4(4)
    then: {note: Art 6(3) profiling override}
  - {key: derogated, when: {all: [minor_tasks, {not: shapes_decision}]}, says: The derogation applies., source: AI Act Art 6(3)}
  - {key: derogation_a, when: {all: [derogated, {minor_tasks: procedural}]}, says: "The use is listed, but the system only performs a narrow procedural task.", source: AI Act Art 6(3)(a), then: {note: Art 6(3)(a)}}
  - {key: derogation_b, when: {all: [derogated, {minor_tasks: polishing}]}, says: "The use is listed, but the system only improves finished human work.", source: AI Act Art 6(3)(b), then: {note: Art 6(3)(b)}}
  - {key: derogation_c, when: {all: [derogated, {minor_tasks: patterns}]}, says: "The use is listed, but the system only spots patterns in past decisions.", source: AI Act Art 6(3)(c), then: {note: Art 6(3)(c)}}
  - {key: derogation_d, when: {all: [derogated, {minor_tasks: preparatory}]}, says: "The use is listed, but the system only prepares for an assessment.", source: AI Act Art 6(3)(d), then: {note: Art 6(3)(d)}}
  - key: derogation_defeated
    when: {any: [{all: [minor_tasks, shapes_decision]}, {all: [listed_use, {practices: rates_people}, {not: profiling_override}]}]}
    says: Scoring, ranking or recommending in individual cases is more than a minor task, so the derogation does not apply.
    source: Commission draft high-risk guidelines, paragraphs 75, 93 and 108
    certainty: draft_guidance
    then: {warning: classification}
  - {key: annex3, when: {all: [listed_use, {not: derogated}]}, says: It is high-risk under Annex III., source: AI Act Art 6(2)}
  - {key: annex3_1a, when: {all: [annex3, {biometric_uses: remote_identification}]}, says: Remote biometric identification is high-risk., source: AI Act Annex III point 1(a), then: {risk: high, basis: Annex III 1(a)}}
  - {key: annex3_1b, when: {all: [annex3, use_1b]}, says: Biometric categorisation by sensitive traits is high-risk., source: AI Act Annex III point 1(b), then: {risk: high, basis: Annex III 1(b)}}
  - {key: annex3_1c, when: {all: [annex3, {biometric_uses: emotions}]}, says: Emotion recognition that is not banned is high-risk., source: AI Act Annex III point 1(c), then: {risk: high, basis: Annex III 1(c)}}
  - {key: annex3_2, when: {all: [annex3, use_2]}, says: Safety components of critical infrastructure are high-risk., source: AI Act Annex III point 2, then: {risk: high, basis: Annex III 2}}
  - {key: annex3_3a, when: {all: [annex3, {education_uses: admission}]}, says: Deciding on access or admission to education is high-risk., source: AI Act Annex III point 3(a), then: {risk: high, basis: Annex III 3(a)}}
  - {key: annex3_3b, when: {all: [annex3, {education_uses: evaluation}]}, says: Evaluating learning outcomes is high-risk., source: AI Act Annex III point 3(b), then: {risk: high, basis: Annex III 3(b)}}
  - {key: annex3_3c, when: {all: [annex3, {education_uses: level}]}, says: "Deciding someone's level of education is high-risk.", source: AI Act Annex III point 3(c), then: {risk: high, basis: Annex III 3(c)}}
  - {key: annex3_3d, when: {all: [annex3, {education_uses: proctoring}]}, says: Detecting forbidden conduct in tests is high-risk., source: AI Act Annex III point 3(d), then: {risk: high, basis: Annex III 3(d)}}
  - {key: annex3_4a, when: {all: [annex3, {employment_uses: recruitment}]}, says: Recruiting or selecting people for work is high-risk., source: AI Act Annex III point 4(a), then: {risk: high, basis: Annex III 4(a)}}
  - {key: annex3_4b, when: {all: [annex3, {employment_uses: management}]}, says: "Deciding on workers' terms and tasks, or appraising them, is high-risk.", source: AI Act Annex III point 4(b), then: {risk: high, basis: Annex III 4(b)}}
  - {key: annex3_5a, when: {all: [annex3, {service_uses: eligibility}]}, says: Deciding on essential public benefits and services is high-risk., source: AI Act Annex III point 5(a), then: {risk: high, basis: Annex III 5(a)}}
  - {key: annex3_5a_fraud, when: {all: [annex3, {service_uses: claim_fraud}]}, says: Flagging benefit claims for fraud is high-risk. This point has no fraud carve-out., source: AI Act Annex III point 5(a); Commission draft high-risk guidelines, certainty: draft_guidance, then: {risk: high, basis: Annex III 5(a)}}
  - {key: annex3_5b, when: {all: [annex3, {credit_uses: creditworthiness}]}, says: "Judging individuals' creditworthiness, or scoring their credit, is high-risk.", source: AI Act Annex III point 5(b), then: {risk: high, basis: Annex III 5(b)}}
  - {key: annex3_5c, when: {all: [annex3, {insurance_uses: life_health}]}, says: Assessing and pricing individuals for life or health insurance is high-risk., source: AI Act Annex III point 5(c), then: {risk: high, basis: Annex III 5(c)}}
  - {key: annex3_5d, when: {all: [annex3, {service_uses: emergency}]}, says: "Classifying emergency calls, dispatch and emergency triage are high-risk.", source: AI Act Annex III point 5(d), then: {risk: high, basis: Annex III 5(d)}}
  - {key: annex3_6a, when: {all: [annex3, for_law_enforcement, {law_enforcement_uses: victim_risk}]}, says: "Estimating a person's risk of becoming a victim of crime is high-risk.", source: AI Act Annex III point 6(a), then: {risk: high, basis: Annex III 6(a)}}
  - {key: annex3_6b, when: {all: [annex3, for_law_enforcement, {law_enforcement_uses: polygraph}]}, says: Lie detection in law enforcement is high-risk., source: AI Act Annex III point 6(b), then: {risk: high, basis: Annex III 6(b)}}
  - {key: annex3_6c, when: {all: [annex3, for_law_enforcement, {law_enforcement_uses: evidence}]}, says: Judging the reliability of evidence is high-risk., source: AI Act Annex III point 6(c), then: {risk: high, basis: Annex III 6(c)}}
  - {key: annex3_6d, when: {all: [annex3, use_6d]}, says: "Assessing a person's risk of offending, personality or criminal history for the authorities is high-risk.", source: AI Act Annex III point 6(d), then: {risk: high, basis: Annex III 6(d)}}
  - {key: annex3_6e, when: {all: [annex3, for_law_enforcement, {law_enforcement_uses: profiling}]}, says: "Profiling while detecting, investigating or prosecuting crime is high-risk.", source: AI Act Annex III point 6(e), then: {risk: high, basis: Annex III 6(e)}}
  - {key: annex3_7a, when: {all: [annex3, for_migration_authority, {migration_uses: polygraph}]}, says: Lie detection in migration or border control is high-risk., source: AI Act Annex III point 7(a), then: {risk: high, basis: Annex III 7(a)}}
  - {key: annex3_7b, when: {all: [annex3, for_migration_authority, {migration_uses: entrant_risk}]}, says: Assessing the risk that an entrant poses is high-risk., source: AI Act Annex III point 7(b), then: {risk: high, basis: Annex III 7(b)}}
  - {key: annex3_7c, when: {all: [annex3, for_migration_authority, {migration_uses: applications}]}, says: "Helping to examine asylum, visa or residence applications is high-risk.", source: AI Act Annex III point 7(c), then: {risk: high, basis: Annex III 7(c)}}
  - {key: annex3_7d, when: {all: [annex3, for_migration_authority, {migration_uses: identification}]}, says: Detecting or identifying people in migration or border control is high-risk., source: AI Act Annex III point 7(d), then: {risk: high, basis: Annex III 7(d)}}
  - {key: annex3_8a, when: {all: [annex3, {justice_uses: reasoning}]}, says: Helping a court to interpret facts and apply the law is high-risk., source: AI Act Annex III point 8(a), then: {risk: high, basis: Annex III 8(a)}}
  - {key: annex3_8b, when: {all: [annex3, {election_uses: influence}]}, says: Influencing elections or voting behaviour is high-risk., source: AI Act Annex III point 8(b), then: {risk: high, basis: Annex III 8(b)}}
  - key: only_if_lawful
    when: {any: [annex3_1a, annex3_1b, annex3_1c, closed_register]}
    says: Biometric, policing and migration uses are listed only so far as other law permits them. Being high-risk does not make the use lawful.
    source: AI Act Annex III points 1, 6 and 7
    then: {warning: classification}
  - key: closed_register
    when: {all: [annex3, {any: [for_law_enforcement, for_migration_authority]}]}
    says: It is a high-risk system used in policing, migration, asylum or border control.
    source: AI Act Art 49(4)
  - key: for_authority
    when: {any: [{service_uses: [eligibility, claim_fraud]}, for_law_enforcement, for_migration_authority, live_public_policing]}
    says: The answers on its use say that it is used by or for a public authority.
    source: AI Act Annex III points 5(a), 6 and 7
  - {key: high_risk, when: {any: [annex3, section_a, section_b]}, says: It is high-risk., source: AI Act Art 6}

  # Carve-outs
  - {key: carve_1a, when: {all: [not_banned, {biometric_uses: verification}]}, says: Confirming a claimed identity is not remote identification., source: AI Act Annex III point 1(a), then: {note: Annex III 1(a) carve-out}}
  - {key: carve_1b, when: {all: [not_banned, {inferred_traits: other}, {not: {inferred_traits: [banned, special]}}]}, says: "Point 1(b) covers only the special categories of data, so not age or gender.", source: "Commission draft high-risk guidelines, paragraph 169", certainty: draft_guidance, then: {note: Annex III 1(b) not met}}
  - {key: carve_1b_ancillary, when: {all: [not_banned, {categorisation_setting: ancillary}, {not: use_1b}]}, says: A side feature that another service technically needs is not biometric categorisation., source: AI Act Art 3(40), then: {note: Annex III 1(b) carve-out}}
  - {key: carve_1c, when: {all: [not_banned, {biometric_uses: physical_state}]}, says: "Fatigue, pain and plainly visible expressions are not emotions.", source: AI Act recital 18, then: {note: Annex III 1(c) not met}}
  - {key: carve_2, when: {all: [not_banned, {infrastructure_function: other}]}, says: It is not a safety component of the infrastructure., source: AI Act Annex III point 2, then: {note: Annex III 2 not met}}
  - {key: carve_2_cyber, when: {all: [not_banned, {infrastructure_function: cybersecurity}]}, says: Components solely for cybersecurity are not safety components., source: AI Act recital 55, then: {note: Annex III 2 carve-out}}
  - {key: carve_2_entity, when: {all: [not_banned, {infrastructure_function: safety}, {not: critical_entity}]}, says: Point 2 applies only where the user is a designated critical entity., source: "Commission draft high-risk guidelines, paragraph 190", certainty: draft_guidance, then: {note: Annex III 2 not met}}
  - {key: carve_3b, when: {all: [not_banned, {education_uses: self_study}]}, says: Informal self-study is not the evaluation of learning outcomes., source: Commission draft high-risk guidelines, certainty: draft_guidance, then: {note: Annex III 3(b) not met}}
  - {key: carve_3d, when: {all: [not_banned, {education_uses: homework_plagiarism}]}, says: Checking homework for plagiarism is not monitoring a test., source: Commission draft high-risk guidelines, certainty: draft_guidance, then: {note: Annex III 3(d) not met}}
  - {key: carve_4a, when: {all: [not_banned, {employment_uses: candidate_tool}]}, says: "Candidates' own tools and checks on an advertisement's wording are not recruitment systems.", source: Commission draft high-risk guidelines, certainty: draft_guidance, then: {note: Annex III 4(a) not met}}
  - {key: carve_5b, when: {all: [not_banned, {credit_uses: fraud}, {not: {credit_uses: creditworthiness}}]}, says: A system for detecting financial fraud is carved out. Draft guidance adds that this must be its main purpose., source: "AI Act Annex III point 5(b); Commission draft high-risk guidelines, paragraph 307", then: {note: Annex III 5(b) carve-out}}
  - {key: carve_5b_companies, when: {all: [not_banned, {credit_uses: companies}, {not: {credit_uses: creditworthiness}}]}, says: "Only the scoring of natural persons is listed, so scoring companies is not.", source: AI Act Annex III point 5(b), then: {note: Annex III 5(b) not met}}
  - {key: carve_5b_other, when: {all: [not_banned, {credit_uses: [pricing, non_essential]}, {not: {credit_uses: creditworthiness}}]}, says: Stand-alone pricing and scoring for non-essential services are not listed., source: "Commission draft high-risk guidelines, paragraphs 300, 304 and 305", certainty: draft_guidance, then: {note: Annex III 5(b) not met}}
  - {key: carve_5c, when: {all: [not_banned, {insurance_uses: other_cover}, {not: {insurance_uses: life_health}}]}, says: "Only life and health insurance are listed, so other kinds of cover are not.", source: AI Act Annex III point 5(c), then: {note: Annex III 5(c) not met}}
  - {key: carve_5c_claims, when: {all: [not_banned, {insurance_uses: claims}, {not: {insurance_uses: life_health}}]}, says: Handling claims is not listed., source: Commission draft high-risk guidelines, certainty: draft_guidance, then: {note: Annex III 5(c) not met}}
  - {key: carve_6, when: {all: [not_banned, law_enforcement_uses, {not: for_law_enforcement}]}, says: Point 6 covers only use by or for the authorities., source: AI Act Annex III point 6, then: {note: Annex III 6 not met}}
  - {key: carve_6a, when: {all: [not_banned, {law_enforcement_uses: places}]}, says: Estimating risk for a place assesses no person., source: Commission draft high-risk guidelines, certainty: draft_guidance, then: {note: Annex III 6(a) not met}}
  - {key: carve_7, when: {all: [not_banned, migration_uses, {not: for_migration_authority}]}, says: Point 7 covers only use by or for the authorities., source: AI Act Annex III point 7, then: {note: Annex III 7 not met}}
  - {key: carve_7b, when: {all: [not_banned, {migration_uses: forecasts}]}, says: Forecasting overall flows assesses no person., source: Commission draft high-risk guidelines, certainty: draft_guidance, then: {note: Annex III 7(b) not met}}
  - {key: carve_7d, when: {all: [not_banned, {migration_uses: documents}]}, says: Checking travel documents is carved out., source: AI Act Annex III point 7(d), then: {note: Annex III 7(d) carve-out}}
  - {key: carve_8a, when: {all: [not_banned, {justice_uses: clerical}]}, says: Clerical tasks do not help to decide a case., source: AI Act recital 61, then: {note: Annex III 8(a) not met}}
  - {key: carve_8b, when: {all: [not_banned, {election_uses: logistics}]}, says: Campaign tools whose output voters do not see are carved out., source: AI Act Annex III point 8(b), then: {note: Annex III 8(b) carve-out}}
  - key: nothing_listed
    when: {all: [not_banned, {not: listed_use}, {not: high_risk}, {not: owes_transparency}, {not: open_source}]}
    says: No ban or high-risk listing matches, nor any transparency duty of your role. "Minimal risk" is the customary name for this, not a term of the Act.
    source: AI Act Art 5, 6 and 50
    then: {note: "Art 5, 6 and 50 not met"}

  # Classes that the Act's own text does not settle
  - key: high_on_draft_guidance
    when:
      all:
        - annex3_5a_fraud
        - not:
            any: [section_a, section_b, annex3_1a, annex3_1b, annex3_1c, annex3_2, annex3_3a, annex3_3b, annex3_3c, annex3_3d,
                  annex3_4a, annex3_4b, annex3_5a, annex3_5b, annex3_5c, annex3_5d, annex3_6a, annex3_6b, annex3_6c, annex3_6d,
                  annex3_6e, annex3_7a, annex3_7b, annex3_7c, annex3_7d, annex3_8a, annex3_8b]
    says: This class rests on draft guidance alone, which is not binding and may change. Treat the system as high-risk, and look again when the guidelines are final.
    source: Commission draft high-risk guidelines of 19 May 2026
    certainty: draft_guidance
    then: {warning: classification}
  - key: lower_on_draft_guidance
    when:
      all:
        - any: [carve_1b, carve_2_entity, carve_3b, carve_3d, carve_4a, carve_5b_other, carve_5c_claims, carve_6a, carve_7b]
        - not: high_risk
    says: That it is not high-risk rests on draft guidance alone, which is not binding and may change. Take advice before relying on it, and look again when the guidelines are final.
    source: Commission draft high-risk guidelines of 19 May 2026
    certainty: draft_guidance
    then: {warning: classification}

  # When the high-risk rules start
  - {key: legacy_annex3, when: {all: [design_frozen, {marketed_on: {before: 2027-12-02}}]}, says: "It was marketed or in service before 2 December 2027, and its design does not change significantly from that day.", source: AI Act Art 111(2), certainty: amendment}
  - {key: legacy_annex1, when: {all: [design_frozen, {marketed_on: {before: 2028-08-02}}]}, says: "It was marketed or in service before 2 August 2028, and its design does not change significantly from that day.", source: AI Act Art 111(2), certainty: amendment}
  - key: annex3_starts
    when: annex3
    unless: legacy_annex3
    says: The rules for Annex III systems apply from 2 December 2027. On paper, conformity, registration, monitoring and incident duties date from 2 August 2026, but they hang on this classification.
    source: AI Act Art 113
    certainty: amendment
    then: {starts: 2027-12-02, of: high}
  - key: annex1_starts
    when: {any: [section_a, section_b]}
    unless: legacy_annex1
    says: The rules for Annex I systems apply from 2 August 2028.
    source: AI Act Art 113
    certainty: amendment
    then: {starts: 2028-08-02, of: high}
  - key: legacy
    when: {all: [high_risk, {not: annex3_starts}, {not: annex1_starts}]}
    says: The system predates the high-risk rules. Unless a later deadline is shown, they reach it only when its design changes significantly. The duties listed are those that would then apply.
    source: AI Act Art 111(2)
    certainty: amendment
    then: {warning: classification}
  - key: older_annex_x_part
    when: {all: [{legacy_setting: annex_x}, {marketed_on: {before: 2027-08-02}}]}
    says: It is a component of one of the large EU IT systems in Annex X, and predates 2 August 2027.
    source: AI Act Art 111(1)
  - key: legacy_annex_x
    when: {all: [legacy, older_annex_x_part]}
    says: Older components of the Annex X systems must meet the rules by 31 December 2030.
    source: AI Act Art 111
    then: {starts: 2030-12-31, of: high}
  - key: legacy_public
    when: {all: [legacy, {any: [{deployer_kind: public_authority}, for_authority, {legacy_setting: [public, annex_x]}]}]}
    unless: older_annex_x_part
    says: Older systems meant for public authorities must meet the rules by 2 August 2030.
    source: AI Act Art 111(2)
    then: {starts: 2030-08-02, of: high}

  # Transparency, which stacks on any class
  - {key: exempt_as_policing, when: {crime_fighting: [authorised, reporting_channel]}, says: The use is authorised by law to fight crime., source: AI Act Art 50}
  - key: art50_1
    when: {all: [not_banned, provider, {outputs: converses}, {not: obviously_ai}, {not: {crime_fighting: authorised}}]}
    says: People must be told that they are dealing with AI.
    source: AI Act Art 50(1)
    then: {risk: transparency, basis: Art 50(1)}
  - key: art50_2
    when: {all: [not_banned, provider, {outputs: [media, text]}, {not: only_edits}, {not: exempt_as_policing}]}
    says: Synthetic audio, images, video and text must be marked so that machines can detect them.
    source: AI Act Art 50(2)
    then: {risk: transparency, basis: Art 50(2)}
  - key: art50_3
    when:
      all:
        - not_banned
        - deployer
        - any: [{biometric_uses: emotions}, {all: [{biometric_uses: categorisation}, {not: {categorisation_setting: ancillary}}]}]
        - not: exempt_as_policing
    says: People exposed to emotion recognition or biometric categorisation must be told.
    source: AI Act Art 50(3)
    then: {risk: transparency, basis: Art 50(3)}
  - key: art50_4
    when: {all: [{publishes: [deep_fakes, evident_art, public_text]}, {not: exempt_as_policing}]}
    says: Deep fakes, and unreviewed AI text on matters of public interest, must be disclosed. Evident art, satire or fiction needs only a light notice.
    source: AI Act Art 50(4)
    then: {risk: transparency, basis: Art 50(4)}
  - {key: owes_transparency, when: {any: [art50_1, art50_2, art50_3, art50_4]}, says: A transparency duty applies., source: AI Act Art 50}
  - {key: exception_50_1, when: obviously_ai, says: No notice is needed where it is obvious that one is dealing with AI., source: AI Act Art 50(1), then: {note: Art 50(1) exception}}
  - {key: exception_50_2, when: only_edits, says: "Standard editing help, and output that leaves its input substantially unchanged, need no mark.", source: AI Act Art 50(2), then: {note: Art 50(2) exception}}
  - {key: exception_50_4, when: {publishes: edited_text}, says: Text under a person's editorial responsibility needs no disclosure., source: AI Act Art 50(4), then: {note: Art 50(4) exception}}
  - {key: exception_50_policing, when: exempt_as_policing, says: "Use that the law authorises to fight crime needs no notice, except on a channel where the public reports crimes.", source: AI Act Art 50(1) to 50(4), then: {note: Art 50 law-enforcement exception}}
  - key: provider_may_owe_notice
    when: {all: [not_banned, {not: provider}, outputs]}
    says: The class shown is for your role. The system's provider must disclose that it is AI, or mark what it generates, unless an exception applies.
    source: AI Act Art 50(1) and 50(2)
    then: {warning: classification}
  - key: deployers_owe_notice
    when:
      all:
        - not_banned
        - not: deployer
        - any: [{biometric_uses: emotions}, {all: [{biometric_uses: categorisation}, {not: {categorisation_setting: ancillary}}]}]
        - not: exempt_as_policing
    says: The class shown is for your role. Those who use the system must tell the people exposed to it.
    source: AI Act Art 50(3)
    then: {warning: classification}
  - key: older_generator
    when: {marketed_on: {before: 2026-08-02}}
    says: It was marketed before 2 August 2026, which gives it until 2 December 2026 to mark its output.
    source: AI Act Art 111(4)
    certainty: amendment
  - key: marking_grace
    when: {all: [art50_2, older_generator]}
    says: Generators marketed before 2 August 2026 must mark their output from 2 December 2026.
    source: AI Act Art 111(4)
    certainty: amendment
    then: {starts: 2026-12-02, of: transparency}
  - key: transparency_starts
    when: {any: [art50_1, art50_3, art50_4]}
    says: The transparency duties apply from 2 August 2026.
    source: AI Act Art 113
    then: {starts: 2026-08-02, of: transparency}
  - key: marking_starts
    when: {all: [art50_2, {not: transparency_starts}]}
    unless: older_generator
    says: The duty to mark generated content applies from 2 August 2026.
    source: AI Act Art 113
    then: {starts: 2026-08-02, of: transparency}
