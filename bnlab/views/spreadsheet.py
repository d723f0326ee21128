"""CSV that a spreadsheet opens without running any of it."""

import re

import pandas as pd

# A spreadsheet set to semicolons or tabs also starts a cell after one of those.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def _as_text(value: object) -> object:
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value


def to_csv(frame: pd.DataFrame, *, index: bool = True) -> str:
    """The table as CSV, with an apostrophe before any text that would start a formula."""
    safe = frame.astype(object).map(_as_text).rename(index=_as_text, columns=_as_text)
    safe = safe.rename_axis(
        index=[_as_text(name) for name in frame.index.names],
        columns=[_as_text(name) for name in frame.columns.names],
    )
    return safe.to_csv(index=index, lineterminator="\n")
