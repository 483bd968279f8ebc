"""Each module has `run(corpus)`, which prints its figures and yields whether each target is met."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil

from support.weka_command import weka_environment

WEKABRIDGE = [sys.executable, "-m", "wekabridge"]


def medians(
    *works: Callable[[], object], rounds: int = 5, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The median seconds of each piece of work. They take turns, so that a busy machine slows all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            start = clock()
            work()
            taken.append(clock() - start)
    return [statistics.median(taken) for taken in times]


def processes(*commands: Sequence[object]) -> Callable[[], None]:
    def work() -> None:
        for command in commands:
            subprocess.run(list(map(str, command)), check=True, capture_output=True, env=weka_environment())

    return work


def peak_memory(command: Sequence[object]) -> float:
    """The highest resident memory of a command and its children together, in MB."""
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=weka_environment()
    )
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return peak / 1e6


def target(what: str, ours: float, peer: float, *, at_most: float = 0, faster: float = 0, unit: str = "s") -> bool:
    """Print a ratio against its target: `ours` at most so many times `peer`, or so many times as fast."""
    met = ours <= at_most * peer if at_most else peer >= faster * ours
    ratio = (
        f"{ours / peer:.2f} x (at most {at_most})" if at_most else f"{peer / ours:.1f} x as fast (at least {faster})"
    )
    print(f"{what}: {ours:.3f} {unit} against {peer:.3f} {unit}, {ratio}{'' if met else ' MISSED'}", flush=True)
    return met
