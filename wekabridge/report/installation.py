"""What is installed: the algorithms with what each can do, and the `Diagnosis` of Java and the jars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Preformatted, Table

if TYPE_CHECKING:  # `doctor` must work even where the algorithms cannot be loaded
    from wekabridge.algorithms.algorithm import Algorithm
    from wekabridge.algorithms.settings import Option
    from wekabridge.workflows.doctor import Diagnosis
    from wekabridge.workflows.learners import Abilities

_PARTS = {"native": "fit", "sklearn": "equivalent", "model_without_java": "read"}
_TITLES = ("Learner", "Predicts", "weka:", "native:", "sklearn:", "Saved model without Java")
_TARGETS = {"classification": "classes", "regression": "numbers"}
_OTHERS = "Any other classifier of WEKA runs as weka:NAME, and its saved models predict through Java."


def _options(algorithm: Algorithm) -> list[Option]:
    return [option for option in algorithm.options if not option.is_fixed]


def _default(option: Option) -> float | str:
    return option.default if isinstance(option.default, bool | int | float) else str(option.default or "")


def _usage(option: Option) -> str:
    """Return the option's flag, and a word for the kind of value that follows."""
    if isinstance(option.default, bool):
        return option.flag
    if isinstance(option.default, int | float):
        return f"{option.flag} N"
    if isinstance(option.default, str):
        return f"{option.flag} {'FILE' if option.is_file else 'TEXT'}"
    return f"{option.flag} CLASS"


def learners_json(found: Sequence[Abilities]) -> dict[str, Any]:
    return {"learners": [_learner_json(abilities) for abilities in found]}


def _learner_json(abilities: Abilities) -> dict[str, Any]:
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
    """Return the table of learners as the manual has it."""
    titles = [f"`{title}`" if title.endswith(":") else title for title in _TITLES]
    head, *rows = (f"| {' | '.join(cells)} |" for cells in [titles, *map(_row, found)])
    return "\n".join([head, "|---" * len(titles) + "|", *rows])


def learners_document(found: Sequence[Abilities]) -> Document:
    yield _abilities_table(found)
    yield BlankLine()
    yield Paragraph(_OTHERS)


def _abilities_table(found: Sequence[Abilities]) -> Table:
    return Table(_TITLES, list(map(_row, found)), text_columns=len(_TITLES))


def learner_document(abilities: Abilities) -> Document:
    yield Heading(abilities.class_name)
    algorithm = abilities.algorithm
    if algorithm is None:
        yield Paragraph(
            f"It runs as weka:{abilities.name} only, with WEKA's own options. Its saved models predict through Java."
        )
        return
    yield Paragraph(algorithm.summary)
    yield BlankLine()
    yield _abilities_table([abilities])
    yield BlankLine()
    yield from _capabilities(algorithm)
    if options := _options(algorithm):
        rows = [[_usage(option), option.name, str(_default(option))] for option in options]
        yield BlankLine()
        yield Table(["Option", "Name", "Default"], rows, text_columns=3)
        yield BlankLine()
        yield Paragraph("An option that takes no value turns its default the other way.")
    yield Paragraph(f"weka:{abilities.name} takes all the options of WEKA's own documentation.")


def _capabilities(algorithm: Algorithm) -> Document:
    capabilities = algorithm.capabilities
    is_taken = {
        "missing values": capabilities.missing_values,
        "rows of unknown class": capabilities.unknown_classes,
        "row weights": capabilities.weights,
    }
    yield Paragraph(f"Attributes: {', '.join(capabilities.kinds)}.")
    if taken := [name for name in is_taken if is_taken[name]]:
        yield Paragraph(f"It takes: {', '.join(taken)}.")
    if refused := [name for name in is_taken if not is_taken[name]]:
        yield Paragraph(f"It does not take: {', '.join(refused)}.")


def diagnosis_document(found: Diagnosis) -> Document:
    lines = [
        f"Java   {found.java_version or 'does not start'}, {found.java}",
        f"WEKA   {found.weka_version}, {found.classpath[0]}",
        f"Cache  {found.cache}",
    ]
    for name, is_present in found.jars.items():
        lines.append(f"       {name}: {'present' if is_present else 'not fetched yet (wekabridge doctor --fetch)'}")
    yield Preformatted("\n".join(lines))
    yield Paragraph(", ".join(f"{name} {version or 'not installed'}" for name, version in found.libraries.items()))
