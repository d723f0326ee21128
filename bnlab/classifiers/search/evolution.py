"""An evolution strategy over the weights from which a spanning tree is grown."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from bnlab.classifiers.search.gaussian import add_gaussian_steps
from bnlab.classifiers.spanning import grow_tree
from bnlab.common.kernels import kernel
from bnlab.common.tasks import thread_count

MOST_THREADS = 4  # a generation is too short to pay for waking more
REMEMBERED_TREES = 5_000
_FORBIDDEN = np.float32(-np.inf).view(np.int32)

# The loss of some trees on the kth of n shares of the rows, given `(k, n)`. Shares add up.
Loss = Callable[[np.ndarray, tuple[int, int]], np.ndarray]


def evolve(
    founders: np.ndarray,
    loss_of: Loss,
    *,
    n_features: int,
    root: int,
    lam: int,
    sigma: float,
    parents_survive: bool,
    random: np.random.RandomState,
) -> Generator[tuple[np.ndarray, np.ndarray], None, None]:
    """Yield the trees and losses of the founders, then of each generation's children, without end.

    `founders` is (mu, pairs): weights in the order of `np.tril_indices(n_features, -1)`. Trees are
    (trees, features) of parents. Each child has a random stream of its own, so with losses that
    are whole numbers, the number of threads changes nothing.
    """
    mu, n_pairs = founders.shape
    # Individuals keep their place for life, and children are born into the places of the dead.
    weights = np.zeros((mu + lam, n_pairs + n_pairs % 2), np.float32)
    weights[:mu, :n_pairs] = founders
    trees, losses = np.empty((mu + lam, n_features), np.int32), np.full(mu + lam, np.inf)
    newborn, parents = np.arange(mu), np.arange(mu, mu + lam)
    for founder in newborn:
        _grow_from_pairs(weights[founder], root, trees[founder])

    with _team() as in_shares:
        losses_of = _remembering(lambda unseen: sum(in_shares(partial(loss_of, unseen))))
        while True:
            losses[newborn] = losses_of(trees[newborn])
            yield trees[newborn], losses[newborn]

            if not parents_survive:
                losses[parents] = np.inf
            # A child that ties with a parent replaces it, so that the search can cross a plateau.
            everyone = np.concatenate([newborn, parents])
            ranked = everyone[np.argsort(losses[everyone], kind="stable")]
            parents, newborn = ranked[:mu], ranked[mu:]
            streams = random.randint(2**63, size=lam, dtype=np.int64)
            births = np.column_stack([newborn, parents[np.arange(lam) % mu], streams])
            in_shares(partial(_breed, weights, births, sigma, root, trees))


def _remembering(score: Callable[[np.ndarray], Any]) -> Callable[[np.ndarray], list[float]]:
    """Score each distinct tree once. On a few dozen features, most children's trees are repeats."""
    known: dict[bytes, float] = {}

    def look_up(trees: np.ndarray) -> list[float]:
        if len(known) > REMEMBERED_TREES:
            known.clear()
        keys = [tree.tobytes() for tree in trees]
        unseen = {key: place for place, key in enumerate(keys) if key not in known}
        if unseen:
            known.update(zip(unseen, score(trees[list(unseen.values())]), strict=True))
        return [known[key] for key in keys]

    return look_up


@contextmanager
def _team() -> Iterator[Callable[[Callable[[tuple[int, int]], Any]], list[Any]]]:
    """Give a function that runs `job((k, n))` on each of n threads, the caller's among them.

    The threads last for the whole run: starting them takes as long as a generation.
    """
    n = min(thread_count(), MOST_THREADS)
    with ThreadPoolExecutor(n) as pool:

        def in_shares(job: Callable[[tuple[int, int]], Any]) -> list[Any]:
            others = {k: pool.submit(job, (k, n)) for k in range(1, n)}
            own = job((0, n))
            # On busy cores, doing a share that has not begun is quicker than waiting for it.
            return [own, *(job((k, n)) if o.cancel() else o.result() for k, o in others.items())]

        yield in_shares


@kernel
def _breed(
    weights: np.ndarray,
    births: np.ndarray,
    sigma: float,
    root: int,
    trees: np.ndarray,
    share: tuple[int, int],
) -> None:
    """Each row of `births` is a child's place, its parent's place, and its random stream."""
    for birth in range(share[0], len(births), share[1]):
        child, parent, stream = births[birth, 0], births[birth, 1], births[birth, 2]
        add_gaussian_steps(weights[parent], sigma, stream, weights[child])
        _grow_from_pairs(weights[child], root, trees[child])


@kernel
def _grow_from_pairs(weights: np.ndarray, root: int, tree: np.ndarray) -> None:
    bits, square = weights.view(np.int32), np.empty((len(tree), len(tree)), np.int32)
    for i in range(len(tree)):
        row = bits[i * (i - 1) // 2 :]
        square[i, i] = _FORBIDDEN
        for j in range(i):
            square[i, j] = row[j]
    for i in range(len(tree)):
        for j in range(np.uint64(i + 1), np.uint64(len(tree))):
            square[i, j] = square[j, i]
    grow_tree(square, _FORBIDDEN, root, tree)
