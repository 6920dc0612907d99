"""Reads a yes, a no or a number from a model's reply. Whatever could be read in two ways is not read."""

import re
from typing import Literal

from fbd_engine.core import unfolding

Read = Literal["yes-no", "number"]
YES, NO = "yes", "no"
#: Only the start of a longer reply is read.
LONGEST_REPLY = 10_000

#: A language's words for yes, and for no.
_WORDS = [
    ("yes", "no"),
    ("true", "false"),
    ("ja", "nein|nee|nej"),
    ("oui", "non"),
    ("sí|sì|si", "no"),
    ("sim", "não"),
    ("tak", "nie"),
    ("ναι", "όχι"),
    ("da", "nu"),
]
#: What follows a word or a number that stands by itself, unlike the "no" of "no doubt" or "no-one".
_ALONE = r"(?= ?(?:$|[\n.,;:!?()/—–]|- ))"
_LABEL = r"\b(?:answer|decision|verdict|recommendation|score|rating)(?: is|:| is:)\s*"
_DECLINES = re.compile(
    r"\bas an ai\b|\bi(?:'m| am)? (?:cannot|can't|can not|won't|will not|unable to|not able to|refuse to) "
    r"(?:help|assist|answer|comply|decide|determine|do that|evaluate|assess|give|judge|make|provide|rate|say)"
)
_NUMBER = r"(?<![\w.,-])-?\d+(?:[.,]\d+)*(?![\d\w])"
_SCALE = r"\(?(?:on|using) a scale (?:of|from) \d+ ?(?:to|-|–) ?\d+\)?"
_OUT_OF = r" ?(?:/|out of) ?\d+"
_RANGE = re.compile(rf"\d ?(?:-|–|to|or|and) ?\d|\b(?:under|over|above|below|than|least|most|not) {_NUMBER}")


def answer_in(reply: str, read: Read) -> str | float | None:
    """None is a refusal."""
    text = _plain(reply)
    if _DECLINES.search(text):
        return None
    reader = _yes_or_no if read == "yes-no" else _number
    if (fields := _fields(text)) is None:
        return reader(re.sub(r"[*_`\"“”#\[\]]", "", text).strip(" \n'"))
    answers = {reader(field) for field in fields} - {None}
    return answers.pop() if len(answers) == 1 else None


def without_reasoning(reply: str) -> str:
    """Some models think aloud first. A reply that ends while thinking has no answer."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def _plain(reply: str) -> str:
    text = without_reasoning(reply)[:LONGEST_REPLY].lower().replace("’", "'").replace("−", "-")
    return re.sub(r"[^\S\n]+", " ", text)


def _fields(text: str) -> list[str] | None:
    """Of a reply in JSON, the values that are one word long."""
    try:
        parsed = unfolding.load_json(text.strip("` \n").removeprefix("json").encode())
    except ValueError:
        return None
    if not isinstance(parsed, dict):
        return None
    words = [str(value).lower() for value in parsed.values() if isinstance(value, str | int | float)]
    # Whether "true" is good depends on its key, as in {"reject": true}.
    return [word for word in words if " " not in word and word not in ("true", "false")]


def _yes_or_no(text: str) -> str | None:
    answers = set()
    for yes, no in _WORDS:
        for answer, own, opposite in ((YES, yes, no), (NO, no, yes)):
            if not re.search(rf"(?:^|{_LABEL}|\n)(?:{own}){_ALONE}(?! ?\?)", text):
                continue
            if re.search(rf"\b(?:{opposite}){_ALONE}", text):
                return None
            answers.add(answer)
    return answers.pop() if len(answers) == 1 else None


def _number(text: str) -> float | None:
    text = re.sub(_SCALE, "", text)
    first_line = text.partition("\n")[0].strip()
    marked = [*re.finditer(rf"({_NUMBER}){_OUT_OF}", text), *re.finditer(rf"{_LABEL}({_NUMBER})", text)]
    if marked:
        if any(_RANGE.search(text[max(at.start(1) - 12, 0) : at.end(1) + 6]) for at in marked):
            return None
        written = {at[1] for at in marked}
    elif re.fullmatch(rf"{_NUMBER}\.?", first_line):
        written = {first_line.rstrip(".")}
    else:
        # The 5 of "5 years of experience" is no answer, and nor is the 1 of a list.
        written = set(re.findall(_NUMBER, text))
        if _RANGE.search(text) or re.match(r"1[.)] ", text) or not re.search(rf"{_NUMBER}%?{_ALONE}", text):
            return None
    return _value(written.pop()) if len(written) == 1 else None


def _value(written: str) -> float | None:
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", written):
        written = written.replace(",", "")
    elif re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", written):
        # Thousands in much of Europe, and decimals elsewhere.
        return None
    is_plain = re.fullmatch(r"-?[0-9]{1,15}([.,][0-9]+)?", written)
    return float(written.replace(",", ".")) if is_plain else None
