"""Puts approved content together with what was added on issuing. Every format shows this one arrangement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NotRequired, TypedDict

from compliance.core.own_text import Foreign
from fbd_engine.core import blocks, language
from fbd_engine.core.blocks import Block
from fbd_engine.core.chain import Checkpoint
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.language import ngettext
from fbd_engine.core.text import MADE_UP

LEGAL_NOTICE = N_(
    "This file records evidence and the decisions taken on it. It is not a certificate, and not legal advice."
)
_AFTER_APPROVAL = N_("This part is added on issuing, after the content above has been approved.")
_AFTER_REWORDING = N_("This part is added on issuing. The content above was approved in an earlier wording.")
_HOW_TO_CHECK = N_(
    "To check that this PDF is unchanged, choose “Check a PDF” under the project's Documents in "
    "Fair-by-Design. An outside auditor can ask for the project's bundle, which says how to check it offline."
)
#: With these limits the summary keeps to one page. What is cut is printed in full at the end.
_FACT_LENGTH, _DISCLOSURE_LENGTH, _DISCLOSURE_LINES, _LINE = 260, 320, 20, 100


class Section(TypedDict):
    number: str
    #: In English, since programs match on it.
    reference: str
    #: Present only where the reference is printed otherwise.
    citation: NotRequired[str]
    title: str
    #: One of evidenced, stated, not_applicable and missing.
    status: str
    blocks: list[Block]
    #: The pages on which it is changed.
    links: list[Any]


class Summary(TypedDict):
    facts: list[tuple[str, str]]
    result: list[Block]
    disclosures: list[str]


class Original(TypedDict):
    language: str
    digest: str


class Content(TypedDict):
    """What a reviewer approves."""

    format: int
    kind: str
    title: str
    subtitle: str
    project: str
    cycle: int
    generated_data: bool
    cover: list[tuple[str, str]]
    standing: str
    summary: Summary
    sections: list[Section]
    #: Present only for a document with no cover or contents.
    brief: NotRequired[bool]
    #: Present only in a made-up example.
    example: NotRequired[bool]
    #: Absent for English.
    language: NotRequired[str]
    #: These two are present only in a translation. The second has the team's texts that it marks.
    translates: NotRequired[Original]
    untranslated: NotRequired[list[str]]


class Appendix(TypedDict):
    """What is added to the content. A draft lacks the fields that only issuing gives."""

    single_person: bool
    notices: list[str]
    candidates: str
    #: How other tests ended, in any cycle. Absent if there were none, and in documents of version 0.1.0.
    history: NotRequired[list[str]]
    blocks: list[Block]
    versions: list[Block]
    late: dict[str, list[Block]]
    #: Present only if a later version of the product reworded the content after it was approved.
    approved_digest: NotRequired[str]
    #: Present only in a translation.
    untranslated: NotRequired[list[str]]
    version: NotRequired[int]
    issued: NotRequired[str]
    issued_by: NotRequired[str]
    content_digest: NotRequired[str]
    checkpoint: NotRequired[Checkpoint]


@dataclass(frozen=True)
class Edition:
    title: str
    subtitle: str
    project: str
    is_draft: bool
    #: For the foot of each page.
    label: str
    issued: str
    cover: list[Block]
    warnings: list[str]
    summary: list[Block]
    sections: list[Section]
    closing: list[Block]
    is_brief: bool = False
    is_example: bool = False
    language: str = "en"
    foreign: Foreign = field(default_factory=Foreign)
    #: What it says of being a translation.
    caveats: tuple[str, ...] = ()

    @property
    def handouts(self) -> list[list[tuple[str, str]]]:
        """The paragraphs of each. The first one's heading is its title, and the others' is their question."""
        texts = (block["text"] for each in self.sections for block in each["blocks"] if block.get("handout"))
        return [paragraphs_of(text) for text in texts]

    @property
    def files(self) -> list[Block]:
        attached = (
            block for section in self.sections for block in section["blocks"] if block["type"] == "file"
        )
        return list({block["sha256"]: block for block in attached}.values())


def language_of(content: Content) -> str:
    return content.get("language", language.ENGLISH)


def notices_in(content: Content) -> dict[str, tuple[str, str]]:
    """By its section's number, the title and the words of each notice that people are given."""
    return {
        section["number"]: (section["title"], block["text"])
        for section in content["sections"]
        for block in section["blocks"]
        if content["kind"] == "notices" and block["type"] == "quote"
    }


def paragraphs_of(text: str) -> list[tuple[str, str]]:
    return [_headed(paragraph, is_first=not at) for at, paragraph in enumerate(re.split(r"\n\s*\n", text))]


def _headed(paragraph: str, *, is_first: bool) -> tuple[str, str]:
    line, _, rest = paragraph.partition("\n")
    line = line.strip()
    is_heading = len(line) <= _LINE and (is_first or line.endswith("?"))
    return (line, rest) if is_heading else ("", paragraph)


def arrange(content: Content, appendix: Appendix, *, superseded: str = "") -> Edition:
    """An appendix with no version makes a draft. ``superseded`` says why an issued one no longer stands."""
    with language.speaking(language_of(content)):
        return _arranged(content, appendix, superseded)


def _label(content: Content, appendix: Appendix) -> str:
    label = _("Draft, not issued")
    if "version" in appendix:
        issued = date.fromisoformat(appendix["issued"])
        label = _("Version {version}, issued {day:%Y-%m-%d}").format(version=appendix["version"], day=issued)
    return _("Made-up example. {label}").format(label=label) if content.get("example") else label


def _warnings(content: Content, appendix: Appendix, sections: list[Section], superseded: str) -> list[str]:
    warnings = [_(MADE_UP)] if content.get("example") else []
    if superseded:
        warnings.append(_("Superseded. {reason}").format(reason=superseded))
    if missing := [section["number"] for section in sections if section["status"] == "missing"]:
        gaps = ngettext(
            "This draft has gaps, in section {numbers}.",
            "This draft has gaps, in sections {numbers}.",
            len(missing),
        )
        warnings.append(gaps.format(numbers=", ".join(missing)))
    if content["generated_data"] and content.get("brief"):
        warnings.append(_("The system was tested on generated data, which describes no real people."))
    elif content["generated_data"]:
        warnings.append(_("The figures in this file come from generated data, and describe no real people."))
    if appendix["single_person"]:
        warnings.append(
            _("Single-person mode: approvals in this project need not come from a second person.")
        )
    return warnings


def _foreign(content: Content, appendix: Appendix) -> Foreign:
    if "translates" not in content:
        return Foreign()
    return Foreign(content["translates"]["language"], (*content["untranslated"], *appendix["untranslated"]))


def _caveats(content: Content, foreign: Foreign) -> Iterator[str]:
    if "translates" in content:
        yield _(
            "This is a translation. The language of the original is {language}. Names, and labels from the "
            "data, are as in the original."
        ).format(language=language.name_of(foreign.code))
    if foreign.texts:
        yield _("Text that follows the mark [{code}] is the team's own, and has not been translated.").format(
            code=foreign.code
        )
    yield from (block["text"] for block in blocks.caveat())


def _arranged(content: Content, appendix: Appendix, superseded: str) -> Edition:
    is_draft, label, foreign = (
        "version" not in appendix,
        _label(content, appendix),
        _foreign(content, appendix),
    )
    sections = [completed(section, appendix["late"]) for section in content["sections"]]
    disclosures = [*appendix["notices"], *content["summary"]["disclosures"]]
    if appendix["single_person"]:
        alone = _(
            "Single-person mode: work may be approved by those who did it. The approvals say where it was."
        )
        disclosures.insert(0, alone)
    history = list(appendix.get("history", []))
    if history:
        history.insert(0, appendix["candidates"])
    elif appendix["candidates"]:
        disclosures.append(appendix["candidates"])
    brief = _in_brief(disclosures, max(_DISCLOSURE_LINES - _height(history), _DISCLOSURE_LINES // 2))
    edition = Edition(
        title=content["title"],
        subtitle=content["subtitle"],
        project=content["project"],
        is_draft=is_draft,
        is_example=content.get("example", False),
        language=language_of(content),
        foreign=foreign,
        caveats=tuple(_caveats(content, foreign)),
        label=_("{label} (superseded)").format(label=label) if superseded else label,
        issued=appendix.get("issued", ""),
        cover=[
            blocks.facts(
                [
                    (_("This document"), label),
                    (_("Issued by"), appendix.get("issued_by", "")),
                    *((name, _cut(value, _FACT_LENGTH)) for name, value in content["cover"]),
                    (_("Cycle"), str(content["cycle"])),
                ]
            )
        ],
        warnings=_warnings(content, appendix, sections, superseded),
        summary=[
            *map(blocks.text, filter(None, [content["standing"]])),
            blocks.facts((name, _cut(value, _FACT_LENGTH)) for name, value in content["summary"]["facts"]),
            *content["summary"]["result"],
            *blocks.titled(_("What qualifies this result"), blocks.bullets(brief)),
            *blocks.titled(_("What else was tested"), blocks.bullets(history)),
        ],
        sections=sections,
        closing=[
            blocks.note(_(_AFTER_REWORDING if "approved_digest" in appendix else _AFTER_APPROVAL)),
            *blocks.titled(
                _("Disclosures in full"), blocks.bullets([] if brief == disclosures else disclosures)
            ),
            *appendix["blocks"],
            *appendix["versions"],
            *([] if is_draft else _verification(appendix)),
        ],
    )
    if not content.get("brief"):
        return edition
    return replace(
        edition,
        is_brief=True,
        summary=[
            *map(blocks.text, filter(None, [content["standing"]])),
            blocks.facts(content["summary"]["facts"]),
            *content["summary"]["result"],
            *blocks.titled(_("Also on record"), blocks.bullets([*disclosures, *history])),
        ],
        closing=[*appendix["blocks"], *([] if is_draft else [_verification_in_brief(appendix)])],
    )


def completed(section: Section, late: dict[str, list[Block]]) -> Section:
    filled = [
        filling
        for block in section["blocks"]
        for filling in (late[block["key"]] if block["type"] == "late" else [block])
    ]
    missing = any(block["type"] == "gap" for block in filled)
    return section | {"blocks": filled, "status": "missing" if missing else section["status"]}


def _cut(words: str, length: int) -> str:
    words = " ".join(", ".join(filter(None, words.splitlines())).replace(".,", ".").split())
    return words if len(words) <= length else f"{words[: length - 1].rstrip()}…"


def _height(items: list[str]) -> int:
    return sum(len(line) // _LINE + 1 for item in items for line in item.splitlines())


def _in_brief(disclosures: list[str], lines: int) -> list[str]:
    if _height(disclosures) <= lines:
        return disclosures
    brief = [_cut(disclosure, _DISCLOSURE_LENGTH) for disclosure in disclosures]
    while _height(brief) >= lines:
        brief.pop()
    return [
        *brief,
        _("This list is shortened. The last part of the document gives all {count} in full.").format(
            count=len(disclosures)
        ),
    ]


def _verification(appendix: Appendix) -> list[Block]:
    checkpoint = appendix["checkpoint"]
    digests = [
        (_("Digest of the approved content"), appendix.get("approved_digest", appendix["content_digest"]))
    ]
    if "approved_digest" in appendix:
        digests.append((_("Digest of this content, as reworded"), appendix["content_digest"]))
    return [
        blocks.heading(_("Signed checkpoint")),
        blocks.facts(
            [
                *digests,
                (_("Chain"), checkpoint["chain"]),
                (_("Length and head"), f"{checkpoint['length']}:{checkpoint['head']}"),
                (_("Signed at"), checkpoint["time"]),
                (_("Key fingerprint"), checkpoint["key"]),
                (_("Ed25519 signature"), checkpoint["signature"]),
            ]
        )
        | {"digests": True},
        blocks.note(
            _(_HOW_TO_CHECK)
            + " "
            + _("A check cannot show that the answers were true, or that the data was complete.")
        ),
    ]


def _verification_in_brief(appendix: Appendix) -> Block:
    checkpoint = appendix["checkpoint"]
    issued = _(
        "Issued by {name} after event {event} of the audit trail, whose signed checkpoint is embedded in the "
        "PDF."
    ).format(name=appendix["issued_by"], event=checkpoint["length"])
    return blocks.note(f"{issued} {_(_HOW_TO_CHECK)}")
