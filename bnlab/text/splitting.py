"""Splitting texts into links, hashtags, mentions, numbers, words and symbols."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex

from bnlab.common.errors import BnlabError
from bnlab.common.memory import release_memory
from bnlab.common.tasks import run_tasks
from bnlab.text.tokens import LINK, WORD, Tokens, strings

MAX_POST_CHARACTERS = 10_000_000
CHUNK_CHARACTERS = 12_000_000
ANY_LINK = "https://"

# Group n + 1 matches kind n of tokens.py. Every repeat that can fail is bounded, so the time is
# linear. The ordinal signs are letters to Unicode, but "Nº" is not "no". What HTML, Python or R
# left escaped in a scraped text is one symbol, and not the word "amp" or "xa".
_TOKEN = regex.compile(
    r"""
      ( (?i:https?:/|www\.)\S*
      | (?=[\w+-]{1,64}+[.@])(?:[\w.+-]{1,64}+@)?[\w-]{1,63}+(?:\.[\w-]{1,63}){0,3}
        \.(?:(?:com|org|net|gov|gob|edu|info|cl|mx|ar|uk)\b|[a-z]{2}(?=/\w))(?:/\S*)? )
    | ( [#＃]\w+ )
    | ( [@＠]\w+ )
    | ( \p{N}+(?:[.,:]\p{N}+)*(?:\p{L}{1,3}\b)? )
    | ( (?:\p{Lu}{1,2}\.){1,8}\p{Lu}{1,2}\b
      | (?:O['’´])?[\p{L}--[ºªℹ]][\p{L}\p{M}\xad--[ºªℹ\ufe0f]]*
        (?:@s\b|['’´](?i:s|t|d|m|re|ve|ll)\b)? )
    | ( &(?:amp|lt|gt|quot|nbsp|\#\d{1,6});
      | \\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8}|[nrt]) | <U\+[0-9A-F]{4,8}>
      | (?![\s\p{C}])\X )
    """,
    regex.VERBOSE | regex.VERSION1,
)
_LETTERS = re.compile("[A-Za-zÀ-ÖØ-öø-ÿ]+")  # a word that is plain as it stands
_PLAIN = str.maketrans({"’": "'", "´": "'", "@": "o", ".": None, "\xad": None})
_SURROGATE = regex.compile(r"\p{Cs}")


def as_texts(texts: Iterable[object]) -> pd.Series:
    """Any column of texts as Arrow strings, with "" for a missing one. A Series keeps its index."""
    is_table = getattr(texts, "ndim", 1) != 1
    if is_table or isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise BnlabError(
            f"Expected a list or a column of texts, not a {type(texts).__name__}. "
            'Give ["one text"], or posts["text"].'
        )
    series = texts if isinstance(texts, pd.Series) else pd.Series(list(texts), dtype=object)
    if getattr(series.dtype, "storage", None) != "pyarrow":
        # Arrow refuses half an emoji, which a truncated post can end in.
        series = series.astype(object).map(
            lambda text: _SURROGATE.sub(" ", str(text)), na_action="ignore"
        )
    series = series.astype("string[pyarrow]")
    return series.fillna("") if series.hasnans else series


def split_texts(texts: Iterable[object], *, keep_links: bool = False) -> Tokens:
    """Every token of every text, in order and as spelt. Nothing is removed.

    Links are nearly all different, so each becomes ANY_LINK unless `keep_links`.
    """
    series = as_texts(texts)
    lengths = series.str.len().to_numpy(np.int64)
    if lengths.max(initial=0) > MAX_POST_CHARACTERS:
        raise BnlabError(
            f"Text number {lengths.argmax() + 1:,} has {lengths.max():,} characters, and the limit "
            f"is {MAX_POST_CHARACTERS:,}. Split it into shorter texts."
        )
    breaks = np.flatnonzero(np.diff(lengths.cumsum() // CHUNK_CHARACTERS)) + 1
    bounds = zip([0, *breaks], [*breaks, len(series)], strict=True)
    tasks = [(series.iloc[start:stop], keep_links) for start, stop in bounds]
    tokens = _concatenate(run_tasks(_split_chunk, tasks, "Splitting posts into words"))
    if len(tasks) > 1:
        release_memory()
    return tokens


def find_tokens(text: str) -> Iterator[tuple[str, int, tuple[int, int]]]:
    """Each token of a text, with its kind and its span."""
    for match in _TOKEN.finditer(text):
        token, kind = match[0], match.lastindex - 1
        yield _plain_word(token) if kind == WORD else token, kind, match.span()


def _plain_word(word: str) -> str:
    """One way to write a word: "EE.UU" is "EEUU", "niñ@s" "niños" and "Chile’s" "Chile"."""
    if _LETTERS.fullmatch(word):
        return word
    word = unicodedata.normalize("NFKC", word.translate(_PLAIN))
    return word.removesuffix("'s").removesuffix("'S")


def _split_chunk(texts: pd.Series, keep_links: bool) -> Tokens:
    # Arrow splits at spaces. Only the distinct pieces, a few in a hundred, meet the slow pattern.
    pieces = pc.utf8_split_whitespace(pa.table({"text": texts})["text"].combine_chunks())
    distinct = pieces.values.dictionary_encode()
    words, kinds, ends = [], [], [0]
    for piece in distinct.dictionary.to_pylist():
        for word, kind in _split_piece(piece, keep_links):
            words.append(word)
            kinds.append(kind)
        ends.append(len(words))
    numbers = np.arange(len(words), dtype=np.int32)
    ids = pa.ListArray.from_arrays(pa.array(ends, pa.int32()), numbers).take(distinct.indices)
    starts = ids.offsets.to_numpy()[pieces.offsets.to_numpy()].astype(np.int64)
    tokens = Tokens(strings(words), np.array(kinds, np.int8), ids.values.to_numpy(), starts)
    return tokens.renamed(tokens.words)


def _split_piece(piece: str, keep_links: bool) -> list[tuple[str, int]]:
    if _LETTERS.fullmatch(piece):
        return [(piece, WORD)]
    if piece.startswith(ANY_LINK) and not keep_links:
        return [(ANY_LINK, LINK)]
    return [
        (ANY_LINK if kind == LINK and not keep_links else token, kind)
        for token, kind, _ in find_tokens(piece)
    ]


def _concatenate(chunks: list[Tokens]) -> Tokens:
    codes, words = pd.factorize(np.concatenate([chunk.words for chunk in chunks]))
    kinds = np.empty(len(words), np.int8)
    kinds[codes] = np.concatenate([chunk.kinds for chunk in chunks])
    starts = np.concatenate([[0], *(np.diff(chunk.starts) for chunk in chunks)]).cumsum()
    ids, word, token = np.empty(starts[-1], np.int32), 0, 0
    for chunk in chunks:
        ids[token : token + len(chunk.ids)] = codes[word:][chunk.ids]
        word, token = word + len(chunk.words), token + len(chunk.ids)
    return Tokens(words, kinds, ids, starts)
