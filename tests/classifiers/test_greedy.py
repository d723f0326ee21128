import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import PredefinedSplit, cross_val_score

from bnlab import BSEJ, FSSJ, BnlabError, HillClimbTAN, NaiveBayes, SuperParentTAN
from bnlab.classifiers import greedy
from bnlab.classifiers.network import estimate
from bnlab.classifiers.search.groups import Folds
from bnlab.classifiers.structure import Structure

LEARNERS = {"tan_hc": HillClimbTAN, "tan_hcsp": SuperParentTAN, "bsej": BSEJ, "fssj": FSSJ}
each_learner = pytest.mark.parametrize("learner", LEARNERS.values())


def linked_table(seed=0, n_rows=600):
    """The class is mostly a XOR b, which naive Bayes cannot learn; `a` also leans towards it."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.integers(2, size=(n_rows, 6)), columns=list("abcdef"))
    y = X.a ^ (X.b & (random.random(n_rows) < 0.8))
    return X.assign(constant=1), y.astype(int)


def cross_validate(model, X, y, structure):
    splits = Folds(model.sample_of(X, y), 5, 1.0, np.random.RandomState(0)).splits()
    return sum(
        (estimate(train, structure, 1.0).log_joint(test.codes).argmax(axis=1) == test.y).sum()
        for train, test in splits
    )


@each_learner
def test_a_dependence_that_naive_bayes_misses_is_found(learner):
    model = learner().fit(*linked_table())
    assert {"a", "b"} in map(set, model.edges_)
    assert "constant" not in np.ravel(model.edges_)
    assert model.score(*linked_table(1)) > 0.85
    assert NaiveBayes().fit(*linked_table()).score(*linked_table(1)) < 0.8


@each_learner
def test_the_inner_accuracy_is_that_of_the_returned_structure(learner):
    X, y = linked_table()
    model = learner().fit(X, y)
    assert model.cv_accuracy_ == cross_validate(model, X, y, model.networks_[0].structure) / len(y)


def random_table(seed):
    random = np.random.default_rng(seed)
    X = random.integers(3, size=(301, 6))
    return X, (X @ random.normal(size=6) + X[:, 0] * X[:, 1] + random.normal(size=301) > 1)


@pytest.mark.parametrize("seed", range(3))
def test_hill_climbing_ends_with_a_forest_that_no_edge_improves(seed):
    X, y = random_table(seed)
    model = HillClimbTAN().fit(X, y)
    parents = model.networks_[0].structure.members[:, 1]
    forest = nx.DiGraph(model.networks_[0].structure.edges.tolist())
    forest.add_nodes_from(range(6))
    assert nx.is_branching(forest)
    for orphan in np.flatnonzero(parents < 0):
        for parent in set(range(6)) - nx.descendants(forest, orphan) - {orphan}:
            grown = Structure.from_tree(np.where(np.arange(6) == orphan, parent, parents))
            assert cross_validate(model, X, y, grown) / len(y) <= model.cv_accuracy_


def test_the_super_parent_is_the_best_parent_of_all_the_orphans(monkeypatch):
    X, y = random_table(0)
    choices = SuperParentTAN._choices
    monkeypatch.setattr(SuperParentTAN, "_choices", lambda *args: [next(choices(*args))])
    model = SuperParentTAN().fit(X, y)
    stars = [Structure.from_tree(np.where(np.arange(6) == j, -1, j)) for j in range(6)]
    correct = [cross_validate(model, X, y, star) for star in stars]
    [(parent, _)] = model.networks_[0].structure.edges
    assert correct[parent] == max(correct) > min(correct)


@each_learner
def test_a_seed_gives_one_model_on_any_number_of_threads(learner, monkeypatch):
    random = np.random.default_rng(0)
    X = sparse.csr_array(random.random((400, 70)) < 0.1)
    y = X @ random.normal(size=70) > 0
    edges = []
    for threads in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        edges.append(learner().fit(X, y).edges_)
    assert edges[0] == edges[1] != []


@each_learner
def test_gaps_and_a_class_of_one_row(learner):
    X, y = linked_table()
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    y.iloc[0] = 2
    assert learner().fit(X, y).score(*linked_table(1)) > 0.85


def test_fssj_may_choose_no_feature():
    model = FSSJ().fit(np.ones((9, 2), int), [0, 1, 1] * 3)
    assert model.edges_ == []
    np.testing.assert_allclose(model.predict_proba([[1, 1]]), [[4 / 11, 7 / 11]])


@pytest.mark.parametrize("learner", [BSEJ, FSSJ])
def test_a_joined_table_stays_within_the_limit(learner, monkeypatch):
    def largest_table():
        return np.diff(learner().fit(*linked_table()).networks_[0].layout.starts).max()

    assert largest_table() >= 4
    monkeypatch.setattr(greedy, "MAX_COMBINATIONS", 3)
    assert largest_table() == 2


@each_learner
def test_impossible_jobs_are_refused(learner):
    with pytest.raises(BnlabError, match="n_folds must be a whole number, 2 or more"):
        learner(n_folds=1).fit(*linked_table())
    with pytest.raises(BnlabError, match="at most 500 features"):
        learner().fit(sparse.eye_array(501, format="csr"), np.arange(501) % 2)
    with pytest.raises(BnlabError, match="Drop columns that identify rows"):
        learner().fit(np.arange(6000).reshape(-1, 2).astype(str), np.arange(3000) % 2)


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("name", ["car", "voting"])
def test_outer_accuracy_is_within_two_points_of_bnclassifys(shared, name, method):
    folder = shared / "reference" / "bnclassify"
    table = pd.read_csv(folder / f"{name}.csv", dtype=str)
    folds = PredefinedSplit(pd.read_csv(folder / f"{name}_outer_folds.csv").fold)
    peers = pd.read_csv(folder / "bnclassify_cv.csv").query("epsilon == 0")
    peer = peers.set_index(["data", "method"]).outer_cv_accuracy[name, method]
    accuracy = cross_val_score(LEARNERS[method](), table.iloc[:, :-1], table.iloc[:, -1], cv=folds)
    assert accuracy.mean() >= peer - 0.02
