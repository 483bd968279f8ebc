"""The one worker that all calls share, and the environment that it runs in."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from wekabridge.errors import SetupError
from wekabridge.files import cache_folder
from wekabridge.jvm.class_archive import archive_flags, make_archive
from wekabridge.jvm.flags import java_flags, layout_flags, users_flags
from wekabridge.jvm.installed_java import find_java, plain_environment
from wekabridge.jvm.process import Stalled, Worker

JAVA_SETUP = "wekabridge.jvm.java.machine:start"
_QUICK_COMPILER_ONLY = "-XX:TieredStopAtLevel=1"


def java_program() -> Path:
    return find_java().program


def java_environment(*flags: str) -> dict[str, str]:
    java = find_java()
    return plain_environment() | {
        "JAVA_HOME": str(java.home),
        # The wrapper takes no JVM flags, but the JVM reads this variable.
        "JAVA_TOOL_OPTIONS": java_flags(*layout_flags(java.version), *archive_flags(java), *flags),
        "WEKA_HOME": str(cache_folder() / "weka-home"),
        "OPENBLAS_NUM_THREADS": "1",
    }


class _QuickStart:
    """Java's quick compiler alone ends a short job a third sooner, but can take twice as long over a long one.

    So a command on small data starts the worker that way. Work that proves long goes on in a normal JVM, and keeps the
    answers that it has.
    """

    MAX_DATA_BYTES = 2**18
    ALLOWANCE_SECONDS = 8.0
    PATIENCE_SECONDS = 1.5
    """The longest wait for one answer, and so the most work that the change of JVM can lose."""
    seconds_left = 0.0

    def flags(self) -> list[str]:
        return [_QUICK_COMPILER_ONLY] if self.seconds_left > 0 else []

    def answers(self, task: str, *arguments: Any, timeout: float | None, since: float) -> Iterator[Any]:
        """The answers of a task. They end early, with no error, if the quick JVM is given up."""
        function = f"wekabridge.jvm.java.{task}"
        if self.seconds_left <= 0:
            yield from worker.stream(function, *arguments, timeout=timeout, since=since)
            return
        worker.connect()
        start = time.monotonic()
        try:
            found = worker.stream(function, *arguments, timeout=timeout, patience=self.PATIENCE_SECONDS, since=since)
            with closing(found):
                for answer in found:
                    yield answer
                    if time.monotonic() - start > self.seconds_left:
                        break
        except Stalled:
            self.seconds_left = 0
        finally:
            self.seconds_left -= time.monotonic() - start
            if self.seconds_left <= 0:
                worker.stop()


def _rehearse(flag: str) -> None:
    rehearsing = Worker(lambda: java_environment(flag, _QUICK_COMPILER_ONLY), JAVA_SETUP)
    try:
        rehearsing.call("wekabridge.jvm.java.rehearsal:rehearse_usual_learners")
    finally:
        rehearsing.stop()


def _shared_environment() -> dict[str, str]:
    make_archive(find_java(), _rehearse)
    return java_environment(*_quick.flags())


_quick = _QuickStart()
worker = Worker(_shared_environment, "wekabridge.jvm.java.rehearsal:start_warm")


def start_early(data_bytes: int = 0) -> None:
    """Let the JVM start while this process still loads its libraries. Any fault shows on the first call."""
    if not users_flags() and data_bytes <= _quick.MAX_DATA_BYTES:
        _quick.seconds_left = _quick.ALLOWANCE_SECONDS
    with suppress(SetupError):
        worker.start()


def _start_of_work() -> float:
    """A time limit begins once the worker is ready, and goes on if the work moves to another JVM."""
    worker.connect()
    return time.monotonic()


def call(task: str, *arguments: Any, timeout: float | None = None) -> Any:
    """Run a function of the package `wekabridge.jvm.java`, named `module:function`, in the worker."""
    answers: list[Any] = []
    since = _start_of_work()
    while not answers:  # the quick JVM may be given up before it answers
        answers = list(_quick.answers(task, *arguments, timeout=timeout, since=since))
    return answers[0]


def each(task: str, items: Sequence[Any], *arguments: Any, timeout: float | None = None) -> Iterator[tuple[int, Any]]:
    """Run a generator that takes `{position: item}` and yields `(position, result)` for each, in any order."""
    left, since = dict(enumerate(items)), _start_of_work()
    while left:
        for position, result in _quick.answers(task, left, *arguments, timeout=timeout, since=since):
            del left[position]
            yield position, result
