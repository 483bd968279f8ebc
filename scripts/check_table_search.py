"""Measure how often `replicate` finds a table's hidden protocol, and how often it takes other figures for WEKA's.

    python scripts/check_table_search.py DATA... [--tables 200]

All tables share one cache of runs. The figures of the real tables come from `compare`, which does not use that cache.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

from wekabridge import compare
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.predicting import Limits
from wekabridge.experiment.runner import Runner
from wekabridge.legacy.published.reader import read_table
from wekabridge.replication.audit import Audit
from wekabridge.replication.clues import Request
from wekabridge.replication.tables.judging import judge_table
from wekabridge.replication.trials import Trials
from wekabridge.utils.rounding import fixed

SCHEMES = ("J48", "NaiveBayes", "OneR", "REPTree", "RandomTree", "PART", "IBk -K 3")
HIDDEN = [
    *(Resampling(seed=seed) for seed in (1, 2, 3, 5, 10, 0, 42, 123)),
    *(Resampling(folds=folds) for folds in (2, 3, 5, 20)),
    *(Resampling("split", percent=percent) for percent in (50, 60, 66, 70, 75, 80, 90)),
    Resampling(folds=5, seed=42),
    Resampling("split", seed=2),
    Resampling("train"),
    Resampling(repeats=10),
]
TRIALS = Trials(Runner(Limits(1)))
Figures = tuple[dict[str, float], Resampling | None]


@cache
def accuracy(data: str, scheme: str, way: Resampling) -> tuple[float, int]:
    """In percent, with the number of test rows. For repeats it is the mean of the folds."""
    mode = {"folds": {"folds": way.folds}, "split": {"split": way.percent}, "train": {"on_train": True}}[way.method]
    scores = compare(data, [f"weka:{scheme}"], seed=way.seed, repeats=way.repeats, **mode).results[0].scores
    share = scores.fold_mean("accuracy") if way.repeats > 1 else scores.pooled["accuracy"]
    return 100 * share, int(scores.pooled["total"])


def real(draw: random.Random, data: str, schemes: list[str]) -> Figures:
    way = draw.choice(HIDDEN)
    return {scheme: accuracy(data, scheme, way)[0] for scheme in schemes}, way


def invented(draw: random.Random, data: str, schemes: list[str]) -> Figures:
    """Each figure is a possible count of the rows, about two points from what ten folds give."""
    figures = {}
    for scheme in schemes:
        usual, rows = accuracy(data, scheme, Resampling())
        figures[scheme] = 100 * min(round(draw.gauss(usual, 2) * rows / 100), rows) / rows
    return figures, None


def unusual(draw: random.Random, data: str, schemes: list[str]) -> Figures:
    """Real figures of seeds that the search does not try. They lie as near to its own as figures can."""
    way = Resampling(seed=draw.randrange(1000, 1020))
    return {scheme: accuracy(data, scheme, way)[0] for scheme in schemes}, None


def audited(figures: dict[str, float], decimals: int, data: str) -> Audit:
    rows = [f"{scheme},{scheme},accuracy,{fixed(figure, decimals)}" for scheme, figure in figures.items()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "claims.csv")
        path.write_text("\n".join(["learner,scheme,measure,claimed", *rows]), encoding="utf-8")
        return judge_table(path, read_table(path), Request([data]), TRIALS)


def measured(make: Callable[[random.Random, str, list[str]], Figures], files: list[str], tables: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number in range(tables):
        draw, data = random.Random(number), files[number % len(files)]
        figures, hidden = make(draw, data, draw.sample(SCHEMES, draw.randint(4, 7)))
        audit = audited(figures, draw.choice([1, 2, 2, 4]), data)
        is_named = audit.protocol is not None and audit.protocol.resampling == hidden
        counts.update(audit.counts)
        counts.update(cells=len(figures), named=is_named)
        if is_named:
            counts.update(named_cells=audit.counts["replicated"])
        if hidden and not is_named:
            print(f"  {Path(data).name}, {len(figures)} learners, {hidden}: {audit.protocol}, chance {audit.chance}")
    print(f"{make.__name__}: {counts['replicated'] / counts['cells']:.2%} replicated; {dict(counts)}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--tables", type=int, default=200)
    arguments = parser.parse_args()
    made, made_up, _ = (measured(make, arguments.data, arguments.tables) for make in (real, invented, unusual))
    return int(made["named_cells"] < 0.95 * made["cells"] or made_up["replicated"] > 0.01 * made_up["cells"])


if __name__ == "__main__":
    sys.exit(main())
