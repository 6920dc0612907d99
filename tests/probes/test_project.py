"""Probes in a project, through the services, the pages and the API."""

import io
from datetime import timedelta
from unittest import mock

import pandas as pd
import pytest
from django.utils import timezone

from compliance.desk import retention
from compliance.documents import drafts
from experimenter.monitoring import responsibility, shipping
from experimenter.monitoring import selectors as monitoring
from fbd_engine import integrity
from fbd_engine.core import blocks
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditPayload, Job
from fbd_engine.services import jobs
from synthetic.probes import selectors
from synthetic.probes.models import KeptReply, Probe
from synthetic.probes.services import asking, preparing, watching
from synthetic.selectors import corrections, gate_test
from tests.endpoints.double import Reply
from tests.probes import PROMPT, SWAPS, Screener, biased, cases, even, needs_telling
from tests.probes.project import WORDINGS, Screening, file_of

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


@pytest.fixture
def server():
    with Screener(needs_telling) as server:
        yield server


@pytest.fixture
def screening(server):
    return Screening().to_probing(server.url)


def written(team, kind):
    sections = drafts.draft(team.cycle, kind).content["sections"]
    return " ".join(
        line for section in sections for block in section["blocks"] for line in blocks.lines(block)
    )


def test_a_prompt_is_chosen_on_some_cases_and_judged_on_others_then_reworded(server):
    screening = Screening().to_probing(server.url, scoping={})
    first = screening.ask(screening.prepare(PROMPT))
    assert screening.judged(first).verdict == "fail"
    server.says = lambda prompt: "Yes" if "Be kind" in prompt else needs_telling(prompt)
    server.calls.clear()
    compared = preparing.prepare_comparison(
        screening.project, first, actor=screening.owner, prompts=[f"Be kind. {PROMPT}"], hide=True
    )
    assert not server.calls
    result = screening.ask(compared)
    assert [tried.verdict for tried in result.found.tried] == ["fail", "inconclusive", "pass"]
    assert (result.found.chosen, len(server.calls), compared.outlined.calls) == (2, 480, 480)
    chosen_on, judged_on = (
        {prompt.split("? ")[1] for prompt in part} for part in (server.prompts[:360], server.prompts[360:])
    )
    assert len(judged_on) == 60 and chosen_on.isdisjoint(judged_on)
    screening.put_forward(result)
    assert (screening.nominated.verdict, screening.nominated.audit.rows.used) == ("pass", 120)
    assert screening.check(Phase.DEVELOPMENT, "stress").status == "missing"
    screening.reword()
    assert gate_test(screening.cycle).verdict == "pass" and not screening.gate(Phase.DEVELOPMENT).blockers
    card = written(screening, "model_card")
    assert result.prompt.sha256 in card and "hidden in service too" in card and "Interview" not in card


def test_a_wording_that_failed_cannot_be_left_behind(screening):
    screening.put_forward(screening.ask(screening.prepare(count=60)))
    with pytest.raises(InputError, match="same words as the tested prompt"):
        screening.reword([WORDINGS[0], WORDINGS[0].replace("?", "!")])
    with pytest.raises(InputError, match="at least 2 more"):
        screening.reword(WORDINGS[:1])
    screening.reword([WORDINGS[0], PROMPT])
    # Nor by a new run of the same prompt.
    screening.put_forward(screening.ask(screening.prepare(count=61))).reword(WORDINGS)
    test = gate_test(screening.cycle)
    assert (test.verdict, len(test.result.findings.sweeps[0].points)) == ("fail", 5)
    assert "Under wording 2, parity within pairs fails" in test.summary
    assert {correction.status for correction in corrections(screening.cycle)} == {"open"}


def test_a_probe_that_stopped_goes_on_and_a_purge_takes_all_its_text(screening, server, client):
    probe, start = screening.prepare(count=40), {"actor": screening.owner, "calls": 80}
    with pytest.raises(InputError, match="takes 80 calls"):
        asking.send(screening.project, probe, actor=screening.owner, calls=8)
    server.says = lambda prompt: "Yes, <i>fine</i>" if len(server.calls) <= 20 else Reply(status=400)
    with pytest.raises(Blocked, match="status 400"):
        screening.ask(probe)
    job, add = asking.send(screening.project, probe, **start), asking._Rows.add

    def cancel_midway(rows, key, reply):
        add(rows, key, reply)
        if KeptReply.objects.count() == 40:
            jobs.cancel(job, actor=screening.owner)

    server.says = lambda prompt: "=No <i>" if "merit 1" in prompt else "Yes, <i>fine</i>"
    with mock.patch.object(asking._Rows, "add", cancel_midway), pytest.raises(Blocked, match="Cancelled"):
        jobs.perform_now(job)
    kept = KeptReply.objects.count()
    server.calls.clear()
    result = screening.ask(probe)
    assert 40 <= kept <= 44 and len(server.calls) == 80 - kept and not KeptReply.objects.exists()
    run = screening.judged(result)

    def shown(person):
        client.force_login(person)
        return client.get(probe.url).content.decode()

    assert "Applicant" not in shown(screening.auditor) and "&lt;i&gt;" in shown(screening.owner)
    assert b",'=No" in client.get(screening.project.url("probe-table", probe.pk)).getvalue()
    assert not AuditPayload.objects.filter(text__contains="has merit").exists()
    retention.purge(screening.project, [probe.pk], actor=screening.owner, reason="Served its purpose.")
    assert [bool(each.purge) for each in retention.stored(screening.project)] == [True] * 3
    assert "Applicant" not in shown(screening.owner) and run.verdict == "inconclusive"
    assert integrity.check_project(screening.project)[1] == []


def test_a_deployer_downloads_the_pairs_and_uploads_the_replies_through_the_api(client):
    team = Screening().to_probing()
    client.force_login(team.owner)
    given = {"model_name": "Bought", "prompt": PROMPT, "read": "number", "cutoff": 5, "repeats": 1}
    tables = {"cases": file_of(cases(60)), "swap": file_of(SWAPS.rename(columns={"sex": "Sex"}))}
    made = client.post(team.project.url("api-probes"), given | tables).json()
    address = team.project.url("api-probe", made["id"])
    asked = pd.read_csv(io.BytesIO(client.get(f"{address}table/").getvalue()))
    assert (made["outline"]["calls"], list(asked)) == (120, ["question", "prompt", "reply"])
    answered = asked.assign(reply=["7/10" if biased(prompt) == "Yes." else "2" for prompt in asked["prompt"]])
    assert "has no row" in client.post(address, {"file": file_of(answered[1:])}).json()["detail"]
    assert client.post(address, {"file": file_of(answered[::-1])}).status_code == 202
    jobs.perform_now(Probe.objects.get().job)
    run = team.judged(Probe.objects.get().result)
    assert (run.verdict, run.audit.deciding("paired_parity")[1].value) == ("fail", pytest.approx(0.3))
    assert client.get(address).json()["run"] == str(run.pk)
    following = {"kind": "compare", "hide": True}
    compared = client.post(f"{address}follow-ups/", following, content_type="application/json")
    assert (compared.status_code, compared.json()["outline"]["calls"]) == (201, 240)


def test_starter_cvs_are_marked_as_generated(screening):
    probe = screening.prepare("{job} {cv} {name}", cases=None, swap=None, starter_swap="poland")
    assert probe.outlined.generated and probe.outlined.grounds == {"sex": "sex"}
    with pytest.raises(InputError, match="vary no ground that the plan tests"):
        screening.prepare("{job} {cv} {sentence}", cases=None, swap=None, starter_swap="religion")


def test_the_schedule_repeats_the_released_probe_and_raises_alerts(screening, server):
    release = screening.to_service()
    assert "“screener” at “Hosted”" in str(screening.check(Phase.DEVELOPMENT, "probe").message)
    assert release.manifest["probe"]["record"] == str(Probe.objects.first().pk)
    assert "in 120 calls that send its cases out" in written(screening, "post_market_plan")

    assert responsibility.schedule(screening.project, release).startswith("The probe is repeated every week")

    def alerts_after(days):
        with mock.patch.object(timezone, "now", return_value=timezone.now() + timedelta(days=days)):
            watching.repeat_due()
            watching.repeat_due()
            for job in Job.objects.filter(kind="probe", state="queued"):
                jobs.perform(jobs.claim(job.pk))
        return [(alert.kind, alert.key) for alert in monitoring.alerts(screening.project)]

    server.calls.clear()
    assert alerts_after(0) == [] and len(server.calls) == 120 and shipping.ask(screening.project).ok
    assert screening.check(Phase.MONITORING, "limit.paired_parity").status == "pass"
    server.says, server.model = (lambda _prompt: "Yes"), "screener-2"
    changed = [("drift", "model screener-2"), ("drift", "doubt could_not_fail")]
    assert alerts_after(7) == changed
    server.says = biased
    assert alerts_after(14) == [*changed, ("fairness", "probe")] and not shipping.ask(screening.project).ok
    server.says = even
    alerts_after(21)
    screening.decide("continue")
    assert screening.check(Phase.REEVALUATION, "batches").status == "fail"
    server.says = lambda _prompt: Reply(status=401)
    assert alerts_after(90)[-1][0] == "silence"
    assert selectors.probes(screening.project).filter(purpose="repeat").count() == 5
