"""The whole `compare` process against WEKA's command line."""

from collections.abc import Iterator
from pathlib import Path

from weka_command import weka_command

from benchmarks import WEKABRIDGE, medians, processes, target
from wekabridge.jvm.runtime import java_environment
from wekabridge.options import split_options

_ID3 = (
    'meta.FilteredClassifier -F "weka.filters.MultiFilter -F weka.filters.supervised.attribute.Discretize" '
    "-W weka.classifiers.trees.Id3"
)


def run(corpus: Path) -> Iterator[bool]:
    data = corpus / "datasets/weka/credit-g.arff"
    schemes = [f"trees.{tree}" for tree in ("J48", "NBTree", "SimpleCart", "RandomTree")] + [_ID3]
    ours = [*WEKABRIDGE, "compare", data, *(word for scheme in schemes for word in ("-m", f"weka:{scheme}"))]
    lines = [weka_command(f"weka.classifiers.{name}", "-t", data, *rest) for name, *rest in map(split_options, schemes)]
    yield target("five trees on credit-g", *medians(processes(ours), processes(*lines)), at_most=0.7)

    data = corpus / "datasets/uci/letter.arff"
    job = ["weka.classifiers.trees.RandomForest", "-t", data, "-o", "-v", "-I", "130"]
    flagged = weka_command(*job, flags=tuple(java_environment()["JAVA_TOOL_OPTIONS"].split()))
    whole = [*WEKABRIDGE, "compare", data, "--jobs", "1", "-m", "weka:RandomForest -I 130"]
    flags, default, command = medians(processes(flagged), processes(weka_command(*job)), processes(whole), rounds=1)
    yield target("a long job with our JVM flags", flags, default, at_most=1.1)
    print(f"The same job through compare --jobs 1, start-up included: {command / default:.2f} x")
