"""Whether two words occur together more, or less, often than chance explains.

A pair is compared with chance four times: with and without the class, and with and without post
length. It is as significant as the least significant of the four, because each has a blind spot:

- without the class, two words that one class favours look linked;
- given a class computed from the words, two independent opinion words look linked;
- without length, all words look linked, since long posts hold more of everything;
- given length, unrelated words can look linked, since the length counts the linked words too.
"""

import copy
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from bnlab.classifiers.inputs import compact
from bnlab.common.kernels import kernel

# The shortest length of each band. Bands widen, so that a long post is not alone in its own.
LENGTH_BANDS = np.array([0, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70, 110, 180, 300, 500, 1000])
# Chance given length is approximate, and enough posts make any error significant. So a pair must
# depart from it by more than this log odds ratio, which is about its excess over its variance.
NEGLIGIBLE_LOG_ODDS = 0.05


class Chance(NamedTuple):
    """How often each word occurs in each stratum of posts, for the four comparisons in turn."""

    sizes: np.ndarray  # (strata,) posts
    rates: np.ndarray  # (words, strata)
    coupling: np.ndarray  # (strata,) what length alone adds to a covariance; see `_coupling`
    bounds: np.ndarray  # (5,) where each comparison's strata start; the first has class and length


@kernel
def _moments(
    chance: Chance, first: int, second: int, start: int, stop: int
) -> tuple[float, float, float]:
    """Mean, variance and third moment of the posts with both words, in a range of strata."""
    mean = variance = third = 0.0
    for k in range(start, stop):
        a, b, size = chance.rates[first, k], chance.rates[second, k], chance.sizes[k]
        spread, skew = size * a * (1 - a) * b * (1 - b), (1 - 2 * a) * (1 - 2 * b)
        mean += max(size * a * b + chance.coupling[k] * spread, 0.0)
        spread *= max(1 + chance.coupling[k] * skew, 0.0) * size / max(size - 1, 1.0)
        variance += spread
        third += spread * skew
    return mean, variance, third


@kernel
def _deviate(excess: float, variance: float, third: float) -> float:
    """The normal deviate of a count that exceeds its mean by `excess`.

    Most pairs are expected together less than once, where excess / sd is far too bold. So a long
    tail is read from the Poisson law of the same variance and skew, by the root of its deviance.
    """
    sign = np.sign(excess)
    distance = abs(excess) - 0.5 - NEGLIGIBLE_LOG_ODDS * variance  # 0.5: counts are whole numbers
    if distance <= 0 or variance < 1e-9:
        return 0.0
    z = sign * distance / np.sqrt(variance)
    t = sign * distance * third / variance**2
    return z if t < 1e-4 else z * np.sqrt(2 * ((1 + t) * np.log1p(t) - t)) / t


@kernel
def deviates(
    chance: Chance, first: np.ndarray, second: np.ndarray, together: np.ndarray, floor: float
) -> np.ndarray:
    """Each pair's z nearest to zero; 0 if two differ in sign, or one is no larger than `floor`."""
    result = np.zeros(len(first))
    for pair in range(len(first)):
        weakest = 0.0
        for comparison in range(len(chance.bounds) - 2, -1, -1):  # most pairs fail the cheapest
            start, stop = chance.bounds[comparison], chance.bounds[comparison + 1]
            mean, variance, third = _moments(chance, first[pair], second[pair], start, stop)
            z = _deviate(together[pair] - mean, variance, third)
            if abs(z) <= floor or z * weakest < 0:
                weakest = 0.0
                break
            if weakest == 0 or abs(z) < abs(weakest):
                weakest = z
        result[pair] = weakest
    return result


@kernel
def _class_moments(
    chance: Chance, first: np.ndarray, second: np.ndarray, n_classes: int, n_bands: int
) -> np.ndarray:
    result = np.empty((2, n_classes, len(first)))
    for pair in range(len(first)):
        for c in range(n_classes):
            start = c * n_bands
            mean, variance, _ = _moments(chance, first[pair], second[pair], start, start + n_bands)
            result[0, c, pair], result[1, c, pair] = mean, variance
    return result


def p_values(z: np.ndarray) -> np.ndarray:
    """Two-sided p-values of normal deviates."""
    return 2 * special.ndtr(-np.abs(z))


def membership(codes: np.ndarray, n_codes: int) -> sparse.csc_array:
    """Shape (n_codes, rows): multiplying by it sums the rows that share a code."""
    return compact(np.ones(len(codes)), codes, np.arange(len(codes) + 1), n_codes)


def _coupling(rates: np.ndarray, length_variance: np.ndarray) -> np.ndarray:
    """By stratum, the c for which independent words have covariance c * v1 * v2, v = p(1 - p).

    Length counts the pair itself, so words compete where it is fixed and rise together where it
    varies. The covariances must add up to its variance, which gives c (after Hájek 1964).
    """
    spread = rates * (1 - rates)
    total = spread.sum(axis=0)
    products = total**2 - (spread**2).sum(axis=0)
    return (length_variance - total) / np.maximum(products, 1e-12)


class Strata:
    """Posts sorted into cells by class and length, and cells merged into strata.

    Parameters
    ----------
    present : sparse (posts, words) of 0 and 1.
    y : class codes from 0, shape (posts,).
    words : marks the columns whose sum is a post's length. With none, length is ignored.
    """

    def __init__(self, present: sparse.csc_array, y: np.ndarray, words: np.ndarray) -> None:
        self.by_length = by_length = bool(words.any())
        lengths = present @ words.astype(float)
        bands = np.searchsorted(LENGTH_BANDS, lengths, side="right") - 1
        self.n_classes, n_bands = int(y.max()) + 1, int(bands.max()) + 1
        self.cells, self.n_cells = y * n_bands + bands, self.n_classes * n_bands
        # A post with fewer than two words cannot hold a pair: given length, it tells nothing.
        each_band = np.eye(n_bands)[1:] if by_length else np.eye(1)
        comparisons = [
            np.kron(classes, band_rows)
            for band_rows in (each_band, np.ones((1, n_bands)))
            for classes in (np.eye(self.n_classes), np.ones((1, self.n_classes)))
        ]
        self._merge = np.vstack(comparisons)
        self._bounds = np.cumsum([0, *map(len, comparisons)])
        self._coupling = np.zeros(len(self._merge))

        by_cell = membership(self.cells, self.n_cells)
        self.chance = self.chance_from(by_cell.sum(axis=1), (by_cell @ present).toarray())
        if by_length:
            sums = self._merge @ (by_cell @ np.column_stack([lengths, lengths**2]))
            mean, square = sums.T / np.maximum(self.chance.sizes, 1)
            banded = slice(self._bounds[2])
            self._coupling[banded] = _coupling(self.chance.rates[words], square - mean**2)[banded]

    def without(self, rows: np.ndarray, present: sparse.csc_array, wanted: np.ndarray) -> "Strata":
        """These strata with `rows` moved to a cell that is in none, for the `wanted` columns."""
        other = copy.copy(self)
        other.cells, other.n_cells = self.cells.copy(), self.n_cells + 1
        other.cells[rows] = self.n_cells
        other._merge = np.pad(self._merge, [(0, 0), (0, 1)])
        by_cell = membership(other.cells, other.n_cells)
        counts = np.zeros((other.n_cells, present.shape[1]))
        counts[:, wanted] = (by_cell @ present[:, wanted]).toarray()
        other.chance = other.chance_from(np.bincount(other.cells, minlength=other.n_cells), counts)
        return other

    def chance_from(self, sizes: np.ndarray, counts: np.ndarray) -> Chance:
        """Chance for posts counted by cell: `sizes` (cells,) and `counts` (cells, words)."""
        sizes = self._merge @ sizes
        rates = counts.T @ self._merge.T / np.maximum(sizes, 1)
        return Chance(sizes, np.ascontiguousarray(rates), self._coupling, self._bounds)

    def expected(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Shape (2, classes, pairs): mean and variance of the posts with both, given length."""
        n_bands = self._bounds[1] // self.n_classes
        return _class_moments(self.chance, first, second, self.n_classes, n_bands)
