"""Building an ONNX graph with Python's own arithmetic. Floats become doubles, and whole numbers int64."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

DOUBLE, INTEGER, BOOLEAN, TEXT = TensorProto.DOUBLE, TensorProto.INT64, TensorProto.BOOL, TensorProto.STRING


@dataclass(frozen=True, eq=False)
class Tensor:
    """A tensor that the graph computes. ONNX converts nothing, so a double needs `1.0` and an integer `1`."""

    graph: "Graph"
    name: str

    __array_ufunc__ = None  # so that NumPy leaves `array * value` to this class

    def op(self, operator: str, *others: Any, **attributes: Any) -> "Tensor":
        return self.graph.op(operator, self, *others, **attributes)

    def __add__(self, other: Any) -> "Tensor":
        if _is_nearly(other, 0):
            return self + np.asarray(other) * self.op("Shape").op("ConstantOfShape", value=_ONE)
        return self.op("Add", other)

    def __sub__(self, other: Any) -> "Tensor":
        return self + -np.asarray(other) if _is_nearly(other, 0) else self.op("Sub", other)

    def __mul__(self, other: Any) -> "Tensor":
        return self * (np.asarray(other) * 2) * 0.5 if _is_nearly(other, 1) else self.op("Mul", other)

    def __truediv__(self, other: Any) -> "Tensor":
        return self / (np.asarray(other) * 2) * 2.0 if _is_nearly(other, 1) else self.op("Div", other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Any) -> "Tensor":
        return self.graph.op("Sub", other, self)

    def __rtruediv__(self, other: Any) -> "Tensor":
        return self.graph.op("Div", other, self)

    def __neg__(self) -> "Tensor":
        return self.op("Neg")

    def __lt__(self, other: Any) -> "Tensor":
        return self.op("Less", other)

    def __le__(self, other: Any) -> "Tensor":
        return self.op("LessOrEqual", other)

    def __gt__(self, other: Any) -> "Tensor":
        return self.op("Greater", other)

    def __ge__(self, other: Any) -> "Tensor":
        return self.op("GreaterOrEqual", other)

    def __and__(self, other: Any) -> "Tensor":
        return self.op("And", other)

    def __or__(self, other: Any) -> "Tensor":
        return self.op("Or", other)

    def __invert__(self) -> "Tensor":
        return self.op("Not")

    def equals(self, other: Any) -> "Tensor":
        return self.op("Equal", other)

    def is_missing(self) -> "Tensor":
        return self.op("IsNaN")

    def choose(self, if_true: Any, if_false: Any) -> "Tensor":
        return self.op("Where", if_true, if_false)

    def doubles(self) -> "Tensor":
        return self.op("Cast", to=DOUBLE)

    def integers(self) -> "Tensor":
        return self.op("Cast", to=INTEGER)

    def take(self, positions: Any, axis: int = 0) -> "Tensor":
        is_tensor = isinstance(positions, Tensor)
        return self.op("Gather", positions if is_tensor else np.asarray(positions, np.int64), axis=axis)

    def columns(self, positions: Any) -> "Tensor":
        return self.take(positions, axis=1)

    def look_up(self, table: Any) -> "Tensor":
        """Return the table's entries at these positions. A negative position counts from the end."""
        return self.graph.op("Gather", table, self)

    def kept(self, is_kept: "Tensor") -> "Tensor":
        return self.op("Compress", is_kept, axis=0)

    def with_axis(self, axis: int) -> "Tensor":
        return self.op("Unsqueeze", [axis])

    def length(self) -> "Tensor":
        return self.op("Shape").take(0)

    def reduced(self, kind: str, axis: int = 1, keep: bool = True) -> "Tensor":
        """Reduce along an axis. `kind` is Sum, Min or Max."""
        return self.op(f"Reduce{kind}", [axis], keepdims=int(keep))

    def any(self) -> "Tensor":
        """Return whether any entry of a vector is true."""
        return self.integers().reduced("Sum", 0, keep=False) > 0


_ONE = numpy_helper.from_array(np.ones(1))


def _is_nearly(operand: Any, neutral: int) -> bool:
    """Return whether the operand is a lone constant that is the neutral 0 or 1 only as a 32-bit float.

    onnxruntime drops an addition or a product with such a constant, so `Tensor` takes a detour for it.
    """
    if isinstance(operand, Tensor) or np.size(operand) != 1:
        return False
    number = np.asarray(operand).item()
    return number != neutral and abs(number - neutral) < (2e-7 if neutral else 1e-44)


def tensor_type(element: int, rank: int) -> Any:
    return helper.make_tensor_type_proto(element, [None] * rank)


def sequence_type(element: int, rank: int) -> Any:
    return helper.make_sequence_type_proto(tensor_type(element, rank))


class Graph:
    def __init__(self, taken_names: Collection[str]) -> None:
        self._names = (name for number in count() if (name := f"_{number}") not in taken_names)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self.constant_bytes = 0

    def constant(self, data: Any) -> Tensor:
        array = np.asarray(data)
        array = array.astype({"f": np.float64, "i": np.int64, "u": np.int64}.get(array.dtype.kind, array.dtype))
        self._constants.append(numpy_helper.from_array(array, name := next(self._names)))
        self.constant_bytes += array.nbytes
        return Tensor(self, name)

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> Tensor:
        return self.ops(operator, inputs, 1, **attributes)[0]

    def ops(self, operator: str, inputs: Sequence[Any], results: int, **attributes: Any) -> list[Tensor]:
        """Add an operator with several results. An input that is no `Tensor` is a constant, or absent if None."""
        names = [self._name_of(one) for one in inputs]
        outputs = [next(self._names) for _ in range(results)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return [Tensor(self, name) for name in outputs]

    def _name_of(self, operand: Any) -> str:
        if operand is None:
            return ""
        return operand.name if isinstance(operand, Tensor) else self.constant(operand).name

    def joined(self, parts: Sequence[Any], axis: int = 1) -> Tensor:
        return self.op("Concat", *parts, axis=axis)

    def loop(
        self,
        step: Callable[..., Sequence[Any]],
        state: Sequence[tuple[Any, Any]],
        times: Any = None,
        collected: Sequence[Any] = (),
    ) -> list[Tensor]:
        """Repeat `step(turn, *state)`, which gives whether to go on and then the new state, at most `times` times.

        `state` has each first value with its type. The result is the last state. If `step` gives further values,
        of the types in `collected`, the result also has each of those stacked over all turns.
        """
        outer = self._nodes, self._constants
        self._nodes, self._constants = [], []
        types = [tensor_type(INTEGER, 0), tensor_type(BOOLEAN, 0), *(kind for _, kind in state)]
        inputs = [Tensor(self, next(self._names)) for _ in types]
        outputs = [self.op("Identity", result) for result in step(inputs[0], *inputs[2:])]
        body = self.finished(
            next(self._names),
            [helper.make_value_info(value.name, kind) for value, kind in zip(inputs, types, strict=True)],
            [
                helper.make_value_info(value.name, kind)
                for value, kind in zip(outputs, [*types[1:], *collected], strict=True)
            ],
        )
        self._nodes, self._constants = outer
        return self.ops("Loop", [times, True, *(first for first, _ in state)], len(outputs) - 1, body=body)

    def name_output(self, value: Tensor, name: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value.name], [name]))

    def finished(self, name: str, inputs: list[ValueInfoProto], outputs: list[ValueInfoProto]) -> GraphProto:
        return helper.make_graph(self._nodes, name, inputs, outputs, self._constants)
