import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from bnlab import TAN, BnlabError, NaiveBayes, PairEvidence, SupportedTAN, edge_evidence
from bnlab.analysis.planted import plant_tree
from bnlab.classifiers import pairs
from bnlab.classifiers.chance import p_values
from bnlab.classifiers.indicators import Indicators
from bnlab.classifiers.pairs import PairTest

N = 8_000
RATES = 0.3 / np.arange(1, 61) ** 0.7


def words(random, lengths=None):
    lengths = np.ones(N) if lengths is None else lengths
    return random.exponential(size=(N, 60)) < lengths[:, None] * RATES


def by_class(random, n_classes):
    y = random.integers(n_classes, size=N)
    return random.random((N, 60)) < (RATES * random.lognormal(0, 0.8, (n_classes, 60)))[y], y


def labelled_by_words(random, n_classes):
    X = words(random)
    score = X @ random.choice([-1, 0, 1], 60)
    return X, np.sign(score) if n_classes == 3 else score >= 0.1


def varied_lengths(random, n_classes):
    return words(random, random.lognormal(0, 1.2, N)), random.integers(n_classes, size=N)


def drawn_counts(random, n_classes):
    X = random.multinomial(random.choice([2, 8, 60], N), RATES / RATES.sum())
    return sparse.csr_array(X), random.integers(n_classes, size=N)


def undirected(edges):
    return set(map(frozenset, edges))


def pair_test(X, y):
    present = sparse.csc_array(X, dtype=float)
    return PairTest(
        Indicators(present, np.arange(X.shape[1]), [], np.ones(X.shape[1], bool), {}), y, None
    )


@pytest.mark.parametrize("null", [by_class, labelled_by_words, varied_lengths, drawn_counts])
def test_nulls_give_almost_no_edges(null):
    tables = [null(np.random.default_rng(seed), 2 + seed % 2) for seed in range(10)]
    assert np.mean([len(SupportedTAN().fit(*table).edges_) for table in tables]) <= 0.2
    if null is not by_class:  # the null is a real trap
        assert len(TAN(criterion="bic").fit(*tables[0]).edges_) > 5


@pytest.mark.parametrize("design", [{}, {"n_classes": 3}, {"n_links": 20, "length_spread": 0.7}])
def test_planted_links_are_found_and_little_else(design):
    trees = [plant_tree(17_000, seed=seed, **design) for seed in range(3)]
    found = [tree.precision_and_recall(SupportedTAN().fit(tree.X, tree.y).edges_) for tree in trees]
    precision, recall = np.mean(found, axis=0)
    assert precision >= 0.95
    assert recall >= 0.5


def test_accuracy_is_near_that_of_tan():
    tree = plant_tree(34_000)
    train, test = ((tree.X.iloc[half::2], tree.y.iloc[half::2]) for half in (0, 1))
    assert SupportedTAN().fit(*train).score(*test) >= TAN().fit(*train).score(*test) - 0.005


@pytest.mark.parametrize("n_features", [2, 3, 5, 6, 8, 20])
def test_a_dense_chain_is_found_at_any_width(n_features):
    random = np.random.default_rng(0)
    X = np.cumsum(random.random((3_000, n_features)) < [0.5] + [0.2] * (n_features - 1), axis=1) % 2
    model = SupportedTAN().fit(X, random.integers(2, size=3_000))
    assert undirected(model.edges_) == undirected(
        (f"x{j}", f"x{j + 1}") for j in range(n_features - 1)
    )


def test_links_between_many_valued_features():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(4, size=(2_000, 5)), columns=list("abcde"))
    X["b"] = X["b"].where(random.random(2_000) < 0.7, (X["a"] + 1) % 4)
    y = random.integers(3, size=2_000)
    for table in X, X.map("nesw".__getitem__).mask(random.random(X.shape) < 0.05):
        assert SupportedTAN().fit(table, y).edges_ == [("a", "b")]


def test_every_form_of_a_table_gives_the_same_edges():
    tree = plant_tree(5_000, 20)
    dense = tree.X.sparse.to_dense()
    expected = SupportedTAN().fit(tree.X, tree.y).edges_
    assert expected
    counts = sparse.csr_array(
        dense.to_numpy() * np.random.default_rng(0).integers(1, 4, (5_000, 1))
    )
    for X in dense, dense.to_numpy(), dense.astype(str), dense + 1, counts, counts * 0.37:
        assert SupportedTAN().fit(X, tree.y, feature_names=tree.X.columns).edges_ == expected


def test_an_edge_needs_several_authors_and_no_dominant_one():
    random = np.random.default_rng(0)
    X, y = words(random), random.integers(2, size=N)
    X[:200, [30, 40]] = True
    authors = random.integers(40, size=N)
    assert SupportedTAN().fit(X, y, authors=authors).edges_ == [("x30", "x40")]
    assert SupportedTAN().fit(X, y, authors=authors % 4).edges_ == []
    authors[:150] = 0
    assert SupportedTAN().fit(X, y, authors=authors).edges_ == []
    with pytest.raises(BnlabError, match="one author for each row"):
        SupportedTAN().fit(X, y, authors=authors[1:])


def test_with_no_edge_it_is_naive_bayes():
    X, y = by_class(np.random.default_rng(0), 2)
    expected = NaiveBayes().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(SupportedTAN().fit(X, y).predict_proba(X), expected)


@pytest.mark.parametrize(("a", "b", "both"), [(20, 30, 3), (50, 80, 9), (400, 900, 110), (9, 9, 2)])
def test_p_is_near_fishers_and_never_smaller(a, b, both):
    X = np.zeros((5_000, 2))
    X[:a, 0] = X[a - both : a - both + b, 1] = 1
    z = pair_test(X, np.zeros(5_000, int)).z(np.array([0]), np.array([1]), np.array([float(both)]))
    exact = stats.norm.isf(stats.hypergeom.sf(both - 1, 5_000, a, b))
    assert 0.8 * exact < z[0] <= exact + 0.01


def test_q_is_benjamini_and_hochbergs_whatever_the_blocks(monkeypatch):
    monkeypatch.setattr(pairs, "_PAIRS_PER_BLOCK", 100)
    tree = plant_tree(5_000, 30)
    X = tree.X.to_numpy(dtype=float)
    test, (first, second) = pair_test(X, tree.y.to_numpy()), np.triu_indices(30, 1)
    together = (X.T @ X)[first, second]
    np.testing.assert_array_equal(test.joint(first, second).sum(axis=0), together)
    z = test.z(first, second, together)
    expected = stats.false_discovery_control(p_values(z))
    small = expected <= 0.25
    assert small.sum() > 10
    np.testing.assert_allclose(test.q(z)[small], expected[small])
    assert (test.q(z)[~small] > 0.25).all()


@pytest.mark.parametrize("values", [list("abc"), [0, 1]])
def test_gaps_that_two_columns_share_are_no_link(values):
    random = np.random.default_rng(0)
    y = random.integers(2, size=1000)
    X = pd.DataFrame(random.choice(values, (1000, 4)), columns=list("pqrs"))
    X["r"] = X["r"].where(random.random(1000) < 0.5, X["q"])
    X.loc[:299, ["p", "q"]] = np.nan
    model = SupportedTAN().fit(X, y)
    assert list(map(set, model.edges_)) == [{"q", "r"}]
    asked, figures = [("p", "q"), ("q", "r")], ["together", "expected", "p", "verdict"]
    complete_rows = PairEvidence(X[300:], y[300:]).of(asked)
    with_gaps = PairEvidence(X, y).of(asked)
    pd.testing.assert_frame_equal(with_gaps[figures], complete_rows[figures])
    assert with_gaps["return_rate"].round().tolist() == [0, 1]


def test_columns_that_are_never_known_together_have_no_evidence():
    X = pd.DataFrame({"p": ["a", "b", None, None] * 50, "q": [None, None, "a", "b"] * 50})
    [row] = PairEvidence(X, [0] * 100 + [1] * 100).all().itertuples()
    assert (row.together, row.expected, row.verdict) == (0, 0, "no evidence")


def test_words_beside_another_kind_of_column_are_still_compared_by_length():
    tree = plant_tree(4000, 40, n_links=0, length_spread=1)
    X = tree.X.sparse.to_dense()
    party = np.where(X["w0"], "a", np.random.default_rng(0).choice(list("abc"), len(X)))
    X = X.assign(party=party, echo=X["w1"])
    edges = edge_evidence(SupportedTAN().fit(X, tree.y), X, tree.y)
    reasons = {frozenset((row.parent, row.child)): row.reason for row in edges.itertuples()}
    assert [pair for pair in reasons if "party" not in pair] == [{"w1", "echo"}]
    assert "post length" in reasons[frozenset(("w1", "echo"))]
    assert "post length" not in reasons[frozenset(("w0", "party"))]
