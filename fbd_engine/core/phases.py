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


#: The phases whose approvals a release rests on, in order.
BEFORE_RELEASE = (Phase.SCOPING, Phase.RISK, Phase.DEVELOPMENT, Phase.DEPLOYMENT)
