import uuid
from collections.abc import Callable
from datetime import date
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fbd_engine.core import language
from fbd_engine.models.accounts import User
from fbd_engine.models.erasing import erasable


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    CONTRIBUTOR = "contributor", _("Contributor")
    REVIEWER = "reviewer", _("Reviewer")
    AUDITOR = "auditor", _("Auditor")


class Project(models.Model):
    """One AI system. Its id also names its audit chain."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    slug = models.SlugField(max_length=60, unique=True)
    name = erasable(models.CharField(max_length=150))
    description = erasable(models.TextField(blank=True))
    single_person = models.BooleanField(default=False)
    #: It holds only a quick audit, until someone gives it a name.
    is_quick = models.BooleanField(default=False)
    #: Which made-up example it is. It is set on creation, and the trail's first event vouches for it.
    example = models.CharField(max_length=20, blank=True, default="")
    #: An example is shown to nobody while it is being made.
    is_hidden = models.BooleanField(default=False)
    #: The day on which a retired system was put away.
    archived = models.DateField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    #: Not stored. The chain's head when the values that are about to be saved were read.
    read_at: str | None = None

    class Meta:
        ordering = ["name", "created"]

    def __str__(self) -> str:
        return self.name

    def url(self, name: str = "project", *args: object) -> str:
        return reverse(name, args=[self.slug, *args])

    def current_cycle(self) -> "Cycle":
        """The open cycle or, for a retired system, its last one. Always freshly read."""
        return self.cycles.latest("number")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_person")]


class Cycle(models.Model):
    """One pass through the six phases. Its phase is computed from its approvals."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="cycles")
    number = models.PositiveIntegerField()
    is_open = models.BooleanField(default=True)
    #: Set by `fbd_engine.past`.
    rewound_to: date | None = None

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="cycle_numbers_differ"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(is_open=True), name="one_open_cycle"
            ),
        ]

    @property
    def today(self) -> date:
        """The day by which anything that expires or falls due is judged."""
        return self.rewound_to or timezone.localdate()

    @cached_property
    def memo(self) -> dict[Any, Any]:
        return {}


Selector = TypeVar("Selector", bound=Callable[..., Any])


def per_cycle(selector: Selector) -> Selector:
    """Remember a selector's result on the `Cycle` instance that it was given.

    An instance lives for one request or one transaction, and logging a change clears it. Results are kept
    by language, so that nothing which was worded for the reader gets into a document in another.
    """

    @wraps(selector)
    def remembered(cycle: Cycle, *args: Any) -> Any:
        key = (selector, language.current(), *args)
        if key not in cycle.memo:
            cycle.memo[key] = selector(cycle, *args)
        return cycle.memo[key]

    return cast(Selector, remembered)
