"""The causes of a gap: what each step of an explanation changed, and how much that accounts for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekabridge.utils.text import join_names


@dataclass(frozen=True)
class Change:
    """A difference between WEKA and the port, in words. The remedy is empty unless it has been run."""

    kind: str
    what: str
    remedy: str = ""


def _is_nominal(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _is_rounded(before: pd.Series, after: pd.Series) -> bool:
    if not (pd.api.types.is_numeric_dtype(before) and pd.api.types.is_numeric_dtype(after)):
        return False
    with np.errstate(over="ignore"):
        return np.array_equal(before.to_numpy(np.float32), after.to_numpy(np.float32), equal_nan=True)


def _is_monotonic(before: pd.Series, after: pd.Series) -> bool:
    """Return whether the values keep their order, or reverse it."""
    return before.nunique() <= 1 or abs(before.rank().corr(after.rank())) > 1 - 1e-9


def preparation_change(step: str, before: pd.DataFrame, after: pd.DataFrame) -> Change:
    """Describe a transformer by what it did to the data, so that a user's own class is described too."""
    gone = [name for name in before if name not in after]
    new = [name for name in after if name not in before]
    kept = [name for name in before if name in after]
    if gone and not new:
        return Change("dropped-columns", f"{step} drops {join_names(gone, 4)}")
    if nominal := [name for name in gone if _is_nominal(before[name])]:
        return Change("encoding", f"{step} turns {join_names(nominal, 4)} into indicator columns")
    if coded := [name for name in kept if _is_nominal(before[name]) and not _is_nominal(after[name])]:
        return Change("encoding", f"{step} turns the labels of {join_names(coded, 4)} into ordinal numbers")
    if filled := [name for name in kept if before[name].isna().sum() > after[name].isna().sum()]:
        return Change("imputation", f"{step} imputes the missing values of {join_names(filled, 4)}")
    if new:
        return Change("new-columns", f"{step} makes the columns {join_names(new, 4)}")
    changed = [name for name in kept if not before[name].equals(after[name])]
    if not changed:
        return Change("column-order", f"{step} reorders the columns, which decides ties")
    numeric = [name for name in changed if not _is_nominal(before[name]) and not _is_nominal(after[name])]
    if numeric and all(_is_rounded(before[name], after[name]) for name in numeric):
        return Change("precision", f"{step} rounds {join_names(numeric, 4)} to 32-bit floats")
    if numeric and all(_is_monotonic(before[name], after[name]) for name in numeric):
        return Change("scaling", f"{step} scales {join_names(numeric, 4)}")
    return Change("values", f"{step} changes the values of {join_names(changed, 4)}")


def resampling_change(step: str) -> Change:
    return Change("resampling", f"{step} resamples the training rows")


def precision_change(columns: list[str]) -> Change:
    what = f"scikit-learn's trees use 32-bit floats, in which different values of {join_names(columns, 4)} become equal"
    return Change("precision", what)


def pruning_change(name: str) -> Change:
    return Change("pruning", f"{name} prunes, but the port does no pruning")


def learner_change(port: str, is_input_equal: bool, are_folds_certain: bool) -> Change:
    what = f"The learner itself, {port}, differs from WEKA's"
    what += " on equal input" if is_input_equal else ", or the preparation inside it does"
    if not are_folds_certain:
        what += (
            ", or the listing was made with another `seed`, which its rows are too few or too unlike the port's to show"
        )
    return Change("learner", what)


def permutation_change(moves: dict[str, str], in_labels: bool) -> Change:
    pairs = ", ".join(f"{join_names([given])} for {join_names([meant])}" for given, meant in list(moves.items())[:4])
    where = "answers" if in_labels else "gives the probability of"
    remedy = "Name the columns of predict_proba by classes_, which is sorted, not by the ARFF header's order."
    return Change("swapped-classes", f"The port's classes are swapped: it {where} {pairs}", remedy)


def folds_change(splitter: object) -> Change:
    what = f"The port is scored on other folds, those of {type(splitter).__name__}"
    return Change("folds", what, "Use cv=WekaKFold(), with WEKA's seed.")


CHANCE = Change("chance", "The two lie no further apart than either does from itself with another seed")
FOLD_MEAN = Change(
    "averaging",
    "The port averages the folds' scores, where WEKA pools all rows",
    "Score the output of cross_val_predict once.",
)
MACRO = Change(
    "averaging",
    "The port takes the macro average of the classes, where WEKA weights them by size",
    'Use average="weighted".',
)


@dataclass(frozen=True)
class Step:
    """One change on the way from WEKA's result to the port's."""

    kind: str
    what: str
    remedy: str
    """Empty unless following it was run, and brought the port closer."""
    value: float
    """The measure after this change."""
    gap: float
    """What this change adds to the measure. The gaps of all steps add up to the whole difference."""
    rows_changed: int | None
    """Test rows whose prediction it changes. None where the test rows or the averaging change."""
    share: float | None = None
    """The part of the disagreement that it accounts for. None where `rows_changed` is."""
    is_cause: bool = True
    """False if it lies within the spread over seeds, or changes predictions but accounts for no disagreement."""
    is_remainder: bool = False
    """It is what is left when all others are accounted for."""


def causes_among(steps: Sequence[Step]) -> list[Step]:
    """Return the steps that are causes, largest first.

    Swapped classes are a plain bug, and lead. The rest go by their shares, and the remainder comes last. A step in the
    scoring has no share. It goes before those that have one if it moves the measure more than any.
    """
    causes = [step for step in steps if step.is_cause]
    largest = max((_size(step) for step in causes if step.share is not None and not step.is_remainder), default=0)

    def rank(step: Step) -> tuple[int, float]:
        if step.kind == "swapped-classes":
            return 0, 0
        if step.is_remainder:
            return 4, 0
        if step.share is None:
            group = 1 if _size(step) > largest else 3
            return group, -_size(step)
        return 2, -step.share

    return sorted(causes, key=rank)


def _size(step: Step) -> float:
    return abs(float(np.nan_to_num(step.gap)))
