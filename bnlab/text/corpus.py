"""Cleaning posts, step by step, with a record of what each step changed."""

import itertools
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import SupportsInt

import numpy as np
import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold
from bnlab.text import languages
from bnlab.text.cleaning import Cleaning
from bnlab.text.counts import WordCounts
from bnlab.text.spelling import correct_spelling, shorten_runs
from bnlab.text.splitting import as_texts, split_texts
from bnlab.text.tokens import HASHTAG, LINK, MENTION, NUMBER, SYMBOL, WORD, Tokens, strings
from bnlab.text.word_lists import read_stop_words

StopWords = str | Path | Iterable[str] | None

ALL_STEPS = Cleaning()


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Cleaned posts.

    Attributes
    ----------
    kept : (n_texts,) whether each text is still there. The rest describes the kept posts.
    counts : their words.
    tokens : their words in order, with stop words and punctuation, for counting opinion words.
    steps : a row for each step that ran: posts and words changed, posts and words left.
    corrections : the words that were respelt, with columns step, typed, became and uses.
    notes : a sentence for each step that could not run in this language.
    """

    language: str
    kept: np.ndarray
    counts: WordCounts
    tokens: Tokens
    steps: pd.DataFrame
    corrections: pd.DataFrame
    notes: dict[str, str]

    def __repr__(self) -> str:
        return f"Corpus({len(self.counts):,} of {len(self.kept):,} posts kept)"

    def cleaned(self, row: int) -> list[str]:
        """What is left of kept post number `row`."""
        return [word for word in self.tokens.post(row) if self.counts.column(word) is not None]


def clean_posts(
    texts: Iterable[object],
    language: str,
    cleaning: Cleaning = ALL_STEPS,
    *,
    retweets: Iterable[bool] | None = None,
    stop_words: StopWords = None,
    keep_words: Iterable[str] = (),
) -> Corpus:
    """Clean posts, and drop those that are retweets, repeats, foreign, or left with no word.

    `retweets` flags retweets beyond those that start with "RT @". `stop_words`, a file or a list,
    replaces the bundled ones. `keep_words` are never corrected or taken for stop words.
    """
    cleaner = _Cleaner(texts, language, cleaning, retweets, stop_words, keep_words)
    cleaner.drop("empty after cleaning", np.diff(cleaner.tokens.starts) == 0)
    if not cleaner.kept.any():
        raise BnlabError(
            f"No post is left after cleaning ({cleaner.losses()}). Check the text column and the "
            f'language ("{cleaner.language}"), or switch a step off in [cleaning].'
        )
    tokens = cleaner.tokens.matched()
    counts = WordCounts(tokens.count(), tokens.words)
    for _, typed, became, _ in reversed(cleaner.corrections):
        if (column := counts.column(became)) is not None:
            counts.columns.setdefault(fold(typed), column)
    columns = ["step", "posts changed", "words changed", "posts left", "words left"]
    return Corpus(
        cleaner.language,
        cleaner.kept,
        counts,
        cleaner.sentences.posts(cleaner.kept[cleaner.sentence_rows]).matched(),
        pd.DataFrame(cleaner.steps, columns=columns).set_index("step"),
        pd.DataFrame(cleaner.corrections, columns=["step", "typed", "became", "uses"]),
        cleaner.notes,
    )


def tokenize(
    texts: Iterable[object],
    language: str = "es",
    cleaning: Cleaning = ALL_STEPS,
    *,
    stop_words: StopWords = None,
) -> list[list[str]]:
    """A list of cleaned words for each text, in the same order.

    Words that differ in case or accents get their commonest spelling among `texts`. No text is
    dropped, so the steps that drop posts do not run; a missing text gives an empty list.
    `stop_words`, a file or a list, replaces the bundled Spanish or English ones.
    """
    cleaner = _Cleaner(texts, language, _dropping_nothing(cleaning), None, stop_words, ())
    if "stop words" in cleaner.notes:
        warnings.warn(cleaner.notes["stop words"], stacklevel=2)
    tokens = cleaner.tokens.matched()
    words = tokens.words[tokens.ids].tolist()
    return [words[start:stop] for start, stop in itertools.pairwise(tokens.starts.tolist())]


def clean_sentences(texts: Iterable[object], language: str) -> Tokens:
    """What `Corpus.tokens` would hold if no post were dropped."""
    cleaning = replace(_dropping_nothing(ALL_STEPS), punctuation=False, stop_words=False)
    return _Cleaner(texts, language, cleaning, None, None, ()).sentences


def _dropping_nothing(cleaning: Cleaning) -> Cleaning:
    return replace(cleaning, retweets=False, repeats=False, other_languages=False)


class _Cleaner:
    """Runs the steps, and counts what each one does."""

    def __init__(
        self,
        texts: Iterable[object],
        language: str,
        cleaning: Cleaning,
        retweets: Iterable[bool] | None,
        stop_words: StopWords,
        keep_words: Iterable[str],
    ) -> None:
        self.language = language = languages.language_code(language)
        self.steps: list[tuple[str, int, int, int, int]] = []
        self.corrections: list[tuple[str, str, str, int]] = []
        self.notes: dict[str, str] = {}
        meant = frozenset(map(fold, keep_words))
        series = as_texts(texts)
        self.kept = np.ones(len(series), bool)
        self.tokens = split_texts(series, keep_links=not cleaning.links)
        self._record("as read", 0, 0)

        if cleaning.retweets:
            self.drop("retweets", _are_retweets(series, retweets))
        if cleaning.links:
            self._remove("links", self.tokens.kinds == LINK)
        if cleaning.repeats:
            self.drop("repeats", _are_repeats(self.tokens))
        for step, kind in (("hashtags", HASHTAG), ("mentions", MENTION), ("numbers", NUMBER)):
            if getattr(cleaning, step):
                self._remove(step, self.tokens.kinds == kind)
        if cleaning.other_languages:
            self._drop_other_languages()
        if cleaning.repeated_letters:
            self._respell("repeated letters", shorten_runs(self.tokens, language))
        if cleaning.spelling:
            self._correct_spelling(meant)
        self.sentences, self.sentence_rows = self.tokens, self.kept.copy()
        if cleaning.punctuation:
            self._remove("punctuation and symbols", self.tokens.kinds == SYMBOL)
        if cleaning.stop_words:
            self._remove_stop_words(stop_words, meant)

    def drop(self, step: str, unwanted: np.ndarray) -> None:
        """Drop posts. `unwanted` has a flag for each post that is still kept."""
        before = len(self.tokens.ids)
        self.kept[self.kept] = ~unwanted
        self.tokens = self.tokens.posts(~unwanted)
        self._record(step, unwanted.sum(), before - len(self.tokens.ids))

    def losses(self) -> str:
        """How many posts there were, and which steps dropped how many."""
        drops = [
            f"{after[0]}: {before[3] - after[3]:,}"
            for before, after in itertools.pairwise(self.steps)
            if after[3] < before[3]
        ]
        return "; ".join([f"read: {len(self.kept):,}", *drops])

    def _remove(self, step: str, unwanted: np.ndarray) -> None:
        before, self.tokens = self.tokens, self.tokens.without(unwanted)
        removed = np.diff(before.starts - self.tokens.starts)
        self._record(step, np.count_nonzero(removed), removed.sum())

    def _respell(self, step: str, changes: dict[str, str]) -> None:
        words = self.tokens.words
        new_words = strings(changes.get(word, word) for word in words.tolist())
        changed, totals = new_words != words, self.tokens.totals()
        self.corrections += [
            (step, words[index], new_words[index], totals[index])
            for index in np.flatnonzero(changed & (totals > 0))
        ]
        per_post = self.tokens.per_post(changed[self.tokens.ids])
        self.tokens = self.tokens.renamed(new_words)
        self._record(step, np.count_nonzero(per_post), per_post.sum())

    def _drop_other_languages(self) -> None:
        if languages.can_identify(self.language):
            self.drop("other languages", languages.in_other_language(self.tokens, self.language))
        else:
            self.notes["other languages"] = (
                f'bnlab cannot recognise the language "{self.language}", so posts in other '
                "languages were kept."
            )

    def _correct_spelling(self, meant: frozenset[str]) -> None:
        if self.language in languages.BUNDLED:
            self._respell("spelling", correct_spelling(self.tokens, self.language, meant))
        else:
            self.notes["spelling"] = "bnlab corrects spelling in Spanish and English only."

    def _remove_stop_words(self, source: StopWords, meant: frozenset[str]) -> None:
        if source is not None:
            stop_words = read_stop_words(source)
        elif not (stop_words := languages.bundled_list("stop_words", self.language)):
            self.notes["stop words"] = (
                f'bnlab has no stop words for the language "{self.language}", so none were '
                "removed. Give a file of them, one a line, as stop_words."
            )
            return
        unwanted = self.tokens.among(stop_words - meant) & (self.tokens.kinds == WORD)
        self._remove("stop words", unwanted)

    def _record(self, step: str, posts: SupportsInt, words: SupportsInt) -> None:
        self.steps.append((step, int(posts), int(words), len(self.tokens), len(self.tokens.ids)))


def _are_retweets(texts: pd.Series, flags: Iterable[bool] | None) -> np.ndarray:
    marked = texts.str.match(r"\s*RT:?\s+@").to_numpy(bool)
    if flags is None:
        return marked
    return marked | pd.array(flags, "boolean").to_numpy(bool, na_value=False)


def _are_repeats(tokens: Tokens) -> np.ndarray:
    ids = tokens.renamed(tokens.keys).ids
    posts = [
        ids[start:stop].tobytes() for start, stop in itertools.pairwise(tokens.starts.tolist())
    ]
    return pd.Series(posts, dtype=object).duplicated().to_numpy() & (np.diff(tokens.starts) > 0)
