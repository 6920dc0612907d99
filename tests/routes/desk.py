from tests.routes import ADMIN, READ, READ_ONLY, ROWS, SIGNED_IN

COMMENT = READ - {"auditor"}
DISPOSE = {"owner", "officer"}
OFFICER = {"officer"}

ACCESS = {
    **{
        name: {"get": SIGNED_IN}
        for name in ("portfolio-export", "queue", "api-portfolio", "api-portfolio-export", "api-queue")
    },
    **dict.fromkeys(
        ["trail-export", "past", "retention", "api-events", "api-events-export", "api-past"], READ_ONLY
    ),
    **{name: {"get": READ, "post": READ} for name in ("trail", "api-integrity", "check-pdf")},
    **{name: {"post": READ} for name in ("bundle", "api-bundle")},
    "system-trail": {"get": ADMIN | OFFICER, "post": ADMIN | OFFICER},
    "system-trail-export": {"get": ADMIN | OFFICER},
    "comment": {"post": COMMENT},
    "api-comments": {"get": READ, "post": COMMENT},
    **{name: {"get": ROWS} for name in ("raw-file", "api-raw-file")},
    **{name: {"get": DISPOSE, "post": DISPOSE} for name in ("purge", "delete-project")},
    **{name: {"post": DISPOSE} for name in ("archive", "api-purges", "api-deletion")},
    "api-retention": {"get": READ, "put": DISPOSE},
    "erase": {"get": OFFICER, "post": OFFICER},
    "api-erasures": {"post": OFFICER},
    "erase-account": {"get": ADMIN, "post": ADMIN},
    "api-erase-account": {"post": ADMIN},
    **{name: {"get": SIGNED_IN, "post": ADMIN} for name in ("keys", "api-keys")},
}


def arguments(team):
    return {"file_id": team.dataset.upload_id}
