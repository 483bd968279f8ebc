"""An equivalent as the text of a Python module that imports nothing of wekabridge."""

import ast
import inspect
import math
import sys
import textwrap
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, bundled
from wekabridge.utils.text import comment_text

_WIDTH = 120
_INDENT = "    "
_DOCSTRING = '''"""A scikit-learn port of WEKA's {name}.

`model.fit(X, y)` takes a pandas frame of the attributes without the class, and the class as `y`. The columns in
LABELS hold those texts, all others hold numbers or dates, and a missing value is NaN. To read a CSV file so:

    pd.read_csv(path, dtype=dict.fromkeys(LABELS, str), na_values=["?", ""], keep_default_na=False)
"""'''


def module_text(equivalent: Equivalent, name: str, scheme: str) -> str:
    """Return the text of a module that defines `model`.

    `name` is the WEKA class's, and `scheme` has its options too.
    """
    module = _Module()
    model = module.pipeline(equivalent, "")
    notes = [f"WEKA's scheme: {scheme}", "What must still differ:", *(f"- {text}" for text in equivalent.differences)]
    comments = [f"# {line}" for note in notes for line in textwrap.wrap(comment_text(note), _WIDTH - 2)]
    head = "\n\n".join(
        [_DOCSTRING.format(name=name), module.import_lines(), f"LABELS = {_labels_literal(module.labels)}"]
    )
    return "\n\n\n".join([head, *module.definitions.values(), "\n".join([*comments, f"model = {model}"])]) + "\n"


class _Module:
    """Gathers the imports and the definitions that the expressions of a module need."""

    def __init__(self) -> None:
        self.imports: set[tuple[str, str]] = set()
        """Each is a module and a name from it, or an empty text and what follows a plain `import`."""
        self.definitions: dict[tuple[str, str], str] = {}
        self.labels: dict[str, list[str]] = {}

    def pipeline(self, equivalent: Equivalent, indent: str) -> str:
        inner, lines = indent + _INDENT, [f"{self.use(equivalent.pipeline_path)}(["]
        for name, step in equivalent.named_steps():
            lines += [f"{inner}# {comment_text(step.stands_for)}", f'{inner}("{name}", {self.call(step, inner)}),']
        return "\n".join([*lines, f"{indent}])"])

    def call(self, step: PipelineStep, indent: str) -> str:
        """Return the call that makes a step, with a comment on each setting."""
        inner, lines = indent + _INDENT, []
        for setting in step.settings:
            if step.role == "reading" and setting.name == "labels":
                self.labels, value = setting.value, "LABELS"
            else:
                value = self.value(setting.value, inner)
            first, newline, rest = f"{inner}{setting.name}={value},".partition("\n")
            lines.append(f"{first}  # {comment_text(setting.stands_for)}{newline}{rest}")
        start = f"{self.use(step.class_path)}("
        text = "\n".join([start, *lines, f"{indent})"]) if lines else f"{start})"
        return f"{self.use(bundled('columns.on_numbers'))}({text})" if step.numbers_only else text

    def value(self, value: Any, indent: str) -> str:
        if isinstance(value, Equivalent):
            return self.pipeline(value, indent)
        return self.call(value, indent) if isinstance(value, PipelineStep) else _literal(value)

    def use(self, path: str) -> str:
        """Import or copy what a path names, and return its name."""
        module, _, name = path.rpartition(".")
        if module.startswith(bundled("")):
            self._copy(module, name)
        else:
            self.imports.add((module, name))
        return name

    def _copy(self, module: str, name: str) -> None:
        """Copy a definition after all that it uses, or repeat the import that gave its module that name."""
        if (module, name) in self.definitions:
            return
        text = inspect.getsource(import_module(module))
        for node in ast.parse(text).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._repeat_import(node, name)
            elif _defined_by(node) == name:
                for used in sorted({part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - {name}):
                    self._copy(module, used)
                self.definitions[module, name] = ast.get_source_segment(text, node) or ""

    def _repeat_import(self, node: ast.Import | ast.ImportFrom, name: str) -> None:
        for alias in node.names:
            if (alias.asname or alias.name) != name:
                continue
            if isinstance(node, ast.ImportFrom):
                self.use(f"{node.module}.{name}")
            else:
                self.imports.add(("", ast.unparse(alias)))

    def import_lines(self) -> str:
        standard, others = [], []
        for module in sorted({module for module, _ in self.imports}):
            names = sorted(name for source, name in self.imports if source == module)
            lines = [f"from {module} import {', '.join(names)}"] if module else [f"import {name}" for name in names]
            if module in sys.stdlib_module_names:
                standard += lines
            else:
                others += lines
        return "\n\n".join("\n".join(lines) for lines in (standard, others) if lines)


def _defined_by(node: ast.stmt) -> str | None:
    """Return the name that a function, a class or an assignment defines, or None."""
    return getattr(node.targets[0], "id", None) if isinstance(node, ast.Assign) else getattr(node, "name", None)


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str) and '"' not in value:
        return f'"{repr(value)[1:-1]}"'
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def _labels_literal(labels: dict[str, list[str]]) -> str:
    rows = []
    for name, texts in labels.items():
        row = f"{_INDENT}{_literal(name)}: {_literal(texts)},"
        if len(row) <= _WIDTH:
            rows.append(row)
        else:
            rows += [f"{_INDENT}{_literal(name)}: [", *_wrapped_literals(texts), f"{_INDENT}],"]
    return "\n".join(["{", *rows, "}"]) if rows else "{}"


def _wrapped_literals(texts: Iterable[str]) -> list[str]:
    """Return the texts as literals on lines that fit. `textwrap` would break one at a space."""
    lines: list[str] = []
    for literal in map(_literal, texts):
        if lines and len(lines[-1]) + len(literal) + 2 <= _WIDTH:
            lines[-1] += f" {literal},"
        else:
            lines.append(f"{_INDENT * 2}{literal},")
    return lines
