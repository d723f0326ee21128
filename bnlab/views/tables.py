"""A table as plain text, HTML and CSV. In each of them, text stays text."""

import numbers
import re

import pandas as pd
from markupsafe import Markup

from bnlab.views.templating import TEMPLATES

# A spreadsheet set to semicolons or tabs also starts a cell after one of those.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def render(frame: pd.DataFrame, decimals: int, index: bool) -> tuple[str, Markup]:
    """The table as plain text and as HTML, with numbers to the right and words to the left."""

    def written(value: object) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return "–"
        if pd.api.types.is_bool(value):
            return "yes" if value else "no"
        if isinstance(value, numbers.Integral):
            return f"{value:,}"
        return f"{value:z,.{decimals}f}" if isinstance(value, numbers.Real) else str(value)

    words = frame.astype(object).map(written)
    names = [name or "" for name in frame.index.names] if index else []
    labels = [_levels(label) if index else () for label in frame.index]
    html = TEMPLATES.get_template("table.html").render(
        index_names=names,
        headings=[" · ".join(filter(None, map(str, _levels(name)))) for name in frame.columns],
        numeric=[pd.api.types.is_any_real_numeric_dtype(dtype) for dtype in frame.dtypes],
        rows=zip(labels, words.to_numpy().tolist(), strict=True),
    )
    with pd.option_context("display.max_colwidth", None):
        return words.to_string(index=index), Markup(html)


def _levels(name: object) -> tuple[object, ...]:
    return name if isinstance(name, tuple) else (name,)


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
