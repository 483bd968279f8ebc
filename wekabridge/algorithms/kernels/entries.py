"""A kernel as Python calls it: loaded from the cache, or else compiled and stored there."""

import logging
from contextlib import suppress
from functools import cache
from typing import Any

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from wekabridge.algorithms.kernels.checked_cache import CheckedCache
from wekabridge.algorithms.kernels.parts import PlainCompiler, compiling_as_one


class Entry(CPUDispatcher):
    def __init__(self, function: Any, options: dict[str, Any], folder: str) -> None:
        super().__init__(function, targetoptions=options, pipeline_class=_Compiler)
        with global_compiler_lock, suppress(RuntimeError):  # no folder can be written
            self._cache = CheckedCache(function, folder)


class _Compiler(PlainCompiler):
    def compile_extra(self, func: Any) -> Any:
        if func.__module__.startswith(__package__):
            _announce()
        with compiling_as_one(self.state.targetctx.codegen()):
            return super().compile_extra(func)


@cache
def _announce() -> None:
    logging.getLogger("wekabridge").warning(
        "Compiling a native learner. This takes some seconds, once for each learner."
    )
