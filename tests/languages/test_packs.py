"""The packs' words for a reader, and an organisation's own translations."""

import pytest

from fairbridge import selectors
from fairbridge.core import advise, loading, wording
from fairbridge.core.answers import as_proposed, shown_answer
from fairbridge.core.wording import shown
from fbd_engine.core import language
from tests.languages.conftest import MARK

PACK = """\
format: 1
key: acme
version: "1"
title: Acme's policy
rules:
  - {key: acme_warning, says: Ask the works council., source: Acme policy, then: {warning: plan}}
"""
GERMAN = "translations:\n  de:\n    Ask the works council.: Fragen Sie den Betriebsrat.\n"


@pytest.fixture
def pack(tmp_path, settings):
    settings.DATA_DIR = tmp_path
    (tmp_path / "packs").mkdir()
    (path := tmp_path / "packs" / "acme.yaml").write_text(PACK)
    return path


def test_advice_is_translated_and_its_json_is_not(marking):
    advice = advise(loading.load().cases["credit_scoring"].answers | {"activities": ["use"]})
    english, data = str(advice), advice.to_dict()
    with language.speaking("de"):
        assert advice.to_dict() == data
        lines = [line for line in str(advice).splitlines() if line]
    assert MARK not in english
    assert [line for line in lines if MARK not in line and " " in line.removeprefix("  - ")] == []


def test_a_sentence_that_was_reworded_keeps_its_own_english(marking):
    says = next(iter(loading.load().rules.values())).says
    with language.speaking("de"):
        assert shown(says) == says + MARK
        assert shown(f"Formerly: {says}") == f"Formerly: {says}"
        assert shown("Look for bias in the test data") == "Look for bias in the test data"


def test_a_stored_override_is_worded_anew_with_its_figures(marking):
    looser = wording.LOOSER.format(metric="Demographic parity", limit=0.25, advised=0.1)
    with language.speaking("de"):
        assert shown(looser).replace(MARK, "*") == (
            "The limit for Demographic parity* is 0,25, looser than the suggested 0,1.*"
        )
        assert shown("99.95%") == "99.95%"
        words = shown("Label bias in the training data, up to 12.5%")
    assert words.replace(MARK, "*") == "Label bias* in the training data*, up to 12,5%**"


def test_only_an_unchanged_proposal_is_translated(marking):
    book = loading.load()
    purpose = book.cases["credit_scoring"].answers["purpose"]
    with language.speaking("de"):
        assert shown_answer(book, "purpose", purpose) == purpose + MARK
        assert shown_answer(book, "purpose", "Sign in") == "Sign in"
        assert as_proposed(book, purpose + MARK) == purpose
        assert as_proposed(book, f"Ours: {purpose}{MARK}") == f"Ours: {purpose}{MARK}"


def test_an_own_pack_gains_a_translation_and_keeps_its_digest(pack, marking):
    before = selectors.installed_rules()
    pack.write_text(PACK + GERMAN)
    after = selectors.installed_rules()
    assert (after.versions, after.contents) == (before.versions, before.contents)
    assert shown("Ask the works council.") == "Ask the works council."
    with language.speaking("de"):
        assert shown("Ask the works council.") == "Fragen Sie den Betriebsrat."
        elsewhere = pack.rename(pack.parent.parent / "acme.yaml")
        assert shown("Ask the works council.") == "Ask the works council."
        assert "Fragen Sie den Betriebsrat." in str(advise(packs=[elsewhere]))


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("council.:", "counsel.:", "acme.yaml:9: .*Did you mean “Ask the works council.”"),
        ("de:", "deutsch:", "acme.yaml:8: “deutsch” is not the code of a language"),
        ("de:", "en:", "takes no “en”"),
    ],
)
def test_a_translation_that_would_never_be_shown_is_refused(pack, right, wrong, problem):
    pack.write_text(PACK + GERMAN.replace(right, wrong))
    with pytest.raises(loading.PackError, match=problem):
        loading.load([pack])
