"""References to the law, as each language's lawyers write them."""

import pytest

from fbd_engine.core import language
from fbd_engine.core.citing import cite
from fbd_engine.core.text import labelled, semicolons


@pytest.mark.parametrize(
    ("english", "german", "french"),
    [
        ("Art 26(1)", "Art. 26 Abs. 1", "art. 26, § 1"),
        ("Art 13(3)(b)(v)", "Art. 13 Abs. 3 Buchst. b Ziff. v", "art. 13, § 3, b), v)"),
        ("Art 17(1)(i)", "Art. 17 Abs. 1 Buchst. i", "art. 17, § 1, i)"),
        ("Art 3(49)(a)", "Art. 3 Nr. 49 Buchst. a", "art. 3, point 49, a)"),
        ("Art 26(11) and 86", "Art. 26 Abs. 11 und Art. 86", "art. 26, § 11 et art. 86"),
        ("Art 35(2) and (9)", "Art. 35 Abs. 2 und Abs. 9", "art. 35, § 2 et § 9"),
        ("Art 73(9)-(10)", "Art. 73 Abs. 9 bis Abs. 10", "art. 73, § 9 à § 10"),
        ("Art 75(1a)", "Art. 75 Abs. 1a", "art. 75, § 1 bis"),
        ("Annex IV 2(b)", "Anhang IV Nr. 2 Buchst. b", "annexe IV, point 2, b)"),
        ("Annex VIII A 10", "Anhang VIII Abschn. A Nr. 10", "annexe VIII, section A, point 10"),
    ],
)
def test_a_provision_is_cited_the_reader_s_way(english, german, french):
    for code, expected in {"en": english, "de": german, "fr": french}.items():
        with language.speaking(code):
            assert cite(english).replace("\u00a0", " ") == expected


def test_french_puts_a_space_before_a_colon_and_a_semicolon():
    assert labelled("a", semicolons("bc")) == "a: b; c"
    with language.speaking("fr"):
        assert labelled("a", semicolons("bc")) == "a\u00a0: b\u00a0; c"
