"""What a file leaves open is asked in the preview, stored with the dataset, and followed by later files."""

import io

import pandas as pd
from django.core.files.base import ContentFile

from experimenter.models import Analysis
from experimenter.services import analyses, trained
from fbd_engine.services import jobs
from tests.editing.tabs import Tab, signed_in
from tests.team import COLUMNS, table
from tests.words import visible


def preview(team, text):
    upload = analyses.begin_quick_audit(actor=team.owner, file=ContentFile(text.encode(), name="a.csv"))
    return Tab(signed_in(team.owner), upload.cycle.project.url("columns", upload.pk))


def following(tab, **chosen):
    return Tab(tab.client, tab.client.get(tab.address, tab.values | chosen).url)


def groups_found():
    jobs.perform_now(Analysis.objects.get().job)
    return Analysis.objects.get().result.content["audit"]["groupings"][0]["groups"]


def test_an_open_decimal_mark_is_asked_beside_the_columns_and_stored(team):
    tab = preview(team, "sex;pay\n" + "F;41.886\nM;49.770\nF;41.000\nM;49.000\n" * 20)
    assert tab.page.xpath("//select[@name='decimal'][not(ancestor::details)]")
    unsettled = following(tab, sensitive="sex", value="pay")
    assert unsettled.save(direction="higher") == 400 and "Decimal mark" in unsettled.problems
    settled = following(tab, sensitive="sex", value="pay", decimal="comma")
    assert settled.save(direction="higher") == 302, settled.problems
    assert [group["rates"]["mean"]["value"] for group in groups_found()] == [41443, 49385]


def test_marks_and_blanks_are_two_answers_and_dates_of_birth_are_ages(team):
    rows = [f"{day}.01.{year},{mark}" for day in range(10, 20) for year, mark in ((1950, ""), (2000, "X"))]
    tab = following(preview(team, "\n".join(["born,listed", *rows])), sensitive="born", decision="listed")
    assert "(empty) (10 rows)" in tab.text and "At which ages" in tab.text
    assert tab.save(favourable_decision="X", bands_0="60", min_group="") == 302, tab.problems
    assert [group["rates"]["selection_rate"]["value"] for group in groups_found()] == [1, 0]
    dataset = Analysis.objects.get().dataset
    assert dataset.layout["age_on"] == str(dataset.upload.created.date())


def test_the_preview_of_a_wide_table_is_short_and_folds_nothing_that_is_needed(team):
    wide = pd.read_csv(io.BytesIO(table(size=20))).assign(**{f"x{n}": "some words" for n in range(50)})
    tab = preview(team, wide.to_csv(index=False))
    assert len(visible.words(tab.reply.content)) <= visible.MOST_WORDS
    shown = set(tab.page.xpath("//main//*[@name][not(ancestor::details)]/@name"))
    assert {"sensitive", "outcome", "decision", "score", "value", "rank"} <= shown


def test_a_file_with_no_header_is_scored_under_the_datasets_names(team):
    header, rows = table(size=200).split(b"\n", 1)
    columns = COLUMNS | {"decision": "", "layout": {"names": header.decode().split(",")}}
    run = team.to_development().run(team.data(rows, columns), learner="logistic")
    later = ContentFile(b"|A title\n" + rows, name="later.test")
    scored = pd.read_csv(io.BytesIO(trained.score_file(run, later, actor=team.owner).getvalue()))
    assert len(scored) == 400 and (scored["decision"] == scored["repaid"]).mean() > 0.6
