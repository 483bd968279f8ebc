"""Ten folds of each native tree against warm WEKA, on one thread each."""

import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from wekabridge import read_arff
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filter_schemes, filtered
from wekabridge.experiment.predicting import Limits, predict
from wekabridge.experiment.problem import Problem
from wekabridge.jvm import runtime
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import TREES, find_learner

from benchmarks import medians

SETS = "car credit.g diabetes hypothyroid kr.vs.kp letter nursery segment soybean spambase"
# WEKA's NBTree takes many minutes on these, so it gets smaller sets in their place.
FOR_NB_TREE = {
    "hypothyroid": "breast.w",
    "kr.vs.kp": "vote",
    "letter": "glass",
    "soybean": "heart.c",
    "spambase": "credit.a",
}
FOR_ID3 = ["ReplaceMissingValues", "supervised.attribute.Discretize"]
SECONDS = 0.7
"""WEKA gets about this long for the rounds on one data set. Where ten folds would take longer, both get fewer."""


def speed(problem: Problem, tree: str, warm_up: float) -> float:
    """How many times as fast as WEKA the native tree is, after WEKA has trained it for `warm_up` seconds."""
    learners = [find_learner(f"{family}:{tree}", find_release()) for family in ("native", "weka")]

    def works(folds: int) -> list[Callable[[], object]]:
        return [partial(predict, replace(problem, splits=problem.splits[:folds]), each, Limits(1)) for each in learners]

    while warm_up > 0:
        warm_up -= medians(*works(10), rounds=1)[1]
    ours, theirs = medians(*works(1), rounds=1)
    if theirs < SECONDS:
        folds = min(int(SECONDS / theirs), 10)
        whole = medians(*works(folds), rounds=1)[1]
        ours, theirs = medians(*works(folds), rounds=min(math.ceil(SECONDS / whole), 15))
    return theirs / ours


def run(corpus: Path) -> Iterator[bool]:
    release, speeds = find_release(), {}
    for tree in TREES:
        for position, name in enumerate(SETS.split()):
            name = FOR_NB_TREE.get(name, name) if tree == "NBTree" else name
            data = read_arff(corpus / f"datasets/uci/{name}.arff")
            data = filtered(data, None, filter_schemes(FOR_ID3 if tree == "Id3" else [], release))[0]
            speeds[tree, name] = speed(Problem.load(data, Resampling()), tree, warm_up=2 if position < 2 else 0)
        runtime.worker.stop()
    table = pd.Series(speeds).unstack(0)[list(TREES)]
    means = table.loc["geometric mean"] = [statistics.geometric_mean(table[tree].dropna()) for tree in TREES]
    print(f"Times as fast as WEKA:\n{table.round(1).to_string(na_rep='')}")
    overall = statistics.geometric_mean(speeds.values())
    print(f"Geometric mean {overall:.1f} (at least 5), lowest mean of a tree {min(means):.1f} (at least 3)")
    print(f"Lowest on any data set {min(speeds.values()):.1f} (at least 1)")
    yield from (overall >= 5, min(means) >= 3, min(speeds.values()) >= 1)
