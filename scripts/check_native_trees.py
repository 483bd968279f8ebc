"""Compare the native trees with real WEKA: `check_native_trees.py CORPUS [pairs|options|others|labels]...`.

`pairs` are the rows of weka_cli_results.tsv, `options` is each option on ten data sets, `others` the remaining data.
`labels` is SimpleCart on 100 synthetic tables, which measures a limit that docs/convert.md states.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np
import pandas as pd

from wekabridge import WekabridgeError
from wekabridge.learners.lookup import TREES

from support.corpus_results import expected_rows
from support.native import OPTION_SETS, OPTIONS, difference


def label_table(seed: int) -> pd.DataFrame:
    """A small synthetic table with many labels and classes, on which SimpleCart orders labels by an eigenvector."""
    random = np.random.default_rng(seed)
    rows, size = int(random.integers(40, 400)), int(random.integers(3, 9))
    classes, columns = random.integers(size, size=rows), {}
    for name in "abc":
        count = int(random.integers(5, 13))
        codes = np.where(random.random(rows) < 0.4, classes % count, random.integers(count, size=rows))
        columns[name] = [f"v{code}" for code in codes]
    return pd.DataFrame(columns | {"class": [f"c{code}" for code in classes]})


def cases(corpus: Path, part: str) -> Iterator[tuple[Path | int, str]]:
    pairs = [(corpus / row["data"], row["tree"]) for row in expected_rows(corpus)]
    if part == "pairs":
        yield from pairs
    elif part == "options":
        for name in OPTION_SETS.split():
            yield from ((corpus / f"datasets/uci/{name}.arff", f"{t} {o}") for t in OPTIONS for o in OPTIONS[t])
    elif part == "labels":
        yield from ((seed, "SimpleCart") for seed in range(100))
    else:
        files = [*corpus.glob("datasets/*/*.arff"), *corpus.glob("weka_outputs/data/*.arff")]
        small = [path for path in sorted(files) if path.stat().st_size < 210_000]
        yield from ((path, tree) for path in small for tree in TREES if (path, tree) not in pairs)


def main(corpus: Path, parts: list[str]) -> int:
    failures = 0
    for part in parts or ["pairs", "options", "others"]:
        equal = count = 0
        for path, scheme in cases(corpus, part):
            try:
                found = difference(label_table(path) if isinstance(path, int) else path, scheme)
            except WekabridgeError:  # not a classification problem
                continue
            count, equal = count + 1, equal + (not found)
            if found:
                print(getattr(path, "name", path), scheme, found, flush=True)
        print(f"{part}: {equal} of {count} equal.", flush=True)
        failures += count - equal
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
