"""Counts, scores, prediction and inspection, against slow and plain ways of getting them."""

from fractions import Fraction
from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pgmpy.inference import VariableElimination
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, mutual_info_score
from sklearn.naive_bayes import BernoulliNB

import bnlab
from bnlab.classifiers.counts import count, lay_out
from bnlab.classifiers.k2 import k2_search
from bnlab.classifiers.network import estimate
from bnlab.classifiers.scores import SCORES, make_scorer, network_score, parent_gains
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import fit_weights


def random_table(seed, gaps=0.0, rows=150):
    """Five columns of two to four values, each leaning on the class and on the one before."""
    random = np.random.default_rng(seed)
    y = random.integers(3, size=rows)
    columns = [y]
    for size in random.integers(2, 5, size=5):
        noise = random.integers(size, size=rows)
        columns.append(np.where(random.random(rows) < 0.6, (columns[-1] + y) % size, noise))
    X = pd.DataFrame(dict(zip("abcde", columns[1:], strict=True)))
    return X.mask(random.random(X.shape) < gaps), pd.Series(y)


def encoded(X, y):
    return bnlab.NaiveBayes().fit(X, y).sample_of(X, y)


def test_the_textbook_example_in_exact_fractions():
    """Manning, Raghavan and Schütze (2008), example 13.2, but with the prior smoothed too."""
    words = ["Chinese", "Beijing", "Shanghai", "Macao", "Tokyo", "Japan"]
    X = [[1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]]
    model = bnlab.NaiveBayes().fit(X, ["China"] * 3 + ["other"], feature_names=words)
    # "Chinese" is in every document, so it has one value and says nothing.
    china = Fraction(4, 6) * Fraction(3, 5) ** 3 * Fraction(1, 5) ** 2
    other = Fraction(2, 6) * Fraction(2, 3) ** 3 * Fraction(2, 3) ** 2
    row = [[1, 0, 0, 0, 1, 1]]
    assert model.predict_proba(row)[0, 0] == pytest.approx(china / (china + other), abs=1e-15)
    assert model.probability_table("Tokyo").loc["China"].tolist() == pytest.approx([4 / 5, 1 / 5])
    odds = np.exp(model.contributions(row).set_index("feature")["log_odds"])
    assert odds[["Chinese", "Macao", "Tokyo"]].tolist() == pytest.approx([1, 10 / 9, 10 / 3])


def test_naive_bayes_on_words_is_bernoulli_naive_bayes():
    random = np.random.default_rng(0)
    X = sparse.csr_array(random.random((200, 30)) < np.linspace(0.05, 0.95, 30))
    y = random.integers(3, size=200)
    peer = BernoulliNB(class_prior=(np.bincount(y) + 1) / 203).fit(X, y)
    np.testing.assert_allclose(bnlab.NaiveBayes().fit(X, y).predict_proba(X), peer.predict_proba(X))


def test_the_shortcut_for_words_builds_the_same_naive_bayes():
    X = np.random.default_rng(0).random((40, 6)) < [0, 0.2, 0.5, 0.5, 0.8, 1]
    X[:, 2], y = np.arange(40) < 20, np.arange(40) % 3
    plain, quick = bnlab.NaiveBayes().fit(X, y), bnlab.NaiveBayes().fit(sparse.csr_array(X), y)
    np.testing.assert_array_equal(quick.encoding_.levels, plain.encoding_.levels)
    np.testing.assert_array_equal(quick.networks_[0].counts, plain.networks_[0].counts)
    for rows in (~X, 2 * X):
        expected = plain.predict_proba(rows)
        np.testing.assert_allclose(quick.predict_proba(sparse.csr_array(rows)), expected)


@pytest.mark.parametrize("seed", range(5))
def test_counts_are_those_of_the_rows_with_the_whole_family_known(seed):
    sample = encoded(*random_table(seed, gaps=0.15))
    layout = lay_out(Structure.from_parents({1: [], 3: [4, 0, 1]}), sample)
    codes = sample.codes.toarray()[:, [3, 4, 0, 1]]
    known = (codes >= 0).all(axis=1)
    expected = np.zeros((*sample.sizes[[1, 0, 4, 3]], 3))
    np.add.at(expected, (*codes[known].T[::-1], sample.y[known]), 1)
    np.testing.assert_array_equal(
        count(sample, layout)[layout.starts[1] :], expected.reshape(-1, 3)
    )


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("seed", range(4))
def test_a_gain_equals_rescoring_on_the_rows_that_know_all_involved(seed, score):
    sample = encoded(*random_table(seed, gaps=0.1 * (seed % 2)))
    gains = parent_gains(make_scorer(sample, score), [4, 1], np.array([0, 2, 3]))
    for gain, candidate in zip(gains, [0, 2, 3], strict=True):
        known = sample.take((sample.codes.toarray()[:, [4, 1, candidate]] >= 0).all(axis=1))
        before, after = (
            network_score(known, Structure.from_parents({4: parents}), score)
            for parents in ([1], [1, candidate])
        )
        if score == "mdl":  # whose cost of a parameter follows all the rows
            added = 3 * (sample.sizes[4] - 1) * sample.sizes[1] * (sample.sizes[candidate] - 1)
            after -= added * np.log(sample.n_rows / known.n_rows) / 2
        assert gain == pytest.approx(after - before)


@pytest.mark.parametrize("parameters", ["counts", "discriminative"])
@pytest.mark.parametrize("learner", [bnlab.NaiveBayes, bnlab.TAN, bnlab.KDB])
def test_predictions_agree_with_pgmpys_inference(learner, parameters):
    model = learner(parameters=parameters).fit(*random_table(0, gaps=0.1))
    exact_with_gaps = learner is not bnlab.KDB
    X, _ = random_table(0, gaps=0.4 * exact_with_gaps)
    inference = VariableElimination(model.to_pgmpy())
    for (_, row), ours in zip(X[:15].iterrows(), model.predict_proba(X[:15]), strict=True):
        theirs = inference.query(["class"], row.dropna().to_dict(), show_progress=False)
        np.testing.assert_allclose(ours, theirs.values, atol=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_summing_out_equals_adding_up_every_completion(seed):
    X, y = random_table(seed)
    sample = encoded(X, y)
    forest = Structure.from_parents({0: [2], 1: [2], 2: [3], 3: [], 4: [0] * (seed % 2)})
    network, encoding = estimate(sample, forest, 0.5), bnlab.NaiveBayes().fit(X, y).encoding_
    gappy = random_table(seed, gaps=0.5)[0][:12]
    for row, found in zip(gappy.to_numpy(), network.log_joint(encoding.encode(gappy)), strict=True):
        options = [encoding.values_of(j) if np.isnan(v) else [v] for j, v in enumerate(row)]
        completions = network.log_joint(encoding.encode(list(product(*options))))
        np.testing.assert_allclose(np.exp(found), np.exp(completions).sum(axis=0))


def test_backing_off_from_a_missing_parent_pools_its_smoothed_counts():
    X, y = random_table(1)
    sample, encoding = encoded(X, y), bnlab.NaiveBayes().fit(X, y).encoding_
    network = estimate(sample, Structure.from_parents({2: [0, 1]}), 1.0)
    row = X[:1].assign(a=np.nan)
    alike = X["b"] == X["b"][0]
    hits, rows = (alike & (X["c"] == X["c"][0])).groupby(y).sum(), alike.groupby(y).sum()
    expected = (hits + X["a"].nunique()) / (rows + X["a"].nunique() * X["c"].nunique())
    found = network.log_joint(encoding.encode(row))[0] - network.log_prior
    np.testing.assert_allclose(np.exp(found), expected)
    no_child = network.log_joint(encoding.encode(row.assign(c=np.nan)))[0]
    np.testing.assert_allclose(no_child, network.log_prior)


def test_the_root_turns_arrows_and_keeps_the_tree():
    X, y = random_table(2)
    first, last = bnlab.TAN().fit(X, y), bnlab.TAN(root="e").fit(X, y)
    assert set(map(frozenset, first.edges_)) == set(map(frozenset, last.edges_))
    assert {child for _, child in last.edges_} == set("abcd")
    assert bnlab.TAN(root=4).fit(X, y).edges_ == last.edges_
    with pytest.raises(bnlab.BnlabError, match="No feature is named 'z'"):
        bnlab.TAN(root="z").fit(X, y)


@pytest.mark.parametrize(("criterion", "score"), [("aic", "aic"), ("bic", "mdl")])
def test_a_penalised_forest_is_the_best_of_all_forests(criterion, score):
    X, y = random_table(3, rows=400)
    X = X[["a", "b", "c"]].assign(noise=np.random.default_rng(0).integers(4, size=400))
    model, sample = bnlab.TAN(criterion=criterion).fit(X, y), encoded(X, y)
    graphs = (Structure.from_tree(np.array(parents)) for parents in product(range(-1, 4), repeat=4))
    forests = [g for g in graphs if nx.is_directed_acyclic_graph(nx.DiGraph(g.edges.tolist()))]
    best = max(network_score(sample, forest, score) for forest in forests)
    assert network_score(sample, model.networks_[0].structure, score) == pytest.approx(best)
    assert 0 < len(model.edges_) < 3


def test_a_multinet_has_each_classs_own_chow_liu_tree():
    X, y = random_table(4)
    model = bnlab.ChowLiuMultinet().fit(X, y)
    joints = []
    for label, rows in X.groupby(y):
        graph = nx.Graph()
        for a, b in permutations(X, 2):
            graph.add_edge(a, b, weight=mutual_info_score(rows[a], rows[b]))
        expected = set(map(frozenset, nx.maximum_spanning_tree(graph).edges))
        assert set(map(frozenset, model.edges(label))) == expected
        state = {**X.iloc[0].to_dict(), "class": label}
        joints.append(model.to_pgmpy(label).get_state_probability(state) * (len(rows) + 1))
    np.testing.assert_allclose(model.predict_proba(X[:1])[0], softmax(np.log(joints)))


def test_averaged_tan_is_the_mean_over_roots():
    X, y = random_table(5, gaps=0.1)
    each = [bnlab.TAN(root=root).fit(X, y).predict_proba(X) for root in X]
    np.testing.assert_allclose(
        bnlab.AveragedTAN().fit(X, y).predict_proba(X), np.mean(each, axis=0)
    )


def test_kdb_takes_the_closest_of_the_better_ranked_features():
    X, y = random_table(6)
    ranked = sorted(X, key=lambda name: -mutual_info_score(X[name], y))

    def shared(a, b):
        return sum(len(rows) * mutual_info_score(rows[a], rows[b]) for _, rows in X.groupby(y))

    expected = {
        (parent, child)
        for rank, child in enumerate(ranked)
        for _, parent in sorted((-shared(other, child), other) for other in ranked[:rank])[:2]
    }
    assert set(bnlab.KDB(k=2).fit(X, y).edges_) == expected
    assert bnlab.KDB(k=0).fit(X, y).edges_ == []


def test_k2_takes_only_allowed_parents():
    allowed = np.zeros((5, 5), dtype=bool)
    allowed[3, 0] = allowed[0, 3] = True
    assert k2_search(encoded(*random_table(0)), 2, "entropy", allowed).edges.tolist() == [[0, 3]]


@pytest.mark.parametrize("learner", [bnlab.NaiveBayes, bnlab.TAN, bnlab.ChowLiuMultinet])
def test_weights_raise_the_conditional_likelihood_as_the_penalty_falls(learner):
    X, y = random_table(7)
    held, *freer = (
        log_loss(y, learner(parameters=weights).fit(X, y).predict_proba(X))
        for weights in (bnlab.DiscriminativeWeights(penalty, 1) for penalty in (1e4, 10, 0.1))
    )
    assert held == pytest.approx(log_loss(y, learner().fit(X, y).predict_proba(X)), abs=0.02)
    assert held > freer[0] > freer[1]


def test_weights_reach_the_maximum_that_logistic_regression_finds():
    random = np.random.default_rng(0)
    y = random.integers(3, size=300)
    design = sparse.csr_array(
        random.random((300, 8)) < 0.1 + 0.2 * (y[:, None] == np.arange(8) % 3)
    )
    # Where all the evidence is 1, the shifts are a logistic regression's coefficients.
    shifts, bias = fit_weights(design * 1.0, np.ones((8, 3)), np.zeros((300, 3)), y, penalty=2)
    peer = LogisticRegression(C=1 / 2, tol=1e-10).fit(design, y)
    np.testing.assert_allclose(shifts.T, peer.coef_, atol=1e-4)
    np.testing.assert_allclose(bias, peer.intercept_, atol=1e-4)


def test_weights_undo_the_overconfidence_of_repeated_features():
    X, y = random_table(8, rows=2000)
    repeated = pd.concat([X[["b"]].add_suffix(str(n)) for n in range(10)], axis=1)
    once = bnlab.NaiveBayes().fit(X[["b"]], y).predict_proba(X[["b"]])
    weighted = bnlab.NaiveBayes(parameters="discriminative").fit(repeated, y)
    np.testing.assert_allclose(weighted.predict_proba(repeated), once, atol=0.02)


def test_an_edge_contributes_what_the_features_alone_do_not():
    X = pd.DataFrame(list(product([0, 1], repeat=2)) * 9, columns=["not", "good"])
    model = bnlab.TAN().fit(X, np.where(X["not"] == X["good"], "negative", "positive"))
    parts = model.contributions(X.iloc[3])
    assert parts.attrs == {"target": "negative", "against": "positive"}
    edge = parts[parts["kind"] == "edge"].iloc[0]
    assert edge.tolist() == ["edge", "good", "not", 1, pytest.approx(np.log(10))]
    np.testing.assert_allclose(parts["log_odds"].drop(edge.name), 0, atol=1e-12)
    assert model.probability_table("good").loc[("negative", 1), 1] == pytest.approx(10 / 11)


@pytest.mark.parametrize(("ending", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_a_graph_file_keeps_names_and_lone_features(tmp_path, ending, read):
    X, y = random_table(3, rows=400)
    X = X.set_axis(["niño", "<b>&", 'a "b"', "$x$", "e"], axis=1).assign(alone=0)
    model = bnlab.TAN(criterion="aic").fit(X, y)
    model.write_graph(tmp_path / f"red de año.{ending}")
    graph = read(tmp_path / f"red de año.{ending}")
    assert (set(graph), set(graph.edges)) == (set(X), set(model.edges_))


def test_inspection_says_what_it_needs(tmp_path):
    X, y = random_table(0)
    tree, average = bnlab.TAN().fit(X, y), bnlab.AODE().fit(X, y)
    for call, cure in [
        (average.to_pgmpy, "such as network='a'"),
        (lambda: tree.edges("a"), "single network"),
        (lambda: tree.contributions(X), "Give one"),
        (lambda: tree.contributions(X[:1], target=7), "Use 0 or 1 or 2"),
        (lambda: tree.write_graph(tmp_path / "graph.png"), "'.graphml' or '.gexf'"),
    ]:
        with pytest.raises(bnlab.BnlabError, match=cure):
            call()


def test_weights_on_unjoined_parents_have_no_tables():
    X = pd.DataFrame(list(product([0, 1], repeat=3)) * 20, columns=["a", "b", "y"])
    X["c"] = X["a"] + 2 * X["b"]
    model = bnlab.K2Network(parameters="discriminative").fit(X[["a", "b", "c"]], X["y"])
    with pytest.raises(bnlab.BnlabError, match="no equivalent probability tables"):
        model.to_pgmpy()


@pytest.mark.parametrize("learner", [bnlab.TAN, bnlab.KDB, bnlab.K2Network, bnlab.AODE])
def test_columns_that_identify_rows_are_refused_before_counting(learner):
    ids = np.arange(20_000)
    with pytest.raises(bnlab.BnlabError, match="Drop columns that identify rows"):
        learner().fit(np.column_stack([ids, ids]), ids % 2)
