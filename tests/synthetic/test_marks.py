"""Generated rows say so, and are known again. Real rows are not taken for them."""

import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from django.core.files.base import ContentFile

from experimenter.core import tables
from experimenter.core.models.loading import loads
from experimenter.core.tables import marks
from experimenter.forms.runs import ComparisonForm, RunForm
from experimenter.services import analyses, datasets, trained
from fbd_engine import cli
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import tokens
from synthetic.core import synthesize
from synthetic.core.generating import Recipe
from synthetic.services import generations
from tests.synthetic.test_generator import ROLES, applicants
from tests.synthetic.test_project import finished, generated_rows
from tests.synthetic.test_sweeps import people
from tests.team.base import COLUMNS

SOURCE = applicants(1500).drop(columns=["email", "ref"])
MADE = synthesize(SOURCE, **ROLES, rows=1500).frame


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def workbook(frame):
    buffer = BytesIO()
    frame.to_excel(buffer, index=False)
    return buffer.getvalue()


def read(data):
    return tables.parse(BytesIO(data), tables.Layout()).frame


def is_copy(data, made=MADE, source=SOURCE):
    return marks.repeats_rows(read(data), read(csv(made)), None if source is None else read(csv(source)))


@pytest.mark.parametrize(
    "saved",
    [
        lambda: csv(MADE, sep=";", decimal=",", date_format="%d.%m.%Y", float_format="%.2f"),
        lambda: csv(MADE.sort_values("test").iloc[:, ::-1]),
        lambda: workbook(MADE),
        lambda: csv(MADE.sample(40, random_state=0)),
        lambda: csv(MADE[MADE["sex"] == "F"].drop(columns=["town", "applied"])),
        lambda: csv(MADE.rename(columns={"sex": "SEX", "hired": "outcome"}).assign(note="checked")),
        lambda: csv(pd.concat([SOURCE, MADE.head(150)])),
    ],
    ids=["dialect", "order", "workbook", "subset", "fewer columns", "renamed", "among real rows"],
)
def test_a_copy_that_was_saved_again_is_recognised(saved):
    assert is_copy(saved())


@pytest.mark.parametrize("rows", [200, 20_000])
@pytest.mark.parametrize(
    "columns", [list(SOURCE), ["sex", "origin", "hired"], ["sex", "origin", "test", "hours", "hired"]]
)
def test_neither_the_source_nor_other_real_people_are_taken_for_a_copy(columns, rows):
    source = SOURCE[columns]
    made = synthesize(source, **ROLES, rows=rows).frame
    for real in (source, source.head(rows), source.head(60)):
        assert not is_copy(csv(real), made, source)
    for seed, size in enumerate((50, rows, 5000), start=1):
        assert not is_copy(csv(applicants(size, seed)[columns]), made, None)


def test_a_table_with_few_kinds_of_row_is_recognised_only_as_a_whole():
    source = people(2000)
    made = synthesize(source, sensitive=["sex"], outcome="repaid", favourable=["yes"]).frame
    assert is_copy(csv(made.sample(frac=1, random_state=0), sep="\t"), made, source)
    assert not is_copy(csv(made.head(500)), made, source) and not is_copy(csv(source), made, source)


def test_the_command_keeps_the_columns_unless_asked_to_mark_and_an_audit_reads_the_mark(tmp_path, capsys):
    out = tmp_path / "rows.csv"
    roles = ["--sensitive", "sex", "--outcome", "panel_verdict", "--favourable", "suitable"]
    for flags in ([], ["--mark"]):
        cli.main(["synthesize", "--scenario", "hiring", "--rows", "200", "--out", str(out), *flags])
        assert ("generated_data" in pd.read_csv(out)) == bool(flags)
        capsys.readouterr()
        cli.main(["audit", str(out), *roles])
        assert ("holds generated rows" in capsys.readouterr().err) == bool(flags)


def loans(rows=1200, seed=0):
    savings = np.random.default_rng(seed).integers(100_000, size=rows) / 10
    debts = np.random.default_rng(seed + 50).integers(900, size=rows)
    return people(rows).drop(columns="job").assign(savings=savings, debts=debts)


def upload(team, data, project=None, **options):
    file = ContentFile(data, name="cases.csv")
    return datasets.upload_file(project or team.project, actor=team.owner, file=file, **options)


def confirmed(team, data, **options):
    return datasets.confirm_dataset(
        team.project, upload(team, data, **options), actor=team.owner, columns=COLUMNS
    )


def quick(actor, data):
    return analyses.begin_quick_audit(actor=actor, file=ContentFile(data, name="cases.csv"))


@pytest.fixture
def made(team):
    source = team.to_development().data(csv(loans()))
    recipe = Recipe("faithful", 1200)
    return finished(
        team, generations.start_generation(team.project, actor=team.owner, source=source, recipe=recipe)
    )


def test_a_download_says_what_it_is_and_stays_known_without_its_mark(team, made, client):
    client.force_login(team.owner)
    response = client.get(team.project.url("generated-rows", made.generation_id))
    assert "cases-faithful-generated-data.csv" in response["Content-Disposition"]
    rows = pd.read_csv(BytesIO(response.getvalue()))
    assert list(rows) == [*loans(), "generated_data"] and set(rows["generated_data"]) == {"yes"}

    disguised = csv(rows.drop(columns="generated_data").sample(600, random_state=0), sep=";", decimal=",")
    again = confirmed(team, disguised)
    assert again.upload.recognised_by == "generator" and quick(team.owner, disguised).generated
    page = client.get(team.project.url("dataset", again.pk)).text
    assert "rows that the generator made" in page and "These rows are real" not in page
    for dataset in (again, made.dataset):
        with pytest.raises(Blocked, match="known to be generated"):
            datasets.unmark(team.project, dataset, actor=team.owner, reason="Trust me.")
    team.nominate(team.run(again))
    assert team.check(Phase.DEVELOPMENT, "real_rows").status == "not_computable"
    assert generated_rows(team)["Tested on generated rows"].endswith("(seed 0)")

    # Somebody who cannot see the project learns nothing about its rows, but the mark itself travels.
    assert not quick(team.outsider, disguised).generated
    assert quick(team.outsider, workbook(rows)).recognised_by == "column"
    assert (
        not upload(team, csv(loans(), sep=";")).generated and not upload(team, csv(loans(seed=1))).generated
    )


def test_the_api_gives_the_sources_columns_unless_asked_to_mark(team, made, client):
    secret = tokens.create_token(actor=team.owner, name="script", project=team.project)
    address, headers = (
        team.project.url("api-generated-rows", made.generation_id),
        {"Authorization": f"Bearer {secret}"},
    )
    plain, marked = (client.get(address + query, headers=headers) for query in ("", "?marked=true"))
    assert list(read(plain.getvalue())) == list(loans()) and "generated-data" in plain["Content-Disposition"]
    assert marks.has_mark(read(marked.getvalue()))


def test_exports_and_models_say_so_only_if_they_come_from_generated_rows(team, made, client):
    client.force_login(team.owner)
    for dataset, is_generated in ((made.dataset, True), (made.generation.source, False)):
        run = team.run(dataset, learner="logistic")
        model = client.get(team.project.url("model", run.pk))
        table, book = (client.get(team.project.url("export-run", run.pk, kind)) for kind in ("csv", "xlsx"))
        scored = trained.score_file(run, ContentFile(csv(loans(seed=2))), actor=team.owner)
        for response in (model, table, book, scored):
            assert ("generated-data." in response["Content-Disposition"]) == is_generated
        saved, decided = model.getvalue(), scored.getvalue()
        assert ("generated data" in " ".join(json.loads(saved)["notes"])) == is_generated and loads(saved)
        *sheets, summary = pd.read_excel(BytesIO(book.getvalue()), sheet_name=None).values()
        assert ("These rows are generated data" in summary.to_csv()) == is_generated
        assert {"generated_data" in frame for frame in (read(table.getvalue()), *sheets)} == {is_generated}
        assert ("model_from_generated_data" in read(decided)) == is_generated
        # Real people do not become generated by being scored.
        assert not upload(team, decided).generated


@pytest.mark.parametrize("form", [RunForm, ComparisonForm])
def test_a_generated_table_is_never_preselected(team, form):
    generated = confirmed(team.to_development(), csv(loans()), generated=True)
    assert "dataset" not in form(team.cycle).initial
    real = confirmed(team, csv(loans(seed=1)))
    confirmed(team, csv(loans(seed=2)), generated=True)
    assert form(team.cycle).initial["dataset"] == str(real.pk)
    assert form(team.cycle, initial={"dataset": str(generated.pk)}).initial["dataset"] == str(generated.pk)


def test_a_mistaken_tick_stays_in_its_project_and_is_undone_with_a_reason(team, client):
    data = csv(loans())
    ticked = confirmed(team.to_development(), data, generated=True)
    before = team.run(ticked)
    assert not quick(team.owner, data).generated
    assert upload(team, csv(loans().iloc[::-1], sep=";")).recognised_by == "ticked_file"

    client.force_login(team.owner)
    address = team.project.url("unmark", ticked.pk)
    assert address in client.get(team.project.url("dataset", ticked.pk)).text
    with pytest.raises(InputError):
        datasets.unmark(team.project, ticked, actor=team.owner, reason=" ")
    assert (
        "From the March ledger."
        in client.post(address, {"reason": "From the March ledger."}, follow=True).text
    )
    with pytest.raises(Blocked, match="latest version"):
        datasets.unmark(team.project, ticked, actor=team.owner, reason="Again.")
    with pytest.raises(Blocked, match="newer version"):
        team.nominate(before)

    (cleared,) = RunForm(team.cycle).datasets.values()
    assert (cleared.version, cleared.upload.generated, cleared.upload.sha256) == (
        2,
        False,
        ticked.upload.sha256,
    )
    team.nominate(team.run(cleared))
    assert "real_rows" not in [check.key for check in team.gate(Phase.DEVELOPMENT).checks]
    assert generated_rows(team)["Marked as generated, then declared real"].endswith("From the March ledger.")
    assert not upload(team, data).generated and not upload(team, csv(loans(), sep=";")).generated


def test_rows_that_came_marked_from_elsewhere_stay_known_in_the_project(team):
    confirmed(team.to_development(), csv(marks.marked(loans())))
    assert upload(team, csv(loans().head(300))).generated and not upload(team, csv(loans(seed=1))).generated


def test_ids_like_the_generators_are_a_guess_that_a_reason_can_undo(team):
    data = csv(loans().assign(file=[f"GEN-2024-{number:06}" for number in range(1200)]))
    guessed = confirmed(team.to_development(), data)
    assert guessed.upload.recognised_by == "ids"
    datasets.unmark(team.project, guessed, actor=team.owner, reason="GEN is our Genoa branch.")
    assert not upload(team, data).generated
    assert not upload(team, data.replace(b"GEN-2024-", b"GEN-")).generated
