"""What people must be told. Each notice has a draft, which the team adapts, and a place where it appears."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from fbd_engine.core.language import gettext, gettext_noop


@dataclass(frozen=True)
class Notice:
    key: str
    reference: str
    title: str
    #: It is owed if one of these rules holds and, with ``answer``, that question has that option ticked.
    rules: tuple[str, ...]
    #: For the person who gets it. It says no more than the answers do. Empty for a mark, which has no words.
    draft: str
    #: What to say of where it appears.
    where_hint: str | Promise
    answer: tuple[str, str] | None = None
    #: It also gets a page of its own, with the deployer's name, and with its first line as the heading.
    is_handout: bool = False

    @property
    def wording_key(self) -> str:
        return f"notice_{self.key}"

    @property
    def place_key(self) -> str:
        return f"notice_{self.key}_place"


_BEFORE_EXPOSURE = _("Where people see or hear it before the system reads them, and since when.")
_ON_THE_MATERIAL = _("Where it stands on or beside the material, so that people see it at once.")

_REVIEW = {
    "every": gettext_noop("Yes. A person reviews its result in every case, before it takes effect."),
    "some": gettext_noop(
        "In some cases. In the others, its result takes effect without a person reviewing it."
    ),
    "none": gettext_noop("No. Its result takes effect without a person reviewing it."),
}
_FRESH_REVIEW = gettext_noop("You can also ask for a person to look at the decision afresh.")
#: The answers that a draft quotes word for word.
QUOTED = ("purpose", "affected_people", "oversight_arrangements", "complaints_process")
_TO_WORKERS = gettext_noop("""We are introducing an AI system at work

What does it do?
{purpose}

Who is subject to it?
{affected_people}

Does a person check its results?
{review}

Who oversees it?
{oversight_arrangements}

How do you raise a concern?
{complaints_process} You can also speak to your representatives.

Workers and their representatives must be told before such a system is used (EU AI Act, Article 26(7)).""")
_TO_PEOPLE = gettext_noop("""We use an AI system in decisions about you

What does it do?
{purpose}

Does a person check its results?
{review}

What can you ask for?
If a decision goes against you and affects you significantly, you can ask us to explain the system's part in \
it, and the main reasons (EU AI Act, Article 86).{fresh_review}

How do you complain?
{complaints_process} You can also complain to the authority that supervises AI in your country or, about \
your personal data, to the data protection authority.""")


def filled(draft: str, answers: Mapping[str, Any]) -> str:
    """A draft with the team's answers in its places. One that is not known yet leaves its place empty."""
    offers_review = "review" in answers.get("redress_options", [])
    return gettext(draft).format(
        **{key: answers.get(key, "") for key in QUOTED},
        review=gettext(_REVIEW.get(answers.get("human_review", ""), "")),
        fresh_review=f" {gettext(_FRESH_REVIEW)}" if offers_review else "",
    )


def outdated(wording: str, earlier: Mapping[str, Any], answers: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each drafted passage that the answers do not support, and what a draft would have in its place.

    ``earlier`` has the answers as they were when the wording was saved. The team's own words are not judged.
    """
    review, fresh = gettext(_REVIEW.get(answers.get("human_review", ""), "")), gettext(_FRESH_REVIEW)
    found = [(said, review) for said in map(gettext, _REVIEW.values()) if said != review and said in wording]
    if fresh in wording and "review" not in answers.get("redress_options", []):
        found.append((fresh, ""))
    # What follows a quoted answer on its line, in the drafts.
    ends = [gettext(draft).partition("{complaints_process}")[2][:13] for draft in (_TO_WORKERS, _TO_PEOPLE)]
    for key in QUOTED:
        was, now = earlier.get(key), answers.get(key, "")
        if was and was != now and any(f"\n{was}{end}" in wording for end in ("\n", *filter(None, ends))):
            found.append((was, now))
    return found


NOTICES = [
    Notice(
        "people",
        "Art 26(11)",
        gettext_noop("Notice to the people affected"),
        ("duty_notice",),
        _TO_PEOPLE,
        _("Where people get it before the system is used on them, such as on the application form."),
        is_handout=True,
    ),
    Notice(
        "workers",
        "Art 26(7)",
        gettext_noop("Notice to workers and their representatives"),
        ("duty_workers",),
        _TO_WORKERS,
        _("How it reaches the workers and their representatives before the system is used."),
        is_handout=True,
    ),
    Notice(
        "interaction",
        "Art 50(1)",
        gettext_noop("Notice to people who deal with the system"),
        ("art50_1",),
        gettext_noop("You are dealing with an AI system, not a person."),
        _("Where people see or hear it by their first contact, and how it reaches people with disabilities."),
    ),
    Notice(
        "marking",
        "Art 50(2)",
        gettext_noop("Marking of generated content"),
        ("art50_2",),
        "",
        _("How a machine can tell that the output is generated, such as by a watermark or signed metadata."),
    ),
    Notice(
        "emotions",
        "Art 50(3)",
        gettext_noop("Notice of emotion recognition"),
        ("art50_3",),
        gettext_noop(
            "An AI system is in use here. It infers your emotions or intentions "
            "from your face, voice or body."
        ),
        _BEFORE_EXPOSURE,
        ("biometric_uses", "emotions"),
    ),
    Notice(
        "categorisation",
        "Art 50(3)",
        gettext_noop("Notice of biometric categorisation"),
        ("art50_3",),
        gettext_noop(
            "An AI system is in use here. It puts you in a category, based on your face, voice or body."
        ),
        _BEFORE_EXPOSURE,
        ("biometric_uses", "categorisation"),
    ),
    Notice(
        "deep_fake",
        "Art 50(4)",
        gettext_noop("Label for deep fakes"),
        ("art50_4",),
        gettext_noop("This was made or altered by AI. It is not a genuine picture or recording."),
        _ON_THE_MATERIAL,
        ("publishes", "deep_fakes"),
    ),
    Notice(
        "art",
        "Art 50(4)",
        gettext_noop("Label for art, satire and fiction"),
        ("art50_4",),
        gettext_noop("This work contains pictures or sound that were made or altered by AI."),
        _("Where it stands, such as in the credits. It need not hamper the enjoyment of the work."),
        ("publishes", "evident_art"),
    ),
    Notice(
        "public_text",
        "Art 50(4)",
        gettext_noop("Label for text on matters of public interest"),
        ("art50_4",),
        gettext_noop("This text was written or altered by AI."),
        _ON_THE_MATERIAL,
        ("publishes", "public_text"),
    ),
]
