"""Four learners that climb by cross-validated accuracy, and differ only in their moves."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations
from math import prod
from operator import methodcaller
from typing import Any, ClassVar

import numpy as np

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.search.climb import LIKELIHOOD_DECIMALS, Climb, Filter
from bnlab.classifiers.search.forests import ForestScorer
from bnlab.classifiers.search.groups import NO_MEMBER, Folds
from bnlab.classifiers.settings import random_state_of, require_whole
from bnlab.classifiers.structure import NO_PARENT, Structure
from bnlab.classifiers.weights import Parameters
from bnlab.common.kernels import in_threads

MAX_COMBINATIONS = 4_096  # of a joined group's values: twelve words, or three columns of 16 values

Move = tuple[int, int, int]


class GreedyClassifier(NetworkClassifier):
    """A structure found by taking the best move while one improves it, on up to 500 features.

    A move is better if it classifies more rows rightly under cross-validation within the training
    rows or, at equal accuracy, if it gives the held-out rows a higher likelihood. No least gain is
    asked for, since on words no single move gains much.

    Parameters
    ----------
    n_folds : the number of inner folds, each with its share of every class.
    random_state : the seed of the folds. It is fixed by default so that a result can be repeated.
    alpha, parameters : see `NetworkClassifier`. The search always uses smoothed counts.

    Attributes
    ----------
    cv_accuracy_ : the inner accuracy of the structure found. The search chose what raises it, so
        it overstates the accuracy on new rows.
    """

    _max_features = 500
    _starts_naive: ClassVar[bool] = True

    def __init__(
        self,
        n_folds: int = 5,
        random_state: Any = 0,
        alpha: float = 1.0,
        parameters: Parameters = "counts",
    ) -> None:
        super().__init__(alpha, parameters)
        self.n_folds = n_folds
        self.random_state = random_state

    def _structures(self, sample: Sample) -> list[Structure]:
        require_whole("n_folds", self.n_folds, 2)
        n_folds = min(self.n_folds, sample.n_rows)
        folds = Folds(sample, n_folds, self.alpha, random_state_of(self.random_state))
        climb = Climb(folds, used=self._starts_naive)
        structure = self._search(climb)
        self.cv_accuracy_ = climb.accuracy
        return [structure]

    def _search(self, climb: Climb) -> Structure:
        raise NotImplementedError


class Forest:
    """A forest that grows by one edge at a time, between features of more than one value."""

    def __init__(self, sizes: np.ndarray) -> None:
        self.parents = np.full(len(sizes), NO_PARENT, np.int32)
        self.roots = np.arange(len(sizes))
        self.varying = np.flatnonzero(sizes > 1)

    def edges(self) -> Iterator[Move]:
        pairs = permutations(self.varying.tolist(), 2)
        return ((parent, child, NO_MEMBER) for child, parent in pairs)

    def allows(self, moves: np.ndarray) -> np.ndarray:
        """Whether each edge leads to an orphan in another tree."""
        parents, children = moves[:, 0], moves[:, 1]
        return (self.parents[children] == NO_PARENT) & (self.roots[parents] != children)

    def allows_from(self, parent: int, moves: np.ndarray) -> np.ndarray:
        return self.allows(moves) & (moves[:, 0] == parent)

    def add(self, move: np.ndarray) -> None:
        parent, child = move[:2]
        self.parents[child] = parent
        self.roots[self.roots == child] = self.roots[parent]


class HillClimbTAN(GreedyClassifier):
    """From naive Bayes, add the best edge that keeps a forest (Keogh and Pazzani 2002).

    The settings, and what counts as best, are `GreedyClassifier`'s.
    """

    def _search(self, climb: Climb) -> Structure:
        forest = Forest(climb.folds.sample.sizes)
        climb.offer(forest.edges())
        for allowed in self._choices(climb, forest):
            if (move := climb.best_move(allowed)) is None:
                break
            climb.take(move)
            forest.add(move)
        return Structure.from_tree(forest.parents)

    def _choices(self, climb: Climb, forest: Forest) -> Iterator[Filter]:
        """For each step, the edges to choose from."""
        for _ in forest.varying[1:]:
            yield forest.allows


class SuperParentTAN(HillClimbTAN):
    """Find the best parent for all orphans at once, and add its best edge (Keogh and Pazzani 2002).

    It stops when that edge is no improvement. The settings are `GreedyClassifier`'s.
    """

    def _choices(self, climb: Climb, forest: Forest) -> Iterator[Filter]:
        scorers = [ForestScorer(*split, self.alpha) for split in climb.folds.splits()]
        edges, _, likelihood = climb.gains()
        likelihood = likelihood.round(LIKELIHOOD_DECIMALS)
        n_features = len(forest.parents)
        for _ in forest.varying[1:]:
            allowed = forest.allows(edges)
            edges, likelihood = edges[allowed], likelihood[allowed]
            stars = np.tile(forest.parents, (n_features, 1))
            stars[edges[:, 0], edges[:, 1]] = edges[:, 0]
            candidates = np.unique(edges[:, 0])
            errors = sum(in_threads(methodcaller("errors", stars[candidates]), scorers))
            star_likelihood = np.bincount(edges[:, 0], likelihood)[candidates]
            best = candidates[np.lexsort((-star_likelihood, errors))[0]]
            yield partial(forest.allows_from, best)


def _joins(climb: Climb, pairs: Iterator[tuple[int, int]]) -> Iterator[Move]:
    """The moves that join each pair of groups, where both vary and the table stays small."""
    sizes = climb.folds.sample.sizes.tolist()
    spans = [prod(sizes[feature] for feature in group.features) for group in climb.groups]
    for first, second in pairs:
        if max(spans[first], spans[second]) < spans[first] * spans[second] <= MAX_COMBINATIONS:
            yield first, second, NO_MEMBER


class BSEJ(GreedyClassifier):
    """From naive Bayes, join two groups of features or drop a feature (Pazzani 1996).

    Backward sequential elimination and joining. The settings are `GreedyClassifier`'s.
    """

    def _search(self, climb: Climb) -> Structure:
        features = range(climb.nothing)
        climb.offer((climb.nothing, feature, 0) for feature in features)
        climb.offer(_joins(climb, combinations(features, 2)))
        while (move := climb.best_move()) is not None:
            new = climb.regroup(move)
            size = len(climb.groups[new].features)
            # Only the second group's tables change, so the smaller goes second.
            pairs = (
                (other, new) if len(group.features) > size else (new, other)
                for other, group in enumerate(climb.groups[:new])
            )
            drops = ((climb.nothing, new, place) for place in range(size))
            climb.offer([*drops, *_joins(climb, pairs)])
        return Structure.from_groups(group.features for group in climb.groups)


class FSSJ(GreedyClassifier):
    """From the class alone, add a feature by itself or join it to a group (Pazzani 1996).

    Forward sequential selection and joining. The settings are `GreedyClassifier`'s.
    """

    _starts_naive = False

    def _search(self, climb: Climb) -> Structure:
        features = range(climb.nothing)
        climb.offer((climb.nothing, feature, NO_MEMBER) for feature in features)
        while (move := climb.best_move()) is not None:
            new = climb.regroup(move)
            climb.offer(_joins(climb, ((new, feature) for feature in features)))
        return Structure.from_groups(group.features for group in climb.groups[climb.nothing :])
