from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from fbd_engine.core.errors import InputError
from fbd_engine.models import ApiToken, User
from fbd_engine.services import tokens


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        try:
            token = tokens.use_token(secret.strip())
        except InputError as error:
            raise AuthenticationFailed(str(error)) from error
        # Checked here, so that a route that has never heard of such tokens refuses them.
        view = (request.parser_context or {}).get("view")
        if token.ingest_only and not (request.method == "POST" and getattr(view, "ingests", False)):
            raise PermissionDenied(_("This token can only send live decisions and outcomes."))
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
