"""DecisionTable: Kohavi's table of the training rows, on a few chosen attributes."""

from itertools import chain

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm, NotModelled
from wekabridge.algorithms.inner_schemes import fitted_filters
from wekabridge.algorithms.rules import zero_r
from wekabridge.algorithms.selection.best_first import BEST_FIRST, Subset, best_first
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require
from wekabridge.algorithms.tallies import tally, with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject, pairs_of
from wekabridge.models.condition import Condition, intervals
from wekabridge.models.rule_list import RuleList
from wekabridge.models.sums import normalised
from wekabridge.models.transform import ColumnMap

OPTIONS = (
    Option("-X", "cross_val", 1, is_fixed=True),
    Option("-E", "evaluation_measure", ""),
    Option("-R", "display_rules", False),
    Option("-S", "search", SchemeSpec("BestFirst")),
)

_MISSING = -1
_MEASURES = ("acc", "rmse", "mae")


def check(settings: Settings) -> None:
    require(settings["evaluation_measure"] in ("", *_MEASURES), "DecisionTable's -E takes acc, rmse or mae here")
    BEST_FIRST.settings_of_only(settings["search"])


def fit(data: Encoded, *, evaluation_measure: str, display_rules: bool, search: SchemeSpec) -> RuleList:
    """Fit the table on the attributes whose table best predicts each row that is left out of it."""
    from wekabridge.algorithms.kernels.rules import cells_of, class_errors, number_errors, sums_of

    rows, header, size = with_known_class(data), data.header, len(data.header.labels)
    if not len(rows.weights):
        raise LearnerError("DecisionTable needs a row whose class is known. Give it more rows.")
    measure = evaluation_measure or ("acc" if size else "rmse")
    require(size or measure != "acc", "DecisionTable's -E acc needs a nominal class")
    discretize = "supervised.attribute.Discretize -E" if size else "unsupervised.attribute.Discretize"
    (binning,), binned = fitted_filters(rows, discretize)
    assert isinstance(binning, ColumnMap)
    columns, weights = np.ascontiguousarray(binned.dense().T), rows.weights.astype(float)
    targets = columns[rows.class_index].copy()
    columns[rows.class_index] = 0
    codes = np.where(np.isnan(columns), _MISSING, columns).astype(np.int32) - np.int32(_MISSING)
    widths = codes.max(axis=1) + 1
    if size:
        # In WEKA's priors, a row of unknown class counts for the first class.
        fallback = tally(np.nan_to_num(data.column(data.class_index)), data.weights, size, 1.0)
        errors_of, default = class_errors, normalised(fallback[None])[0]
    else:
        errors_of, default = number_errors, zero_r.fit(rows).default
        fallback = default[0]

    def table_of(subset: Subset) -> tuple[np.ndarray, np.ndarray]:
        cells, count = cells_of(codes, widths, np.array(subset, np.int64))
        return cells, sums_of(cells, count, targets, weights, size)

    def merit(subset: Subset) -> float:
        score = errors_of(*table_of(subset), targets, weights, fallback)[_MEASURES.index(measure)]
        return score if measure == "acc" else -score

    chosen = best_first(
        [at for at in range(len(codes)) if at != rows.class_index],
        merit(()),
        lambda subset, others: (merit((*subset, other)) for other in others),
        **BEST_FIRST.settings_of_only(search),
    )
    cells, sums = table_of(chosen)
    keys = codes[list(chosen)][:, np.unique(cells, return_index=True)[1]].T + _MISSING
    cuts = {at: getattr(binning.columns[at], "cuts", None) for at in chosen}
    return _rule_list(header, cuts, dict(zip(map(tuple, keys.tolist()), sums, strict=True)), default)


def read(saved: JavaObject, header: Header) -> RuleList:
    if saved.m_useIBk:
        raise NotModelled("A DecisionTable that falls back on the nearest neighbour (-I) runs only in Java.")
    # A key holds a row as the table's own filter leaves it, in that order.
    names = [attribute.name for attribute in header.attributes]
    attributes = [names.index(kept.name) for kept in header_of(saved.m_delTransform.m_OutputFormat).attributes]
    is_tested = np.array(attributes) != header.class_index
    table = {
        tuple(np.where(key.missing, _MISSING, key.attributes)[is_tested].astype(int).tolist()): sums
        for key, sums in pairs_of(saved.m_entries)
    }
    cuts = {at: saved.m_disTransform.m_CutPoints[at] for at in attributes if at != header.class_index}
    default = saved.m_classPriors.astype(float) if header.labels else np.array([saved.m_majority])
    return _rule_list(header, cuts, table, default)


def _rule_list(
    header: Header, cuts: dict[int, np.ndarray | None], table: dict[tuple[int, ...], np.ndarray], default: np.ndarray
) -> RuleList:
    """Return a rule for each cell.

    `cuts` is by tested attribute. `table` has the sums of each cell, by its labels or bins of those attributes.
    """
    keys, cells = sorted(table), [_cells(at, header, attribute_cuts) for at, attribute_cuts in cuts.items()]
    conditions = tuple(tuple(chain(*(choices[cell] for choices, cell in zip(cells, key, strict=True)))) for key in keys)
    sums = np.array([table[key] for key in keys], float).reshape(len(keys), len(header.labels) or 2)
    if not header.labels:
        with np.errstate(invalid="ignore"):  # a cell whose rows weigh nothing has no answer, as in WEKA
            means = sums[:, :1] / sums[:, 1:]
        return RuleList(header, "DecisionTable", conditions, means, default, sums[:, 1:])
    # These sums are smoothed in a way that hides the class of a cell's first row, so they give no counts.
    return RuleList(header, "DecisionTable", conditions, normalised(sums), default)


def _cells(attribute: int, header: Header, cuts: np.ndarray | None) -> list[tuple[Condition, ...]]:
    """Return the conditions for each label or bin of an attribute, and last for a missing value."""
    known: list[tuple[Condition, ...]]
    if labels := header.attributes[attribute].labels:
        known = [(Condition(attribute, "in", (label,)),) for label in range(len(labels))]
    else:
        known = intervals(attribute, [] if cuts is None else cuts.tolist(), ">", "<=")
    return [*known, (Condition(attribute, "missing", None, 1.0),)]


ALGORITHM = Algorithm(
    "weka.classifiers.rules.DecisionTable",
    "Table on a few chosen attributes",
    BOTH,
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    reference="Kohavi, R. (1995). The power of decision tables. Eighth European Conference on Machine Learning, "
    "174-189.",
    slowness=1,
)
