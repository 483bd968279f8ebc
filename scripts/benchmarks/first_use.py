"""The whole `compare` command of native learners with an empty cache, which compiles them."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from wekabridge.algorithms.registry import algorithms
from wekabridge.learners.lookup import TREES

from benchmarks import WEKABRIDGE, medians

ALONE = (*TREES, "RandomForest", "REPTree")
"""The other learners have less to compile, or wrap one of these."""
OPTIONS = {"CostSensitiveClassifier": ' -cost-matrix "[0 1; 2 0]"'}
DATA = {"classification": "weather.nominal", "regression": "cpu"}


def seconds_of(corpus: Path, cache: str, names: Iterable[str], data: str = DATA["classification"]) -> float:
    learners = [word for name in names for word in ("-m", f"native:{name}{OPTIONS.get(name, '')}")]
    command = [*WEKABRIDGE, "compare", str(corpus / f"datasets/weka/{data}.arff"), *learners]
    environment = {**os.environ, "WEKABRIDGE_CACHE": cache}
    return medians(partial(subprocess.run, command, env=environment, capture_output=True, check=True), rounds=1)[0]


def is_within(what: str, seconds: float, limit: float) -> bool:
    print(f"{what}: {seconds:.1f} s (at most {limit}){'' if seconds <= limit else ' MISSED'}", flush=True)
    return seconds <= limit


def run(corpus: Path) -> Iterator[bool]:
    for name in ALONE:
        with tempfile.TemporaryDirectory() as cache:
            yield is_within(name, seconds_of(corpus, cache, [name]), 10)
    with tempfile.TemporaryDirectory() as cache:
        trees = seconds_of(corpus, cache, TREES)
        yield is_within("The five trees in one command", trees, 30)
        others, rest = (
            [algorithm for algorithm in algorithms() if algorithm.fit and algorithm.name not in TREES],
            0.0,
        )
        for task, data in DATA.items():
            rest += seconds_of(
                corpus,
                cache,
                [algorithm.name for algorithm in others if algorithm.tasks[0] == task],
                data,
            )
        rest += seconds_of(corpus, cache, ["NaiveBayes", "OneR"], "weather.numeric")  # only numbers need their loops
        print(f"With the other {len(others)} native learners after them: {trees + rest:.1f} s")
