"""The new rows that WEKA refuses to predict. Only Id3 refuses any, and it does so inside other learners too."""

from collections.abc import Iterator

from wekabridge.algorithms.trees import id3
from wekabridge.data.encoded import Encoded
from wekabridge.models.cost_sensitive import CostSensitive
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.transform import Transform, transformed
from wekabridge.models.trees.tree import Tree


def check_new_rows(rows: Encoded, model: Model) -> None:
    """Raise `LearnerError` if a row still lacks a value when it reaches an Id3 of this model."""
    for transforms in set(_ways_to_id3(model)):
        id3.ALGORITHM.check_rows(transformed(rows, transforms))


def _ways_to_id3(model: Model, passed: tuple[Transform, ...] = ()) -> Iterator[tuple[Transform, ...]]:
    """For each Id3 in the model, the filters in front of it."""
    if isinstance(model, Filtered):
        yield from _ways_to_id3(model.model, (*passed, *model.transforms))
    elif isinstance(model, CostSensitive):
        yield from _ways_to_id3(model.model, passed)
    elif isinstance(model, Ensemble):
        for member in model.members:
            yield from _ways_to_id3(member, passed)
    elif isinstance(model, Tree) and model.kind == id3.ALGORITHM.name:
        yield passed
