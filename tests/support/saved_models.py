"""Models that real WEKA trained and saved, each with new rows and WEKA's own answers for them."""

import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wekabridge import WekabridgeError, read_data
from wekabridge.data.encoded import Encoded
from wekabridge.jvm.release import find_release
from wekabridge.jvm.runnable import runnable
from wekabridge.learners.java_model import JavaModel
from wekabridge.utils.files import atomic, cache_folder

from support.model_schemes import SCHEMES

RELEASES = ("3.6.14", "3.8.6", "3.9.7")
DATA = {
    # Nominal attributes, missing values and classes with no rows are among these.
    "classes": "uci/anneal uci/breast.cancer uci/bridges.version1 uci/colic uci/credit.a uci/glass uci/heart.c "
    "uci/labor uci/vote uci/zoo",
    "numbers": "regression/autohorse regression/autompg regression/bodyfat regression/cholesterol regression/fishcatch "
    "regression/housing regression/longley regression/pwlinear regression/servo regression/sleep",
    "texts": "weka/ReutersCorn-test",
}
_MOST_ROWS = 300


@dataclass(frozen=True)
class Case:
    name: str
    model: JavaModel
    rows: Encoded
    answers: np.ndarray


def case_of(data: Encoded, scheme: str, release: str, name: str = "") -> Case:
    """Train on two thirds of the rows. Predict all of them, and a copy that lacks a fifth of its values."""
    random = np.random.default_rng(1)
    data = data.take(random.permutation(len(data.weights))[:_MOST_ROWS])
    count = len(data.weights)
    model = JavaModel.train(runnable(scheme, find_release(release)), data.take(np.arange(2 * count // 3)), timeout=120)
    rows = data.take(np.r_[:count, : count // 4])
    values = rows.dense().copy()
    if "Id3" not in scheme:
        values[count:][random.random(values[count:].shape) < 0.2] = np.nan
    values[:, data.class_index] = np.nan
    rows = replace(rows, values=values, sparse_rows=None)
    return Case(name, model, rows, model.distributions(rows))


def corpus_cases(corpus: Path, wanted: list[str], releases: tuple[str, ...] = RELEASES) -> Iterator[Case]:
    """The cases of the families or schemes that are named, or all. They are kept in the cache, for the next check."""
    for family, kinds in SCHEMES.items():
        for kind, schemes in kinds.items():
            for scheme in schemes:
                if not wanted or family in wanted or scheme.split()[0] in wanted:
                    for name in DATA[kind].split():
                        found = (_cached(corpus / f"datasets/{name}.arff", scheme, release) for release in releases)
                        yield from filter(None, found)


def _cached(path: Path, scheme: str, release: str) -> Case | None:
    """None if that release lacks the scheme, or refuses the data."""
    name = f"{scheme} | {path.stem} | {release}"
    file = cache_folder() / "checked-models" / hashlib.sha256(name.encode()).hexdigest()[:20]
    if not file.exists():
        try:
            case = case_of(read_data(path).encode(), scheme, release, name)
        except WekabridgeError:
            case = None
        with atomic(file) as temporary:
            temporary.write_bytes(pickle.dumps(case))
    return pickle.loads(file.read_bytes())


def difference(ours: np.ndarray, theirs: np.ndarray) -> str:
    """Nothing if every label is the same and every figure is within 1e-9, or of a large number a billionth of it."""
    if ours.shape != theirs.shape:
        return f"the shape {ours.shape} for {theirs.shape}"
    labels = np.count_nonzero(ours.argmax(axis=1) != theirs.argmax(axis=1))
    far = ~np.isclose(ours, theirs, rtol=1e-9 * (theirs.shape[1] == 1), atol=1e-9, equal_nan=True)
    if not labels and not far.any():
        return ""
    gap = np.nan_to_num(np.abs(ours - theirs), nan=np.inf).max()
    return f"{labels} labels; {far.any(axis=1).sum()} rows, from row {far.any(axis=1).argmax()}, by up to {gap:.2g}"
