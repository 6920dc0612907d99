"""The stored audit chains. Database triggers reject updates and deletes (see the migrations)."""

import uuid

from django.db import models


class Installation(models.Model):
    """The single row that names the system chain, and is locked to append to it."""

    chain = models.UUIDField(default=uuid.uuid4)


class AuditEvent(models.Model):
    chain = models.UUIDField()
    seq = models.PositiveIntegerField()
    #: The event's canonical JSON.
    text = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        ordering = ["seq"]
        constraints = [models.UniqueConstraint(fields=["chain", "seq"], name="no_forked_chain")]


class AuditPayload(models.Model):
    """An event's details, apart from the event so that they can be erased without breaking the chain."""

    event = models.OneToOneField(AuditEvent, models.PROTECT, primary_key=True, related_name="payload")
    text = models.TextField()


class Checkpoint(models.Model):
    chain = models.UUIDField(db_index=True)
    text = models.TextField()

    class Meta:
        ordering = ["id"]
