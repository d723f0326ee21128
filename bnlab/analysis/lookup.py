"""Typed words in, plain data out: what the inspector knows about any words of a corpus."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, pairwise

import pandas as pd

from bnlab.analysis.contrasts import neighbours
from bnlab.analysis.evidence import Pair, PairEvidence
from bnlab.analysis.group import Group
from bnlab.analysis.usage import Usage
from bnlab.common.errors import BnlabError

# Arrows, however typed, and whatever else may stand between two words. JavaScript reads it too.
SEPARATOR = r'[\s,;<>=→←↔⇒⟶➔➜–—"“”«»-]+'
LONGEST_PATH = 12
_CELLS_AT_ONCE = 60_000_000  # pairs times posts, which bounds the memory of a look-up of all pairs


@dataclass(frozen=True, eq=False, repr=False)
class Subject:
    """A group to inspect.

    Attributes
    ----------
    pairs : the evidence for any two words of the group's corpus.
    edges : each network's edges by its name, as `edge_evidence` gives them.
    notes : a sentence on each network, by its name.
    """

    group: Group
    pairs: PairEvidence
    edges: Mapping[str, pd.DataFrame]
    notes: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Subject({self.group.name!r})"

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.group)

    def knows(self, word: str) -> bool:
        """Whether the word is in the corpus that this group is a part of."""
        return self.group.counts.column(word) is not None

    def describe(self, pairs: Sequence[Pair], n_posts: int) -> pd.DataFrame:
        """The columns of `edge_evidence` and of `Usage.of`, for the pairs that the corpus has.

        A word paired with itself gets its usage alone.
        """
        columns = {word: self.group.counts.column(word) for word in set(chain(*pairs))}
        # Two words of another corpus can be spellings of one word here.
        pairs = [
            (a, b)
            for a, b in pairs
            if None not in (columns[a], columns[b]) and (a == b or columns[a] != columns[b])
        ]
        step = 1 + _CELLS_AT_ONCE // len(self.group.posts)
        batches = (pairs[first : first + step] for first in range(0, len(pairs) or 1, step))
        return pd.concat((self._describe(batch, n_posts) for batch in batches), ignore_index=True)

    def _describe(self, pairs: Sequence[Pair], n_posts: int) -> pd.DataFrame:
        frame = self.usage.of(pairs, n_posts)
        links = frame.index[frame["parent"] != frame["child"]]
        evidence = self.pairs.of([pairs[row] for row in links]).set_axis(links)
        return frame.join(evidence.drop(columns=["parent", "child", "together"]))

    def describe_word(self, word: str, n_posts: int) -> pd.DataFrame:
        """A row for the word's usage, then the evidence for its `neighbours`."""
        if not self.knows(word):
            return self.describe([], n_posts)
        links = neighbours(word, {word: self.pairs})
        links = links.assign(parent=word, child=links.pop("neighbour")).drop(columns="group")
        return pd.concat([self.usage.of([(word, word)], n_posts), links], ignore_index=True)


@dataclass(frozen=True)
class Answer:
    """What `look_up` found.

    Attributes
    ----------
    words : the words asked for, as the corpus spells them.
    unknown : the near matches of each word that the corpus lacks.
    tables : by group, unless a word is unknown: `Subject.describe` of each step of the path, or
        `Subject.describe_word` of a lone word.
    """

    words: list[str]
    unknown: dict[str, list[str]]
    tables: dict[str, pd.DataFrame]


def look_up(subjects: Sequence[Subject], query: str, n_posts: int = 30) -> Answer:
    """Answer "popular→Chile", "popular -> chile", a longer path or one word, in every group."""
    words = read_query(subjects, query)
    unknown = {
        word: subjects[0].group.counts.near_matches(word)
        for word in words
        if not any(subject.knows(word) for subject in subjects)
    }
    if unknown or not words:
        return Answer(words, unknown, {})
    tables = {
        subject.group.name: subject.describe(list(pairwise(words)), n_posts)
        if len(words) > 1
        else subject.describe_word(words[0], n_posts)
        for subject in subjects
    }
    return Answer(words, {}, tables)


def read_query(subjects: Sequence[Subject], query: str) -> list[str]:
    """The words of a query, each as the corpus spells it or, if it is unknown, as it was typed."""
    typed = [word for word in re.split(SEPARATOR, query) if word]
    if len(typed) > LONGEST_PATH:
        raise BnlabError(f"A path can have at most {LONGEST_PATH} words.")
    return [word for word, _ in groupby(_spelling(subjects, word) for word in typed)]


def _spelling(subjects: Sequence[Subject], word: str) -> str:
    return next((str(one.pairs.spelling(word)) for one in subjects if one.knows(word)), word)
