"""Each word's sentiment before any review is read, as a number from -1 to 1."""

import csv
from pathlib import Path

import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.text.lexicon import Lexicon

LEXICON_STRENGTH = 0.5  # a word list gives a side but no strength, so halfway


def read_sentiwordnet(path: str | Path) -> pd.Series:
    """SentiWordNet 3.0 as priors by word: Eq. 10 and 11 of Orimaye, Pang and Setiawan (2016).

    A word's positive and negative scores are each averaged over its synsets. The larger gives the
    strength, with a minus sign if it is the negative one. Words whose two means are equal are
    neutral, and left out.
    """
    try:
        # Terms hold "#" too, so comments cannot be left to the parser.
        lines = pd.read_csv(
            path, sep="\t", names=range(6), quoting=csv.QUOTE_NONE, dtype=str, encoding="utf-8"
        )
        synsets = lines[lines[0].isin(list("anrv"))]
        scores = synsets[[2, 3]].astype(float).set_axis(["positive", "negative"], axis=1)
        if scores.empty:
            raise ValueError("it has no synset")
    except ValueError as error:
        raise BnlabError(f"{path} is not SentiWordNet_3.0.0.txt, as published: {error}") from None
    words = synsets[4].str.replace(r"#\d+", "", regex=True).str.split()
    means = scores.assign(word=words).explode("word").groupby("word").mean().round(12)
    priors = means["positive"].where(means["positive"] > means["negative"], -means["negative"])
    return priors[means["positive"] != means["negative"]].rename("prior")


def lexicon_priors(lexicon: Lexicon) -> pd.Series:
    """Priors by word from lists of opinion words: 0.5 for a positive one, -0.5 for a negative."""
    priors = dict.fromkeys(lexicon.positive, LEXICON_STRENGTH)
    priors |= dict.fromkeys(lexicon.negative, -LEXICON_STRENGTH)
    return pd.Series(priors, dtype=float, name="prior").sort_index()
