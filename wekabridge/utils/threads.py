"""Counting cores, and waiting for threads. Waits go in short steps, since on Windows Ctrl-C does not end one."""

import os
from collections.abc import Callable, Iterator
from multiprocessing.pool import AsyncResult, ThreadPool
from queue import Empty, SimpleQueue
from typing import TypeVar

Value = TypeVar("Value")

_STEP_SECONDS = 0.1


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def awaited(pending: "AsyncResult[Value]") -> Value:
    while not pending.ready():
        pending.wait(_STEP_SECONDS)
    return pending.get()


def as_finished(pool: ThreadPool, work: Callable[[int], Value], count: int) -> Iterator[Value]:
    """Yield the work on each number below `count`, in the order in which it ends."""
    finished: SimpleQueue[int] = SimpleQueue()

    def work_and_tell(number: int) -> Value:
        try:
            return work(number)
        finally:
            finished.put(number)

    pending = {number: pool.apply_async(work_and_tell, (number,)) for number in range(count)}
    while pending:
        try:
            number = finished.get(timeout=_STEP_SECONDS)
        except Empty:
            continue
        yield awaited(pending.pop(number))
