"""Reading posts and documents from the files that users have."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bnlab.common.columns import (
    as_names,
    column_key,
    column_keys,
    columns_called,
    composed,
    counted,
    find_column,
    in_one_spelling,
    listing,
)
from bnlab.common.dates import DateOrder, parse_times
from bnlab.common.errors import BnlabError
from bnlab.common.tables import Source, read_table
from bnlab.text.read_files import list_files, read_file

MAX_POSTS = 10_000_000

_FULL_TEXTS = column_keys(
    "note_tweet.text extended_tweet.full_text full_text texto_completo raw_content"
)
# For each column of the result, the names that collection tools give it, the best first.
_USUAL = {
    "text": _FULL_TEXTS
    + column_keys(
        "text texto tweet_text tweet tweets tuit content contenido message mensaje body post_text "
        "post publicacion record.text status_text review_text review comment comentario speech "
        "discurso intervencion sentence caption document documento"
    ),
    "author": column_keys(
        "screen_name user.screen_name author.username user.username username author.handle handle "
        "twitter_handle author.screen_name nombre_usuario nombre_de_usuario usuario cuenta "
        "from_user author autor autora user account account.acct speaker orador member legislator "
        "legislador diputado senador convencional author_id user_id user.id_str user.id account_id "
        "id_usuario member_id legislator_id icpsr author_name page_name name nombre"
    ),
    "time": column_keys(
        "created_at creado_en tweet_created_at datetime date_time fecha_hora fecha_y_hora "
        "timestamp created created_time created_utc post_created published_at published posted_at "
        "record.created_at fecha_creacion fecha_de_creacion fecha_publicacion fecha_de_publicacion "
        "date fecha time"
    ),
    "id": column_keys("id_str tweet_id status_id post_id id_tweet id doc_id"),
    "retweet": column_keys("is_retweet es_retweet es_retuit retweet"),
    "group": (),
    "label": (),
}
_RETWEET_OF = column_keys("retweeted_status.id referenced_tweets.retweeted.id retweet_id")
_ENTITY = r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});"


@dataclass(frozen=True)
class Texts:
    """Posts, and how they were read."""

    posts: pd.DataFrame  # text; where known author, time, id, retweet; where named group, label
    reading: list[str]  # what was understood, in sentences


def read_texts(source: Source | Sequence[str | Path], **options: Any) -> pd.DataFrame:
    """Read posts: text and, where known, author, time and id. The options are `load_texts`'s."""
    return load_texts(source, **options).posts


def load_texts(
    source: Source | Sequence[str | Path],
    *,
    text: str | None = None,
    author: str | None = None,
    time: str | None = None,
    id: str | None = None,
    group: str | None = None,
    label: str | None = None,
    time_zone: str = "UTC",
    date_order: DateOrder | None = None,
) -> Texts:
    """Read a table, JSON, a Twitter export, a folder, a list of files, or a data frame.

    `text`, `author`, `time` and `id` name columns whose headings are not the usual ones. `group`
    and `label` are read only when named, since an export's own "label" may mean anything. "file"
    and "folder" stand for the name of each post's file and folder. Times are given in `time_zone`,
    which is also that of times that name none. `date_order` says how to read 01/02/2024.
    """
    chosen = {
        "text": text,
        "author": author,
        "time": time,
        "id": id,
        "group": group,
        "label": label,
    }
    notes: list[str] = []
    if not isinstance(source, Path | Sequence):
        posts, where = _pick_columns(read_table(source), chosen, notes), ""
    else:
        files = list_files([source] if isinstance(source, str | Path) else source, notes)
        alone = isinstance(source, str | Path) and not Path(source).expanduser().is_dir()
        posts = _read_files(files, alone, chosen, notes)
        where = f" from {counted(len(files), 'file')}"
    if posts.empty:
        raise BnlabError("There are no texts in what was given. Check the file.")
    _check_size(len(posts))

    # In slices, so that the steps' copies of a large corpus stay small.
    slices = (posts["text"].iloc[row : row + 100_000] for row in range(0, len(posts), 100_000))
    posts["text"] = pd.concat(map(_plain_text, slices))
    if (empty := posts["text"].eq("").sum()) == len(posts):
        raise BnlabError("Every text is empty. Check the file, or name its column in texts.text.")
    if empty:
        notes.append(f"The text is empty in {counted(empty, 'row')}.")
    for role in posts.columns.intersection(["author", "group", "label"]):
        posts[role] = in_one_spelling(posts[role])
    if "time" in posts:
        posts["time"] = _times(posts["time"], time_zone, date_order, notes)
    optional = posts.columns.intersection(["author", "time", "id"])
    posts = posts.drop(columns=[role for role in optional if posts[role].isna().all()])
    marked = posts["text"].str.startswith("RT @")
    if "retweet" in posts or marked.any():
        posts["retweet"] = marked | posts.get("retweet", marked).eq(True)
    posts = _without_rounded_ids(posts, notes)
    by = f" by {counted(posts['author'].nunique(), 'author')}" if "author" in posts else ""
    summary = f"Read {counted(len(posts), 'text')}{by}{where}."
    return Texts(
        posts[[name for name in _USUAL if name in posts]], [summary, *dict.fromkeys(notes)]
    )


def _check_size(posts: int) -> None:
    if posts > MAX_POSTS:
        raise BnlabError(f"There are over {MAX_POSTS:,} texts, which is the limit. Give fewer.")


def _read_files(
    files: list[Path], alone: bool, chosen: dict[str, str | None], notes: list[str]
) -> pd.DataFrame:
    named = [column_key(name) for name in chosen.values() if name]
    wanted = {*named, *_RETWEET_OF, *(key for keys in _USUAL.values() for key in keys)}
    texts = {column_key(chosen["text"])} if chosen["text"] else set(_USUAL["text"])
    parts, total = [], 0
    for file in files:
        table = read_file(file, alone, wanted, texts, notes)
        if table.empty:
            notes.append(f"{file.name} holds no texts.")
            continue
        for column, value in (("file", file.stem), ("folder", file.absolute().parent.name)):
            if column in named and not columns_called(table, [column]):
                table[column] = value
        try:
            parts.append(_pick_columns(table, chosen, notes))
        except BnlabError as error:
            raise BnlabError(f"{file.name}: {error}") from None
        total += len(table)
        _check_size(total)
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _pick_columns(
    table: pd.DataFrame, chosen: dict[str, str | None], notes: list[str]
) -> pd.DataFrame:
    found = {
        role: column
        for role, usual in _USUAL.items()
        if (column := find_column(table, usual, chosen.get(role), f"texts.{role}")) is not None
    }
    if "text" not in found:
        raise BnlabError(
            f"None of the columns {listing(table.columns)} is known to hold the text. "
            "Name it in texts.text."
        )
    notes.append(f"Columns: {', '.join(f'{role} from {name!r}' for role, name in found.items())}.")
    readers = {"text": _text, "author": _author, "time": _date_and_time, "retweet": _is_retweet}
    posts = {
        role: readers[role](table, name) if role in readers else as_names(table[name])
        for role, name in found.items()
    }
    if "retweet" not in posts and (original := find_column(table, _RETWEET_OF)):
        posts["retweet"] = as_names(table[original]).notna()
    return pd.DataFrame(posts)


def _text(table: pd.DataFrame, column: str) -> pd.Series:
    """Tools fill in a full text only where the other is cut short."""
    text = table[column].astype("str")
    if column_key(column) in _FULL_TEXTS:
        for shorter in columns_called(table, _USUAL["text"]):
            text = text.mask(text.isin(["", "NA"])).fillna(table[shorter].astype("str"))
    return text


def _author(table: pd.DataFrame, column: str) -> pd.Series:
    surname = find_column(table, column_keys("surname last_name apellido apellidos"))
    if surname and column_key(column) in ("name", "nombre"):
        return as_names(
            as_names(table[column]).str.cat(as_names(table[surname]), sep=" ", na_rep="")
        )
    return as_names(table[column])


def _date_and_time(table: pd.DataFrame, column: str) -> pd.Series:
    clock = find_column(table, ("time", "hora", "hour"))
    if clock in (None, column):
        return table[column]
    days, hours = as_names(table[column]).str.removesuffix(" 00:00:00"), as_names(table[clock])
    apart = hours.str.match(r"\d\d?:\d\d") & ~days.str.contains(":")
    return days.mask(apart, days + " " + hours)


def _is_retweet(table: pd.DataFrame, column: str) -> pd.Series:
    yes = ["true", "verdadero", "yes", "sí", "si"]
    counts = column_key(column) == "retweet"  # Under this heading, 1 may be how many there were.
    return as_names(table[column]).str.lower().isin(yes if counts else [*yes, "1"])


def _plain_text(texts: pd.Series) -> pd.Series:
    texts = composed(texts.fillna("")).str.replace("\r\n", "\n").str.strip()
    escaped = texts.str.contains(_ENTITY)
    # Given the whole text, html.unescape would also turn the "&copy" of an address into ©.
    entity = re.compile(_ENTITY)
    decoded = [entity.sub(lambda found: html.unescape(found[0]), text) for text in texts[escaped]]
    texts[escaped] = decoded
    return texts


def _times(cells: pd.Series, zone: str, order: DateOrder | None, notes: list[str]) -> pd.Series:
    times = parse_times(cells, zone, order)
    unreadable = as_names(cells[times.isna()]).dropna()
    if times.count():
        notes.append(
            f"The dates run from {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d} ({zone})."
        )
    if times.hasnans:
        example = (
            f": {listing(unreadable[:1])} is not like 2021-12-31 18:30" if len(unreadable) else ""
        )
        notes.append(f"Kept {counted(times.isna().sum(), 'text')} with no readable date{example}.")
    return times


def _without_rounded_ids(posts: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A spreadsheet turns a long id into 1.51718E+18, and then different ids look the same."""
    for role in posts.columns.intersection(["author", "id"]):
        rounded = posts[role].str.fullmatch(r"\d([.,]\d+)?[eE]\+\d\d")
        if not rounded.any():
            continue
        cause = (
            f"The {role} {posts[role][rounded].iloc[0]!r} is a long id that lost its last digits"
        )
        if role == "author":
            raise BnlabError(
                f"{cause}. Export the ids as text, or name another column in texts.author."
            )
        notes.append(f"{cause}, so {counted(rounded.sum(), 'such id')} will not be used.")
        posts[role] = posts[role].mask(rounded)
    return posts
