"""What two values add to a prediction together, beyond what each adds alone."""

from typing import Any

import numpy as np
from scipy import sparse

from bnlab.classifiers.base import NetworkClassifier
from bnlab.classifiers.encoding import GAP
from bnlab.classifiers.inputs import compact

Value = tuple[int, Any]  # a feature's position, and one of its values

# Which of the two values each of four made-up rows holds. Other features are at their commonest.
_ROWS = np.array([[True, True], [True, False], [False, True], [False, False]])
_SIGNS = np.array([1, -1, -1, 1])


def added_scores(model: NetworkClassifier, pairs: list[tuple[Value, Value]]) -> np.ndarray:
    """Shape (pairs, classes): each class's log score with both values and neither, less each alone.

    Asking the model itself serves multinets and averages too, whose edges have no single table.
    """
    features = np.array([feature for pair in pairs for feature, _ in pair], int).reshape(-1, 1, 2)
    held = np.array([_code(model, *value) for pair in pairs for value in pair], int)
    held = held.reshape(features.shape)
    # Without the value, a feature has its commonest other one. A constant feature has no codes.
    codes = np.where(_ROWS, held, held == 0) * (model.encoding_.sizes[features] > 1)
    shape = 4 * len(pairs), len(model.encoding_.names)
    cells = np.repeat(np.arange(shape[0]), 2), np.broadcast_to(features, codes.shape).ravel()
    rows = sparse.csc_array((codes.ravel(), cells), shape, dtype=np.int32)
    rows.eliminate_zeros()
    scores = model.scores_of(compact(rows.data, rows.indices, rows.indptr, shape[0]))
    return _SIGNS @ scores.reshape(len(pairs), 4, len(model.classes_))


def _code(model: NetworkClassifier, feature: int, value: Any) -> int:
    values = model.encoding_.values_of(feature)
    return values.index(value) if value in values else GAP
