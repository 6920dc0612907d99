"""Files that are not read line by line are unpacked in a child process, with limits on memory and time.

What such a file says of its own size can be false, and the libraries unpack it before we can look.
The child reads the file from its standard input. It answers with lines of JSON, and each batch follows
its line in Arrow's format. It words its refusals in the parent's language.
"""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import IO, Any, Literal

import pyarrow as pa

from experimenter.core.tables import layout as layouts
from experimenter.core.tables import structured, workbooks
from experimenter.core.tables.layout import Batch, Layout, Source, refusal
from fbd_engine.core import language, places
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message
from fbd_engine.core.unfolding import MIB

Kind = Literal["workbook", "Parquet file", "JSON file", "ARFF file", "SPSS or Stata file"]
_OPENERS = {
    "workbook": workbooks.open_workbook,
    "Parquet file": structured.open_parquet,
    "JSON file": structured.open_json_list,
    "ARFF file": structured.open_arff,
    "SPSS or Stata file": structured.open_labelled,
}
_NAMES = {
    # Translators: each of these is a kind of file, in a sentence such as "The {kind} is damaged".
    "workbook": gettext_noop("workbook"),
    "Parquet file": gettext_noop("Parquet file"),
    "JSON file": gettext_noop("JSON file"),
    "ARFF file": gettext_noop("ARFF file"),
    "SPSS or Stata file": gettext_noop("SPSS or Stata file"),
}

_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
#: Threads and Arrow's own allocator reserve memory that they never use, which would count.
_FRUGAL = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


def most_memory(size: int) -> int:
    return min(768 * MIB + 50 * size, 4096 * MIB + size)


def most_seconds(size: int) -> int:
    """Of the processor's time, so that a busy machine refuses no more than an idle one."""
    return min(10 + 120 * size // MIB, 1800)


@contextmanager
def opened(kind: Kind, file: IO[bytes], layout: Layout) -> Iterator[Source]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= _FRUGAL | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    spoken = "" if language.current() == language.ENGLISH else language.current()
    if spoken:
        # The organisation's own catalogues are there.
        environment["FBD_DATA_DIR"] = str(places.data_folder())
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, kind, str(most_memory(size)), str(most_seconds(size)), spoken],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    ) as child:
        try:
            assert child.stdin
            # If the child has ended, the missing answer says so.
            with suppress(BrokenPipeError), child.stdin:
                _send(child.stdin, asdict(layout))
                shutil.copyfileobj(file, child.stdin)
            answers = _answers(child, kind, size)
            found = next(answers)
            notes = [Message.model_validate(note) for note in found["notes"]]
            layout = Layout(**found["layout"])
            yield Source(layout, found["names"], answers, notes, found["sheets"], found["periods"])
        finally:
            child.kill()


def _answers(child: "subprocess.Popen[bytes]", kind: Kind, size: int) -> Iterator[Any]:
    """What the child found out about the table, and then each batch."""
    assert child.stdout
    while (line := child.stdout.readline()).endswith(b"\n"):
        match json.loads(line):
            case {"refusal": reason, "field": field}:
                raise InputError(reason, field=field)
            case {"source": found}:
                yield found
            case {"bytes": length} if len(data := child.stdout.read(length)) == length:
                yield pa.ipc.open_stream(data).read_next_batch().columns
            case "out of memory":
                raise refusal(
                    _(
                        "Unpacking the {kind} takes more than {mebibytes:,} MiB of memory, which is the "
                        "limit for a file of its size. A long text or list may be repeated in many rows. "
                        "Save only the table that you need, or save it as CSV."
                    ).format(kind=_(_NAMES[kind]), mebibytes=most_memory(size) // MIB)
                )
            case "end":
                return
    if hasattr(signal, "SIGXCPU") and child.wait() == -signal.SIGXCPU:
        raise refusal(
            _(
                "Unpacking the {kind} takes more than {seconds:,} seconds, which is the limit for a file of "
                "its size. Save only the table that you need, or save it as CSV."
            ).format(kind=_(_NAMES[kind]), seconds=most_seconds(size))
        )
    raise refusal(
        _(
            "The {kind} is damaged, or needs more memory than there is. Save the table again, or as CSV."
        ).format(kind=_(_NAMES[kind]))
    )


class _WithoutExtras:
    """Arrow and openpyxl import these if they can, which takes longer than reading most files."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in ("pandas", "numpy", "PIL"):
            raise ModuleNotFoundError(name)


def _serve() -> None:
    """The child's side."""
    kind, memory, seconds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    if kind != "SPSS or Stata file":
        sys.meta_path.insert(0, _WithoutExtras())
    _limit_resources(memory, seconds)
    out = sys.stdout.buffer
    try:
        layout, data = Layout(**json.loads(sys.stdin.buffer.readline())), sys.stdin.buffer.read()
        source = _OPENERS[kind](io.BytesIO(data), layout)
        layouts.check_shape(columns=len(source.names))
        layouts.check_names([*source.names, *source.sheets])
        found: dict[str, object] = {
            "layout": asdict(source.layout),
            "names": source.names,
            "sheets": source.sheets,
        }
        found |= {"notes": [note.stored() for note in source.notes], "periods": source.periods}
        _send(out, {"source": found})
        for batch in layouts.measured(source.batches, len(data)):
            _send_batch(out, batch)
        _send(out, "end")
    except InputError as error:
        _send(out, {"refusal": str(error), "field": error.field})
    except MemoryError:
        _send(out, "out of memory")


def _limit_resources(memory: int, seconds: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, seconds),
        (resource.RLIMIT_DATA, memory),
    ):
        # It is refused where the machine's own limit is lower.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


def _send(out: IO[bytes], value: object) -> None:
    out.write(json.dumps(value).encode() + b"\n")
    out.flush()


def _send_batch(out: IO[bytes], columns: Batch) -> None:
    batch, sink = pa.record_batch(columns, names=[""] * len(columns)), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    data = sink.getvalue()
    _send(out, {"bytes": data.size})
    out.write(data)
    out.flush()


if __name__ == "__main__":
    with language.speaking(sys.argv[4] or None):
        _serve()
