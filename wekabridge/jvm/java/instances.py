"""Between `Encoded` and WEKA's `Instances`. Numbers cross as arrays, never as text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge.data.arff.header import read_header
from wekabridge.data.arff.text import header_lines
from wekabridge.data.encoded import Encoded, compressed
from wekabridge.jvm.java import loops
from wekabridge.jvm.java.machine import Weka
from wekabridge.jvm.java.objects import field_of

_BATCH_ROWS = 16384


def to_instances(weka: Weka, data: Encoded) -> Any:
    from jpype import JClass

    header = "\n".join(header_lines(data.relation, data.attributes, weights=not weka.is_legacy)) + "\n"
    instances = weka["weka.core.Instances"](JClass("java.io.StringReader")(header))
    instances.setClassIndex(data.class_index)
    for column, declared in enumerate(data.attributes):
        if declared.time_zone != "UTC":
            _set_time_zone(instances.attribute(column), declared.time_zone)
    numbers = {column: _add_pool(weka, instances.attribute(column), pool) for column, pool in data.pools.items()}
    if data.sparse_rows is None:
        for start in range(0, len(data.weights), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            _add_dense(weka, instances, data.weights[batch], _renumbered(data.values[batch], numbers))
    else:
        _add_sparse(weka, instances, data, numbers)
    return instances


def _set_time_zone(attribute: Any, zone: str) -> None:
    """Set a date attribute's time zone. It decides the text of a row, from which some learners take their seed."""
    from jpype import JClass

    date_format = field_of(field_of(attribute, "m_AttributeInfo", attribute), "m_DateFormat")
    date_format.setTimeZone(JClass("java.util.TimeZone").getTimeZone(zone))


def _add_pool(weka: Weka, attribute: Any, pool: Sequence[str | Encoded]) -> np.ndarray:
    """Give an attribute its texts or bags, and return WEKA's numbers for them. 3.6 keeps 0 for a placeholder."""
    numbers = []
    for item in pool:
        if isinstance(item, str):
            numbers.append(attribute.addStringValue(item))
        else:
            numbers.append(attribute.addRelation(to_instances(weka, item)))
    return np.array(numbers)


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
    from jpype import JArray, JDouble, JInt

    assert data.sparse_rows is not None
    matrix = _renumbered_matrix(data, numbers) if numbers else data.values
    row_class, indices = weka["weka.core.SparseInstance"], matrix.indices.astype(np.int32)
    for row, weight in enumerate(data.weights.tolist()):
        if data.sparse_rows[row]:
            span = slice(*matrix.indptr[row : row + 2])
            cells, columns = JArray(JDouble)(matrix.data[span]), JArray(JInt)(indices[span])
            instances.add(row_class(weight, cells, columns, matrix.shape[1]))
        else:
            _add_dense(weka, instances, np.array([weight]), _renumbered(data.row(row)[None], numbers))


def _renumbered_matrix(data: Encoded, numbers: dict[int, np.ndarray]) -> Any:
    from scipy.sparse import coo_matrix

    pooled, others = np.array(list(numbers)), data.values.copy()
    others.data[np.isin(others.indices, pooled)] = 0
    new = coo_matrix(_renumbered(data.dense(pooled), dict(enumerate(numbers.values()))))
    return (others + coo_matrix((new.data, (new.row, pooled[new.col])), others.shape)).sorted_indices()


def _adder(weka: Weka, instances: Any) -> Any:
    return loops.method(weka["weka.core.Instances"], "add", weka["weka.core.Instance"]).bindTo(instances)


def row_getter(weka: Weka, instances: Any) -> Any:
    from jpype import JInt

    return loops.method(weka["weka.core.Instances"], "instance", JInt).bindTo(instances)


def subset(weka: Weka, instances: Any, rows: np.ndarray) -> Any:
    part = weka["weka.core.Instances"](instances, len(rows))
    loops.for_each(rows, row_getter(weka, instances), _adder(weka, part))
    return part


def from_instances(weka: Weka, instances: Any) -> Encoded:
    header = read_header(str(weka["weka.core.Instances"](instances, 0).toString()).encode(), like_weka=True)
    count, width = instances.numInstances(), len(header.attributes)
    pools: dict[int, list[Any]] = {}
    for column, declared in enumerate(header.attributes):
        if declared.kind == "string":
            attribute = instances.attribute(column)
            pools[column] = [str(attribute.value(i)) for i in range(attribute.numValues())]
        elif declared.kind == "relational":
            attribute = instances.attribute(column)
            pools[column] = [from_instances(weka, attribute.relation(i)) for i in range(attribute.numValues())]
    weights, is_sparse, sparse_class = np.empty(count), np.empty(count, dtype=bool), weka["weka.core.SparseInstance"]
    for position in range(count):
        row = instances.instance(position)
        weights[position], is_sparse[position] = row.weight(), isinstance(row, sparse_class)
    if is_sparse.any():
        values, sparse_rows = _sparse_values(weka, instances, width), is_sparse
    else:
        to_array = loops.method(weka["weka.core.Instance"], "toDoubleArray")
        values, sparse_rows = loops.vectors(count, row_getter(weka, instances), to_array).reshape(count, width), None
    return Encoded(header.relation, header.attributes, values, weights, int(instances.classIndex()), pools, sparse_rows)


def _sparse_values(weka: Weka, instances: Any, width: int) -> Any:
    """Return the cells as a CSR matrix. No method gives a sparse row's arrays, so its fields are read."""
    from scipy.sparse import csr_matrix

    sparse_class = weka["weka.core.SparseInstance"]
    indices_field = sparse_class.class_.getDeclaredField("m_Indices")
    values_field = sparse_class.class_.getSuperclass().getDeclaredField("m_AttValues")
    indices_field.setAccessible(True)
    values_field.setAccessible(True)

    def stored(row: Any) -> tuple[np.ndarray, np.ndarray]:
        if isinstance(row, sparse_class):
            columns, held = np.array(indices_field.get(row), np.int32), values_field.get(row)
            # A binary sparse row holds no values. WEKA does not check that a filter lists a row's indices in order.
            cells = np.ones(len(columns)) if held is None else np.array(held, float)
            if len(cells) == len(columns) and (columns[:-1] < columns[1:]).all():
                return columns[cells != 0], cells[cells != 0]
        cells = np.array(row.toDoubleArray(), float)
        return np.flatnonzero(cells), cells[cells != 0]

    rows = [stored(instances.instance(position)) for position in range(instances.numInstances())]
    return csr_matrix(compressed(rows, width).T)
