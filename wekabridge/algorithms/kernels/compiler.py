"""The decorators that make kernels, and the cache folder of each, which is named for its source."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any

from wekabridge.utils.files import cache_folder

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"from (wekabridge\.(?:algorithms\.kernels\.\w+|models\.trees\.(?:nodes|error_estimate))) import")
"""An import of code or constants that are compiled into a kernel."""
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class Kernel:
    """A function that Python and other kernels can call. Numba is set to work only on the way that is used."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, _OPTIONS | options

    def __call__(self, *arguments: Any) -> Any:
        return self.entry(*arguments)

    @cached_property
    def entry(self) -> Any:
        """What Python calls: machine code for this function and all that it calls, which is cached as one."""
        from wekabridge.algorithms.kernels.entries import Entry

        return Entry(self._function, self._options, _cache_of(Path(self._function.__code__.co_filename)))

    @cached_property
    def part(self) -> Any:
        """What another kernel calls."""
        from wekabridge.algorithms.kernels.parts import Part

        return Part(self._function, self._options)

    @property
    def _numba_type_(self) -> Any:
        return self.part._numba_type_


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return Kernel(function)


def lean(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that makes no array. Counting references to arrays would take longer than its own work."""
    return Kernel(function, _nrt=False)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a lean function of a few lines that an inner loop calls."""
    return Kernel(function, _nrt=False, forceinline=True)


@cache
def _cache_of(source: Path) -> str:
    """Numba notices a change only in a function's own file, so the files that it imports name the cache too."""
    sources = [source]
    for path in sources:
        sources += sorted(_imports_of(path) - set(sources))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    digest.update(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())  # nor does it notice this setting
    return str(cache_folder() / f"compiled-{digest.hexdigest()[:12]}")


@cache
def _imports_of(source: Path) -> set[Path]:
    names = _IMPORT.findall(source.read_text(encoding="utf-8"))
    return {_ROOT.joinpath(*name.split(".")).with_suffix(".py") for name in names}
