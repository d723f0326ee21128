"""One domain of the second paper's experiments: a group of posts, with what its models need."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bnlab.analysis.group import Group
from bnlab.classifiers.score_table import guess_class_signs
from bnlab.common.folding import fold
from bnlab.text.counts import WordCounts
from bnlab.text.extracts import Subjectivity, subjective_extracts
from bnlab.text.tokens import Tokens

LEAST_OF_A_CLASS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Domain:
    """A group's distinct texts.

    Attributes
    ----------
    group : the texts, their labels and their words.
    extracts : the words of their subjective sentences.
    copies : how many times each text was in the data.
    priors : the words that have a prior, as the group spells them. Empty where the names of the
        classes do not say which is positive.
    """

    group: Group
    extracts: WordCounts
    copies: np.ndarray
    priors: pd.Series

    def priors_of(self, words: pd.Index) -> np.ndarray:
        return self.priors.reindex(words, fill_value=0.0).to_numpy()


def make_domain(
    group: Group,
    tokens: Tokens,
    texts: pd.Series,
    priors: pd.Series,
    subjectivity: Subjectivity,
    max_posts: int,
    seed: int,
) -> Domain:
    """Keep about `max_posts` of a group's distinct texts, drawn at random within each class.

    `tokens` is the whole corpus's, which `group.posts["row"]` points into. `texts` are all those
    read, repeats included, and `priors` is by folded word.
    """
    distinct = group.posts.loc[~group.posts["text"].duplicated(), ["label"]]
    by_class = distinct.sample(frac=1, random_state=seed).groupby("label", observed=True)["label"]
    quota = (by_class.transform("size") * max_posts / len(distinct)).clip(lower=LEAST_OF_A_CLASS)
    rows = group.posts["row"][quota.index[by_class.cumcount() < quota]].sort_values()
    posts, counts = group.posts.loc[rows.index].reset_index(drop=True), group.counts[rows.index]
    copies = texts[texts.isin(posts["text"])].value_counts()

    own = tokens.posts(np.isin(np.arange(len(tokens)), rows))
    extracts = subjective_extracts(own, subjectivity)
    extracts = extracts.without(~extracts.among(frozenset(counts.columns))).matched()

    words = counts.words[counts.posts_per_word() > 0]
    own_priors = priors.reindex([fold(word) for word in words]).set_axis(words).dropna()
    return Domain(
        Group(group.name, posts, counts, group.vocabulary, group.language),
        WordCounts(extracts.count(), extracts.words),
        copies.reindex(posts["text"], fill_value=1).to_numpy(),
        own_priors if guess_class_signs(list(posts["label"].unique())) else own_priors[:0],
    )
