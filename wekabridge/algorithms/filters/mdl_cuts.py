"""Fayyad and Irani's cuts (1993): each range is halved where entropy falls most, while that pays for the cut."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from wekabridge.algorithms.sorting import weka_order
from wekabridge.algorithms.tallies import LN_2, as_counts, entropy, entropy_given_branch, totals
from wekabridge.data.encoded import Encoded, SparseColumns

_CELLS_AT_ONCE = 2**19


def mdl_cuts(
    data: Encoded, attributes: Sequence[int], use_better_encoding: bool = False, use_kononenko: bool = False
) -> list[np.ndarray]:
    """Return the cuts of each of these numeric attributes, which are given in ascending order. Every class is known."""
    if not len(attributes) or not len(data.weights):
        return [np.zeros(0) for _ in attributes]
    columns, weights = data.columns(), as_counts(data.weights)
    classes, size = columns[data.class_index].astype(int), len(data.header.labels)
    if isinstance(columns, SparseColumns) and weights.dtype.kind == "i":
        blocks = _merged_blocks(columns, attributes, classes, weights, size)
    else:
        blocks = _blocks(columns, attributes, classes, weights, size)
    cuts: dict[int, np.ndarray] = {}
    for chosen, runs in blocks:
        cuts.update(zip(chosen, _cuts(runs, use_better_encoding, use_kononenko), strict=True))
    return [cuts[at] for at in attributes]


def _blocks(
    columns: np.ndarray | SparseColumns, attributes: Sequence[int], classes: np.ndarray, weights: np.ndarray, size: int
) -> Iterator[tuple[list[int], "_Runs"]]:
    """Yield a few attributes at a time, each with all its rows.

    Sums of fractions depend on the order of equal values. WEKA sorts one copy by each attribute, last to first.
    """
    step, order = max(1, _CELLS_AT_ONCE // (len(weights) * size)), np.arange(len(weights))
    for first in reversed(range(0, len(attributes), step)):
        chosen = list(attributes[first : first + step])
        values = np.array([columns[at] for at in chosen])
        if weights.dtype.kind == "i":
            rows = np.argsort(values, axis=1)
        else:
            rows = np.empty(values.shape, int)
            for at in reversed(range(len(chosen))):
                order = rows[at] = order[weka_order(values[at, order])]
        values = np.take_along_axis(values, rows, axis=1)
        yield chosen, _Runs(values, classes[rows.ravel()], weights[rows.ravel()], size)


def _merged_blocks(
    columns: SparseColumns, attributes: Sequence[int], classes: np.ndarray, weights: np.ndarray, size: int
) -> Iterator[tuple[list[int], "_Runs"]]:
    """Yield blocks as `_blocks` does, for sparse columns and whole weights, whose sums are exact in any order.

    An attribute's zeros are merged into one for each class.

    Attributes with a like number of stored cells go together, and are filled up with missing values.
    """
    class_rows, class_weights = np.bincount(classes, minlength=size), np.bincount(classes, weights, size)
    scales = np.array([len(columns.stored(at)[0]).bit_length() for at in attributes])
    for scale in np.unique(scales).tolist():
        alike, length = np.array(attributes)[scales == scale].tolist(), 2**scale + size
        step = max(1, _CELLS_AT_ONCE // (length * size))
        for first in range(0, len(alike), step):
            chosen = alike[first : first + step]
            values = np.full((len(chosen), length), np.nan)
            labels, amounts, repeats = np.zeros((3, *values.shape), np.int64)
            labels[:, :size] = np.arange(size)
            for line, at in enumerate(chosen):
                rows, cells = columns.stored(at)
                span, row_classes = slice(size, size + len(rows)), classes[rows]
                values[line, span], labels[line, span], amounts[line, span] = cells + 0.0, row_classes, weights[rows]
                repeats[line, span] = 1
                repeats[line, :size] = class_rows - np.bincount(row_classes, minlength=size)
                amounts[line, :size] = class_weights - np.bincount(row_classes, weights[rows], size)
            values[:, :size] = np.where(repeats[:, :size] > 0, 0.0, np.nan)
            order = np.argsort(values, axis=1)
            values, *others = (np.take_along_axis(part, order, axis=1) for part in (values, labels, amounts, repeats))
            labels, amounts, repeats = (part.ravel() for part in others)
            yield chosen, _Runs(values, labels, amounts, size, repeats)


class _Runs:
    """Sorted columns laid end to end, so that the ranges of all of them are cut together.

    A border is a place between two values, or at either end of a column's known values. A range is two borders.
    """

    def __init__(
        self, values: np.ndarray, classes: np.ndarray, weights: np.ndarray, size: int, repeats: np.ndarray | None = None
    ) -> None:
        """Find the borders. `repeats` says how many rows each value stands for, if not one."""
        self.values, self.classes, self.weights, self.size = values.ravel(), classes, weights, size
        self.column_starts = np.arange(len(values)) * values.shape[1]
        column_ends = self.column_starts + np.count_nonzero(~np.isnan(values), axis=1)
        is_border = np.zeros(values.size + 1, bool)
        is_border[1:-1] = self.values[:-1] < self.values[1:]
        is_border[self.column_starts] = is_border[column_ends] = is_border[-1] = True
        self.borders = np.flatnonzero(is_border)
        self.rows_before = self.borders if repeats is None else np.append(0, np.cumsum(repeats))[self.borders]
        self.whole_columns = np.searchsorted(self.borders, [self.column_starts, column_ends])
        self.is_exact = weights.dtype.kind == "i"
        self.candidates = np.arange(len(self.borders))
        if self.is_exact:
            count = len(self.borders)
            counts = np.bincount(classes * count + np.cumsum(is_border[:-1]), weights, size * count)
            counts = counts.astype(np.int64).reshape(size, count)
            self.counts_before = np.cumsum(counts, axis=1)
            # The best cut never parts two values that both hold the same single class.
            is_present = counts > 0
            classes_nearby = (is_present[:, :-1] | is_present[:, 1:]).sum(axis=0)
            self.candidates = np.flatnonzero((classes_nearby > 1) | (weights == 0).any())

    def counts(
        self, starts: np.ndarray, ends: np.ndarray, ranges: np.ndarray, cuts: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Return the class counts of each range, and those on both sides of each cut.

        `ranges` says which one a cut is in.
        """
        if self.is_exact:
            before = self.counts_before
            whole = before[:, ends] - before[:, starts]
            below = before.take(cuts, axis=1) - before.take(starts[ranges], axis=1)
            return whole, np.array([below, whole.take(ranges, axis=1) - below])
        prior, sides = np.empty((self.size, len(starts))), np.empty((2, self.size, len(cuts)))
        for at, (start, end) in enumerate(zip(self.borders[starts], self.borders[ends], strict=True)):
            moved = (self.classes[start:end] == np.arange(self.size)[:, None]) * self.weights[start:end]
            left = np.cumsum(moved, axis=1)
            prior[:, at] = left[:, -1]
            right = np.cumsum(np.column_stack([prior[:, at], -moved]), axis=1)
            inside = slice(*np.searchsorted(ranges, [at, at + 1]))
            places = self.borders[cuts[inside]] - start
            sides[:, :, inside] = left[:, places - 1], right[:, places]
        return prior, sides


def _cuts(runs: _Runs, use_better_encoding: bool, use_kononenko: bool) -> list[np.ndarray]:
    (starts, ends), accepted = runs.whole_columns, [np.zeros(0, int)]
    while True:
        firsts = np.searchsorted(runs.candidates, starts, side="right")
        lengths = np.searchsorted(runs.candidates, ends) - firsts
        starts, ends, firsts, lengths = np.array([starts, ends, firsts, lengths])[:, lengths > 0]
        if not len(starts):
            break
        ranges, offsets = np.repeat(np.arange(len(starts)), lengths), np.cumsum(lengths) - lengths
        cuts = runs.candidates[np.arange(len(ranges)) + (firsts - offsets)[ranges]]
        prior, sides = runs.counts(starts, ends, ranges, cuts)
        after = entropy_given_branch(sides)
        lowest = np.flatnonzero(after == np.minimum.reduceat(after, offsets)[ranges])
        best = lowest[np.searchsorted(lowest, offsets)]
        places = (ends - starts if use_better_encoding else runs.rows_before[ends] - runs.rows_before[starts]) - 1
        parts = np.stack([prior, *sides[:, :, best]], axis=1)
        entropies = entropy(parts)
        gain = entropies[0] - after[best]
        cost = np.log(places) / LN_2
        pays = _pays_by_kononenko(parts, cost) if use_kononenko else _pays_by_fayyad_irani(parts, entropies, gain, cost)
        pays &= gain > 0
        accepted.append(cuts[best[pays]])
        starts, ends = np.append(starts[pays], accepted[-1]), np.append(accepted[-1], ends[pays])
    places = runs.borders[np.sort(np.concatenate(accepted))]
    middles = (runs.values[places - 1] + runs.values[places]) / 2
    limits = [*np.searchsorted(places, runs.column_starts).tolist(), len(places)]
    return [middles[start:end] for start, end in pairwise(limits)]


def _pays_by_fayyad_irani(parts: np.ndarray, entropies: np.ndarray, gain: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """Return whether each cut saves more bits than it takes. `parts` is classes by (whole, left, right) by cuts.

    `cost` is the bits that name its place.
    """
    present = (parts > 0).sum(axis=0)
    whole, left, right = present * entropies
    labellings = np.log(np.maximum(3.0 ** present[0] - 2, 1)) / LN_2
    with np.errstate(divide="ignore", invalid="ignore"):  # all rows may weigh 0
        return gain > (cost + (labellings - (whole - right - left))) / totals(parts[:, 0])


def _pays_by_kononenko(parts: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """Return whether each cut pays by Kononenko's code (1995), which sends the class counts and then their order.

    With few rows both sides are often equal but for their last bits, so the terms are not rearranged.
    """
    from scipy.special import gammaln

    sizes, present = totals(parts), (parts[:, 0] > 0).sum(axis=0).clip(1)
    choices = sizes + present - 1
    counts = (gammaln(choices + 1) - gammaln(present) - gammaln(choices - (present - 1) + 1)) / LN_2
    orders = (gammaln(sizes + 1) - totals(gammaln(parts + 1))) / LN_2
    return orders[0] + counts[0] > cost + (counts[1] + counts[2]) + (orders[1] + orders[2])
