"""Missing and unseen values at prediction: summed out in forests, backed off elsewhere."""

import numpy as np

from bnlab.classifiers.counts import Layout
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.structure import NO_PARENT
from bnlab.common.kernels import kernel

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # data, indices and indptr of codes stored by row


@kernel
def sum_out(
    rows: Rows,
    families: np.ndarray,
    layout: Layout,
    log_tables: np.ndarray,
    value_starts: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add to `scores` the exact log-probability of a forest's families that hold a gap.

    `families` come leaves first. Each passes to its parent what the known values under it say
    about each value of that parent.
    """
    data, features, indptr = rows
    codes = np.zeros(len(value_starts), np.int32)  # the spare last place is for NO_PARENT
    below = np.zeros((value_starts[-1], scores.shape[1]))
    for row in range(len(scores)):
        for entry in range(indptr[row], indptr[row + 1]):
            codes[features[entry]] = data[entry]
        for family in families:
            child, size = layout.members[family, 0], layout.sizes[family, 0]
            parent = layout.members[family, 1] if layout.members.shape[1] > 1 else NO_PARENT
            if codes[child] != GAP and codes[parent] != GAP:
                continue
            own = value_starts[child]
            for value in range(layout.sizes[family, 1] if codes[parent] == GAP else 1):
                first = layout.starts[family] + max(value, codes[parent]) * size
                for c in range(scores.shape[1]):
                    if codes[child] == GAP:
                        term = -np.inf
                        for v in range(size):
                            term = np.logaddexp(term, log_tables[first + v, c] + below[own + v, c])
                    else:
                        term = log_tables[first + codes[child], c]
                    if codes[parent] == GAP:
                        below[value_starts[parent] + value, c] += term
                    else:
                        scores[row, c] += term
            below[own : own + size] = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            codes[features[entry]] = 0


@kernel
def back_off(
    rows: Rows,
    families: np.ndarray,
    layout: Layout,
    log_tables: np.ndarray,
    shares: np.ndarray,
    n_features: int,
    scores: np.ndarray,
) -> None:
    """Add to `scores` the `family_term` of each of `families` that holds a gap."""
    data, features, indptr = rows
    codes = np.zeros(n_features + 1, np.int32)
    width = layout.members.shape[1]
    for row in range(len(scores)):
        for entry in range(indptr[row], indptr[row + 1]):
            codes[features[entry]] = data[entry]
        for family in families:
            for place in range(width):
                if codes[layout.members[family, place]] == GAP:
                    add_family_term(codes, family, width, layout, log_tables, shares, scores[row])
                    break
        for entry in range(indptr[row], indptr[row + 1]):
            codes[features[entry]] = 0


@kernel
def add_family_term(
    codes: np.ndarray,
    family: int,
    n_members: int,
    layout: Layout,
    log_tables: np.ndarray,
    shares: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add log P(child | the known parents among the first `n_members` members) for each class.

    The other parents are averaged over, each combination by its share of the class's training rows.
    An unknown child is summed over. `codes` is one dense row, with a spare last place.
    """
    members, sizes, strides = layout.members[family], layout.sizes[family], layout.strides[family]
    first, n_open = layout.starts[family], 1
    for place in range(len(members)):
        if place < n_members and codes[members[place]] != GAP:
            first += codes[members[place]] * strides[place]
        else:
            n_open *= sizes[place]
    for c in range(len(out)):
        mixed, total = 0.0, 0.0
        for combination in range(n_open):
            cell, rest = first, combination
            for place in range(len(members)):
                if place >= n_members or codes[members[place]] == GAP:
                    cell += rest % sizes[place] * strides[place]
                    rest //= sizes[place]
            mixed += shares[cell, c] * np.exp(log_tables[cell, c])
            total += shares[cell, c]
        out[c] += np.log(mixed / total * (sizes[0] if codes[members[0]] == GAP else 1))
