"""All that rests on Numba's internals. `compiler.py` imports this only on the versions that it was tested with.

Left to itself, Numba makes machine code for every function, and again inside each of its callers. It also compiles a
function anew for each constant that is passed to it. Here a kernel is compiled together with all that it calls, so
that LLVM optimises each function once. The result is cached as one piece, and is checked when it is loaded.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba.core import config, types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import intrinsic

from wekabridge.algorithms.kernels import announce_compiling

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


class CompiledFunction:
    """A function that Python and other kernels can call. Each of the two forms is made when it is first needed."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any], folder: Path) -> None:
        update_wrapper(self, function)
        self._function, self._folder = function, folder
        self._options = {"nopython": True, "no_cfunc_wrapper": True} | options

    def __call__(self, *arguments: Any) -> Any:
        return self.entry(*arguments)

    @cached_property
    def entry(self) -> "_EntryDispatcher":
        """What Python calls: machine code for this function and all that it calls, which is cached as one."""
        return _EntryDispatcher(self._function, self._options, self._folder)

    @cached_property
    def part(self) -> Any:
        """What another kernel calls."""
        return _CalleeDispatcher(self._function, self._options)

    @property
    def _numba_type_(self) -> Any:
        return self.part._numba_type_


class _EntryDispatcher(CPUDispatcher):
    """A kernel as Python calls it: loaded from the cache, or else compiled and stored there."""

    def __init__(self, function: Any, options: dict[str, Any], folder: Path) -> None:
        super().__init__(function, targetoptions=options, pipeline_class=_EntryCompiler)
        with global_compiler_lock, suppress(RuntimeError):  # no folder can be written
            self._cache = _CheckedCache(function, folder)


class _CalleeDispatcher(CPUDispatcher):
    """A kernel as other kernels call it."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        options = options | {"no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_ShortCompiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Type a call with its constants and 32-bit integers as plain numbers, so that one compilation serves all."""
        plain = [types.int64 if kind == types.int32 else types.unliteral(kind) for kind in args]
        return super().get_call_template(plain, kws)


class _ShortCompiler(Compiler):
    """A compiler without the passes for what no kernel has: closures, `with`, unrolled tuples and array expressions."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(step, text) for step, text in pipeline.passes if step.__name__ not in _IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]


class _EntryCompiler(_ShortCompiler):
    def compile_extra(self, func: Any) -> Any:
        """Compile the function and all that it calls into libraries of our kind. Numba holds its compiler lock."""
        if func.__module__.startswith(__package__):
            announce_compiling()
        codegen = self.state.targetctx.codegen()
        numbas_class, codegen._library_class = codegen._library_class, _Library
        try:
            return super().compile_extra(func)
        finally:
            codegen._library_class = numbas_class


class _Library(JITCodeLibrary):
    """Code that Python cannot call is left as it is, until it is linked into code that Python can call."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self._is_entry = False
        self._environments: dict[str, str] = {}

    def add_ir_module(self, ir_module: Any) -> None:
        """Add a module, with its long functions marked as not to be inlined.

        Inside its caller a long function would gain little, and would be optimised a second time.
        """
        for function in ir_module.functions:
            if len(function.blocks) > _MANY_BLOCKS and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        self._is_entry |= any(name.startswith(_WRAPPER) for name in ir_module.globals)
        self._environments |= {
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
            self._codegen._add_module(binding.parse_assembly("\n".join(self._environments.values())))
            self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Return the module with all that it calls.

        Numba keeps its own functions, so code from outside wekabridge may ask for this.
        """
        module = super()._get_module_for_linking()
        if not self._is_entry:
            self._link_callees(module := module.clone())
        return module

    def _link_callees(self, module: Any) -> None:
        """Link in each callee after all its callers, since the linker takes only the functions wanted so far."""
        for library in reversed(_callees_first(self, {})):
            module.link_in(JITCodeLibrary._get_module_for_linking(library), preserve=True)

    def _optimize_final_module(self) -> None:
        # What is private to the module can be dropped, or rid of unused arguments.
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        for variable in self._final_module.global_variables:
            if variable.name.startswith(_ENVIRONMENT) and variable.name not in self._environments:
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


class _CheckedCacheFile:
    """The cache files of one function, with each entry stored beside its key and a checksum."""

    def __init__(self, files: Any) -> None:
        self._files = files

    def flush(self) -> None:
        self._files.flush()

    def save(self, key: Any, entry: Any) -> None:
        content = dumps((key, entry))
        with suppress(Exception):  # the code is compiled and runs, even if the cache cannot be mended
            self._files.save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        """Return the entry, or None if there is no sound one."""
        try:
            stored = self._files.load(key)
            if stored is None:
                return None
            checksum, content = stored
            if hashlib.sha256(content).digest() != checksum:
                return None
            stored_key, entry = pickle.loads(content)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None
        return entry if stored_key == key else None


class _CheckedCache(FunctionCache):
    """A cache in a folder of our choice, from which a damaged file is never run, but compiled again.

    Numba has no public API for this. If it ever keeps its files elsewhere, they go unchecked.
    """

    def __init__(self, function: Any, folder: Path) -> None:
        users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
        try:
            super().__init__(function)
        finally:
            config.CACHE_DIR = users_folder  # type: ignore[attr-defined]
        self._cache_file: Any = _CheckedCacheFile(self._cache_file)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load a compiled function.

        Machine code needs only Numba's runtime. Numba itself would first import all that its compiler knows.
        """
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


@intrinsic
def uncounted(typing_context: Any, array: Any) -> Any:
    """Return the same array without its count of references, which a lean kernel would never give back."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), generate
