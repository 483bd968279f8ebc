"""WEKA's Euclidean distance, and the search for the nearest training rows."""

import numpy as np

_SLACK = 1e-10
"""Far more than the relative rounding error of an estimate."""
_MOST_INDICATORS = 64
_CELLS_AT_ONCE = 2**20
_STEPS_ON_ONE_THREAD = 2**18
"""OpenBLAS shares out any product of more multiplications than this."""
_STEPS_WORTH_THREADS = 2**26


class Distances:
    """A squared distance is the sum, from the first attribute to the last, of the squares of these differences.

    Labels differ by 0 if they are known and equal, and otherwise by 1. If `is_scaled`, a number x first becomes
    (x - low) / (high - low), or 0 if the range has no width, and the range becomes 0 to 1. A missing number is as far
    from a known one as the farther end of the range is, and two missing numbers are the whole range apart.
    """

    def __init__(
        self, training: np.ndarray, is_nominal: np.ndarray, lows: np.ndarray, highs: np.ndarray, is_scaled: bool
    ) -> None:
        self.is_nominal = is_nominal
        is_rescaled = ~is_nominal & is_scaled
        self.shifts = np.where(is_rescaled & (highs > lows), lows, 0)
        self.widths = np.where(is_rescaled, np.where(highs > lows, highs - lows, np.inf), 1)
        self.lows: np.ndarray = np.zeros(len(lows)) if is_scaled else lows
        self.highs: np.ndarray = np.ones(len(highs)) if is_scaled else highs
        self.training = (training - self.shifts) / self.widths

        # Labels are compared through indicator columns, unless an attribute has too many.
        labels = {at: np.unique(training[:, at]) for at in np.flatnonzero(is_nominal)}
        self.indicated = {at: found for at, found in labels.items() if len(found) <= _MOST_INDICATORS}
        self.compared = [at for at in labels if at not in self.indicated]
        known, numbers, to_missing = self._numbers(self.training)
        # (x - t)^2 = x^2 - 2xt + t^2 makes all distances one product: of these terms and those in `_estimates`.
        self.terms = np.hstack([known, -2 * numbers, numbers**2, to_missing, ~known, -self._indicators(self.training)])
        self.has_term = self.terms.any(axis=0)
        self._used, self._used_terms = np.zeros(0, int), self.terms[:, :0].T
        """Most data need few of the terms, and the same ones for each block of rows."""
        self.size = (numbers**2 + to_missing).sum(axis=1).max()

    def nearest(
        self, cells: np.ndarray, k: int, themselves: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return pairs of a row and a neighbour, with their squared distances, by row and then from near to far.

        A product of matrices finds the candidates. Only those are measured to the last bit, which decides ties.
        If the rows are training rows, `themselves` gives their positions, so that none is its own neighbour.
        """
        cells = (cells - self.shifts) / self.widths
        estimates, slack = self._estimates(cells)
        if themselves is not None:
            estimates[np.arange(len(cells)), themselves] = np.inf
            k = min(k, len(self.training) - 1)
        k = min(k, len(self.training))
        bounds = estimates.min(axis=1) if k == 1 else np.partition(estimates, k - 1, axis=1)[:, k - 1]
        rows, neighbours = np.divmod(np.flatnonzero(estimates <= (bounds + slack)[:, None]), len(self.training))
        squares = np.zeros(len(rows))
        for part in np.array_split(np.arange(len(rows)), 1 + len(rows) * cells.shape[1] // _CELLS_AT_ONCE):
            for column in self._squares(cells[rows[part]], self.training[neighbours[part]]).T:
                squares[part] += column
        order = np.lexsort((squares, rows))
        rows, neighbours, squares = rows[order], neighbours[order], squares[order]
        kept = among_first(k, rows, squares)
        return rows[kept], neighbours[kept], squares[kept]

    def _squares(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        differences = first - second
        differences = np.where(np.isnan(differences), self._to_missing(np.fmax(first, second)), differences)
        return np.where(self.is_nominal, first != second, differences**2)

    def _to_missing(self, cells: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(cells), self.highs - self.lows, np.maximum(self.highs - cells, cells - self.lows))

    def _numbers(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return which numbers are known, those numbers or 0, and their squared differences from a missing one."""
        numbers = cells[:, ~self.is_nominal]
        known = ~np.isnan(numbers)
        return known, np.where(known, numbers, 0), self._to_missing(cells)[:, ~self.is_nominal] ** 2

    def _indicators(self, cells: np.ndarray) -> np.ndarray:
        return np.hstack([cells[:, :0], *(cells[:, [at]] == labels for at, labels in self.indicated.items())])

    def _estimates(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return squared distances to all training rows, less a constant, and how far each row's may be out."""
        known, numbers, to_missing = self._numbers(cells)
        terms = np.hstack([numbers**2, numbers, known, ~known, to_missing * known, self._indicators(cells)])
        used = np.flatnonzero(self.has_term & terms.any(axis=0))
        if not np.array_equal(used, self._used):
            self._used, self._used_terms = used, np.ascontiguousarray(self.terms[:, used].T)
        estimates = _product(terms[:, used], self._used_terms)
        for at in self.compared:
            estimates += cells[:, [at]] != self.training[:, at]
        return estimates, _SLACK * (cells.shape[1] + self.size + (numbers**2 + to_missing).sum(axis=1))


def _product(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return `first @ second`, in pieces on one thread if it is small.

    On a busy machine, threads would wait for each other longer than they work.
    """
    if first.size * second.shape[1] > _STEPS_WORTH_THREADS:
        return first @ second
    product, step = np.empty((len(first), second.shape[1])), max(_STEPS_ON_ONE_THREAD // max(first.size, 1), 1)
    for start in range(0, second.shape[1], step):
        np.matmul(first, second[:, start : start + step], out=product[:, start : start + step])
    return product


def among_first(k: int, rows: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Return which of the sorted pairs are among their row's first `k`, or as far as the last of those."""
    last = np.minimum(np.searchsorted(rows, rows) + k, np.searchsorted(rows, rows, side="right")) - 1
    return distances <= distances[last]
