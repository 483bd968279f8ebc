"""What WEKA saves as a table: visualised predictions, threshold curves and the Experimenter's results."""

import re

import numpy as np
import pandas as pd

from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.delimited import text_dataset
from wekabridge.errors import DataError
from wekabridge.evaluation.confusion import ratio
from wekabridge.evaluation.curves import Ranking
from wekabridge.evaluation.predictions import Predictions
from wekabridge.legacy.output.run import Listing, OutputReader, Run, Setup
from wekabridge.utils.text import quoted

_CURVE = ["True Positives", "False Negatives", "False Positives", "True Negatives"]
_SIGN = re.compile(r"^\W{0,20}(?:Key_Dataset|(?:Instance_number\W++)?" + r"\W++".join(_CURVE) + r")\W", re.M)
_TEXT_COLUMNS = frozenset(["Key_Dataset", "Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID", "Summary"])
_COUNTS = {"correct": "Number_correct", "unclassified": "Number_unclassified"}
_RESULTS = {
    "correlation": "Correlation_coefficient",
    "kappa": "Kappa_statistic",
    "mae": "Mean_absolute_error",
    "rmse": "Root_mean_squared_error",
    "rae": "Relative_absolute_error",
    "rrse": "Root_relative_squared_error",
    "sensitivity": "Weighted_avg_true_positive_rate",
    "specificity": "Weighted_avg_true_negative_rate",
    "precision": "Weighted_avg_IR_precision",
    "f_measure": "Weighted_avg_F_measure",
    "mcc": "Weighted_avg_matthews_correlation",
    "weka_auc": "Weighted_avg_area_under_ROC",
    "weka_prc_area": "Weighted_avg_area_under_PRC",
    "total_cost": "Total_cost",
    "average_cost": "Average_cost",
}
_ROUNDING = 1e-6


def runs_in_table(data: Dataset) -> list[Run]:
    names = list(data.frame.columns)
    if not len(data):
        raise DataError("there are no rows. Check that the file is whole.")
    if "Key_Scheme" in names:
        return _experiment(data)
    if set(_CURVE) <= set(names):
        return [_curve(data.frame)]
    for name in names:
        for column in (f"predicted {name}", f"predicted{name}"):
            if column in names:
                return [_saved_predictions(data, name, column)]
    raise DataError("this is a data set, not WEKA's output. Give it to `compare`, or to `replicate` as `data`.")


def _numbers(frame: pd.DataFrame, name: str) -> np.ndarray:
    if name not in frame or not pd.api.types.is_numeric_dtype(frame[name].dtype):
        raise DataError(f"the numeric column {quoted(name)} is lacking. Use the file as WEKA saved it.")
    return frame[name].to_numpy(dtype=float)


def _saved_predictions(data: Dataset, name: str, column: str) -> Run:
    actual, predicted = data.frame[name], data.frame[column]
    setup = Setup(relation=data.relation.removesuffix("_predicted"))
    if not all(isinstance(series.dtype, pd.CategoricalDtype) for series in (actual, predicted)):
        true, given = _numbers(data.frame, name), _numbers(data.frame, column)
        numbers = Predictions.of_rows((), true, given, weight=data.weights)
        return Run("listing", setup=setup, listing=Listing(numbers, numbers.predicted, 6, []))
    labels = tuple(dict.fromkeys([*actual.cat.categories, *predicted.cat.categories]))
    true, given = (pd.Index(labels).get_indexer(series.astype(object)) for series in (actual, predicted))
    probabilities, winning = None, np.full(len(data), np.nan)
    if len(labels) == 2 and "prediction margin" in data.frame:
        # The margin is one probability less the other, so with two classes it gives both.
        winning = (1 + np.abs(_numbers(data.frame, "prediction margin"))) / 2
        probabilities = np.where(given[:, None] == np.arange(2), winning[:, None], 1 - winning[:, None]).round(7)
        probabilities[given < 0] = 0
        if np.isnan(probabilities).any():
            probabilities = None
    made = Predictions.of_rows(labels, true, given, probabilities, data.weights)
    listing = Listing(made, winning, 6, [])
    return Run("listing", setup=setup, labels=labels, listing=listing)


def _curve(frame: pd.DataFrame) -> Run:
    tp, fn, fp, tn = (_numbers(frame, name) for name in _CURVE)
    run = Run("curve", notes=["A threshold curve is of one class against the rest, and does not name that class."])
    rates = {
        "True Positive Rate": ratio(tp, tp + fn),
        "False Positive Rate": ratio(fp, fp + tn),
        "Precision": ratio(tp, tp + fp),
    }
    for name in rates.keys() & set(frame.columns):
        run.inconsistencies += _disagreements(name, _numbers(frame, name), rates[name], np.arange(len(frame)))
    positive, negative = tp[0] + fn[0], fp[0] + tn[0]
    if not (np.allclose(tp + fn, positive, atol=1e-4) and np.allclose(fp + tn, negative, atol=1e-4)):
        raise DataError("the counts of its points have different totals. Keep one curve in a file, as WEKA saved it.")
    if (tp + fp).min() > 0 or (fn + tn).min() > 0:
        raise DataError("the curve does not reach both corners, so its area is unknown. Check that the file is whole.")
    order = np.argsort(tp + fp)
    ranking = Ranking(np.diff(tp[order]), np.diff(fp[order]))
    run.stated = {"total": positive + negative, "prc_area": ranking.prc_area()}
    run.stated |= dict.fromkeys(["auc", "weka_auc"], ranking.roc_area())
    run.stated |= {f"auc_{ties}": ranking.roc_area(ties) for ties in ("optimistic", "pessimistic")}  # type: ignore[arg-type]
    return run


def _disagreements(name: str, saved: np.ndarray, computed: np.ndarray, rows: np.ndarray) -> list[str]:
    wrong = np.flatnonzero(np.abs(saved - computed) > 100 * _ROUNDING)
    return [f"row {rows[i] + 1}: {name} is {saved[i]:g}, but its counts give {computed[i]:g}" for i in wrong[:10]]


def _experiment(data: Dataset) -> list[Run]:
    frame = data.frame
    if "Key_Dataset" not in frame or "Key_Run" not in frame:
        raise DataError("the columns Key_Dataset and Key_Run are needed. Use the file as WEKA saved it.")
    if "Key_Total_instances" in frame:
        raise DataError("this is a learning curve, over several sizes of data. Only plain experiments can be read.")
    keys = frame.reindex(columns=["Key_Dataset", "Key_Scheme", "Key_Scheme_options"]).astype(object).fillna("")
    groups = keys.groupby(list(keys), sort=False).indices
    runs = [_result_set(frame.iloc[rows], rows, *map(str, key)) for key, rows in groups.items()]
    places = [frame[name] for name in ("Key_Run", "Key_Fold") if name in frame]
    expected = np.prod([_declared_count(column) for column in places])
    # The header of an ARFF file declares all data sets and schemes, also those that a cut-off file never reaches.
    is_cut_off = any(_declared_count(frame[name]) > frame[name].nunique() for name in keys if name in frame)
    for run in runs:
        run.partial = bool(len(run.by_fold["total"]) < expected or (is_cut_off and run is runs[-1]))
    return runs


def _declared_count(column: pd.Series) -> int:
    """Return how many labels a nominal column declares, or how many values another has."""
    return len(column.cat.categories) if isinstance(column.dtype, pd.CategoricalDtype) else column.nunique()


def _rows_of_data(sizes: dict[str, np.ndarray], repeat: np.ndarray, folds: int | None) -> int | None:
    """Return the number of rows in the data.

    WEKA lists the training rows, but the test rows' weight of known class. So only whole folds tell it for sure.
    """
    trained = sizes["train"][repeat == repeat[0]]
    rows = trained.sum() / (folds - 1) if folds and 1 < folds == len(trained) else trained[0] + sizes["test"][0]
    return round(rows) if np.isfinite(rows) else None


def _seconds(frame: pd.DataFrame, folds_in_result: int) -> float | None:
    """Return the total time: the processor's if it is there, since the clock's includes whatever else ran."""
    for clock in ("UserCPU", "Elapsed"):
        times = frame.reindex(columns=[f"{clock}_Time_training", f"{clock}_Time_testing"])
        total = float(times.apply(pd.to_numeric, errors="coerce").sum().sum())
        if 0 < total < np.inf:
            return folds_in_result * total
    return None


def _result_set(frame: pd.DataFrame, rows: np.ndarray, relation: str, scheme: str, options: str) -> Run:
    """Return the run of one learner on one data set."""
    is_regression = "Number_correct" not in frame and "Correlation_coefficient" in frame
    by_fold = _measures_by_fold(frame, is_regression)
    averaged = int(_numbers(frame, "Num_Fold").max()) if "Num_Fold" in frame else 0
    if averaged and not is_regression:  # each result is the mean over one repeat's folds
        by_fold["accuracy"] = _numbers(frame, "Percent_correct") / 100
    repeat = frame["Key_Run"].astype(float).to_numpy()
    fold = frame["Key_Fold"].astype(float).to_numpy() if "Key_Fold" in frame else np.ones(len(frame))
    sizes = {name: _numbers(frame, f"Number_of_{name}ing_instances") for name in ("train", "test")}
    setup = Setup(f"{scheme} {options}".strip(), relation=relation, task="regression" if is_regression else None)
    if "Key_Fold" in frame or averaged:
        setup.mode, setup.folds = "folds", averaged or int(fold.max())
    setup.rows = _rows_of_data(sizes, repeat, None if averaged else setup.folds)
    run = Run("experiment", 1, setup, setup.mode, by_fold=by_fold, places={"repeat": repeat, "fold": fold, **sizes})
    run.is_averaged = bool(averaged)
    run.seconds = _seconds(frame, averaged or 1)
    run.stated = _pooled(by_fold, averaged, is_regression)
    if "Percent_correct" in frame:
        run.inconsistencies = _disagreements(
            "Percent_correct", _numbers(frame, "Percent_correct"), 100 * by_fold["accuracy"], rows
        )
    return run


def _measures_by_fold(frame: pd.DataFrame, is_regression: bool) -> dict[str, np.ndarray]:
    if is_regression:
        unpredicted = _numbers(frame, "Number_unclassified") if "Number_unclassified" in frame else np.zeros(len(frame))
        counted = "Number_of_instances" if "Number_of_instances" in frame else "Number_of_testing_instances"
        by_fold = {"unclassified": unpredicted, "total": _numbers(frame, counted)}
    else:
        by_fold = {name: _numbers(frame, column) for name, column in _COUNTS.items()}
        by_fold["total"] = by_fold["correct"] + _numbers(frame, "Number_incorrect") + by_fold["unclassified"]
        by_fold["accuracy"] = ratio(by_fold["correct"], by_fold["total"])
    by_fold |= {name: _numbers(frame, column) for name, column in _RESULTS.items() if column in frame}
    return by_fold


def _pooled(by_fold: dict[str, np.ndarray], averaged: int, is_regression: bool) -> dict[str, float]:
    """Return the counts and mean errors over all results. Other measures cannot be pooled.

    `averaged` is the number of folds of which each result is the mean, or 0.
    """
    pooled = {name: float(by_fold[name].sum()) for name in ("total", *_COUNTS) if name in by_fold}
    if averaged:
        pooled = {name: round(averaged * count, 4) for name, count in pooled.items()}
    if not is_regression:
        pooled["accuracy"] = ratio(pooled["correct"], pooled["total"])
    classified = by_fold["total"] - by_fold["unclassified"]
    for name, power in (("mae", 1), ("rmse", 2)):
        if name in by_fold and not averaged:
            mean = ratio(np.nan_to_num(by_fold[name]) ** power @ classified, classified.sum())
            pooled[name] = mean ** (1 / power)
    return pooled


def _read(text: str) -> list[Run]:
    return runs_in_table(text_dataset(text, "", ReadOptions(known_nominal=_TEXT_COLUMNS)))


READER = OutputReader(_SIGN, _read)
