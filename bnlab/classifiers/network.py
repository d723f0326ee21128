"""One Bayesian network over the features and the class, and the probability that it gives a row."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from bnlab.classifiers import gaps
from bnlab.classifiers.counts import Layout, Visits, count, lay_out, visit
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.structure import Structure
from bnlab.common.kernels import kernel


@dataclass(frozen=True)
class Network:
    """A structure with its tables. `counts` (smoothed) and `log_tables` are (cells, classes)."""

    layout: Layout
    counts: np.ndarray
    log_tables: np.ndarray
    log_prior: np.ndarray
    weighted: bool = False  # discriminative weights leave tables that do not add up to 1

    @property
    def structure(self) -> Structure:
        return Structure(self.layout.members)

    def log_joint(self, codes: sparse.csc_array) -> np.ndarray:
        """log P(row, class), of shape (rows, classes)."""
        starts = self.layout.starts
        commonest = self.log_prior + self.log_tables[starts[:-1]].sum(axis=0)
        scores = np.tile(commonest, (codes.shape[0], 1))
        _add_departures(visit(codes, self.layout), starts, self.log_tables, scores)
        if codes.data.min(initial=0) == GAP:
            self._add_gaps(codes, scores)
        return scores

    def for_classes(self, classes: list[int]) -> "Network":
        """The part of the network that concerns the given classes."""
        counts, log_tables = self.counts.take(classes, 1), self.log_tables.take(classes, 1)
        return replace(
            self, counts=counts, log_tables=log_tables, log_prior=self.log_prior[classes]
        )

    def parent_counts(self) -> np.ndarray:
        """For each cell, the smoothed count of its parents' values, (cells, classes)."""
        return sum_over_child(self.counts, self.layout)

    def _add_gaps(self, codes: sparse.csc_array, scores: np.ndarray) -> None:
        n_features = codes.shape[1]
        is_gap = codes.data == GAP
        gap_rows = np.unique(codes.indices[is_gap])
        has_gap = np.zeros(n_features + 1, dtype=bool)
        has_gap[np.repeat(np.arange(n_features), np.diff(codes.indptr))[is_gap]] = True
        families = self.structure.leaves_first()
        families = families[has_gap[self.layout.members[families]].any(axis=1)]
        by_row = codes.tocsr()[gap_rows]
        rows = by_row.data, by_row.indices.astype(np.int32), by_row.indptr.astype(np.int32)
        terms = np.zeros((len(gap_rows), scores.shape[1]))
        if self.structure.is_forest:
            sizes = np.zeros(n_features + 1, dtype=int)
            sizes[self.structure.children + 1] = self.layout.sizes[:, 0]
            gaps.sum_out(rows, families, self.layout, self.log_tables, sizes.cumsum(), terms)
        else:
            shares = self.parent_counts()
            gaps.back_off(rows, families, self.layout, self.log_tables, shares, n_features, terms)
        scores[gap_rows] += terms


def estimate(sample: Sample, structure: Structure, alpha: float) -> Network:
    """Fill a structure's tables with relative frequencies, after adding `alpha` to every count."""
    layout = lay_out(structure, sample)
    return smooth(layout, count(sample, layout), sample.class_counts, alpha)


def smooth(layout: Layout, counts: np.ndarray, class_counts: np.ndarray, alpha: float) -> Network:
    counts, prior = counts + alpha, class_counts + alpha
    log_tables = np.log(counts / sum_over_child(counts, layout))
    return Network(layout, counts, log_tables, np.log(prior / prior.sum()))


@kernel
def sum_over_child(cells: np.ndarray, layout: Layout) -> np.ndarray:
    """For each cell, the sum over the cells that differ from it in the child's value alone."""
    sums = np.empty_like(cells)
    for family in range(len(layout.members)):
        size = layout.sizes[family, 0]
        for first in range(layout.starts[family], layout.starts[family + 1], size):
            for c in range(cells.shape[1]):
                total = 0.0
                for cell in range(first, first + size):
                    total += cells[cell, c]
                for cell in range(first, first + size):
                    sums[cell, c] = total
    return sums


@kernel
def _add_departures(
    visits: Visits, starts: np.ndarray, log_tables: np.ndarray, scores: np.ndarray
) -> None:
    """Swap each family's first cell for the row's own cell, or for nothing where it has a gap."""
    for family in range(len(starts) - 1):
        first = starts[family]
        for entry in range(visits.starts[family], visits.starts[family + 1]):
            row, cell = visits.rows[entry], visits.cells[entry]
            for c in range(scores.shape[1]):
                own = 0.0 if cell == GAP else log_tables[cell, c]
                scores[row, c] += own - log_tables[first, c]
