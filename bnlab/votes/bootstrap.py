"""How far positions and blocs would move had other, similar ballots been held."""

from dataclasses import dataclass
from numbers import Integral
from statistics import NormalDist

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from bnlab.common.errors import BnlabError
from bnlab.common.tasks import run_tasks
from bnlab.votes.blocs import bloc_centres
from bnlab.votes.estimation import add_dimensions
from bnlab.votes.nominate import WNominate, sides_by_label
from bnlab.votes.spatial import Array

MAX_REFITS = 10_000
SURE = 0.9


@dataclass(frozen=True)
class Bootstrap:
    """The fitted coordinates (members x dimensions), and refits x members x dimensions."""

    coordinates: pd.DataFrame
    refits: Array

    def intervals(self, level: float = 0.95, dimension: int = 1) -> pd.DataFrame:
        """Each member's position, standard_error, lower and upper, within the scale's ends.

        The interval is the normal one, which needs far fewer refits than percentiles do.
        """
        if not 0 < level < 1:
            raise BnlabError(f"level is a share between 0 and 1, such as 0.95, not {level!r}.")
        if dimension not in range(1, self.refits.shape[2] + 1):
            raise BnlabError(
                f"dimension must be from 1 to the {self.refits.shape[2]} that were refitted, not "
                f"{dimension!r}. bootstrap_positions(fit, n_dims=...) refits more."
            )
        position = self.coordinates.iloc[:, dimension - 1]
        error = self.refits[:, :, dimension - 1].std(axis=0, ddof=1)
        margin = NormalDist().inv_cdf((1 + level) / 2) * error
        return position.to_frame("position").assign(
            standard_error=error,
            lower=(position - margin).clip(-1, 1),
            upper=(position + margin).clip(-1, 1),
        )

    def bloc_shares(self, blocs: pd.Series) -> pd.DataFrame:
        """Members x blocs: the share of refits that put each member in each bloc.

        `blocs` is `find_blocs` on as many dimensions as were refitted. Every refit is clustered
        again, starting from those blocs, so the borders move too.
        """
        labels = blocs.loc[self.coordinates.index].cat.codes.to_numpy()
        centres = bloc_centres(self.coordinates.to_numpy(), labels)
        means = KMeans(len(centres), init=centres, n_init=1)
        found = np.stack([means.fit_predict(points) for points in self.refits])
        shares = (found[..., None] == np.arange(len(centres))).mean(axis=0)
        return pd.DataFrame(shares, self.coordinates.index, list(blocs.cat.categories))

    def between_blocs(self, blocs: pd.Series, sure: float = SURE) -> pd.DataFrame:
        """The members whom under `sure` of the refits keep in their bloc, from left to right.

        Columns: bloc, position, `stays` (that share) and `otherwise` (the commonest other bloc).
        """
        shares = self.bloc_shares(blocs)
        own = blocs.loc[shares.index].to_numpy()[:, None] == shares.columns.to_numpy()
        members = pd.DataFrame(
            {
                "bloc": blocs.loc[shares.index],
                "position": self.coordinates.iloc[:, 0],
                "stays": shares.to_numpy()[own],
                "otherwise": shares.mask(own, -1).idxmax(axis=1),
            }
        )
        return members[members["stays"] < sure].sort_values("position", kind="stable")


def bootstrap_positions(
    fit: WNominate, n_refits: int = 100, n_dims: int = 1, random_state: int = 0
) -> Bootstrap:
    """Fit the first `n_dims` dimensions again, `n_refits` times, on ballots drawn with replacement.

    Drawing whole ballots, rather than simulating votes from the model, does not assume that the
    model is true or that members err independently. A hundred refits give a standard error to
    within about 7%. They are joblib tasks, and the result does not depend on where they run.
    """
    if not (isinstance(n_refits, Integral) and 2 <= n_refits <= MAX_REFITS):
        raise BnlabError(f"n_refits must be from 2 to {MAX_REFITS:,}, not {n_refits!r}.")
    if n_dims not in range(1, fit.coordinates_.shape[1] + 1):
        raise BnlabError(
            f"n_dims must be from 1 to the fit's {fit.coordinates_.shape[1]}, not {n_dims!r}."
        )
    coordinates = fit.coordinates_.iloc[:, :n_dims]
    sides, members, _ = sides_by_label(fit.votes_)
    # One byte a vote keeps what a cluster sends to its workers small.
    small, points = sides.astype(np.int8), coordinates.to_numpy()[members]
    seeds = np.random.SeedSequence(random_state).spawn(n_refits)
    refits = run_tasks(_refit, [(small, points, seed) for seed in seeds], "Resampling ballots")
    return Bootstrap(coordinates, np.stack(refits)[:, np.argsort(members)])


def _refit(sides: np.ndarray, fitted: Array, seed: np.random.SeedSequence) -> Array:
    draws = np.random.default_rng(seed).integers(len(sides), size=len(sides))
    ballots, times = np.unique(draws, return_counts=True)
    *_, space = add_dimensions(sides[ballots] * times[:, None].astype(float), fitted.shape[1])
    # A refit's direction and scale are arbitrary: give each dimension those of the fit.
    centred = space.points - space.points.mean(axis=0)
    signs = np.copysign(1, (centred * fitted).sum(axis=0))
    stretch = fitted.std(axis=0) / np.maximum(centred.std(axis=0), 1e-9)
    return fitted.mean(axis=0) + signs * stretch * centred
