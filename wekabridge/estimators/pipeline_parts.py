"""Where each part of an estimator stands, by the names that `set_params` takes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from wekabridge.estimators.pipeline_stages import selected_places

GRIDS = ("param_grid", "param_distributions")


@dataclass(frozen=True, eq=False)
class PipelinePart:
    path: str
    """Empty for the whole estimator."""
    estimator: Any
    columns: tuple[str, ...] = ()
    """The columns of the data that go into its branch, as far as that is known."""

    @property
    def name(self) -> str:
        return type(self.estimator).__name__

    def key(self, parameter: str) -> str:
        return f"{self.path}__{parameter}" if self.path else parameter


@dataclass(eq=False)
class PipelineLayout:
    learner: PipelinePart
    transformers: list[PipelinePart] = field(default_factory=list)
    """Samplers too, but no container of others."""
    branchings: list[PipelinePart] = field(default_factory=list)
    """Each `ColumnTransformer`."""
    searches: list[PipelinePart] = field(default_factory=list)
    pipeline: PipelinePart | None = None
    """The pipeline whose last step is the learner."""


def layout_of(estimator: Any, X: pd.DataFrame) -> PipelineLayout:
    """Look through pipelines, searches, and wrappers around a pipeline."""
    layout = PipelineLayout(PipelinePart("", estimator, tuple(X.columns)))
    while True:
        outer = layout.learner
        if isinstance(outer.estimator, Pipeline):
            *steps, (name, inner) = outer.estimator.steps
            for own_name, step in steps:
                _add_transformer(layout, PipelinePart(outer.key(own_name), step, outer.columns), X)
            layout.pipeline = outer
        elif any(hasattr(outer.estimator, grid) for grid in GRIDS):
            name, inner = "estimator", outer.estimator.estimator
            layout.searches.append(outer)
        elif wrapped := [pair for pair in parameters_of(outer.estimator).items() if isinstance(pair[1], Pipeline)]:
            name, inner = wrapped[0]
        else:
            return layout
        layout.learner = PipelinePart(outer.key(name), inner, outer.columns)


def parameters_of(estimator: Any) -> dict[str, Any]:
    """Its own parameters, without those of its parts."""
    return estimator.get_params(deep=False) if hasattr(estimator, "get_params") else {}


def with_inner_estimators(part: PipelinePart) -> Iterator[PipelinePart]:
    """A part, and then the estimators inside it, such as the base of an ensemble."""
    yield part
    for name, value in parameters_of(part.estimator).items():
        if hasattr(value, "fit"):
            yield from with_inner_estimators(PipelinePart(part.key(name), value, part.columns))


def branch_columns(columns: Any, X: pd.DataFrame) -> tuple[str, ...]:
    """The names that a branch of a `ColumnTransformer` takes. None, if an earlier step has made other columns."""
    places = pd.Series(range(X.shape[1]), X.columns)
    try:
        return tuple(X.columns[selected_places(places, columns(X) if callable(columns) else columns)])
    except (KeyError, IndexError, TypeError):
        return ()


def _add_transformer(layout: PipelineLayout, part: PipelinePart, X: pd.DataFrame) -> None:
    step = part.estimator
    if isinstance(step, Pipeline):
        for name, inner in step.steps:
            _add_transformer(layout, PipelinePart(part.key(name), inner, part.columns), X)
    elif isinstance(step, ColumnTransformer):
        layout.branchings.append(part)
        left = list(part.columns)
        for name, inner, columns in step.transformers:
            taken = branch_columns(columns, X[list(part.columns)])
            left = [column for column in left if column not in taken]
            _add_transformer(layout, PipelinePart(part.key(name), inner, taken), X)
        _add_transformer(layout, PipelinePart(part.key("remainder"), step.remainder, tuple(left)), X)
    elif not isinstance(step, str | None):
        layout.transformers.append(part)
