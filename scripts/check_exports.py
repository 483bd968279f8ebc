"""Run exported models beside WEKA's own answers: `check_exports.py CORPUS ENDING[:DIALECT] [FAMILY|SCHEME|SET]...`.

A SET, such as uci/labor, limits the check to that data set.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge.errors import DataError, LearnerError, UsageError
from wekabridge.exporters.exporter import Exporter, agreeing, outcomes
from wekabridge.exporters.lookup import exporter_for

from support.saved_models import DATA, RELEASES, Case, corpus_cases


def differing_rows(case: Case, exporter: Exporter, path: Path) -> list[int]:
    """Raise `WekabridgeError` if the model cannot be read or cannot be written."""
    model = case.model.without_java()
    exporter.write(model, path)
    agrees = agreeing(exporter.run(path, model, case.rows), outcomes(case.answers, model))
    return (~agrees).nonzero()[0].tolist()


def main(corpus: Path, target: str, wanted: list[str]) -> int:
    ending, _, dialect = target.partition(":")
    exporter = exporter_for(ending, **({"dialect": dialect} if dialect else {}))
    tried, equal, refused = Counter[str](), Counter[str](), Counter[str]()
    rows = 0
    if sets := [name for name in wanted if "/" in name]:
        wanted = [name for name in wanted if name not in sets]
        DATA.update({kind: " ".join(name for name in names.split() if name in sets) for kind, names in DATA.items()})
    with tempfile.TemporaryDirectory() as folder:
        for case in corpus_cases(corpus, wanted, RELEASES[-1:]):
            scheme = case.name.split()[0]
            try:
                differing = differing_rows(case, exporter, Path(folder) / f"model{ending}")
            except (DataError, UsageError) as error:
                refused[f"{scheme}: {error}"] += 1
                continue
            except LearnerError as error:
                print(f"{case.name}: {error}")
                differing = list(range(len(case.answers)))
            if differing:
                print(f"{case.name}: {len(differing)} rows differ, from row {differing[0]}", flush=True)
            tried[scheme] += 1
            equal[scheme] += not differing
            rows += len(case.answers)
    for reason, count in refused.items():
        print(f"Refused {count} times, {reason}")
    print(", ".join(f"{name} {equal[name]}/{count}" for name, count in tried.items()))
    print(f"{equal.total()} of {tried.total()} exports give WEKA's answers on all of their {rows} rows.")
    return equal != tried


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))
