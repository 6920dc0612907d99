"""Fifty people at once for a minute, on each database, beside a trivial Django view under the same load.

    python benchmarks/load.py [--users 50] [--seconds 60] [--pauses 5 0]

It needs the dev extra and PostgreSQL's server programs. It exits with 1 if a request fails, a write is
lost or doubled, or a chain is broken.
"""

import argparse
import http.client
import json
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests import servers
from tests.installation import Installation, wait_for

PREPARE = """
import json
from django.test import Client
from fbd_engine.services import accounts, projects
from tests.team import Team
people = []
for number in range({users}):
    if number % 5 == 0:
        team = Team(f"System {{number}}").to_development()
        team.nominate(team.run(team.data()))
    user = accounts.create_account(actor=team.admin, username=f"user-{{number}}", name=f"User {{number}}")
    projects.set_member(team.project, actor=team.owner, username=user.username, role="contributor")
    (client := Client()).force_login(user)
    people.append([client.cookies["sessionid"].value, team.project.slug, str(team.nominated.pk)])
print(json.dumps(people))
"""
TRIVIAL = """
import sys, waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import re_path
settings.configure(ROOT_URLCONF="__main__", ALLOWED_HOSTS=["127.0.0.1"], SECRET_KEY="none")
urlpatterns = [re_path("", lambda request: HttpResponse("ok"))]
server = waitress.create_server(get_wsgi_application(), listen=f"127.0.0.1:{sys.argv[1]}", threads=8)
print("ready", flush=True)
server.run()
"""
#: A path under the project. The last is a write.
MIX = ["", "phases/development/", "runs/{run}/", "trail/", "phases/development/comment/"]
CSRF = "x" * 32


def visit(address: str, person: list[str], options: argparse.Namespace) -> list[tuple[float, bool, bool]]:
    """For each request, its time, whether it worked, and whether it wrote."""
    session, slug, run = person
    chance, found, end = random.Random(session), [], time.monotonic() + options.seconds
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)
    headers = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    while time.sleep(chance.uniform(0, 2 * options.pause)) or time.monotonic() < end:
        path = chance.choice(MIX)
        body, started = urlencode({"text": "A remark."}) if path == MIX[-1] else None, time.monotonic()
        try:
            connection.request(
                "POST" if body else "GET", f"/projects/{slug}/{path.format(run=run)}", body, headers
            )
            with connection.getresponse() as reply:
                reply.read()
            worked = reply.status == 200 or bool(body and slug in reply.headers.get("Location", ""))
        except (OSError, http.client.HTTPException):
            worked = False
            connection.close()
        found.append((time.monotonic() - started, worked, bool(body)))
    return found


def load(
    name: str, address: str, people: list[list[str]], options: argparse.Namespace
) -> tuple[float, int, int]:
    with ThreadPoolExecutor(len(people)) as pool:
        found = [
            each for own in pool.map(lambda person: visit(address, person, options), people) for each in own
        ]
    cuts = statistics.quantiles([seconds for seconds, _, _ in found], n=100)
    errors, writes = sum(not worked for _, worked, _ in found), sum(wrote for _, _, wrote in found)
    print(
        f"{name}: {len(found):,} requests, {errors} errors, "
        f"median {cuts[49] * 1000:,.0f} ms, p95 {cuts[94] * 1000:,.1f} ms"
    )
    return cuts[94], errors, writes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pauses", type=float, nargs="+", default=[5, 0], help="mean seconds between clicks")
    options, failed = parser.parse_args(), False
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.PostgreSQL(durable=True) as postgresql,
        Installation(Path(folder, "trivial")) as trivial,
        Installation(Path(folder, "sqlite")) as first,
        Installation(Path(folder, "postgresql"), DATABASE_URL=postgresql.new_database()) as second,
    ):
        peer = trivial.start("-c", TRIVIAL, str(port := servers.free_port()))
        wait_for(peer.log.read_text)
        sites = {"SQLite": first, "PostgreSQL": second}
        people = {
            name: json.loads(site.script(PREPARE.format(users=options.users))) for name, site in sites.items()
        }
        for pause in options.pauses:
            options.pause = pause
            print(f"With a mean pause of {options.pause:g} s between one person's requests")
            least = load("  Trivial view", f"http://127.0.0.1:{port}", people["SQLite"], options)[0]
            for name, site in sites.items():
                before = sum(each["events"] for each in site.verifies())
                site.serve()
                p95, errors, writes = load(f"  {name}", site.address, people[name], options)
                site.server.kill()
                added = sum(each["events"] for each in site.verifies()) - before
                print(
                    f"    p95 is {p95 / least:,.0f} times the trivial view's. "
                    f"{writes} writes gave {added} events. Verified."
                )
                failed |= bool(errors) or added != writes
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
