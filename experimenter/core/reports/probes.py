"""A probe's examples as blocks."""

from collections.abc import Sequence

from experimenter.core.analyses.probing.examples import Example
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _

#: The characters that are shown of a reply, and of a prompt on each side of its first difference.
_OF_REPLY, _AROUND = 300, 150


def side_by_side(examples: Sequence[Example]) -> list[Block]:
    tables = []
    for example in examples:
        sides = example.sides
        letters = enumerate(zip(*(side.prompt for side in sides), strict=False))
        start = max(next((at for at, pair in letters if len(set(pair)) > 1), 0) - _AROUND, 0)
        rows = [
            [_("Prompt"), *(_excerpt(side.prompt, start, 2 * _AROUND) for side in sides)],
            [_("Reply"), *(_excerpt(side.reply, 0, _OF_REPLY) for side in sides)],
            [_("Read as"), *(side.answer or _("a refusal") for side in sides)],
        ]
        caption = _("Case {number}").format(number=example.pair)
        tables.append(blocks.table([_("Group"), *(side.group for side in sides)], rows, caption=caption))
    return tables


def _excerpt(text: str, start: int, length: int) -> str:
    before, after = "… " if start else "", " …" if len(text) > start + length else ""
    return before + " ".join(text[start : start + length].split()) + after
