from django.db import models
from django.utils.translation import gettext_lazy as _

from fbd_engine.models import CanonicalJSONField, FileRecord, Record, Review


class Statement(Record):
    """One revision of something that a document needs, and that only the team can know."""

    key = models.CharField(max_length=80)
    #: With ``applies`` false, the reason why not.
    text = models.TextField(blank=True)
    applies = models.BooleanField(default=True)


class Document(FileRecord):
    """An issued PDF. Its stored bytes are served for ever after, and never rendered again."""

    class Kind(models.TextChoices):
        ANNEX_IV = "annex_iv", _("Technical documentation (Annex IV)")

    kind = models.CharField(max_length=40, choices=Kind)
    version = models.PositiveIntegerField()
    #: What the reviewer approved.
    content = CanonicalJSONField()
    #: The digest of the evidence that the content was built from.
    basis = models.CharField(max_length=64)
    approval = models.ForeignKey(Review, models.PROTECT, related_name="+")
    #: What was added on issuing: approvals, disclosures and the checkpoint.
    appendix = CanonicalJSONField()

    @property
    def title(self) -> str:
        return _("{kind}, version {version}").format(kind=self.get_kind_display(), version=self.version)
