"""Repeated letters and typing slips. A wrong correction is worse than none, so both are timid."""

import itertools
import re
from collections.abc import Iterator

import pandas as pd

from bnlab.common.folding import fold
from bnlab.text.languages import common_words, word_frequencies
from bnlab.text.tokens import HASHTAG, MENTION, WORD, Tokens

MIN_LETTERS, MAX_LETTERS = 5, 24
# A word is meant, whatever the dictionary says, if the corpus uses it more often than this and
# more than once for every hundred uses of its correction.
MAX_USES, USES_PER_SLIP = 3, 100
# Short words have so many neighbours that being one letter from a common word proves nothing.
_LONG = 7
# On the Zipf scale, where 3 is once in a million words and each step is tenfold.
_COMMON = 3.5
_GAP = 2.0

_RUN = re.compile(r"(.)\1{2,}", re.IGNORECASE)
_LAUGH = re.compile(r"([jh][aeiou])\1{2,}[jh]?", re.IGNORECASE)
_ROMAN_NUMERAL = re.compile("[IVXLCDM]+|[ivx]+")
_SOUND_ALIKE = {
    "es": "b:v v:b s:c c:s s:z z:s z:c g:j j:g y:ll ll:y ni:ñ nb:mb np:mp s:x k:qu k:c",
    "en": "ance:ence ence:ance ant:ent ent:ant able:ible ible:able ate:ite erate:arate",
}
# An ending, then what stands in its place in the word's plain form.
_INFLECTIONS = {
    "es": "s: es: a:ar e:ar an:ar en:er en:ir mos:r ba:r ron:r ndo:r ado:ar ada:ar ada:o ito:o",
    "en": "s: es: ed: ed:e ing: ing:e er: er:e ly:",
}


def shorten_runs(tokens: Tokens, language: str) -> dict[str, str]:
    """The short form of each stretched word: "hola" for "holaaaa", "good" for "gooood"."""
    shortened = {}
    for word in tokens.words[tokens.kinds == WORD]:
        if _LAUGH.fullmatch(word):
            shortened[word] = word[:4]
        elif _RUN.search(word) and not _ROMAN_NUMERAL.fullmatch(word):
            known = word_frequencies(language, rare=True)
            zipf, short = max(
                ((known.get(fold(form), 0), form) for form in _short_forms(word)),
                key=lambda scored: scored[0],
            )
            maybe_initials = word.isupper() and (len(word) <= 4 or not zipf)
            if not maybe_initials and known.get(fold(word), 0) <= zipf:
                shortened[word] = short
    return shortened


def _short_forms(word: str) -> Iterator[str]:
    """The word with each run as one letter or as two, the shortest first."""
    parts = _RUN.split(word)
    choices = [(part, part * 2) if index % 2 else (part,) for index, part in enumerate(parts)]
    return map("".join, itertools.islice(itertools.product(*choices), 16))


def correct_spelling(tokens: Tokens, language: str, meant: frozenset[str]) -> dict[str, str]:
    """The correction of each misspelt word.

    A word is left alone if it is short, ever capitalised, in `meant`, used as a hashtag or a
    mention, frequent in the corpus or the language, an inflection of a rare word, or has two
    corrections about as likely as each other.
    """
    common = common_words(language)
    uses = pd.Series(tokens.totals()).groupby(tokens.keys, sort=False).sum().to_dict()
    tags = tokens.keys[(tokens.kinds == HASHTAG) | (tokens.kinds == MENTION)]
    capitalised = tokens.keys[tokens.words != [word.lower() for word in tokens.words]]
    protected = {*meant, *capitalised, *(tag[1:] for tag in tags)}
    plain = tokens.kinds == WORD
    corrections = {}
    for word, key in zip(tokens.words[plain], tokens.keys[plain], strict=True):
        if (
            MIN_LETTERS <= len(key) <= MAX_LETTERS
            and uses[key] > 0
            and key not in common
            and key not in protected
            and key.isalpha()
            and (word.isascii() or language != "en")
            and (correction := _correct(key, language))
            and uses[key] <= max(MAX_USES, uses.get(correction, 0) / USES_PER_SLIP)
            and not _is_inflection(key, language)
        ):
            corrections[word] = common[correction]
    return corrections


def _correct(word: str, language: str) -> str | None:
    known = word_frequencies(language, rare=True)
    # The dictionary holds common misspellings too, so a long entry is still tried, but only for
    # the slips that seldom turn one real word into another.
    candidates: set[str] = set()
    if word not in known or len(word) >= _LONG:
        candidates.update(_likely_slips(word, language))
    if word not in known and len(word) >= _LONG:
        candidates.update(_other_slips(word))
    found = sorted(((known[other], other) for other in candidates & known.keys()), reverse=True)
    if not found or found[0][0] < max(_COMMON, known.get(word, 0) + _GAP):
        return None
    return None if len(found) > 1 and found[1][0] > found[0][0] - 1 else found[0][1]


def _is_inflection(word: str, language: str) -> bool:
    """Whether the word's plain form is in the dictionary, and is no slip itself."""
    known = word_frequencies(language, rare=True)
    stems = [
        word.removesuffix(ending) + plain
        for ending, plain in _pairs(_INFLECTIONS[language])
        if word.endswith(ending) and not word.endswith("ss")
    ]
    return any(stem in known and not _correct(stem, language) for stem in stems)


def _likely_slips(word: str, language: str) -> Iterator[str]:
    """Two letters swapped, a letter doubled or not, or letters that sound the same."""
    for at in range(1, len(word)):
        yield word[:at] + word[at - 1] + word[at:]
        if word[at] == word[at - 1]:
            yield word[:at] + word[at + 1 :]
        if at > 1:
            yield word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
    for typed, sound in _pairs(_SOUND_ALIKE[language]):
        if typed in word:
            for match in re.finditer(typed, word):
                yield word[: match.start()] + sound + word[match.end() :]


def _other_slips(word: str) -> Iterator[str]:
    """A letter too many or too few, away from the ends, where prefixes and inflections differ."""
    for at in range(2, len(word) - 2):
        start, end = word[:at], word[at:]
        yield start + end[1:]
        for letter in "abcdefghijklmnñopqrstuvwxyz":
            yield start + letter + end


def _pairs(rules: str) -> list[list[str]]:
    return [rule.split(":") for rule in rules.split()]
