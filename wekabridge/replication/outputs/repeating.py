"""The `compare` command that repeats a re-run. It is offered only once it is known to give the same predictions."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from wekabridge.errors import WekabridgeError
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.problem import Problem
from wekabridge.jvm import runtime
from wekabridge.jvm.java import filters as java_filters
from wekabridge.jvm.release import Release
from wekabridge.replication.outputs.rebuilding import fingerprint
from wekabridge.replication.outputs.saved_run import RunCheck
from wekabridge.replication.recipes import Recipe
from wekabridge.replication.trials import Budget, Trials

_UNSET_CLASS = "-unset-class-temporarily"


def recipes_for_compare(check: RunCheck) -> Iterator[Recipe]:
    """Yield the recipe with each set of options by which `compare` may come to the same rows, the plainest first."""
    recipe, candidate = check.recipe, check.candidate
    rows, reading = recipe.data.rows, dict(recipe.data.reading)
    if rows.class_name in candidate.reading.data.frame.columns[:-1]:
        reading["class_name"] = rows.class_name.removeprefix("\ufeff")
    readings = [reading]
    if rows.task == "regression":  # a table's class of whole numbers is otherwise read as labels
        readings.append(reading | {"task": "regression"})
    if candidate.reading.options is None and not reading.get("like_weka"):
        readings.append(readings[-1] | {"like_weka": True})
    filters = tuple(
        _without_class(text, recipe.release) if position in candidate.filtering.classless else text
        for position, text in enumerate(recipe.data.filters)
    )
    return (replace(recipe, data=replace(recipe.data, reading=options, filters=filters)) for options in readings)


def repeatable_recipe(check: RunCheck, trials: Trials) -> Recipe | None:
    """Return the first of `recipes_for_compare` that gives the predictions of the check."""
    if check.recipe.tests_training_part or check.rerun.trial is None:
        return None
    trials = replace(trials, budget=Budget())  # the verdict is found, and must not be lost for lack of time
    return next((recipe for recipe in recipes_for_compare(check) if _repeats(recipe, check, trials)), None)


def why_no_command(check: RunCheck) -> str:
    recipe, filtering = check.recipe, check.candidate.filtering
    if recipe.tests_training_part:
        reason = "does not test on the training part of a split"
    elif recipe.is_row_by_row:
        reason = "trains on all rows at once, which gives this learner another model"
    elif recipe.test_header is not None:
        reason = "does not map a test set with other labels or attributes, as InputMappedClassifier does"
    elif filtering.filters and (filtering.classless or filtering.class_name != recipe.data.rows.class_name):
        reason = "filters with the class set, which gives other data"
    elif _has_local_dates(recipe):
        reason = "reads dates in UTC, which gives other predictions"
    else:
        reason = "reads this file otherwise than WEKA's loader did. Save it as ARFF in WEKA, and compare on that"
    return f"No command repeats it, since `compare` {reason}."


def _has_local_dates(recipe: Recipe) -> bool:
    return any(attribute.time_zone != "UTC" for attribute in recipe.data.rows.attributes)


def _without_class(text: str, release: Release) -> str:
    (scheme,) = filter_schemes([text], release)
    can_unset = _UNSET_CLASS not in scheme.options and _UNSET_CLASS in runtime.call(java_filters.flags, scheme)
    return f"{text} {_UNSET_CLASS}" if can_unset else text


def _repeats(recipe: Recipe, check: RunCheck, trials: Trials) -> bool:
    """Load the data as `compare` would. Unless that gives the very same rows, run the learner on them."""
    data, rows = recipe.data, recipe.data.rows
    is_plain = not (data.filters or data.problem.test_rows or recipe.is_row_by_row or _has_local_dates(recipe))
    if is_plain and data.reading == check.candidate.reading.options:
        return True
    test = data.test if recipe.resampling.method == "test" else None
    try:
        with _remarks_withheld():
            filters = filter_schemes(data.filters, recipe.release)
            loaded = Problem.load(data.source, recipe.resampling, test=test, filters=filters, reading=data.reading)
        if not recipe.is_row_by_row and fingerprint(loaded) == fingerprint(data.problem):
            return True
        has_same_targets = np.array_equal(loaded.data.targets, rows.targets, equal_nan=True)
        if not (has_same_targets and np.array_equal(loaded.data.weights, rows.weights)):
            return False
        as_compare_runs_it = replace(recipe, data=replace(data, problem=loaded), is_row_by_row=False)
        return trials.run_once(as_compare_runs_it).digest == check.rerun.outcome
    except WekabridgeError:
        return False


@contextmanager
def _remarks_withheld() -> Iterator[None]:
    """Drop what this thread logs. The readers have made their remarks on these files once already."""
    logger, thread = logging.getLogger("wekabridge"), threading.get_ident()

    def is_of_another_thread(record: logging.LogRecord) -> bool:
        return record.thread != thread

    logger.addFilter(is_of_another_thread)
    try:
        yield
    finally:
        logger.removeFilter(is_of_another_thread)
