"""`SqlExporter`: one SELECT from the table `data`, in any of sqlglot's dialects."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import sqlglot
from sqlglot import exp
from sqlglot.dialects import Dialects

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.errors import UsageError
from wekabridge.exporters.exporter import Exporter, outcomes_of
from wekabridge.exporters.sql import databases
from wekabridge.exporters.sql.query import Query, QueryStep
from wekabridge.exporters.sql.shapes import LIMITS, SHAPES, answers_of
from wekabridge.exporters.sql.term import NULL, Term, case
from wekabridge.models.condition import OTHER
from wekabridge.models.model import Model
from wekabridge.utils.text import quoted, suggestion

_NOT_SQL = {"", "dax", "prql", "tableau"}
DIALECTS = sorted({dialect.value for dialect in Dialects} - _NOT_SQL)
_WOULD_MERGE_STEPS = {None, "sqlite", "postgres"}
"""These databases would put each stored term back in every place that uses it."""
_TEXT_TYPES = {
    "oracle": "VARCHAR(4000)",
    "exasol": "VARCHAR(4000)",
    "tsql": "NVARCHAR(4000)",
    "fabric": "VARCHAR(4000)",
}
"""Where sqlglot's own choice cannot be compared, or loses letters."""
_NUMBER = re.compile(r"\b\d[\d.]*e[-+]?\d+")
_INTRODUCTION = """\
-- A model that wekabridge exported. It gives each row of the table data its prediction, as the column predicted.
-- NULL is a missing value, and so is an unknown label. A date is in milliseconds since 1970.
"""


class SqlExporter(Exporter):
    name = "SQL"
    shapes = SHAPES
    limits = LIMITS

    def __init__(self, dialect: str | None = None, keep: Sequence[str] = ()) -> None:
        self.dialect = dialect.lower() if dialect else None
        if self.dialect and self.dialect not in DIALECTS:
            remedy = suggestion(self.dialect, DIALECTS, f"Choose from {', '.join(DIALECTS)}.")
            raise UsageError(f"`dialect` {quoted(dialect)} is not known. {remedy}")
        self.keep = keep
        self.engine = databases.engine_for(self.dialect)

    def write(self, model: Model, path: Path) -> None:
        path.write_bytes(self._text(model).encode())

    def run(self, path: Path, model: Model, rows: Encoded) -> np.ndarray:
        columns = dict.fromkeys(self._passed(model), [None] * len(rows.weights))
        found = databases.predicted(path.read_bytes().decode(), self.dialect, rows, columns)
        return outcomes_of(found, model)

    def _passed(self, model: Model) -> list[str]:
        """Return the columns of the table that the result repeats."""
        names = list(dict.fromkeys([*self.keep, *(attribute.name for attribute in model.header.predictors)]))
        seen: dict[bytes, str] = {}
        for name in names:
            if (other := seen.setdefault(name.encode().lower(), name)) != name:
                raise UsageError(
                    f"Most databases cannot tell the columns {quoted(other)} and {quoted(name)} apart. "
                    "Convert the model to .py or .json instead, or train it with other names."
                )
        labels = [label for attribute in model.header.attributes for label in attribute.labels]
        if faulty := [text for text in (*names, *labels) if "\0" in text] + [name for name in names if not name]:
            raise UsageError(f"SQL cannot spell {quoted(faulty[0])}. Convert the model to .py or .json instead.")
        return names

    def _text(self, model: Model) -> str:
        header, query = model.header, Query()
        row = [NULL if at == header.class_index else query.input() for at in range(len(header.attributes))]
        attributes = dict(zip(query.inputs, header.predictors, strict=True))
        result = query.stored(_outcome(query, answers_of(query, model, row), model))
        passed = [name for name in self._passed(model) if name.lower() != "predicted"]
        kept = {f"k{position}": name for position, name in enumerate(passed)}
        is_constant = not result.text.startswith("v")
        inputs, steps = ([], []) if is_constant else query.steps(result.text, len(kept))
        selections = self._selections(kept, {name: attributes[name] for name in inputs}, steps)
        last = [f"{alias} AS {self._sql(exp.to_identifier(name, True))}" for alias, name in kept.items()]
        last.append(f"{self._decoded(result, model)} AS predicted")
        return _INTRODUCTION + self._chained(selections, last)

    def _selections(
        self, kept: dict[str, str], inputs: dict[str, Attribute], steps: list[QueryStep]
    ) -> list[list[str]]:
        """Return the columns of each SELECT. The first reads the `kept` columns and the `inputs`, by alias."""
        # SQLite stores the -0 of a cast as 0, but not that of a product.
        ending = " * 1" if any("ATAN2" in text for step in steps for text in step.added.values()) else ""
        first = [f"{self._sql(_column(name))} AS {alias}" for alias, name in kept.items()]
        first += [f"{self._encoded(attribute)}{ending} AS {alias}" for alias, attribute in inputs.items()]
        selections = [first or ["1 AS one"]]
        for step in steps:
            carried = ", ".join([*kept, *step.carried])
            added = [f"{self._double(text)}{ending} AS {name}" for name, text in step.added.items()]
            selections.append([carried, *added] if carried else added)
        return selections

    def _chained(self, selections: list[list[str]], last: list[str]) -> str:
        """Return one query, in which each SELECT reads from the one before it."""
        barrier = "MATERIALIZED " if self.dialect in _WOULD_MERGE_STEPS else ""
        source, parts = "data", []
        for number, columns in enumerate(selections, 1):
            parts.append(f"step{number} AS {barrier}(\n{_select(columns, source)}\n)")
            source = f"step{number}"
        return f"WITH {', '.join(parts)}\n{_select(last, source)}\n"

    def _sql(self, expression: Any) -> str:
        return expression.sql(self.dialect, copy=False)

    def _double(self, text: str) -> str:
        if self.dialect in (None, "sqlite"):
            text = _NUMBER.sub(lambda number: databases.exact_in_sqlite(number[0]), text)
        text = f"CAST({text} AS DOUBLE)"
        return self._sql(sqlglot.parse_one(text)) if self.dialect else text

    def _encoded(self, attribute: Attribute) -> str:
        """Return the SQL that reads a number as a double, or a label as its position."""
        column = _column(attribute.name)
        if attribute.kind != "nominal":
            return self._sql(exp.cast(column, "DOUBLE"))
        text = self._sql(exp.cast(column, _TEXT_TYPES.get(self.dialect or "", "TEXT")))
        choice = _choice(text, [(self._literal(label), str(at)) for at, label in enumerate(attribute.labels)])
        if OTHER in attribute.labels:
            return f"CASE WHEN {text} IS NOT NULL THEN COALESCE({choice}, {attribute.labels.index(OTHER)}) END"
        return choice

    def _decoded(self, result: Term, model: Model) -> str:
        if model.header.task == "regression":
            return result.text
        return _choice(result.text, [(str(at), self._literal(label)) for at, label in enumerate(model.labels)])

    def _literal(self, text: str) -> str:
        is_national = self.dialect in ("tsql", "fabric")
        return self._sql(exp.National(this=text) if is_national else exp.Literal.string(text))


def _column(name: str) -> exp.Column:
    """Return a column of `data`. Without that table before it, SQLite would take an absent column for a text."""
    return exp.Column(this=exp.to_identifier(name, True), table=exp.to_identifier("data"))


def _outcome(query: Query, answers: list[Term], model: Model) -> Term:
    if model.header.task == "regression":
        return answers[0]
    return case([(query.extreme(answers, Term.__ge__) > 0, query.first_extreme(answers, Term.__ge__))])


def _choice(subject: str, pairs: list[tuple[str, str]]) -> str:
    branches = "".join(f" WHEN {value} THEN {result}" for value, result in pairs)
    return f"CASE {subject}{branches} END" if pairs else "NULL"


def _select(columns: list[str], source: str) -> str:
    return "SELECT\n  " + ",\n  ".join(columns) + f"\nFROM {source}"
