"""The decorators that make kernels, and the cache folder of each, which is named for its source.

A kernel runs in one of three modes, with the same answers:

- On a tested version of Numba, `numba_internals.py` compiles it, which is several times quicker than plain Numba.
- On any other version, plain Numba does.
- Under NUMBA_DISABLE_JIT it stays Python. NumPy's small integers are then not widened, so a kernel casts them to
  `np.int64` wherever a result needs more bits.
"""

import hashlib
import os
import re
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from wekabridge.algorithms.kernels import announce_compiling
from wekabridge.utils.files import cache_folder

TESTED_NUMBA_VERSIONS = ("0.61", "0.68")
_IS_JIT_DISABLED = bool(numba.config.DISABLE_JIT)  # type: ignore[attr-defined]
USES_INTERNALS = ".".join(numba.__version__.split(".")[:2]) in TESTED_NUMBA_VERSIONS and not _IS_JIT_DISABLED

_KERNELS = Path(__file__).parent
_IMPORT = re.compile(r"from wekabridge\.([\w.]+) import")
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_LEAN: dict[str, Any] = {"_nrt": False}
_INLINED = _LEAN | {"forceinline": True}
_SETTING_CACHE_FOLDER = threading.Lock()


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a kernel: a function that Python and other kernels can call."""
    return _kernel(function, {})


def lean(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a kernel of a function that makes no array. Counting references would take longer than its work."""
    return _kernel(function, _LEAN)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a lean kernel of a few lines, which is inlined in the loops that call it."""
    return _kernel(function, _INLINED)


def allow_in_kernels(function: Callable[..., Any]) -> None:
    """Let kernels call a plain function from outside this package, as if it were `inlined`."""
    if USES_INTERNALS:
        register_jitable(**_INLINED)(function)
    else:
        register_jitable(function)


def _kernel(function: Callable[..., Any], tuning: dict[str, Any]) -> Callable[..., Any]:
    if _IS_JIT_DISABLED:
        return np.errstate(all="ignore")(function)  # compiled code overflows and divides by zero in silence
    folder = _cache_of(Path(function.__code__.co_filename))
    if not USES_INTERNALS:
        return _plain_kernel(function, folder)
    from wekabridge.algorithms.kernels.numba_internals import CompiledFunction

    return CompiledFunction(function, _OPTIONS | tuning, folder)


def _plain_kernel(function: Callable[..., Any], folder: Path) -> Callable[..., Any]:
    """Return `njit` of a function, cached in this folder or not at all. A cache elsewhere could go stale."""
    if not folder.exists():
        announce_compiling()
    if not _make_writable_folder(folder):
        return numba.njit(function, **_OPTIONS)
    # Numba takes the folder only from its settings, which it reads as it decorates.
    settings: Any = numba.config
    with _SETTING_CACHE_FOLDER:
        users_folder, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
        try:
            return numba.njit(function, cache=True, **_OPTIONS)
        finally:
            settings.CACHE_DIR = users_folder


@cache
def _make_writable_folder(folder: Path) -> bool:
    """Make the folder, and return whether files can be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def _cache_of(source: Path) -> Path:
    """Return the cache folder for the kernels of a file.

    Numba notices a change only in a function's file. So the folder is also named for the kernels that the file
    imports at any depth, and for the other modules that those take code or constants from.
    """
    sources = [source]
    for path in sources:
        if path == source or path.parent == _KERNELS:
            sources += sorted(_imports_of(path) - set(sources))
    digest = hashlib.sha256(b"".join(map(_content_of, sources)))
    digest.update(f"{USES_INTERNALS} {os.environ.get('NUMBA_BOUNDSCHECK', '')}".encode())  # nor does it notice these
    return cache_folder() / f"compiled-{digest.hexdigest()[:12]}"


@cache
def _imports_of(source: Path) -> set[Path]:
    """Return the files of the wekabridge modules that a file imports from."""
    names = _IMPORT.findall(_content_of(source).decode())
    paths = (_KERNELS.parents[1].joinpath(*name.split(".")).with_suffix(".py") for name in names)
    return {path for path in paths if path.is_file()}


@cache
def _content_of(source: Path) -> bytes:
    return source.read_bytes()
