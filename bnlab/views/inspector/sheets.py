"""A table of looked-up pairs as plain data for sheet.js, with the posts that it quotes."""

import json
from typing import Any

import pandas as pd

from bnlab.analysis.evidence import Pair
from bnlab.analysis.lookup import Subject

WHOLE_POST = 420  # characters. A longer post is cut down to the parts round the words.
_CONTEXT = 90

Span = tuple[int, int, str]


def sheet(subject: Subject, table: pd.DataFrame, room: int) -> dict[str, Any]:
    """`table` is from `Subject.describe`. Its rows get their posts until `room` characters."""
    words = pd.unique(table[["parent", "child"]].to_numpy().ravel()).tolist()
    uses = subject.usage.by_class(words, subject.pairs.classes).tolist()
    quotes = _Quotes(subject, words, room)
    numbers = [
        [quotes.number(row, pair) for row in rows] if rows and quotes.room > 0 else []
        for rows, *pair in table[["posts", "parent", "child"]].fillna({"posts": 0}).to_numpy()
    ]
    # p serves only to rank a word's neighbours, and rounding would lose the order.
    table = table.assign(posts=numbers, p=table["p"].rank(method="dense"))
    columns = {
        name: column.to_json(orient="values", double_precision=4) for name, column in table.items()
    }
    return {
        "columns": {name: json.loads(text) for name, text in columns.items()},  # NaN is now null
        "uses": list(zip(words, uses, strict=True)),
        "posts": quotes.posts(),
    }


class _Quotes:
    """Posts with their words found. A short post is stored once, however many pairs it serves."""

    def __init__(self, subject: Subject, words: list[str], room: int) -> None:
        self.group, self.room = subject.group, room
        self._words = {self.group.counts.column(word): word for word in words}
        self._texts = self.group.posts["text"].array
        self._read: dict[int, tuple[str, list[Span]]] = {}
        self._quotes: dict[tuple[Any, ...], tuple[int, list[Any]]] = {}

    def number(self, row: int, pair: Pair | list[str]) -> int:
        if row not in self._read:
            text, matrix = self._texts[row], self.group.counts.matrix
            held = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].tolist()
            words = [self._words[column] for column in held if column in self._words]
            self._read[row] = text, self.group.counts.spans(text, words)
        text, spans = self._read[row]
        key = (row,) if len(text) <= WHOLE_POST else (row, *pair)
        if key not in self._quotes:
            own = [span for span in spans if span[2] in pair]
            pieces = _pieces(text, spans, 0, len(text)) if key == (row,) else _excerpt(text, own)
            self._quotes[key] = len(self._quotes), pieces
            self.room -= min(len(text), WHOLE_POST)
        return self._quotes[key][0]

    def posts(self) -> list[dict[str, Any]]:
        rows = [key[0] for key in self._quotes]
        details = self.group.posts.filter(["author", "time", "label"]).iloc[rows]
        if "time" in details:
            details["time"] = details["time"].dt.tz_localize(None).dt.strftime("%Y-%m-%d")
        return [
            {"pieces": pieces, "about": " · ".join(str(one) for one in about if pd.notna(one))}
            for (_, pieces), about in zip(self._quotes.values(), details.to_numpy(), strict=True)
        ]


def _pieces(text: str, spans: list[Span], start: int, stop: int) -> list[Any]:
    """text[start:stop] as plain strings and, for each word found, [as written, word].

    Pieces travel instead of positions because JavaScript counts an emoji as two characters.
    """
    pieces: list[Any] = []
    for first, last, word in spans:
        if start <= first and last <= stop:
            written = text[first:last]
            pieces += [text[start:first], [word] if written == word else [written, word]]
            start = last
    return [*pieces, text[start:stop]]


def _excerpt(text: str, spans: list[Span]) -> list[Any]:
    """The first use of each word, with its context."""
    firsts = sorted({span[2]: span for span in reversed(spans)}.values()) or [(0, 0, "")]
    pieces: list[Any] = []
    reached = 0
    for first, last, _ in firsts:
        start = text.rfind(" ", max(first - 2 * _CONTEXT, 0), max(first - _CONTEXT, 0)) + 1
        start = max(start, first - 2 * _CONTEXT, reached)
        stop = text.find(" ", last + _CONTEXT, last + 2 * _CONTEXT)
        stop = last + 2 * _CONTEXT if stop < 0 else stop
        pieces += [" … " if start > reached else "", *_pieces(text, spans, start, stop)]
        reached = stop
    return [*pieces, " …" if reached < len(text) else ""]
