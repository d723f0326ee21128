"""An evolution strategy over the weights from which a spanning tree is grown."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from bnlab.classifiers.gaussian import add_gaussian_steps
from bnlab.classifiers.spanning import grow_tree
from bnlab.common.kernels import kernel
from bnlab.common.tasks import thread_count

_FORBIDDEN = np.float32(-np.inf).view(np.int32)


class Generation(NamedTuple):
    """The trees born in one generation, (trees, features) of parents, and their fitness."""

    trees: np.ndarray
    fitness: np.ndarray


def evolve(
    founders: np.ndarray,
    fitness_of: Callable[[np.ndarray], np.ndarray],
    *,
    n_features: int,
    root: int,
    lam: int,
    sigma: float,
    parents_survive: bool,
    random: np.random.RandomState,
) -> Generator[Generation, None, None]:
    """Yield the founders' generation, then each one after it, without end.

    `founders` is (mu, pairs): weights in the order of `np.tril_indices(n_features, -1)`.
    `fitness_of` maps trees to numbers to maximise, and is called from several threads.
    Each child has a random stream of its own, so the number of threads changes nothing.
    """
    mu, n_pairs = founders.shape
    # Individuals keep their place for life, and children are born into the places of the dead.
    weights = np.zeros((mu + lam, n_pairs + n_pairs % 2), np.float32)
    weights[:mu, :n_pairs] = founders
    trees, fitness = np.empty((mu + lam, n_features), np.int32), np.empty(mu + lam)
    parents, children = np.arange(mu), np.arange(mu, mu + lam)
    _grow_trees(weights, parents, root, trees)
    fitness[parents] = fitness_of(trees[parents])
    yield Generation(trees[parents], fitness[parents])

    def raise_children(places: np.ndarray, sources: np.ndarray, streams: np.ndarray) -> None:
        _mutate(weights, places, sources, streams, sigma)
        _grow_trees(weights, places, root, trees)
        fitness[places] = fitness_of(trees[places])

    parents = parents[np.argsort(-fitness[parents], kind="stable")]
    n_threads, turns = min(thread_count(), lam), np.arange(lam) % mu
    shares = [slice(lam * k // n_threads, lam * (k + 1) // n_threads) for k in range(n_threads)]
    # One pool serves the whole run: a generation is over in the time that starting one takes.
    with ThreadPoolExecutor(n_threads) as pool:
        while True:
            births = children, parents[turns], random.randint(2**63, size=lam, dtype=np.int64)
            own, *others = ([column[share] for column in births] for share in shares)
            running = [pool.submit(raise_children, *other) for other in others]
            raise_children(*own)
            for future in running:
                future.result()
            yield Generation(trees[children], fitness[children])

            if not parents_survive:
                fitness[parents] = -np.inf
            # A child that ties with a parent replaces it, so that the search can cross a plateau.
            everyone = np.concatenate([children, parents])
            ranked = everyone[np.argsort(-fitness[everyone], kind="stable")]
            parents, children = ranked[:mu], ranked[mu:]


@kernel
def _mutate(
    weights: np.ndarray, places: np.ndarray, sources: np.ndarray, streams: np.ndarray, sigma: float
) -> None:
    for k in range(len(places)):
        add_gaussian_steps(weights[sources[k]], sigma, streams[k], weights[places[k]])


@kernel
def _grow_trees(weights: np.ndarray, places: np.ndarray, root: int, trees: np.ndarray) -> None:
    n_features = trees.shape[1]
    square = np.zeros((n_features, n_features), np.int32)
    for place in places:
        bits = weights[place].view(np.int32)
        for i in range(n_features):
            row = bits[i * (i - 1) // 2 :]
            for j in range(i):
                square[i, j] = row[j]
            for j in range(i):
                square[j, i] = row[j]
        grow_tree(square, _FORBIDDEN, root, trees[place])
