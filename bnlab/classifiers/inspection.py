"""Looking inside a fitted classifier: its edges, tables and reasons, and export to other tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from bnlab.classifiers import explain, export
from bnlab.classifiers.encoding import Encoding
from bnlab.classifiers.network import Network
from bnlab.classifiers.settings import require_choice
from bnlab.common.errors import BnlabError

if TYPE_CHECKING:
    from networkx import DiGraph
    from pgmpy.models import DiscreteBayesianNetwork

Combination = Literal["single", "per_class", "mean_joint", "mean_posterior"]


class InspectionMixin:
    """What every classifier shows of itself.

    A model with several networks takes `network`, one of its `network_names_`.
    """

    _combination: ClassVar[Combination] = "single"
    classes_: np.ndarray
    class_name_: str
    encoding_: Encoding
    networks_: list[Network]

    @property
    def network_names_(self) -> list[Any]:
        """The classes of a multinet, the roots of an average, or [None] for a single network."""
        check_is_fitted(self)
        if self._combination == "single":
            return [None]
        return (
            self.classes_ if self._combination == "per_class" else self.encoding_.names
        ).tolist()

    @property
    def edges_(self) -> list[tuple[Any, Any]]:
        """(parent, child) by name for each edge of any network, the class left out."""
        return self.edges()

    def edges(self, network: Any = None) -> list[tuple[Any, Any]]:
        """(parent, child) by name for the edges of one network, or by default of all."""
        pairs = np.vstack([one.structure.edges for one in self._chosen(network)])
        return list(dict.fromkeys(map(tuple, self.encoding_.names[pairs])))

    def probability_table(self, feature: Any, network: Any = None) -> pd.DataFrame:
        """P(feature | class, parents): a row for each condition, a column for each value."""
        one, classes = self._as_probabilities(network)
        return explain.labelled_table(
            one, self.encoding_, classes, self.encoding_.index_of(feature)
        )

    def contributions(
        self, X: Any, target: Any = None, against: Any = None, network: Any = None
    ) -> pd.DataFrame:
        """What each part of the model adds to log(P(target | X) / P(against | X)), for one row.

        By default these are the likeliest class and the runner-up; `attrs` names them. There is a
        line for the prior, each feature (absent words count too) and each edge, with the columns
        kind, feature, parent, value and log_odds, which adds up to the whole. Where a missing
        value is summed out, a line of kind "gaps" holds what its neighbours say jointly.

        A multinet adds up its two classes' networks. An average does not add up, so it explains
        the prediction of one `network`.
        """
        if np.ndim(X) == 1:
            X = X.to_frame().T if isinstance(X, pd.Series) else np.reshape(X, (1, -1))
        row = self._encode(X)
        if row.shape[0] != 1:
            raise BnlabError(f"X has {row.shape[0]} rows. Give one, such as X.iloc[[0]].")
        per_class = self._combination == "per_class"
        scores = self.scores_of(row) if per_class else self._one(network).log_joint(row)
        pair = self._rivals(scores[0], target, against)
        sides = np.eye(len(self.classes_))[pair] * [[1], [-1]]
        if per_class:
            both = pd.concat(
                explain.contributions(self.networks_[c], self.encoding_, row, side)
                for c, side in zip(pair, sides, strict=True)
            )
            lines = both.groupby(list(both.columns[:-1]), sort=False, dropna=False).sum()
            table = lines.reset_index()
        else:
            table = explain.contributions(
                self._one(network), self.encoding_, row, sides.sum(axis=0)
            )
        table.attrs["target"], table.attrs["against"] = self.classes_[pair].tolist()
        return table

    def to_networkx(self, network: Any = None, with_class: bool = False) -> "DiGraph":
        """The graph of one network, or by default the union of all, like `edges`.

        The class, a parent of every feature, would hide the rest, so it is left out unless asked.
        """
        class_name = self.class_name_ if with_class else None
        return export.as_networkx(self._chosen(network), self.encoding_.names, class_name)

    def to_pgmpy(self, network: Any = None) -> "DiscreteBayesianNetwork":
        """One network with its tables, and the class as the node `class_name_`.

        In a multinet's network the class has a single state.
        """
        one, classes = self._as_probabilities(network)
        return export.as_pgmpy(one, self.encoding_, classes)

    def write_graph(self, path: str | Path, network: Any = None) -> None:
        """Save `to_networkx(network)` for Gephi, as the path's ending says: .graphml or .gexf."""
        export.write_graph(self.to_networkx(network), Path(path))

    def _encode(self, X: Any) -> sparse.csc_array:
        raise NotImplementedError

    def scores_of(self, codes: sparse.csc_array) -> np.ndarray:
        raise NotImplementedError

    def _one(self, network: Any) -> Network:
        names = self.network_names_
        if network not in names:
            raise BnlabError(
                f"{type(self).__name__} has a single network. Leave out network=."
                if names == [None]
                else f"{type(self).__name__} has {len(names)} networks. Choose one of its "
                f"network_names_, such as network={names[0]!r}, instead of {network!r}."
            )
        return self.networks_[names.index(network)]

    def _chosen(self, network: Any) -> list[Network]:
        check_is_fitted(self)
        return self.networks_ if network is None else [self._one(network)]

    def _as_probabilities(self, network: Any) -> tuple[Network, pd.Index]:
        one, classes = self._one(network), pd.Index(self.classes_, name=self.class_name_)
        if self._combination == "per_class":
            own = [classes.get_loc(network)]
            one, classes = one.for_classes(own), classes[own]
        return explain.normalised(one), classes

    def _rivals(self, scores: np.ndarray, target: Any, against: Any) -> list[int]:
        classes = self.classes_.tolist()
        others = [classes[c] for c in np.argsort(-scores, kind="stable")]
        others = [label for label in others if label not in (target, against)]
        pair = [others.pop(0) if label is None else label for label in (target, against)]
        require_choice("target", pair[0], classes)
        require_choice("against", pair[1], classes)
        return [classes.index(label) for label in pair]
