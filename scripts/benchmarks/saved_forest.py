"""`predict` with a default RandomForest of letter on 100,000 rows, against WEKA's `-l -T -p 0`."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wekabridge import load_model, read_arff, write_arff

from benchmarks import WEKABRIDGE, medians, peak_memory, processes, target
from support.weka_command import run_weka, weka_command

_FOREST = "weka.classifiers.trees.RandomForest"


def _processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(corpus: Path) -> Iterator[bool]:
    letter = corpus / "datasets/uci/letter.arff"
    with tempfile.TemporaryDirectory() as folder:
        saved, stored, rows, out = (Path(folder) / name for name in ("f.model", "f.json", "rows.arff", "out.csv"))
        run_weka(_FOREST, "-t", letter, "-no-cv", "-v", "-o", "-d", saved)
        load_model(saved).save(stored)
        data = read_arff(letter)
        write_arff(data.take(np.arange(100_000) % len(data)), rows)

        def predict(model: Path, table: Path = rows) -> list[object]:
            return [*WEKABRIDGE, "predict", model, table, "--out", out, "--overwrite"]

        commands = weka_command(_FOREST, "-l", saved, "-T", rows, "-p", 0), predict(saved), predict(stored)
        for what, clock in (("time", {}), ("processor time", {"clock": _processor_seconds})):
            weka, from_saved, from_stored = medians(*map(processes, commands), rounds=3, **clock)
            yield target(f"{what} from the .model", from_saved, weka, at_most=0.5)
            yield target(f"{what} from the JSON", from_stored, weka, at_most=0.5)
        few, many = peak_memory(predict(stored, letter)), peak_memory(predict(stored))
    print(f"peak memory from the JSON: {few:.0f} MB for 20,000 rows, {many:.0f} MB for 100,000")
