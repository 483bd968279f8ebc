"""`read` against importing pandas, and `replicate` against WEKA's command line."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import WEKABRIDGE, medians, processes, target
from support.weka_command import weka_command


def run(corpus: Path) -> Iterator[bool]:
    output, data = corpus / "weka_outputs/j48-soybean-cv10.txt", corpus / "datasets/weka/soybean.arff"
    read, pandas = processes([*WEKABRIDGE, "read", output]), processes([sys.executable, "-c", "import pandas"])
    yield target("read, against importing pandas", *medians(read, pandas, rounds=9), at_most=2)
    ours = processes([*WEKABRIDGE, "replicate", output, "--data", data])
    weka = processes(weka_command("weka.classifiers.trees.J48", "-t", data))
    libraries = processes([sys.executable, "-c", "import typer, pandas"])
    taken, theirs, floor = medians(ours, weka, libraries, rounds=9)
    yield target("replicate J48 on soybean", taken, theirs, at_most=1.5)
    print(f"The floor, a Python that only imports Typer and pandas: {floor / theirs:.2f} x")
