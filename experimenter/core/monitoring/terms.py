"""What live results are held to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from experimenter.core.observations.groups import MIN_GROUP, GroupNames
from experimenter.core.outputs import Limits
from fbd_engine.core.messages import Message, message


@dataclass(frozen=True)
class Terms:
    sensitive: Sequence[str]
    limits: Limits
    min_group: int = MIN_GROUP
    #: The dataset's own words for its outcomes and decisions.
    words: Mapping[str, str] = field(default_factory=dict)
    #: And for its groups.
    group_names: GroupNames = field(default_factory=dict)
    unknown_apart: bool = False
    #: By key, the doubts about the log itself.
    doubts: Mapping[str, Message] = field(default_factory=dict)

    @property
    def limited(self) -> dict[str, float]:
        return {metric: limit for metric, limit in self.limits.items() if limit is not None}

    def label(self, metric: str) -> Message:
        return message("monitoring.metric", metric=metric)
