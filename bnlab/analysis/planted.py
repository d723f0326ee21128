"""Simulated posts whose word links are known, to check what a learner recovers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.common.errors import BnlabError


@dataclass(frozen=True)
class Planted:
    """Simulated posts: `X` (posts x words, sparse), classes `y`, and the true `edges`."""

    X: pd.DataFrame
    y: pd.Series
    edges: list[tuple[str, str]]

    def precision_and_recall(self, edges: Iterable[tuple[str, str]]) -> tuple[float, float]:
        """The share of `edges` that are true (NaN if none), and of true edges among them."""
        found, true = set(map(frozenset, edges)), set(map(frozenset, self.edges))
        hits = len(found & true)
        return hits / len(found) if found else np.nan, hits / len(true) if true else np.nan


def plant_tree(
    n_posts: int = 12_000,
    n_words: int = 133,
    *,
    n_links: int | None = None,
    n_classes: int = 2,
    length_spread: float = 0.0,
    seed: int = 0,
) -> Planted:
    """Draw posts from a random tree-augmented network.

    Word rates fall with rank as in tweets, from 15% of posts to about 1%, and differ by class. A
    parent multiplies its child's rate by 2 to 12, and by a little more or less in each class.

    Parameters
    ----------
    n_links : the default joins all words in one tree; fewer give a forest, and 0 independent words.
    length_spread : standard deviation of the log of a post's length, which scales all its rates.
    """
    n_links = n_words - 1 if n_links is None else n_links
    if not 0 <= n_links < n_words:
        raise BnlabError(f"{n_words} words hold 0 to {n_words - 1} links, not {n_links}.")
    random = np.random.default_rng(seed)
    shares = 0.5 ** np.arange(n_classes)
    y = random.choice(n_classes, n_posts, p=shares / shares.sum())
    lengths = random.lognormal(0, length_spread, n_posts)
    rates = 0.15 / np.arange(1, n_words + 1)[:, None] ** 0.6
    rates = rates * random.lognormal(0, 0.5, (n_words, n_classes))
    lifts = np.exp(random.uniform(np.log(2), np.log(12), (n_words, 1)))
    lifts = lifts * random.lognormal(0, 0.3, (n_words, n_classes))
    children = random.choice(np.arange(1, n_words), n_links, replace=False)
    parents = {child: random.integers(child) for child in np.sort(children)}

    posts_with: list[np.ndarray] = []
    for word in range(n_words):
        rate = rates[word, y] * lengths
        if word in parents:
            with_parent = posts_with[parents[word]]
            rate[with_parent] *= lifts[word, y[with_parent]]
        posts_with.append(np.flatnonzero(random.exponential(size=n_posts) < rate))

    rows, starts = np.concatenate(posts_with), np.cumsum([0, *map(len, posts_with)])
    matrix = sparse.csc_array((np.ones(len(rows), np.int8), rows, starts), (n_posts, n_words))
    words = [f"w{word}" for word in range(n_words)]
    return Planted(
        pd.DataFrame.sparse.from_spmatrix(matrix, columns=words),
        pd.Series(y, name="label"),
        [(words[parent], words[child]) for child, parent in parents.items()],
    )
