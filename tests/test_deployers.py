"""A buyer's way through the six phases: its duties, its documents, and reviews in place of a feed."""

import re
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from compliance import notices, pdf
from compliance.desk.standing import verdict_of
from compliance.documents import drafts
from compliance.downloads import Copy
from compliance.models import Document
from compliance.prompts import PROMPTS
from compliance.selectors import statements as written
from compliance.services import statements
from compliance.suppliers import letter
from experimenter.monitoring import selectors as monitoring
from experimenter.monitoring.services import incidents, schedule
from experimenter.services import runs
from fairbridge import selectors
from fairbridge.core.evaluation import Evaluation
from fairbridge.models import Risk, Stakeholder
from fairbridge.services import plans, registers
from fbd_engine import progress
from fbd_engine.checks import Status
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import Cycle
from fbd_engine.services import lifecycle
from tests.documents.support import DEPLOYER, sections, text_of, words
from tests.team import table
from tests.team.base import BUYER, STORY
from tests.words import visible

#: The articles that bind a provider alone, and a command.
NOT_FOR_BUYERS = re.compile(
    r"(?<!GDPR )(?<!GDPR, )(?<!Charter )\bArt(?:icle)? (?:9|10|11|12|14|15|17|43|72)\b"
    r"|Annex IV\b|fbd [a-z]+|curl "
)
IN_PLACE = {"status": "done", "note": "See the handbook.", "owner": "HR director"}


def day(offset=0):
    return timezone.localdate() + timedelta(days=offset)


def to_plan(team, **scoping):
    team.answer(**BUYER["answers"]["scoping"] | scoping)
    registers.save_line(team.project, Stakeholder, actor=team.owner, values=BUYER["stakeholders"][0])
    team.approve(Phase.SCOPING)
    team.answer(**BUYER["answers"]["risk"])
    return team


def assess(team, suggestion, **changes):
    values = suggestion | STORY["risks"]["hazard_labels"] | changes
    return registers.save_line(team.project, Risk, actor=team.owner, values=values)


def to_duties(team, **scoping):
    to_plan(team, **scoping)
    for suggestion in selectors.suggested_risks(team.cycle):
        assess(team, suggestion)
    team.adopt()
    team.approve(Phase.RISK)
    team.hand_in_papers()
    team.answer(**BUYER["answers"]["development"])
    team.approve(Phase.DEVELOPMENT)
    return team


def update(team, **updates):
    plans.update_tasks(team.project, actor=team.owner, updates=updates)


def in_months(monkeypatch, months):
    later = day(31 * months)
    monkeypatch.setattr(Cycle, "today", property(lambda _: later))


def test_a_duty_needs_an_owner_a_date_and_evidence_and_holds_the_gate_until_it_is_in_place(team):
    to_duties(team)
    assert team.check(Phase.DEPLOYMENT, "duties").status == Status.MISSING
    for given, refusal in [
        ({"owner": " "}, "Say who owns"),
        ({"day": None}, "Give the date"),
        ({"day": day(1)}, "future day"),
        ({"day": day().replace(year=1026, day=1)}, "before 1900"),
        ({"status": "planned", "day": day(-1)}, "has passed"),
        ({"status": "not_applicable"}, "follows from your answers"),
        ({"note": ""}, "."),
    ]:
        with pytest.raises(InputError, match=refusal):
            update(team, duty_overseers=IN_PLACE | {"day": day()} | given)

    team.document()
    update(team, duty_staff_literacy={"status": "done", "note": "Listed, and no more."})
    assert team.check(Phase.DEPLOYMENT, "duties").status == Status.MISSING
    team.document()
    update(team, duty_logs={"status": "not_applicable", "note": "The supplier alone holds them."})
    assert not team.gate(Phase.DEPLOYMENT).blockers
    update(team, duty_workers=IN_PLACE | {"status": "planned", "day": day(20)})
    with pytest.raises(Blocked):
        team.submit(Phase.DEPLOYMENT)
    team.waive(Phase.DEPLOYMENT, "duties", reason="The works council meets before first use.")
    team.approve(Phase.DEPLOYMENT)
    record = drafts.draft(team.cycle, "deployer_record").content
    assert "1 only planned, 1 recorded as not applying" in dict(record["summary"]["facts"])["Duties"]
    assert f"Not in place. Planned for {day(20)}" in words(record["sections"][1]["blocks"])
    update(team, duty_use=IN_PLACE | {"status": "planned", "day": day(20)})
    assert team.gate(Phase.DEPLOYMENT).is_stale
    assert team.check(Phase.DEPLOYMENT, "duties").needs_waiver


def test_a_duty_that_the_answers_contradict_is_not_in_place(team):
    to_duties(team).answer(human_review="none")
    team.document()
    assert team.check(Phase.DEPLOYMENT, "duties").status == Status.DONE
    team.answer(overseer_powers=[], redress_options=[])
    check = team.check(Phase.DEPLOYMENT, "duties")
    assert (check.status, check.needs_waiver) == (Status.MISSING, False)
    for answer in ("neither override nor halt", "gets no notice", "cannot obtain an explanation"):
        assert answer in check.message
    record = drafts.draft(team.cycle, "deployer_record")
    assert "3 not recorded" in dict(record.content["summary"]["facts"])["Duties"] and record.gaps
    with pytest.raises(InputError, match=r"gets no notice.* mark the duty as planned"):
        update(team, duty_notice=IN_PLACE | {"day": day()})
    planned = IN_PLACE | {"status": "planned", "day": day(20)}
    update(team, duty_overseers=planned, duty_notice=planned, duty_explanation=planned)
    assert team.check(Phase.DEPLOYMENT, "duties").needs_waiver


def test_a_paper_needs_no_waiver_once_the_answers_show_that_it_is_not_owed(team):
    to_duties(team).hand_in_papers(registration="not_owed", registration_reference="It is an old system.")
    assert team.check(Phase.DEVELOPMENT, "supplier.registration").needs_waiver
    team.answer(marketed_on="2024-01-01", design_frozen=True, legacy_setting=[])
    check = team.check(Phase.DEVELOPMENT, "supplier.registration")
    assert check.status == Status.DONE and "predates the high-risk rules" in check.message


def test_a_buyer_reads_plain_words_in_its_record_its_letter_and_its_gate(team):
    to_duties(team, vulnerable_groups=[]).document()
    record = words(sections(team, "deployer_record")["Art 26(11) and 86"]["blocks"])
    assert record.count("None of these: ") == 1 and "No: " not in record
    asked = letter.questions(team.cycle)[-1]
    assert asked.startswith("Where relevant: Is it meant for public") and "which apply, if any: “It" in asked
    assert (
        team.check(Phase.DEPLOYMENT, "tasks").message == "You have said where the plan's one measure stands."
    )
    assert "A check on who labelled the data" in team.check(Phase.DEVELOPMENT, "exempt.buyer").label


def test_a_buyer_that_tests_is_not_offered_a_builder_s_tools_or_documents(team, client):
    team.to_deployment(scoping=DEPLOYER).document()
    client.force_login(team.owner)
    development = client.get(team.project.url("phase", Phase.DEVELOPMENT)).content.decode()
    assert "<h2>Raters" not in development and "<h2>Generated data" not in development
    documents = client.get(team.project.url("documents")).content.decode()
    assert "Fairness report" in documents
    for title in ("Technical documentation", "Instructions for use", "Model card", "Datasheet"):
        assert title not in documents


def test_an_impact_assessment_covers_three_rights_ties_harms_to_groups_and_names_the_supplier(team):
    to_plan(team, deployer_kind="public_authority").adopt()
    waiting = team.check(Phase.RISK, "harms").message
    assert all(right in waiting for right in ("Non-discrimination", "Privacy", "Effective remedy"))
    lines = [assess(team, suggestion, group="") for suggestion in selectors.suggested_risks(team.cycle)]
    assert team.check(Phase.RISK, "harms").message.startswith("Say which people")
    for line in lines:
        values = {name: getattr(line, name) for name in Risk.FIELDS} | {"group": "Older applicants"}
        registers.save_line(team.project, Risk, actor=team.owner, values=values, key=line.key)
    team.approve(Phase.RISK)
    team.hand_in_papers()
    team.answer(**BUYER["answers"]["development"])
    team.approve(Phase.DEVELOPMENT)
    team.document()

    assert list(drafts.due(team.cycle)) == ["fria", "registration", "deployer_record", "notices"]
    assert [gap for kind in drafts.due(team.cycle) for gap in drafts.draft(team.cycle, kind).gaps] == []
    told = {reference: words(each["blocks"]) for reference, each in sections(team, "fria").items()}
    assert BUYER["papers"]["supplier"] in told["Art 27(1)(a)"]
    for expected in ("Effective remedy (Charter Art 47) | Older applicants", BUYER["papers"]["risks"]):
        assert expected in told["Art 27(1)(d)"]


@pytest.mark.parametrize(
    ("answers", "said", "unsaid"),
    [
        ({}, "Yes. A person reviews", "without a person"),
        ({"human_review": "none", "redress_options": []}, "No. Its result takes effect", "afresh"),
    ],
)
def test_a_notice_promises_no_more_than_the_answers_do(answers, said, unsaid):
    given = BUYER["answers"]["scoping"] | BUYER["answers"]["risk"] | {"purpose": "It {ranks}."} | answers
    draft = notices.filled(PROMPTS["notice_people"].draft, given)
    assert said in draft and "It {ranks}." in draft and unsaid not in draft


def test_a_notice_is_held_back_while_it_says_what_an_earlier_answer_said(team):
    def save_the_draft():
        draft = notices.filled(PROMPTS["notice_people"].draft, selectors.evaluation(team.cycle).counted)
        team.state(notice_people={"text": draft})

    def objections():
        printed = drafts.draft(team.cycle, "notices").content["sections"][0]["blocks"]
        return [block["text"] for block in printed if block["type"] == "gap"]

    to_duties(team).document()
    save_the_draft()
    assert objections() == []
    record = drafts.draft(team.cycle, "deployer_record").content["sections"]
    assert [each["status"] for each in record if each["title"] == "The deployer's own test"] == ["stated"]
    team.answer(human_review="none", redress_options=["notice"], complaints_process="Call us.")
    review, afresh, complaints = objections()
    assert "says “Yes. A person reviews" in review and "with “No. Its result" in review
    assert "afresh.” Take that out." in afresh and "with “Call us.”" in complaints
    save_the_draft()
    assert objections() == []


def test_a_buyer_is_reviewed_on_schedule_and_reads_of_no_provider_s_duty(team, client, monkeypatch):
    to_duties(team).document().approve(Phase.DEPLOYMENT)
    team.release()
    assert set(drafts.offered(team.cycle)) & {"annex_iv", "instructions_for_use", "post_market_plan"} == set()
    in_months(monkeypatch, 13)
    schedule.watch_projects()
    assert progress.open_reevaluation(team.cycle) and not monitoring.alerts(team.project).exists()

    client.force_login(team.owner)
    found = selectors.evaluation(team.cycle)
    asked = {found.book.page_of[key].key: found.book.page_of[key].section for key in found.counted}
    pages = [("phase", phase) for phase in Phase] + [("questions", asked[key], key) for key in asked]
    pages += [(name,) for name in ("risks", "plan", "tasks", "monitoring-plan", "since-release", "documents")]
    pages += [(name,) for name in ("project", "supplier", "supplier-papers", "incidents", "check-pdf")]
    pages += [("review", phase) for phase in BEFORE_RELEASE]
    for page in [*pages, ("new-modification",), ("statements",)]:
        shown = client.get(team.project.url(*page))
        # The glossary at the foot may say what a provider does.
        assert (shown.status_code, NOT_FOR_BUYERS.findall(shown.text.split("<footer")[0])) == (200, []), page
        assert (page, visible.faults(shown)) == (page, [])
    for document in Document.objects.all():
        assert not NOT_FOR_BUYERS.findall(pdf.html(Copy.of_issued(team.cycle, document).edition, {}))
    for kind in drafts.offered(team.cycle):
        assert not NOT_FOR_BUYERS.findall(str(drafts.draft(team.cycle, kind).content)), kind

    with pytest.raises(InputError, match="what your review found"):
        team.confirm()
    team.decide("continue")
    assert not team.gate(Phase.REEVALUATION).blockers


def test_a_buyer_that_tested_once_may_rely_on_reviews_and_must_tell_its_supplier_of_an_incident(
    team, client, monkeypatch
):
    team.to_deployment(scoping=DEPLOYER).document()
    team.plan_monitoring(quiet_days=0)
    team.approve(Phase.DEPLOYMENT)
    team.release()
    client.force_login(team.owner)
    pages = [("phase", phase) for phase in BEFORE_RELEASE[1:]] + [("plan",), ("run", team.nominated.pk)]
    for page in pages:
        assert not NOT_FOR_BUYERS.findall(client.get(team.project.url(*page)).text), page
    for kind in drafts.due(team.cycle):
        assert not NOT_FOR_BUYERS.findall(str(drafts.draft(team.cycle, kind).content)), kind
    incident = team.serious_incident()
    incidents.update(incident, actor=team.owner, step="reported", text="Sent.")
    with pytest.raises(Blocked, match="told the supplier"):
        incidents.update(incident, actor=team.owner, step="closed", text="Put right.")
    for step in ("supplier", "closed"):
        incidents.update(incident, actor=team.owner, step=step, text="Done.")
    in_months(monkeypatch, 3)
    schedule.watch_projects()
    assert not monitoring.alerts(team.project).exists()
    team.decide("continue")
    assert team.check(Phase.REEVALUATION, "batches").status == Status.UNTESTED
    assert not team.gate(Phase.REEVALUATION).blockers


def test_nothing_that_a_buyer_can_be_asked_or_advised_cites_a_provider_s_duty(team):
    book = selectors.evaluation(team.cycle).book
    scoping = {key: value for key, value in BUYER["answers"]["scoping"].items() if value != "ask_supplier"}
    found = Evaluation(book, scoping | {"areas": ["employment", "benefits", "credit", "health"]}, as_of=day())
    rules = [rule for rule in book.rules.values() if found.truth(rule.key).value is not False]
    pages = [book.page_of[key] for key in book.questions if found.truth(key).value is not False]
    cited = {part.key: found.source_of(part) for part in [*pages, *rules]}
    assert found.truth("buyer").value and "Art 26(2)" in cited["oversight"]
    assert {key: source for key, source in cited.items() if NOT_FOR_BUYERS.search(source)} == {}


@pytest.mark.parametrize(("women", "verdict"), [(0.2, "fail"), (0.5, "untested")])
def test_a_withdrawn_run_is_disclosed_and_needs_a_waiver_if_it_failed(team, client, women, verdict):
    team.to_development(scoping=DEPLOYER).answer(**BUYER["answers"]["development"])
    team.nominate(team.run(team.data(table(women=women))))
    # A kinder run in between does not hide the first.
    team.nominate(team.run(team.data(table(size=40), name="few.csv")))
    client.force_login(team.owner)
    address = team.project.url("withdraw-nomination")
    assert address in client.get(team.project.url("run", team.nominated.pk)).text
    assert client.post(address, {"reason": "Too few cases."}).status_code == 302
    with pytest.raises(Blocked, match="No run is nominated"):
        runs.withdraw_nomination(team.project, actor=team.owner, reason="Again.")
    assert verdict_of(team.cycle) == verdict
    team.answer(scarce_group_response="A recruiter reads each of their applications.")
    if verdict == "fail":
        with pytest.raises(Blocked, match=r"Run 1 was put forward and then withdrawn\. Its result: Fail"):
            team.submit(Phase.DEVELOPMENT)
        team.waive(Phase.DEVELOPMENT, "withdrawn")
    team.approve(Phase.DEVELOPMENT)
    told = str(drafts.draft(team.cycle, "deployer_record").content["summary"])
    assert "then withdrawn" in told and "Too few cases." in told and "Not tested here" in told


def test_duties_and_papers_take_files_and_each_notice_is_handed_out_alone(team, client):
    def attach(item):
        file = ContentFile(f"%PDF-1.7 {item}".encode(), name=f"{item}.pdf")
        statements.attach(team.project, actor=team.owner, item=item, file=file, description="A copy")

    def check(data):
        return client.post(team.project.url("check-pdf"), {"file": ContentFile(data, name="a.pdf")}).text

    to_duties(team)
    with pytest.raises(InputError, match="Record it first"):
        attach("duty.duty_logs")
    attach("paper.declaration")
    assert team.gate(Phase.DEVELOPMENT).is_stale
    team.document()
    attach("duty.duty_logs")
    team.approve(Phase.DEVELOPMENT, Phase.DEPLOYMENT)
    record, issued = team.issue("deployer_record"), team.issue("notices")
    assert [file["text"] for file in Copy.of_issued(team.cycle, record).edition.files] == [
        "EU declaration of conformity: A copy",
        "Keep its logs: A copy",
    ]

    client.force_login(team.owner)
    assert "Keep its logs: A copy" in client.get(team.project.url("attachments")).text
    address = team.project.url("document", issued.pk)
    assert f"{address}?notice=2" in client.get(team.project.url("documents")).text
    said = written(team.cycle, None)
    alone = text_of(client.get(address, {"notice": 2}).getvalue())
    assert alone.split() == f"{said['notice_workers'].text} {said['deployer'].text}".split()
    assert client.get(address, {"notice": 9}).status_code == 404
    data = client.get(address).getvalue()
    assert "unchanged, and still stands" in check(data) and "did not issue" in check(data + b" ")
    team.state(notice_workers={"text": "Other words."})
    assert "no longer stands" in check(data)
    assert client.get(address, {"notice": 2}).status_code == 409


def test_a_buyer_that_rebrands_the_system_owes_what_a_provider_does(team):
    to_duties(team).document().approve(Phase.DEPLOYMENT)
    with pytest.raises(Blocked, match="no group to compare"):
        team.data()
    team.release()
    lifecycle.request_reevaluation(team.project, actor=team.owner, reason="We now sell it as ours.")
    team.answer(changes_made=["rebranded"])
    assert team.gate(Phase.SCOPING).is_stale
    assert "plan" in [check.key for check in team.gate(Phase.RISK).blockers]
    assert {"data", "run"} <= {check.key for check in team.gate(Phase.DEVELOPMENT).blockers}
    assert {"annex_iv", "deployer_record"} <= drafts.due(team.cycle).keys()
    assert team.check(Phase.DEPLOYMENT, "monitoring_plan").status == Status.MISSING


@pytest.mark.slow
def test_the_deployer_example_issues_its_documents_in_a_bundle_that_verifies(installation, tmp_path):
    out = tmp_path / "out"
    played = installation.fbd("demo", "--example", "deployer", "--out", out)
    assert played.returncode == 0, played.stderr
    letter = text_of((out / "explanation.pdf").read_bytes())
    assert "transport planner" in letter and "made-up example" in letter
    assert "A letter asks the supplier" in played.stderr
    for name in ("deployer-record.pdf", "notices.pdf"):
        assert installation.fbd("verify", out / "bundle.zip", "--pdf", out / name).returncode == 0
