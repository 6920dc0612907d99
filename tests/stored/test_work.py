"""The work that a release stored stands as it did, shows the same figures, and can be carried on.

Each project is visited in a process of its own. To choose one: pytest tests/stored -m "" -k ranking
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from fbd_engine.core.messages import AREAS, message
from synthetic.core import synthesize
from tests.installation import Installation
from tests.release.comparing import assert_kept
from tests.release.snapshots import read
from tests.stored.visit import EXAMPLE, figures_in, lost, masked, visit

HERE = Path(__file__).parent
#: These run in the quick suite. Between them they hold a trained model, approvals and issued documents.
QUICK = ("unissued", "loans")
#: A message's key, its stored form, or a sentence with a place left unfilled.
RAW = re.compile(
    rf"\b(?:{'|'.join(AREAS)})\.(?!csv)[a-z_.]+"
    r"""|\{\w+[^{} ]*\}|%\(\w+\)|\b[A-Z]\w+\(\w+=|\bkey=|\{['"]\w+['"]:"""
)
#: Run 3 comes from a comparison, the alert is resolved, and the batches have other names. The demo is a new
#: project, so it has the newest packs' words for questions and their options.
STORY_DIFFERS = (
    r"\[2\]\.comparison |\[6\]\[0\]\.(state|resolution) |\[7\]\[\d\]\.name "
    r"|\[4\]\S+\.answers\.\w+\.answer |\[8\]\.answers\."
)
#: Numbers and rankings can now be stressed and monitored, where a release said that they could not.
NOW_WATCHED = (
    r"\S+ was 'stated', and is now 'evidenced'|\.feed/ was 409"
    r"|\.gates\.monitoring\S+ was 'not_computable', and is now 'missing'"
)


def _project(path):
    slug = path.name.removesuffix(".json.xz")
    return pytest.param(
        path, id=f"{path.parent.name}-{slug}", marks=[] if slug in QUICK else pytest.mark.slow
    )


class Stored:
    """One project, with what its release said of it."""

    def __init__(self, path, once):
        self.slug, self.once = path.name.removesuffix(".json.xz"), once
        self.name = f"{path.parent.name}-{self.slug}"
        self.recorded = json.loads(read(path))
        self.gained = [NOW_WATCHED] if self.name in ("0.1.0-work-numbers", "0.1.0-work-ranking") else []

    def upgraded(self):
        """The data folder after its migrations, which take too long to repeat for each project in it."""

        def make(site):
            shutil.unpack_archive(HERE / self.recorded["archive"], site.data)
            visit(site, "open", self.slug, self.recorded["time"])

        return self.once(re.sub(r"\W", "-", self.recorded["archive"]), make)[0] / "data"

    def seen(self, what, *arguments):
        def make(site):
            shutil.copytree(self.upgraded(), site.data)
            return visit(site, what, self.slug, self.recorded["time"], *arguments)

        return self.once(f"{self.name}-{what}", make)

    def then_and_now(self, part):
        return self.recorded["work"][part], self.seen("work")[1][part]


@pytest.fixture(params=[_project(path) for path in sorted(HERE.glob("*-work/*.json.xz"))])
def stored(request, once):
    return Stored(request.param, once)


def test_approvals_and_issued_documents_stay_current(stored):
    then, now = stored.then_and_now("standing")
    for phase, gate in then["gates"].items():
        if gate["state"] != "approved":
            # Until it is approved, a gate names the drafts in their present wording.
            then["gates"][phase], now["gates"][phase] = masked([gate, now["gates"][phase]])
            for side in (then["gates"][phase], now["gates"][phase]):
                side["changes"] = [found for found in side["changes"] if "document." not in found["key"]]
    assert_kept(then, now, corrected="|".join(stored.gained))


def test_api_gives_the_same_results(stored):
    # Newer rule packs are on offer.
    assert_kept(
        *stored.then_and_now("results"), corrected="|".join([r"\.since-release/\.law\.", *stored.gained])
    )


def test_drafts_are_as_complete_and_print_the_same_figures(stored):
    then, now = stored.then_and_now("drafts")
    for path, draft in then.items():
        assert not lost(draft.pop("figures"), now[path]["figures"]), path
    assert_kept(then, now, corrected="|".join(stored.gained))


def test_runs_and_audits_reproduce(stored):
    then, now = stored.then_and_now("reproductions")
    assert {path: result["differences"] for path, result in now.items()} == {path: [] for path in then}
    assert all(result["reproduced"] for result in now.values())


def test_work_goes_on_as_it_would_have_and_then_verifies(stored):
    then, now = stored.then_and_now("new_batch")
    if stored.slug == "breached":
        # The candidate approves everybody in the new batch, which no longer earns a pass.
        (shadow,) = then["periods/"][3]["figures"]["shadows"].values()
        for judged in (shadow["candidate"], shadow["candidate"]["groupings"][0]["checks"][0]):
            judged["verdict"] = "inconclusive"
    assert_kept(then, now)
    assert_kept(*stored.then_and_now("issuing"))
    assert stored.slug in [project["slug"] for project in Installation(stored.seen("work")[0]).verifies()]


@pytest.mark.slow
def test_pages_show_the_same_figures_in_words(stored):
    then = stored.recorded["pages"]
    _folder, now = stored.seen("open", *then)
    assert [address for address in then if now[address] is None] == []
    # The plan in full has a page of its own, to which its phase leads.
    home = f"/projects/{stored.slug}/"
    if f"{home}plan/" in now:
        now[f"{home}phases/risk-assessment/"] += now[f"{home}plan/"]
    gone = {address: lost(then[address], figures_in(now[address])) for address in then}
    raw = {address: RAW.findall(now[address]) for address in then}
    assert {address: shown for address, shown in raw.items() if shown} == {}
    assert {address: figures for address, figures in gone.items() if figures} == {}


def test_a_message_that_was_not_put_into_words_is_recognised():
    said = message("audit.small_group", group="F")
    assert all(RAW.search(raw) for raw in (said.key, repr(said), str(said.stored()), "A gap of {gap:.1%}."))


@pytest.mark.parametrize("path", sorted(HERE.glob("*-work/demo.xz")), ids=lambda path: path.parent.name)
def test_demo_comes_to_the_same_figures(path, demo, uninstalled):
    shutil.copytree(demo.data, uninstalled.data)
    then, now = json.loads(read(path)), visit(uninstalled, "figures", EXAMPLE, "now")
    # The same rows are uploaded as ordinary data, so a comparison stands where their generation did.
    generation, comparison = then.pop(3), now.pop(3)
    assert comparison["title"].startswith("Comparison 1")
    assert_kept(generation["report"], masked(synthesize(scenario="credit", rows=40_000, seed=3).to_dict()))
    # The rise in income was the last of three alerts, and now leads the only one.
    assert len(now[6][0]["figures"]["causes"]) == len(then[6])
    then[6] = [then[6][-1] | {"number": 1}]
    assert_kept(then, now, corrected=STORY_DIFFERS)
