"""The shape `Bayes`: a prior, times one factor for each attribute that has a value."""

from dataclasses import dataclass, field

import numpy as np

from wekabridge.data.encoded import Encoded, SparseColumns
from wekabridge.models.model import Model
from wekabridge.models.model_file import Part
from wekabridge.models.sums import normalised, softmax

TINY = 1e-75
"""WEKA's least factor. A product that falls below it is scaled up by its inverse."""
_SUMS_AT_ONCE = 2**14
_FEW_MASSES = 500
"""To work out this many takes less time than to find which of them are the same."""


@dataclass(frozen=True, eq=False)
class Counts(Part):
    """How often each class had each label of an attribute, or each bin of a number."""

    attribute: int
    cuts: np.ndarray
    """The upper ends of the bins but the last. Empty for labels."""
    counts: np.ndarray
    """Labels or bins by classes, smoothed."""
    totals: np.ndarray

    def likelihoods(self, cells: np.ndarray, is_nominal: bool) -> np.ndarray:
        return (self.counts / self.totals)[cells.astype(int) if is_nominal else np.searchsorted(self.cuts, cells)]


@dataclass(frozen=True, eq=False)
class Normal(Part):
    """A number is rounded to a multiple of `precision`, halves to even. Its factor is `mass(rounded - mean, ...)`."""

    attribute: int
    precision: float
    means: np.ndarray
    """One for each class, as are the deviations."""
    deviations: np.ndarray
    divisor: float = 1.0
    """The factor is divided by this, which matters only beside `TINY`."""

    def likelihoods(self, cells: np.ndarray, is_nominal: bool) -> np.ndarray:
        rounded = np.rint(cells / self.precision) * self.precision
        if len(cells) * len(self.means) <= _FEW_MASSES:
            return self._factors(rounded)
        distinct, places = np.unique(rounded, return_inverse=True)
        return self._factors(distinct)[places]

    def _factors(self, numbers: np.ndarray) -> np.ndarray:
        return mass(numbers[:, None] - self.means, self.precision, self.deviations) / self.divisor


@dataclass(frozen=True, eq=False)
class KernelDensity(Part):
    """For each class, the weighted mean of `mass(centre - number, ...)` over its centres.

    WEKA cuts the sum short. It goes up from the first centre that is not below the number, and then down from the one
    before that. Each direction ends after a centre whose mass, times the weight not yet visited, is less than
    `TOLERANCE` times the sum so far. A class with no centres has the factor `mass(number, ...)`.
    """

    attribute: int
    precision: float
    centres: tuple[np.ndarray, ...]
    """For each class, in ascending order."""
    weights: tuple[np.ndarray, ...]
    totals: np.ndarray
    """For each class, the sum of its weights."""
    deviations: np.ndarray
    is_rounded: bool = False
    """Whether a number is first rounded as in `Normal`."""
    divisor: float = 1.0
    """The factor of each class that has centres is divided by this."""

    TOLERANCE = 0.01

    def likelihoods(self, cells: np.ndarray, is_nominal: bool) -> np.ndarray:
        if self.is_rounded:
            cells = np.rint(cells / self.precision) * self.precision
        numbers, places = np.unique(cells, return_inverse=True)
        parts = np.array_split(numbers, 1 + len(numbers) * len(self.totals) // _SUMS_AT_ONCE)
        return np.concatenate([self._factors(part) for part in parts])[places]

    def _factors(self, numbers: np.ndarray) -> np.ndarray:
        """Return the factors, numbers by classes.

        Each pair of a class and a number has a sum. All sums go on together, by several centres at a time.
        """
        lengths = np.array([len(of_class) for of_class in self.centres])
        labels, values = np.repeat(np.arange(len(lengths)), len(numbers)), np.tile(numbers, len(lengths))
        # The classes' centres are laid end to end. One more keeps the array from being empty.
        centres, weights = np.concatenate([*self.centres, [0]]), np.concatenate([*self.weights, [0]])
        firsts, ends = (np.cumsum(lengths) - lengths)[labels], np.cumsum(lengths)[labels]
        starts = firsts + np.concatenate([np.searchsorted(of_class, numbers) for of_class in self.centres])
        totals, deviations = self.totals[labels], self.deviations[labels]
        sums, visited = np.zeros(len(values)), np.zeros(len(values))

        def add_centres(direction: int, origins: np.ndarray, available: np.ndarray) -> None:
            """Add to each sum from its origin, until it is cut short or its available centres are used up."""
            active, done = np.flatnonzero(available), 0
            while len(active):
                count = min(1 + done // 4 + _SUMS_AT_ONCE // 8 // len(active), available[active].max() - done)
                ahead = np.arange(done, done + count)[:, None]
                at = origins[active] + direction * ahead
                masses = mass(centres.take(at, mode="clip") - values[active], self.precision, deviations[active])
                weight = weights.take(at, mode="clip")
                so_far, seen = _running_sums(sums[active], masses * weight), _running_sums(visited[active], weight)
                is_enough = masses * (totals[active] - seen) < so_far * self.TOLERANCE
                stops = is_enough | (ahead + 1 >= available[active])
                has_stopped = stops.any(axis=0)
                last = np.where(has_stopped, stops.argmax(axis=0), count - 1), np.arange(len(active))
                sums[active], visited[active] = so_far[last], seen[last]
                active, done = active[~has_stopped], done + count

        add_centres(1, starts, ends - starts)
        add_centres(-1, starts - 1, starts - firsts)
        is_empty = firsts == ends
        factors = sums / np.where(is_empty, 1, totals * self.divisor)
        factors[is_empty] = mass(values[is_empty], self.precision, deviations[is_empty])
        return factors.reshape(len(lengths), len(numbers)).T


def _running_sums(start: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Return the sums so far down each column, from `start`. They overwrite the terms."""
    for row in terms:
        row += start
        start = row
    return terms


@dataclass(frozen=True, eq=False)
class Conditional(Part):
    """A table of a Bayesian network. Its attributes are nominal, and a filter in front has imputed missing values."""

    attributes: tuple[int, ...]
    """A node and its parents, without the class."""
    probabilities: np.ndarray
    """An axis for the labels of each of those attributes, and a last one for the classes."""


@dataclass(frozen=True, eq=False)
class Bayes(Model):
    """The prior is `class_counts / total`. Naive Bayes has `factors`, and a network has `tables` instead.

    Each factor whose cell is not missing is raised to its power, lifted to `TINY` if it is less, and multiplied in.
    The entries of tables are multiplied in as they are, by adding their logarithms. The products are normalised.
    """

    class_counts: np.ndarray = field(repr=False)
    total: float
    factors: tuple[Counts | Normal | KernelDensity, ...] = field(repr=False)
    powers: tuple[float, ...] = field(default=(), repr=False)
    """One for each factor, from the weights of attributes. Empty if all are 1."""
    tables: tuple[Conditional, ...] = field(default=(), repr=False)

    @np.errstate(over="ignore", invalid="ignore")  # as in WEKA, a product of many densities may be infinite
    def distributions(self, rows: Encoded) -> np.ndarray:
        columns = rows.columns()
        products = np.tile(self.class_counts / self.total, (len(rows.weights), 1))
        if self.tables:
            return self._of_network(columns, products)
        has_missing = rows.has_missing_values().tolist()
        for factor, power in zip(self.factors, self.powers or (1,) * len(self.factors), strict=True):
            cells = columns[factor.attribute]
            known = np.flatnonzero(~np.isnan(cells)) if has_missing[factor.attribute] else slice(None)
            is_nominal = self.header.attributes[factor.attribute].kind == "nominal"
            likelihoods = factor.likelihoods(cells[known], is_nominal)
            products[known] *= np.maximum(TINY, likelihoods if power == 1 else likelihoods**power)
            if (products < TINY).any():
                products[~np.isnan(cells) & (products.max(axis=1) < TINY)] *= 1e75
        return normalised(products)

    def _of_network(self, columns: np.ndarray | SparseColumns, priors: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):  # without smoothing, a row can be impossible
            scores = np.log(priors)
            for table in self.tables:
                scores += np.log(table.probabilities)[tuple(columns[at].astype(int) for at in table.attributes)]
            return np.nan_to_num(softmax(scores))


def mass(distance: np.ndarray, width: float, deviation: np.ndarray) -> np.ndarray:
    """Return the probability of an interval of this width, whose middle is this far above a normal mean.

    It is the plain difference of two cumulative probabilities, as in WEKA, and so is 0 far out in the upper tail.
    """
    from scipy.special import ndtr

    return ndtr((distance + width / 2) / deviation) - ndtr((distance - width / 2) / deviation)
