# The sections in which statements are asked. Each is one page, which shows only the statements that are needed.
# The examples are about an invented firm that sells a system for marking essays, and a college that uses it.
# A text that repeats an example is refused, so an example must be too particular for anyone to write by chance.

The provider and the product:
  provider:
    looks_for: The legal entity, not a brand or a team, and a way to reach it that will last.
    example: Example Learning Ltd, company number 000000, 5 Example Quay, Example Town, compliance@learning.example
  representative:
    looks_for: An entity in the EU that holds your written mandate, and the date of that mandate.
    example: Example Agents BV, 8 Example Canal, Example Town, under our written mandate of 3 March 2026.
  version:
    looks_for: A number that users also see, and what has changed since the last version.
    example: Version 2.1 replaces 2.0. It was trained again on the 2025 essays, and marks history too.
  supply:
    looks_for: Every way in which a customer can get it, since each must carry the same papers.
    example: Colleges use it through our website, or through an API from their own exam software.
  product:
    looks_for: Pictures that let an inspector recognise the product, and find the AI inside it.
    example: It runs inside our exam scanner. The pictures show the case, its label and the main board.

What it runs on:
  interactions:
    looks_for: Each outside system by name, what passes between them, and whether it is AI too.
    example: It gets essays from the college's exam platform, after a handwriting reader from another firm.
  software:
    looks_for: Version numbers, and who must install an update how soon.
    example: It runs on Debian 13 and PostgreSQL 17. We install updates ourselves, never in an exam week.
  hardware:
    looks_for: The least that it needs to work as tested, and who supplies that.
    example: Our servers have 8 cores and one graphics card each. A teacher needs only a current browser.
  interface:
    looks_for: What the user sees, how doubt is shown, and how they overrule it. A screenshot helps.
    example: The teacher sees the essay, a proposed mark and a range, and must confirm or change the mark.

How it was built and tested:
  methods:
    looks_for: The steps in order, and the name, version and source of each part that you did not make.
    example: We took an open language model, tuned it on 40,000 marked essays, and tested it on 5,000 more.
  architecture:
    looks_for: The path from input to output, and the computing used. A diagram helps.
    example: One service removes names, a second scores the text, and a third logs it. Training took two days.
  planned_changes:
    looks_for: Which changes, within what bounds, and the test that each must pass.
    example: We retrain it each August on that year's essays, and release it only if it passes the same tests.
  robustness:
    looks_for: What was tested, by whom and when, with the result. Reports should be dated and signed.
    example: In May our test team added typing errors to 2,000 essays. One mark in fifty moved by a grade.

Cybersecurity:
  cybersecurity:
    looks_for: Measures that match the threats, and a clear line between your tasks and the deployer's.
    example: We encrypt all essays and require two-step sign-in. Colleges must close leavers' accounts.
  security_data_poisoning:
    looks_for: Who can add or change training data, and how you would notice a bad change.
    example: Only two engineers can add essays. Each batch is signed, and an examiner marks a sample again.
  security_model_poisoning:
    looks_for: Where each outside part came from, and how you know that nobody altered it.
    example: We take the base model from its maker only, check its signature, and keep our own fixed copy.
  security_evasion:
    looks_for: The tricks that someone could gain by, and what happens when one is tried.
    example: Essays with hidden text or strings of keywords are not marked, and go to a teacher instead.
  security_confidentiality:
    looks_for: Limits on access and on queries, so that nobody can copy the model or its data.
    example: Each college can send 5,000 essays a day. Replies hold only a mark, and never training text.
  security_flaws:
    looks_for: A way to report a flaw, a named owner, and a deadline for the repair.
    example: Anyone can report a flaw on our website. The head of security has serious ones fixed in a week.
  security_testing:
    looks_for: A tester who did not build it, a date, the findings, and what became of them.
    example: An outside firm tested it in April and found two flaws. Both were fixed, and retested in June.

Standards:
  standards:
    looks_for: Each standard's number and edition or, if you apply none, how you meet each requirement.
    example: We apply EN 18286:2026 in full. For the other requirements we follow our own design manual.
  standard_en_18286:
    looks_for: Full, in part or not at all. Only the clauses that you apply are presumed to conform.
    example: We apply it in full to our marking products. Our internal auditors last checked that in March.
  standards_harmonised:
    looks_for: The exact reference as cited in the Official Journal, and any clause left out.
    example: We apply the standard numbered EN 00000:2027 in part, leaving out its clause on biometric data.
  standards_other:
    looks_for: Number and edition, any certificate, and no claim that it proves conformity.
    example: Our information security is certified to ISO/IEC 27001:2022. The certificate runs until 2028.
  standards_solutions:
    looks_for: An answer for each requirement, with a pointer to the evidence.
    example: "Risk management: a register, reviewed each term. Data: examiners mark a sample twice. Logs: …"

The quality management system:
  quality_system:
    looks_for: A written system that management approved, and that is in use today.
    example: Our Quality Handbook, edition 4 of January 2026, was approved by the managing director.
  quality_compliance:
    looks_for: Who decides whether a change is substantial, and by which written procedure.
    example: Under procedure Q2, our legal counsel rates each change, and a substantial one is assessed anew.
  quality_development:
    looks_for: Fixed checks before, during and after development, and who signs each off.
    example: Under procedure Q3, each release has a design review and a test that the product lead signs.
  quality_data:
    looks_for: A procedure for each step, from obtaining data to deleting it.
    example: Procedure Q4 covers the licence for each set of essays, double marking, and deletion after six years.
  quality_records:
    looks_for: A contact for authorities, records kept for ten years, and cover if a supplier fails.
    example: Our legal counsel answers authorities. Files are archived for ten years, and we have a second host.
  quality_accountability:
    looks_for: One role for each part of the system, with none left out. Roles outlast names.
    example: The managing director answers for the whole, the product lead for design, and counsel for the law.

Conformity and CE marking:
  notified_body:
    looks_for: The body's identification number, and a certificate that covers this version.
    example: Example Certification, number 0000, assessed it under Annex VII. Certificate 26/114 ends in 2030.
  certificate:
    looks_for: A readable scan whose number matches the one that you gave.
    example: The attached scan is of certificate 26/114, with both of its annexes, as issued in June 2026.
  ce_marking:
    looks_for: A marking that users can find easily, and that is in place before release.
    example: The product lead adds it to the foot of the marking screen before release, linked to our declaration.
  other_laws:
    looks_for: Each law by its number, since one declaration must cover them all.
    example: The scanner that it runs in also falls under the Radio Equipment Directive, 2014/53/EU.

The instructions for use:
  explanations:
    looks_for: What a user is really shown, and what that cannot tell them.
    example: It highlights the passages that raised or lowered the mark. It cannot say what an essay left out.
  inputs_described:
    looks_for: Rules exact enough for a deployer to check its own data against them.
    example: An essay must be typed, in English, and of 300 to 3,000 words. Any other is returned unmarked.
  lifetime:
    looks_for: An end date or a period, and each upkeep task with its interval.
    example: We support this version until August 2029. It is checked against examiners' marks every term.
  logs:
    looks_for: The events, the period for which they are kept, and how a deployer gets at them.
    example: Each proposed mark and each change to it is logged for two years. Colleges download the log as CSV.

Steps for the deployer:
  steps_before:
    looks_for: Steps in order, which a newcomer could follow and tick off.
    example: First mark 100 old essays with it and compare the marks. Then give each teacher our two-hour course.
  steps_each_case:
    looks_for: What the user must check, and the cases in which they must not rely on it.
    example: Read the essay before you look at the mark. Mark by hand if the student has extra time for dyslexia.
  steps_regularly:
    looks_for: Each task with its interval, and where the results go.
    example: After each exam, have one essay in ten marked blind, and send us the comparison within a month.
  steps_stopping:
    looks_for: A clear trigger, a way to carry on without it, and a contact that answers.
    example: If teachers change more than a fifth of the marks, switch it off, mark by hand and call our help desk.

Registration:
  submitter:
    looks_for: Someone whom the authority can reach about the entry.
    example: The registrar at Example Agents BV, 8 Example Canal, Example Town, register@agents.example
  market_status:
    looks_for: The status on the day of registering, and since when.
    example: It has been on the market since 1 September 2026, and no version of it has been recalled.
  member_states:
    looks_for: Each country by name, and not only “the EU”.
    example: It is sold to colleges in Ireland, Malta and the Netherlands, and in no other Member State.
  website:
    looks_for: A public page about this system, which will stay at that address.
    example: Colleges and students can read more about the marking at https://learning.example/essay-marking
  derogation:
    looks_for: The condition of Art 6(3) that holds, with facts that show it, and why nobody is profiled.
    example: Its use is in point 3(b), but it only sorts scanned pages into order. It assesses nothing about anyone.

Monitoring after release:
  proportionality:
    looks_for: A link from the worst likely harm to how often and how deeply you check.
    example: A wrong mark can cost a student a place, so we check each exam before its results are published.
  field_reports:
    looks_for: A set channel and interval, preferably in the contract.
    example: Colleges must send us final marks after each exam, and report any incident to our help desk that day.
  interaction_monitoring:
    looks_for: How you would notice that a change in the other system affects yours.
    example: We test 500 fixed essays each time that the handwriting reader is updated, and compare the marks.
  operational_data:
    looks_for: What is left out, and at whose end that happens.
    example: The police force removes case details before it exports anything, and sends us only monthly counts.
  merged_plan:
    looks_for: The other plan by name, and where it covers each point of Art 72.
    example: This joins the surveillance plan for our medical device, whose chapter 6 covers each point of Art 72.
  feedback_loops:
    looks_for: How you keep it from learning from its own results.
    example: It learns only from essays that an examiner marked blind, and never from marks that it proposed.
  corrective_action:
    looks_for: Who can withdraw it, how fast, and how deployers and authorities are told.
    example: The product lead can switch it off within an hour. We then tell each college and the authority.
  incident_procedure:
    looks_for: A named role with a deputy, and a procedure that can meet a two-day deadline.
    example: Our legal counsel or their deputy reports them under procedure Q7, which we rehearse every year.

What you watch in service:
  watch_accuracy:
    looks_for: The same measure as before release, with a level that triggers action.
    example: After each exam we compare it with blind marking. If under 90% agree, we stop it for that subject.
  watch_inputs:
    looks_for: A count of the cases that it was not built for, and a level that triggers action.
    example: Each week we count the essays returned unmarked. Above 3%, support calls the college to find out why.
  watch_oversight:
    looks_for: A sign that people really check it, such as how often they overrule it.
    example: Each term we read how long teachers spend on an essay. Under two minutes, we retrain that college.
  watch_security:
    looks_for: Where alerts come from, who reads them, and what counts as an incident.
    example: The head of security reads the intrusion alerts daily. Any leak of an essay is treated as an incident.
  watch_complaints:
    looks_for: How complaints reach you from deployers, and what number makes you act.
    example: Colleges report appeals each term. If more than one in ten changes a grade, we review the model.
  watch_misuse:
    looks_for: How you would learn of a use that you did not intend.
    example: Twice a year we ask each college what it uses the marks for. Any use for admissions is stopped.

How you use the system:
  deployer:
    looks_for: The legal entity, not a department, and a way to reach it that will last.
    example: Example College, a public body, 12 Example Road, Example Town, exams@college.example
  processes:
    looks_for: The steps before and after the system, and who makes the final decision.
    example: After an exam, it proposes a mark for each essay. A teacher reads the essay and sets the final mark.
  period:
    looks_for: A start date, an end or review date, and a rough number of people.
    example: From June 2027 for three years, in two exam rounds a year, on about 1,800 essays in each round.
  governance:
    looks_for: A named role with the power to suspend it, and whom that role reports to.
    example: The head of exams can suspend it at once, orders the remarking, and reports to the college's board.

Notices:
  notice_people:
    looks_for: Plain words that say that AI is used, what it does, and how to object.
    example: An AI system proposes a mark for your essay, and a teacher decides. You can ask us for the reasons.
  notice_people_place:
    looks_for: A place that people cannot miss before the system is used on them.
    example: It is printed on the exam entry form, just above the signature, and on the exam timetable.
  notice_workers:
    looks_for: What it does at work, whom it affects, and how to raise a concern.
    example: From June, an AI system will compare teachers' marking. Ask your union or the head of exams about it.
  notice_workers_place:
    looks_for: Proof that both workers and their representatives got it before first use.
    example: We gave it to the union's branch on 4 May, and sent it to every teacher on the same day.
  notice_interaction:
    looks_for: Words that leave no doubt that this is not a person.
    example: Hello, I am the college's AI assistant and not a person. I can answer questions about your exams.
  notice_interaction_place:
    looks_for: A place that people meet first, also with a screen reader.
    example: It is the first message in the college's chat window, and screen readers read it aloud.
  notice_marking_place:
    looks_for: A mark that software can detect, and that survives ordinary copying.
    example: Each picture that our study tool makes carries signed metadata and an invisible watermark.
  notice_emotions:
    looks_for: What is read from people, and what is inferred from it.
    example: An AI system listens to calls to our ticket line, and infers from your voice whether you are upset.
  notice_emotions_place:
    looks_for: That people learn of it before they are exposed.
    example: It is played at the start of each call to the ticket line, before any recording begins.
  notice_categorisation:
    looks_for: What is read from people, and which categories they are put in.
    example: An AI system at this museum's door estimates your age group from your face, to count our visitors.
  notice_categorisation_place:
    looks_for: That people learn of it before they are exposed.
    example: It is on a sign at eye level outside the museum's door, before the camera can see anyone.
  notice_deep_fake:
    looks_for: Words that say plainly that it is not genuine.
    example: This video of our college's founder was made by AI. The founder never spoke these words.
  notice_deep_fake_place:
    looks_for: A label that stays with the material when it is shared.
    example: It is shown in the corner of the founder's video throughout, and spoken at its start.
  notice_art:
    looks_for: Words that disclose the use of AI. They need not spoil the work.
    example: Some of the voices and scenery in this student film were made or altered with the help of AI.
  notice_art_place:
    looks_for: A place where the audience can be expected to find it.
    example: It is in the student film's opening credits, and on the page where people watch it.
  notice_public_text:
    looks_for: Words that say that AI wrote or changed the text.
    example: This summary of the college board's meeting was written by AI, and no editor has checked it.
  notice_public_text_place:
    looks_for: A label that readers see before they read the text.
    example: It stands under the headline of each summary of a board meeting on the college's website.

Authorities and other assessments:
  earlier_assessments:
    looks_for: Which assessment, why the case is similar, and what you checked again.
    example: We rely on our 2026 assessment for language exams, and have updated it for students of history.
  notification:
    looks_for: The authority by name, and a date before first use.
    example: The head of exams sends the results to our national market surveillance authority by 1 May 2027.
  dpia:
    looks_for: A finished assessment with a date and a conclusion, and what it leaves to this one.
    example: “Essay marking”, of March 2027, found no high risk left. It covers privacy, but not unequal marks.
  deployer_submitter:
    looks_for: Someone whom the authority can reach about the entry.
    example: The secretary of Example College, 12 Example Road, Example Town, secretary@college.example
  provider_entry:
    looks_for: The address of this system's own entry. Your supplier can give it to you.
    example: Our supplier's entry for the essay marker is at https://database.example/entries/essay-marker-2

Personal data:
  personal_data:
    looks_for: Each kind, including what the system infers, and any special category.
    example: Students' names, candidate numbers, essays and marks, and whether they have extra time for a disability.
  data_flows:
    looks_for: Each source and recipient, any transfer out of the EU, and a date for deletion.
    example: Essays come from students and go to our supplier in Ireland. Both of us delete them after two years.
  lawful_basis:
    looks_for: One basis for each purpose, with the law that it rests on, if any.
    example: Marking is our public task under the national education act (Art 6(1)(e)). No health data is sent.
  minimisation:
    looks_for: What you considered leaving out, and why the rest is needed.
    example: The supplier gets only the essay and a number. We keep essays for two years, the time allowed to appeal.

Risks to privacy, and safeguards:
  privacy_risks:
    looks_for: Each risk as the person would suffer it, with its likelihood and severity.
    example: A leak of essays is unlikely, but could reveal private matters. A mix-up of two students is possible.
  data_safeguards:
    looks_for: A safeguard for each risk, and a way in which people can use each right.
    example: Essays are encrypted and carry no name. Students can see and correct their record at the exams office.
  automated_basis:
    looks_for: Which exception in Art 22(2) holds, and a person who can really change the decision.
    example: Students consent in writing to automatic marks in the entry test, and can have a teacher mark it again.
  officer_advice:
    looks_for: The advice, its date, and your reasons where you went another way.
    example: In February the officer advised removing names before essays are sent. We have done so since March.
  remaining_risk:
    looks_for: A clear yes or no from someone with the authority to give it, and a date for review.
    example: On 20 March the principal concluded that no high risk remains. We will look again after two exams.

AI literacy:
  literacy_people:
    looks_for: Everyone who operates it or relies on it for you, contractors included.
    example: The six staff of the college's help desk, and the agency that covers for them at weekends.
  literacy_measures:
    looks_for: Guidance that suits what these people do, and that covers the system's limits.
    example: Help desk staff get a one-hour session on what the assistant gets wrong, and a page of guidance.
  literacy_date:
    looks_for: A date, and what happens for people who join later.
    example: It was last given on 9 September 2026. New help desk staff get it in their first week.

Stopping:
  stopped:
    looks_for: The date on which use ended, and what became of the system and its data.
    example: We tried it in one classroom in May, and stopped on 2 June. The software and recordings were deleted.

The incident:
  incident_provider:
    looks_for: The legal entity, and someone whom the authority can reach today.
    example: Example Learning Ltd, 5 Example Quay, Example Town. Its legal counsel is at incidents@learning.example
  incident_deployer:
    looks_for: The legal entity, and someone whom the authority can reach today.
    example: Example College, 12 Example Road, Example Town. Its head of exams is at incidents@college.example
  authority:
    looks_for: The country where the harm happened, and that country's authority by name.
    example: It happened at a college in Malta, so this report goes to Malta's market surveillance authority.
  causation:
    looks_for: What you know, apart from what you suspect, and the day on which you found the link.
    example: On 3 July we found that it gave lower marks to essays typed with dictation software, in 41 cases.
  death:
    looks_for: Only established facts, without naming the person, and when you first suspected the link.
    example: A patient died on 2 July after a long wait. On 4 July we saw that it had rated the case as not urgent.
  outstanding:
    looks_for: What is not yet known, and when the authority will hear more.
    example: We do not yet know how many students lost a place. A full report will follow by 31 July.
  alteration:
    looks_for: What you mean to change, and how the present state is kept for the inquiry.
    example: We plan to retrain it in August. A copy of the present model and its logs is kept for the inquiry.
  other_regime:
    looks_for: The law under which you also report, and the reference of that report.
    example: It is a medical device, so we reported the harm to health under Regulation (EU) 2017/745 on 5 July.
  deployer_notices:
    looks_for: A date for each, with the provider first.
    example: We told the provider on 3 July, and then the distributor and the authority on the following day.
  ai_office:
    looks_for: Why the AI Office, and not a national authority, supervises the provider.
    example: The system is built on our own general-purpose model, so the AI Office supervises us and gets this report.
