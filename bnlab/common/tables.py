"""Reading a table from any of the formats that users have."""

import json
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from bnlab.common.columns import listing
from bnlab.common.decoding import open_text
from bnlab.common.errors import BnlabError
from bnlab.common.sheets import read_delimited, read_workbook

Source: TypeAlias = str | Path | pd.DataFrame

MAX_BYTES = 4 * 10**9
R_SUFFIXES = (".rds", ".rda", ".rdata")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".parquet", ".dta", *R_SUFFIXES)


def read_table(source: Source, notes: list[str] | None = None) -> pd.DataFrame:
    """Read CSV, TSV, Excel, Parquet, Stata, R, JSON or a data frame.

    The result has a plain index and distinct text headings; row names become the first column.
    Cells of delimited text and of Excel stay text, so long ids are exact. A sentence is added to
    `notes` for each thing that was skipped.
    """
    if isinstance(source, pd.DataFrame):
        return _tidy(source)
    if not isinstance(source, str | Path):
        raise BnlabError(f"Give the path of a file or a data frame, not a {type(source).__name__}.")
    own: list[str] = []
    with reading_file(source) as path:
        table = _tidy(_read_by_suffix(path, own))
    if notes is not None:
        notes += [f"{path.name}: {note}" for note in own]
    return table


@contextmanager
def reading_file(source: str | Path) -> Iterator[Path]:
    """Check a file, and name it in whatever error reading it raises."""
    path = Path(source).expanduser()
    if not path.is_file():
        raise BnlabError(
            f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}."
        )
    if path.stat().st_size > MAX_BYTES:
        raise BnlabError(
            f"{path.name} is over the limit of {MAX_BYTES // 10**9} GB a file. "
            "Split it, or keep only the columns that you need."
        )
    try:
        yield path
    except BnlabError as error:
        raise BnlabError(f"{path.name}: {error}") from None
    except UnicodeError:
        raise BnlabError(f"{path.name} is not text in one encoding. Save it as UTF-8.") from None
    except Exception as error:  # Each format's library has its own errors for a damaged file.
        raise BnlabError(
            f"{path.name} cannot be read ({error}). Mend it, or export it again."
        ) from error


def read_r(path: Path) -> Any:
    """The object of an .rds file, or the one table or list of an .rda file."""
    import rdata

    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s", utc=True),
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        # The bit64 package keeps a long id in the bits of a double.
        "integer64": lambda bits, _: bits.view("int64"),
    }
    read = rdata.read_rds if path.suffix.lower() == ".rds" else rdata.read_rda
    with warnings.catch_warnings(action="ignore"):  # It warns of every R class it does not know.
        content = read(path, constructor_dict=classes)
    if read is rdata.read_rds:
        return content
    tables = [
        name
        for name, value in content.items()
        if isinstance(value, dict) or getattr(value, "ndim", 0) == 2
    ]
    if len(tables) != 1:
        raise BnlabError(
            f"it must hold one table, and holds {listing(content)}. Save one with saveRDS()."
        )
    return content[tables[0]]


def r_table(value: Any) -> pd.DataFrame:
    """An R data frame or matrix as a data frame."""
    if getattr(value, "ndim", 0) != 2:
        raise BnlabError("it holds no data frame or matrix. Save one with saveRDS().")
    if hasattr(value, "to_pandas"):
        return value.to_pandas().rename_axis(index=None, columns=None)
    return pd.DataFrame(value)


def json_values(path: Path) -> Iterator[Any]:
    """Each line of JSON Lines, or the one value of a JSON file."""
    with open_text(path) as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        first = next(lines, (1, "[]"))
        try:
            json.loads(first[1])
        except json.JSONDecodeError:
            yield json.loads(first[1] + file.read())
            return
        for number, line in chain([first], lines):
            try:
                yield json.loads(line)
            except json.JSONDecodeError as error:
                raise BnlabError(f"line {number} is not JSON ({error.msg}). Mend it.") from None


def json_records(value: Any) -> list[Any]:
    """The rows of a JSON value: a list, a list under some key, columns, or one row."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        by_column = all(key.isdigit() for key in parts[0])  # As pandas writes by default.
        return pd.DataFrame(value, dtype=object).to_dict("records") if by_column else parts
    lists = [part for part in parts if isinstance(part, list) and part]
    if len(lists) == 1 and isinstance(lists[0][0], dict):
        return lists[0]
    if len(lists) == len(parts) and len(set(map(len, lists))) == 1:
        return pd.DataFrame(value, dtype=object).to_dict("records")
    return [value]


def _read_by_suffix(path: Path, notes: list[str]) -> pd.DataFrame:
    suffix = path.suffix.lower()
    if suffix in DELIMITED_SUFFIXES:
        return read_delimited(path, notes)
    if suffix in (".xlsx", ".xlsm"):
        return read_workbook(path, notes)
    if suffix == ".parquet":
        return pd.read_parquet(path, dtype_backend="numpy_nullable")
    if suffix == ".dta":
        return pd.read_stata(path)
    if suffix == ".arff":
        from scipy.io.arff import loadarff

        with open_text(path) as file:
            cells = pd.DataFrame(loadarff(file)[0])
        return cells.map(lambda cell: cell.decode().strip("'") if isinstance(cell, bytes) else cell)
    if suffix in R_SUFFIXES:
        return r_table(read_r(path))
    if suffix in JSON_SUFFIXES:
        rows = [row for value in json_values(path) for row in json_records(value)]
        return pd.DataFrame(rows, dtype=object)
    raise BnlabError(
        f"bnlab does not read {suffix} files. Unpack it if it is compressed, or save it as CSV, "
        "Excel (.xlsx), Parquet, Stata (.dta), R (.rds) or JSON."
    )


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    if any(table.index.names) or not table.index.equals(pd.RangeIndex(len(table))):
        names = [name or "" for name in table.index.names]
        table = table.reset_index(names=names, allow_duplicates=True)
    headings, seen = [], Counter[str]()
    for column in table.columns:
        name = " ".join(str(column).split())
        name = "" if name.startswith("Unnamed: ") else name  # What pandas calls a blank heading.
        seen[name] += 1
        headings.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    table = table.set_axis(headings, axis="columns").reset_index(drop=True)
    unnamed = [name for name in headings if not name or name.startswith(" (")]
    return table.drop(columns=[name for name in unnamed if table[name].eq("").all()])
