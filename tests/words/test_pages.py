"""In a language of wide letters, English that is left on a page was not marked for translation."""

import re
from functools import cache

import lxml.html
import pytest
import yaml

from experimenter.services import analyses
from fbd_engine.core.phases import Phase
from fbd_engine.models import User
from fbd_engine.services import jobs
from tests.numeric import project as speech
from tests.test_access import addresses_in
from tests.words import source

RESULT_PAGES = (
    "run",
    "analysis",
    "comparison",
    "dataset",
    "rater-audit",
    "curation",
    "generation",
    "stress-test",
    "period",
    "alert",
    "since-release",
    "release-page",
)
_ENGLISH = re.compile(r"(?<![\w-])[A-Za-z][a-z']*(?:,? [a-z']+\b)+")


@cache
def not_ours():
    """What the people in these tests type, and what the rule packs say. Neither belongs in a catalogue."""
    packs = [yaml.safe_load(path.read_text()) for path in (source.ROOT / "fairbridge/packs").rglob("*.yaml")]
    typed = ["compliance/example/**/*.yaml"]
    typed += ["tests/team/*.py", "tests/routes/*.py", "tests/labels/support.py"]
    files = [path.read_text() for pattern in typed for path in source.ROOT.glob(pattern)]
    return " ".join(f"{packs} {' '.join(files)}".replace("\\'", "'").split()).lower()


def _is_quoted(phrase):
    """From a pack or a person, or a list of such words."""
    return all(part in not_ours() for part in re.split(", | and ", phrase.lower()))


def unmarked(client, address):
    response = client.get(address)
    assert response.status_code == 200, address
    main = lxml.html.fromstring(response.content).get_element_by_id("main")
    assert re.search("[ａ-ｚ]", main.text_content())
    texts = main.xpath(".//text()[not(ancestor::code or ancestor::pre)] | .//@aria-label | .//@title")
    phrases = [phrase for text in texts for phrase in _ENGLISH.findall(" ".join(text.split()))]
    # The names of people and of groups are labels, in any language.
    names = [*map(str, User.objects.all()), "to under", "age under"]
    return sorted({phrase for phrase in phrases if not _is_quoted(phrase) and phrase not in names})


def finished(analysis):
    jobs.perform_now(analysis.job)
    return analysis.cycle.project.url("analysis", analysis.pk)


def test_no_sentence_is_unmarked_on_the_pages_of_results_about_decisions(team, client, request):
    team.to_deployment(scoping={"activities": ["use"], "changes_made": []}).document()
    team.approve(Phase.DEPLOYMENT)
    team.issue()
    team.release()
    addresses = addresses_in(team)
    pages = {name: addresses[name] for name in RESULT_PAGES} | {
        "recorded": team.project.url("run", team.nominated.pk),
        "mitigated": team.project.url("run", team.run(learner="logistic", method="reweighing").pk),
        "profile": finished(analyses.start_profile(team.project, team.dataset, actor=team.owner)),
        "reproduction": finished(analyses.reproduce(team.project, team.nominated, actor=team.owner)),
    }
    client.force_login(team.owner)
    # Only now, so that a sentence that was stored in English is found too.
    request.getfixturevalue("pseudo_language")
    left = {name: unmarked(client, address) for name, address in pages.items()}
    assert not any(left.values()), "\n".join(f"{name}: {words}" for name, words in left.items() if words)


def test_no_sentence_is_unmarked_on_the_page_of_a_result_about_numbers(team, client, request):
    run = speech.developing(team).run(team.data(speech.results(), speech.COLUMNS))
    client.force_login(team.owner)
    request.getfixturevalue("pseudo_language")
    assert not unmarked(client, team.project.url("run", run.pk))


@pytest.mark.usefixtures("pseudo_language")
def test_a_sentence_that_is_not_marked_is_found(team, client, monkeypatch):
    run = team.to_development().run(team.data())
    monkeypatch.setattr(
        "experimenter.core.reports.phrases.finding", lambda check: "Nobody marked these words."
    )
    client.force_login(team.owner)
    assert "Nobody marked these words" in unmarked(client, team.project.url("run", run.pk))
