"""`Exporter`: what each format implements."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.evaluation.predictions import most_probable
from wekabridge.models.model import Model

Entry = TypeVar("Entry", bound=Callable[..., Any])


class Exporter(ABC):
    name: ClassVar[str]
    """Of the format, as a message shows it."""
    shapes: ClassVar[Collection[type]]
    """The models and transforms that it can write, usually as its table from shape to function."""
    limits: ClassVar[Mapping[type, str]] = {}
    """For the manual: what it can write of a shape, if that is not all of it."""
    engine: str = ""
    """What `run` uses, where that is not plain from the format."""

    @abstractmethod
    def write(self, model: Model, path: Path) -> None:
        """Write the file, or raise `UsageError`. The caller gives a temporary path, and puts the file in place."""

    @abstractmethod
    def run(self, path: Path, model: Model, rows: Encoded) -> np.ndarray:
        """Return what the written file answers for rows under `model.header`, in the form that `outcomes` gives."""


def outcomes(answers: np.ndarray, model: Model) -> np.ndarray:
    """Return each row's label as its position, with -1 for none, or its number, with NaN for none."""
    return answers[:, 0] if model.header.task == "regression" else most_probable(answers)


def columns_of(rows: Encoded) -> dict[str, list[Any]]:
    """Return the predictors as users give them to an exported file: labels, texts, numbers, and None for missing."""
    columns = {}
    for at, attribute in enumerate(rows.attributes):
        if at != rows.class_index:
            texts = rows.pools[at] if attribute.kind == "string" else attribute.labels
            cells = rows.column(at).tolist()
            if texts:
                columns[attribute.name] = [None if math.isnan(cell) else texts[int(cell)] for cell in cells]
            else:
                columns[attribute.name] = [None if math.isnan(cell) else cell for cell in cells]
    return columns


def outcomes_of(predicted: list[Any], model: Model) -> np.ndarray:
    """Return what `outcomes` does, from labels or numbers in which None is no answer."""
    if model.header.task == "regression":
        return np.array(predicted, float)
    positions = {label: position for position, label in enumerate(model.labels)}
    return np.array([-1 if label is None else positions[label] for label in predicted])


def agreeing(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Return for each row whether two outcomes are the same label, or the same number to a billionth."""
    return np.isclose(ours, theirs, rtol=1e-9, atol=1e-9, equal_nan=True)


def entry_for(part: object, table: Mapping[type, Entry], format_name: str) -> Entry:
    """Return the function that writes a part's shape. A shape that the table lacks is refused by name."""
    if type(part) not in table:
        raise UsageError(
            f"{format_name} cannot express the shape {type(part).__name__}, which this model has. "
            "Convert it to .py or .json instead."
        )
    return table[type(part)]
