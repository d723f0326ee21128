"""Checks of a learner's settings, with errors that say what is allowed."""

from collections.abc import Collection
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from bnlab.common.errors import BnlabError


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise BnlabError(f"{name}={value!r} is unknown. Use {' or '.join(map(repr, choices))}.")


def require_whole(name: str, value: Any, least: int) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise BnlabError(f"{name} must be a whole number, {least} or more, but is {value!r}.")


def require_positive(name: str, value: Any) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < inf):
        raise BnlabError(f"{name} must be a number above 0, but is {value!r}.")


def random_state_of(seed: Any) -> np.random.RandomState:
    """The generator that a `random_state` setting stands for."""
    try:
        return check_random_state(seed)
    except ValueError:
        raise BnlabError(
            f"random_state must be a whole number from 0 to 2**32 - 1, or None, but is {seed!r}."
        ) from None
