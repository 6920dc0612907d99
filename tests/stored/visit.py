"""Uses a stored project as its owner, and prints what was seen: python -m tests.stored.visit WHAT SLUG TIME

It works through pages and the API, so that every version can be asked the same things. The clock is put
back to TIME, since waivers expire and periods end.
"""

import json
import re
import sys
from datetime import datetime
from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from fbd_engine.commands import open_installation
from fbd_engine.core.phases import Phase

#: The project of ``fbd demo``.
EXAMPLE = "consumer-credit-scoring-example"
_LISTS = (
    *("", "advice/", "plans/", "datasets/", "curation/steps/", "stress-actions/", "readiness/", "documents/"),
    *("releases/", "feed/", "batches/", "periods/", "alerts/", "shadow/", "incidents/", "since-release/"),
    *("change-history/", "re-evaluations/"),
)
_RESULTS = ("runs/", "analyses/", "comparisons/", "generated/", "stress-tests/", "rater-audits/")
#: Pages that show no stored result, and of which there are many.
_FORMS = re.compile(
    r"/(questions|stakeholders|risks|jobs|waive|waivers|curate|retention|team)/.|/(new|rows|pdf|docx)/$"
    r"|\.(pdf|docx)$"
)
_FRESH = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}|\b[0-9a-f]{12,64}\b|\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?")


def masked(value):
    """Without the ids, digests and dates that differ each time that the same work is done."""
    return json.loads(re.sub(r'"(\\.|[^"\\])*"', lambda text: _FRESH.sub("…", text[0]), json.dumps(value)))


def figures_in(text):
    """The numbers that have decimals or are percentages. A limit of 10 percentage points is 0.1."""
    limits = [f"{float(n) / 100:g}" for n in re.findall(r"[Aa]t most ([\d.]+)(?:%| percentage points)", text)]
    return sorted({*limits, *re.findall(r"\d+\.\d+%?|\d+%", _FRESH.sub("", text))})


def lost(then, now):
    """The figures that are not shown any more. A rate with two decimals may be shown rounded."""
    rates = {figure: float(figure[:-1]) for figure in now if figure.endswith("%")}

    def is_rounded(figure):
        if "%" not in figure:
            # The ends of a rate's interval had no sign.
            return float(figure) in rates.values()
        if float(figure[:-1]) in rates.values():
            return True
        return re.fullmatch(r"\d+\.\d\d%", figure) and any(
            abs(rate - float(figure[:-1])) <= (0.0551 if "." in shown else 0.5051)
            for shown, rate in rates.items()
        )

    return {figure for figure in set(then) - set(now) if not is_rounded(figure)}


class Visit:
    def __init__(self, slug):
        from django.test import Client

        from fbd_engine.models import Project

        self.project = Project.objects.get(slug=slug)
        self.client, self.api = Client(SERVER_NAME="localhost"), self.project.url("api-project")
        self.client.force_login(self.project.memberships.get(role="owner").user)

    def get(self, path):
        """The answer, or the status of a refusal."""
        reply = self.client.get(self.api + path)
        return reply.json() if reply.status_code == 200 else reply.status_code

    def post(self, path, **body):
        """Any job that it starts is done at once."""
        from fbd_engine.services import jobs

        options = {} if "file" in body else {"content_type": "application/json"}
        reply = self.client.post(self.api + path, body, **options)
        assert reply.status_code < 300, reply.content
        for job in self.project.jobs.filter(state="queued"):
            jobs.perform_now(job)
        return reply.json()

    def work(self):
        """What changes the project comes last."""
        parts = ("standing", "results", "drafts", "reproductions", "new_batch", "issuing")
        return {part: getattr(self, part)() for part in parts}

    def standing(self):
        gates = {phase: self.get(f"gates/{phase}/") for phase in Phase}
        shipping = self.get("release-gate/")
        del shipping["checkpoint"]
        superseded = {document["id"]: document["superseded"] for document in self.get("documents/")}
        return {"gates": gates, "may_ship": shipping, "superseded": superseded}

    def results(self):
        paths = [*_LISTS, *_RESULTS]
        paths += [f"{path}{record['id']}/" for path in _RESULTS for record in self.get(path)]
        paths += [f"curation/waterfall/?pipeline={run['id']}" for run in self.get("runs/")]
        paths += [f"releases/{release['number']}/" for release in self.get("releases/")]
        return {path: self.get(path) for path in paths}

    def drafts(self):
        from compliance.models import Document

        paths = [f"drafts/{kind.replace('_', '-')}/" for kind in Document.Kind.values]
        paths += [f"incident-reports/{incident['number']}/" for incident in self.get("incidents/")]
        drafts = {path: self.get(path) for path in paths}
        documents = self.get("documents/")
        for document in documents:
            assert self.client.get(f"{self.api}documents/{document['id']}/docx/").status_code == 200
        issued = [document["kind"] for document in documents if not document["superseded"]]
        return {
            path: self._outline(path, draft, issued)
            for path, draft in drafts.items()
            if isinstance(draft, dict)
        }

    def _outline(self, path, draft, issued):
        """Only an issued document must keep its very words."""
        page = self.client.get(f"{self.api}{path}file.html")
        assert page.status_code == 200, path
        markup = b"".join(page.streaming_content).decode().partition("<body")[2]
        return {
            "issued_digest": draft["digest"] if draft["content"]["kind"] in issued else None,
            "sections": {section["number"]: section["status"] for section in draft["content"]["sections"]},
            "figures": figures_in(_without_markup(markup)),
        }

    def reproductions(self):
        originals = [
            f"{path}{record['id']}/"
            for path in ("runs/", "analyses/")
            for record in self.get(path)
            if record.get("kind") != "reproduction"
        ]
        repeats = {path: self.post(f"{path}reproduction/")["id"] for path in originals}
        return {path: self.get(f"analyses/{repeat}/")["result"] for path, repeat in repeats.items()}

    def new_batch(self):
        """For a release that was tested on the table that most tests use."""
        from tests.team import table
        from tests.team.operation import weeks_ago

        if self.project.slug not in ("loans", "breached"):
            return None
        header, *rows = table(0.25, 0.6, size=700).splitlines()
        content = b"\n".join([header + b",candidate", *(row + b",yes" for row in rows)])
        batch = self.post("batches/", file=SimpleUploadedFile("new.csv", content), day=weeks_ago(1))
        after = {path: self.get(path) for path in ("periods/", "alerts/", "shadow/")}
        return masked(after | {"batch": batch, "may_ship": self.standing()["may_ship"]})

    def issuing(self):
        """For a deployment that was approved, and whose documents were not issued."""
        from tests.team import STORY
        from tests.team.deployment import without_layout

        if self.project.slug != "unissued":
            return None
        digest = self.get("drafts/declaration-of-conformity/")["digest"]
        self.post("signatures/", digest=digest, **STORY["signature"])
        with without_layout():
            self.post("documents/")
        self.post("releases/", name="1.0")
        issued = {document["kind"]: document["superseded"] for document in self.get("documents/")}
        return {"issued": issued, "may_ship": self.get("release-gate/")["ok"]}

    def figures(self):
        """What the same work must come to, whenever it is done."""
        paths = [f"{path}{record['id']}/" for path in _RESULTS for record in self.get(path)]
        paths += ["plans/", "periods/", "alerts/", "batches/", "since-release/"]
        return masked([self.get(path) for path in paths])

    def crawl(self):
        """The figures on each of the project's pages, found by following its links."""
        home = self.project.url()
        addresses, pages = [home], {}
        for address in addresses:
            reply = self.client.get(address, follow=True)
            if _is_page(reply):
                pages[address] = figures_in(_words(reply))
                links = dict.fromkeys(map(unescape, re.findall(f'href="({home}[^"#?]*)', reply.text)))
                addresses += [link for link in links if link not in addresses and not _FORMS.search(link)]
        return pages

    def open(self, *addresses):
        """The words on each page, or None if it does not open."""
        replies = {address: self.client.get(address, follow=True) for address in addresses}
        return {address: _words(reply) if _is_page(reply) else None for address, reply in replies.items()}


def _is_page(reply):
    return reply.status_code == 200 and reply["Content-Type"].startswith("text/html") and not reply.streaming


def _words(reply):
    return _without_markup(reply.text.partition("<main")[2].partition("</main>")[0])


def _without_markup(markup):
    """And without the charts, whose scales are not results. ``markup`` begins inside a tag."""
    text = re.sub(r"<(svg|script|style)\b.*?</\1>|<[^>]*>", " ", f"<{markup}", flags=re.DOTALL)
    return " ".join(unescape(text).split())


def main(what, slug, time, *arguments):
    if time != "now":
        now = timezone.now
        elapsed = now() - datetime.fromisoformat(time)
        timezone.now = lambda: now() - elapsed
    open_installation()
    print(json.dumps(getattr(Visit(slug), what)(*arguments)))


def visit(site, what, slug, time, *arguments):
    result = site.python("-m", "tests.stored.visit", what, slug, time, *arguments, seconds=900)
    assert result.returncode == 0, result.stderr[-6000:]
    return json.loads(result.stdout.splitlines()[-1])


if __name__ == "__main__":
    main(*sys.argv[1:])
