"""Long tables of votes: a row for each vote cast."""

import numpy as np
import pandas as pd

from bnlab.common.columns import (
    as_names,
    column_key,
    columns_called,
    find_column,
    listing,
)
from bnlab.common.errors import BnlabError
from bnlab.votes.codes import as_codes
from bnlab.votes.read_layouts import DATES, SESSIONS, CodedVotes, check_size, member_ids
from bnlab.votes.read_members import DETAILS


def from_long(
    table: pd.DataFrame, member: str | None, ballot: str, vote: str, notes: list[str]
) -> CodedVotes:
    """Spread the votes into members by ballots. The arguments name columns."""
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
    ids = member_ids(table, member, notes, None)
    date = find_column(table, DATES)
    labels = table[ballot]
    for period in columns_called(table, SESSIONS + DATES):
        # Where ballot numbers start again in each session or day, that is part of their name.
        longer = table[period].fillna("") + "-" + labels
        if longer.nunique() > labels.nunique() and _repeats(ids, longer) < _repeats(ids, labels):
            labels = longer

    ballots, ballot_names = pd.factorize(labels)
    # A second vote of one member on one ballot goes to a second row of that member.
    repeat = table.groupby([ids.to_numpy(), ballots]).cumcount().to_numpy()
    members, rows = pd.MultiIndex.from_arrays([ids, repeat]).factorize()
    check_size(len(rows), len(ballot_names))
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


def _repeats(members: pd.Index, ballots: pd.Series) -> int:
    return int(pd.MultiIndex.from_arrays([members, ballots]).duplicated().sum())
