"""Which files a piece of work has read, so that its result is reused only while they are unchanged."""

import hashlib
import importlib
import os
import platform
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from types import ModuleType

_LIBRARIES = ("wekabridge", "python-weka-wrapper3", "scikit-learn", "numpy", "pandas", "scipy", "numba", "distributed")
_opened: ContextVar[set[str] | None] = ContextVar("opened", default=None)
_loaded: dict[str, str | None] = {}
"""The sum that each file had when this process took its code or settings from it."""


def digest(path: str | os.PathLike[str]) -> str | None:
    """Return the SHA-256 sum of a file, or None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def unrepeatable() -> str:
    """Return a random text that stands for an input that cannot be recognised later, so that nothing is reused."""
    return os.urandom(8).hex()


@contextmanager
def files_read() -> Iterator[set[str]]:
    """Yield a set that gains the path of each file that this thread opens for reading, or tries to."""
    _watch_opened_files()
    outer, paths = _opened.get(), set[str]()
    token = _opened.set(paths)
    try:
        yield paths
    finally:
        _opened.reset(token)
        if outer is not None:
            outer |= paths


@cache
def _watch_opened_files() -> None:
    """Add the audit hook, once. Python cannot remove one, so it does nothing outside `files_read`."""

    def note_opened(event: str, arguments: tuple) -> None:
        if event == "open" and (paths := _opened.get()) is not None:
            path, _, flags = arguments
            if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_TRUNC):
                paths.add(os.path.abspath(os.fsdecode(path)))

    sys.addaudithook(note_opened)


def is_users(path: str) -> bool:
    """Return whether a file is the user's own, and not part of Python, of an installed library or of the system."""
    is_installed = bool({"site-packages", "dist-packages", "__pycache__"} & set(Path(path).parts))
    return not is_installed and not path.startswith(_not_users())


@cache
def _not_users() -> tuple[str, ...]:
    folders = (
        Path(__file__).parents[1],  # wekabridge itself
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("scripts"),
        "/proc",
        "/sys",
        "/dev",
    )
    return tuple(f"{folder}{os.sep}" for folder in folders)


def users_modules() -> list[ModuleType]:
    """Return the loaded modules that are the user's own."""
    files = [(module, getattr(module, "__dict__", {}).get("__file__")) for module in list(sys.modules.values())]
    return [module for module, file in files if isinstance(file, str) and is_users(file) and os.path.isfile(file)]


def import_watched(name: str) -> ModuleType:
    """Import a module, and remember the files that were read for it. Python goes on using them after an edit."""
    with files_read() as paths:
        module = importlib.import_module(name)
    for path, found in sums_of(paths).items():
        _loaded.setdefault(path, found)
    return module


def sums_of(paths: Iterable[str]) -> dict[str, str | None]:
    """Return the sums of the user's files among `paths`, and of all the user's code that is loaded."""
    for path in {os.path.abspath(module.__file__ or "") for module in users_modules()} - _loaded.keys():
        _loaded[path] = digest(path)
    return {path: digest(path) for path in paths if is_users(path) and not os.path.isdir(path)} | _loaded


def are_unchanged(sums: Mapping[str, str | None]) -> bool:
    return all((_loaded[path] if path in _loaded else digest(path)) == found for path, found in sums.items())


def installed_libraries() -> str:
    """Return a sum over the names and versions of all installed libraries."""
    folders = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    names = sorted(name for folder in folders for name in os.listdir(folder) if name.endswith("-info"))
    return hashlib.sha256(" ".join(names).encode()).hexdigest()


@cache
def library_versions() -> dict[str, str | None]:
    versions: dict[str, str | None] = {"python": platform.python_version()}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            versions[name] = None
    return versions
