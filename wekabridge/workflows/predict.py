"""`predict`: a saved model's answer for each row of a table, and that table with the answers added."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Literal

import numpy as np
import pandas as pd

from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.data.costs import Costs
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import written_format
from wekabridge.data.header import Task
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.reading import read_data
from wekabridge.data.sheets.matching import match_sheet
from wekabridge.data.sheets.sheet import read_sheet
from wekabridge.data.sheets.writing import write_sheet
from wekabridge.data.tables.layout import folded_name
from wekabridge.errors import DataError, LearnerError, UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.predictions import Predictions, most_probable
from wekabridge.evaluation.scores import Scores, score
from wekabridge.experiment.problem import check_omitted_texts
from wekabridge.jvm.own_jars import Jars
from wekabridge.learners.java_model import JavaModel
from wekabridge.models.model import Model, answers_of
from wekabridge.models.neighbours import has_neighbours
from wekabridge.utils.display import Plotted
from wekabridge.utils.files import FilePath, check_not_an_input, check_replaceable, located
from wekabridge.utils.text import quoted
from wekabridge.workflows.load_model import Engine, model_and_reason

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class PredictedTable(Plotted):
    """What `predict` found. Rows are in the order of the data, and labels in the model's order."""

    model: Model
    engine: Literal["python", "java"]
    reason: str | None
    """Why Java had to be used, if it was not asked for."""
    added: pd.DataFrame
    """The columns for the table: the prediction, then the probability of each label."""
    unknown_labels: dict[str, dict[str, int]]
    """By attribute, the labels that the model does not know, each with its number of rows. They count as missing."""
    scores: Scores | None
    """Of the rows whose class is known. None if there are none."""
    cost_matrix: np.ndarray | None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.labels

    @property
    def predicted(self) -> np.ndarray:
        """Each row's label or number. A row that the model leaves unclassified has None, or NaN."""
        first = self.added.iloc[:, 0]
        return np.array([*self.labels, None], dtype=object)[first.cat.codes] if self.labels else first.to_numpy()

    @property
    def probabilities(self) -> np.ndarray | None:
        return self.added.iloc[:, 1:].to_numpy() if self.labels else None

    @property
    def unclassified(self) -> int:
        return int(self.added.iloc[:, 0].isna().sum())


def predict(
    model: Model | FilePath,
    rows: Any,
    *,
    out: FilePath | None = None,
    overwrite: bool = False,
    engine: Engine = "auto",
    data: Any = None,
    class_name: str | None = None,
    task: Task | None = None,
    weka: FilePath | None = None,
    jars: Jars = None,
    cost: Any = None,
    ranks: Mapping[str, float] | str | None = None,
    cost_scale: float = DEFAULT_SCALE,
    cost_factor: float = DEFAULT_FACTOR,
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    like_weka: bool = False,
) -> PredictedTable:
    """Predict each row of a table, and score the rows whose class it gives.

    Parameters
    ----------
    model
        A `Model`, or a file that `load_model` opens.
    rows
        A path, a frame or a `Dataset`. Its columns are matched by name, and those that the model lacks are ignored.
    out
        Where to write the table with the prediction and the probabilities added. Its ending picks the format.
    overwrite
        Replace `out` if it exists. An input is never replaced.
    engine
        ``"python"`` or ``"java"``. By default Java is used only for a model that needs it.
    data, class_name, task
        The training data, its class and its task, for a model that was saved with no header.
    weka
        The release that opens the model, if Java does.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    cost, ranks, cost_scale, cost_factor
        The cost matrix for the scores, as in `compare`. It does not change the predictions.
    sheet, decimal, encoding, like_weka
        How to read `rows`, as in `read_data`.

    Returns
    -------
    PredictedTable
        With `predicted`, `probabilities`, `labels`, `scores`, `unknown_labels` and `engine`.

    Examples
    --------
    >>> from wekabridge import predict, train
    >>> found = predict(train("arff_samples/students.arff", "weka:J48"), "arff_samples/students.arff")
    >>> found.probabilities.shape
    (400, 5)
    """
    costs = Costs(cost, ranks, cost_scale, cost_factor)
    options = ReadOptions(sheet=sheet, decimal=decimal, encoding=encoding, like_weka=like_weka)
    if out is not None:
        written_format(out)
        check_not_an_input(out, model, rows, data, cost)
        check_replaceable(out, overwrite)
    if data is None and (class_name or task):
        raise UsageError("The model knows its class. Leave out `class_name` and `task`, which are for `data`.")
    training = None if data is None else read_data(data, class_name=class_name, task=task)
    model, reason = _opened(model, engine, training, weka, jars)
    with located(rows):
        table = read_sheet(rows, [attribute.name for attribute in model.header.attributes], options)
        matched = match_sheet(table, model.header, options)
        if table.dataset is not None:
            check_omitted_texts(replace(matched.data, notes=table.dataset.notes))
        if not len(table):
            raise DataError("there are no rows to predict. Check that the file is whole.")
    cost_matrix = _cost_matrix(costs, matched.data)
    answers = _answers(model, matched.data)
    added = _added_columns(model.labels, answers, table.names)
    if out is not None:
        write_sheet(table, matched, added, out, overwrite=overwrite)
    scores = _scores(matched.data, answers, cost_matrix)
    used: Literal["python", "java"] = "java" if isinstance(model, JavaModel) else "python"
    return PredictedTable(model, used, reason, added, matched.unknown_labels, scores, cost_matrix)


def _opened(
    model: Model | FilePath, engine: Engine, training: Dataset | None, weka: FilePath | None, jars: Jars
) -> tuple[Model, str | None]:
    """Return the model in the form that the engine runs, and the reason if only Java can."""
    if isinstance(model, Model):
        if engine == "java" and not isinstance(model, JavaModel):
            raise UsageError("This model is not one of real WEKA, so Java cannot run it. Leave out `engine`.")
        if engine == "python" and isinstance(model, JavaModel):
            return model.without_java(), None
        return model, None
    try:
        return model_and_reason(model, training, engine, weka, jars)
    except NotModelled as reason:
        raise NotModelled(f"{reason} Leave out `engine`.") from None


def _cost_matrix(costs: Costs, data: Dataset) -> np.ndarray | None:
    if costs.cost is None and costs.ranks is None:
        return None
    if data.header.task == "regression":
        raise UsageError("Costs are for classes, and this model predicts a number. Leave out `cost` and `ranks`.")
    if data.y.isna().all():
        raise UsageError(
            f"Costs score the predictions, but no row gives its class {quoted(data.class_name)}. "
            "Add that column, or leave out `cost` and `ranks`."
        )
    return costs.matrix(data.labels)


def _answers(model: Model, data: Dataset) -> np.ndarray:
    """Return the model's distributions. Only one block of rows is encoded at a time.

    Java and IBk get all rows in one call, since each call starts from the saved model, and IBk's ranges grow.
    """
    step = len(data) if isinstance(model, JavaModel) or has_neighbours(model) else _ROWS_AT_ONCE
    answers = np.empty((len(data), max(len(model.labels), 1)))
    for start in range(0, len(data), step):
        block = slice(start, start + step)
        answers[block] = answers_of(model, data.take(block).encode())
    if model.labels and not np.isfinite(answers).all():
        row = 1 + int(np.isfinite(answers).all(axis=1).argmin())
        raise LearnerError(f"The model's probabilities for row {row} are not numbers. Look for extreme values in it.")
    return answers


def _added_columns(labels: tuple[str, ...], answers: np.ndarray, taken: list[str]) -> pd.DataFrame:
    """Return the columns of the prediction and the probabilities, named as those of stored predictions are.

    The names get a number if the table has one of them already.
    """
    folded = set(map(folded_name, taken))
    for number in count(1):
        mark = f"_{number}" if number > 1 else ""
        names = [f"predicted{mark}", *(f"probability{mark}:{label}" for label in labels)]
        if folded.isdisjoint(map(folded_name, names)):
            break
    columns = [pd.Categorical.from_codes(most_probable(answers), list(labels))] if labels else []
    return pd.DataFrame(dict(zip(names, [*columns, *answers.T], strict=True)))


def _scores(data: Dataset, answers: np.ndarray, cost: np.ndarray | None) -> Scores | None:
    if data.y.isna().all():
        return None
    if data.task == "regression":
        return score(Predictions.of_rows((), data.targets, answers[:, 0], weight=data.weights))
    return score(Predictions.of_rows(data.labels, data.classes, most_probable(answers), answers, data.weights), cost)
