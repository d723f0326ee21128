"""The experiments of Orimaye, Pang and Setiawan (2016): SDBN and its baselines, split by split."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Binarizer
from sklearn.svm import LinearSVC

from bnlab.analysis.comparison import MAJORITY
from bnlab.analysis.domain import Domain
from bnlab.analysis.splits import Split, random_splits
from bnlab.analysis.text_classifier import TextClassifier
from bnlab.classifiers.discretize import MDLDiscretizer
from bnlab.classifiers.k2 import K2Network
from bnlab.classifiers.kernel_bayes import KernelNaiveBayes
from bnlab.classifiers.naive_bayes import NaiveBayes
from bnlab.classifiers.scores import SCORES
from bnlab.classifiers.sdbn import SDBN
from bnlab.common.tasks import run_tasks
from bnlab.text.counts import WordCounts
from bnlab.text.vocabulary import Vocabulary

SDBN_MODEL, BASELINE_BN, BASELINE_NB = "SDBN", "Baseline BN", "Baseline NB"
PAPER_MODELS = (SDBN_MODEL, BASELINE_BN, BASELINE_NB)
NO_PRIORS, PLAIN_K2 = "SDBN, priors off", "Ordinary K2"
TEXT_CLASSIFIER, SVM = "TextClassifier", "Linear SVM"

GRID_FOLDS = 10
_NETWORK_GRID = {"model__criterion": SCORES, "model__alpha": (0.1, 0.5, 1.0)}
_ESTIMATOR_GRID = [{}, {"bins": [MDLDiscretizer()], "model": [NaiveBayes(alpha=0.5)]}]
_FITS_WORTH_PROCESSES = 1000  # fewer are done before worker processes have paid for their start


class Trial(NamedTuple):
    """One model under one protocol.

    Attributes
    ----------
    model : one of the names above. The baselines read subjective extracts, the rest whole texts.
    bins : whether a network sees MDL bins of TF-IDF, as the paper says, or words present or absent.
    early : what is learned from all rows before the split, and so from the test rows too.
    repeats : whether repeated texts stay in, and so may be on both sides of the split.
    tuned : whether a 10-fold grid search on the training rows chooses the score and the smoothing
        or, for naive Bayes, between kernels and bins.
    """

    model: str
    words: int = 100
    score: str = "bayes"
    bins: bool = True
    early: Literal["nothing", "words", "words and bins"] = "nothing"
    repeats: bool = False
    tuned: bool = False


def run_trials(
    domains: Sequence[Domain], trials: Sequence[Trial], n_splits: int, test_size: float, seed: int
) -> pd.DataFrame:
    """A row for each domain, split and trial: the trial's fields, `accuracy`, `domain`, `split`.

    Trials share their splits, but for those with repeats, which have more rows to split.
    """

    def splits_of(rows: np.ndarray) -> list[Split]:
        splits = random_splits(len(rows), n_splits, test_size, seed)
        return [(rows[train], rows[test]) for train, test in splits]

    tasks = []
    for domain in domains:
        rows = np.arange(len(domain.copies))
        distinct, repeated = splits_of(rows), splits_of(rows.repeat(domain.copies))
        tasks += [(domain, trials, n, distinct[n], repeated[n]) for n in range(n_splits)]
    few = len(tasks) * len(trials) < _FITS_WORTH_PROCESSES
    parts = run_tasks(_run_split, tasks, "Fitting models", "threads" if few else "processes")
    return pd.concat(parts, ignore_index=True)


def svm_pipeline() -> Pipeline:
    """The usual strong baseline: a linear SVM on the TF-IDF of words and word pairs."""
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(words, LinearSVC(random_state=0))


def top_words(counts: WordCounts, y: Any, n_words: int) -> Vocabulary:
    """The paper's features: the TF-IDF of the words with the most information gain."""
    return Vocabulary(n_words, rank="information_gain", weighting="tfidf").fit(counts, y)


def fit_sdbn(domain: Domain, n_words: int, score: str = "bayes", bins: bool = True) -> SDBN:
    """SDBN on all of a domain's rows: for reading its tables and edges, never for accuracy."""
    counts, y = domain.group.counts, domain.group.y
    X = top_words(counts, y, n_words).transform(counts)
    discrete = (MDLDiscretizer() if bins else Binarizer()).fit_transform(_matrix(X), y)
    return SDBN(domain.priors_of(X.columns), criterion=score).fit(discrete, y, X.columns)


def _run_split(
    domain: Domain, trials: Sequence[Trial], number: int, distinct: Split, repeated: Split
) -> pd.DataFrame:
    group, y = domain.group, domain.group.y.to_numpy()
    texts = group.posts["text"].to_numpy(object)
    text_readers = {
        TEXT_CLASSIFIER: TextClassifier(group.language),
        SVM: svm_pipeline(),
        MAJORITY: DummyClassifier(),
    }

    def rows_seen(early: bool, repeats: bool) -> np.ndarray:
        train, test = repeated if repeats else distinct
        return np.append(train, test) if early else train

    @functools.cache
    def ranked(counts: WordCounts, early: bool, repeats: bool) -> tuple[Any, pd.Index]:
        seen, most = rows_seen(early, repeats), max(trial.words for trial in trials)
        frame = top_words(counts[seen], y[seen], most).transform(counts)
        return _matrix(frame), frame.columns

    def accuracy(trial: Trial) -> float:
        train, test = repeated if trial.repeats else distinct
        if trial.model in text_readers:
            X, model = texts, text_readers[trial.model]
        else:
            counts = domain.extracts if trial.model in (BASELINE_BN, BASELINE_NB) else group.counts
            X, words = ranked(counts, trial.early != "nothing", trial.repeats)
            X, bins = X[:, : trial.words], MDLDiscretizer() if trial.bins else Binarizer()
            if trial.early == "words and bins":
                seen = rows_seen(True, trial.repeats)
                bins = FrozenEstimator(bins.fit(X[seen], y[seen]))
            model = _model(trial, bins, domain.priors_of(words[: trial.words]))
        return np.mean(model.fit(X[train], y[train]).predict(X[test]) == y[test])

    results = pd.DataFrame(trials).assign(accuracy=[accuracy(trial) for trial in trials])
    return results.assign(domain=group.name, split=number)


def _matrix(frame: pd.DataFrame) -> Any:
    """Rows and columns are sliced many times over, which a sparse frame does slowly."""
    return frame.sparse.to_coo().tocsr()


def _model(trial: Trial, bins: BaseEstimator, priors: np.ndarray) -> BaseEstimator:
    grid: Any = _NETWORK_GRID
    if trial.model == BASELINE_NB:
        bins, model, grid = "passthrough", KernelNaiveBayes(), _ESTIMATOR_GRID
    elif trial.model in (BASELINE_BN, PLAIN_K2):
        model = K2Network(criterion=trial.score)
    else:
        model = SDBN(None if trial.model == NO_PRIORS else priors, criterion=trial.score)
    steps = Pipeline([("bins", bins), ("model", model)])
    folds = KFold(GRID_FOLDS, shuffle=True, random_state=0)
    return GridSearchCV(steps, grid, cv=folds) if trial.tuned else steps
