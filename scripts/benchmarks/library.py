"""Benchmarks inside one Python process, as in a notebook: the libraries are loaded and WEKA's JVM is warm."""

import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import arff
import numpy as np
import pandas as pd
import psutil
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from wekabridge import compare, read_arff
from wekabridge.algorithms.equivalents.encoding import Indicators
from wekabridge.algorithms.registry import algorithms
from wekabridge.evaluation.predictions import agreement
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filter_schemes, filtered
from wekabridge.experiment.predicting import Limits, predict
from wekabridge.experiment.problem import Problem
from wekabridge.jvm import runtime
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import TREES, find_learner

from benchmarks import UCI_SETS, Job, median_seconds, report_speedup, seconds
from support.corpus_sets import data_sets, with_costs

# WEKA's NBTree takes many minutes on these, so it gets smaller sets in their place.
NB_TREE_REPLACEMENTS = {
    "hypothyroid": "breast.w",
    "kr.vs.kp": "vote",
    "letter": "glass",
    "soybean": "heart.c",
    "spambase": "credit.a",
}
ID3_FILTERS = ["ReplaceMissingValues", "supervised.attribute.Discretize"]
SECONDS_PER_TREE = 0.7
"""WEKA gets about this long for the rounds of one tree on one data set."""

SETS_BY_TASK = {"classification": ["credit.g", "segment", "hypothyroid"], "regression": ["autompg", "housing", "quake"]}
# OneR refuses hypothyroid, in which one attribute has no value.
SETS_BY_LEARNER = {"MultilayerPerceptron": ["iris", "diabetes"], "OneR": ["credit.g", "segment"]}
OPTIONS = {"CostSensitiveClassifier": '-cost-matrix "COSTS" -W J48'}
CPU_SECONDS_PER_ROUND = 0.15

EXAMPLE_SETS = "contact-lenses credit-g diabetes glass iris labor segment-challenge soybean vote weather.nominal"


def synthetic_arff(rows: int) -> str:
    """Return the text of a file with 20 numeric and 5 nominal attributes."""
    numbers = np.random.default_rng(1).normal(size=(rows, 20))
    frame = pd.DataFrame((100 * numbers).round(4)).add_prefix("x")
    header = ["@relation synthetic", *(f"@attribute {name} numeric" for name in frame)]
    labels = np.array(["low", "high", "none"])
    for column in range(5):
        frame[f"n{column}"] = labels[np.digitize(numbers[:, column], [-0.5, 0.5])]
        header.append(f"@attribute n{column} {{low,high,none}}")
    return "\n".join([*header, "@data", frame.to_csv(header=False, index=False, lineterminator="\n")])


def read_with_liac_arff(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        arff.load(file)


def arff_reader(corpus: Path) -> Iterator[bool]:
    """Time `read_arff` on a synthetic file against liac-arff."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "synthetic.arff")
        path.write_bytes(synthetic_arff(200_000).encode())
        ours, theirs = median_seconds(partial(read_arff, path), partial(read_with_liac_arff, path), rounds=5)
    yield report_speedup("200,000 rows, against liac-arff", theirs / ours, at_least=12)


def cross_validation_jobs(problem: Problem, scheme: str, folds: int = 10) -> tuple[Job, Job]:
    """Return jobs that train and test the native learner and WEKA's on the first `folds` folds, on one thread.

    They take the step that `compare` takes for each learner. `compare` itself cannot stop after a few folds.
    """
    shortened, release = replace(problem, splits=problem.splits[:folds]), find_release()
    native = partial(predict, shortened, find_learner(f"native:{scheme}", release), Limits(1))
    weka = partial(predict, shortened, find_learner(f"weka:{scheme}", release), Limits(1))
    return native, weka


def tree_problems(corpus: Path, tree: str) -> Iterator[tuple[str, Problem]]:
    """Yield the name and the ten folds of each data set on which a tree is timed."""
    names = list(UCI_SETS)
    if tree == "NBTree":
        names = [NB_TREE_REPLACEMENTS.get(name, name) for name in names]
    for name in names:
        data = read_arff(corpus / f"datasets/uci/{name}.arff")
        if tree == "Id3":
            data = filtered(data, None, filter_schemes(ID3_FILTERS, find_release()))[0]
        yield name, Problem.load(data, Resampling())


def warm_up(problem: Problem, tree: str) -> None:
    """Run both learners until WEKA's has had two seconds, so that Numba and Java have compiled them."""
    native, weka = cross_validation_jobs(problem, tree)
    weka_seconds = 0.0
    while weka_seconds < 2:
        native()
        weka_seconds += seconds(weka)


def tree_speedup(problem: Problem, tree: str) -> float:
    """Return WEKA's time over the native tree's, on as many folds and rounds as fit in `SECONDS_PER_TREE`."""
    ours, theirs = median_seconds(*cross_validation_jobs(problem, tree, folds=1), rounds=1)
    if theirs < SECONDS_PER_TREE:
        jobs = cross_validation_jobs(problem, tree, folds=min(int(SECONDS_PER_TREE / theirs), 10))
        _, one_round = median_seconds(*jobs, rounds=1)
        ours, theirs = median_seconds(*jobs, rounds=min(math.ceil(SECONDS_PER_TREE / one_round), 15))
    return theirs / ours


def native_trees(corpus: Path) -> Iterator[bool]:
    """Time each of the five native trees against WEKA's, on ten data sets."""
    speedups = {}
    for tree in TREES:
        for position, (name, problem) in enumerate(tree_problems(corpus, tree)):
            if position < 2:
                warm_up(problem, tree)
            speedups[tree, name] = tree_speedup(problem, tree)
        runtime.worker.stop()
    table = pd.Series(speedups).unstack(0)[list(TREES)]
    means = [geometric_mean(table[tree].dropna()) for tree in TREES]
    table.loc["geometric mean"] = means
    print(f"Times as fast as WEKA:\n{table.round(1).to_string(na_rep='')}")
    yield report_speedup("Geometric mean of all", geometric_mean(speedups.values()), at_least=5)
    yield report_speedup("Lowest mean of a tree", min(means), at_least=3)
    yield report_speedup("Lowest on any data set", min(speedups.values()), at_least=1)


def cpu_seconds() -> float:
    """Return the CPU time so far of this process and of WEKA's worker."""
    children = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    return time.process_time() + sum(times.user + times.system for times in children)


def mean_cpu_seconds(job: Job) -> float:
    """Return the mean CPU time of a job over one round, which repeats it for `CPU_SECONDS_PER_ROUND`."""
    start, runs = cpu_seconds(), 0
    while runs == 0 or cpu_seconds() - start < CPU_SECONDS_PER_ROUND:
        job()
        runs += 1
    return (cpu_seconds() - start) / runs


def warm_cpu_seconds(job: Job) -> float:
    """Return a job's CPU time in its best round. Java compiles as it goes, so rounds go on until two gain little."""
    rounds = [mean_cpu_seconds(job) for _ in range(3)]
    while min(rounds[-2:]) < 0.9 * min(rounds[:-2]):
        rounds.append(mean_cpu_seconds(job))
    return min(rounds)


def learner_speedup(path: Path, name: str) -> float:
    """Return WEKA's CPU time for ten folds over the native learner's."""
    scheme = with_costs(f"{name} {OPTIONS.get(name, '')}", path)
    native, weka = cross_validation_jobs(Problem.load(read_arff(path), Resampling()), scheme)
    ours, theirs = warm_cpu_seconds(native), warm_cpu_seconds(weka)
    return theirs / ours


def native_learners(corpus: Path) -> Iterator[bool]:
    """Time each native learner against WEKA's, except the five trees and the forest, which have their benchmarks."""
    for algorithm in algorithms():
        if not algorithm.fit or algorithm.name in (*TREES, "RandomForest"):
            continue
        names = SETS_BY_LEARNER.get(algorithm.name, SETS_BY_TASK[algorithm.tasks[0]])
        for path in data_sets(corpus, names):
            yield report_speedup(f"{algorithm.name} on {path.stem}", learner_speedup(path, algorithm.name), at_least=1)


def agreement_with_weka(path: Path) -> dict[str, float]:
    """Return the share of rows that get WEKA's label, for each scikit-learn equivalent and for two plain trees."""
    comparison = compare(path)
    shares = dict(comparison.agreement["agreement"])
    for tree, criterion in (("J48", "entropy"), ("SimpleCart", "gini")):
        plain = make_pipeline(Indicators(), DecisionTreeClassifier(criterion=criterion, min_samples_leaf=2))
        (result,) = compare(path, [plain]).results
        shares[f"plain {criterion}"] = agreement(result.predictions, comparison[f"weka:{tree}"].predictions)
    return shares


def agreement_of_equivalents(corpus: Path) -> Iterator[bool]:
    """Measure how often the scikit-learn equivalents give WEKA's label. The target is to beat a plain tree."""
    shares = {name: agreement_with_weka(corpus / f"datasets/weka/{name}.arff") for name in EXAMPLE_SETS.split()}
    table = pd.DataFrame(shares).T
    means = table.mean()
    table.loc["mean"] = means
    print((100 * table).round(1).to_string())
    yield means["sklearn:J48"] > means["plain entropy"]
    yield means["sklearn:SimpleCart"] > means["plain gini"]
