"""Real PostgreSQL, Redis and S3 servers on loopback, each with its data in a folder of its own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path


def program(name):
    """Looks on PATH, then where Debian keeps PostgreSQL and where ``.ci`` installs from conda-forge."""
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin")), *Path(sys.prefix).glob("*/bin")]
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """Use as a context manager. After `kill`, `start` brings it back on the same port."""

    user = None

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="fbd-server-")), free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                list(map(str, self.command())), stdout=output, stderr=output, cwd=self.folder, user=self.user
            )
        deadline = time.monotonic() + 90
        while not self.is_ready():
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


class Redis(Server):
    """Keeps nothing on disk, so a restart loses every message."""

    PROGRAM = "redis-server"

    def command(self):
        return [program(self.PROGRAM), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class PostgreSQL(Server):
    PROGRAM = "initdb"
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None

    def __init__(self, *, durable=False):
        super().__init__()
        self.durable = durable
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=fbd", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run(
            [program("initdb"), *options, "data"],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        options = [] if self.durable else ["-F"]
        return [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", *options]

    def is_ready(self):
        return subprocess.run([program("pg_isready"), "-q", "-d", self.url()]).returncode == 0

    def kill(self):
        # Its children end with it only if it is asked.
        self.process.send_signal(3)
        self.process.wait()

    def url(self, name="postgres"):
        return f"postgresql://fbd@127.0.0.1:{self.port}/{name}"

    def new_database(self, template="template1"):
        """The URL of a database that nothing else uses."""
        import psycopg

        name = f"fbd_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)
