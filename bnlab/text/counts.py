"""How often each word of a corpus occurs in each post."""

import difflib
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from bnlab.common.folding import fold
from bnlab.text.splitting import find_tokens
from bnlab.text.word_lists import word_key


@dataclass(frozen=True, eq=False, repr=False)
class WordCounts:
    """A matrix of posts by words that knows its words. `counts[rows]` selects posts.

    Attributes
    ----------
    matrix : CSR array (n_posts, n_words) of counts.
    words : (n_words,) each word in its commonest spelling.
    columns : the column of each word, and of each misspelling that was corrected to it, folded.
    """

    matrix: sparse.csr_array
    words: np.ndarray
    columns: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", np.asarray(self.words, object))
        if not self.columns:
            self.columns.update({fold(word): column for column, word in enumerate(self.words)})

    def __repr__(self) -> str:
        return f"WordCounts({len(self):,} posts, {len(self.words):,} words)"

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> Self:
        if isinstance(rows, tuple):  # scikit-learn's cross-validation asks for [rows, ...]
            rows = rows[0]
        return replace(
            self, matrix=self.matrix[rows if isinstance(rows, slice) else np.ravel(rows)]
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape

    def posts_per_word(self) -> np.ndarray:
        """How many posts hold each word: its document frequency."""
        return np.bincount(self.matrix.indices, minlength=len(self.words))

    def column(self, word: str) -> int | None:
        """The column of a word typed in any case and accents, or None if the corpus lacks it."""
        return self.columns.get(word_key(word))

    def near_matches(self, word: str, n: int = 5) -> list[str]:
        """Up to `n` words of the corpus that are spelt most like `word`."""
        keys = difflib.get_close_matches(word_key(word), self.columns, n, cutoff=0.7)
        return list(dict.fromkeys(self.words[self.columns[key]] for key in keys))

    def spans(self, text: str, words: Iterable[str]) -> list[tuple[int, int, str]]:
        """Where `words` stand in a raw post, however it spelt them, as (start, stop, word)."""
        wanted = {self.column(word): word for word in words}
        spans, end = [], 0
        for piece in text.split():
            at = text.index(piece, end)
            end = at + len(piece)
            for key, start, stop in _tokens_of(piece):
                if (column := self.columns.get(key, -1)) in wanted:
                    spans.append((at + start, at + stop, wanted[column]))
        return spans


@functools.lru_cache(50_000)
def _tokens_of(piece: str) -> list[tuple[str, int, int]]:
    return [(fold(token), *span) for token, _, span in find_tokens(piece)]
