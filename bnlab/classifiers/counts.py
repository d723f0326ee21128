"""The cells of a network's tables: which rows fall in each, and how many of each class.

A family's first cell has every member at its commonest value. Most rows are there, so it is never
visited: its count is what the other cells leave over.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.structure import NO_PARENT, Structure
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import kernel

MAX_CELLS = 50_000_000  # over all tables and classes; a model of that size takes 0.8 GB


class Layout(NamedTuple):
    """Where each family's table lies in one array of cells.

    Family f owns `starts[f]:starts[f + 1]`, and a row's cell is `starts[f]` plus each member's
    code times its stride. The child varies fastest. `members`, `sizes` and `strides` are
    (families, most members).
    """

    members: np.ndarray
    sizes: np.ndarray
    strides: np.ndarray
    starts: np.ndarray


class Visits(NamedTuple):
    """For each family, the rows outside its first cell, and their cells (`GAP` if unknown)."""

    starts: np.ndarray
    rows: np.ndarray
    cells: np.ndarray


def require_room(n_cells: float) -> None:
    if n_cells > MAX_CELLS:
        raise BnlabError(
            f"The probability tables would hold {n_cells:,.0f} numbers; the limit is "
            f"{MAX_CELLS:,}. Drop columns that identify rows, bin many-valued ones with "
            "MDLDiscretizer, or use fewer features or parents."
        )


def _member_sizes(structure: Structure, sizes: np.ndarray) -> np.ndarray:
    return np.append(sizes, 1)[structure.members]  # NO_PARENT points at the last


def count_cells(structure: Structure, sample: Sample) -> float:
    """How many numbers the structure's tables hold."""
    return _member_sizes(structure, sample.sizes).prod(1, dtype=float).sum() * sample.n_classes


def lay_out(structure: Structure, sample: Sample) -> Layout:
    require_room(count_cells(structure, sample))
    sizes = _member_sizes(structure, sample.sizes)
    spans = sizes.cumprod(axis=1)
    return Layout(structure.members, sizes, spans // sizes, np.append(0, spans[:, -1].cumsum()))


def visit(codes: sparse.csc_array, layout: Layout) -> Visits:
    """Find the cells in which the rows of `codes` fall."""
    stored = np.append(np.diff(codes.indptr), 0)[layout.members].sum()
    visits = Visits(
        np.zeros_like(layout.starts), np.empty(stored + 1, np.int32), np.empty(stored + 1, np.int32)
    )
    _visit(codes.data, codes.indices, codes.indptr, codes.shape[0], layout, visits)
    return Visits(
        visits.starts, visits.rows[: visits.starts[-1]], visits.cells[: visits.starts[-1]]
    )


def count(sample: Sample, layout: Layout) -> np.ndarray:
    """Rows in each cell, (cells, classes). A row counts wherever its whole family is known."""
    return _count(visit(sample.codes, layout), layout.starts, sample.y, sample.class_counts)


@kernel
def _visit(
    codes: np.ndarray,
    rows: np.ndarray,
    indptr: np.ndarray,
    n_rows: int,
    layout: Layout,
    out: Visits,
) -> None:
    # Unsigned positions spare Numba a test for negative ones.
    members, _, strides, starts = layout
    visit_starts, visited, cells = out
    offsets = np.zeros(n_rows, np.int64)
    end = np.uint64(0)
    for family in range(len(members)):
        first = end
        for place in range(members.shape[1]):
            member, stride = members[family, place], strides[family, place]
            if member == NO_PARENT:
                break
            for entry in range(np.uint64(indptr[member]), np.uint64(indptr[member + 1])):
                visited[end] = row = np.uint32(rows[entry])
                end += np.uint64(offsets[row] == 0)
                # One gap makes the offset negative, whatever the other members add.
                offsets[row] += -MAX_CELLS if codes[entry] == GAP else codes[entry] * stride
        for entry in range(first, end):
            row = np.uint32(visited[entry])
            cells[entry] = GAP if offsets[row] < 0 else starts[family] + offsets[row]
            offsets[row] = 0
        visit_starts[family + 1] = end


@kernel
def _count(
    visits: Visits, starts: np.ndarray, y: np.ndarray, class_counts: np.ndarray
) -> np.ndarray:
    counts = np.zeros((starts[-1], len(class_counts)))
    for family in range(len(starts) - 1):
        first = starts[family]
        for entry in range(visits.starts[family], visits.starts[family + 1]):
            cell = visits.cells[entry]
            counts[first if cell == GAP else cell, y[visits.rows[entry]]] += 1
        for c in range(len(class_counts)):
            elsewhere = 0.0
            for cell in range(first, starts[family + 1]):
                elsewhere += counts[cell, c]
            counts[first, c] = class_counts[c] - elsewhere
    return counts
