"""K2 search, as Weka's BayesNet does it."""

from itertools import chain

import numpy as np

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.sample import Sample
from bnlab.classifiers.scores import (
    SCORES,
    feature_shares,
    make_scorer,
    network_score,
    parent_gains,
)
from bnlab.classifiers.settings import require_choice, require_whole
from bnlab.classifiers.structure import Structure
from bnlab.classifiers.weights import Parameters
from bnlab.common.kernels import in_threads

_ROUNDING = 1e-9  # a smaller gain is no gain, and a smaller difference is a tie


def k2_search(
    sample: Sample, max_parents: int, score: str, allowed: np.ndarray | None = None
) -> Structure:
    """Give each feature, while that improves the score, its best parent among earlier columns.

    `max_parents` leaves out the class. `allowed[child, parent]` can rule parents out.
    """
    scorer = make_scorer(sample, score)

    def parents_of(child: int) -> list[int]:
        parents: list[int] = []
        candidates = np.arange(child) if allowed is None else np.flatnonzero(allowed[child, :child])
        while len(parents) < max_parents and len(candidates):
            gains = parent_gains(scorer, [child, *parents], candidates)
            if gains.max() <= _ROUNDING:
                break
            best = int(candidates[np.argmax(gains >= gains.max() - _ROUNDING)])
            parents.append(best)
            candidates = candidates[candidates != best]
        return parents

    shares = feature_shares(sample)
    found = in_threads(lambda share: list(map(parents_of, share)), shares)
    return Structure.from_parents(dict(zip(chain(*shares), chain(*found), strict=True)))


class K2Network(NetworkClassifier):
    """Naive Bayes augmented by K2 search (Cooper and Herskovits 1992), up to 5,000 features.

    Parameters
    ----------
    max_parents : the most parents of a feature, counting the class as Weka does: 1 is naive Bayes.
        Parents come from earlier columns, so the order of columns matters.
    criterion : the score to improve: "bayes" (K2's own, Weka's default), "bdeu", "entropy", "aic"
        or "mdl".
    alpha : added to every count; 0.5 is Weka's default.
    parameters : see `NetworkClassifier`.

    Attributes
    ----------
    search_score_ : the network's score by `criterion`, in nats.
    """

    _max_features = 5_000

    def __init__(
        self,
        max_parents: int = 3,
        criterion: str = "bayes",
        alpha: float = 0.5,
        parameters: Parameters = "counts",
    ) -> None:
        super().__init__(alpha, parameters)
        self.max_parents = max_parents
        self.criterion = criterion

    def _structures(self, sample: Sample) -> list[Structure]:
        require_whole("max_parents", self.max_parents, 1)
        score = str(self.criterion).lower()  # Weka spells them BAYES, BDeu, ...
        require_choice("criterion", score, SCORES)
        structure = k2_search(sample, self.max_parents - 1, score)
        self.search_score_ = network_score(sample, structure, score)
        return [structure]
