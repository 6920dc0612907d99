"""A kind of document is an outline: items, each made of parts that turn evidence into blocks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from compliance.core import editions
from compliance.documents.labels import LABELS
from compliance.documents.sources import Sources
from compliance.models import Document
from compliance.prompts import PROMPTS
from fairbridge import selectors
from fairbridge.core.schema import Section
from fairbridge.core.wording import in_sentence, shown
from fbd_engine.core import blocks, language
from fbd_engine.core.blocks import Block
from fbd_engine.core.citing import cite
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_

#: A page of the project, as its label in English, its route's name and that route's arguments.
Link = list[Any]
#: Returns why something does not apply, or nothing if it does or might.
Exemption = Callable[[Sources], str]

_UNTESTED = N_("Not tested here. The summary says why.")


def _never(_sources: Sources) -> str:
    return ""


@dataclass(frozen=True)
class Part:
    build: Callable[[Sources], list[Block]]
    #: Where it is changed.
    links: Callable[[Sources], list[Link]] = lambda _sources: []
    #: It is computed or recorded by the product, and so is more than the team's word.
    is_evidence: bool = False
    #: The statements that it prints.
    asks: tuple[str, ...] = ()
    #: Another document that it carries inside this one.
    encloses: str = ""
    exemption: Exemption = _never
    silent: bool = False
    #: It presents the run. With none, its section says that the system was not tested here.
    needs_run: bool = False

    def unless(self, exemption: Exemption, *, silently: bool = False) -> "Part":
        return replace(self, exemption=exemption, silent=silently)


class Item:
    def __init__(
        self,
        reference: str,
        title: str,
        *parts: Part,
        unless: Exemption = _never,
        only_if: Callable[[Sources], bool] = lambda _sources: True,
        number: str = "",
    ) -> None:
        """``unless`` prints why the item does not apply, and ``only_if`` leaves it out."""
        self.reference = reference
        self.title = title
        self.parts = parts
        self.unless = unless
        self.only_if = only_if
        self.number = number


@dataclass(frozen=True)
class Outline:
    kind: str
    #: Like every text of an outline, it is English, and is translated when a document is drafted.
    subtitle: str
    #: One sentence on whom it is for.
    about: str
    items: list[Item]
    #: References that begin with this give their sections' numbers.
    numbered_by: str = ""
    #: Groups of items, by how their references begin, that fall away together.
    groups: tuple[tuple[str, str, Exemption], ...] = ()
    #: For its cover, if that is not its kind's name.
    title: str = ""
    #: The AI Act defines it, so a copy that no duty calls for says that it is voluntary.
    statutory: bool = False
    #: It may be issued although no duty calls for it.
    voluntary: bool = True
    #: Or where one of these rules holds. No gate waits for it, since the duty can be met outside the product.
    offered_if: tuple[str, ...] = ()
    #: It is an account of the run, so without one it is not offered.
    needs_run: bool = False
    #: It has no cover or contents, and its summary holds only its own `facts`.
    brief: bool | Callable[[Sources], bool] = False
    #: Rows for the summary, ahead of those that every document has.
    facts: Callable[[Sources], list[tuple[str, str]]] = lambda _sources: []

    @property
    def label(self) -> str:
        return str(Document.Kind(self.kind).label)

    @property
    def purpose(self) -> str:
        return _(self.about)

    @property
    def slug(self) -> str:
        return self.kind.replace("_", "-")

    def is_brief(self, sources: Sources) -> bool:
        return self.brief(sources) if callable(self.brief) else self.brief

    def applicable(self, sources: Sources) -> Iterator[Item]:
        """Its items, with one in place of each group that does not apply."""
        dropped: set[str] = set()
        for item in self.items:
            if not item.only_if(sources):
                continue
            group = next(
                (candidate for candidate in self.groups if item.reference.startswith(candidate[0])), None
            )
            if group is None or not group[2](sources):
                yield item
            elif group[0] not in dropped:
                dropped.add(group[0])
                yield Item(group[0], group[1], unless=group[2])

    def parts(self, sources: Sources) -> Iterator[tuple[Item, Part]]:
        for item in self.applicable(sources):
            if not item.unless(sources):
                yield from ((item, part) for part in item.parts if not part.exemption(sources))

    def sections(self, sources: Sources) -> list[editions.Section]:
        return [
            _section(item, self._number(item, position), sources)
            for position, item in enumerate(self.applicable(sources), 1)
        ]

    def _number(self, item: Item, position: int) -> str:
        if self.numbered_by and item.reference.startswith(self.numbered_by):
            return item.reference.removeprefix(self.numbered_by)
        return item.number or str(position)


def _section(item: Item, number: str, sources: Sources) -> editions.Section:
    if reason := item.unless(sources):
        status, printed, links = "not_applicable", [blocks.absent(reason)], [classification_link()]
    else:
        status, printed, links = _filled(item, sources)
    section = editions.Section(
        number=number,
        reference=item.reference,
        title=_(item.title),
        status=status,
        blocks=printed,
        links=links,
    )
    if cite(item.reference) != item.reference:
        section["citation"] = cite(item.reference)
    return section


def _filled(item: Item, sources: Sources) -> tuple[str, list[Block], list[Link]]:
    printed: list[Block] = []
    links: list[Link] = []
    evidenced = False
    for part in item.parts:
        if reason := part.exemption(sources):
            if not part.silent:
                printed.append(blocks.absent(reason, str(PROMPTS[part.asks[0]].label)))
            continue
        if part.needs_run and not sources.is_tested:
            if (untested := {"type": "absent", "text": _(_UNTESTED)}) not in printed:
                printed.append(untested)
            continue
        built = [block for block in part.build(sources) if block.get("items", True)]
        evidenced |= part.is_evidence and any(block["type"] not in ("absent", "note") for block in built)
        ours = [link for link in part.links(sources) if built and link not in links]
        # Where a gap is put right comes first.
        links = ours + links if any(block["type"] == "gap" for block in built) else links + ours
        for block in built:
            if printed and printed[-1]["type"] == block["type"] == "facts":
                printed[-1] = printed[-1] | {"items": printed[-1]["items"] + block["items"]}
            else:
                printed.append(block)
    # One line after the last of a run's figures names the run for them all.
    printed = [
        block for at, block in enumerate(printed) if "run" not in block or block not in printed[at + 1 :]
    ]
    kinds = {block["type"] for block in printed} - {"note", "heading"}
    if not kinds:
        return "missing", [blocks.gap(in_sentence(_(item.title)))], [classification_link()]
    if "gap" in kinds:
        return "missing", printed, links
    if evidenced or "file" in kinds:
        return "evidenced", printed, links
    return "not_applicable" if kinds == {"absent"} else "stated", printed, links


def classification_link() -> Link:
    return [N_("Answers"), "answers", Section.CLASSIFICATION.value]


def part(
    link: Callable[[Sources], Link] | Link | None = None,
    *,
    is_evidence: bool = False,
    needs_run: bool = False,
) -> Callable[[Callable[[Sources], list[Block]]], Part]:
    """Makes a part of a function."""

    def links(sources: Sources) -> list[Link]:
        return [link(sources) if callable(link) else link] if link else []

    return partial(Part, links=links, is_evidence=is_evidence, needs_run=needs_run)


def fixed(*parts: Block) -> Part:
    return Part(lambda _sources: [block | {"text": _(block["text"])} for block in parts])


def answers(*wanted: str | Section, title: str = "") -> Part:
    """The counted answers to these questions, or to all in these sections, under their short labels."""
    sections = [choice for choice in wanted if isinstance(choice, Section)]
    names = [choice for choice in wanted if not isinstance(choice, Section)]

    def keys(sources: Sources) -> tuple[list[str], list[str]]:
        evaluation = selectors.evaluation(sources.cycle)

        def chosen(candidates: list[str]) -> list[str]:
            return [
                key for key in candidates if key in names or evaluation.book.page_of[key].section in sections
            ]

        return chosen(list(evaluation.counted)), chosen([question.key for question in evaluation.needed])

    def build(sources: Sources) -> list[Block]:
        (given, open_ended), book = keys(sources), selectors.evaluation(sources.cycle).book
        said = {key: selectors.answer_in_brief(sources.cycle, key, sources.submitted_at) for key in given}
        table = blocks.facts(
            (_(LABELS[key]) if key in LABELS else question, answer)
            for key, (question, answer) in said.items()
        )
        return [
            *(blocks.titled(_(title), table) if title else [table]),
            *(
                blocks.gap(_("an answer to “{question}”").format(question=shown(book.questions[key].text)))
                for key in open_ended
            ),
        ]

    def links(sources: Sources) -> list[Link]:
        (given, open_ended), book = keys(sources), selectors.evaluation(sources.cycle).book
        pages = list({book.page_of[key].key: book.page_of[key] for key in open_ended + given}.values())
        if len(pages) > 3:
            return [[N_("Answers"), "answers", pages[0].section.value]]
        return [[page.title, "questions", page.section.value, page.key] for page in pages]

    return Part(build, links)


def stated(*keys: str, labelled: bool = False) -> Part:
    """The team's own words, with the files that back them."""

    def one(sources: Sources, key: str) -> list[Block]:
        statement, prompt = sources.statements.get(key), PROMPTS[key]
        label, shows_label = str(prompt.label), labelled or len(keys) > 1
        what = label if label[1].isupper() else in_sentence(label)
        if statement is None:
            return [blocks.gap(what)]
        if not statement.applies:
            return [blocks.absent(statement.text, label if shows_label else "")]
        files = [
            blocks.file(attachment.name, attachment.description, attachment.sha256)
            for attachment in sources.attachments
            if attachment.key == key
        ]
        if prompt.needs_file and not files:
            files = [blocks.gap(_("a file for {what}").format(what=what))]
        return [
            blocks.facts([(label, statement.text)]) if shows_label else blocks.text(statement.text),
            *files,
        ]

    def links(sources: Sources) -> list[Link]:
        pages: list[Link] = []
        for key in sorted(keys, key=lambda key: key in sources.statements):
            statement = sources.statements.get(key)
            if statement and statement.applies and PROMPTS[key].needs_file:
                pages.append([N_("Attach a file"), "attachments", key])
            with language.english():
                pages.append([str(PROMPTS[key].label), "statements", key])
        return pages

    return Part(lambda sources: [block for key in keys for block in one(sources, key)], links, asks=keys)
