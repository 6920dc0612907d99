"""Child processes that never outlive their parent, even one that is killed outright."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def running(*arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    """Run an ``fbd`` command that calls `exit_with_parent`, and end it when the block is left."""
    # -P keeps the current folder off the import path, where it could shadow our generic package names.
    command = [sys.executable, "-P", "-m", "fbd_engine", *arguments]
    # Its own session keeps Ctrl+C from reaching it, so that only its parent decides when it ends.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
        try:
            yield child
        finally:
            child.kill()


def exit_with_parent() -> None:
    """The parent holds the other end of standard input, which closes however the parent ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
