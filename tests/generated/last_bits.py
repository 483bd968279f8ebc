"""Showing that a difference rests on the last bit of `exp`, `log` or an eigenvector.

No standard fixes those bits, and Java's own differ between processors. The proof is to run our code again with Java's
function in the place of ours and nothing else changed, and to get WEKA's answer.
"""

import math
import sqlite3
from contextlib import ExitStack, contextmanager
from functools import partial
from unittest import mock

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun

from wekabridge.algorithms.kernels.numba_internals import CompiledFunction
from wekabridge.exporters.python import runtime as exported
from wekabridge.jvm import runtime
from wekabridge.jvm.release import BUNDLED_VERSION

from generated import real_weka
from generated.schemes import classpath

_LEAD_TO_THE_EIGENVECTOR = ("cart.grow", "cart._best_split", "gini.nominal_split", "gini._label_order")


def _javas(name, values):
    cells = np.asarray(values, float)
    found = runtime.worker.call(real_weka.function_values, name, cells.ravel().tolist())
    return np.array(found).reshape(cells.shape) if cells.ndim else found[0]


_exp, _log = partial(_javas, "exp"), partial(_javas, "log")


@contextmanager
def _patched(replacements):
    with ExitStack() as stack:
        for target, replacement in replacements.items():
            stack.enter_context(mock.patch(target, replacement))
        yield


def javas_exp_and_log():
    """In NumPy, SciPy, Python, SQLite and ONNX. A compiled kernel keeps its own."""

    def connect(*arguments, connect=sqlite3.connect):
        database = connect(*arguments)
        database.create_function("EXP", 1, lambda value: None if value is None else _exp(value))
        return database

    return _patched(
        {
            "numpy.exp": _exp,
            "numpy.log": _log,
            "math.exp": _exp,
            "math.log": _log,
            "wekabridge.exporters.python.runtime.exp": _exp,
            "scipy.special.ndtr": np.vectorize(exported.cumulative, otypes=[float]),
            "sqlite3.connect": connect,
            "onnxruntime.InferenceSession": _ReferenceSession,
        }
    )


class _ReferenceSession:
    """ONNX's own interpreter, in which an operator can be replaced."""

    class Exp(OpRun):
        def _run(self, values):
            return (np.asarray(_exp(values)),)

    def __init__(self, path, *options, **keywords):
        self._evaluator = ReferenceEvaluator(onnx.load(path), new_ops=[self.Exp])

    def run(self, names, feeds):
        with np.errstate(all="ignore"):
            return self._evaluator.run(names, feeds)


def wekas_eigenvector():
    """In SimpleCart. The kernels on the way to it run as plain Python, so that it can be replaced."""

    def call(kernel, *arguments):
        name = f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}"
        with np.errstate(all="ignore"):
            return (kernel.__wrapped__ if name in _LEAD_TO_THE_EIGENVECTOR else kernel.entry)(*arguments)

    component = partial(runtime.worker.call, real_weka.principal_component, classpath(BUNDLED_VERSION))
    return _patched(
        {
            f"{CompiledFunction.__module__}.CompiledFunction.__call__": call,
            "wekabridge.algorithms.kernels.gini.principal_component": component,
            "wekabridge.algorithms.kernels.gini.NOISE": -math.inf,
        }
    )


SUBSTITUTES = {"exp or log": javas_exp_and_log, "an eigenvector": wekas_eigenvector}
