"""Whether the evidence of all periods so far shows that a limit is broken."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from experimenter.core.monitoring.results import Signal
from experimenter.core.monitoring.tallies import Watched
from experimenter.core.monitoring.terms import Terms
from experimenter.core.stats.sequential import Breach, SequentialTest
from fbd_engine.core.messages import message


@dataclass(frozen=True)
class BrokenLimit:
    watched: Watched
    breach: Breach

    def signal(self, terms: Terms, *, repeat: bool) -> Signal:
        watched, pair = self.watched, list(self.breach.pair)
        metric, limit = watched.metric, terms.limited[watched.metric]
        groups, rates = [watched.names[position] for position in pair], watched.figures[pair].tolist()
        return Signal(
            kind="fairness",
            key=breach_key(metric, watched.by),
            message=message(
                watched.sentence,
                label=terms.label(metric),
                columns=" × ".join(watched.by),
                limit={"metric": metric, "limit": limit},
                groups=groups,
                name=watched.name,
                higher=rates[0],
                lower=rates[1],
            ),
            repeat=repeat,
            metric=metric,
            by=list(watched.by),
            groups=groups,
            rates=rates,
            sizes=[int(watched.sizes[position]) for position in pair],
            limit=limit,
            log_e_value=self.breach.log_wealth,
        )


def breach_key(metric: str, by: tuple[str, ...]) -> str:
    return f"fairness:{metric}:{json.dumps(by)}"


def broken_limits(
    test: SequentialTest, watched: Iterable[Watched], period: int, look: int | None
) -> dict[str, BrokenLimit]:
    """Adds a period to the test. Returns, by `breach_key`, the strongest evidence against each limit."""
    sources, strongest = {each.claim.key: each for each in watched}, {}
    breaches = test.weigh([each.claim for each in sources.values()], period, look)
    for breach in sorted(breaches, key=lambda breach: breach.log_wealth):
        source = sources[breach.claim.key]
        strongest[breach_key(source.metric, source.by)] = BrokenLimit(source, breach)
    return strongest
