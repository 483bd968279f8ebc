"""Setting the native learners, filters and selections beside real WEKA's."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge import WekabridgeError, compare
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import apply_native, filter_schemes
from wekabridge.jvm import runtime
from wekabridge.jvm.java import filters as java_filters
from wekabridge.jvm.release import find_release
from wekabridge.learners.base import Job
from wekabridge.learners.selection import Selection
from wekabridge.report.scores import figure

UNSUPERVISED = "weka.filters.unsupervised.attribute"


TOLERANCE = 1e-9


def difference(data: object, scheme: str, cache: Path | None = None, **options: Any) -> str:
    """How the native learner departs from WEKA's, or nothing if it does not."""
    (weka,) = compare(data, [f"weka:{scheme}"], out=cache, **options).results
    (native,) = compare(data, [f"native:{scheme}"], **options).results
    if weka.error or native.error:
        return "" if weka.error and native.error else f"only one fails: {weka.error or native.error}"
    expected, found = weka.predictions, native.predictions
    if expected.probabilities is None:
        is_equal = np.isclose(found.predicted, expected.predicted, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)
        gap = np.abs(found.predicted - expected.predicted).max()
        return "" if is_equal.all() else f"{np.count_nonzero(~is_equal)} numbers, by up to {gap:.2g}"
    labels = np.count_nonzero(expected.predicted != found.predicted)
    gap = np.abs(expected.probabilities - found.probabilities).max()
    areas = [figure("weka_auc", result.value("weka_auc")) for result in (weka, native)]
    is_equal = not labels and gap <= TOLERANCE and areas[0] == areas[1]
    return "" if is_equal else f"{labels} labels, probabilities by {gap:.2g}, AUC {areas}"


OPTIONS = {
    "J48": ["-C 0.05", "-C 0.6", "-M 7", "-U", "-S", "-O", "-A", "-B", "-J", "-B -A -J -M 1 -O"],
    "RandomTree": ["-K 1", "-K 50", "-M 3.5", "-S 7", "-depth 3"],
    "SimpleCart": ["-M 6", "-N 3", "-S 7", "-U", "-A"],
}


OPTION_SETS = "anneal breast.cancer bridges.version1 colic credit.a glass heart.c labor vote zoo"


FILTERS = [
    *(f"unsupervised.attribute.Remove {options}" for options in ("", "-R 1,3-2", "-V -R 2,last")),
    *("ReplaceMissingValues", "unsupervised.attribute.Standardize"),
    *(f"unsupervised.attribute.Normalize {options}" for options in ("", "-S 2 -T -1")),
    *(f"supervised.attribute.Discretize {options}" for options in ("", "-E", "-K", "-D -Y", "-D -V -R 2 -precision 4")),
    *(f"unsupervised.attribute.Discretize {options}" for options in ("", "-F", "-B 3 -D", "-F -M 17 -Y", "-F -B 3")),
    *(f"supervised.attribute.NominalToBinary {options}" for options in ("", "-N", "-A")),
    *(f"unsupervised.attribute.NominalToBinary {options}" for options in ("", "-N -V -R 2", "-A -N")),
    "MultiFilter -F weka.filters.unsupervised.attribute.ReplaceMissingValues"
    ' -F "weka.filters.unsupervised.attribute.Discretize -B 4" -F weka.filters.AllFilter',
]


def filter_difference(data: Encoded, text: str) -> str:
    """How the native learner departs from WEKA's filter, to the last bit. Both are fitted on two rows of three."""
    train = data.take(np.flatnonzero(np.arange(len(data.weights)) % 3))
    weka, native = _outcomes(
        lambda: runtime.call(java_filters.apply, filter_schemes(text, find_release(None)), [train, data])[1],
        lambda: apply_native(filter_schemes(text, find_release(None), natively=True)[0], [train, data])[1],
    )
    if isinstance(weka, str) or isinstance(native, str):
        return _failure(weka, native)
    if weka.attributes != native.attributes or weka.class_index != native.class_index:
        return f"attributes {[(a, b) for a, b in zip(weka.attributes, native.attributes, strict=False) if a != b][:1]}"
    is_equal = np.array_equal(weka.dense(), native.dense(), equal_nan=True)
    return "" if is_equal else f"values by {np.nanmax(np.abs(weka.dense() - native.dense())):.2g}"


def selection_difference(data: Encoded, method: str) -> str:
    """In which of ten folds the native learner keeps other attributes than WEKA, or keeps them in another order."""
    rows = Dataset.from_encoded(data)
    job = Job(rows, Resampling("folds", 10).splits(rows.targets, len(rows.labels), 0))
    selection = Selection(method, find_release(None), keep=len(data.attributes))
    native_learner = selection.natively_on(rows)
    if not native_learner.is_native:
        return ""
    weka, native = _outcomes(lambda: selection.columns(job), lambda: native_learner.columns(job))
    if isinstance(weka, str) or isinstance(native, str):
        return _failure(weka, native)
    unequal = [(theirs, ours) for theirs, ours in zip(weka, native, strict=True) if theirs != ours]
    return f"{len(unequal)} folds, such as {unequal[0]}" if unequal else ""


def _outcomes(*runs: Callable[[], Any]) -> Iterator[Any]:
    """What each gives, or the text of its error."""
    for run in runs:
        try:
            yield run()
        except WekabridgeError as error:
            yield str(error)


def _failure(*outcomes: Any) -> str:
    errors = [outcome for outcome in outcomes if isinstance(outcome, str)]
    # With -K and fractional weights, WEKA can stumble over a sum that is rounded below its parts.
    return f"only one fails: {errors[0]}" if len(errors) == 1 and "multinomial" not in errors[0] else ""
