"""The `compare` command that repeats a re-run. It is offered only once it is known to give the same predictions."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from wekabridge.errors import WekabridgeError
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.problem import Problem
from wekabridge.jvm import runtime
from wekabridge.jvm.java import filters as java_filters
from wekabridge.replication.plan import Plan
from wekabridge.replication.search import Attempt, Search
from wekabridge.utils.files import FilePath

_UNSET_CLASS = "-unset-class-temporarily"


@dataclass(frozen=True)
class Recipe:
    """How `compare`, or a study, must read and filter the data."""

    reading: dict[str, Any]
    filters: list[str]


def recipe_for(search: Search, attempt: Attempt) -> Recipe | None:
    if search.run.mode == "train-split" or attempt.predictions is None:
        return None
    return next((recipe for recipe in _recipes(search, attempt.plan) if _repeats(recipe, search, attempt)), None)


def why_no_command(search: Search, plan: Plan) -> str:
    if search.run.mode == "train-split":
        reason = "does not test on the training part of a split"
    elif plan.is_row_by_row:
        reason = "trains on all rows at once, which gives this learner another model"
    elif plan.test_header is not None:
        reason = "does not map a test set with other labels or attributes, as InputMappedClassifier does"
    elif plan.filters and (plan.filtering.classless or plan.filtering.class_name != plan.data.class_name):
        reason = "filters with the class set, which gives other data"
    elif _has_local_dates(plan):
        reason = "reads dates in UTC, which gives other predictions"
    else:
        reason = "reads this file otherwise than WEKA's loader did. Save it as ARFF in WEKA, and compare on that"
    return f"No command repeats it, since `compare` {reason}."


def compare_arguments(recipe: Recipe, search: Search, attempt: Attempt, weka: FilePath | None) -> dict[str, Any]:
    plan, resampling, sources = attempt.plan, attempt.resampling, search.given.sources
    arguments = {"data": sources.data, "learners": [f"weka:{plan.learner.text}"], **recipe.reading}
    arguments |= {"filters": recipe.filters} if recipe.filters else {}
    modes = {"folds": resampling.folds, "split": resampling.percent, "test": sources.test}
    arguments |= {resampling.method: modes[resampling.method]} if resampling.method in modes else {"on_train": True}
    arguments |= {"seed": resampling.seed} if resampling.is_random else {}
    arguments |= {"split_order": "preserved"} if resampling.order == "preserved" else {}
    arguments |= {"jars": list(plan.release.own_sources)} if plan.release.own else {}
    return arguments | {"weka": weka or plan.release.version}


def _recipes(search: Search, plan: Plan) -> Iterator[Recipe]:
    reading = dict(plan.reading.options or search.given.sources.options)
    names = list(plan.reading.data.frame.columns)
    if plan.data.class_name in names[:-1]:
        reading["class_name"] = plan.data.class_name.removeprefix("\ufeff")
    filters = [
        f"{text} {_UNSET_CLASS}" if position in plan.filtering.classless and _can_unset_class(text, plan) else text
        for position, text in enumerate(plan.filters)
    ]
    yield Recipe(reading, filters)
    if plan.data.task == "regression":  # a table's class of whole numbers is otherwise read as labels
        reading = reading | {"task": "regression"}
        yield Recipe(reading, filters)
    if plan.reading.options is None and not reading.get("like_weka"):
        yield Recipe(reading | {"like_weka": True}, filters)


def _has_local_dates(plan: Plan) -> bool:
    return any(attribute.time_zone != "UTC" for attribute in plan.data.attributes)


def _can_unset_class(text: str, plan: Plan) -> bool:
    (scheme,) = filter_schemes([text], plan.release)
    return _UNSET_CLASS not in scheme.options and _UNSET_CLASS in runtime.call(java_filters.flags, scheme)


def _repeats(recipe: Recipe, search: Search, attempt: Attempt) -> bool:
    """Load the data as `compare` would. Unless that gives the very same rows, run the learner on them."""
    plan, sources = attempt.plan, search.given.sources
    is_plain = not (plan.filters or plan.test_rows or plan.is_row_by_row or _has_local_dates(plan))
    if is_plain and recipe.reading == plan.reading.options:
        return True
    test = sources.test if attempt.resampling.method == "test" else None
    try:
        with _remarks_withheld():
            filters = filter_schemes(recipe.filters, plan.release)
            problem = Problem.load(sources.data, attempt.resampling, test=test, filters=filters, reading=recipe.reading)
        other = replace(plan, data=problem.data, test_rows=problem.test_rows, is_row_by_row=False)
        return other.fingerprint == plan.fingerprint or search.predicts_alike(other, attempt)
    except WekabridgeError:
        return False


@contextmanager
def _remarks_withheld() -> Iterator[None]:
    """The readers have made their remarks on these files once already."""
    logger = logging.getLogger("wekabridge")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
