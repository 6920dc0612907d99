"""Each kind of result opens on its verdict, one chart and the next step."""

import lxml.html
from django.core.files.base import ContentFile

from experimenter.models import DatasetVersion
from experimenter.services import analyses, comparisons, datasets
from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.services import tokens
from tests.learning.test_in_project import developing
from tests.results.tables import NAMES, PARITY, crowded, decided
from tests.results.test_files import pages
from tests.team import COLUMNS, table
from tests.test_analyses import finished
from tests.test_api import Api
from tests.words import visible


def opened(client, address):
    """The words in view, of a page that is checked to be short and to have one chart and a next step."""
    html = client.get(address).content
    words = visible.words(html)
    assert len(words) <= visible.MOST_WORDS, address
    assert len(lxml.html.fromstring(html).xpath("//figure[not(ancestor::details)]")) == 1, address
    return " ".join(words)


def quick(team, frame):
    file = ContentFile(frame.to_csv(index=False).encode(), name="cases.csv")
    return analyses.begin_quick_audit(actor=team.owner, file=file)


def test_every_kind_of_result_is_short_until_it_is_unfolded(team, client):
    run = developing(team).run(learner="logistic")
    project, owner = team.project, team.owner
    client.force_login(owner)
    client.post(project.url("profile", run.dataset_id), {"share_0": 70})
    profile = run.dataset.analyses.get()
    comparison = comparisons.start_comparison(
        project, run.dataset, actor=owner, learner="logistic", methods=["reweighing"]
    )
    for address, said in (
        (project.url("run", run.pk), "limit is broken"),
        (finished(comparison).job.link, "Compare other methods"),
        (finished(profile).job.link, "The table has fewer of “sex A” than the population does"),
        (finished(analyses.reproduce(project, run, actor=owner)).job.link, "Reproduced: every figure"),
    ):
        shown = opened(client, address)
        assert said in shown and "Next step" in shown
    what_if = project.url("what-if", run.pk)
    assert "Row 1 gets the decision" in opened(client, what_if)
    case = {field.name: field.value() for field in client.get(what_if).context["form"]}
    poor, rich = (client.post(what_if, case | {"cell_0": income}).text for income in (-9, 9))
    assert "goes against the person" in poor and "in the person&#x27;s favour" in rich
    assert sorted("the decision turns from" in each for each in (poor, rich)) == [False, True]


def test_an_audit_of_many_groups_is_short_and_keeps_its_doubts_in_view(team, client):
    frame, roles = crowded()
    upload = quick(team, frame)
    project, columns = upload.cycle.project, roles | {"grounds": {name: name for name in roles["sensitive"]}}
    dataset = datasets.confirm_dataset(project, upload, actor=team.owner, columns=columns)
    client.force_login(team.owner)
    for limits, said in ((PARITY, "more doubts are about"), ({}, "No limit was set")):
        audit = finished(analyses.start_audit(project, dataset, actor=team.owner, limits=limits))
        assert said in opened(client, audit.job.link)


def test_codes_are_named_in_the_form_which_remembers_them_and_stores_no_name_in_the_result(team, client):
    upload = quick(team, decided(("1", 600, 1000), ("2", 400, 1000)))
    address = upload.cycle.project.url("values", upload.pk) + "?outcome=&decision=approved&sensitive=SEX"
    client.force_login(team.owner)
    typed = {"favourable_decision": "yes", "metric": "fitting", "min_group": 30, "good_decision": "approved"}
    assert "would both be called" in client.post(address, typed | {"name_0_0": "Men", "name_0_1": "men"}).text
    client.post(address, typed | {"name_0_0": "Men", "name_0_1": "Women"})
    dataset = DatasetVersion.objects.get(upload=upload)
    audit = finished(dataset.analyses.get())
    assert "Men were approved 60% of the time, and women 40%." in opened(client, audit.job.link)
    assert dataset.group_names == NAMES and "Women" not in str(audit.result.content)
    assert client.get(address).context["form"]["name_0_1"].value() == "Women"


def test_a_pass_under_a_looser_limit_than_usual_says_so_in_its_headline(team):
    upload = quick(team, decided(("1", 5000, 10000), ("2", 4990, 10000)))
    project = upload.cycle.project
    columns = {"decision": "approved", "favourable_decision": ["yes"], "grounds": {"SEX": "SEX"}}
    dataset = datasets.confirm_dataset(project, upload, actor=team.owner, columns=columns)
    for limits, said in (
        ({"demographic_parity": 0.7}, "looser one than the usual “at most 10 points”."),
        ({"impact_ratio": 0.6}, "looser one than the usual “at least"),
        ({"demographic_parity": 0.1}, "The limit is met."),
        ({"impact_ratio": 0.9}, "The limit is met."),
    ):
        audit = finished(analyses.start_audit(project, dataset, actor=team.owner, limits=limits))
        assert said in audit.report().brief()["text"]


def test_a_failing_run_is_reported_through_the_api_with_no_gate_in_the_way(team):
    team.to_development()
    api = Api(tokens.create_token(actor=team.owner, project=team.project, name="Script"), team.project.slug)
    names = {"sex": {"female": "Women", "Male": "Men"}}
    made = api.post("datasets/", upload=api.upload(table(0.2, 0.6)), group_names=names, **COLUMNS)
    run = team.run(DatasetVersion.objects.get(pk=made["id"]))
    first, second = pages(api.get(f"runs/{run.pk}/report.pdf"))
    assert "Fail Men were given the favourable decision 60% of the time, and women 20%." in first
    assert run.dataset.upload.sha256 in second and "judged by version 1 of the plan" in second


def test_a_ground_with_no_column_says_what_to_do_on_the_page_in_the_list_and_at_the_gate(team, client):
    team.to_risk().assess(grounds_with_data=["sex", "age"]).adopt()
    team.approve(Phase.RISK)
    run = team.run(team.data())
    team.nominate(run)
    client.force_login(team.owner)
    (check,) = [each for each in gates.gate(team.cycle, Phase.DEVELOPMENT).checks if each.key == "grounds"]
    assert run.verdict == "not_computable"
    for shown in (opened(client, team.project.url("run", run.pk)), check.message, run.why_not_computable):
        assert "No column records Age" in shown and "Add such a column" in shown
