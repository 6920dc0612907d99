"""The notices that are owed, each in the words that people get, with where it appears."""

from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents.outline import Item, Outline, Part, fixed, stated
from compliance.documents.sources import Sources
from compliance.notices import NOTICES, Notice, outdated
from fairbridge.selectors import answers_before
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.citing import cite


def is_owed(notice: Notice, sources: Sources) -> bool:
    if notice.answer and notice.answer[1] not in sources.answers.get(notice.answer[0], []):
        return False
    # Older rule packs have some of these rules, but call for no such document.
    if notice.is_handout and "notices" not in sources.classification.documents:
        return False
    return sources.holds(*notice.rules)


def _shown_as(key: str, show: Callable[[str], Block]) -> Part:
    """A statement with its files, and its words in another block than a paragraph."""
    said = stated(key)

    def build(sources: Sources) -> list[Block]:
        return [show(block["text"]) if block["type"] == "text" else block for block in said.build(sources)]

    return replace(said, build=build)


def _contradictions(sources: Sources, key: str) -> list[Block]:
    """A notice is saved as plain words, so it does not follow an answer that changes afterwards."""
    statement = sources.statements.get(key)
    if statement is None:
        return []
    earlier = {name: answer.value for name, answer in answers_before(sources.cycle, statement.seq).items()}
    gaps = []
    for was, now in outdated(statement.text, earlier, sources.answers):
        if now:
            text = _(
                "Your answers have changed, but this notice still says “{was}” Replace that with “{now}”"
            ).format(was=was, now=now)
        else:
            text = _("Your answers have changed, but this notice still says “{was}” Take that out.").format(
                was=was
            )
        gaps.append(blocks.gap(_("a notice that agrees with your answers")) | {"text": text})
    return gaps


def _handout(key: str) -> Part:
    """It ends with the deployer's name and address, so that its reader knows whom to ask."""
    said, sender = stated(key), stated("deployer")

    def build(sources: Sources) -> list[Block]:
        name = sources.said("deployer")
        printed = [
            blocks.handout(f"{block['text']}\n\n{name}".strip()) if block["type"] == "text" else block
            for block in said.build(sources)
        ]
        printed += _contradictions(sources, key)
        if not name:
            return [*printed, *sender.build(sources)]
        return [*printed, blocks.note(_("The PDF has its wording on a page of its own, ready to hand out."))]

    return Part(build, stated(key, "deployer").links, asks=(key, "deployer"))


def _item(notice: Notice) -> Item:
    wording = [_shown_as(notice.wording_key, blocks.quote)] if notice.draft else []
    if notice.is_handout:
        wording = [_handout(notice.wording_key)]
    label = N_("Where it appears") if notice.draft else N_("How it is marked")
    return Item(
        notice.reference,
        notice.title,
        *wording,
        _shown_as(notice.place_key, lambda words: blocks.facts([(_(label), words)])),
        only_if=lambda sources: is_owed(notice, sources),
    )


def _row(notice: Notice) -> Part:
    keys = [notice.wording_key, notice.place_key] if notice.draft else [notice.place_key]
    said = stated(*keys, labelled=True)

    def build(sources: Sources) -> list[Block]:
        *wording, place = (sources.said(key) for key in keys)
        words = (
            _("“{wording}” Where it appears: {place}").format(wording=wording[0], place=place)
            if wording
            else place
        )
        rest = [block for block in said.build(sources) if block["type"] != "facts"]
        is_written = place and all(wording)
        return [
            blocks.facts([(f"{_(notice.title)} ({cite(notice.reference)})", words if is_written else "")]),
            *rest,
        ]

    return replace(said, build=build).unless(
        lambda sources: "" if is_owed(notice, sources) else N_("It is not owed."), silently=True
    )


#: The classification record prints them too, a row each, so that its signature covers them.
IN_BRIEF = Item(
    "Art 50",
    N_("Notices"),
    *map(_row, NOTICES),
    only_if=lambda sources: any(is_owed(notice, sources) for notice in NOTICES),
)

OUTLINE = Outline(
    "notices",
    N_("Regulation (EU) 2024/1689"),
    N_("What people must be told, in the words that they get, and where it appears."),
    [
        *map(_item, NOTICES),
        Item(
            "Art 50(5)",
            N_("How notices must be given"),
            fixed(
                blocks.text(
                    N_(
                        "Each must be clear, stand out, be accessible to people with disabilities, and "
                        "reach people no later than their first contact or exposure."
                    )
                ),
                blocks.note(
                    N_("Where each appears is the team's statement. Issuing this puts no notice in place.")
                ),
            ),
            only_if=lambda sources: sources.holds("owes_transparency"),
        ),
    ],
    voluntary=False,
    brief=True,
)
