"""The base of every classifier: a learner supplies structures, and the rest is done here."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from bnlab.classifiers.counts import count_cells, require_room
from bnlab.classifiers.encoding import learn_encoding
from bnlab.classifiers.inputs import as_table, column_names
from bnlab.classifiers.inspection import InspectionMixin
from bnlab.classifiers.network import Network, estimate
from bnlab.classifiers.sample import Sample, encode_labels, require_same_rows
from bnlab.classifiers.settings import require_choice, require_positive
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import DiscriminativeWeights, Parameters
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import in_threads
from bnlab.common.tasks import one_blas_thread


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
        likeliest = self._table_scores(self._check_table(X)).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """P(class | row), of shape (rows, classes), in the order of `classes_`."""
        return softmax(self._table_scores(self._check_table(X)), axis=1)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """log P(class | row), of shape (rows, classes)."""
        return log_softmax(self._table_scores(self._check_table(X)), axis=1)

    def scores_of(self, codes: sparse.csc_array) -> np.ndarray:
        """log P(class | row) for encoded rows, up to a constant for each row."""
        check_is_fitted(self)
        if self._combination == "single":
            return self.networks_[0].log_joint(codes)
        if self._combination == "per_class":
            parts = [network.for_classes([c]) for c, network in enumerate(self.networks_)]
            return np.hstack(in_threads(lambda part: part.log_joint(codes), parts))

        def total(batch: slice) -> np.ndarray:
            # Rows come last: NumPy is slow to reduce over a short last axis.
            logs = np.array([network.log_joint(codes).T for network in self.networks_[batch]])
            if self._combination == "mean_posterior":
                logs = log_softmax(logs, axis=1)
            top = logs.max(axis=0)
            return top + np.log(np.exp(logs - top).sum(axis=0))

        # In batches, so that few networks' scores are held at once.
        n = len(self.networks_)
        return np.logaddexp.reduce(in_threads(total, gen_batches(n, 1 + n // 16))).T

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
        self.__dict__.pop("networks_", None)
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
        names = column_names(table, feature_names)
        validate_data(self, table, skip_check_array=True)
        self.class_name_ = y.name if isinstance(getattr(y, "name", None), str) else "class"
        while names is not None and self.class_name_ in names:
            self.class_name_ += "_"
        self.networks_ = self._learn(table, labels, names, **extras)
        return self

    def _learn(self, table: Any, labels: np.ndarray, names: Any, **extras: Any) -> list[Network]:
        self.encoding_, codes = learn_encoding(table, labels, names)
        sample = Sample(codes, self.encoding_.sizes, labels, len(self.classes_))
        structures = self._structures(sample, **extras)
        require_room(sum(count_cells(one, sample) for one in structures))
        networks = in_threads(lambda one: estimate(sample, one, self.alpha), structures)
        return self._weigh(networks, sample)

    def _weigh(self, networks: list[Network], sample: Sample) -> list[Network]:
        if self.parameters == "counts":
            return networks
        weights = (
            DiscriminativeWeights() if self.parameters == "discriminative" else self.parameters
        )
        with one_blas_thread():
            if self._combination == "per_class":
                return weights.weigh(networks, sample)
            return in_threads(lambda network: weights.weigh([network], sample)[0], networks)

    def _root_index(self, root: Any) -> int:
        """The feature that `root` means: None for the first, else a name or a position."""
        names = self.encoding_.names
        if isinstance(root, Integral) and root not in names and 0 <= int(root) < len(names):
            return int(root)
        return 0 if root is None else self.encoding_.index_of(root)

    def _check_table(self, X: Any) -> Any:
        check_is_fitted(self, "encoding_")
        table = as_table(X)
        known = self.encoding_.given_names
        # scikit-learn checks only names that came as a frame's columns and are all text.
        if known is None or hasattr(self, "feature_names_in_") or column_names(table) is None:
            validate_data(self, table, reset=False, skip_check_array=True)
        elif not np.array_equal(table.columns, known):
            raise BnlabError(
                "X's columns are not those on which the model was fitted. Give the same ones, in "
                f"the same order: {known[:5].tolist()} come first."
            )
        return table

    def _encode(self, X: Any) -> sparse.csc_array:
        table = self._check_table(X)
        return self.encoding_.encode(table)

    def _table_scores(self, table: Any) -> np.ndarray:
        return self.scores_of(self.encoding_.encode(table))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "networks_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
