"""A scikit-learn pipeline, taken apart: where each part stands, and the data after each single step."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from wekabridge.data.columns import typed_column
from wekabridge.estimators.base import is_categorical

GRIDS = ("param_grid", "param_distributions")
"""The attributes in which scikit-learn's searches hold their grids."""


@dataclass(frozen=True, eq=False)
class PipelinePart:
    """An estimator inside another, with the path by which `set_params` reaches it."""

    path: str
    """Empty for the whole estimator."""
    estimator: Any
    columns: tuple[str, ...] = ()
    """The columns of the data that go into its branch, as far as that is known."""

    @property
    def name(self) -> str:
        return type(self.estimator).__name__

    def key(self, parameter: str) -> str:
        """Return the name by which the whole estimator's `set_params` reaches a parameter of this part."""
        return f"{self.path}__{parameter}" if self.path else parameter


@dataclass(eq=False)
class PipelineLayout:
    learner: PipelinePart
    transformers: list[PipelinePart] = field(default_factory=list)
    """The single steps, samplers too, without the pipelines and column transformers that hold them."""
    column_transformers: list[PipelinePart] = field(default_factory=list)
    searches: list[PipelinePart] = field(default_factory=list)
    pipeline: PipelinePart | None = None
    """The pipeline whose last step is the learner."""


def layout_of(estimator: Any, X: pd.DataFrame) -> PipelineLayout:
    """Return the parts of an estimator. It looks through pipelines, searches, and wrappers around a pipeline."""
    layout = PipelineLayout(PipelinePart("", estimator, tuple(X.columns)))
    while True:
        outer = layout.learner
        if isinstance(outer.estimator, Pipeline):
            *steps, (name, inner) = outer.estimator.steps
            for step_name, step in steps:
                _add_transformer(layout, PipelinePart(outer.key(step_name), step, outer.columns), X)
            layout.pipeline = outer
        elif any(hasattr(outer.estimator, grid) for grid in GRIDS):
            name, inner = "estimator", outer.estimator.estimator
            layout.searches.append(outer)
        elif wrapped := [pair for pair in parameters_of(outer.estimator).items() if isinstance(pair[1], Pipeline)]:
            name, inner = wrapped[0]
        else:
            return layout
        layout.learner = PipelinePart(outer.key(name), inner, outer.columns)


def parameters_of(estimator: Any, *, deep: bool = False) -> dict[str, Any]:
    """Return an estimator's parameters, with `deep` those of its parts too. An object without `get_params` has none."""
    if not hasattr(estimator, "get_params"):
        return {}
    return estimator.get_params() if deep else estimator.get_params(deep=False)


def with_inner_estimators(part: PipelinePart) -> Iterator[PipelinePart]:
    """Yield a part, and then the estimators inside it, such as the base of an ensemble."""
    yield part
    for name, value in parameters_of(part.estimator).items():
        if hasattr(value, "fit"):
            yield from with_inner_estimators(PipelinePart(part.key(name), value, part.columns))


def branch_columns(columns: Any, X: pd.DataFrame) -> tuple[str, ...]:
    """Return the names that a branch of a `ColumnTransformer` takes, or none if X lacks its columns.

    That happens where an earlier step has made other columns.
    """
    positions = pd.Series(range(X.shape[1]), X.columns)
    try:
        return tuple(X.columns[_selected_positions(positions, columns(X) if callable(columns) else columns)])
    except (KeyError, IndexError, TypeError):
        return ()


def _add_transformer(layout: PipelineLayout, part: PipelinePart, X: pd.DataFrame) -> None:
    step = part.estimator
    if isinstance(step, Pipeline):
        for name, inner in step.steps:
            _add_transformer(layout, PipelinePart(part.key(name), inner, part.columns), X)
    elif isinstance(step, ColumnTransformer):
        layout.column_transformers.append(part)
        left = list(part.columns)
        for name, inner, columns in step.transformers:
            taken = branch_columns(columns, X[list(part.columns)])
            left = [column for column in left if column not in taken]
            _add_transformer(layout, PipelinePart(part.key(name), inner, taken), X)
        _add_transformer(layout, PipelinePart(part.key("remainder"), step.remainder, tuple(left)), X)
    elif not isinstance(step, str | None):
        layout.transformers.append(part)


@dataclass(frozen=True, eq=False)
class Stage:
    """The data as WEKA would see it after one step of a pipeline."""

    path: tuple[int, ...]
    """Its place in the pipeline, which is the same in every fold."""
    step: str
    view: pd.DataFrame
    """The training rows, then the test rows."""
    y: pd.Series
    """The classes of the training rows. A sampler of imbalanced-learn changes those rows."""


RawRows = tuple[Any, Any]
"""The training and the test rows, exactly as the pipeline passes them on."""


def transformers_and_learner(estimator: Any) -> tuple[list[Any], Any]:
    """Return an estimator's transformers, and the learner at its end."""
    steps: list[Any] = []
    while isinstance(estimator, Pipeline):
        steps += [step for _, step in estimator.steps[:-1] if step not in (None, "passthrough")]
        estimator = estimator.steps[-1][1]
    return steps, estimator


def stages(steps: list[Any], train: pd.DataFrame, test: pd.DataFrame, y: pd.Series) -> Iterator[Stage]:
    """Fit copies of the steps on the training rows, and yield the data after each."""
    view = pd.concat([train, test], ignore_index=True)
    yield from _stages_of(steps, (train, test), view, y, ())


def _stages_of(
    steps: list[Any], raw: RawRows, view: pd.DataFrame, y: Any, path: tuple[int, ...]
) -> Generator[Stage, None, tuple[RawRows, pd.DataFrame, Any]]:
    """Yield a stage for each step, and return the rows, their view and their classes after the last."""
    for position, step in enumerate(steps):
        here = (*path, position)
        if isinstance(step, Pipeline):
            inner = [part for _, part in step.steps if part not in (None, "passthrough")]
            raw, view, y = yield from _stages_of(inner, raw, view, y, here)
            continue
        fitted = clone(step, safe=False)
        if hasattr(fitted, "fit_resample"):
            train, resampled = fitted.fit_resample(raw[0], y)
            raw, y = (train, raw[1]), pd.Series(np.asarray(resampled), name=y.name).astype(y.dtype)
            view = _typed_view(raw, list(view.columns), view)
            yield Stage(here, type(step).__name__, view, y)
            continue
        output = fitted.fit_transform(raw[0], y), fitted.transform(raw[1])
        if isinstance(fitted, ColumnTransformer):
            view = yield from _stages_of_branches(fitted, raw, view, y, here)
        else:
            view = _typed_view(output, _output_names(fitted, output[0], view), view)
            yield Stage(here, type(step).__name__, view, y)
        raw = output
    return raw, view, y


def _stages_of_branches(
    fitted: ColumnTransformer, raw: RawRows, view: pd.DataFrame, y: Any, path: tuple[int, ...]
) -> Generator[Stage, None, pd.DataFrame]:
    """Yield a stage for each branch, while the other columns stay as they were, and return the last view.

    The first stage drops the columns that no branch takes, and the last puts the columns in the order of the output.
    """
    positions = pd.Series(np.arange(view.shape[1]), getattr(raw[0], "columns", None))
    branches = [
        (step, _selected_positions(positions, columns)) for _, step, columns in fitted.transformers_ if step != "drop"
    ]
    used = sorted({column for _, columns in branches for column in columns})
    whole = view.iloc[:, used]
    yield Stage((*path, -1), "ColumnTransformer", whole, y)
    outputs: list[pd.DataFrame] = []
    for position, (step, columns) in enumerate(branches):
        part = view.iloc[:, columns]
        if columns and step != "passthrough":
            train, test = (rows.iloc[:, columns] if hasattr(rows, "iloc") else rows[:, columns] for rows in raw)
            for stage in _stages_of([step], (train, test), part, y, (*path, position)):
                whole, part = _spliced(whole, part, stage.view), stage.view
                yield Stage(stage.path, stage.step, whole, y)
        outputs.append(part)
    joined = pd.concat(outputs, axis=1)
    joined.columns = _distinct(joined.columns)
    yield Stage((*path, len(fitted.transformers) + 1), "ColumnTransformer", joined, y)
    return joined


def _selected_positions(positions: pd.Series, columns: Any) -> list[int]:
    """Return the positions that names, numbers, a mask or a slice select. `positions` is indexed by name."""
    if isinstance(columns, slice):
        keys = [columns.start, columns.stop]
    else:
        columns = np.atleast_1d(np.asarray(columns))
        keys = columns.tolist()
    if not keys:
        return []
    if any(isinstance(key, str) for key in keys):
        return positions.loc[columns].tolist()
    return positions.iloc[columns].tolist()


def _spliced(whole: pd.DataFrame, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Return `whole` with the columns of `old` replaced by those of `new`. One that both have keeps its place."""
    kept = {name: new[name] if name in old else whole[name] for name in whole if name in new or name not in old}
    added = [new[name] for name in new if name not in kept or name not in old]
    spliced = pd.concat([*kept.values(), *added], axis=1)
    spliced.columns = _distinct(spliced.columns)
    return spliced


def _distinct(names: Any) -> list[str]:
    """Return the names as texts, with underscores added to any that would be repeated."""
    seen: dict[str, None] = {}
    for name in map(str, names):
        while name in seen:
            name += "_"
        seen[name] = None
    return list(seen)


def _output_names(fitted: Any, output: Any, view: pd.DataFrame) -> list[str]:
    """Return the names of the columns that a step made from `view`."""
    if hasattr(output, "columns"):
        return _distinct(output.columns)
    try:
        return _distinct(fitted.get_feature_names_out(getattr(fitted, "feature_names_in_", view.columns)))
    except (AttributeError, ValueError, TypeError):
        unnamed = [f"{type(fitted).__name__}[{position}]" for position in range(output.shape[1])]
        return list(view.columns) if len(unnamed) == view.shape[1] else unnamed


def _typed_view(output: RawRows, names: list[str], before: pd.DataFrame) -> pd.DataFrame:
    """Return a step's output as one frame. A column that still holds its labels gets their declared order back."""
    frames = [
        pd.DataFrame(rows.toarray() if sparse.issparse(rows) else rows).set_axis(names, axis=1) for rows in output
    ]
    columns = {}
    for name, column in pd.concat(frames, ignore_index=True).items():
        cells = typed_column(column.astype(float) if column.dtype == bool and name not in before else column)
        if isinstance(cells, pd.Categorical) and is_categorical(before.get(name)):
            cells = cells.set_categories(list(dict.fromkeys([*before[name].cat.categories, *cells.categories])))
        columns[name] = cells
    return pd.DataFrame(columns).copy()
