"""The whole `compare` process against WEKA's command line."""

from collections.abc import Iterator
from pathlib import Path

from wekabridge.utils.options import split_options

from benchmarks import WEKABRIDGE, medians, processes, target
from support.weka_command import weka_command

_STUDENTS = Path(__file__).parents[2] / "arff_samples/students.arff"
_ID3 = (
    'meta.FilteredClassifier -F "weka.filters.MultiFilter -F weka.filters.supervised.attribute.Discretize" '
    "-W weka.classifiers.trees.Id3"
)
_FOREST = "weka.classifiers.trees.RandomForest"


def _compare(data: Path, *options: object) -> list[object]:
    return [*WEKABRIDGE, "compare", data, *options]


def run(corpus: Path) -> Iterator[bool]:
    native, real = (processes(_compare(_STUDENTS, "-m", f"{family}:J48")) for family in ("native", "weka"))
    line = processes(weka_command("weka.classifiers.trees.J48", "-t", _STUDENTS))
    medians(native, real, processes(_compare(_STUDENTS, "-m", "native:RandomForest")), rounds=1)
    ours, through_weka, theirs = medians(native, real, line, rounds=9)
    yield target("native:J48 on 400 rows, against weka:J48", ours, through_weka, at_most=0.8)
    print(f"Against WEKA's command line ({theirs:.2f} s): {ours / theirs:.1f} x and {through_weka / theirs:.1f} x")

    data = corpus / "datasets/weka/credit-g.arff"
    schemes = [f"trees.{tree}" for tree in ("J48", "NBTree", "SimpleCart", "RandomTree")] + [_ID3]
    five = _compare(data, *(word for scheme in schemes for word in ("-m", f"weka:{scheme}")))
    lines = [weka_command(f"weka.classifiers.{name}", "-t", data, *rest) for name, *rest in map(split_options, schemes)]
    yield target("five trees on credit-g", *medians(processes(five), processes(*lines), rounds=3), at_most=0.55)

    for name in ("spambase", "waveform5000"):
        data = corpus / f"datasets/uci/{name}.arff"
        works = (
            processes(_compare(data, "-m", "native:RandomForest")),
            processes(weka_command(_FOREST, "-t", data, "-o", "-v")),
        )
        yield target(f"native:RandomForest on {name}", *medians(*works, rounds=1), at_most=0.5)

    data = corpus / "datasets/uci/letter.arff"
    long_job = processes(_compare(data, "--jobs", "1", "-m", "weka:RandomForest -I 130"))
    line = processes(weka_command(_FOREST, "-t", data, "-o", "-v", "-I", "130"))
    yield target("a one-minute job on one thread", *medians(long_job, line, rounds=1), at_most=1.05)
