"""Fitting the spatial model: one dimension at a time, by turns of Fisher scoring."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np
import scipy.linalg

from bnlab.votes.spatial import Array, Likelihood, Space

Result = TypeVar("Result")

START_BETA, START_WEIGHT = 15.0, 0.5
# The likelihood has no useful maximum: past the first rounds it creeps up only by trading the
# weights for beta and by pushing a few members outwards. So, as in wnominate, rounds are counted.
ROUNDS = 6
MAX_BETA = 100.0  # perfectly predictable votes would raise it without end
BLOCK_CELLS = 24_000  # small enough that a block's arrays stay in the processor's cache


def add_dimensions(sides: Array, n_dims: int) -> Iterator[Space]:
    """Yield the fit in one dimension, then two, up to `n_dims`.

    Members keep their earlier coordinates, so the first dimension does not depend on `n_dims`.
    """
    space = _first_dimension(sides)
    for dimension in range(n_dims):
        if dimension:
            space = _next_dimension(space, sides)
        space = _move_ballots(space, sides, steps=3)
        for _ in range(ROUNDS):
            space = _move_members(_move_beta_and_weight(space, sides), sides)
            space = _move_ballots(space if dimension else _stretched(space), sides, steps=1)
        yield space


def by_block(work: Callable[[Space, Array], Result], space: Space, sides: Array) -> list[Result]:
    """Run `work` on each block of ballots. NumPy calls this short gain nothing from threads."""
    count = min(len(sides), -(-sides.size // BLOCK_CELLS))
    edges = np.linspace(0, len(sides), count + 1).astype(int)
    blocks = map(slice, edges[:-1], edges[1:])
    return [work(space.ballots(rows), sides[rows]) for rows in blocks]


def _main_pattern(residuals: Array, sides: Array) -> Array:
    """Members' scores on the leading principal component of what is still unexplained."""
    wide = residuals.shape[1] > len(residuals)
    gram = residuals @ residuals.T if wide else residuals.T @ residuals
    leading = scipy.linalg.eigh(gram, subset_by_index=[len(gram) - 1] * 2)[1][:, 0]
    scores = leading @ residuals if wide else leading
    # Absence alone would otherwise start a member at the centre.
    return scores / np.sqrt(np.maximum(np.abs(sides).sum(axis=0), 1))


def _first_dimension(sides: Array) -> Space:
    """Start members on the votes' main pattern, and each outcome at the mean of its voters."""
    voted = np.abs(sides)
    margins = sides.sum(axis=1, keepdims=True) / voted.sum(axis=1, keepdims=True)
    scores = _main_pattern(sides - margins * voted, sides)
    points = (2 * (scores - scores.min()) / np.ptp(scores) - 1)[:, None]
    yea, nay = (side @ points / side.sum(axis=1, keepdims=True) for side in (sides > 0, sides < 0))
    return Space(points, (yea + nay) / 2, (nay - yea) / 2, np.array([START_WEIGHT]), START_BETA)


def _next_dimension(space: Space, sides: Array) -> Space:
    """Start a further dimension on the main pattern of the errors, with no ballot using it yet."""
    residuals = by_block(lambda *block: Likelihood(*block).residuals(), space, sides)
    scores = _main_pattern(np.vstack(residuals), sides)
    room = _room(space.points)
    start = np.clip(0.4 * scores / (np.sqrt(np.mean(scores**2)) or 1), -room, room)
    unused = np.zeros(len(sides))
    return Space(
        np.column_stack([space.points, start]),
        np.column_stack([space.midpoints, unused]),
        np.column_stack([space.spreads, unused]),
        np.append(space.weights, START_WEIGHT),
        space.beta,
    )


def _room(points: Array) -> Array:
    """How far each point can go along one more dimension and stay in the unit ball."""
    left = 1 - (points**2).sum(axis=1)
    return np.sqrt(np.where(left > 1e-12, left, 0))


def _stretched(space: Space) -> Space:
    """The same one-dimensional model, rescaled so that members span -1 to 1."""
    lowest, half = space.points.min(), np.ptp(space.points) / 2
    return Space(
        (space.points - lowest) / half - 1,
        np.clip((space.midpoints - lowest) / half - 1, -1, 1),
        space.spreads / half,
        space.weights * half,
        space.beta,
    )


def _gaps(space: Space) -> Array:
    """From each member to each outcome along the newest dimension: 2 x ballots x members."""
    return space.outcomes()[:, :, -1:] - space.points[:, -1]


def _move_members(space: Space, sides: Array) -> Space:
    """One step of every member along the newest dimension."""

    def sums(block: Space, block_sides: Array) -> Array:
        votes = Likelihood(block, block_sides)
        to_yea, to_nay = _gaps(block)
        slopes = (votes.yea * to_yea - votes.nay * to_nay) * block.weights[-1] ** 2
        score = np.einsum("bm,bm->m", slopes, votes.residuals())
        return np.stack([score, np.einsum("bm,bm,bm->m", slopes, slopes, votes.variances())])

    score, information = np.sum(by_block(sums, space, sides), axis=0)
    step = np.clip(score / (information + 1), -0.25, 0.25)
    earlier, room = space.points[:, :-1], _room(space.points[:, :-1])
    newest = np.clip(space.points[:, -1] + step, -room, room)
    return replace(space, points=np.column_stack([earlier, newest]))


def _move_beta_and_weight(space: Space, sides: Array) -> Space:
    """One step of the logarithms of beta and of the newest dimension's weight."""

    def sums(block: Space, block_sides: Array) -> Array:
        votes = Likelihood(block, block_sides)
        to_yea, to_nay = _gaps(block) ** 2
        by_weight = (votes.nay * to_nay - votes.yea * to_yea) * block.weights[-1] ** 2
        slopes = np.stack([votes.log_odds.ravel(), by_weight.ravel()])
        score = slopes @ votes.residuals().ravel()
        return np.vstack([score, (slopes * votes.variances().ravel()) @ slopes.T])

    total = np.sum(by_block(sums, space, sides), axis=0)
    score, information = total[0], total[1:]
    # Either nearly undoes the other, and damping keeps the step from running along that ridge.
    damped = information + np.diag(0.3 * np.diag(information) + 1)
    for_beta, for_weight = np.exp(np.clip(np.linalg.solve(damped, score), -0.2, 0.2))
    weights = np.append(space.weights[:-1], space.weights[-1] * for_weight)
    return replace(space, beta=min(space.beta * for_beta, MAX_BETA), weights=weights)


def _move_ballots(space: Space, sides: Array, steps: int) -> Space:
    """Move every ballot's midpoint and spread, in all dimensions."""

    def move(block: Space, block_sides: Array) -> Array:
        for _ in range(steps):
            block = _improve_ballots(block, block_sides)
        return np.stack([block.midpoints, block.spreads])

    midpoints, spreads = np.concatenate(by_block(move, space, sides), axis=1)
    return replace(space, midpoints=midpoints, spreads=spreads)


def _improve_ballots(space: Space, sides: Array) -> Space:
    """One step of each ballot, damped more and more until it does not lower its likelihood."""
    votes = Likelihood(space, sides)
    before = votes.log().sum(axis=1)
    score, information = _ballot_derivatives(space, votes)
    midpoints, spreads = space.midpoints.copy(), space.spreads.copy()
    rows = np.arange(len(sides))
    for damping in (1, 10, 100):
        damped = information[rows] + damping * np.eye(score.shape[1])
        trial = _stepped(space.ballots(rows), score[rows], damped)
        better = Likelihood(trial, sides[rows]).log().sum(axis=1) > before[rows] - 1e-9
        midpoints[rows[better]] = trial.midpoints[better]
        spreads[rows[better]] = trial.spreads[better]
        rows = rows[~better]
        if not len(rows):
            break
    return replace(space, midpoints=midpoints, spreads=spreads)


def _ballot_derivatives(space: Space, votes: Likelihood) -> tuple[Array, Array]:
    """Each ballot's score and information, by its midpoint and then its spread."""
    scale = space.weights[:, None] ** 2
    points = np.ascontiguousarray(space.points.T) * scale
    yea_at, nay_at = space.outcomes()[..., None] * scale
    by_yea = votes.yea[:, None] * (points - yea_at)
    by_nay = votes.nay[:, None] * (nay_at - points)
    slopes = np.concatenate([by_nay + by_yea, by_nay - by_yea], axis=1)
    score = slopes @ votes.residuals()[..., None]
    return score, (slopes * votes.variances()[:, None]) @ slopes.transpose(0, 2, 1)


def _stepped(space: Space, score: Array, information: Array) -> Space:
    """The ballots after a Newton step that keeps their midpoints in the unit ball."""
    n_dims = len(space.weights)
    step = np.linalg.solve(information, score)[..., 0]
    on_edge = _room(space.midpoints) == 0
    leaving = on_edge & ((step[:, :n_dims] * space.midpoints).sum(axis=1) > 0)
    # A midpoint that presses on the edge is held there, and the rest of its step solved again.
    outwards = np.hstack([space.midpoints, np.zeros_like(space.midpoints)])[leaving]
    held = information[leaving] + 1e6 * outwards[:, :, None] * outwards[:, None]
    step[leaving] = np.linalg.solve(held, score[leaving])[..., 0]
    midpoints = space.midpoints + step[:, :n_dims]
    midpoints /= np.maximum(np.linalg.norm(midpoints, axis=1, keepdims=True), 1)
    return replace(space, midpoints=midpoints, spreads=space.spreads + step[:, n_dims:])
