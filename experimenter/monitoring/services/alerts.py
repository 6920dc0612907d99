from django.utils.translation import gettext as _

from experimenter.monitoring import responsibility, selectors
from experimenter.monitoring.models import Alert, AlertAction
from experimenter.monitoring.models.alerts import Addition
from experimenter.monitoring.services import notices
from fbd_engine import progress
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.stored import public
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, Reevaluation, Role, User
from fbd_engine.services import ledger, lifecycle


def raise_alert(cycle: Cycle, alert: Alert) -> None:
    """A step of another service, which holds the lock."""
    project = cycle.project
    # With nobody left on the team, it waits for `hand_on`.
    owner = responsibility.first_owner(project) or selectors.released_monitoring_plan(alert.release).author
    assert owner is not None
    alert.number, alert.owner = selectors.alerts(project).count() + 1, owner
    title, finding = alert.title, alert.said
    # The trail is read in bundles too, where there is no catalogue of sentences.
    english = {"title": public(title.stored()), "reason": public(finding.stored())}
    ledger.log(cycle, None, "alert.raised", alert, phase=Phase.MONITORING, **english)
    _notify(alert, "alert.raised", alert, title)
    if alert.kind == Alert.Kind.FAIRNESS:
        cause = message("monitoring.titled", title=title, finding=finding)
        lifecycle.reevaluate(cycle, None, Reevaluation.Trigger.BREACH, cause)


def widen(cycle: Cycle, alert: Alert, addition: Addition) -> None:
    """Add to an open alert, whose owner must acknowledge it again. The caller holds the lock."""
    action = AlertAction(alert=alert, step=AlertAction.Step.WIDENED, addition=addition.stored())
    data = {"title": public(alert.title.stored()), "reason": public(addition.finding.stored())}
    ledger.log(cycle, None, "alert.widened", action, subject=alert.pk, phase=Phase.MONITORING, **data)
    widened = selectors.alerts(cycle.project).get(pk=alert.pk)
    _notify(widened, "alert.widened", action, message("monitoring.widened", title=alert.title))


def _notify(alert: Alert, event: str, subject: Alert | AlertAction, title: Message) -> None:
    project = alert.cycle.project
    people = {
        *responsibility.possible_owners(project).filter(pk=alert.current_owner.pk),
        *notices.members(project, Role.OWNER),
    }
    notices.tell(project, event, subject, people, title, project.url("alert", alert.number), alert.said)


def stranded(project: Project) -> list[Alert]:
    """The open alerts of people who were disabled, erased or taken off the team."""
    team = set(responsibility.possible_owners(project))
    still_open = selectors.alerts(project).filter(pk__in=selectors.open_alerts())
    return [alert for alert in still_open if team and alert.current_owner not in team]


def hand_on(cycle: Cycle) -> None:
    """Give `stranded` alerts to whoever would get a new one. The caller holds the lock."""
    for alert in stranded(cycle.project):
        owner = responsibility.first_owner(cycle.project)
        _log(cycle, None, AlertAction(alert=alert, step=AlertAction.Step.ASSIGNED, owner=owner))


def act(alert: Alert, step: str, *, actor: User, reason: str = "", owner: str = "") -> AlertAction:
    """Acknowledge it, resolve it with a reason, or hand it to the member whose username is ``owner``."""
    project = alert.cycle.project
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        alert = selectors.alerts(project).get(pk=alert.pk)
        if step not in AlertAction.CHOSEN:
            raise InputError(_("Acknowledge the alert, resolve it or hand it over."), field="step")
        if alert.state == AlertAction.Step.RESOLVED:
            raise Blocked(_("This alert is already resolved."))
        if alert.state == step:
            raise Blocked(_("This alert is already acknowledged."))
        needed = step == AlertAction.Step.RESOLVED
        action = AlertAction(alert=alert, step=step, reason=clean_text(reason, "reason", required=needed))
        if step == AlertAction.Step.ASSIGNED:
            action.owner = responsibility.possible_owners(project).filter(username=owner).first()
            if action.owner is None:
                raise InputError(_("Choose an owner or a contributor of this project."), field="owner")
        _log(cycle, actor, action)
    return action


def _log(cycle: Cycle, actor: User | None, action: AlertAction) -> None:
    alert, project = action.alert, cycle.project
    data = {"title": public(alert.title.stored()), "reason": action.reason, "phase": Phase.MONITORING}
    if action.owner:
        data["member"] = str(action.owner.pk)
    ledger.log(cycle, actor, f"alert.{action.step}", action, subject=alert.pk, **data)
    if action.owner:
        title, link = message("monitoring.new_owner", title=alert.title), project.url("alert", alert.number)
        notices.tell(project, "alert.assigned", action, [action.owner], title, link, alert.said)
