"""`Source`: the text of an exported file, as it is put together."""

import ast
import json
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from wekabridge.utils.text import comment_text

_WIDTH = 120
_MOST_LITERAL_CHARACTERS = 20_000
"""A larger table is JSON, which Python loads far faster than it compiles code, and in far less memory."""
_ENCODER = json.JSONEncoder(default=lambda value: value.tolist())


class Code(str):
    """Text that goes into the file as it is. Any other value goes in as its literal."""


class Source:
    def __init__(self) -> None:
        self._definitions: list[str] = []
        self._counts = Counter[str]()
        self._used = {"partial", "nan", "inf"}

    def function(self, function: Callable[..., Any]) -> Code:
        """The name of a function of `runtime.py`, which the file will then hold."""
        self._used.add(function.__name__)
        return Code(function.__name__)

    def define(self, function: Callable[..., Any], /, **arguments: Any) -> Code:
        """Bind a function to its numbers, and return the new name."""
        name = self.function(function)
        self._counts[name] += 1
        lines = "".join(f"    {key}={_indented(_wrapped(value))},\n" for key, value in arguments.items())
        self._definitions.append(f"{name}_{self._counts[name]} = partial(\n    {name},\n{lines})\n")
        return Code(f"{name}_{self._counts[name]}")

    def table(self, rows: Sequence[Any], remarks: Iterable[str] | None = None) -> Code:
        """A list of plain data, with a line for each row."""
        lines = [_ENCODER.encode(row) for row in rows]
        if sum(map(len, lines)) <= _MOST_LITERAL_CHARACTERS:
            return listing(rows, remarks)
        self._used.add("json")
        text = ",\n    ".join(lines).replace("'", "\\u0027")
        return Code(f"json.loads(r'''[\n    {text}\n]''')")

    def functions(self) -> str:
        """The imports and the functions that were used, with those that they use in turn."""
        needed, waiting, entries = set(), list(self._used), _runtime()
        while waiting:
            if (name := waiting.pop()) in entries and name not in needed:
                needed.add(name)
                waiting += entries[name][2]
        imports: dict[str, list[str]] = {}
        blocks = []
        for name, (opening, text, _) in entries.items():
            if name in needed and opening:
                imports.setdefault(opening, []).append(name)
            elif name in needed:
                blocks.append(text)
        lines = (
            "\n".join(f"import {name}" for name in names) if opening == "import" else f"{opening} {', '.join(names)}"
            for opening, names in imports.items()
        )
        return "\n\n\n".join(["\n".join(lines), *blocks]) + "\n"

    def definitions(self) -> str:
        return "\n".join(self._definitions)


def literal(value: Any) -> str:
    if isinstance(value, Code):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    return f"[{', '.join(map(literal, value))}]" if isinstance(value, list | tuple) else repr(value)


def listing(rows: Sequence[Any], remarks: Iterable[str] | None = None) -> Code:
    """A list with a line for each row. A remark may be any text."""
    comments = [""] * len(rows) if remarks is None else [f"  # {comment_text(remark)}" for remark in remarks]
    lines = "".join(f"    {literal(row)},{comment}\n" for row, comment in zip(rows, comments, strict=True))
    return Code(f"[\n{lines}]" if lines else "[]")


def _wrapped(value: Any) -> str:
    text = literal(value)
    if isinstance(value, str) or len(text) < _WIDTH - 20 or "'" in text or '"' in text:
        return text
    return "[\n" + textwrap.indent(textwrap.fill(text[1:-1], _WIDTH - 8, break_on_hyphens=False), "    ") + "\n]"


def _indented(text: str) -> str:
    return text.replace("\n", "\n    ")


@cache
def _runtime() -> dict[str, tuple[str, str, set[str]]]:
    """For each name in `runtime.py`: how its import starts, or else its text and the names that this uses."""
    text = (files(__package__) / "runtime.py").read_text("utf-8")
    entries: dict[str, tuple[str, str, set[str]]] = {}
    lines = text.split("\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            opening = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            entries |= {alias.name: (opening, "", set()) for alias in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
            names = [item for item in ast.walk(node) if isinstance(item, ast.Name)]
            own = {item.arg for item in ast.walk(node) if isinstance(item, ast.arg)}
            own |= {item.id for item in names if isinstance(item.ctx, ast.Store)}
            block = "\n".join(line.partition("  # noqa")[0] for line in lines[node.lineno - 1 : node.end_lineno])
            entries[name] = ("", block, {item.id for item in names} - own)
    return entries
