"""The CPU time and the peak memory of a command or a call, on Linux."""

import ctypes
import gc
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil
from weka_command import weka_environment

Work = tuple[object, ...] | Callable[[], object]
"""The words of a command, or a call in this process."""

_LEAST_SECONDS = 0.05
"""A quicker call is repeated, since the clock of the JVM's process ticks in hundredths of a second."""
_LEAST_MEGABYTES = 5
"""Less than this cannot be told from what the allocators keep in hand, and counts as this much."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str = ""


@cache
def command_cost(words: tuple[object, ...]) -> Cost:
    """Of a command and its children together. Many doors have the same peer, so each command runs once."""
    seconds, peak = {}, 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+") as errors:
        command = psutil.Popen(list(map(str, words)), stdout=out, stderr=errors, env=weka_environment())
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [command, *command.children(recursive=True)]
                seconds |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.02)
        out.seek(0)
        errors.seek(0)
        printed, complaints = out.read(), errors.read()
    if command.returncode or "Exception" in complaints:
        raise subprocess.SubprocessError(f"{' '.join(map(str, words))} failed: {(printed + complaints)[-2000:]}")
    return Cost(sum(seconds.values()), peak / 1e6, printed)


def call_cost(call: Callable[[], object]) -> Cost:
    """The time of this process and its JVM together, and the memory that the call adds to this process."""

    def clock() -> float:
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)

    children, rounds = psutil.Process().children(recursive=True), 0
    gc.collect()
    gc.freeze()  # or some call would pay for a search through all the inputs
    ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse freed memory unseen
    Path("/proc/self/clear_refs").write_text("5")  # Linux then counts the peak anew
    before, start, began = _peak_megabytes(), clock(), time.perf_counter()
    while not rounds or time.perf_counter() - began < _LEAST_SECONDS:
        call()
        rounds += 1
    return Cost((clock() - start) / rounds, max(_peak_megabytes() - before, _LEAST_MEGABYTES))


def _peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
