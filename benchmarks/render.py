"""Times the example's Annex IV PDF against bare WeasyPrint on the same HTML.

Run ``python benchmarks/render.py``. Each measurement is a fresh process, as a real job is, and counts
processor seconds after the imports. Ours covers all that the product does to make the file: it reads the
content and the embedded files, builds the HTML, and writes tagged PDF/A-3a with its attachments.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path

SIDES = {
    "ours": "Fair-by-Design",
    "bare": "WeasyPrint, plain PDF",
    "archival": "WeasyPrint, PDF/A-3a",
}


def measure(side: str, folder: Path) -> None:
    import weasyprint
    from pypdf import PdfReader
    from weasyprint.text.fonts import FontConfiguration

    from fbd_engine.commands import open_installation

    open_installation()
    from compliance import downloads, pdf
    from compliance.models import Document

    started = time.process_time()
    if side == "ours":
        document = Document.objects.filter(kind="annex_iv").last()
        project, copy = document.cycle.project, downloads.Copy(document.content, document.appendix, "")
        written = downloads.write(project, copy, "pdf")
    else:
        written = weasyprint.HTML(filename=folder / "page.html").write_pdf(
            font_config=FontConfiguration(),
            presentational_hints=True,
            pdf_variant="pdf/a-3a" if side == "archival" else None,
        )
    print(time.process_time() - started, len(PdfReader(BytesIO(written)).pages))
    if side == "ours":
        page = pdf.html(copy.edition, downloads.files_of(project, copy.edition))
        (folder / "page.html").write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--data-dir", help="an installation in which fbd demo has already run")
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        measure(options.side, options.folder)
        return
    with tempfile.TemporaryDirectory() as folder:

        def python(*arguments: str) -> list[str]:
            env = os.environ | {
                "FBD_DATA_DIR": options.data_dir or f"{folder}/data",
                "DJANGO_SETTINGS_MODULE": "fbd_engine.settings",
            }
            done = subprocess.run(
                [sys.executable, *arguments], env=env, check=True, stdout=subprocess.PIPE, text=True
            )
            return done.stdout.split()

        if not options.data_dir:
            python("-m", "fbd_engine", "demo", "--out", f"{folder}/out")
        rounds = [
            {side: python(__file__, "--side", side, "--folder", folder) for side in SIDES}
            for _ in range(options.repeats)
        ]
    seconds = {side: statistics.median(float(each[side][0]) for each in rounds) for side in SIDES}
    print(f"{'Renderer':<24}{'Pages':>6}{'CPU s':>8}{'Ours / this':>13}")
    for side, name in SIDES.items():
        print(
            f"{name:<24}{rounds[0][side][1]:>6}{seconds[side]:>8.2f}{seconds['ours'] / seconds[side]:>13.2f}"
        )


if __name__ == "__main__":
    main()
