"""A fair comparison of classifiers: the same splits for all, and nothing learned from test rows."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

import bnlab
from bnlab.analysis.splits import corrected_margin, random_splits
from bnlab.common.errors import BnlabError
from bnlab.common.tasks import run_tasks

MAJORITY, LOGISTIC, REFERENCE = "Majority", "LogisticRegression", "TAN"
PAPER_MODELS = (
    "NaiveBayes",
    "TAN",
    "AveragedTAN",
    "HillClimbTAN",
    "SuperParentTAN",
    "BSEJ",
    "FSSJ",
    "EvolvedTAN",
)
# The class of a measure that covers every class: accuracy, fit time and macro averages.
ALL_CLASSES = "(all)"


def make_model(name: str, **settings: object) -> BaseEstimator:
    """bnlab's classifier of that name, with those of the settings that it has."""
    model = getattr(bnlab, name)()
    return model.set_params(**{key: settings[key] for key in settings.keys() & model.get_params()})


def compare_models(
    X: Any,
    y: ArrayLike,
    models: Mapping[str, BaseEstimator] | None = None,
    *,
    prepare: BaseEstimator | None = None,
    texts: ArrayLike | None = None,
    authors: ArrayLike | None = None,
    by_author: bool = False,
    n_splits: int = 10,
    test_size: float = 0.3,
    random_state: int = 0,
) -> pd.DataFrame:
    """Score classifiers on repeated random splits, by default the first paper's ten at 70/30.

    Parameters
    ----------
    X : rows by features, or whatever `prepare` takes.
    models : estimators by name; by default the first paper's eight. TAN, the majority rule and a
        logistic regression are always there.
    prepare : a transformer, such as a `Vocabulary`, fitted on each split's training rows.
    texts : the raw text of each row, for models that take strings.
    authors : the author of each row, for models that take them. With `by_author`, no author has
        rows on both sides of a split, and `test_size` is a share of the authors.

    Returns
    -------
    A row for each model, split, measure and class, with columns `model`, `split`, `measure`
    (accuracy, precision, recall, f1 as shares; fit_seconds on one core), `class` ("(all)" for
    accuracy, time and macro averages), `value`, `n_train` and `n_test`.
    """
    labels = np.asarray(y)
    writers = None if authors is None else np.asarray(authors)
    strings = None if texts is None else np.asarray(texts, dtype=object)
    _check_rows(X, labels, writers, strings)
    if by_author and writers is None:
        raise BnlabError("Splitting by author needs the author of each row.")
    if models is None:
        models = {name: make_model(name, random_state=random_state) for name in PAPER_MODELS}
    if not isinstance(models, Mapping):
        raise BnlabError('Give the models by name, as in {"TAN": bnlab.TAN()}.')
    splits = random_splits(
        len(labels), n_splits, test_size, random_state, writers if by_author else None
    )
    tables = [_tables(X, labels, train, test, prepare) for train, test in splits]
    baselines = {MAJORITY: DummyClassifier(), LOGISTIC: _logistic_regression(tables[0][0])}
    everyone = baselines | dict(models)
    everyone.setdefault(REFERENCE, bnlab.TAN())

    tasks, classes = [], np.unique(labels)
    for name, model in everyone.items():
        reads_text = not get_tags(model).input_tags.two_d_array
        if reads_text and strings is None:
            raise BnlabError(f"{name} reads raw text. Pass each row's text as texts=.")
        for number, (train, test) in enumerate(splits):
            inputs = (
                (strings[train], strings[test])
                if reads_text and strings is not None
                else tables[number]
            )
            extra = (
                {"authors": writers[train]}
                if writers is not None and has_fit_parameter(model, "authors")
                else {}
            )
            tasks.append(
                (name, number, model, *inputs, labels[train], labels[test], classes, extra)
            )
    scores = pd.concat(run_tasks(_score, tasks, "Comparing models"), ignore_index=True)
    return scores.astype({"model": pd.CategoricalDtype(list(everyone))})


def summarise_comparison(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each model: mean and sd of each overall measure, and accuracy against TAN's.

    `vs_tan` is the mean difference in accuracy on the same splits, and `vs_tan_low` and
    `vs_tan_high` its 95% interval, corrected for the overlap between splits.
    """
    overall = scores[scores["class"] == ALL_CLASSES]
    if overall["split"].nunique() < 2:
        raise BnlabError("A spread and an interval need two splits or more. Raise n_splits.")
    values = overall.pivot(index=["model", "split"], columns="measure", values="value")
    by_model = values[overall["measure"].unique()].groupby("model", observed=True)
    summary = by_model.mean().join(by_model.std().add_suffix("_sd")).rename_axis(columns=None)
    accuracy = values["accuracy"].unstack("model")
    gains = accuracy.sub(accuracy[REFERENCE], axis=0)
    overlap = (overall["n_test"] / overall["n_train"]).mean()
    one_row = 1 / overall["n_test"].mean()
    gain, margin = gains.mean(), gains.apply(corrected_margin, args=(overlap, one_row))
    return summary.assign(vs_tan=gain, vs_tan_low=gain - margin, vs_tan_high=gain + margin)


def _check_rows(X: Any, labels: np.ndarray, *others: np.ndarray | None) -> None:
    n_rows = X.shape[0] if sparse.issparse(X) else len(X)
    if any(column is not None and len(column) != n_rows for column in (labels, *others)):
        raise BnlabError(f"X has {n_rows:,} rows, so y, texts and authors need that many too.")
    if pd.isna(labels).any():
        raise BnlabError("Some rows have no class. Leave them out.")
    if len(np.unique(labels)) < 2:
        raise BnlabError("A comparison needs rows of two classes or more. Check the labels.")


def _tables(
    X: Any, labels: np.ndarray, train: np.ndarray, test: np.ndarray, prepare: BaseEstimator | None
) -> tuple[Any, Any]:
    if isinstance(X, list):
        X = np.asarray(X, dtype=object)
    rows = X.tocsr() if sparse.issparse(X) else getattr(X, "iloc", X)
    if prepare is None:
        return rows[train], rows[test]
    training = rows[train]
    fitted = clone(prepare).fit(training, labels[train])
    return fitted.transform(training), fitted.transform(rows[test])


def _logistic_regression(table: Any) -> BaseEstimator:
    """The baseline, on the same features: words as they are, and other columns encoded."""
    model = LogisticRegression(max_iter=1000)
    if sparse.issparse(table) or hasattr(table, "sparse"):
        return model
    encode = make_column_transformer(
        (
            make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler()),
            make_column_selector(dtype_include="floating"),
        ),
        remainder=make_pipeline(
            FunctionTransformer(np.asarray, kw_args={"dtype": str}),
            OneHotEncoder(handle_unknown="ignore"),
        ),
    )
    return make_pipeline(FunctionTransformer(pd.DataFrame), encode, model)


def _score(
    name: str,
    split: int,
    model: BaseEstimator,
    X_train: Any,
    X_test: Any,
    y_train: np.ndarray,
    y_test: np.ndarray,
    classes: np.ndarray,
    fit_arguments: dict[str, np.ndarray],
) -> pd.DataFrame:
    # This thread's own time, so that the tasks running beside it do not count.
    started = time.thread_time()
    fitted = clone(model).fit(X_train, y_train, **fit_arguments)
    seconds = time.thread_time() - started
    truth, predicted = (np.searchsorted(classes, side) for side in (y_test, fitted.predict(X_test)))
    by_class = precision_recall_fscore_support(
        truth, predicted, labels=range(len(classes)), average=None, zero_division=0
    )
    rows = [("accuracy", ALL_CLASSES, np.mean(truth == predicted))]
    for measure, values in zip(("precision", "recall", "f1"), by_class, strict=False):
        rows.append((measure, ALL_CLASSES, values.mean()))
        rows += [(measure, str(label), value) for label, value in zip(classes, values, strict=True)]
    rows.append(("fit_seconds", ALL_CLASSES, seconds))
    return pd.DataFrame(
        [(name, split, *row, len(y_train), len(y_test)) for row in rows],
        columns=["model", "split", "measure", "class", "value", "n_train", "n_test"],
    )
