"""Discriminative weights: tables tuned to tell classes apart rather than to describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from bnlab.classifiers.counts import visit
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.network import Network
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.settings import require_positive


@dataclass(frozen=True)
class DiscriminativeWeights:
    """Scale each cell's evidence for each class so as to maximise the conditional likelihood.

    A cell's evidence is its log-probability less that of its family's commonest cell, centred over
    the classes: for a word without parents, its naive Bayes log ratio. Weights of 1 give back the
    smoothed counts. The objective is the sum of log P(class | row) less
    `penalty / 2 * sum((weight - centre) ** 2)`; the class prior is free.

    Parameters
    ----------
    penalty : how firmly weights are held at `centre`.
    centre : the weight of a cell about which the rows say little. It is below 1 because features
        repeat each other's evidence, and above 0 because rare values still carry some.
    """

    penalty: float = 1.0
    centre: float = 0.25

    def weigh(self, networks: Sequence[Network], sample: Sample) -> list[Network]:
        """Weigh one network, or a multinet's (one for each class) together."""
        require_positive("penalty", self.penalty)
        # While weights are learned, and only then, a gap stands for the commonest value.
        known = sample.codes.copy()
        known.data[known.data == GAP] = 0
        known.eliminate_zeros()
        # Which classes each network speaks for.
        speaks = np.eye(sample.n_classes) if len(networks) > 1 else np.ones((1, sample.n_classes))
        parts = list(zip(networks, speaks, strict=True))
        design = sparse.hstack([_design(network, known) for network in networks], format="csr")
        evidence = np.vstack([_evidence(network) * classes for network, classes in parts])
        at_centre = sum(network.log_joint(known) * classes for network, classes in parts)
        at_centre += (self.centre - 1) * (design @ evidence)

        used = np.flatnonzero(np.bincount(design.indices, minlength=len(evidence)))
        weights = np.full_like(evidence, self.centre)
        shifts, bias = fit_weights(
            design[:, used], evidence[used], at_centre, sample.y, self.penalty
        )
        weights[used] += shifts
        ends = np.cumsum([len(network.log_tables) for network in networks])
        changes = np.split((weights - 1) * evidence, ends[:-1])
        return [
            replace(
                old,
                log_tables=old.log_tables + change,
                log_prior=old.log_prior + bias,
                weighted=True,
            )
            for old, change in zip(networks, changes, strict=True)
        ]


Parameters = Literal["counts", "discriminative"] | DiscriminativeWeights


def _design(network: Network, codes: sparse.csc_array) -> sparse.csr_array:
    """(rows, cells): 1 where a row falls in a cell other than its family's first."""
    visits = visit(codes, network.layout)
    return sparse.csr_array(
        (np.ones(len(visits.rows)), (visits.rows, visits.cells)),
        shape=(codes.shape[0], len(network.log_tables)),
    )


def _evidence(network: Network) -> np.ndarray:
    starts = network.layout.starts
    ratios = network.log_tables - np.repeat(
        network.log_tables[starts[:-1]], np.diff(starts), axis=0
    )
    return ratios - ratios.mean(axis=1, keepdims=True)


def fit_weights(
    design: sparse.csr_array,
    evidence: np.ndarray,
    offset: np.ndarray,
    y: np.ndarray,
    penalty: float,
    tolerance: float = 1e-5,
) -> tuple[np.ndarray, np.ndarray]:
    """The shift of each weight from the centre, (cells, classes), and each class's bias.

    Newton's method runs until the gradient is shorter than `tolerance` times the root of the rows.
    """
    # Classes come first from here on: SciPy multiplies by one vector at a time much faster.
    evidence, truth = evidence.T.copy(), np.eye(evidence.shape[1])[:, y]
    # The tables' constant terms can be far off once their evidence is scaled.
    start = -offset.mean(axis=0)
    offset, transposed = (offset + start).T, design.T
    shape = len(evidence), 1 + evidence.shape[1]  # each class's bias, then its shifts
    probabilities, reached = softmax(offset, axis=0), np.zeros(shape).ravel()
    # Each parameter is measured in a unit that makes it about as stiff as the others at the start.
    spread = design.power(2).T @ (probabilities * (1 - probabilities)).T
    units = np.full(shape, 4 / np.sqrt(len(y)))
    units[:, 1:] = 1 / np.sqrt(1 + evidence**2 * spread.T / penalty)

    def table_of(parameters: np.ndarray) -> np.ndarray:
        return units * parameters.reshape(shape)

    def scores_of(parameters: np.ndarray) -> np.ndarray:
        table = table_of(parameters)
        return table[:, :1] + np.array([design @ own for own in table[:, 1:] * evidence])

    def gradient_of(errors: np.ndarray, parameters: np.ndarray) -> np.ndarray:
        pulls = [transposed @ own for own in errors[1:]]
        gradient = penalty * table_of(parameters)
        gradient[:, 0] = errors.sum(axis=1)
        gradient[:, 1:] += evidence * [-sum(pulls), *pulls]  # a row's errors add up to zero
        return (units * gradient).ravel()

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(offset + scores_of(parameters), axis=0)
        probabilities[:], reached[:] = np.exp(logs), parameters
        value = penalty / 2 * (table_of(parameters)[:, 1:] ** 2).sum() - (logs * truth).sum()
        return value, gradient_of(probabilities - truth, parameters)

    def curvature(parameters: np.ndarray, direction: np.ndarray) -> np.ndarray:
        if not np.array_equal(parameters, reached):  # the last step tried was turned down
            loss(parameters)
        changes = probabilities * scores_of(direction)
        return gradient_of(changes - probabilities * changes.sum(axis=0), direction)

    options = {"gtol": tolerance * np.sqrt(len(y)), "initial_trust_radius": 100}
    zero = np.zeros_like(reached)
    best = minimize(loss, zero, method="trust-ncg", jac=True, hessp=curvature, options=options).x
    bias = start + table_of(best)[:, 0]
    return table_of(best)[:, 1:].T, bias - bias.mean()
