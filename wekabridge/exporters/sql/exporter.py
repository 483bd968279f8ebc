"""`SqlExporter`: one SELECT from the table `data`, in any of sqlglot's dialects."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import sqlglot
from sqlglot import exp
from sqlglot.dialects import Dialects

from wekabridge.data.attribute import Attribute
from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.exporters.exporter import Exporter, outcomes_of
from wekabridge.exporters.sql import databases
from wekabridge.exporters.sql.query import Query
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
        """The columns of the table that the result repeats."""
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
        kept = [f"k{position}" for position in range(len(passed))]
        is_constant = not result.text.startswith("v")
        inputs, steps = ([], []) if is_constant else query.steps(result.text, len(kept))

        first = [f"{self._sql(_column(name))} AS {alias}" for name, alias in zip(passed, kept, strict=True)]
        # SQLite stores the -0 of a cast as 0, but not that of a product.
        ending = " * 1" if any("ATAN2" in text for step in steps for text in step.added.values()) else ""
        first += [f"{self._encoded(attributes[name])}{ending} AS {name}" for name in inputs]
        selections = [first or ["1 AS one"]]
        for step in steps:
            carried = ", ".join([*kept, *step.carried])
            added = [f"{self._double(text)}{ending} AS {name}" for name, text in step.added.items()]
            selections.append([carried, *added] if carried else added)
        last = [
            f"{alias} AS {self._sql(exp.to_identifier(name, True))}" for name, alias in zip(passed, kept, strict=True)
        ]
        last.append(f"{self._decoded(result, model)} AS predicted")

        barrier = "MATERIALIZED " * (self.dialect in _WOULD_MERGE_STEPS)
        sources = ["data", *(f"step{number}" for number in range(1, len(selections) + 1))]
        parts = [
            f"{sources[at + 1]} AS {barrier}(\n{_select(columns, sources[at])}\n)"
            for at, columns in enumerate(selections)
        ]
        return f"{_INTRODUCTION}WITH {', '.join(parts)}\n{_select(last, sources[-1])}\n"

    def _sql(self, expression: Any) -> str:
        return expression.sql(self.dialect, copy=False)

    def _double(self, text: str) -> str:
        if self.dialect in (None, "sqlite"):
            text = _NUMBER.sub(lambda number: databases.exact_in_sqlite(number[0]), text)
        text = f"CAST({text} AS DOUBLE)"
        return self._sql(sqlglot.parse_one(text)) if self.dialect else text

    def _encoded(self, attribute: Attribute) -> str:
        """A number as a double, and a label as its position."""
        column = _column(attribute.name)
        if attribute.kind != "nominal":
            return self._sql(exp.cast(column, "DOUBLE"))
        text = self._sql(exp.cast(column, _TEXT_TYPES.get(self.dialect or "", "TEXT")))
        choice = _choice(text, attribute.labels, lambda at, label: (self._literal(label), str(at)))
        if OTHER in attribute.labels:
            return f"CASE WHEN {text} IS NOT NULL THEN COALESCE({choice}, {attribute.labels.index(OTHER)}) END"
        return choice

    def _decoded(self, result: Term, model: Model) -> str:
        if model.header.task == "regression":
            return result.text
        return _choice(result.text, model.labels, lambda at, label: (str(at), self._literal(label)))

    def _literal(self, text: str) -> str:
        is_national = self.dialect in ("tsql", "fabric")
        return self._sql(exp.National(this=text) if is_national else exp.Literal.string(text))


def _column(name: str) -> exp.Column:
    """With no table before it, SQLite would take the name of a column that is absent for a text."""
    return exp.Column(this=exp.to_identifier(name, True), table=exp.to_identifier("data"))


def _outcome(query: Query, answers: list[Term], model: Model) -> Term:
    if model.header.task == "regression":
        return answers[0]
    return case([(query.extreme(answers, Term.__ge__) > 0, query.first_extreme(answers, Term.__ge__))])


def _choice(subject: str, labels: Sequence[str], pair: Callable[[int, str], tuple[str, str]]) -> str:
    branches = "".join(" WHEN {} THEN {}".format(*pair(at, label)) for at, label in enumerate(labels))
    return f"CASE {subject}{branches} END" if labels else "NULL"


def _select(columns: list[str], source: str) -> str:
    return "SELECT\n  " + ",\n  ".join(columns) + f"\nFROM {source}"
