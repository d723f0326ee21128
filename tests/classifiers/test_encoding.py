"""What becomes of each kind of input, and MDL bins."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris

import bnlab
from bnlab.classifiers.encoding import GAP, learn_encoding

Y = np.array([0, 1, 0, 1, 0], dtype=np.int32)


def decoded(X, new=None):
    encoding, codes = learn_encoding(X, Y)
    codes = (codes if new is None else encoding.encode(new)).toarray()
    return [None if code == GAP else encoding.values_of(0)[code] for code in codes[:, 0]]


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        *((["b", "a", None, "b", ""], dtype) for dtype in (object, "string", "category")),
        *(([3, -1, None, 3, 0], dtype) for dtype in (object, float, "Int64", "category")),
        *(([True, True, None, False, True], dtype) for dtype in (object, "boolean")),
        ([1, 0, None, 1, 2], "Sparse[float64]"),
        ([1, 0, None, 1, 2], pd.SparseDtype(float, 1)),
        ([1, "a", None, "a", 2], object),
    ],
)
def test_a_column_of_any_type_is_read_back_with_its_commonest_value_unstored(values, dtype):
    X = pd.DataFrame({"a": pd.Series(values).astype(dtype)})
    assert decoded(X) == values
    assert learn_encoding(X, Y)[1].nnz == 5 - max(map(values.count, values))


def test_values_mean_the_same_whatever_the_type_or_order_of_categories():
    train = pd.DataFrame({"a": pd.Categorical(list("xyxyz"), list("zyxw"))})
    test = pd.DataFrame({"a": pd.Categorical(list("wxz"))})
    assert decoded(train, test) == decoded(train, [["w"], ["x"], ["z"]]) == [None, "x", "z"]
    assert decoded([[1], [2], [2], [0], [2]], [[2.0], ["new"], [None], [0]]) == [2, None, None, 0]


def test_stored_zeros_and_repeated_entries_are_read_as_scipy_reads_them_and_left_alone():
    X = sparse.csc_array(([1.0, 0, 1, 1], [3, 0, 1, 1], [0, 4]), shape=(5, 1))
    assert decoded(X) == [0, 2, 0, 1, 0]
    assert (X.data.tolist(), X.indices.tolist()) == ([1, 0, 1, 1], [3, 0, 1, 1])


@pytest.mark.parametrize(
    "container", [sparse.csr_matrix, sparse.csr_array.toarray, pd.DataFrame.sparse.from_spmatrix]
)
def test_word_weights_become_present_or_absent(container):
    random = np.random.default_rng(0)
    present = random.random((200, 5)) < [0.05, 0.1, 0.2, 0.3, 0.8]
    X, y = container(sparse.csr_array(present * random.random((200, 5)))), present[:, 2]
    expected = bnlab.TAN().fit(present, y).predict_proba(present)
    np.testing.assert_allclose(bnlab.TAN().fit(X, y).predict_proba(X), expected)


def test_other_continuous_columns_are_binned_by_the_class():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = bnlab.NaiveBayes().fit(X[::2], y[::2])
    assert model.score(X[1::2], y[1::2]) > 0.9
    bins = model.fit(X, y).probability_table("petal width (cm)").columns
    assert bins.tolist() == ["(-inf, 0.8]", "(0.8, 1.75]", "(1.75, inf]"]


@pytest.mark.parametrize(("number", "cause"), [(np.inf, "infinity"), (2**60, "ids as text")])
def test_numbers_that_are_not_exact_are_refused(number, cause):
    with pytest.raises(bnlab.BnlabError, match=cause):
        decoded(np.array([[0], [1], [number], [0], [1]]))


def test_nan_in_a_list_of_classes_is_not_a_class():
    with pytest.raises(bnlab.BnlabError, match="y is missing"):
        bnlab.TAN().fit(np.eye(3), ["a", "b", np.nan])


def test_the_names_given_to_a_matrix_are_checked_against_a_frames():
    X = sparse.eye_array(2, format="csr")
    model = bnlab.TAN().fit(X, [0, 1], feature_names=["sí", "no"])
    assert model.edges_ == [("sí", "no")]
    assert model.contributions(X[1]).attrs["target"] == 1
    frame = pd.DataFrame(X.toarray(), columns=["sí", "no"])
    assert model.predict(frame).tolist() == [0, 1]
    with pytest.raises(bnlab.BnlabError, match="in the same order"):
        model.predict(frame[["no", "sí"]])


def plain_mdl_cuts(values, y):
    """Fayyad and Irani's rule as they state it, in bits."""

    def entropy(labels):
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        return -(shares * np.log2(shares)).sum()

    def remainder(cut):
        return sum(side.mean() * entropy(y[side]) for side in (values <= cut, values > cut))

    levels = np.unique(values)
    if len(levels) < 2:
        return []
    cut = min((levels[1:] + levels[:-1]) / 2, key=remainder)
    low = values <= cut
    whole, left, right = (len(set(part)) * entropy(part) for part in (y, y[low], y[~low]))
    delta = np.log2(3 ** len(set(y)) - 2) - (whole - left - right)
    if entropy(y) - remainder(cut) <= (np.log2(len(y) - 1) + delta) / len(y):
        return []
    return [*plain_mdl_cuts(values[low], y[low]), cut, *plain_mdl_cuts(values[~low], y[~low])]


@pytest.mark.parametrize("seed", range(3))
def test_mdl_cuts_follow_the_rule_with_zeros_unstored_and_gaps(seed):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=200)
    X = random.normal(np.outer(y - 1, [0, 1, 3, 3])).round(1)
    X[random.random(X.shape) < [0.5, 0.3, 0.3, 0]] = 0
    X[random.random(X.shape) < 0.1] = np.nan
    cuts = bnlab.MDLDiscretizer().fit(sparse.csr_array(X), y).cuts_
    for found, values in zip(cuts, X.T, strict=True):
        known = ~np.isnan(values)
        np.testing.assert_allclose(found, plain_mdl_cuts(values[known], y[known]))
    assert len(cuts[0]) == 0 < len(cuts[3])


def test_the_discretizer_keeps_the_form_of_its_input():
    y = np.repeat([0, 1, 2], 20)
    values = np.column_stack([(y - 1) * 2.5, y * 0.0])
    bins = np.column_stack([y - 1.0, y * 0])
    values[0, 0] = bins[0, 0] = np.nan
    matrix = bnlab.MDLDiscretizer().fit_transform(sparse.csr_matrix(values), y)
    assert isinstance(matrix, sparse.csr_matrix) and matrix.nnz == 40
    np.testing.assert_array_equal(matrix.toarray(), bins)

    frame = pd.DataFrame(values, index=y + 5, columns=["a", "b"])
    thin = bnlab.MDLDiscretizer().fit_transform(frame.astype(pd.SparseDtype(float, 0)), y)
    assert thin.sparse.density == pytest.approx(1 / 3)
    np.testing.assert_array_equal(thin, bins)
    mixed = bnlab.MDLDiscretizer().fit_transform(frame.assign(c="text"), y)
    expected = pd.DataFrame(bins, frame.index, frame.columns).assign(c="text")
    pd.testing.assert_frame_equal(mixed, expected)
