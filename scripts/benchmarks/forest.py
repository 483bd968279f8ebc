"""The CPU seconds to train a forest on one thread: the native learner, warm WEKA and scikit-learn."""

import math
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from wekabridge import read_arff
from wekabridge.algorithms.trees.random_forest import ALGORITHM
from wekabridge.data.encoded import Encoded
from wekabridge.jvm import runtime
from wekabridge.jvm.release import find_release

from benchmarks import medians

SETS = (
    "car credit.g diabetes hypothyroid kr.vs.kp letter nursery segment soybean spambase cholesterol housing quake stock"
)
TREES = 100


def weka_seconds(classpath: object, path: Path, trees: int, rounds: int) -> float:
    """Runs in the JVM. The clock is that of the training thread, so Java's compiler and collector do not count."""
    from jpype import JClass

    from wekabridge.jvm.java.machine import using

    with using(classpath) as weka:
        data = weka["weka.core.Instances"](JClass("java.io.BufferedReader")(JClass("java.io.FileReader")(str(path))))
        data.setClassIndex(data.numAttributes() - 1)
        forest = weka["weka.classifiers.trees.RandomForest"]()
        forest.setNumIterations(trees)
        return medians(partial(forest.buildClassifier, data), rounds=rounds, clock=time.thread_time)[0]


def scikit_learn(data: Encoded) -> None:
    """With WEKA's criterion and number of attributes. Labels go in as codes, which is the quickest way."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    X = np.delete(data.dense(), data.class_index, axis=1)
    kind = partial(RandomForestClassifier, criterion="entropy") if data.header.labels else RandomForestRegressor
    kind(TREES, max_features=int(math.log2(X.shape[1])) + 1, random_state=1).fit(X, data.column(data.class_index))


def run(corpus: Path) -> Iterator[bool]:
    weka = partial(runtime.worker.call, weka_seconds, find_release().classpath(""))
    seconds = {}
    for name in SETS.split():
        path = min(corpus.glob(f"datasets/*/{name}.arff"))
        data = read_arff(path).encode()
        ALGORITHM.train(data, ALGORITHM.settings("-I 1"))
        rounds = 1 if weka(path, TREES // 20, 5) > 0.025 else 3
        works = partial(ALGORITHM.train, data, ALGORITHM.settings(f"-I {TREES}")), partial(scikit_learn, data)
        seconds[name] = [*medians(*works, rounds=rounds, clock=time.thread_time), weka(path, TREES, rounds)]
    table = pd.DataFrame(seconds, index=["native", "scikit-learn", "WEKA"]).T
    speeds = table[["WEKA", "scikit-learn"]].div(table["native"], axis=0)
    print(table.join(speeds.add_prefix("times as fast as ")).round(2).to_string())
    for peer, least_mean in (("WEKA", 5), ("scikit-learn", 1)):
        mean, lowest = statistics.geometric_mean(speeds[peer]), speeds[peer].min()
        print(f"Against {peer}: geometric mean {mean:.1f} (at least {least_mean}), lowest {lowest:.1f} (at least 1)")
        yield mean >= least_mean and lowest >= 1
