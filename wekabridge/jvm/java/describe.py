"""Having WEKA cluster, find rules or select attributes, and print what its Explorer and its command line print."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.splits import Resampling
from wekabridge.jvm.java.instances import subset, to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.release import Scheme


def rules(scheme: Scheme, data: Encoded) -> str:
    with using(scheme.classpath) as weka:
        associator = weka.create(scheme)
        associator.buildAssociations(to_instances(weka, data))
        return str(associator.toString())


def selection(evaluator: Scheme, search: Scheme, data: Encoded, resampling: Resampling, is_explorer: bool) -> str:
    from jpype import JClass

    with using(max(evaluator.classpath, search.classpath, key=len)) as weka:
        rows, selector = to_instances(weka, data), weka["weka.attributeSelection.AttributeSelection"]()
        selector.setEvaluator(weka.create(evaluator))
        selector.setSearch(weka.create(search))
        selector.setFolds(resampling.folds)
        selector.setSeed(resampling.seed)
        if resampling.method != "folds" or not is_explorer:
            selector.setXval(resampling.method == "folds")
            selector.SelectAttributes(rows)
            return str(selector.toResultsString())
        random = JClass("java.util.Random")(resampling.seed)
        rows.randomize(random)
        if rows.classIndex() >= 0 and rows.classAttribute().isNominal():
            rows.stratify(resampling.folds)
        for fold in range(resampling.folds):
            selector.selectAttributesCVSplit(rows.trainCV(resampling.folds, fold, random))
        return str(selector.CVResultsString())


def clusters(
    scheme: Scheme,
    data: Encoded,
    test_rows: int,
    ignored: list[int],
    resampling: Resampling,
    is_row_by_row: bool,
    shows_training: bool,
) -> str:
    """Return the text of the model and its evaluation. If the data has a class, the clusters are set against it.

    With `shows_training`, the training rows' clusters come before those of a test set, as on the command line.
    """
    from jpype import JArray, JClass, JString

    with using(scheme.classpath) as weka:
        whole = _without(weka, to_instances(weka, data), ignored)
        count = whole.numInstances() - test_rows
        train = subset(weka, whole, np.arange(count))
        clustering = _Clustering(weka, scheme, is_row_by_row)
        model = clustering.trained(train)
        parts = [str(model.toString())]
        if resampling.method == "split":
            train.randomize(JClass("java.util.Random")(resampling.seed))
            first, rest = np.split(np.arange(count), [int(count * resampling.percent / 100)])
            model = clustering.trained(subset(weka, train, first))
            return "\n".join([*parts, str(model.toString()), clustering.evaluated(model, subset(weka, train, rest))])
        if resampling.method != "test" or shows_training:
            parts.append(clustering.evaluated(model, train))
        if resampling.method == "test":
            parts.append(clustering.evaluated(model, subset(weka, whole, np.arange(count, count + test_rows))))
        if resampling.method == "folds":
            options, random = JArray(JString)(scheme.options), JClass("java.util.Random")(resampling.seed)
            evaluation = weka["weka.clusterers.ClusterEvaluation"]
            train.randomize(random)  # the command line shuffles once more than the method that it calls
            parts.append(
                str(evaluation.crossValidateModel(scheme.class_name, train, resampling.folds, options, random))
            )
        return "\n".join(parts)


@dataclass(frozen=True)
class _Clustering:
    weka: Weka
    scheme: Scheme
    is_row_by_row: bool

    def trained(self, rows: Any) -> Any:
        model = self.weka.create(self.scheme)
        rows = _without(self.weka, rows, [rows.classIndex()] if rows.classIndex() >= 0 else [])
        if not self.is_row_by_row:
            model.buildClusterer(rows)
            return model
        model.buildClusterer(self.weka["weka.core.Instances"](rows, 0))
        for position in range(rows.numInstances()):
            model.updateClusterer(rows.instance(position))
        model.updateFinished()
        return model

    def evaluated(self, model: Any, rows: Any) -> str:
        evaluation = self.weka["weka.clusterers.ClusterEvaluation"]()
        evaluation.setClusterer(model)
        evaluation.evaluateClusterer(rows, "", False)
        return str(evaluation.clusterResultsToString())


def _without(weka: Weka, rows: Any, columns: list[int]) -> Any:
    """Remove columns by WEKA's own filter, which leaves a mark in the relation's name that some models print."""
    if not columns:
        return rows
    remove = weka["weka.filters.unsupervised.attribute.Remove"]()
    remove.setAttributeIndices(",".join(str(column + 1) for column in columns))
    remove.setInputFormat(rows)
    return weka["weka.filters.Filter"].useFilter(rows, remove)
