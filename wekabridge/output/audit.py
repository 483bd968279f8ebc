"""Recomputing each printed figure that the matrix or the listed predictions determine."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekabridge.evaluation.confusion import Confusion, ratio, weighted_average
from wekabridge.evaluation.measures import Evidence
from wekabridge.output.figures import COLUMNS, CORRECT, IGNORED, INCORRECT, TOTAL, UNCLASSIFIED, recomputed
from wekabridge.output.run import Key, Run
from wekabridge.rounding import trimmed

_NOISE = 1e-9
_MAX_NUDGED_CELLS = 900


def count_rounding(run: Run) -> float:
    """How far a cell of the printed matrix may be off. WEKA rounds weights to two decimals, or even to none."""
    if run.counts is None or (run.counts % 1).any():
        return 0.005
    return 0.5 if any(run.value(title) % 1 > 0 for title in (CORRECT, INCORRECT, TOTAL)) else 0.0


def audit(run: Run) -> list[str]:
    found = list(_against_matrix(run) if run.confusion else _within_summary(run))
    if run.listing and run.confusion:
        found += _against_listing(run)
    if run.mode in ("folds", "train") and run.setup.rows and not count_rounding(run):
        rows = run.value(TOTAL) + np.nan_to_num(run.value(IGNORED))
        if abs(rows - run.setup.rows) > 0:
            run.notes.append(f"It evaluates a weight of {rows:g} on {run.setup.rows} rows, so the rows have weights.")
    return run.inconsistencies + found


def _check(run: Run, key: Key, values: list[float], source: str, slack: float = 0) -> Iterator[str]:
    figure, decimals = run.figures[key], 3 if key[0] in COLUMNS else 4
    tolerance = 0.5 * 10**-decimals + slack + _NOISE
    if values and not any(
        math.isnan(v) if math.isnan(figure.value) else abs(v - figure.value) <= tolerance for v in values
    ):
        computed = "?" if math.isnan(values[0]) else trimmed(values[0], decimals)
        yield f"line {figure.line}: {run.name_of(key)} is {figure.text}, but {source} {computed}"


def _against_matrix(run: Run) -> Iterator[str]:
    confusion = run.confusion
    assert confusion is not None
    cost = printed_cost(run)
    evidence, step = Evidence(confusion, None, cost), count_rounding(run)
    nudged = [Evidence(other, None, cost) for other in _nudged(confusion, step)]
    if step and not nudged:
        run.notes.append("Its matrix of rounded weights is too large to audit.")
        return
    for key in run.figures:
        values = recomputed(key, evidence)
        changes = [np.nan_to_num(recomputed(key, other)[-1] - values[-1], nan=1) for other in nudged] if values else []
        yield from _check(run, key, values, "the matrix gives", 1.5 * np.abs(changes).sum())
    for title in ("ROC Area", "PRC Area"):
        if (title, None) in run.figures:
            areas = np.nan_to_num([run.value(title, label) for label in range(len(confusion.labels))])
            means = [weighted_average(areas, confusion)] + [math.nan] * bool(np.isnan(run.value(title)))
            yield from _check(
                run, (title, None), means, "its classes give", 0.0005 + ratio(step * areas.size, confusion.total or 1)
            )


def _nudged(confusion: Confusion, step: float) -> Iterator[Confusion]:
    if step and confusion.counts.size <= _MAX_NUDGED_CELLS:
        for cell in np.ndindex(confusion.counts.shape):
            counts = confusion.counts.copy()
            counts[cell] += step
            yield replace(confusion, counts=counts)


def printed_cost(run: Run) -> np.ndarray | None:
    cost, size = run.setup.cost, len(run.labels or ())
    return np.array(cost) if size and [len(row) for row in cost] == [size] * size else None


def _within_summary(run: Run) -> Iterator[str]:
    total = run.value(TOTAL)
    if math.isnan(total) or not total:
        return
    parts = [title for title in (CORRECT, INCORRECT, UNCLASSIFIED) if (title, None) in run.figures]
    slack = 0.0002 if any(run.value(title) % 1 for title in parts) else 0
    for title in parts:
        if (f"{title} %", None) in run.figures:
            share = 100 * run.value(title) / total
            yield from _check(run, (f"{title} %", None), [share], "the counts give", 100 * slack / total)
    if {CORRECT, INCORRECT} <= set(parts):
        yield from _check(run, (TOTAL, None), [sum(map(run.value, parts))], "the counts give", slack)


def _against_listing(run: Run) -> Iterator[str]:
    assert run.listing is not None and run.confusion is not None
    listed, printed = run.listing.predictions, run.confusion
    if not np.array_equal(listed.confusion.counts, printed.counts):
        if listed.confusion.total == printed.total and not count_rounding(run):
            yield f"line {run.listing.lines[0]}: the listed predictions do not give the printed confusion matrix"
        else:
            run.notes.append("The listing does not add up to the matrix: it lacks rows, or the rows have weights.")
        return
    if listed.probabilities is None:
        return
    evidence, rounding = Evidence.of(listed), 0.5 * 10**-run.listing.decimals
    for key in run.figures:
        if key[0] in ("Mean absolute error", "Root mean squared error"):
            yield from _check(run, key, recomputed(key, evidence), "the listing gives", rounding)
        elif key[0] == "ROC Area" and key[1] is not None and (listed.actual >= 0).all():
            # Rounding makes ties, so the true area lies between these two.
            low, high = (evidence.per_class[f"auc_{ties}"][key[1]] for ties in ("pessimistic", "optimistic"))
            yield from _check(run, key, [(low + high) / 2], "the listing gives", np.nan_to_num(high - low) / 2)
