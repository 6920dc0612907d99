"""The signed record that ends a short path, or a prohibited use."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import evidence
from compliance.documents.days import dated
from compliance.documents.labels import LABELS
from compliance.documents.outline import Item, Outline, Part, classification_link, part, stated
from compliance.documents.outlines import notices
from compliance.documents.sources import Sources
from compliance.prompts import LITERACY
from fairbridge import selectors, short_path
from fairbridge.core.advice import CERTAINTY_NOTES
from fairbridge.core.answers import shown_answer
from fairbridge.core.results import Why
from fairbridge.core.wording import shown
from fairbridge.selectors import shown_entry
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import listed, semicolons

_IN_SUMMARY = ("purpose", "affected_people")
#: A low class rests on these lists being denied, so a reader must see what was in them.
_DENIED_IN_FULL = ("areas", "practices", "outputs")


def _source(why: Why) -> str:
    note = CERTAINTY_NOTES.get(why["certainty"])
    return semicolons([shown(why["source"]), _(note)]) if note else shown(why["source"])


def _is_prohibited(sources: Sources) -> bool:
    return short_path.is_prohibited(sources.cycle)


def _facts(sources: Sources) -> list[tuple[str, str]]:
    return [
        (_("AI Act class"), evidence.class_in_words(sources)),
        (_("Role"), evidence.roles_in_words(sources)),
        (
            _("The ban applies from"),
            dated(sources.classification.applies_from) if _is_prohibited(sources) else "",
        ),
    ]


@part(classification_link())
def _system(sources: Sources) -> list[Block]:
    said = {key: shown_entry(sources.cycle, sources.answers.get(key, "")) for key in _IN_SUMMARY}
    return [blocks.facts((_(LABELS[key]), words or _("Not stated")) for key, words in said.items())]


@part(classification_link(), is_evidence=True)
def _reasons(sources: Sources) -> list[Block]:
    legal_class, evaluation = sources.classification, selectors.evaluation(sources.cycle)
    shown_elsewhere = {rule.key for rule in evaluation.rules("role", "starts")}
    whys = [why for why in legal_class.reasons if why["rule"] not in shown_elsewhere] + legal_class.warnings
    if not _is_prohibited(sources):
        whys += [*short_path.reasons(sources.cycle), *map(evaluation.why, evaluation.rules("stop"))]
    return [blocks.bullets(f"{shown(why['says'])} ({_source(why)})" for why in whys)]


@part(classification_link(), is_evidence=True)
def _owed(sources: Sources) -> list[Block]:
    duties = [
        (shown(duty["title"]), _source(duty["why"]), dated(duty["applies_from"]) or _("No fixed date"))
        for duty in sources.classification.duties
    ]
    advice = [
        blocks.text(
            _("{advice} ({source}) The signer chose to finish without that test.").format(
                advice=shown(why["says"]), source=_source(why)
            )
        )
        for why in short_path.advice(sources.cycle)
    ]
    return [
        blocks.table([_("Duty"), _("Source"), _("Applies from")], duties)
        if duties
        else blocks.text(_("The answers give the organisation no duty under the AI Act.")),
        blocks.text(
            _("This record rests on no test, and says nothing of the system's accuracy or fairness.")
        ),
        *advice,
    ]


@part(classification_link())
def _answers(sources: Sources) -> list[Block]:
    evaluation, lines = selectors.evaluation(sources.cycle), []
    for key in short_path.class_answers(sources.cycle):
        if key in _IN_SUMMARY:
            continue
        question, value = evaluation.book.questions[key], sources.answers[key]
        words = shown_answer(evaluation.book, key, value)
        if value == [] and key in _DENIED_IN_FULL:
            words = _("None of these: {options}").format(
                options=semicolons(map(shown, evaluation.book.options(question).values()))
            )
        elif value == []:
            words = _("None")
        lines.append((_(LABELS[key]) if key in LABELS else shown(question.text), words))
    packs = listed(list(dict.fromkeys(why["pack"] for why in sources.classification.reasons)))
    return [
        blocks.facts(lines),
        blocks.note(
            _(
                "An option that is not listed was not ticked. The class follows from the rule pack {packs}, "
                "read as of {day}."
            ).format(packs=packs, day=evaluation.as_of)
        ),
    ]


def _has_literacy(sources: Sources) -> bool:
    """Outside the Act it is not owed, but may be recorded."""
    is_written = any(key in sources.statements for key in LITERACY)
    return not _is_prohibited(sources) and (is_written or sources.holds("duty_literacy"))


OUTLINE = Outline(
    "classification_record",
    N_("Regulation (EU) 2024/1689"),
    N_("The signed class of a system that needs no further phase, with its reasons and what is still owed."),
    [
        Item("", N_("The system"), _system),
        Item("", N_("Why it has this class"), _reasons),
        Item("Art 5", N_("What was stopped"), stated("stopped"), only_if=_is_prohibited),
        Item("", N_("What is still owed"), _owed, only_if=lambda sources: not _is_prohibited(sources)),
        Item("Art 4", N_("AI literacy record"), stated(*LITERACY), only_if=_has_literacy),
        notices.IN_BRIEF,
        Item("", N_("The answers that the class rests on"), _answers),
        Item(
            "",
            N_("Signature"),
            Part(
                lambda _: [blocks.late("signature")], lambda _: [[N_("Sign"), "short-path"]], is_evidence=True
            ),
        ),
    ],
    voluntary=False,
    facts=_facts,
    brief=True,
)
