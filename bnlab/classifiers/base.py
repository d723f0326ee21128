"""The base of every classifier: a learner supplies structures, and the rest is done here."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_softmax, logsumexp, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bnlab.classifiers.counts import count_cells, require_room
from bnlab.classifiers.encoding import learn_encoding
from bnlab.classifiers.inputs import as_table
from bnlab.classifiers.inspection import InspectionMixin
from bnlab.classifiers.network import Network, estimate
from bnlab.classifiers.sample import Sample, encode_labels, require_same_rows
from bnlab.classifiers.settings import require_choice, require_positive
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import DiscriminativeWeights, Parameters
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import in_threads


class NetworkClassifier(InspectionMixin, ClassifierMixin, BaseEstimator):
    """A list of Bayesian networks, and a rule for combining them.

    X is a sparse matrix, an array or a data frame. Text, categories, booleans and whole numbers
    are discrete values. Columns with fractions are continuous: word weights such as TF-IDF become
    absent or present, and others are binned as by `MDLDiscretizer`. Missing values, and values
    unseen in training, are summed out in trees and backed off from elsewhere.

    Parameters
    ----------
    alpha : added to every count, the class's included, so that nothing unseen is impossible.
    parameters : "counts" for smoothed relative frequencies, as published; "discriminative", or a
        `DiscriminativeWeights`, to weigh them for classification, which is slower and often
        more accurate.

    Attributes
    ----------
    classes_ : the sorted class labels.
    class_name_ : the name of the class's node: y's own, or "class".
    edges_, network_names_ : see `InspectionMixin`, which has the methods for looking inside.
    """

    _max_features: ClassVar[int | None] = None

    def __init__(self, alpha: float = 1.0, parameters: Parameters = "counts") -> None:
        self.alpha = alpha
        self.parameters = parameters

    def fit(self, X: Any, y: Any, feature_names: Any = None) -> Self:
        """Learn from X (rows x features) and the classes y.

        `feature_names` names the columns of a matrix or array; a frame has its own.
        """
        return self._fit(X, y, feature_names)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row."""
        likeliest = self._scores(self._encode(X)).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """P(class | row), of shape (rows, classes), in the order of `classes_`."""
        return softmax(self._scores(self._encode(X)), axis=1)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """log P(class | row), of shape (rows, classes)."""
        return log_softmax(self._scores(self._encode(X)), axis=1)

    def sample_of(self, X: Any, y: Any) -> Sample:
        """Labelled rows in this model's codes."""
        codes = self._encode(X)
        classes, labels = encode_labels(y)
        positions = pd.Index(self.classes_).get_indexer(classes).astype(np.int32)
        if (positions < 0).any():
            raise BnlabError(
                f"y holds {classes[positions < 0].tolist()}, but the model was fitted on "
                f"{self.classes_.tolist()}. Fit it on rows of every class."
            )
        return Sample(codes, self.encoding_.sizes, positions[labels], len(self.classes_))

    def _structures(self, sample: Sample) -> list[Structure]:
        """What a learner supplies. `encoding_` and `classes_` are set by now."""
        raise NotImplementedError

    def _fit(self, X: Any, y: Any, feature_names: Any, **extras: Any) -> Self:
        require_positive("alpha", self.alpha)
        if not isinstance(self.parameters, DiscriminativeWeights):
            require_choice("parameters", self.parameters, ("counts", "discriminative"))
        # A fit that fails must not leave the last one's networks beside a new encoding.
        vars(self).pop("networks_", None)
        sample = self._learn_sample(X, y, feature_names)
        structures = self._structures(sample, **extras)
        require_room(sum(count_cells(structure, sample) for structure in structures))
        self.networks_ = self._weigh(self._estimate(sample, structures), sample)
        return self

    def _learn_sample(self, X: Any, y: Any, feature_names: Any) -> Sample:
        table = as_table(X)
        if self._max_features is not None and table.shape[1] > self._max_features:
            raise BnlabError(
                f"{type(self).__name__} takes at most {self._max_features:,} features, but X has "
                f"{table.shape[1]:,}. Use a smaller vocabulary, or NaiveBayes, which has no limit."
            )
        self.classes_, labels = encode_labels(y)
        require_same_rows(table.shape[0], labels)
        if len(self.classes_) < 2:
            raise BnlabError(
                f"y has only one class, {self.classes_.tolist()[0]!r}, so there is nothing to tell "
                "apart. Add rows of another class."
            )
        self.encoding_, codes = learn_encoding(table, labels, feature_names)
        validate_data(self, table, skip_check_array=True)
        name = getattr(y, "name", None)
        self.class_name_ = name if isinstance(name, str) else "class"
        while (self.encoding_.names == self.class_name_).any():
            self.class_name_ += "_"
        return Sample(codes, self.encoding_.sizes, labels, len(self.classes_))

    def _estimate(self, sample: Sample, structures: list[Structure]) -> list[Network]:
        return in_threads(lambda structure: estimate(sample, structure, self.alpha), structures)

    def _weigh(self, networks: list[Network], sample: Sample) -> list[Network]:
        if self.parameters == "counts":
            return networks
        weights = (
            DiscriminativeWeights() if self.parameters == "discriminative" else self.parameters
        )
        if self._combination == "per_class":
            return weights.weigh(networks, sample)
        return in_threads(lambda network: weights.weigh([network], sample)[0], networks)

    def _root_index(self, root: Any) -> int:
        """The feature that `root` means: None for the first, else a name or a position."""
        names = self.encoding_.names
        if isinstance(root, Integral) and root not in names and 0 <= int(root) < len(names):
            return int(root)
        return 0 if root is None else self.encoding_.index_of(root)

    def _encode(self, X: Any) -> sparse.csc_array:
        check_is_fitted(self, "encoding_")
        table = as_table(X)
        validate_data(self, table, reset=False, skip_check_array=True)
        return self.encoding_.encode(table)

    def _scores(self, codes: sparse.csc_array) -> np.ndarray:
        """log P(class | row) up to a constant for each row."""
        check_is_fitted(self)
        joints = in_threads(lambda network: network.log_joint(codes), self.networks_)
        if self._combination == "single":
            return joints[0]
        if self._combination == "per_class":
            return np.column_stack([joint[:, c] for c, joint in enumerate(joints)])
        if self._combination == "mean_posterior":
            return logsumexp(log_softmax(joints, axis=2), axis=0)
        return logsumexp(joints, axis=0)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "networks_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
