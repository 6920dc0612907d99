import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An account. ``is_superuser`` manages accounts, and gives no access to projects."""

    #: Random, because the audit trail names people by it.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=150)
    is_officer = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name or self.username


class ApiToken(models.Model):
    """Acts as its user in one project. With no project, it can only create projects."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    project = models.ForeignKey("Project", models.PROTECT, null=True, related_name="tokens")
    name = models.CharField(max_length=100)
    #: It can send live decisions and outcomes, and do nothing else.
    ingest_only = models.BooleanField(default=False, db_default=False)
    sha256 = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
