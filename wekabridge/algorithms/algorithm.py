"""`Algorithm`: all that wekabridge knows of one WEKA class. A part that it lacks is simply absent."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from wekabridge.algorithms.equivalents.description import Equivalent, Preparation
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, settings_of
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header, Kind, Task
from wekabridge.errors import LearnerError, UsageError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model
from wekabridge.models.transform import Transform
from wekabridge.utils.text import quoted

CLASSES: tuple[Task, ...] = ("classification",)
NUMBERS: tuple[Task, ...] = ("regression",)
BOTH = CLASSES + NUMBERS


class NotModelled(UsageError):
    """A saved model has a class or a setting that only Java can run. It is never approximated."""


@dataclass(frozen=True)
class Capabilities:
    """The data that WEKA lets a learner have."""

    kinds: tuple[Kind, ...] = ("numeric", "nominal", "date")
    missing_values: bool = True
    unknown_classes: bool = True
    weights: bool = True
    weights_behind_filter: bool = True
    """False for a learner that takes weights, but whose capabilities, which FilteredClassifier tests, deny it."""


@dataclass(frozen=True)
class WekaClass:
    class_name: str
    summary: str
    _: KW_ONLY
    options: tuple[Option, ...] = ()
    check: Callable[[Settings], None] | None = None
    """Refuses the settings that WEKA refuses."""

    def settings(self, options: str = "", **named: Any) -> Settings:
        """Return wEKA's defaults, overridden by its option string, and those by the named values."""
        settings = settings_of(self.name, self.options, options, named)
        if self.check:
            self.check(settings)
        return settings

    def settings_in(self, inner: SchemeSpec) -> Settings:
        """Return the settings that a scheme gives this class, by its options and by name."""
        return self.settings(inner.options, **dict(inner.named))

    def settings_of_only(self, inner: SchemeSpec) -> Settings:
        """Return the settings of a part, such as a search, for which only this class is modelled."""
        if not f".{self.class_name}".casefold().endswith("." + inner.name.casefold().lstrip(".")):
            raise UsageError(f"{quoted(inner.short_name)} runs only in Java. Use {self.name}, or a weka: learner.")
        return self.settings_in(inner)

    @property
    def name(self) -> str:
        return self.class_name.rpartition(".")[2]


@dataclass(frozen=True)
class Filter(WekaClass):
    read: Callable[[JavaObject, Header, Header], list[Transform]] | None = None
    """From the fields of a saved object, and its headers before and after, to what it does to new rows."""
    fit: Callable[..., list[Transform]] | None = None
    """The native filter: from encoded rows, and the settings as keywords, to what WEKA's filter then does."""
    equivalent: Callable[[Settings, Header], Preparation] | None = None
    """Describes the nearest scikit-learn steps. A changed setting that it does not look at is refused."""

    def train(self, data: Encoded, settings: Settings) -> list[Transform]:
        """Fit the native filter."""
        assert self.fit is not None
        return self.fit(data, **settings)


@dataclass(frozen=True)
class Algorithm(WekaClass):
    tasks: tuple[Task, ...] = CLASSES
    capabilities: Capabilities = Capabilities()
    fit: Callable[..., Model] | None = None
    """The native learner: from encoded rows, and the settings as keywords, to WEKA's own model."""
    refitter: Callable[[Encoded], Callable[[Encoded], Model]] | None = None
    """For a native learner with no options: prepares rows once, and gives a `fit` for them with any weights."""
    read: Callable[[JavaObject, Header], Model] | None = None
    """From the fields of a saved object to its model."""
    lends_answers: bool = False
    """Whether WEKA hands out the model's own probabilities and no copy, so that a wrapper can write over them."""
    label_margin: float = 0.0
    """WEKA's `classifyInstance`, which boosting calls, takes a later class only if it leads by more than this."""
    labeller: Callable[[Model], Model] | None = None
    """From its model to the one that `classifyInstance` goes by, where that is another."""
    equivalent: Callable[[Settings, Header], Equivalent] | None = None
    """Describes the nearest scikit-learn pipeline. A changed setting that it does not look at is refused."""
    reference: str | None = None
    """The work that a report cites for it."""
    unpruned: str | None = None
    """The flag that turns its pruning off."""
    pruning_options: Mapping[str, int] = field(default_factory=dict, compare=False)
    """The flags that WEKA refuses unless they take effect in pruning, each with its number of values."""
    slowness: int = 0
    """Roughly how long it trains, from 0 to 4. A search runs the quick learners first."""

    def train(self, data: Encoded, settings: Settings) -> Model:
        """Fit the native learner, on data that WEKA would accept."""
        assert self.fit is not None
        self.check_data(data)
        return self.fit(data, **settings)

    def check_data(self, data: Encoded) -> None:
        """Refuse the training rows that WEKA refuses."""
        if data.header.task not in self.tasks:
            raise LearnerError(f"{self.name} cannot handle a {data.header.target.kind} class. Use another learner.")
        for attribute in data.header.predictors:
            if attribute.kind not in self.capabilities.kinds or attribute.weight != 1:
                what = f"{attribute.kind} attribute" if attribute.weight == 1 else "weight of the attribute"
                raise LearnerError(
                    f"{self.name} cannot handle the {what} {quoted(attribute.name)}. Convert or drop it."
                )
            if attribute.kind == "nominal" and not attribute.labels:
                raise LearnerError(f"{quoted(attribute.name)} has no labels at all. Drop it.")
        if not self.capabilities.weights and (data.weights != 1).any():
            raise LearnerError(f"{self.name} cannot handle row weights. Remove them, or use J48.")
        self.check_classes(data)
        self.check_rows(data)

    def check_classes(self, data: Encoded) -> None:
        if not self.capabilities.unknown_classes and np.isnan(data.column(data.class_index)).any():
            raise LearnerError(f"{self.name} cannot handle rows of unknown class. Remove them.")

    def check_rows(self, rows: Encoded) -> None:
        """Refuse the missing values that WEKA refuses, in rows to train on or to predict."""
        if not self.capabilities.missing_values and np.delete(rows.has_missing_values(), rows.class_index).any():
            raise LearnerError(f"{self.name} cannot handle missing values. Impute them first.")
