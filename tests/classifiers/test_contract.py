"""What every public classifier promises, whatever its learner."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import bnlab
from bnlab.classifiers.base import NetworkClassifier

PUBLIC = [getattr(bnlab, name) for name in bnlab.__all__ if name[0].isupper()]
LEARNERS = [one for one in PUBLIC if isinstance(one, type) and issubclass(one, NetworkClassifier)]
TEXTS = [f"{mood} day {n % 7}th" for n in range(30) for mood in ("good", "bad", "so poor")]
PRAISE = [text.startswith("good") for text in TEXTS]


@pytest.fixture(params=LEARNERS, ids=lambda learner: learner.__name__)
def model(request):
    model = request.param()
    quick = {"n_iter": 3, "random_state": 0}
    return model.set_params(**{key: quick[key] for key in quick.keys() & model.get_params().keys()})


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    y = pd.Series(random.integers(3, size=300))

    def noisy(values, n):
        return np.where(random.random(len(y)) < 0.7, values, random.integers(n, size=len(y))) % n

    colour = noisy(y, 3)
    X = pd.DataFrame(
        {
            "colour": np.array(["rojo", "añil", "verde"])[colour],
            "shade": pd.Categorical.from_codes(noisy(colour + y, 4), list("dcba")),
            "class": noisy(y, 2).astype(bool),
            "size": 10 * noisy(y + 1, 5) - 10,
        }
    )
    return X, y.map({0: "negative", 1: "neutral", 2: "positive"})


def a_network(model):
    return model.network_names_[0]


def test_the_published_learners_are_all_covered():
    assert {learner.__name__ for learner in LEARNERS} >= {
        *("NaiveBayes", "ChowLiuMultinet", "TAN", "AveragedTAN", "HillClimbTAN", "SuperParentTAN"),
        *("BSEJ", "FSSJ", "EvolvedTAN", "K2Network", "SDBN", "AODE", "KDB", "SupportedTAN"),
    }


def test_passes_scikit_learns_checks(model):
    """Without exception. scikit-learn itself skips its array API check unless that is set up."""
    check_estimator(model, on_skip=None)
    check_dataframe_column_names_consistency(type(model).__name__, model)


@pytest.mark.parametrize("estimator", [bnlab.MDLDiscretizer, bnlab.KernelNaiveBayes])
def test_the_estimators_of_continuous_columns_pass_scikit_learns_checks(estimator):
    check_estimator(estimator(), on_skip=None)


def test_the_text_classifier_is_tuned_and_pickled():
    """It is excepted from scikit-learn's checks, which feed it numbers where it takes strings."""
    search = GridSearchCV(bnlab.TextClassifier(language="en"), {"penalty": [0.5, 1]}, cv=2)
    model = pickle.loads(pickle.dumps(search.fit(TEXTS, PRAISE).best_estimator_))
    assert model.predict(["good unheard", "bad day"]).tolist() == [True, False]


@pytest.mark.parametrize("parameters", ["counts", "discriminative"])
def test_learns_mixed_columns_and_survives_pickle_and_clone(model, table, parameters):
    X, y = table
    probabilities = model.set_params(parameters=parameters).fit(X, y).predict_proba(X)
    assert model.score(X, y) > 0.7
    assert {name for edge in model.edges_ for name in edge} <= set(X.columns)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), probabilities)
    np.testing.assert_array_equal(clone(model).fit(X, y).predict_proba(X), probabilities)


def test_is_tuned_in_a_pipeline_from_raw_text(model):
    pipeline = make_pipeline(TfidfVectorizer(), model)
    grid = {f"{pipeline.steps[-1][0]}__alpha": [0.5, 1]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(TEXTS, PRAISE)
    assert search.predict(["good day", "bad day"]).tolist() == [True, False]


def test_every_container_gives_the_same_model(model):
    random = np.random.default_rng(1)
    y = random.integers(2, size=200)
    X = (random.random((200, 6)) < np.outer(1 + y, [0.05, 0.1, 0.2, 0.3, 0.45, 0])).astype(int)
    expected = model.fit(X, y).predict_proba(X)
    matrix = sparse.csr_matrix(X)
    for other in (matrix, pd.DataFrame.sparse.from_spmatrix(matrix), pd.DataFrame(X == 1)):
        np.testing.assert_allclose(model.fit(other, y).predict_proba(other), expected, atol=1e-12)


def test_an_unseen_value_is_a_missing_one_and_moves_no_other_row(model, table):
    X, y = table
    before = model.fit(X, y).predict_proba(X)
    odd = X.index % 2 == 1
    unseen = X.assign(colour=X["colour"].mask(odd, "aaa"), size=X["size"].mask(odd, 5))
    missing = X.assign(colour=X["colour"].mask(odd), size=X["size"].mask(odd))
    after = model.predict_proba(unseen)
    np.testing.assert_allclose(after.sum(axis=1), 1)
    np.testing.assert_allclose(after, model.predict_proba(missing))
    np.testing.assert_allclose(after[~odd], before[~odd])


def test_trains_when_every_row_has_a_gap(model, table):
    X, y = table
    gappy = X.mask(np.arange(len(X))[:, None] % 4 == np.arange(4)).assign(empty=None)
    assert model.fit(gappy, y).score(X.assign(empty="new"), y) > 0.7


@pytest.mark.parametrize("parameters", ["counts", "discriminative"])
def test_contributions_add_up_to_the_log_odds(model, table, parameters):
    X, y = table
    model.set_params(parameters=parameters).fit(X, y)
    for row in (X.iloc[[0]], X.iloc[[1]].assign(colour=None, shade="new")):
        if model.network_names_ == list(X.columns):
            scores = model.networks_[0].log_joint(model.encoding_.encode(row))[0]
        else:
            scores = model.predict_log_proba(row)[0]
        parts = model.contributions(row, "positive", "negative", network=a_network(model))
        assert parts["log_odds"].sum() == pytest.approx(scores[2] - scores[0])


def test_exports_agree_with_its_edges(model, table):
    network = a_network(model.fit(*table))
    edges = set(model.edges(network))
    exported = model.to_pgmpy(network)
    assert exported.check_model()
    assert set(model.to_networkx(network).edges) == edges
    assert {edge for edge in exported.edges if edge[0] != "class_"} == edges


def test_refuses_what_cannot_be_learned(model, table):
    X, y = table
    for rows, labels, cause in [
        (X, ["same"] * len(X), "only one class"),
        (X[:0], y[:0], "no rows"),
        (X, y[:10], "300 rows but y has 10"),
        (X, y.mask(y.index == 3), "y is missing"),
        (X.set_axis(list("aabc"), axis=1), y, "named 'a'"),
    ]:
        with pytest.raises(bnlab.BnlabError, match=cause):
            model.fit(rows, labels)
    with pytest.raises(bnlab.BnlabError, match="alpha must be a number above 0"):
        model.set_params(alpha=0).fit(X, y)


def test_only_naive_bayes_takes_a_million_features(model):
    X, y = sparse.eye_array(4, 1_000_000, format="csr"), [0, 1, 0, 1]
    if isinstance(model, bnlab.NaiveBayes):
        assert model.fit(X, y).predict(X).tolist() == y
    else:
        with pytest.raises(bnlab.BnlabError, match=r"at most .* features.*smaller vocabulary"):
            model.fit(X, y)
