"""Figures of members' positions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bnlab.views.style import BLUE, GREY, INK
from bnlab.votes.orientation import LEFT_RIGHT

MAX_PARTIES = 24
GUIDE = "#E5E7EB"


def scale_label(first_column: object) -> str:
    """What to call the first dimension, which is left and right only if it was oriented."""
    if first_column == LEFT_RIGHT:
        return "Position, from left (−1) to right (1)"
    return "Position on the first dimension (its direction is arbitrary)"


def draw_scale(axes: Axes, first_column: object) -> None:
    """Make the horizontal axis the first dimension."""
    axes.set(xlim=(-1.06, 1.06), xticks=[-1, -0.5, 0, 0.5, 1], xlabel=scale_label(first_column))


def draw_rows(axes: Axes, labels: list[str]) -> None:
    """Make the vertical axis a list, read from the top."""
    axes.set_yticks(range(len(labels)), [_short(label) for label in labels])
    axes.set(ylim=(len(labels) - 0.4, -0.6), axisbelow=True)
    axes.grid(axis="y", color=GUIDE)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def largest(groups: pd.Series, count: int) -> pd.Series:
    """The categories as they are if there are at most `count`; otherwise the rest are merged."""
    if groups.nunique() <= count:
        return groups
    small = groups.value_counts(sort=False).sort_values(ascending=False, kind="stable")[count - 1 :]
    others = f"{len(small)} others"
    return groups.cat.remove_categories(small.index).cat.add_categories(others).fillna(others)


def positions_by_party(position: pd.Series, parties: pd.Series | None) -> Figure:
    """A row of dots for each party, or one row for the whole chamber."""
    everyone = pd.Series("All members", position.index, dtype="category")
    rows = position.groupby(everyone if parties is None else largest(parties, MAX_PARTIES))
    figure = Figure(figsize=(8.5, max(2, 0.9 + 0.32 * rows.ngroups)))
    axes = figure.subplots()
    for row, (_, members) in enumerate(rows):
        # Neighbours step up and down by turns, so that none hides another.
        heights = row + 0.5 * ((np.arange(len(members)) * 0.618 + 0.5) % 1 - 0.5)
        axes.scatter(members.sort_values(), heights, s=22, color=BLUE, alpha=0.65, linewidths=0)
        if parties is not None:
            axes.vlines(members.mean(), row - 0.36, row + 0.36, color=INK, linewidth=1.4)
    draw_rows(axes, [f"{_short(str(party), 34)} ({len(members)})" for party, members in rows])
    draw_scale(axes, position.name)
    return figure


def ranked_intervals(intervals: pd.DataFrame, first_column: object) -> Figure:
    """Every member's interval, one above the other in order of position."""
    ranked, ranks = intervals.sort_values("position"), np.arange(1, len(intervals) + 1)
    figure = Figure(figsize=(8.5, 5))
    axes = figure.subplots()
    axes.hlines(ranks, ranked["lower"], ranked["upper"], color=GREY, linewidth=0.8)
    axes.scatter(ranked["position"], ranks, s=7, color=BLUE, zorder=2)
    axes.set(ylabel="Members, in order of position")
    axes.locator_params(axis="y", integer=True)
    draw_scale(axes, first_column)
    return figure


def _short(label: str, width: int = 44) -> str:
    return label if len(label) <= width else f"{label[: width - 1]}…"
