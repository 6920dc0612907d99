"""Makes a provider's pack for its customers, from its release and only what it chooses to share."""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from compliance import selectors as issued
from compliance.core import customer_pack
from compliance.documents import standing
from compliance.models import Document
from compliance.suppliers import services
from compliance.suppliers.models import INFORMATION, PAPERS, Papers
from experimenter.candidate import released
from experimenter.models import Run
from experimenter.monitoring.selectors import breaches
from fairbridge.selectors import classification
from fbd_engine import files, gates, integrity, keys, progress
from fbd_engine.access import Right
from fbd_engine.core import blocks, language
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Cycle, Project, Release, User
from fbd_engine.services import ledger

FILE_NAME = "pack-for-customers.zip"
TESTS = "tests"
#: The documents that are written for outsiders, and the paper that each one is to a customer.
_DOCUMENTS = {
    Document.Kind.INSTRUCTIONS: "instructions",
    Document.Kind.DECLARATION: "declaration",
    Document.Kind.MODEL_CARD: None,
    Document.Kind.FAIRNESS_REPORT: None,
}
_OUTCOMES = {Verdict.PASS: Papers.Outcome.WITHIN, Verdict.FAIL: Papers.Outcome.BEYOND}
_LONGEST_EXTRACT = 4000


def obstacle(cycle: Cycle) -> str:
    """Why no pack can be made now, or nothing."""
    release = progress.in_service(cycle)
    if "provider" not in classification(cycle).roles:
        return _("Only a system's provider can make a pack for customers.")
    if release is None:
        return _("A pack describes a release, and none is in service.")
    if progress.suspension(release):
        return _("The release is suspended, so a pack would mislead your customers.")
    if release.cycle_id == cycle.pk and not gates.is_released(cycle):
        return _("The evidence has changed since the release. Have it approved and released again first.")
    return ""


def _release(cycle: Cycle) -> Release:
    release = progress.in_service(cycle)
    assert release is not None
    return release


def documents(cycle: Cycle) -> dict[str, Document]:
    """By kind, those that were issued for the release and still stand."""
    own = _release(cycle).cycle_id
    latest = {each.kind: each for each in issued.issued(cycle) if each.cycle_id == own and not each.into}
    offered = [latest[kind] for kind in _DOCUMENTS if kind in latest]
    return {each.kind: each for each in offered if not standing.superseded(cycle, each)}


def _translations(cycle: Cycle, document: Document) -> list[Document]:
    """Those that still stand go with their original."""
    same = (
        each
        for each in issued.issued(cycle)
        if (each.kind, each.cycle_id) == (document.kind, document.cycle_id)
    )
    return [each for each in same if each.into and not standing.superseded(cycle, each)]


def test_results(cycle: Cycle) -> dict[str, Any]:
    """Empty without a run, and while a breach in service contradicts it."""
    release = _release(cycle)
    run = released(release).run
    if run is None or breaches(cycle.project):
        return {}
    with language.english():
        summary, limits = run.report().summary(), _limits(run)
        sentences = [summary["text"], *summary["details"], run.report().rows_used, limits]
    if run.dataset.upload.generated:
        sentences.insert(0, "The rows were generated, and are not real people's.")
    return {
        "tests": Papers.State.HELD.value,
        "tests_reference": f"Run {run.number}, for release {release.number}, in the supplier's pack.",
        "tested_groups": [key for key in run.plan.tested_grounds if key in run.dataset.grounds],
        "test_outcome": _OUTCOMES.get(run.fairness or Verdict.INCONCLUSIVE, Papers.Outcome.UNCLEAR).value,
        "test_results": _shortened("\n".join(sentences)),
    }


def _limits(run: Run) -> str:
    limits = [f"{each['label']} {each['limit']:g}" for each in run.plan.metrics if each["limit"] is not None]
    return f"The supplier's own limits: {'; '.join(limits)}."


def export(
    project: Project,
    *,
    actor: User,
    supplier: str,
    system: str,
    contact: str = "",
    share: Collection[str] = (),
    tested_population: str = "",
    registration: str = "",
) -> bytes:
    """``share`` has kinds of document, and `TESTS`. ``registration`` is the entry in the EU database."""
    if project.example:
        # The customer's documents print these names.
        supplier, system = (
            f"{name} (made-up example)" if name.strip() else name for name in (supplier, system)
        )
    papers: dict[str, Any] = {"supplier": supplier, "system": system, "contact": contact}
    if registration := clean_text(registration, "registration", required=False):
        papers |= {"registration": Papers.State.HELD.value, "registration_reference": registration}
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        if reason := obstacle(cycle):
            raise Blocked(reason)
        # Signing a trail that was tampered with would vouch for it.
        if problems := integrity.check_project(project, with_files=False)[1]:
            message = _("The audit trail does not verify, so no pack can be signed. {problem}")
            raise Blocked(message.format(problem=problems[0]))
        offered, results = documents(cycle), test_results(cycle)
        _check_choice(share, [*offered, *([TESTS] if results else [])], has_other=bool(registration))
        carried = {}
        for document in (offered[kind] for kind in offered if kind in share):
            name = f"documents/{document.file_name}"
            carried[name] = files.read(document)
            papers |= _from_document(document, name)
            for each in _translations(cycle, document):
                carried[f"documents/{each.file_name}"] = files.read(each)
        if TESTS in share:
            papers |= results | {"tested_population": clean_text(tested_population, "tested_population")}
        customer_pack.check_room(carried)
        checked = services.checked(cycle, Papers().values() | papers).values()
        papers = {name: checked[name] for name in papers}
        with language.english():
            shared = [offered[kind].title for kind in offered if kind in share]
            shared += [str(PAPERS[paper][0]) for paper in ("registration", "tests") if paper in papers]
        digest = customer_pack.content_digest(papers, carried)
        ledger.log(cycle, actor, "pack.exported", shared="; ".join(shared), sha256=digest)
        checkpoint = ledger.checkpoint(project.pk)
    # Taken before the public keys are listed, so that they include it even during a rotation.
    key = keys.signing_key()
    return customer_pack.write(
        papers,
        carried,
        checkpoint=checkpoint,
        public_keys=keys.public_keys(),
        rotations=keys.rotations(),
        key=key,
    )


def _check_choice(share: Collection[str], offered: list[str], *, has_other: bool) -> None:
    if wrong := [each for each in share if each not in offered]:
        message = _("{wrong} cannot be shared. What can be: {offered}.")
        raise InputError(
            message.format(wrong=quoted(wrong), offered=quoted(offered) or _("nothing")), field="share"
        )
    if not share and not has_other:
        raise InputError(_("Choose at least one thing to share."), field="share")


def _from_document(document: Document, member: str) -> dict[str, str]:
    """Only what the PDF itself says."""
    paper = _DOCUMENTS[Document.Kind(document.kind)]
    if paper is None:
        return {}
    reference = (
        f"Version {document.version} of {document.created:%Y-%m-%d}, in the supplier's pack as {member}."
    )
    given = {paper: Papers.State.HELD.value, f"{paper}_reference": reference}
    if paper == "instructions":
        for name, (_label, source) in INFORMATION.items():
            sections = [each for each in document.content["sections"] if each["reference"] == source]
            lines = [line for each in sections for block in each["blocks"] for line in _lines(block)]
            given[name] = _shortened("\n".join(lines))
    return given


def _lines(block: Block) -> list[str]:
    """Without the verdicts' labels, which must not be read as the customer's, or the cross-references."""
    if block["type"] in ("note", "file", "gap"):
        return []
    if block["type"] == "heading":
        return ["", f"{block['text']}:"]
    if block["type"] == "bullets":
        return [f"• {item}" for item in block["items"]]
    if block["type"] == "verdict":
        return [block["text"], *block["details"]]
    if block["type"] != "table":
        return blocks.lines(block)
    return [
        "• "
        + "; ".join(
            f"{column}: {', '.join(cell.splitlines()).rstrip('.')}"
            for position, (column, cell) in enumerate(zip(block["columns"], row, strict=True))
            if cell and position not in block["verdicts"]
        )
        + "."
        for row in block["items"]
    ]


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_EXTRACT:
        return text
    return f"{text[:_LONGEST_EXTRACT].rpartition(' ')[0]} … (Cut short here. The supplier has the rest.)"
