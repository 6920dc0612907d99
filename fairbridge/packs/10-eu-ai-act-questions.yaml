# The facts that the AI Act turns on. The rules that read them are in the next two packs.
format: 1
key: eu-ai-act-questions
version: "2027.1"
title: "EU AI Act: questions"
law: true
certainty: enacted

pages:
  - key: purpose
    section: classification
    title: What the system is for
    why: The intended purpose decides the class. What you say in sales material and instructions counts too.
    example: Scores applications for consumer loans, so that a loan officer can approve or refuse them.
    source: AI Act Art 3(1) and 3(12), recital 12
    questions:
      - {key: purpose, type: text, always: true, text: "What is the system meant to do?"}
      - key: is_ai
        type: boolean
        text: Does it learn from data or draw its own conclusions, rather than only follow rules that people wrote?
        hint: A model trained on data counts, and so does one that reasons from a body of knowledge. A fixed income threshold chosen by staff does not.

  - key: reach
    section: classification
    title: Where it is used
    why: The Act follows the system into the EU, wherever its maker is, and leaves a few settings alone.
    example: A vendor in Canada whose scores are used by an employer in Spain is covered.
    source: AI Act Art 2(1), 2(3), 2(4), 2(6) and 2(8)
    when: is_ai
    questions:
      - key: eu_link
        type: boolean
        text: Will it be supplied or used in the EU, or its output used there?
      - key: exclusions
        type: multi
        text: Is it used only for one of these?
        hint: Tick one only if it is the system's sole use. If you are building it for release, tick "None of these".
        options:
          military: Military, defence or national security purposes, or matters outside EU law
          foreign_cooperation: Use by a non-EU authority or international body cooperating with the EU on policing or justice, with adequate safeguards for people's rights
          research: Scientific research, for which alone it was built and put into service
          lab: Testing and development in the lab, with no release and no real-world trial in view

  - key: role
    section: classification
    firsthand: true
    title: Your part in it
    why: Duties differ by role. Whoever builds a system for their own use is both its provider and its deployer.
    example: A bank that trains its own credit model and uses it ticks the first two.
    source: AI Act Art 3, 2(10), 22 and 25(3)
    when: within_reach
    questions:
      - key: activities
        type: multi
        text: What do you do with the system?
        options:
          build: Build it, or have it built, and supply or use it under our own name
          use: Use it in our work, under our own authority, whether bought or built
          import: Bring it to the EU market under a non-EU maker's brand
          distribute: Pass it on in the supply chain
          represent: Act in the EU for its non-EU provider, under a written mandate
          manufacture: Sell it as a safety component of a product under our own brand
          private: Use it privately, with no professional purpose

  - key: affected
    section: classification
    title: Who it affects
    why: Risks are judged by whom they fall on. Children and people in a weak position need particular thought.
    example: A system that ranks job applications affects the applicants, not only the recruiters who use it.
    source: AI Act Art 27(1)(c), recital 48
    questions:
      - key: affected_people
        type: text
        always: true
        text: Whom does its output affect?
      - key: vulnerable_groups
        type: multi
        always: true
        text: Do they include any of these?
        options:
          children: People under 18
          elderly: Older people
          disabled: People with disabilities or serious illness
          hardship: People in poverty or debt
          dependent: People who cannot easily go elsewhere, such as detainees or asylum seekers
      - key: decides_about_people
        type: boolean
        text: Does it make or shape decisions about individuals?
        hint: Such as who gets a job, a price, a service or a check. Sorting messages or things does not count.

  - key: areas
    section: classification
    title: Its field of use
    why: The high-risk list is arranged by field. The field also decides which equality laws apply.
    example: A tool that reads job applicants' facial expressions belongs under both work and biometrics.
    source: AI Act Annexes I and III
    questions:
      - key: areas
        type: multi
        text: In which fields is it used?
        hint: Tick every one that fits. A shop that checks who may pay later is also in lending, and job advertisements are recruitment. Reading faces, voices or typing has its own box, whatever it is for.
        options:
          employment: Recruitment and work
          credit: Lending and credit
          insurance: Insurance
          education: Education and vocational training
          health: Healthcare and emergency services
          benefits: Public benefits and services
          law_enforcement: Policing, prosecution, prisons and probation
          migration: Migration, asylum and border control
          justice: Courts and dispute resolution
          elections: Elections and referendums
          biometrics: Faces, voices, fingerprints or other bodily and behavioural signals
          infrastructure: Critical digital infrastructure, road traffic, water, gas, heating or electricity
          product: Inside a physical or regulated product, such as a machine, vehicle, toy or device
          retail: Retail and online shops
          marketing: Marketing and advertising
          customer_service: Customer service

  - key: employment
    section: classification
    title: Recruitment and work
    why: Systems that shape who gets a job, or how workers are treated, are listed as high-risk. A person checking the result does not change that.
    example: Ranking applicants is listed. Checking a job advertisement's wording is not.
    source: AI Act Annex III point 4
    when: {all: [in_scope, {areas: employment}]}
    questions:
      - key: employment_uses
        type: multi
        text: What is it used for at work?
        hint: That self-employed platform workers count rests on draft guidance.
        options:
          recruitment: Targeting job advertisements, or handling, filtering or evaluating applications or candidates
          management: Deciding terms, promotion or dismissal, allocating tasks by behaviour or traits, or monitoring and appraising workers, including platform workers
          candidate_tool: Helping candidates themselves, or checking the wording of advertisements

  - key: credit
    section: classification
    title: Lending and credit
    why: Judging whether an individual can repay is listed as high-risk. Detecting fraud is carved out.
    example: A score for mortgage applicants is listed, even if a loan officer has the last word.
    source: AI Act Annex III point 5(b)
    when: {all: [in_scope, {areas: credit}]}
    questions:
      - key: credit_uses
        type: multi
        text: What is it used for in lending?
        options:
          creditworthiness: Judging individuals' creditworthiness, or giving them a credit score
          fraud: Detecting financial fraud, as its main purpose
          companies: Scoring companies
          pricing: Setting prices, without judging creditworthiness
          non_essential: Scoring individuals solely for access to non-essential services

  - key: insurance
    section: classification
    title: Insurance
    why: Only life and health insurance are listed, and only for assessing and pricing individuals.
    example: Pricing motor cover is not listed, though it must still be the same for women and men.
    source: AI Act Annex III point 5(c)
    when: {areas: insurance}
    questions:
      - key: insurance_uses
        type: multi
        text: What is it used for in insurance?
        options:
          life_health: Assessing or pricing individuals for life or health insurance, even if it also looks for fraud
          other_cover: Assessing or pricing other cover, such as motor or home
          claims: Handling claims

  - key: education
    section: classification
    title: Education and training
    why: Systems that decide where someone may study, or how they are judged, are listed as high-risk.
    example: Grading final exams is listed. A vocabulary app that someone uses on their own is not.
    source: AI Act Annex III point 3
    when: {all: [in_scope, {areas: education}]}
    questions:
      - key: education_uses
        type: multi
        text: What is it used for in education?
        options:
          admission: Deciding on access, admission or assignment to an institution or course
          evaluation: Evaluating learning outcomes, including to steer learning
          level: Deciding the level of education that someone gets or may reach
          proctoring: Detecting forbidden conduct during tests
          self_study: Informal self-study
          homework_plagiarism: Checking homework for plagiarism

  - key: services
    section: classification
    title: Public services, health and emergencies
    why: Access to essential public services is listed as high-risk, and here there is no carve-out for fraud.
    example: Flagging benefit claims as possibly fraudulent is listed, because it leads to benefits being cut.
    source: AI Act Annex III points 5(a) and 5(d)
    when: {all: [in_scope, {areas: [benefits, health]}]}
    questions:
      - key: service_uses
        type: multi
        text: Is it used for any of these?
        options:
          eligibility: By or for a public authority, assessing eligibility for essential benefits or services, including healthcare, or granting, cutting, revoking or reclaiming them
          claim_fraud: By or for a public authority, flagging claims to essential benefits as possible fraud
          emergency: Classifying emergency calls, dispatching or prioritising first responders, or emergency triage

  - key: law_enforcement
    section: classification
    title: Law enforcement
    why: These uses are listed as high-risk when they are made by or for the competent authorities.
    example: A probation service's estimate of the risk of reoffending is listed. A bank's own money-laundering checks are not.
    source: AI Act Annex III point 6
    when: {all: [in_scope, {any: [{areas: law_enforcement}, {practices: predicts_offending}]}]}
    questions:
      - key: law_enforcement_uses
        type: multi
        when: {areas: law_enforcement}
        text: What is it used for in law enforcement?
        options:
          victim_risk: Estimating a person's risk of becoming a victim of crime
          polygraph: Lie detection or the like
          evidence: Judging the reliability of evidence
          offending_risk: Estimating a person's risk of offending or reoffending
          personality: Assessing personality or criminal history
          profiling: Profiling people while detecting, investigating or prosecuting crime
          places: Estimating risk for places, not people
      - key: for_law_enforcement
        type: boolean
        firsthand: true
        text: Is it used by or for a law-enforcement authority, or an EU body supporting one?

  - key: migration
    section: classification
    title: Migration, asylum and borders
    why: These uses are listed as high-risk when they are made by or for the competent authorities.
    example: Scoring visa applicants is listed. Checking that a passport is genuine is not.
    source: AI Act Annex III point 7
    when: {all: [in_scope, {areas: migration}]}
    questions:
      - key: migration_uses
        type: multi
        text: What is it used for in migration or at borders?
        options:
          polygraph: Lie detection or the like
          entrant_risk: Assessing a security, irregular-migration, health or other risk that a person poses
          applications: Helping to examine asylum, visa or residence applications, or complaints about them
          identification: Detecting, recognising or identifying people
          documents: Checking travel documents
          forecasts: Forecasting overall flows
      - key: for_migration_authority
        type: boolean
        firsthand: true
        text: Is it used by or for a competent public authority or an EU body?

  - key: democracy
    section: classification
    title: Justice and elections
    why: Systems that help to decide disputes, or that try to sway voters, are listed as high-risk.
    example: Drafting a judgment's reasoning is listed. Removing names from a judgment is not.
    source: AI Act Annex III point 8
    when: in_scope
    questions:
      - key: justice_uses
        type: multi
        when: {areas: justice}
        text: What is it used for in courts or dispute resolution?
        options:
          reasoning: Helping a court or dispute-resolution body to research and interpret facts and law, and apply the law
          clerical: Clerical tasks, such as anonymising decisions
      - key: election_uses
        type: multi
        when: {areas: elections}
        text: What is it used for in elections?
        options:
          influence: Influencing the result of an election or referendum, or how people vote
          logistics: Organising a campaign, with output that voters do not see

  - key: infrastructure
    section: classification
    title: Critical infrastructure
    why: Only components that keep infrastructure and people safe are listed.
    example: Monitoring water pressure to prevent a burst is listed. Forecasting demand for planning is not.
    source: AI Act Annex III point 2, recital 55
    when: {all: [in_scope, {areas: infrastructure}]}
    questions:
      - key: infrastructure_function
        type: choice
        text: What does it do for the infrastructure?
        options:
          safety: It protects people or the infrastructure, or its failure would endanger them
          cybersecurity: It serves cybersecurity only
          other: It has no safety function
      - key: critical_entity
        type: boolean
        firsthand: true
        text: Is its user designated as a critical entity?

  - key: biometrics
    section: classification
    title: Biometrics
    why: Some biometric uses are banned, some are high-risk, and confirming who someone says they are is neither.
    example: Matching a selfie to the account holder's photo is verification. Matching faces in a crowd to a database is remote identification.
    source: AI Act Art 3(39) to 3(41), Art 5(1)(e) to (h), Annex III point 1
    when: {all: [in_scope, {any: [{areas: biometrics}, {practices: reads_bodies}, {migration_uses: identification}]}]}
    questions:
      - key: biometric_uses
        type: multi
        firsthand: true
        text: What does it do with biometric data?
        options:
          verification: Confirms that someone is who they claim to be
          remote_identification: Identifies people who take no active part, by matching them to a database
          categorisation: Sorts people into categories
          emotions: Infers emotions or intentions
          physical_state: Detects fatigue, pain or plainly visible expressions only
          scraping: Builds or enlarges a face-recognition database by untargeted scraping of the internet or CCTV

  - key: categorisation
    section: classification
    firsthand: true
    title: Sorting people by biometrics
    why: What is inferred decides whether this is banned, high-risk, or only has to be disclosed.
    example: Inferring political views from faces is banned. Inferring age must be disclosed.
    source: AI Act Art 3(40), 5(1)(g) and 50(3), Annex III point 1(b)
    when: {biometric_uses: categorisation}
    questions:
      - key: inferred_traits
        type: multi
        text: What does it infer about individuals?
        options:
          banned: Race, political opinion, trade-union membership, religious or philosophical belief, sex life or sexual orientation
          special: Health, genetic traits or ethnic origin
          other: Something else, such as age or gender
      - key: categorisation_setting
        type: multi
        text: Is any of these true?
        options:
          dataset: It only labels or filters lawfully obtained biometric datasets
          law_enforcement: It categorises biometric data in law enforcement
          ancillary: It is a side feature that another service technically cannot work without

  - key: emotions
    section: classification
    firsthand: true
    title: Inferring emotions
    why: It is banned at work and in education, unless the purpose is medical or for safety. Elsewhere it is high-risk.
    example: Detecting anger in call-centre staff is banned. Detecting it in their customers is high-risk.
    source: AI Act Art 5(1)(f), Annex III point 1(c)
    when: {biometric_uses: emotions}
    questions:
      - key: emotions_at_work_or_school
        type: boolean
        text: Does it infer the emotions of workers, job applicants, pupils or students?
      - {key: emotions_medical_or_safety, type: boolean, text: "Is its purpose medical, or for safety?"}

  - key: live_identification
    section: classification
    firsthand: true
    title: Live identification in public
    why: Police use of live biometric identification in public places is banned, save for three narrow purposes.
    example: Scanning a shopping street for suspected shoplifters is banned.
    source: AI Act Art 5(1)(h) and 5(2) to 5(5)
    when: {biometric_uses: remote_identification}
    questions:
      - key: live_public_policing
        type: boolean
        text: Is it used live, in places open to the public, for law enforcement?
      - key: live_purposes
        type: multi
        when: live_public_policing
        text: Is that use confined to what is strictly necessary for any of these?
        options:
          victims: Finding specific victims of abduction, trafficking or sexual exploitation, or missing people
          threat: Averting a specific, substantial and imminent threat to life or safety, or a real terrorist threat
          suspect: Finding a suspect of an Annex II offence with a maximum sentence of four years or more
      - key: live_safeguards
        type: boolean
        when: live_purposes
        text: Are all the safeguards in place?
        hint: Enabling national law, a fundamental rights impact assessment, registration, notice to the authorities, and approval by a court or independent body beforehand (in an emergency, requested within 24 hours).

  - key: product
    section: classification
    title: Regulated products
    why: AI is high-risk if it is one of these products, or keeps one safe, and the product needs an outside assessment.
    example: Software that finds tumours on scans is a medical device. A thermostat's comfort feature is not a safety component.
    source: AI Act Art 3(14) and 6(1) to 6(1c), Annex I
    when: {all: [in_scope, {areas: [product, health]}]}
    questions:
      - key: product_laws
        type: multi
        text: Is it, or is it part of, any of these products?
        options:
          medical_devices: Medical devices (2017/745)
          diagnostics: In vitro diagnostic devices (2017/746)
          machinery: Machinery (2023/1230)
          toys: Toys (2009/48)
          boats: Recreational craft (2013/53)
          lifts: Lifts (2014/33)
          explosive_atmospheres: Equipment for explosive atmospheres (2014/34)
          radio: Radio equipment (2014/53)
          pressure: Pressure equipment (2014/68)
          cableways: Cableways (2016/424)
          protective: Personal protective equipment (2016/425)
          gas: Gas appliances (2016/426)
          vehicles: Motor vehicles (2018/858, 2019/2144)
          light_vehicles: Two- and three-wheelers and quadricycles (168/2013)
          farm_vehicles: Farm and forestry vehicles (167/2013)
          marine: Marine equipment (2014/90)
          rail: Rail systems (2016/797)
          aviation: Aviation security equipment (300/2008) or unmanned aircraft (2018/1139)
      - key: product_function
        type: choice
        when: product_laws
        text: What is its part in the product?
        options:
          product: It is the product
          safety: It is meant to prevent or reduce risks to people or property
          failure: It has another job, but its failure would endanger health or safety
          other: It only assists, optimises, automates or checks quality, and its failure endangers nobody
      - key: outside_assessment
        type: choice
        supplier: true
        when: product_laws
        text: Does the product's own law require assessment by a third party?
        options:
          safety: Yes, for risks to health or safety
          other_risks: Only for other risks, such as use of the radio spectrum
          none: "No"

  - key: practices
    section: classification
    title: What it does with people
    why: Most systems that do these things are lawful. A tick admits nothing, and only leads to the few questions that tell them from the banned ones.
    example: A credit score or a ranking of CVs rates people, so tick it. Sorting emails by subject does not.
    source: AI Act Art 5(1)(a) to (d), Art 50
    when: in_scope
    questions:
      - key: practices
        type: multi
        text: Which of these does it do, by design or in practice?
        firsthand: true
        options:
          rates_people: Gives a person, or their application or claim, a score, rank or category
          reads_bodies: Analyses people's faces, voices or bodies
          manipulates: Influences people's choices with cues that they cannot notice, with pressure, or with information that may mislead
          exploits: Targets people who are easier to sway because of their age, a disability or their social or economic situation, or makes use of that
          predicts_offending: Estimates how likely a person is to commit a crime
      - key: outputs
        type: multi
        text: Does it talk to people, or make content?
        options:
          converses: Interacts directly with people, as a chatbot or voice assistant does
          media: Generates or alters images, video or audio
          text: Generates or alters text

  - key: social_scoring
    section: classification
    title: Scoring people
    why: Social scoring is banned for private bodies as well as public ones, but only when every element is present.
    example: Moving people down a housing list because of their conduct on social media is banned.
    source: AI Act Art 5(1)(c), recital 31
    when: {practices: rates_people}
    questions:
      - key: scores_behaviour_or_traits
        type: boolean
        supplier: true
        text: Is the score based on how people behave, or on what they are like?
        hint: Such as their payments, conduct, skills, circumstances or personality, whether known, inferred or predicted.
      - key: scores_over_time
        type: boolean
        supplier: true
        text: Does it use a person's history, and not just a single event?
        hint: A CV, a payment record or earlier claims are history. One exam paper, marked by itself, is not.
      - key: scoring_effects
        type: multi
        text: Can a poor score have either of these results?
        hint: Refusing a loan because of unpaid loans is neither.
        firsthand: true
        options:
          unrelated: The person is treated worse in a matter unrelated to where the data came from, as when library fines cost someone a home
          disproportionate: The person is treated worse than their behaviour justifies, as when one late form stops all their benefits

  - key: influence
    section: classification
    firsthand: true
    title: Influence on people's choices
    why: Manipulation and exploitation are banned when they distort behaviour and risk significant harm. Lawful ordinary advertising and medical treatment are not the target.
    example: Hidden cues that push people into ruinous bets are banned.
    source: AI Act Art 5(1)(a) and (b), recital 29
    when: {practices: [manipulates, exploits]}
    questions:
      - key: distorts_behaviour
        type: boolean
        text: Does it lead people, or aim to lead them, to choices that they would not make if they were free and informed?
        hint: The Act calls this materially distorting behaviour. Honest persuasion does not count.
      - {key: significant_harm, type: boolean, text: "Do those choices cause significant harm, or are they reasonably likely to?", hint: "To anyone's health, mental well-being or finances, for example."}

  - key: offending
    section: classification
    firsthand: true
    title: Predicting offences
    why: A prediction that rests only on profiling or personality is banned. Supporting a person's fact-based assessment is not.
    example: A score that supports an officer who already relies on convictions and verified conduct is high-risk, not banned.
    source: AI Act Art 5(1)(d), Annex III point 6(d)
    when: {any: [{practices: predicts_offending}, {law_enforcement_uses: offending_risk}]}
    questions:
      - key: offending_basis
        type: choice
        text: What does the prediction rest on?
        options:
          supports_human: It supports a human assessment that already rests on objective, checkable facts tied to a crime
          other_facts: On objective facts about the case as well as the person's profile
          profiling_only: Solely on profiling the person, or on their personality

  - key: harmful_media
    section: classification
    firsthand: true
    title: Intimate and abusive material
    why: Two bans added in 2026 reach systems made for such material, those that lack safeguards against it, and anyone who uses a system to make it.
    example: An app advertised as undressing photographs is banned. A generator with safeguards that reliably refuse is not.
    source: AI Act Art 5(1)(ba), 5(1)(bb), 5(1a) and 5(1b)
    when: {outputs: media}
    questions:
      - key: intimate_material
        type: multi
        text: Is any of these true of realistic intimate or sexually explicit material showing an identifiable person?
        options: &capability
          purpose: Making or altering it is the system's purpose
          unguarded: The system foreseeably and reproducibly makes it, without significant technical change, and adequate safeguards are missing
          used: We use the system to make or alter it
      - key: intimate_exceptions
        type: multi
        when: intimate_material
        text: Does either of these hold in every case?
        options:
          consent: The person has given free, specific, informed, unambiguous and explicit consent
          no_more_exposed: The edit neither exposes more nor changes the activity shown
      - key: abuse_material
        type: multi
        text: Is any of these true of child sexual abuse material?
        options: *capability
      - key: abuse_defence
        type: boolean
        when: abuse_material
        text: Does national law give a defence, so that it is not done "without right"?

  - key: profiling
    section: classification
    title: Profiling
    why: A listed system can escape the high-risk class if it plays only a minor part, but never if it profiles people.
    example: Scoring each applicant is profiling. Finding duplicate files is not.
    source: AI Act Art 6(3), GDPR Art 4(4)
    when: {all: [listed_use, {not: inherently_profiles}]}
    questions:
      - key: profiles_people
        type: boolean
        text: Does it use personal data to evaluate or predict something about individuals?
        hint: Such as their performance, finances, health, reliability or behaviour.

  - key: derogation
    section: classification
    title: A minor part in the decision
    why: The list of minor tasks is closed and read narrowly. Having a person review the output is not on it.
    example: Filing applications into fixed folders is a narrow procedural task. Ranking them is not.
    source: AI Act Art 6(3), recital 53
    when: {all: [listed_use, {not: inherently_profiles}, {not: profiles_people}, {not: {practices: rates_people}}]}
    questions:
      - key: minor_tasks
        type: multi
        text: Is it meant to do nothing more than any of these?
        options:
          procedural: A narrow procedural task, such as structuring data, filing or finding duplicates
          polishing: Improving work that a person has finished
          patterns: Spotting patterns in past decisions, without replacing or swaying them unless a person properly reviews it
          preparatory: Preparing for an assessment, such as indexing, searching or translating
      - key: shapes_decision
        type: boolean
        text: Does it score, rank or recommend in individual cases, or otherwise materially affect a decision, alone or with other modules?

  - key: becoming_provider
    section: classification
    firsthand: true
    title: Changes you have made
    why: Whoever rebrands, substantially modifies or repurposes a high-risk system takes on the provider's duties.
    example: A retailer that sets up a general-purpose assistant to rank job applicants becomes its provider.
    source: AI Act Art 3(23) and 25(1)
    when: {all: [high_risk, {not: {activities: build}}]}
    questions:
      - key: changes_made
        type: multi
        text: Have you done any of these to the system that you were supplied?
        options:
          rebranded: Put our name or brand on it, with no contract that leaves the duties elsewhere
          modified: Changed it in a way that its conformity assessment did not foresee, affecting its compliance or purpose
          repurposed: Turned a system that was not high-risk to this use

  - key: organisation
    section: classification
    firsthand: true
    title: Your organisation
    why: Public bodies and private providers of public services owe an impact assessment. Providers outside the EU need a representative.
    example: Education, healthcare, social services, housing and justice can be public services, whoever provides them.
    source: AI Act Art 22, 26(8), 27(1) and 49(3), recital 96
    when: high_risk
    questions:
      - key: deployer_kind
        type: choice
        when: deployer
        text: What kind of body is using it?
        options:
          public_authority: A public authority or EU body, or someone acting for one
          public_law: Another body governed by public law
          public_service: A private body that provides public services
          private: A private body that provides no public service
      - {key: established_in_eu, type: boolean, when: provider, text: "Are you established in the EU?"}

  - key: disclosure
    section: classification
    title: Telling people that it is AI
    why: People must be told when they deal with AI or see what it made, with a few exceptions.
    example: A realistic AI-made video of a real athlete is a deep fake, even with her consent.
    source: AI Act Art 50
    when: not_banned
    questions:
      - key: obviously_ai
        type: boolean
        when: {all: [provider, {outputs: converses}]}
        text: Is it obvious to a reasonably informed and attentive person that they are dealing with AI?
      - key: only_edits
        type: boolean
        when: {all: [provider, {outputs: [media, text]}]}
        text: Does it only help with standard editing, or leave its input and its meaning substantially unchanged?
      - key: publishes
        type: multi
        when: {all: [deployer, {outputs: [media, text]}]}
        text: Do you use it to make any of these?
        options:
          deep_fakes: Images, audio or video of people, places or events that would pass as genuine
          evident_art: Such material as part of an evidently artistic, satirical or fictional work
          public_text: Text published to inform the public on matters of public interest
          edited_text: Such text, but reviewed by a person who is editorially responsible
      - key: crime_fighting
        type: choice
        when: {all: [{areas: law_enforcement}, {any: [outputs, {biometric_uses: [emotions, categorisation]}]}]}
        text: Is this use authorised by law to detect, prevent, investigate or prosecute crime?
        options:
          authorised: "Yes"
          reporting_channel: Yes, and the public can use it to report crimes
          not_authorised: "No"

  - key: timing
    section: classification
    firsthand: true
    title: When it was released
    why: Systems released before the rules start can get more time. If you cannot show that yours was, the ordinary date applies.
    example: A model that is retrained and redesigned every year gets no extra time.
    source: AI Act Art 111
    when: {any: [high_risk, art50_2]}
    questions:
      - {key: on_market, type: boolean, text: "Is it already on the market or in service?"}
      - key: marketed_on
        type: date
        past: true
        supplier: true
        when: on_market
        text: When was this type and model first marketed or put into service?
      - key: design_frozen
        type: boolean
        supplier: true
        when: {all: [on_market, high_risk]}
        text: Will its design stay much the same once the high-risk rules apply?
        hint: They apply from 2 December 2027, or from 2 August 2028 for regulated products. Any significant change of design from then on means “No”.
      - key: legacy_setting
        type: multi
        supplier: true
        when: design_frozen
        text: Is it meant for public authorities, or part of one of the EU's large IT systems?
        options:
          public: It is meant for use by public authorities
          annex_x: It is part of an EU system such as the Schengen or Visa Information System (AI Act Annex X)

  - key: licence
    section: classification
    firsthand: true
    title: Open source
    why: Free and open-source systems are outside the Act, unless they are banned, high-risk or owe transparency.
    example: A stock forecaster published under an open licence, with nothing to pay, is outside.
    source: AI Act Art 2(12)
    when: {all: [not_banned, {not: high_risk}, {not: owes_transparency}, {not: provider_may_owe_notice}, {not: deployers_owe_notice}]}
    questions:
      - {key: open_source, type: boolean, text: "Is it released under a free and open-source licence?"}
