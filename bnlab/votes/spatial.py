"""The spatial voting model of W-NOMINATE.

A member at x values an outcome at o as beta * exp(-|w * (x - o)|² / 2). A ballot's yea outcome is
at midpoint - spread and its nay outcome at midpoint + spread. The log-odds of a yea is the
difference between the two values.

`sides` is always ballots x members: 1 for yea, -1 for nay, 0 for no vote. The bootstrap
multiplies a row by the number of times that it drew the ballot.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Space:
    """Where members and ballots are."""

    points: Array  # members x dimensions, in the unit ball
    midpoints: Array  # ballots x dimensions, in the unit ball
    spreads: Array  # ballots x dimensions
    weights: Array  # one for each dimension
    beta: float

    def ballots(self, rows: slice | NDArray[np.intp]) -> "Space":
        """The same members with only these ballots."""
        return replace(self, midpoints=self.midpoints[rows], spreads=self.spreads[rows])

    def mirrored(self, signs: Array) -> "Space":
        """The same model with each dimension multiplied by its sign."""
        points, midpoints, spreads = (
            part * signs for part in (self.points, self.midpoints, self.spreads)
        )
        return replace(self, points=points, midpoints=midpoints, spreads=spreads)

    def outcomes(self) -> Array:
        """Where the yea and the nay outcomes are: 2 x ballots x dimensions."""
        return np.stack([self.midpoints - self.spreads, self.midpoints + self.spreads])

    def utilities(self) -> Array:
        """What the yea and the nay outcomes are worth: 2 x ballots x members."""
        # Expanding the square turns every distance into one matrix product.
        x, o = self.points * self.weights, self.outcomes() * self.weights
        member_terms = np.vstack([x.T, np.ones(len(x)), -0.5 * (x * x).sum(axis=1)])
        constant = np.log(self.beta) - 0.5 * (o * o).sum(axis=2, keepdims=True)
        exponent = np.concatenate([o, constant, np.ones_like(constant)], axis=2) @ member_terms
        return np.exp(exponent, out=exponent)

    def log_odds(self) -> Array:
        """The log-odds of a yea: ballots x members."""
        yea, nay = self.utilities()
        return yea - nay


class Likelihood:
    """The votes as one `Space` sees them. Every array is ballots x members."""

    def __init__(self, space: Space, sides: Array) -> None:
        self.sides = sides
        self.yea, self.nay = space.utilities()
        self.log_odds = self.yea - self.nay
        # The probability of the vote cast, and one half where there was none.
        self.probability = 1 / (1 + np.exp(-sides.clip(-1, 1) * self.log_odds))

    def log(self) -> Array:
        """Each vote's log-likelihood."""
        return np.log(self.probability) * np.abs(self.sides)

    def residuals(self) -> Array:
        """The derivative of each vote's log-likelihood by its log-odds."""
        return self.sides * (1 - self.probability)

    def variances(self) -> Array:
        """Minus the second derivative."""
        return np.abs(self.sides) * self.probability * (1 - self.probability)
