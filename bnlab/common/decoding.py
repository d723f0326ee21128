"""Turning a file's bytes into text."""

from pathlib import Path
from typing import TextIO

import chardet

# Left to choose among every code page, a detector reads the ñ of a short file as Polish ń.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_BLOCK = 100_000


def open_text(path: Path) -> TextIO:
    """Open a file in UTF-8, UTF-16 or Latin-1 (Windows-1252). Every line end reads as a newline."""
    with path.open("rb") as file:
        # The first block that is not plain ASCII decides, so a large file is never held whole.
        blocks = iter(lambda: file.read(_BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        sample += file.read(_BLOCK)  # The block may end inside its only accented letter.
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    return path.open(encoding=encoding or "utf-8")


def read_text(path: Path) -> str:
    """The whole of a text file."""
    with open_text(path) as file:
        return file.read()
