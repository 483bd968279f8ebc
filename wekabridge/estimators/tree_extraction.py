"""The tree at the end of a scikit-learn estimator, with the rows as that tree sees them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.algorithms.equivalents.columns import Declared
from wekabridge.algorithms.equivalents.encoding import Indicators
from wekabridge.algorithms.equivalents.pruning import PrunedTree
from wekabridge.data.columns import column_texts, label_text
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.estimators.pipelines import stages, transformers_and_learner
from wekabridge.estimators.weka import WekaClassifier
from wekabridge.learners.estimator import EstimatorLearner, fit
from wekabridge.models.trees.from_sklearn import sklearn_tree_fields
from wekabridge.models.trees.tree import Tree


def estimator_tree(learner: EstimatorLearner, train: Dataset, test: Dataset) -> tuple[Tree, Encoded, Encoded]:
    """Fit the learner. Return its tree, and the training and test rows after its transformers."""
    steps, last = transformers_and_learner(fit(learner.make_for(train.header), train.X, train.y, train.weights))
    steps = [step for step in steps if not isinstance(step, Declared)]  # a dataset's columns have their types already
    raw = pd.concat([train.X, test.X], ignore_index=True)
    y = pd.concat([train.y, test.y], ignore_index=True)
    X, features = raw, None
    if len(steps) == 1 and isinstance(steps[0], Indicators) and not steps[0].imputers_:
        features = steps[0].features()  # a test of an indicator is one of a label, so the tree can take the raw rows
    elif steps:
        X = _transformed(steps, train, raw)
    frame = pd.concat([X.rename(columns={y.name: f"{y.name}_"}), y], axis=1)
    rows = Dataset(train.relation, frame, np.append(train.weights, test.weights), train.class_name).encode()

    if isinstance(last, WekaClassifier) or isinstance(getattr(last, "tree_", None), Tree):
        tree = last.to_tree() if isinstance(last, WekaClassifier) else last.tree_
        rows = replace(last.encode(X), weights=rows.weights)
        classes = pd.Index(tree.labels).get_indexer(y.astype(object))
        rows.values[:, tree.class_index] = np.where(y.isna(), np.nan, classes)
    else:
        positions = pd.Index(train.labels).get_indexer([label_text(value) for value in getattr(last, "classes_", ())])
        fitted: Any = last.pruned_ if isinstance(last, PrunedTree) else last
        tree = Tree(**sklearn_tree_fields(fitted, rows.attributes, features, positions))
    train_rows, test_rows = rows.take(np.arange(len(train))), rows.take(np.arange(len(train), len(frame)))
    return _with_changes_marked(tree, X, raw), train_rows, test_rows


def _transformed(steps: list[Any], train: Dataset, X: pd.DataFrame) -> pd.DataFrame:
    """Return X after the steps, which are fitted on the training rows of known class."""
    known = train.classes >= 0
    *_, stage = stages(steps, train.X[known], X, train.y[known])
    return stage.view.iloc[len(stage.y) :].reset_index(drop=True)


def _with_changes_marked(tree: Tree, X: pd.DataFrame, raw: pd.DataFrame) -> Tree:
    """Return the tree with "(transformed)" after the name of each column of X whose values are not the raw ones.

    A threshold on scaled or coded values must not pass for one on the data's own.
    """
    names = iter([name if _is_as_given(X[name], raw) else f"{name} (transformed)" for name in X])
    attributes = tuple(
        attribute if position == tree.class_index else replace(attribute, name=next(names))
        for position, attribute in enumerate(tree.attributes)
    )
    return replace(tree, header=replace(tree.header, attributes=attributes))


def _is_as_given(column: pd.Series, raw: pd.DataFrame) -> bool:
    """Return whether a column has a new name, or else the known values of the raw column of its name."""
    if column.name not in raw:
        return True
    known = raw[column.name].notna()
    return column_texts(column[known]) == column_texts(raw[column.name][known])
