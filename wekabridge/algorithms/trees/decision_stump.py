"""DecisionStump: a single test, with a branch of its own for a missing value."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, bundled
from wekabridge.algorithms.inner_schemes import fallback_of, fitted_fallback
from wekabridge.algorithms.settings import Settings
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model
from wekabridge.models.sums import normalised
from wekabridge.models.trees.nodes import AT_MOST, EQUALS, MISSING_BRANCH, NODE
from wekabridge.models.trees.tree import Tree

if TYPE_CHECKING:
    from wekabridge.algorithms.kernels.table import TrainingTable

_SHARES = (0.0, 0.0, 1.0)
"""Of a row that lacks the value, for each branch."""


def fit(data: Encoded) -> Model:
    return fitted_fallback(data) if len(data.attributes) == 1 else refitter(data)(data)


def refitter(data: Encoded) -> Callable[[Encoded], Tree]:
    """Return a function from these same rows, with any weights, to their stump. The rounds of boosting share one."""
    from wekabridge.algorithms.kernels.table import small_table_of

    table = small_table_of(data)

    def grown(weighted: Encoded) -> Tree:
        is_whole = table.is_whole and np.array_equal(weighted.weights, data.weights)
        return _grown(table._replace(is_whole=is_whole), weighted)

    return grown


def _grown(table: "TrainingTable", data: Encoded) -> Tree:
    from wekabridge.algorithms.kernels.decision_stump import best_test
    from wekabridge.algorithms.kernels.table import known_rows
    from wekabridge.algorithms.kernels.tallies import SUM, WEIGHT

    rows, weights = known_rows(table, data)
    if not weights.sum() > 0:
        raise LearnerError("DecisionStump has no training row of known class with a weight above 0. Give it some.")
    attribute, point, tallies = best_test(table, rows, weights)
    branches, whole = tallies[:3], tallies[3]
    if table.class_count:
        # A branch with no rows answers as that for missing values does, and that one as all rows do.
        spare = branches[MISSING_BRANCH] if branches[MISSING_BRANCH].any() else whole
        answers = normalised(np.where(np.cumsum(branches, axis=1)[:, -1:] == 0, spare, branches))
    elif math.isnan(point):
        answers = np.zeros((3, 1))  # as in WEKA, where no attribute has two values
    else:
        sources = np.where(branches[:, [WEIGHT]] > 0, branches, whole)
        answers = sources[:, [SUM]] / sources[:, [WEIGHT]]
    return _stump(data.header, attribute, 0.0 if math.isnan(point) else point, answers)


def _stump(header: Header, attribute: int, point: float, answers: np.ndarray) -> Tree:
    """Build the tree straight in arrays, since the checks that `read` needs take longer than finding the test."""
    test = EQUALS if header.attributes[attribute].kind == "nominal" else AT_MOST
    leaves = [(0, 0, 4, 0, 0.0, -1, share, np.nan) for share in _SHARES]
    nodes = np.array([(attribute, test, 1, 3, point, -1, 1.0, np.nan), *leaves], NODE)
    probabilities = np.vstack([np.full(answers.shape[1], 0.0 if header.labels else np.nan), answers])
    return Tree(header, "DecisionStump", nodes, np.full(probabilities.shape, np.nan), probabilities, is_pruned=False)


def read(saved: JavaObject, header: Header) -> Model:
    if fallback := fallback_of(saved, header):
        return fallback
    attribute, point, answers = saved.m_AttIndex, saved.m_SplitPoint, saved.m_Distribution
    test = "=" if header.attributes[attribute].kind == "nominal" else "<="
    root = {"attribute": attribute, "test": test, "threshold": point, "children": (1, 2, 3)}
    leaves = [{"probabilities": answer, "share": share} for answer, share in zip(answers, _SHARES, strict=True)]
    return Tree.of_nodes("DecisionStump", header, [root, *leaves], is_pruned=False)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    learner = PipelineStep("learner", steps.for_task(header, bundled("stump.Stump")), "DecisionStump")
    differences = ["Of two tests that are equally good, WEKA may take the other."]
    if header.task == "classification":
        differences.append(steps.TIED_CLASSES)
    return Equivalent((steps.TREE_INDICATORS, learner), tuple(differences))


ALGORITHM = Algorithm(
    "weka.classifiers.trees.DecisionStump",
    "Tree of one test",
    BOTH,
    fit=fit,
    refitter=refitter,
    read=read,
    lends_answers=True,
    equivalent=equivalent,
)
