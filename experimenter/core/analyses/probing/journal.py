"""The replies of a probe on the command line, in a file that outlasts a failure."""

import json
import os
import time
from pathlib import Path

from experimenter.core.analyses.probing.asking import Reply
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: A hosted model changes without notice, so a finished probe's replies speak for it only this long.
FRESH_HOURS = 12
_FINISHED = "finished"


class Journal:
    """With no ``path``, it keeps them in memory."""

    def __init__(self, path: Path | None, *, anew: bool = False) -> None:
        self.path, self.replies = path, dict[str, Reply]()
        try:
            lines = path.read_text("utf-8", "replace").splitlines() if path and path.exists() else []
        except OSError as error:
            raise InputError(
                _("Cannot read {path}: {cause}.").format(path=path, cause=error.strerror)
            ) from error
        is_finished = lines[-1:] == [_FINISHED]
        is_old = path and is_finished and time.time() - path.stat().st_mtime > FRESH_HOURS * 3600
        self._starts_anew, self._is_finished = bool(anew or is_old), is_finished
        for line in [] if self._starts_anew else lines:
            try:
                key, reply = json.loads(line)
                self.replies[key] = Reply.model_validate(reply)
            except (ValueError, TypeError):
                # The mark of a finished probe, or a line that was cut short.
                continue

    def load(self) -> dict[str, Reply]:
        return self.replies

    def add(self, key: str, reply: Reply) -> None:
        self.replies[key], self._is_finished = reply, False
        self._write(json.dumps([key, reply.stored()]))

    def finish(self) -> None:
        if not self._is_finished:
            self._write(_FINISHED)

    def _write(self, line: str) -> None:
        if self.path is None:
            return
        mode, self._starts_anew = "w" if self._starts_anew else "a", False
        try:
            with open(self.path, mode, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(f"\n{line}")
        except OSError as error:
            raise InputError(
                _("Cannot write {path}: {cause}.").format(path=self.path, cause=error.strerror)
            ) from error
