"""A draft or an issued document, in each format."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

from django.http import FileResponse, Http404
from django.utils.text import slugify
from django.utils.translation import gettext as _

from compliance import pdf
from compliance.core import editions
from compliance.core.editions import Appendix, Content, Edition
from compliance.documents import drafts, standing
from compliance.documents.appendix import appendix
from compliance.documents.outlines import OUTLINES
from compliance.models import Attachment, Document
from fbd_engine import downloads, files
from fbd_engine.core import canonical, language
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Cycle, FileRecord, Project, User

FORMATS = ("pdf", "docx", "html", "json")


class CopyData(TypedDict):
    content: Content
    appendix: Appendix
    digest: str
    state: str
    superseded: str | None


@dataclass(frozen=True)
class Copy:
    """One state of one document."""

    content: Content
    appendix: Appendix
    stem: str
    #: In the reader's language, and then in the document's.
    superseded: str = ""
    printed_reason: str = ""

    @classmethod
    def of_draft(cls, cycle: Cycle, kind: str, subject: int | None = None, into: str = "") -> "Copy":
        stem = "-".join(str(piece) for piece in (OUTLINES[kind].slug, subject, into, "draft") if piece)
        content = drafts.draft(cycle, kind, subject, into).content
        return cls(content, appendix(cycle, kind, subject, into), stem)

    @classmethod
    def of_issued(cls, cycle: Cycle, document: Document) -> "Copy":
        if not (why := standing.superseded(cycle, document)):
            return cls(document.content, document.appendix, document.stem)
        with language.speaking(editions.language_of(document.content)):
            printed = standing.superseded(cycle, document)
        return cls(document.content, document.appendix, f"{document.stem}-superseded", why, printed)

    @property
    def edition(self) -> Edition:
        return editions.arrange(self.content, self.appendix, superseded=self.printed_reason)

    @property
    def state(self) -> str:
        if self.superseded:
            return "superseded"
        return "issued" if "version" in self.appendix else "draft"

    @property
    def data(self) -> CopyData:
        return {
            "content": self.content,
            "appendix": self.appendix,
            "digest": canonical.digest("content", self.content),
            "state": self.state,
            "superseded": self.superseded or None,
        }


def file_records(project: Project, edition: Edition) -> dict[str, FileRecord]:
    wanted = {"cycle__project": project, "sha256__in": [file["sha256"] for file in edition.files]}
    records = [
        *Attachment.objects.filter(**wanted),
        *Document.objects.filter(**wanted).defer("content", "appendix"),
    ]
    return {record.sha256: record for record in records}


def files_of(
    project: Project, edition: Edition, fresh: Mapping[str, bytes] | None = None
) -> dict[str, bytes]:
    stored = {digest: files.read(record) for digest, record in file_records(project, edition).items()}
    return stored | dict(fresh or {})


def write(project: Project, copy: Copy, suffix: str) -> bytes:
    if suffix not in FORMATS:
        raise Http404
    if suffix == "json":
        return canonical.dumps(copy.data).encode()
    edition = copy.edition
    attached = files_of(project, edition)
    if suffix == "pdf":
        return pdf.render(edition, {"content": copy.content, "appendix": copy.appendix}, attached)
    if suffix == "html":
        return pdf.html(edition, attached).encode()
    # Loading the library would slow every start.
    from compliance.core import word

    return word.write(edition, attached)


def draft(
    cycle: Cycle, kind: str, subject: int | None, suffix: str, *, actor: User, into: str = ""
) -> FileResponse:
    project, copy = cycle.project, Copy.of_draft(cycle, kind, subject, into)
    name = f"{project.slug}-{copy.stem}.{suffix}"
    return downloads.made(project, write(project, copy, suffix), actor=actor, name=name)


def _notice(project: Project, copy: Copy, number: str, suffix: str, actor: User) -> FileResponse:
    notices = editions.notices_in(copy.content)
    if number not in notices or suffix != "pdf":
        raise Http404
    if copy.superseded:
        raise Blocked(f"{copy.superseded} {_('Hand out the notices of the current version.')}")
    title, words = notices[number]
    data = pdf.render_notice(title, words, copy.edition)
    return downloads.made(project, data, actor=actor, name=f"{slugify(title)}.pdf")


def issued(cycle: Cycle, document: Document, suffix: str, *, actor: User, notice: str = "") -> FileResponse:
    """The PDF's bytes never change, so only its name can say that it is superseded.

    ``notice`` is the number of a section, whose notice is then given alone.
    """
    project, copy = cycle.project, Copy.of_issued(cycle, document)
    if notice:
        return _notice(project, copy, notice, suffix, actor)
    name = f"{project.slug}-{copy.stem}.{suffix}"
    if suffix == "pdf":
        return downloads.stored(document, actor=actor, name=name)
    return downloads.made(project, write(project, copy, suffix), actor=actor, name=name)
