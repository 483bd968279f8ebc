"""The learners and filters inside a native twin."""

from collections.abc import Iterator

from wekabridge.algorithms.algorithm import WekaClass
from wekabridge.algorithms.registry import filter_twin_of, twin_of
from wekabridge.algorithms.settings import Settings


def twin_parts(outer: WekaClass, settings: Settings) -> Iterator[tuple[WekaClass, Settings]]:
    """The twin itself, and then those inside it at any depth. Raise `UsageError` if one is lacking, or refuses."""
    yield outer, settings
    for step in [settings["filter"]] if "filter" in settings else settings.get("filters", ()):
        yield from twin_parts(*filter_twin_of(step))
    if "classifier" in settings:
        yield from twin_parts(*twin_of(settings["classifier"]))


def check_twin(outer: WekaClass, options: str) -> None:
    """Raise `UsageError` unless the twin takes these options, and each learner and filter inside it has a twin."""
    list(twin_parts(outer, outer.settings(options)))


def files_of(outer: WekaClass, settings: Settings) -> list[str]:
    """The files that it reads as it trains."""
    parts = twin_parts(outer, settings)
    return [own[option.name] for part, own in parts for option in part.options if option.is_file and own[option.name]]
