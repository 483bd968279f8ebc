"""Regression beside WEKA's command line."""

import re
from collections.abc import Sequence
from pathlib import Path

from wekabridge.experiment.results import Result
from wekabridge.jvm import runtime
from wekabridge.jvm.release import Scheme, find_release
from wekabridge.report.scores import figure

LEARNERS = ("LinearRegression", "M5P", "REPTree", "IBk", "SMOreg", "RandomForest")


TITLES = {
    "correlation": "Correlation coefficient",
    "mae": "Mean absolute error",
    "rmse": "Root mean squared error",
    "rae": "Relative absolute error",
    "rrse": "Root relative squared error",
    "total": "Total Number of Instances",
}


def printed_by_weka(path: Path, learner: str, arguments: Sequence[object] = (), release: str | None = None) -> str:
    """What `java CLASS -t PATH -v -o` prints. The command line's own method runs in the worker, to save a JVM."""
    words = ["-t", str(path), "-v", "-o", *map(str, arguments)]
    return runtime.worker.call(_evaluate, find_release(release).scheme(learner), words)


def _evaluate(scheme: Scheme, words: list[str]) -> str:
    from jpype import JArray, JString

    from wekabridge.jvm.java.machine import using

    with using(scheme.classpath) as weka:
        options = JArray(JString)([*words, *scheme.options])
        return str(weka["weka.classifiers.Evaluation"].evaluateModel(weka[scheme.class_name](), options))


def differences(printed: str, result: Result) -> list[str]:
    if result.error:
        return [result.error]
    found = []
    for measure, title in TITLES.items():
        theirs = re.findall(rf"^{title}\s+(\S+)", printed, re.MULTILINE)[-1]
        ours = figure(measure, result.value(measure), result.weka_version)
        if float(ours) != float(theirs):
            found.append(f"{measure} is {ours}, not {theirs}")
    return found
