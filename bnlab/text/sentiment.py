"""Sentiment scores and labels from opinion words: Eq. 6 and 7 of Ruz et al. (2022)."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.text.corpus import Corpus, clean_sentences
from bnlab.text.languages import bundled_list, language_code
from bnlab.text.lexicon import Lexicon, LexiconSource, load_lexicon
from bnlab.text.splitting import as_texts
from bnlab.text.tokens import Tokens

Neutral = Literal["neutral", "negative"]

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"
NOT_POSITIVE = "negative or neutral"
NEGATION_REACH = 3

_CLAUSE_ENDS = frozenset({*".,;:!?¡¿()—–|", "...", "pero", "sino", "aunque", "but", "although"})
# "No solo es bueno" and "not only good" deny nothing.
_CANCEL_NEGATION = frozenset(
    {"solo", "solamente", "obstante", "embargo", "duda", "dudas", "only", "just", "doubt"}
)


def label_sentiment(
    texts: Iterable[object],
    language: str = "es",
    lexicon: LexiconSource = None,
    *,
    neutral: Neutral = "neutral",
    negation: bool = False,
    threshold: float = 0.1,
) -> pd.Series:
    """Label each text negative, neutral or positive by its opinion words.

    The score is (positive - negative) / (positive + negative + 2). A text is positive from
    `threshold` up, and negative from minus `threshold` down. A Series keeps its index.

    Parameters
    ----------
    lexicon : None for the bundled Spanish or English one, or anything that `load_lexicon` reads.
    neutral : "negative" is the paper's Eq. 7, with the classes "negative or neutral" and
        "positive". It is not the default, since most of that first class holds no opinion word.
    negation : reverse an opinion word up to three words after "no" or "not", within its clause.
        The paper does not.
    """
    series = as_texts(texts)
    words = load_lexicon(lexicon, language)
    tokens = clean_sentences(series, language)
    scores = _score(tokens, language_code(language), words, negation, neutral, threshold)
    return scores["label"].set_axis(series.index)


def score_corpus(
    corpus: Corpus,
    lexicon: Lexicon,
    *,
    negation: bool = False,
    neutral: Neutral = "neutral",
    threshold: float = 0.1,
) -> pd.DataFrame:
    """A row for each kept post: its positive and negative word counts, its score and its label."""
    return _score(corpus.tokens, corpus.language, lexicon, negation, neutral, threshold)


def opinion_words(corpus: Corpus, lexicon: Lexicon) -> pd.DataFrame:
    """The lexicon's words in the corpus, those in most posts first: polarity, posts and uses."""
    polarity = _polarities(corpus.tokens, lexicon)
    counts = corpus.tokens.without(polarity == 0).count()
    words = pd.DataFrame(
        {"polarity": polarity, "posts": (counts > 0).sum(axis=0), "uses": counts.sum(axis=0)},
        corpus.tokens.words,
    )
    return words[polarity != 0].sort_values("posts", ascending=False, kind="stable")


def _polarities(tokens: Tokens, lexicon: Lexicon) -> np.ndarray:
    return tokens.among(lexicon.positive).astype(np.int8) - tokens.among(lexicon.negative)


def _label_scores(scores: np.ndarray, neutral: Neutral, threshold: float) -> pd.Categorical:
    if neutral not in ("neutral", "negative"):
        raise BnlabError(f'neutral must be "neutral" or "negative", not {neutral!r}.')
    if not 0 < threshold < 1:
        raise BnlabError(f"threshold must be between 0 and 1, as a score is, not {threshold!r}.")
    positive = (scores >= threshold).astype(np.int8)
    if neutral == "negative":
        return pd.Categorical.from_codes(positive, [NOT_POSITIVE, POSITIVE])
    return pd.Categorical.from_codes(
        positive + (scores > -threshold), [NEGATIVE, NEUTRAL, POSITIVE]
    )


def _score(
    tokens: Tokens,
    language: str,
    lexicon: Lexicon,
    negation: bool,
    neutral: Neutral,
    threshold: float,
) -> pd.DataFrame:
    signs = _polarities(tokens, lexicon)[tokens.ids]
    if negation:
        signs[find_negated(tokens, language)] *= -1
    positive, negative = tokens.per_post(signs > 0), tokens.per_post(signs < 0)
    scores = (positive - negative) / (positive + negative + 2)
    labels = _label_scores(scores, neutral, threshold)
    return pd.DataFrame(
        {"positive": positive, "negative": negative, "score": scores, "label": labels}
    )


def find_negated(tokens: Tokens, language: str) -> np.ndarray:
    """A flag for each token that a negation reaches."""
    negations = bundled_list("negations", language)
    if not negations:
        raise BnlabError(
            f'bnlab knows the negations of Spanish and English, not of "{language}". '
            "Switch negation off."
        )
    stops = tokens.among(_CLAUSE_ENDS | _CANCEL_NEGATION)
    negated = np.zeros(len(tokens.ids), bool)
    positions = np.flatnonzero(tokens.among(negations)[tokens.ids])
    post_ends = tokens.starts[np.searchsorted(tokens.starts, positions, side="right")]
    for _ in range(NEGATION_REACH):
        positions = positions + 1
        going = positions < post_ends
        going[going] = ~stops[tokens.ids[positions[going]]]
        positions, post_ends = positions[going], post_ends[going]
        negated[positions] = True
    return negated
