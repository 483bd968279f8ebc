"""How often generated ports give WEKA's prediction, on WEKA's ten folds: `check_ports.py CORPUS [SCHEME...]`.

The data sets are those of check_native_learners.py. `--sets=iris,vote` names others.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np

from wekabridge import WekabridgeError, port
from wekabridge.algorithms.registry import algorithm_with

from support.corpus_sets import CLASSIFICATION_SETS, REGRESSION_SETS, data_sets

SCHEMES = ["Logistic", "SMO", "NaiveBayes", "IBk", "RandomForest", "REPTree", "Bagging", "LinearRegression"]


def check(corpus: Path, scheme: str, names: list[str]) -> None:
    takes_classes = "classification" in algorithm_with("equivalent", scheme.split()[0]).tasks
    shares, own_shares = {}, []
    for path in data_sets(corpus, names or (CLASSIFICATION_SETS if takes_classes else REGRESSION_SETS)):
        try:
            found = port(path, f"weka:{scheme}")
        except WekabridgeError as error:
            print(f"  {path.stem}: {error}", flush=True)
            continue
        shares[path.stem] = 100 * found.agreement
        print(f"  {path.stem}: {found.agreement:.3f}, WEKA with itself {found.self_agreement}", flush=True)
        if found.self_agreement is not None:
            own_shares.append(100 * found.self_agreement)
    if shares:
        lowest = ", ".join(f"{name} {shares[name]:.1f}" for name in sorted(shares, key=shares.get)[:5])
        itself = f"; WEKA with itself {np.mean(own_shares):.2f}%" if own_shares else ""
        mean = np.mean(list(shares.values()))
        print(f"{scheme}: {mean:.2f}% over {len(shares)} sets{itself}. Lowest: {lowest}", flush=True)


if __name__ == "__main__":
    words = sys.argv[2:]
    sets = [name for word in words if word.startswith("--sets=") for name in word[len("--sets=") :].split(",")]
    for scheme in [word for word in words if not word.startswith("--sets=")] or SCHEMES:
        check(Path(sys.argv[1]), scheme, sets)
