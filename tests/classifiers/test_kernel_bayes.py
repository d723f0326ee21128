import numpy as np
import pytest
from scipy import sparse
from scipy.stats import norm
from sklearn.utils.estimator_checks import check_estimator

from bnlab import KernelNaiveBayes


def plain_posterior(X, y, row):
    joint = (np.bincount(y) + 1.0) / (len(y) + y.max() + 1)
    for column, value in zip(X.T, row, strict=True):
        precision = np.diff(np.unique(column)).mean()
        for label in range(len(joint)):
            centres = np.rint(column[y == label] / precision) * precision
            kernels = norm(centres, max(np.ptp(centres) / np.sqrt(len(centres)), precision / 6))
            mass = kernels.cdf(value + precision / 2) - kernels.cdf(value - precision / 2)
            joint[label] *= mass.mean()
    return joint / joint.sum()


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    y = random.integers(3, size=90)
    return random.poisson(0.5 + 0.3 * y[:, None], (90, 4)) * [1.7, 0.3, -2.2, 5.1], y


def test_it_equals_a_kernel_on_every_row(table):
    X, y = table
    model = KernelNaiveBayes().fit(sparse.csr_array(X), y)
    expected = [plain_posterior(X, y, row) for row in X[:5]]
    np.testing.assert_allclose(model.predict_proba(sparse.csr_array(X[:5])), expected, atol=1e-9)


def test_a_missing_value_is_left_out(table):
    X, y = table
    gaps = X.copy()
    gaps[:, 0] = np.nan
    without = KernelNaiveBayes().fit(X[:, 1:], y).predict_proba(X[:, 1:])
    np.testing.assert_allclose(KernelNaiveBayes().fit(X, y).predict_proba(gaps), without)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_the_checks_of_scikit_learn():
    check_estimator(KernelNaiveBayes())
