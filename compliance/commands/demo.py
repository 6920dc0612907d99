import argparse
import sys
from pathlib import Path

from fbd_engine.commands import open_installation
from fbd_engine.core import printing
from fbd_engine.core.errors import InputError

#: Each takes a function that prints a line, and returns its project with the documents issued.
EXAMPLES = {
    "provider": "compliance.example.journey.play",
    "deployer": "compliance.example.deployer.play",
    "chatbot": "compliance.example.chatbot.play",
    "pricing": "compliance.example.pricing.play",
}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd demo",
        description="Take an example project to its end, in the installation in FBD_DATA_DIR.",
    )
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="where to write the PDFs and the bundle"
    )
    parser.add_argument(
        "--example", choices=EXAMPLES, default="provider", help="which project to show (default: provider)"
    )
    options = parser.parse_args(argv)
    out = options.out
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot create the folder {out}: {error.strerror}. Choose another --out."
        ) from error
    open_installation()
    from django.utils.module_loading import import_string

    from compliance import selectors
    from compliance.example.portfolio import account, show
    from compliance.explanations import letter
    from compliance.services import bundles
    from fbd_engine import files, keys

    printing.require_renderer()
    project = import_string(EXAMPLES[options.example])(lambda line: print(line, file=sys.stderr))
    show(options.example)
    documents = {
        out / f"{document.kind.replace('_', '-')}.pdf": document
        for document in selectors.issued(project.current_cycle())
    }
    for path, document in documents.items():
        path.write_bytes(files.read(document))
    # A letter is personal data, so it is not in the bundle.
    if request := project.explanation_requests.first():
        (out / "explanation.pdf").write_bytes(letter.render(request, actor=account("owner")))
        print(f"Wrote a letter of explanation to {out / 'explanation.pdf'}.")
    (out / "bundle.zip").write_bytes(bundles.export(project, actor=account("owner")))
    print(f"Wrote {len(documents)} PDFs and bundle.zip to {out}. Check any of them with, for example:")
    print(f"  fbd verify {out / 'bundle.zip'} --pdf {min(documents)} --key {keys.fingerprint()}")
    print("To explore the project in a browser, run: fbd serve --demo")
    return 0
