"""Posts in JSON: plain records, Twitter's API in both versions, and the tools that store it."""

import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from bnlab.common.columns import column_key
from bnlab.common.decoding import read_text
from bnlab.common.errors import BnlabError
from bnlab.common.tables import json_records, json_values

Record = dict[str, Any]

ARCHIVE_TWEETS = re.compile(r"tweets?(-part\d+)?\.js")
_BATCH = 20_000
_key = cache(column_key)


def read_json_posts(path: Path, wanted: Collection[str], texts: Collection[str]) -> pd.DataFrame:
    """A row for each post, with a field such as user.screen_name as a column of that name.

    Only the fields with a key in `wanted` are kept, since a tweet carries a hundred others.
    `texts` are the keys that may hold the text.
    """
    posts = _archive_posts(path) if path.suffix.lower() == ".js" else _posts(path, texts)
    first = list(islice(posts, 1))
    rows = (_flat(post, wanted) for post in posts)
    batches = [pd.DataFrame([_flat(post, None) for post in first], dtype="str")]
    while batch := list(islice(rows, _BATCH)):
        batches.append(pd.DataFrame(batch, dtype="str"))
    return pd.concat(batches, ignore_index=True)


def is_users_file(path: Path) -> bool:
    """academictwitteR keeps the authors of data_1.json in users_1.json."""
    twin = path.with_name(path.name.replace("users_", "data_", 1))
    return path.name.startswith("users_") and twin.exists()


def _flat(record: Record, wanted: Collection[str] | None) -> dict[str, str]:
    fields = [(name, value) for name, value in record.items()]
    fields += [
        (f"{name}.{inner}", value)
        for name, part in record.items()
        if isinstance(part, dict)
        for inner, value in part.items()
    ]
    return {
        # JSON can hold half of an emoji, where a tool cut a text short.
        name: str(value).encode("utf-8", "replace").decode()
        for name, value in fields
        if (wanted is None or _key(name) in wanted) and isinstance(value, str | int | float)
    }


def _posts(path: Path, texts: Collection[str]) -> Iterator[Record]:
    users_file = path.with_name(path.name.replace("data_", "users_", 1))
    beside = next(json_values(users_file)) if is_users_file(users_file) else {}
    for value in json_values(path):
        includes = beside
        if not isinstance(value, dict):
            records = json_records(value)
        elif any(_key(name) in texts and isinstance(part, str) for name, part in value.items()):
            records = [value]
        elif "data" in value and value.keys() & {"includes", "meta", "__twarc", "matching_rules"}:
            includes = value.get("includes", {})
            records = value["data"] if isinstance(value["data"], list) else [value["data"]]
        elif value.keys() <= {"meta", "errors", "__twarc"}:  # A page with no results.
            records = []
        else:
            records = json_records(value)
        users, tweets = (
            {part["id"]: part for part in includes.get(kind, [])} for kind in ("users", "tweets")
        )
        for record in records:
            yield _complete(record if isinstance(record, dict) else {"text": record}, users, tweets)


def _complete(post: Record, users: dict[str, Record], tweets: dict[str, Record]) -> Record:
    """The post with its author, and with the whole of the text that a retweet cuts short."""
    post = post["tweet"] if isinstance(post.get("tweet"), dict) else post
    if users and post.get("author_id") in users:
        post["author"] = users[post["author_id"]]
    original = post.get("retweeted_status")
    for reference in post.get("referenced_tweets") or []:
        if isinstance(reference, dict) and reference.get("type") == "retweeted":
            original = tweets.get(reference.get("id", ""), reference)
    if original and isinstance(original, dict):
        post["is_retweet"] = True
        prefix = re.match(r"RT @\w+: ", _whole_text(post))
        if prefix and _whole_text(original):
            post["full_text"] = prefix[0] + _whole_text(original)
    return post


def _whole_text(tweet: Record) -> str:
    longer = tweet.get("note_tweet") or tweet.get("extended_tweet") or tweet
    return longer.get("full_text") or longer.get("text") or ""


def _archive_posts(path: Path) -> Iterator[Record]:
    """An archive's tweets name no author: account.js, beside them, does."""
    account_file = path.with_name("account.js")
    account = _archive_list(account_file)[0]["account"] if account_file.exists() else {}
    for entry in _archive_list(path):
        yield _complete(entry, {}, {}) | {"username": account.get("username")}


def _archive_list(path: Path) -> list[Record]:
    variable, _, value = read_text(path).partition("=")
    if not variable.strip().startswith(("window.YTD.", "Grailbird.")):
        raise BnlabError("it is not from a Twitter/X archive, whose files start with window.YTD.")
    return json.loads(value.rstrip().removesuffix(";"))
