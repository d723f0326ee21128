"""How often a link passes the test again when the authors are drawn anew."""

import numpy as np
from scipy import sparse, special

from bnlab.classifiers.chance import Chance, deviates, membership
from bnlab.classifiers.pairs import FALSE_DISCOVERY_RATE, PairTest
from bnlab.common.tasks import run_tasks

N_RESAMPLES = 100
# Beyond this many, authors or posts are dealt into random lots, which vary as much as they do.
_MOST_LOTS = 200
_PAIRS_PER_TASK = 20_000


def passing_z(test: PairTest) -> float:
    """The z that one more pair would need to pass the corrected test."""
    rank = len(test.significant()[0]) + 1
    return float(-special.ndtri(FALSE_DISCOVERY_RATE * rank / max(test.n_searched, rank) / 2))


def return_rates(
    test: PairTest, first: np.ndarray, second: np.ndarray, signs: np.ndarray, bar: float, seed: int
) -> np.ndarray:
    """For each pair, the share of bootstrap resamples in which its z passes `bar` with its sign.

    Authors are drawn with replacement, each with all their posts; without authors, posts are.
    """
    random = np.random.default_rng(seed)
    units = test.units
    n_lots = min(units.max() + 1, _MOST_LOTS)
    lots = random.permutation(units.max() + 1)[units] % n_lots
    draws = random.multinomial(n_lots, np.full(n_lots, 1 / n_lots), N_RESAMPLES).astype(float)

    words, positions = np.unique([first, second], return_inverse=True)
    chances = _resampled_chances(test, words, lots, draws)
    by_lot = membership(lots, n_lots) @ test.joint(first, second)
    parts = (slice(at, at + _PAIRS_PER_TASK) for at in range(0, len(first), _PAIRS_PER_TASK))
    tasks = [
        (chances, draws, by_lot[:, part], *positions.reshape(2, -1)[:, part], signs[part], bar)
        for part in parts
    ]
    return np.concatenate([[], *run_tasks(_count_returns, tasks, "Resampling")]) / N_RESAMPLES


def _resampled_chances(
    test: PairTest, words: np.ndarray, lots: np.ndarray, draws: np.ndarray
) -> list[Chance]:
    strata, n_lots = test.strata, draws.shape[1]
    cells = membership(lots * strata.n_cells + strata.cells, n_lots * strata.n_cells)
    sizes = draws @ cells.sum(axis=1).reshape(n_lots, -1)
    by_lot = (cells @ test.indicators.present[:, words]).reshape(
        n_lots, strata.n_cells * len(words)
    )
    counts = (draws @ by_lot).reshape(len(draws), strata.n_cells, len(words))
    return list(map(strata.chance_from, sizes, counts))


def _count_returns(
    chances: list[Chance],
    draws: np.ndarray,
    by_lot: sparse.csc_array,
    first: np.ndarray,
    second: np.ndarray,
    signs: np.ndarray,
    bar: float,
) -> np.ndarray:
    returns = np.zeros(len(first))
    for chance, together in zip(chances, np.ascontiguousarray(draws @ by_lot), strict=True):
        returns += deviates(chance, first, second, together, bar) * signs > 0
    return returns
