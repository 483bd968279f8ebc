"""Compare regression with WEKA's command line on a corpus's data sets: `check_regression.py CORPUS`."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge import compare

from support.regression import LEARNERS, differences, printed_by_weka


def main(corpus: Path) -> int:
    outcomes = []
    for path in sorted((corpus / "datasets/regression").glob("*.arff")):
        comparison = compare(path, [f"weka:{learner}" for learner in LEARNERS])
        for learner, result in zip(LEARNERS, comparison.results, strict=True):
            found = differences(printed_by_weka(path, learner), result)
            outcomes.append(not found)
            print(path.stem, learner, "; ".join(found) or "equal", flush=True)
    print(f"{sum(outcomes)} of {len(outcomes)} runs equal WEKA's command line.")
    return not (outcomes and all(outcomes))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
