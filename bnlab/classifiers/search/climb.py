"""The one greedy search: take the best move on offer for as long as it improves the model."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bnlab.classifiers.counts import require_room
from bnlab.classifiers.search.forests import TIE_BREAK
from bnlab.classifiers.search.groups import Folds, Group
from bnlab.classifiers.search.moves import (
    Effects,
    Standing,
    accuracy_gains,
    catalogue_of,
    margins_of,
    work_out,
)
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import in_threads

MAX_STORED_PAIRS = 100_000_000  # the moves then list their rows in up to 1.6 GB
MOVES_PER_BATCH = 2_000
LIKELIHOOD_DECIMALS = 6  # smaller gains and differences are rounding errors

Filter = Callable[[np.ndarray], np.ndarray]


class Gains(NamedTuple):
    """Moves (moves, 3), with the held-out rows and the log-likelihood that each would gain."""

    moves: np.ndarray
    accuracy: np.ndarray
    likelihood: np.ndarray


class Climb:
    """A model under cross-validation, and the moves on offer (see `moves`).

    `groups` starts as each feature alone, then the empty group, whose number is `nothing`. The
    model starts as naive Bayes if the features are `used`, and otherwise as the class alone.
    """

    def __init__(self, folds: Folds, used: bool) -> None:
        sample = folds.sample
        _require_room_for_moves(folds)
        self.folds, self.nothing = folds, sample.n_features
        self.groups = [folds.group((feature,), used) for feature in range(sample.n_features)]
        self.groups.append(folds.group(()))
        prior = np.log(sample.class_counts - folds.counts + folds.alpha)
        self._scores = (prior - TIE_BREAK * np.arange(sample.n_classes))[folds.of_row]
        self._shift_scores(self.groups, [])
        self._batches: list[Effects] = []
        self._list_groups()

    @property
    def accuracy(self) -> float:
        """The share of rows that the model gets right when their fold is left out."""
        return float(np.mean(margins_of(self._scores, self.folds.sample.y) >= 0))

    def offer(self, moves: Iterable[tuple[int, int, int]]) -> None:
        """Put more moves on offer."""
        table = np.array(list(moves), np.int64).reshape(-1, 3)
        folds = self.folds
        self._batches += in_threads(
            lambda part: work_out(part, self._catalogue, folds.of_row, folds.sample.y, folds.alpha),
            [table[k : k + MOVES_PER_BATCH] for k in range(0, len(table), MOVES_PER_BATCH)],
        )

    def gains(self, allowed: Filter | None = None) -> Gains:
        """Score the moves on offer, or those of them that `allowed(moves)` marks."""
        standing = self._standing()

        def score(batch: Effects) -> Gains:
            is_open = self._is_open(batch.moves)
            chosen = np.flatnonzero(is_open & allowed(batch.moves) if allowed else is_open)
            accuracy = accuracy_gains(batch, chosen, self._catalogue, standing)
            return Gains(batch.moves[chosen], accuracy, batch.likelihood_gains[chosen])

        none = Gains(np.empty((0, 3), np.int64), np.empty(0, np.int64), np.empty(0))
        return Gains(
            *map(np.concatenate, zip(none, *in_threads(score, self._batches), strict=True))
        )

    def best_move(self, allowed: Filter | None = None) -> np.ndarray | None:
        """The move that gains most accuracy and then most likelihood, if it is an improvement."""
        moves, accuracy, likelihood = self.gains(allowed)
        likelihood = likelihood.round(LIKELIHOOD_DECIMALS)
        improves = (accuracy > 0) | (accuracy == 0) & (likelihood > 0)
        if not improves.any():
            return None
        return moves[np.where(accuracy == accuracy.max(), likelihood, -np.inf).argmax()]

    def take(self, move: np.ndarray) -> Group:
        """Change the model by `move`, and return the group that it makes. Moves stay on offer."""
        first, second = self.groups[move[0]], self.groups[move[1]]
        kept = (feature for place, feature in enumerate(second.features) if place != move[2])
        joined = self.folds.group((*first.features, *kept))
        self._shift_scores([joined], [first, second])
        return joined

    def regroup(self, move: np.ndarray) -> int:
        """Take `move`, withdraw the moves of the groups that it ends, and number the new group."""
        self.groups.append(self.take(move))
        self.groups[move[0]] = self.groups[move[1]] = self.groups[self.nothing]
        self._list_groups()
        self._batches = [batch for batch in self._batches if self._is_open(batch.moves).any()]
        return len(self.groups) - 1

    def _is_open(self, moves: np.ndarray) -> np.ndarray:
        return self._exists[moves[:, 0]] & self._exists[moves[:, 1]]

    def _list_groups(self) -> None:
        self._catalogue = catalogue = catalogue_of(self.groups, self.folds.sample.sizes)
        self._exists = np.diff(catalogue.member_starts) > 0
        self._exists[self.nothing] = True
        self._states_by_row = sparse.csc_array(
            (np.ones(len(catalogue.rows), bool), catalogue.rows, catalogue.row_starts),
            (len(self._scores), len(catalogue.counts)),
        ).tocsr()

    def _shift_scores(self, added: list[Group], removed: list[Group]) -> None:
        folds, common = self.folds.of_row, np.zeros(self.folds.counts.shape)
        for sign, groups in ((1, added), (-1, removed)):
            for group in groups:
                states = np.repeat(np.arange(len(group.n_listed)), group.n_listed)
                departures = sign * (group.log_probs - group.log_probs[0])
                self._scores[group.rows] += departures[states, folds[group.rows]]
                common += sign * group.log_probs[0]
        self._scores += common.take(folds, axis=0)

    def _standing(self) -> Standing:
        y = self.folds.sample.y
        margins = margins_of(self._scores, y)
        closest = np.argsort(np.abs(margins)).astype(np.int32)
        by_state = closest[self._states_by_row[closest].tocsc().indices]
        return Standing(self._scores, y, self.folds.of_row, margins, closest, by_state)


def _require_room_for_moves(folds: Folds) -> None:
    require_room(float(folds.sample.sizes.sum()) ** 2 * folds.counts.size)
    lengths = np.diff(folds.sample.by_row.indptr).astype(np.int64)
    n_pairs = (lengths * (lengths - 1) // 2).sum()
    if n_pairs > MAX_STORED_PAIRS:
        raise BnlabError(
            f"The rows hold {n_pairs:,} pairs of values other than their features' commonest; a "
            f"greedy search takes at most {MAX_STORED_PAIRS:,}. Use fewer rows or features, or TAN."
        )
