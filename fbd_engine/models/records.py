"""The base of all evidence: rows that are written once and whose digest is in the audit chain."""

import json
import secrets
import uuid
from datetime import date, datetime
from typing import Any, ClassVar, Self

from django.db import models
from django.utils import timezone

from fbd_engine.core import canonical
from fbd_engine.models.accounts import User
from fbd_engine.models.erasing import erasable, never_erased
from fbd_engine.models.projects import Cycle


class CanonicalJSONField(models.Field):
    """JSON kept as its canonical text, because a database's JSON type may rewrite numbers."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        if value is None:
            return None
        try:
            return canonical.loads(value)
        except ValueError:
            # Damaged text must reach the verifier, which reports the record as changed.
            return value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else canonical.dumps(value)


class JSONTextField(models.Field):
    """For working figures. It keeps the order of keys, which PostgreSQL's JSON type would lose."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value)


def new_salt() -> str:
    return secrets.token_hex(16)


class Record(models.Model):
    """Saved only by `fbd_engine.services.ledger.log`. A change is a new record.

    The digest covers every field that is not null. So a field added to a subclass must be
    nullable, and neither a field nor a model may be renamed, or stored trails stop verifying.
    """

    #: Fields in which a revision may differ, and still say the same.
    asides: ClassVar[tuple[str, ...]] = ()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    cycle = models.ForeignKey(Cycle, models.PROTECT, related_name="+")
    #: Null when the system acted by itself.
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    #: The event that logged this record, which orders it among all others in its project.
    seq = models.PositiveIntegerField()
    #: Keeps a short answer from being guessed from its digest.
    salt = never_erased(models.CharField(max_length=32, default=new_salt))

    class Meta:
        abstract = True
        ordering = ["seq"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"{self._meta.label} records are never changed; log a new one.")
        super().save(*args, **kwargs)

    def own_fields(self) -> dict[str, object]:
        """What it says, apart from when, where and by whom it was recorded."""
        common = {field.name for field in Record._meta.fields}
        return {
            field.attname: getattr(self, field.attname)
            for field in self._meta.fields
            if field.name not in common
        }

    def substance(self) -> dict[str, object]:
        """What an approval of it covers. Another revision with the same substance lapses nothing."""
        return {name: value for name, value in self.own_fields().items() if name not in self.asides}

    def copy(self) -> Self:
        """An unsaved record with the same content and author."""
        return type(self)(author_id=self.author_id, **self.own_fields())

    def sealed(self) -> dict[str, Any]:
        fields = {field.name: getattr(self, field.attname) for field in self._meta.fields}
        return {"type": self._meta.label_lower} | {
            name: _plain(value) for name, value in fields.items() if value is not None
        }

    @property
    def digest(self) -> str:
        """Always computed, so that a row edited in the database no longer matches its approval."""
        return canonical.digest("record", self.sealed())


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return canonical.timestamp(value)
    return str(value) if isinstance(value, (date, uuid.UUID)) else value


class FileRecord(Record):
    """A record that stands for bytes in the file store."""

    #: Whether the bytes could reveal something about individual people, as a table or a model can.
    #: Such a file is never in a bundle, needs the right to see rows, and can be purged.
    holds_rows: ClassVar[bool] = True

    sha256 = never_erased(models.CharField(max_length=64))
    size = models.PositiveBigIntegerField()

    class Meta(Record.Meta):
        abstract = True

    @property
    def storage_name(self) -> str:
        return f"{self.cycle.project_id}/{self.sha256}"

    @property
    def file_name(self) -> str:
        """What to call the file in lists and in the trail."""
        return str(getattr(self, "name", "") or f"{self._meta.verbose_name} {self.sha256[:8]}")

    @property
    def download_name(self) -> str:
        return self.file_name

    def may_be_seen_by(self, user: User) -> bool:
        """Among those who have the right to see rows."""
        return True

    def copied_from(self) -> "list[FileRecord]":
        """The files whose rows this one repeats. Purging any of them purges this one too."""
        return []

    def forget_rows(self) -> None:
        """Delete whatever is kept of this file's rows in other tables. Called while it is being purged."""


class Purge(Record):
    """The bytes with this digest were deleted, for every record of the project that came before."""

    file_sha256 = never_erased(models.CharField(max_length=64))
    reason = erasable(models.TextField())
