"""How like its source a generated table is: enough to be of use, and not so much that it copies people."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from experimenter.core.observations import features
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.stats.results import Index, Undefined, undefined
from fbd_engine.core.messages import Message, message
from synthetic.core import results, rules
from synthetic.core.columns import Column, fingerprints, read_column
from synthetic.core.generating import Generated

#: Generated rows that are compared, columns whose pairs are, and rows whose neighbours are sought.
_MOST_ROWS, _MOST_PAIRED, _MOST_SOUGHT = 50_000, 25, 1000
#: A model needs this many rows to learn from, and as many to be tested on.
_FEWEST = 30
#: A label that fewer people have can point to one of them.
RARE = 5


class Likeness:
    """The learned, held-out and generated rows, coded together so that they can be compared."""

    def __init__(self, generated: Generated) -> None:
        source, roles, only = generated.source, generated.source.roles, generated.recipe.only
        held = source.held_out
        if only:
            held = held.take(np.flatnonzero(held.members(only)))
        made = generated.sample.take(np.arange(min(len(generated.sample), _MOST_ROWS)))
        parts = [source.sample, held, made]
        table = pd.concat([part.frame[list(source.described)] for part in parts], ignore_index=True)
        # They say how the source writes its numbers and dates.
        table.attrs = source.sample.frame.attrs
        self.columns = {name: read_column(table[name], roles.missing) for name in source.described}
        self.outcome = np.concatenate([part.cases.outcome for part in parts])
        ends = np.cumsum([len(source.sample), len(held)])
        self.seen, self.held, self.made = np.split(np.arange(len(self.outcome)), ends)
        #: The real rows that the generated ones are meant to resemble.
        self.like = self.seen[source.sample.members(only)] if only else self.seen
        self.bins = {name: column.bins(10 if column.ordered else 50) for name, column in self.columns.items()}
        with_roles = (roles.outcome, roles.decision, roles.score, *roles.sensitive)
        self.predictors = [name for name in self.columns if name not in with_roles]
        self.anchors = [name for name in self.columns if name in (roles.outcome, *roles.sensitive)]
        self.seed = generated.recipe.seed
        self.random = np.random.default_rng([self.seed, 3])

    def closeness(self) -> results.Closeness:
        distances = [
            results.Distance(
                column=name,
                distance=self._distance(bins, self.made),
                held_out=self._distance(bins, self.held) if len(self.held) else None,
            )
            for name, bins in self.bins.items()
        ]
        return results.Closeness(
            distributions=sorted(distances, key=lambda column: -column.distance),
            associations=self._associations(),
            real_versus_synthetic_auc=self._told_apart(),
            train_synthetic_test_real_auc=self._predicts(self.made),
            train_real_test_real_auc=self._predicts(self.seen),
        )

    def _distance(self, bins: np.ndarray, rows: np.ndarray) -> float:
        """Total variation distance."""
        real, other = (np.bincount(bins[part], minlength=bins.max() + 1) for part in (self.like, rows))
        return float(np.abs(real / real.sum() - other / other.sum()).sum() / 2)

    def _associations(self) -> results.Associations:
        names = sorted(self.bins, key=lambda name: name in self.predictors)[:_MOST_PAIRED]
        real, made = self._some(self.like, 20_000), self.made[:20_000]
        pairs = [
            results.Association(
                columns=[first, second],
                source=features.association(self.bins[first][real], self.bins[second][real]),
                generated=features.association(self.bins[first][made], self.bins[second][made]),
            )
            for first, second in combinations(names, 2)
        ]
        if not pairs:
            reason = message("synthetic.needs_two_columns")
            return results.Associations(value=None, reason=reason, pairs=0, largest=[])
        changes = np.array([abs(pair.source - pair.generated) for pair in pairs])
        largest = [pairs[position] for position in np.argsort(-changes, kind="stable")[:5]]
        return results.Associations(value=changes.mean(), pairs=len(pairs), largest=largest)

    def _some(self, rows: np.ndarray, most: int) -> np.ndarray:
        return self.random.permutation(rows)[:most]

    def _auc(
        self, names: list[str], target: np.ndarray, train: np.ndarray, test: np.ndarray
    ) -> Index | Undefined:
        from sklearn.ensemble import HistGradientBoostingClassifier
        from sklearn.metrics import roc_auc_score

        if any(len(rows) < _FEWEST or len(set(target[rows])) < 2 for rows in (train, test)):
            return undefined(message("synthetic.needs_more_rows", fewest=_FEWEST))
        columns = [self.columns[name] for name in names]
        table = np.column_stack([column.codes if column.ordered else column.bins(200) for column in columns])
        model = HistGradientBoostingClassifier(
            max_iter=60,
            learning_rate=0.15,
            max_depth=5,
            early_stopping=False,
            categorical_features=[not column.ordered for column in columns],
            random_state=self.seed,
        ).fit(table[train], target[train])
        return Index(value=roc_auc_score(target[test], model.predict_proba(table[test])[:, 1]))

    def _told_apart(self) -> Index | Undefined:
        """Against held-out rows, since rows that were learned from are unfairly like their offspring."""
        count = min(len(self.held), len(self.made))
        real, made = self._some(self.held, count), self.made[:count]
        is_made = np.arange(len(self.outcome)) >= self.made[0]
        train, test = np.r_[real[::2], made[::2]], np.r_[real[1::2], made[1::2]]
        return self._auc(list(self.columns), is_made, train, test)

    def _predicts(self, train: np.ndarray) -> Index | Undefined:
        known = self.outcome != UNKNOWN
        if not self.predictors or not known.any():
            return undefined(message("synthetic.needs_predictors"))
        return self._auc(self.predictors, self.outcome, train[known[train]], self.held[known[self.held]])

    def broken_rules(self) -> Iterator[Message]:
        """A dial, or a group and outcome that no real row combines, can break what the source obeys."""
        names = sorted(self.columns, key=lambda name: name not in self.anchors)
        columns, real = [self.columns[name] for name in names], np.r_[self.seen, self.held]
        pairs, is_broken = [], np.zeros(len(self.made), dtype=bool)
        for rule in rules.find(columns, real, free=len(self.anchors)):
            if (rows := rule.broken(self.made, self.made)).any():
                pairs += [names[rule.first], names[rule.second]]
                is_broken |= rows
        if pairs:
            yield message(
                "synthetic.broken_rules", share=is_broken.mean(), columns=list(dict.fromkeys(pairs))
            )

    def privacy(self) -> results.Privacy:
        prints = fingerprints([column.codes for column in self.columns.values()])
        is_copy = np.isin(prints, prints[self.seen])
        return results.Privacy(
            statement=message("synthetic.not_anonymous"),
            exact_copies=results.Copies(
                generated=is_copy[self.made].mean(),
                held_out=is_copy[self.held].mean() if len(self.held) else None,
            ),
            nearest_record=results.NearestRecords(
                generated=self._nearest(self.made), held_out=self._nearest(self.held)
            ),
            columns_with_rare_labels=[
                name for name in self.predictors if self._carries_rare_label(self.columns[name])
            ],
        )

    def _carries_rare_label(self, column: Column) -> bool:
        holders = np.bincount(column.codes[self.seen], minlength=column.size)[column.codes[self.made]]
        # A gap that a dial made has no holder at all.
        return not column.ordered and bool(((holders > 0) & (holders < RARE)).any())

    def _nearest(self, rows: np.ndarray) -> results.Nearest | None:
        """Gower distance to the closest learned row: how far apart two cells are, on average."""
        if not len(rows):
            return None
        # A wide table is searched for fewer rows, so that the work stays bounded.
        rows = self._some(rows, int(np.clip(5e8 / len(self.seen) / len(self.columns), 100, _MOST_SOUGHT)))
        # Labels are whole numbers apart and gaps lie far off, so any mismatch is cut down to exactly 1.
        table = [
            (np.nan_to_num(column.quantiles(), nan=9) if column.ordered else column.codes).astype(np.float32)
            for column in self.columns.values()
        ]
        learned, nearest = [cells[self.seen] for cells in table], []
        for chunk in np.array_split(rows, len(rows) * len(self.seen) // 100_000 + 1):
            total = np.zeros((len(chunk), len(self.seen)), dtype=np.float32)
            for cells, theirs in zip(table, learned, strict=True):
                total += np.minimum(np.abs(cells[chunk, None] - theirs), 1)
            nearest.append(total.min(axis=1) / len(table))
        closest, median = np.quantile(np.concatenate(nearest), [0.05, 0.5])
        return results.Nearest(median=float(median), closest_5_percent=float(closest))
