"""`replicate` on a table of five learners, against the five WEKA command lines that give its figures."""

import os
import re
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import WEKABRIDGE, medians, processes, target
from support.weka_command import run_weka, weka_command

LEARNERS = ("trees.J48", "bayes.NaiveBayes", "lazy.IBk", "functions.Logistic", "functions.SMO")


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def counting_cpu(work: Callable[[], None], taken: list[float]) -> Callable[[], None]:
    def counted() -> None:
        before = cpu_seconds()
        work()
        taken.append(cpu_seconds() - before)

    return counted


def run(corpus: Path) -> Iterator[bool]:
    data = corpus / "datasets/weka/diabetes.arff"
    commands = {name.partition(".")[2]: (f"weka.classifiers.{name}", "-t", data) for name in LEARNERS}
    rows = ["Classifier,Accuracy"]
    for name, command in commands.items():
        rows.append(name + "," + re.findall(r"Correctly Classified Instances +\d+ +(\S+)", run_weka(*command))[-1])
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        table.write_text("\n".join(rows), encoding="utf-8")
        ours = processes([*WEKABRIDGE, "replicate", table, "--data", data])  # fails unless all is replicated
        weka = processes(*(weka_command(*command) for command in commands.values()))
        cpu: tuple[list[float], list[float]] = ([], [])
        seconds = medians(counting_cpu(ours, cpu[0]), counting_cpu(weka, cpu[1]), rounds=3)
    yield target("replicate a table of five learners", *seconds, at_most=1)
    yield target("The same in CPU time", *map(statistics.median, cpu), at_most=1)
