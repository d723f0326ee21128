import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_selection import SelectKBest, chi2

import bnlab
from bnlab.analysis.splits import corrected_margin, random_splits
from bnlab.views.comparison import evolution_verdict


def table(n_rows=300):
    random = np.random.default_rng(0)
    y = random.choice(["no", "yes"], n_rows, p=[0.7, 0.3])
    X = pd.DataFrame(
        {
            "echo": np.where(random.random(n_rows) < 0.9, y, None),
            "noise": random.integers(3, size=n_rows),
            "size": random.normal(size=n_rows),
        }
    )
    return X, y


def values(scores, model, measure, label="(all)"):
    wanted = scores[["model", "measure", "class"]].eq([model, measure, label]).all(axis=1)
    return scores.loc[wanted, "value"].to_numpy()


def test_scores_are_those_of_a_plain_refit_on_the_same_splits():
    X, y = table()
    scores = bnlab.compare_models(X, y, {"NB": bnlab.NaiveBayes()}, n_splits=3)
    assert list(scores["model"].unique()) == ["Majority", "LogisticRegression", "NB", "TAN"]
    for split, (train, test) in enumerate(random_splits(len(y), 3, 0.3, 0)):
        right = bnlab.NaiveBayes().fit(X.iloc[train], y[train]).predict(X.iloc[test]) == y[test]
        assert values(scores, "NB", "accuracy")[split] == right.mean()
        assert values(scores, "NB", "recall", "yes")[split] == right[y[test] == "yes"].mean()
        assert values(scores, "Majority", "accuracy")[split] == np.mean(y[test] == "no")
    assert list(values(scores, "Majority", "recall")) == [0.5] * 3
    summary = bnlab.summarise_comparison(scores)
    assert summary.loc["Majority", "vs_tan_high"] < 0
    assert summary.loc["LogisticRegression", "accuracy"] > 0.9


def test_words_chosen_from_noise_score_at_chance():
    # Chosen before the split, the best 30 of these 3,000 columns would score about 80%.
    random = np.random.default_rng(0)
    X, y = sparse.csr_array(random.random((150, 3000)) < 0.2), np.arange(150) % 2
    scores = bnlab.compare_models(X, y, {}, prepare=SelectKBest(chi2, k=30))
    assert values(scores, "TAN", "accuracy").mean() < 0.6


def test_no_author_is_on_both_sides():
    authors = np.arange(300) % 20
    for train, test in random_splits(300, 5, 0.3, 0, authors):
        assert not set(authors[train]) & set(authors[test])
        assert len(train) + len(test) == 300


def test_the_interval_allows_for_overlap():
    # s = 1, n = 3, t(2) = 4.3027, and a 70/30 split adds 3/7 to 1/n.
    assert corrected_margin([0, 1, 2], 3 / 7) == pytest.approx(
        4.3027 * (1 / 3 + 3 / 7) ** 0.5, 1e-4
    )


def test_two_rows_gained_on_each_of_two_splits_are_no_clear_gain():
    assert corrected_margin([2 / 90, 2 / 90], 3 / 7, step=1 / 90) > 2 / 90
    assert corrected_margin([0, 0], 3 / 7, step=1 / 90) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": ["a"] * 300}, "two classes"),
        ({"y": ["a", "b"]}, "300 rows"),
        ({"by_author": True}, "author of each row"),
        ({"by_author": True, "authors": ["one"] * 300}, "too few authors"),
        ({"models": {"Text": bnlab.TextClassifier()}}, "texts="),
    ],
)
def test_what_cannot_be_compared_says_why(change, message):
    X, y = table()
    with pytest.raises(bnlab.BnlabError, match=message):
        bnlab.compare_models(**{"X": X, "y": y, "models": {}} | change)


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ((0.03, 0.02), "Evolution beat TAN here."),
        ((0.03, 0.005), "only in left."),
        ((0.005, -0.03), "did not clearly beat TAN here, and was clearly worse in right."),
    ],
)
def test_the_verdict_on_evolution_follows_the_intervals(gains, verdict):
    rows = {
        name: pd.Series({"vs_tan": gain, "vs_tan_low": gain - 0.01, "vs_tan_high": gain + 0.01})
        for name, gain in zip(("left", "right"), gains, strict=True)
    }
    assert verdict in evolution_verdict(rows)
