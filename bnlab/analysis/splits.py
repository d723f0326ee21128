"""Repeated random splits, and the interval that allows for their overlap."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit

from bnlab.common.errors import BnlabError

Split = tuple[np.ndarray, np.ndarray]


def random_splits(
    n_rows: int, n_splits: int, test_size: float, seed: int, authors: ArrayLike | None = None
) -> list[Split]:
    """Sorted training and test row numbers. With `authors`, no author is on both sides."""
    if n_splits < 1 or not 0 < test_size < 1:
        raise BnlabError("Ask for one split or more, with a test_size between 0 and 1.")
    units = None if authors is None else pd.factorize(np.asarray(authors), use_na_sentinel=False)[0]
    n_units = n_rows if units is None else len(set(units))
    if n_units * (1 - test_size) < 1:
        kind = "rows" if units is None else "authors"
        raise BnlabError(f"There are too few {kind} to split ({n_units}). Give more {kind}.")
    splitter = ShuffleSplit if units is None else GroupShuffleSplit
    splits = splitter(n_splits, test_size=test_size, random_state=seed).split(
        np.empty(n_rows), groups=units
    )
    return [(np.sort(train), np.sort(test)) for train, test in splits]


def corrected_margin(differences: ArrayLike, test_to_train: float, step: float = 0) -> float:
    """Half the width of the 95% interval of a mean difference over overlapping splits.

    Splits share rows, so the usual variance, s²/n, is too small. Nadeau and Bengio (2003) use
    s² (1/n + test rows / training rows). Accuracy moves by whole test rows, each worth `step`, so
    a few small splits can tie by luck. s² is therefore at least the variance of that rounding.
    """
    values = np.asarray(differences, dtype=float)
    rounding = step**2 / 12 if values.any() else 0
    variance = np.maximum(values.var(ddof=1), rounding) * (1 / len(values) + test_to_train)
    return float(stats.t.ppf(0.975, len(values) - 1) * np.sqrt(variance))
