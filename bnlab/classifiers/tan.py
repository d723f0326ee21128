"""Trees of mutual information: one for all classes, or one for each."""

from typing import Any

import numpy as np

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.scores import pair_gains
from bnlab.classifiers.settings import require_choice
from bnlab.classifiers.spanning import maximum_spanning_forest
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import Parameters

MAX_PAIRED_FEATURES = 10_000  # a number for each pair then takes 0.8 GB


def chow_liu(sample: Sample, root: int, criterion: str = "loglik") -> np.ndarray:
    """Each feature's parent in the tree, or forest, that is best by the criterion."""
    require_choice("criterion", criterion, ("loglik", "aic", "bic"))
    gains = pair_gains(sample, {"loglik": "entropy", "aic": "aic", "bic": "mdl"}[criterion])
    if criterion != "loglik":
        gains[gains <= 0] = -np.inf
    return maximum_spanning_forest(gains, root)


class TAN(NetworkClassifier):
    """Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt 1997), up to 10,000 features.

    Parameters
    ----------
    criterion : "loglik", the published method, joins all features in the tree of greatest mutual
        information given the class. "aic" and "bic" keep only edges that pay for their parameters.
    root : the name or position of the feature from which arrows point away; by default the first.
        An arrow's direction carries no meaning.
    alpha, parameters : see `NetworkClassifier`.
    """

    _max_features = MAX_PAIRED_FEATURES

    def __init__(
        self,
        criterion: str = "loglik",
        root: Any = None,
        alpha: float = 1.0,
        parameters: Parameters = "counts",
    ) -> None:
        super().__init__(alpha, parameters)
        self.criterion = criterion
        self.root = root

    def _structures(self, sample: Sample) -> list[Structure]:
        return [Structure.from_tree(chow_liu(sample, self._root_index(self.root), self.criterion))]


class ChowLiuMultinet(TAN):
    """A tree for each class, learned from its rows (Chow and Liu 1968). Settings are `TAN`'s."""

    _combination = "per_class"

    def _structures(self, sample: Sample) -> list[Structure]:
        root = self._root_index(self.root)
        return [
            Structure.from_tree(chow_liu(sample.of_class(c), root, self.criterion))
            for c in range(sample.n_classes)
        ]
