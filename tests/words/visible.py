"""What a page shows on a wide screen before anything is unfolded."""

import json
import re

import lxml.html

MOST_WORDS = 400
_FOLDED = "//details[not(@open)]/*[not(self::summary)]"
_UNSEEN = " | ".join(
    [
        _FOLDED,
        "//*[@hidden or @class = 'menu-button']",
        # What a person has typed, and the text of a document, are as long as they need to be.
        "//textarea | //*[contains(concat(' ', @class, ' '), ' document ')]",
        "//*[contains(@class, 'visually-hidden') or @class = 'compact']",
        "//select/descendant::option[position() > 1]",
        "//svg//title | //svg//desc | //datalist",
    ]
)
_PERCENTAGES, _FRACTION = re.compile(r"%|per ?cent"), re.compile(r"\b0\.\d+(?![\d%])")
#: Routes that show a reviewer something else, those that differ from one record to the next, and files.
_BY_ROLE = ("projects", "project", "review", "queue")
_BY_STATE = (*_BY_ROLE, "phase", "run", "documents", "plan", "tasks", "risks", "trail", "short-path")
_FILE = re.compile(r"^api-|export|-file$|-copy$|^model$")


def words(html):
    """Menus, charts' labels and figures count too."""
    page = lxml.html.document_fromstring(html)
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    return [word for text in page.body.itertext() for word in text.split() if re.search(r"\w", word)]


def faults(response):
    """What makes a page hard going. Anything but a page has none."""
    if response.status_code != 200 or response.streaming or b'<main id="main">' not in response.content:
        return []
    page, found = lxml.html.document_fromstring(response.content), []
    if (count := len(words(response.content))) > MOST_WORDS:
        found.append(f"{count} words")
    folded = f"{_FOLDED}/descendant-or-self::*"
    required = page.xpath(f"{folded}[@required]/@name | {folded}/@data-required")
    found += [f"“{name}” is required, but folded" for name in required]
    for field in page.xpath("//*[contains(@class, 'field')][label or legend]"):
        label, hint = (" ".join(field.xpath(f"{part}//text()")) for part in ("(label|legend)", "p"))
        if _PERCENTAGES.search(label) and _FRACTION.search(hint):
            found.append(f"“{label}” advises a fraction")
    return found


def faults_in_installation():
    """Follows links from each project's first page to each kind of page. Prints JSON."""
    from django.test import Client
    from django.urls import resolve

    from fbd_engine.models import Project, User

    found, seen = {}, set()
    # The lender has the most in it, so its pages are the ones that stand for their kind.
    projects = sorted(Project.objects.all(), key=lambda project: project.example != "provider")
    for username in ("demo-owner", "demo-reviewer"):
        client, waiting = Client(HTTP_HOST="localhost"), ["/", *(each.url() for each in projects[::-1])]
        client.force_login(User.objects.get(username=username))
        queued = set(waiting)
        while waiting:
            address = waiting.pop()
            route = resolve(address).url_name
            kind = (
                address
                if route in _BY_STATE
                else re.sub(r"^/projects/[^/]+|[\da-f-]{36}|/[\d-]+/", "", address)
            )
            if (visit := (kind, route in _BY_ROLE and username)) in seen or _FILE.search(route):
                continue
            seen.add(visit)
            response = client.get(address, follow=True)
            if response.streaming or not response["Content-Type"].startswith("text/html"):
                continue
            found[f"{username} {address}"] = faults(response)
            links = set(re.findall(r'<a [^>]*?href="(/[^"?#]*/)[?#"]', response.text)) - queued
            waiting += sorted(links)
            queued |= links
    print(json.dumps(found))
