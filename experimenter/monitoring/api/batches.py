import json
from collections.abc import Callable
from typing import Any, cast

from django.core.files.base import ContentFile, File
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.api.datasets import Source, Written
from experimenter.core.monitoring.rows import BadRows
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Batch
from experimenter.monitoring.results import OF_THE_FILE, BatchReceipt
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import corrections, intake
from experimenter.services import sources
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, Reason, optional_text
from fbd_engine.api.parsing import JSONField, JSONParser
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import RecordOut
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message


class NewOutcomes(Source, Written):
    rows = JSONField(required=False, help_text="In place of a file: a list with an object for each row.")
    release = s.IntegerField(required=False, help_text="Its number. Default: the latest.")
    sheet = s.CharField(required=False, help_text="In a workbook. Default: the first of the longest.")
    generated = s.BooleanField(default=False)
    preview = s.BooleanField(default=False, help_text="Answer 200 with the receipt, and keep nothing.")


class NewBatch(NewOutcomes):
    day = s.DateField(required=False, help_text="When the decisions were made, if there is no time column.")


class NewReplacement(Reason, Written):
    """What is left out stays as it was, so a day or a release alone moves the batch."""

    file = s.FileField(required=False)
    rows = JSONField(required=False)
    release = s.IntegerField(required=False)
    day = s.DateField(required=False, allow_null=True)
    sheet = s.CharField(required=False)
    generated = s.BooleanField(default=False)


class NewRuling(Input):
    correction = s.UUIDField(help_text="The id of the correction that you read.")
    approve = s.BooleanField()
    reason = optional_text()


class CorrectionOut(RecordOut):
    reason = s.CharField()
    concerns = StoredField(list[Message], source="why_reviewed", help_text="Why it needs a reviewer.")


class BatchPreviewOut(s.Serializer):
    sheet = s.CharField(allow_null=True)
    receipt = StoredField(BatchReceipt)
    warning = StoredField(Message, allow_null=True, help_text="Why some of its rows may count twice.")


class BatchOut(RecordOut, BatchPreviewOut):
    number = s.IntegerField()
    kind = s.CharField()
    name = s.CharField()
    sha256 = s.CharField()
    release = s.IntegerField(source="release.number")
    state = s.CharField(help_text="counted, in_review or withdrawn")
    correction = CorrectionOut(allow_null=True)
    replaces = s.IntegerField(source="replaces.number", allow_null=True)
    replaced_by = s.IntegerField(source="replacement.number", allow_null=True)


class _Intake(ProjectView):
    parser_classes = [JSONParser, MultiPartParser]
    #: Lets an ingest-only token post here.
    ingests = True

    def receive(self, shape: type[Input], kind: str) -> Response:
        values = self.read(shape)
        file = self.file_in(values)

        def answer() -> Response:
            receipt = intake.receive(self.project, actor=self.actor, file=file, kind=kind, **values)
            if receipt.is_new and values["preview"]:
                return Response(BatchPreviewOut(receipt.batch).data)
            return Response(BatchOut(receipt.batch).data, status=201 if receipt.is_new else 200)

        return _with_faults(answer)

    def file_in(self, values: dict[str, Any]) -> File:
        """It is taken out of ``values``."""
        if "query" in values or "connection" in values:
            if getattr(self.request.auth, "ingest_only", False) or "rows" in values:
                raise InputError(
                    "A query cannot come with “rows”, or with an ingest-only token.", field="query"
                )
            given = {name: values.pop(name, None) for name in ("file", "connection", "query")}
            return cast(File, sources.with_file(given, actor=self.actor)["file"])
        if ("file" in values) == ("rows" in values):
            raise InputError("Send either a “file” or “rows”.", field="file")
        if "file" in values:
            return cast(File, values.pop("file"))
        release = selectors.numbered_or_latest(self.project, values.get("release"))
        if not Series.of(release).feed.id:
            raise InputError(
                "Name an id column first, or two like decisions would pass for a retry.", field="rows"
            )
        return _as_file(values.pop("rows"))


def _with_faults(answer: Callable[[], Response]) -> Response:
    try:
        return answer()
    except BadRows as error:
        faults = [
            {"problem": words, "count": len(rows), "rows": rows[:1000]} for words, rows in error.problems
        ]
        return Response({"detail": str(error), "field": error.field, "faults": faults}, status=400)


def _as_file(rows: object) -> ContentFile[bytes]:
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) and row for row in rows)):
        raise InputError(
            "“rows” must be a list with an object for each row, and none may be empty.", field="rows"
        )
    return ContentFile("\n".join(json.dumps(row, sort_keys=True) for row in rows).encode(), name="rows.jsonl")


class Batches(_Intake):
    @extend_schema(summary="List batches", responses=BatchOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(BatchOut(selectors.listed_batches(self.project), many=True).data)

    @extend_schema(
        summary="Send live decisions. A retry answers 200, and counts nothing",
        request=NewBatch,
        responses={200: BatchOut, 201: BatchOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        return self.receive(NewBatch, Batch.Kind.DECISIONS)


class Outcomes(_Intake):
    @extend_schema(
        summary="Send the outcomes of earlier decisions",
        request=NewOutcomes,
        responses={200: BatchOut, 201: BatchOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        return self.receive(NewOutcomes, Batch.Kind.OUTCOMES)


class Withdrawal(ProjectView):
    @extend_schema(
        summary="Withdraw a batch. It answers 202 if that must wait for a reviewer",
        request=Reason,
        responses={200: BatchOut, 202: BatchOut},
    )
    def post(self, request: Request, slug: str, batch: int) -> Response:
        corrections.correct(_numbered(self, batch), actor=self.actor, **self.read(Reason))
        return _corrected(_numbered(self, batch))


class Replacement(_Intake):
    ingests = False

    @extend_schema(
        summary="Replace or move a batch. It answers 202 if that must wait for a reviewer",
        request=NewReplacement,
        responses={200: BatchOut, 202: BatchOut},
    )
    def post(self, request: Request, slug: str, batch: int) -> Response:
        old, values = _numbered(self, batch), self.read(NewReplacement)
        reason, upload = values.pop("reason"), None
        if "file" in values or "rows" in values:
            file = self.file_in(values)
            upload = intake.keep(self.project, actor=self.actor, file=file)
        options = old.options.model_copy(update=(dict.fromkeys(OF_THE_FILE) if upload else {}) | values)

        def answer() -> Response:
            corrections.correct(old, actor=self.actor, reason=reason, options=options, upload=upload)
            return _corrected(_numbered(self, batch))

        return _with_faults(answer)


class Rulings(ProjectView):
    writes = Right.REVIEW

    @extend_schema(summary="Approve or refuse a batch's correction", request=NewRuling, responses=BatchOut)
    def post(self, request: Request, slug: str, batch: int) -> Response:
        corrections.rule(_numbered(self, batch), actor=self.actor, **self.read(NewRuling))
        return Response(BatchOut(_numbered(self, batch)).data)


def _numbered(view: ProjectView, number: int) -> Batch:
    return get_object_or_404(selectors.listed_batches(view.project), number=number)


def _corrected(batch: Batch) -> Response:
    return Response(BatchOut(batch).data, status=202 if batch.state == "in_review" else 200)


urlpatterns = [
    path("batches/", Batches.as_view(), name="api-batches"),
    path("batches/<int:batch>/withdraw/", Withdrawal.as_view(), name="api-withdraw-batch"),
    path("batches/<int:batch>/replace/", Replacement.as_view(), name="api-replace-batch"),
    path("batches/<int:batch>/review/", Rulings.as_view(), name="api-review-batch"),
    path("outcomes/", Outcomes.as_view(), name="api-outcomes"),
]
