"""Values as small codes, with each feature's commonest value left implicit.

Codes are a sparse matrix stored by column. An unstored entry is code 0, the commonest value;
1, 2, ... are the others; `GAP` is a missing value or one unseen in training.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.classifiers.bins import Cuts, mdl_cuts, to_bins
from bnlab.classifiers.inputs import (
    Labels,
    as_numbers,
    as_table,
    column_names,
    compact,
    learn_numbers,
)
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import kernel

GAP = -1
_PRESENCE = np.zeros(1)  # the one cut that parts absent from present


@dataclass(frozen=True)
class Encoding:
    """What each code of each feature stands for."""

    given_names: np.ndarray | None
    labels: Labels
    cuts: Cuts
    levels: np.ndarray  # feature by feature: the commonest number, then the others ascending
    starts: np.ndarray  # where each feature's levels start

    @cached_property
    def names(self) -> np.ndarray:
        """The features' names; x0, x1, ... as in scikit-learn where they came with none."""
        if self.given_names is None:
            return np.array([f"x{j}" for j in range(len(self.sizes))], dtype=object)
        return self.given_names

    @property
    def sizes(self) -> np.ndarray:
        """How many values each feature took in training."""
        return np.diff(self.starts)

    def encode(self, X: Any) -> sparse.csc_array:
        """The codes of X's rows."""
        return self._codes(to_bins(as_numbers(as_table(X), self.labels), self.cuts))

    def index_of(self, name: Any) -> int:
        """The position of the feature so named."""
        if name not in self._positions:
            raise BnlabError(f"No feature is named {name!r}. The first are {list(self.names[:5])}.")
        return self._positions[name]

    def values_of(self, feature: int) -> list[Any]:
        """The value that each code of a feature stands for."""
        return self.values[self.starts[feature] : self.starts[feature + 1]].tolist()

    def natural_order(self, feature: int) -> np.ndarray:
        """A feature's codes in the order of their values, rather than commonest first."""
        if feature in self.labels:
            return np.argsort([str(label) for label in self.values_of(feature)])
        return np.argsort(self.levels[self.starts[feature] : self.starts[feature + 1]])

    @cached_property
    def values(self) -> np.ndarray:
        """`levels` as the user knows them: whole numbers, labels, or the intervals of bins."""
        values = self.levels.astype(np.int64).astype(object)
        shown = {j: (labels, 0) for j, labels in self.labels.items() if len(labels)}
        for j, points in self.cuts.items():
            if not np.array_equal(points, _PRESENCE):
                bins = [f"({a:g}, {b:g}]" for a, b in pairwise([-np.inf, *points, np.inf])]
                shown[j] = bins, int(points.searchsorted(0.0))
        for j, (labels, zero) in shown.items():
            own = slice(self.starts[j], self.starts[j + 1])
            values[own] = np.fromiter(labels, object)[self.levels[own].astype(int) + zero]
        return values

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return {name: j for j, name in enumerate(self.names)}

    def _codes(self, numbers: sparse.csc_array) -> sparse.csc_array:
        n_rows = numbers.shape[0]
        stored = _encode(
            numbers.data, numbers.indices, numbers.indptr, n_rows, self.levels, self.starts
        )
        return compact(*stored, n_rows)


def learn_encoding(
    X: Any, y: np.ndarray, feature_names: Any = None
) -> tuple[Encoding, sparse.csc_array]:
    """Learn the values of X's features, and return them with X's codes.

    Labels, booleans and whole numbers are categories. Columns with fractions are continuous: word
    weights become absent or present, and others are binned by the class numbers `y`.
    """
    table = as_table(X)
    names = column_names(table, feature_names)
    numbers, labels = learn_numbers(table)
    if (np.abs(numbers.data) > 2**53).any():
        raise BnlabError("X holds numbers over 2**53, too large to tell apart. Give ids as text.")
    cuts = _continuous_cuts(numbers, y)
    numbers = to_bins(numbers, cuts)
    encoding = Encoding(names, labels, cuts, *_levels(numbers))
    return encoding, encoding._codes(numbers)


def _columns_where(numbers: sparse.csc_array, entries: np.ndarray) -> np.ndarray:
    chosen = np.zeros(numbers.shape[1], dtype=bool)
    chosen[np.searchsorted(numbers.indptr, np.flatnonzero(entries), side="right") - 1] = True
    return chosen


def _continuous_cuts(numbers: sparse.csc_array, y: np.ndarray) -> Cuts:
    continuous = _columns_where(numbers, numbers.data > np.floor(numbers.data))
    if not continuous.any():
        return {}
    # Word weights such as TF-IDF are never negative, and taken together they are mostly zero.
    density = np.diff(numbers.indptr) / numbers.shape[0]
    weights = continuous & (density < 1) & ~_columns_where(numbers, numbers.data < 0)
    if weights.any() and density[weights].mean() > 0.5:
        weights &= density <= 0.5
    presence = dict.fromkeys(np.flatnonzero(weights).tolist(), _PRESENCE)
    return presence | mdl_cuts(numbers, y, np.flatnonzero(continuous & ~weights))


def _levels(numbers: sparse.csc_array) -> tuple[np.ndarray, np.ndarray]:
    """Each column's distinct numbers, commonest first, and where each column's start."""
    known = numbers.data[~np.isnan(numbers.data)]
    distinct = np.union1d(pd.unique(known[known != 1]), [0.0, 1.0])
    ranks = np.searchsorted(distinct, numbers.data)  # NaN sorts past the end
    zero = int(np.searchsorted(distinct, 0.0))
    found, counts, starts = _tally(ranks, numbers.indptr, numbers.shape[0], zero, len(distinct))
    column = np.repeat(np.arange(numbers.shape[1]), np.diff(starts))
    order = np.argsort(column * len(distinct) + found, kind="stable")
    found, counts = found[order], counts[order]
    most = np.flatnonzero(counts == np.maximum.reduceat(counts, starts[:-1])[column])
    rest = np.ones(len(found), dtype=bool)
    rest[most[np.searchsorted(most, starts[:-1])]] = False
    return distinct[found[np.argsort(2 * column + rest, kind="stable")]], starts


@kernel
def _tally(
    ranks: np.ndarray, indptr: np.ndarray, n_rows: int, zero: int, n_distinct: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ranks that each column holds and how often. A column of gaps alone holds zero."""
    tally = np.zeros(n_distinct + 1, np.int64)
    found = np.empty(len(ranks) + len(indptr), np.int64)
    counts = np.empty(len(found), np.int64)
    starts = np.zeros(len(indptr), np.int64)
    end = 0
    for j in range(len(indptr) - 1):
        for entry in range(indptr[j], indptr[j + 1]):
            if tally[ranks[entry]] == 0 and ranks[entry] < n_distinct:
                found[end] = ranks[entry]
                end += 1
            tally[ranks[entry]] += 1
        tally[zero] = n_rows - (indptr[j + 1] - indptr[j])
        if tally[zero] or end == starts[j]:
            found[end] = zero
            end += 1
        for level in range(starts[j], end):
            counts[level] = tally[found[level]]
            tally[found[level]] = 0
        starts[j + 1] = end
    return found[:end], counts[:end], starts


@kernel
def _code_of(number: float, levels: np.ndarray, start: int, end: int) -> int:
    if number == levels[start]:
        return 0
    low, high = start + 1, end - 1
    while low < high:
        middle = (low + high) // 2
        if levels[middle] < number:
            low = middle + 1
        else:
            high = middle
    return low - start if levels[low] == number else GAP


@kernel
def _encode(
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
    n_rows: int,
    levels: np.ndarray,
    starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    room = len(data)
    for j in range(len(indptr) - 1):
        if levels[starts[j]] != 0:
            room += n_rows - (indptr[j + 1] - indptr[j])
    codes, rows = np.empty(room, np.int32), np.empty(room, np.int32)
    code_starts = np.zeros(len(indptr), np.int32)
    end = 0
    for j in range(len(indptr) - 1):
        entry, last = indptr[j], indptr[j + 1]
        # Where zero is not the commonest value, the unstored rows need a code too.
        every_row = levels[starts[j]] != 0
        # A constant feature says nothing, whatever it holds now.
        steps = 0 if starts[j + 1] - starts[j] == 1 else n_rows if every_row else last - entry
        for step in range(steps):
            row, number = step if every_row else indices[entry], 0.0
            if entry < last and indices[entry] == row:
                number = data[entry]
                entry += 1
            code = _code_of(number, levels, starts[j], starts[j + 1])
            if code:
                codes[end], rows[end] = code, row
                end += 1
        code_starts[j + 1] = end
    return codes[:end], rows[:end], code_starts
