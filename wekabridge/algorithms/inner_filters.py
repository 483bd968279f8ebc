"""The filters that a learner keeps inside itself."""

from wekabridge.algorithms.registry import fitted_filter, transforms_of
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.transform import Transform, transformed


def inner_filters(header: Header, *filters: JavaObject | None) -> tuple[list[Transform], Header]:
    """What those that are present do to a row, in this order, and the header that they leave."""
    transforms = [transform for saved in filters if saved is not None for transform in transforms_of(saved)]
    return transforms, transforms[-1].header if transforms else header


def fitted_filters(data: Encoded, *schemes: str) -> tuple[list[Transform], Encoded]:
    """Fit native filters, each a name with its options, one after another. Also give the rows that they leave."""
    transforms: list[Transform] = []
    for scheme in schemes:
        fitted = fitted_filter(SchemeSpec.of(scheme), data)
        transforms, data = transforms + fitted, transformed(data, fitted)
    return transforms, data
