from typing import Any, cast

from django.conf import settings
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers, views
from rest_framework.exceptions import MethodNotAllowed, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from fbd_engine import access
from fbd_engine.access import Right
from fbd_engine.core.errors import InputError, status_of
from fbd_engine.models import ApiToken, Project, User


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        error = InputError(
            f"Apart from files, a request can have at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} "
            "MiB. Split it, or send the rows as a file."
        )
    if isinstance(error, InputError):
        return Response({"detail": str(error), "field": error.field}, status=status_of(error))
    if isinstance(error, ValidationError):
        return Response({"detail": "Some fields are missing or wrong.", "errors": error.detail}, status=400)
    return views.exception_handler(error, context)


class Input(serializers.Serializer):
    """Refuses unknown fields, since ignoring a misspelt one would silently change a result."""

    def to_internal_value(self, data: Any) -> Any:
        if hasattr(data, "keys") and (unknown := [name for name in data if name not in self.fields]):
            raise ValidationError(
                {name: [f"Unknown field. The fields are: {', '.join(self.fields)}."] for name in unknown}
            )
        return super().to_internal_value(data)


def optional_text() -> serializers.CharField:
    return serializers.CharField(allow_blank=True, default="")


class Reason(Input):
    reason = serializers.CharField()


class ApiView(views.APIView):
    @property
    def actor(self) -> User:
        return cast(User, self.request.user)

    @property
    def token(self) -> ApiToken | None:
        return cast(ApiToken | None, self.request.auth)

    def require_administrator(self) -> None:
        if self.token:
            raise PermissionDenied(
                _("A token cannot administer the installation. Sign in as an administrator.")
            )
        access.require_administrator(self.actor)

    def reachable_projects(self) -> QuerySet[Project]:
        projects = access.visible_projects(self.actor)
        return projects.filter(tokens=self.token) if self.token else projects

    def read(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        serializer = shape(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class ProjectView(ApiView):
    """Reading needs membership. Any other method needs ``writes``."""

    reads, writes = Right.READ, Right.EDIT

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project = get_object_or_404(self.reachable_projects(), slug=kwargs["slug"])
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(str(request.method))
        access.require(
            self.actor,
            self.project,
            self.reads if request.method in ("GET", "HEAD", "OPTIONS") else self.writes,
        )
        self.cycle = self.project.current_cycle()
