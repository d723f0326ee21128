import networkx as nx
import numpy as np
import pytest

from bnlab.classifiers.spanning import maximum_spanning_forest


@pytest.mark.parametrize("n_nodes", [1, 2, 3, 17, 70])
@pytest.mark.parametrize("forbidden_share", [0, 0.5, 0.97])
def test_the_forest_is_networkxs(n_nodes, forbidden_share):
    random = np.random.default_rng(n_nodes)
    weights = random.normal(size=(n_nodes, n_nodes))
    weights[random.random(weights.shape) < forbidden_share] = -np.inf
    weights = np.triu(weights, 1) + np.triu(weights, 1).T
    root = random.integers(n_nodes)

    parents = maximum_spanning_forest(weights, root)

    graph = nx.from_numpy_array(np.nan_to_num(weights, neginf=0))
    found = {frozenset(edge) for edge in enumerate(parents) if edge[1] >= 0}
    assert found == {frozenset(edge) for edge in nx.maximum_spanning_tree(graph).edges}
    assert parents[root] == -1


def test_ties_go_to_the_earlier_node():
    assert maximum_spanning_forest(np.zeros((4, 4))).tolist() == [-1, 0, 0, 0]
