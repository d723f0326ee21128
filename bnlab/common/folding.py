"""Matching words and names whatever their case and accents."""

import re
import unicodedata

# Every Latin, Greek and Cyrillic accent but the tilde of ñ, which makes a letter of its own.
_ACCENTS = re.compile("[\u0300-\u0302\u0304-\u036f]|(?<!n)\u0303")


def fold(text: str) -> str:
    """Return `text` in lower case and without accents: "Educación" is "educacion", "AÑO" "año"."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))
