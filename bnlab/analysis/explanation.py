"""What pushed one of TextClassifier's predictions each way."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.special import softmax

from bnlab.text.terms import NO_TERM, PAIRS, WORDS, Terms

TERMS_SHOWN = 6
TOKENS_SHOWN = 1000
_FOR, _AGAINST = "86,180,233", "230,159,0"  # blue and orange, for colour-blind readers too


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """One prediction taken apart. A notebook shows it as the text with its words coloured.

    Attributes
    ----------
    predicted, against : the likeliest class, and the runner-up.
    probabilities : Series by class.
    contributions : DataFrame of term, kind (prior, word or pair) and log_odds, strongest first.
        log_odds adds up to log P(predicted | text) / P(against | text). A word's includes what
        its first letters and its polarity add.
    words : DataFrame of word and log_odds, in the text's order. A pair is shared by its two words.
    """

    predicted: Any
    against: Any
    probabilities: pd.Series
    contributions: pd.DataFrame
    words: pd.DataFrame

    def __repr__(self) -> str:
        return "\n".join([self._verdict(), *(f"{side}: {terms}" for side, terms in self._sides())])

    def _repr_html_(self) -> str:
        shown = self.words.head(TOKENS_SHOWN)
        shades = shown["log_odds"].abs() / max(shown["log_odds"].abs().max(), 1e-9)
        words = [
            _coloured(word, _FOR if push > 0 else _AGAINST, shade)
            for word, push, shade in zip(shown["word"], shown["log_odds"], shades, strict=True)
        ]
        sides = [
            Markup("<p>{} {}</p>").format(_coloured(side, colour, 1), terms)
            for (side, terms), colour in zip(self._sides(), (_FOR, _AGAINST), strict=True)
        ]
        # JupyterLab typesets anything between two dollar signs, except inside this class.
        page = Markup(
            '<div class="tex2jax_ignore mathjax_ignore" style="overflow-wrap:anywhere">'
            '<p><strong>{}</strong></p><p style="line-height:1.9">{}{}</p>{}</div>'
        )
        rest = " …" if len(self.words) > TOKENS_SHOWN else ""
        return str(
            page.format(self._verdict(), Markup(" ").join(words), rest, Markup().join(sides))
        )

    def _verdict(self) -> str:
        first, second = self.probabilities.nlargest(2)
        return (
            f"Predicted {self.predicted} ({first:.0%}) rather than {self.against} ({second:.0%})."
        )

    def _sides(self) -> list[tuple[str, str]]:
        terms = self.contributions[self.contributions["kind"] != "prior"]
        sides = []
        for label, sign in ((self.predicted, 1), (self.against, -1)):
            strongest = terms[sign * terms["log_odds"] >= 0.005].head(TERMS_SHOWN)
            listed = [f"“{row.term}” {abs(row.log_odds):.2f}" for row in strongest.itertuples()]
            sides.append((f"Towards {label}", ", ".join(listed) or "nothing"))
        return sides


def explain_terms(
    terms: Terms, added: np.ndarray, bias: np.ndarray, classes: np.ndarray
) -> Explanation:
    """`added` (terms, classes) is what each term of a single text adds to each class's score."""
    scores = bias + added.sum(axis=0)
    first, second = np.argsort(-scores, kind="stable")[:2]
    found = terms.ids != NO_TERM
    uses = np.bincount(terms.ids[found], minlength=len(added))
    # (tokens, layers): a term that occurs twice gives half to each.
    pushes = found * ((added[:, first] - added[:, second]) / np.maximum(uses, 1))[terms.ids]
    own, paired = pushes[:, :PAIRS].sum(axis=1), pushes[:, PAIRS]
    parts = {
        "prior": (["(no word)"], [bias[first] - bias[second]]),
        "word": (terms.names[terms.ids[:, WORDS]], own),
        "pair": (terms.names[terms.ids[:, PAIRS]], paired),
    }
    contributions = (
        pd.concat(
            pd.DataFrame({"term": names, "kind": kind, "log_odds": values})
            for kind, (names, values) in parts.items()
        )
        .groupby(["term", "kind"], as_index=False)
        .sum()
        .sort_values("log_odds", key=abs, ascending=False, kind="stable", ignore_index=True)
    )
    by_word = own + paired / 2
    np.add.at(by_word, np.maximum(np.arange(len(own)) - 1, 0), paired / 2)
    words = pd.DataFrame({"word": terms.tokens.post(0), "log_odds": by_word})
    predicted, against = classes[[first, second]].tolist()
    return Explanation(
        predicted, against, pd.Series(softmax(scores), classes), contributions, words
    )


def _coloured(text: str, colour: str, shade: float) -> Markup:
    style = f"background:rgba({colour},{0.7 * shade:.2f});padding:2px;border-radius:3px"
    return Markup('<span style="{}">{}</span>').format(style, text)
