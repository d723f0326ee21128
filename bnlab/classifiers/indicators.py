"""Any discrete table as yes-or-no columns, which is what the pair test compares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from bnlab.classifiers.encoding import GAP, Encoding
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
    is_word: np.ndarray  # by indicator. A word has one, and counts towards a post's length.
    gaps: dict[int, np.ndarray]  # the rows that lack a value, for each feature that has any

    @property
    def are_words(self) -> bool:
        return bool(self.is_word.all())

    @property
    def measure_length(self) -> bool:
        return bool(self.is_word.sum() >= FEWEST_WORDS_FOR_LENGTH)

    def with_words(self, counts: Any) -> "Indicators":
        """These, and after them a word for each column of `counts`."""
        joined = sparse.hstack([self.present, sparse.csc_array(counts > 0)], format="csc")
        present = compact(joined.data, joined.indices, joined.indptr, joined.shape[0])
        added = self.features[-1] + 1 + np.arange(counts.shape[1])
        is_word = np.append(self.is_word, np.ones(len(added), bool))
        values = self.values + [1] * len(added)
        return Indicators(present, np.append(self.features, added), values, is_word, self.gaps)


def indicators_of(encoding: Encoding, codes: sparse.csc_array) -> Indicators:
    """Words give one indicator each: present. Other features give one for each value."""
    n_rows, is_word = codes.shape[0], _find_words(encoding, codes)
    if not is_word.all() and encoding.sizes.sum() > MAX_INDICATORS:
        raise BnlabError(
            f"The pair test takes at most {MAX_INDICATORS:,} values over all columns, but X has "
            f"{encoding.sizes.sum():,}. Drop identifiers, and bin numbers with MDLDiscretizer."
        )
    rows, features, values, gaps = [], [], [], {}
    for feature, size in enumerate(encoding.sizes.tolist()):
        levels = encoding.levels[encoding.starts[feature] : encoding.starts[feature + 1]]
        if is_word[feature] and (0 in levels or size != 2):
            chosen = [levels != 0]
        else:  # the second of two values says nothing new
            chosen = [np.arange(size) == code for code in range(int(size == 2), size)]
        for wanted in chosen:
            rows.append(_rows_with(codes, feature, wanted))
            features.append(feature)
            values.append(encoding.values[encoding.starts[feature] + wanted.argmax()])
        stored = slice(codes.indptr[feature], codes.indptr[feature + 1])
        if len(lacking := codes.indices[stored][codes.data[stored] == GAP]):
            gaps[feature] = lacking
    starts = np.cumsum([0, *map(len, rows)])
    present = compact(np.ones(starts[-1]), np.concatenate(rows), starts, n_rows)
    return Indicators(present, np.array(features), values, is_word[features], gaps)


def _find_words(encoding: Encoding, codes: sparse.csc_array) -> np.ndarray:
    """Which features are words.

    All are if none has over two values, or if the table is counts that are mostly zero. Beside
    other columns, those of 0 and 1 or of mostly zero counts are, if they can measure a length.
    """
    firsts = encoding.starts[:-1]
    counts = np.minimum.reduceat(encoding.levels, firsts) >= 0
    counts[list(encoding.labels)] = False
    zeros = np.where(encoding.levels[firsts] == 0, 1 - np.diff(codes.indptr) / codes.shape[0], 0)
    if encoding.sizes.max() <= 2 or (counts.all() and zeros.mean() > 0.5):
        return np.ones(len(firsts), bool)
    words = counts & ((np.maximum.reduceat(encoding.levels, firsts) <= 1) | (zeros > 0.5))
    return words & (words.sum() >= FEWEST_WORDS_FOR_LENGTH)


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
