"""`export_model`: a model as a file that needs neither Java nor wekabridge, checked on the user's rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Task
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.reading import read_data
from wekabridge.data.sheets.matching import match_sheet
from wekabridge.data.sheets.sheet import read_sheet
from wekabridge.errors import DataError, UsageError
from wekabridge.exporters.exporter import Exporter, agreeing, outcomes
from wekabridge.exporters.lookup import EXPORTERS, exporter_for
from wekabridge.jvm.own_jars import Jars
from wekabridge.learners.java_model import JavaModel
from wekabridge.legacy.saved_model import HeaderLacking
from wekabridge.models.model import Model, answers_of
from wekabridge.utils.display import Displayed
from wekabridge.utils.files import (
    JAVA_OBJECT,
    FilePath,
    atomic,
    check_not_an_input,
    check_replaceable,
    located,
    read_bytes,
)
from wekabridge.workflows.load_model import load_model


@dataclass(frozen=True)
class Export(Displayed):
    """What `export_model` did."""

    format: str
    is_written: bool = True
    rows: int = 0
    """How many rows the file was run on. 0 if no data was given."""
    agreeing: int = 0
    differing_rows: list[int] = field(default_factory=list)
    """Counted from 1."""
    reference: str | None = None
    """What the file was compared with: "weka" or "model"."""
    engine: str | None = None
    """What ran the file."""
    is_rounded: bool = False
    """Whether the model was read from print, and so has rounded thresholds."""
    is_release_assumed: bool = False
    """Whether earlier releases of WEKA may have saved the model, and would run it in another way."""


class _Differs(Exception):
    """Raised inside `atomic`, so that a file whose answers differ is not put in place."""


def export_model(
    model: Model | FilePath,
    out: FilePath,
    *,
    data: Any = None,
    dialect: str | None = None,
    keep: Sequence[str] = (),
    overwrite: bool = False,
    class_name: str | None = None,
    task: Task | None = None,
    weka: FilePath | None = None,
    jars: Jars = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    like_weka: bool = False,
) -> Export:
    """Write a model as JSON, ONNX, Python or SQL. A model that only Java can run is refused.

    Parameters
    ----------
    model
        A `Model`, or a file that `load_model` opens.
    out
        The file. Its ending picks the format: .json, .onnx, .py or .sql.
    data
        Rows to run the file on, beside real WEKA, or beside the model itself if WEKA did not save it. If any answer
        differs, nothing is written. For a model that was saved with no header, this must be its training data.
    dialect
        For SQL: one of sqlglot's dialects. By default the query runs on both SQLite and DuckDB.
    keep
        For SQL: further columns of the table to pass through, such as an ID.
    overwrite
        Replace `out` if it exists. An input is never replaced.
    class_name, task
        The class of `data` and its task, for a model that was saved with no header.
    weka
        The release to compare with.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    sheet, decimal, encoding, like_weka
        How to read `data`, as in `read_data`.

    Returns
    -------
    Export
        With `is_written`, `rows`, `agreeing` and `differing_rows`.

    Examples
    --------
    >>> from wekabridge import export_model, train
    >>> model = train("arff_samples/loans.arff", "weka:J48")
    >>> done = export_model(model, "loans.sql", data="arff_samples/loans.arff")
    >>> done.is_written, done.agreeing
    (True, 600)
    """
    exporter = _exporter(out, dialect, keep)
    check_not_an_input(out, model, data)
    check_replaceable(out, overwrite)
    reading: dict[str, Any] = {"sheet": sheet, "decimal": decimal, "encoding": encoding, "like_weka": like_weka}
    training = None
    try:
        plain = _plain(model, None, weka)
    except HeaderLacking:
        if data is None:
            raise
        training = read_data(data, class_name=class_name, task=task, **reading)
        plain = _plain(model, training, weka)
    if training is None:
        _check_class_matches(plain, class_name, task)
    done = Export(exporter.name, is_rounded=getattr(plain, "is_rounded", False), is_release_assumed=bool(plain.rivals))
    rows = None if data is None else _rows(data, plain, ReadOptions(**reading))
    try:
        with atomic(out, overwrite=overwrite) as temporary:
            exporter.write(plain, temporary)
            if rows is not None:
                reference = _reference(model, plain, training, weka, jars)
                done = _compared(done, exporter.run(temporary, plain, rows), reference, rows)
                done = replace(done, engine=exporter.engine or None)
            if done.differing_rows:
                raise _Differs
    except _Differs:
        return replace(done, is_written=False)
    return done


def _exporter(out: FilePath, dialect: str | None, keep: Sequence[str]) -> Exporter:
    ending = Path(out).suffix.lower()
    if ending not in EXPORTERS:
        raise UsageError(f"A model cannot be written as {out}. Give it one of the endings {', '.join(EXPORTERS)}.")
    if ending == ".sql":
        return exporter_for(ending, dialect=dialect, keep=[keep] if isinstance(keep, str) else keep)
    if dialect or keep:
        raise UsageError("`dialect` and `keep` are for SQL. Leave them out, or give the file the ending .sql.")
    return exporter_for(ending)


def _check_class_matches(model: Model, class_name: str | None, task: Task | None) -> None:
    if class_name not in (None, model.header.target.name) or task not in (None, model.header.task):
        raise UsageError("The model knows its class. Leave out `class_name` and `task`.")


def _plain(model: Model | FilePath, training: Dataset | None, weka: FilePath | None) -> Model:
    """Return the model in the form that needs no Java, or raise `NotModelled`."""
    try:
        if isinstance(model, Model):
            return model.without_java() if isinstance(model, JavaModel) else model
        return load_model(model, data=training, engine="python", weka=weka)
    except NotModelled as reason:
        raise NotModelled(f"{reason} So it cannot be converted, though predict runs it.") from None


def _reference(
    model: Model | FilePath, plain: Model, training: Dataset | None, weka: FilePath | None, jars: Jars
) -> Model:
    """Return the model to compare the exported file with: real WEKA's if the source is one, and otherwise `plain`."""
    if isinstance(model, Model):
        return model
    if read_bytes(model).startswith(JAVA_OBJECT):
        return load_model(model, data=training, engine="java", weka=weka, jars=jars)
    return plain


def _rows(data: Any, model: Model, options: ReadOptions) -> Encoded:
    """Return the rows of `data` under the model's header."""
    with located(data):
        table = read_sheet(data, [attribute.name for attribute in model.header.attributes], options)
        matched = match_sheet(table, model.header, options)
        if not len(table):
            raise DataError("there are no rows to check the model on. Check that the file is whole.")
    return matched.data.encode()


def _compared(done: Export, answers: np.ndarray, reference: Model, rows: Encoded) -> Export:
    """Return `done` with the count of the exported file's answers that agree with the reference."""
    agrees = agreeing(answers, outcomes(answers_of(reference, rows), reference))
    return replace(
        done,
        rows=len(agrees),
        agreeing=int(agrees.sum()),
        differing_rows=(np.flatnonzero(~agrees) + 1).tolist(),
        reference="weka" if isinstance(reference, JavaModel) else "model",
    )
