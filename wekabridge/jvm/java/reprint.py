"""Having WEKA print an evaluation itself, so that `replicate` can compare text with text."""

import numpy as np
from jpype import JArray, JDouble

from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.splits import Split
from wekabridge.jvm.java.classify import run_splits
from wekabridge.jvm.java.instances import subset, to_instances
from wekabridge.jvm.java.machine import using
from wekabridge.jvm.release import Scheme


def model_text(scheme: Scheme, data: Encoded, rows: np.ndarray) -> str:
    with using(scheme.classpath) as weka:
        model = weka.create(scheme)
        model.buildClassifier(subset(weka, to_instances(weka, data), rows))
        return str(model.toString())


def evaluation(
    scheme: Scheme, data: Encoded, splits: tuple[Split, ...], cost: np.ndarray | None, jobs: int
) -> tuple[str, np.ndarray]:
    """Return all that this release prints about an evaluation, and the probabilities."""
    answers = dict(run_splits(dict(enumerate(splits)), scheme, data, None, jobs))
    with using(scheme.classpath) as weka:
        whole = to_instances(weka, data)
        matrix = None
        if cost is not None:
            matrix = weka["weka.classifiers.CostMatrix"](len(cost))
            for cell in np.ndindex(cost.shape):
                matrix.setElement(*cell, float(cost[cell]))
        judge = weka["weka.classifiers.Evaluation"](whole, matrix)
        for position, split in enumerate(splits):
            judge.setPriors(subset(weka, whole, split.train))
            for row, probabilities in zip(split.test.tolist(), answers[position], strict=True):
                judge.evaluateModelOnceAndRecordPrediction(JArray(JDouble)(probabilities), whole.instance(row))
        text = f"{judge.toSummaryString(True)}\n{judge.toClassDetailsString()}\n{judge.toMatrixString()}"
    return text, np.concatenate([answers[position] for position in range(len(splits))])
