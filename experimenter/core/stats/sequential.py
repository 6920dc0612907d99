"""Evidence that a limit is broken, in a form that can be looked at after every period.

Each ordered pair of groups has an account that bets on its gap exceeding the limit. While the limit
holds, no bet can be expected to gain, so by Ville's inequality an account that was given ``x`` in all
ever reaches ``1 / a`` with a chance of at most ``a * x``. All accounts together are given 1. It is
paid in a little each period, so a long clean history, which loses the early money, costs little.
"""

import base64
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import numpy as np

from experimenter.core.stats.intervals import Estimates

#: The chance of any false alert, from periods that have ended and from early looks at a running one.
ENDED, RUNNING = 0.04, 0.01
MOST_GROUPS = 100
#: Each account splits its money between this many bets.
BETS = 9
#: Each bet on a rate is the best one against a gap that exceeds the limit by this much.
_EXCESSES = 0.32 / 2.0 ** np.arange(BETS)
#: Half of the money is paid in during this many periods.
_HALF = 26
#: No bet may lose more than this share on one person.
_MOST_STAKED = 0.9
_FIRST_GUESSES = (0.5, 0.1, 0.02, 0.004)
#: By claim: its groups, their past counts, and their wealth in base 64.
StoredAccounts = Mapping[str, tuple[list[str], list[list[float]], str]]


def allowance(period: int) -> float:
    """The share paid in during a period, counted from 1. Over all periods they add up to 1."""
    return _HALF / ((period + _HALF - 1) * (period + _HALF))


def level(look: int | None) -> float:
    """The error rate for an ended period, or for the ``look``-th look at a running one."""
    return ENDED if look is None else RUNNING / (look * (look + 1))


class Staked(Protocol):
    """A claim about every pair of groups, with this period's figures. ``given`` picks some of the groups."""

    #: How many figures are kept of each group's past.
    remembered: ClassVar[int]

    @property
    def key(self) -> str: ...

    @property
    def groups(self) -> Sequence[str]:
        """Each one's name, which must be the same in every period."""

    @property
    def n(self) -> np.ndarray: ...

    def gains(self, given: np.ndarray, past: np.ndarray) -> np.ndarray:
        """The logarithm of an e-value, by higher group, lower group and bet."""

    def learned(self, given: np.ndarray, past: np.ndarray) -> np.ndarray:
        """The past, once this period is part of it."""


@dataclass(frozen=True)
class Claim:
    """That one rate is within its limit for every pair of groups, with this period's counts."""

    key: str
    groups: Sequence[str]
    estimates: Estimates
    comparison: str
    limit: float
    #: Each group's total and size in earlier periods, the older ones fading.
    remembered: ClassVar[int] = 2

    @property
    def n(self) -> np.ndarray:
        return self.estimates.n

    def gains(self, given: np.ndarray, past: np.ndarray) -> np.ndarray:
        """A harm can be rare, so with no past to go by, the stake is split between guesses of its rate."""
        counts = self.estimates[given]
        if self.comparison != "multiple" or past.any():
            return log_gains(counts, (past[:, 0] + 0.5) / (past[:, 1] + 1), self)
        guessed = [log_gains(counts, np.full(len(past), rate), self) for rate in _FIRST_GUESSES]
        return np.asarray(np.logaddexp.reduce(guessed) - math.log(len(guessed)))

    def learned(self, given: np.ndarray, past: np.ndarray) -> np.ndarray:
        counts = self.estimates[given]
        return np.asarray(past / 2 + np.column_stack([counts.total, counts.n]))


@dataclass(frozen=True)
class Breach:
    claim: Staked
    #: Positions in the claim's groups, the higher rate first.
    pair: tuple[int, int]
    log_wealth: float


@dataclass
class _Accounts:
    groups: list[str]
    #: A row for each group, of what its claim remembers.
    past: np.ndarray
    #: In logarithms, by the pair's higher group, its lower group and the bet.
    wealth: np.ndarray = field(default_factory=lambda: np.zeros((0, 0, BETS)))

    def admit(self, claim: Staked) -> tuple[np.ndarray, np.ndarray]:
        """The groups that have rows and an account: their positions in the claim, and here."""
        n, known = claim.n, set(self.groups)
        present = [at for at in np.argsort(-n, kind="stable").tolist() if n[at] > 0]
        new = [claim.groups[at] for at in present if claim.groups[at] not in known]
        if new := new[: MOST_GROUPS - len(self.groups)]:
            self.groups += new
            self.past = np.pad(self.past, ((0, len(new)), (0, 0)))
            self.wealth = np.pad(self.wealth, ((0, len(new)), (0, len(new)), (0, 0)), constant_values=-np.inf)
        index = {name: at for at, name in enumerate(self.groups)}
        present = [at for at in present if claim.groups[at] in index]
        return np.array(present, dtype=int), np.array([index[claim.groups[at]] for at in present], dtype=int)


@dataclass
class SequentialTest:
    accounts: dict[str, _Accounts] = field(default_factory=dict)

    def to_dict(self) -> StoredAccounts:
        stored = {}
        for key, accounts in self.accounts.items():
            wealth = base64.b64encode(accounts.wealth.astype("<f8").tobytes()).decode()
            stored[key] = (accounts.groups, accounts.past.tolist(), wealth)
        return stored

    @classmethod
    def from_dict(cls, stored: StoredAccounts) -> "SequentialTest":
        test = cls()
        for key, (groups, past, text) in stored.items():
            shape = (len(groups), len(groups), BETS)
            wealth = np.frombuffer(base64.b64decode(text), "<f8").reshape(shape).copy()
            test.accounts[key] = _Accounts(list(groups), np.array(past), wealth)
        return test

    def weigh(self, claims: Sequence[Staked], period: int, look: int | None = None) -> list[Breach]:
        """Settle a period's bets. A ``look`` at a running period rests on it alone, and moves no money."""
        claims = [claim for claim in claims if np.count_nonzero(claim.n) > 1]
        breaches = []
        for claim in claims:
            accounts = self.accounts.setdefault(claim.key, _Accounts([], np.zeros((0, claim.remembered))))
            given, own = accounts.admit(claim)
            if len(own) < 2:
                continue
            pairs = np.ix_(own, own)
            paid = math.log(allowance(period) / (len(claims) * len(own) * (len(own) - 1) * BETS))
            past = accounts.past[own]
            gains = claim.gains(given, past)
            wealth = gains + (paid if look else np.logaddexp(accounts.wealth[pairs], paid))
            wealth[np.arange(len(own)), np.arange(len(own))] = -np.inf
            total = np.logaddexp.reduce(wealth, axis=2)
            if (broken := total >= -math.log(level(look))).any():
                high, low = np.unravel_index(total.argmax(), total.shape)
                breaches.append(Breach(claim, (int(given[high]), int(given[low])), float(total.max())))
            if not look:
                # Evidence is spent on its alert, so that the next alert needs fresh evidence.
                wealth[broken] = -np.inf
                accounts.wealth[pairs] = wealth
                accounts.past[own] = claim.learned(given, past)
        return breaches


def log_gains(counts: Estimates, expected: np.ndarray, claim: Claim) -> np.ndarray:
    """The logarithm of an e-value, by higher group, lower group and bet.

    The limit says that ``scale * p - q <= gap`` for the groups' rates. For any two centres that meet
    it exactly, a person in the first group multiplies the stake by ``1 + bet * scale * (x - centre) / n``,
    and one in the second by ``1 - bet * (x - centre) / n``. As ``1 + y <= exp(y)``, the product's mean
    is at most ``exp(bet * (scale * p - q - gap)) <= 1``, whatever the sizes. ``expected``, from earlier
    periods, only steers the centres to where the bet is most efficient.
    """
    k, n = counts.total.astype(float), counts.n.astype(float)
    k1, n1, k2, n2 = k[:, None, None], n[:, None, None], k[None, :, None], n[None, :, None]
    if claim.comparison == "share":
        # Each person selected is in the first group (1), the second (-1) or neither (0).
        gap, stake = claim.limit, np.minimum(2 * _EXCESSES, _MOST_STAKED / (1 + claim.limit))
        return np.asarray(
            k1 * np.log1p(stake * (1 - gap))
            + k2 * np.log1p(-stake * (1 + gap))
            + (n1 - k1 - k2) * np.log1p(-stake * gap)
        )
    match claim.comparison:
        case "ratio":
            scale, gap = max(claim.limit, 1e-9), 0.0
        case "multiple":
            scale, gap = 1 / claim.limit, 0.0
        case _:
            scale, gap = 1.0, claim.limit
    first = ((expected[:, None, None] + (expected[None, :, None] + gap) / scale) / 2).clip(gap, 1)
    second = scale * first - gap
    variance = sum(
        factor * np.maximum(centre * (1 - centre), 0.002) / size
        for factor, centre, size in ((scale**2, first, n1), (1, second, n2))
    )
    most = _MOST_STAKED / np.maximum(np.maximum(scale * first / n1, (1 - second) / n2), 1e-12)
    bet = np.minimum(_EXCESSES / variance, most)
    up, down = bet * scale / n1, bet / n2
    return np.asarray(
        k1 * np.log1p(up * (1 - first))
        + (n1 - k1) * np.log1p(-up * first)
        + k2 * np.log1p(-down * (1 - second))
        + (n2 - k2) * np.log1p(down * second)
    )
