"""A frame on its way into WEKA, against python-weka-wrapper3's own conversion."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from wekabridge import WekaClassifier
from wekabridge.jvm import runtime

from benchmarks import medians, target


def _numbers() -> np.ndarray:
    return np.random.default_rng(1).normal(size=(50_000, 20))


def through_the_wrapper() -> int:
    from weka.core.dataset import create_instances_from_matrices

    return int(create_instances_from_matrices(_numbers()).num_instances)


def run(corpus: Path) -> Iterator[bool]:
    X = pd.DataFrame(_numbers()).add_prefix("x")
    ours = partial(WekaClassifier("ZeroR").fit, X, X["x0"] > 0)
    theirs = partial(runtime.worker.call, through_the_wrapper)
    ours()
    yield target("a whole ZeroR fit on 50,000 x 20", *medians(ours, theirs, rounds=3), faster=12)
