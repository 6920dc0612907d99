"""Statements, a section at a time."""

from pathlib import Path

import pytest

from compliance import guidance, selectors
from compliance.documents import drafts
from compliance.example import cast
from compliance.example.words import read
from compliance.models import Document, Signature
from compliance.prompts import PROMPTS
from compliance.provider import selectors as provider
from fairbridge.services import plans
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.editing.tabs import Tab, signed_in
from tests.team import Team
from tests.team.base import STORY
from tests.team.deployment import ACCEPTED, without_layout
from tests.words.visible import MOST_WORDS, words


def written(team):
    return {key: statement.text for key, statement in selectors.statements(team.cycle).items()}


def opened(team, query=""):
    return Tab(signed_in(team.owner), team.project.url("statements") + query)


def test_every_statement_has_one_section_what_an_assessor_looks_for_and_an_example():
    sections = guidance.sections(list(PROMPTS))
    assert sorted(key for keys in sections.values() for key in keys) == sorted(PROMPTS)
    for key in PROMPTS:
        guide = guidance.of(key)
        assert guide.looks_for and len(guide.example.split()) >= 10, key
        guidance.refuse_example(PROMPTS[key].draft, key)


@pytest.mark.slow
def test_saving_and_going_on_reaches_every_statement_on_short_pages(team):
    team.to_deployment()
    asked, tab, boxes = drafts.asked(team.cycle, list(drafts.due(team.cycle))), opened(team), []
    while "Save and go on" in tab.text:
        keys = tab.page.xpath("//textarea/@name")
        assert f"{len(boxes)} of {len(asked)} written" in tab.text and len(keys) <= 7
        assert all(guidance.of(key).example in tab.text for key in keys)
        assert len(words(tab.reply.content)) <= MOST_WORDS, keys
        assert tab.save(go_on="", **{key: f"Ours on {key}." for key in keys}) == 302
        boxes += keys
        tab = Tab(tab.client, tab.reply["Location"])
    assert sorted(boxes) == sorted(asked) and written(team) == {key: f"Ours on {key}." for key in asked}
    assert tab.address == team.project.url("phase", Phase.DEPLOYMENT)

    team.state(logs={"text": ""})
    assert "logs" in opened(team).values
    assert "item=logs#id_logs" in tab.client.get(team.project.url("documents")).text
    revising = opened(team, "?item=version")
    revising.save(go_on="")
    assert revising.reply["Location"].endswith("item=interactions")


def test_one_post_can_still_hold_every_section_and_a_refusal_keeps_them_all(team):
    team.to_deployment()
    tab = opened(team)
    sent = {"provider": "Us", "logs": "Kept a year.", "product": "", "product_absent": "on"}
    tab.show(tab.client.post(tab.address, sent))
    assert "Say why" in tab.problems and tab.holds({"logs": "Kept a year."}) and not written(team)
    reply = tab.client.post(tab.address, sent | {"product": "It is software."})
    assert reply["Location"] == team.project.url("phase", Phase.DEPLOYMENT)
    assert written(team) == {"provider": "Us", "logs": "Kept a year.", "product": "It is software."}


def test_an_example_is_refused_however_it_is_pasted(team):
    team.to_deployment()
    example = guidance.of("logs").example
    for key, text in [
        ("logs", example),
        ("logs", f"“{example.upper()}”\n".replace(" ", "  ")),
        ("logs", example.replace("two", "five")),
        ("lifetime", f"Three years. {example} That is all."),
    ]:
        with pytest.raises(InputError, match="made-up examples") as refused:
            team.state(**{key: {"text": text}})
        assert refused.value.field == key
    tab = opened(team, "?item=logs")
    assert tab.save(logs=example, lifetime="Three years.") == 400 and tab.holds({"lifetime": "Three years."})
    assert not written(team)
    team.state(logs={"text": "Each score is logged for two years. Banks download the log as CSV."})


def test_a_suggestion_counts_only_once_it_was_seen_and_saved(team):
    team.to_deployment(scoping={"activities": ["use"], "changes_made": []})
    duty = {"status": "planned", "owner": "Risk", "day": team.cycle.today, "note": "The board can stop it."}
    plans.update_tasks(team.project, actor=team.owner, updates={"duty_report": duty})
    tab, purpose = opened(team), STORY["answers"]["scoping"]["purpose"]
    assert tab.values["processes"][0].startswith(purpose) and tab.holds({"governance": ""})
    assert "It counts once you save it." in tab.text and "0 of" in tab.text
    assert "processes that use the system" in drafts.draft(team.cycle, "fria").gaps

    plans.update_tasks(team.project, actor=team.owner, updates={"duty_report": duty | {"status": "done"}})
    assert tab.save() == 400 and "while your page was open" in tab.problems and not written(team)
    assert tab.save() == 302
    assert written(team).keys() == {"processes", "governance"}
    assert written(team)["governance"] == "The board can stop it."
    assert "It counts once you save it." not in opened(team).text


def test_signing_can_issue_all_that_is_due_and_optional_documents_can_be_issued_with_them(team):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    tab = Tab(signed_in(team.owner), team.project.url("sign-declaration"))
    assert tab.save(**STORY["signature"], confirmed=True, issue="") == 302
    job = team.project.jobs.get(kind="document")
    assert Signature.objects.exists() and str(job.pk) in tab.reply["Location"]
    assert {order["kind"] for order in job.arguments["documents"]} == set(drafts.due(team.cycle))

    jobs.cancel(job, actor=team.owner)
    tab = Tab(tab.client, team.project.url("documents"))
    assert "Also issue: Model card" in tab.text and len(words(tab.reply.content)) <= MOST_WORDS
    assert tab.save(also="model_card") == 302
    with without_layout():
        jobs.perform_now(team.project.jobs.get(kind="document", state="queued"))
    assert set(Document.objects.values_list("kind", flat=True)) == {*drafts.due(team.cycle), "model_card"}


def test_judgements_come_a_few_at_a_time_and_a_refusal_stays_in_view(team):
    team.to_deployment()
    asked = drafts.asked(team.cycle, list(drafts.due(team.cycle)))
    team.state(**{key: {"text": "Ours."} for key in asked}).specify_inputs()
    address, client, pages = team.project.url("assessment"), signed_in(team.owner), 0
    while address == team.project.url("assessment"):
        tab = Tab(client, address)
        assert len(words(tab.reply.content)) <= MOST_WORDS
        boxes = tab.page.xpath("//textarea[not(ancestor::details)]/@name")
        typed = dict.fromkeys(tab.page.xpath("//input[contains(@name, '_by')]/@name"), "Head of risk")
        typed |= dict.fromkeys(boxes, "It holds.") | {
            box.replace("_reason", "_holds"): "yes" for box in boxes
        }
        assert tab.save(go_on="", **typed) == 302, tab.problems
        address, pages = tab.reply["Location"], pages + 1
    assert pages == 2 and all(point.judgement.holds for point in provider.points(team.cycle))

    team.judge(overall=ACCEPTED | {"holds": False})
    tab = Tab(client, team.project.url("assessment"))
    assert "overall_reason" in tab.page.xpath("//textarea[not(ancestor::details)]/@name")


def test_a_buyer_s_and_a_chatbot_s_longest_pages_are_short_enough(team):
    chatbot = Team("Chatbot")
    chatbot.answer(**read(Path(cast.__file__).with_name("chatbot.yaml"))["answers"])
    team.to_development(scoping={"activities": ["use"], "changes_made": []})
    client = signed_in(team.owner)
    for address in (
        chatbot.project.url("short-path"),
        *map(team.project.url, ("supplier", "supplier-papers")),
    ):
        assert 200 < len(words(client.get(address).content)) <= MOST_WORDS, address
