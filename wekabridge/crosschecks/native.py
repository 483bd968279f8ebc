"""A native learner as an estimator, which can stand in a port's code."""

from typing import Any

from wekabridge.algorithms.native_parts import check_native
from wekabridge.algorithms.registry import algorithm_named
from wekabridge.errors import UsageError
from wekabridge.estimators.native import NativeClassifier, NativeRegressor
from wekabridge.estimators.trees import NATIVE
from wekabridge.evaluation.predictions import Task


def native_estimator(name: str, options: str, task: Task) -> Any:
    """None unless there is a native learner that takes these options, and one for each learner and filter inside it."""
    algorithm = algorithm_named(name)
    if algorithm is None or algorithm.fit is None:
        return None
    try:
        check_native(algorithm, options)
    except UsageError:
        return None
    if algorithm.name in NATIVE and task == "classification":
        return NATIVE[algorithm.name](**({"options": options} if options else {}))
    return (NativeRegressor if task == "regression" else NativeClassifier)(algorithm.name, options)
