import secrets
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from fbd_engine import access
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import clean_text
from fbd_engine.models import ApiToken, Project, User
from fbd_engine.services import ledger


def create_token(
    *,
    actor: User,
    project: Project | None,
    name: str,
    ingest_only: bool = False,
    expires: datetime | None = None,
) -> str:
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
            expires=expires,
        )
        data = {
            "name": token.name,
            "project": str(project.pk) if project else None,
            "ingest_only": ingest_only,
            "expires": expires and canonical.timestamp(expires),
        }
        ledger.append(chain, actor, "token.created", token.pk, data)
    return secret


def revoke_token(token: ApiToken, *, actor: User) -> None:
    if token.user != actor:
        access.require_administrator(actor)
    with ledger.system_chain() as chain:
        if ApiToken.objects.filter(pk=token.pk).delete()[0]:
            ledger.append(
                chain, actor, "token.revoked", token.pk, {"name": token.name, "member": str(token.user_id)}
            )


def use_token(secret: str) -> ApiToken:
    token = ApiToken.objects.filter(sha256=_hashed(secret)).select_related("user").first()
    if token is None or not access.may_sign_in(token.user):
        raise InputError(_("This token is wrong or was revoked. Create one on the API tokens page."))
    if token.has_expired:
        message = _("This token expired on {day:%Y-%m-%d}. Create another on the API tokens page.")
        raise InputError(message.format(day=token.expires))
    if token.last_used != timezone.localdate():
        ApiToken.objects.filter(pk=token.pk).update(last_used=timezone.localdate())
    return token


def _hashed(secret: str) -> str:
    return canonical.sha256(secret.encode())
