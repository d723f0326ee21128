"""Any discrete table as yes-or-no columns, which is what the pair test compares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from bnlab.classifiers.encoding import Encoding
from bnlab.classifiers.inputs import compact
from bnlab.common.errors import BnlabError

MAX_INDICATORS = 10_000
# With fewer words, a row's sum is mostly the pair under test, and no measure of a post's length.
FEWEST_WORDS_FOR_LENGTH = 6


@dataclass(frozen=True)
class Indicators:
    """`present` (rows x indicators, 0 or 1), and the feature and value that each stands for."""

    present: sparse.csc_array
    features: np.ndarray  # ascending
    values: list[Any]
    are_words: bool  # one indicator a feature, and rows that differ in length

    @property
    def measure_length(self) -> bool:
        return self.are_words and len(self.features) >= FEWEST_WORDS_FOR_LENGTH

    def with_words(self, counts: Any) -> "Indicators":
        """These, and after them a word for each column of `counts`."""
        joined = sparse.hstack([self.present, sparse.csc_array(counts > 0)], format="csc")
        present = compact(joined.data, joined.indices, joined.indptr, joined.shape[0])
        added = self.features[-1] + 1 + np.arange(counts.shape[1])
        values = self.values + [1] * len(added)
        return Indicators(present, np.append(self.features, added), values, self.are_words)


def indicators_of(encoding: Encoding, codes: sparse.csc_array) -> Indicators:
    """Words give one indicator each: present. Other features give one for each value.

    A table holds words if no column has over two values, or if it is counts that are mostly zero.
    A missing value indicates nothing.
    """
    n_rows, n_features = codes.shape
    are_counts = not encoding.labels and encoding.levels.min() >= 0
    commonest = encoding.levels[encoding.starts[:-1]]
    zeros = np.where(commonest == 0, n_rows - np.diff(codes.indptr), 0).sum()
    are_words = encoding.sizes.max() <= 2 or (are_counts and zeros > n_rows * n_features / 2)
    if not are_words and encoding.sizes.sum() > MAX_INDICATORS:
        raise BnlabError(
            f"The pair test takes at most {MAX_INDICATORS:,} values over all columns, but X has "
            f"{encoding.sizes.sum():,}. Drop identifiers, and bin numbers with MDLDiscretizer."
        )
    rows, features, values = [], [], []
    for feature, size in enumerate(encoding.sizes.tolist()):
        levels = encoding.levels[encoding.starts[feature] : encoding.starts[feature + 1]]
        if are_words and (0 in levels or size != 2):
            chosen = [levels != 0]
        else:  # the second of two values says nothing new
            chosen = [np.arange(size) == code for code in range(int(size == 2), size)]
        for wanted in chosen:
            rows.append(_rows_with(codes, feature, wanted))
            features.append(feature)
            values.append(encoding.values[encoding.starts[feature] + wanted.argmax()])
    starts = np.cumsum([0, *map(len, rows)])
    present = compact(np.ones(starts[-1]), np.concatenate(rows), starts, n_rows)
    return Indicators(present, np.array(features), values, bool(are_words))


def _rows_with(codes: sparse.csc_array, feature: int, wanted: np.ndarray) -> np.ndarray:
    """The rows in which a feature has a code that the mask `wanted` marks."""
    stored = slice(codes.indptr[feature], codes.indptr[feature + 1])
    rows, held = codes.indices[stored], codes.data[stored]
    hits = (held > 0) & wanted[held]
    if not wanted[0]:
        return rows[hits]
    mask = np.ones(codes.shape[0], dtype=bool)
    mask[rows] = hits
    return np.flatnonzero(mask)
