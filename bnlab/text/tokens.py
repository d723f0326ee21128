"""The tokens of many posts as arrays of numbers, so that work is done once for each word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.common.folding import fold

LINK, HASHTAG, MENTION, NUMBER, WORD, SYMBOL = range(6)


def strings(values: Iterable[str]) -> np.ndarray:
    """An array of Python strings. NumPy's own would pad each to the length of the longest."""
    return np.fromiter(values, dtype=object)


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """Post `i` reads `words[ids[starts[i] : starts[i + 1]]]`.

    Attributes
    ----------
    words : (n_distinct,) strings. Some may no longer occur.
    kinds : (n_distinct,) LINK, HASHTAG, MENTION, NUMBER, WORD or SYMBOL.
    ids : (n_tokens,) int32.
    starts : (n_posts + 1,) int64.
    """

    words: np.ndarray
    kinds: np.ndarray
    ids: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def keys(self) -> np.ndarray:
        """`words` without case or accents."""
        return strings(map(fold, self.words))

    def among(self, keys: frozenset[str]) -> np.ndarray:
        """Which of `words` are, once folded, in `keys`."""
        return np.fromiter((key in keys for key in self.keys), bool, len(self.words))

    def totals(self) -> np.ndarray:
        """How often each of `words` occurs."""
        totals = np.zeros(len(self.words), np.int64)
        np.add.at(totals, self.ids, 1)  # bincount would copy the ids at twice their size
        return totals

    def per_post(self, marked: np.ndarray) -> np.ndarray:
        """How many tokens of each post are marked. `marked` has a flag for each of `ids`."""
        return np.diff(np.searchsorted(np.flatnonzero(marked), self.starts))

    def without(self, unwanted: np.ndarray) -> Self:
        """The same posts without some words. `unwanted` has a flag for each of `words`."""
        gone = unwanted[self.ids]
        starts = self.starts - np.append(0, self.per_post(gone).cumsum())
        return self._with(self.ids[~gone], starts)

    def posts(self, wanted: np.ndarray) -> Self:
        """Only some posts. `wanted` has a flag for each."""
        lengths = np.diff(self.starts)
        ids = self.ids[np.repeat(wanted, lengths)]
        return self._with(ids, np.append(0, lengths[wanted].cumsum()))

    def renamed(self, new_words: np.ndarray) -> Self:
        """The same posts with each of `words` replaced. Those that get one name become one word."""
        codes, words = pd.factorize(new_words)
        kinds = np.empty(len(words), self.kinds.dtype)
        kinds[codes] = self.kinds
        return type(self)(words, kinds, codes.astype(np.int32)[self.ids], self.starts)

    def matched(self) -> Self:
        """Merge spellings that differ in case or accents into the commonest of them.

        The words are then those that occur, in alphabetical order.
        """
        totals = self.totals()
        used = np.flatnonzero(totals)
        # A tie goes to the spelling that sorts last: lower case, then with its accents.
        ranked = sorted(
            zip(self.keys[used], totals[used].tolist(), self.words[used], used, strict=True)
        )
        commonest = np.fromiter({key: index for key, _, _, index in ranked}.values(), np.intp)
        codes = pd.Index(self.keys[commonest], object).get_indexer(pd.Index(self.keys, object))
        ids = codes.astype(np.int32)[self.ids]
        return type(self)(self.words[commonest], self.kinds[commonest], ids, self.starts)

    def count(self) -> sparse.csr_array:
        """Posts by `words`: how often each occurs in each."""
        ones = np.ones(len(self.ids), np.int32)
        # SciPy widens the column numbers to the type of the row starts.
        starts = self.starts.astype(np.int32) if len(self.ids) < 2**31 else self.starts.copy()
        matrix = sparse.csr_array((ones, self.ids.copy(), starts), (len(self), len(self.words)))
        matrix.sum_duplicates()
        return matrix

    def post(self, row: int | np.integer) -> list[str]:
        """The tokens of one post."""
        return self.words[self.ids[self.starts[row] : self.starts[row + 1]]].tolist()

    def _with(self, ids: np.ndarray, starts: np.ndarray) -> Self:
        other = type(self)(self.words, self.kinds, ids, starts)
        vars(other)["keys"] = self.keys  # the same words need no second folding
        return other
