"""Lists of positive and negative words."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from bnlab.common.bundled import DATA
from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold
from bnlab.text.languages import BUNDLED, bundled_words, language_code
from bnlab.text.word_lists import Rows, frame_rows, read_rows, word_key

Entries = list[tuple[str, int]]

_SIGNS = {
    **dict.fromkeys(["positive", "positivo", "positiva", "positif", "pos", "p", "+"], 1),
    **dict.fromkeys(["negative", "negativo", "negativa", "negatif", "neg", "n", "-"], -1),
    **dict.fromkeys(["neutral", "neutro", "neutra", "neu", "both", "none", "na", "nan", ""], 0),
}
_SIDE = re.compile(r"(?<![a-z])(pos|neg)(?![a-z])|(pos)itiv|(neg)ativ")
_HEADERS = {"word", "words", "term", "palabra", "palabras", "score", "polarity", "sentiment"}
_SHAPES = (
    "Give a table of words with their polarity (positive or negative, or a number above or below "
    'zero), or two lists of words in files with "positive" and "negative" in their names.'
)


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Opinion words.

    Attributes
    ----------
    positive, negative : words without case or accents. No word is in both.
    name : where they came from.
    left_out : entries that are not counted: phrases, and words listed on both sides.
    """

    positive: frozenset[str]
    negative: frozenset[str]
    name: str
    left_out: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"Lexicon({len(self.positive):,} positive, {len(self.negative):,} negative)"

    def polarity(self, word: str) -> int:
        """1, -1 or 0 for a word in any case and accents."""
        key = word_key(word)
        return (key in self.positive) - (key in self.negative)


LexiconSource: TypeAlias = (
    Lexicon | str | Path | Sequence[str | Path] | Mapping | pd.Series | pd.DataFrame | None
)


def load_lexicon(source: LexiconSource = None, language: str = "es") -> Lexicon:
    """The bundled, model-written lexicon of `language`, or the one in `source`.

    `source` is any of:
    - a file or data frame of words with a polarity: positive or negative, or a signed number;
    - one with a column of positive words and a column of negative words;
    - two word lists with "pos" and "neg" in their names: a list of files, a folder or a zip;
    - a dict or Series from words to polarities, or `{"positive": [...], "negative": [...]}`.
    """
    if source is None:
        return _bundled(language_code(language))
    if isinstance(source, Lexicon):
        return source
    if isinstance(source, Mapping | pd.Series):
        return _build(_mapping_entries(dict(source)), "your lexicon")
    if isinstance(source, pd.DataFrame):
        return _build(_table_entries(frame_rows(source), "The lexicon"), "your lexicon")
    paths = [source] if isinstance(source, str | Path) else source
    files = [file for path in paths for file in read_rows(Path(path)).items()]
    entries = [entry for name, rows in files for entry in _file_entries(name, rows)]
    return _build(entries, " and ".join(name for name, _ in files) or "your lexicon")


@functools.cache
def _bundled(language: str) -> Lexicon:
    if language not in BUNDLED:
        raise BnlabError(
            f'bnlab has lexicons for Spanish ("es") and English ("en"), not for "{language}". '
            f"Give your own in labels.lexicon. {_SHAPES}"
        )
    entries = [
        (word, sign)
        for side, sign in (("positive", 1), ("negative", -1))
        for word in bundled_words(DATA / "lexicons" / language / f"{side}.txt")
    ]
    return _build(entries, f"bnlab's model-written {BUNDLED[language]} lexicon")


def _build(entries: Entries, name: str) -> Lexicon:
    positive = {word_key(word) for word, sign in entries if sign > 0} - {""}
    negative = {word_key(word) for word, sign in entries if sign < 0} - {""}
    phrases = {word for word in positive | negative if re.search(r"\s|\w-\w", word)}
    left_out = frozenset(phrases | (positive & negative))
    lexicon = Lexicon(
        frozenset(positive) - left_out, frozenset(negative) - left_out, name, left_out
    )
    for side in ("positive", "negative"):
        if not getattr(lexicon, side):
            raise BnlabError(f"There is no {side} word in {name}. {_SHAPES}")
    return lexicon


def _mapping_entries(mapping: Mapping[object, object]) -> Entries:
    rows = []
    for key, value in mapping.items():
        if isinstance(value, Iterable) and not isinstance(value, str):
            rows += [[str(word), str(key)] for word in value]
        else:
            rows.append([str(key), str(value)])
    return _table_entries([["word", "polarity"], *rows], "The lexicon")


def _file_entries(name: str, rows: Rows) -> Entries:
    side = _side(name)
    others = [cell for row in rows for cell in row[1:]]
    if side and not any(_sign(cell) == -side for cell in others):
        words = [row[0] for row in rows] + [cell for cell in others if _sign(cell) is None]
        return [(word, side) for word in words if fold(word) not in _HEADERS]
    return _table_entries(rows, name)


def _table_entries(rows: Rows, name: str) -> Entries:
    # A title above the header, or an empty row, has fewer than two cells.
    while rows and sum(map(bool, rows[0])) < 2:
        rows = rows[1:]
    columns = list(zip_longest(*rows, fillvalue=""))
    wordy = [column for column in columns if _mostly_words(column[1:])]
    if not wordy:
        raise BnlabError(f"{name} has no column of words beside a polarity. {_SHAPES}")
    sides = {_side(column[0]): column for column in columns}
    if 1 in sides and -1 in sides and sides[1] in wordy and sides[-1] in wordy:
        return [(word, sign) for sign in (1, -1) for word in sides[sign][1:]]
    if 1 in sides and -1 in sides and sides[1] not in wordy and sides[-1] not in wordy:
        scores = zip(wordy[0][1:], sides[1][1:], sides[-1][1:], strict=True)
        return [
            (word, _compare(_number(up) or 0, abs(_number(down) or 0))) for word, up, down in scores
        ]
    if len(columns) == 3 and set(columns[2][1:]) == {"0", "1"}:
        # The NRC lexicon's shape: word, emotion or polarity, and whether the word has it.
        flagged = [
            (word, _sign(kind) or 0)
            for word, kind, flag in zip(*columns, strict=True)
            if flag == "1"
        ]
        if {1, -1} <= {sign for _, sign in flagged}:
            return flagged
    for column in columns:
        signs = [_sign(cell) for cell in column]
        if column is not wordy[0] and 1 in signs and -1 in signs:
            if None in signs[1:]:
                odd = column[signs.index(None, 1)]
                raise BnlabError(f"{name} has the polarity {odd!r}, which is unknown. {_SHAPES}")
            return [(word, sign or 0) for word, sign in zip(wordy[0], signs, strict=True)]
    raise BnlabError(f"{name} has no column with both positive and negative polarities. {_SHAPES}")


def _mostly_words(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells[:1000] if cell]
    return 2 * sum(_sign(cell) is None for cell in filled) > len(filled)


def _side(name: str) -> int:
    """1 or -1 where the name of a file or column says that it holds one side only; otherwise 0."""
    found = {"".join(groups) for groups in _SIDE.findall(fold(name))}
    return ("pos" in found) - ("neg" in found)


def _sign(cell: str) -> int | None:
    number = _number(cell)
    return _SIGNS.get(fold(cell)) if number is None else _compare(number, 0)


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _compare(first: float, second: float) -> int:
    return (first > second) - (first < second)
