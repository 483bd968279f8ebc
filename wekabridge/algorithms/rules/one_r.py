"""OneR: Holte's rules on a single attribute."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, Capabilities
from wekabridge.algorithms.inner_schemes import fallback_of
from wekabridge.algorithms.rules import zero_r
from wekabridge.algorithms.settings import Option
from wekabridge.algorithms.tallies import of_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.condition import Condition, intervals
from wekabridge.models.rule_list import RuleList
from wekabridge.utils.text import quoted

OPTIONS = (Option("-B", "min_bucket_size", 6),)


class _Rule(NamedTuple):
    attribute: int
    cuts: np.ndarray
    counts: np.ndarray
    """Labels or buckets by classes. The last row is for a missing value."""


def fit(data: Encoded, *, min_bucket_size: int) -> RuleList:
    data, header = of_known_class(data), data.header
    if not header.predictors:
        return _certain(zero_r.fit(data))
    columns = data.columns()
    classes = columns[data.class_index].astype(np.int64)
    rules = (
        _rule(header, at, cells, classes, min_bucket_size) for at, cells in enumerate(columns) if at != data.class_index
    )
    best = max(rules, key=lambda rule: rule.counts.max(axis=1).sum())
    return _rule_list(header, best.attribute, best.cuts.tolist(), best.counts.argmax(axis=1).tolist())


def _rule(header: Header, attribute: int, cells: np.ndarray, classes: np.ndarray, least: int) -> _Rule:
    size, is_missing = len(header.labels), np.isnan(cells)
    if labels := len(header.attributes[attribute].labels):
        places = np.where(is_missing, labels, cells).astype(np.int64) * size + classes
        return _Rule(attribute, np.zeros(0), np.bincount(places, minlength=(labels + 1) * size).reshape(-1, size))
    from wekabridge.algorithms.kernels.rules import buckets_of

    if is_missing.all():
        name = quoted(header.attributes[attribute].name)
        raise LearnerError(f"OneR cannot handle {name}, which has no value in the training rows. Drop it.")
    order = np.argsort(cells)[: np.count_nonzero(~is_missing)]
    numbers = cells[order]
    starts, counts = buckets_of(numbers, classes[order], size, least)
    # Neighbouring buckets may have ended with the same class.
    leaders = counts.argmax(axis=1)
    changes = np.flatnonzero(leaders[1:] != leaders[:-1]) + 1
    merged = np.add.reduceat(counts, np.append(0, changes))
    cuts = (numbers[starts[changes] - 1] + numbers[starts[changes]]) / 2
    return _Rule(attribute, cuts, np.vstack([merged, np.bincount(classes[is_missing], minlength=size)]))


def read(saved: JavaObject, header: Header) -> RuleList:
    if isinstance(fallback := fallback_of(saved, header), RuleList):
        return _certain(fallback)
    rule = saved.m_rule
    zero_r.check_class_position(rule.m_class, header)
    cuts = [] if rule.m_breakpoints is None else rule.m_breakpoints.tolist()
    # If no training row lacked the value, a row that lacks it gets the first class.
    classes = [*rule.m_classifications.tolist(), max(rule.m_missingValueClass, 0)]
    return _rule_list(header, rule.m_attr.m_Index, cuts, classes)


def _certain(frequencies: RuleList) -> RuleList:
    return replace(frequencies, default=np.eye(len(frequencies.labels))[frequencies.default.argmax()])


def _rule_list(header: Header, attribute: int, cuts: list[float], classes: list[int]) -> RuleList:
    """Return the rules on one attribute.

    `classes` has one for each label or bucket, and last that for a missing value.
    """
    conditions: list[tuple[Condition, ...]]
    if header.attributes[attribute].kind == "nominal":
        conditions = [(Condition(attribute, "in", (label,)),) for label in range(len(classes) - 1)]
    else:
        conditions = intervals(attribute, cuts, ">=", "<")
    answers = np.eye(len(header.labels))[classes]
    return RuleList(header, "OneR", tuple(conditions), answers[:-1], answers[-1])


ALGORITHM = Algorithm(
    "weka.classifiers.rules.OneR",
    "Rules on the one best attribute",
    options=OPTIONS,
    capabilities=Capabilities(weights=False),
    fit=fit,
    read=read,
)
