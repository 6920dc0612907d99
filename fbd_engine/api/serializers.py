from typing import Any

from rest_framework import serializers as s

from fbd_engine import gates, progress
from fbd_engine.api.base import Input, optional_text
from fbd_engine.api.results import StoredField
from fbd_engine.core.messages import Message
from fbd_engine.core.phases import Phase
from fbd_engine.models import Decision, Project, Role


class RecordOut(s.Serializer):
    id = s.UUIDField()
    created = s.DateTimeField()
    author = s.CharField(allow_null=True)
    digest = s.CharField()


class ProjectName(Input):
    name = s.CharField()
    description = optional_text()


class NewProject(ProjectName):
    quick = s.BooleanField(default=False, help_text="For a quick audit. Naming it later makes it a project.")


class ProjectOut(s.Serializer):
    slug = s.CharField()
    name = s.CharField()
    description = s.CharField()
    single_person = s.BooleanField()
    is_quick = s.BooleanField()
    is_example = s.BooleanField(help_text="It is made up, and describes no real system.")
    cycle = s.IntegerField()
    phase = s.ChoiceField([phase.value for phase in Phase])
    retired = s.BooleanField()
    gates = s.DictField(child=s.CharField(), help_text="Each phase's state.")
    token = s.CharField(required=False, help_text="Only when a token created the project: a new one for it.")


def describe(project: Project) -> dict[str, Any]:
    cycle = project.current_cycle()
    return {
        name: getattr(project, name) for name in ("slug", "name", "description", "single_person", "is_quick")
    } | {
        "is_example": bool(project.example),
        "cycle": cycle.number,
        "phase": progress.phase_of(cycle),
        "retired": not cycle.is_open,
        "gates": {phase: gates.gate(cycle, phase).state for phase in Phase},
    }


class Member(Input):
    username = s.CharField()
    role = s.ChoiceField(Role.values)


class SinglePerson(Input):
    enabled = s.BooleanField()
    reason = optional_text()


class WaiverOut(RecordOut):
    reason = s.CharField()
    expires = s.DateField()


class CheckOut(s.Serializer):
    key = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    status = s.CharField()
    message = s.CharField()
    satisfied = s.BooleanField()
    needs_waiver = s.BooleanField()
    digest = s.CharField(help_text="Send this with a waiver.")
    waiver = WaiverOut(allow_null=True)


class EvidenceOut(s.Serializer):
    key = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    label_key = s.CharField(source="label.key")
    summary = s.CharField()
    summary_key = s.CharField(source="summary.key")
    digest = s.CharField()


class ChangeOut(s.Serializer):
    key = s.CharField()
    before = s.CharField(allow_null=True)
    after = s.CharField(allow_null=True)


class GateOut(s.Serializer):
    phase = s.CharField()
    state = s.CharField()
    digest = s.CharField(help_text="Send this with a review.")
    checks = CheckOut(many=True)
    evidence = EvidenceOut(many=True)
    changes = ChangeOut(many=True, help_text="Since the last approval.")


class NewSubmission(Input):
    note = optional_text()
    with_earlier = s.BooleanField(default=False, help_text="First submit each earlier phase that is ready.")


class NewReview(Input):
    digest = s.CharField()
    approve = s.BooleanField()
    reason = optional_text()
    later = s.DictField(
        child=s.CharField(),
        required=False,
        help_text="Later phases to approve in turn, each with its digest.",
    )


class NewComment(Input):
    text = s.CharField()
    about = s.CharField(allow_blank=True, default="", help_text="The key of a piece of the gate's evidence.")


class CommentOut(RecordOut):
    text = s.CharField()
    about = s.CharField()
    manifest_digest = s.CharField(help_text="The gate's digest when it was written.")


class KeyOut(s.Serializer):
    fingerprint = s.CharField()
    public_key = s.CharField()
    current = s.BooleanField()
    retired = s.DateTimeField(allow_null=True)


class NewWaiver(Input):
    check = s.CharField()
    digest = s.CharField()
    reason = s.CharField()
    expires = s.DateField()


class NewRelease(Input):
    name = s.CharField()


class ReleasedEvidenceOut(s.Serializer):
    label = s.CharField()  # type: ignore[assignment]
    summary = s.CharField()
    digest = s.CharField()
    record = s.CharField(
        allow_null=True, help_text="The id of the record that is the evidence, if it is one."
    )


class ReleaseOut(RecordOut):
    number = s.IntegerField()
    name = s.CharField()
    model_digest = s.CharField(allow_null=True, help_text="Of the model that may ship, if that is known.")
    manifest = s.DictField(child=ReleasedEvidenceOut(), help_text="The evidence that it rests on, by key.")


class ReevaluationOut(RecordOut):
    trigger = s.CharField()
    reason = StoredField(Message, source="said")
    reason_key = s.CharField(source="said.key")


class NewDecision(Input):
    outcome = s.ChoiceField(Decision.Outcome.values)
    reason = s.CharField()


class JobOut(s.Serializer):
    id = s.UUIDField()
    title = s.CharField()
    state = s.CharField(help_text="queued, running, done, failed or cancelled")
    percent = s.IntegerField()
    attempt = s.IntegerField()


class JobDetailOut(JobOut):
    message = s.CharField(help_text="What it is doing, or why it failed.")
