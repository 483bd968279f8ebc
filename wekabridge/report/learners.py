"""What the algorithms can do, for the terminal, as JSON and as the manual's table."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.settings import Option
from wekabridge.report.terminal import say, show_table
from wekabridge.workflows.learners import Abilities

_PARTS = {"native": "fit", "sklearn": "equivalent", "model_without_java": "read"}
_TITLES = ("Learner", "Predicts", "weka:", "native:", "sklearn:", "Saved model without Java")
_TARGETS = {"classification": "classes", "regression": "numbers"}
_OTHERS = "Any other classifier of WEKA runs as weka:NAME, and its saved models predict through Java."


def _options(algorithm: Algorithm) -> list[Option]:
    return [option for option in algorithm.options if not option.is_fixed]


def _default(option: Option) -> Any:
    return option.default if isinstance(option.default, bool | int | float) else str(option.default or "")


def _usage(option: Option) -> str:
    """Its flag, and a word for the kind of value that follows."""
    if isinstance(option.default, bool):
        return option.flag
    if isinstance(option.default, int | float):
        return f"{option.flag} N"
    if isinstance(option.default, str):
        return f"{option.flag} {'FILE' if option.is_file else 'TEXT'}"
    return f"{option.flag} CLASS"


def learners_document(found: Sequence[Abilities]) -> dict[str, Any]:
    return {"learners": [_document(abilities) for abilities in found]}


def _document(abilities: Abilities) -> dict[str, Any]:
    algorithm = abilities.algorithm
    return {
        "name": abilities.name,
        "class": abilities.class_name,
        "summary": algorithm and algorithm.summary,
        "tasks": algorithm and algorithm.tasks,
        "weka": True,
        **{key: abilities.has(part) for key, part in _PARTS.items()},
        "releases": abilities.releases,
        "options": algorithm
        and [{"flag": o.flag, "name": o.name, "default": _default(o)} for o in _options(algorithm)],
        "takes": asdict(algorithm.capabilities) if algorithm else None,
    }


def _row(abilities: Abilities) -> list[str]:
    tasks = abilities.algorithm.tasks if abilities.algorithm else ()
    parts = ("yes" if abilities.has(part) else "no" for part in _PARTS.values())
    return [abilities.name, ", ".join(_TARGETS[task] for task in tasks), "yes", *parts]


def markdown_table(found: Sequence[Abilities]) -> str:
    titles = [f"`{title}`" if title.endswith(":") else title for title in _TITLES]
    head, *rows = (f"| {' | '.join(cells)} |" for cells in [titles, *map(_row, found)])
    return "\n".join([head, "|---" * len(titles) + "|", *rows])


def show_learners(found: Sequence[Abilities]) -> None:
    show_table(_TITLES, map(_row, found), text_columns=len(_TITLES))
    say(f"\n{_OTHERS}")


def show_learner(abilities: Abilities) -> None:
    say(abilities.class_name, style="bold")
    algorithm = abilities.algorithm
    if algorithm is None:
        say(f"It runs as weka:{abilities.name} only, with WEKA's own options. Its saved models predict through Java.")
        return
    say(f"{algorithm.summary}\n")
    show_table(_TITLES, [_row(abilities)], text_columns=len(_TITLES))
    takes = algorithm.capabilities
    facts = {
        "missing values": takes.missing_values,
        "rows of unknown class": takes.unknown_classes,
        "row weights": takes.weights,
    }
    say(f"\nAttributes: {', '.join(takes.kinds)}.")
    for title, is_taken in (("It takes", True), ("It does not take", False)):
        if names := [name for name, fact in facts.items() if fact == is_taken]:
            say(f"{title}: {', '.join(names)}.")
    if options := _options(algorithm):
        say()
        rows = [[_usage(o), o.name, _default(o)] for o in options]
        show_table(["Option", "Name", "Default"], rows, text_columns=3)
        say("\nAn option that takes no value turns its default the other way.")
    say(f"weka:{abilities.name} takes all the options of WEKA's own documentation.")
