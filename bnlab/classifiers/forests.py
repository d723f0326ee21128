"""Score many trees on the same rows at once, without refitting any and without touching a zero.

A tree's log-odds for a row is a constant, plus a term for each stored value in the row, plus a
term for each edge whose two ends are both stored. All the terms that any tree could need are
worked out once. Trees then sit side by side in SIMD lanes, so one pass over the rows serves all.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from bnlab.classifiers.counts import require_room
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.structure import NO_PARENT
from bnlab.common.kernels import kernel

# These two keep a block's log-odds in the cache.
LANES = 64  # forests x rival classes
ROWS_PER_BLOCK = 1024
# `predict` gives a tie to the first class. Handicapping later ones keeps rounding from deciding.
TIE_BREAK = 1e-9


class ForestScorer:
    """Classifies the rows of `test` by trees or forests whose tables are counted on `train`.

    Without gaps, the result is that of a refit. A gap is not summed out, which would take a pass
    over the tree for each row: its feature is skipped and its children depend on the class alone.

    `forests` is always (forests, features) of parents. A thread passes `share=(k, n)` to take the
    kth of n shares of the rows.
    """

    def __init__(self, train: Sample, test: Sample, alpha: float) -> None:
        has_gap = np.min([part.codes.min(axis=0).toarray() for part in (train, test)], 0) == GAP
        # A feature's values are its codes, then its gap. A root's parent is a last, one-valued one.
        self._starts = np.cumsum([0, *(train.sizes + has_gap), 1])
        require_room(float(self._starts[-1]) ** 2 * train.n_classes)
        self._terms = self._count_terms(train, has_gap, alpha)
        prior = np.log(train.class_counts + alpha) - TIE_BREAK * np.arange(train.n_classes)
        self._prior = prior[1:] - prior[0]
        # Rows of one length follow each other, so that the processor foresees each loop's end.
        self.order = np.lexsort((test.y, np.diff(test.by_row.indptr)))
        rows, self._y = self._indicators(test)[self.order], test.y[self.order]
        # Unsigned positions spare the kernel a test for negative ones.
        self._row_starts, self._values = (
            rows.indptr.astype(np.uint32),
            rows.indices.astype(np.uint32),
        )

    def errors(self, forests: np.ndarray, share: tuple[int, int] = (0, 1)) -> np.ndarray:
        """How many rows each forest gets wrong."""
        counts = np.zeros(len(forests), np.int64)
        step = max(1, LANES // len(self._prior))
        for first in range(0, len(forests), step):
            for odds, y in self.log_odds(forests[first : first + step], share):
                _count_errors(odds, y, counts[first : first + step])
        return counts

    def log_odds(
        self, forests: np.ndarray, share: tuple[int, int] = (0, 1)
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of rows in `order`: log-odds against class 0 (rows, classes - 1, forests), and y."""
        pair_places, lanes = _gather_terms(forests, self._starts, self._terms, self._prior)
        for first in range(share[0] * ROWS_PER_BLOCK, len(self._y), share[1] * ROWS_PER_BLOCK):
            y = self._y[first : first + ROWS_PER_BLOCK]
            row_starts = self._row_starts[first : first + len(y) + 1]
            odds = _add_terms(row_starts, self._values, pair_places, lanes)
            yield odds.reshape(len(y), -1, len(forests)), y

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


@kernel
def _gather_terms(
    forests: np.ndarray, starts: np.ndarray, terms: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return `pair_places` and `lanes`, which has a column for each rival class and forest.

    Row 0 of `lanes` is the constant, row v the term of the stored value v, and row
    `pair_places[v, u]` that of the pair u < v, where it is an edge of any of the forests.
    """
    n_forests, n_features = forests.shape
    n_places = len(terms)
    pair_places = np.zeros((n_places, n_places), np.uint32)
    for forest in range(n_forests):
        for child in range(n_features):
            parent = n_features if forests[forest, child] == NO_PARENT else forests[forest, child]
            for u in range(starts[parent] + 1, starts[parent + 1]):
                for v in range(starts[child] + 1, starts[child + 1]):
                    if not pair_places[max(u, v), min(u, v)]:
                        pair_places[max(u, v), min(u, v)] = n_places
                        n_places += 1

    lanes = np.zeros((n_places, len(prior) * n_forests))
    for forest in range(n_forests):
        for c in range(len(prior)):
            lanes[0, c * n_forests + forest] = prior[c]
        for child in range(n_features):
            parent = n_features if forests[forest, child] == NO_PARENT else forests[forest, child]
            for u in range(starts[parent], starts[parent + 1]):
                for v in range(starts[child], starts[child + 1]):
                    place = 0 if u == starts[parent] else u
                    if v > starts[child]:
                        place = np.int64(pair_places[max(u, v), min(u, v)]) if place else v
                    for c in range(len(prior)):
                        lanes[place, c * n_forests + forest] += terms[u, v, c]
    return pair_places, lanes


@kernel
def _add_terms(
    row_starts: np.ndarray, values: np.ndarray, pair_places: np.ndarray, lanes: np.ndarray
) -> np.ndarray:
    """For each row, the sum of the rows of `lanes` that apply to it."""
    odds = np.empty((len(row_starts) - 1, lanes.shape[1]))
    places = np.empty(len(lanes) + 1, np.uint32)
    for row in range(len(odds)):
        n_places = np.uint64(0)
        for later in range(row_starts[row], row_starts[row + 1]):
            value = places[n_places] = values[later]
            n_places += np.uint64(1)
            for earlier in range(row_starts[row], later):
                place = places[n_places] = pair_places[value, values[earlier]]
                n_places += np.uint64(place != 0)
        for lane in range(lanes.shape[1]):
            odds[row, lane] = lanes[0, lane]
        for k in range(n_places):
            place = places[k]
            for lane in range(lanes.shape[1]):
                odds[row, lane] += lanes[place, lane]
    return odds


@kernel
def _count_errors(odds: np.ndarray, y: np.ndarray, errors: np.ndarray) -> None:
    n_rows, n_rivals, n_forests = odds.shape
    last_miss = np.full(n_forests, -1)
    for row in range(n_rows):
        own = y[row] - 1
        for c in range(n_rivals):
            # The row's own class has no need to beat itself, so there it faces the first class.
            for forest in range(n_forests):
                rival = 0.0 if c == own else odds[row, c, forest]
                missed = rival > (0.0 if own < 0 else odds[row, own, forest])
                errors[forest] += missed & (last_miss[forest] != row)
                last_miss[forest] = row if missed else last_miss[forest]
