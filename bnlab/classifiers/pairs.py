"""Testing every pair of words, correcting for that search, and asking who uses each pair."""

import copy
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.classifiers.chance import Strata, deviates, membership, p_values
from bnlab.classifiers.encoding import Encoding
from bnlab.classifiers.indicators import Indicators, indicators_of
from bnlab.classifiers.inputs import compact
from bnlab.classifiers.sample import Sample
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import in_threads, kernel

# Stricter than the usual 5%: a forest keeps one of a tight group's many true pairs, but nearly
# every false one, so the share of false edges is several times that of false pairs.
FALSE_DISCOVERY_RATE = 0.01
FEWEST_AUTHORS = 5
LARGEST_SHARE = 0.5

# Pairs under this z (p = 0.13) rank as p = 1, so that a search of millions need not keep them.
_WORTH_RANKING = 1.5
_WORTH_RETESTING = 2.5  # no weaker pair can pass
_PAIRS_PER_BLOCK = 500_000


def author_codes(authors: Any, n_rows: int) -> np.ndarray | None:
    """A number for each row's author. Rows with none count as one author, to be safe."""
    if authors is None:
        return None
    if np.shape(authors) != (n_rows,):
        raise BnlabError(
            f"X has {n_rows} rows but authors has shape {np.shape(authors)}. "
            "Give one author for each row, or leave authors out."
        )
    return pd.factorize(pd.Series(authors), use_na_sentinel=False)[0]


class PairTest:
    """The test of `chance` on one table. `first` and `second` are int64 arrays of indicators.

    Parameters
    ----------
    y, authors : a number from 0 for each row.
    """

    def __init__(self, indicators: Indicators, y: np.ndarray, authors: np.ndarray | None) -> None:
        self.indicators, self.y, self.authors = indicators, y, authors
        by_length = indicators.are_words and indicators.measure_length
        self.strata = Strata(indicators.present, y, indicators.is_word & by_length)

    def suited_to(self, first: np.ndarray, second: np.ndarray) -> Iterator[tuple[np.ndarray, Self]]:
        """Sort pairs by the test that is right for them: their positions, and that test.

        It is this one, except for two words among other columns, which length bears on, and for
        columns with gaps. Those are compared where both are known, or shared gaps would link them.
        """
        indicators = self.indicators
        mixed = indicators.measure_length and not indicators.are_words
        if not (len(first) and (mixed or indicators.gaps)):
            yield np.arange(len(first)), self
            return
        lengthwise = mixed & indicators.is_word[first] & indicators.is_word[second]
        owners = np.full(indicators.features[-1] + 1, -1)  # the first feature with the same gaps
        seen: dict[bytes, int] = {}
        for feature, rows in indicators.gaps.items():
            owners[feature] = seen.setdefault(rows.tobytes(), feature)
        ends = indicators.features[[first, second]]
        kinds = pd.Series(first).groupby([lengthwise, *np.sort(owners[ends], axis=0)]).indices
        for (by_length, *gappy), places in kinds.items():
            strata = self._strata_by_length if by_length else self.strata
            if lacking := [indicators.gaps[feature] for feature in gappy if feature >= 0]:
                wanted = np.flatnonzero(np.isin(indicators.features, ends[:, places]))
                strata = strata.without(np.concatenate(lacking), indicators.present, wanted)
            test = self if strata is self.strata else copy.copy(self)
            test.strata = strata
            yield places, test

    @property
    def n_searched(self) -> int:
        """How many pairs the correction is over: all but those of one feature's own values."""
        per_feature = np.bincount(self.indicators.features)
        return int(per_feature.sum() ** 2 - (per_feature**2).sum()) // 2

    @property
    def units(self) -> np.ndarray:
        """What is independent, as a number for each row: its author or, with none, itself."""
        return np.arange(len(self.y)) if self.authors is None else self.authors

    def joint(self, first: np.ndarray, second: np.ndarray) -> sparse.csc_array:
        """Rows x pairs: 1 where a row holds both."""
        present = self.indicators.present
        rows, starts = _shared_rows(present.indices, present.indptr, first, second)
        return compact(np.ones(len(rows)), rows, starts, present.shape[0])

    def z(self, first: np.ndarray, second: np.ndarray, together: np.ndarray) -> np.ndarray:
        """Each pair's normal deviate: above 0 where the two attract, below where they avoid."""
        return deviates(self.strata.chance, first, second, together, 0.0)

    def z_given(self, first: np.ndarray, second: np.ndarray, together: np.ndarray) -> np.ndarray:
        """`z` from the comparison given class and length alone, which is not enough to pass."""
        chance = self.strata.chance
        return deviates(chance._replace(bounds=chance.bounds[:2]), first, second, together, 0.0)

    def q(self, z: np.ndarray) -> np.ndarray:
        """The false discovery rate (Benjamini and Hochberg) of accepting all pairs this strong."""
        ranked, least_q = self._ranking
        p = p_values(z)
        rank = np.searchsorted(ranked, p, side="right")
        return np.minimum(p * max(self.n_searched, 1) / np.maximum(rank, 1), least_q[rank])

    def passes(self, z: np.ndarray) -> np.ndarray:
        return self.q(z) <= FALSE_DISCOVERY_RATE

    def spread(self, uses: sparse.csc_array) -> tuple[np.ndarray, np.ndarray]:
        """For each column of `uses`: how many authors hold it, and the largest one's share."""
        assert self.authors is not None
        by_author = membership(self.authors, self.authors.max() + 1) @ uses
        largest = by_author.max(axis=0).toarray()
        return np.diff(by_author.indptr), largest / np.maximum(np.diff(uses.indptr), 1)

    def widely_used(self, first: np.ndarray, second: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Whether enough authors use each pair or, for words that avoid each other, each word."""
        if self.authors is None or not len(z):
            return np.ones(len(z), dtype=bool)
        wide = self._wide(self.joint(first, second))
        if (avoid := z < 0).any():
            each_word = self._wide(self.indicators.present)
            wide[avoid] = each_word[first[avoid]] & each_word[second[avoid]]
        return wide

    def significant(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`first`, `second` and z of the pairs that pass the test, whoever uses them."""
        first, second, z = self._candidates
        passed = self.passes(z)
        return first[passed], second[passed], z[passed]

    def supported(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The `significant` pairs that are also widely used."""
        first, second, z = self.significant()
        wide = self.widely_used(first, second, z)
        return first[wide], second[wide], z[wide]

    def _wide(self, uses: sparse.csc_array) -> np.ndarray:
        n_authors, largest_share = self.spread(uses)
        return (n_authors >= FEWEST_AUTHORS) & (largest_share <= LARGEST_SHARE)

    @cached_property
    def _strata_by_length(self) -> Strata:
        return Strata(self.indicators.present, self.y, self.indicators.is_word)

    @cached_property
    def _candidates(self) -> tuple[np.ndarray, ...]:
        present, features = self.indicators.present, self.indicators.features
        by_row, step = present.tocsr(), max(_PAIRS_PER_BLOCK // len(features), 1)

        def search(start: int) -> tuple[np.ndarray, ...]:
            block = slice(start, start + step)
            counts = (present[:, block].T @ by_row).toarray()
            later = np.flatnonzero(features[block, None] < features)
            first, second = np.divmod(later + start * len(features), len(features))
            z = deviates(self.strata.chance, first, second, counts.take(later), _WORTH_RANKING)
            kept = np.flatnonzero(z)
            return first[kept], second[kept], counts.take(later[kept]), z[kept]

        blocks = in_threads(search, range(0, len(features), step))
        first, second, together, z = map(np.concatenate, zip(*blocks, strict=True))
        strong = np.flatnonzero(np.abs(z) > _WORTH_RETESTING)
        for places, test in self.suited_to(first[strong], second[strong]):
            if test is not self:
                own = strong[places]
                z[own] = test.z(first[own], second[own], together[own])
        return first, second, z

    @cached_property
    def _ranking(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted p-values, and the least q from each rank on."""
        ranked = np.sort(p_values(self._candidates[2]))
        q = np.append(ranked * self.n_searched / np.arange(1, len(ranked) + 1), 1.0)
        return ranked, np.minimum.accumulate(q[::-1])[::-1]


def supported_strengths(encoding: Encoding, sample: Sample, authors: Any = None) -> np.ndarray:
    """Features x features: the size of z where a pair is supported, and -inf elsewhere."""
    indicators = indicators_of(encoding, sample.codes)
    test = PairTest(indicators, sample.y, author_codes(authors, sample.n_rows))
    first, second, z = test.supported()
    strengths = np.full((sample.n_features, sample.n_features), -np.inf)
    for pair in (first, second), (second, first):
        np.maximum.at(strengths, tuple(indicators.features[side] for side in pair), np.abs(z))
    return strengths


@kernel
def _shared_rows(
    rows: np.ndarray, starts: np.ndarray, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that each pair of sorted columns shares, end to end, and where each pair's start."""
    shared = np.empty(1024, np.int32)
    pair_starts = np.zeros(len(first) + 1, np.int64)
    end = 0
    for pair in range(len(first)):
        a, a_end = starts[first[pair]], starts[first[pair] + 1]
        b, b_end = starts[second[pair]], starts[second[pair] + 1]
        while len(shared) <= end + a_end - a:
            shared = np.concatenate((shared, shared))
        while a < a_end and b < b_end:
            row_a, row_b = rows[a], rows[b]
            shared[end] = row_a
            end += row_a == row_b
            a += row_a <= row_b
            b += row_b <= row_a
        pair_starts[pair + 1] = end
    return shared[:end], pair_starts
