"""What is known about a language, and which language a post is in."""

import functools
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from bnlab.common.bundled import DATA
from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold
from bnlab.text.splitting import as_texts, split_texts
from bnlab.text.tokens import WORD, Tokens

BUNDLED = {"es": "Spanish", "en": "English"}

MIN_WORDS = 4
SURE = 0.95
# Posts in their own language average 5.5 on the Zipf scale. Those above this are not examined.
_FAMILIAR_ZIPF = 4.8
_WORDS_EXAMINED = 200
_NAMES = {"spanish": "es", "español": "es", "espanol": "es", "english": "en", "ingles": "en"}


def language_code(language: str) -> str:
    """The ISO 639 code in "es", "ES", "es-CL" or "Spanish"."""
    name = fold(str(language).strip())
    code = _NAMES.get(name, name.replace("_", "-").partition("-")[0])
    if not (isinstance(language, str) and code.isalpha() and len(code) in (2, 3)):
        raise BnlabError(
            f'{language!r} is not a language code. Use one such as "es", "en" or "pt".'
        )
    return code


def bundled_words(path: Path) -> list[str]:
    """The words of one of bnlab's own lists, which are separated by spaces, with # comments."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [word for line in lines for word in line.partition("#")[0].split()]


@functools.cache
def bundled_list(folder: str, language: str) -> frozenset[str]:
    """The folded "stop_words" or "negations" of a language. Empty where none are bundled."""
    if language not in BUNDLED:
        return frozenset()
    return frozenset(map(fold, bundled_words(DATA / folder / f"{language}.txt")))


@functools.cache
def word_frequencies(language: str, rare: bool = False) -> dict[str, float]:
    """Folded words with their Zipf frequency: log10 of uses in a billion words. May be empty.

    They are those above 3, or with `rare` those above 1, which take ten times as long to load.
    """
    bands = reversed(list(enumerate(_bands(language, "large" if rare else "small"))))
    return {fold(word): 9 - n / 100 for n, band in bands for word in band}


@functools.cache
def common_words(language: str) -> dict[str, str]:
    """The dictionary's spelling of each folded word that is used once in a million or more."""
    return {fold(word): word for band in reversed(_bands(language, "small")) for word in band}


def _bands(language: str, size: str) -> list[list[str]]:
    """Band n holds the words that make up 10^(-n / 100) of the language."""
    import wordfreq

    if language not in wordfreq.available_languages(size):
        return []
    return wordfreq.get_frequency_list(language, size)


def can_identify(language: str) -> bool:
    """Whether posts in this language can be told from others."""
    return language in BUNDLED or language in _identifier(language).labels


def in_other_language(tokens: Tokens, language: str) -> np.ndarray:
    """Which posts are surely not in `language`. A short post is never sure."""
    words = tokens.without(tokens.kinds != WORD)
    known = word_frequencies(language)
    zipf = np.array([known.get(key, 0) for key in words.keys], np.float32)
    lengths = np.diff(words.starts)
    total = np.zeros(len(words))
    total[lengths > 0] = np.add.reduceat(zipf[words.ids], words.starts[:-1][lengths > 0])
    foreign = np.zeros(len(words), bool)
    for row in np.flatnonzero((lengths >= MIN_WORDS) & (total < _FAMILIAR_ZIPF * lengths)):
        post = words.post(row)[:_WORDS_EXAMINED]
        # Names say nothing about the language around them.
        plain = [word for word in post if not word.istitle()]
        if len(plain) >= MIN_WORDS:
            best, probability = _identifier(language).classify(" ".join(plain).lower())
            foreign[row] = best != language and probability >= SURE
    return foreign


def guess_language(texts: Iterable[object]) -> str:
    """The code of the language that most of the texts are in, judged on 500 spread among them."""
    series = as_texts(texts)
    tokens = split_texts(series.iloc[:: len(series) // 500 + 1].str[:2000])
    words = tokens.without(tokens.kinds != WORD)
    votes: Counter[str] = Counter()
    for row in np.flatnonzero(np.diff(words.starts)):
        post = words.post(row)
        best, probability = _identifier("en").classify(" ".join(post).lower())
        votes[best] += probability * len(post)
    if not votes:
        raise BnlabError(
            "The texts hold no words. Check that the right column is read as the text."
        )
    return votes.most_common(1)[0][0]


@functools.cache
def _identifier(language: str) -> Any:
    import wordfreq
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Among all its languages, it takes short Spanish posts for Galician or Aragonese.
    likely = {language, *wordfreq.available_languages()}
    identifier.set_languages(likely.intersection(identifier.labels))
    return identifier
