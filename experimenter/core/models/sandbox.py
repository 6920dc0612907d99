"""Talks to the child process in which model files run, and ends it when it takes too long."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from experimenter.core.models.refusals import refused
from fbd_engine import extras
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")
_session: ContextVar["_Child | None"] = ContextVar("sandbox", default=None)


def _limit(name: str, default: float) -> float:
    try:
        return float(os.environ.get(name, default))
    except ValueError:
        raise InputError(_("{name} must be a number.").format(name=name)) from None


class _Child:
    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.kept: dict[Hashable, Any] = {}
        self.process: subprocess.Popen[bytes] | None = None

    def _started(self, seconds: float, mebibytes: float) -> "subprocess.Popen[bytes]":
        if self.process is None or self.process.poll() is not None:
            # It gets none of the server's settings, and one thread, so that its results repeat.
            environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
            environment |= {
                "OMP_NUM_THREADS": "1",
                "OPENBLAS_NUM_THREADS": "1",
                "JOBLIB_MULTIPROCESSING": "0",
            }
            script = Path(__file__).with_name("sandboxed.py")
            self.process = subprocess.Popen(
                [sys.executable, "-P", script, str(seconds), str(mebibytes)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
            )
            self.stack.callback(_end, self.process)
        return self.process

    def ask(self, request: dict[str, Any]) -> Any:
        seconds, mebibytes = _limit("FBD_MODEL_SECONDS", 300), _limit("FBD_MODEL_MEMORY_MIB", 4096)
        process, late = self._started(seconds, mebibytes), threading.Event()
        assert process.stdin and process.stdout

        def stop() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(seconds, stop)
        timer.start()
        try:
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            # What describes a model is small, unless its file unfolds into millions of names.
            most = _MOST_DESCRIPTION if request["action"] == "describe" else -1
            line = process.stdout.readline(most)
            reply = None if len(line) == most else json.loads(line)
        except (OSError, ValueError):
            _end(process)
            raise InputError(
                _(
                    "The model took more than {seconds:g} seconds. Upload a smaller one, or a table of "
                    "its scores."
                ).format(seconds=seconds)
                if late.is_set()
                else _(
                    "The model crashed, or needed more than {mebibytes:g} MiB of memory. Upload a "
                    "smaller one, or a table of its scores."
                ).format(mebibytes=mebibytes)
            ) from None
        finally:
            timer.cancel()
        if reply is None:
            _end(process)
            raise InputError(
                _(
                    "The model's columns and categories are longer than the limit of 16 MiB in all. Fit it "
                    "without columns that name each case, or upload a table of its scores."
                ),
                field="file",
            )
        if "absent" in reply:
            raise _absent(str(reply["absent"]).partition(".")[0])
        if "refused" in reply:
            raise refused(reply["refused"], reply["values"], "file")
        return reply["result"]


def _absent(library: str) -> InputError:
    extra = "onnx" if library in ("onnxruntime", "google") else library
    if extra in extras.REQUIREMENTS:
        return InputError(
            _("This model needs {library}, which is not installed. Install it with: {command}").format(
                library=library, command=extras.install_line(extra)
            ),
            field="file",
        )
    return InputError(
        _("This model needs {library}, which is not installed.").format(library=library), field="file"
    )


_MOST_DESCRIPTION = 16 * 2**20


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError):
        process.__exit__(None, None, None)


@contextmanager
def session() -> Iterator[None]:
    """Within this block, one child serves every request. It starts only if there is one."""
    with ExitStack() as stack:
        if _session.get() is None:
            stack.callback(_session.reset, _session.set(_Child(stack)))
        yield


def kept(key: Hashable, opened: Callable[[], AbstractContextManager[Any]]) -> Any:
    """Something else that a model needs. It is opened once in the present session, and closed with it."""
    child = _session.get()
    assert child
    if key not in child.kept:
        child.kept[key] = child.stack.enter_context(opened())
    return child.kept[key]


def ask(action: str, **arguments: Any) -> Any:
    with session():
        child = _session.get()
        assert child
        return child.ask({"action": action, **arguments})
