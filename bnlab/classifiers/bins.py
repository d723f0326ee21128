"""Cut points for continuous columns, by Fayyad and Irani's (1993) MDL rule."""

import numpy as np
from scipy import sparse

from bnlab.common.kernels import kernel

Cuts = dict[int, np.ndarray]  # ascending cut points of each binned column


def mdl_cuts(numbers: sparse.csc_array, y: np.ndarray, columns: np.ndarray) -> Cuts:
    """The cuts of the given columns that tell enough about the class to pay for themselves."""
    class_counts = np.bincount(y)
    cuts = {}
    for j in columns.tolist():
        stored = slice(numbers.indptr[j], numbers.indptr[j + 1])
        # The zeros go in as one entry, so that the cost follows the stored values.
        values = np.append(numbers.data[stored], 0.0)
        levels, below = _counts_below(
            values, values.argsort(), y[numbers.indices[stored]], class_counts
        )
        cuts[j] = np.array(sorted(_split(levels, below)))
    return cuts


def to_bins(numbers: sparse.csc_array, cuts: Cuts) -> sparse.csc_array:
    """Replace values by bin numbers, counted from the bin of 0 so that zeros stay unstored."""
    if not cuts:
        return numbers
    binned = numbers.copy()
    for j, points in cuts.items():
        values = binned.data[binned.indptr[j] : binned.indptr[j + 1]]
        values[:] = points.searchsorted(values) - points.searchsorted(0.0)
    binned.data[np.isnan(numbers.data)] = np.nan
    binned.eliminate_zeros()
    return binned


@kernel
def _counts_below(
    values: np.ndarray, order: np.ndarray, y: np.ndarray, class_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and the class counts of the rows under each; the last row is all."""
    zeros = class_counts.copy()
    for label in y:
        zeros[label] -= 1
    levels = np.empty(len(values))
    below = np.zeros((len(values) + 1, len(zeros)))
    n_levels = 0
    for entry in order:
        if np.isnan(values[entry]) or (entry == len(y) and len(y) == class_counts.sum()):
            continue
        if n_levels == 0 or values[entry] != levels[n_levels - 1]:
            levels[n_levels] = values[entry]
            n_levels += 1
            for c in range(len(zeros)):
                below[n_levels, c] = below[n_levels - 1, c]
        for c in range(len(zeros)):
            below[n_levels, c] += zeros[c] if entry == len(y) else y[entry] == c
    return levels[:n_levels], below[: n_levels + 1]


def _split(levels: np.ndarray, below: np.ndarray) -> list[float]:
    cuts, spans = [], [(0, len(levels))]
    while spans:
        low, high = spans.pop()
        if cut := _best_cut(below, low, high):
            cuts.append((levels[cut - 1] + levels[cut]) / 2)
            spans += [(low, cut), (cut, high)]
    return cuts


@kernel
def _entropy(below: np.ndarray, low: int, high: int) -> tuple[float, float, int]:
    """Class entropy in nats, rows, and classes present, among the levels from low to high."""
    rows, terms, classes = 0.0, 0.0, 0
    for c in range(below.shape[1]):
        count = below[high, c] - below[low, c]
        if count:
            rows += count
            terms += count * np.log(count)
            classes += 1
    return np.log(rows) - terms / rows, rows, classes


@kernel
def _best_cut(below: np.ndarray, low: int, high: int) -> int:
    """The level before which to cut, or 0 if the best cut does not pay for itself."""
    whole, rows, k = _entropy(below, low, high)
    best, best_gain, cost = 0, 0.0, 0.0
    for cut in range(low + 1, high):
        left, left_rows, k_left = _entropy(below, low, cut)
        right, right_rows, k_right = _entropy(below, cut, high)
        gain = rows * whole - left_rows * left - right_rows * right
        if gain > best_gain:
            best, best_gain = cut, gain
            cost = np.log((rows - 1) * (3.0**k - 2)) - k * whole + k_left * left + k_right * right
    return best if best_gain > cost else 0
