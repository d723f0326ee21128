"""Score many trees on the same rows at once, without refitting any and without touching a zero.

A tree's log-odds for a row is a constant, plus a term for each stored value in the row, plus a
term for each edge whose two ends are both stored. All the terms that any tree could need are
worked out once. Trees then sit side by side in SIMD lanes, so one pass over the rows serves all.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bnlab.classifiers.counts import require_room
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.sample import Sample
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import kernel

MAX_STORED_PAIRS = 100_000_000  # indexing them takes up to 1.6 GB
LANES = 48  # trees x rival classes in one pass; more would push the scores out of the cache
# `predict` gives a tie to the first class. Handicapping later ones keeps rounding from deciding.
TIE_BREAK = 1e-9


class RowIndex(NamedTuple):
    """Each row's stored values, and the rows that hold each pair of them."""

    value_starts: np.ndarray
    values: np.ndarray
    pair_starts: np.ndarray  # the pair u < v is number u * n_values + v
    pair_rows: np.ndarray


class ForestScorer:
    """Classifies the rows of `test` by trees or forests whose tables are counted on `train`.

    Without gaps, the result is that of a refit. A gap is not summed out, which would take a pass
    over the tree for each row: its feature is skipped and its children depend on the class alone.
    """

    def __init__(self, train: Sample, test: Sample, alpha: float) -> None:
        has_gap = np.min([part.codes.min(axis=0).toarray() for part in (train, test)], 0) == GAP
        # A feature's values are its codes, then its gap. A root's parent is a last, one-valued one.
        self._starts = np.cumsum([0, *(train.sizes + has_gap), 1])
        require_room(float(self._starts[-1]) ** 2 * train.n_classes)
        # Rows of one length follow each other, so that the processor foresees each loop's end.
        order = np.lexsort((test.y, np.diff(test.by_row.indptr)))
        self.y = test.y[order]
        self._index = _index_rows(self._indicators(test)[order])
        self._terms = self._count_terms(train, has_gap, alpha)
        prior = np.log(train.class_counts + alpha) - TIE_BREAK * np.arange(train.n_classes)
        self._prior = prior[1:] - prior[0]

    def correct(self, forests: np.ndarray) -> np.ndarray:
        """How many rows each forest gets right. `forests` is (forests, features) of parents."""
        step = max(1, LANES // len(self._prior))
        parts = (forests[first : first + step] for first in range(0, len(forests), step))
        return np.concatenate([_count_correct(self.log_odds(part), self.y) for part in parts])

    def log_odds(self, forests: np.ndarray) -> np.ndarray:
        """Each later class against the first, (rows in the order of `y`, classes - 1, forests)."""
        odds = np.empty((len(self.y), len(self._prior), len(forests)))
        _fill_log_odds(forests, self._starts, self._terms, self._prior, self._index, odds)
        return odds

    def _indicators(self, sample: Sample) -> sparse.csr_array:
        """(rows, values) of 0 and 1, in which the commonest values' columns are empty."""
        codes, features = sample.by_row.data, sample.by_row.indices
        values = self._starts[features] + np.where(codes == GAP, sample.sizes[features], codes)
        shape = sample.n_rows, self._starts[-1]
        return sparse.csr_array((np.ones(len(values)), values, sample.by_row.indptr), shape)

    def _count_terms(self, train: Sample, has_gap: np.ndarray, alpha: float) -> np.ndarray:
        """(parent's value, child's value, classes - 1): what that pair adds to the log-odds."""
        firsts, gaps = self._starts[:-1], self._starts[1:-1][has_gap] - 1
        feature = np.repeat(np.arange(len(firsts)), np.diff(self._starts))
        stored = np.setdiff1d(np.arange(len(feature)), firsts)
        indicators = self._indicators(train)
        terms = np.empty((len(feature), len(feature), train.n_classes))
        for c in range(train.n_classes):
            rows = indicators[train.y == c]
            counts = (rows.T @ rows).toarray()
            # Every row holds the roots' parent, and a commonest value has what the others leave.
            counts[-1] = counts.diagonal()
            totals = np.append(counts[-1, :-1], rows.shape[0])
            counts[:, firsts] = totals[:, None] - np.add.reduceat(counts, firsts, axis=1)
            counts[firsts[:-1]] = counts[-1] - np.add.reduceat(counts[:-1], firsts[:-1])
            counts[gaps] = counts[-1]
            counts += alpha
            counts[:, gaps] = 0
            counts /= np.add.reduceat(counts, firsts, axis=1)[:, feature]
            counts[:, gaps] = 1
            terms[:, :, c] = np.log(counts)
        terms = terms[:, :, 1:] - terms[:, :, :1]
        terms[stored] -= terms[firsts[feature[stored]]]
        terms[:, stored] -= terms[:, firsts[feature[stored]]]
        return terms


def count_stored_pairs(indptr: np.ndarray) -> int:
    """How many pairs of stored values share a row of a CSR matrix. Too many to index is an error."""
    lengths = np.diff(indptr).astype(np.int64)
    n_pairs = int((lengths * (lengths - 1) // 2).sum())
    if n_pairs > MAX_STORED_PAIRS:
        raise BnlabError(
            f"The rows hold {n_pairs:,} pairs of values other than their features' commonest; this "
            f"search takes at most {MAX_STORED_PAIRS:,}. Use fewer rows or features, or TAN."
        )
    return n_pairs


def _index_rows(indicators: sparse.csr_array) -> RowIndex:
    # Unsigned positions spare the kernels a test for negative ones.
    index = RowIndex(
        indicators.indptr.astype(np.uint32),
        indicators.indices.astype(np.uint32),
        np.zeros(indicators.shape[1] ** 2 + 2, np.uint32),
        np.empty(count_stored_pairs(indicators.indptr), np.uint32),
    )
    _sort_rows_by_pair(index, indicators.shape[1])
    return index


@kernel
def _sort_rows_by_pair(index: RowIndex, n_values: int) -> None:
    """A counting sort: the first pass counts each pair's rows, and the second places them."""
    for placing in (False, True):
        for row in range(len(index.value_starts) - 1):
            for later in range(index.value_starts[row], index.value_starts[row + 1]):
                for earlier in range(index.value_starts[row], later):
                    pair = index.values[earlier] * n_values + index.values[later]
                    if placing:
                        index.pair_rows[index.pair_starts[pair + 1]] = row
                    index.pair_starts[pair + 2 - placing] += 1
        if not placing:
            for pair in range(1, len(index.pair_starts)):
                index.pair_starts[pair] += index.pair_starts[pair - 1]


@kernel
def _fill_log_odds(
    forests: np.ndarray,
    starts: np.ndarray,
    terms: np.ndarray,
    prior: np.ndarray,
    index: RowIndex,
    odds: np.ndarray,
) -> None:
    n_rows, n_rivals, n_forests = odds.shape
    n_features, n_values, n_lanes = forests.shape[1], len(terms), n_rivals * n_forests
    constant, by_value = np.zeros(n_lanes), np.zeros((n_values, n_lanes))
    for forest in range(n_forests):
        for c in range(n_rivals):
            lane = c * n_forests + forest
            constant[lane] = prior[c]
            for child in range(n_features):
                parent = forests[forest, child] % (n_features + 1)
                u, v = starts[parent], starts[child]
                constant[lane] += terms[u, v, c]
                for stored in range(u + 1, starts[parent + 1]):
                    by_value[stored, lane] += terms[stored, v, c]
                for stored in range(v + 1, starts[child + 1]):
                    by_value[stored, lane] += terms[u, stored, c]

    lanes = odds.reshape(n_rows, n_lanes)
    for row in range(n_rows):
        for lane in range(n_lanes):
            lanes[row, lane] = constant[lane]
        for entry in range(index.value_starts[row], index.value_starts[row + 1]):
            value = index.values[entry]
            for lane in range(n_lanes):
                lanes[row, lane] += by_value[value, lane]

    for child in range(n_features):
        for forest in range(n_forests):
            parent = forests[forest, child] % (n_features + 1)
            for u in range(starts[parent] + 1, starts[parent + 1]):
                for v in range(starts[child] + 1, starts[child + 1]):
                    pair = min(u, v) * n_values + max(u, v)
                    for c in range(n_rivals):
                        term = terms[u, v, c]
                        for entry in range(index.pair_starts[pair], index.pair_starts[pair + 1]):
                            odds[index.pair_rows[entry], c, forest] += term


@kernel
def _count_correct(odds: np.ndarray, y: np.ndarray) -> np.ndarray:
    n_rows, n_rivals, n_forests = odds.shape
    correct, last_miss = np.full(n_forests, n_rows), np.full(n_forests, -1)
    for row in range(n_rows):
        own = y[row] - 1
        for c in range(n_rivals):
            # The row's own class has no need to beat itself, so there it faces the first class.
            for forest in range(n_forests):
                rival = 0.0 if c == own else odds[row, c, forest]
                missed = rival > (0.0 if own < 0 else odds[row, own, forest])
                correct[forest] -= missed & (last_miss[forest] != row)
                last_miss[forest] = row if missed else last_miss[forest]
    return correct
