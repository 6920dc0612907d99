"""What every analysis of a gap must do, and the page on which each has a section."""

import json

import pytest

from experimenter import why
from experimenter.core.reports.analyses import ANALYSES, analysis_of
from experimenter.models import Analysis
from experimenter.services import analyses
from fbd_engine.core import blocks, markup, terminal
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.services import jobs
from tests.editing.tabs import Tab, signed_in
from tests.team import table
from tests.words import visible

every_analysis = pytest.mark.parametrize("kind", ANALYSES)


@pytest.fixture
def run(team):
    """Of a model that is trained here, which every analysis can explain."""
    return team.to_development().run(team.data(table(0.3, 0.6, size=400)), learner="logistic")


def explained(team, record, kind):
    started = analyses.explain(team.project, record, actor=team.owner, kind=kind)
    jobs.perform_now(started.job)
    return Analysis.objects.get(pk=started.pk)


def test_each_analysis_has_a_section_and_a_kind_of_record():
    assert list(why.SECTIONS) == list(ANALYSES) and set(ANALYSES) <= set(Analysis.Kind.values)


@every_analysis
def test_a_result_is_typed_holds_no_row_reproduces_and_can_be_shown_anywhere(team, run, kind):
    made, method = explained(team, run, kind), analysis_of(kind)
    result = method.result.model_validate(made.result.content)
    assert result.stored() == made.result.content
    assert "secret-" not in json.dumps(result.public(), allow_nan=False)
    shown = method.present(result, {"sex": {"Female": "<b>Women"}})
    assert terminal.render(shown) and "<b>" not in markup.Markup(on_screen=True).render(shown)
    assert json.loads(json.dumps(blocks.flat(shown), allow_nan=False))

    again = analyses.reproduce(team.project, made, actor=team.owner)
    jobs.perform_now(again.job)
    assert Analysis.objects.get(pk=again.pk).result.content["reproduced"]
    assert analyses.explain(team.project, run, actor=team.owner, kind=kind) == made
    client = signed_in(team.auditor)
    for record in (made, again):
        assert client.get(team.project.url("analysis", record.pk)).status_code == 200
    assert client.get(team.project.url("api-analysis", made.pk)).json()["result"] == result.public()


@every_analysis
def test_an_analysis_either_explains_recorded_decisions_or_says_why_not(team, kind):
    audit = analyses.start_audit(
        team.project, team.to_development().data(table(0.3, 0.6, 200)), actor=team.owner
    )
    with pytest.raises(Blocked, match="Only a finished run or audit"):
        analyses.explain(team.project, audit, actor=team.owner, kind=kind)
    jobs.perform_now(audit.job)
    audit = Analysis.objects.get(pk=audit.pk)
    if obstacle := why.obstacle(audit, kind):
        with pytest.raises(Blocked):
            explained(team, audit, kind)
        assert str(obstacle) in Tab(signed_in(team.owner), team.project.url("why-analysis", audit.pk)).text
    else:
        assert explained(team, audit, kind).blocks()


def test_a_failed_result_has_one_link_to_a_short_page_with_every_section(team, run):
    client, failed = signed_in(team.owner), team.run()
    address = team.project.url("why-run", failed.pk)
    links = Tab(client, team.project.url("run", failed.pk)).page.xpath(f"//a[@href='{address}']")
    assert failed.verdict == "fail" and [link.text for link in links] == ["Why is there a gap?"]

    address = team.project.url("why-run", run.pk)
    for kind in ANALYSES:
        assert client.post(address, {"kind": kind}).status_code == 302
        job = Analysis.objects.get(kind=kind).job
        jobs.perform_now(job)
        assert job.link == address
    assert Tab(client, address).page.xpath("//main//section/@id") == list(ANALYSES)
    assert not visible.faults(client.get(address))
    assert [each["kind"] for each in client.get(team.project.url("api-why-run", run.pk)).json()] == list(
        ANALYSES
    )
    with pytest.raises(InputError, match="The kind must be"):
        analyses.explain(team.project, run, actor=team.owner, kind="audit")
