"""Filters, WEKA's or native, applied to all rows before they are split, as the Explorer's Preprocess panel does."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.inner_schemes import native_parts
from wekabridge.algorithms.registry import native_filter_of
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.test_sets import matched
from wekabridge.errors import DataError, LearnerError, UsageError
from wekabridge.jvm import runtime
from wekabridge.jvm.java import filters as java_filters
from wekabridge.jvm.release import Release, Scheme
from wekabridge.jvm.runnable import FILTER, runnable
from wekabridge.models.transform import transformed
from wekabridge.utils.options import join_options


def _native_filter_of(scheme: Scheme) -> tuple[Filter, Settings]:
    return native_filter_of(SchemeSpec(scheme.class_name, join_options(scheme.options)))


def native_scheme(text: str, release: Release) -> Scheme | None:
    """Return the filter with no jars, if it runs natively with these options and gives this release's results."""
    if not release.has_native_learners:
        return None
    try:
        class_name, *options = release.words(text, "weka.filters")
        scheme = Scheme(class_name, tuple(options), ())
        list(native_parts(*_native_filter_of(scheme)))  # this raises for a part that only Java has
    except UsageError:
        return None
    return scheme


def apply_native(scheme: Scheme, batches: Sequence[Encoded]) -> list[Encoded]:
    """Fit it on the first batch, and pass all through it. If it drops the class, the last attribute takes over."""
    native, settings = _native_filter_of(scheme)
    try:
        transforms = native.train(batches[0], settings)
    except (LearnerError, UsageError) as error:
        raise DataError(str(error)) from None
    results = [transformed(batch, transforms) for batch in batches]
    if not results[0].attributes:
        raise DataError("it leaves no attribute")
    class_index = results[0].class_index % len(results[0].attributes)
    suffix = f"-{native.class_name}{_printed_options(native, settings)}"
    return [replace(rows, relation=batches[0].relation + suffix, class_index=class_index) for rows in results]


def _printed_options(native: Filter, settings: Settings) -> str:
    """Return the options as WEKA appends them to a relation's name."""
    words = []
    for option in native.options:
        value = settings.get(option.name, option.default)
        if isinstance(value, bool):
            if value != option.default:
                words.append(option.flag)
        else:
            values = value if isinstance(value, tuple) else (value,)
            words += [f"{option.flag}{each}" for each in values if each != ""]
    return "".join(words)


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
