"""From a wide or long table of votes to one layout: members by ballots, still in codes."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from bnlab.common.columns import (
    as_names,
    column_key,
    column_keys,
    columns_called,
    counted,
    find_column,
    listing,
)
from bnlab.common.errors import BnlabError
from bnlab.votes.codes import WORDS, as_codes
from bnlab.votes.read_members import DETAILS, IDS, names_of

MAX_CELLS = 50_000_000
Rows = Literal["members", "ballots"]

BALLOTS = column_keys(
    "rollnumber roll_call roll_call_id roll_call_number roll rc rcid ballot ballot_id vote_id "
    "id_vote vote_number vote_no votacion_id id_votacion votacion division division_id motion "
    "mocion bill bill_id boletin proyecto"
)
DATES = column_keys("date vote_date ballot_date fecha fecha_votacion datetime fecha_hora")
_VOTES = column_keys(
    "cast_code vote voto vote_cast cast vote_code position choice option opcion opcion_voto "
    "decision value valor"
)
_SESSIONS = column_keys("congress session legislature year sesion legislatura periodo año")
_TOTALS = column_keys("total totals totales sum suma")
_BALLOT_NAME = re.compile(r"(v|x|b|rc|vote|voto|votacion|ballot|rollcall)\d+")


@dataclass
class CodedVotes:
    """`codes` is members by ballots. A member who is listed twice has two rows."""

    codes: pd.DataFrame
    details: pd.DataFrame  # the same rows
    dates: pd.Series | None = None  # by ballot, as the file spells them
    meanings: dict[str, str] = field(default_factory=dict)  # where the file declares them


def arrange(
    table: pd.DataFrame,
    notes: list[str],
    given_codes: Collection[str] = (),
    *,
    member: str | None = None,
    ballot: str | None = None,
    vote: str | None = None,
    rows: Rows | None = None,
) -> CodedVotes:
    """Tell a long table from a wide one, and arrange it. The keywords are `load_votes`'s."""
    if table.empty:
        raise BnlabError("The table of votes has no rows.")
    _check_size(*table.shape)
    vote = find_column(table, _VOTES, vote, "votes.vote")
    others = table if vote is None else table.drop(columns=vote)
    ballot = find_column(others, BALLOTS, ballot, "votes.ballot")
    member = find_column(table, (), member, "votes.member")
    if vote is not None and ballot is not None and rows is None:
        return _from_long(table, member, ballot, vote, notes)

    totals = table.iloc[:, :2].apply(lambda cells: cells.map(column_key).isin(_TOTALS)).any(axis=1)
    if totals.any():
        notes.append("Skipped the row of totals.")
    table = table[~totals]
    codes = _cellwise_codes(table)
    voting = _columns_of_votes(codes, given_codes, [member, ballot, vote])
    details = table.drop(columns=voting).apply(as_names)
    if len(voting) < 2:
        raise BnlabError(
            f"The columns {listing(table.columns)} do not look like votes. A wide table has a "
            "column for each ballot. For a table with a row for each vote cast, name its columns "
            "in votes.member, votes.ballot and votes.vote."
        )
    filled = codes[voting].notna().any(axis=1) | details.notna().any(axis=1)
    codes, details = codes.loc[filled, voting], details[filled]
    if (rows or _orientation(details, voting, member, ballot)) == "members":
        notes.append(
            f"Each row is a member, and the ballots run from {voting[0]!r} to {voting[-1]!r}."
        )
        ids = _member_ids(details, member, notes, details.index.to_series())
        return CodedVotes(codes.set_axis(ids), details.set_axis(ids))
    notes.append(f"Each row is a ballot, and the members run from {voting[0]!r} to {voting[-1]!r}.")
    labels = details[ballot or details.columns[0]] if details.shape[1] else None
    if labels is None or not labels.is_unique or labels.hasnans:
        labels = pd.Series(np.arange(1, len(codes) + 1)).astype(str)
    date = find_column(details, DATES)
    # A heading that read_table numbered is a member who is listed twice.
    names = [re.sub(r" \(\d+\)$", "", name) for name in voting]
    return CodedVotes(
        codes.set_axis(labels).T.set_axis(names),
        pd.DataFrame(index=names),
        None if date is None else details[date].set_axis(labels),
    )


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise BnlabError(
            f"The votes make a table of {rows:,} by {columns:,}, and the limit is {MAX_CELLS:,} "
            "cells. Keep one chamber and one period."
        )


def _cellwise_codes(table: pd.DataFrame) -> pd.DataFrame:
    codes = as_codes(pd.Series(table.to_numpy(object).ravel(), dtype=object)).to_numpy(object)
    return pd.DataFrame(codes.reshape(table.shape), table.index, table.columns, dtype=object)


def _columns_of_votes(
    codes: pd.DataFrame, given: Collection[str], taken: list[str | None]
) -> list[str]:
    """The run of columns that mostly hold the same few codes, whatever those turn out to mean."""
    reserved = DETAILS.union(DATES, _SESSIONS, _TOTALS, BALLOTS, ["", "chamber", "camara"])
    names = [name for name in codes if name not in taken and column_key(name) not in reserved]
    cells = codes[names].to_numpy()
    positions, values = pd.factorize(cells.ravel())
    positions = positions.reshape(cells.shape)
    # Position -1, a blank, lands on an extra last value.
    spread = np.zeros(len(values) + 1)
    for column in positions.T:
        spread[np.unique(column)] += 1
    usual = spread >= max(2, len(names) / 4)
    usual[:-1] |= pd.Index(values).isin([*WORDS, *given, "1", "0", "-1", "6", "9"])
    filled = positions >= 0
    agreeing, total = (usual[positions] & filled).sum(axis=0), filled.sum(axis=0)
    few_values = np.array([len(np.unique(column)) <= 12 for column in positions.T], dtype=bool)
    voting = (2 * agreeing >= total) & few_values
    # Where ballots are called V1, V2..., the headings decide: V9 is one whatever it holds,
    # and a column of ones and zeros called "reelected" before them is not.
    shapes = pd.Series([re.sub(r"\d+", "#", name) for name in names], dtype="str")
    if voting.any() and "#" in (shape := shapes[voting].mode()[0]):
        alike = (shapes == shape).to_numpy()
        voting |= alike
        if alike.sum() >= 0.75 * voting.sum():
            voting[: alike.argmax()] &= shapes[: alike.argmax()].str.contains("#").to_numpy(bool)
    run = np.flatnonzero(voting)
    return names[run[0] : run[-1] + 1] if len(run) else []


def _orientation(
    details: pd.DataFrame, headings: list[str], member: str | None, ballot: str | None
) -> Rows:
    """What the rows are. With no sign either way they are members, as in every W-NOMINATE tool."""
    if member or details.shape[1] == 0:
        return "members"
    labels = details.iloc[:, 0].dropna()
    of_members = bool(set(map(column_key, details)) & (DETAILS - {"id"}))
    of_ballots = bool(ballot) or (not of_members and bool(find_column(details, _VOTES + DATES)))
    if not (of_members or of_ballots):
        of_members, of_ballots = (
            all(_BALLOT_NAME.fullmatch(column_key(name)) for name in names)
            for names in (headings, labels)
        )
    if of_members != of_ballots:
        return "members" if of_members else "ballots"
    # Names down the side, or numbers along the top, are the usual layout.
    usual = all(re.search(r"\d", name) for name in headings) or not labels.str.contains(r"\d").all()
    if of_members or not usual:
        raise BnlabError(
            f"It is not clear whether the rows ({listing(labels[:2])}) or the columns "
            f'({listing(headings[:2])}) are the members. Set votes.rows to "members" or "ballots".'
        )
    return "members"


def _member_ids(
    details: pd.DataFrame, member: str | None, notes: list[str], row_numbers: pd.Series | None
) -> pd.Index:
    """Names where they tell the members apart, since results are read by name, and else ids."""
    names = names_of(details)
    id_column = find_column(details, IDS)
    if member is not None:
        ids = details[member]
    elif id_column is not None:
        ids = details[id_column]
        if names is not None and not names.hasnans:
            people = len(set(zip(ids, names, strict=True)))
            ids = names if people == names.nunique() == ids.nunique(dropna=False) else ids
    elif names is not None:
        ids = names
    elif row_numbers is None:
        raise BnlabError(
            f"None of the columns {listing(details.columns)} is known to hold the member. "
            "Name it in votes.member."
        )
    else:
        # Of the columns that mostly differ from row to row, one of words before one of numbers.
        distinct = [name for name in details if 3 * details[name].nunique() > 2 * len(details)]
        distinct.sort(key=lambda name: bool(details[name].str.fullmatch(r"[-\d.]+").any()))
        if not distinct:
            notes.append("No column names the members, so they are numbered.")
        ids = details[distinct[0]] if distinct else row_numbers.astype(str)
    if ids.hasnans:
        raise BnlabError(
            f"The votes have {counted(ids.isna().sum(), 'row')} with no member, first in "
            f"data row {ids.index[ids.isna()][0]}. Fill in the name or remove the row."
        )
    return pd.Index(ids, dtype="str", name=None)


def _repeats(members: pd.Index, ballots: pd.Series) -> int:
    return int(pd.MultiIndex.from_arrays([members, ballots]).duplicated().sum())


def _from_long(
    table: pd.DataFrame, member: str | None, ballot: str, vote: str, notes: list[str]
) -> CodedVotes:
    notes.append(
        f"Each row is one vote cast: the ballot is in {ballot!r} and the vote in {vote!r}."
    )
    table = table.apply(as_names)
    table = table[table[[ballot, vote]].notna().any(axis=1)]
    if table[ballot].hasnans:
        row = table.index[table[ballot].isna()][0]
        raise BnlabError(f"Data row {row} has a vote but no {ballot!r}. Fill it in.")
    if chamber := find_column(table, ("chamber", "camara")):
        chambers = sorted(set(table[chamber].dropna()) - {"President"})
        if len(chambers) > 1:
            raise BnlabError(
                f"The votes are of several chambers ({listing(chambers)}), which share no ballot "
                "and cannot be placed on one scale. Keep one."
            )
    if (vague := find_column(table, ["id"])) and vague not in (member, ballot):
        # A column called only "id" may number the rows or the ballots, and not the members.
        ballots_each = table[ballot].groupby(table[vague]).nunique()
        table = table.drop(columns=vague) if ballots_each.max() == 1 else table
    ids = _member_ids(table, member, notes, None)
    date = find_column(table, DATES)
    labels = table[ballot]
    for period in columns_called(table, _SESSIONS + DATES):
        # Where ballot numbers start again in each session or day, that is part of their name.
        longer = table[period].fillna("") + "-" + labels
        if longer.nunique() > labels.nunique() and _repeats(ids, longer) < _repeats(ids, labels):
            labels = longer

    ballots, ballot_names = pd.factorize(labels)
    # A second vote of one member on one ballot goes to a second row of that member.
    repeat = table.groupby([ids.to_numpy(), ballots]).cumcount().to_numpy()
    members, rows = pd.MultiIndex.from_arrays([ids, repeat]).factorize()
    _check_size(len(rows), len(ballot_names))
    cells = np.full((len(rows), len(ballot_names)), np.nan, dtype=object)
    cells[members, ballots] = as_codes(table[vote]).to_numpy(object)
    index = rows.get_level_values(0)

    by_member = table.drop(columns=[ballot, vote]).groupby(ids.to_numpy())
    constant = by_member.nunique().max() <= 1
    kept = [name for name in constant.index if constant[name] or column_key(name) in DETAILS]
    return CodedVotes(
        pd.DataFrame(cells, index, ballot_names, dtype=object),
        by_member.last().loc[index, kept],
        None if date is None else table[date].groupby(labels).first(),
    )
