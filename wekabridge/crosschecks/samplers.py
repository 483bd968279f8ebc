"""Resampling inside the folds on one side, and before them on the other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.crosschecks.edits import Edit, InFront, Set, code_of, source_of
from wekabridge.crosschecks.target import Target, as_transformer, role_of
from wekabridge.crosschecks.wording import Change
from wekabridge.errors import UsageError
from wekabridge.estimators.pipeline_parts import layout_of
from wekabridge.experiment.problem import Problem
from wekabridge.learners.user import import_object

_LEAK = "so copies or blends of test rows are trained on"


@dataclass(frozen=True, eq=False)
class Move:
    """How to resample where WEKA does."""

    change: Change
    edits: tuple[Edit, ...]
    code: str
    own_problem: Problem
    """The rows that the port's own script splits."""


def port_sampler_of(choice: Any) -> Any:
    sampler = import_object(choice) if isinstance(choice, str) else choice
    if isinstance(sampler, type):
        sampler = sampler()
    if not hasattr(sampler, "fit_resample"):
        raise UsageError("`port_sampler` takes a sampler with fit_resample, or py:module:name of one.")
    return sampler


def move_of(
    model: Any, target: Target, outer: Sequence[SchemeSpec], own_sampler: Any, unsampled: Callable[[], Problem]
) -> Move | None:
    """`outer` are WEKA's samplers of all rows, `own_sampler` is the port's, and `unsampled` has passed neither."""
    if model is None or not (outer or own_sampler):
        return None
    problem, inner = unsampled(), target.filter_for("resampling")
    imports: set[str] = set()
    lines = [f"X, y = {source_of(as_transformer(item), imports)}.fit_resample(X, y)" for item in outer]
    as_weka = "\n".join([*sorted(imports), *lines])
    names = " and ".join(item.short_name for item in outer)
    if own_sampler is not None:
        own, name = _resampled(problem, own_sampler), type(own_sampler).__name__
        what = f"The port applies {name} to all rows before the folds, {_LEAK}"
        if outer:
            what = f"The port resamples all rows with {name}, and WEKA with {names}"
            return Move(Change("resampling", what, "Use WEKA's filter in its place."), (), as_weka, own)
        if inner is None:
            change = Change("resampling", f"{what}, but WEKA does not resample", "Leave it out.")
            return Move(change, (), f"# Do not apply {name} to X and y.", own)
        what += f", but WEKA applies {inner.short_name} inside each training fold"
        edits = (InFront(own_sampler),)
        code = f"{code_of(edits)}\n# Do not apply {name} to X and y."
        return Move(Change("resampling", what, "Move it into the pipeline."), edits, code, own)
    samplers = [
        part for part in layout_of(model, problem.data.X).transformers if role_of(part.estimator) == "resampling"
    ]
    if not samplers or inner is not None:
        return None
    what = f"WEKA applied {names} to all rows before the folds, but the port applies {samplers[0].name} inside them"
    remedy = (
        "To get WEKA's figure, resample first. The port's own is the sounder one, since its test rows are untouched."
    )
    removals = tuple(Set(part.path, "passthrough") for part in samplers)
    return Move(Change("resampling", what, remedy), removals, f"{code_of(removals)}\n{as_weka}", problem)


def _resampled(problem: Problem, sampler: Any) -> Problem:
    data = problem.train.take(np.flatnonzero(problem.train.y.notna()))
    if problem.test_rows:
        raise UsageError("With `test` there are no folds to resample before. Put the sampler into the port's pipeline.")
    sampler = clone(sampler, safe=False)
    if getattr(sampler, "random_state", 0) is None:
        sampler.random_state = 1
    try:
        X, y = sampler.fit_resample(data.X, data.y)
        frame = pd.DataFrame(X, columns=data.X.columns).reset_index(drop=True)
        frame[data.class_name] = np.asarray(y)
        frame = frame[data.frame.columns].astype(data.frame.dtypes)
    except Exception as error:
        raise UsageError(f"`port_sampler` fails on this data ({' '.join(str(error).split())[:200]}).") from None
    rows = replace(data.take(np.zeros(len(frame), dtype=int)), frame=frame, weights=np.ones(len(frame)))
    return replace(problem, data=rows).resampled(problem.resampling)
