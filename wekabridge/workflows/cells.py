"""A cell is one learner on one problem. It is run, or taken from the store, and then scored."""

from dataclasses import asdict
from functools import cache, partial
from typing import Any

from wekabridge.errors import WekabridgeError
from wekabridge.evaluation.scores import score
from wekabridge.learners.base import Learner
from wekabridge.workflows.doctor import library_versions
from wekabridge.workflows.problem import Problem
from wekabridge.workflows.results import Result
from wekabridge.workflows.runner import Limits, Outcome, Progress, attempt, predict
from wekabridge.workflows.store import Cell, Store


def run_cell(problem: Problem, learner: Learner, limits: Limits, store: Store | None, progress: Progress) -> Result:
    cell = describe_cell(problem, learner) if store else None
    outcome = store.load(cell) if store and cell else None
    if outcome is None:
        outcome = attempt(partial(predict, problem, learner, limits, progress))
        if store and cell:
            store.save(cell, outcome, _versions(learner, outcome))
    scores = score(outcome.predictions, problem.cost) if outcome.predictions else None
    return Result(
        learner.name, scores, outcome.predictions, outcome.error, learner.note, learner.weka_version, outcome.seconds
    )


def describe_cell(problem: Problem, learner: Learner) -> Cell:
    try:
        identity = learner.identity()
    except WekabridgeError:  # its jar is missing, and running it will say so
        identity = {"name": learner.name}
    data = problem.data
    inputs = {
        "data_sha256": problem.sha256,
        "class": data.class_name,
        "resampling": asdict(problem.resampling) | {"percent": float(problem.resampling.percent)},
        "learner": identity,
    }
    return Cell(data.relation, learner.name, data.labels, inputs)


def _versions(learner: Learner, outcome: Outcome) -> dict[str, Any]:
    return {"weka": learner.weka_version, "java": None if outcome.error else learner.java_version(), **_libraries()}


_libraries = cache(library_versions)
