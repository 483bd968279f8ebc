"""Compiling a kernel together with all that it calls, so that LLVM optimises each function once.

Left to itself, Numba makes machine code for every function, and again inside each of its callers. It also compiles a
function anew for each constant that is passed to it.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from wekabridge.utils.collector import collector_paused

_WRAPPER = "_ZN7cpython"
"""How the name of a function starts if Python can call it."""
_ENVIRONMENT = "_ZN08NumbaEnv"
"""How the name of a variable starts if it points to a function's Python objects."""
_MANY_BLOCKS = 30
_IDLE_PASSES = {
    "InlineClosureLikes",
    "WithLifting",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "NopythonRewrites",
}


class PlainCompiler(Compiler):
    """Without the passes for what no kernel has: closures, `with`, unrolled tuples and expressions of whole arrays."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(step, text) for step, text in pipeline.passes if step.__name__ not in _IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]


class Part(CPUDispatcher):
    """A kernel as other kernels call it."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options | {"no_cpython_wrapper": True}, pipeline_class=PlainCompiler)

    def add_overload(self, result: Any) -> None:
        """The collector is paused. This is when a function's drafts are garbage, and their memory can be used again."""
        super().add_overload(result)
        gc.collect(0)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        plain = [types.int64 if kind == types.int32 else types.unliteral(kind) for kind in args]
        return super().get_call_template(plain, kws)


class _Library(JITCodeLibrary):
    """Code that Python cannot call is left as it is, until it is linked into code that Python can call."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self._is_entry = False
        self._own_environments: dict[str, str] = {}

    def add_ir_module(self, ir_module: Any) -> None:
        """Inside its caller a long function would gain little, and would be optimised a second time."""
        for function in ir_module.functions:
            if len(function.blocks) > _MANY_BLOCKS and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        self._is_entry |= any(name.startswith(_WRAPPER) for name in ir_module.globals)
        self._own_environments |= {
            name: str(variable) for name, variable in ir_module.globals.items() if name.startswith(_ENVIRONMENT)
        }
        super().add_ir_module(ir_module)

    def add_llvm_module(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._final_module.link_in(module)

    def finalize(self) -> None:
        if self._is_entry:
            self._link_callees(self._final_module)
            self._linking_libraries = []
            super().finalize()
        else:
            # Numba goes on to set these variables, so they must exist.
            self._codegen._add_module(binding.parse_assembly("\n".join(self._own_environments.values())))
            self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. Numba keeps its own functions, so code from outside wekabridge may ask for this."""
        module = super()._get_module_for_linking()
        if not self._is_entry:
            self._link_callees(module := module.clone())
        return module

    def _link_callees(self, module: Any) -> None:
        """Each after all its callers, since the linker takes only the functions that are wanted so far."""
        for library in reversed(_callees_first(self, {})):
            module.link_in(JITCodeLibrary._get_module_for_linking(library), preserve=True)

    def _optimize_final_module(self) -> None:
        # What is private to the module can be dropped, or rid of unused arguments.
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        for variable in self._final_module.global_variables:
            if variable.name.startswith(_ENVIRONMENT) and variable.name not in self._own_environments:
                variable.linkage = binding.Linkage.linkonce_odr
        # Unrolling loops would take half as long again, and makes these no quicker.
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization, tuning.loop_unrolling, tuning.loop_interleaving = True, False, False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


def _callees_first(caller: Any, found: dict[Any, None]) -> dict[Any, None]:
    """Add the libraries that it needs to an ordered set. Those of Numba's own kind are complete in themselves."""
    for library in caller._linking_libraries:
        if library not in found:
            if isinstance(library, _Library):
                _callees_first(library, found)
            found[library] = None
    return found


@contextmanager
def compiling_as_one(codegen: Any) -> Iterator[None]:
    """For use under Numba's compiler lock. Collecting garbage among the compiler's objects would add an eighth."""
    own, codegen._library_class = codegen._library_class, _Library
    try:
        with collector_paused():
            yield
    finally:
        codegen._library_class = own
