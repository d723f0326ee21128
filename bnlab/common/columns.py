"""Finding a table's columns by name, and reading their cells as names."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold

# How R, pandas, Excel and databases write an empty cell.
_BLANKS = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"]
_UNTIDY = {"[ \t\r\n\u00a0]{2,}|[\t\r\n\u00a0]": " ", r"^(-?\d+)[.,]0+$": r"\1"}


def column_key(name: object) -> str:
    """A name without case, accents or separators: "Screen Name" and "screen_name" are one."""
    return re.sub(r"[\W_]", "", fold(str(name)))


def column_keys(names: str) -> tuple[str, ...]:
    """The keys of the names in a list separated by spaces."""
    return tuple(column_key(name) for name in names.split())


def columns_called(table: pd.DataFrame, keys: Iterable[str]) -> list[str]:
    """The columns that have one of the keys, in the order of the keys."""
    present = {column_key(name): name for name in reversed(table.columns)}
    return [present[key] for key in keys if key in present]


def find_column(
    table: pd.DataFrame, usual: Iterable[str], chosen: str | None = None, setting: str = ""
) -> str | None:
    """The column that the user chose in `setting`, or else the first with a usual name."""
    if chosen in table.columns:
        return chosen
    found = columns_called(table, usual if chosen is None else [column_key(chosen)])
    if chosen is not None and not found:
        raise BnlabError(
            f"{setting} names the column {chosen!r}, but the columns are {listing(table.columns)}."
        )
    return found[0] if found else None


def as_names(cells: pd.Series) -> pd.Series:
    """Cells as trimmed text, or NaN where blank. The id 14226.0 is "14226"."""
    if cells.dtype != "str":
        # Python's own spelling of a number keeps every digit. Each value is spelt once.
        positions, values = pd.factorize(cells)
        spelt = pd.array(values.to_numpy(object), dtype="str")
        cells = pd.Series(spelt.take(positions, allow_fill=True), cells.index)
    names = composed(cells).str.strip()
    for pattern, tidy in _UNTIDY.items():
        if names.str.contains(re.sub("[()]", "", pattern)).any():  # Far faster than replacing.
            names = names.str.replace(pattern, tidy, regex=True)
    return names.mask(names.isin(_BLANKS))


def composed(text: pd.Series) -> pd.Series:
    """Text with no NUL, and with each accent joined to its letter, which macOS stores apart."""
    odd = text.str.contains("[\\x00\u0300-\u036f]")
    if not odd.any():
        return text
    return text.mask(
        odd, text[odd].map(lambda cell: unicodedata.normalize("NFC", cell.replace("\0", "")))
    )


def in_one_spelling(names: pd.Series) -> pd.Series:
    """Names that differ only in case, accents or an @, all in their commonest spelling."""
    usual: dict[str, str] = {}
    spellings = names.value_counts().index
    return names.map(
        {name: usual.setdefault(fold(name).removeprefix("@"), name) for name in spellings}
    ).astype("str")


def listing(values: Iterable[object], limit: int = 12) -> str:
    """The first few values, quoted, for a message."""
    shown = [repr(str(value)[:60]) for value in values]
    more = f" and {len(shown) - limit:,} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 row", "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
