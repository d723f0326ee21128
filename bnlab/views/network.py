"""A word network as a still figure, and the look of an edge by its verdict."""

from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bnlab.views.layout import FONT_SIZE, WIDTH, extent, place_words
from bnlab.views.style import BLUE, GREY, INK, ORANGE

MAX_EDGES = 250  # Beyond this no layout can be read. The strongest are drawn.
AVOID_MARK = "×"


class Stroke(NamedTuple):
    """How a line is drawn, in pixels. Width and dashes tell verdicts apart without colour."""

    colour: str
    width: float
    dashes: tuple[float, ...]


STROKES = {
    "supported": Stroke(BLUE, 2.6, ()),
    "weak": Stroke(ORANGE, 1.8, (6, 3)),
    "no evidence": Stroke(GREY, 1.2, (1.5, 3)),
}


def drawn_edges(edges: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges that fit in a drawing, with a column `avoid`, and the places of their words."""
    edges = edges.head(MAX_EDGES)
    edges = edges.assign(avoid=(edges["sign"] == "-") & (edges["verdict"] != "no evidence"))
    return edges, place_words(zip(edges["parent"], edges["child"], strict=True))


def network_figure(edges: pd.DataFrame, title: str) -> Figure:
    """Draw a frame of edges (parent, child, verdict, sign), strongest first."""
    edges, places = drawn_edges(edges)
    width, height = extent(places)
    margin = max(WIDTH - width, 20) / 2
    figure = Figure(figsize=((width + 2 * margin) / 100, (height + 85) / 100))
    figure.set_layout_engine("none")  # One pixel of the layout is one of the figure.
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-margin, width + margin), ylim=(height + 45, -40))
    axes.set_axis_off()
    points = 0.72  # per pixel
    axes.text(10 - margin, -24, title, weight="bold", size=11, color=INK)
    if edges.empty:
        axes.text(width / 2, 20, "This network has no edges.", ha="center", color=GREY)
        return figure

    def line(verdict: str, *ends: pd.Series) -> Line2D:
        colour, thickness, dashes = STROKES[verdict]
        style = (0, [dash / thickness for dash in dashes]) if dashes else "-"
        return Line2D(*ends, color=colour, lw=thickness * points, ls=style, label=verdict)

    cross: dict[str, Any] = {"marker": "x", "color": INK, "ms": 5, "ls": ""}
    for edge in edges.itertuples():
        ends = places.loc[[edge.parent, edge.child]]
        axes.add_line(line(edge.verdict, ends["x"], ends["y"]))
        if edge.avoid:
            axes.plot(ends["x"].mean(), ends["y"].mean(), **cross)
    box = {"boxstyle": "round,pad=0.22", "fc": "white", "ec": "none"}
    for word, x, y in places[["x", "y"]].itertuples():
        axes.text(x, y, word, ha="center", va="center", size=FONT_SIZE * points, bbox=box)

    key = [line(verdict, [], []) for verdict in STROKES if verdict in set(edges["verdict"])]
    if edges["avoid"].any():
        key.append(Line2D([], [], label="the words avoid each other", **cross))
    axes.legend(handles=key, loc="lower left", ncols=4, fontsize=9)
    return figure
