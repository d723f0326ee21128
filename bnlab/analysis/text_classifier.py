"""TextClassifier: raw texts in, calibrated probabilities out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from bnlab.analysis.explanation import Explanation, explain_terms
from bnlab.classifiers.sample import encode_labels, require_same_rows
from bnlab.classifiers.settings import require_positive
from bnlab.classifiers.weights import fit_weights
from bnlab.common.errors import BnlabError
from bnlab.common.tasks import one_blas_thread
from bnlab.text.languages import BUNDLED, language_code
from bnlab.text.lexicon import LexiconSource, load_lexicon
from bnlab.text.terms import PAIRS, Terms, find_terms

CENTRE = 0.5  # the weight of a term about which the rows say little
TOLERANCE = 0.01  # a tighter fit takes longer and predicts no better
FOLDS = 3
ENOUGH_TO_CALIBRATE = 700  # held-out rows; each further fold costs a fit


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The model to use when accuracy matters. It takes raw strings and any number of classes.

    It is a naive Bayes network whose nodes are words, word pairs, the first five letters of words,
    and the counts of positive and of negative words; a word after a negation is a node of its own.
    Each node's log ratio is scaled by a discriminative weight, and a text's total is divided by
    the square root of its number of terms. Probabilities are calibrated on folds of the training
    rows. Nothing in it is random.

    Parameters
    ----------
    language : "es" and "en" have a bundled lexicon and negations. Any other works without them.
    lexicon : opinion words in place of the bundled ones, as `load_lexicon` reads them. The rows
        decide what they say about each class, so the classes need not be sentiments.
    alpha : added to every count.
    penalty : how firmly the weights are held at 0.5. Accuracy is flat from 0.03 to 0.3.

    Attributes
    ----------
    classes_ : the sorted classes.
    evidence_ : DataFrame, terms by classes: what each term adds to each class's score.
    bias_ : (n_classes,) the score of a text with no known term.
    """

    def __init__(
        self,
        language: str = "en",
        lexicon: LexiconSource = None,
        alpha: float = 1.0,
        penalty: float = 0.1,
    ) -> None:
        self.language = language
        self.lexicon = lexicon
        self.alpha = alpha
        self.penalty = penalty

    def fit(self, X: Iterable[object], y: Any) -> Self:
        """Learn from the texts X and their classes y. A missing text counts as an empty one."""
        require_positive("alpha", self.alpha)
        require_positive("penalty", self.penalty)
        classes, labels = encode_labels(y)
        if len(classes) < 2:
            raise BnlabError(
                f"y has {len(classes)} class(es), so there is nothing to tell apart. "
                "Give texts of two classes or more."
            )
        language = language_code(self.language)
        has_lexicon = self.lexicon is not None or language in BUNDLED
        lexicon = load_lexicon(self.lexicon, language) if has_lexicon else None
        terms = find_terms(X, language, lexicon)
        require_same_rows(len(terms.tokens), labels)

        counts = terms.matrix()
        texts_with = np.bincount(counts.indices, minlength=len(terms.names))
        # Most pairs occur once, and cost time without telling anything.
        kept = texts_with >= np.where(terms.layers == PAIRS, 2, 1)
        if not kept.any():
            raise BnlabError("Every text is empty. Check the column of texts.")
        rows = _Rows(counts[:, kept], _tempering(counts), np.eye(len(classes))[labels])
        with one_blas_thread():
            evidence, bias = self._learn(rows)
            sharpness, shift = self._calibrate(rows, _folds(counts, labels))

        self.classes_, self.language_, self.lexicon_ = classes, language, lexicon
        names = pd.Index(terms.names[kept], object, name="term")
        self.evidence_ = pd.DataFrame(sharpness * evidence, names, classes)
        self.bias_ = sharpness * bias + shift
        return self

    def predict(self, X: Iterable[object]) -> np.ndarray:
        """The likeliest class of each text."""
        likeliest = self._scores(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Iterable[object]) -> np.ndarray:
        """P(class | text), of shape (texts, classes), in the order of `classes_`."""
        return softmax(self._scores(X), axis=1)

    def predict_log_proba(self, X: Iterable[object]) -> np.ndarray:
        """log P(class | text), of shape (texts, classes)."""
        return log_softmax(self._scores(X), axis=1)

    def explain(self, text: str) -> Explanation:
        """What pushed one text towards its likeliest class, and what towards the runner-up."""
        if not isinstance(text, str):
            raise BnlabError(f"explain takes one text, not a {type(text).__name__}.")
        terms, evidence = self._read([text])
        counts = terms.matrix()
        added = (counts.sum(axis=0) * _tempering(counts))[:, None] * evidence
        return explain_terms(terms, added, self.bias_, self.classes_)

    def _read(self, X: Iterable[object]) -> tuple[Terms, np.ndarray]:
        """The terms of some texts, and each one's evidence: none, if it was not in training."""
        check_is_fitted(self)
        terms = find_terms(X, self.language_, self.lexicon_)
        places = self.evidence_.index.get_indexer(pd.Index(terms.names, object))
        return terms, self.evidence_.to_numpy()[places] * (places >= 0)[:, None]

    def _scores(self, X: Iterable[object]) -> np.ndarray:
        terms, evidence = self._read(X)
        counts = terms.matrix()
        return self.bias_ + _tempering(counts)[:, None] * (counts @ evidence)

    def _learn(self, rows: "_Rows") -> tuple[np.ndarray, np.ndarray]:
        """Each term's weighted log ratio, (terms, classes), and each class's bias."""
        counts = rows.counts.T @ rows.classes
        ratios = np.log(counts + self.alpha) - np.log((counts + self.alpha).sum(axis=0))
        ratios -= ratios.mean(axis=1, keepdims=True)
        ratios[~counts.any(axis=1)] = 0
        design, y = rows.design(), rows.classes.argmax(axis=1)
        offset = CENTRE * (design @ ratios)
        shifts, bias = fit_weights(design, ratios, offset, y, self.penalty, TOLERANCE)
        return (CENTRE + shifts) * ratios, bias

    def _calibrate(self, rows: "_Rows", folds: np.ndarray) -> tuple[float, np.ndarray]:
        """The factor and the shifts that make scores fit rows that they were not learned from."""
        scores, classes = [np.empty((0, rows.classes.shape[1]))], [rows.classes[:0]]
        for fold in range(FOLDS):
            training, held_out = rows.take(folds != fold), rows.take(folds == fold)
            if training.classes.any(axis=0).all() and sum(map(len, scores)) < ENOUGH_TO_CALIBRATE:
                evidence, bias = self._learn(training)
                scores.append(bias + held_out.design() @ evidence)
                classes.append(held_out.classes)
        return _fit_temperature(np.vstack(scores), np.vstack(classes))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


@dataclass(frozen=True)
class _Rows:
    counts: sparse.csr_array
    tempering: np.ndarray
    classes: np.ndarray  # (rows, classes), 1 for the row's own

    def take(self, rows: np.ndarray) -> "_Rows":
        return _Rows(self.counts[rows], self.tempering[rows], self.classes[rows])

    def design(self) -> sparse.csr_array:
        design = self.counts.copy()
        design.data *= np.repeat(self.tempering, np.diff(design.indptr))
        return design


def _tempering(counts: sparse.csr_array) -> np.ndarray:
    """A long text's terms repeat each other, so each one counts for less."""
    return 1 / np.sqrt(np.maximum(np.diff(counts.indptr), 1))


def _folds(counts: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Deal each class's texts out in turn. Copies stay together, or they would look easy."""
    fingerprints = counts @ np.sqrt(np.arange(2, counts.shape[1] + 2))
    order = pd.Series(pd.factorize(fingerprints)[0]).groupby(labels).rank(method="dense")
    return order.to_numpy(int) % FOLDS


def _fit_temperature(scores: np.ndarray, classes: np.ndarray) -> tuple[float, np.ndarray]:
    """Maximise the likelihood of `factor * scores + shifts`. Few rows leave them near 1 and 0."""

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        sharpened = np.exp(parameters[0]) * scores
        log_probabilities = log_softmax(sharpened + parameters[1:], axis=1)
        errors = np.exp(log_probabilities) - classes
        gradient = np.append((errors * sharpened).sum(), errors.sum(axis=0))
        value = parameters @ parameters - (log_probabilities * classes).sum()
        return value, 2 * parameters + gradient

    best = minimize(loss, np.zeros(1 + scores.shape[1]), jac=True, method="L-BFGS-B").x
    return float(np.exp(best[0])), best[1:]
