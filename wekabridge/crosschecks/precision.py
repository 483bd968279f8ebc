"""What scikit-learn's trees lose by turning every number into a 32-bit float."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.tree import BaseDecisionTree

from wekabridge.algorithms.equivalents.binned import BayesTree, BinnedTree

_MADE_OF_TREES = (
    BaseDecisionTree,
    ensemble.RandomForestClassifier,
    ensemble.ExtraTreesClassifier,
    ensemble.GradientBoostingClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesRegressor,
    ensemble.GradientBoostingRegressor,
    BayesTree,
    BinnedTree,
)
_TREES_BY_DEFAULT = (
    ensemble.AdaBoostClassifier,
    ensemble.BaggingClassifier,
    ensemble.AdaBoostRegressor,
    ensemble.BaggingRegressor,
)


def uses_32_bits(learner: Any) -> bool:
    """Whether this estimator is one of scikit-learn's trees, or holds one."""
    parts = [learner, *getattr(learner, "get_params", dict)().values()]
    return any(
        isinstance(part, _MADE_OF_TREES) or (isinstance(part, _TREES_BY_DEFAULT) and part.estimator is None)
        for part in parts
    )


def blurred_columns(view: pd.DataFrame) -> dict[str, np.ndarray]:
    """The columns in which different numbers become equal in 32 bits, with the values that they then have."""
    blurred = {}
    for name, column in view.items():
        if pd.api.types.is_numeric_dtype(column.dtype):
            exact = column.to_numpy(dtype=float, na_value=np.nan)
            with np.errstate(over="ignore"):
                rounded = exact.astype(np.float32).astype(float)
            if len(np.unique(rounded)) < len(np.unique(exact)):
                blurred[name] = rounded
    return blurred
