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
from bnlab.classifiers.structure import NO_PARENT
from bnlab.common.kernels import kernel

LANES = 64  # forests x rival classes in one pass; the terms of more would not stay in the cache
# `predict` gives a tie to the first class. Handicapping later ones keeps rounding from deciding.
TIE_BREAK = 1e-9


class Terms(NamedTuple):
    """What values add to the log-odds of each rival, a class other than the first, against it.

    A feature's values are its codes, then its gap if it has any. A last feature, of one value,
    stands for the parent of a root.
    """

    starts: np.ndarray  # each feature's first value
    by_pair: np.ndarray  # (parent's value, child's value, rivals)
    prior: np.ndarray  # (rivals,)


class Rows(NamedTuple):
    """Each row's stored values, and its class. Unsigned positions spare tests for negative ones."""

    starts: np.ndarray
    values: np.ndarray
    y: np.ndarray


class ForestScorer:
    """Classifies the rows of `test` by trees or forests whose tables are counted on `train`.

    Without gaps, the result is that of a refit. A gap is not summed out, which would take a pass
    over the tree for each row: its feature is skipped and its children depend on the class alone.
    """

    def __init__(self, train: Sample, test: Sample, alpha: float) -> None:
        has_gap = np.min([part.codes.min(axis=0).toarray() for part in (train, test)], 0) == GAP
        starts = np.cumsum([0, *(train.sizes + has_gap), 1])
        require_room(float(starts[-1]) ** 2 * train.n_classes)
        self.terms = _learn_terms(train, starts, has_gap, alpha)
        # Rows of one length follow each other, so that the processor foresees each loop's end.
        order = np.lexsort((test.y, np.diff(test.by_row.indptr)))
        held = _indicators(test, starts)[order]
        self.rows = Rows(
            held.indptr.astype(np.uint32), held.indices.astype(np.uint32), test.y[order]
        )

    def errors(self, forests: np.ndarray, share: tuple[int, int] = (0, 1)) -> np.ndarray:
        """How many rows each forest gets wrong. `forests` is (forests, features) of parents.

        A thread passes `share=(k, n)` to take every nth row from the kth.
        """
        step = max(1, LANES // len(self.terms.prior))
        parts = (forests[first : first + step] for first in range(0, len(forests), step))
        return np.concatenate([_count_errors(part, self.terms, self.rows, share) for part in parts])


def _indicators(sample: Sample, starts: np.ndarray) -> sparse.csr_array:
    """(rows, values) of 0 and 1, in which the commonest values' columns are empty."""
    codes, features = sample.by_row.data, sample.by_row.indices
    values = starts[features] + np.where(codes == GAP, sample.sizes[features], codes)
    shape = sample.n_rows, starts[-1]
    return sparse.csr_array((np.ones(len(values)), values, sample.by_row.indptr), shape)


def _learn_terms(train: Sample, starts: np.ndarray, has_gap: np.ndarray, alpha: float) -> Terms:
    firsts, gaps = starts[:-1], starts[1:-1][has_gap] - 1
    feature = np.repeat(np.arange(len(firsts)), np.diff(starts))
    indicators = _indicators(train, starts)
    log_tables = np.empty((len(feature), len(feature), train.n_classes))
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
        log_tables[:, :, c] = np.log(counts)

    # A stored value adds what it differs by from the commonest, and a pair what is left after both.
    by_pair = log_tables[:, :, 1:] - log_tables[:, :, :1]
    stored = np.setdiff1d(np.arange(len(feature)), firsts)
    by_pair[stored] -= by_pair[firsts[feature[stored]]]
    by_pair[:, stored] -= by_pair[:, firsts[feature[stored]]]
    prior = np.log(train.class_counts + alpha) - TIE_BREAK * np.arange(train.n_classes)
    return Terms(starts, by_pair, prior[1:] - prior[0])


@kernel
def gather_terms(forests: np.ndarray, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """Return `pair_places` and `lanes`, which has a column for each rival and forest.

    Row 0 of `lanes` is the constant, row v the term of the stored value v, and row
    `pair_places[v, u]` that of the pair u < v, where it is on an edge of any of the forests.
    """
    starts, by_pair, prior = terms
    n_forests, n_features = forests.shape
    n_places = len(by_pair)
    pair_places = np.zeros((n_places, n_places), np.uint32)
    for child in range(n_features):
        for forest in range(n_forests):
            parent = n_features if forests[forest, child] == NO_PARENT else forests[forest, child]
            for u in range(starts[parent] + 1, starts[parent + 1]):
                for v in range(starts[child] + 1, starts[child + 1]):
                    if not pair_places[max(u, v), min(u, v)]:
                        pair_places[max(u, v), min(u, v)] = n_places
                        n_places += 1

    lanes = np.zeros((n_places, len(prior) * n_forests))
    for lane in range(lanes.shape[1]):
        lanes[0, lane] = prior[lane // n_forests]
    for child in range(n_features):
        for forest in range(n_forests):
            parent = n_features if forests[forest, child] == NO_PARENT else forests[forest, child]
            for u in range(starts[parent], starts[parent + 1]):
                for v in range(starts[child], starts[child + 1]):
                    place = 0 if u == starts[parent] else u
                    if v > starts[child]:
                        place = int(pair_places[max(u, v), min(u, v)]) if place else v
                    for c in range(len(prior)):
                        lanes[place, c * n_forests + forest] += by_pair[u, v, c]
    return pair_places, lanes


@kernel
def _count_errors(
    forests: np.ndarray, terms: Terms, rows: Rows, share: tuple[int, int]
) -> np.ndarray:
    pair_places, lanes = gather_terms(forests, terms)
    n_rivals, n_forests = len(terms.prior), len(forests)
    places, last_miss = np.empty(len(lanes) + 1, np.uint32), np.full(n_forests, -1)
    sums, errors = np.empty(lanes.shape[1]), np.zeros(n_forests, np.int64)
    odds = sums.reshape(n_rivals, n_forests)
    for row in range(share[0], len(rows.y), share[1]):
        first, n_places = rows.starts[row], np.uint64(0)
        for later in range(first, rows.starts[row + 1]):
            value = places[n_places] = rows.values[later]
            n_places += np.uint64(1)
            for earlier in range(first, later):
                pair = places[n_places] = pair_places[value, rows.values[earlier]]
                n_places += np.uint64(pair != 0)
        for lane in range(len(sums)):
            sums[lane] = lanes[0, lane]
        for k in range(n_places):
            place = places[k]
            for lane in range(len(sums)):
                sums[lane] += lanes[place, lane]

        own = rows.y[row] - 1
        if n_rivals == 1:  # the published case, at a third of the cost
            for forest in range(n_forests):
                errors[forest] += (sums[forest] > 0) != (own == 0)
            continue
        for c in range(n_rivals):
            # The row's own class has no need to beat itself, so there it faces the first class.
            for forest in range(n_forests):
                rival = 0.0 if c == own else odds[c, forest]
                missed = rival > (0.0 if own < 0 else odds[own, forest])
                errors[forest] += missed & (last_miss[forest] != row)
                last_miss[forest] = row if missed else last_miss[forest]
    return errors
