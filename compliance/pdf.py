"""Renders a document. WeasyPrint needs the system's Pango, whose absence disables nothing but PDFs."""

import base64
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked


def require_renderer() -> None:
    try:
        # WeasyPrint prints advice of its own before it raises.
        with redirect_stdout(StringIO()):
            import weasyprint  # noqa: F401
    except OSError as error:
        raise Blocked(
            _(
                "PDFs need the Pango library, which is not installed on the server. "
                "On Debian or Ubuntu, run: "
                "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core"
            )
        ) from error


def _static(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


@cache
def _styles() -> str:
    faces = []
    for name, weight in (("Regular", 400), ("SemiBold", 600)):
        font = base64.b64encode(_static(f"vendor/inter/Inter-{name}.woff2")).decode()
        source = f"url(data:font/woff2;base64,{font})"
        faces.append(f"@font-face {{ font-family: Inter; font-weight: {weight}; src: {source} }}")
    return "\n".join([*faces, _static("fbd/shared.css").decode(), _static("compliance/print.css").decode()])


def render(content: dict[str, Any], appendix: dict[str, Any]) -> bytes:
    """A PDF/A-3a file with its content attached as JSON."""
    data = {"content": content, "appendix": appendix}
    return _write("compliance/pdf.html", data, data)


def render_blocks(title: str, project: str, parts: list[dict[str, Any]]) -> bytes:
    """A plain PDF/A-3a report with no cover, from `compliance.core.blocks`."""
    data = {"title": title, "project": project, "blocks": parts}
    return _write("compliance/plain.html", data, data)


def _write(template: str, context: dict[str, Any], data: dict[str, Any]) -> bytes:
    require_renderer()
    from weasyprint import HTML, Attachment
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher

    with translation.override("en"):
        html = render_to_string(template, context | {"styles": _styles()})
    evidence = Attachment(
        string=canonical.dumps(data),
        name="evidence.json",
        description="The document's content, as data",
        relationship="Data",
    )
    # The default fetcher would follow links to the network and to local files.
    page = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols={"data"}))
    return bytes(
        page.write_pdf(pdf_variant="pdf/a-3a", attachments=[evidence], font_config=FontConfiguration())
    )
