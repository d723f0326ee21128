"""The evidence for a link between two words, whether or not a model has drawn it."""

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.utils.validation import check_is_fitted

from bnlab.analysis.effects import added_scores
from bnlab.analysis.resampling import passing_z, return_rates
from bnlab.analysis.verdicts import VERDICTS, judge, summarise
from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.chance import membership, p_values
from bnlab.classifiers.encoding import learn_encoding
from bnlab.classifiers.indicators import indicators_of
from bnlab.classifiers.inputs import as_table
from bnlab.classifiers.pairs import PairTest, author_codes
from bnlab.classifiers.sample import encode_labels, require_same_rows
from bnlab.common.errors import BnlabError

if TYPE_CHECKING:
    from bnlab.text.counts import WordCounts

Pair = tuple[Any, Any]

MAX_LISTED_WORDS = 2_000  # two million pairs


def edge_evidence(
    model: NetworkClassifier, X: Any, y: Any, authors: Any = None, *, seed: int = 0
) -> pd.DataFrame:
    """How far each edge of a fitted model can be believed: a row for each, strongest first.

    X, y and `authors` have a row for each post. They may be the training rows or fresh ones. Every
    pair of X's columns counts as searched. `seed` fixes the resamples.

    Returns
    -------
    DataFrame with the columns
        parent, child : the two words. For other tables than words, also `parent_value` and
            `child_value`: the most strongly linked values, which the row describes.
        together, expected : posts with both words, and what chance gives for posts of the same
            class and length. `together_<class>` and `expected_<class>` split them by class.
        sign, ratio, ratio_low, ratio_high : together / expected and its 95% interval, which takes
            posts as independent. The three are NaN where nothing is expected.
        p, q : the test, and its false discovery rate over all pairs searched.
        authors, largest_share : who uses the two together; only with `authors`.
        return_rate : the share of 100 resamples of the authors, or else of the posts, in which the
            pair passes the test again.
        verdict, reason : "supported", "weak" or "no evidence", and a sentence on why.
        effect, favours : in this model, the log-odds that the two words together add, beyond what
            each adds alone, to the class `favours` against the class that they favour least.
    """
    if not isinstance(model, NetworkClassifier):
        raise BnlabError(
            f"A {type(model).__name__} has no edges. Give one of bnlab's networks, such as TAN. "
            "For a pipeline, give its last step and the table that the step sees."
        )
    check_is_fitted(model)
    model.sample_of(X, y)  # refuses other columns or classes than the model's
    return PairEvidence(X, y, authors, names=model.encoding_.names, seed=seed).of_edges(model)


class PairEvidence:
    """The evidence for any pair of words in one set of posts. See `edge_evidence` for the columns.

    Parameters
    ----------
    X, y, authors : a row for each post. X's columns are the pairs searched.
    corpus : all words of the same posts. A pair with a word outside X is then tested as if X held
        it, against the same bar.
    names : of X's columns, where it is not a frame.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        authors: Any = None,
        corpus: "WordCounts | None" = None,
        *,
        names: Any = None,
        seed: int = 0,
    ) -> None:
        table = as_table(X)
        classes, labels = encode_labels(y)
        require_same_rows(table.shape[0], labels)
        encoding, codes = learn_encoding(table, labels, names)
        self.classes, self.words = classes.tolist(), encoding.names.tolist()
        self.corpus, self.seed = corpus, seed
        indicators = indicators_of(encoding, codes)
        self.test = PairTest(indicators, labels, author_codes(authors, len(labels)))
        self._bar = passing_z(self.test)
        self._positions = {word: position for position, word in enumerate(self.words)}

    def __repr__(self) -> str:
        return f"PairEvidence({len(self.test.y):,} posts, {len(self.words):,} words)"

    @property
    def n_searched(self) -> int:
        """How many pairs `q` is corrected for."""
        return self.test.n_searched

    def summary(self) -> str:
        """A sentence: how many pairs are supported or, where none is, why."""
        return summarise(self.test)

    def spelling(self, word: Any) -> Any:
        """A word as the corpus spells it, whatever its case and accents."""
        if word in self._positions or self.corpus is None:
            return word
        column = self.corpus.column(word)
        return word if column is None else self.corpus.words[column]

    def of(self, pairs: Iterable[Pair]) -> pd.DataFrame:
        """A row for each pair of words, in the order given."""
        pairs = [(self.spelling(a), self.spelling(b)) for a, b in pairs]
        if same := [a for a, b in pairs if a == b]:
            raise BnlabError(f"{same[0]!r} is paired with itself. Give two different words.")
        # Pairs are grouped by their outside words, so that no answer depends on another question.
        batches: dict[frozenset[Any], list[int]] = {} if pairs else {frozenset(): []}
        for row, pair in enumerate(pairs):
            outside = frozenset(word for word in pair if word not in self._positions)
            batches.setdefault(outside, []).append(row)
        frames = [
            self._describe(*self.locate([pairs[row] for row in rows])).set_axis(rows)
            for rows in batches.values()
        ]
        return pd.concat(frames).sort_index().reset_index(drop=True)

    def all(self) -> pd.DataFrame:
        """A row for each pair of X's columns, of which there may be 2,000."""
        if len(self.words) > MAX_LISTED_WORDS:
            raise BnlabError(
                f"All pairs can be listed for at most {MAX_LISTED_WORDS:,} words, but there are "
                f"{len(self.words):,}. Use a smaller vocabulary, or ask for pairs with `of`."
            )
        return self._describe(self.test, self.words, *np.triu_indices(len(self.words), 1))

    def of_edges(self, model: NetworkClassifier) -> pd.DataFrame:
        """A row for each edge of a model of these words, strongest first, with its effect."""
        edges = self.of(model.edges_)
        ends = []
        for side in "parent", "child":
            features = [self._positions[word] for word in edges[side]]
            present = (self.test.indicators.values[feature] for feature in features)
            ends.append(zip(features, edges.get(f"{side}_value", present), strict=True))
        added = added_scores(model, list(zip(*ends, strict=True)))
        favours = model.classes_[added.argmax(axis=1)]
        return strongest_first(edges.assign(effect=np.ptp(added, axis=1), favours=favours))

    def locate(self, pairs: list[Pair]) -> tuple[PairTest, list[Any], np.ndarray, np.ndarray]:
        """A test that holds all the words of `pairs`, its words, and each pair's two positions."""
        positions = dict(self._positions)
        ends = [positions.setdefault(word, len(positions)) for pair in pairs for word in pair]
        test, words = self.test, list(positions)
        if outside := words[len(self.words) :]:
            test = PairTest(test.indicators.with_words(self._counts(outside)), test.y, test.authors)
        return test, words, np.array(ends[::2], np.int64), np.array(ends[1::2], np.int64)

    def _counts(self, words: list[Any]) -> sparse.csr_array:
        columns = [None if self.corpus is None else self.corpus.column(word) for word in words]
        if self.corpus is None or None in columns:
            raise BnlabError(f"{words[columns.index(None)]!r} is not a word of these posts.")
        return self.corpus.matrix[:, columns]

    def _describe(
        self, test: PairTest, words: list[Any], parents: np.ndarray, children: np.ndarray
    ) -> pd.DataFrame:
        # A feature's first indicator stands for it: they all have its gaps.
        ends = test.indicators.features.searchsorted([parents, children])
        frames = [
            self._weigh(suited, words, parents[rows], children[rows]).set_axis(rows)
            for rows, suited in test.suited_to(*ends)
        ]
        return pd.concat(frames).sort_index().reset_index(drop=True)

    def _weigh(
        self, test: PairTest, words: list[Any], parents: np.ndarray, children: np.ndarray
    ) -> pd.DataFrame:
        names = pd.Index(words, tupleize_cols=False)
        columns: dict[str, Any] = {"parent": names[parents], "child": names[children]}
        first, second = parents, children
        if not test.indicators.are_words:
            first, second = _strongest_values(test, parents, children)
            values = np.array(test.indicators.values, dtype=object)
            columns |= {"parent_value": values[first], "child_value": values[second]}

        joint = test.joint(first, second)
        by_class = (membership(test.y, len(self.classes)) @ joint).toarray()
        means, variances = test.strata.expected(first, second)
        together, expected = by_class.sum(axis=0), means.sum(axis=0)
        columns |= {"together": together.astype(int), "expected": expected}
        for label, observed, mean in zip(self.classes, by_class, means, strict=True):
            columns |= {f"together_{label}": observed.astype(int), f"expected_{label}": mean}

        signs = np.where(together > expected, 1, -1)
        z = test.z(first, second, together)
        columns["sign"] = np.where(signs > 0, "+", "-")
        columns |= _ratios(together, expected, variances.sum(axis=0))
        columns |= {"p": p_values(z), "q": self.test.q(z)}
        if test.authors is not None:
            columns["authors"], columns["largest_share"] = test.spread(joint)
        columns["return_rate"] = return_rates(test, first, second, signs, self._bar, self.seed)
        used = np.diff(test.indicators.present.indptr) > 0
        wide = test.widely_used(first, second, z)
        q_given = self.test.q(test.z_given(first, second, together))
        return judge(pd.DataFrame(columns), wide, used[first] & used[second], q_given, test)


def strongest_first(pairs: pd.DataFrame) -> pd.DataFrame:
    """Rows of evidence by verdict, then by p, then by use."""
    keys = -pairs["together"], pairs["p"], pd.Index(VERDICTS).get_indexer(pairs["verdict"])
    return pairs.iloc[np.lexsort(keys)].reset_index(drop=True)


def _strongest_values(
    test: PairTest, parents: np.ndarray, children: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of features, the pair of their indicators with the best evidence."""
    features = test.indicators.features
    best = np.empty((2, len(parents)), np.int64)
    for pair, ends in enumerate(zip(parents, children, strict=True)):
        options = product(*(np.flatnonzero(features == end) for end in ends))
        first, second = np.array(list(options)).T.copy()
        together = test.joint(first, second).sum(axis=0)
        z = test.z(first, second, together)
        supported = test.passes(z) & test.widely_used(first, second, z)
        chosen = np.lexsort((abs(test.z_given(first, second, together)), abs(z), supported))[-1]
        best[:, pair] = first[chosen], second[chosen]
    return best[0], best[1]


def ratio_to_chance(count: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """count / expected; NaN where nothing is expected."""
    return count / np.where(expected > 1e-9, expected, np.nan)


def _ratios(together: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> dict[str, np.ndarray]:
    """The ratio to chance with the exact Poisson interval, narrowed where counts vary less."""
    scale = np.where(variance > 1e-9, ratio_to_chance(variance, mean), 1.0)
    low = np.where(together > 0, special.gammaincinv(together / scale, 0.025) * scale, 0.0)
    high = special.gammaincinv(together / scale + 1, 0.975) * scale
    counts = {"ratio": together, "ratio_low": low, "ratio_high": high}
    return {name: ratio_to_chance(count, mean) for name, count in counts.items()}
