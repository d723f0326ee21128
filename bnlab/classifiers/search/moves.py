"""What a greedy move would do to the cross-validated scores, without a refit.

A move is three numbers, `(first, second, dropped)`: group `second` comes to depend on group
`first`, and loses the member at place `dropped`. That shifts a row's scores by an amount that
depends only on its fold and its cell, the pair of states that it is in. The shifts are worked out
once and hold until either group changes. Most are small, and only rows whose margin is smaller
still can change from right to wrong or back, so only those are visited.
"""

from typing import NamedTuple

import numpy as np

from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.search.groups import Group, add_log_probs
from bnlab.common.kernels import kernel


class Catalogue(NamedTuple):
    """A list of groups laid end to end, as kernels take it."""

    state_starts: np.ndarray  # by group, into `row_starts`, `counts` and `log_probs`
    member_starts: np.ndarray  # by group, into `sizes`
    code_starts: np.ndarray  # by group, into `codes`
    row_starts: np.ndarray  # by state, into `rows`
    sizes: np.ndarray
    codes: np.ndarray
    rows: np.ndarray
    counts: np.ndarray
    log_probs: np.ndarray


class Effects(NamedTuple):
    """The shifts of some moves.

    A move's cells are, in order: the pairs of listed states that occur, each listed state of the
    first group alone, the same for the second, and the cell of all other rows. Only rows of the
    first kind are kept here, as `joint_rows`; the others' are those of their state.
    """

    moves: np.ndarray  # (moves, 3)
    likelihood_gains: np.ndarray  # (moves,)
    cell_starts: np.ndarray  # by move, into `shifts` and `reach`
    joint_starts: np.ndarray  # by move, into `joint_rows`
    shifts: np.ndarray  # (cells, folds, classes)
    reach: np.ndarray  # (cells,) the most by which a shift can change a margin
    joint_rows: np.ndarray  # (entries, 2): a row and its cell


class Standing(NamedTuple):
    """The current model's view of each row, and rows in order of how close the call is."""

    scores: np.ndarray  # (rows, classes)
    y: np.ndarray
    folds: np.ndarray
    margins: np.ndarray  # the own class's score less the best other
    closest: np.ndarray
    closest_by_state: np.ndarray  # laid out like the catalogue's `rows`


def catalogue_of(groups: list[Group], sizes: np.ndarray) -> Catalogue:
    features, codes, rows, n_listed, counts, log_probs = zip(*groups, strict=True)
    n_states, n_members = np.array([table.shape for table in codes]).T
    lengths = n_states, n_members, n_states * n_members, np.concatenate(n_listed)
    state_starts, member_starts, code_starts, row_starts = (
        np.append(0, n.cumsum()) for n in lengths
    )
    return Catalogue(
        state_starts,
        member_starts,
        code_starts,
        row_starts,
        sizes[[feature for members in features for feature in members]].astype(np.int64),
        np.concatenate(codes, axis=None),
        np.concatenate(rows),
        np.concatenate(counts),
        np.concatenate(log_probs),
    )


def work_out(
    moves: np.ndarray, catalogue: Catalogue, folds: np.ndarray, y: np.ndarray, alpha: float
) -> Effects:
    """The effects of `moves`, an array (moves, 3)."""
    n_states = np.diff(catalogue.state_starts)[moves[:, :2]]
    most_rows = np.diff(catalogue.row_starts[catalogue.state_starts])[moves[:, :2]].min(axis=1)
    most_cells = np.minimum(n_states.prod(axis=1), most_rows + n_states.sum(axis=1)).sum()
    effects = Effects(
        moves,
        np.zeros(len(moves)),
        np.zeros(len(moves) + 1, np.int64),
        np.zeros(len(moves) + 1, np.int64),
        np.zeros((most_cells, *catalogue.counts.shape[1:])),
        np.zeros(most_cells),
        np.empty((most_rows.sum(), 2), np.int32),
    )
    _work_out(catalogue, folds, y, alpha, effects)
    n_cells, n_joint = effects.cell_starts[-1], effects.joint_starts[-1]
    return effects._replace(
        shifts=effects.shifts[:n_cells].copy(), joint_rows=effects.joint_rows[:n_joint].copy()
    )


@kernel
def _work_out(
    catalogue: Catalogue, folds: np.ndarray, y: np.ndarray, alpha: float, effects: Effects
) -> None:
    _, n_folds, n_classes = catalogue.counts.shape
    spare = np.zeros(len(y), np.int32)
    states = np.empty((len(effects.reach), 2), np.int64)
    for move in range(len(effects.moves)):
        first, second, dropped = (
            effects.moves[move, 0],
            effects.moves[move, 1],
            effects.moves[move, 2],
        )
        n_cells = _find_cells(catalogue, move, effects, spare, states)
        counts = _count_cells(catalogue, move, effects, states[:n_cells], folds, y)

        sizes = catalogue.sizes[
            catalogue.member_starts[second] : catalogue.member_starts[second + 1]
        ]
        n_parents = catalogue.member_starts[first + 1] - catalogue.member_starts[first]
        contexts, codes = np.empty(n_cells, np.int64), np.empty((n_cells, len(sizes)), np.int64)
        for cell in range(n_cells):
            a, b = states[cell, 0], states[cell, 1]
            contexts[cell] = a
            for parent in range(n_parents):
                if catalogue.codes[catalogue.code_starts[first] + a * n_parents + parent] == GAP:
                    contexts[cell] = GAP
            for member in range(len(sizes)):
                place = catalogue.code_starts[second] + b * len(sizes) + member
                codes[cell, member] = catalogue.codes[place]
        start = effects.cell_starts[move]
        shifts = effects.shifts[start : start + n_cells]
        add_log_probs(contexts, codes, sizes, dropped, counts, alpha, shifts)

        for cell in range(n_cells):
            state = catalogue.state_starts[second] + states[cell, 1]
            for fold in range(n_folds):
                low, high = np.inf, -np.inf
                for c in range(n_classes):
                    shift = shifts[cell, fold, c] - catalogue.log_probs[state, fold, c]
                    shifts[cell, fold, c] = shift
                    effects.likelihood_gains[move] += counts[cell, fold, c] * shift
                    low, high = min(low, shift), max(high, shift)
                effects.reach[start + cell] = max(effects.reach[start + cell], high - low)


@kernel
def _find_cells(
    catalogue: Catalogue, move: int, effects: Effects, partner: np.ndarray, states: np.ndarray
) -> int:
    """List a move's joint rows, put each cell's two states in `states`, and return how many."""
    starts, row_starts, rows = catalogue.state_starts, catalogue.row_starts, catalogue.rows
    first, second = effects.moves[move, 0], effects.moves[move, 1]
    n_first, n_second = starts[first + 1] - starts[first], starts[second + 1] - starts[second]
    for b in range(n_second):
        for entry in range(row_starts[starts[second] + b], row_starts[starts[second] + b + 1]):
            partner[rows[entry]] = b
    n_cells, end, latest_cell = 0, effects.joint_starts[move], np.full(n_second, -1)
    for a in range(n_first):
        first_own_cell = n_cells
        for entry in range(row_starts[starts[first] + a], row_starts[starts[first] + a + 1]):
            b = partner[rows[entry]]
            if b:
                if latest_cell[b] < first_own_cell:
                    latest_cell[b], states[n_cells, 0], states[n_cells, 1] = n_cells, a, b
                    n_cells += 1
                effects.joint_rows[end, 0], effects.joint_rows[end, 1] = rows[entry], latest_cell[b]
                end += 1
    for entry in range(row_starts[starts[second]], row_starts[starts[second + 1]]):
        partner[rows[entry]] = 0

    for a in range(1, n_first):
        states[n_cells, 0], states[n_cells, 1] = a, 0
        n_cells += 1
    for b in range(1, n_second + 1):
        states[n_cells, 0], states[n_cells, 1] = 0, b % n_second
        n_cells += 1
    effects.cell_starts[move + 1] = effects.cell_starts[move] + n_cells
    effects.joint_starts[move + 1] = end
    return n_cells


@kernel
def _count_cells(
    catalogue: Catalogue,
    move: int,
    effects: Effects,
    states: np.ndarray,
    folds: np.ndarray,
    y: np.ndarray,
) -> np.ndarray:
    """(cells, folds, classes). Joint rows are counted; other cells get what a state has left."""
    _, n_folds, n_classes = catalogue.counts.shape
    counts = np.zeros((len(states), n_folds, n_classes))
    for entry in range(effects.joint_starts[move], effects.joint_starts[move + 1]):
        row = effects.joint_rows[entry, 0]
        counts[effects.joint_rows[entry, 1], folds[row], y[row]] += 1
    first, second = effects.moves[move, 0], effects.moves[move, 1]
    starts, last = catalogue.state_starts, len(states) - 1
    before_second = last - (starts[second + 1] - starts[second])
    before_first = before_second - (starts[first + 1] - starts[first] - 1)
    for cell in range(len(states)):
        a, b = states[cell, 0], states[cell, 1]
        for fold in range(n_folds):
            for c in range(n_classes):
                if a and b:
                    counts[before_first + a, fold, c] -= counts[cell, fold, c]
                    counts[before_second + b, fold, c] -= counts[cell, fold, c]
                elif b:
                    counts[cell, fold, c] += catalogue.counts[starts[second] + b, fold, c]
                    counts[last, fold, c] -= counts[cell, fold, c]
                else:
                    counts[cell, fold, c] += catalogue.counts[starts[first] + a, fold, c]
    return counts


@kernel
def accuracy_gains(
    effects: Effects, chosen: np.ndarray, catalogue: Catalogue, standing: Standing
) -> np.ndarray:
    """For each `chosen` move, how many more rows would be right after it."""
    scores, y, folds, margins, closest, closest_by_state = standing
    starts, row_starts, shifts = catalogue.state_starts, catalogue.row_starts, effects.shifts
    gains, visited_by = np.zeros(len(chosen), np.int64), np.full(len(y), -1, np.int32)

    def gain(row: int, cell: int) -> int:
        own, fold = y[row], folds[row]
        own_score, right = scores[row, own] + shifts[cell, fold, own], True
        for c in range(scores.shape[1]):
            right &= scores[row, c] + shifts[cell, fold, c] <= own_score
        return right - (margins[row] >= 0)

    for place, move in enumerate(chosen):
        total, last = 0, effects.cell_starts[move + 1] - 1
        for entry in range(effects.joint_starts[move], effects.joint_starts[move + 1]):
            row = effects.joint_rows[entry, 0]
            visited_by[row] = move
            total += gain(row, effects.cell_starts[move] + effects.joint_rows[entry, 1])
        cell = last
        for group in (effects.moves[move, 1], effects.moves[move, 0]):
            for state in range(starts[group + 1] - 1, starts[group], -1):
                cell -= 1
                # Rows that the last cell could reach must be marked as not being in it.
                reach = max(effects.reach[cell], effects.reach[last])
                for entry in range(row_starts[state], row_starts[state + 1]):
                    row = closest_by_state[entry]
                    if abs(margins[row]) > reach:
                        break
                    if visited_by[row] != move:
                        visited_by[row] = move
                        total += gain(row, cell)
        for row in closest:
            if abs(margins[row]) > effects.reach[last]:
                break
            if visited_by[row] != move:
                total += gain(row, last)
        gains[place] = total
    return gains


@kernel
def margins_of(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row's score for its own class, less the best of the others."""
    margins = np.full(len(y), np.inf)
    for row in range(len(y)):
        for c in range(scores.shape[1]):
            if c != y[row]:
                margins[row] = min(margins[row], scores[row, y[row]] - scores[row, c])
    return margins
