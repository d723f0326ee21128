"""A network as networkx's and pgmpy's objects. Both libraries load only when asked for."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import softmax

from bnlab.classifiers.encoding import Encoding
from bnlab.classifiers.explain import family_table
from bnlab.classifiers.network import Network
from bnlab.classifiers.settings import require_choice

if TYPE_CHECKING:
    from networkx import DiGraph
    from pgmpy.models import DiscreteBayesianNetwork


def as_networkx(networks: list[Network], names: np.ndarray, class_name: str | None) -> "DiGraph":
    """The networks' features and edges; with a `class_name`, the class and its edges too."""
    from networkx import DiGraph

    graph = DiGraph()
    for network in networks:
        graph.add_nodes_from(names[network.structure.children])
        graph.add_edges_from(map(tuple, names[network.structure.edges]))
    if class_name is not None:
        edges = [(class_name, feature) for feature in graph]
        graph.add_node(class_name)
        graph.add_edges_from(edges)
    return graph


def write_graph(graph: "DiGraph", path: Path) -> None:
    from networkx import write_gexf, write_graphml

    writers = {".graphml": write_graphml, ".gexf": write_gexf}
    require_choice("The file's ending", path.suffix.lower(), writers)
    writers[path.suffix.lower()](graph, path)


def as_pgmpy(network: Network, encoding: Encoding, classes: pd.Index) -> "DiscreteBayesianNetwork":
    """The network with its tables. `classes` bears the name of the class's node."""
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    model = DiscreteBayesianNetwork(as_networkx([network], encoding.names, classes.name))

    def add_table(variables: list[pd.Index], probabilities: np.ndarray) -> None:
        *parents, child = variables
        model.add_cpds(
            TabularCPD(
                child.name,
                len(child),
                probabilities.reshape(-1, len(child)).T,
                evidence=[parent.name for parent in parents],
                evidence_card=[len(parent) for parent in parents],
                state_names={variable.name: variable.tolist() for variable in variables},
            )
        )

    add_table([classes], softmax(network.log_prior))
    for family in range(len(network.layout.members)):
        variables, table = family_table(network, encoding, family)
        add_table([classes, *variables], table)
    return model
