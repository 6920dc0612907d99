"""Whether the evidence of all periods so far shows that a limit is broken."""

import json
from dataclasses import dataclass

from experimenter.core.monitoring.baseline import identity
from experimenter.core.monitoring.results import Signal
from experimenter.core.monitoring.summary import Groupings, Terms
from experimenter.core.stats.contingency import Grouping
from experimenter.core.stats.rate_gaps import GroupRates
from experimenter.core.stats.sequential import Breach, Claim, SequentialTest
from experimenter.core.tables import values
from fbd_engine.core.messages import message
from fbd_engine.core.metrics import METRICS


@dataclass(frozen=True)
class BrokenLimit:
    metric: str
    grouping: Grouping
    #: The rate, and the stratum, in which it showed.
    where: GroupRates
    breach: Breach

    def signal(self, terms: Terms, *, repeat: bool) -> Signal:
        pair, limit, estimates = list(self.breach.pair), self.breach.claim.limit, self.where.estimates
        groups = [self.grouping.names[position] for position in pair]
        rates = (estimates.total[pair] / estimates.n[pair]).tolist()
        rate = message("monitoring.rate", rate={"rate": self.where.rate, "words": dict(terms.words)})
        if self.where.stratum:
            rate = message("monitoring.rate_within", name=rate, stratum=self.where.stratum)
        is_multiple = METRICS[self.metric].comparison == "multiple"
        return Signal(
            kind="fairness",
            key=breach_key(self.metric, self.grouping.by),
            message=message(
                "monitoring.breach_of_ratio" if is_multiple else "monitoring.breach",
                label=terms.label(self.metric),
                columns=" × ".join(self.grouping.by),
                limit={"metric": self.metric, "limit": limit},
                groups=groups,
                name=rate,
                higher=rates[0],
                lower=rates[1],
            ),
            repeat=repeat,
            metric=self.metric,
            by=list(self.grouping.by),
            groups=groups,
            rates=rates,
            sizes=[int(estimates.sizes[position]) for position in pair],
            limit=limit,
            log_e_value=self.breach.log_wealth,
        )


def breach_key(metric: str, by: tuple[str, ...]) -> str:
    return f"fairness:{metric}:{json.dumps(by)}"


def broken_limits(
    test: SequentialTest, groupings: Groupings, terms: Terms, period: int, look: int | None
) -> dict[str, BrokenLimit]:
    """Adds a period to the test. Returns, by `breach_key`, the strongest evidence against each limit."""
    claims, sources = [], {}
    for by, grouping in groupings.items():
        groups = [identity(group) for group in grouping.values]
        for metric, limit in terms.limited.items():
            for rates in grouping.compared(METRICS[metric]):
                key = json.dumps([metric, by, rates.rate, values.same(rates.stratum)])
                claims.append(Claim(key, groups, rates.estimates, METRICS[metric].comparison, limit))
                sources[key] = (metric, grouping, rates)
    strongest = {}
    for breach in sorted(test.weigh(claims, period, look), key=lambda breach: breach.log_wealth):
        broken = BrokenLimit(*sources[breach.claim.key], breach)
        strongest[breach_key(broken.metric, broken.grouping.by)] = broken
    return strongest
