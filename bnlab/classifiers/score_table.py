"""SDBN's sentiment-dependent score tables: Eq. 8, 9, 12, 13 and Algorithm 1 of its paper."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bnlab.classifiers.counts import count, lay_out
from bnlab.classifiers.encoding import Encoding
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.scores import mutual_information
from bnlab.classifiers.structure import Structure
from bnlab.common.folding import fold

NEUTRAL_PRIOR = 0.5
_SIGN_OF_NAME = {
    **dict.fromkeys(["positive", "positivo", "positiva", "pos"], 1),
    **dict.fromkeys(["negative", "negativo", "negativa", "neg", "negative or neutral"], -1),
    **dict.fromkeys(["neutral", "neutro", "neutra", "neu"], 0),
}


@dataclass(frozen=True, eq=False, repr=False)
class ScoreTable:
    """Which pairs of words one class's network may join.

    Attributes
    ----------
    scores : DataFrame, words by words: the pair's mutual information in this class (nats) times
        the geometric mean of the two words' weights (Eq. 8), or 0 unless that passes `threshold`.
    threshold : log(N) / 2N for the class's N rows (Eq. 13).
    words : DataFrame by word: its `probability` of occurring in this class, its `prior` of
        belonging to it, its `local_probability` (Eq. 9), and its `weight`, which is that divided
        by the mean local probability that the words would have with neutral priors.
    """

    scores: pd.DataFrame
    threshold: float
    words: pd.DataFrame

    def __repr__(self) -> str:
        passing = np.count_nonzero(self.scores) // 2
        return f"ScoreTable({len(self.words):,} words, {passing:,} pairs over {self.threshold:.4f})"

    def pairs(self) -> pd.DataFrame:
        """The pairs that pass, strongest first: columns word, other_word and score."""
        scores, words = self.scores.to_numpy(), self.scores.index
        first, second = np.nonzero(np.triu(scores))
        columns = {
            "word": words[first],
            "other_word": words[second],
            "score": scores[first, second],
        }
        return pd.DataFrame(columns).sort_values(
            "score", ascending=False, kind="stable", ignore_index=True
        )


def local_probability(probabilities: ArrayLike, prior: ArrayLike) -> np.ndarray:
    """Eq. 9 and 12: the product of a word's probabilities in the classes, times a prior, over
    their sum. The first axis of `probabilities` is the classes."""
    by_class = np.asarray(probabilities)
    return by_class.prod(axis=0) * np.asarray(prior) / by_class.sum(axis=0)


def score_tables(
    parts: list[Sample], encoding: Encoding, priors: pd.Series, signs: np.ndarray, alpha: float
) -> list[ScoreTable]:
    """A table for each class, from its rows, the words' priors and the classes' signs."""
    probabilities = np.array([_probability_present(part, encoding, alpha) for part in parts])
    # One scale for every class, and free of the priors, so that a prior moves its own word only.
    scale = local_probability(probabilities, NEUTRAL_PRIOR).mean()
    tables = []
    for part, probability, sign in zip(parts, probabilities, signs, strict=True):
        prior = NEUTRAL_PRIOR * (1 + sign * priors.to_numpy())
        local = local_probability(probabilities, prior)
        weight = local / scale
        scores = mutual_information(part)
        scores *= np.sqrt(np.outer(weight, weight))
        threshold = float(np.log(part.n_rows) / (2 * part.n_rows))
        scores[scores <= threshold] = 0
        words = {"probability": probability, "prior": prior, "local_probability": local}
        tables.append(
            ScoreTable(
                pd.DataFrame(scores, priors.index, priors.index, copy=False),
                threshold,
                pd.DataFrame(words | {"weight": weight}, priors.index),
            )
        )
    return tables


def guess_class_signs(classes: list[Any]) -> dict[Any, float]:
    """From -1 for the negative class to 1 for the positive. Empty where the names do not say."""
    names = [fold(str(label)).strip() for label in classes]
    if all(name in _SIGN_OF_NAME for name in names):
        return {label: _SIGN_OF_NAME[name] for label, name in zip(classes, names, strict=True)}
    numbers = pd.to_numeric(pd.Series(classes), errors="coerce").to_numpy(float)
    if not np.isfinite(numbers).all():
        return {}
    return dict(
        zip(classes, np.interp(numbers, [min(numbers), max(numbers)], [-1, 1]), strict=True)
    )


def _probability_present(part: Sample, encoding: Encoding, alpha: float) -> np.ndarray:
    """The smoothed share of rows in which each feature is not zero, or not its commonest label."""
    counts = count(part, lay_out(Structure.naive(part.n_features), part))[:, 0]
    firsts = encoding.starts[:-1]
    present = np.add.reduceat(counts * (encoding.levels != 0), firsts)
    return (present + alpha) / (np.add.reduceat(counts, firsts) + 2 * alpha)
