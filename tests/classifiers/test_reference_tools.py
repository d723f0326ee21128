"""Agreement with what bnclassify and Weka computed."""

import numpy as np
import pandas as pd
import pytest

import bnlab
from bnlab.classifiers.scores import mutual_information, network_score

WEKA_SCORES = ["BAYES", "BDeu", "ENTROPY", "AIC", "MDL"]


@pytest.fixture(params=["car", "voting"])
def name(request):
    return request.param


@pytest.fixture
def table(shared, name):
    table = pd.read_csv(shared / "reference" / "bnclassify" / f"{name}.csv", dtype=str)
    return table.iloc[:, :-1], table.iloc[:, -1]


@pytest.fixture
def read(shared, name):
    return lambda tool, part: pd.read_csv(shared / "reference" / tool / f"{name}_{part}.csv")


def feature_edges(edges, X):
    return {(parent, child) for parent, child in edges.to_numpy() if parent in X}


def assert_posteriors(model, X, expected):
    np.testing.assert_allclose(model.predict_proba(X), expected[model.classes_], rtol=0, atol=1e-9)


@pytest.mark.parametrize("alpha", [1, 0.5])
@pytest.mark.parametrize(
    ("learner", "key"), [(bnlab.NaiveBayes, "nb"), (bnlab.TAN, "tan_cl"), (bnlab.AODE, "aode")]
)
def test_bnclassifys_posteriors(table, read, learner, key, alpha):
    expected = read("bnclassify", f"{key}_smooth{alpha}_posterior")
    assert_posteriors(learner(alpha=alpha).fit(*table), table[0], expected)


def test_bnclassifys_tree_and_mutual_information(table, read):
    model = bnlab.TAN().fit(*table)
    assert set(model.edges_) == feature_edges(read("bnclassify", "tan_cl_edges"), table[0])
    information = mutual_information(model.sample_of(*table))
    np.testing.assert_allclose(information, read("bnclassify", "cmi").iloc[:, 1:], atol=1e-12)


@pytest.mark.parametrize(
    ("parents", "score"), [(1, "BAYES"), *((n, score) for n in (2, 3) for score in WEKA_SCORES)]
)
def test_wekas_k2_edges_scores_and_posteriors(table, read, parents, score):
    run = f"k2_P{parents}_{score}"
    model = bnlab.K2Network(max_parents=parents, criterion=score).fit(*table)
    assert set(model.edges_) == feature_edges(read("weka", f"{run}_edges"), table[0])
    assert_posteriors(model, table[0], read("weka", f"{run}_posterior"))
    expected = read("weka", f"{run}_scores").set_index("score")["search_score"]
    assert model.search_score_ == pytest.approx(expected[score], abs=1e-8)
    sample, structure = model.sample_of(*table), model.networks_[0].structure
    for other in WEKA_SCORES:
        found = network_score(sample, structure, other.lower())
        assert found == pytest.approx(expected[other], abs=1e-8)
