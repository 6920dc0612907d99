"""The same data through pages and the API, into documents and live monitoring."""

import io
import sqlite3
import zipfile
from contextlib import closing
from copy import deepcopy
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.utils import timezone

from compliance.desk import retention
from compliance.documents import drafts
from compliance.services import bundles
from experimenter.labels.services import steps
from experimenter.models import Analysis, DatasetVersion, Join, Upload
from experimenter.monitoring.models import Case
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import corrections, intake
from experimenter.services import analyses, datasets, joins, row_files, runs, trained
from fbd_engine import integrity
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import Release
from fbd_engine.services import jobs, tokens
from synthetic.core.generating import Recipe
from synthetic.services import generations, stress
from tests.sources.tables import applicants, check, labels
from tests.sources.test_weights import followed_up, population
from tests.team import STORY, Team

pytestmark = pytest.mark.slow
HIRED = {"grounds": {"sex": "sex"}, "decision": "hired", "favourable": ["yes"]}
PEOPLE = applicants().assign(good=labels(np.arange(4000) // 2 % 3 > 0), points=np.arange(4000) // 2 % 17)
CASES = PEOPLE.drop(columns="sex")
SURVEY = PEOPLE[["applicant", "sex"]].assign(remark=lambda rows: "confided-" + rows["applicant"])


@pytest.fixture(scope="module")
def _planned(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield Team().to_development(scoping={"activities": ["use"], "changes_made": []})
        transaction.set_rollback(True)


@pytest.fixture
def team(_planned, db):
    return deepcopy(_planned)


def csv(frame, name="table.csv"):
    return ContentFile(frame.to_csv(index=False).encode(), name)


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def api(team, user, **token):
    secret = tokens.create_token(actor=user, project=team.project, name="Test", **token)
    return Client(headers={"Authorization": f"Bearer {secret}"})


def confirm_in_pages(team, upload, columns, values, user=None):
    client, address = browser(user or team.owner), team.project.url("columns", upload.pk)
    chosen = client.get(f"{address}?{urlencode({'outcome': ''} | columns, doseq=True)}")
    assert chosen.status_code == 302, chosen.context["form"].errors
    saved = client.post(chosen.url, values)
    assert saved.status_code == 302, saved.context["form"].errors
    team.dataset = DatasetVersion.objects.last()
    return team.dataset


def guarded(team, survey=SURVEY, **columns):
    upload = team.upload(csv(CASES).read())
    joins.add(team.project, upload, actor=team.contributor, file=csv(survey), on="applicant", custody=True)
    team.dataset = datasets.confirm_dataset(
        team.project, upload, actor=team.contributor, columns=HIRED | columns
    )
    return team.dataset


def test_only_the_custodian_lets_a_model_learn_to_guess_the_groups(team):
    dataset = guarded(team, outcome="good", inputs=["points"])
    with pytest.raises(InputError, match="Only the custodian can start"):
        runs.start_run(team.project, dataset, actor=team.owner, learner="logistic", method="score_correction")
    with pytest.raises(InputError, match="The plan does not allow"):
        runs.start_run(
            team.project, dataset, actor=team.contributor, learner="logistic", method="score_correction"
        )


def approved(team):
    team.nominate(team.run())
    team.answer(**STORY["answers"]["development"])
    for blocker in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, blocker.key)
    team.approve(Phase.DEVELOPMENT)


def released(team):
    approved(team)
    team.document().approve(Phase.DEPLOYMENT)
    team.release()


def live(team):
    return Series.of(Release.objects.last()).together()


def documents(team):
    client = browser(team.auditor)
    return " ".join(client.get(team.project.url("draft", key)).text for key in drafts.due(team.cycle))


def test_some_rows_of_a_table_of_totals_go_from_the_pages_to_monitoring(team):
    totals = pd.DataFrame(
        {"office": ["Lyon", "Lyon", "Paris"], "sex": ["F", "M", "F"], "all": [4000, 5000, 700]}
    )
    totals["hires"] = [2000, 2500, 1]
    columns = {"ground_sex": "sex", "count": "all", "selected": "hires", "where": ["office"]}
    confirm_in_pages(team, team.upload(csv(totals).read()), columns, {"where_0": ["Lyon"]})
    steps.declare_as_collected(
        team.project, team.dataset, actor=team.owner, decided_by="HR", reason="A report."
    )
    released(team)
    rows = team.nominated.audit.rows
    assert (team.nominated.verdict, rows.people, rows.excluded) == ("pass", 9000, {"not kept": 1})
    assert "Only the 2 of 3 rows where “office” is “Lyon” were kept" in documents(team)
    page = browser(team.auditor).get(team.project.url("run", team.nominated.pk)).text
    assert "Only the 2 of 3 rows" in page.partition("<main")[2].partition("<details")[0]

    with pytest.raises(InputError, match="row of totals"):
        team.feed(id="case")
    batch = team.batch(totals.assign(hires=[1990, 2500, 1]))
    assert (batch.receipt["decisions"], live(team).n, live(team).verdict) == (9000, 9000, "pass")
    corrections.correct(batch, actor=team.owner, reason="It was a draft.")
    assert live(team) is None
    team.feed(every_row=True)
    assert team.batch(totals).receipt["decisions"] == 9700


def test_a_weighted_follow_up_is_judged_disclosed_and_monitored_with_later_outcomes(team):
    frame = followed_up(population(4000, hired=(0.7, 0.7)), "no", 0.25).drop(columns="day")
    columns = {"ground_sex": "sex", "decision": "hired", "outcome": "good", "weight": "w", "unknown": "on"}
    values = {"favourable": ["yes"], "favourable_decision": ["yes"]}
    dataset = confirm_in_pages(team, team.upload(csv(frame).read()), columns, values)
    with pytest.raises(InputError, match="cannot use a sampling weight"):
        team.run(learner="logistic")
    with pytest.raises(InputError, match="cannot use a sampling weight"):
        analyses.start_profile(team.project, dataset, actor=team.owner)
    jobs.perform_now((audited := analyses.start_audit(team.project, dataset, actor=team.owner)).job)
    page = browser(team.owner).get(team.project.url("analysis", audited.pk)).text
    assert "weighted by “w”" in page and "Profile the data" not in page
    released(team)
    shown = documents(team)
    assert ("weighted by “w”" in shown, "counted, but not compared" in shown) == (True, True)

    team.feed(id="case")
    frame["case"] = np.arange(len(frame))
    with pytest.raises(InputError, match="no column “w”"):
        team.batch(frame.drop(columns="w"))
    team.batch(frame.drop(columns="good"))
    team.send(frame[["case", "good"]], kind="outcomes")
    tested, seen = (each.groupings[0].groups[0].rates["tpr"] for each in (team.nominated.audit, live(team)))
    assert (seen.value, seen.low) == pytest.approx((tested.value, tested.low))


def test_probabilities_go_through_the_pages_and_never_pass_in_tests_or_in_service(team):
    frame = CASES.assign(p=np.arange(4000) % 2 * 0.8 + 0.1)
    columns = {"ground_sex": "", "decision": "hired", "sources": ["p"], "probable": "sex"}
    confirm_in_pages(
        team, team.upload(csv(frame).read()), columns, {"favourable_decision": ["yes"], "probable_0": "Men"}
    )
    assert list(team.dataset.summary["groups"].values()) == [[["Men", 2000], ["other", 2000]]]
    released(team)
    assert [doubt.key for doubt in team.nominated.audit.doubts] == ["probable_groups"]
    assert "linear" in browser(team.auditor).get(team.project.url("run", team.nominated.pk)).text
    assert "only if the probabilities are accurate" in documents(team)
    team.batch(frame)
    assert (live(team).verdict, live(team).doubts[0].key) == ("inconclusive", "probable_groups")


def test_a_join_through_the_api_gives_a_run_that_reproduces(team):
    client, upload = api(team, team.owner), team.upload(csv(CASES).read())
    address = team.project.url("api-joins", upload.pk)
    assert (
        "same “applicant”" in client.post(address, {"file": csv(SURVEY.iloc[[0, 0]]), "on": "applicant"}).text
    )
    assert client.post(address, {"file": csv(SURVEY[:3900]), "on": "applicant"}).json()["matched"] == 3900
    body = HIRED | {"upload": str(upload.pk), "unknown": "apart", "where": {"office": ["Lyon", "Lille"]}}
    made = client.post(team.project.url("api-datasets"), body, content_type="application/json").json()
    assert (made["join"]["columns"], "remark" in made["inputs"]) == (["sex", "remark"], False)
    run = team.run(DatasetVersion.objects.get(pk=made["id"]))
    again = analyses.reproduce(team.project, run, actor=team.owner)
    jobs.perform_now(again.job)
    assert (run.audit.rows.matched, Analysis.objects.get().result.content["reproduced"]) == (3900, True)


def test_only_the_custodian_sees_the_group_file_and_a_purge_keeps_results_and_approvals(team):
    upload, custodian = team.upload(csv(CASES).read()), browser(team.contributor)
    given = {"file": csv(SURVEY, "survey.csv"), "on": "applicant", "custody": "on"}
    assert custodian.post(team.project.url("join", upload.pk), given).status_code == 302
    with pytest.raises(PermissionDenied, match="custodian"):
        datasets.confirm_dataset(team.project, upload, actor=team.owner, columns=HIRED)
    columns = {"ground_sex": "sex", "decision": "hired", "outcome": "good"}
    values = {"favourable": ["yes"], "favourable_decision": ["yes"], "inputs": ["points"]}
    dataset = confirm_in_pages(team, upload, columns, values, team.contributor)
    approved(team)

    url, join = team.project.url, Join.objects.get()
    assert b"confided-A7" in custodian.get(url("raw-file", join.pk)).getvalue()
    for user in (team.owner, team.reviewer, team.officer, team.admin):
        assert browser(user).get(url("raw-file", join.pk)).status_code in (403, 404)
    assert api(team, team.owner).get(url("api-raw-file", join.pk)).status_code == 403
    owner = browser(team.owner)
    with pytest.raises(Blocked, match="would give away"):
        row_files.weights(dataset, actor=team.owner)
    for address in (url("rows", dataset.pk), url("columns", upload.pk), url("raw-file", upload.pk)):
        shown = owner.get(address).getvalue()
        assert (b"A7" in shown, b"confided" in shown, b">F<" in shown, b",F" in shown) == (
            True,
            False,
            False,
            False,
        )
    assert (
        owner.get(f"{url('values', upload.pk)}?{urlencode(columns | {'ground_sex': 'remark'})}").status_code
        == 302
    )
    with pytest.raises(Blocked, match="custodian"):
        stress.scenario_rows(team.project, actor=team.owner, every_dial=True)
    with pytest.raises(InputError, match="custodian"):
        generations.start_generation(
            team.project, actor=team.owner, recipe=Recipe("faithful", 100, 0), source=dataset
        )
    with zipfile.ZipFile(io.BytesIO(bundles.export(team.project, actor=team.owner))) as bundle:
        assert not any(b"confided" in bundle.read(name) for name in bundle.namelist())
    assert (
        "Only its custodian, The contributor, may see its rows" in owner.get(url("dataset", dataset.pk)).text
    )

    gone = retention.purge(team.project, [join.pk], actor=team.officer, reason="The bias was looked for.")
    assert (gone.files, team.gate(Phase.DEVELOPMENT).is_approved) == ([join], True)
    assert check(team.nominated.audit.public())["verdict"] == "pass"
    assert (
        owner.get(url("run", team.nominated.pk)).status_code
        == owner.get(url("rows", dataset.pk)).status_code
        == 200
    )
    assert custodian.get(url("raw-file", join.pk)).status_code == 409
    assert integrity.check_files(team.project) == []
    team.document().approve(Phase.DEPLOYMENT)
    assert Series.of(team.release()).baseline.groups == {"sex": [("F", 2000), ("M", 2000)]}


def test_a_model_that_reads_the_group_shows_nobodys_and_tops_up_nothing(team):
    team = Team("Hiring").to_development(attribute_in_decisions="known")
    guarded(team, outcome="good", inputs=["points"])
    run = team.run(learner="logistic", method="group_cutoffs")
    assert trained.case_of(run, 2, actor=team.owner) == {"points": "0", "sex": ""}
    with pytest.raises(Blocked, match="custodian"):
        generations.start_top_up(team.project, run, actor=team.owner, group="F", rows=100)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"inputs": ["sex"]}, "can only give groups"),
        ({"id": "remark"}, "can only give groups"),
        ({"grounds": {"sex": "remark"}}, "A group of “remark” has fewer than 5"),
        (
            {
                "given": ["points"],
                "bands": {"points": [16]},
                "where": {"applicant": [f"A{n}" for n in range(60)]},
            },
            "share one value of “points”",
        ),
    ],
)
def test_a_custodian_cannot_choose_columns_that_give_people_away(team, columns, words):
    with pytest.raises(InputError, match=words):
        guarded(team, **columns)


def test_live_decisions_get_their_groups_from_a_custodians_table_which_takes_them_when_purged(team):
    upload = guarded(team).upload
    released(team)
    team.feed(id="applicant")
    later, survey = (rows.assign(applicant="B" + rows["applicant"]) for rows in (CASES, SURVEY))
    join = joins.add(
        team.project,
        upload,
        actor=team.contributor,
        file=csv(survey),
        on="applicant",
        custody=True,
        live=True,
    )

    def send(rows, actor):
        return intake.receive(team.project, actor=actor, file=csv(rows), day=timezone.localdate()).batch

    with pytest.raises(PermissionDenied, match="custodian"):
        send(later, team.owner)
    with pytest.raises(InputError, match="give them away"):
        send(later[:3], team.contributor)
    batch = send(later, team.contributor)
    assert [group.n for group in live(team).groupings[0].groups] == [2000, 2000]
    with pytest.raises(PermissionDenied, match="custodian"):
        send(later[:1].assign(sex="F"), team.owner)
    assert batch in retention.purge(team.project, [join.pk], actor=team.owner, reason="It is due.").files
    assert (Case.objects.count(), live(team).n) == (0, 4000)


def test_a_query_is_stored_like_an_upload_by_those_named_and_its_address_is_kept_nowhere(
    team, tmp_path, monkeypatch
):
    with closing(sqlite3.connect(path := tmp_path / "never-shown.db")) as database:
        PEOPLE.to_sql("applicants", database, index=False)
    monkeypatch.setenv("FBD_SQL_HR_URL", f"sqlite:///{path}")
    monkeypatch.setenv("FBD_SQL_HR_USERS", "auditor, owner")
    url, asked = team.project.url, {"connection": "hr", "query": "SELECT sex, hired FROM applicants"}
    assert "Query a database" not in browser(team.contributor).get(url("upload")).text
    assert api(team, team.contributor).post(url("api-uploads"), asked).json()["field"] == "connection"
    refused = browser(team.owner).post(url("upload"), asked | {"query": "SELECT pay FROM applicants"})
    assert ("no such column: pay" in refused.text, "never-shown" in refused.text) == (True, False)
    assert browser(team.owner).post(url("upload"), asked).status_code == 302
    team.dataset = datasets.confirm_dataset(
        team.project, Upload.objects.get(), actor=team.owner, columns=HIRED
    )
    released(team)
    assert "from the connection “hr”, by this query: SELECT sex, hired" in str(team.dataset.notes[0])

    asked["day"] = str(timezone.localdate())
    assert api(team, team.owner, ingest_only=True).post(url("api-batches"), asked).status_code == 400
    assert api(team, team.owner).post(url("api-batches"), asked).json()["receipt"]["decisions"] == 4000
    with zipfile.ZipFile(io.BytesIO(bundles.export(team.project, actor=team.owner))) as bundle:
        everything = b"".join(map(bundle.read, bundle.namelist()))
    assert (everything.count(b'"query.run"') >= 2, b"never-shown" in everything) == (True, False)


def test_a_stress_test_that_cannot_be_made_needs_a_waiver_and_one_on_some_rows_runs(team):
    team = Team("Hiring").to_development()
    for prepare, words in (
        (lambda: guarded(team), "custodian"),
        (lambda: team.data(csv(PEOPLE.assign(w=2)).read(), HIRED | {"weight": "w"}), "sampling weights"),
    ):
        team.nominate(team.run(prepare()))
        found = team.check(Phase.DEVELOPMENT, "stress")
        assert (found.needs_waiver, words in found.message) == (True, True)
    some = team.data(csv(PEOPLE).read(), HIRED | {"where": {"office": ["Lyon"]}, "inputs": []})
    team.nominate(team.run(some))
    assert team.stress().verdict
    made = generations.start_generation(
        team.project, actor=team.owner, recipe=Recipe("faithful", 200, 0), source=some
    )
    jobs.perform_now(made.job)
    assert set(datasets.shaped(DatasetVersion.objects.last()).frame["office"]) == {"Lyon"}
    assert DatasetVersion.objects.last().upload.generated


def test_with_no_group_data_a_provider_adopts_a_plan_that_offers_routes_and_still_owes_a_test(team):
    provider = Team("Hiring").to_development(grounds_with_data=[])
    shown = browser(provider.owner).get(provider.project.url("plan")).text
    assert all(route in shown for route in ("voluntary survey", "Use totals", "probabilities", "Test pairs"))
    blockers = {each.key: each.waivable for each in provider.gate(Phase.DEVELOPMENT).blockers}
    assert (blockers["data"], blockers["run"]) == (False, False)
