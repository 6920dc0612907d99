from fbd_engine.models.accounts import ApiToken, Attempt, Identity, User
from fbd_engine.models.audit import AuditEvent, AuditPayload, Checkpoint, Installation, Permit
from fbd_engine.models.comments import Comment
from fbd_engine.models.governance import (
    Decision,
    Reevaluation,
    Release,
    ReleaseChange,
    Review,
    Submission,
    Waiver,
)
from fbd_engine.models.jobs import Job, JobPart
from fbd_engine.models.projects import Cycle, Membership, Project, Role
from fbd_engine.models.records import CanonicalJSONField, FileRecord, JSONTextField, Purge, Record

__all__ = [
    "ApiToken",
    "Attempt",
    "AuditEvent",
    "AuditPayload",
    "CanonicalJSONField",
    "Checkpoint",
    "Comment",
    "Cycle",
    "Decision",
    "FileRecord",
    "Identity",
    "Installation",
    "JSONTextField",
    "Job",
    "JobPart",
    "Membership",
    "Permit",
    "Project",
    "Purge",
    "Record",
    "Reevaluation",
    "Release",
    "ReleaseChange",
    "Review",
    "Role",
    "Submission",
    "User",
    "Waiver",
]
