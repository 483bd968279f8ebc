"""The compiled loops that the native learners share. Only these need Numba."""

from importlib.util import find_spec

from wekabridge.utils.extras import missing_extra

if find_spec("numba") is None:
    raise missing_extra("This native learner", "native")
