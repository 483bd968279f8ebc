"""The data sets of a corpus on which native learners and ports are checked."""

from pathlib import Path

from wekabridge import read_arff

CLASSIFICATION_SETS = [
    "anneal",
    "breast.cancer",
    "breast.w",
    "bridges.version1",
    "colic",
    "column2C",
    "column3C",
    "credit.a",
    "diabetes",
    "glass",
    "haberman",
    "heart.c",
    "heart.statlog",
    "iris",
    "labor",
    "shuttle.landing.control",
    "solar.flare1",
    "spect.train",
    "tae",
    "vote",
    "sonar",
    "zoo",
]


REGRESSION_SETS = [
    "autohorse",
    "autompg",
    "bodyfat",
    "cholesterol",
    "fishcatch",
    "housing",
    "longley",
    "pwlinear",
    "quake",
    "servo",
    "sleep",
    "stock",
]


def data_sets(corpus: Path, names: list[str]) -> list[Path]:
    return [min(corpus.glob(f"datasets/*/{name}.arff")) for name in names]


def with_costs(scheme: str, path: Path) -> str:
    if "COSTS" not in scheme:
        return scheme
    classes = range(len(read_arff(path).labels))
    rows = [" ".join(str((true != said) * (1 + (3 * true + said) % 5 / 2)) for said in classes) for true in classes]
    return scheme.replace("COSTS", f"[{'; '.join(rows)}]")
