from experimenter.labels.services import steps
from tests.labels.support import WORDS, audited
from tests.routes import EDIT, FORM, READ_EDIT, READ_ONLY, ROWS

MULTIPART = ["api-ratings"]
ACCESS = {
    **dict.fromkeys(["new-ratings", "no-ratings", "ratings", "correct-step", "new-step"], FORM),
    **dict.fromkeys(["rater-audit", "curation", "api-rater-audit", "api-waterfall"], READ_ONLY),
    **dict.fromkeys(["api-rater-audits", "api-curation-steps"], READ_EDIT),
    **{name: {"get": ROWS} for name in ("rater-key", "api-rater-key")},
    **{
        name: {"post": EDIT}
        for name in (
            "api-ratings",
            "api-no-ratings",
            "api-correct-step",
            "api-declared-steps",
            "api-as-collected",
        )
    },
    "curate": {"get": EDIT},
}


def arguments(team):
    # The access tests look for this text in whatever an auditor can read.
    audit = audited(
        team,
        b"item,rater,label\n1,secret-Female-1,good\n1,b,good\n2,secret-Female-1,poor\n2,b,good",
        grounds={},
        rater_group=[],
    )
    step = steps.make_step(
        team.project,
        team.dataset,
        actor=team.owner,
        operation="filter",
        column="name",
        test="is",
        values=["secret-Female-1"],
        branch="Trial",
        **WORDS,
    )
    return {"ratings_id": audit.file_id, "audit_id": audit.pk, "step_id": step.pk, "way": "filter"}
