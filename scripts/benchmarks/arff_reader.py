"""`read_arff` on a synthetic dense file against liac-arff, WEKA's loader and bare pyarrow."""

import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import arff
import numpy as np
import pandas as pd
from pyarrow import csv

from wekabridge import read_arff
from wekabridge.jvm import runtime
from wekabridge.jvm.release import find_release

from benchmarks import medians, peak_memory, target

ROWS = 200_000


def synthetic(rows: int, *, untidy: bool = False) -> tuple[str, str]:
    """The header and the rows of a file with 20 numeric and 5 nominal attributes."""
    random = np.random.default_rng(1)
    labels = ["'low tide'", "'high tide'", "'no tide'"] if untidy else ["low", "high", "none"]
    signal = random.normal(size=(rows, 20))
    frame = pd.DataFrame((100 * signal).round(4)).add_prefix("x")
    for column in range(5):
        frame[f"n{column}"] = np.array(labels)[np.digitize(signal[:, column], [-0.5, 0.5])]
    kinds = ["numeric"] * 20 + ["{" + ",".join(labels) + "}"] * 5
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(frame, kinds, strict=True))
    lines = frame.to_csv(header=False, index=False).splitlines()
    if untidy:
        lines = [line.replace(",", ", ") + "\n% a comment" * (row % 100 == 0) for row, line in enumerate(lines)]
    return f"@relation synthetic\n{header}@data\n", "\n".join(lines) + "\n"


def load_in_weka(classpath: tuple[str, ...], path: str) -> int:
    from wekabridge.jvm.java.machine import using

    with using(classpath) as weka:
        return int(weka["weka.core.converters.ConverterUtils$DataSource"].read(path).numInstances())


def liac(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        arff.load(file)


def run(corpus: Path) -> Iterator[bool]:
    with tempfile.TemporaryDirectory() as folder:
        plain, bare, untidy, large = (Path(folder) / f"{name}.arff" for name in ("plain", "bare", "untidy", "large"))
        header, rows = synthetic(ROWS)
        texts = {
            plain: header + rows,
            bare: rows,
            untidy: "".join(synthetic(ROWS, untidy=True)),
            large: header + rows * 10,
        }
        for path, text in texts.items():
            path.write_bytes(text.encode())
        ours, tidied = partial(read_arff, plain), partial(read_arff, untidy)
        arrow = partial(csv.read_csv, bare, csv.ReadOptions(autogenerate_column_names=True))
        weka = partial(runtime.worker.call, load_in_weka, find_release().classpath(), str(plain))
        medians(weka, ours, rounds=3)
        print(f"The file has {plain.stat().st_size / 1e6:.0f} MB.")
        yield target("against WEKA's warm loader", *medians(ours, weka), faster=3)
        runtime.worker.stop()
        yield target("against bare pyarrow", *medians(ours, arrow, rounds=11), at_most=2)
        yield target("against liac-arff", *medians(ours, partial(liac, plain)), faster=12)
        yield target(
            "quotes, spaces and comments, against liac-arff", *medians(tidied, partial(liac, untidy)), faster=8
        )
        yield target("ten times the rows, against once", *medians(partial(read_arff, large), ours), at_most=12)
        cpu = medians(partial(read_arff, large), ours, clock=lambda: os.times().user)
        print(f"The same in CPU time, without the system's for fresh memory: {cpu[0] / cpu[1]:.1f} x")
        peak = peak_memory([sys.executable, "-c", "import sys, wekabridge; wekabridge.read_arff(sys.argv[1])", large])
        yield target("peak memory, against the file's size", peak, large.stat().st_size / 1e6, at_most=3, unit="MB")
