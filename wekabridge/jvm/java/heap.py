"""Keeping the heap near what is in use.

The parallel collector is the fastest for this work, but it leaves old garbage until the heap reaches its limit, a
quarter of the machine's memory.
"""

import threading
import time

from jpype import JClass

_GROWTH = 1.4
_SLACK_BYTES = 2**24
_POLL_SECONDS = 0.2
_MAX_SHARE_OF_TIME = 0.04


def keep_small(young_bytes: int) -> None:
    """From now on, collect whenever the old generation has outgrown what the last collection left."""
    threading.Thread(target=_watch, args=[young_bytes + _SLACK_BYTES], daemon=True).start()


def _watch(allowance: int) -> None:
    runtime, alive = JClass("java.lang.Runtime").getRuntime(), 0
    while True:
        time.sleep(_POLL_SECONDS)
        if runtime.totalMemory() - runtime.freeMemory() > _GROWTH * alive + allowance:
            start = time.monotonic()
            runtime.gc()
            alive = runtime.totalMemory() - runtime.freeMemory()
            time.sleep((time.monotonic() - start) / _MAX_SHARE_OF_TIME)
