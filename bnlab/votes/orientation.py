"""Which end is the right. Votes cannot tell, so a user names a member who sits there."""

import difflib
import warnings
from collections.abc import Hashable

import numpy as np
import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.votes.read_members import person_key
from bnlab.votes.spatial import Array

# The first column of coordinates has this name only if its direction is known.
LEFT_RIGHT = "left_right"
HOW_TO_ORIENT = (
    "Votes cannot tell which end is the right, so the blocs have neutral names. To call them left "
    'and right, name a member who is clearly on the right: right = "..." under [nominate] in '
    'study.toml, or WNominate(right="...") in Python.'
)


class OrientationWarning(UserWarning):
    """Left and right are unknown, or rest on a member near the middle."""


def dimension_names(n_dims: int, oriented: bool) -> list[str]:
    """The column names of the coordinates."""
    names = [f"dimension_{number}" for number in range(1, n_dims + 1)]
    return [LEFT_RIGHT, *names[1:]] if oriented else names


def find_member(name: Hashable, members: pd.Index) -> Hashable:
    """The label that `name` stands for, whatever its case, accents and "Surname, Name" order."""
    if name in list(members):
        return name
    wanted, keys = person_key(str(name)), [person_key(str(member)) for member in members]
    matches = [member for member, key in zip(members, keys, strict=True) if key == wanted]
    if len(matches) == 1:
        return matches[0]
    words = set(wanted.split())
    near = [key for key in keys if words <= set(key.split())][:5]
    near += difflib.get_close_matches(wanted, keys)
    similar = [member for member, key in zip(members, keys, strict=True) if key in near]
    listed = "; ".join(map(str, similar or members[:3]))
    hint = f"Did you mean one of these? {listed}" if similar else f"Members look like: {listed}"
    raise BnlabError(f"right={name!r} does not name exactly one member. {hint}")


def is_near_middle(position: float, chamber_mean: float) -> bool:
    """Whether a member said to be on the right is too central to show which end that is."""
    return position < max(chamber_mean, 0.1)


def dimension_signs(points: Array, right: int | None) -> Array:
    """Signs that put the member in row `right` above zero, and otherwise each long tail there."""
    skews = ((points - points.mean(axis=0)) ** 3).sum(axis=0)
    signs = np.where(skews < -1e-9, -1.0, 1.0)
    if right is not None:
        signs[0] = np.copysign(1, points[right, 0])
        position = abs(points[right, 0])
        if is_near_middle(position, signs[0] * points[:, 0].mean()):
            warnings.warn(
                f"The member named by right= is near the middle of the chamber, at {position:.2f}, "
                "so left and right may be swapped. Name a member who is clearly on the right.",
                OrientationWarning,
                stacklevel=3,
            )
    return signs
