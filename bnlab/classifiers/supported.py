"""The forest whose every edge has evidence behind it."""

from typing import Any, Self

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.pairs import supported_strengths
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.spanning import maximum_spanning_forest
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.tan import MAX_PAIRED_FEATURES
from bnlab.classifiers.weights import Parameters


class SupportedTAN(NetworkClassifier):
    """A TAN forest of only the edges that `edge_evidence` calls supported, up to 10,000 features.

    Where supported pairs close a loop, the weakest is left out. With none, this is naive Bayes.

    Parameters
    ----------
    root : see `TAN`. An arrow's direction carries no meaning.
    alpha, parameters : see `NetworkClassifier`.
    """

    _max_features = MAX_PAIRED_FEATURES

    def __init__(
        self, root: Any = None, alpha: float = 1.0, parameters: Parameters = "counts"
    ) -> None:
        super().__init__(alpha, parameters)
        self.root = root

    def fit(self, X: Any, y: Any, feature_names: Any = None, authors: Any = None) -> Self:
        """Learn from X (rows x features) and the classes y.

        With `authors`, one for each row, an edge also needs five or more authors who use it, none
        of whom wrote over half of its uses.
        """
        return self._fit(X, y, feature_names, authors=authors)

    def _structures(self, sample: Sample, authors: Any = None) -> list[Structure]:
        root = self._root_index(self.root)
        strengths = supported_strengths(self.encoding_, sample, authors)
        return [Structure.from_tree(maximum_spanning_forest(strengths, root))]
