"""Which posts hold a pair of words, who wrote them and when."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.analysis.evidence import Pair
from bnlab.analysis.group import Group

TOP_AUTHORS = 5
MAX_PERIODS = 45
_PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


class Usage:
    """An index of one group's posts by word."""

    def __init__(self, group: Group) -> None:
        self.group = group
        # Posts are indexed in a fixed random order, so the first that hold a pair are a sample.
        self._rows = np.random.default_rng(0).permutation(len(group.posts))
        self._posts = group.posts.filter(["author", "time", "label"]).iloc[self._rows]
        self.posts_by_word = sparse.csr_array((group.counts.matrix[self._rows] > 0).T)
        self.posts_by_word.sort_indices()

    @cached_property
    def authors(self) -> pd.Categorical | None:
        """The author of each post, in the order of the index."""
        return pd.Categorical(self._posts["author"]) if "author" in self._posts else None

    @cached_property
    def periods(self) -> tuple[str, pd.Categorical] | None:
        """The shortest unit of time that makes few bars, and the period of each post."""
        if "time" not in self._posts or self._posts["time"].isna().all():
            return None
        clock = self._posts["time"].dt.tz_localize(None)
        spans = {
            unit: pd.period_range(clock.min(), clock.max(), freq=frequency)
            for unit, frequency in _PERIODS.items()
        }
        unit = next((unit for unit, span in spans.items() if len(span) <= MAX_PERIODS), "year")
        return unit, pd.Categorical(clock.dt.to_period(_PERIODS[unit]), spans[unit])

    def by_class(self, words: Sequence[str], classes: Sequence[object]) -> np.ndarray:
        """(words, classes): how many posts of each class hold each word."""
        labels = pd.Categorical(self._posts["label"]).set_categories(classes)
        return _tally(self._holding([(word, word) for word in words]), labels).toarray()

    def of(self, pairs: Sequence[Pair], n_posts: int) -> pd.DataFrame:
        """A row for each pair of corpus words. A word paired with itself stands for that word.

        The columns are `parent` and `child`; `together`, the number of posts with both; `posts`, up
        to `n_posts` of their row numbers, drawn at random and from different authors first; and,
        where known, `top_authors`, as (code in `authors`, posts), and the counts `by_period`.
        """
        holding = self._holding(pairs)
        columns = {"together": np.diff(holding.indptr), "posts": self._sample(holding, n_posts)}
        if self.authors is not None:
            tally = _tally(holding, self.authors).tocoo()
            records = np.column_stack([tally.col, tally.data])
            order = np.lexsort((tally.col, -tally.data, tally.row))
            columns["top_authors"] = _firsts(records[order], tally.row, len(pairs), TOP_AUTHORS)
        if self.periods:
            columns["by_period"] = _tally(holding, self.periods[1]).toarray().tolist()
        return pd.DataFrame(pairs, columns=["parent", "child"]).join(pd.DataFrame(columns))

    def _holding(self, pairs: Sequence[Pair]) -> sparse.csr_array:
        """(pairs, posts): true where the post holds both words."""
        columns = {word: self.group.counts.column(word) for pair in pairs for word in pair}
        ends = np.array([(columns[a], columns[b]) for a, b in pairs], np.int64).reshape(-1, 2)
        return self.posts_by_word[ends[:, 0]] * self.posts_by_word[ends[:, 1]]

    def _sample(self, holding: sparse.csr_array, n_posts: int) -> list[list[int]]:
        pair, post = holding.nonzero()
        if self.authors is not None:
            writers = pair.astype(np.int64) * (len(self.authors) + 1) + self.authors.codes[post]
            turn = pd.Series(writers).groupby(writers, sort=False).cumcount().to_numpy()
            post = post[np.lexsort((turn, pair))]
        return _firsts(self._rows[post], pair, holding.shape[0], n_posts)


def _tally(holding: sparse.csr_array, values: pd.Categorical) -> sparse.csr_array:
    """(pairs, categories): the posts of each pair, counted by their value. Gaps count nowhere."""
    known = np.flatnonzero(values.codes >= 0)
    ones = np.ones(len(known), np.int32)
    shape = len(values), len(values.categories)
    return holding @ sparse.csr_array((ones, (known, values.codes[known])), shape)


def _firsts(items: np.ndarray, owners: np.ndarray, n_owners: int, limit: int) -> list[list]:
    """The first `limit` items of each owner. `owners` is sorted."""
    bounds = np.searchsorted(owners, np.arange(n_owners + 1))
    stops = np.minimum(bounds[1:], bounds[:-1] + limit)
    return [items[start:stop].tolist() for start, stop in zip(bounds[:-1], stops, strict=True)]
