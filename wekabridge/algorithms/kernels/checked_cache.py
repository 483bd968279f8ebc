"""A check on what Numba reads from its cache, so that a damaged file is compiled again and never run."""

import hashlib
import pickle
from contextlib import suppress
from typing import Any

from numba.core import config
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps


class CheckedCacheFile:
    """Stands before the cache files of one function. It stores each entry with its key and a checksum."""

    def __init__(self, files: Any) -> None:
        self._files = files

    def flush(self) -> None:
        self._files.flush()

    def save(self, key: Any, entry: Any) -> None:
        content = dumps((key, entry))
        with suppress(Exception):  # the code is compiled and runs, even if the cache cannot be mended
            self._files.save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        """The entry, or None if there is no sound one."""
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


class CheckedCache(FunctionCache):
    """Numba has no public way to do this. If it ever keeps its files elsewhere, they go unchecked."""

    def __init__(self, function: Any, folder: str) -> None:
        own, config.CACHE_DIR = config.CACHE_DIR, folder  # type: ignore[attr-defined]
        try:
            super().__init__(function)
        finally:
            config.CACHE_DIR = own  # type: ignore[attr-defined]
        self._cache_file: Any = CheckedCacheFile(self._cache_file)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Machine code needs only Numba's runtime. Numba itself would first import all that its compiler knows."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)
