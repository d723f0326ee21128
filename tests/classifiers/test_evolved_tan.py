from itertools import islice

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from bnlab import BnlabError, EvolvedTAN
from bnlab.classifiers.search import evolution


def table(seed=0, n_rows=500, n_classes=2):
    """Twelve three-valued features, each following the class and the feature before it."""
    random = np.random.default_rng(seed)
    y = random.integers(n_classes, size=n_rows)
    X = random.integers(3, size=(n_rows, 12))
    for j in range(1, 12):
        X[:, j] = np.where(random.random(n_rows) < 0.3, (X[:, j - 1] + y) % 3, X[:, j])
    return pd.DataFrame(X, columns=list("abcdefghijkl")), y


@pytest.mark.parametrize("n_classes", [2, 5])
def test_the_best_tree_seen_is_returned(n_classes):
    X, y = table(n_classes=n_classes)
    model = EvolvedTAN(n_iter=60, root="d").fit(X, y)
    history = model.history_
    assert history.generation.tolist() == list(range(61))
    assert history.best_so_far.tolist() == history.generation_best.cummax().tolist()
    assert history.best_so_far.iloc[-1] == model.score(X, y)
    assert history.generation_mean.iloc[-1] > history.generation_best.iloc[0]
    tree = nx.DiGraph(model.edges_)
    assert nx.is_arborescence(tree) and len(tree) == 12 and tree.in_degree("d") == 0


def test_a_seed_gives_one_run_on_any_number_of_threads(monkeypatch):
    models = []
    for threads in (1, 2, 3):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        models.append(EvolvedTAN(mu=3, lam=7, n_iter=30, random_state=5).fit(*table()))
    for model in models[1:]:
        assert model.edges_ == models[0].edges_
        pd.testing.assert_frame_equal(model.history_, models[0].history_)
    other = EvolvedTAN(mu=3, lam=7, n_iter=30, random_state=6).fit(*table())
    assert not other.history_.equals(models[0].history_)


@pytest.mark.parametrize("parents_survive", [False, True])
def test_children_take_turns_among_the_selected(parents_survive, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    births, breed = [], evolution._breed
    monkeypatch.setattr(evolution, "_breed", lambda *a: (births.append(a[1]), breed(*a)))
    random = np.random.RandomState(0)
    costs = random.random_sample(20)
    generations = evolution.evolve(
        random.random_sample((3, 190)),
        lambda trees, share: trees @ costs,
        n_features=20,
        root=0,
        lam=6,
        sigma=0.5,
        parents_survive=parents_survive,
        random=random,
    )
    losses = [loss for _, loss in islice(generations, 10)]

    eligible = dict(enumerate(losses[0]))
    for born, loss in zip(births, losses[1:], strict=True):
        selected = sorted(eligible, key=eligible.get)[:3]
        assert born[:, 1].tolist() == selected * 2
        assert not set(born[:, 0]) & set(selected)
        eligible = {place: eligible[place] for place in selected if parents_survive}
        eligible.update(zip(born[:, 0], loss, strict=True))
    assert len(set(np.concatenate(births)[:, 2])) == 9 * 6  # no two children share a stream


def test_held_out_rows_are_scored_and_change_nothing():
    held_out = table(seed=1)
    plain = EvolvedTAN(n_iter=20).fit(*table())
    watched = EvolvedTAN(n_iter=20).fit(*table(), held_out=held_out)
    pd.testing.assert_frame_equal(watched.history_.drop(columns="held_out"), plain.history_)
    assert watched.history_.held_out.iloc[-1] == plain.score(*held_out)


def test_a_callback_sees_the_history_and_can_stop_the_run():
    seen = []
    EvolvedTAN(n_iter=25).fit(*table(), callback=lambda h: seen.append(h.generation.iloc[-1]))
    assert seen == [0, 10, 20, 25]
    stopped = EvolvedTAN().fit(*table(), callback=lambda history: len(history) > 15)
    assert len(stopped.history_) == 21
    assert stopped.edges_ == EvolvedTAN(n_iter=20).fit(*table()).edges_


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mu": 20, "lam": 20}, "more children than parents. Raise lam"),
        ({"mu": 0}, "mu must be a whole number"),
        ({"n_iter": 2.5}, "n_iter must be a whole number"),
        ({"sigma": 0}, "sigma must be a number above 0"),
        ({"selection": "best"}, "'comma' or 'plus'"),
        ({"pairs": "some"}, "'all' or 'supported'"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_impossible_settings_are_explained_without_data(settings, message):
    with pytest.raises(BnlabError, match=message):
        EvolvedTAN(**settings).check_settings()
    with pytest.raises(BnlabError, match=message):
        EvolvedTAN(**settings).fit(*table())


def test_plus_selection_allows_more_parents_than_children():
    model = EvolvedTAN(mu=5, lam=2, n_iter=30, selection="plus").fit(*table())
    assert model.history_.best_so_far.iloc[-1] > model.history_.best_so_far.iloc[0]


def test_a_population_too_large_to_hold_is_refused():
    with pytest.raises(BnlabError, match="Lower mu and lam"):
        EvolvedTAN(lam=10**9).fit(*table())


def test_the_search_can_be_kept_to_supported_pairs():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((2000, 20)) < 0.15).add_prefix("w")
    X["w1"] |= X.w0 & (random.random(2000) < 0.6)
    X["w3"] |= X.w2 & (random.random(2000) < 0.6)
    y = random.integers(2, size=2000)
    model = EvolvedTAN(n_iter=20, pairs="supported")
    assert model.fit(X, y).edges_ == [("w0", "w1"), ("w2", "w3")]
    assert model.history_.best_so_far.iloc[-1] == model.score(X, y)
    one_uses_w2 = np.where(X.w2, 0, np.arange(2000) % 40)
    assert model.fit(X, y, authors=one_uses_w2).edges_ == [("w0", "w1")]
