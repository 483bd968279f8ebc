"""What the benchmarks share: their data sets, timing in turns, and printing a figure beside its target."""

import statistics
import time
from collections.abc import Callable

UCI_SETS = (
    "car",
    "credit.g",
    "diabetes",
    "hypothyroid",
    "kr.vs.kp",
    "letter",
    "nursery",
    "segment",
    "soybean",
    "spambase",
)

Job = Callable[[], object]


def seconds(job: Job) -> float:
    """Return the elapsed time of one run."""
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def median_seconds(*jobs: Job, rounds: int) -> list[float]:
    """Return the median elapsed time of each job. The jobs take turns, so that a busy machine slows all alike."""
    times_by_round = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*times_by_round, strict=True)]


def report(figure: str, is_met: bool) -> bool:
    """Print a figure, marked if it misses its target, and return `is_met`."""
    print(figure if is_met else f"{figure} MISSED", flush=True)
    return is_met


def report_share(what: str, ours: float, peer: float, *, at_most: float, unit: str = "s") -> bool:
    """Print our cost as a share of the peer's, and return whether it meets the target."""
    share = ours / peer
    figure = f"{what}: {ours:.3f} {unit} against {peer:.3f} {unit}, a share of {share:.2f} (at most {at_most})"
    return report(figure, share <= at_most)


def report_speedup(what: str, speedup: float, *, at_least: float) -> bool:
    """Print how many times as fast as the peer we are, and return whether that meets the target."""
    return report(f"{what}: {speedup:.1f} times as fast (at least {at_least})", speedup >= at_least)
