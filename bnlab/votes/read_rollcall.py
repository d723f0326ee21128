"""The field's own formats: Poole's .ord files and R's `rollcall` objects."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bnlab.common.columns import as_names, find_column
from bnlab.common.decoding import read_text
from bnlab.common.errors import BnlabError
from bnlab.common.tables import r_table
from bnlab.votes.codes import VOTEVIEW, given_meanings, table_of_codes
from bnlab.votes.read_layouts import DATES, CodedVotes

_ORD_LINE = re.compile(
    r"[ \d]{3}(?P<icpsr>[ \d]{5})[ \d]{2}(?P<district>[ \d]{2})(?P<state>.{7})"
    r"(?P<party_code>[ \d]{4}).{2}(?P<name>.{11})(?P<votes>\d+)\s*"
)


def read_ord(path: Path) -> CodedVotes:
    """A line for each member: 36 characters of details, then a digit for each ballot."""
    rows: list[dict[str, str]] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip("\x1a \t"):
            continue
        match = _ORD_LINE.fullmatch(line)
        if match is None or (rows and len(match["votes"]) != len(rows[0]["votes"])):
            raise BnlabError(
                f"line {number} is not 36 characters of details and then one digit for each "
                "ballot, as many as on the other lines. Download the file again."
            )
        rows.append(match.groupdict())
    if not rows:
        raise BnlabError("it is empty.")
    codes = pd.DataFrame([list(row.pop("votes")) for row in rows], dtype=object)
    details = pd.DataFrame(rows).apply(as_names)
    ids = pd.Index(details["icpsr"].str.lstrip("0"), name=None)
    codes = codes.set_axis(ids).rename(columns=lambda position: str(position + 1))
    return CodedVotes(codes, details.set_axis(ids), meanings=VOTEVIEW)


def from_r_list(content: dict[str, Any]) -> CodedVotes:
    """A `rollcall` object of pscl, or a list with the matrix in `rc`, as emIRT takes."""
    matrix = content.get("votes", content.get("rc"))
    if matrix is None:
        raise BnlabError("it is a list with no matrix called votes or rc. Save the matrix alone.")
    table = r_table(matrix)
    ids, ballots = (
        pd.Index(as_names(pd.Series(axis + 1 if isinstance(axis, pd.RangeIndex) else axis)))
        for axis in table.axes
    )
    details, about_ballots = (
        pd.DataFrame(index=axis)
        if content.get(part) is None
        else r_table(content[part]).rename(columns=str).apply(as_names).set_axis(axis)
        for part, axis in (("legis.data", ids), ("vote.data", ballots))
    )
    declared = {
        name: list(np.atleast_1d(codes)) for name, codes in content.get("codes", {}).items()
    }
    meanings = given_meanings(
        yea=declared.get("yea", []),
        nay=declared.get("nay", []),
        missing=declared.get("missing", []) + declared.get("notInLegis", []),
    )
    date = find_column(about_ballots, DATES)
    return CodedVotes(
        table_of_codes(table).set_axis(ids).set_axis(ballots, axis="columns"),
        details,
        None if date is None else about_ballots[date],
        meanings,
    )
