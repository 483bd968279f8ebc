"""Ten folds of each native learner against warm WEKA, in CPU seconds on one thread.

native_trees.py has the five trees, and forest.py the forest.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil

from wekabridge import read_arff
from wekabridge.algorithms.registry import algorithms
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.predicting import Limits, predict
from wekabridge.experiment.problem import Problem
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import TREES, find_learner

from support.corpus_sets import data_sets, with_costs

SETS = {"classification": ["credit.g", "segment", "hypothyroid"], "regression": ["autompg", "housing", "quake"]}
# OneR refuses hypothyroid, in which one attribute has no value.
OTHER_SETS = {"MultilayerPerceptron": ["iris", "diabetes"], "OneR": ["credit.g", "segment"]}
OPTIONS = {"CostSensitiveClassifier": '-cost-matrix "COSTS" -W J48'}
LEAST_SECONDS = 0.15


def cpu_seconds() -> float:
    """Of this process and of WEKA's worker."""
    times = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    return time.process_time() + sum(each.user + each.system for each in times)


def warm_seconds(work: Callable[[], object]) -> float:
    """A round repeats the work for a while. Java compiles as it goes, so rounds go on until two gain nothing."""
    rounds: list[float] = []
    while len(rounds) < 3 or min(rounds[-2:]) < 0.9 * min(rounds[:-2]):
        start, count = cpu_seconds(), 0
        while not count or cpu_seconds() - start < LEAST_SECONDS:
            work()
            count += 1
        rounds.append((cpu_seconds() - start) / count)
    return min(rounds)


def speed(path: Path, scheme: str) -> float:
    problem, release = Problem.load(read_arff(path), Resampling()), find_release()
    learners = [find_learner(f"{family}:{with_costs(scheme, path)}", release) for family in ("native", "weka")]
    ours, theirs = (warm_seconds(partial(predict, problem, learner, Limits(1))) for learner in learners)
    return theirs / ours


def run(corpus: Path, names: tuple[str, ...] = ()) -> Iterator[bool]:
    print("Times as fast as WEKA (at least 1):")
    for algorithm in algorithms():
        if (
            algorithm.fit
            and algorithm.name not in (*TREES, "RandomForest")
            and algorithm.name in (names or [algorithm.name])
        ):
            sets = OTHER_SETS.get(algorithm.name, SETS[algorithm.tasks[0]])
            scheme = f"{algorithm.name} {OPTIONS.get(algorithm.name, '')}"
            speeds = {path.stem: speed(path, scheme) for path in data_sets(corpus, sets)}
            each = ", ".join(f"{name} {ratio:.1f}" for name, ratio in speeds.items())
            mean, is_met = statistics.geometric_mean(speeds.values()), min(speeds.values()) >= 1
            print(f"{algorithm.name}: geometric mean {mean:.1f}; {each}{'' if is_met else ' MISSED'}", flush=True)
            yield is_met
