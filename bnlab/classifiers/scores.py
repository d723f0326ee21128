"""How much a further parent improves a family, by each of Weka's five scores.

One pass over the rows that leave a family's first cell counts the family against every candidate
at once. Each gain compares the family with and without the candidate on the same rows, those in
which all are known.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from bnlab.classifiers.counts import count, lay_out, require_room
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.settings import require_choice
from bnlab.classifiers.structure import Structure
from bnlab.common.kernels import in_threads, kernel

SCORES = ("bayes", "bdeu", "entropy", "aic", "mdl")
_BAYES, _BDEU = SCORES.index("bayes"), SCORES.index("bdeu")


class Scorer(NamedTuple):
    """A sample and a score, as kernels take them.

    Each feature has a slot for each code, from `slot_starts`. Code 0 is never stored, so gaps take
    its slot. `slots` holds each row's, from `row_starts`; `totals` counts them by class.
    """

    codes: np.ndarray
    rows: np.ndarray
    column_starts: np.ndarray
    slots: np.ndarray
    row_starts: np.ndarray
    slot_starts: np.ndarray
    totals: np.ndarray
    y: np.ndarray
    class_counts: np.ndarray
    score: int
    parameter_cost: float
    lookup: np.ndarray  # log gamma(n / 2) for "bayes", else n log n


def make_scorer(sample: Sample, score: str) -> Scorer:
    require_choice("score", score, SCORES)
    codes, by_row, k = sample.codes, sample.by_row, sample.n_classes
    slot_starts = np.append(0, sample.sizes.cumsum())
    slots = slot_starts[by_row.indices] + np.maximum(by_row.data, 0)
    classes = np.repeat(sample.y, np.diff(by_row.indptr))
    totals = np.bincount(slots * k + classes, minlength=slot_starts[-1] * k).reshape(-1, k)
    n = np.arange(2 * sample.n_rows + max(k, sample.sizes.max()) + 1)
    return Scorer(
        *(codes.data, codes.indices, codes.indptr, slots, by_row.indptr, slot_starts, totals),
        *(sample.y, sample.class_counts, SCORES.index(score)),
        parameter_cost={"aic": 1.0, "mdl": np.log(sample.n_rows) / 2}.get(score, 0.0),
        lookup=gammaln(n / 2) if score == "bayes" else xlogy(n, n),
    )


def parent_gains(scorer: Scorer, family: list[int], candidates: np.ndarray) -> np.ndarray:
    """The gain in score from giving `family` (a child, then its parents) each candidate parent."""
    sizes = scorer.slot_starts[1:][family] - scorer.slot_starts[family]
    require_room(sizes.prod(dtype=float) * scorer.totals.size)
    gains = np.empty(len(candidates))
    _parent_gains(scorer, np.array(family), candidates, gains)
    return gains


def feature_shares(sample: Sample) -> list[range]:
    """The features, dealt out for threads. A small table is done before one would have started."""
    step = min(1 + sample.n_features // 200 + sample.codes.nnz // 100_000, sample.n_features)
    return [range(first, sample.n_features, step) for first in range(step)]


def pair_gains(sample: Sample, score: str = "entropy") -> np.ndarray:
    """The gain from each single edge, (features, features), by "entropy", "aic" or "mdl".

    These three do not depend on the edge's direction. Twice the entropy gain is the G statistic.
    """
    scorer = make_scorer(sample, score)
    require_room(float(sample.sizes.max()) * scorer.totals.size)
    gains = np.zeros((sample.n_features, sample.n_features))
    in_threads(lambda own: _pair_gains(scorer, own.start, own.step, gains), feature_shares(sample))
    return gains


def mutual_information(sample: Sample) -> np.ndarray:
    """Each pair's mutual information given the class, in nats, (features, features).

    With gaps, it is scaled by the share of rows in which both are known.
    """
    information = pair_gains(sample)
    information /= sample.n_rows
    return information


def class_information(sample: Sample) -> np.ndarray:
    """Each feature's mutual information with the class, scaled like `mutual_information`."""
    layout = lay_out(Structure.naive(sample.n_features), sample)
    counts, starts = count(sample, layout), layout.starts[:-1]
    by_value, by_class = counts.sum(axis=1), np.add.reduceat(counts, starts)
    rows = by_class.sum(axis=1)
    terms = np.add.reduceat(xlogy(counts, counts).sum(axis=1) - xlogy(by_value, by_value), starts)
    return (terms - xlogy(by_class, by_class).sum(axis=1) + xlogy(rows, rows)) / sample.n_rows


def network_score(sample: Sample, structure: Structure, score: str) -> float:
    """The score of a whole network, the class's own table included."""
    scorer, layout = make_scorer(sample, score), lay_out(structure, sample)
    tables = np.split(count(sample, layout).astype(np.int64), layout.starts[1:])[:-1]
    sizes = [*layout.sizes[:, 0], sample.n_classes]
    tables.append(sample.class_counts[:, None].copy())
    rule = scorer.score, scorer.parameter_cost, scorer.lookup
    return sum(
        _table_score(table, len(table), size, *rule)
        for table, size in zip(tables, sizes, strict=True)
    )


@kernel
def _table_score(
    table: np.ndarray, n_cells: int, size: int, score: int, cost: float, lookup: np.ndarray
) -> float:
    """The score of the counts `table[:n_cells]`, whose child has `size` values and varies fastest.

    "bayes" has a prior of 1/2 in each cell, as in Weka (Cooper and Herskovits use 1), and "bdeu"
    one of 1 in all.
    """
    n_classes = table.shape[1]
    prior = 1 / (n_cells * n_classes)
    empty_cell, empty_row = (lgamma(prior), lgamma(size * prior)) if score == _BDEU else (0.0, 0.0)
    total, first = 0.0, 0
    while first < n_cells:
        for c in range(n_classes):
            rows = 0
            for cell in range(first, first + size):
                n = table[cell, c]
                rows += n
                if score == _BAYES:
                    total += lookup[1 + 2 * n] - lookup[1]
                elif score != _BDEU:
                    total += lookup[n]
                elif n:
                    total += lgamma(prior + n) - empty_cell
            if score == _BAYES:
                total -= lookup[size + 2 * rows] - lookup[size]
            elif score != _BDEU:
                total -= lookup[rows]
            elif rows:
                total -= lgamma(size * prior + rows) - empty_row
        total -= cost * (size - 1) * n_classes
        first += size
    return total


@kernel
def _count_against_slots(scorer: Scorer, family: np.ndarray) -> np.ndarray:
    """A family's counts among the rows that hold each slot, (cells, classes, slots + 1)."""
    cells = np.zeros(len(scorer.y), np.int32)
    n_cells = 1
    for member in family:
        for entry in range(scorer.column_starts[member], scorer.column_starts[member + 1]):
            row, code = scorer.rows[entry], scorer.codes[entry]
            cells[row] = GAP if code == GAP or cells[row] == GAP else cells[row] + code * n_cells
        n_cells *= scorer.slot_starts[member + 1] - scorer.slot_starts[member]
    n_slots, n_classes = scorer.totals.shape
    # The family's own counts ride along as one more slot, which every row holds.
    counts = np.zeros((n_cells, n_classes, n_slots + 1), np.int64)
    for member in family:
        for entry in range(scorer.column_starts[member], scorer.column_starts[member + 1]):
            row = scorer.rows[entry]
            if cells[row]:
                cell, c = max(cells[row], 0), scorer.y[row]
                cells[row] = 0
                counts[cell, c, n_slots] += 1
                for held in range(scorer.row_starts[row], scorer.row_starts[row + 1]):
                    counts[cell, c, scorer.slots[held]] += 1
    # So far the first cell holds the rows with a gap. Its own are those that no cell has taken.
    for c in range(n_classes):
        for cell in range(1, n_cells):
            for slot in range(n_slots + 1):
                counts[0, c, slot] += counts[cell, c, slot]
        for slot in range(n_slots):
            counts[0, c, slot] = scorer.totals[slot, c] - counts[0, c, slot]
        counts[0, c, n_slots] = scorer.class_counts[c] - counts[0, c, n_slots]
    return counts


@kernel
def _parent_gains(
    scorer: Scorer, family: np.ndarray, candidates: np.ndarray, gains: np.ndarray
) -> None:
    counts = _count_against_slots(scorer, family)
    n_cells, n_classes, n_slots = counts.shape
    starts = scorer.slot_starts
    size = starts[family[0] + 1] - starts[family[0]]
    most_values = 1
    for j in candidates:
        most_values = max(most_values, starts[j + 1] - starts[j])
    without = np.zeros((n_cells, n_classes), np.int64)
    joint = np.empty((n_cells * most_values, n_classes), np.int64)
    score, cost, lookup = scorer.score, scorer.parameter_cost, scorer.lookup
    before, stale = 0.0, True
    for place in range(len(candidates)):
        first = starts[candidates[place]]
        n_values = starts[candidates[place] + 1] - first
        for cell in range(n_cells):
            for c in range(n_classes):
                rest = counts[cell, c, n_slots - 1] - counts[cell, c, first]
                stale |= rest != without[cell, c]  # only gaps change it
                without[cell, c] = rest
                for value in range(1, n_values):
                    joint[value * n_cells + cell, c] = counts[cell, c, first + value]
                    rest -= counts[cell, c, first + value]
                joint[cell, c] = rest
        if stale:
            before, stale = _table_score(without, n_cells, size, score, cost, lookup), False
        gains[place] = _table_score(joint, n_cells * n_values, size, score, cost, lookup) - before


@kernel
def _pair_gains(scorer: Scorer, first: int, step: int, gains: np.ndarray) -> None:
    features = np.arange(len(gains))
    for child in range(first, len(gains), step):
        _parent_gains(scorer, features[child : child + 1], features[:child], gains[child])
        for parent in range(child):
            gains[parent, child] = gains[child, parent]
