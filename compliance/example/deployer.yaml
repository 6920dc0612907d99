# What an HR department types about a CV ranker that it bought. It and its supplier are invented, and it has no data.
project:
  name: CV ranking in recruitment (example)
  description: An invented company's HR department uses a supplier's system to rank job applications.

answers:
  scoping:
    purpose: It ranks the applications for a vacancy by how well each CV matches the job description. Recruiters use the ranking to draw up a shortlist.
    is_ai: true
    eu_link: true
    exclusions: []
    activities: [use]
    affected_people: People who apply for our jobs, including our own staff when they apply for another post.
    vulnerable_groups: [elderly, disabled]
    decides_about_people: true
    areas: [employment]
    employment_uses: [recruitment]
    practices: [rates_people]
    outputs: []
    scores_behaviour_or_traits: true
    scores_over_time: true
    scoring_effects: []
    changes_made: []
    deployer_kind: private
    on_market: true
    marketed_on: ask_supplier
    design_frozen: ask_supplier
    alternatives_considered: Reading every CV in the order of arrival, and hiring an agency.
    benefit_over_alternatives: Applicants hear from us within a week, and late applications are read as carefully as early ones.
  risk:
    grounds_with_data: []
    data_gap_remedy: We do not ask applicants about these. We will discuss a voluntary survey with the works council, and until then we read complaints for signs of bias.
    system_output: ranking
    human_review: every
    overseer_powers: [understand, override, halt]
    oversight_arrangements: Our four recruiters, who have taken the supplier's course. They read each CV before anyone is turned down, and can ignore the ranking.
    redress_options: [notice, explanation, review]
    complaints_process: Write to people@logistics.example. An HR manager who took no part in the decision answers within two weeks.
  development:
    reader_biases: [haste, overconfidence]
    reading_guidance: Recruiters are told that a rank measures matching words, not ability. They report odd rankings to the head of recruitment.
    foreseeable_misuse: Turning down the bottom of the list unread in a busy week, or using the ranking to choose people for redundancy.
    unmitigable_harm: false

stakeholders:
  - {title: Job applicants, kind: affected, involvement: in_service, engagement: A short survey goes out with every decision.}
  - {title: The works council, kind: affected, involvement: throughout, engagement: "It is consulted before use, and at each review."}
  - {title: Recruiters, kind: user, involvement: throughout, engagement: A monthly meeting on the rankings that they overruled.}
feedback:
  said: People with gaps in their careers fear that nobody will read their CV.
  response: A recruiter reads each CV before anyone is turned down.

risks:
  work_career_gaps: {group: "Parents, carers and people who have been ill", likelihood: 4, severity: 3, residual_likelihood: 2, residual_severity: 2, owner: Head of recruitment, measure: "Recruiters disregard the rank of any CV with a career break, and read it in full."}
  work_language: {group: Applicants with a migrant background, likelihood: 3, severity: 3, residual_likelihood: 2, residual_severity: 3, owner: Head of recruitment, measure: "We use the setting that hides names, photographs and addresses from the system."}
  hazard_vulnerable: {group: Older and disabled applicants, likelihood: 3, severity: 3, residual_likelihood: 2, residual_severity: 2, owner: Head of recruitment, measure: "A recruiter reads each CV before a refusal, and people can apply by telephone."}
  hazard_automation_bias: {group: Applicants near the bottom of the list, likelihood: 4, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Head of recruitment, measure: "Recruiters note a reason of their own for each refusal, and we count how often they depart from the ranking."}
  buyer_unequal_outcomes: {group: "Women, older applicants and disabled applicants", likelihood: 3, severity: 3, residual_likelihood: 2, residual_severity: 3, owner: HR director}
  buyer_unannounced_change: {group: All applicants, likelihood: 3, severity: 2, residual_likelihood: 2, residual_severity: 2, owner: Head of purchasing}

papers:
  supplier: Example Software (invented)
  system: Example Ranker 4.2
  contact: support@software.example
  instructions: held
  instructions_reference: "Version 4.2, in the HR handbook's annex."
  purpose: Ranks CVs against a job description, to help a recruiter draw up a shortlist.
  performance: Its top ten agree with a panel of recruiters in about seven places out of ten.
  risks: Career breaks and CVs in other languages can lower a rank.
  oversight: A recruiter should read a CV before refusing it. The matching phrases are shown with each rank.
  inputs: "CVs as text or PDF, in English, and a job description. Scanned pages are not read."
  logs: Each ranking is logged with its time and its inputs. Customers set how long the log is kept.
  declaration: held
  declaration_reference: "Signed for version 4.2, and kept with the contract."
  registration: held
  registration_reference: https://database.example/entries/1234
  tests: held
  tests_reference: "The supplier's bias report for version 4.2, kept with the contract."
  tested_groups: [sex, age]
  tested_population: Applicants for office jobs in Ireland. It included no drivers or warehouse staff.
  test_outcome: within

tasks:
  work_accommodation: {status: done, note: Every advertisement offers an application by telephone or in person.}

duties:
  duty_use: {owner: Head of recruitment, note: "The HR handbook, chapter 3, follows version 4.2 of the instructions. Automatic refusal is switched off."}
  duty_overseers: {owner: HR director, note: "The four recruiters took the supplier's course, and HR keeps their certificates. Their job descriptions let them overrule the ranking."}
  duty_staff_literacy: {owner: HR director, note: Hiring managers had a one-hour briefing on what a rank does and does not mean.}
  duty_inputs: {owner: Head of recruitment, note: "We checked our job descriptions against the instructions, and rewrote two. Scanned CVs go straight to a recruiter. We check again every quarter."}
  duty_report: {owner: HR director, note: "The HR director can suspend it at once, and tells the supplier's support desk and then the market surveillance authority. The steps are in chapter 3."}
  duty_logs: {owner: IT manager, note: The log is kept for twelve months in our account with the supplier.}
  duty_workers: {owner: HR director, note: "The works council was told at its meeting, and all staff by email and on the intranet."}
  duty_notice: {owner: Head of recruitment, note: "It is on the application form and in each advertisement, in English. We read it out on request."}
  duty_gdpr_dpia: {owner: HR director, note: "Our assessment of CV ranking is in the privacy register, with the data protection officer's advice. The HR director approved it."}
  duty_cooperation: {owner: Company secretary, note: "The company secretary answers the authorities, and files each letter."}
  duty_explanation: {owner: Head of recruitment, note: "Requests go to people@logistics.example. The recruiter answers from the matching phrases and their own notes."}

monitoring:
  every: month
  review_months: 6
  owner: Head of recruitment
  response: The HR director suspends it and tells the supplier. Recruiters read the affected applications again.

statements:
  deployer: {text: "Example Logistics, an invented company\n2 Example Street, Example City\npeople@logistics.example"}
  processes: {text: "After a vacancy closes, the system ranks its applications. A recruiter reads them and draws up a shortlist, and the hiring manager interviews."}
  notice_people_place: {text: "On the application form, above the button that sends it, and in each advertisement."}
  notice_workers_place: {text: "Handed to the works council, sent to all staff by email, and kept on the intranet."}

release: Example Ranker 4.2 in recruitment

incident:
  recorded:
    kind: complaint
    summary: An applicant says that a scanned CV was not read
    description: An invented case, for this example. The system ranked the CV last, because it could not read the scan.
  assessed: One scan was not passed to a recruiter. Nothing points to unequal treatment.
  steps:
    closed: A recruiter read the CV and wrote to the applicant. The form now warns against scans.

explanation:
  person: Example Applicant
  address: "3 Example Street\nExample City"
  decision: We did not invite you to an interview for the post of transport planner.
  system: "Example Ranker 4.2, which ranks CVs against the job description"
  system_role: It placed your application 31st of 58. It made no decision by itself.
  human_part: "A recruiter read your CV in full, and drew up the shortlist of eight."
  factors: "The post needs two years of route planning, and your CV shows six months.\nEveryone on the shortlist has worked with customs declarations, which your CV does not mention."
  appeal: Write to people@logistics.example. An HR manager who took no part in the decision will look at it afresh within two weeks.
  sender: "Head of recruitment\nExample Logistics, an invented company"

reevaluation:
  opened: The first round of recruitment is over.
  found: There was one complaint, about a scanned CV. Recruiters departed from the ranking for most vacancies. The supplier gave notice of no change, and each duty is still in place.
  decided: The review found nothing that calls for stopping. The form was changed after the complaint.
