"""Have the real Explorer run every stock regressor, clusterer, associator and attribute evaluator, and replicate each.

    python scripts/check_tasks.py [RELEASE ...] [regressors|clusterers|associators|evaluators ...]

The data is synthetic. `replicate` is told nothing but the files.
"""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np

from wekabridge import read_output, replicate
from wekabridge.errors import WekabridgeError
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.java import inspection as java_inspection
from wekabridge.jvm.release import Release, find_release

from support.explorer import association_buffer, cluster_buffer, explorer_buffer, selection_buffer

ROWS = 41
PACKAGES = {
    "regressors": (r"weka\.classifiers\.(?:bayes|functions|lazy|meta|misc|rules|trees)", "weka.classifiers.Classifier"),
    "clusterers": (r"weka\.clusterers", "weka.clusterers.Clusterer"),
    "associators": (r"weka\.associations", "weka.associations.Associator"),
    "evaluators": (r"weka\.attributeSelection", "weka.attributeSelection.ASEvaluation"),
}
# With their defaults these need a person, a saved model, a matrix or a file, or search for minutes.
NEED_MORE = r"UserClassifier|SerializedClassifier|GridSearch|LibSVM|LibLINEAR|CostSensitive\w+Eval|OPTICS"
Case = tuple[str, Callable[[], str], Path, Path | None]


def write_data(folder: Path) -> dict[str, Path]:
    random = np.random.default_rng(1)
    values = random.normal(size=(ROWS, 3)).round(2) + 4
    total = (values @ [2, -1, 0.5] + random.normal(size=ROWS)).round(2)
    sides = np.where(np.column_stack([values, total]) > np.median(np.column_stack([values, total]), 0), "high", "low")
    tables = {
        "numbers": (["numeric"] * 4, np.column_stack([values, total])),
        "mixed": (["numeric"] * 3 + ["{low,high}"], np.column_stack([values, sides[:, 3]])),
        "labels": (["{low,high}"] * 4, sides),
    }
    for name, (kinds, rows) in tables.items():
        header = [f"@attribute {letter} {kind}" for letter, kind in zip("abcd", kinds, strict=True)]
        lines = [f"@relation synthetic_{name}", *header, "@data", *(",".join(map(str, row)) for row in rows)]
        (folder / f"{name}.arff").write_text("\n".join(lines) + "\n")
    return {name: folder / f"{name}.arff" for name in tables}


def stock(release: Release, kind: str) -> Iterator[str]:
    package, interface = PACKAGES[kind]
    own = release.class_names - (set() if release.version < "3.7" else set(ADD_ONS))
    for name in sorted(name for name in own if re.fullmatch(rf"{package}\.\w+", name)):
        try:
            scheme = release.scheme(name)
            runtime.call(java_inspection.inspect, scheme, interface)
        except (WekabridgeError, TypeError):  # a helper, with no constructor to call
            continue
        if kind != "regressors" or "regression" in runtime.call(java_inspection.tasks_of, scheme):
            yield name


def cases(kind: str, name: str, version: str, files: dict[str, Path]) -> Iterator[Case]:
    numbers, mixed, labels = files["numbers"], files["mixed"], files["labels"]
    if kind == "regressors":
        yield "folds", partial(explorer_buffer, name, numbers, release=version, predictions=True), numbers, None
    elif kind == "clusterers":
        name += " -N 2" * name.endswith(".EM")
        cluster = partial(cluster_buffer, name, release=version)
        yield "training set", partial(cluster, numbers), numbers, None
        yield "split", partial(cluster, numbers, split=70, ignored=(1,)), numbers, None
        yield "test set", partial(cluster, numbers, test=numbers), numbers, numbers
        yield "classes", partial(cluster, mixed, class_index=-1), mixed, None
    elif kind == "associators":
        name += " -C 0.6" * name.endswith(".FPGrowth")
        yield "rules", partial(association_buffer, name, labels, release=version), labels, None
    else:
        search = "BestFirst" if "Subset" in name else "Ranker"
        name += " -T -B weka.classifiers.trees.J48" * name.endswith(".ClassifierSubsetEval")
        select = partial(selection_buffer, name, search, mixed, release=version)
        yield "all rows", select, mixed, None
        yield "folds", partial(select, folds=3, seed=2), mixed, None


def outcome(case: Case, path: Path) -> tuple[str, str]:
    _, make, data, test = case
    path.write_text(make(), encoding="utf-8")
    try:
        run = read_output(path)[0].run
        if not (run.figures or run.description):
            raise WekabridgeError
    except WekabridgeError:
        return "WEKA itself gives no result", ""
    try:
        (done,) = replicate(path, data, test=test, timeout=60)
    except WekabridgeError as error:
        return "refused", str(error)
    return done.verdict, " ".join([*done.causes, *map(str, done.differences[:2]), *done.notes])


def main(versions: list[str], kinds: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = write_data(Path(folder))
        for version in versions:
            for kind in kinds:
                names, counts = list(stock(find_release(version), kind)), Counter[str]()
                for name in names:
                    if re.search(NEED_MORE, name):
                        print(f"  {name}: not made", flush=True)
                        continue
                    for case in cases(kind, name, version, files):
                        verdict, reason = outcome(case, Path(folder) / "buffer.txt")
                        counts[verdict] += 1
                        if verdict != "replicated" or "lacks" in reason:
                            print(f"  {name}, {case[0]}: {verdict}. {reason}", flush=True)
                print(f"WEKA {version}, {len(names)} {kind}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    releases = [word for word in sys.argv[1:] if word not in PACKAGES] or ["3.9.7", "3.6.14"]
    main(releases, [word for word in sys.argv[1:] if word in PACKAGES] or list(PACKAGES))
