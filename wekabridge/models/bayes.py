"""The shape `Bayes`: a prior, times one factor for each attribute that has a value."""

from dataclasses import dataclass, field

import numpy as np

from wekabridge.data.encoded import Encoded, SparseColumns
from wekabridge.models.model import Model, normalised, softmax
from wekabridge.models.model_file import Part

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
        rounded, places = np.rint(cells / self.precision) * self.precision, slice(None)
        if len(cells) * len(self.means) > _FEW_MASSES:
            rounded, places = np.unique(rounded, return_inverse=True)  # type: ignore[assignment]
        return mass(rounded[:, None] - self.means, self.precision, self.deviations)[places] / self.divisor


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
        cells = np.rint(cells / self.precision) * self.precision if self.is_rounded else cells
        numbers, places = np.unique(cells, return_inverse=True)
        parts = np.array_split(numbers, 1 + len(numbers) * len(self.totals) // _SUMS_AT_ONCE)
        return np.concatenate([self._factors(part) for part in parts])[places]

    def _factors(self, numbers: np.ndarray) -> np.ndarray:
        """Numbers by classes. All these sums go on together, by several centres at a time."""
        lengths = np.array([len(own) for own in self.centres])
        labels, values = np.repeat(np.arange(len(lengths)), len(numbers)), np.tile(numbers, len(lengths))
        # The classes' centres are laid end to end, with one more to stand on where a class has none.
        centres, weights = np.concatenate([*self.centres, [0]]), np.concatenate([*self.weights, [0]])
        firsts, ends = (np.cumsum(lengths) - lengths)[labels], np.cumsum(lengths)[labels]
        starts = firsts + np.concatenate([np.searchsorted(own, numbers) for own in self.centres])
        totals, deviations = self.totals[labels], self.deviations[labels]
        sums, visited = np.zeros(len(values)), np.zeros(len(values))
        for step, places, left in ((1, starts, ends - starts), (-1, starts - 1, starts - firsts)):
            going, done = np.flatnonzero(left), 0
            while len(going):
                count = min(1 + done // 4 + _SUMS_AT_ONCE // 8 // len(going), left[going].max() - done)
                ahead = np.arange(done, done + count)[:, None]
                at = places[going] + step * ahead
                masses = mass(centres.take(at, mode="clip") - values[going], self.precision, deviations[going])
                own = weights.take(at, mode="clip")
                so_far, seen = _running(sums[going], masses * own), _running(visited[going], own)
                stops = (masses * (totals[going] - seen) < so_far * self.TOLERANCE) | (ahead + 1 >= left[going])
                has_stopped = stops.any(axis=0)
                last = np.where(has_stopped, stops.argmax(axis=0), count - 1), np.arange(len(going))
                sums[going], visited[going] = so_far[last], seen[last]
                going, done = going[~has_stopped], done + count
        is_empty = firsts == ends
        factors = sums / np.where(is_empty, 1, totals * self.divisor)
        factors[is_empty] = mass(values[is_empty], self.precision, deviations[is_empty])
        return factors.reshape(len(lengths), len(numbers)).T


def _running(start: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The sums so far, down each column. They take the place of the terms."""
    for row in terms:
        row += start
        start = row
    return terms


@dataclass(frozen=True, eq=False)
class Conditional(Part):
    """A table of a Bayesian network. Its attributes are nominal, and a filter in front has filled in their gaps."""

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
        has_gaps = rows.has_gaps().tolist()
        for factor, power in zip(self.factors, self.powers or (1,) * len(self.factors), strict=True):
            cells = columns[factor.attribute]
            known = np.flatnonzero(~np.isnan(cells)) if has_gaps[factor.attribute] else slice(None)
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
    """The probability of an interval of that width, whose middle is that far above the mean of a normal distribution.

    It is the plain difference of two cumulative probabilities, as in WEKA, and so is 0 far out in the upper tail.
    """
    from scipy.special import ndtr

    return ndtr((distance + width / 2) / deviation) - ndtr((distance - width / 2) / deviation)
