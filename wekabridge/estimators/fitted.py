"""A finished `Model` as a scikit-learn estimator."""

from typing import Any

from wekabridge.estimators.classifier import ModelClassifier
from wekabridge.estimators.regressor import ModelRegressor
from wekabridge.estimators.trees import TreeClassifier
from wekabridge.models.model import Model
from wekabridge.models.trees.tree import Tree


def estimator_of(model: Model) -> Any:
    """Return a fitted estimator that holds the model."""
    if model.header.task == "regression":
        return ModelRegressor().adopt(model)
    return TreeClassifier.of(model) if isinstance(model, Tree) else ModelClassifier().adopt(model)
