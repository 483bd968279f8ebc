"""Loops over rows that run wholly inside Java.

One call from Python for each row is slow, and makes the fold threads queue for the GIL. With no Java code
of our own to ship, the loop bodies are put together from method handles and run by Java's streams.
"""

from functools import cache
from typing import Any

import numpy as np

from wekabridge.errors import LearnerError


def _handles() -> Any:
    from jpype import JClass

    return JClass("java.lang.invoke.MethodHandles")


@cache
def method(owner: Any, name: str, *parameters: Any) -> Any:
    """Return the handle of a public method of the class `owner`."""
    return _handles().publicLookup().unreflect(owner.class_.getMethod(name, *[kind.class_ for kind in parameters]))


def _function(interface: str, handle: Any) -> Any:
    from jpype import JClass

    kind = JClass(f"java.util.function.{interface}").class_
    return JClass("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(kind, handle)


def _numbers(rows: np.ndarray) -> Any:
    from jpype import JArray, JClass, JInt

    return JClass("java.util.Arrays").stream(JArray(JInt)(np.ascontiguousarray(rows, dtype=np.int32)))


def constructing(row_class: Any, weights: np.ndarray, values: np.ndarray) -> Any:
    """Return a handle from a row number to `row_class(weights[row], values[row])`."""
    from jpype import JDouble

    make = _handles().publicLookup().unreflectConstructor(row_class.class_.getConstructor(JDouble, JDouble[:]))
    return _with_both(make, _entries(weights, float), _entries(values, float))


def _entries(array: np.ndarray, dtype: type) -> Any:
    """Return a handle from a position to the number or the row there."""
    from jpype import JArray

    copy = JArray.of(np.ascontiguousarray(array, dtype=dtype))
    return _handles().arrayElementGetter(copy.getClass()).bindTo(copy)


def _with_both(function: Any, first: Any, second: Any) -> Any:
    """Return a handle from a position to `function(first(position), second(position))`."""
    from_two = _handles().filterArguments(function, 0, first, second)
    return _handles().permuteArguments(from_two, from_two.type().dropParameterTypes(0, 1), 0, 0)


def for_each(rows: np.ndarray, get: Any, consume: Any) -> None:
    """Run `for row in rows: consume(get(row))`"""
    _numbers(rows).mapToObj(_function("IntFunction", get)).forEachOrdered(_function("Consumer", consume))


def for_each_with(values: np.ndarray, rows: np.ndarray, get: Any, consume: Any) -> None:
    """Run `for vector, row in zip(values, rows): consume(vector, get(row))`"""
    if len(rows):
        item = _handles().filterArguments(get, 0, _entries(rows, np.int32))
        body = _with_both(consume, _entries(values, float), item)
        _numbers(np.arange(len(rows))).forEachOrdered(_function("IntConsumer", body))


def vectors(count: int, get: Any, compute: Any) -> np.ndarray:
    """Return `np.array([compute(get(row)) for row in range(count)])`, where `compute` returns a double[].

    Each is copied at once, since some models hand out an array that they change as they predict later rows.
    """
    from jpype import JClass, JDouble

    signature = JClass("java.lang.invoke.MethodType").methodType(JClass("java.lang.Object").class_)
    compute = _handles().filterReturnValue(
        compute, _handles().publicLookup().findVirtual(JDouble[:], "clone", signature)
    )
    stream = _numbers(np.arange(count)).mapToObj(_function("IntFunction", get)).map(_function("Function", compute))
    answers = JClass("java.util.Arrays").copyOf(stream.toArray(), count, JDouble[:, :].class_)
    try:
        return np.array(answers)
    except ValueError:
        raise LearnerError("It answers with more numbers for some rows than for others.") from None


def integers(count: int, get: Any, compute: Any) -> np.ndarray:
    """Do as `vectors`, where `compute` returns an int."""
    rows = _numbers(np.arange(count)).mapToObj(_function("IntFunction", get))
    return np.array(rows.mapToInt(_function("ToIntFunction", compute)).toArray(), dtype=np.int64)
