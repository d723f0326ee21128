"""Naive Bayes for continuous columns, by kernel density estimates (John and Langley 1995)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import ndtr, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bnlab.classifiers.inputs import as_numbers, as_table, label_columns
from bnlab.classifiers.sample import encode_labels, require_same_rows
from bnlab.common.errors import BnlabError

_LEAST_PROBABILITY = 1e-75
_BLOCK = 256  # values looked up at once, which bounds the memory


class KernelNaiveBayes(ClassifierMixin, BaseEstimator):
    """Weka's NaiveBayes with its kernel estimator, the second paper's baseline for TF-IDF columns.

    Each column's values are rounded to the mean gap between them. A class's density is a Gaussian
    on each of its values, as wide as their range over the square root of their number. A missing
    value is left out.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the numbers X (rows x features) and the classes y."""
        numbers = self._numbers(X, reset=True)
        self.classes_, labels = encode_labels(y)
        require_same_rows(numbers.shape[0], labels)
        sizes = np.bincount(labels)
        self.log_prior_ = np.log((sizes + 1) / (sizes + 1).sum())
        self.densities_ = [
            _Density.of(values, labels[rows], sizes) for rows, values in _columns(numbers)
        ]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """P(class | row), of shape (rows, classes), in the order of `classes_`."""
        check_is_fitted(self)
        numbers = self._numbers(X, reset=False)
        all_zero, scores = self.log_prior_.copy(), np.zeros((numbers.shape[0], len(self.classes_)))
        for density, (rows, values) in zip(self.densities_, _columns(numbers), strict=True):
            terms = density.log_probability(np.append(values, 0))
            all_zero += terms[-1]
            scores[rows] += terms[:-1] - terms[-1]
        return softmax(all_zero + scores, axis=1)

    def _numbers(self, X: Any, reset: bool) -> sparse.csc_array:
        table = as_table(X)
        if label_columns(table):
            raise BnlabError("KernelNaiveBayes takes numbers. For categories, use NaiveBayes.")
        validate_data(self, table, reset=reset, skip_check_array=True)
        return as_numbers(table, {})

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


@dataclass(frozen=True)
class _Density:
    """One column's kernels."""

    precision: float
    centres: np.ndarray  # (kernels,)
    shares: np.ndarray  # (kernels, classes)
    widths: np.ndarray  # (classes,)

    @classmethod
    def of(cls, stored: np.ndarray, labels: np.ndarray, class_sizes: np.ndarray) -> Self:
        k = len(class_sizes)
        known = ~np.isnan(stored)
        values, places = np.unique(np.append(stored[known], 0), return_inverse=True)
        counts = np.bincount(places[:-1] * k + labels[known], minlength=len(values) * k)
        counts = counts.reshape(-1, k)
        counts[places[-1]] += class_sizes - np.bincount(labels, minlength=k)
        seen = values[counts.any(axis=1)]
        precision = np.ptp(seen) / (len(seen) - 1) if len(seen) > 1 else 0.01
        centres = np.rint(values / precision) * precision
        totals = np.maximum(counts.sum(axis=0), 1)
        ranges = [np.ptp(centres[held]) if held.any() else 0 for held in counts.T > 0]
        widths = np.maximum(ranges / np.sqrt(totals), precision / 6)
        return cls(precision, centres, counts / totals, widths)

    def log_probability(self, values: np.ndarray) -> np.ndarray:
        """Of falling within half the precision of each value, (values, classes). 0 for NaN."""
        distinct, places = np.unique(values, return_inverse=True)
        blocks = []
        for first in range(0, len(distinct), _BLOCK):
            # On the lower tail, where ndtr keeps its precision.
            gaps = -abs(distinct[first : first + _BLOCK, None] - self.centres)[:, :, None]
            upper, lower = (ndtr((gaps + s * self.precision) / self.widths) for s in (0.5, -0.5))
            blocks.append(((upper - lower) * self.shares).sum(axis=1))
        return np.nan_to_num(np.log(np.maximum(np.vstack(blocks), _LEAST_PROBABILITY)))[places]


def _columns(numbers: sparse.csc_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    ends = numbers.indptr[1:-1]
    return zip(np.split(numbers.indices, ends), np.split(numbers.data, ends), strict=True)
