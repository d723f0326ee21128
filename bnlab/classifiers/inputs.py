"""Any table that a user brings, as one sparse matrix of numbers."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.common.errors import BnlabError

Labels = dict[int, list[Any]]  # for each column of labels, the label that each number stands for

_NUMBERS = {"boolean", "integer", "floating", "mixed-integer-float", "decimal", "empty"}


def as_array(values: Any) -> np.ndarray:
    """An array in which numbers and NaNs among text stay what they are, and are not spelt out."""
    array = np.asarray(values)
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array


def as_table(X: Any) -> Any:
    """Return X as a data frame, a sparse matrix or a numeric array, with rows and columns."""
    if not (isinstance(X, pd.DataFrame) or sparse.issparse(X)):
        if hasattr(X, "columns"):  # another library's data frame
            return as_table(pd.DataFrame(np.asarray(X), columns=list(X.columns)).infer_objects())
        X = as_array(X)
    if X.shape[:1] == (0,):
        raise BnlabError("X has no rows. Check the filter or split that made it.")
    if X.ndim != 2:
        raise BnlabError(
            f"X must be a table of rows by features, but has shape {X.shape}. Reshape your data: "
            "one row is X[[i]] or X.iloc[[i]]. For raw texts, use TextClassifier or a "
            "vectorizer, which compare_models takes as prepare=."
        )
    if X.shape[1] == 0:
        raise BnlabError(
            f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required. Add a column."
        )
    if isinstance(X, pd.DataFrame):
        return X
    if X.dtype.kind == "c":
        raise BnlabError("Complex data not supported. Give real numbers or labels.")
    return X if X.dtype.kind in "biuf" else pd.DataFrame(X)


def column_names(table: Any, feature_names: Any = None) -> np.ndarray | None:
    """The given names, else the frame's, if it has any."""
    if feature_names is None:
        if not isinstance(table, pd.DataFrame) or isinstance(table.columns, pd.RangeIndex):
            return None
        feature_names = table.columns
    names = pd.Index(feature_names, dtype=object, tupleize_cols=False)
    if len(names) != table.shape[1]:
        raise BnlabError(f"X has {table.shape[1]} columns but feature_names has {len(names)}.")
    if names.has_duplicates:
        raise BnlabError(f"Two features are named {names[names.duplicated()][0]!r}. Rename one.")
    return names.to_numpy()


def is_presence(table: Any) -> bool:
    """Whether this is a compressed sparse matrix that stores nothing but ones."""
    compressed = sparse.issparse(table) and table.format in ("csr", "csc")
    return compressed and table.has_canonical_format and bool((table.data == 1).all())


def label_columns(table: Any) -> list[int]:
    """The columns that hold categories or text rather than numbers."""
    return [
        j
        for j, dtype in enumerate(table.dtypes if isinstance(table, pd.DataFrame) else [])
        if dtype.kind not in "biuf"
        and not (dtype == "object" and pd.api.types.infer_dtype(table.iloc[:, j]) in _NUMBERS)
    ]


def learn_numbers(table: Any) -> tuple[sparse.csc_array, Labels]:
    """`as_numbers`, and the labels that it took: each column's own, commonest first."""
    labels: Labels = {j: [] for j in label_columns(table)}
    return as_numbers(table, labels, fill_labels=True), labels


def as_numbers(table: Any, labels: Labels, fill_labels: bool = False) -> sparse.csc_array:
    """A float matrix in which a label is its position, and NaN is a missing or unknown value."""
    if labels and not isinstance(table, pd.DataFrame):
        frame = pd.DataFrame.sparse.from_spmatrix if sparse.issparse(table) else pd.DataFrame
        table = frame(table)
    if sparse.issparse(table):
        numbers = sparse.csc_array(table).astype(np.float64)
        numbers.sum_duplicates()
    elif isinstance(table, pd.DataFrame):
        numbers = _from_frame(table, labels, fill_labels)
    else:
        numbers = _from_dense(table)
    numbers.eliminate_zeros()
    if np.isinf(numbers.data).any():
        raise BnlabError("X holds infinity. Replace it by a number, or by NaN for a missing value.")
    return compact(numbers.data, numbers.indices, numbers.indptr, table.shape[0])


def compact(data: np.ndarray, rows: np.ndarray, starts: np.ndarray, n_rows: int) -> Any:
    """A matrix stored by column with 32-bit indices, so that each kernel compiles only once."""
    indices = rows.astype(np.int32, copy=False), starts.astype(np.int32, copy=False)
    return sparse.csc_array((data, *indices), shape=(n_rows, len(starts) - 1))


def _from_dense(array: np.ndarray) -> sparse.csc_array:
    n_rows, n_columns = array.shape
    flat = np.flatnonzero((array != 0).T)
    starts = np.searchsorted(flat, np.arange(n_columns + 1) * n_rows)
    columns = np.repeat(np.arange(n_columns), np.diff(starts))
    rows = flat - columns * n_rows
    return compact(array[rows, columns].astype(np.float64), rows, starts, n_rows)


def _from_frame(frame: pd.DataFrame, labels: Labels, fill_labels: bool) -> sparse.csc_array:
    dtypes = set(frame.dtypes)
    if not labels and all(isinstance(d, np.dtype) and d.kind in "biuf" for d in dtypes):
        return _from_dense(frame.to_numpy(dtype=np.result_type(*dtypes)))
    columns = [column.array for _, column in frame.items()]
    # pandas fills a frame made from a float matrix with NaN. It then stores no zeros, whereas a
    # frame whose NaNs are really missing values does.
    nan_is_zero = all(c.sp_values.all() for c in columns if isinstance(c, pd.arrays.SparseArray))
    entries = (
        _label_entries(column, labels[j], fill_labels)
        if j in labels
        else _number_entries(column, nan_is_zero)
        for j, column in enumerate(columns)
    )
    rows, data = zip(*entries, strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    return compact(np.concatenate(data, dtype=float), np.concatenate(rows), starts, len(frame))


def _label_entries(column: Any, labels: list[Any], fill_labels: bool) -> tuple[Any, Any]:
    """The rows in which a column's label is not the first, and its position there."""
    is_categorical = isinstance(column, pd.Categorical)
    codes, distinct = (column.codes, column.categories) if is_categorical else column.factorize()
    distinct = distinct.tolist()
    if fill_labels:
        counts = np.bincount(codes.astype(np.intp) + 1)[1:].tolist()
        ranked = sorted((-n, str(distinct[code]), code) for code, n in enumerate(counts) if n)
        labels += [distinct[code] for _, _, code in ranked]
    positions = {label: position for position, label in enumerate(labels)}
    # A missing value's code is -1, which points at the last.
    numbers = np.array([*(positions.get(label, np.nan) for label in distinct), np.nan])
    rows = np.flatnonzero((numbers != 0).take(codes))
    return rows, numbers[codes[rows]]


def _number_entries(column: Any, nan_is_zero: bool) -> tuple[Any, Any]:
    """The rows in which a column is not zero, and its numbers there."""
    if column.dtype.kind not in "biuf":
        numbers = pd.to_numeric(np.asarray(column, dtype=object), errors="coerce").astype(float)
    elif isinstance(column, pd.arrays.SparseArray) and (
        nan_is_zero if pd.isna(column.fill_value) else column.fill_value == 0
    ):
        return column.sp_index.to_int_index().indices, column.sp_values
    else:
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
    rows = np.flatnonzero(numbers != 0)
    return rows, numbers[rows]
