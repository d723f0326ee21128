"""One bloc's posts, ready to learn from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import clone

from bnlab.analysis.splits import random_splits
from bnlab.text.counts import WordCounts
from bnlab.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False, repr=False)
class Group:
    """The posts of a bloc, or of any other group.

    Attributes
    ----------
    posts : DataFrame with `text` and `label` and, where known, `author` and `time`.
    counts : every word of the corpus in each of those posts.
    vocabulary : unfitted. It chooses the words that a model sees.
    """

    name: str
    posts: pd.DataFrame
    counts: WordCounts
    vocabulary: Vocabulary
    language: str = "es"

    def __repr__(self) -> str:
        return f"Group({self.name!r}, {len(self.posts):,} posts)"

    @property
    def y(self) -> pd.Series:
        return self.posts["label"]

    @property
    def authors(self) -> pd.Series | None:
        return self.posts.get("author")

    @cached_property
    def X(self) -> pd.DataFrame:
        """Posts by words, the words chosen on all rows: for reading edges, never for accuracy."""
        return clone(self.vocabulary).fit(self.counts, self.y).transform(self.counts)

    def sample(self, max_posts: int, seed: int = 0) -> "Group":
        """This group or, if it has more than `max_posts` posts, a random sample of that many."""
        if len(self.posts) <= max_posts:
            return self
        rows = np.sort(np.random.default_rng(seed).choice(len(self.posts), max_posts, False))
        posts = self.posts.iloc[rows].reset_index(drop=True)
        return replace(self, posts=posts, counts=self.counts[rows])

    def tables(self, train: np.ndarray, test: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Posts by words for two sets of row numbers, the words chosen on `train` alone."""
        training = self.counts[train]
        vocabulary = clone(self.vocabulary).fit(training, self.y.iloc[train])
        return vocabulary.transform(training), vocabulary.transform(self.counts[test])

    def split_rows(self, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The row numbers of one random 70/30 split, with every class among the training rows."""
        train, test = random_splits(len(self.posts), n_splits=1, test_size=0.3, seed=seed)[0]
        known = self.y.iloc[test].isin(self.y.iloc[train].unique()).to_numpy()
        return np.union1d(train, test[~known]), test[known]

    def split(self, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series, pd.Series]:
        """`X_train, X_test, y_train, y_test` of `split_rows(seed)`."""
        train, test = self.split_rows(seed)
        y_train, y_test = (self.y.iloc[rows].reset_index(drop=True) for rows in (train, test))
        return *self.tables(train, test), y_train, y_test
