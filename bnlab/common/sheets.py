"""Tables as people lay them out, in delimited text or a workbook: rows, with a header somewhere."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import pandas as pd
import pyarrow as pa

from bnlab.common.columns import counted, listing
from bnlab.common.decoding import open_text
from bnlab.common.errors import BnlabError

MAX_CELL = 20_000_000
_SAMPLE = 100
_BATCH = 20_000

Row = list[str]


def read_delimited(path: Path, notes: list[str]) -> pd.DataFrame:
    """A table of text from a file separated by commas, semicolons, tabs or bars."""
    csv.field_size_limit(MAX_CELL)
    with open_text(path) as file:
        top = list(islice(file, 2 * _SAMPLE))
    delimiter = max("\t;|,", key=lambda candidate: _regularity(top, candidate))
    if delimiter == "\t":
        with suppress(csv.Error):
            return _frame(_rows(path, delimiter, csv.QUOTE_MINIMAL), notes)
        # Many tools write tab-separated text with no quoting, so a quote is part of its cell.
        return _frame(_rows(path, delimiter, csv.QUOTE_NONE), notes)
    return _frame(_rows(path, delimiter, csv.QUOTE_MINIMAL), notes)


def read_workbook(path: Path, notes: list[str]) -> pd.DataFrame:
    """A table of text from the one sheet that holds most of an Excel workbook."""
    sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False)
    first, *others = sorted(sheets, key=lambda name: -sheets[name].size)
    top = set(map(tuple, sheets[first].head(1).to_numpy()))
    for name in others:
        same_header = top & set(map(tuple, sheets[name].head(1).to_numpy()))
        if same_header or 2 * sheets[name].size > sheets[first].size:
            raise BnlabError(
                f"it has tables on several sheets ({listing([first, name])}). "
                "Save the one to read as a file of its own."
            )
    if others:
        notes.append(f"Read the sheet {first!r}, and not {listing(others)}.")
    return _frame(iter(sheets[first].fillna("").to_numpy().tolist()), notes)


def _regularity(lines: list[str], delimiter: str) -> tuple[float, int]:
    """The share of rows that the delimiter cuts into the commonest number of cells, and that."""
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if any(row))
    width = max(widths, key=lambda cells: (widths[cells], cells), default=1)
    if width == 1:
        return (0.5 if delimiter == "," else 0.0), 1
    return widths[width] / widths.total(), width


def _rows(path: Path, delimiter: str, quoting: Literal[0, 3]) -> Iterator[Row]:
    with open_text(path) as file:
        reader = csv.reader(
            file, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
        )
        line = 0
        try:
            for row in reader:
                yield row
                line = reader.line_num
        except csv.Error as error:
            raise csv.Error(
                f"the row at line {line + 1} has a quotation mark that is not closed or not "
                f"doubled, or a cell of over {MAX_CELL:,} characters: {error}"
            ) from None


def _filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row) if cell.strip()]


def _header_position(top: list[Row]) -> int:
    """The first row that is not blank or a title, which is short of the table's last column."""
    filled = [_filled(row) for row in top]
    used = {position for positions in filled for position in positions}
    if not used:
        raise BnlabError("it is empty.")
    ends = Counter(positions[-1] for positions in filled if positions)
    last = max((end for end in ends if 4 * ends[end] >= ends.total()), default=max(ends))
    for number, positions in enumerate(filled):
        stands_apart = number + 1 < len(top) and not filled[number + 1]
        wide = len(positions) > max(2, len(used) / 2) and not stands_apart
        if positions and (positions[-1] >= last or wide):
            return number
    return 0


def _frame(rows: Iterator[Row], notes: list[str]) -> pd.DataFrame:
    top = list(islice(rows, _SAMPLE))
    start = _header_position(top)
    header, body = top[start], top[start + 1 :]
    if title := [cell for row in top[:start] for cell in row if cell.strip()]:
        notes.append(f"Skipped the title above the header: {listing(title, 3)}.")
    if body and all(len(row) == len(header) + 1 and row[-1].strip() for row in body if row):
        header = ["", *header]  # R's write.table leaves the row names without a heading.

    # Cells are kept, not rows: a heap of lists keeps the garbage collector busy.
    cells = chain.from_iterable(_even_rows(chain(body, rows), header, start + 2, notes))
    # Batches of Arrow text take a fraction of the memory of Python's strings.
    columns: list[list[pa.Array]] = [[] for _ in header]
    while batch := list(islice(cells, _BATCH * len(header))):
        for position, chunks in enumerate(columns):
            chunks.append(pa.array(batch[position :: len(header)], pa.large_string()))
    table = pa.table(
        [pa.chunked_array(chunks, pa.large_string()) for chunks in columns],
        list(map(str, range(len(header)))),
    )
    return table.to_pandas().set_axis(header, axis="columns")


def _even_rows(rows: Iterable[Row], header: Row, first: int, notes: list[str]) -> Iterator[Row]:
    """The rows that hold data, each as long as the header."""
    width, short = len(header), []
    for number, row in enumerate(rows, first):
        # Files that were joined end to end repeat their header.
        if not any(map(str.strip, row)) or (row == header and width > 2):
            continue
        if len(row) != width:
            if _filled(row)[-1] >= width:
                raise BnlabError(
                    f"row {number} has {len(row)} cells and the header {width}: {listing(row, 4)}. "
                    "Put quotation marks around a cell that holds the separator."
                )
            if len(row) < width:
                short.append(number)
            row = (row + [""] * width)[:width]
        yield row
    if short:
        notes.append(
            f"Found {counted(len(short), 'row')} shorter than the header, first row {short[0]}. "
            "The cells that are lacking count as empty."
        )
