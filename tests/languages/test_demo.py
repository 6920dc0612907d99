"""The examples in another language."""

import re
from collections import Counter

import pytest

from compliance import translating
from compliance.example import words
from fbd_engine.core import bands, language
from tests.documents.support import text_of
from tests.documents.test_files import NAMED, archival

#: None of these is a German or a French word.
COMMON = re.compile(
    r"\b(the|and|of|to|is|are|were|with|that|this|which|not|from|by|it|its|has|have|for|under|over|each|"
    r"annex|regulation|example|women|female|male|sex|income|run|rows?|release|owner|yes)\b",
    re.IGNORECASE,
)
#: Names, the names of issued files, and addresses that are reserved for examples.
KEPT = re.compile(
    r"(?i:fair ?-\s?by ?-\s?design)|\S+\.\s?example\b|(?:[a-z]+-\s?)+v\d+\.pdf|\bfbd verify[ \w.-]*"
)
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\(\w+\)[a-z]|<[^<>]*>")


def phrases():
    """The catalogue's English, in runs of three words or more, and with no spaces, since lines wrap."""
    forms = (form for sentence in translating.sentences() for form in sentence.forms)
    runs = (run for form in forms for run in PLACEHOLDER.split(form))
    return {"".join(run.split()): run for run in runs if len(re.findall(r"\b[a-z]{3,}\b", run)) >= 3}


def english_in(text, known):
    # A word that is hyphenated at the end of a line must not be read as two.
    text = re.sub(r"(?<=\w) ?[‐\u00ad-] (?=[a-zà-ÿ])", "", KEPT.sub("", text))
    joined = "".join(text.split())
    return [*COMMON.findall(text), *(run for squeezed, run in known.items() if squeezed in joined)]


def test_english_is_told_from_german():
    known = {"Ordinaryvirtualservers": "Ordinary virtual servers"}
    assert english_in("Fair-by-Design prüft das Kon‐ to: risiko@bank.example", known) == []
    assert english_in("Alter 35 to 55. Ordinary virtual servers", known) == ["to", "Ordinary virtual servers"]


def test_a_story_s_words_are_translated_and_its_options_are_not(monkeypatch):
    monkeypatch.setattr(language, "pgettext", lambda _context, text: f"«{text}»")
    story = words.read(words.FOLDER / "fraud.yaml")
    assert story["project"]["name"] == "«Benefit fraud score (example)»"
    assert story["answers"]["risk"]["system_output"] == "decision"
    columns = words.roles(story["columns"])
    assert columns["grounds"] == {"nationality": "«nationality»"}
    assert columns["group_names"]["«nationality»"]["«national»"] == "«citizens»"
    assert (columns["decision"], columns["words"]["bad_decision"]) == ("«decision»", "«flagged»")


@pytest.mark.parametrize("code", ["de", "fr"])
def test_translating_the_tables_changes_no_figure(code):
    with language.speaking(code):
        assert words.name("Female").casefold() < words.name("Male").casefold()
        for names in words.NAMES.values():
            assert len({words.name(each).casefold() for each in names}) == len(names)


@pytest.mark.slow
@pytest.mark.parametrize("code", ["de", "fr"])
def test_the_example_leaves_no_english_in_any_pdf(installation, code):
    out = installation.folder / "out"
    played = installation.fbd("demo", "--out", out, "--language", code)
    assert played.returncode == 0, played.stderr
    files = sorted(out.glob("*.pdf"))
    verified = installation.fbd("verify", out / "bundle.zip", "--pdf", files[0])
    assert verified.returncode == 0, verified.stdout
    assert archival(files) == dict.fromkeys(NAMED, True)
    known = phrases()
    left = {file.stem: Counter(english_in(text_of(file.read_bytes()), known)) for file in files}
    assert {name: found.most_common(20) for name, found in left.items() if found} == {}


def test_bands_are_shown_in_the_reader_s_language_and_other_labels_are_left_alone(monkeypatch):
    german = {"{low} to under {high}": "{low} bis unter {high}", "{least} and over": "ab {least}"}
    monkeypatch.setattr(bands, "pgettext", lambda _context, text: german.get(text, "unter {high}"))
    groups = ["Men / age 35 to under 55", "debt 0.5 and over / age under 35", "children under 5 yes"]
    assert list(map(bands.with_bands_shown, groups)) == groups
    with language.speaking("de"):
        shown = list(map(bands.with_bands_shown, groups))
    assert shown == ["Men / age 35 bis unter 55", "debt ab 0,5 / age unter 35", "children under 5 yes"]
