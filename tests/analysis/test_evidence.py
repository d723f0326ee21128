import pickle
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import bnlab
from bnlab import BnlabError, PairEvidence, SupportedTAN, edge_evidence
from bnlab.analysis.contrasts import distinctive_edges, neighbours, side_by_side
from bnlab.analysis.group import Group
from bnlab.analysis.networks import fit_networks
from bnlab.analysis.recovery import recovery_experiment, recovery_finding
from bnlab.analysis.splits import random_splits
from bnlab.text.counts import WordCounts

N = 4_000
WORDS = ["popular", "Chile", "pueblo", "región", "lema", "propio", *(f"w{j}" for j in range(14))]


def posts(seed=0, link=("popular", "Chile")):
    """Independent words but for `link`, and for one author's slogan, lema propio."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.random((N, 20)) < 0.08, columns=WORDS).astype(int)
    y = pd.Series(random.choice(["negative", "positive"], N))
    authors = pd.Series(random.integers(40, size=N)).map("author {}".format)
    X.loc[random.random(N) < np.where(y == "positive", 0.08, 0.02), list(link)] = 1
    X.loc[authors == "author 0", ["lema", "propio"]] = 1
    return X, y, authors


def corpus_of(X):
    return WordCounts(sparse.csr_array(X.to_numpy()), X.columns)


def test_counts_authors_and_verdicts():
    X, y, authors = posts()
    evidence = edge_evidence(bnlab.TAN().fit(X, y), X, y, authors=authors)
    assert len(evidence) == 19
    assert not evidence.isna().any(axis=None)
    link, slogan = evidence.iloc[0], evidence.iloc[1]
    both = (X["popular"] & X["Chile"]).astype(bool)
    assert {link.parent, link.child} == {"popular", "Chile"}
    assert (link.together, link.together_positive) == (both.sum(), (y[both] == "positive").sum())
    assert link.expected == pytest.approx(link.expected_negative + link.expected_positive)
    assert link.authors == authors[both].nunique()
    assert link.largest_share == pytest.approx(authors[both].value_counts(normalize=True).max())
    assert 1 < link.ratio_low < link.ratio < link.ratio_high
    assert (link.sign, link.verdict, link.return_rate) == ("+", "supported", 1)

    assert ({slogan.parent, slogan.child}, slogan.verdict) == ({"lema", "propio"}, "weak")
    assert slogan.return_rate == pytest.approx(1 - 1 / np.e, abs=0.15)  # when its author is drawn
    assert (evidence["verdict"][2:] == "no evidence").mean() > 0.8
    assert evidence["return_rate"][2:].mean() < 0.15


def test_without_authors_and_names():
    X, y, _ = posts()
    X = sparse.csr_matrix(X.to_numpy())
    evidence = edge_evidence(SupportedTAN().fit(X, y, feature_names=WORDS), X, y)
    assert set(evidence["parent"]) == {"popular", "lema"}
    assert set(evidence["verdict"]) == {"supported"}
    assert "authors" not in evidence


def test_words_that_avoid_each_other():
    X, y, authors = posts()
    X["w0"] = np.arange(N) % 4 == 0
    X["w1"] = np.arange(N) % 4 == 1
    pair = PairEvidence(X, y, authors).of([("w0", "w1")]).iloc[0]
    assert (pair.together, pair.sign, pair.verdict, pair.ratio) == (0, "-", "supported", 0)


def test_the_interval_covers_one_where_only_length_links_words():
    random = np.random.default_rng(0)
    X = random.exponential(size=(N, 40)) < 0.08 * random.lognormal(0, 1, (N, 1))
    pairs = PairEvidence(X, random.integers(2, size=N)).all()
    assert pairs["ratio"].mean() == pytest.approx(1, abs=0.02)
    assert 0.93 < ((pairs["ratio_low"] < 1) & (pairs["ratio_high"] > 1)).mean() < 0.99


def test_a_link_made_by_the_labels_is_named_as_such():
    X, _, _ = posts()
    pair = PairEvidence(X, X["w0"] | X["w1"]).of([("w0", "w1")]).iloc[0]
    assert pair.ratio_high < 1
    assert pair.verdict == "no evidence"
    assert "Labels computed from the words" in pair.reason


@pytest.mark.parametrize("name", ["TAN", "ChowLiuMultinet", "AODE", "KDB"])
@pytest.mark.parametrize("common", [False, True])
def test_the_effect_is_the_models_own(name, common):
    X, y, _ = posts()
    X["Chile"] = 1 - X["Chile"] if common else X["Chile"]
    model = getattr(bnlab, name)().fit(X, y)
    rows = pd.DataFrame(0, range(4), WORDS).assign(popular=[1, 1, 0, 0], Chile=[1, 0, 1, 0])
    added = [1, -1, -1, 1] @ model.predict_log_proba(rows) @ [-1, 1]
    evidence = edge_evidence(model, X, y).set_index(["parent", "child"])
    edge = evidence.loc[evidence.index.isin([("popular", "Chile"), ("Chile", "popular")])].iloc[0]
    assert edge.effect == pytest.approx(abs(added))
    assert edge.favours == ("positive" if added > 0 else "negative")


def test_many_valued_features_name_their_values():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.choice(list("xyz"), (N, 3)), columns=list("abc"))
    X.loc[(X["a"] == "x") & (random.random(N) < 0.5), "b"] = "z"
    y = random.integers(2, size=N)
    evidence = edge_evidence(bnlab.TAN().fit(X, y), X, y)
    assert evidence.iloc[0, :4].tolist() == ["a", "b", "x", "z"]
    assert (evidence["verdict"] == "supported").tolist() == [True, False]


def test_a_word_outside_the_vocabulary_is_tested_as_if_inside():
    X, y, authors = posts()
    corpus = corpus_of(X.assign(nunca=0))
    inside = PairEvidence(X, y, authors).of([("popular", "Chile")])
    pairs = PairEvidence(X.drop(columns="popular"), y, authors, corpus)
    found = pairs.of([("nunca", "REGION"), ("POPULAR", "chile"), ("w0", "w1")])
    outside = found.iloc[[1]].reset_index(drop=True)
    pd.testing.assert_frame_equal(outside.drop(columns="q"), inside.drop(columns="q"))
    assert found["child"].tolist() == ["región", "Chile", "w1"]
    assert "never occurs" in found["reason"][0]
    with pytest.raises(BnlabError, match="'polular' is not a word"):
        pairs.of([("polular", "Chile")])
    with pytest.raises(BnlabError, match="two different words"):
        pairs.of([("chile", "Chile")])


def test_all_pairs_agree_with_single_ones():
    pairs = PairEvidence(*posts())
    everything = pairs.all()
    assert len(everything) == pairs.n_searched == 190
    pd.testing.assert_frame_equal(everything[:1], pairs.of([("popular", "Chile")]))


def test_no_supported_edge_says_why():
    X, y, authors = posts()
    assert PairEvidence(X, y, authors).summary() == "1 of the 190 pairs searched is supported."
    assert "These posts have 1 author." in PairEvidence(X, y, ["one"] * N).summary()
    assert "in 30 posts, none of the 190 pairs" in PairEvidence(X[:30], y[:30]).summary()
    empty = edge_evidence(bnlab.NaiveBayes().fit(X, y), X, y, authors)
    assert empty.empty
    assert list(empty) == list(edge_evidence(bnlab.TAN().fit(X, y), X, y, authors))


def test_contrasts_find_each_groups_link_and_ignore_a_prolific_author():
    tables = {"left": posts(1), "centre": posts(2), "right": posts(3, ("pueblo", "Chile"))}
    for X, _, _ in tables.values():
        X.loc[::40, ["w0", "w1"]] = 1
    X, _, authors = tables["right"]
    X.loc[authors == "author 1", ["w0", "w1"]] = 1  # nearly doubles the right's use
    evidence = {name: PairEvidence(*table) for name, table in tables.items()}

    edges = distinctive_edges(evidence).set_index(["group", "parent", "child"])
    assert edges.index[0] == ("right", "Chile", "pueblo")
    assert edges["distinctive"].iloc[0]
    shared = edges.loc["right", "w0", "w1"]
    assert shared.per_1000 > 1.5 * shared.per_1000_elsewhere
    assert not shared.distinctive
    alone = distinctive_edges({"left": evidence["left"]})
    assert alone.empty
    assert list(alone) == list(edges.reset_index())

    table = side_by_side(neighbours("Chile", evidence, top=1))
    assert table.loc[1].str.split().str[0].to_dict() == {
        "left": "popular",
        "centre": "popular",
        "right": "pueblo",
    }


def test_a_groups_networks():
    X, y, authors = posts()
    frame = pd.DataFrame({"text": "", "label": y, "author": authors})
    group = Group("left", frame, corpus_of(X), bnlab.Vocabulary(15))
    networks = pickle.loads(pickle.dumps(fit_networks(group, {"n_iter": 5}, seed=0)))
    assert list(networks.accuracy.index) == [*networks.models, "Majority"]
    assert networks.evidence["SupportedTAN"]["verdict"].tolist() == ["supported"]
    expected = edge_evidence(networks.models["TAN"], group.X, y, authors)
    pd.testing.assert_frame_equal(networks.evidence["TAN"], expected)
    X_train, X_test, y_train, y_test = group.split(0)
    assert networks.accuracy["TAN"] == bnlab.TAN().fit(X_train, y_train).score(X_test, y_test)


def test_recovery():
    results = recovery_experiment(5_000, 20, n_trees=2, evolution={"n_iter": 20})
    precision = results.groupby("model")["precision"].mean()
    assert len(results) == 8
    assert precision["SupportedTAN"] >= 0.95 > precision["EvolvedTAN"]
    assert f"to {precision.max():.0%}." in recovery_finding(results)


def test_edges_of_half_the_deputies_hold_among_the_others(shared, monkeypatch):
    monkeypatch.setenv("BNLAB_DATA", str(shared / "data"))
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/results/edges.py"))
    held = []
    for group in script["coalitions"]().values():
        for half, other in random_splits(len(group.y), 3, 0.5, seed=1, authors=group.authors):
            X, X_other = group.tables(half, other)
            model = SupportedTAN().fit(X, group.y.iloc[half], authors=group.authors.iloc[half])
            held.append(script["holds"](X_other, group.y.iloc[other], model.edges_))
    assert np.mean([len(edges) for edges in held]) >= 25
    assert np.mean([edges.mean() for edges in held]) >= 0.8


def test_a_model_with_no_network_is_refused():
    texts, y = ["good day", "bad day"] * 10, [0, 1] * 10
    with pytest.raises(bnlab.BnlabError, match="TextClassifier has no edges"):
        bnlab.edge_evidence(bnlab.TextClassifier().fit(texts, y), texts, y)
