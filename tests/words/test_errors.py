"""Errors reach people in their language."""

import ast
import io
import re
import zipfile

import pytest
from django.utils.translation import trans_real

from experimenter.core import read_table
from experimenter.core.models import refusals, sandbox
from fbd_engine import events, languages
from fbd_engine.core import catalogues, language
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent, Job
from tests.team import table
from tests.words import source

#: The API answers in English. `clean_text` names a field by its key only in English.
ENGLISH = re.compile(r"(^|/)api(/|\.py)|fbd_engine/core/text\.py")


def raisers():
    """InputError, its subclasses, and the functions that return one."""
    names = {"InputError", "ValidationError", "PermissionDenied"}
    nodes = [node for tree in source.modules().values() for node in tree.body]
    for node in [each for each in nodes if isinstance(each, ast.ClassDef)] * 3:
        if {ast.unparse(base) for base in node.bases} & names:
            names.add(node.name)
    makers = {
        node.name
        for node in nodes
        if isinstance(node, ast.FunctionDef) and node.returns and ast.unparse(node.returns) in names
    }
    return names | makers


def test_no_error_is_raised_with_a_sentence_that_is_not_marked():
    names = raisers()
    assert {"Blocked", "Unavailable", "BadRows", "refusal"} <= names
    unmarked = [
        f"{path}:{call.lineno}: {words}"
        for path, name, call in source.calls()
        if name in names and not ENGLISH.search(path.as_posix())
        for argument in call.args
        for words in source.unmarked_words(argument)
    ]
    assert not unmarked, "\n".join(unmarked)


@pytest.mark.parametrize(
    ("code", "is_found"),
    [
        ('"It has no rows."', True),
        ('f"{name} is empty."', True),
        ('_("It is {state}.").format(state="not fitted")', True),
        ('_("Fill it in.") if empty else "Correct it."', True),
        ('_("{name} is empty.").format(name=name)', False),
        ('f"{fault} {fix}"', False),
    ],
)
def test_a_sentence_that_is_not_marked_is_found(code, is_found):
    assert bool(source.unmarked_words(ast.parse(code))) == is_found


def test_each_reason_that_the_models_process_gives_has_a_sentence_that_its_values_fill():
    given = [
        (call.args[0].value, {keyword.arg: "{x}" for keyword in call.keywords})
        for path, name, call in source.calls()
        if name == "Refused" and "formats" in path.parts
    ]
    assert given
    for reason, values in given:
        assert str(refusals.refused(reason, values)).count("{x}") == len(values)


@pytest.fixture
def polish(tmp_path, monkeypatch):
    words = {
        "The file is damaged, or is not an Excel workbook. Save the table again, or as CSV.": "Zły arkusz.",
        "The model file is cut short or damaged. Copy it again, or save it again.": "Zły model.",
        "Run {number}: {description}": "Przebieg {number}: {description}",
        "Fail": "Porażka",
        "Demographic parity": "Parytet",
    }
    (path := catalogues.path_in(tmp_path / "locale", "pl")).parent.mkdir(parents=True)
    path.write_text("\n".join(f'msgid "{key}"\nmsgstr "{each}"\n' for key, each in words.items()), "utf-8")
    monkeypatch.setenv("FBD_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(trans_real, "_translations", {})
    for reader in ("layers", "translator"):
        monkeypatch.setattr(catalogues, reader, getattr(catalogues, reader).__wrapped__)
    monkeypatch.setattr(languages, "_load", languages._load.__wrapped__)
    with language.speaking("pl"):
        yield


def test_the_process_that_unpacks_a_table_refuses_in_the_readers_language(polish, tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "<cut")
    (path := tmp_path / "damaged.xlsx").write_bytes(data.getvalue())
    with pytest.raises(InputError, match="Zły arkusz"):
        read_table(path)


def test_the_process_that_loads_a_model_refuses_in_the_readers_language(polish):
    pytest.importorskip("onnx")
    with sandbox.session(), pytest.raises(InputError, match="Zły model"):
        sandbox._session.get().ask({"action": "describe", "format": "onnx", "data": "/////w=="})


@pytest.mark.slow
def test_titles_and_findings_are_stored_in_english_and_shown_in_the_readers_language(team, polish):
    team.to_development().develop(table(0.3, 0.6))
    waiver = team.waive(Phase.DEVELOPMENT, "limit.demographic_parity")
    rows = AuditEvent.objects.filter(chain=team.project.pk).order_by("seq")
    job = Job.objects.get(kind="run")
    stored = " ".join([job.title, waiver.finding, *(row.payload.text for row in rows)])
    assert "Demographic parity" in waiver.finding
    assert not re.search("Przebieg|Porażka|Parytet", stored)
    assert job.shown_title.startswith("Przebieg 1: ")
    told = {entry.action: entry.sentence for entry in events.in_words(rows)}
    assert all(told), "An event cannot be read."
    assert told["run.finished"] == f"finished “{job.shown_title}” with the verdict “Porażka”"
