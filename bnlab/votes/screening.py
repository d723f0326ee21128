"""Which members and ballots can be placed, and why the others cannot."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bnlab.common.errors import BnlabError

MAX_MEMBERS = 20_000
MAX_CELLS = 50_000_000


class Screened(NamedTuple):
    """The votes that remain, and a row with a reason for each member and ballot that does not."""

    votes: pd.DataFrame
    dropped_members: pd.DataFrame
    dropped_ballots: pd.DataFrame


def screen(votes: pd.DataFrame, min_votes: int, lopsided: float) -> Screened:
    """Check the table, then apply both filters by turns until neither drops anything more."""
    votes = _checked(votes)
    yea, nay = votes.to_numpy() == 1, votes.to_numpy() == 0
    members, ballots = np.ones(len(votes), bool), np.ones(votes.shape[1], bool)
    # A dropped member or ballot keeps the counts that it was dropped for.
    yeas, nays, counted = (np.zeros(len(kept), int) for kept in (ballots, ballots, members))
    while True:
        yeas[ballots] = yea[members].sum(axis=0)[ballots]
        nays[ballots] = nay[members].sum(axis=0)[ballots]
        ballots &= np.minimum(yeas, nays) / np.maximum(yeas + nays, 1) > lopsided
        counted[members] = ((yea | nay) & ballots).sum(axis=1)[members]
        too_few = members & (counted < max(min_votes, 1))
        if not too_few.any():
            break
        members &= ~too_few
        if members.sum() < 2:
            raise BnlabError(_too_little(ballots, min_votes, lopsided))

    kept = votes.loc[members, ballots]
    _check_connected(kept)
    member_reasons = np.where(
        (yea | nay).any(axis=1), f"fewer than {max(min_votes, 1)} contested votes", "never voted"
    )
    ballot_reasons = np.select(
        [yeas + nays == 0, np.minimum(yeas, nays) == 0],
        ["no votes", "unanimous"],
        f"losing side of {lopsided * 100:g}% or less",
    )
    return Screened(
        kept,
        pd.DataFrame({"votes": counted, "reason": member_reasons}, votes.index)[~members],
        pd.DataFrame({"yea": yeas, "nay": nays, "reason": ballot_reasons}, votes.columns)[~ballots],
    )


def _checked(votes: pd.DataFrame) -> pd.DataFrame:
    """The votes as floats, if they are a table of 1, 0 and NaN with one row for each member."""
    if np.ndim(votes) != 2 or 0 in np.shape(votes):
        raise BnlabError(
            "The votes must be a table with a row for each member and a column for each ballot. "
            "bnlab.read_votes(path) makes one from a file."
        )
    n_members, n_ballots = np.shape(votes)
    if n_members > MAX_MEMBERS or n_members * n_ballots > MAX_CELLS:
        raise BnlabError(
            f"{n_members:,} members by {n_ballots:,} ballots is past the limit of {MAX_MEMBERS:,} "
            f"members and {MAX_CELLS:,} cells. Fit one legislature or one period at a time."
        )
    votes = pd.DataFrame(votes)
    if votes.index.has_duplicates:
        repeated = ", ".join(map(str, votes.index[votes.index.duplicated()].unique()[:5]))
        raise BnlabError(
            f"These members are listed more than once: {repeated}. Merge the rows of one person, "
            "and give different people different labels."
        )
    values = votes.to_numpy()
    voted = pd.notna(values)
    cast = values[voted]
    odd = cast[(cast != 0) & (cast != 1)]
    if len(odd):
        raise BnlabError(
            "Votes must be 1 (yea), 0 (nay) or NaN, but the table also holds "
            f"{', '.join(map(repr, pd.unique(odd)[:8].tolist()))}. "
            "bnlab.read_votes translates other codes and sets members' details aside."
        )
    return pd.DataFrame(np.where(voted, values, np.nan).astype(float), votes.index, votes.columns)


def _too_little(contested: NDArray[np.bool_], min_votes: int, lopsided: float) -> str:
    if not contested.any():
        return (
            f"None of the {len(contested):,} ballots is contested: in each, the losing side has "
            f"{lopsided * 100:g}% of the votes or less. Only disagreement can place members, so "
            "check how the vote codes were read, or add ballots."
        )
    return (
        f"Fewer than two members voted on at least {min_votes} contested ballots (contested: "
        f"{contested.sum():,} of {len(contested):,}). Add ballots or lower min_votes."
    )


def _check_connected(votes: pd.DataFrame) -> None:
    """Refuse sets of members that no chain of shared ballots links: they have no common scale."""
    voted = votes.notna().to_numpy()
    linked = np.arange(len(votes)) == 0
    while (reached := voted[:, voted[linked].any(axis=0)].any(axis=1)).sum() > linked.sum():
        linked = reached
    if not linked.all():
        raise BnlabError(
            f"The {linked.sum():,} members who sat with {votes.index[0]} share no contested ballot "
            f"with the other {(~linked).sum():,}, such as {votes.index[~linked][0]}, so they "
            "cannot be put on one scale. Fit each chamber or period on its own."
        )
