"""The code in docs/pipelines.md, in processes of its own, against a server on loopback."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections

from compliance.models import ModelSubmission
from fbd_engine import files
from fbd_engine.core import model_files
from fbd_engine.services import tokens
from tests.retraining.support import Provider

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def code(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/pipelines.md").read_text(), re.DOTALL)


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served(db, settings, tmp_path):
    """This thread answers the requests and does the jobs, so that they stay in the test's transaction."""
    team = Provider().plan()
    settings.ALLOWED_HOSTS = ["127.0.0.1"]
    token = tokens.create_token(actor=team.contributor, project=team.project, name="Pipeline")

    def run(*command):
        with (tmp_path / "out").open("w+") as out, (tmp_path / "err").open("w+") as err:
            with subprocess.Popen(command, cwd=tmp_path, env=variables, stdout=out, stderr=err) as process:
                while process.poll() is None:
                    server.handle_request()
                    team.work()
            out.seek(0), err.seek(0)
            return subprocess.CompletedProcess(command, process.returncode, out.read(), err.read())

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    with make_server("127.0.0.1", 0, WSGIHandler(), handler_class=Quiet) as server:
        server.timeout = 0.05
        variables = os.environ | {
            "FBD_URL": f"http://127.0.0.1:{server.server_port}",
            "FBD_TOKEN": token,
            "no_proxy": "*",
            "PYTHONPATH": str(ROOT),
        }
        team.python = lambda *blocks: run(sys.executable, "-c", "\n".join(blocks))
        team.shell = lambda line: run(
            "sh", "-c", f'fbd() {{ "{sys.executable}" -m fbd_engine "$@"; }}\n{line}'
        )
        yield team
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_a_lightgbm_notebook_reaches_a_gated_release_and_retrains_with_one_approval(served, tmp_path):
    (notebook, submit, retrain), (gate, command, next_gate) = code("python"), code("sh")
    assert len([line for line in submit.splitlines() if line]) <= 5
    first = served.python(notebook, submit, retrain, "import sys; assert 'django' not in sys.modules")
    assert re.fullmatch(r"pass http://127.0.0.1:\d+/projects/loans/submitted/\S+/\n", first.stdout), (
        first.stderr
    )
    assert first.returncode == 0 and "not approved" in served.refusal()
    served.first_release()
    assert served.shell(gate).returncode == 0

    sent = served.shell(f"{command.strip()} --json")
    printed = json.loads(sent.stdout or "{}")
    assert (sent.returncode, printed.get("format")) == (0, 1), sent.stderr
    assert (printed["submission"]["stage"], printed["groupings"][0]["by"]) == ("in_review", ["sex"])
    assert len(printed["submission"]["comparison"]["turned"]) == 2
    refused = served.shell(next_gate)
    assert (refused.returncode, "not the released model" in refused.stdout) == (1, True)
    old, new = (model_files.digest(tmp_path / name) for name in ("model.txt", "model-2.txt"))
    assert served.refusal(old) == ""

    served.sent = ModelSubmission.objects.last()
    assert served.review_retrain().stage == "released"
    shipped = served.shell(next_gate)
    assert (shipped.returncode, "“2.0”: may ship" in shipped.stdout) == (0, True), shipped.stdout
    assert "not the released model" in served.refusal(old)
    assert served.refusal(model_files.digest(files.read(served.sent.run.model))) == served.refusal(new) == ""
