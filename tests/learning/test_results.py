"""A comparison as it is stored, read back and laid out."""

import json
import re

import pytest

from experimenter.core import load_model, mitigate
from experimenter.core.public.results import content_of
from experimenter.core.reports import frontier
from experimenter.core.reports.comparisons import ComparisonReport
from experimenter.core.reports.recommendations import RecommendationReport
from experimenter.core.reports.words import Words
from experimenter.core.training.results import Recommendation
from fbd_engine.core import terminal
from fbd_engine.core.errors import InputError
from fbd_engine.core.markup import Markup
from tests.learning import COLUMNS, planted
from tests.release.comparing import departures
from tests.release.snapshots import RELEASES, read

#: Only the first release stored a comparison in the form in which it printed it.
RELEASED = {
    name: case["observed"]["json"]
    for name, case in json.loads(read(RELEASES[0] / "commands.json.xz")).items()
    if case["arguments"][0] == "mitigate" and "json" in case["observed"]
}


@pytest.fixture(scope="module")
def result():
    frame = planted(4000, groups=3).rename(columns={"hobby": "<b>hobby"})
    return mitigate(
        frame.assign(copy=frame["repaid"]),
        **COLUMNS,
        limits={"demographic_parity": 0.2, "predictive_parity": 0.4},
        learner="logistic",
        methods=["drop_proxies+shared_cutoff", "group_cutoffs", "reject_option", "equalized_odds"],
    )


def test_a_comparison_stores_no_sentence_and_reads_back_the_same(result):
    content = content_of(result)
    stored = json.dumps(content.stored(), separators=(",", ":"), ensure_ascii=False)
    assert set(re.findall(r'"[^"]* [^"]*"', stored)) == {'"group A"', '"group B"', '"group C"'}
    assert Recommendation.model_validate_json(stored) == content


def test_the_json_has_english_sentences_with_their_keys(result):
    _, chain, by_group, skipped, _ = result.to_dict()["candidates"]
    assert chain["label"] == "Removing proxies, then shared cutoff"
    assert by_group["objections"][0] == "needs a person's group in order to decide"
    assert by_group["objection_keys"] == ["training.needs_group", "training.levels_down"]
    assert skipped["reason"] == "Reject option handles 2 groups, and there are 3."
    assert skipped["reason_key"] == "training.too_many_groups"


def test_the_terminal_the_notebook_and_the_page_give_every_candidates_figures(result):
    board = content_of(result)
    page = Markup(on_screen=True).render(ComparisonReport(board, Words(), "Parity").details())
    for shown in (str(result), result._repr_html_(), page):
        for candidate in board.fitted:
            assert f"{candidate.accuracy.value:.2%}" in shown
            assert f"{candidate.gap.value * 100:.1f} points" in shown
        assert "handles 2 groups" in shown and "“copy” is left out" in shown
    assert "&lt;b&gt;hobby" in page and "<b>" not in page + result._repr_html_()


@pytest.mark.parametrize("name", RELEASED)
def test_a_comparison_of_the_first_release_is_read_whole_and_laid_out(name):
    board = Recommendation.model_validate(RELEASED[name])
    assert not list(departures(RELEASED[name], board.public()))
    assert RELEASED[name]["reason"] in terminal.render(RecommendationReport(board).blocks())
    page = ComparisonReport(board, Words(), "Parity").details()
    assert Markup().render(page).count("<circle") == board.tried


def test_the_chart_of_an_issued_document_draws_a_very_poor_candidate_and_leaves_out_an_undefined_one():
    def mark(number, gap, accuracy):
        point = [{"value": gap, "low": gap, "high": gap, "limit": 0.1}, accuracy]
        return {"number": number, "point": point, "on_frontier": True, "recommended": False, "objections": []}

    shown = [mark(1, 0.2, 0.8), mark(2, 0.1, 0.79), mark(3, 0.0, 0.3), mark(4, None, 0.8)]
    drawn = frontier.draw({"shown": shown, "primary": "demographic_parity"})
    assert drawn.count("<circle") == 3 and "↓ 30.00%" in drawn


def test_a_model_file_has_its_notes_as_plain_sentences(result, tmp_path):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    result.model("group_cutoffs").save(first)
    saved = json.loads(first.read_text())
    assert re.match(r"Cutoffs by group: “A” 0\.\d+, “B”", saved["notes"][0])
    load_model(first).save(second)
    assert second.read_bytes() == first.read_bytes()
    first.write_text(json.dumps(saved | {"notes": [{"key": "no.such", "values": {}}]}))
    with pytest.raises(InputError, match="Download it again"):
        load_model(first)
