"""What has happened to a system since it was first released."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from django.utils.translation import gettext as _

from experimenter import candidate
from experimenter.monitoring.models import Incident, IncidentCorrection, Modification, Ruling
from fairbridge.core.wording import in_sentence
from fbd_engine import events, manifests
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import quoted
from fbd_engine.models import Decision, Project, Record, Release, ReleaseChange, Review


@dataclass(frozen=True)
class Entry:
    #: The record that it tells of, whose ``seq`` orders it.
    record: Record
    #: ``release``, ``service``, ``modification`` or ``reevaluation``.
    kind: str
    title: str
    detail: str

    @property
    def time(self) -> datetime:
        return self.record.created


def differences(before: Release, after: Release) -> list[manifests.Change]:
    """A new cycle copies its answers, which is no change."""
    old, new = manifests.read(before.manifest), manifests.read(after.manifest)
    changes = {change.key: change for change in manifests.changes(old, new, ignore_copies=True)}
    return [changes[key] for key in old | new if key in changes and not key.startswith("approval.")]


def change_history(project: Project) -> list[Entry]:
    """Oldest first. A re-evaluation is listed once a reviewer has approved its end."""
    entries = []
    releases = list(Release.objects.filter(cycle__project=project))
    for before, release in pairwise([None, *releases]):
        assert release is not None
        detail = candidate.described(release)
        if "retrain" in release.manifest:
            detail += f" {_sentence(str(manifests.read(release.manifest)['retrain'].summary))}"
        if before and (
            changed := list(dict.fromkeys(change.label for change in differences(before, release)))
        ):
            detail += " " + _("Changed since release {number}: {labels}.").format(
                number=before.number, labels=quoted(changed, most=12)
            )
        title = _("Release {number}, “{name}”").format(number=release.number, name=release.name)
        entries.append(Entry(release, "release", title, detail))
    for change in ReleaseChange.objects.filter(cycle__project=project).select_related("release"):
        title = _("Release {number} {state}").format(
            number=change.release.number, state=in_sentence(str(change.get_state_display()))
        )
        entries.append(Entry(change, "service", title, change.reason))
    for made in Modification.objects.filter(cycle__project=project):
        title = _("Substantial modification") if made.substantial else _("Modification, not substantial")
        entries.append(Entry(made, "modification", title, made.description))
    ended = Review.objects.filter(cycle__project=project, approved=True, submission__phase=Phase.REEVALUATION)
    for review in ended.select_related("submission"):
        decision = Decision.objects.get(pk=review.submission.manifest["decision"]["record"])
        detail = _("Opened because: {why} Decided because: {reason}").format(
            why=_sentence(str(decision.reevaluation.said)), reason=_sentence(decision.reason)
        )
        title = _("Re-evaluation: {outcome}").format(outcome=in_sentence(str(decision.get_outcome_display())))
        entries.append(Entry(review, "reevaluation", title, detail))
    return sorted(entries, key=lambda entry: entry.record.seq)


def withdrawal(ruling: Ruling) -> Message:
    """How a withdrawn batch is disclosed."""
    correction, day = ruling.correction, str(ruling.created.date())
    batch = correction.batch
    if hasattr(batch, "replacement"):
        what = message(
            "monitoring.batch_replaced", number=batch.number, other=batch.replacement.number, day=day
        )
    else:
        what = message("monitoring.batch_withdrawn", number=batch.number, day=day)
    told = [what, *correction.why_reviewed]
    if ruling.independent is not None:
        told.append(message("monitoring.reviewer_agreed" if ruling.independent else "monitoring.team_agreed"))
    return manifests.in_turn(*told, message("monitoring.reason_given", reason=correction.reason))


def facts_in_words(facts: Incident | IncidentCorrection) -> dict[str, str]:
    return {
        _("Summary"): facts.summary,
        _("What happened"): facts.description,
        _("Who was affected"): facts.affected or _("Not recorded"),
        _("Happened"): str(facts.occurred_on or _("Not known")),
        _("Became known"): str(facts.aware_on),
    }


def corrections_of(incident: Incident) -> list[tuple[IncidentCorrection, list[events.Difference]]]:
    corrections = list(incident.corrections.all())
    versions = [facts_in_words(incident), *map(facts_in_words, corrections)]
    return list(zip(corrections, (events.differences(*pair) for pair in pairwise(versions)), strict=True))


def standing(incident: Incident) -> Message:
    """What a reviewer is told of it."""
    facts, assessment, deadline = incident.facts, incident.assessment, str(incident.deadline)
    told = [message("monitoring.incident_known", summary=facts.summary, day=str(facts.aware_on))]
    if facts.aware_on != incident.aware_on:
        told.append(message("monitoring.incident_redated", day=str(incident.aware_on)))
    if assessment is None:
        told.append(message("monitoring.incident_unassessed"))
    elif not assessment.serious:
        told.append(message("monitoring.incident_not_serious", reason=assessment.reason))
    elif incident.is_buyers and incident.reported_on:
        told.append(message("monitoring.incident_told", day=str(incident.reported_on)))
    elif incident.is_buyers:
        told.append(message("monitoring.incident_to_tell"))
    elif incident.reported_on:
        told.append(message("monitoring.incident_reported", day=str(incident.reported_on), deadline=deadline))
    else:
        told.append(message("monitoring.incident_to_report", deadline=deadline))
    return manifests.in_turn(*told)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
