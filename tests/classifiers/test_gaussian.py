import numpy as np
import pytest
from scipy import stats

from bnlab.classifiers.search.gaussian import add_gaussian_steps

N_WEIGHTS = 8778


def draw(stream, start=0.0, sigma=1.0):
    out = np.empty(N_WEIGHTS, np.float32)
    add_gaussian_steps(np.full(N_WEIGHTS, start, np.float32), sigma, stream, out)
    return out


@pytest.fixture(scope="module")
def steps():
    """Seven million steps, children by weights."""
    streams = np.random.default_rng(0).integers(2**63, size=800)
    return np.array([draw(stream) for stream in streams], dtype=float)


def test_steps_are_gaussian(steps):
    assert stats.kstest(steps[:100].ravel(), "norm").pvalue > 0.01
    edges = np.r_[-np.inf, np.linspace(-4.5, 4.5, 91), np.inf]
    expected = np.diff(stats.norm.cdf(edges)) * steps.size
    assert stats.chisquare(np.histogram(steps, edges)[0], expected).pvalue > 0.01


@pytest.mark.parametrize("beyond", [3, 4, 4.5, -3, -4, -4.5])
def test_tails_are_as_heavy_as_a_gaussians(steps, beyond):
    seen = int((steps / beyond > 1).sum())
    assert stats.binomtest(seen, steps.size, stats.norm.sf(abs(beyond))).pvalue > 0.002


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("lag", [1, 2, 8, 133, N_WEIGHTS // 2])
def test_steps_of_different_weights_are_independent(steps, lag, power):
    # Half the length apart, two steps share a radius; squares would show a flaw in that.
    first, second = steps[:, :-lag].ravel() ** power, steps[:, lag:].ravel() ** power
    assert abs(np.corrcoef(first, second)[0, 1]) < 3.5 / np.sqrt(first.size)


def test_steps_of_different_children_are_independent(steps):
    correlations = np.corrcoef(steps)[np.triu_indices(len(steps), 1)]
    assert stats.kstest(correlations * np.sqrt(N_WEIGHTS), "norm").pvalue > 0.01


def test_no_weight_drifts(steps):
    assert stats.kstest(steps.mean(axis=0) * np.sqrt(len(steps)), "norm").pvalue > 0.01


def test_steps_are_scaled_by_sigma_and_added_to_the_start():
    np.testing.assert_allclose(draw(7, start=3, sigma=0.15), 3 + 0.15 * draw(7), atol=1e-6)
