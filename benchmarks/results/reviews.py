"""Notebook 09's tables for the amazon study, and TextClassifier's calibration and tweets."""

from unittest import mock

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import bnlab
from benchmarks.results.lexicons import read_lines
from bnlab.analysis.sdbn_trials import svm_pipeline
from bnlab.analysis.splits import random_splits
from bnlab.study.sdbn_stages import SdbnExperiments
from bnlab.views import display
from bnlab.views.reviews import accuracy


def print_table(frame: pd.DataFrame, caption: str, decimals: int = 1) -> None:
    cells = frame.map(lambda value: f"{value:.{decimals}f}" if isinstance(value, float) else value)
    rows = [[frame.index.name, *frame.columns], ["---"] * (1 + frame.shape[1]), *cells.itertuples()]
    print(caption, end="\n\n")
    print("\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows), end="\n\n")


def held_out(texts: np.ndarray, y: np.ndarray, language: str, n_splits: int) -> pd.DataFrame:
    """TextClassifier's answer and confidence on each split's test rows."""
    parts = []
    for train, test in random_splits(len(y), n_splits, 0.4, seed=0):
        model = bnlab.TextClassifier(language).fit(texts[train], y[train])
        probabilities = model.predict_proba(texts[test])
        right = model.classes_[probabilities.argmax(axis=1)] == y[test]
        parts.append(pd.DataFrame({"confidence": probabilities.max(axis=1), "right": right}))
    return pd.concat(parts, ignore_index=True)


def print_calibration(answers: pd.DataFrame, caption: str) -> None:
    bands = answers.groupby(pd.cut(answers["confidence"], np.linspace(0, 1, 11)), observed=True)
    table = 100 * bands.mean().assign(share=bands.size() / len(answers))
    error = (table["confidence"] - table["right"]).abs() @ table["share"] / 100
    table.columns = ["mean confidence (%)", "right (%)", "share of texts (%)"]
    print_table(table, f"Calibration on {caption}: expected calibration error {error:.1f} points.")


def print_tweets(texts: np.ndarray, y: np.ndarray) -> None:
    models = {
        "TextClassifier": bnlab.TextClassifier("es"),
        "TextClassifier, no lexicon or negation": bnlab.TextClassifier("und"),
        "Linear SVM": svm_pipeline(),
    }
    rows = []
    for train, test in random_splits(len(y), 10, 0.4, seed=0):
        for name, model in models.items():
            predicted = model.fit(texts[train], y[train]).predict(texts[test])
            f1 = f1_score(y[test], predicted, average="macro")
            rows.append((name, 100 * np.mean(predicted == y[test]), 100 * f1))
    scores = pd.DataFrame(rows, columns=["model", "accuracy (%)", "macro F1 (%)"])
    caption = f"{len(y):,} tweets of UMSAB Spanish, three classes, ten 60/40 splits."
    print_table(scores.groupby("model", sort=False).mean(), caption)


def main() -> None:
    experiments = SdbnExperiments(bnlab.open_study("amazon"))
    # The notebook's own tables and sentences, as Markdown.
    with mock.patch.multiple(display, table=print_table, say=print, finding=print):
        for name, view in vars(accuracy).items():
            if name.startswith("show_"):
                view(experiments)
                print()
    groups = [experiments.domains[name].group for name in experiments.averaged]
    answers = [held_out(g.posts["text"].to_numpy(), g.y.to_numpy(), "en", 3) for g in groups]
    print_calibration(pd.concat(answers, ignore_index=True), "the balanced domains, three splits")
    tweets = np.array(read_lines("text"), object), np.array(read_lines("labels"))
    print_tweets(*tweets)
    print_calibration(held_out(*tweets, "es", 10), "those tweets")


if __name__ == "__main__":
    main()
