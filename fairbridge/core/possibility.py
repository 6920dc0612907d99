"""Decides exactly whether any set of answers makes some conditions hold together.

Each condition becomes a literal for a SAT solver: a variable's number, negative when negated.
"""

from collections import defaultdict
from datetime import date

from pysat.formula import IDPool
from pysat.solvers import Minisat22

from fairbridge.core import conditions
from fairbridge.core.conditions import All, AnyOf, Atom, Below, Condition, Holds, Not, OneOf
from fairbridge.core.rulebook import OBSERVATIONS, Rulebook
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

#: Stands for the day of evaluation, which rules' dates are compared with.
_TODAY = "as of"
#: A few kilobytes of conditions can keep a solver busy for years.
_MOST_DEAD_ENDS = 5000


class Possibilities:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self._pool, self._solver = IDPool(), Minisat22()
        self._named: dict[str, int] = {}
        self._bounds: dict[str, set[float | date]] = defaultdict(set)
        for condition in book.conditions.values():
            for atom in conditions.atoms(condition):
                if isinstance(atom, Below):
                    self._bounds[atom.name].add(atom.bound)
        for rule in book.rules.values():
            self._bounds[_TODAY].update(day for day in (rule.valid_from, rule.until) if day)

    def together(self, *keys: str) -> bool:
        """Whether these rules can all hold, or these questions all apply, at once."""
        self._solver.conf_budget(_MOST_DEAD_ENDS)
        found = self._solver.solve_limited(assumptions=[self._of_key(key) for key in keys])
        if found is None:
            problem = _(
                "The condition of {keys} is too intricate to check: the search gave up after "
                "{most:,} dead ends. Make it depend on fewer answers."
            )
            raise InputError(problem.format(keys=quoted(list(keys)), most=_MOST_DEAD_ENDS))
        return bool(found)

    def _of_key(self, key: str) -> int:
        if key not in self._named:
            parts = [self._of(self.book.conditions[key])]
            if rule := self.book.rules.get(key):
                parts += [-self._below(_TODAY, rule.valid_from)] if rule.valid_from else []
                parts += [self._below(_TODAY, rule.until)] if rule.until else []
            self._named[key] = self._all(parts)
        return self._named[key]

    def _of(self, condition: Condition) -> int:
        match condition:
            case Not(part):
                return -self._of(part)
            case All(parts):
                return self._all([self._of(part) for part in parts])
            case AnyOf(parts):
                return self._any([self._of(part) for part in parts])
        if condition.name in self.book.rules:
            return self._of_key(condition.name)
        if condition.name in OBSERVATIONS:
            return self._variable(condition.name, None)
        return self._all([self._of_key(condition.name), self._answer(condition)])

    def _answer(self, atom: Atom) -> int:
        question = self.book.questions[atom.name]
        options = list(self.book.options(question))
        match atom:
            case Below(bound=bound):
                return self._below(atom.name, bound)
            case Holds() if question.type != "multi":
                return self._variable(atom.name, None)
            case OneOf(values=values) if question.type == "choice":
                return self._any([self._chosen(atom.name, options, value) for value in values])
        ticked = atom.values if isinstance(atom, OneOf) else options
        return self._any([self._variable(atom.name, value) for value in ticked])

    def _chosen(self, name: str, options: list[str], value: str) -> int:
        """The chosen option is the first whose variable is set, or else the last: always exactly one."""
        earlier = [-self._variable(name, option) for option in options[: options.index(value)]]
        return self._all(earlier if value == options[-1] else [*earlier, self._variable(name, value)])

    def _below(self, name: str, bound: float | date) -> int:
        """Being below one bound implies being below every higher one."""
        bounds = sorted(self._bounds[name])
        return self._any([self._variable(name, each) for each in bounds[: bounds.index(bound) + 1]])

    def _variable(self, name: str, value: object) -> int:
        return int(self._pool.id((name, value)))

    def _all(self, parts: list[int]) -> int:
        """A new variable that is true exactly when all the parts are."""
        if len(parts) == 1:
            return parts[0]
        whole = int(self._pool.id())
        for part in parts:
            self._solver.add_clause([-whole, part])
        self._solver.add_clause([whole, *(-part for part in parts)])
        return whole

    def _any(self, parts: list[int]) -> int:
        return -self._all([-part for part in parts])
