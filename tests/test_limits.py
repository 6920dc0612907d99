"""Small inputs that unfold hugely are refused with their cause. The server's own are in organisation/."""

import json
import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import pyarrow as pa
import pytest

from compliance.core import bundle
from experimenter.core import tables
from experimenter.core.models import files
from experimenter.core.models.loading import loads
from experimenter.core.tables import delimited, unpacking
from fairbridge.core import loading
from fbd_engine.core.errors import InputError, Unavailable
from fbd_engine.core.unfolding import READERS, TooDeep, load_json
from tests import unfolding
from tests.unfolding import ALIASES, DEEP, NESTED, zipped

#: One capped process runs every command, since starting it takes longer than a refusal.
COMMANDS = """
import contextlib, io, json, sys
from tests.unfolding import cap
from fbd_engine.cli import main
cap()
answers = []
for arguments in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
        answers.append([main(arguments), said.getvalue()])
print(json.dumps(answers))
"""


def parse(data):
    return tables.parse(BytesIO(data), tables.Layout())


@pytest.mark.slow
def test_commands_refuse_each_with_its_cause_under_a_cap(installation, tmp_path):
    lists = b"[" + b"[]," * 15_000_000 + b"[]]"
    table = tmp_path / "table.csv"
    table.write_text("sex,hired\nF,1\nM,0\n")
    cases = [(["profile"], data, words) for data, words in unfolding.tables().values()] + [
        (["advise"], ALIASES.encode(), "aliases"),
        (["advise"], b"a: &a [*a]", "stands inside what it names"),
        (["advise"], DEEP, NESTED),
        (["advise"], b"#" * 2**21, "limit of 1 MiB"),
        (["check-packs"], ALIASES.encode(), "aliases"),
        (["check-packs"], unfolding.chain(600), "a chain of more than 150"),
        (["check-packs"], unfolding.pigeonholes(13), "too intricate to check"),
        (["synthesize", "--out", str(tmp_path / "out.csv"), "--scenario"], ALIASES.encode(), "aliases"),
        (["audit", str(table), "--reproduce"], DEEP, NESTED),
        (["verify"], zipped({"manifest.json": lists}), "unpacks to 43 MiB"),
        (["verify"], zipped({"manifest.json": DEEP}), NESTED),
        (["verify"], zipped({"manifest.json": "{}"}, zipfile.ZIP_BZIP2), "another method"),
        (["verify"], unfolding.understated(zipped({"manifest.json": lists})), "damaged"),
        (["restore"], zipped({"backup.json": lists}), "unpacks to 43 MiB"),
        (["restore"], zipped({"backup.json": DEEP}), NESTED),
    ]
    commands = []
    for number, (start, data, _) in enumerate(cases):
        assert len(data) < 2**22
        (path := tmp_path / f"{number}.yaml").write_bytes(data)
        commands.append([*start, str(path)])
    installation.env["PYTHONPATH"] = str(Path(__file__).parent.parent)
    result = installation.python("-c", COMMANDS, json.dumps(commands))
    assert result.returncode == 0, result.stderr
    answers = json.loads(result.stdout)
    wrong = [
        (words, said)
        for (_, _, words), (status, said) in zip(cases, answers, strict=True)
        if not status or words not in said
    ]
    assert wrong == []


def test_a_workbook_may_use_excels_last_row_and_be_coloured_to_its_last_column():
    last = '<row r="1048576"><c r="A1048576"><v>7</v></c><c r="XFD1048576" s="0"/></row>'
    assert parse(unfolding.workbook(last)).frame.to_dict("list") == {
        "sex": ["F", "M", "7"],
        "hired": ["1", "0", ""],
    }


def test_a_workbook_that_only_takes_long_is_ended(monkeypatch):
    monkeypatch.setattr(unpacking, "most_seconds", lambda size: 1)
    with pytest.raises(InputError, match="takes more than 1 seconds"):
        parse(unfolding.workbook('<row><c r="ZZZ1"/></row>' * 100_000))


def test_a_child_that_dies_midway_gives_a_refusal_and_never_part_of_the_table(monkeypatch):
    answers = unpacking._answers

    def killed(child, *arguments):
        for number, answer in enumerate(answers(child, *arguments)):
            if number == 1:
                child.kill()
            yield answer

    monkeypatch.setattr(unpacking, "_answers", killed)
    with pytest.raises(InputError, match="damaged, or needs more memory"):
        parse(unfolding.repeated(10, 300_000))


def test_parquet_text_that_is_not_utf8_is_refused():
    broken = pa.array([b"\xff\xfe", b"a"]).view(pa.string())
    with pytest.raises(InputError, match="is damaged"):
        parse(unfolding.parquet(sex=broken, hired=[1, 0]))


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(delimited, "_LONGEST_LINE", 100)
    with pytest.raises(InputError, match="A line is longer"):
        parse(b'{"sex": "' + b"x" * 100 + b'"}')


def test_the_server_bounds_its_readers_and_the_memory_of_each(monkeypatch):
    monkeypatch.setattr(READERS, "__dict__", dict(vars(READERS)))
    READERS.limit(at_once=1, patience=0, table_bytes=1000)
    with READERS.turn(), pytest.raises(Unavailable, match="busy reading other files"):
        parse(b"sex,hired\nF,1\n")
    with pytest.raises(InputError, match="more than the server's limit"):
        parse(b"sex,hired\n" + b"F,1\n" * 200)
    assert len(parse(b"sex,hired\nF,1\n").frame) == 1


def test_json_may_be_nested_64_deep_and_no_more():
    assert load_json("[" * 64 + "]" * 64) and load_json(json.dumps(["[" * 100, *[[]] * 100]))
    with pytest.raises(TooDeep):
        load_json("[" * 65 + "]" * 65)


def test_ordinary_aliases_and_merges_work_and_an_alias_counts_towards_the_depth():
    path = Path("answers.yaml")
    read = loading.plain(loading.parse_yaml(path, "a: &a {x: 1}\nb: {<<: *a, y: 2}\nc: *a"))
    assert read == {"a": {"x": 1}, "b": {"x": 1, "y": 2}, "c": {"x": 1}}
    with pytest.raises(InputError, match=rf"answers.yaml:2: the file has lists or objects {NESTED}"):
        loading.parse_yaml(path, f"a: &a {'[' * 40}{']' * 40}\nb: {'[' * 40}*a{']' * 40}")


def test_a_model_file_cannot_ask_for_a_huge_matrix():
    def model(values, inputs=1, scorers=1):
        column = {"kind": "category", "column": "job", "values": list(map(str, range(values)))}
        scorer = {"kind": "linear", "weights": [0] * values * inputs, "bias": 0}
        encoder = {"columns": [column] * inputs, "missing": []}
        return json.dumps({"encoder": encoder, "scorers": [scorer] * scorers}).encode()

    assert loads(model(50)).inputs == ["job"]
    for data, words in (
        (model(51), "51 values of one input"),
        (model(2, inputs=3), "2 repeated inputs"),
        (model(2, scorers=201), "201 parts of one kind"),
        (DEEP, NESTED),
    ):
        with pytest.raises(InputError, match=words):
            loads(data)
    with pytest.raises(InputError, match="unpacks to 32 MiB"):
        files.read(zipped({"schema.json": bytes(2**25)}))


def test_the_attachments_of_a_pdf_share_one_allowance():
    def attached(padding):
        text = b" " * padding + b'{"appendix": {"checkpoint": {"length": 1}}}'
        return b"/EmbeddedFile stream\n" + zlib.compress(text)

    assert len(list(bundle._checkpoints_in(attached(0) * 10))) == 10
    assert len(list(bundle._checkpoints_in(attached(2**23) * 10))) == 3
