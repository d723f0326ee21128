"""Reading the word lists that users bring: stop words and lexicons."""

import csv
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from bnlab.common.decoding import read_text
from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold
from bnlab.common.tables import read_table, reading_file

Rows = list[list[str]]

MAX_BYTES = 100_000_000
_TEXT_SUFFIXES = ("", ".txt", ".csv", ".tsv", ".dic", ".lex")


def word_key(word: str) -> str:
    """A listed word in the form in which it is matched."""
    return fold(word.strip()).replace("’", "'")


def read_stop_words(source: str | Path | Iterable[str]) -> frozenset[str]:
    """Folded words from a list of them, or from a file that separates them in any usual way."""
    if isinstance(source, str | Path):
        rows = [row for rows in read_rows(Path(source)).values() for row in rows]
        source = [word for row in rows for cell in row for word in cell.split()]
    return frozenset(map(word_key, source))


def read_rows(path: Path) -> dict[str, Rows]:
    """The cells of a file, or of each file in a folder or a zip, by file name.

    A word list need have no header, so a header is a row like any other.
    """
    path = path.expanduser()
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if _is_list(file.name) and file.is_file()]
        return {name: rows for file in files for name, rows in read_rows(file).items()}
    if path.suffix.lower() not in (".zip", *_TEXT_SUFFIXES):
        return {path.name: frame_rows(read_table(path))}
    with reading_file(path):
        if path.suffix.lower() == ".zip":
            return _zip_rows(path)
        _check_size(path.stat().st_size)
        return {path.name: _text_rows(read_text(path))}


def frame_rows(frame: pd.DataFrame) -> Rows:
    """The header and the cells of a data frame, as text."""
    rows = [frame.columns, *frame.itertuples(index=False)]
    return [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in rows]


def _zip_rows(path: Path) -> dict[str, Rows]:
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
        _check_size(sum(member.file_size for member in archive.infolist()))
        archive.extractall(folder)
        return read_rows(Path(folder))


def _is_list(name: str) -> bool:
    return not name.lower().startswith((".", "readme", "licen", "leeme", "léeme"))


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BnlabError(
            f"It holds {size / 1e6:,.0f} MB, and the limit for a word list is "
            f"{MAX_BYTES / 1e6:,.0f} MB. Check that it is the right file."
        )


def _text_rows(text: str) -> Rows:
    lines = [line.strip(" ") for line in text.splitlines()]
    lines = [
        line for line in lines if line.strip("; \t") and not line.startswith(("#", "; ", ";;"))
    ]
    # The first separator that most lines hold: with semicolons, a comma is a decimal point.
    separator = next(
        (mark for mark in "\t;|, " if 2 * sum(mark in line for line in lines) > len(lines)), "\t"
    )
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return [[cell.strip() for cell in row] for row in rows]
