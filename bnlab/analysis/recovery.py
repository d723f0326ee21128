"""On simulated data from a known tree, does the more accurate model have the truer edges?"""

from typing import Any

import pandas as pd

from bnlab.analysis.networks import fit_trees
from bnlab.analysis.planted import plant_tree
from bnlab.classifiers.naive_bayes import NaiveBayes
from bnlab.classifiers.settings import require_whole
from bnlab.common.tasks import run_tasks


def recovery_experiment(
    n_posts: int = 12_000,
    n_words: int = 60,
    n_trees: int = 3,
    evolution: dict[str, Any] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Plant `n_trees` trees, learn each from `n_posts` simulated posts, and test on as many more.

    `evolution` holds EvolvedTAN's settings; by default the published ones.

    Returns
    -------
    A row for each tree and model: train_accuracy, accuracy, the number of edges, their precision
    (the share that are planted; NaN with no edges) and recall (the share of the planted found).
    """
    require_whole("n_trees", n_trees, 1)
    tasks = [(tree, n_posts, n_words, evolution or {}, seed + tree) for tree in range(n_trees)]
    return pd.concat(run_tasks(_recover, tasks, "Planted trees"), ignore_index=True)


def _recover(
    tree: int, n_posts: int, n_words: int, evolution: dict[str, Any], seed: int
) -> pd.DataFrame:
    planted = plant_tree(2 * n_posts, n_words, seed=seed)
    train = planted.X.iloc[:n_posts], planted.y.iloc[:n_posts]
    test = planted.X.iloc[n_posts:], planted.y.iloc[n_posts:]
    models = fit_trees(*train, None, evolution, seed) | {"NaiveBayes": NaiveBayes().fit(*train)}
    rows = [
        (
            tree + 1,
            name,
            model.score(*train),
            model.score(*test),
            len(model.edges_),
            *planted.precision_and_recall(model.edges_),
        )
        for name, model in models.items()
    ]
    columns = ["tree", "model", "train_accuracy", "accuracy", "edges", "precision", "recall"]
    return pd.DataFrame(rows, columns=columns)


def recovery_finding(results: pd.DataFrame) -> str:
    """What `recovery_experiment`'s results say of accuracy as a guide to true edges."""
    measures = ["train_accuracy", "accuracy", "precision"]
    means = results.groupby("model")[measures].mean().dropna()
    best_fit, most_accurate, truest = (means[measure].idxmax() for measure in measures)
    low, high = means.min(), means.max()
    if best_fit == most_accurate == truest:
        ranking = f"{truest} is both the most accurate and the truest"
    else:
        on_new = "and also" if most_accurate == best_fit else most_accurate
        ranking = (
            f"{best_fit} is the most accurate on its training posts "
            f"({means.at[best_fit, 'precision']:.0%} of its edges are true), {on_new} on "
            f"new posts, and {truest} has the truest edges"
        )
    return (
        f"On simulated posts from known trees, {ranking}. The trees' accuracies on new posts lie "
        f"within {100 * (high - low)['accuracy']:.1f} points, while their shares of true edges "
        f"run from {low['precision']:.0%} to {high['precision']:.0%}."
    )
