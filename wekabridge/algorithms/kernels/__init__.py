"""The compiled loops that the native learners share. Only these need Numba."""

import logging
from functools import cache
from importlib.util import find_spec

from wekabridge.utils.extras import missing_extra

if find_spec("numba") is None:
    raise missing_extra("This native learner", "native")


@cache
def announce_compiling() -> None:
    """Tell the user, once in a process, why a learner is slow to start."""
    logging.getLogger("wekabridge").warning(
        "Compiling a native learner. This takes some seconds, once for each learner."
    )
