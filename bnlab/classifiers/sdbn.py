"""The sentiment-dependent Bayesian network of Orimaye, Pang and Setiawan (2016)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.k2 import k2_search
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.score_table import ScoreTable, guess_class_signs, score_tables
from bnlab.classifiers.scores import SCORES
from bnlab.classifiers.settings import require_choice, require_whole
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import Parameters
from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold


class SDBN(NetworkClassifier):
    """A network for each class, whose edges must pass that class's sentiment-dependent score table.

    It takes up to 5,000 features.

    Parameters
    ----------
    priors : each word's sentiment from -1 (negative) to 1 (positive): a dict or Series by word, in
        any case and accents, or a number for each column. A word without one is neutral.
    class_signs : each class's sentiment, such as `{"pro": 1, "con": -1, "mixed": 0}`. It is not
        needed for classes named positive, negative and neutral, in English or Spanish, or for
        numbers, which are taken to run from negative to positive.
    max_parents : the most parents of a word, counting the class as Weka does. Parents come from
        earlier columns, so put the most informative words first.
    criterion : the score that K2 search improves: "bayes" (the paper's "K2", and its best),
        "bdeu", "entropy", "aic" or "mdl".
    alpha : added to every count; 0.5 is the paper's.
    parameters : see `NetworkClassifier`.

    Attributes
    ----------
    priors_ : Series by feature, the priors as they were used.
    """

    _combination = "per_class"
    _max_features = 5_000

    def __init__(
        self,
        priors: Any = None,
        class_signs: Mapping[Any, float] | None = None,
        max_parents: int = 3,
        criterion: str = "bayes",
        alpha: float = 0.5,
        parameters: Parameters = "counts",
    ) -> None:
        super().__init__(alpha, parameters)
        self.priors = priors
        self.class_signs = class_signs
        self.max_parents = max_parents
        self.criterion = criterion

    def score_table(self, label: Any) -> ScoreTable:
        """One class's table, with its threshold and each word's local probability."""
        check_is_fitted(self)
        require_choice("label", label, self.classes_.tolist())
        return self.score_tables_[self.classes_.tolist().index(label)]

    def _structures(self, sample: Sample) -> list[Structure]:
        require_whole("max_parents", self.max_parents, 1)
        score = str(self.criterion).lower()
        require_choice("criterion", score, SCORES)
        self.priors_ = self._read_priors()
        signs = self._read_signs() if self.priors_.any() else np.zeros(sample.n_classes)
        parts = [sample.of_class(c) for c in range(sample.n_classes)]
        self.score_tables_ = score_tables(parts, self.encoding_, self.priors_, signs, self.alpha)
        return [
            k2_search(part, self.max_parents - 1, score, allowed=table.scores.to_numpy() > 0)
            for part, table in zip(parts, self.score_tables_, strict=True)
        ]

    def _read_priors(self) -> pd.Series:
        names = self.encoding_.names
        if isinstance(self.priors, Mapping | pd.Series):
            if len(self.priors) and names[0] == "x0" and not any(n in self.priors for n in names):
                raise BnlabError(
                    "The priors are by word, but X's columns have no names. "
                    "Give a data frame, or fit(X, y, feature_names=words)."
                )
            by_key = {fold(str(word)): prior for word, prior in self.priors.items()}
            values = [by_key.get(fold(str(name)), 0) for name in names]
        else:
            values = [0] * len(names) if self.priors is None else self.priors
        numbers = np.asarray(values)
        if (
            numbers.shape != names.shape
            or numbers.dtype.kind not in "iuf"
            or (abs(numbers) > 1).any()
        ):
            raise BnlabError(
                "priors must be numbers from -1 to 1: a dict by word, or one for each of the "
                f"{len(names):,} columns. Divide a lexicon's scores by the largest of them."
            )
        return pd.Series(numbers, pd.Index(names, object), float, "prior").fillna(0)

    def _read_signs(self) -> np.ndarray:
        classes = self.classes_.tolist()
        signs = guess_class_signs(classes) if self.class_signs is None else self.class_signs
        if not signs or not all(label in signs and abs(signs[label]) <= 1 for label in classes):
            raise BnlabError(
                f"The priors need to know which of the classes {classes} is the positive one. "
                "Give each a number in class_signs: 1 for positive, -1 for negative, 0 for neither."
            )
        return np.array([signs[label] for label in classes], float)
