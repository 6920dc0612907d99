"""The plan, the quick audit and the exports fit the harm, and name it as the person meets it."""

from copy import deepcopy
from io import BytesIO

import pandas as pd
import pytest
from django.core.files.base import ContentFile

from experimenter import downloads
from experimenter.core import audit
from experimenter.core.public.results import content_of
from experimenter.core.reports import exports, junit
from experimenter.core.reports.handout import Handout
from experimenter.models import Analysis, DatasetVersion
from experimenter.services import analyses
from fairbridge import selectors
from fairbridge.core import loading
from fairbridge.core.rulebook import Rulebook
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import tokens
from tests.team import COLUMNS, Team, table
from tests.test_api import Api

FRAUD = {"intervention": "punitive", "share_picked": "few", "label_source": "selective"}


@pytest.mark.parametrize(
    ("answers", "women", "men", "verdict"),
    [
        (FRAUD, 0.938, 0.991, "fail"),
        (FRAUD, 0.95, 0.95, "pass"),
        ({"intervention": "scarce", "share_picked": "few"}, 0.01, 0.08, "fail"),
        ({"intervention": "scarce", "share_picked": "few"}, 0.05, 0.05, "pass"),
        ({"share_picked": "most"}, 0.92, 0.99, "fail"),
    ],
)
def test_the_plan_as_offered_can_fail_and_can_pass_on_a_rare_decision(team, answers, women, men, verdict):
    team.to_development(**answers)
    columns = {"grounds": {"sex": "sex"}, "decision": "approved", "favourable_decision": ["yes"]}
    assert team.run(team.data(table(women, men, size=6000), columns)).verdict == verdict


def test_a_multiple_is_entered_shown_and_loosened_as_one(team, client):
    team.to_risk().assess(**FRAUD)
    client.force_login(team.owner)
    page = client.get(address := team.project.url("plan"))
    for words in ("At most 1.25 times as often", "1.25 is a convention", "decisions: highest ratio allowed"):
        assert words in page.text
    shown = {field.name: field.value() for field in page.context["form"] if field.value()}
    assert "must be above 1" in client.post(address, shown | {"limit_adverse_ratio": 0.8}).text
    assert "looser than the suggested 1.25" in client.post(address, shown | {"limit_adverse_ratio": 2}).text
    stricter = {"limit_adverse_ratio": 1.1, "limit_refusal_difference": 0.02}
    assert client.post(address, shown | stricter).status_code == 302
    assert "At most 1.1 times as often" in client.get(address).text
    team.approve(Phase.RISK)
    checks = team.run(team.data()).audit.checks
    limits = {check.metric: check.limit for check in checks if check.limit}
    assert limits == {"adverse_ratio": 1.1, "refusal_difference": 0.02}


def quick(team, client, data, **posted):
    upload = analyses.begin_quick_audit(actor=team.owner, file=ContentFile(data, name="flags.csv"))
    client.force_login(team.owner)
    address = (
        upload.cycle.project.url("values", upload.pk) + "?outcome=&decision=approved&sensitive=sex&id=name"
    )
    form = client.get(address).context["form"]
    shown = {field.name: field.value() for field in form if field.value()}
    return client.post(address, shown | {"favourable_decision": ["yes"]} | posted)


@pytest.mark.parametrize(
    ("rates", "posted", "limits"),
    [
        ((0.938, 0.991), {}, {"adverse_ratio": 1.25}),
        ((0.01, 0.08), {}, {"impact_ratio": 0.8}),
        ((0.4, 0.5), {}, {"demographic_parity": 0.1}),
        ((0.4, 0.5), {"metric": "adverse_ratio"}, {"adverse_ratio": 1.25}),
        ((0.4, 0.5), {"metric": "adverse_ratio", "limit": 2}, {"adverse_ratio": 2}),
        ((0.4, 0.5), {"metric": "none"}, {}),
    ],
)
def test_a_quick_audit_judges_the_metric_that_fits_unless_told_otherwise(team, client, rates, posted, limits):
    assert quick(team, client, table(*rates), **posted).status_code == 302
    started = Analysis.objects.get()
    assert (started.settings["limits"], started.dataset.roles["id"]) == (limits, "name")


@pytest.mark.parametrize(
    ("posted", "said"),
    [({"metric": "adverse_ratio", "limit": 0.1}, "at least 1"), ({"limit": 0.1}, "that your limit is for")],
)
def test_a_quick_audit_refuses_a_limit_that_suits_another_metric(team, client, posted, said):
    assert said in quick(team, client, table(), **posted).text
    assert not Analysis.objects.exists()


def test_propublicas_figure_is_exported_under_what_happened_to_the_person(team, client, shared):
    words = {"good_outcome": "did not reoffend", "bad_outcome": "reoffended"}
    words |= {"good_decision": "cleared", "bad_decision": "flagged"}
    columns = {"grounds": {"sex": "race"}, "outcome": "two_year_recid", "favourable": ["0"], "words": words}
    columns |= {"decision": "score_text", "favourable_decision": ["Low"]}
    run = team.to_development().run(team.data((shared / "data" / "compas.csv").read_bytes(), columns))
    for kind, read in (("csv", pd.read_csv), ("xlsx", pd.read_excel)):
        sent = downloads.tables(team.project, run, kind, actor=team.owner)
        row = read(BytesIO(b"".join(sent))).set_index("group").loc["African-American"]
        flagged = row["Did not reoffend, but flagged (fnr, as a share of those who did not reoffend)"]
        assert flagged == row["fnr"] == pytest.approx(805 / 1795)
        assert row["Reoffended, but cleared (fpr, as a share of those who reoffended)"] == pytest.approx(
            532 / 1901
        )
        assert "In “score_text”, “Low” is favourable." in row["favourable"]


@pytest.mark.parametrize(
    ("roles", "limit", "said"),
    [
        (
            {"decision": "approved", "favourable": ["yes"]},
            "impact_ratio",
            "In “approved”, “yes” is favourable.",
        ),
        ({"value": "income", "lower_is_favourable": True}, "mean_ratio", "A lower “income” is favourable."),
        ({"rank": "place", "top_k": 50}, "top_k_ratio", "A “place” from 1 to 50 is favourable."),
    ],
)
def test_every_file_says_which_value_is_favourable(roles, limit, said, tmp_path):
    frame = pd.read_csv(BytesIO(table())).assign(place=range(1, 2001))
    result = audit(frame, sensitive=["sex"], limits={limit: 0.8}, **roles)
    result.export(tmp_path / "audit.xlsx")
    *coded, summary = pd.read_excel(tmp_path / "audit.xlsx", sheet_name=None).values()
    assert [set(sheet["favourable"]) for sheet in coded] == [{said}, {said}]
    assert said in summary.iloc[:, 0].tolist()
    assert said in junit.report(content_of(result), "audit").decode()


def test_the_export_of_a_trained_model_or_an_older_result_says_so_too(team):
    run = team.to_development().run(team.data(), learner="logistic")
    handout = Handout(run.report(), "Loans", run.created)
    assert "In “repaid”, “yes” is favourable." in exports.export(run.audit, "csv", handout).decode()
    older = run.audit.model_copy(update={"favourable": []})
    assert (
        "“repaid”, favourable: yes."
        in exports.export(older, "csv", handout, roles=run.dataset.as_roles()).decode()
    )


def test_the_api_takes_a_multiple_and_an_id(team):
    team.to_risk().assess(**FRAUD)
    api = Api(tokens.create_token(actor=team.owner, project=team.project, name="Script"), team.project.slug)
    api.post("plans/", limits={"adverse_ratio": 2}, reason="The court allowed it.")
    overrides = selectors.latest_plan(team.cycle).content["overrides"]
    assert overrides == ["The limit for Ratio of harmful decisions is 2, looser than the suggested 1.25."]
    team.approve(Phase.RISK)
    dataset = api.post("datasets/", upload=api.upload(table()), id="name", **COLUMNS)
    assert DatasetVersion.objects.get(pk=dataset["id"]).as_roles().id == "name"


def test_a_cycle_with_older_rules_keeps_its_plan_and_is_told_what_it_lacks(team, client, monkeypatch):
    contents = deepcopy(loading.load().contents)
    pack = next(pack for pack in contents if pack["key"] == "fairness-metrics")
    pack["metrics"] = [
        each | {"label": "Old name"} for each in pack["metrics"] if "adverse" not in each["key"]
    ]
    monkeypatch.setattr(selectors, "installed_rules", lambda: Rulebook(contents))
    older = Team("Older").to_development()
    monkeypatch.undo()
    client.force_login(older.owner)
    assert "See the newer rules" not in client.get(team.project.url("plan")).text
    page = client.get(older.project.url("plan")).text
    assert "See the newer rules" in page and "Old name" not in page
    with pytest.raises(InputError, match="Adopt the newer ones"):
        older.adopt(limits={"adverse_ratio": 1.25})
    assert older.gate(Phase.RISK).is_approved
    assert selectors.latest_plan(older.cycle).metrics[0]["label"] == "Demographic parity"
