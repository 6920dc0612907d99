"""Quick audits, profiles and reproductions in an installation."""

from io import BytesIO

import pytest
from django.core.files.base import ContentFile

from compliance.documents.drafts import draft
from experimenter.models import RunResult, Upload
from experimenter.services import analyses, datasets
from fbd_engine import integrity
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import say
from fbd_engine.core.phases import Phase
from fbd_engine.models import Project
from fbd_engine.services import jobs, ledger, projects, tokens
from tests.team import COLUMNS, table
from tests.test_api import Api


def finished(analysis):
    jobs.perform_now(analysis.job)
    return type(analysis).objects.get(pk=analysis.pk)


def test_a_quick_audit_that_becomes_a_project_is_disclosed_as_coming_before_the_plan(team):
    upload = analyses.begin_quick_audit(
        actor=team.owner, file=ContentFile(table(0.2, 0.6), name="first-look.csv")
    )
    team.project = upload.cycle.project
    dataset = datasets.confirm_dataset(team.project, upload, actor=team.owner, columns=COLUMNS)
    assert (
        finished(
            analyses.start_audit(team.project, dataset, actor=team.owner, limits={"demographic_parity": 0.1})
        ).verdict
        == "fail"
    )
    projects.rename_project(team.project, actor=team.owner, name="Cards")
    projects.set_member(team.project, actor=team.owner, username="reviewer", role="reviewer")
    with pytest.raises(Blocked, match="a project now"):
        team.upload(table(), purpose="quick")
    with pytest.raises(InputError, match="Results already exist"):
        team.to_risk().assess().adopt()
    team.adopt(reason="The limit is the suggested one.")
    team.approve(Phase.RISK)
    team.develop().approve(Phase.DEVELOPMENT)
    told = " ".join(draft(team.cycle).content["summary"]["disclosures"])
    assert all(words in told for words in ("quick audit of first-look.csv", "before the plan", "40.0 points"))
    assert integrity.check_project(team.project)[1] == []


def test_a_failed_upload_leaves_no_project_record_or_file(team, settings, monkeypatch):
    with pytest.raises(InputError):
        analyses.begin_quick_audit(actor=team.owner, file=ContentFile(table() + b"\nragged", name="bad.csv"))
    assert Project.objects.count() == 1

    def full_disk(*_, **__):
        raise OSError("No space left on device")

    team.to_development()
    monkeypatch.setattr(ledger, "log", full_disk)
    with pytest.raises(OSError, match="No space"):
        team.upload(table())
    assert (Upload.objects.count(), list((settings.MEDIA_ROOT / str(team.project.pk)).glob("*"))) == (0, [])


def test_a_trained_run_is_reproduced_and_a_result_edited_in_the_database_is_not(team):
    run = team.to_development().run(team.data(), learner="boosting", method="reweighing", seed=7)
    assert finished(analyses.reproduce(team.project, run, actor=team.reviewer)).result.content["reproduced"]
    content = run.result.content
    content["audit"]["overall"]["accuracy"]["value"] = 0.123
    RunResult.objects.update(content=content)
    (difference,) = finished(analyses.reproduce(team.project, run, actor=team.reviewer)).result.content[
        "differences"
    ]
    assert "overall.accuracy.value was 0.123" in say(difference)


def test_looking_at_the_data_lapses_no_approval(team):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    finished(analyses.start_profile(team.project, team.dataset, actor=team.owner))
    outcomes = finished(
        analyses.start_audit(team.project, team.dataset, actor=team.owner, outcomes_only=True)
    )
    assert "The “Female” group had the favourable outcome 67% of the time" in outcomes.report().headline
    assert team.gate(Phase.DEPLOYMENT).is_approved


def test_a_model_can_be_trained_on_a_table_of_counts_with_renamed_groups(team):
    rows = [
        f"{sex},{repaid},{job},{400 if (repaid == 'yes') == (job == 'a') else 100}"
        for sex in "FM"
        for repaid in ("yes", "no")
        for job in "ab"
    ]
    columns = COLUMNS | {"decision": None, "count": "n", "rename": {"sex": {"F": "Female"}}}
    dataset = team.to_development().data("\n".join(["sex,repaid,job,n", *rows]).encode(), columns)
    audit = team.run(dataset, learner="logistic").result.content["audit"]
    assert [(each["values"]["sex"], each["n"]) for each in audit["groupings"][0]["groups"]] == [
        ("Female", 300),
        ("M", 300),
    ]
    assert audit["overall"]["accuracy"]["value"] == pytest.approx(0.8, abs=0.05)


def test_a_quick_audit_and_a_profile_can_be_made_and_exported_through_the_api(team):
    created = Api(tokens.create_token(actor=team.owner, project=None, name="Script")).post(
        name="A look", quick=True
    )
    api = Api(created["token"], created["slug"])
    upload = api.upload(b"Loans\n" + table(0.3, 0.6), purpose="quick")
    assert api.get(f"uploads/{upload}/preview/")["columns"][0] == "sex"
    assert api.get(f"uploads/{upload}/preview/?skip_lines=2&header=false")["columns"][0] == "column_1"
    dataset = api.post("datasets/", upload=upload, reference={"sex": "Male"}, **COLUMNS)["id"]

    def result(path, **body):
        started = api.post(path, **body)
        api.finish(started["job"])
        return started["id"], api.get(f"analyses/{started['id']}/")["result"]

    key, audited = result("audits/", dataset=dataset, limits={"impact_ratio": 0.8})
    assert audited["audit"]["verdict"] == "fail"
    assert BytesIO(api.get(f"analyses/{key}/tables.csv")).read().count(b"\n") == 3
    assert result(f"analyses/{key}/reproduction/")[1]["reproduced"]
    profiled = result("profiles/", dataset=dataset, population={"sex": {"Female": 0.6}})[1]
    assert profiled["representation"][0]["groups"][0]["standing"] == "under"
    assert "secret-" not in str([audited, profiled])


def test_the_form_of_values_starts_from_the_last_version_and_confirms_it_unchanged(team, client):
    columns = COLUMNS | {"favourable_decision": ["yes"], "words": {"good_decision": "approved"}}
    dataset = team.to_development().data(columns=columns)
    client.force_login(team.owner)
    address = (
        team.project.url("values", dataset.upload_id) + "?outcome=repaid&decision=approved&ground_sex=sex"
    )
    form = client.get(address).context["form"]
    shown = {field.name: field.value() for field in form if field.value()}
    assert shown["good_decision"] == "approved" and "bad_decision" not in shown
    assert shown["favourable"] == ["yes"]
    assert client.post(address, shown).url == team.project.url("dataset", dataset.pk)
