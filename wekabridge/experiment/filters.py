"""WEKA filters applied to all rows before they are split, as the Explorer's Preprocess panel does."""

import re
from collections.abc import Sequence
from itertools import groupby

from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.test_sets import matched
from wekabridge.errors import DataError
from wekabridge.experiment.native_filters import apply_native, native_scheme
from wekabridge.jvm import runtime
from wekabridge.jvm.java import filters as java_filters
from wekabridge.jvm.release import Release, Scheme
from wekabridge.jvm.runnable import FILTER, runnable


def filter_schemes(filters: Sequence[str] | str, release: Release, *, natively: bool = False) -> list[Scheme]:
    """Return each filter on a release that has it. With `natively`, a native filter takes its place where it can."""
    texts = [filters] if isinstance(filters, str) else filters
    schemes = []
    for text in texts:
        native = native_scheme(text, release) if natively else None
        schemes.append(native or runnable(text, release, FILTER).scheme)
    return schemes


def unfiltered_name(relation: str) -> str:
    """Return a relation's name without the filters that WEKA has appended to it."""
    return relation.partition("-weka.")[0]


def saved_filters(test: Dataset, train: Dataset, filters: Sequence[Scheme]) -> set[str]:
    """Return the classes of those filters that a test set had passed when WEKA saved it, as its relation name shows."""

    def passes(data: Dataset, name: str) -> int:
        return len(re.findall(rf"-{re.escape(name)}\b", data.relation))

    return {name for name in (scheme.class_name for scheme in filters) if passes(test, name) > passes(train, name)}


def filtered(data: Dataset, test: Dataset | None, filters: Sequence[Scheme]) -> tuple[Dataset, Dataset | None]:
    """Filter the data, and the test set with it, except by filters that the test set had passed when it was saved.

    Its relation name shows those. A table has no such name, but other columns than the data show the same.
    """
    if test is None:
        if filters:
            (data,) = _through(filters, data)
        return data, None
    saved = saved_filters(test, data, filters)
    if not saved and set(test.frame) != set(data.frame):
        return filtered(data, None, filters)[0], test
    for has_passed, steps in groupby(filters, lambda scheme: scheme.class_name in saved):
        # A test set that a later filter has given another header is already past these steps.
        if has_passed or (saved and _kinds(test) != _kinds(data)):
            (data,) = _through(list(steps), data)
        else:
            data, test = _through(list(steps), data, matched(test, data))
    return data, test


def _kinds(data: Dataset) -> dict[str, str]:
    return {attribute.name: attribute.kind for attribute in data.attributes}


def _through(filters: Sequence[Scheme], *batches: Dataset) -> list[Dataset]:
    return [Dataset.from_encoded(result) for result in encoded_through(filters, *batches)]


def encoded_through(filters: Sequence[Scheme], *batches: Dataset) -> list[Encoded]:
    """Fit the filters on the first batch, and pass every batch through them."""
    results = [batch.encode() for batch in batches]
    try:
        for jars, schemes in groupby(filters, lambda scheme: scheme.release_jars):
            if jars:
                results = runtime.call(java_filters.apply, list(schemes), results)
            else:  # a native filter has no jars
                for scheme in schemes:
                    results = apply_native(scheme, results)
    except DataError as error:
        raise DataError(f"a filter fails on it ({error.message.rstrip('.!')}). Check the filter's options.") from None
    return results
