"""A study from the Experimenter's set-up, and the resampling behind its result file, which gives only sizes."""

import os
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.reading import read_data
from wekabridge.errors import DataError, WekabridgeError
from wekabridge.experiment.study_file import resampling_of
from wekabridge.legacy.output.run import Run
from wekabridge.legacy.setups.experiment import ExperimentSetup
from wekabridge.studies.draft import Draft, component_schemes, nearest_release
from wekabridge.utils.files import FilePath


def from_experiment(setup: ExperimentSetup, folder: Path, data: Sequence[FilePath], weka: FilePath | None) -> Draft:
    """Return the draft of a set-up. Without `data`, its files are looked for in `folder`."""
    if not setup.learners:
        raise DataError("is an experiment with no learners. Add them in the Experimenter.")
    paths = list(map(Path, data)) or [folder / PureWindowsPath(file).name for file in setup.files]
    draft = Draft([], [{"path": path} for path in paths], [setup.resampling], weka or nearest_release(setup.version))
    draft.schemes = list(component_schemes(setup.learners, draft).values())
    if setup.is_class_first:
        for entry in draft.data:
            if not os.path.isfile(entry["path"]):
                raise DataError("takes the first attribute as the class, whose name only the data has. Give `data`.")
            entry["class"] = read_data(entry["path"]).frame.columns[0]
    return draft


def inferred_resampling(runs: Sequence[Run], data: Mapping[str, Dataset]) -> tuple[dict[str, Any], list[str]]:
    """Return the resampling's keys in a study file, and notes on what was guessed.

    `data` holds those data sets that are at hand, by relation.
    """
    repeats = runs[0].places["repeat"]
    drawn = {"repeats": len(set(repeats)), "seed": int(repeats.min())}
    if runs[0].setup.folds:
        return {"folds": runs[0].setup.folds, **drawn}, []
    orders: list[dict[str, Any]] = [{"split_order": "stratified", **drawn}, {"split_order": "preserved"}]
    if len(set(repeats)) > 1 and _are_repeats_equal(runs):
        orders.reverse()
    known = [(run, data[run.setup.relation or ""]) for run in runs if (run.setup.relation or "") in data]
    if not known:
        return _guessed(runs, orders[0])
    for order, percent in product(orders, _likely_percentages(known)):
        keys = {"split": percent, **order}
        if all(_gives_sizes(keys, run, rows) for run, rows in known):
            what = f"a {order['split_order']} split of {percent:g}%"
            return keys, [f"The file does not name its split. On this data, {what} gives the sizes that it lists."]
    raise DataError("no split of this data has the sizes that it lists. Check `data`, or convert the XML set-up.")


def _likely_percentages(known: list[tuple[Run, Dataset]]) -> list[float]:
    """Return WEKA's default of 66, the whole numbers nearest to the training rows' share, and that share itself."""
    share = 100 * sum(run.places["train"].mean() for run, _ in known) / sum(len(rows) for _, rows in known)
    nearest = sorted(range(1, 100), key=lambda percent: (percent != 66, abs(percent - share)))[:8]
    return [*nearest, round(share, 1)]


def _are_repeats_equal(runs: Sequence[Run]) -> bool:
    """Return whether each learner has the same error in all repeats, as it has when the order is preserved.

    ZeroR and a flawless learner score the same on any stratified split too, and so do not count.
    """
    errors = [run.by_fold.get("rmse", np.zeros(1)) for run in runs if "ZeroR" not in (run.setup.scheme or "")]
    return any(values.any() for values in errors) and not any(map(np.ptp, errors))


def _guessed(runs: Sequence[Run], order: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Return the split that the listed sizes suggest, and a note.

    WEKA lists the number of training rows, but the weight of the test rows whose class is known. So the two add up to
    the size of the data only if it has no weights and no unknown classes.
    """
    if any(np.ptp(run.places["train"] + run.places["test"]) or (run.places["test"] % 1).any() for run in runs):
        raise DataError("its rows have weights or unknown classes, so only the data tells its split. Give `data`.")
    trained, tested = (sum(run.places[name].sum() for run in runs) for name in ("train", "test"))
    keys = {"split": round(100 * trained / (trained + tested)), **order}
    return keys, [f"The {order['split_order']} split of {keys['split']}% is a guess. With `data` it is checked."]


def _gives_sizes(keys: dict[str, Any], run: Run, data: Dataset) -> bool:
    """Return whether this resampling of the data has the training and test sizes that the run lists."""
    try:
        splits = resampling_of(keys, False).splits(data.classes, len(data.labels))
    except WekabridgeError:
        return False
    weights = data.weights * (data.classes >= 0)
    sizes = np.array([(len(split.train), weights[split.test].sum()) for split in splits])
    positions = (run.places["repeat"] - keys.get("seed", 0)).astype(int).clip(0, len(splits) - 1)
    return np.allclose(sizes[positions], np.column_stack([run.places["train"], run.places["test"]]), atol=1e-4)
