import argparse
import sys
from pathlib import Path

from fbd_engine.commands import open_installation
from fbd_engine.core.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd demo",
        description="Take the example project through every phase, in the installation in FBD_DATA_DIR.",
    )
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="where to write the PDFs and the bundle"
    )
    out = parser.parse_args(argv).out
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot create the folder {out}: {error.strerror}. Choose another --out."
        ) from error
    open_installation()
    from compliance import pdf, selectors
    from compliance.example.journey import Journey
    from compliance.services import bundles
    from fbd_engine import files, keys

    pdf.require_renderer()
    journey = Journey(say=lambda line: print(line, file=sys.stderr))
    journey.up_to_documents()
    journey.from_documents_on(voluntary=True)
    documents = selectors.issued(journey.project.current_cycle())
    for document in documents:
        (out / f"{document.kind.replace('_', '-')}.pdf").write_bytes(files.read(document))
    (out / "bundle.zip").write_bytes(bundles.export(journey.project, actor=journey.owner))
    print(f"Wrote {len(documents)} PDFs and bundle.zip to {out}. Check any of them with, for example:")
    print(f"  fbd verify {out / 'bundle.zip'} --pdf {out / 'annex-iv.pdf'} --key {keys.fingerprint()}")
    print("To explore the project in a browser, run: fbd serve --demo")
    return 0
