"""Averages over as many networks as there are features."""

import numpy as np

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.structure import NO_PARENT, Structure
from bnlab.classifiers.tan import chow_liu

_MAX_FEATURES = 2_000  # time and memory grow with the square of this


class AODE(NetworkClassifier):
    """Averaged one-dependence estimators (Webb, Boughton and Wang 2005), up to 2,000 features.

    In each network one feature, which names it, is the parent of all the others. Their joint
    probabilities are averaged. See `NetworkClassifier` for `alpha` and `parameters`.
    """

    _combination = "mean_joint"
    _max_features = _MAX_FEATURES

    def _structures(self, sample: Sample) -> list[Structure]:
        features = np.arange(sample.n_features)
        return [Structure.from_tree(np.where(features == j, NO_PARENT, j)) for j in features]


class AveragedTAN(NetworkClassifier):
    """TAN's tree rooted at each feature in turn (Jiang et al. 2012), up to 2,000 features.

    The class probabilities of these networks, each named by its root, are averaged. They differ
    only through smoothing. See `NetworkClassifier` for `alpha` and `parameters`.
    """

    _combination = "mean_posterior"
    _max_features = _MAX_FEATURES

    def _structures(self, sample: Sample) -> list[Structure]:
        tree = chow_liu(sample, 0)
        return [Structure.from_tree(_rooted_at(tree, j)) for j in range(sample.n_features)]


def _rooted_at(tree: np.ndarray, root: int) -> np.ndarray:
    """The same tree, with the arrows between the new root and the old one turned round."""
    parents = tree.copy()
    feature, parent = root, NO_PARENT
    while feature != NO_PARENT:
        parents[feature] = parent
        feature, parent = tree[feature], feature
    return parents
