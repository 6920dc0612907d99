from enum import StrEnum


class Phase(StrEnum):
    SCOPING = "scoping"
    RISK = "risk-assessment"
    DEVELOPMENT = "development"
    DEPLOYMENT = "deployment"
    MONITORING = "monitoring"
    REEVALUATION = "re-evaluation"

    @property
    def number(self) -> int:
        return list(Phase).index(self) + 1

    @property
    def previous(self) -> "Phase | None":
        """The phase whose approval this one's rests on."""
        return BEFORE_RELEASE[self.number - 2] if self in BEFORE_RELEASE[1:] else None


#: The phases whose approvals a release rests on, in order.
BEFORE_RELEASE = (Phase.SCOPING, Phase.RISK, Phase.DEVELOPMENT, Phase.DEPLOYMENT)
