"""Reading the word lists that users bring: stop words and lexicons."""

import csv
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold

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
    if not path.exists():
        raise BnlabError(f"There is no file {path}. Check the path of the word list.")
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if _is_list(file.name) and file.is_file()]
        return {name: rows for file in files for name, rows in read_rows(file).items()}
    if path.suffix.lower() == ".zip":
        return _zip_rows(path)
    _check_size(path, path.stat().st_size)
    if path.suffix.lower() in _TEXT_SUFFIXES:
        return {path.name: _text_rows(path.read_bytes())}
    from bnlab.common.tables import read_table

    return {path.name: frame_rows(read_table(path))}


def frame_rows(frame: pd.DataFrame) -> Rows:
    """The header and the cells of a data frame, as text."""
    rows = [frame.columns, *frame.itertuples(index=False)]
    return [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in rows]


def _zip_rows(path: Path) -> dict[str, Rows]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [one for one in archive.infolist() if not one.is_dir()]
            members = [one for one in members if _is_list(Path(one.filename).name)]
            _check_size(path, sum(one.file_size for one in members))
            return {Path(one.filename).name: _text_rows(archive.read(one)) for one in members}
    except zipfile.BadZipFile:
        raise BnlabError(f"{path.name} is not a whole zip file. Download it again.") from None


def _is_list(name: str) -> bool:
    return not name.lower().startswith((".", "readme", "licen", "leeme", "léeme"))


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise BnlabError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit for a word list is "
            f"{MAX_BYTES / 1e6:,.0f} MB. Check that it is the right file."
        )


def _text_rows(data: bytes) -> Rows:
    lines = [line.strip(" ") for line in data.decode("utf-8-sig", "replace").splitlines()]
    lines = [line for line in lines if line.strip() and not line.startswith(("#", "; ", ";;"))]
    # The first separator that most lines hold: with semicolons, a comma is a decimal point.
    separator = next(
        (mark for mark in "\t;|, " if 2 * sum(mark in line for line in lines) > len(lines)), "\t"
    )
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return [[cell.strip() for cell in row] for row in rows]
