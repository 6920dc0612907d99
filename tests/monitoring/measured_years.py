"""Years of weekly numbers and lists through the monitor's own sums and bets, without files or drift."""

import json

import numpy as np
import pandas as pd

from experimenter.core.monitoring.breaches import broken_limits
from experimenter.core.monitoring.counting import summed
from experimenter.core.monitoring.counts import together
from experimenter.core.monitoring.summary import summary_of
from experimenter.core.monitoring.tallies import Entries, tally_for
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.roles import Roles
from experimenter.core.stats.sequential import SequentialTest
from tests.monitoring.measured import PLACES, PRICES, shortlists
from tests.numeric.books import TAILS

SKEWED = TAILS | {"very skewed": lambda random, size: random.lognormal(-1.125, 1.5, size)}


def values(tail, gap=0.0, since=0):
    """50 people a week against 450. From the week ``since``, the 50 get ``gap`` more, where the mean is 1."""

    def draw(random, week, weeks=1):
        is_few = np.arange(500 * weeks) % 10 == 0
        return is_few, SKEWED[tail](random, len(is_few)) + gap * is_few * (week >= since), None

    return draw


def policies(tail, ratio=1.0, since=0, people=500, times=1):
    """From the week ``since``, a third claim ``ratio`` as much for a premium that is ``times`` as high."""

    def draw(random, week, weeks=1):
        is_few = np.arange(people * weeks) % 3 == 0
        premium = random.uniform(300, 700, len(is_few)) * np.where(is_few, times, 1)
        return (
            is_few,
            premium,
            premium * np.where(is_few & (week >= since), ratio, 1) * SKEWED[tail](random, len(is_few)),
        )

    return draw


def _tally(frame, roles):
    kind = tally_for(roles.output)
    return kind(kind.measure(frame, kind.cases(frame, roles), roles, []))


def _watched(tally, limits, weeks):
    """The week, counted from 1, of the first alert or else infinity, and the verdict on all the weeks."""
    terms, test, so_far = Terms(["sex"], limits), SequentialTest(), []
    for week, counts in enumerate(weeks, 1):
        so_far.append(counts)
        if broken_limits(test, tally.tallied(counts, terms).watched(terms), week, None):
            return week, "fail"
    return np.inf, summary_of(together(so_far), terms, tally.baseline).verdict


def year_of_numbers(random, draw, limits):
    """Its caps come from a test set of four weeks' rows, drawn as in the first week."""
    is_few, value, actual = draw(random, 0, weeks=4)
    tested = pd.DataFrame({"sex": np.where(is_few, "F", "M"), "premium": value, "claims": actual})
    tally = _tally(tested, Roles(**PRICES | {"actual": None if actual is None else "claims"}))
    cells = [json.dumps([[sex], [], -1, 1, None]) for sex in "MF"]

    def weeks():
        for week in range(52):
            is_few, value, actual = draw(random, week)
            blank = np.full((len(value), 2), np.nan)
            entries = Entries(value, blank[:, 0] if actual is None else actual, blank)
            yield summed(tally, is_few.astype(int), cells, entries, None)

    return _watched(tally, limits, weeks())


def year_of_lists(random, limits, lists, **ranker):
    """Lists of 20, of whom five are shortlisted."""
    log = shortlists(weeks=52, lists=lists, seed=random.integers(2**32), **ranker)
    tally, size = _tally(log[:400], Roles(**PLACES)), lists * 20
    codes = np.arange(size) // 20 * 2

    def weeks():
        for week in range(52):
            rows = slice(week * size, (week + 1) * size)
            slots = range(week * lists, (week + 1) * lists)
            cells = [
                json.dumps([[sex], [], -1, 1, None, {"ranking": slot}]) for slot in slots for sex in "MF"
            ]
            blank = np.full((size, 2), np.nan)
            entries = Entries(places[rows], blank[:, 0], blank)
            yield summed(tally, codes + is_woman[rows], cells, entries, None)

    places, is_woman = log["place"].to_numpy(float), (log["sex"] == "F").to_numpy()
    return _watched(tally, limits, weeks())
