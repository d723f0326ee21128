"""One group's word networks with their evidence: what the views of edges draw from."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from bnlab.analysis.evidence import PairEvidence
from bnlab.analysis.group import Group
from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.evolved_tan import EvolvedTAN
from bnlab.classifiers.supported import SupportedTAN
from bnlab.classifiers.tan import TAN


@dataclass(frozen=True, eq=False, repr=False)
class GroupNetworks:
    """SupportedTAN, EvolvedTAN and TAN for one group, each under its name and in that order.

    Attributes
    ----------
    models : fitted on all the group's posts.
    evidence : each model's `edge_evidence`.
    accuracy : of each model refitted on 70% of the posts, and of "Majority", on the other 30%.
    pairs : the evidence for any other pair of words.
    """

    models: dict[str, NetworkClassifier]
    evidence: dict[str, pd.DataFrame]
    accuracy: pd.Series
    pairs: PairEvidence

    def __repr__(self) -> str:
        return f"GroupNetworks({len(self.evidence['SupportedTAN'])} supported edges)"

    @property
    def summary(self) -> str:
        """A sentence: how many edges are supported or, where none is, why."""
        n_edges = len(self.evidence["SupportedTAN"])
        if not n_edges:
            return self.pairs.summary()
        return f"{self.pairs.summary()} The network draws {n_edges:,}: the strongest, with no loop."


def fit_trees(
    X: Any, y: Any, authors: Any, evolution: dict[str, Any], seed: int
) -> dict[str, NetworkClassifier]:
    """The three trees whose edges bnlab compares. `evolution` holds EvolvedTAN's settings."""
    return {
        "SupportedTAN": SupportedTAN().fit(X, y, authors=authors),
        "EvolvedTAN": EvolvedTAN(**evolution, random_state=seed).fit(X, y),
        "TAN": TAN().fit(X, y),
    }


def fit_networks(group: Group, evolution: dict[str, Any], seed: int) -> GroupNetworks:
    """Fit a group's three trees, weigh the evidence for their edges, and test their accuracy."""
    models = fit_trees(group.X, group.y, group.authors, evolution, seed)
    pairs = PairEvidence(group.X, group.y, group.authors, group.counts, seed=seed)
    evidence = {name: pairs.of_edges(model) for name, model in models.items()}

    X_train, X_test, y_train, y_test = group.split(seed)
    authors = None if group.authors is None else group.authors.iloc[group.split_rows(seed)[0]]
    refitted = fit_trees(X_train, y_train, authors, evolution, seed)
    accuracy = {name: model.score(X_test, y_test) for name, model in refitted.items()}
    accuracy["Majority"] = (y_test == y_train.mode()[0]).mean()
    return GroupNetworks(models, evidence, pd.Series(accuracy, name="accuracy"), pairs)
