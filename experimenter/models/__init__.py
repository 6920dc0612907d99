from experimenter.models.analyses import Analysis, AnalysisResult
from experimenter.models.comparisons import Comparison, ComparisonResult, Setup
from experimenter.models.computations import Computation, Result
from experimenter.models.datasets import DatasetVersion, Join, Upload
from experimenter.models.endpoints import Endpoint
from experimenter.models.own_models import PipelineUpload, Predictions
from experimenter.models.runs import Nomination, Run, RunResult, TrainedModel

__all__ = [
    "Analysis",
    "AnalysisResult",
    "Comparison",
    "ComparisonResult",
    "Computation",
    "DatasetVersion",
    "Endpoint",
    "Join",
    "Nomination",
    "PipelineUpload",
    "Predictions",
    "Result",
    "Run",
    "RunResult",
    "Setup",
    "TrainedModel",
    "Upload",
]
