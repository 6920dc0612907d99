"""Nothing that is stored or digested depends on the language in which it was done."""

import json
from types import SimpleNamespace

import pandas as pd
import pytest
from django.apps import apps

from compliance.models import Document
from experimenter.core.monitoring.findings import finding_of
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import evaluate, observe
from fairbridge import selectors
from fairbridge.services import cycles, plans
from fbd_engine import events, gates
from fbd_engine.core import language
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import AuditEvent
from fbd_engine.services import reviews
from tests.editing.tabs import signed_in
from tests.languages.conftest import MARK
from tests.team import Team
from tests.test_cases import TYPED, check_page

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


def translated_fields():
    """Of every row of every table but the documents', which are in one language each."""
    return {
        f"{model.__name__}.{name}: …{text[: text.index(MARK) + 1][-120:]}"
        for model in apps.get_models()
        if model is not Document
        for row in model._base_manager.values()
        for name, value in row.items()
        if MARK in (text := json.dumps(value, default=str, ensure_ascii=False).replace("\\\\u0436", MARK))
    }


def digests(team):
    return [gates.gate(team.cycle, phase).digest for phase in Phase]


def test_a_project_played_in_another_language_stores_english_and_stays_approved(marking):
    with language.speaking("de"):
        team = Team().to_deployment(scoping={"activities": ["use"], "changes_made": []}).document()
        key, duty = selectors.duties(team.cycle)[0]["key"], {"owner": "Legal", "note": "Soon."}
        planned = duty | {"status": "planned", "day": team.cycle.today}
        plans.update_tasks(team.project, actor=team.owner, updates={key: planned})
        team.waive(Phase.DEPLOYMENT, "duties")
        reviews.comment(team.project, Phase.SCOPING, actor=team.reviewer, text="Seen.", about="class")
        team.approve(Phase.DEPLOYMENT)
        team.release()
        assert all(MARK in check.label for phase in Phase for check in gates.gate(team.cycle, phase).checks)
        told = events.in_words(AuditEvent.objects.filter(chain=team.project.pk, action="answer.given"))
        assert all(f"{MARK}” with" in each.sentence for each in told)
        assert cycles.update_on_offer(team.cycle) is None
        in_german = digests(team)
    assert translated_fields() == set()
    assert digests(team) == in_german
    assert all(gates.gate(team.cycle, phase).is_approved for phase in BEFORE_RELEASE)
    assert gates.is_released(team.cycle)


def test_what_a_form_proposes_in_another_language_is_stored_in_the_packs_words(marking):
    team = Team()
    team.owner.language = "de"
    team.owner.save()
    tab = check_page(team)
    assert MARK in str(tab.values["purpose"]) and MARK in str(tab.values["_people"])
    assert tab.save(**TYPED) == 302, tab.problems
    risk = selectors.risks(team.cycle)[0]
    assert risk.title + MARK in signed_in(team.owner).get(team.project.url("risks")).text
    assert translated_fields() == set()


def test_a_finding_that_monitoring_stores_names_its_bands_in_no_language():
    frame = pd.DataFrame({"age": [20, 60] * 200, "decision": ["no", "yes"] * 200})
    roles = Roles.of(
        {"sensitive": ["age"], "bands": {"age": [40]}, "decision": "decision", "favourable": ["yes"]}
    )
    result = evaluate(observe(frame, roles), {"demographic_parity": 0.1})
    terms = SimpleNamespace(group_names={}, label=str)
    with language.speaking("de"):
        stored = finding_of(result, "demographic_parity", terms)
        assert "under 40" not in str(stored.finding)
    assert stored == finding_of(result, "demographic_parity", terms)
