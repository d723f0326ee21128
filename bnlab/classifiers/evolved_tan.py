"""The (mu, lambda)-TAN of Ruz, Henríquez and Mascareño (2022)."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, Self

import numpy as np
import pandas as pd

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.network import estimate
from bnlab.classifiers.pairs import supported_strengths
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.search.evolution import Loss, evolve
from bnlab.classifiers.search.forests import ForestScorer
from bnlab.classifiers.settings import (
    random_state_of,
    require_choice,
    require_positive,
    require_whole,
)
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import Parameters
from bnlab.common.errors import BnlabError

MAX_WEIGHTS = 200_000_000  # in the whole population; they take 0.8 GB
CALLBACK_EVERY = 10  # generations
HISTORY = ["generation", "generation_mean", "generation_best", "best_so_far", "held_out"]

Callback = Callable[[pd.DataFrame], bool | None]


class EvolvedTAN(NetworkClassifier):
    """A TAN whose tree is evolved for training accuracy, on up to 2,000 features.

    An individual is a weight for each pair of features, and stands for the maximum spanning tree
    of those weights. The best tree ever seen is kept. The defaults are the published method.

    Parameters
    ----------
    mu, lam : parents, and children in each generation. Parents take turns, the fittest first.
    n_iter : generations after the founders, whose weights are uniform on [0, 1).
    sigma : standard deviation of the Gaussian step that every weight of a child takes.
    selection : "comma" picks the next parents among the children; "plus" lets parents compete too.
    pairs : "all", or "supported" to search only the pairs that `SupportedTAN` would accept, which
        gives a forest. On real tweets that is no more accurate, but its edges are not noise.
    root : as in `TAN`.
    random_state : the seed, which gives the same tree on any number of threads. It is fixed by
        default so that a result can be repeated; other seeds give very different edges.
    alpha, parameters : see `NetworkClassifier`. The search always uses smoothed counts.

    Attributes
    ----------
    history_ : DataFrame with a row for each `generation`, the founders' being 0. It gives the
        training accuracy of its trees (`generation_mean`, `generation_best`) and of the best tree
        up to then (`best_so_far`), and that tree's accuracy on the `held_out` rows, if any.
    """

    _max_features = 2_000

    def __init__(
        self,
        mu: int = 10,
        lam: int = 20,
        n_iter: int = 1000,
        sigma: float = 0.15,
        selection: str = "comma",
        pairs: str = "all",
        root: Any = None,
        random_state: Any = 0,
        alpha: float = 1.0,
        parameters: Parameters = "counts",
    ) -> None:
        super().__init__(alpha, parameters)
        self.mu = mu
        self.lam = lam
        self.n_iter = n_iter
        self.sigma = sigma
        self.selection = selection
        self.pairs = pairs
        self.root = root
        self.random_state = random_state

    def check_settings(self) -> None:
        """Raise a `BnlabError` that explains the first impossible setting. It needs no data."""
        for name in ("mu", "lam", "n_iter"):
            require_whole(name, getattr(self, name), 1)
        require_positive("sigma", self.sigma)
        random_state_of(self.random_state)
        require_choice("selection", self.selection, ("comma", "plus"))
        require_choice("pairs", self.pairs, ("all", "supported"))
        if self.selection == "comma" and self.mu >= self.lam:
            raise BnlabError(
                f"Comma selection picks mu={self.mu} parents from lam={self.lam} children, so it "
                "needs more children than parents. Raise lam, lower mu, or use selection='plus'."
            )

    def fit(
        self,
        X: Any,
        y: Any,
        feature_names: Any = None,
        *,
        authors: Any = None,
        held_out: tuple[Any, Any] | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Evolve a tree on X (rows x features) and the classes y.

        `authors`, one for each row, matter only with `pairs="supported"`, as in `SupportedTAN`.
        `held_out=(X_test, y_test)` adds a curve to the history and never affects the search.
        `callback(history_so_far)` is called every ten generations and after the last; if it
        returns True, the run stops and keeps its best tree.
        """
        self.check_settings()
        return self._fit(X, y, feature_names, authors=authors, held_out=held_out, callback=callback)

    def _structures(
        self,
        sample: Sample,
        authors: Any = None,
        held_out: tuple[Any, Any] | None = None,
        callback: Callback | None = None,
    ) -> list[Structure]:
        self._require_room_for_population(sample.n_features)
        test = None if held_out is None else self.sample_of(*held_out)
        random = random_state_of(self.random_state)
        founders = self._founders(sample, random)
        if self.pairs == "supported":
            strengths = supported_strengths(self.encoding_, sample, authors)
            # No step brings a weight back from minus infinity.
            founders[:, np.isinf(strengths[np.tril_indices(sample.n_features, -1)])] = -np.inf
        generations = evolve(
            founders,
            self._loss(sample),
            n_features=sample.n_features,
            root=self._root_index(self.root),
            lam=self.lam,
            sigma=float(self.sigma),
            parents_survive=self.selection == "plus",
            random=random,
        )
        columns = HISTORY[:-1] if test is None else HISTORY
        rows, best_fitness, test_accuracy = [], -np.inf, []
        with closing(generations):
            for number, (trees, errors) in zip(range(self.n_iter + 1), generations, strict=False):
                fitness = (sample.n_rows - errors) / sample.n_rows
                winner = fitness.argmax()
                if fitness[winner] > best_fitness:
                    best, best_fitness = Structure.from_tree(trees[winner]), fitness[winner]
                    if test is not None:
                        joint = estimate(sample, best, self.alpha).log_joint(test.codes)
                        test_accuracy = [np.mean(joint.argmax(axis=1) == test.y)]
                rows.append([number, fitness.mean(), fitness[winner], best_fitness, *test_accuracy])
                due = number % CALLBACK_EVERY == 0 or number == self.n_iter
                if callback and due and callback(pd.DataFrame(rows, columns=columns)):
                    break
        self.history_ = pd.DataFrame(rows, columns=columns)
        return [best]

    # benchmarks/results/evolution_options.py overrides these two, to measure other choices.
    def _founders(self, sample: Sample, random: np.random.RandomState) -> np.ndarray:
        return random.random_sample((self.mu, sample.n_features * (sample.n_features - 1) // 2))

    def _loss(self, sample: Sample) -> Loss:
        return ForestScorer(sample, sample, self.alpha).errors

    def _require_room_for_population(self, n_features: int) -> None:
        n_weights = (self.mu + self.lam) * n_features**2 // 2
        if n_weights > MAX_WEIGHTS:
            raise BnlabError(
                f"{self.mu + self.lam:,} individuals over {n_features:,} features hold "
                f"{n_weights:,} weights; the limit is {MAX_WEIGHTS:,}. Lower mu and lam, or use "
                "fewer features."
            )
