"""From votes and texts to each group's posts. Every stage is a function of data and settings."""

import datetime
import re

import pandas as pd

from bnlab.analysis.group import Group
from bnlab.common.errors import BnlabError
from bnlab.study.join import find_member
from bnlab.study.settings import NominateSettings, TextSettings, WordSettings
from bnlab.text.counts import WordCounts
from bnlab.text.vocabulary import Vocabulary
from bnlab.votes.nominate import WNominate
from bnlab.votes.read import RollCalls

ALL_POSTS = "all posts"
MIN_POSTS = 30
MAX_GROUPS = 30
MAX_CLASSES = 30

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|[•●▪]")


def fit_positions(roll_calls: RollCalls, settings: NominateSettings) -> WNominate:
    """W-NOMINATE. In a study, `right` may be a member's id, name or handle."""
    model = WNominate(**settings.model_dump())
    if settings.right is not None:
        model.right = find_member(settings.right, roll_calls.members)
    return model.fit(roll_calls.votes)


def split_sentences(posts: pd.DataFrame) -> pd.DataFrame:
    """A row for each sentence. A lone line break is layout, as in text taken from a PDF."""
    sentences = [
        [" ".join(part.split()) for part in _SENTENCE_END.split(text) if part.strip()]
        for text in posts["text"].fillna("")
    ]
    return posts.assign(text=sentences).explode("text", ignore_index=True).dropna(subset="text")


def group_authors(pairs: pd.DataFrame, members: pd.DataFrame, blocs: pd.Series) -> pd.DataFrame:
    """Columns account, author and group: a row for each bloc that an account speaks for.

    The author is the member, so two accounts of one member are one author. An account that stands
    for several members, such as a shared programme, is one author under its own name.
    """
    names = members["name"].where(
        ~members["name"].duplicated(keep=False), members["name"] + " (" + members.index + ")"
    )
    shared = pairs["author"].duplicated(keep=False)
    table = pd.DataFrame(
        {
            "account": pairs["author"],
            "author": pairs["author"].where(shared, pairs["member"].map(names)),
            "group": blocs.reindex(pairs["member"]).array,
        }
    )
    return table.dropna(subset="group").drop_duplicates(ignore_index=True)


def select_posts(
    posts: pd.DataFrame, settings: TextSettings, accounts: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.Series]:
    """The posts that belong in the study, and how many were left out for each reason."""
    wanted = {}
    if settings.start or settings.end:
        if "time" not in posts:
            raise BnlabError("texts.start and texts.end need texts with a date. Remove them.")
        clock = posts["time"].dt.tz_localize(None)
        wanted["no readable date"] = clock.notna()
        if settings.start:
            wanted["before the start date"] = clock >= pd.Timestamp(settings.start)
        if settings.end:
            wanted["after the end date"] = clock < pd.Timestamp(
                settings.end + datetime.timedelta(1)
            )
    if accounts is not None:
        wanted["author is in no bloc"] = posts["author"].isin(accounts["account"])
    for column in ("group", "label"):
        if column in posts:
            wanted[f"no {column}"] = posts[column].notna()

    kept, left_out = pd.Series(True, posts.index), {}
    for reason, rows in wanted.items():
        left_out[reason] = int((kept & ~rows).sum())
        kept &= rows
    counts = pd.Series(left_out, name="posts", dtype=int).rename_axis("reason")
    if not kept.any():
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in counts.items() if count)
        raise BnlabError(
            f"No post is left to study ({reasons}). "
            "Check the dates in [texts], or give a table of links from authors to members."
        )
    return posts[kept].reset_index(drop=True), counts[counts > 0]


def own_labels(labels: pd.Series, names: dict[str, str]) -> pd.Series:
    """The user's label column as classes, with the values in `names` renamed."""
    classes = labels.astype(str).replace(names).astype("category")
    _check_few(classes, MAX_CLASSES, "label")
    return classes


def assign_groups(posts: pd.DataFrame, accounts: pd.DataFrame | None) -> pd.DataFrame:
    """The posts, group by group, with their `group` and their `row` in the corpus."""
    posts = posts.reset_index(drop=True).reset_index(names="row")
    if accounts is not None:
        posts = posts.rename(columns={"author": "account"}).merge(accounts, on="account")
    else:
        groups = posts["group"] if "group" in posts else pd.Series(ALL_POSTS, posts.index)
        _check_few(groups, MAX_GROUPS, "group")
        posts = posts.assign(group=groups.astype(str).astype("category"))
    return posts.sort_values(["group", "row"], ignore_index=True)


def _check_few(values: pd.Series, limit: int, key: str) -> None:
    if values.nunique() > limit:
        raise BnlabError(
            f"texts.{key} names a column with {values.nunique():,} different values, "
            f"and the limit is {limit}. Name another column, or merge its values."
        )


def make_groups(
    posts: pd.DataFrame, counts: WordCounts, words: WordSettings, language: str
) -> tuple[dict[str, Group], dict[str, str]]:
    """The groups that a model can learn from, and the reason why each other one is left out."""
    names = list(posts["group"].cat.categories)
    sizes = words.size * len(names) if len(words.size) == 1 else words.size
    if len(sizes) != len(names):
        raise BnlabError(
            f"words.size lists {len(sizes)} sizes for {len(names)} groups. Give one, or one each."
        )
    groups, left_out = {}, {}
    for code, (name, size) in enumerate(zip(names, sizes, strict=True)):
        # A slice shares the texts, where a mask would copy them.
        start, end = posts["group"].cat.codes.searchsorted([code, code + 1])
        own = posts.iloc[start:end].reset_index(drop=True)
        own["label"] = own["label"].cat.remove_unused_categories()
        own_counts = counts[own["row"].to_numpy()]
        class_sizes = own["label"].value_counts()
        if len(own) < MIN_POSTS:
            left_out[name] = f"it has {len(own)} posts, and a model needs at least {MIN_POSTS}"
        elif len(own) - class_sizes.iloc[0] < MIN_POSTS / 3:
            left_out[name] = (
                f"{class_sizes.iloc[0]:,} of its {len(own):,} posts are “{class_sizes.index[0]}”, "
                "which leaves a model too few of another class to learn from"
            )
        elif (own_counts.matrix.sum(axis=0) > 0).sum() < 2:
            left_out[name] = "its posts hold fewer than two different words after cleaning"
        else:
            vocabulary = Vocabulary(
                size, keep_words=words.keep, rank=words.rank, weighting=words.weighting
            )
            groups[name] = Group(name, own, own_counts, vocabulary, language)
    return groups, left_out
