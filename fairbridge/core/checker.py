"""Finds what is wrong with well-formed packs, taken together."""

from collections.abc import Collection, Iterator
from datetime import date
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from typing import Any

from fairbridge.core import conditions, wording
from fairbridge.core.answers import parse_answers
from fairbridge.core.conditions import All, AnyOf, Atom, Below, Condition, Holds, Not, OneOf
from fairbridge.core.possibility import Possibilities
from fairbridge.core.rulebook import OBSERVATIONS, Rulebook
from fairbridge.core.schema import Conclusion, Rule
from fbd_engine import wiring
from fbd_engine.core import catalogues, language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.phases import Phase

#: A pack's position followed by the path within it, and the message.
Problem = tuple[tuple[Any, ...], str]

#: The phase by whose gate each kind of conclusion must be settled.
_SETTLED_IN = dict.fromkeys(
    ("risk", "note", "starts", "role", "duty", "path"), Phase.SCOPING
) | dict.fromkeys(
    ("ground", "primary", "supporting", "limit", "mitigation", "stress", "check", "task"), Phase.RISK
)
#: Conditions are evaluated by recursion, at up to three of Python's thousand frames for each step.
_MOST_STEPS = 150


def check(book: Rulebook) -> list[Problem]:
    """Each stage relies on those before it, so it runs only if they found nothing."""
    places = {key: place for kind, key, place in _definitions(book) if kind == "name"}
    if problems := list(_duplicates(book)):
        return problems
    for stage in (_references, _cycles, _depths, _logic):
        if problems := [(places[key], f"{key}: {message}") for key, message in stage(book)]:
            break
    return problems or [*_cases(book), *_translations(book)]


def _cases(book: Rulebook) -> Iterator[Problem]:
    hazards = {rule.key for rule in book.concluding(("hazard",))}
    for index, pack in enumerate(book.packs):
        for position, case in enumerate(pack.cases):
            place = (index, "cases", position)
            if case.key == "none":
                yield place, _("the key “none” stands for starting without a case")
            for key, value in case.answers.items():
                if problem := _unfit_to_propose(book, key, value):
                    yield (*place, "answers", key), f"{case.key}: {problem}"
            for key in case.risks:
                if key not in hazards:
                    problem = _("“{key}” is not a rule that suggests a risk").format(key=key)
                    yield (*place, "risks", key), f"{case.key}: {problem}"


def _translations(book: Rulebook) -> Iterator[Problem]:
    """One whose sentence was reworded would silently stop being shown."""
    for index, pack in enumerate(book.packs):
        for code, translated in pack.translations.items():
            place, own = (index, "translations", code), {text for _note, text in wording.sentences(pack)}
            if code == language.ENGLISH:
                yield place, _("in English a pack is shown as it is written, so it takes no “en”")
            elif code != catalogues.code_of(code) or not catalogues.own_name(code):
                yield (
                    place,
                    _("“{code}” is not the code of a language, such as de or pt-br").format(code=code),
                )
            for text in (text for text in translated if text not in own):
                problem = _("“{text}” is translated, but this pack does not say it").format(text=text)
                if close := get_close_matches(text, own, n=1):
                    problem += ". " + _("Did you mean “{key}”?").format(key=close[0])
                yield (*place, text), problem


def _unfit_to_propose(book: Rulebook, key: str, value: Any) -> str | None:
    try:
        parsed = parse_answers(book, {key: value})[key]
    except InputError as error:
        return str(error)
    if key in book.firsthand:
        return _("only the team can answer “{key}”, so a case cannot propose it").format(key=key)
    if book.page_of[key].section.phase == Phase.DEVELOPMENT:
        return _("“{key}” is asked after the plan, so a case cannot propose it").format(key=key)
    return (
        _("“{key}” has no answer; leave it out, and it will be asked").format(key=key)
        if parsed is None
        else None
    )


def _definitions(book: Rulebook) -> Iterator[tuple[str, str, tuple[Any, ...]]]:
    for index, pack in enumerate(book.packs):
        yield "pack", pack.key, (index, "key")
        for part in ("grounds", "metrics", "mitigations", "pages", "rules", "cases"):
            for position, item in enumerate(getattr(pack, part)):
                yield "name" if part == "rules" else part, item.key, (index, part, position)
                for number, question in enumerate(getattr(item, "questions", [])):
                    yield "name", question.key, (index, part, position, "questions", number)


def _duplicates(book: Rulebook) -> Iterator[Problem]:
    seen = {("name", word) for word in ("all", "any", "not", *OBSERVATIONS)}
    for kind, key, place in _definitions(book):
        if (kind, key) in seen:
            yield place, _("the key “{key}” is already in use").format(key=key)
        seen.add((kind, key))


def _references(book: Rulebook) -> Iterator[tuple[str, str]]:
    for key, condition in book.conditions.items():
        for atom in conditions.atoms(condition):
            if problem := _misuse(book, atom):
                yield key, problem
    dated = {rule.then.of for rule in book.rules.values() if rule.then and rule.then.starts}
    for key, rule in book.rules.items():
        yield from ((key, problem) for problem in _rules_named(book, rule))
        if rule.then:
            yield from ((key, problem) for problem in _concluded(book, key, rule.then, dated))


def _rules_named(book: Rulebook, rule: Rule) -> Iterator[str]:
    for replaced in rule.replaces:
        if replaced not in book.rules:
            yield _("it replaces “{key}”, which is not a rule").format(key=replaced)
        elif book.pack_of[replaced].law:
            yield _("it replaces “{key}”, but a rule of law cannot be replaced").format(key=replaced)
    for cited in (each for keys in rule.cites.values() for each in keys):
        if cited not in book.rules and cited not in book.pages:
            yield _("it gives a source to “{key}”, which is neither a rule nor a page").format(key=cited)
        elif cited in book.rules and book.pack_of[cited].law:
            yield _("it gives a source to “{key}”, but a rule of law keeps its own").format(key=cited)
    if rule.unless and rule.unless not in book.rules:
        yield _("its exception “{key}” is not a rule").format(key=rule.unless)


def _concluded(book: Rulebook, key: str, then: Conclusion, dated: Collection[str | None]) -> Iterator[str]:
    """``dated`` holds the classes that a “starts” rule gives a date."""
    if then.contradicted_by and then.contradicted_by not in book.rules:
        yield _("it is contradicted by “{key}”, which is not a rule").format(key=then.contradicted_by)
    if then.ground and then.ground not in book.grounds:
        yield _("no pack defines the ground “{key}”").format(key=then.ground)
    yield from _requirements(then)
    if book.pack_of[key].law:
        if then.duty and not (then.applies_from or then.of in dated):
            yield _("a legal duty needs its date: give applies_from, or “of” a class that has one")
        if then.risk not in (None, "out_of_scope", *dated):
            yield _("no “starts” rule dates the class {risk}").format(risk=then.risk)


def _requirements(then: Conclusion) -> Iterator[str]:
    open_to = ("unless_exempt",) if then.exempt else ("unless_exempt", "if_required")
    allowed = [key for key, (_phase, each) in wiring.requirements().items() if each.applies in open_to]
    for key in then.requirements:
        if key not in allowed:
            problem = (
                _("a pack cannot exempt “{key}”; it can exempt {keys}")
                if then.exempt
                else _("a pack cannot require “{key}”; it can require {keys}")
            )
            yield problem.format(key=key, keys=", ".join(allowed))


def _misuse(book: Rulebook, atom: Atom) -> str | None:
    question = book.questions.get(atom.name)
    if question is None and atom.name not in book.rules and atom.name not in OBSERVATIONS:
        close = get_close_matches(atom.name, [*book.questions, *book.rules], n=1)
        if close:
            return _("“{name}” is not a question or a rule; did you mean “{key}”?").format(
                name=atom.name, key=close[0]
            )
        return _("“{name}” is not a question or a rule").format(name=atom.name)
    kind = question.type if question else "boolean"
    match atom:
        # Alone, a text question's name asks whether it is answered, and a multi's whether anything is ticked.
        case Holds() if kind in ("boolean", "text", "multi"):
            return None
        case OneOf(values=values) if question and kind in ("choice", "multi"):
            unknown = [value for value in values if value not in book.options(question)]
            return (
                _("“{name}” has no option “{option}”").format(name=atom.name, option=unknown[0])
                if unknown
                else None
            )
        case Below(bound=bound) if kind == ("date" if isinstance(bound, date) else "number"):
            return None
    return _("“{name}” is of type {kind}, and cannot be tested in this way").format(name=atom.name, kind=kind)


def _in_order(book: Rulebook) -> list[str]:
    """Every name, after all those that it reads."""
    return list(TopologicalSorter({key: book.reads(key) for key in book.conditions}).static_order())


def _cycles(book: Rulebook) -> Iterator[tuple[str, str]]:
    try:
        _in_order(book)
    except CycleError as error:
        cycle = error.args[1]
        yield (
            cycle[0],
            _("its condition depends on itself, in the cycle {keys}").format(keys=" → ".join(cycle)),
        )


def _depths(book: Rulebook) -> Iterator[tuple[str, str]]:
    depths: dict[str, int] = {}

    def depth(condition: Condition) -> int:
        match condition:
            case Not(part):
                return 1 + depth(part)
            case All(parts) | AnyOf(parts):
                return 1 + max(map(depth, parts), default=0)
        return 1 + depths[condition.name]

    for key in _in_order(book):
        depths[key] = depth(book.conditions[key]) if key in book.conditions else 0
        if depths[key] > _MOST_STEPS:
            yield (
                key,
                _("its condition rests on a chain of more than {most} others; shorten the chain").format(
                    most=_MOST_STEPS
                ),
            )
            return


def _logic(book: Rulebook) -> Iterator[tuple[str, str]]:
    order, possible = _in_order(book), Possibilities(book)
    used = {key for key, each in book.questions.items() if each.always}
    used |= {key for key, rule in book.rules.items() if rule.then}
    for key in reversed(order):
        if key in used:
            used.update(book.reads(key))
    for key in book.questions:
        if key not in used:
            yield (
                key,
                _("this question is unreachable: no conclusion depends on it; use it, or set always: true"),
            )
        elif not possible.together(key):
            yield key, _("this question is unreachable: its condition can never be met")
    for key in book.rules:
        if not possible.together(key):
            yield key, _("this rule can never hold")
    yield from _too_late(book, order)
    deciding = [
        rule
        for rule in book.rules.values()
        if rule.then and rule.then.kind in ("risk", "primary", "mitigation")
    ]
    for position, rule in enumerate(deciding):
        for earlier in deciding[:position]:
            if _contradict(earlier, rule) and possible.together(earlier.key, rule.key):
                yield (
                    rule.key,
                    _("its conclusion conflicts with that of “{key}”, and both can hold at once").format(
                        key=earlier.key
                    ),
                )
                break


def _contradict(first: Rule, second: Rule) -> bool:
    one, other = first.then, second.then
    assert one and other
    if one.risk and other.risk:
        # Classes stack, but "out of scope" would silence a ban.
        return (one.risk == "out_of_scope") != (other.risk == "out_of_scope")
    if one.primary and other.primary:
        return one.primary != other.primary and one.takes_lead == other.takes_lead
    return one.mitigation == other.mitigation and one.stance != other.stance


def _too_late(book: Rulebook, order: list[str]) -> Iterator[tuple[str, str]]:
    """A gate could never open if it waited for an answer that is asked after it."""
    known_in = dict.fromkeys(OBSERVATIONS, Phase.DEVELOPMENT.number)
    for key in order:
        if key in OBSERVATIONS:
            continue
        reads = max((known_in[name] for name in book.reads(key)), default=1)
        if key in book.questions:
            due: Phase | None = book.page_of[key].section.phase
            known_in[key] = book.page_of[key].section.phase.number
        else:
            due = _due(book.rules[key].then)
            known_in[key] = reads
        if due and reads > due.number:
            yield (
                key,
                _("it must be settled in {phase}, but depends on something asked in a later phase").format(
                    phase=due
                ),
            )


def _due(then: Conclusion | None) -> Phase | None:
    if then is None:
        return None
    if then.requirements:
        phases = (wiring.requirements()[key][0] for key in then.requirements)
        return min(phases, key=lambda phase: phase.number)
    topics = {"classification": Phase.SCOPING, "plan": Phase.RISK}
    return then.stop or topics.get(then.warning or "") or _SETTLED_IN.get(then.kind)
