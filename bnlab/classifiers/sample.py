"""Encoded rows with their classes: what every learner learns from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import column_or_1d

from bnlab.classifiers.inputs import as_array, compact
from bnlab.common.errors import BnlabError


@dataclass(frozen=True)
class Sample:
    """`codes` (rows x features, see `encoding`), each feature's number of values, and classes."""

    codes: sparse.csc_array
    sizes: np.ndarray
    y: np.ndarray
    n_classes: int

    def __post_init__(self) -> None:
        require_same_rows(self.n_rows, self.y)

    @property
    def n_rows(self) -> int:
        return self.codes.shape[0]

    @property
    def n_features(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def class_counts(self) -> np.ndarray:
        return np.bincount(self.y, minlength=self.n_classes)

    @cached_property
    def by_row(self) -> sparse.csr_array:
        return self.codes.tocsr()

    def take(self, rows: np.ndarray) -> "Sample":
        """The given rows (positions or a mask), with the same codes."""
        part = self.by_row[rows].tocsc()
        codes = compact(part.data, part.indices, part.indptr, part.shape[0])
        return Sample(codes, self.sizes, self.y[rows], self.n_classes)

    def of_class(self, label: int) -> "Sample":
        """The rows of one class, as a sample that knows no other."""
        part = self.take(self.y == label)
        return Sample(part.codes, self.sizes, np.zeros_like(part.y), 1)


def require_same_rows(n_rows: int, y: np.ndarray) -> None:
    if n_rows != len(y):
        raise BnlabError(f"X has {n_rows} rows but y has {len(y)} labels. Give one for each row.")


def encode_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them."""
    if y is None:
        raise BnlabError("Fitting requires y to be passed, but the target y is None.")
    if not isinstance(y, pd.Series):
        y = column_or_1d(as_array(y) if isinstance(y, list) else y, warn=True)
    codes, distinct = pd.factorize(y)
    if (codes < 0).any():
        raise BnlabError(f"y is missing (NaN) in {(codes < 0).sum()} rows. Drop or label them.")
    distinct = np.asarray(distinct)
    kind = pd.api.types.infer_dtype(distinct)
    if kind.startswith("mixed") or (
        kind == "floating" and not all(float(label).is_integer() for label in distinct)
    ):
        raise BnlabError(
            "Unknown label type: y is continuous, or mixes text and numbers. "
            "Give each row a class, as text or a whole number."
        )
    if kind != "string":
        distinct = np.array(distinct.tolist()) if distinct.dtype == object else distinct
    classes, positions = np.unique(distinct, return_inverse=True)
    return classes, positions.astype(np.int32)[codes]
