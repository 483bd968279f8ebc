"""Synthetic sparse data and texts: peak memory, and growth with ten times the attributes at the same filled cells.

Times are the processor's, summed over a command and its children. Each attribute has a line in the file and a column
in the frame, so the wide file is 1.7 times as large. Work on every cell would take ten times as long.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import WEKABRIDGE, peak_memory, target
from support.sparse_samples import sparse_arff, texts_arff

ROWS, FILLED, WIDTHS = 4000, 30, (2000, 20_000)
MOST_MEGABYTES = 600
WORKS = {
    "native:J48": "compare data.arff -m native:J48",
    "sklearn:NaiveBayes": "compare data.arff -m sklearn:NaiveBayes",
    "weka:NaiveBayesMultinomial": "compare data.arff -m weka:NaiveBayesMultinomial",
    "to Parquet": "convert data.arff data.parquet --overwrite",
    "from Parquet": "convert data.parquet back.arff --overwrite",
}


def run(corpus: Path) -> Iterator[bool]:
    with tempfile.TemporaryDirectory() as name:
        texts = Path(name) / "texts.arff"
        texts.write_text(texts_arff(8000, 40_000))
        words = ["--filter", "StringToWordVector -W 100000"]
        _, memory = _cost(["compare", texts, "-m", "weka:NaiveBayesMultinomial", *words])
        yield target("peak memory of 8,000 texts as words", memory, MOST_MEGABYTES, at_most=1, unit="MB")
        folders = [Path(name) / str(width) for width in WIDTHS]
        for folder, width in zip(folders, WIDTHS, strict=True):
            folder.mkdir()
            (folder / "data.arff").write_text(sparse_arff(ROWS, width, FILLED))
        _cost(_in(folders[0], WORKS["native:J48"]))  # it may have to compile
        for what, command in WORKS.items():
            (narrow_time, narrow_memory), (time, memory) = (_cost(_in(folder, command)) for folder in folders)
            yield target(f"{what}, time with ten times the attributes", time, narrow_time, at_most=3)
            yield target(f"{what}, memory with ten times the attributes", memory, narrow_memory, at_most=2, unit="MB")


def _in(folder: Path, command: str) -> list[object]:
    return [folder / word if word.endswith((".arff", ".parquet")) else word for word in command.split()]


def _cost(arguments: list[object]) -> tuple[float, float]:
    """The processor's seconds and the peak megabytes of a command."""
    before = os.times()
    memory = peak_memory([*WEKABRIDGE, *arguments])
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, memory
