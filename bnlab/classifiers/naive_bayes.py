"""Naive Bayes."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.counts import Layout
from bnlab.classifiers.encoding import Encoding
from bnlab.classifiers.inputs import is_presence
from bnlab.classifiers.network import Network, smooth
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.structure import Structure


class NaiveBayes(NetworkClassifier):
    """Features that are independent given the class. It takes any number of them.

    See `NetworkClassifier` for `alpha`, `parameters`, the input, and looking inside.
    """

    _word_terms: tuple[np.ndarray, np.ndarray] | None

    def _structures(self, sample: Sample) -> list[Structure]:
        return [Structure.naive(sample.n_features)]

    # What follows gives the same model. A sparse matrix of words present needs only products with
    # vectors, which take less time than encoding it would.

    def _learn(self, table: Any, labels: np.ndarray, names: Any, **extras: Any) -> list[Network]:
        self._word_terms = None
        if self.parameters != "counts" or not is_presence(table):
            return super()._learn(table, labels, names)
        class_counts = np.bincount(labels)
        present = table.T @ np.eye(len(class_counts)).take(labels, axis=0)
        rows = present @ np.ones(len(class_counts))
        sizes = 1 + ((rows > 0) & (rows < len(labels)))
        starts = np.append(0, sizes.cumsum())
        # Each word's two cells, the commonest first. A constant word has one cell for both.
        common = rows > len(labels) / 2
        present_cell = starts[:-1] + (sizes - 1) * ~common
        absent_cell = starts[:-1] + (sizes - 1) * common
        levels = np.zeros(starts[-1])
        levels[present_cell] = rows > 0
        self.encoding_ = Encoding(names, {}, {}, levels, starts)

        counts = present.repeat(sizes, axis=0)
        counts = np.where(levels[:, None] == 1, counts, class_counts - counts)
        members = Structure.naive(len(sizes)).members
        layout = Layout(members, sizes[:, None].copy(), np.ones(members.shape, np.int64), starts)
        network = smooth(layout, counts, class_counts, self.alpha)
        absent = network.log_tables.take(absent_cell, axis=0)
        none_present = network.log_prior + np.ones(len(absent)) @ absent
        self._word_terms = none_present, network.log_tables.take(present_cell, axis=0) - absent
        return [network]

    def _table_scores(self, table: Any) -> np.ndarray:
        check_is_fitted(self)
        if self._word_terms is None or not is_presence(table):
            return super()._table_scores(table)
        none_present, each_present = self._word_terms
        return none_present + table @ each_present
