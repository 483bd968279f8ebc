"""Keeping the heap near what is in use.

The parallel collector is the fastest for this work, but it leaves old garbage until the heap reaches its limit, a
quarter of the machine's memory.
"""

import threading
import time

from jpype import JClass

_GROWTH = 1.4
_SLACK_BYTES = 2**24
_POLL_SECONDS = 0.5
_BYTES_PER_SECOND = 2**25
"""A collection takes time in step with what is alive. Resting at this rate keeps that to a few percent."""


def keep_small() -> None:
    """From now on, collect whenever the old generation has outgrown what the last collection left."""
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    time.sleep(2)  # a short command never pays for this
    pools = JClass("java.lang.management.ManagementFactory").getMemoryPoolMXBeans()
    old, alive = next(pool for pool in pools if "Old" in str(pool.getName())), 0
    while True:
        if old.getUsage().getUsed() > _GROWTH * alive + _SLACK_BYTES:
            JClass("java.lang.System").gc()
            alive = old.getUsage().getUsed()
            time.sleep(alive / _BYTES_PER_SECOND)
        time.sleep(_POLL_SECONDS)
