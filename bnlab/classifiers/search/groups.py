"""Groups of joined features, counted by cross-validation fold.

A group acts as one variable, whose states are the combinations of its members' values that occur.
In the network, each member depends on the class and on the members before it.
"""

from typing import NamedTuple

import numpy as np

from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.sample import Sample
from bnlab.common.kernels import kernel

NO_MEMBER = -1


class Group(NamedTuple):
    """State 0 has every member at its commonest value, and its rows are not listed."""

    features: tuple[int, ...]
    codes: np.ndarray  # (states, members)
    rows: np.ndarray  # sorted by state
    n_listed: np.ndarray  # (states,) how many of `rows` are in each
    counts: np.ndarray  # (states, folds, classes)
    log_probs: np.ndarray  # the same shape: log P(state | class), learned on the other folds


class Folds:
    """A sample split for cross-validation: `of_row`, and `counts` (folds, classes).

    The rows of each class are dealt out in turn, so a class of few rows is no obstacle.
    """

    def __init__(
        self, sample: Sample, n_folds: int, alpha: float, random: np.random.RandomState
    ) -> None:
        self.sample, self.alpha = sample, float(alpha)
        dealt = np.lexsort((random.random_sample(sample.n_rows), sample.y))
        self.of_row = np.empty(sample.n_rows, np.int32)
        self.of_row[dealt] = np.arange(sample.n_rows) % n_folds
        self._fold_and_class = self.of_row * sample.n_classes + sample.y
        counts = np.bincount(self._fold_and_class, minlength=n_folds * sample.n_classes)
        self.counts = counts.reshape(n_folds, sample.n_classes)

    def splits(self) -> list[tuple[Sample, Sample]]:
        """For each fold, the other rows and its own."""
        masks = (self.of_row == fold for fold in range(len(self.counts)))
        return [(self.sample.take(~own), self.sample.take(own)) for own in masks]

    def group(self, features: tuple[int, ...], used: bool = True) -> Group:
        """Count a group. A lone feature that is not `used` gets one table for all classes."""
        columns, sizes = self.sample.codes, self.sample.sizes[list(features)].astype(np.int64)
        radices = sizes + 1  # a gap is the last digit
        strides = radices.cumprod() // radices
        keys = np.zeros(self.sample.n_rows, np.int64)
        for feature, radix, stride in zip(features, radices, strides, strict=True):
            stored = slice(*columns.indptr[feature : feature + 2])
            keys[columns.indices[stored]] += columns.data[stored] % radix * stride
        rows = np.flatnonzero(keys != 0).astype(np.int32)
        rows = rows[np.argsort(keys[rows])]
        seen, n_listed = np.unique(keys[rows], return_counts=True)
        seen, n_listed = np.append(0, seen), np.append(0, n_listed)
        digits = seen[:, None] // strides % radices
        codes = np.where(digits == sizes, GAP, digits)

        states = np.repeat(np.arange(len(seen)), n_listed)
        cells = states * self.counts.size + self._fold_and_class[rows]
        counts = np.bincount(cells, minlength=len(seen) * self.counts.size).astype(float)
        counts = counts.reshape(len(seen), *self.counts.shape)
        counts[0] = self.counts - counts.sum(axis=0)
        log_probs = np.zeros_like(counts)
        no_parents, unused = np.zeros(len(seen), np.int64), NO_MEMBER if used else 0
        add_log_probs(no_parents, codes, sizes, unused, counts, self.alpha, log_probs)
        return Group(features, codes, rows, n_listed, counts, log_probs)


@kernel
def add_log_probs(
    contexts: np.ndarray,
    codes: np.ndarray,
    sizes: np.ndarray,
    unused: int,
    counts: np.ndarray,
    alpha: float,
    log_probs: np.ndarray,
) -> None:
    """Add log P(members | context, class), learned on the other folds, to each cell of a table.

    A cell has a context (the state of some parents, or `GAP`), its members' `codes`, and `counts`
    (cells, folds, classes). The member at place `unused` depends on nothing, and nothing on it.
    A gap is skipped, and the members after it depend on the class alone.
    """
    n_cells, n_folds, n_classes = counts.shape
    for member in range(len(sizes)):
        size = sizes[member]
        # One array sums the cells: in all, by value, by context, and by context and value.
        first_context = 1 + size
        first_joint = first_context + n_cells
        joints = contexts if member == unused else _refine(contexts, codes[:, member], size)
        sums = np.zeros((first_joint + n_cells, n_folds, n_classes))
        for cell in range(n_cells):
            if codes[cell, member] != GAP:
                _add_other_folds(counts, cell, sums, 0, 1 + codes[cell, member])
                if joints[cell] != GAP:
                    context, joint = first_context + contexts[cell], first_joint + joints[cell]
                    _add_other_folds(counts, cell, sums, context, joint)
        if member == unused:
            for row in range(first_context):
                for fold in range(n_folds):
                    pooled = 0.0
                    for c in range(n_classes):
                        pooled += sums[row, fold, c]
                    for c in range(n_classes):
                        sums[row, fold, c] = pooled
        for cell in range(n_cells):
            if codes[cell, member] != GAP:
                whole, part = first_context + contexts[cell], first_joint + joints[cell]
                if member == unused or joints[cell] == GAP:
                    whole, part = 0, 1 + codes[cell, member]
                for fold in range(n_folds):
                    for c in range(n_classes):
                        share = (sums[part, fold, c] + alpha) / (
                            sums[whole, fold, c] + size * alpha
                        )
                        log_probs[cell, fold, c] += np.log(share)
        contexts = joints


@kernel
def _refine(contexts: np.ndarray, codes: np.ndarray, size: int) -> np.ndarray:
    """Number the combinations of context and code that occur; one with a gap is `GAP`."""
    numbers, joints = np.full(len(contexts) * size, GAP), np.full(len(contexts), GAP)
    for cell in range(len(contexts)):
        if contexts[cell] != GAP and codes[cell] != GAP:
            key = contexts[cell] * size + codes[cell]
            if numbers[key] == GAP:
                numbers[key] = cell
            joints[cell] = numbers[key]
    return joints


@kernel
def _add_other_folds(
    counts: np.ndarray, cell: int, sums: np.ndarray, whole: int, part: int
) -> None:
    for c in range(counts.shape[2]):
        total = 0.0
        for fold in range(counts.shape[1]):
            total += counts[cell, fold, c]
        for fold in range(counts.shape[1]):
            sums[whole, fold, c] += total - counts[cell, fold, c]
            sums[part, fold, c] += total - counts[cell, fold, c]
