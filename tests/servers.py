"""Real PostgreSQL, Redis, S3 and OpenID servers on loopback, each with its data in a folder of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from random import SystemRandom


def program(name):
    """Looks on PATH, then where Debian keeps PostgreSQL and where ``.ci`` installs from conda-forge."""
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin")), *Path(sys.prefix).glob("*/bin")]
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))


def free_port():
    """From below the range that the system hands out, so that no client takes it while its server is down."""
    while True:
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", SystemRandom().randrange(20000, 32000))) as probe,
        ):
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

    @contextmanager
    def stopped(self):
        self.process.terminate()
        self.process.wait()
        try:
            yield
        finally:
            self.start()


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


class S3(Server):
    PROGRAM = "weed"

    def command(self):
        keys = {"accessKey": "access", "secretKey": "the bucket's secret"}
        identity = {"name": "fbd", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        others = ["master.port", "volume.port", "filer.port"]
        others += [f"{name}.grpc" for name in (*others, "s3.port")]
        return [
            *(program(self.PROGRAM), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64"),
            *("-volume.max=200", "-volume.minFreeSpace=0", "-volume.preStopSeconds=0"),
            *("-s3", "-s3.config=s3.json", f"-s3.port={self.port}", "-s3.port.iceberg=0"),
            *(f"-{name}={free_port()}" for name in others),
        ]

    def new_bucket(self):
        """The variables that give an installation a bucket of its own."""
        import boto3

        name, url = f"fbd-{uuid.uuid4().hex}", f"http://127.0.0.1:{self.port}"
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=url,
            aws_access_key_id="access",
            aws_secret_access_key="the bucket's secret",
        )
        self.client.create_bucket(Bucket=name)
        return {
            "FBD_S3_BUCKET": name,
            "FBD_S3_ENDPOINT": url,
            "FBD_S3_ACCESS_KEY": "access",
            "FBD_S3_SECRET_KEY": "the bucket's secret",
            "FBD_SECRET_KEY": "a secret key that every machine of one test installation shares",
        }


class Provider(Server):
    """npm's oidc-provider, for single sign-on and as the catalogue's Keycloak."""

    FOLDER = Path(__file__).parent / "provider"

    def __init__(self, redirect):
        super().__init__()
        self.redirect, self.url = redirect, f"http://127.0.0.1:{self.port}"
        self.issuer = f"{self.url}/realms/aiod"

    def command(self):
        return [program("node"), self.FOLDER / "provider.js", self.port, self.redirect]

    def holder_of(self, token):
        import requests

        asked = {"client_id": "aiod-sdk", "token": token}
        found = requests.post(f"{self.issuer}/protocol/openid-connect/introspect", asked, timeout=30).json()
        return found.get("sub") if found.get("active") else None
