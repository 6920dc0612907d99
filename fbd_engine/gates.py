"""The state of a gate, computed afresh from the evidence. The checks are listed in `wiring`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from uuid import UUID

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fbd_engine import manifests, progress, requirements, wiring
from fbd_engine.checks import Check, Status
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked
from fbd_engine.core.messages import message
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.endings import finished
from fbd_engine.manifests import Change, Evidence, choice, digest_of
from fbd_engine.models import Cycle, Decision, Record, Review, Submission, Waiver
from fbd_engine.models.projects import per_cycle
from fbd_engine.progress import PHASE_NAMES


@dataclass(frozen=True)
class Gate:
    cycle: Cycle
    phase: Phase
    checks: list[Check]
    #: The latest submission and the latest approval, whether or not they still match the evidence.
    submission: Submission | None
    approval: Review | None
    #: The gate before it, while that is complete and lacks only its approval.
    awaited: "Gate | None" = None

    @property
    def name(self) -> str:
        return str(PHASE_NAMES[self.phase])

    @cached_property
    def evidence(self) -> list[Evidence]:
        items = {item.key: item for check in self.checks for item in check.evidence}
        waivers = [_waiver_evidence(check, check.waiver) for check in self.checks if check.waiver]
        return [*items.values(), *waivers]

    @property
    def in_english(self) -> "Gate":
        """For whatever is stored, since a check may have put words into its evidence."""
        with language.english():
            return gate(self.cycle, self.phase)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.evidence)

    @property
    def authors(self) -> set[UUID]:
        return {author for item in self.evidence for author in item.authors}

    @property
    def blockers(self) -> list[Check]:
        return [check for check in self.checks if not check.satisfied]

    @property
    def settled(self) -> list[Check]:
        return [check for check in self.checks if check.is_settled]

    @property
    def to_weigh(self) -> list[Check]:
        return [check for check in self.checks if not check.is_settled]

    @property
    def to_do(self) -> list[Check]:
        """The blockers, without an earlier approval that the team is working ahead of."""
        awaited = self.awaited and _approval_key(self.awaited.phase)
        return [check for check in self.blockers if check.key != awaited]

    @property
    def is_complete(self) -> bool:
        """Whether only submissions and reviews stand between this gate and its approval."""
        return bool(self.checks) and not self.to_do

    @property
    def can_be_submitted(self) -> bool:
        return self.is_complete and not self.is_approved and not self.pending

    @property
    def in_turn(self) -> list["Gate"]:
        """The gates that must be approved first, in order, and then this one."""
        return [*(self.awaited.in_turn if self.awaited else []), self]

    def _matches(self, submission: Submission) -> bool:
        return submission.manifest_digest == self.digest and not self.to_do

    @property
    def is_approved(self) -> bool:
        """Whether there is an approval, and it covers the evidence as it stands now."""
        return self.approval is not None and self._matches(self.approval.submission) and not self.blockers

    @property
    def is_stale(self) -> bool:
        return self.approval is not None and not self.is_approved

    @property
    def pending(self) -> Submission | None:
        """The submission awaiting review, unless the evidence has moved on since."""
        waiting = (
            self.submission and not hasattr(self.submission, "review") and self._matches(self.submission)
        )
        return self.submission if waiting else None

    @property
    def returned(self) -> Review | None:
        """The reviewer's request for changes, until the team submits again."""
        review = getattr(self.submission, "review", None)
        return review if review and not review.approved else None

    @cached_property
    def changes(self) -> list[Change]:
        """What made the approval lapse."""
        return self._compared_with(self.approval.submission, ignore_copies=False) if self.approval else []

    def changes_since(self, submission: Submission) -> list[Change]:
        """For a reviewer, who wants to see new notes too, and none of the copies that a new cycle makes."""
        found = self._compared_with(submission, ignore_copies=True)
        if submission.cycle_id == self.cycle.pk:
            found += self._compared_with(submission, ignore_copies=False)
        return list(dict.fromkeys(found))

    def _compared_with(self, submission: Submission, *, ignore_copies: bool) -> list[Change]:
        now = {item.key: item for item in self.evidence}
        return manifests.changes(manifests.read(submission.manifest), now, ignore_copies=ignore_copies)

    @cached_property
    def state(self) -> str:
        if not self.cycle.is_open:
            return "closed"
        if self.phase != Phase.REEVALUATION and (ended := finished(self.cycle)):
            return ended.state if self.phase == Phase.SCOPING else "exempt"
        if self.phase == Phase.MONITORING and progress.in_service(self.cycle):
            return "monitoring"
        if not progress.has_reached(self.cycle, self.phase):
            return "none_open" if self.phase == Phase.REEVALUATION else "not_started"
        if self.is_approved:
            return "approved"
        if self.pending:
            return "in_review"
        if self.is_stale:
            return "stale"
        if self.returned:
            return "changes_requested"
        return "in_progress" if self.to_do else "ready"


@per_cycle
def gate(cycle: Cycle, phase: Phase) -> Gate:
    if phase != Phase.MONITORING and not progress.has_reached(cycle, phase):
        return Gate(cycle, phase, [], *_latest(cycle, phase))
    earlier = gate(cycle, phase.previous) if phase.previous else None
    checks = [approval_check(cycle, earlier.phase)] if earlier else []
    own = as_submitted(cycle, phase, requirements.checks_of(cycle, phase))
    own = [_with_waiver(cycle, phase, check) for check in own]
    if all(check.satisfied for check in own) and (earlier is None or earlier.is_complete):
        own += requirements.undecided(cycle, phase)
    checks = sorted([*checks, *own], key=lambda check: not check.in_doubt)
    awaited = earlier if earlier and earlier.is_complete and not earlier.is_approved else None
    return Gate(cycle, phase, checks, *_latest(cycle, phase), awaited)


def following(first: Gate) -> list[Gate]:
    """The later gates that the team has reached by working ahead of this one's approval."""
    later = (gate(first.cycle, phase) for phase in BEFORE_RELEASE if phase.number > first.phase.number)
    if first.is_approved or not first.is_complete:
        return []
    return list(takewhile(lambda each: each.awaited, later))


def _latest(cycle: Cycle, phase: Phase) -> tuple[Submission | None, Review | None]:
    submitted = [each for each in progress.submissions(cycle) if each.phase == phase]
    approved = progress.approvals(cycle, phase)
    if phase == Phase.REEVALUATION:
        # This gate is passed once for each re-evaluation, so earlier rounds do not count.
        current = progress.open_reevaluation(cycle)
        submitted, approved = [each for each in submitted if current and each.seq > current.seq], []
    return submitted[-1] if submitted else None, approved[-1] if approved else None


def restatements(cycle: Cycle, phase: Phase, records: Iterable[Record]) -> dict[Record, Record]:
    """Each record that says the same as one in the latest submission or approval, with that one."""
    submission, approval = _latest(cycle, phase)
    if submission is None:
        return {}
    earlier = [approval.submission.manifest] if approval else []
    return manifests.restatements(records, [submission.manifest, *earlier])


def as_submitted(cycle: Cycle, phase: Phase, checks: list[Check]) -> list[Check]:
    """Evidence keeps the digest under which it was submitted, for as long as its substance is the same."""
    sources = [item.source for check in checks for item in check.evidence if item.source]
    earlier = restatements(cycle, phase, sources)

    def named(item: Evidence) -> Evidence:
        return item.named_by(earlier[item.source]) if item.source in earlier else item

    return [replace(check, evidence=[named(item) for item in check.evidence]) for check in checks]


def worked_out(cycle: Cycle) -> list[Gate]:
    """The gates that have been computed on this instance so far."""
    return [value for value in cycle.memo.values() if isinstance(value, Gate)]


def release_checks(cycle: Cycle) -> list[Check]:
    return [approval_check(cycle, Phase.DEPLOYMENT), *_run(wiring.RELEASE_CHECKS, cycle)]


def is_released(cycle: Cycle) -> bool:
    """Whether the cycle's latest release rests on approvals that are all still current."""
    release, deployment = progress.latest_release(cycle), gate(cycle, Phase.DEPLOYMENT)
    return release is not None and deployment.is_approved and release.approval == deployment.approval


def approvals_from(cycle: Cycle, phase: Phase) -> list[str]:
    """The current approvals that a change in ``phase`` would make lapse."""
    later = (gate(cycle, each) for each in BEFORE_RELEASE if each.number >= phase.number)
    names = [each.name for each in later if each.is_approved]
    if phase == Phase.SCOPING and finished(cycle):
        names.append(_("The signed classification record"))
    return names


def require_satisfied(checks: list[Check], refusal: str) -> None:
    reasons = [f"{check.label}: {check.message}" for check in checks if not check.satisfied]
    if reasons:
        raise Blocked(" ".join([refusal, *reasons]))


def _run(paths: list[str], cycle: Cycle) -> list[Check]:
    return [check for path in paths for check in import_string(path)(cycle)]


def _with_waiver(cycle: Cycle, phase: Phase, check: Check) -> Check:
    if not check.needs_waiver:
        return check
    waiver = Waiver.objects.filter(
        cycle=cycle,
        phase=phase,
        check_key=check.key,
        check_digest=check.digest,
        expires__gte=cycle.today,
    ).last()
    return replace(check, waiver=waiver)


def waived_finding(waiver: Waiver) -> str:
    """It is stored in English. Its check says it in the reader's language, if that still finds the same."""
    if language.current() == language.ENGLISH:
        return waiver.finding
    now = gate(waiver.cycle, Phase(waiver.phase))
    with language.english():
        same = {check.key for check in now.in_english.checks if check.finding == waiver.finding}
    return next((check.finding for check in now.checks if check.key in same), waiver.finding)


def _waiver_evidence(check: Check, waiver: Waiver) -> Evidence:
    label = message("evidence.waiver", check=message("evidence.pack", words=str(check.label)))
    summary = message("evidence.waived_until", date=str(waiver.expires), reason=waiver.reason)
    return Evidence.of(waiver, f"waiver.{check.key}", label, summary, by_team=False)


def _approval_key(phase: Phase) -> str:
    return f"approval.{phase}"


def footing(earlier: Gate) -> Review | Submission | None:
    """The record that later evidence rests on: the gate's approval, or its submission if the team went ahead.

    A submission has at most one review. So naming it binds a later phase as tightly as the approval would,
    and that phase's digest is the same before and after the approval is given.
    """
    if earlier.pending and not earlier.is_approved:
        return earlier.pending
    if earlier.approval is None:
        return None
    approved, key = earlier.approval.submission, _approval_key(earlier.phase)
    named = (
        each.manifest[key]["record"] for each in progress.submissions(earlier.cycle) if key in each.manifest
    )
    return approved if str(approved.pk) in named else earlier.approval


def is_ahead(submission: Submission) -> bool:
    """Whether it rests on an earlier submission that has not been approved."""
    previous = Phase(submission.phase).previous
    if previous is None:
        return False
    named = Submission.objects.filter(pk=submission.manifest[_approval_key(previous)]["record"])
    return named.exclude(review__approved=True).exists()


def approval_check(cycle: Cycle, phase: Phase) -> Check:
    """Ties a gate to the one before it, so that a lapse travels down the phases by itself."""
    earlier = gate(cycle, phase)
    key, label = _approval_key(phase), message("evidence.approval", phase=phase.value)
    link, approval = cycle.project.url("phase", phase), earlier.approval
    if approval and earlier.is_approved:
        status = _("Approved by {name} on {time:%Y-%m-%d at %H:%M} UTC.").format(
            name=approval.author, time=approval.created
        )
        # A manifest is kept for good, so it leaves out the name, which can be erased.
        kept = message("evidence.approved", date=f"{approval.created:%F}", time=f"{approval.created:%H:%M}")
        evidence = [Evidence.of(footing(earlier) or approval, key, label, kept, by_team=False)]
        return Check(key, str(label), Status.DONE, status, link, evidence=evidence)
    action = _("Go to {phase}").format(phase=earlier.name)
    if pending := earlier.pending:
        kept = message("evidence.submitted", date=f"{pending.created:%F}", time=f"{pending.created:%H:%M}")
        evidence = [Evidence.of(pending, key, label, kept, by_team=False)]
        status = _("It is waiting for a reviewer, and must be approved first.")
        return Check(key, str(label), Status.MISSING, status, link, action, evidence)
    status = _("It has lapsed and must be given again.") if approval else _("It has not been given yet.")
    if earlier.is_complete and phase != Phase.DEPLOYMENT:
        status += " " + _("You can submit both phases together.")
    return Check(key, str(label), Status.MISSING, status, link, action)


def decision_recorded(cycle: Cycle) -> Iterator[Check]:
    reevaluation, decision = progress.open_reevaluation(cycle), progress.proposed_decision(cycle)
    label, link = _("Decision"), cycle.project.url("decision")
    if reevaluation is None or decision is None:
        task = _("Decide whether to continue, open a new cycle or retire the system.")
        if reevaluation:
            task = f"{reevaluation.get_trigger_display()}. {task}"
        yield Check("decision", label, Status.MISSING, task, link, _("Record the decision"))
        return
    summary = message("evidence.outcome", outcome=choice(decision, "outcome"), reason=decision.reason)
    opened = message("evidence.why_opened")
    evidence = [
        Evidence.of(reevaluation, "reevaluation", opened, reevaluation.said, by_team=False),
        Evidence.of(decision, "decision", message("evidence.decision"), summary),
    ]
    yield Check("decision", label, Status.DONE, str(summary), link, evidence=evidence)
    # A new cycle or retirement is how a team answers lapsed approvals, so only continuing needs them.
    if decision.outcome == Decision.Outcome.CONTINUE and progress.latest_release(cycle):
        approval = approval_check(cycle, Phase.DEPLOYMENT)
        if approval.satisfied and not is_released(cycle):
            task = _("It covers evidence that has not been released. Record the release first.")
            link = cycle.project.url("release")
            approval = Check(
                approval.key, approval.label, Status.MISSING, task, link, _("Record the release")
            )
        yield approval
