from compliance.publishing import catalogue, listings
from tests.publishing.conftest import NAMES
from tests.routes import ADMIN, EVERYONE, MANAGE, NOBODY, READ, READ_EDIT, READ_ONLY, SIGNED_IN

ACCESS = {
    "reset": {"get": EVERYONE, "post": EVERYONE},
    # These need a link, or a provider.
    **{name: {"get": NOBODY} for name in ("welcome", "sign-on", "sign-on-return")},
    **{name: {"get": ADMIN, "post": ADMIN} for name in ("invite", "hand-over")},
    **{
        name: {"get": SIGNED_IN, "post": ADMIN | {"officer"}} for name in ("organisation", "api-organisation")
    },
    **dict.fromkeys(["newer-details", "api-newer-details"], READ_EDIT),
    "catalogue": {"get": ADMIN, "post": ADMIN},
    "connection": {"get": SIGNED_IN, "post": SIGNED_IN},
    "entries": READ_ONLY,
    **{name: {"get": MANAGE, "post": MANAGE} for name in ("new-entry", "change-entry")},
    **{name: {"get": READ, "post": MANAGE} for name in ("entry", "api-entries")},
    "api-entry": {"get": READ, "put": MANAGE},
    "api-entry-steps": {"post": MANAGE},
}


def arguments(team):
    """No request here names a step, so nothing is sent to these addresses."""
    catalogue.turn_on(
        actor=team.admin, api_url="http://127.0.0.1:1", keycloak_url="http://127.0.0.1:1", **NAMES
    )
    entry = listings.describe(
        team.project, actor=team.owner, kind="experiment", source=team.nominated.pk, name="A", description="B"
    )
    return {"entry_id": entry.pk, "entry_kind": "dataset"}
