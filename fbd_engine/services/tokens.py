import secrets

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from fbd_engine import access
from fbd_engine.core import canonical
from fbd_engine.core.text import clean_text
from fbd_engine.models import ApiToken, Project, User
from fbd_engine.services import ledger


def create_token(*, actor: User, project: Project | None, name: str, ingest_only: bool = False) -> str:
    """The new token's text. Only its hash is kept, so it cannot be shown again."""
    secret = f"fbd_{secrets.token_urlsafe(32)}"
    with ledger.system_chain() as chain:
        if project:
            access.require(actor, project, access.Right.EDIT if ingest_only else access.Right.READ)
        token = ApiToken.objects.create(
            user=actor,
            project=project,
            name=clean_text(name, "name", limit=100),
            sha256=_hashed(secret),
            ingest_only=ingest_only,
        )
        data = {
            "name": token.name,
            "project": str(project.pk) if project else None,
            "ingest_only": ingest_only,
        }
        ledger.append(chain, actor, "token.created", token.pk, data)
    return secret


def revoke_token(token: ApiToken, *, actor: User) -> None:
    if token.user != actor:
        raise PermissionDenied(_("You can only revoke your own tokens."))
    with ledger.system_chain() as chain:
        ledger.append(chain, actor, "token.revoked", token.pk, {"name": token.name})
        token.delete()


def find_token(secret: str) -> ApiToken | None:
    return (
        ApiToken.objects.filter(sha256=_hashed(secret), user__is_active=True).select_related("user").first()
    )


def _hashed(secret: str) -> str:
    return canonical.sha256(secret.encode())
