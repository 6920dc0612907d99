from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404

from experimenter.models import Analysis, DatasetVersion
from experimenter.services import row_files
from fbd_engine.access import Right
from fbd_engine.views.base import Request, project_view


@project_view(get=Right.ROWS)
def weights(request: Request, dataset_id: UUID) -> HttpResponseBase:
    dataset = get_object_or_404(DatasetVersion, pk=dataset_id, cycle__project=request.project)
    return row_files.weights(dataset, actor=request.user)


@project_view(get=Right.ROWS)
def harmful_rows(request: Request, ranking_id: UUID) -> HttpResponseBase:
    analysis = get_object_or_404(Analysis, pk=ranking_id, cycle__project=request.project)
    return row_files.harmful_rows(analysis, actor=request.user)
