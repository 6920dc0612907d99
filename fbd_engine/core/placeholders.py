"""What a translation must keep of its English sentence, so that it can neither fail nor lose a figure."""

import re
from collections.abc import Sequence

_FIELD = re.compile(r"\{\{|\}\}|\{[^{}]*(?:\{[^{}]*\})?\}|[{}]")
_PERCENT = re.compile(r"%%|%\(\w+\)[-#0-9.]*[a-z]|%[sdr]\b")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
#: The mark is a » that closes no quotation. Many languages quote « like this ».
_ADVICE = re.compile(r"((?:«[^«»]*»|[^«»])*+)» (.*)", re.DOTALL)


def split_advice(sentence: str) -> tuple[str, str]:
    """The finding, and whatever follows the advice mark."""
    parts = _ADVICE.fullmatch(sentence) if "»" in sentence else None
    return (parts[1], parts[2]) if parts else (sentence, "")


def faults(english: Sequence[str], translated: Sequence[str]) -> list[str]:
    """Each is one sentence, or the forms of a plural. The first form may do without the plural's number."""
    if not all(form.strip() for form in translated):
        return ["a form is empty"]
    found = []
    for position, form in enumerate(translated):
        model = english[0] if position == 0 and len(translated) > 1 else english[-1]
        found += _faults(model, form, " ".join(english))
    return list(dict.fromkeys(found))


def _fields(text: str) -> set[str]:
    return {*_FIELD.findall(text), *_PERCENT.findall(_FIELD.sub("", text))}


def _has_bare_percent(text: str) -> bool:
    return "%" in _PERCENT.sub("", _FIELD.sub("", text))


def _faults(model: str, form: str, every_form: str) -> list[str]:
    found = [f"{field} is missing" for field in sorted(_fields(model) - _fields(form))]
    found += [f"{field} is not in the English" for field in sorted(_fields(form) - _fields(every_form))]
    if _has_bare_percent(form) and not _has_bare_percent(every_form):
        found.append("a bare % is not in the English")
    if sorted(_TAG.findall(model)) != sorted(_TAG.findall(form)):
        found.append("the HTML tags differ")
    # A template does not escape its own sentences, and some stand in attributes.
    found += [
        f"{sign} is not in the English"
        for sign in '"<'
        if sign in _TAG.sub("", form) and sign not in _TAG.sub("", every_form)
    ]
    (finding, advice), (translated_finding, translated_advice) = split_advice(model), split_advice(form)
    if bool(advice) != bool(translated_advice):
        found.append(
            "the advice mark » is missing" if advice else "a stray » would be read as the advice mark"
        )
    elif advice and not found and _fields(finding) - _fields(translated_finding):
        found.append("a field has moved behind the advice mark »")
    return found
