"""Native filters, applied to whole data sets as WEKA's own would be."""

from collections.abc import Sequence
from dataclasses import replace

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.native_parts import native_parts
from wekabridge.algorithms.registry import native_filter_of
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError, LearnerError, UsageError
from wekabridge.jvm.release import Release, Scheme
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
