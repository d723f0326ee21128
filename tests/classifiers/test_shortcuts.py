"""The shortcuts of the searches, each against a plain refit on seeded random tables."""

import numpy as np
import pytest
from scipy import sparse

from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.inputs import compact
from bnlab.classifiers.network import estimate
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.search.climb import Climb
from bnlab.classifiers.search.forests import TIE_BREAK, ForestScorer
from bnlab.classifiers.search.groups import NO_MEMBER, Folds
from bnlab.classifiers.spanning import maximum_spanning_forest
from bnlab.classifiers.structure import Structure

ALPHA = 0.7
TABLES = pytest.mark.parametrize("seed", range(8))


def random_sample(seed):
    """Sparse or dense, of 2 to 4 classes; with seeds 2, 3, 6 and 7 it has gaps."""
    random = np.random.default_rng(seed)
    n_rows, n_classes = random.integers(40, 400), 2 + seed % 3
    sizes, y = random.integers(1, 5, 5), random.integers(n_classes, size=n_rows)
    codes = np.zeros((n_rows, len(sizes)), np.int32)
    for j, size in enumerate(sizes):
        noise = random.integers(size, size=n_rows) * (random.random(n_rows) < 0.4)
        present = random.random(n_rows) < (0.9 if seed % 2 else 0.15)
        codes[:, j] = (y * (j % 2) + codes[:, j - 1] + noise) % size * present
    if seed & 2:
        codes[:, 1:][random.random((n_rows, len(sizes) - 1)) < 0.1] = GAP
    stored = sparse.csc_array(codes)
    stored = compact(stored.data, stored.indices, stored.indptr, n_rows)
    return Sample(stored, sizes, y.astype(np.int32), n_classes)


def refit(train, test, parents):
    """log P(row, class) by a refit. With gaps, by the searches' rule, one family at a time."""
    codes = test.codes.toarray()
    if GAP not in codes:
        return estimate(train, Structure.from_parents(parents), ALPHA).log_joint(test.codes)

    def log_probs(family):
        network = estimate(train, Structure(np.array([family], np.int32)), ALPHA)
        return network.log_tables[codes[:, family].clip(0) @ network.layout.strides[0]]

    scores = estimate(train, Structure.naive(1), ALPHA).log_prior + np.zeros((test.n_rows, 1))
    for child, own in parents.items():
        parent_is_gap = (codes[:, list(own)] == GAP).any(axis=1, keepdims=True)
        terms = np.where(parent_is_gap, log_probs([child]), log_probs([child, *own]))
        scores = scores + terms * (codes[:, [child]] != GAP)
    return scores


def count_correct(scores, y):
    return ((scores - TIE_BREAK * np.arange(scores.shape[1])).argmax(axis=1) == y).sum()


def cross_validate(splits, parents):
    """Rows right, and the log-likelihood, in which a feature left out ignores the class."""
    correct = likelihood = 0
    for train, test in splits:
        scores = refit(train, test, parents)
        correct += count_correct(scores, test.y)
        likelihood += scores[np.arange(test.n_rows), test.y].sum()
        for feature in set(range(train.n_features)) - set(parents):
            seen, new = (part.codes[:, [feature]].toarray().ravel() for part in (train, test))
            counts = np.bincount(seen[seen != GAP], minlength=train.sizes[feature]) + ALPHA
            likelihood += np.log(counts / counts.sum())[new[new != GAP]].sum()
    return correct, likelihood


def chains(groups):
    return {child: group[:place] for group in groups for place, child in enumerate(group)}


def assert_gains_are_refits(climb, gains, before, after_each):
    splits = climb.folds.splits()
    correct, likelihood = cross_validate(splits, before)
    assert climb.accuracy == correct / climb.folds.sample.n_rows
    expected = np.array([cross_validate(splits, after) for after in after_each])
    np.testing.assert_array_equal(gains.accuracy, expected[:, 0] - correct)
    np.testing.assert_allclose(gains.likelihood, expected[:, 1] - likelihood, atol=1e-8)


def start(seed, used):
    return Climb(Folds(random_sample(seed), 3, ALPHA, np.random.RandomState(seed)), used)


@TABLES
def test_the_errors_of_many_forests_at_once(seed):
    sample, random = random_sample(seed), np.random.default_rng(seed)
    in_train = random.random(sample.n_rows) < 0.6
    weights = random.random((40, 5, 5))
    weights[weights < 0.2] = -np.inf
    forests = np.array([maximum_spanning_forest(w + w.T, random.integers(5)) for w in weights])
    for train, test in (sample, sample), (sample.take(in_train), sample.take(~in_train)):
        scorer = ForestScorer(train, test, ALPHA)
        families = ({j: [p] * int(p >= 0) for j, p in enumerate(forest)} for forest in forests)
        correct = [count_correct(refit(train, test, parents), test.y) for parents in families]
        np.testing.assert_array_equal(test.n_rows - scorer.errors(forests), correct)
        shares = [scorer.errors(forests, (k, 3)) for k in range(3)]
        np.testing.assert_array_equal(test.n_rows - sum(shares), correct)


@TABLES
def test_the_gain_of_every_edge(seed):
    climb, parents = start(seed, used=True), dict.fromkeys(range(5), ())
    climb.offer((parent, child, NO_MEMBER) for child in range(5) for parent in range(child))
    for _ in range(3):
        orphans = [child for child in parents if not parents[child]]
        gains = climb.gains(lambda moves, orphans=orphans: np.isin(moves[:, 1], orphans))
        after_each = [parents | {child: (parent,)} for parent, child, _ in gains.moves]
        assert_gains_are_refits(climb, gains, parents, after_each)
        chosen = seed % len(after_each)
        climb.take(gains.moves[chosen])
        parents = after_each[chosen]


def groups_after(climb, move, in_model):
    first, second, dropped = move
    kept = [f for place, f in enumerate(climb.groups[second].features) if place != dropped]
    others = [climb.groups[k].features for k in in_model if k not in (first, second)]
    return chains([*others, (*climb.groups[first].features, *kept)])


@TABLES
@pytest.mark.parametrize("used", [True, False])
def test_the_gain_of_every_join_addition_and_drop(seed, used):
    climb, random = start(seed, used), np.random.default_rng(seed)
    offered, nothing = set(), climb.nothing
    for _ in range(4):
        alive = [k for k, group in enumerate(climb.groups) if group.features]
        in_model = [k for k in alive if used or k > nothing]
        if used:
            moves = [(a, b, NO_MEMBER) for a in alive for b in alive if a < b]
            moves += [(nothing, k, p) for k in alive for p in range(len(climb.groups[k].features))]
        else:
            moves = [(a, b, NO_MEMBER) for a in [nothing, *in_model] for b in alive if b < nothing]
        climb.offer(move for move in moves if move not in offered)
        offered.update(moves)

        gains = climb.gains()
        assert sorted(map(tuple, gains.moves.tolist())) == sorted(moves)
        before = chains(climb.groups[k].features for k in in_model)
        after_each = [groups_after(climb, move, in_model) for move in gains.moves]
        assert_gains_are_refits(climb, gains, before, after_each)
        climb.regroup(random.choice(gains.moves))
