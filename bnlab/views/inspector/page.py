"""The inspector in the report, where the answers travel inside the page."""

import base64
import gzip
import json
from collections.abc import Iterable, Sequence
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from bnlab.analysis.evidence import Pair
from bnlab.analysis.lookup import Subject, read_query
from bnlab.analysis.verdicts import NO_EVIDENCE
from bnlab.common.folding import fold
from bnlab.views.inspector.script import script
from bnlab.views.inspector.sheets import sheet
from bnlab.views.templating import TEMPLATES

MAX_BYTES = 8_700_000  # which leaves room for the script and the rest of a page under 10 MB
POSTS_OF_A_LINK, POSTS_OF_ANY_PAIR = 5, 2
# Shared out among the groups. At these sizes the data pack into less than MAX_BYTES.
_PAIRS, _POST_CHARACTERS = 80_000, 5_000_000
_OUTSIDE_PAIRS = 150  # with a word outside the vocabulary, each of which needs a test of its own
_MAX_WORDS = 150_000


def page_markup(subjects: Sequence[Subject], overview: dict[str, Any], posts_hidden: bool) -> str:
    """The inspector as HTML that needs no kernel and no network."""
    words = _corpus_words(subjects)
    asked = list(pairwise(read_query(subjects, overview["query"])))
    carried = _MAX_WORDS if len(words) == _MAX_WORDS else None
    overview = overview | {"postsHidden": posts_hidden, "wordsCarried": carried}
    data = {"overview": overview, "words": words}
    share = 1 / len(subjects)
    while True:
        room = 0 if posts_hidden else int(_POST_CHARACTERS * share)
        pairs = [_pairs_to_carry(one, subjects, asked, share) for one in subjects]
        sheets = [_sheet(*job, len(asked), room) for job in zip(subjects, pairs, strict=True)]
        packed = _pack(data | {"sheets": sheets})
        if len(packed) <= MAX_BYTES or not any(pairs):
            break
        share /= 2

    # An index of all words lets the page count any pair. It tells which words share a post, so
    # it goes where the posts go. An entry packs into about two bytes.
    entries = sum(subject.usage.posts_by_word.nnz for subject in subjects)
    if not posts_hidden and len(packed) + 2 * entries < MAX_BYTES:
        indexed = f"{packed} {_pack([_gaps(subject, words) for subject in subjects])}"
        packed = indexed if len(indexed) <= MAX_BYTES else packed
    template = TEMPLATES.get_template("inspector/page.html")
    return template.render(packed=packed, script=script("page"))


def _pack(data: object) -> str:
    """Compressed JSON in base 64, in which no post can close a tag."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode("utf-8"), 4, mtime=0)).decode("ascii")


def _corpus_words(subjects: Sequence[Subject]) -> list[str]:
    """Every word in one spelling, the most used first."""
    counts = [subject.group.counts for subject in subjects]
    uses = pd.concat(pd.Series(one.posts_per_word(), one.words) for one in counts)
    words = uses.groupby(level=0).sum().sort_values(ascending=False, kind="stable").index
    return words[~words.map(fold).duplicated()][:_MAX_WORDS].tolist()


def _pairs_to_carry(
    subject: Subject, subjects: Sequence[Subject], asked: list[Pair], share: float
) -> list[Pair]:
    """The group's edges and words, the others' best edges, then all pairs of its vocabulary."""
    vocabulary = subject.pairs.words
    edges = pd.concat(
        [frame for one in subjects for frame in one.edges.values()], ignore_index=True
    )
    edges = edges[edges["verdict"] != NO_EVIDENCE].sort_values("p", kind="stable")
    outside = edges[~edges[["parent", "child"]].isin(vocabulary).all(axis=1)]
    wanted = chain(
        asked,
        *map(_pairs, subject.edges.values()),
        ((word, word) for word in vocabulary),
        ((word, word) for one in subjects for word in one.pairs.words),
        _distinct(_pairs(outside))[: int(_OUTSIDE_PAIRS * share)],
        _pairs(edges.drop(outside.index)),
        ((other, word) for at, word in enumerate(vocabulary) for other in vocabulary[:at]),
    )
    return _distinct(islice(wanted, int(_PAIRS * share)))


def _pairs(edges: pd.DataFrame) -> Iterable[Pair]:
    return zip(edges["parent"], edges["child"], strict=True)


def _distinct(pairs: Iterable[Pair]) -> list[Pair]:
    return list({frozenset(pair): pair for pair in pairs}.values())


def _sheet(subject: Subject, pairs: list[Pair], n_asked: int, room: int) -> dict[str, Any]:
    table = subject.describe(pairs, POSTS_OF_A_LINK)
    idle = (table["verdict"] == NO_EVIDENCE) & (table.index >= n_asked)
    table["posts"] = table["posts"].mask(idle, table["posts"].str[:POSTS_OF_ANY_PAIR])
    return sheet(subject, table, room)


def _gaps(subject: Subject, words: list[str]) -> list[list[int]]:
    """For each word, the numbers of its posts, each less the one before."""
    index = subject.usage.posts_by_word
    gaps, starts = np.diff(index.indices, prepend=0), index.indptr[:-1][np.diff(index.indptr) > 0]
    gaps[starts] = index.indices[starts]
    rows = map(subject.group.counts.column, words)
    return [
        [] if row is None else gaps[slice(*index.indptr[row : row + 2])].tolist() for row in rows
    ]
