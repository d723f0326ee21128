"""Supervised bins for continuous columns, as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bnlab.classifiers.bins import mdl_cuts, to_bins
from bnlab.classifiers.inputs import as_numbers, as_table, learn_numbers
from bnlab.classifiers.sample import encode_labels, require_same_rows
from bnlab.common.errors import BnlabError


class MDLDiscretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Bin numeric columns by Fayyad and Irani's (1993) minimum description length rule.

    A column is cut where that best separates the classes, again and again while a cut saves more
    bits than it takes to describe. A column that says nothing about the class gets a single bin.

    Bins are numbered from the one that holds 0, with negative numbers below it, so sparse input
    stays sparse. The result has the form of the input; missing values and a frame's columns of
    labels pass through.

    Attributes
    ----------
    cuts_ : each column's ascending cut points. A value equal to a cut is in the lower bin.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the cuts from X (rows x features) and the classes y."""
        table = as_table(X)
        _, classes = encode_labels(y)
        require_same_rows(table.shape[0], classes)
        validate_data(self, table, skip_check_array=True)
        numbers, self.labels_ = learn_numbers(table)
        if self.labels_ and not isinstance(X, pd.DataFrame):
            raise BnlabError("X holds text. Give numbers, or a data frame if it has both.")
        numeric = np.setdiff1d(np.arange(table.shape[1]), list(self.labels_))
        cuts = mdl_cuts(numbers, classes, numeric)
        self.cuts_ = [cuts.get(j, np.empty(0)) for j in range(table.shape[1])]
        return self

    def transform(self, X: Any) -> Any:
        """Each value's bin: whole numbers, held as floats only if some value is missing."""
        check_is_fitted(self)
        table = as_table(X)
        validate_data(self, table, reset=False, skip_check_array=True)
        bins = to_bins(as_numbers(table, self.labels_), dict(enumerate(self.cuts_)))
        if not np.isnan(bins.data).any():
            bins = bins.astype(np.int64)
        if sparse.issparse(X):
            return type(X)(bins)
        if not isinstance(X, pd.DataFrame):
            return bins.toarray()
        if not any(isinstance(dtype, pd.SparseDtype) for dtype in X.dtypes):
            frame = pd.DataFrame(bins.toarray(), X.index, X.columns)
        elif bins.dtype.kind == "i":
            frame = pd.DataFrame.sparse.from_spmatrix(bins, X.index, X.columns)
        else:  # which would fill floats with NaN rather than 0
            column = pd.arrays.SparseArray.from_spmatrix
            frame = pd.DataFrame({name: column(bins[:, [j]]) for j, name in enumerate(X)}, X.index)
        for j in self.labels_:
            frame.isetitem(j, X.iloc[:, j])
        return frame

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags
