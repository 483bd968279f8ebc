"""Compare saved models, read without Java, with WEKA's own answers: `check_models.py CORPUS [FAMILY|SCHEME]...`."""

import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge import WekabridgeError

from support.saved_models import corpus_cases, difference


def main(corpus: Path, wanted: list[str]) -> int:
    tried, equal = Counter[str](), Counter[str]()
    for case in corpus_cases(corpus, wanted):
        try:
            found = difference(case.model.without_java().distributions(case.rows), case.answers)
        except WekabridgeError as error:
            found = str(error)
        if found:
            print(f"{case.name}: {found}", flush=True)
        tried[case.name.split()[0]] += 1
        equal[case.name.split()[0]] += not found
    print(", ".join(f"{name} {equal[name]}/{count}" for name, count in tried.items()))
    print(f"{equal.total()} of {tried.total()} models give WEKA's answers.")
    return equal != tried


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
