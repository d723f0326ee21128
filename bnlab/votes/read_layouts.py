"""What every layout of votes has in common: its usual headings, and the form it is read into."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from bnlab.common.columns import (
    column_keys,
    counted,
    find_column,
    listing,
)
from bnlab.common.errors import BnlabError
from bnlab.votes.read_members import IDS, names_of

MAX_CELLS = 50_000_000
Rows = Literal["members", "ballots"]

BALLOTS = column_keys(
    "rollnumber roll_call roll_call_id roll_call_number roll rc rcid ballot ballot_id vote_id "
    "id_vote vote_number vote_no votacion_id id_votacion votacion division division_id motion "
    "mocion bill bill_id boletin proyecto resolution question item vote"
)
DATES = column_keys("date vote_date ballot_date fecha fecha_votacion datetime fecha_hora")
VOTES = column_keys(
    "cast_code vote_cast vote_code vote_position opcion_voto vote voto cast position choice option "
    "opcion decision value valor code"
)
SESSIONS = column_keys("congress session legislature year sesion legislatura periodo año")


@dataclass
class CodedVotes:
    """`codes` is members by ballots. A member who is listed twice has two rows."""

    codes: pd.DataFrame
    details: pd.DataFrame  # the same rows
    dates: pd.Series | None = None  # by ballot, as the file spells them
    meanings: dict[str, str] = field(default_factory=dict)  # where the file declares them


def check_size(rows: int, columns: int) -> None:
    """Refuse a table past the limit."""
    if rows * columns > MAX_CELLS:
        raise BnlabError(
            f"The votes make a table of {rows:,} by {columns:,}, and the limit is {MAX_CELLS:,} "
            "cells. Keep one chamber and one period."
        )


def member_ids(
    details: pd.DataFrame, member: str | None, notes: list[str], row_numbers: pd.Series | None
) -> pd.Index:
    """Names where they tell the members apart, since results are read by name, and else ids.

    `row_numbers` is the last resort of a table with a row for each member.
    """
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
        # Of the row names and the columns that mostly differ, words come before numbers.
        distinct = [
            name for name in details if not name or 3 * details[name].nunique() > 2 * len(details)
        ]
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
