"""Reading roll calls from the files that users have."""

import datetime
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from bnlab.common.columns import as_names, column_key, counted, find_column, listing
from bnlab.common.dates import DateOrder, parse_times
from bnlab.common.errors import BnlabError
from bnlab.common.tables import R_SUFFIXES, Source, r_table, read_r, read_table, reading_file
from bnlab.votes.codes import given_meanings, known_meanings
from bnlab.votes.read_layouts import BALLOTS, DATES, VOTES, CodedVotes, Rows, check_size
from bnlab.votes.read_long import from_long
from bnlab.votes.read_members import DETAILS, add_details, describe, person_key
from bnlab.votes.read_rollcall import from_r_list, read_ord
from bnlab.votes.read_wide import from_wide

Codes = Iterable[object] | str | int
Day = datetime.date | str | None


@dataclass(frozen=True)
class RollCalls:
    """The votes of a chamber, and how they were read."""

    votes: pd.DataFrame  # members by ballots: 1 yea, 0 nay, NaN
    members: pd.DataFrame  # the same index; name, party where known, and any other details
    reading: list[str]  # what was understood, in sentences


def read_votes(source: Source, **options: Any) -> pd.DataFrame:
    """Read roll calls as members by ballots: 1 yea, 0 nay, NaN. The options are `load_votes`'s."""
    return load_votes(source, **options).votes


def load_votes(
    source: Source,
    *,
    members: Source | None = None,
    yea: Codes = (),
    nay: Codes = (),
    abstain: Codes = (),
    missing: Codes = (),
    abstentions: Literal["missing", "nay"] = "missing",
    start: Day = None,
    end: Day = None,
    dates: Source | None = None,
    date_order: DateOrder | None = None,
    member: str | None = None,
    ballot: str | None = None,
    vote: str | None = None,
    rows: Rows | None = None,
) -> RollCalls:
    """Read a wide or long table of votes, a Voteview or .ord file, or an R `rollcall`.

    `members` is a table of names, parties and other details. `yea`, `nay`, `abstain` and `missing`
    list codes that are not known. Abstentions are missing by default, since they take no side.
    `start` and `end` keep the ballots of those days and between; `dates` is a table of ballot and
    date, for votes that carry none. `member`, `ballot` and `vote` name columns, and `rows` says
    what the rows of a wide table are, where the headings do not tell.
    """
    if abstentions not in ("missing", "nay") or rows not in (None, "members", "ballots"):
        raise BnlabError('abstentions is "missing" or "nay", and rows is "members" or "ballots".')
    notes: list[str] = []
    given = given_meanings(yea=yea, nay=nay, abstain=abstain, missing=missing)
    coded = _read(source, notes)
    if isinstance(coded, pd.DataFrame):
        if not isinstance(source, pd.DataFrame):
            coded.index += 1  # People count a file's rows from one.
        coded = _arrange(coded, notes, given, member, ballot, vote, rows)
    votes = _decode(coded.codes, coded.meanings | given, abstentions, notes)
    if start or end:
        votes = _between(votes, _ballot_days(coded, dates, date_order), start, end, notes)
    votes, details = _merge_repeated_members(votes, coded.details, notes)
    if members is not None:
        details = add_details(details, read_table(members, notes), notes)
    details = describe(details)

    if len(silent := details["name"][votes.isna().all(axis=1)]):
        notes.append(
            f"No yea or nay was cast by {counted(len(silent), 'member')}: {listing(silent, 3)}."
        )
    if len(kept := details.columns[1:]):
        notes.append(f"Kept about each member: {listing(kept, 6)}.")
    size = (
        f"Read the votes of {counted(len(votes), 'member')} on {counted(votes.shape[1], 'ballot')}."
    )
    return RollCalls(votes.rename_axis(index="member", columns="ballot"), details, [size, *notes])


def _read(source: Source, notes: list[str]) -> CodedVotes | pd.DataFrame:
    if not isinstance(source, str | Path) or Path(source).suffix.lower() not in (
        ".ord",
        *R_SUFFIXES,
    ):
        return read_table(source, notes)
    with reading_file(source) as path:
        if path.suffix.lower() == ".ord":
            return read_ord(path)
        content = read_r(path)
        return from_r_list(content) if isinstance(content, dict) else read_table(r_table(content))


def _arrange(
    table: pd.DataFrame,
    notes: list[str],
    given_codes: Collection[str],
    member: str | None,
    ballot: str | None,
    vote: str | None,
    rows: Rows | None,
) -> CodedVotes:
    """Tell a long table from a wide one, and arrange it."""
    if table.empty:
        raise BnlabError("The table of votes has no rows.")
    check_size(*table.shape)
    # "vote" is what was cast if another column names the ballot, and otherwise the ballot.
    named = ballot or set(map(column_key, table)) & (set(BALLOTS) - {"vote"})
    usual = VOTES if named else [key for key in VOTES if key != "vote"]
    vote = find_column(table, usual, vote, "votes.vote")
    others = table if vote is None else table.drop(columns=vote)
    ballot = find_column(others, BALLOTS, ballot, "votes.ballot")
    member = find_column(table, (), member, "votes.member")
    if vote is not None and ballot is not None and rows is None:
        return from_long(table, member, ballot, vote, notes)
    return from_wide(table, notes, given_codes, member, ballot, rows)


def _decode(
    codes: pd.DataFrame, given: dict[str, str], abstentions: str, notes: list[str]
) -> pd.DataFrame:
    positions, found = pd.factorize(codes.to_numpy().ravel(), sort=True)
    counts = dict(zip(found, np.bincount(positions[positions >= 0]), strict=True))
    meanings = known_meanings(counts, given)
    if unknown := sorted(counts.keys() - meanings.keys(), key=lambda code: (counts[code], code)):
        row, column = np.argwhere(codes.to_numpy() == unknown[0])[0]
        raise BnlabError(
            f"The votes are coded {listing(found)}, and the meaning of {listing(sorted(unknown))} "
            f"is not certain ({codes.index[row]!r} has {unknown[0]!r} on "
            f"{codes.columns[column]!r}). List the codes in the settings votes.yea, votes.nay, "
            "votes.abstain and votes.missing."
        )
    if not {"yea", "nay"} & set(meanings.values()):
        raise BnlabError("The table holds no yea or nay. Check that it is the file of votes.")
    by_meaning = {
        meaning: [code for code in found if meanings[code] == meaning]
        for meaning in ("yea", "nay", "abstain", "missing")
    }
    mixed = [code for code in by_meaning["missing"] if code.isdigit() and code not in given]
    if abstentions == "nay" and mixed and not by_meaning["abstain"]:
        raise BnlabError(
            f"Abstentions are to count as nay, but {listing(mixed)} may mean abstained or absent. "
            "List it in votes.abstain or in votes.missing."
        )
    said = {"abstain": f"an abstention, counted as {abstentions}"}
    parts = [
        f"{listing(own)} as {said.get(meaning, meaning)} ({sum(map(counts.__getitem__, own)):,})"
        for meaning, own in by_meaning.items()
        if own
    ]
    notes.append(f"Read {'; '.join(parts)}.")
    value = {"yea": 1.0, "nay": 0.0, "missing": np.nan}
    value["abstain"] = value[abstentions]
    values = np.array([*(value[meanings[code]] for code in found), np.nan])  # Blanks are at -1.
    return pd.DataFrame(values[positions].reshape(codes.shape), codes.index, codes.columns)


def _merge_repeated_members(
    votes: pd.DataFrame, details: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row for each member. Rows of one name are one person only if nothing in them differs."""
    keys = votes.index.map(person_key)
    if keys.is_unique:
        return votes, details
    names = votes.index[~keys.duplicated()]
    by_member = votes.groupby(keys, sort=False)
    merged = by_member.max().set_axis(names)
    clashes = merged > by_member.min().set_axis(names)
    facts = details[[name for name in details if column_key(name) in DETAILS]]
    facts = facts.map(person_key, na_action="ignore").groupby(keys, sort=False)
    differences = pd.concat([clashes, facts.nunique().set_axis(names) > 1], axis="columns")
    if differences.any(axis=None):
        name = differences.any(axis=1).idxmax()
        raise BnlabError(
            f"{name!r} is listed twice, and the rows differ in {differences.loc[name].idxmax()!r}. "
            "If they are two people, give them different names or a column of ids. "
            "If they are one, correct or remove a row."
        )
    repeated = names[by_member.size() > 1]
    notes.append(f"Merged the rows of {listing(repeated, 5)}, listed more than once.")
    return merged, details.groupby(keys, sort=False).first().set_axis(names)


def _ballot_days(coded: CodedVotes, dates: Source | None, order: DateOrder | None) -> pd.Series:
    ballots, spelt = coded.codes.columns, coded.dates
    if dates is not None:
        table = read_table(dates)
        ballot, date = find_column(table, (*BALLOTS, "id")), find_column(table, DATES)
        if ballot is None or date is None or as_names(table[ballot]).duplicated().any():
            raise BnlabError("votes.dates needs the columns ballot and date, and one row a ballot.")
        spelt = table[date].set_axis(as_names(table[ballot]))
    elif spelt is None:
        pattern = r"(?<!\d)(\d{8}|\d{4}[-/._]\d\d?[-/._]\d\d?|\d\d?[-/._]\d\d?[-/._]\d{4})(?!\d)"
        spelt = ballots.to_series().str.extract(pattern)[0].str.replace("[._]", "-", regex=True)
        if not spelt.dropna().str.match(r"(19|20)\d\d[-/01]").all():
            spelt = spelt.str.replace(r"^(\d\d)(\d\d)(\d{4})$", r"\1-\2-\3", regex=True)
    days = parse_times(spelt.reindex(ballots).reset_index(drop=True), order=order, section="votes")
    if days.hasnans:
        raise BnlabError(
            f"votes.start and votes.end need a date for each ballot, and there is none for "
            f"{listing(ballots[days.isna()], 3)}. Give a table of ballot and date in votes.dates."
        )
    return days.dt.date


def _between(
    votes: pd.DataFrame, days: pd.Series, start: Day, end: Day, notes: list[str]
) -> pd.DataFrame:
    try:
        first, last = (
            datetime.date.fromisoformat(str(day or default)[:10])
            for day, default in ((start, days.min()), (end, days.max()))
        )
    except ValueError:
        raise BnlabError("Write start and end as year-month-day, such as 2021-09-29.") from None
    inside = days.between(first, last).to_numpy()
    if not inside.any():
        raise BnlabError(
            f"No ballot lies between votes.start and votes.end: the ballots run from {days.min()} "
            f"to {days.max()}."
        )
    notes.append(f"Left out {counted((~inside).sum(), 'ballot')} not from {first} to {last}.")
    return votes.loc[:, inside]
