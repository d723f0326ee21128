"""The terms that TextClassifier reads: words, their beginnings, their polarity, and word pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from bnlab.text.languages import BUNDLED
from bnlab.text.lexicon import Lexicon
from bnlab.text.sentiment import find_negated
from bnlab.text.splitting import split_texts
from bnlab.text.tokens import MENTION, Tokens, strings

STEM_LETTERS = 5
START, NEGATED = "(start)", " (negated)"
# The layers of `Terms.ids`.
WORDS, STEMS, OPINIONS, PAIRS = range(4)
NO_TERM = -1


@dataclass(frozen=True, eq=False, repr=False)
class Terms:
    """The terms that each token of some texts gives rise to.

    Attributes
    ----------
    tokens : the texts' tokens, as they were spelt.
    names : the distinct terms: "good", "good (negated)", "disap…", "(positive word)", "not good".
    layers : (n_terms,) whether each is one of WORDS, STEMS, OPINIONS or PAIRS.
    ids : (n_tokens, 4) each token's term in each layer, or NO_TERM. A pair ends at its token.
    """

    tokens: Tokens
    names: np.ndarray
    layers: np.ndarray
    ids: np.ndarray

    def matrix(self) -> sparse.csr_array:
        """Texts by terms. Opinion words are counted; any other term is there or not."""
        found = self.ids != NO_TERM
        starts = np.append(0, found.sum(axis=1).cumsum())[self.tokens.starts]
        shape = len(self.tokens), len(self.names)
        # By way of columns, which brings repeats together without a sort.
        matrix = sparse.csr_array((np.ones(starts[-1]), self.ids[found], starts), shape).tocsc()
        matrix.sum_duplicates()
        matrix = matrix.tocsr()
        matrix.data[self.layers[matrix.indices] != OPINIONS] = 1
        return matrix


def find_terms(texts: Iterable[object], language: str, lexicon: Lexicon | None) -> Terms:
    """The terms of each text. Stop words, punctuation and emoji count; case and accents do not."""
    tokens = split_texts(texts)
    # A few symbols fold to text with a space, which could pass for a pair.
    keys = strings(key.replace(" ", "") for key in tokens.keys)
    folded = tokens.renamed(np.where(tokens.kinds == MENTION, "@", keys))
    negated = find_negated(folded, language) if language in BUNDLED else False
    stems = (
        word[:STEM_LETTERS] + "…" if len(word) >= STEM_LETTERS else None for word in folded.words
    )
    opinions = np.full(len(folded.words), None)
    if lexicon is not None:
        opinions[folded.among(lexicon.positive)] = "(positive word)"
        opinions[folded.among(lexicon.negative)] = "(negative word)"
    parts = [
        _of_words(one, folded.ids, negated)
        for one in (folded.words, np.fromiter(stems, object), opinions)
    ]
    ids, names = zip(*parts, _of_pairs(folded), strict=True)
    sizes = np.array([len(layer) for layer in names])
    shifted = [
        np.where(layer == NO_TERM, NO_TERM, layer + first).astype(np.int32)
        for layer, first in zip(ids, sizes.cumsum() - sizes, strict=True)
    ]
    layers = np.repeat(np.arange(len(sizes)), sizes)
    return Terms(tokens, np.concatenate(names), layers, np.column_stack(shifted))


def _of_words(
    term_of_word: np.ndarray, ids: np.ndarray, negated: np.ndarray | bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's term, and the terms' names. Each term has a twin for negated tokens."""
    codes, names = pd.factorize(term_of_word)
    terms = codes[ids]
    return terms + len(names) * (negated & (terms != NO_TERM)), np.append(names, names + NEGATED)


def _of_pairs(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    words = np.append(tokens.words, START)
    before = np.roll(tokens.ids, 1).astype(np.int64)
    before[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = len(words) - 1
    codes, pairs = pd.factorize(before * len(words) + tokens.ids)
    return codes, (words + " ")[pairs // len(words)] + words[pairs % len(words)]
