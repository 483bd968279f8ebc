"""Compare the native filters and selections with real WEKA's: `check_filters.py CORPUS [filters|selections]...`.

Each data set is tried as it is, and again with fractional weights. Every other one then has some unknown classes too.
"""

import sys
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np

from wekabridge import read_arff
from wekabridge.data.encoded import Encoded
from wekabridge.learners.selection import METHODS

from support.corpus_sets import CLASSIFICATION_SETS, REGRESSION_SETS, data_sets
from support.native import FILTERS, filter_difference, selection_difference


def roughened(data: Encoded, unknown: float) -> Encoded:
    """With fractional weights, and a class that is unknown in this share of the rows."""
    random, values = np.random.default_rng(0), data.dense().copy()
    values[random.random(len(values)) < unknown, data.class_index] = np.nan
    return replace(data, values=values, sparse_rows=None, weights=random.choice([0.3, 1, 1.7], len(values)))


def main(corpus: Path, parts: list[str]) -> int:
    sets = {path.stem: read_arff(path).encode() for path in data_sets(corpus, CLASSIFICATION_SETS + REGRESSION_SETS)}
    sets |= {f"{name}, weighted": roughened(data, 0.05 * (at % 2)) for at, (name, data) in enumerate(sets.items())}
    checks = {"filters": (filter_difference, FILTERS), "selections": (selection_difference, list(METHODS))}
    failures = 0
    for difference, texts in (checks[part] for part in parts or checks):
        for text in texts:
            found = {name: words for name, data in sets.items() if (words := difference(data, text))}
            print(f"{text}: {len(sets) - len(found)} of {len(sets)} equal.", flush=True)
            for name in list(found)[:6]:
                print(f"  {name}: {found[name]}")
            failures += len(found)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
