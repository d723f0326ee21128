"""What a notebook shows: sentences, tables and figures, in forms that the report can collect."""

from __future__ import annotations

import base64
import io
import os
from typing import TYPE_CHECKING

import pandas as pd
from IPython.display import display
from markupsafe import Markup

from bnlab.views import tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bnlab.study.study import Study

REPORT_VARIABLE = "BNLAB_REPORT"
WITHOUT_POSTS = "without posts"
SIMULATED = "Simulated data"

# JupyterLab typesets anything between two dollar signs, except inside this class.
_NO_TEX = "tex2jax_ignore mathjax_ignore"
_simulated = False


def in_report() -> bool:
    """Whether this notebook is being rendered to a page, where no widget can run."""
    return REPORT_VARIABLE in os.environ


def posts_hidden() -> bool:
    """Whether the report being rendered must quote no post."""
    return os.environ.get(REPORT_VARIABLE) == WITHOUT_POSTS


def begin(study: Study) -> None:
    """Name the study, and mark everything shown from here on if its data are simulated."""
    from bnlab.views.style import use_style

    global _simulated
    _simulated = study.settings.simulated
    use_style()
    warning = f" {SIMULATED}: no real person cast or wrote any of it." if _simulated else ""
    _paragraph(f"Study: {study.settings.title}.{warning}", "study")


def say(sentence: str) -> None:
    """Show a computed sentence, as plain text."""
    _paragraph(sentence, "note")


def finding(sentence: str) -> None:
    """Show a result that also opens the report. It must make sense away from its notebook."""
    _paragraph(sentence, "finding")


def table(frame: pd.DataFrame, caption: str, *, decimals: int = 2, index: bool = True) -> None:
    """Show every row of a table. nbval compares it, and the report offers it as CSV."""
    caption = _marked(caption)
    text, cells = tables.render(frame, decimals, index)
    html = Markup('<figure class="bnlab-table {}"><figcaption>{}</figcaption>{}</figure>').format(
        _NO_TEX, caption, cells
    )
    csv = {"csv": tables.to_csv(frame, index=index)} if in_report() else {}
    _show(f"{caption}\n{text}", {"text/html": str(html)}, kind="table", caption=caption, **csv)


def figure(drawing: Figure, caption: str, *, key: bool = False) -> None:
    """Show a `matplotlib.figure.Figure` with its caption. A `key` figure also opens the report."""
    caption = _marked(caption)
    if _simulated:
        drawing.text(1, 1, SIMULATED, ha="right", va="bottom", color="#6B7280", size=8)
    image = io.BytesIO()
    if in_report():
        drawing.savefig(image, format="svg", dpi=150, bbox_inches="tight", metadata={"Date": None})
        svg = {"image/svg+xml": image.getvalue().decode("utf-8")}
        _show(caption, svg, kind="figure", caption=caption, key=key)
    else:
        drawing.savefig(image, format="png", dpi=100, bbox_inches="tight")
        _show("Figure", {"image/png": base64.b64encode(image.getvalue()).decode("ascii")})
        _paragraph(caption, "caption")


def html(markup: str, description: str) -> None:
    """Show ready markup, scripts included. The caller has escaped all users' text in it."""
    _show(description, {"text/html": markup}, kind="html")


def _marked(caption: str) -> str:
    return f"{caption} {SIMULATED}." if _simulated else caption


def _paragraph(sentence: str, kind: str) -> None:
    tag = {"finding": "strong", "caption": "em"}.get(kind, "span")
    markup = Markup('<p class="bnlab-{0} {1}"><{2}>{3}</{2}></p>').format(
        kind, _NO_TEX, tag, sentence
    )
    _show(sentence, {"text/html": str(markup)}, kind=kind)


def _show(text: str, rich: dict[str, str], **for_report: object) -> None:
    metadata = {"bnlab": for_report} if in_report() else {}
    display({"text/plain": text, **rich}, metadata=metadata, raw=True)
