"""The subjective sentences of each review, by minimum cut (Pang and Lee 2004)."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from scipy.special import expit
from sklearn.naive_bayes import MultinomialNB

from bnlab.text.lexicon import Lexicon
from bnlab.text.splitting import split_texts
from bnlab.text.tokens import WORD, Tokens

# What it costs to part two sentences that are 1, 2 and 3 places apart: 0.2 / distance².
ASSOCIATION = (0.2, 0.2 / 4, 0.2 / 9)

_SENTENCE_ENDS = frozenset({".", "!", "?", "..."})
_UNITS = 1_000  # SciPy's flows are whole numbers


@dataclass(frozen=True, eq=False)
class Subjectivity:
    """The log-odds that a sentence gives an opinion: `bias`, plus the weight of each word in it."""

    weights: pd.Series
    bias: float

    @classmethod
    def from_lexicon(cls, lexicon: Lexicon) -> Self:
        """A sentence is 27% subjective with no opinion word, 73% with one and 95% with two."""
        return cls(pd.Series(2.0, sorted(lexicon.positive | lexicon.negative)), -1.0)

    @classmethod
    def from_sentences(cls, subjective: list[str], objective: list[str]) -> Self:
        """Naive Bayes on the words that each example holds."""
        tokens = split_texts(subjective + objective)
        tokens = tokens.without(tokens.kinds != WORD).matched()
        model = MultinomialNB().fit(tokens.count() > 0, np.arange(len(tokens)) < len(subjective))
        weights = pd.Series(np.diff(model.feature_log_prob_, axis=0)[0], tokens.keys)
        return cls(weights, float(np.diff(model.class_log_prior_)[0]))

    @classmethod
    def from_pang_lee(cls, path: str | Path) -> Self:
        """Learn from their zip of 5,000 review snippets and 5,000 sentences of plot summaries."""
        with zipfile.ZipFile(path) as archive:
            files = [
                archive.read(f"subjectivity/{kind}.tok.gt9.5000") for kind in ("quote", "plot")
            ]
        return cls.from_sentences(*(file.decode("latin-1").strip().split("\n") for file in files))

    def probabilities(self, sentences: Tokens) -> np.ndarray:
        """P(subjective) of each sentence."""
        weights = self.weights.reindex(sentences.keys, fill_value=0).to_numpy()
        return expit(self.bias + (sentences.count() > 0) @ weights)


def subjective_extracts(texts: Tokens, subjectivity: Subjectivity) -> Tokens:
    """Each text without its objective sentences. One that has no other kind stays whole."""
    ends = texts.among(_SENTENCE_ENDS)[texts.ids]
    # A run such as "?!" ends one sentence.
    starts = np.union1d(texts.starts, np.flatnonzero(ends[:-1] & ~ends[1:]) + 1)
    sentences = Tokens(texts.words, texts.kinds, texts.ids, starts)
    text_of = np.searchsorted(texts.starts, starts[:-1], side="right") - 1
    kept = minimum_cut(subjectivity.probabilities(sentences), text_of)
    kept |= ~np.isin(text_of, text_of[kept])
    is_kept = np.repeat(kept, np.diff(starts))
    new_starts = np.append(0, texts.per_post(is_kept).cumsum())
    return Tokens(texts.words, texts.kinds, texts.ids[is_kept], new_starts)


def minimum_cut(probabilities: np.ndarray, text_of: np.ndarray) -> np.ndarray:
    """Which sentences are subjective, in the labelling that costs least.

    Calling a sentence objective costs its P(subjective), and the reverse costs the rest. Parting
    nearby sentences of one text costs `ASSOCIATION`. One graph holds all the texts.
    """
    n = len(probabilities)
    sentences, source, sink = np.arange(n), n, n + 1
    # Only the difference between a sentence's two costs bears on the cut.
    lean = 2 * probabilities - 1
    arcs: list[tuple[ArrayLike, ...]] = [
        (source, sentences, lean.clip(min=0)),
        (sentences, sink, (-lean).clip(min=0)),
    ]
    for distance, cost in enumerate(ASSOCIATION, 1):
        first = np.flatnonzero(text_of[:-distance] == text_of[distance:])
        arcs += [(first, first + distance, cost), (first + distance, first, cost)]
    tails, heads, costs = np.hstack([np.broadcast_arrays(*arc) for arc in arcs])
    tails, heads, costs = np.rint([tails, heads, costs * _UNITS]).astype(np.int32)
    graph = sparse.csr_array((costs, (tails, heads)), shape=(n + 2, n + 2))
    spare = graph - maximum_flow(graph, source, sink).flow
    return np.isin(sentences, breadth_first_order(spare > 0, source, return_predecessors=False))
