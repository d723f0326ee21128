"""Repeated letters and typing slips. A wrong correction is worse than none, so both are timid."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from bnlab.common.folding import fold
from bnlab.text.languages import word_frequencies
from bnlab.text.tokens import HASHTAG, MENTION, WORD, Tokens

MIN_LETTERS, MAX_LETTERS = 5, 24
# A word that the corpus uses more often than this is meant, whatever the dictionary says.
MAX_USES = 3
# On the Zipf scale, where 3 is once in a million words and each step is tenfold.
_COMMON = 3.5
_RARE = 3.0
_GAP = 2.3

_RUN = re.compile(r"(.)\1{2,}", re.IGNORECASE)
_LAUGH = re.compile(r"^([jh][aeiou])\1{2,}[jh]?$", re.IGNORECASE)
_ROMAN_OR_INITIALS = re.compile(r"[IVXLCDM]+|(.)\1\1")
_SOUND_ALIKE = {
    "es": "b:v v:b s:c c:s s:z z:s z:c g:j j:g y:ll ll:y n:ñ ni:ñ nb:mb np:mp x:s s:x k:qu k:c",
    "en": "a:e e:a a:i i:a e:i i:e s:c c:s",
}


def shorten_runs(tokens: Tokens, language: str) -> dict[str, str]:
    """The short form of each stretched word: "hola" for "holaaaa", "good" for "gooood"."""
    shortened = {}
    for word in tokens.words[tokens.kinds == WORD]:
        if _LAUGH.match(word):
            shortened[word] = word[:4]
        elif _RUN.search(word) and not _ROMAN_OR_INITIALS.fullmatch(word):
            known = word_frequencies(language)
            shortened[word] = max(_short_forms(word), key=lambda form: known.get(fold(form), 0))
    return {word: short for word, short in shortened.items() if short != word}


def _short_forms(word: str) -> Iterator[str]:
    """The word with each run as one letter or as two, and then as it is ("Schifffahrt")."""
    parts = _RUN.split(word)
    choices = [(part, part * 2) if index % 2 else (part,) for index, part in enumerate(parts)]
    yield from map("".join, itertools.islice(itertools.product(*choices), 16))


def correct_spelling(tokens: Tokens, language: str, meant: frozenset[str]) -> dict[str, str]:
    """The correction of each misspelt word.

    A word is left alone if it is short, ever capitalised, in `meant`, used as a hashtag or a
    mention, frequent in the corpus, or has two corrections about as likely as each other.
    """
    known = word_frequencies(language)
    uses: Counter[str] = Counter()
    protected = set(meant)
    for word, key, kind, total in zip(
        tokens.words, tokens.keys, tokens.kinds.tolist(), tokens.totals().tolist(), strict=True
    ):
        uses[key] += total
        if kind in (HASHTAG, MENTION):
            protected.add(key[1:])
        elif kind != WORD or not word.islower():
            protected.add(key)
    corrections = {}
    for word, key in zip(tokens.words, tokens.keys, strict=True):
        if (
            0 < uses[key] <= MAX_USES
            and MIN_LETTERS <= len(key) <= MAX_LETTERS
            and key not in protected
            and key.isalpha()
            and known.get(key, 0) < _RARE
            and (correction := _correct(key, known, language))
        ):
            corrections[word] = correction
    return corrections


def _correct(word: str, known: dict[str, float], language: str) -> str | None:
    candidates = set(_likely_slips(word, language))
    # The dictionary holds common misspellings too, so an entry is no proof of a real word. But
    # only a word that it lacks is tried with a letter more or less.
    if word not in known:
        candidates.update(_other_slips(word))
    found = sorted(((known[other], other) for other in candidates & known.keys()), reverse=True)
    if not found or found[0][0] < max(_COMMON, known.get(word, 0) + _GAP):
        return None
    return None if len(found) > 1 and found[1][0] > found[0][0] - 1 else found[0][1]


def _likely_slips(word: str, language: str) -> Iterator[str]:
    """Two letters swapped, a letter doubled or not, or a letter that sounds the same."""
    for at in range(1, len(word)):
        yield word[:at] + word[at - 1] + word[at:]
        if word[at] == word[at - 1]:
            yield word[:at] + word[at + 1 :]
        if at > 1:
            yield word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
    for pair in _SOUND_ALIKE.get(language, "").split():
        typed, sound = pair.split(":")
        for match in re.finditer(typed, word):
            yield word[: match.start()] + sound + word[match.end() :]


def _other_slips(word: str) -> Iterator[str]:
    """A letter too many or too few, away from the ends, where prefixes and inflections differ."""
    for at in range(2, len(word) - 2):
        yield word[:at] + word[at + 1 :]
        for letter in "abcdefghijklmnñopqrstuvwxyz":
            yield word[:at] + letter + word[at:]
