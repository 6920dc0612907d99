import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.roles import Roles
from experimenter.core.reports.words import Words
from experimenter.core.tables import Layout, marks
from fbd_engine.core import language
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored
from fbd_engine.models import CanonicalJSONField, FileRecord, Record, User
from fbd_engine.models.erasing import erasable, erasable_messages, never_erased


class Upload(FileRecord):
    class Purpose(models.TextChoices):
        DEVELOPMENT = "development"
        QUICK = "quick"

    class Sign(models.TextChoices):
        GENERATOR = "generator", _("It holds rows that the generator made.")
        COLUMN = "column", _("Its column “generated_data” says so.")
        TICKED_FILE = (
            "ticked_file",
            _("It holds rows of a file that was marked as generated in this project."),
        )
        IDS = "ids", _("It has ids like those that the generator gives, such as GEN-0-000001.")

    name = erasable(models.CharField(max_length=255))
    purpose = models.CharField(max_length=20, choices=Purpose)
    #: Shared with the uploads that it replaces, which makes them versions of one dataset.
    lineage = models.UUIDField(default=uuid.uuid4)
    #: The rows were generated, and describe no real people.
    generated = models.BooleanField()
    #: What showed that, if it was not just the uploader's tick.
    recognised_by = models.CharField(max_length=20, choices=Sign, null=True)  # noqa: DJ001
    #: The SHA-256 of the generated or ticked file that its rows come from.
    copy_of = never_erased(models.CharField(max_length=64, null=True))
    #: Set where it stands in for an upload that was marked by mistake.
    unmarked_because = erasable(models.TextField(null=True))
    #: A stored message that gives the query which its rows came from.
    origin = erasable_messages(CanonicalJSONField(null=True))

    @property
    def original(self) -> str:
        return self.copy_of or self.sha256

    @property
    def may_be_mistaken(self) -> bool:
        return self.generated and self.recognised_by not in (self.Sign.GENERATOR, self.Sign.COLUMN)

    @property
    def download_name(self) -> str:
        return marks.marked_name(self.name) if self.generated else self.name


class Join(FileRecord):
    """A second table, whose columns are added to an upload's rows or to live decisions."""

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="joins")
    name = erasable(models.CharField(max_length=255))
    #: The column by which rows are matched, and those that it adds.
    on = never_erased(models.CharField(max_length=255))
    columns = never_erased(CanonicalJSONField())
    layout = never_erased(CanonicalJSONField())
    #: The upload's rows that it matches. Null if it is for live decisions.
    matched = models.PositiveIntegerField(null=True)
    #: Its author is then the only one who may see its rows, or say how they are used.
    has_custodian = models.BooleanField()
    #: Stored messages on where it came from and how it was read.
    notes = erasable_messages(CanonicalJSONField())

    class Meta(FileRecord.Meta):
        verbose_name = "second table"

    def may_be_seen_by(self, user: User) -> bool:
        return not self.has_custodian or user.pk == self.author_id

    @property
    def summary(self) -> str:
        words = _("{name}, joined by “{on}”")
        if self.has_custodian:
            words = _("{name}, joined by “{on}”. Only its custodian, {custodian}, may see its rows")
        return words.format(name=self.name, on=self.on, custodian=self.author)


class DatasetSummary(Stored):
    rows: int
    columns: int
    with_outcome: int
    #: By sensitive column, each group's label and size.
    groups: dict[str, list[tuple[str | None, int]]]
    notes: list[Message]
    #: For rows generated to top up a run's training rows, what decided that run's split.
    learned_from: dict[str, str | int | list[str] | None] | None = None


class DatasetVersion(Record):
    """An upload with everything needed to read it the same way again."""

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="versions")
    version = models.PositiveIntegerField()
    layout = never_erased(CanonicalJSONField())
    roles = never_erased(CanonicalJSONField())
    #: Protected ground to the column that records it.
    grounds = never_erased(CanonicalJSONField())
    #: The columns that a model may learn from.
    inputs = never_erased(CanonicalJSONField())
    #: The team's words for outcomes and decisions. Any that it left out are said in the reader's language.
    words = erasable(CanonicalJSONField())
    #: A `DatasetSummary`: counts and notes, never rows.
    summary = erasable_messages(CanonicalJSONField(), texts=("notes",))
    #: The second table that holds some of the columns which have a role.
    join = models.ForeignKey(Join, models.PROTECT, null=True, related_name="+")

    def substance(self) -> dict[str, object]:
        """The same file, read in the same way, is the same data under any version number."""
        upload = self.upload
        file = [upload.name, upload.sha256, upload.generated, upload.unmarked_because]
        read_as = [self.as_layout(), self.as_roles(), self.grounds, self.inputs, self.own_words]
        return {"file": file, "read_as": read_as, "joined": self.joined}

    @property
    def joined(self) -> list[object] | None:
        return [self.join.sha256, self.join.on, self.join.has_custodian] if self.join else None

    @property
    def has_custodian(self) -> bool:
        return bool(self.join and self.join.has_custodian)

    @property
    def is_plain(self) -> bool:
        """Whether each row is of known people of a recorded group, as training and generating need."""
        return not (self.roles.get("weight") or self.roles.get("probability"))

    @property
    def stored_title(self) -> Message:
        if self.upload.generated:
            return message("evidence.generated_dataset", name=self.upload.name, version=self.version)
        return message("evidence.dataset", name=self.upload.name, version=self.version)

    @property
    def title(self) -> str:
        return str(self.stored_title)

    @property
    def own_words(self) -> dict[str, str]:
        """Those that the team gave. Version 0.1.0 stored the English defaults among them."""
        with language.english():
            defaults = vars(Words())
        return {key: words for key, words in self.words.items() if words != defaults[key]}

    @property
    def group_names(self) -> GroupNames:
        return self.roles.get("group_names", {})

    @property
    def notes(self) -> list[Message]:
        return DatasetSummary.model_validate(self.summary).notes

    def as_layout(self) -> Layout:
        return Layout.stored(self.layout)

    def as_roles(self) -> Roles:
        return Roles(**self.roles)

    @property
    def used_columns(self) -> list[str]:
        """Those that have a role or are inputs."""
        return list(dict.fromkeys([*self.as_roles().columns, *self.inputs]))

    @property
    def has_decisions(self) -> bool:
        """Or other results of a system, which can be audited as they are."""
        return any(
            self.roles.get(role)
            for role in ("decision", "score", "value", "rank", "selected", "not_selected")
        )

    @property
    def has_scores(self) -> bool:
        """Enough to try what needs no training: other cutoffs, or an adjustment of values or places."""
        if self.roles.get("rank") or (self.roles.get("value") and self.roles.get("actual")):
            return self.is_plain
        return (
            self.is_plain
            and bool(self.roles["outcome"] and self.roles["score"])
            and self.roles["cutoff"] is not None
        )

    @property
    def has_outcomes(self) -> bool:
        return bool(self.roles["outcome"] or self.roles.get("actual"))

    @property
    def can_train(self) -> bool:
        return self.is_plain and bool(self.has_outcomes and self.inputs)
