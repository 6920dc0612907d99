from collections.abc import Collection, Mapping

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import guidance
from compliance.models import KeptDetail, Organisation, Statement
from compliance.organisation import selectors
from experimenter.monitoring.services import notices
from fairbridge.services.answers import save_answers
from fbd_engine import access, progress, scrubbing
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

#: The most characters in each text. Those that a signature repeats have its limits.
_LIMITS = {"name": 300, "address": 1000, "function": 150, "place": 150} | dict.fromkeys(
    selectors.QUALITY, 10_000
)


def require_editor(user: User) -> None:
    if not selectors.may_edit(user):
        refusal = _("Only an administrator or a compliance officer can change the organisation's details.")
        raise PermissionDenied(refusal)


def _checked(key: str, value: str) -> str:
    questions = selectors.readiness_questions()
    if key in questions:
        options = list(questions[key].options)
        if value and value not in options:
            raise InputError(_("Answer {choices}.").format(choices=quoted(options, joiner="or")), field=key)
        return value
    if key not in _LIMITS:
        problem = _("There is no detail “{key}”. They are {choices}.")
        choices = quoted(["signatory", *_LIMITS, *questions], most=30)
        raise InputError(problem.format(key=key, choices=choices), field="details")
    text = clean_text(value, key, limit=_LIMITS[key], required=False)
    guidance.refuse_example(text, key)
    return text if key in ("address", *selectors.QUALITY) else " ".join(text.split())


def _signatory(username: str) -> User | None:
    user = access.account_named(username) if username else None
    if username and not (user and user.is_active):
        problem = _("No account named “{username}” can sign in. An administrator can add one.")
        raise InputError(problem.format(username=username), field="signatory")
    return user


def save(*, actor: User, details: Mapping[str, str], version: int | None = None) -> Organisation:
    """Change these details, and no others. An empty text removes one.

    ``signatory`` is a username. With ``version``, nothing is saved unless that is still the latest.
    """
    require_editor(actor)
    texts = {key: _checked(key, value) for key, value in details.items() if key != "signatory"}
    with ledger.system_chain() as chain:
        organisation = selectors.current()
        if version not in (None, organisation.version):
            raise Blocked(_("A colleague has just changed these details, so nothing was saved. Try again."))
        before, signatory = organisation.details, organisation.signatory
        offered = selectors.offered(organisation)
        organisation.details = {key: text for key, text in (before | texts).items() if text}
        if "name" not in organisation.details:
            raise InputError(_("Enter the organisation's name."), field="name")
        if "signatory" in details:
            organisation.signatory = _signatory(details["signatory"])
        changed = [key for key, text in texts.items() if text != before.get(key, "")]
        if organisation.signatory != signatory:
            changed.append("signatory")
        if not changed:
            return organisation
        now = timezone.now().isoformat()
        for key, value in selectors.offered(organisation).items():
            if value != offered.get(key):
                organisation.changed[key] = now
        organisation.version += 1
        organisation.save()
        # The trail and the database keep no replaced text, so taking a name out of one erases it.
        data = {"version": organisation.version, "details": changed}
        ledger.append(chain, actor, "organisation.changed", chain, data)
        if any(key in before and key in _LIMITS for key in changed):
            scrubbing.after_commit()
    _tell_projects(organisation)
    return organisation


def _tell_projects(organisation: Organisation) -> None:
    """A team is told once, and again only after it has saved or kept one of these details."""
    for cycle in Cycle.objects.filter(is_open=True).select_related("project"):
        if found := selectors.differences(cycle, organisation):
            project, title = cycle.project, message("evidence.organisation_changed")
            last = max((difference.record for difference in found), key=lambda record: record.seq)
            team = notices.members(project, *notices.TEAM)
            notices.tell(project, "organisation.changed", last, team, title, project.url("newer-details"))


def settle(
    project: Project, *, actor: User, version: int, take: Collection[str] = (), keep: Collection[str] = ()
) -> None:
    """Take some of the organisation's newer details over, and keep the project's own for others.

    ``version`` names the details that the person saw.
    """
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        organisation = selectors.current()
        if version != organisation.version:
            raise Blocked(_("The organisation's details have changed again. Read them, and choose again."))
        if not take and not keep:
            raise InputError(_("Choose what to do with at least one detail."))
        if both := sorted({*take} & {*keep}):
            raise InputError(_("Either take “{key}” over or keep it.").format(key=both[0]), field="keep")
        with language.english():
            found = {difference.key: difference for difference in selectors.differences(cycle, organisation)}
        if unknown := sorted({*take, *keep} - found.keys()):
            raise Blocked(_("The organisation has no newer “{key}” to choose from.").format(key=unknown[0]))
        for key, difference in found.items():
            value, data = (
                selectors.offered(organisation)[key],
                {"label": difference.label, "version": version},
            )
            if key in keep:
                ledger.log(cycle, actor, "organisation.kept", KeptDetail(key=key), **data)
            elif key in take and difference.phase == Phase.DEPLOYMENT:
                ledger.log(cycle, actor, "statement.reused", Statement(key=key, text=value), **data)
            elif key in take:
                note = f"From version {version} of the organisation's details."
                save_answers(project, actor=actor, answers={key: value}, rationale=note)
