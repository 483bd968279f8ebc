"""`compare` with J48 on a million synthetic rows, against the memory of WEKA's command line."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from wekabridge import write_arff

from benchmarks import WEKABRIDGE, peak_memory, target
from support.weka_command import weka_command


def run(corpus: Path) -> Iterator[bool]:
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.integers(100, size=(1_000_000, 10))).add_prefix("x")
    is_high = (frame["x0"] + frame["x1"] > 100) ^ (frame["x2"] > 70) ^ (random.random(len(frame)) < 0.02)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.arff"
        write_arff(frame.assign(y=np.where(is_high, "high", "low")), path)
        ours = peak_memory([*WEKABRIDGE, "compare", path, "-m", "weka:J48"])
        theirs = peak_memory(weka_command("weka.classifiers.trees.J48", "-t", path, "-o", "-v"))
    yield target("peak memory of ten folds", ours, theirs, at_most=2, unit="MB")
