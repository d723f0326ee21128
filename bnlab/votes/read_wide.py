"""Wide tables of votes: a row for each member, or for each ballot."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from bnlab.common.columns import (
    as_names,
    column_key,
    column_keys,
    find_column,
    listing,
)
from bnlab.common.errors import BnlabError
from bnlab.votes.codes import WORDS, as_codes, table_of_codes
from bnlab.votes.read_layouts import (
    BALLOTS,
    DATES,
    SESSIONS,
    VOTES,
    CodedVotes,
    Rows,
    member_ids,
)
from bnlab.votes.read_members import DETAILS

_OTHERS = column_keys("index row chamber camara total totals totales sum suma")
_NO_BALLOTS = DETAILS.union(VOTES, DATES, SESSIONS, BALLOTS, _OTHERS, [""])
_FOOTER = r"(total|totals|totales|sum|suma)( [\d.,]+)?$|(source|fuente|note|nota)s?:"
_BALLOT_NAME = re.compile(r"(v|x|b|rc|vote|voto|votacion|ballot|rollcall)\d+")


def from_wide(
    table: pd.DataFrame,
    notes: list[str],
    given_codes: Collection[str],
    member: str | None,
    ballot: str | None,
    rows: Rows | None,
) -> CodedVotes:
    """Find the columns of votes, and which way round the table is."""
    table = _without_footer(table, notes)
    codes = table_of_codes(table)
    voting = _columns_of_votes(codes, given_codes, [member, ballot])
    details = table.drop(columns=voting).apply(as_names)
    if len(voting) < 2:
        raise BnlabError(
            f"The columns {listing(table.columns)} do not look like votes. A wide table has a "
            "column for each ballot. For a table with a row for each vote cast, name its columns "
            "in votes.member, votes.ballot and votes.vote."
        )
    headings = _headings(codes[voting])
    filled = codes[voting].notna().any(axis=1) | details.notna().any(axis=1)
    codes, details = codes.loc[filled, voting], details[filled]
    if (rows or _orientation(details, voting, member, ballot)) == "members":
        notes.append(
            f"Each row is a member, and the ballots run from {voting[0]!r} to {voting[-1]!r}."
        )
        ids = member_ids(details, member, notes, details.index.to_series())
        return CodedVotes(codes.set_axis(ids), details.set_axis(ids))
    notes.append(f"Each row is a ballot, and the members run from {voting[0]!r} to {voting[-1]!r}.")
    labels = details[ballot or details.columns[0]] if details.shape[1] else None
    if labels is None or not labels.is_unique or labels.hasnans:
        labels = pd.Series(np.arange(1, len(codes) + 1)).astype(str)
    date = find_column(details, DATES)
    return CodedVotes(
        codes.set_axis(labels).T.set_axis(headings),
        pd.DataFrame(index=headings),
        None if date is None else details[date].set_axis(labels),
    )


def _without_footer(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    starts = table.iloc[:, :2].astype("str").fillna("").agg(" ".join, axis="columns").str.strip()
    footer = starts.str.match(_FOOTER, case=False)
    if footer.any():
        notes.append(f"Skipped {listing(starts[footer], 3)}, as totals or notes.")
    return table[~footer]


def _headings(codes: pd.DataFrame) -> list[str]:
    """The headings as the file has them: `read_table` numbers those that repeat."""
    headings = [re.sub(r" \(\d+\)$", "", name) for name in codes]
    are_codes = as_codes(pd.Series(headings)).isin(pd.unique(codes.to_numpy().ravel()))
    if len(set(headings)) < len(headings) and are_codes.mean() > 0.5:
        raise BnlabError(
            f"The first row holds votes ({listing(headings[:3])}). Add a row of headings above it."
        )
    return headings


def _columns_of_votes(
    codes: pd.DataFrame, given: Collection[str], taken: list[str | None]
) -> list[str]:
    """The run of columns that mostly hold the same few codes, whatever those turn out to mean."""
    names = [name for name in codes if name not in taken and column_key(name) not in _NO_BALLOTS]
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
    of_ballots = bool(ballot) or (not of_members and bool(find_column(details, DATES)))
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
