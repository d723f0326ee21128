"""Choosing the words that a model sees."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import xlogy
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold
from bnlab.text.counts import WordCounts


class Vocabulary(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turn `WordCounts` into a sparse data frame of posts by chosen words.

    Parameters
    ----------
    size : how many words, `keep_words` included; fewer if the fitted posts hold fewer. The default
        is the paper's, for its largest bloc.
    keep_words : always chosen, in any case and accents. One in no post is a column of zeros.
    rank : choose the words in most posts, or those whose presence says most about the class.
    weighting : "presence" is 1 or 0. "tfidf" is the paper's Eq. 5, count x log2(N / df), with N and
        df from the fitted posts.

    Attributes
    ----------
    words_ : list of the chosen words, best first.
    idf_ : (n_words,) log2(N / df), and 0 for a word in no fitted post.
    """

    def __init__(
        self,
        size: int = 133,
        keep_words: Sequence[str] = (),
        rank: Literal["frequency", "information_gain"] = "frequency",
        weighting: Literal["presence", "tfidf"] = "presence",
    ) -> None:
        self.size = size
        self.keep_words = keep_words
        self.rank = rank
        self.weighting = weighting

    def fit(self, X: WordCounts, y: Any = None) -> Self:
        """Choose the words. Only ranking by information gain needs the classes `y`."""
        self._check(X)
        posts = X.posts_per_word()
        used = np.flatnonzero(posts)
        merit = posts[used] if self.rank == "frequency" else information_gain(X, y)[used]
        typed = [self.keep_words] if isinstance(self.keep_words, str) else self.keep_words
        absent = {fold(word): word for word in typed if X.column(word) is None}
        required = np.array(list({X.column(word) for word in typed} - {None}), np.intp)
        # Columns are in alphabetical order, so no other post has a say in a tie.
        ranking = used[np.argsort(-merit, kind="stable")]
        ranking = np.append(ranking, np.setdiff1d(required, ranking))
        optional = ~np.isin(ranking, required)
        room = self.size - len(required) - len(absent)
        chosen = ranking[~optional | (optional.cumsum() <= room)]

        self.words_ = [*X.words[chosen], *absent.values()]
        frequencies = np.append(posts[chosen], np.zeros(len(absent)))
        self.idf_ = np.log2(len(X) / np.where(frequencies > 0, frequencies, len(X)))
        return self

    def transform(self, X: WordCounts) -> pd.DataFrame:
        """A sparse data frame (n_posts, n_words) whose columns are the words."""
        check_is_fitted(self)
        self._check(X)
        columns = [X.column(word) for word in self.words_]
        matrix = X.matrix[:, [column or 0 for column in columns]].tocsc()
        found = np.array([column is not None for column in columns])
        weights = found * self.idf_ if self.weighting == "tfidf" else found.astype(np.int8)
        values = np.repeat(weights, np.diff(matrix.indptr))
        matrix.data = values * matrix.data if self.weighting == "tfidf" else values
        matrix.eliminate_zeros()
        frame = pd.DataFrame.sparse.from_spmatrix(matrix, columns=self.words_)
        # pandas 3 takes the entries that a matrix of floats leaves out for NaN.
        return frame.fillna(0.0) if self.weighting == "tfidf" else frame

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The chosen words."""
        check_is_fitted(self)
        return np.array(self.words_, object)

    def _check(self, X: object) -> None:
        if not isinstance(X, WordCounts):
            raise BnlabError(
                f"Vocabulary takes WordCounts, not a {type(X).__name__}. "
                "Use clean_posts(texts, language).counts."
            )
        if not isinstance(self.size, Integral) or self.size < 1:
            raise BnlabError(f"size must be a whole number of words, 1 or more, not {self.size!r}.")
        if self.rank not in ("frequency", "information_gain"):
            raise BnlabError(f'rank must be "frequency" or "information_gain", not {self.rank!r}.')
        if self.weighting not in ("presence", "tfidf"):
            raise BnlabError(f'weighting must be "presence" or "tfidf", not {self.weighting!r}.')


def information_gain(counts: WordCounts, y: Any) -> np.ndarray:
    """The mutual information, in bits, between each word's presence and the class."""
    if y is None or len(y) != len(counts):
        raise BnlabError("Ranking by information gain needs a class for each post: fit(counts, y).")
    codes, classes = pd.factorize(pd.Series(y), use_na_sentinel=False)
    class_sizes = np.bincount(codes)[:, None]
    present = np.array([counts[codes == code].posts_per_word() for code in range(len(classes))])

    def entropy(table: np.ndarray) -> np.ndarray:
        """Of the class, in each column of a table of classes by words, times the column's total."""
        totals = table.sum(axis=0)
        return xlogy(totals, totals) - xlogy(table, table).sum(axis=0)

    gain = entropy(class_sizes) - entropy(present) - entropy(class_sizes - present)
    return gain / (len(counts) * np.log(2))
