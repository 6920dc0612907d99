"""HTML as a PDF. WeasyPrint needs the system's Pango, whose absence disables nothing but PDFs."""

import atexit
import base64
import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib import resources
from io import StringIO
from typing import Any

from fbd_engine.core.errors import Blocked
from fbd_engine.core.language import gettext as _

#: Drafts are rendered in the web server's threads, and Pango's font maps cannot be shared between them.
_ONE_AT_A_TIME = threading.Lock()


class NoRenderer(Blocked):
    pass


def require_renderer() -> None:
    try:
        # WeasyPrint prints advice of its own before it raises.
        with redirect_stdout(StringIO()):
            import weasyprint  # noqa: F401
    except OSError as error:
        raise NoRenderer(
            _(
                "PDFs need the Pango library, which is not installed. "
                "On Debian or Ubuntu, run: "
                "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core"
            )
        ) from error


def _static(name: str) -> bytes:
    return (resources.files("fbd_engine") / "static" / name).read_bytes()


def inline(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


@cache
def styles() -> str:
    faces = [
        f"@font-face {{ font-family: Inter; font-weight: {weight}; "
        f"src: url({inline('font/woff2', _static(f'vendor/inter/Inter-{name}.woff2'))}) }}"
        for name, weight in (("Regular", 400), ("SemiBold", 600))
    ]
    sheets = ("fbd/shared.css", "fbd/print.css")
    return "\n".join([*faces, *(_static(name).decode() for name in sheets)])


@cache
def _typography() -> tuple[Any, Any]:
    """The stylesheet and its fonts, which take a good part of a second to load."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration

    fonts = FontConfiguration()
    # It removes its temporary folder when it is dropped, which fails once Python is shutting down.
    atexit.register(_typography.cache_clear)
    return CSS(string=styles(), font_config=fonts, url_fetcher=_fetcher()), fonts


def _fetcher() -> Any:
    from weasyprint.urls import URLFetcher

    # The default fetcher would follow links to the network and to local files.
    return URLFetcher(allowed_protocols={"data"})


@dataclass(frozen=True)
class Printed:
    data: bytes
    pages: int


def write(page: str, carried: Sequence[tuple[str, str, bytes, str]] = ()) -> Printed:
    """A PDF/A-3a file. Each file that it carries has a name, a description, bytes and a relationship."""
    require_renderer()
    from weasyprint import HTML, Attachment

    def laid_out(markup: str) -> Printed:
        sheet, fonts = _typography()
        options = {
            "stylesheets": [sheet],
            "pdf_variant": "pdf/a-3a",
            "presentational_hints": True,
            "attachments": [
                Attachment(string=content, name=name, description=words, relationship=relationship)
                for name, words, content, relationship in carried
            ],
        }
        document = HTML(string=markup, url_fetcher=_fetcher()).render(font_config=fonts, **options)
        return Printed(bytes(document.write_pdf(**options)), len(document.pages))

    with _ONE_AT_A_TIME, _undrawable() as missing:
        first = laid_out(page)
        # An empty box would hide what was typed, and PDF/A forbids it.
        return (
            laid_out(page.translate({code_point: f"[U+{code_point:04X}]" for code_point in missing}))
            if missing
            else first
        )


@contextmanager
def _undrawable() -> Iterator[set[int]]:
    """Collects the characters that no installed font has, which WeasyPrint tells only to its log."""
    code_points: set[int] = set()

    def note(record: logging.LogRecord) -> bool:
        if is_ours := str(record.msg).startswith(".notdef") and isinstance(record.args, tuple):
            code_points.update(argument for argument in record.args or () if isinstance(argument, int))
        return not is_ours

    logger = logging.getLogger("weasyprint")
    logger.addFilter(note)
    try:
        yield code_points
    finally:
        logger.removeFilter(note)
