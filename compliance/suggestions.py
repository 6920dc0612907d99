"""What a statement's box starts with, from what is already recorded. None of it counts until it is saved."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from compliance import notices, selectors
from compliance.core import own_text
from compliance.documents.days import dated
from compliance.organisation import selectors as organisation
from compliance.prompts import PROMPTS
from compliance.suppliers.models import Papers
from compliance.suppliers.selectors import papers
from experimenter.monitoring.selectors import monitoring_plan
from fairbridge import duties
from fairbridge.models import TaskUpdate
from fairbridge.selectors import classification, evaluation, shown_entry
from fbd_engine.core import language
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.models import Cycle

#: The duty whose evidence says what the statement asks.
_DUTIES = {
    "notice_people_place": "duty_notice",
    "notice_workers_place": "duty_workers",
    "governance": "duty_report",
    "incident_procedure": "duty_report",
    "dpia": "duty_gdpr_dpia",
    "literacy_measures": "duty_staff_literacy",
}
_REVIEW = {
    "every": N_("A person reviews every result before it takes effect."),
    "some": N_("A person reviews some results before they take effect."),
    "none": N_("Its results take effect without a person reviewing them."),
}


@dataclass(frozen=True)
class Suggestion:
    text: str
    #: A sentence on where it comes from.
    origin: str


def _answers(cycle: Cycle) -> dict[str, Any]:
    """What a case proposed is stored in English, and is quoted in the language that is spoken."""
    answers = evaluation(cycle).counted
    return {key: shown_entry(cycle, each) if isinstance(each, str) else each for key, each in answers.items()}


def _from_answers(cycle: Cycle) -> dict[str, str]:
    answers = _answers(cycle)
    review = language.gettext(_REVIEW.get(answers.get("human_review", ""), ""))
    texts = {key: notices.filled(prompt.draft, answers) for key, prompt in PROMPTS.items() if prompt.draft}
    texts["processes"] = f"{answers.get('purpose', '')}\n{review}".strip()
    texts["steps_each_case"] = answers.get("reading_guidance", "")
    texts["minimisation"] = answers.get("data_necessity", "")
    if answers.get("on_market") and (day := answers.get("marketed_on")):
        texts["market_status"] = _("It was first marketed or put into service on {day}.").format(
            day=dated(day)
        )
    return texts


def _from_organisation(cycle: Cycle) -> dict[str, str]:
    """Its name goes only into a role that it has: a buyer's provider is someone else."""
    roles = classification(cycle).roles
    return {
        key: text
        for key, text in organisation.offered(organisation.current()).items()
        if key not in organisation.PARTIES or key in roles
    }


def _from_duties(cycle: Cycle) -> dict[str, str]:
    """A duty that is only planned says nothing of how things are."""
    done = {
        duty["key"]: update.note
        for duty, update in duties.standing(cycle)
        if update and update.status == TaskUpdate.Status.DONE
    }
    return {key: done.get(duty, "") for key, duty in _DUTIES.items()}


def _from_papers(cycle: Cycle) -> dict[str, str]:
    held = papers(cycle)
    is_registered = held and held.registration == Papers.State.HELD
    return {"provider_entry": held.registration_reference} if held and is_registered else {}


def of(cycle: Cycle) -> dict[str, Suggestion]:
    plan, given = monitoring_plan(cycle), selectors.statements(cycle, None)
    shared = _from_organisation(cycle)
    parties = {
        role: given[role].text if role in given else shared.get(role, "") for role in organisation.PARTIES
    }
    with language.speaking(selectors.own_language(cycle)):
        drafted = _from_answers(cycle)
    origins = {
        _("Filled in from your answers."): drafted,
        _("Filled in from your organisation's details."): shared,
        _("Filled in from your record of the duties."): _from_duties(cycle),
        _("Filled in from the supplier's papers."): _from_papers(cycle),
        _("Filled in from your monitoring plan."): {"corrective_action": plan.response if plan else ""},
        _("Filled in from your details."): {f"incident_{role}": text for role, text in parties.items()},
    }
    return {
        key: Suggestion(text, origin)
        for origin, texts in origins.items()
        for key, text in texts.items()
        if text
    }


def translated_notices(cycle: Cycle, into: str) -> dict[str, str]:
    """By its wording, each notice that the team kept as drafted, as it would be drafted in that language."""
    stored, own = evaluation(cycle).counted, selectors.own_language(cycle)
    with language.speaking(own):
        answers = _answers(cycle)
    with language.speaking(into):
        proposed = _answers(cycle)
    supplied, drafted = selectors.translations(cycle, into), {}
    # The answers that it quotes are the team's to translate, unless a case proposed them.
    quoting = dict(answers)
    for key in notices.QUOTED:
        said = answers.get(key, "")
        quoting[key] = supplied[said].text if said in supplied else own_text.marked(said, own)
        if proposed.get(key, "") != said and (proposed[key] != stored[key] or into == language.ENGLISH):
            quoting[key] = proposed[key]
    for notice in notices.NOTICES:
        with language.speaking(own):
            wording = notices.filled(notice.draft, answers)
        with language.speaking(into):
            drafted[wording] = notices.filled(notice.draft, quoting)
    return drafted
