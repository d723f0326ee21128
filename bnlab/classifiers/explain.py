"""A network's numbers under the names that the user knows."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_softmax, logsumexp

from bnlab.classifiers.counts import Layout
from bnlab.classifiers.encoding import GAP, Encoding
from bnlab.classifiers.gaps import add_family_term
from bnlab.classifiers.network import Network
from bnlab.classifiers.structure import NO_PARENT
from bnlab.common.errors import BnlabError
from bnlab.common.kernels import kernel


def normalised(network: Network) -> Network:
    """The network of true probability tables that gives every row the same class probabilities.

    Discriminative weights leave tables that do not add up to 1. Each table's excess moves, leaves
    first, into a table that holds all its parents, and at last into the prior (Roos et al. 2005).
    """
    if not network.weighted:
        return network
    layout, log_tables, log_prior = network.layout, network.log_tables.copy(), network.log_prior
    families = [members[members != NO_PARENT].tolist() for members in layout.members]
    family_of = {members[0]: family for family, members in enumerate(families)}
    for family in network.structure.leaves_first():
        table, parents = _by_member(log_tables, layout, family), families[family][1:]
        excess = logsumexp(table, axis=1)
        table -= excess[:, None]
        if not parents:
            log_prior = log_prior + excess
            continue
        hosts = [family_of[j] for j in parents if set(parents) <= set(families[family_of[j]])]
        if not hosts:
            raise BnlabError(
                "Discriminative weights have no equivalent probability tables where a feature's "
                'parents are not joined to each other. Use contributions(), or parameters="counts".'
            )
        host = _by_member(log_tables, layout, hosts[0])
        axes = [1 + families[hosts[0]].index(j) for j in parents]
        np.moveaxis(host, [0, *axes], range(-excess.ndim, 0))[...] += excess
    return replace(network, log_tables=log_tables, log_prior=log_softmax(log_prior), weighted=False)


def _by_member(cells: np.ndarray, layout: Layout, family: int) -> np.ndarray:
    """A view of a family's cells with the axes (class, child, *parents)."""
    sizes = layout.sizes[family][layout.members[family] != NO_PARENT]
    return cells[layout.starts[family] : layout.starts[family + 1]].reshape(*sizes[::-1], -1).T


def family_table(
    network: Network, encoding: Encoding, family: int
) -> tuple[list[pd.Index], np.ndarray]:
    """The values of a family's parents and child, and its table as (class, *parents, child)."""
    table, variables = np.exp(_by_member(network.log_tables, network.layout, family)), []
    for axis, member in enumerate(network.layout.members[family, : table.ndim - 1], start=1):
        order = encoding.natural_order(member)
        table = table.take(order, axis=axis)
        variables.append(pd.Index(encoding.values_of(member), name=encoding.names[member])[order])
    return [*variables[1:], variables[0]], np.moveaxis(table, 1, -1)


def labelled_table(
    network: Network, encoding: Encoding, classes: pd.Index, feature: int
) -> pd.DataFrame:
    """P(feature | class, parents): a row for each condition, a column for each value."""
    families = np.flatnonzero(network.structure.children == feature)
    if not len(families):
        raise BnlabError(f"The search left {encoding.names[feature]!r} out, so it has no table.")
    (*parents, values), table = family_table(network, encoding, families[0])
    index = pd.MultiIndex.from_product([classes, *parents]) if parents else classes
    return pd.DataFrame(table.reshape(-1, len(values)), index, values)


def contributions(
    network: Network, encoding: Encoding, row: sparse.csc_array, contrast: np.ndarray
) -> pd.DataFrame:
    """Split `network.log_joint(row) @ contrast` among the prior, the features and the edges.

    A feature's term is what it would add with no parents. An edge's is the change on learning that
    parent's value, after the earlier parents'.
    """
    codes = np.append(row.toarray()[0], 0).astype(np.int32)
    members = network.layout.members
    stepwise = _terms_by_members(codes, network.layout, network.log_tables, network.parent_counts())
    terms = np.diff(stepwise @ contrast, axis=1, prepend=0)
    family, place = np.nonzero(members != NO_PARENT)
    child, parent = members[family, 0], members[family, place]
    values = encoding.values[encoding.starts[child] + np.maximum(codes[child], 0)]
    parts = [
        pd.DataFrame({"kind": ["prior"], "log_odds": network.log_prior @ contrast}),
        pd.DataFrame(
            {
                "kind": np.where(place == 0, "feature", "edge"),
                "feature": encoding.names[child],
                "parent": np.where(place == 0, None, encoding.names[parent]),
                "value": np.where(codes[child] == GAP, None, values),
                "log_odds": terms[family, place],
            }
        ),
    ]
    if network.structure.is_forest and (codes[network.structure.edges] == GAP).any():
        # Summing out ties together the features around a gap, which no one of them accounts for.
        rest = (network.log_joint(row)[0] - network.log_prior) @ contrast - terms.sum()
        parts.append(pd.DataFrame({"kind": ["gaps"], "log_odds": rest}))
    return pd.concat(parts, ignore_index=True)[parts[1].columns]


@kernel
def _terms_by_members(
    codes: np.ndarray, layout: Layout, log_tables: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """log P(child | class and the first p parents), of shape (families, p, classes)."""
    n_families, width = layout.members.shape
    terms = np.zeros((n_families, width, log_tables.shape[1]))
    for family in range(n_families):
        for place in range(width):
            add_family_term(
                codes, family, place + 1, layout, log_tables, shares, terms[family, place]
            )
    return terms
