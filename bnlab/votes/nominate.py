"""W-NOMINATE: members' ideal points from their votes."""

from collections.abc import Hashable
from dataclasses import replace
from numbers import Integral, Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from bnlab.common.errors import BnlabError
from bnlab.common.tasks import one_blas_thread
from bnlab.votes.estimation import add_dimensions, by_block
from bnlab.votes.orientation import dimension_names, dimension_signs, find_member
from bnlab.votes.screening import screen
from bnlab.votes.spatial import Array, Likelihood, Space

MAX_DIMS = 10


class WNominate(BaseEstimator):
    """Place members and ballots in a space where members vote for the nearer outcome.

    This is Poole and Rosenthal's W-NOMINATE. Nothing is random, and the order of the members and
    of the ballots does not matter.

    Parameters
    ----------
    n_dims : The number of dimensions, up to 10. The first is the same whatever this is.
    right : The index label of a member on the right, in any case and accents. Without it the
        direction of the first dimension means nothing, and blocs get neutral names.
    min_votes : Members with fewer votes on contested ballots are dropped.
    lopsided : Ballots whose losing side has this share of the votes or less are dropped. Both
        filters have the defaults of R's wnominate, so that results can be compared.

    Attributes
    ----------
    coordinates_ : DataFrame, kept members x dimensions, inside the unit ball. The first column
        spans -1 to 1 and is "left_right" if `right` was given, otherwise "dimension_1".
    midpoints_, spreads_ : DataFrame, kept ballots x dimensions. The yea outcome is at
        midpoint - spread and the nay outcome at midpoint + spread.
    beta_, weights_ : How sharply members follow their preferences, and each dimension's weight.
    correct_classification_ : The percentage of votes that the model predicts.
    apre_ : The share of the errors of "everyone votes with the majority" that the model avoids.
    gmp_ : The geometric mean of the probabilities that the model gives to the votes cast.
    statistics_ : DataFrame of those three, with a row for each number of dimensions so far.
    errors_ : DataFrame like `votes_`, true for each vote cast that the model does not predict.
    member_fit_, ballot_fit_ : DataFrame of the yeas, nays and errors of each member and ballot.
    votes_ : DataFrame, kept members x kept ballots.
    dropped_members_, dropped_ballots_ : DataFrame of what the filters dropped, with the reason.
    right_ : The label that `right` matched, or None.
    """

    def __init__(
        self,
        n_dims: int = 2,
        right: Hashable | None = None,
        min_votes: int = 20,
        lopsided: float = 0.025,
    ) -> None:
        self.n_dims = n_dims
        self.right = right
        self.min_votes = min_votes
        self.lopsided = lopsided

    def fit(self, votes: pd.DataFrame, y: None = None) -> Self:
        """Fit a members x ballots table of 1 (yea), 0 (nay) and NaN, as `read_votes` gives."""
        self._check_settings()
        kept, self.dropped_members_, self.dropped_ballots_ = screen(
            votes, self.min_votes, self.lopsided
        )
        self.votes_ = kept
        self.right_ = self._find_right()

        sides, members, ballots = sides_by_label(kept)
        with one_blas_thread():
            spaces = list(add_dimensions(sides, self.n_dims))
        self.statistics_ = pd.DataFrame(
            [_statistics(space, sides) for space in spaces],
            pd.RangeIndex(1, self.n_dims + 1, name="dimensions"),
        )
        self.correct_classification_, self.apre_, self.gmp_ = self.statistics_.iloc[-1]

        rows, columns = np.argsort(members), np.argsort(ballots)
        wrong = _errors(spaces[-1], sides)[np.ix_(columns, rows)]
        self.errors_ = pd.DataFrame(wrong.T, kept.index, kept.columns)
        self.member_fit_ = _tally(kept, wrong.sum(axis=0))
        self.ballot_fit_ = _tally(kept.T, wrong.sum(axis=1))

        space = replace(spaces[-1].ballots(columns), points=spaces[-1].points[rows])
        right = None if self.right_ is None else kept.index.get_loc(self.right_)
        space = space.mirrored(dimension_signs(space.points, right))
        names = dimension_names(self.n_dims, oriented=right is not None)
        self.coordinates_ = pd.DataFrame(space.points, kept.index, names)
        self.midpoints_ = pd.DataFrame(space.midpoints, kept.columns, names)
        self.spreads_ = pd.DataFrame(space.spreads, kept.columns, names)
        self.beta_, self.weights_ = float(space.beta), space.weights
        return self

    def cutting_lines(self) -> pd.DataFrame:
        """Where each ballot divides the space: ballots x (a unit normal, then "offset").

        A member at x is predicted to vote yea where x @ normal > offset. A ballot that the fit
        cannot explain at all has no line: its row is zero.
        """
        towards_yea = -self.spreads_.to_numpy() * self.weights_**2
        lengths = np.linalg.norm(towards_yea, axis=1, keepdims=True)
        normals = towards_yea / np.where(lengths > 0, lengths, 1)
        lines = pd.DataFrame(normals, self.spreads_.index, self.spreads_.columns)
        return lines.assign(offset=(normals * self.midpoints_.to_numpy()).sum(axis=1))

    def _check_settings(self) -> None:
        if not (isinstance(self.n_dims, Integral) and 1 <= self.n_dims <= MAX_DIMS):
            raise BnlabError(
                f"n_dims must be a whole number from 1 to {MAX_DIMS}, not {self.n_dims!r}."
            )
        if not (isinstance(self.min_votes, Integral) and self.min_votes >= 0):
            raise BnlabError(f"min_votes must be a whole number of votes, not {self.min_votes!r}.")
        if not (isinstance(self.lopsided, Real) and 0 <= self.lopsided < 0.5):
            raise BnlabError(
                "lopsided is a share of the votes, at least 0 and under 0.5 (0.025 is 2.5%), "
                f"not {self.lopsided!r}."
            )

    def _find_right(self) -> Hashable | None:
        if self.right is None:
            return None
        dropped = self.dropped_members_
        member = find_member(self.right, self.votes_.index.append(dropped.index))
        if member in dropped.index:
            raise BnlabError(
                f"right={self.right!r} names a member who cannot be placed "
                f"({dropped.reason[member]}). Name another member who is clearly on the right."
            )
        return member


def sides_by_label(votes: pd.DataFrame) -> tuple[Array, NDArray[np.intp], NDArray[np.intp]]:
    """The votes as `sides`, sorted by label, and the positions of its members and its ballots.

    Sorting makes even ties and rounding the same in whatever order the table came.
    """
    members, ballots = (np.argsort(list(map(str, axis)), kind="stable") for axis in votes.axes)
    return np.nan_to_num(2 * votes.to_numpy().T[np.ix_(ballots, members)] - 1), members, ballots


def _errors(space: Space, sides: Array) -> NDArray[np.bool_]:
    """The votes cast that the model does not predict: ballots x members."""

    def errors(block: Space, block_sides: Array) -> NDArray[np.bool_]:
        # An outermost member can sit on a cutting line, where rounding must not decide.
        return (block_sides != 0) & (block_sides * block.log_odds() < 1e-9)

    return np.vstack(by_block(errors, space, sides))


def _statistics(space: Space, sides: Array) -> dict[str, float]:
    log_likelihood = sum(by_block(lambda *block: Likelihood(*block).log().sum(), space, sides))
    errors, cast = _errors(space, sides).sum(), np.count_nonzero(sides)
    on_losing_side = (cast - np.abs(sides.sum(axis=1)).sum()) / 2
    return {
        "correct_classification": 100 * (1 - errors / cast),
        "apre": 1 - errors / on_losing_side,
        "gmp": np.exp(log_likelihood / cast),
    }


def _tally(votes: pd.DataFrame, errors: NDArray[np.intp]) -> pd.DataFrame:
    yeas, nays = ((votes.to_numpy() == side).sum(axis=1) for side in (1, 0))
    return pd.DataFrame({"yea": yeas, "nay": nays, "errors": errors}, votes.index)
