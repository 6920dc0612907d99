from experimenter.services import analyses
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs, tokens
from tests.routes import (
    ADMIN,
    EDIT,
    EVERYONE,
    FORM,
    MANAGE,
    NOBODY,
    READ,
    READ_EDIT,
    READ_ONLY,
    REVIEW,
    ROWS,
    SIGNED_IN,
)

MULTIPART = ["api-uploads", "api-joins"]
ACCESS = {
    "sign-in": {"get": EVERYONE, "post": EVERYONE, "put": EVERYONE},
    "language": {"get": EVERYONE, "post": EVERYONE},
    "sign-out": {"post": SIGNED_IN},
    "setup": {"get": NOBODY},
    "projects": {"get": SIGNED_IN},
    **{
        name: {"get": SIGNED_IN, "post": SIGNED_IN}
        for name in ("new-project", "password", "tokens", "api-projects")
    },
    "api-cases": {"get": EDIT},
    **{name: {"post": EDIT} for name in ("api-case-proposal", "api-case-confirmation")},
    "revoke-token": {"post": {"owner", "admin"}},
    **{name: {"get": ADMIN, "post": ADMIN} for name in ("accounts", "account")},
    **{name: {"get": SIGNED_IN} for name in ("api-schema", "api-docs", "glossary")},
    **dict.fromkeys(
        [
            "project",
            "phase",
            "data",
            "runs",
            "answers",
            "stakeholders",
            "risks",
            "plan-version",
            "dataset",
            "api-gate",
            "api-advice",
            "api-run",
        ],
        READ_ONLY,
    ),
    **dict.fromkeys(
        [
            "start",
            "case-questions",
            "case-check",
            "submit",
            "release",
            "reevaluate",
            "new-stakeholder",
            "stakeholder",
            "withdraw-stakeholder",
            "feedback",
            "new-risk",
            "risk",
            "withdraw-risk",
            "withdraw-nomination",
            "upload",
            "unmark",
            "join",
            "upload-batch",
            "values",
            "new-run",
        ],
        FORM,
    ),
    **dict.fromkeys(
        [
            "decision",
            "job",
            "questions",
            "plan",
            "tasks",
            "run",
            "monitoring-plan",
            "api-releases",
            "api-reevaluations",
            "api-answers",
            "api-stakeholders",
            "api-feedback",
            "api-risks",
            "api-plans",
            "api-tasks",
            "api-datasets",
            "api-runs",
            "api-monitoring-plan",
            "api-batches",
        ],
        READ_EDIT,
    ),
    **{
        name: {"post": EDIT}
        for name in (
            *("api-submissions", "api-decisions", "api-preview", "api-withdraw-stakeholder"),
            *(
                "api-withdraw-risk",
                "api-uploads",
                "api-joins",
                "api-unmark",
                "api-nomination",
                "api-withdraw-nomination",
            ),
        )
    },
    **{name: {"put": EDIT} for name in ("api-stakeholder", "api-risk")},
    **{name: {"get": READ, "post": REVIEW} for name in ("review", "sign-off")},
    **{name: {"post": REVIEW} for name in ("api-reviews", "api-waivers", "api-sign-offs")},
    **{name: {"get": READ, "post": MANAGE} for name in ("team", "rules", "api-members", "api-rules")},
    **{name: {"post": MANAGE} for name in ("remove-member", "api-single-person")},
    **{name: {"get": ROWS} for name in ("rows", "api-upload-preview")},
    "waive": {"get": REVIEW, "post": REVIEW},
    "single-person": {"get": MANAGE, "post": MANAGE},
    "rename": {"get": MANAGE, "post": MANAGE},
    "api-project": {"get": READ, "put": MANAGE},
    "quick-audit": {"get": SIGNED_IN, "post": SIGNED_IN},
    "profile": FORM,
    **dict.fromkeys(("quick", "analysis", "api-analyses", "api-analysis"), READ_ONLY),
    **{name: {"post": EDIT} for name in ("audit-outcomes", "api-audits", "api-profiles")},
    **{f"{api}export-{noun}": READ_ONLY for api in ("", "api-") for noun in ("run", "analysis")},
    **{f"{api}report-{noun}": READ_ONLY for api in ("", "api-") for noun in ("run", "analysis")},
    **{f"{api}reproduce-{noun}": {"post": ROWS} for api in ("", "api-") for noun in ("run", "analysis")},
    "columns": {"get": EDIT},
    "api-member": {"delete": MANAGE},
    "api-job": {"get": READ, "delete": EDIT},
}


def arguments(team):
    tokens.create_token(actor=team.owner, project=team.project, name="Pipeline")
    analysis = analyses.start_audit(team.project, team.dataset, actor=team.owner)
    jobs.perform_now(analysis.job)
    return {
        "analysis_id": analysis.pk,
        "kind": "csv",
        "slug": team.project.slug,
        "phase": Phase.DEVELOPMENT,
        "user_id": team.auditor.pk,
        "username": "auditor",
        "token_id": team.owner.tokens.get().pk,
        "job_id": team.nominated.job_id,
        "run_id": team.nominated.pk,
        "upload_id": team.dataset.upload_id,
        "dataset_id": team.dataset.pk,
        "case": "credit_scoring",
        "section": "classification",
        "method": "reweighing",
        "version": 1,
    }
