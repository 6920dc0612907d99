from experimenter.models.analyses import Analysis, AnalysisResult
from experimenter.models.comparisons import Comparison, ComparisonResult, PipelineUpload, Setup
from experimenter.models.computations import Computation, Result
from experimenter.models.datasets import DatasetVersion, Join, Upload
from experimenter.models.endpoints import Endpoint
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
    "Result",
    "Run",
    "RunResult",
    "Setup",
    "TrainedModel",
    "Upload",
]
