"""The k-dependence Bayesian classifier."""

import numpy as np

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.scores import class_information, mutual_information
from bnlab.classifiers.settings import require_whole
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.tan import MAX_PAIRED_FEATURES
from bnlab.classifiers.weights import Parameters


class KDB(NetworkClassifier):
    """The k-dependence classifier (Sahami 1996), up to 10,000 features.

    Features are ranked by their information about the class. Each takes as parents the `k` better
    ranked ones with which it shares most information given the class.

    Parameters
    ----------
    k : parents of a feature besides the class. Each one multiplies the size of its table, and 2 is
        the usual compromise; 0 is naive Bayes.
    alpha, parameters : see `NetworkClassifier`.
    """

    _max_features = MAX_PAIRED_FEATURES

    def __init__(self, k: int = 2, alpha: float = 1.0, parameters: Parameters = "counts") -> None:
        super().__init__(alpha, parameters)
        self.k = k

    def _structures(self, sample: Sample) -> list[Structure]:
        require_whole("k", self.k, 0)
        ranked = np.argsort(-class_information(sample), kind="stable")
        shared = mutual_information(sample)
        parents = {}
        for rank, child in enumerate(ranked):
            better = ranked[:rank]
            closest_first = np.argsort(-shared[child, better], kind="stable")
            parents[child] = better[closest_first[: self.k]].tolist()
        return [Structure.from_parents(parents)]
