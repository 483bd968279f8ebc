"""Writing an ONNX file, with its inputs and outputs, and running one with onnxruntime."""

from importlib.metadata import version
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import ValueInfoProto, helper

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, Header
from wekabridge.errors import UsageError
from wekabridge.exporters.exporter import Exporter
from wekabridge.exporters.onnx.arithmetic import for_each_row, in_blocks
from wekabridge.exporters.onnx.filtered import TRANSFORMS
from wekabridge.exporters.onnx.graph import DOUBLE, TEXT, Graph, Tensor
from wekabridge.exporters.onnx.shapes import SHAPES, answers
from wekabridge.models.condition import OTHER
from wekabridge.models.model import Model
from wekabridge.models.neighbours import has_neighbours
from wekabridge.utils.text import quoted

_OPERATOR_SETS = (helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 2))
_MOST_BYTES = 2_000_000_000
"""Of constants. ONNX's format, Protocol Buffers, holds 2 GiB in all."""

_COMPLETE_ROWS_AT_ONCE, _EMPTY_ROWS_AT_ONCE = 4096, 64
"""A row that lacks values takes many paths through a tree, so fewer such rows go at once."""


class OnnxExporter(Exporter):
    name = "ONNX"
    engine = "onnxruntime"
    shapes = (*SHAPES, *TRANSFORMS)

    def write(self, model: Model, path: Path) -> None:
        header = model.header
        inputs = [_input(attribute) for attribute in _input_attributes(header).values()]
        if not inputs:
            raise UsageError("An ONNX file needs an input, but this model has no attribute beside its class.")
        names = {one.name for one in inputs}
        graph = Graph(names)
        cells = _cells(graph, header)
        if has_neighbours(model):  # its ranges grow from row to row, and each block would start them again
            found = answers(model, cells)
        else:
            found = in_blocks(cells, lambda block: answers(model, block), _block_share(cells, header))
        outputs = _outputs(found, header, names)
        if graph.constant_bytes > _MOST_BYTES:
            raise UsageError("This model is larger than the 2 GB that an ONNX file holds. Convert it to .json instead.")
        document = helper.make_model_gen_version(
            graph.finished(header.relation or "model", inputs, outputs),
            opset_imports=_OPERATOR_SETS,
            producer_name="wekabridge",
            producer_version=version("wekabridge"),
        )
        onnx.save_model(document, path, format="protobuf")

    def run(self, path: Path, model: Model, rows: Encoded) -> np.ndarray:
        found = outputs_for(path, rows)[0]
        if model.header.task == "regression":
            return found[:, 0]
        positions = {label: position for position, label in enumerate(model.labels)}
        return np.array([positions.get(label, -1) for label in found], int)


def outputs_for(path: Path, rows: Encoded) -> list[np.ndarray]:
    """Return all outputs of a written file, for rows under the header of its model."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3  # errors only
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    values, feeds = rows.dense(), {}
    for column, attribute in _input_attributes(rows.header).items():
        cells = values[:, [column]]
        if attribute.kind in ("nominal", "string"):
            texts = rows.pools.get(column, attribute.labels)
            cells = np.array([*texts, _missing_text(attribute)], object)[np.nan_to_num(cells, nan=-1).astype(int)]
        feeds[attribute.name] = cells
    return session.run(None, feeds)


def _input_attributes(header: Header) -> dict[int, Attribute]:
    """Return the attributes that are inputs, by position. No shape reads a relational one."""
    attributes = enumerate(header.attributes)
    return {at: one for at, one in attributes if at != header.class_index and one.kind != "relational"}


def _missing_text(attribute: Attribute) -> str:
    """Return a question mark, or more of them where that is a declared label."""
    text = "?"
    while text in attribute.labels:
        text += "?"
    return text


def _input(attribute: Attribute) -> ValueInfoProto:
    if not attribute.name:
        raise UsageError(f"ONNX cannot name an input {quoted(attribute.name)}. Convert the model to .py instead.")
    return helper.make_tensor_value_info(
        attribute.name, TEXT if attribute.kind in ("nominal", "string") else DOUBLE, ["N", 1]
    )


def _cells(graph: Graph, header: Header) -> Tensor:
    """Return the inputs as one table, encoded as in `Encoded`. The class, texts and undeclared labels are missing."""
    fed = _input_attributes(header)
    absent = for_each_row(Tensor(graph, next(iter(fed.values())).name), [np.nan])
    columns = [absent] * len(header.attributes)
    for position, attribute in fed.items():
        given, labels = Tensor(graph, attribute.name), attribute.labels
        if attribute.kind in ("numeric", "date"):
            columns[position] = given
        elif attribute.kind == "nominal" and labels:
            columns[position] = _label_positions(given, attribute)
    return graph.joined(columns)


def _label_positions(texts: Tensor, attribute: Attribute) -> Tensor:
    labels = attribute.labels
    positions = {label: position for position, label in enumerate(labels)} | {_missing_text(attribute): -1}
    codes = texts.op(
        "LabelEncoder",
        domain="ai.onnx.ml",
        keys_strings=list(positions),
        values_int64s=list(positions.values()),
        default_int64=positions.get(OTHER, -1),  # a tree that was read from print has a branch for all other labels
    )
    return codes.look_up(np.append(np.arange(len(labels)), np.nan))


def _block_share(cells: Tensor, header: Header) -> Tensor:
    fed = list(_input_attributes(header))
    lacking = cells.columns(fed).is_missing().doubles().reduced("Sum", keep=False) / float(len(fed))
    return (lacking / float(_EMPTY_ROWS_AT_ONCE)).op("Max", 1 / _COMPLETE_ROWS_AT_ONCE)


def _outputs(found: Tensor, header: Header, input_names: set[str]) -> list[ValueInfoProto]:
    def output(name: str, value: Tensor, element: int, shape: list[str | int]) -> ValueInfoProto:
        while name in input_names:  # ONNX has one space of names for both
            name += "_"
        value.graph.name_output(value, name)
        return helper.make_tensor_value_info(name, element, shape)

    if header.task == "regression":
        return [output("value", found, DOUBLE, ["N", 1])]
    is_classified = found.reduced("Max", keep=False) > 0.0
    positions = is_classified.choose(found.op("ArgMax", axis=1, keepdims=0), -1)
    labels = positions.look_up(np.array([*header.labels, _missing_text(header.target)], object))
    return [output("label", labels, TEXT, ["N"]), output("probabilities", found, DOUBLE, ["N", len(header.labels)])]
