"""Discriminative weights: tables tuned to tell classes apart rather than to describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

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
) -> tuple[np.ndarray, np.ndarray]:
    """The shift of each weight from the centre, (cells, classes), and each class's bias."""
    n_classes = evidence.shape[1]
    rows = np.arange(len(y))
    # The tables' constant terms can be far off once their evidence is scaled.
    start = -offset.mean(axis=0)
    offset = offset + start

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        bias, shifts = parameters[:n_classes], parameters[n_classes:].reshape(evidence.shape)
        scores = offset + bias + design @ (shifts * evidence)
        scores -= scores.max(axis=1, keepdims=True)
        errors = np.exp(scores)
        totals = errors.sum(axis=1, keepdims=True)
        errors /= totals
        errors[rows, y] -= 1
        value = np.log(totals).sum() - scores[rows, y].sum() + penalty / 2 * (shifts**2).sum()
        gradient = (design.T @ errors) * evidence + penalty * shifts
        return value, np.append(errors.sum(axis=0), gradient)

    zero = np.zeros(n_classes + evidence.size)
    best = minimize(loss, zero, jac=True, method="L-BFGS-B", options={"ftol": 1e-8}).x
    bias = start + best[:n_classes]
    return best[n_classes:].reshape(evidence.shape), bias - bias.mean()
