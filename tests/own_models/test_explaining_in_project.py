"""From a decision's id, or a run's row, to the letter."""

import io

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from pypdf import PdfReader

from compliance.explanations import services
from experimenter.services import own_models
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent
from tests.editing.tabs import Tab, signed_in
from tests.own_models import EXAMPLES, NEW
from tests.team.base import STORY

COLUMNS = {"grounds": {"sex": "group"}, "outcome": "repaid", "favourable": ["yes"]}
OWN_WORDS = {"human_part": "A clerk read it.", "appeal": "Write to us.", "sender": "Example Bank"}


def released(team):
    """A LightGBM model is in service. Gives its live decisions, of which the last was overruled."""
    example = EXAMPLES["lightgbm"]()
    team.to_development(scoping={"activities": ["use"], "changes_made": []})
    team.data(NEW.to_csv(index=False).encode(), COLUMNS)
    file = ContentFile(example.source, "model.txt")
    team.release_run = team.run(
        pipeline=own_models.add(team.project, actor=team.owner, file=file, favourable_class=["1"])
    )
    team.nominate(team.release_run)
    team.answer(**STORY["answers"]["development"])
    team.withstand()
    for check in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, check.key)
    team.approve(Phase.DEVELOPMENT)
    team.document().approve(Phase.DEPLOYMENT)
    team.release()
    approved = example.expected >= 0.5
    approved[-1] = ~approved[-1]
    live = NEW.assign(case=[f"A-{n}" for n in range(len(NEW))], decision=np.where(approved, "yes", "no"))
    team.feed(
        id="case", decision="decision", favourable_decision=["yes"], unfavourable_decision=["no"], score=""
    )
    # Written otherwise than the tested rows were.
    team.batch(live.to_csv(index=False, sep=";", decimal=",").encode())
    services.record(team.project, actor=team.owner, person="Zora Quill", received=timezone.localdate())
    return live


@pytest.mark.slow
def test_a_live_decision_is_explained_and_fills_in_the_letter(team):
    live, client = released(team), signed_in(team.contributor)
    refused = live[live["decision"] == "no"].dropna().iloc[0]

    def post(name, *arguments, who=client, **body):
        return who.post(team.project.url(name, *arguments), body, content_type="application/json")

    run, row = team.release_run.pk, int(refused.name) + 1
    by_id, by_row = (
        post("api-explain-decision", id=refused["case"]).json(),
        post("api-explain-row", run, row=row).json(),
    )
    assert by_id["score"] == by_row["score"] == pytest.approx(EXAMPLES["lightgbm"]().expected[row - 1])
    assert (by_id["reproduced"], by_row["reproduced"], by_id["protected"]) == (True, False, ["group"])
    assert "opposite was recorded" in post("api-explain-decision", id=live["case"].iloc[-1]).json()["detail"]
    assert post("api-explain-decision", id="A-none").json()["field"] == "id"
    assert post("api-explain-row", run, row=row, request=1).json()["field"] == "confirmed"
    assert post("api-explain-decision", who=signed_in(team.auditor), id=refused["case"]).status_code == 403
    assert (
        post("api-explain-decision", who=signed_in(team.reviewer), id=refused["case"], request=1).status_code
        == 403
    )
    assert post("api-explain-inputs", run, fixed={"group": False}).status_code == 400

    said = {"fixed": {"debt": True, "district": True}, "names": {"income": "Your <b>pay</b>"}}
    assert post("api-explain-inputs", run, **said).status_code == 200
    services.change(team.project, 1, actor=team.owner, decision="We refused your loan.", **OWN_WORDS)
    address = team.project.url("explain-decision")
    page = client.post(address, {"id": refused["case"]}).content.decode()
    assert "<svg" in page and "Your &lt;b&gt;pay" in page and "<b>pay" not in page
    assert client.post(address, {"id": refused["case"], "request": 1, "fill": "yes"}).status_code == 302
    [letter] = PdfReader(io.BytesIO(client.get(team.project.url("explanation-letter", 1)).getvalue())).pages
    text = " ".join(letter.extract_text().split())
    for words in (
        "We refused your loan.",
        "out of 100",
        "against you",
        "if “Your <b>pay</b>” had been",
        "“group”",
    ):
        assert words in text
    assert "clear them first" in post("api-explain-decision", id=refused["case"], request=1).json()["detail"]
    assert "Explain one decision" in Tab(client, team.project.url("phase", Phase.MONITORING)).text
    assert not any(refused["case"] in str(vars(event)) for event in AuditEvent.objects.all())


@pytest.mark.slow
def test_a_model_trained_here_does_not_explain_the_decisions_of_an_earlier_system(team):
    team.to_development().data()
    services.record(team.project, actor=team.owner, person="Zora Quill", received=timezone.localdate())
    client = signed_in(team.owner)

    def post(run, **body):
        return client.post(team.project.url("api-explain-row", run.pk), body, content_type="application/json")

    trained = team.run(learner="logistic")
    assert post(trained, row=1).json()["warning_keys"] == ["explaining.other_system"]
    assert post(trained, row=1, request=1, confirmed=True).status_code == 409
    assert "Add the model itself" in post(team.run(), row=1).json()["detail"]
