import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """An account. ``is_superuser`` manages accounts, and gives no access to projects."""

    #: Random, because the audit trail names people by it.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=150)
    is_officer = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    #: The code of the language that they chose. Empty while they follow their browser.
    language = models.CharField(max_length=20, blank=True, db_default="", default="")
    #: The language in which they last signed in, since an email has no browser to ask.
    last_language = models.CharField(max_length=20, blank=True, db_default="", default="")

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
    #: Null for one that never expires.
    expires = models.DateTimeField(null=True)
    last_used = models.DateField(null=True)

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()


class Identity(models.Model):
    """Who an account's holder is to the single sign-on provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity")]


class Attempt(models.Model):
    """A recent try at something that is throttled."""

    #: A keyed digest, so that no username or network address is stored.
    key = models.CharField(max_length=64, db_index=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)
