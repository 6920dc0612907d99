"""The product's catalogues are whole, and the tools that keep them so notice each kind of fault."""

import io
import zipfile
from gettext import GNUTranslations

import pytest

from compliance import translating
from fbd_engine.core import catalogues, placeholders
from fbd_engine.translating import extracting, files
from fbd_engine.translating.extracting import Sentence


@pytest.fixture(scope="module")
def sentences():
    return translating.sentences()


@pytest.mark.parametrize("code", translating.BUILT_IN)
def test_no_message_is_missing_fuzzy_stale_or_mismatched(code, sentences):
    needed = translating.needed(code, sentences)
    assert len(needed) > 50
    catalogue = files.opened(catalogues.path_in(catalogues.BUILT_IN, code))
    found = [(kind, each.forms[0], *faults) for kind, each, faults in files.problems(catalogue, needed)]
    assert not found[:20], f"“fbd translations --update {code}” lists all {len(found)}."


def test_python_is_searched_for_every_way_of_marking():
    source = """
from x import gettext_lazy as lazily, ngettext as many
lazily("one")
# Translators: a verb.
language.pgettext("button", "Open")
many("a row", "{count} rows", count), _(variable), _(f"no {way}"), other("not marked")
_("split " "in two").format(inner=N_("inner"))
"""
    assert [(each.context, each.forms, each.notes) for each in extracting.in_python(source, "a.py")] == [
        (None, ("one",), []),
        ("button", ("Open",), ["a verb."]),
        (None, ("a row", "{count} rows"), []),
        (None, ("split in two",), []),
        (None, ("inner",), []),
    ]


def test_a_template_gives_the_sentences_that_django_looks_up():
    source = """{% translate "It's 5%" %} {% translate "Open" context "button" %} {{ a|default:_("None") }}
    {% blocktranslate count n=2 trimmed %}A <b>row</b>{% plural %}{{ n }}
    rows{% endblocktranslate %} _("plain text") {% translate variable %}"""
    assert [(each.context, each.forms) for each in extracting.in_template(source, "a.html")] == [
        (None, ("It's 5%%",)),
        ("button", ("Open",)),
        (None, ("None",)),
        (None, ("A <b>row</b>", "%(n)s rows")),
    ]


@pytest.mark.parametrize(
    ("english", "translated", "fault"),
    [
        ("{a} of {b:.1%}", "{b:.1%} von {a}", None),
        ("80% of “{a}”. » Check.", "80 % de « {a} » ici. » Voir.", None),
        ("One row|{count:,} rows", "{count:,} Zeile|{count:,} Zeilen", None),
        ("{b:.1%}", "{b:.0%}", "{b:.1%} is missing"),
        ("{a}", "{a} {a.__class__}", "{a.__class__} is not in the English"),
        ("{a}", "{a} }", "} is not in the English"),
        ("%(n)s rows", "%(m)s Zeilen", "%(n)s is missing"),
        ("30%% of it", "30%% und 5 % davon", "a bare % is not in the English"),
        ("<b>A</b>", "<b>A", "the HTML tags differ"),
        ("A", 'A" onclick="', '" is not in the English'),
        ("A. » B.", "« A » B.", "the advice mark » is missing"),
        ("A B", "A » B", "a stray » would be read as the advice mark"),
        ("{a}. » B.", "A. » {a}.", "a field has moved behind the advice mark »"),
        ("One row|{count} rows", "Eine Zeile|Zeilen", "{count} is missing"),
        ("One row|{count} rows", "Eine Zeile|", "a form is empty"),
    ],
)
def test_placeholders_must_match(english, translated, fault):
    assert placeholders.faults(english.split("|"), translated.split("|"))[:1] == ([fault] if fault else [])


def test_a_closing_quotation_mark_is_not_the_advice_mark():
    assert placeholders.split_advice("« A » est petit. » Voir « B » ici.") == (
        "« A » est petit. ",
        "Voir « B » ici.",
    )


def test_an_update_keeps_translations_and_every_kind_of_problem_is_found(tmp_path):
    def kinds(needed):
        return [(each.kind, each.sentence.forms[0]) for each in files.problems(files.opened(path), needed)]

    def marked(*texts):
        return [Sentence((text,), None, ["a.py"]) for text in texts]

    path, long = catalogues.path_in(tmp_path, "de"), "A sentence that is never wrapped. " * 9
    before, after = (
        marked(long, "Choose a column.", "{n} rows"),
        marked(long, "Choose one column.", "{n} rows"),
    )
    files.write(path, files.opened(path), before)
    assert [kind for kind, _ in kinds(before)] == ["missing"] * 3
    catalogue = files.opened(path)
    for english, german in [(long, "Satz"), ("Choose a column.", "Spalte wählen."), ("{n} rows", "Zeilen")]:
        catalogue[english].string = german
    files.write(path, catalogue, before)
    wrong = ("mismatched", "{n} rows")
    assert kinds(after) == [("missing", "Choose one column."), wrong, ("stale", "Choose a column.")]
    files.write(path, files.opened(path), after)
    assert kinds(after) == [("fuzzy", "Choose one column."), wrong]
    text = path.read_text("utf-8")
    assert f'#: a.py\nmsgid "{long}"\nmsgstr "Satz"\n' in text
    assert "Choose a column." not in text
    files.write(path, files.opened(path), after)
    assert path.read_text("utf-8") == text


def test_the_wheel_holds_each_catalogue_compiled(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    root = tmp_path / "source"
    (path := catalogues.path_in(root / "fbd_engine" / "locale", "de")).parent.mkdir(parents=True)
    path.write_text('msgid "Sign in"\nmsgstr "Anmelden"\n')
    (root / "templates").mkdir()
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", "fbd_engine/__init__.py"):
        (root / name).write_bytes((catalogues.ROOT / name).read_bytes())
    (wheel,) = WheelBuilder(str(root)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        compiled = archive.read("fbd_engine/locale/de/LC_MESSAGES/django.mo")
    assert GNUTranslations(io.BytesIO(compiled)).gettext("Sign in") == "Anmelden"
    assert not list(root.rglob("*.mo"))
