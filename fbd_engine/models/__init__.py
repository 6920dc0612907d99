from fbd_engine.models.accounts import ApiToken, User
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
from fbd_engine.models.jobs import Job
from fbd_engine.models.projects import Cycle, Membership, Project, Role
from fbd_engine.models.records import CanonicalJSONField, FileRecord, Purge, Record

__all__ = [
    "ApiToken",
    "AuditEvent",
    "AuditPayload",
    "CanonicalJSONField",
    "Checkpoint",
    "Comment",
    "Cycle",
    "Decision",
    "FileRecord",
    "Installation",
    "Job",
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
