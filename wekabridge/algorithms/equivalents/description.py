"""A scikit-learn equivalent as plain data, from which both its estimator and its source are made."""

from collections import Counter
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Literal

from wekabridge.data.header import Header

Role = Literal["reading", "imputation", "indicators", "scaling", "discretisation", "selection", "resampling", "learner"]
"""`reading` gives each column its declared type, and is no part of WEKA's method."""


@dataclass(frozen=True)
class Setting:
    """One keyword argument of a step."""

    name: str
    value: Any
    """Plain data, a `PipelineStep` or an `Equivalent`."""
    stands_for: str
    """The WEKA option or behaviour, as a phrase."""


@dataclass(frozen=True)
class PipelineStep:
    """One estimator or transformer."""

    role: Role
    class_path: str
    """A module and a class, as in `sklearn.svm.SVC`."""
    stands_for: str
    settings: tuple[Setting, ...] = ()
    numbers_only: bool = False
    """It sees the numeric columns of a frame, and the nominal ones pass by it."""
    like: str = ""
    """For a class of this package, the path of the scikit-learn class that it replaces, whose parameters it shares."""

    @property
    def class_name(self) -> str:
        return self.class_path.rpartition(".")[2]

    def loaded_class(self) -> Any:
        return getattr(import_module(self.class_path.rpartition(".")[0]), self.class_name)

    def bare(self) -> Any:
        """Return a fresh instance of the class, without the wrapper that `numbers_only` asks for."""
        return self.loaded_class()(**{setting.name: _instantiated(setting.value) for setting in self.settings})

    def estimator(self) -> Any:
        """Return a fresh instance as it stands in the pipeline."""
        if not self.numbers_only:
            return self.bare()
        from wekabridge.algorithms.equivalents.columns import on_numbers

        return on_numbers(self.bare())


@dataclass(frozen=True)
class Equivalent:
    """The steps of a pipeline, of which the last is the learner."""

    steps: tuple[PipelineStep, ...]
    differences: tuple[str, ...] = ()
    """What must still differ from WEKA, in sentences."""
    is_random: bool = False
    """WEKA's own answers change with its seed, and scikit-learn draws other random numbers."""

    @property
    def learner(self) -> PipelineStep:
        return self.steps[-1]

    @property
    def pipeline_path(self) -> str:
        """Only imbalanced-learn's pipeline lets a step change the training rows."""
        resamples = any(step.role == "resampling" for step in self.steps)
        return "imblearn.pipeline.Pipeline" if resamples else "sklearn.pipeline.Pipeline"

    def named_steps(self) -> list[tuple[str, PipelineStep]]:
        """Return each step under its role, with a number if an earlier step has that role too."""
        named: list[tuple[str, PipelineStep]] = []
        counts: Counter[str] = Counter()
        for step in self.steps:
            counts[step.role] += 1
            name = step.role if counts[step.role] == 1 else f"{step.role}_{counts[step.role]}"
            named.append((name, step))
        return named

    def estimator(self) -> Any:
        """Return a fresh pipeline."""
        pipeline = import_module(self.pipeline_path.rpartition(".")[0]).Pipeline
        return pipeline([(name, step.estimator()) for name, step in self.named_steps()])

    def after(self, *steps: PipelineStep) -> "Equivalent":
        return replace(self, steps=(*steps, *self.steps))


@dataclass(frozen=True)
class Preparation:
    """The equivalent of a filter."""

    steps: tuple[PipelineStep, ...]
    header: Header
    """The header of the data after it. Labels that depend on the rows, such as those of bins, are left out."""
    differences: tuple[str, ...] = ()
    is_random: bool = False

    def before(self, rest: Equivalent) -> Equivalent:
        differences = tuple(dict.fromkeys(self.differences + rest.differences))
        return Equivalent(self.steps + rest.steps, differences, self.is_random or rest.is_random)


def bundled(name: str) -> str:
    """Return the path of one of this package's classes, from its module and its name."""
    return f"{__package__}.{name}"


def _instantiated(value: Any) -> Any:
    return value.estimator() if isinstance(value, PipelineStep | Equivalent) else value
