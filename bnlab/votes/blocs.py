"""Blocs: k-means clusters of ideal points."""

import warnings
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from bnlab.common.errors import BnlabError
from bnlab.votes.orientation import HOW_TO_ORIENT, LEFT_RIGHT, OrientationWarning
from bnlab.votes.spatial import Array

NO_PARTY = "(none given)"

_SIDES = {
    1: ["all"],
    2: ["left", "right"],
    3: ["left", "centre", "right"],
    4: ["left", "centre-left", "centre-right", "right"],
    5: ["left", "centre-left", "centre", "centre-right", "right"],
}


def find_blocs(coordinates: pd.DataFrame, k: int = 3, n_dims: int = 1) -> pd.Series:
    """Group members into `k` blocs by k-means on the first `n_dims` columns of `coordinates`.

    Returns a Series by member, whose ordered categories run along the first dimension. They are
    named left to right only if that column is "left_right", as `WNominate(right=...)` makes it;
    otherwise they are "bloc 1", "bloc 2"... and a warning says how to orient them. The defaults
    are those of Ruz et al. (2022). The result does not depend on the order of the rows.
    """
    coordinates = pd.DataFrame(coordinates)
    points = _points(coordinates, n_dims)
    if not (isinstance(k, Integral) and k >= 1):
        raise BnlabError(f"k is the number of blocs: a whole number from 1 up, not {k!r}.")
    if k > (positions := len(np.unique(points, axis=0))):
        raise BnlabError(
            f"{k} blocs need at least {k} different positions, but the {len(points)} members hold "
            f"only {positions}. Use k={positions} or lower."
        )
    oriented = coordinates.columns[0] == LEFT_RIGHT
    if not oriented and k > 1:
        warnings.warn(HOW_TO_ORIENT, OrientationWarning, stacklevel=2)
    blocs = pd.Categorical.from_codes(_clusters(points, k), _names(k, oriented), ordered=True)
    return pd.Series(blocs, coordinates.index, name="bloc")


def parties_of(position: pd.Series, party: pd.Series) -> pd.Series:
    """The party of each member in `position`, as categories ordered by their mean position."""
    party = party.reindex(position.index).astype("string").fillna(NO_PARTY).rename("party")
    order = position.groupby(party).mean().round(9).sort_values(kind="stable").index
    return party.astype(pd.CategoricalDtype(order, ordered=True))


def bloc_by_party(blocs: pd.Series, party: pd.Series) -> pd.DataFrame:
    """Count the members of each party (rows, ordered by their mean bloc) in each bloc (columns)."""
    return pd.crosstab(parties_of(blocs.cat.codes, party), blocs)


def compare_k(coordinates: pd.DataFrame, max_k: int = 6, n_dims: int = 1) -> pd.DataFrame:
    """How well 2 to `max_k` blocs describe the members, as far as their positions allow.

    A row for each k holds `explained`, the share of the variance that lies between blocs;
    `silhouette`, from -1 to 1, higher where blocs are compact and far apart; and `smallest`, the
    members of the smallest bloc.
    """
    points = _points(pd.DataFrame(coordinates), n_dims)
    rows = {}
    for k in range(2, min(max_k, len(np.unique(points, axis=0))) + 1):
        labels = _clusters(points, k)
        within = ((points - bloc_centres(points, labels)[labels]) ** 2).sum()
        # A member alone in a bloc has silhouette zero by convention.
        silhouette = silhouette_score(points, labels) if k < len(points) else 0.0
        explained = 1 - within / ((points - points.mean(axis=0)) ** 2).sum()
        rows[k] = (explained, silhouette, np.bincount(labels).min())
    columns = ["explained", "silhouette", "smallest"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("k")


def bloc_centres(points: Array, labels: NDArray[np.integer]) -> Array:
    """The mean position of each bloc: blocs x dimensions."""
    return np.stack([points[labels == bloc].mean(axis=0) for bloc in range(labels.max() + 1)])


def _points(coordinates: pd.DataFrame, n_dims: int) -> Array:
    if not (isinstance(n_dims, Integral) and 1 <= n_dims <= coordinates.shape[1]):
        raise BnlabError(
            f"n_dims must be from 1 to the {coordinates.shape[1]} dimensions of the coordinates, "
            f"not {n_dims!r}."
        )
    used = coordinates.iloc[:, :n_dims].apply(pd.to_numeric, errors="coerce")
    points = used.to_numpy(float, na_value=np.nan)
    unplaced = coordinates.index[~np.isfinite(points).all(axis=1)]
    if len(unplaced) or not len(points):
        such_as = f", and {unplaced[0]} has none" if len(unplaced) else ""
        raise BnlabError(
            f"Blocs need members with a number on each dimension{such_as}. "
            "Pass the coordinates_ of a fitted WNominate."
        )
    # Members who vote alike differ only by rounding, which must not split them.
    return points.round(9)


def _clusters(points: Array, k: int) -> NDArray[np.intp]:
    """Each point's cluster, numbered along the first dimension."""
    # Sorted, distinct points give the same random starts in whatever order the members came.
    distinct, inverse, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    means = KMeans(k, n_init=30, tol=0, random_state=0).fit(distinct, sample_weight=counts)
    ranks = np.argsort(np.argsort(means.cluster_centers_[:, 0]))
    return ranks[means.labels_][inverse.ravel()]


def _names(k: int, oriented: bool) -> list[str]:
    if not oriented:
        return [f"bloc {number}" for number in range(1, k + 1)]
    if k in _SIDES:
        return _SIDES[k]
    return ["left", *(f"middle {number}" for number in range(1, k - 1)), "right"]
