"""Edits to a port. Each can be made on a copy of the estimator, and written as the code that makes it.

A path names a part of the estimator as `set_params` does. Edits are made by their `order`, lowest first, so that one
which replaces or moves a part comes after those that reach into it.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from wekabridge.estimators.pipelines import parameters_of


@dataclass(frozen=True, eq=False)
class SetParameter:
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
        if self.path.isidentifier():
            return f"model.set_params({self.path}={value})"
        return f"model.set_params(**{{{self.path!r}: {value}}})"


@dataclass(frozen=True, eq=False)
class FixInSearch:
    """Leave the search at `path` only one value for a parameter."""

    path: str
    attribute: str
    """The search's attribute that holds its grid, or its list of grids."""
    name: str
    value: Any
    has_several_grids: bool
    order = 0

    def apply(self, model: Any) -> Any:
        grids = getattr(_part(model, self.path), self.attribute)
        for grid in grids if self.has_several_grids else [grids]:
            grid[self.name] = [self.value]
        return model

    def code(self, imports: set[str]) -> str:
        grids = f"{_part_code(self.path)}.{self.attribute}"
        assignment = f"[{self.name!r}] = [{source_of(self.value, imports)}]"
        return f"for grid in {grids}:\n    grid{assignment}" if self.has_several_grids else grids + assignment


@dataclass(frozen=True, eq=False)
class SetColumns:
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
class InsertBeforeLearner:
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
class PrependStep:
    """Put a step before the whole estimator."""

    step: Any
    order = 3

    def apply(self, model: Any) -> Any:
        if not hasattr(self.step, "fit_resample"):
            return make_pipeline(clone(self.step), model)
        from imblearn.pipeline import make_pipeline as make_sampling_pipeline

        return make_sampling_pipeline(clone(self.step), model)

    def code(self, imports: set[str]) -> str:
        step = source_of(self.step, imports)
        if hasattr(self.step, "fit_resample"):
            imports.add("import imblearn.pipeline")
            return f"model = imblearn.pipeline.make_pipeline({step}, model)"
        imports.add("from sklearn.pipeline import make_pipeline")
        return f"model = make_pipeline({step}, model)"


Edit = SetParameter | FixInSearch | SetColumns | InsertBeforeLearner | PrependStep


def edited(model: Any, edits: Iterable[Edit]) -> Any:
    """Return a copy of the estimator with these edits."""
    model = clone(model, safe=False)
    for edit in _in_order(edits):
        model = edit.apply(model)
    return model


def code_of(edits: Iterable[Edit]) -> str:
    """Return Python code that makes these edits to an estimator named `model`."""
    imports: set[str] = set()
    lines = [edit.code(imports) for edit in _in_order(edits)]
    return "\n".join([*sorted(imports), *lines])


def _in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Return the edits in the order in which to make them, without any setting of a part that is replaced."""
    edits = list(edits)
    replaced = [edit.path for edit in edits if isinstance(edit, SetParameter)]

    def is_overridden(edit: Edit) -> bool:
        return isinstance(edit, SetParameter) and any(_is_inside(edit.path, outer) for outer in replaced)

    return sorted((edit for edit in edits if not is_overridden(edit)), key=lambda edit: edit.order)


def _is_inside(path: str, outer: str) -> bool:
    if not outer:  # the whole estimator
        return bool(path)
    return path.startswith(f"{outer}__")


def _part(model: Any, path: str) -> Any:
    return model.get_params()[path] if path else model


def _part_code(path: str) -> str:
    return f"model.get_params()[{path!r}]" if path else "model"


def source_of(value: Any, imports: set[str] | None = None) -> str:
    """Return an expression for a value or an unfitted estimator, in full. Its imports are added to `imports`."""
    if imports is None:
        imports = set()
    if isinstance(value, np.generic | np.ndarray | range):
        return repr(np.asarray(value).tolist())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {source_of(item, imports)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(source_of(item, imports) for item in value)
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, type):
        return _imported(value, imports)
    if hasattr(value, "get_params") or type(value).__name__ == "make_column_selector":
        return _constructor_call(value, imports)
    return repr(value)


def _constructor_call(instance: Any, imports: set[str]) -> str:
    """Return the call that makes an estimator or a column selector, without the arguments that are defaults."""
    defaults = {name: parameter.default for name, parameter in signature(type(instance)).parameters.items()}
    given = parameters_of(instance) if hasattr(instance, "get_params") else vars(instance)
    arguments = [
        f"{name}={source_of(value, imports)}"
        for name, value in given.items()
        if name not in defaults or not are_equal(value, defaults[name])
    ]
    call = f"{_imported(type(instance), imports)}({', '.join(arguments)})"
    # scikit-learn has no public way to read back what `set_output` set.
    if output := getattr(instance, "_sklearn_output_config", {}).get("transform"):
        call += f".set_output(transform={output!r})"
    return call


def are_equal(first: Any, second: Any) -> bool:
    return repr(first) == repr(second) or (np.isscalar(first) and np.isscalar(second) and bool(first == second))


def _imported(kind: type, imports: set[str]) -> str:
    """Add the import of a class from the outermost package that offers it, and return the class's name."""
    words = kind.__module__.split(".")
    modules = (".".join(words[:count]) for count in range(1, len(words) + 1))
    offering = (name for name in modules if getattr(sys.modules.get(name), kind.__name__, None) is kind)
    module = next(offering, kind.__module__).replace("wekabridge.estimators.trees", "wekabridge.trees")
    imports.add(f"from {module} import {kind.__name__}")
    return kind.__name__
