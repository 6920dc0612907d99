"""One event is one alert: a shift in an input moves the score and the decisions with it.

Only drift is ever joined. A broken limit, a new group and a silence each stand alone.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from experimenter.core.monitoring.baseline import COUNTED, SCORE, VALUE
from experimenter.core.monitoring.results import Signal
from fbd_engine.core.messages import Message, message

#: The keys of what moves when an input does, in the order of cause and effect.
_EFFECTS = [f"drift:{name}" for name in (SCORE, VALUE, *COUNTED)]
#: Further inputs are only named.
_MOST_DESCRIBED = 3


@dataclass(frozen=True)
class News:
    """A signal that nobody has been told of."""

    start: date
    signal: Signal
    #: The keys of all its period's signals, new or not.
    beside: Collection[str]

    def joins(self, start: date, causes: Collection[str]) -> bool:
        """Whether it is part of the drift that began in the period from ``start``, with these keys."""
        goes_on = any(cause in self.beside for cause in causes)
        is_effect = self.signal.key in _EFFECTS and goes_on
        return self.signal.kind == "drift" and (self.start == start or is_effect)


def news_in(start: date, signals: Sequence[Signal], is_new: Callable[[Signal], bool]) -> Iterator[News]:
    keys = {signal.key for signal in signals}
    for signal in sorted(filter(is_new, signals), key=_rank):
        yield News(start, signal, keys)


def _rank(signal: Signal) -> tuple[bool, int, float]:
    """Broken limits come first. Of drift, the inputs do, and of those the ones that moved most."""
    effect = _EFFECTS.index(signal.key) if signal.key in _EFFECTS else -1
    return signal.kind != "fairness", effect, -(signal.distance or 0)


def gathered(news: Iterable[News]) -> list[list[News]]:
    """What belongs in each alert, oldest first."""
    episodes: list[list[News]] = []
    for each in news:
        drifts = (episode for episode in reversed(episodes) if episode[0].signal.kind == "drift")
        for episode in drifts:
            if each.joins(episode[0].start, causes_of(episode)):
                episode.append(each)
                break
        else:
            episodes.append([each])
    return episodes


def causes_of(episode: Sequence[News]) -> list[str]:
    return list(dict.fromkeys(each.signal.key for each in episode))


def finding_of(episode: Sequence[News], period_name: Callable[[date], Message | str]) -> Message:
    """It opens with its period, and names each later one in which something more was found."""
    by_period = [
        (period_name(start), _sentences([each.signal for each in news]))
        for start, news in groupby(episode, key=lambda each: each.start)
    ]
    (first, opening), *rest = by_period
    later = [message("monitoring.later", period=period, finding=_joined(said)) for period, said in rest]
    return message("monitoring.in_period", period=first, finding=_joined(opening + later))


def _sentences(signals: Sequence[Signal]) -> list[Message]:
    inputs = [signal for signal in signals if signal.key not in _EFFECTS]
    said = [signal.message for signal in inputs[:_MOST_DESCRIBED]]
    if others := [signal.feature for signal in inputs[_MOST_DESCRIBED:]]:
        said.append(message("monitoring.also_drifted", features=others))
    return said + [signal.message for signal in signals if signal.key in _EFFECTS]


def _joined(said: list[Message]) -> Message:
    return said[0] if len(said) == 1 else message("audit.sentences", sentences=said)
