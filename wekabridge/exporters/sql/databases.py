"""Running an exported query in a database in memory."""

import sqlite3
from contextlib import closing
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

import sqlglot
from sqlglot import exp

from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError
from wekabridge.exporters.exporter import columns_of

Columns = dict[str, list[Any]]


def engine_for(dialect: str | None) -> str:
    if dialect in (None, "sqlite"):
        return "SQLite"
    return "DuckDB" if dialect == "duckdb" and find_spec("duckdb") else f"SQLite in a translation from {dialect}"


def predicted(text: str, dialect: str | None, rows: Encoded, further: Columns) -> list[Any]:
    """Return the last column of the query's result, for a table of these rows and further columns."""
    columns = (further | columns_of(rows)) or {"none": [None] * len(rows.weights)}
    engine = engine_for(dialect)
    if engine == "DuckDB":
        return in_duckdb(text, columns)
    return in_sqlite(text if engine == "SQLite" else _translated(text, dialect), columns)


def in_sqlite(text: str, columns: Columns) -> list[Any]:
    names = ", ".join(exp.to_identifier(name, True).sql("sqlite") for name in columns)
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute(f"CREATE TABLE data ({names})")
            database.executemany(
                f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})", zip(*columns.values(), strict=True)
            )
            return [row[-1] for row in database.execute(text)]
        except sqlite3.Error as error:
            raise LearnerError(
                f"SQLite {sqlite3.sqlite_version} cannot run the query ({error}). "
                "It must be 3.35 or later, with its mathematical functions."
            ) from None


def in_duckdb(text: str, columns: Columns) -> list[Any]:
    import duckdb
    import pyarrow

    with duckdb.connect() as database:
        try:
            database.from_arrow(pyarrow.table(columns)).create("data")
            return [row[-1] for row in database.execute(text).fetchall()]
        except duckdb.Error as error:
            raise LearnerError(f"DuckDB cannot run the query ({error}). Convert the model to .py instead.") from None


def _translated(text: str, dialect: str | None) -> str:
    query = sqlglot.parse_one(text, read=dialect)
    for step in query.find_all(exp.CTE):
        step.set("materialized", True)
    for literal in query.find_all(exp.Literal):
        if literal.is_number and "e" in literal.name:
            literal.set("this", exact_in_sqlite(literal.name))
    return query.transform(_without_prefix, copy=False).sql("sqlite", copy=False)


def _without_prefix(node: exp.Expression) -> exp.Expression:
    return exp.Literal.string(node.name) if isinstance(node, exp.National) else node


@lru_cache(2**16)
def exact_in_sqlite(number: str) -> str:
    """Return a spelling of the number that SQLite reads exactly. It misreads the last bit of a few short ones."""
    with closing(sqlite3.connect(":memory:")) as database:
        (read,) = database.execute(f"SELECT {number}").fetchone()
    return number if read == float(number) else f"{float(number):.18e}"
