"""Means by group from running sums, where the rows themselves are no longer at hand.

Each row is a vector whose first entry is 1, and a cell holds the sum of its rows' outer products. Any
quantity that is linear in the vector is named by its coefficients, here called a form.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from experimenter.core.stats.means import Means


@dataclass(frozen=True)
class Summed:
    means: Means
    #: Each group's effective number of people, and one person's variance if all were independent.
    size: np.ndarray
    spread: np.ndarray
    #: What each group's figure was divided by.
    total: np.ndarray


@dataclass(frozen=True)
class Cells:
    #: Each cell's group, of ``size`` groups.
    group: np.ndarray
    size: int
    #: Cells with one code are not independent. It is -1 for a cell whose rows are independent.
    cluster: np.ndarray
    #: The sampling weight of each of its rows.
    weight: np.ndarray
    moments: np.ndarray

    def by_group(self, each: np.ndarray) -> np.ndarray:
        return np.bincount(self.group, each, self.size)

    @property
    def people(self) -> np.ndarray:
        return self.moments[:, 0, 0]

    def deviation(self, form: np.ndarray) -> float:
        """Over all groups together."""
        moments, people = np.tensordot(self.weight, self.moments, 1), self.people.sum()
        if not moments[0, 0]:
            return 0
        centred = form - moments[0] @ form / moments[0, 0] * np.eye(len(form))[0]
        variance = max(centred @ moments @ centred, 0) / moments[0, 0]
        return float(np.sqrt(variance * people / max(people - 1, 1)))

    def ratio(self, over: np.ndarray, under: np.ndarray) -> Summed:
        """Of each group's sums. A group whose sum of ``under`` is not positive has none."""
        total = self.by_group(self.weight * (self.moments[:, 0] @ under))
        is_defined = total > 0
        divisor = np.where(is_defined, total, np.inf)
        value = self.by_group(self.weight * (self.moments[:, 0] @ over)) / divisor
        influence = (over - value[self.group, None] * under) * (self.weight / divisor[self.group])[:, None]
        squares = np.einsum("ci,cij,cj->c", influence, self.moments, influence).clip(0)
        size = self._effective_size()
        correction = size / np.maximum(size - 1, 1)
        covariance = np.diag(self.by_group(squares * (self.cluster < 0)) * correction)

        cells = np.flatnonzero(self.cluster >= 0)
        shares = self._by_cluster(cells, self.people[cells] * self.weight[cells])
        leverage = shares / np.maximum(self.by_group(self.people * self.weight), 1e-300)
        sums = self._by_cluster(cells, np.einsum("ci,ci->c", influence[cells], self.moments[cells, 0]))
        # Bell and McCaffrey's correction, as in an audit.
        sums = sums / np.sqrt(np.maximum(1 - leverage, 1e-12)) * (leverage < 1 - 1e-9)
        covariance += sums.T @ sums

        spread = self.by_group(squares) * correction * size
        means = self._means(value, covariance, spread, shares)
        return Summed(replace(means, n=means.n * is_defined), size * is_defined, spread, total)

    def adjusted(self, form: np.ndarray, categories: list[np.ndarray], lines: slice) -> Summed | None:
        """Each group's mean at the average of the factors, by least squares. None if factors fix the groups.

        ``categories`` gives each cell's code for a factor, and ``lines`` the entries that are straight lines.
        Only second moments are known, so independent rows are taken to vary alike within a cell.
        """
        people, size, moments = self.people, self.size, self.moments
        dummies = sparse.hstack([_dummies(self.group, size), *map(_dummies, categories)], format="csr")
        count = dummies.shape[1]

        def gram(scale: np.ndarray) -> np.ndarray:
            across = dummies.T @ (moments[:, 0, lines] * scale[:, None])
            among = (dummies.T @ sparse.diags_array(people * scale) @ dummies).toarray()
            return np.block([[among, across], [across.T, np.tensordot(scale, moments[:, lines, lines], 1)]])

        design, rows, plain = gram(np.ones(len(people))), people.sum(), self.ratio(form, np.eye(len(form))[0])
        present = plain.means.n > 0
        if not present.any():
            return None
        average = design[:size, size:].sum(axis=0) / rows
        alone = design[size:, size:] - rows * np.outer(average, average)
        rank, of_factors = (np.linalg.matrix_rank(each, tol=1e-6, hermitian=True) for each in (design, alone))
        if rank < present.sum() + of_factors or rows <= rank:
            return None
        inverse = np.linalg.pinv(design, rcond=1e-11, hermitian=True)
        with_value = moments @ form
        slopes = inverse @ np.r_[dummies.T @ with_value[:, 0], with_value[:, lines].sum(axis=0)]
        residual = np.tile(form, (len(people), 1))
        residual[:, 0] -= dummies @ slopes[:count]
        residual[:, lines] -= slopes[count:]
        scores = np.einsum("cij,cj->ci", moments, residual)
        variance = np.einsum("ci,ci->c", scores, residual).clip(0) / np.maximum(people, 1e-12)
        variance *= rows / (rows - rank)

        picked = np.column_stack([np.eye(size), np.tile(average, (size, 1))]) * present[:, None]
        through = picked @ inverse
        covariance = through @ gram(variance * (self.cluster < 0)) @ through.T
        cells = np.flatnonzero(self.cluster >= 0)
        if len(cells):
            influence = (dummies[cells] @ through[:, :count].T) * scores[cells, :1]
            influence += scores[cells, lines] @ through[:, count:].T
            sums = _dummies(np.unique(self.cluster[cells], return_inverse=True)[1]).T @ influence
            covariance += sums.T @ sums * len(sums) / max(len(sums) - 1, 1)
        spread = np.einsum("gi,ij,gj->g", through, gram(variance), through).clip(0) * plain.size
        means = self._means(picked @ slopes, covariance, spread, self._by_cluster(cells, people[cells]))
        return Summed(means, plain.size, spread, plain.total)

    def _effective_size(self) -> np.ndarray:
        mass, squares = (self.by_group(self.people * self.weight**power) for power in (1, 2))
        return np.asarray(mass**2 / np.maximum(squares, 1e-300))

    def _by_cluster(self, cells: np.ndarray, each: np.ndarray) -> np.ndarray:
        """A row for each cluster, and a column for each group."""
        clusters, code = np.unique(self.cluster[cells], return_inverse=True)
        flat = np.bincount(code * self.size + self.group[cells], each, len(clusters) * self.size)
        return flat.reshape(len(clusters), self.size).astype(float)

    def _means(
        self, value: np.ndarray, covariance: np.ndarray, spread: np.ndarray, shares: np.ndarray
    ) -> Means:
        """``shares`` is each cluster's weight in each group."""
        alone = self.people * (self.cluster < 0)
        clusters = np.count_nonzero(shares, axis=0) + self.by_group(alone)
        squares = (shares**2).sum(axis=0) + self.by_group(alone * self.weight**2)
        fourths = (shares**4).sum(axis=0) + self.by_group(alone * self.weight**4)
        freedom = np.clip(squares**2 / np.maximum(fourths, 1e-300), np.minimum(clusters, 3), None) - 1
        size = np.maximum(self._effective_size(), 1)
        pooled = spread @ size / size.sum()
        # A group whose rows or clusters all agree has not shown that the next would.
        is_unknown = (np.diag(covariance) <= 1e-9 * pooled / size) | (clusters < 2)
        # Nor do clusters ever add certainty.
        least = np.where(is_unknown, pooled / np.maximum(clusters, 1), spread / size)
        np.fill_diagonal(covariance, np.maximum(np.diag(covariance), least))
        people = np.ceil(self.by_group(self.people) - 1e-6).astype(int)
        return Means(value, covariance, np.maximum(freedom, 1), people, clusters)


def _dummies(codes: np.ndarray, size: int | None = None) -> sparse.csr_array:
    shape = (len(codes), size or int(codes.max(initial=0)) + 1)
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)), shape=shape)
