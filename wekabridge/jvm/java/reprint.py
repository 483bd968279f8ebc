"""Having WEKA print an evaluation itself, so that `replicate` can compare text with text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from jpype import JDouble, JString

from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.splits import Split
from wekabridge.jvm.java import loops
from wekabridge.jvm.java.classify import distributions, run_splits, trained
from wekabridge.jvm.java.instances import row_getter, subset, to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.release import Scheme


def is_updateable(scheme: Scheme) -> bool:
    with using(scheme.classpath) as weka:
        kinds = ("weka.classifiers.UpdateableClassifier", "weka.clusterers.UpdateableClusterer")
        return any(weka[kind].class_.isAssignableFrom(weka[scheme.class_name].class_) for kind in kinds)


def _trained(weka: Weka, scheme: Scheme, rows: Any, is_row_by_row: bool) -> Any:
    model = trained(weka, scheme, rows, row_by_row=is_row_by_row)
    if is_row_by_row and hasattr(model, "batchFinished"):
        model.batchFinished()
    return model


def model_text(
    scheme: Scheme, data: Encoded, rows: np.ndarray, is_row_by_row: bool, test_header: Encoded | None
) -> str:
    """`test_header` is for an InputMappedClassifier, which prints how it matches the attributes of a test set."""
    with using(scheme.classpath) as weka:
        model = _trained(weka, scheme, subset(weka, to_instances(weka, data), rows), is_row_by_row)
        if test_header is not None:
            model.setTestStructure(to_instances(weka, test_header))
        return str(model.toString())


def probabilities(
    scheme: Scheme, data: Encoded, splits: tuple[Split, ...], is_row_by_row: bool, jobs: int
) -> list[np.ndarray]:
    """The class probabilities of each split's test rows."""
    if not is_row_by_row:
        answers = dict(run_splits(dict(enumerate(splits)), scheme, data, None, jobs))
        return [answers[position] for position in range(len(splits))]
    with using(scheme.classpath) as weka:
        whole = to_instances(weka, data)
        models = (_trained(weka, scheme, subset(weka, whole, split.train), is_row_by_row) for split in splits)
        return [
            distributions(weka, model, subset(weka, whole, split.test))
            for model, split in zip(models, splits, strict=True)
        ]


def evaluation(
    scheme: Scheme,
    data: Encoded,
    splits: tuple[Split, ...],
    is_row_by_row: bool,
    jobs: int,
    cost: Sequence[Sequence[float | str]] | None,
) -> tuple[str, np.ndarray]:
    """Return all that this release prints about an evaluation, and the probabilities."""
    answers = probabilities(scheme, data, splits, is_row_by_row, jobs)
    with using(scheme.classpath) as weka:
        whole = to_instances(weka, data)
        judge = weka["weka.classifiers.Evaluation"](whole, _cost_matrix(weka, cost) if cost else None)
        record = loops.method(
            weka["weka.classifiers.Evaluation"],
            "evaluateModelOnceAndRecordPrediction",
            JDouble[:],
            weka["weka.core.Instance"],
        )
        for split, answer in zip(splits, answers, strict=True):
            judge.setPriors(subset(weka, whole, split.train))
            loops.for_each_with(answer, split.test, row_getter(weka, whole), record.bindTo(judge))
        if whole.classAttribute().isNominal():
            text = f"{judge.toSummaryString(True)}\n{judge.toClassDetailsString()}\n{judge.toMatrixString()}"
        else:
            text = str(judge.toSummaryString(False))
    return text, np.concatenate(answers)


def _cost_matrix(weka: Weka, cost: Sequence[Sequence[float | str]]) -> Any:
    """A cell that is a text is an expression in a row's attributes, such as a1/1000."""
    matrix = weka["weka.classifiers.CostMatrix"](len(cost))
    for actual, row in enumerate(cost):
        for predicted, cell in enumerate(row):
            if isinstance(cell, str):
                matrix.setCell(actual, predicted, JString(cell))
            else:
                matrix.setElement(actual, predicted, float(cell))
    return matrix
