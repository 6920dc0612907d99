import sys
from pathlib import Path

from fbd_engine.commands import open_installation
from fbd_engine.core import arguments, printing
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: Each takes a function that prints a line, and returns its project with the documents issued.
EXAMPLES = {
    "provider": "compliance.example.journey.play",
    "deployer": "compliance.example.deployer.play",
    "chatbot": "compliance.example.chatbot.play",
    "pricing": "compliance.example.pricing.play",
}


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd demo",
        description=_("Take an example project to its end, in the installation in FBD_DATA_DIR."),
    )
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help=_("where to write the PDFs and the bundle")
    )
    parser.add_argument(
        "--example", choices=EXAMPLES, default="provider", help=_("which project to show (default: provider)")
    )
    options = parser.parse_args(argv)
    out = options.out
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            _("Cannot create the folder {path}: {cause}. Choose another --out.").format(
                path=out, cause=error.strerror
            )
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
        (path := out / "explanation.pdf").write_bytes(letter.render(request, actor=account("owner")))
        print(_("Wrote a letter of explanation to {path}.").format(path=path))
    (out / "bundle.zip").write_bytes(bundles.export(project, actor=account("owner")))
    print(
        _("Wrote {count} PDFs and bundle.zip to {path}. Check any of them with, for example:").format(
            count=len(documents), path=out
        )
    )
    print(f"  fbd verify {out / 'bundle.zip'} --pdf {min(documents)} --key {keys.fingerprint()}")
    print(_("To explore the project in a browser, run: fbd serve --demo"))
    return 0
