"""Notebook 05: each kind of classifier on one bloc, and a look inside one of them."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from bnlab.analysis.comparison import MAJORITY
from bnlab.analysis.group import Group
from bnlab.classifiers.base import NetworkClassifier
from bnlab.study.study import Study
from bnlab.views import display, style
from bnlab.views.comparison import explain_accuracy, explain_sampling

_SHOWN_TERMS = 12


def largest_group(study: Study) -> Group:
    """The group with most posts, announced. It is sampled as in the comparison."""
    group = max(study.groups.values(), key=lambda group: len(group.posts))
    display.say(f"This page uses the group with most posts: {group.name}, with {len(group.y):,}.")
    explain_sampling(study, [group])
    explain_accuracy(study)
    return group.sample(study.settings.comparison.max_posts, study.settings.seed)


def show_scores(
    models: dict[str, NetworkClassifier],
    y_train: pd.Series,
    X_test: pd.DataFrame,
    y_test: pd.Series,
) -> None:
    """The size and test scores of fitted models, under those of the majority rule."""
    majority = DummyClassifier().fit(np.zeros(len(y_train)), y_train)
    everyone: dict[str, BaseEstimator] = {MAJORITY: majority, **models}
    rows = {}
    for name, model in everyone.items():
        predicted = model.predict(X_test)
        macro = precision_recall_fscore_support(y_test, predicted, average="macro", zero_division=0)
        shares = 100 * np.array([accuracy_score(y_test, predicted), *macro[:3]])
        rows[name] = [len(set(map(frozenset, getattr(model, "edges_", ())))), *shares]
    columns = ["edges", "accuracy", "precision", "recall", "F1"]
    display.table(
        pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("model"),
        f"Word-to-word edges, and scores in percent on {len(y_test):,} test posts. "
        "Precision, recall and F1 are averaged over the classes.",
        decimals=1,
    )


def show_probability_table(model: NetworkClassifier, X: pd.DataFrame) -> None:
    """The table of the edge whose two words are together in most posts beyond chance."""
    parent, child = max(model.edges_, key=lambda edge: np.cov(_present(X, edge).T)[0, 1])
    table = model.probability_table(child)
    in_words = {0: "absent", 1: "present"}
    table = table.rename(index=in_words, level=1).rename(columns=in_words).add_prefix(f"{child} ")
    display.table(
        100 * table,
        f"The chance, in percent, of “{child}” in a post, given its class and “{parent}”. "
        f"This table is the edge {parent}→{child}.",
        decimals=1,
    )


def show_prediction(model: NetworkClassifier, X: pd.DataFrame) -> None:
    """How the words and edges of one post, the one with most of the model's words, add up."""
    row = X.iloc[[int(np.argmax((X.sparse.to_coo() != 0).sum(axis=1)))]]
    chances = pd.Series(model.predict_proba(row)[0], model.classes_).nlargest(2)
    first, second = chances.index
    terms = model.contributions(row, target=first, against=second)
    total = terms["log_odds"].sum()
    held = row.columns[_present(row, tuple(row.columns))[0]]
    own = terms[
        terms["feature"].isin(held) & ((terms["kind"] != "edge") | terms["parent"].isin(held))
    ]
    own = own.loc[own["log_odds"].abs().nlargest(_SHOWN_TERMS).index].sort_values("log_odds")
    names = own["feature"].where(
        own["kind"] != "edge", own["parent"].fillna("") + "→" + own["feature"]
    )
    values = [total - own["log_odds"].sum(), *own["log_odds"]]

    drawing = Figure(figsize=(7.5, 1.2 + 0.26 * len(values)))
    axes, colours = drawing.subplots(), style.colours(model.classes_)
    axes.barh(
        range(len(values)), values, color=[colours[first if v > 0 else second] for v in values]
    )
    axes.set_yticks(range(len(values)), ["(starting odds, and all else)", *names])
    axes.axvline(0, color=style.INK, linewidth=0.8)
    axes.set_xlabel(f"Log-odds: left towards “{second}”, right towards “{first}”")
    display.figure(drawing, "What each word and edge of one test post adds to its prediction.")
    display.say(
        f"The bars add up to {total:.2f}, the logarithm of the odds of “{first}” "
        f"({chances[first]:.1%}) against “{second}” ({chances[second]:.1%})."
    )


def _present(X: pd.DataFrame, words: tuple[str, ...]) -> np.ndarray:
    return X[list(words)].to_numpy() != 0
