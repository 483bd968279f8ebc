"""Between `Encoded` and WEKA's `Instances`. Numbers cross as arrays, never as text."""

from dataclasses import replace
from typing import Any

import numpy as np
from jpype import JArray, JClass, JDouble, JInt

from wekabridge.data.arff.header import read_header
from wekabridge.data.arff.text import header_lines
from wekabridge.data.encoded import Encoded
from wekabridge.jvm.java import loops
from wekabridge.jvm.java.machine import Weka

_BATCH_ROWS = 16384


def to_instances(weka: Weka, data: Encoded) -> Any:
    header = "\n".join(header_lines(data.relation, data.attributes, weights=not weka.is_legacy)) + "\n"
    instances = weka["weka.core.Instances"](JClass("java.io.StringReader")(header))
    instances.setClassIndex(data.class_index)
    # WEKA numbers the texts and bags itself, and 3.6 keeps the first number for a placeholder.
    numbers = {}
    for column, pool in data.pools.items():
        attribute = instances.attribute(column)
        numbers[column] = np.array(
            [
                attribute.addStringValue(i) if isinstance(i, str) else attribute.addRelation(to_instances(weka, i))
                for i in pool
            ]
        )
    if data.sparse_rows is None:
        for start in range(0, len(data.weights), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            _add_dense(weka, instances, data.weights[batch], _renumbered(data.values[batch], numbers))
    else:
        _add_sparse(weka, instances, data, numbers)
    return instances


def _renumbered(values: np.ndarray, numbers: dict[int, np.ndarray]) -> np.ndarray:
    values = values.copy() if numbers else values
    for column, number in numbers.items():
        known = ~np.isnan(values[:, column])
        values[known, column] = number[values[known, column].astype(int)]
    return values


def _add_dense(weka: Weka, instances: Any, weights: np.ndarray, values: np.ndarray) -> None:
    row_class = weka["weka.core.Instance" if weka.is_legacy else "weka.core.DenseInstance"]
    loops.for_each(np.arange(len(weights)), loops.constructing(row_class, weights, values), _adder(weka, instances))


def _add_sparse(weka: Weka, instances: Any, data: Encoded, numbers: dict[int, np.ndarray]) -> None:
    assert data.sparse_rows is not None
    matrix, row_class = data.values, weka["weka.core.SparseInstance"]
    for row, weight in enumerate(data.weights.tolist()):
        if not data.sparse_rows[row]:
            _add_dense(weka, instances, np.array([weight]), _renumbered(matrix[row].toarray(), numbers))
        elif numbers:
            instances.add(row_class(weight, JArray(JDouble)(_renumbered(matrix[row].toarray(), numbers)[0])))
        else:
            span = slice(*matrix.indptr[row : row + 2])
            cells, columns = JArray(JDouble)(matrix.data[span]), JArray(JInt)(matrix.indices[span].astype(np.int32))
            instances.add(row_class(weight, cells, columns, matrix.shape[1]))


def _adder(weka: Weka, instances: Any) -> Any:
    return loops.method(weka["weka.core.Instances"], "add", weka["weka.core.Instance"]).bindTo(instances)


def row_getter(weka: Weka, instances: Any) -> Any:
    return loops.method(weka["weka.core.Instances"], "instance", JInt).bindTo(instances)


def subset(weka: Weka, instances: Any, rows: np.ndarray) -> Any:
    part = weka["weka.core.Instances"](instances, len(rows))
    loops.for_each(rows, row_getter(weka, instances), _adder(weka, part))
    return part


def from_instances(weka: Weka, instances: Any) -> Encoded:
    header = read_header(str(weka["weka.core.Instances"](instances, 0).toString()).encode(), like_weka=True)
    count, rows = instances.numInstances(), row_getter(weka, instances)
    to_array = loops.method(weka["weka.core.Instance"], "toDoubleArray")
    values = loops.vectors(count, rows, to_array).reshape(count, len(header.attributes))
    pools: dict[int, list[Any]] = {}
    for column, declared in enumerate(header.attributes):
        attribute = instances.attribute(column)
        if declared.kind == "string":
            pools[column] = [str(attribute.value(i)) for i in range(attribute.numValues())]
        elif declared.kind == "relational":
            pools[column] = [from_instances(weka, attribute.relation(i)) for i in range(attribute.numValues())]
    weights, sparse_rows = np.empty(count), np.empty(count, dtype=bool)
    for position in range(count):
        row = instances.instance(position)
        weights[position], sparse_rows[position] = row.weight(), isinstance(row, weka["weka.core.SparseInstance"])
    data = Encoded(header.relation, header.attributes, values, weights, int(instances.classIndex()), pools)
    if not sparse_rows.any():
        return data
    from scipy.sparse import csr_matrix

    return replace(data, values=csr_matrix(values), sparse_rows=sparse_rows)
