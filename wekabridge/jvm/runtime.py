"""The one worker that all calls share, and the environment that it runs in.

A command on small data starts Java with only its quick compiler. That ends a short job up to a third sooner, but can
take twice as long over a long one. So when work proves long, the worker is replaced by a normal one. That happens
only between two calls, so nothing is interrupted or run twice.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, TypeVar

from wekabridge.errors import SetupError
from wekabridge.jvm.installed_java import find_java, java_flags, layout_flags, plain_environment, users_flags
from wekabridge.jvm.process import P, Returned, Worker
from wekabridge.utils.files import cache_folder
from wekabridge.utils.threads import core_count

Item = TypeVar("Item")

JAVA_SETUP = "wekabridge.jvm.java.machine:start"
QUICK_SECONDS = 8.0
_SMALL_DATA_BYTES = 2**18
_QUICK_COMPILER_ONLY = "-XX:TieredStopAtLevel=1"

_quick_until: float | None = None
"""The `time.monotonic` at which the worker with the quick compiler is to be replaced. None for a normal worker."""


def java_program() -> Path:
    return find_java().program


def java_environment(*flags: str) -> dict[str, str]:
    """Return the environment variables of a worker whose JVM gets these further flags."""
    java = find_java()
    return plain_environment() | {
        "JAVA_HOME": str(java.home),
        # The wrapper takes no JVM flags, but the JVM reads this variable.
        "JAVA_TOOL_OPTIONS": java_flags(*layout_flags(java.version), *flags),
        "WEKA_HOME": str(cache_folder() / "weka-home"),
        "OPENBLAS_NUM_THREADS": "1",
    }


def _shared_environment() -> dict[str, str]:
    return java_environment() if _quick_until is None else java_environment(_QUICK_COMPILER_ONLY)


worker = Worker(_shared_environment, JAVA_SETUP)


def start_early(data_bytes: int = 0) -> None:
    """Let the JVM start while this process still loads its libraries. Any fault shows on the first call."""
    global _quick_until
    if worker.pid is None and not users_flags() and data_bytes <= _SMALL_DATA_BYTES:
        _quick_until = time.monotonic() + QUICK_SECONDS
    with suppress(SetupError):
        worker.start()


def _connect(expected_seconds: float = 0) -> None:
    """Wait for the worker. A quick one is first replaced if the next call would outlast its time."""
    global _quick_until
    if _quick_until is not None and time.monotonic() + expected_seconds > _quick_until:
        _quick_until = None
        worker.stop()
    worker.connect()


def call(function: Callable[P, Returned], *arguments: P.args, **keywords: P.kwargs) -> Returned:
    """Run a function of the package `jvm.java` in the worker."""
    return call_within(None, function, *arguments, **keywords)


def call_within(
    timeout: float | None, function: Callable[P, Returned], *arguments: P.args, **keywords: P.kwargs
) -> Returned:
    """Do as `call`, but raise `TimedOut` after so many seconds. The start of the worker does not count."""
    _connect()
    return worker.call_within(timeout, function, *arguments, **keywords)


def each(
    timeout: float | None,
    function: Callable[Concatenate[dict[int, Item], P], Iterator[tuple[int, Returned]]],
    items: Sequence[Item],
    *arguments: P.args,
    **keywords: P.kwargs,
) -> Iterator[tuple[int, Returned]]:
    """Run a generator that takes `{position: item}` and yields `(position, result)` for each item, in any order.

    A quick worker first gets only a few items, whose time tells whether it should get the others.
    """
    _connect()
    start, numbered = time.monotonic(), list(enumerate(items))
    count = len(items) if _quick_until is None else max(core_count(), 2)
    first, others = dict(numbered[:count]), dict(numbered[count:])
    yield from worker.stream(partial(function, first, *arguments, **keywords), timeout=timeout, since=start)
    if others:
        _connect((time.monotonic() - start) * len(others) / len(first))
        yield from worker.stream(partial(function, others, *arguments, **keywords), timeout=timeout, since=start)
