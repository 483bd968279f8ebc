"""A whole study, report included, against WEKA's Experimenter; and its memory at ten times the cells."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import tomli_w

from wekabridge.jvm import runtime

from benchmarks import WEKABRIDGE, medians, peak_memory, processes, target
from support.experimenter import save_experiment
from support.weka_command import weka_command

SETS = "car credit.g diabetes hypothyroid kr.vs.kp letter nursery segment soybean spambase"
SCHEMES = ["J48", "RandomTree", "NaiveBayes"]


def study_command(folder: Path, name: str, files: list[Path], schemes: list[str], repeats: int) -> list[object]:
    keys = {
        "data": list(map(str, files)),
        "learners": [f"weka:{s}" for s in schemes],
        "resampling": {"repeats": repeats},
    }
    (folder / f"{name}.toml").write_text(tomli_w.dumps(keys), encoding="utf-8")
    return [*WEKABRIDGE, "study", folder / f"{name}.toml", "--out", folder / name]


def run(corpus: Path) -> Iterator[bool]:
    files = [corpus / f"datasets/uci/{name}.arff" for name in SETS.split()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        theirs = weka_command(*save_experiment(folder / "experiment.xml", SCHEMES, files))
        runtime.worker.stop()
        real, native_learners = (study_command(folder, name, files, SCHEMES, 10) for name in ("real", "native"))
        processes([*study_command(folder, "compiling", files[:4], SCHEMES, 1), "--native"])()
        times = medians(processes(real), processes([*native_learners, "--native"]), processes(theirs), rounds=1)
        yield target("10 x 10 folds, 3 learners, 10 data sets", times[0], times[2], at_most=0.5)
        yield target("the same with the native learners", times[1], times[2], at_most=0.2)
        small = [path for path in files if path.stem not in ("letter", "nursery", "spambase")] + files[:3]
        many = [f"RandomTree -S {seed}" for seed in range(1, 31)]
        few, tenfold = (peak_memory(study_command(folder, f"n{n}", small, many[:n], 3)) for n in (3, 30))
        yield target("peak memory of 300 cells, against 30", tenfold, few, at_most=1.2, unit="MB")
