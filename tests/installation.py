"""Runs the product as its users do: in its own processes, on its own data folder."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "Waited too long"
        time.sleep(0.05)
    return found


class Installation:
    def __init__(self, folder):
        self.folder, self.data, self.processes = folder, folder / "data", []
        self.env = os.environ | {
            "FBD_DATA_DIR": str(self.data),
            "DJANGO_SETTINGS_MODULE": "fbd_engine.settings",
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    def python(self, *arguments):
        return subprocess.run(
            [sys.executable, *map(str, arguments)], env=self.env, capture_output=True, text=True, timeout=300
        )

    def fbd(self, *arguments):
        return self.python("-m", "fbd_engine", *arguments)

    def script(self, code):
        """Run code with Django set up, and return what it prints."""
        result = self.python(
            "-c", f"from fbd_engine.commands import open_installation; open_installation()\n{code}"
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def start(self, *arguments):
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, *arguments], env=self.env, stdout=output, stderr=subprocess.STDOUT
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *options):
        """Start the server on a free loopback port, and return what it printed."""
        self.server = self.start("-m", "fbd_engine", "serve", "--port", "0", *options)
        wait_for(lambda: "Press Ctrl+C" in self.server.log.read_text() or self.server.poll() is not None, 180)
        printed = self.server.log.read_text()
        assert self.server.poll() is None, printed
        self.address = re.search(r"running at (\S+)/", printed)[1]
        return printed

    def sql(self, *statements):
        with closing(sqlite3.connect(self.data / "fbd.sqlite3", timeout=30)) as database, database:
            return [database.execute(statement).fetchall() for statement in statements][-1]
