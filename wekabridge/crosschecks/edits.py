"""Edits to a port. Each can be made on a copy of the estimator, and written as the code that makes it."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from wekabridge.estimators.pipeline_parts import parameters_of


@dataclass(frozen=True, eq=False)
class Set:
    """Give a parameter, or a step, another value. The empty path is the whole estimator."""

    path: str
    value: Any
    order = 1

    def apply(self, model: Any) -> Any:
        value = clone(self.value, safe=False)
        return model.set_params(**{self.path: value}) if self.path else value

    def code(self, imports: set[str]) -> str:
        value = source_of(self.value, imports)
        if not self.path:
            return f"model = {value}"
        return f"model.set_params({self.path}={value})" if self.path.isidentifier() else self._by_dictionary(value)

    def _by_dictionary(self, value: str) -> str:
        return f"model.set_params(**{{{self.path!r}: {value}}})"


@dataclass(frozen=True, eq=False)
class Pin:
    """Leave the search at `path` only one value for a parameter."""

    path: str
    attribute: str
    """The one that holds its grid, or its list of grids."""
    name: str
    value: Any
    is_list: bool
    order = 0

    def apply(self, model: Any) -> Any:
        grids = getattr(_part(model, self.path), self.attribute)
        for grid in grids if self.is_list else [grids]:
            grid[self.name] = [self.value]
        return model

    def code(self, imports: set[str]) -> str:
        grids = f"{_part_code(self.path)}.{self.attribute}"
        assignment = f"[{self.name!r}] = [{source_of(self.value, imports)}]"
        return f"for grid in {grids}:\n    grid{assignment}" if self.is_list else grids + assignment


@dataclass(frozen=True, eq=False)
class SetBranch:
    """Give a branch of a `ColumnTransformer` other columns."""

    path: str
    position: int
    columns: list[str]
    order = 0

    def apply(self, model: Any) -> Any:
        branches = _part(model, self.path).transformers
        branches[self.position] = (*branches[self.position][:2], self.columns)
        return model

    def code(self, imports: set[str]) -> str:
        at = self.position
        return (
            f"branches = {_part_code(self.path)}.transformers\n"
            f"branches[{at}] = (*branches[{at}][:2], {source_of(self.columns, imports)})"
        )


@dataclass(frozen=True, eq=False)
class BeforeLearner:
    """Add a step to the pipeline at `path`, just before its learner."""

    path: str
    name: str
    step: Any
    order = 2

    def apply(self, model: Any) -> Any:
        _part(model, self.path).steps.insert(-1, (self.name, clone(self.step)))
        return model

    def code(self, imports: set[str]) -> str:
        return f"{_part_code(self.path)}.steps.insert(-1, ({self.name!r}, {source_of(self.step, imports)}))"


@dataclass(frozen=True, eq=False)
class InFront:
    """Put a step before the whole estimator."""

    step: Any
    order = 3

    def apply(self, model: Any) -> Any:
        if not hasattr(self.step, "fit_resample"):
            return make_pipeline(clone(self.step), model)
        from imblearn.pipeline import make_pipeline as make_sampling_pipeline

        return make_sampling_pipeline(clone(self.step), model)

    def code(self, imports: set[str]) -> str:
        is_sampler = hasattr(self.step, "fit_resample")
        imports.add("import imblearn.pipeline" if is_sampler else "from sklearn.pipeline import make_pipeline")
        return f"model = {'imblearn.pipeline.' * is_sampler}make_pipeline({source_of(self.step, imports)}, model)"


Edit = Set | Pin | SetBranch | BeforeLearner | InFront


def edited(model: Any, edits: Iterable[Edit]) -> Any:
    """A copy of the estimator with these edits."""
    model = clone(model, safe=False)
    for edit in _in_order(edits):
        model = edit.apply(model)
    return model


def code_of(edits: Iterable[Edit]) -> str:
    """Python that makes these edits to an estimator named `model`."""
    imports: set[str] = set()
    lines = [edit.code(imports) for edit in _in_order(edits)]
    return "\n".join([*sorted(imports), *lines])


def _in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Those that rest on the original paths come first. A setting of a part that is replaced is left out."""
    edits = list(edits)
    paths = [edit.path for edit in edits if isinstance(edit, Set)]

    def is_overridden(edit: Edit) -> bool:
        return isinstance(edit, Set) and any(edit.path.startswith(f"{p}__") if p else edit.path for p in paths)

    return sorted((edit for edit in edits if not is_overridden(edit)), key=lambda edit: edit.order)


def _part(model: Any, path: str) -> Any:
    return model.get_params()[path] if path else model


def _part_code(path: str) -> str:
    return f"model.get_params()[{path!r}]" if path else "model"


def source_of(value: Any, imports: set[str]) -> str:
    """An expression for a value or an unfitted estimator, in full. Its imports are added to `imports`."""
    if isinstance(value, np.generic | np.ndarray | range):
        return repr(np.asarray(value).tolist())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {source_of(item, imports)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(source_of(item, imports) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, type):
        return _imported(value, imports)
    if hasattr(value, "get_params") or type(value).__name__ == "make_column_selector":
        defaults = {name: item.default for name, item in signature(type(value)).parameters.items()}
        given = parameters_of(value) if hasattr(value, "get_params") else vars(value)
        changed = {k: item for k, item in given.items() if k not in defaults or not are_equal(item, defaults[k])}
        output = getattr(value, "_sklearn_output_config", {}).get("transform")
        arguments = ", ".join(f"{name}={source_of(item, imports)}" for name, item in changed.items())
        call = f"{_imported(type(value), imports)}({arguments})"
        return call + (f".set_output(transform={output!r})" if output else "")
    return repr(value)


def are_equal(first: Any, second: Any) -> bool:
    return repr(first) == repr(second) or (np.isscalar(first) and np.isscalar(second) and bool(first == second))


def _imported(kind: type, imports: set[str]) -> str:
    """Import a class from the outermost package that offers it."""
    words = kind.__module__.split(".")
    modules = (".".join(words[:count]) for count in range(1, len(words) + 1))
    offering = (name for name in modules if getattr(sys.modules.get(name), kind.__name__, None) is kind)
    home = next(offering, kind.__module__).replace("wekabridge.estimators.trees", "wekabridge.trees")
    imports.add(f"from {home} import {kind.__name__}")
    return kind.__name__
