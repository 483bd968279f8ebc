"""MultiFilter: several filters in a row."""

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.equivalent_of import filter_equivalent
from wekabridge.algorithms.equivalents.description import Preparation
from wekabridge.algorithms.registry import fitted_filter, transforms_of
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.transform import Transform, transformed

OPTIONS = (Option("-S", "seed", 1), Option("-F", "filters", ()))


def fit(data: Encoded, filters: tuple[SchemeSpec, ...] = (), seed: int = 1) -> list[Transform]:
    """Fit each filter on the rows that those before it leave.

    The seed is for filters that draw at random, and none of those is a native filter.
    """
    transforms: list[Transform] = []
    latest: list[Transform] = []
    for step in filters:
        data = transformed(data, latest)
        latest = fitted_filter(step, data)
        transforms += latest
    return transforms


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    return [transform for step in saved.m_Filters for transform in transforms_of(step)]


def equivalent(settings: Settings, header: Header) -> Preparation:
    whole = Preparation((), header)
    for inner in settings["filters"]:
        part = filter_equivalent(inner, whole.header)
        differences, is_random = whole.differences + part.differences, whole.is_random or part.is_random
        whole = Preparation(whole.steps + part.steps, part.header, differences, is_random)
    return whole


ALGORITHM = Filter(
    "weka.filters.MultiFilter",
    "Several filters in a row",
    options=OPTIONS,
    read=read,
    fit=fit,
    equivalent=equivalent,
)
