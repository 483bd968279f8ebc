"""A fitted scikit-learn tree as a `Tree`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge.data.columns import label_text
from wekabridge.data.header import Attribute, Header
from wekabridge.errors import UsageError
from wekabridge.models.trees.description import Node, tree_fields

Feature = tuple[int, int | None]
"""The attribute behind one of the estimator's columns, and the label if that column is an indicator of it."""


def sklearn_tree_fields(
    estimator: Any,
    attributes: tuple[Attribute, ...] | None = None,
    features: Sequence[Feature] | None = None,
    classes: Sequence[int] | None = None,
) -> dict[str, Any]:
    """Return the fields of the `Tree` that predicts as a fitted `DecisionTreeClassifier` does.

    `attributes` end with the class, and `classes` are the positions of the estimator's among its labels.
    """
    fitted = getattr(estimator, "tree_", None)
    if not hasattr(fitted, "children_left") or not hasattr(estimator, "classes_") or estimator.n_outputs_ != 1:
        raise UsageError(f"{type(estimator).__name__} is not a fitted decision tree with one class. Give one.")
    assert fitted is not None
    if attributes is None:
        names = list(getattr(estimator, "feature_names_in_", [f"x{i}" for i in range(estimator.n_features_in_)]))
        class_name = "class_" if "class" in names else "class"
        target = Attribute(class_name, "nominal", tuple(map(label_text, estimator.classes_)))
        attributes = (*map(Attribute, names), target)
    shares = np.zeros((fitted.node_count, len(attributes[-1].labels)))
    shares[:, slice(None) if classes is None else classes] = fitted.value[:, 0]
    nodes: list[Node] = [
        {"weight": weight, "counts": weight * row, "probabilities": row}
        for weight, row in zip(fitted.weighted_n_node_samples, shares, strict=True)
    ]
    for at in np.flatnonzero(fitted.children_left >= 0):
        children = [int(fitted.children_left[at]), int(fitted.children_right[at])]
        nodes[children[0]]["share"] = float(fitted.missing_go_to_left[at])
        nodes[children[1]]["share"] = 1 - nodes[children[0]]["share"]
        attribute, label = features[fitted.feature[at]] if features else (fitted.feature[at], None)
        nodes[at] |= {
            "attribute": attribute,
            "children": children,
            "test": "<=",
            "threshold": _widened(fitted.threshold[at]),
        }
        if label is not None and fitted.threshold[at] < 1:
            nodes[at] |= {"test": "=", "threshold": label, "children": children[::-1]}
        elif label is not None:  # it parts the rows that have a label from those that lack one
            nodes[at] |= {"test": "in", "labels": range(len(attributes[attribute].labels))}
    return tree_fields("scikit-learn", Header("data", attributes, len(attributes) - 1), nodes)


def _widened(threshold: float) -> float:
    """Return the largest value that goes left, given that scikit-learn first rounds it to single precision."""
    below = np.float32(threshold)
    below = below if float(below) <= threshold else np.nextafter(below, np.float32(-np.inf))
    middle = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return middle if np.float32(middle) == below else float(np.nextafter(middle, -np.inf))
