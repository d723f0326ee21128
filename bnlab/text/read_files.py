"""Which files hold texts, and each file as a table."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd

from bnlab.common.columns import column_key, counted, listing
from bnlab.common.decoding import read_text
from bnlab.common.errors import BnlabError
from bnlab.common.tables import JSON_SUFFIXES, TABLE_SUFFIXES, read_table, reading_file
from bnlab.text.read_tweets import ARCHIVE_TWEETS, is_users_file, read_json_posts

_DOCUMENTS = (".txt", ".md")
_SUFFIXES = (*TABLE_SUFFIXES, *JSON_SUFFIXES, *_DOCUMENTS, ".review")
_REVIEW = re.compile(r"<review_text>(.*?)</review_text>", re.DOTALL)


def list_files(sources: Iterable[str | Path], notes: list[str]) -> list[Path]:
    """The files that were named, and those in the folders that can hold texts."""
    files = []
    for path in (Path(source).expanduser() for source in sources):
        files += _files_under(path, notes) if path.is_dir() else [path]
    return [file for file in files if not is_users_file(file)] or files


def _files_under(folder: Path, notes: list[str]) -> list[Path]:
    everything = [
        file
        for file in sorted(folder.rglob("*"), key=Path.as_posix)
        if file.is_file()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(folder).parts
        )
    ]
    # The rest of a Twitter archive is private messages, likes and media.
    archives = tuple(
        file.parent.parent if file.parent.name == "data" and file.parent != folder else file.parent
        for file in everything
        if ARCHIVE_TWEETS.fullmatch(file.name)
    )
    files: list[Path] = []
    skipped: list[Path] = []
    for file in everything:
        if ARCHIVE_TWEETS.fullmatch(file.name):
            files.append(file)
        elif not any(map(file.is_relative_to, archives)):
            readable = file.suffix.lower() in _SUFFIXES and file.stem.lower() != "readme"
            (files if readable else skipped).append(file)
    if not files:
        raise BnlabError(
            f"The folder {folder} has no file of texts. bnlab reads {', '.join(_SUFFIXES)}."
        )
    if skipped:
        names = listing((file.name for file in skipped), 5)
        notes.append(f"Skipped {counted(len(skipped), 'file')} of another kind: {names}.")
    return files


def read_file(
    path: Path, alone: bool, wanted: Collection[str], texts: Collection[str], notes: list[str]
) -> pd.DataFrame:
    """One file as a table. Plain text is a post a line if it is `alone`, and else one document.

    `wanted` are the keys of the columns that may be used; `texts` of those that may be the text.
    """
    suffix = path.suffix.lower()
    if suffix in (*JSON_SUFFIXES, ".js", ".review", *_DOCUMENTS):
        with reading_file(path) as path:
            if suffix not in (".review", *_DOCUMENTS):
                return read_json_posts(path, wanted, texts)
            content = read_text(path)
        if suffix == ".review":
            # Blitzer's reviews are not well-formed XML. The file's name is their label.
            return pd.DataFrame({"text": _REVIEW.findall(content), "label": path.stem})
        lines = [line for line in content.split("\n") if line.strip()]
        if not _is_table(lines, texts, alone):
            if alone:
                notes.append("Each line is one text.")
                return pd.DataFrame({"text": lines})
            return pd.DataFrame({"text": [content], "author": path.stem})
    return _with_headings(read_table(path, notes), texts)


def _is_table(lines: list[str], texts: Collection[str], alone: bool) -> bool:
    """Excel saves tables as .txt too. Among documents, only tabs show one."""
    for number, line in enumerate(lines[:5]):
        cells = re.split("[\t,;|]" if alone else "\t", line)
        heads_a_text = any(column_key(cell) in texts for cell in cells)
        if heads_a_text and len(line.split()) <= 3 * len(cells):
            return len(cells) > 1 or (alone and number == 0)
    return alone and bool(lines) and all("\t" in line.strip() for line in lines)


def _with_headings(table: pd.DataFrame, texts: Collection[str]) -> pd.DataFrame:
    """Name the columns of label<TAB>text or text<TAB>label, whose first row is no header."""
    if table.shape[1] != 2 or any(column_key(name) in texts for name in table):
        return table
    for label, text in (table.columns, table.columns[::-1]):
        is_label = re.fullmatch(r"[-+]?\d", label) or table[label].eq(label).any()
        if is_label and len(label) < len(text) and table[label].nunique() <= 30:
            first_row = pd.DataFrame({"text": [text], "label": [label]})
            rest = table.rename(columns={text: "text", label: "label"})
            return pd.concat([first_row, rest], ignore_index=True)
    return table
