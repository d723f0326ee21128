"""What the inspector shows before any question: each group's networks, laid out."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pyvis.network import Network

from bnlab.analysis.lookup import LONGEST_PATH, SEPARATOR, Subject
from bnlab.views.layout import extent
from bnlab.views.network import AVOID_MARK, STROKES, drawn_edges
from bnlab.views.style import colours

_PERIOD_LABELS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "quarter": "%b %Y"}


def overview(
    subjects: Sequence[Subject], query: str, kind: str, noun: str, notice: str
) -> dict[str, Any]:
    """The plain data that inspector.js starts from."""
    palette = colours(subject.group.name for subject in subjects)
    return {
        "groups": [_group(one) | {"colour": palette[one.group.name]} for one in subjects],
        "query": query,
        "kind": kind,
        "noun": noun,
        "simulated": notice,
        "strokes": STROKES,
        "separator": SEPARATOR,
        "longestPath": LONGEST_PATH,
    }


def _group(subject: Subject) -> dict[str, Any]:
    group, authors = subject.group, subject.usage.authors
    sizes = group.y.value_counts()
    return {
        "name": group.name,
        "size": len(group.posts),
        "classes": [{"name": str(one), "size": int(sizes[one])} for one in subject.pairs.classes],
        "vocabulary": subject.pairs.words,
        "searched": int(subject.pairs.n_searched),
        "authors": None if authors is None else list(map(str, authors.categories)),
        "periods": subject.usage.periods and _periods(*subject.usage.periods),
        "networks": [
            {"name": name, "note": subject.notes.get(name, ""), "links": _links(edges)}
            | _drawing(edges)
            for name, edges in subject.edges.items()
        ],
    }


def _periods(unit: str, periods: pd.Categorical) -> dict[str, Any]:
    starts = periods.categories.start_time
    labels = [label.lstrip("0") for label in starts.strftime(_PERIOD_LABELS.get(unit, "%Y"))]
    return {"unit": unit, "labels": labels, "sizes": periods.value_counts().tolist()}


def _links(edges: pd.DataFrame) -> list[dict[str, Any]]:
    effects = edges.filter(["effect", "favours"]).to_dict("index")
    return [
        {"words": [parent, child], **effects.get(row, {})}
        for row, parent, child in edges[["parent", "child"]].itertuples()
    ]


def _drawing(edges: pd.DataFrame) -> dict[str, Any]:
    """The nodes and edges as vis-network takes them, and the room that they need."""
    edges, places = drawn_edges(edges)
    network = Network()
    for word, x, y, _ in places.itertuples():
        network.add_node(word, shape="box", x=x, y=y)
    for edge in edges.itertuples():
        colour, width, dashes = STROKES[edge.verdict]
        network.add_edge(
            edge.parent,
            edge.child,
            verdict=edge.verdict,
            color=colour,
            width=width,
            dashes=list(dashes) or False,
            title=f"{edge.parent} — {edge.child}: {edge.verdict}",
            label=AVOID_MARK if edge.avoid else "",
        )
    width, height = extent(places)
    return {"nodes": network.nodes, "edges": network.edges, "width": width, "height": height}
