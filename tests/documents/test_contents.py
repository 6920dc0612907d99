"""What each document holds, and when it is due."""

from html import escape

import pytest

from compliance import pdf
from compliance.core import editions
from compliance.documents import drafts, readiness
from compliance.documents.outlines import OUTLINES
from compliance.documents.outlines.incident_report import FOR_BUYER
from compliance.downloads import Copy
from compliance.prompts import PROMPTS
from compliance.templatetags.documents import sectioned
from experimenter.services import comparisons, runs
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.documents.support import DEPLOYER, checklist, sections, statuses, with_summaries, words
from tests.numeric import project as numeric
from tests.team import STORY, table

DEROGATED = {
    "areas": ["employment"],
    "employment_uses": ["recruitment"],
    "practices": [],
    "profiles_people": False,
    "minor_tasks": ["procedural"],
    "shapes_decision": False,
    "open_source": False,
}
PROVIDER = [
    "annex_iv",
    "fria",
    "instructions_for_use",
    "declaration_of_conformity",
    "registration",
    "post_market_plan",
    "deployer_record",
    "notices",
]


def approve_with_waivers(team):
    for check in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, check.key, reason="More data is coming.")
    team.approve(Phase.DEVELOPMENT)


def test_every_checklist_item_has_its_section_in_order_and_every_statement_is_used(shared):
    wanted = {}
    for item in checklist(shared):
        wanted.setdefault(item["document"], []).append(item["ref"])
    wanted["registration"].append("Art 6(3) and 6(4)")
    assert {
        kind: [each.reference for each in OUTLINES[kind].items if each.reference] for kind in wanted
    } == wanted
    assert OUTLINES.keys() - wanted.keys() >= {"model_card", "datasheet", "fairness_report"}
    items = [item for outline in (*OUTLINES.values(), FOR_BUYER) for item in outline.items]
    assert {key for item in items for part in item.parts for key in part.asks} == PROMPTS.keys()


def test_an_item_that_always_applies_cannot_be_waved_away(shared):
    items = {(kind, item.reference): item for kind, outline in OUTLINES.items() for item in outline.items}
    for each in checklist(shared):
        parts = items[each["document"], each["ref"]].parts
        firm = [
            part for part in parts if not part.asks or not all(PROMPTS[key].conditional for key in part.asks)
        ]
        assert each["conditional"] or firm, each["ref"]


@pytest.mark.parametrize(
    ("scoping", "due", "registered"),
    [
        ({}, PROVIDER, "A"),
        (DEPLOYER, ["fria", "deployer_record", "notices"], ""),
        (
            DEPLOYER | {"deployer_kind": "public_authority"},
            ["fria", "registration", "deployer_record", "notices"],
            "C",
        ),
        (DEROGATED, ["registration"], "B"),
        ({"credit_uses": ["fraud"], "open_source": False}, [], ""),
    ],
    ids=["provider", "deployer", "authority", "derogated", "minimal"],
)
def test_the_role_and_class_decide_what_is_due_and_the_gate_waits_for_just_that(
    team, shared, scoping, due, registered
):
    team.to_deployment(scoping=scoping, intervention="assistive")
    keys = [check.key for check in team.gate(Phase.DEPLOYMENT).blockers]
    assert [key.removeprefix("document.") for key in keys if key.startswith("document.")] == due
    team.document().approve(Phase.DEPLOYMENT)
    for kind in set(due) - {"deployer_record", "notices"}:
        printed = [
            reference
            for reference in sections(team, kind)
            if reference.count(" ") > 2 or kind != "registration"
        ]
        wanted = [
            each["ref"]
            for each in checklist(shared)
            if each["document"] == kind and each.get("section", registered) == registered
        ]
        if kind == "declaration_of_conformity":
            # Point 4 holds the statements of Art 47(2) and (3), so that the signature comes last.
            wanted = [reference for reference in wanted if reference.startswith("Annex V ")]
        assert [each for each in printed if each and each != "Art 6(3) and 6(4)"] == wanted
    if registered:
        record = sections(team, "registration")["Art 6(3) and 6(4)"]
        assert ("narrow procedural task" in words(record["blocks"])) == (registered == "B")
    if due != PROVIDER:
        with pytest.raises(Blocked, match="only for a role and class"):
            team.issue("declaration_of_conformity")
    # These three ask for nothing, so any approved project can issue them.
    assert team.issue("fairness_report", "model_card", "datasheet").version == 1
    assert {key for key in team.release().manifest if key.startswith("issued.")} == {
        f"issued.{kind}" for kind in (*due, "fairness_report", "model_card", "datasheet")
    }


@pytest.mark.slow
def test_readiness_tells_the_four_statuses_apart_and_leads_to_each_gap(team, client):
    team.to_deployment().document(hardware={"text": ""})
    found = statuses(team, "annex_iv")
    assert [found[f"Annex IV {each}"] for each in ("1(d)", "1(e)", "1(f)", "2(g)")] == [
        "stated",
        "missing",
        "not_applicable",
        "evidenced",
    ]
    # The instructions print the same statement, and the file embeds them.
    assert [key for key, status in found.items() if status == "missing"] == [
        "Annex IV 1(e)",
        "Annex IV 1(h)",
        "Annex IV 8",
    ]
    with pytest.raises(Blocked, match="Still to write: Hardware"):
        team.submit(Phase.DEPLOYMENT)

    client.force_login(team.owner)
    items = [item for each in readiness.of_all(team.cycle) for item in each.items]
    assert all(item["reason"] for item in items if item["status"] in ("missing", "not_applicable"))
    fix = sectioned(next(item for item in items if item["reference"] == "Annex IV 1(e)")["links"][0]["url"])
    assert f'href="{escape(fix)}"' in client.get(team.project.url("documents")).text
    assert {
        link["label"] for item in items for link in item["links"] if link["url"] == team.project.url()
    } == {"Name of the system"}
    for address in {link["url"].split("#")[0] for item in items for link in item["links"]}:
        assert client.get(address).status_code == 200, address

    client.post(fix, {"hardware": "One laptop."})
    assert "One laptop." in words(sections(team, "instructions_for_use")["Art 13(3)(e)"]["blocks"])
    assert not any(drafts.draft(team.cycle, kind).gaps for kind in PROVIDER)


def test_the_answers_settle_what_does_not_apply_so_that_it_is_not_asked(team):
    def asked():
        return drafts.asked(team.cycle, PROVIDER).keys() & {
            "representative",
            "feedback_loops",
            "notified_body",
        }

    team.to_deployment()
    assert asked() == set()
    team.answer(established_in_eu=False, keeps_learning=True)
    assert asked() == {"representative", "feedback_loops"}
    team.answer(keeps_learning=None)
    assert "feedback_loops" in asked()
    assert statuses(team, "model_card")["Supports Annex IV 2(b)"] == "missing"
    for given, message in (
        ({"hardware": {"text": "None.", "applies": False}}, "always applies"),
        ({"product": {"text": "", "applies": False}}, "Say why"),
        ({"causation": {"text": "An incident's."}}, "no statement"),
    ):
        with pytest.raises(InputError, match=message):
            team.state(**given)


def test_every_document_discloses_what_qualifies_its_figures_and_holds_no_row(team, client):
    team.to_development(human_review="none", overseer_powers=["understand", "override"])
    team.run(team.data(table(0.1, 0.9), name="unflattering.csv"))
    team.adopt(limits={"demographic_parity": 0.12}, reason="Loosened by the board.")
    team.approve(Phase.RISK)
    team.develop(table(0.42, 0.5) + b"\nOther,yes,yes,1,secret-Other" + b"\nOther,no,no,1,secret-Other")
    team.answer(scarce_group_response="We will gather more.")
    approve_with_waivers(team)
    team.document()
    cycle = team.cycle
    for kind in with_summaries(cycle):
        copy = Copy.of_draft(cycle, kind)
        summary = words(copy.edition.summary)
        for told in (
            "Inconclusive. ",
            "the “Female” group 42%",
            "Source: Run 2",
            "More data is coming.",
            "Too small to judge: Other",
            "No person reviews the output",
            "Those who oversee it cannot: halt it safely.",
            "adopted after results existed. Reason: Loosened by the board.",
            "Not tested, for lack of data",
            "The team made 2 runs in this cycle, and put run 2 forward.",
        ):
            assert told in summary, (kind, told)
        assert "secret-" not in str(copy.data)
        assert "The owner" not in str(copy.content)
        for section in copy.edition.sections:
            if any(
                block["type"] in ("chart", "verdict") or block.get("numbers") for block in section["blocks"]
            ):
                assert any("run" in block for block in section["blocks"]), (kind, section["title"])
    assert "unflattering.csv" in words(Copy.of_draft(cycle, "annex_iv").edition.closing)

    client.force_login(team.auditor)
    trace = team.project.url("figures", team.nominated.pk)
    assert f'href="{trace}"' in client.get(team.project.url("draft", "fairness-report")).text
    page, why = client.get(trace).text, team.nominated.plan.content["metrics"][0]["reasons"][0]
    assert team.project.url("plan-version", 2) in page
    assert f"Rule {why['rule']}" in page
    assert team.project.url("questions", "plan", "base_rates") in page


def test_gaps_within_the_limit_are_not_called_a_pass_when_the_test_rows_are_in_doubt(team, monkeypatch):
    team.to_deployment()
    monkeypatch.setattr(type(team.nominated), "doubts", "Nearly all get the same answer.")
    content = drafts.draft(team.cycle, "fairness_report").content
    told = words(block for section in content["sections"] for block in section["blocks"])
    assert "By sex: inconclusive" in told and "same answer. So these figures are not a pass" in told


def test_a_summary_too_long_for_its_page_is_shortened_and_printed_in_full_at_the_end(team):
    copy = Copy.of_draft(team.to_deployment().cycle, "datasheet")
    many = [f"Waiver {number}. {'A long reason. ' * 60}End {number}." for number in range(12)]
    edition = editions.arrange(copy.content, copy.appendix | {"notices": many})
    assert len(words(edition.summary)) < 3000
    assert "This list is shortened" in words(edition.summary)
    assert all(each in words(edition.closing) for each in many)
    assert "Disclosures in full" not in words(copy.edition.closing)


def test_a_model_chosen_from_a_comparison_is_shown_with_its_rivals_and_its_stress_test(team, client):
    dataset = team.to_development().data()
    comparison = comparisons.start_comparison(
        team.project, dataset, actor=team.owner, learner="logistic", methods=["reweighing"]
    )
    jobs.perform_now(comparison.job)
    team.nominate(
        team.finish(runs.test_candidate(team.project, comparison, actor=team.owner, method="reweighing"))
    )
    team.answer(**STORY["answers"]["development"])
    test = team.stress()
    approve_with_waivers(team)
    team.document().approve(Phase.DEPLOYMENT)
    tested = words(sections(team, "annex_iv")["Annex IV 2(g)"]["blocks"])
    assert test.report.sweeps
    assert all(sweep.boundary in tested for sweep in test.report.sweeps)
    assert test.summary in words(sections(team, "fria")["Art 27(1)(d)"]["blocks"])
    copy = Copy.of_draft(team.cycle, "annex_iv")
    assert "put run 1 forward. It also compared 2 candidates" in words(copy.edition.summary)
    design = words(sections(team, "annex_iv")["Annex IV 2(b)"]["blocks"])
    for number, candidate in enumerate(comparison.report().ranked, 1):
        accuracy = candidate.accuracy
        assert f"{number}. {candidate.label}" in design
        assert f"{accuracy.value:.2%} {accuracy.low * 100:.1f}–{accuracy.high * 100:.1f}" in design
    assert "income | " in design
    client.force_login(team.auditor)
    assert "Accuracy against demographic parity" in client.get(team.project.url("draft", "annex-iv")).text


def test_a_system_that_gives_numbers_is_reported_in_its_own_terms(team):
    team.nominate(numeric.developing(team).run(team.data(numeric.results(), numeric.COLUMNS)))
    team.answer(**STORY["answers"]["development"])
    team.approve(Phase.DEVELOPMENT)
    cycle, told = team.document().cycle, {}
    for kind in ("annex_iv", "fria", "model_card", "datasheet", "fairness_report"):
        copy = Copy.of_draft(cycle, kind)
        told[kind] = words(block for section in copy.edition.sections for block in section["blocks"])
        assert kind == "annex_iv" or not drafts.draft(cycle, kind).gaps
        assert not any(
            each in told[kind] for each in ("Wilson", "Outcome: None", "have an outcome", "gap of 10")
        )
        assert "<svg" in pdf.html(copy.edition, {}, styled=False) or kind == "datasheet"
    plan = words(block for each in sections(team, "post_market_plan").values() for block in each["blocks"])
    assert "For numbers this is an approximation" in plan and "raises no alert" not in plan
    assert "errors; lower is better" in told["datasheet"]
    assert "Over all items, the mean is" in told["model_card"]
    assert "Weighted to the declared users" in told["fairness_report"]
