"""The learners and filters inside a native learner."""

from collections.abc import Iterator

from wekabridge.algorithms.algorithm import WekaClass
from wekabridge.algorithms.registry import native_filter_of, native_learner_of
from wekabridge.algorithms.settings import Settings


def native_parts(outer: WekaClass, settings: Settings) -> Iterator[tuple[WekaClass, Settings]]:
    """Yield the class, and then those inside it at any depth. Raise `UsageError` if one is lacking, or refuses."""
    yield outer, settings
    for step in [settings["filter"]] if "filter" in settings else settings.get("filters", ()):
        yield from native_parts(*native_filter_of(step))
    if "classifier" in settings:
        yield from native_parts(*native_learner_of(settings["classifier"]))


def check_native(outer: WekaClass, options: str) -> None:
    """Raise `UsageError` unless it runs natively with these options, as does each learner and filter inside it."""
    list(native_parts(outer, outer.settings(options)))


def files_of(outer: WekaClass, settings: Settings) -> list[str]:
    """Return the files that it reads as it trains."""
    parts = native_parts(outer, settings)
    return [
        chosen[option.name]
        for part, chosen in parts
        for option in part.options
        if option.is_file and chosen[option.name]
    ]
