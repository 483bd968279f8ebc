"""`Source`: the text of an exported file, as it is put together."""

import ast
import json
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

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
        """Return the name of a function of `runtime.py`, which the file will then hold."""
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
        """Return a list of plain data, with a line for each row."""
        lines = [_ENCODER.encode(row) for row in rows]
        if sum(map(len, lines)) <= _MOST_LITERAL_CHARACTERS:
            return listing(rows, remarks)
        self._used.add("json")
        text = ",\n    ".join(lines).replace("'", "\\u0027")
        return Code(f"json.loads(r'''[\n    {text}\n]''')")

    def functions(self) -> str:
        """Return the imports and the functions that were used, with those that they use in turn."""
        needed, waiting, names = set(), list(self._used), _runtime_names()
        while waiting:
            if (name := waiting.pop()) in names and name not in needed:
                needed.add(name)
                waiting += names[name].uses
        imports: dict[str, list[str]] = {}
        blocks = []
        for name, entry in names.items():
            if name in needed and entry.importing:
                imports.setdefault(entry.importing, []).append(name)
            elif name in needed:
                blocks.append(entry.text)
        lines = []
        for importing, imported in imports.items():
            if importing == "import":
                lines += [f"import {name}" for name in imported]
            else:
                lines.append(f"{importing} {', '.join(imported)}")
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
    """Return a list with a line for each row. A remark may be any text."""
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


class _RuntimeName(NamedTuple):
    """What `runtime.py` imports or defines under one name."""

    importing: str = ""
    """How its import starts, such as "from math import". Empty for a definition."""
    text: str = ""
    uses: frozenset[str] = frozenset()


@cache
def _runtime_names() -> dict[str, _RuntimeName]:
    text = (files(__package__) / "runtime.py").read_text("utf-8")
    entries: dict[str, _RuntimeName] = {}
    lines = text.split("\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            importing = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            entries |= {alias.name: _RuntimeName(importing) for alias in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
            block = "\n".join(line.partition("  # noqa")[0] for line in lines[node.lineno - 1 : node.end_lineno])
            entries[name] = _RuntimeName(text=block, uses=_free_names(node))
    return entries


def _free_names(node: ast.AST) -> frozenset[str]:
    """Return the names that a definition uses, but for its arguments and those that it assigns."""
    names = [item for item in ast.walk(node) if isinstance(item, ast.Name)]
    local = {item.arg for item in ast.walk(node) if isinstance(item, ast.arg)}
    local |= {item.id for item in names if isinstance(item.ctx, ast.Store)}
    return frozenset(item.id for item in names) - local
