"""The two NominalToBinary filters, which turn labels into indicators."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import Filter, NotModelled
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Preparation, Setting
from wekabridge.algorithms.filters.columns import NewColumn, attributes_in, with_new_columns
from wekabridge.algorithms.settings import Option, Settings
from wekabridge.algorithms.sorting import weka_order
from wekabridge.algorithms.tallies import total
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Column, Recoded
from wekabridge.models.transform import ColumnMap, Transform
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.utils.text import quoted

SUPERVISED_OPTIONS = (Option("-N", "binary_attributes_nominal", False), Option("-A", "transform_all_values", False))
UNSUPERVISED_OPTIONS = (
    *SUPERVISED_OPTIONS,
    Option("-R", "attribute_indices", "first-last"),
    Option("-V", "invert_selection", False),
)


def fit_unsupervised(
    data: Encoded,
    binary_attributes_nominal: bool = False,
    transform_all_values: bool = False,
    attribute_indices: str = "first-last",
    invert_selection: bool = False,
) -> list[Transform]:
    changes: dict[int, list[NewColumn]] = {}
    for at in attributes_in(attribute_indices, len(data.attributes), invert_selection):
        old = data.attributes[at]
        if old.kind != "nominal" or at == data.class_index:
            continue
        if len(old.labels) > 2 or transform_all_values:
            changes[at] = [
                (_indicator(old, [label], binary_attributes_nominal), Recoded(at, table))
                for label, table in zip(old.labels, np.eye(len(old.labels)), strict=True)
            ]
        elif not binary_attributes_nominal:
            changes[at] = [(_indicator(old, old.labels[1:], is_nominal=False), Column(at))]
    return with_new_columns(data.header, changes)


def fit_supervised(
    data: Encoded, binary_attributes_nominal: bool = False, transform_all_values: bool = False
) -> list[Transform]:
    """Fit the supervised filter.

    For a numeric class the labels are ordered by their mean, and each column tells the rest from a start.
    """
    if data.class_index < 0 or data.header.target.kind not in ("nominal", "numeric", "date"):
        raise LearnerError("The supervised NominalToBinary needs a class. Use unsupervised.attribute.NominalToBinary.")
    is_all_binary = binary_attributes_nominal and all(len(old.labels) <= 2 for old in data.attributes)
    if data.header.task == "classification" or (is_all_binary and not transform_all_values):
        return fit_unsupervised(data, binary_attributes_nominal, transform_all_values)
    _check_has_labels(data.header)
    changes: dict[int, list[NewColumn]] = {}
    for at, old in enumerate(data.attributes):
        if old.kind == "nominal":
            order = weka_order(_class_means(data, at))
            labels, places = [old.labels[code] for code in order], np.argsort(order)
            changes[at] = [
                (_indicator(old, labels[start:], binary_attributes_nominal), Recoded(at, (places >= start) * 1.0))
                for start in range(1, len(labels))
            ]
    return with_new_columns(data.header, changes)


def _check_has_labels(header: Header) -> None:
    for attribute in header.attributes:
        if attribute.kind == "nominal" and not attribute.labels:
            raise NotModelled(
                f"{quoted(attribute.name)} has no labels, so WEKA's supervised NominalToBinary mixes up the columns. "
                "That runs only in Java. Remove the attribute."
            )


def _class_means(data: Encoded, at: int) -> np.ndarray:
    """Return the mean of the class for each label of an attribute. A label with no rows has the mean of all."""
    cells, targets, count = data.column(at), data.column(data.class_index), len(data.attributes[at].labels)
    is_known = ~np.isnan(cells) & ~np.isnan(targets)
    codes, weights = cells[is_known].astype(int), data.weights[is_known]
    sums, sizes = np.bincount(codes, weights * targets[is_known], count), np.bincount(codes, weights, count)
    if total(sizes) <= EPSILON:
        return sums
    return np.divide(sums, sizes, out=np.full(count, total(sums) / total(sizes)), where=sizes > EPSILON)


def _indicator(old: Attribute, labels: Sequence[str], is_nominal: bool) -> Attribute:
    name = f"{old.name}={','.join(labels)}" if labels else old.name
    return (
        Attribute(name, "nominal", ("f", "t"), weight=old.weight) if is_nominal else Attribute(name, weight=old.weight)
    )


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    columns: list[Column] = []
    is_unchanged = before.attributes == after.attributes
    names = [attribute.name for attribute in after.attributes]
    if saved.get("m_Indices") is not None and not is_unchanged:
        _check_has_labels(before)
    for at, attribute in enumerate(before.attributes):
        count = len(attribute.labels)
        if is_unchanged or at == before.class_index or attribute.kind != "nominal":
            columns.append(Column(at))
        elif saved.get("m_Indices") is not None:
            # For a numeric class the labels are ordered by their mean, and each column tells a rest from a start.
            places = np.argsort(saved.m_Indices[at])
            columns += [Recoded(at, (places > step).astype(float)) for step in range(count - 1)]
        elif attribute.name in names[len(columns) : len(columns) + 1] or (count <= 2 and not saved.m_TransformAll):
            columns.append(Column(at))
        else:
            columns += [Recoded(at, indicator) for indicator in np.eye(count)]
    return [ColumnMap(after, tuple(columns))]


def unsupervised_equivalent(settings: Settings, header: Header) -> Preparation:
    one_for_a_pair = not settings["transform_all_values"]
    indicators = {}
    for attribute in header.predictors:
        if attribute.kind == "nominal":
            labels = attribute.labels[1:] if one_for_a_pair and len(attribute.labels) == 2 else attribute.labels
            indicators[attribute.name] = [Attribute(f"{attribute.name}={label}") for label in labels]
    step = replace(steps.INDICATORS, settings=(Setting("one_for_a_pair", one_for_a_pair, "-A turns this off"),))
    return Preparation((step,), steps.with_attributes_replaced(header, indicators))


def supervised_equivalent(settings: Settings, header: Header) -> Preparation:
    if header.task == "classification":
        return unsupervised_equivalent(settings, header)
    indicators = {
        attribute.name: [Attribute(f"{attribute.name}>={place}") for place in range(1, len(attribute.labels))]
        for attribute in header.predictors
        if attribute.kind == "nominal"
    }
    return Preparation((steps.ORDERED_INDICATORS,), steps.with_attributes_replaced(header, indicators))


SUPERVISED = Filter(
    "weka.filters.supervised.attribute.NominalToBinary",
    "Makes indicators, ordered by a numeric class",
    options=SUPERVISED_OPTIONS,
    read=read,
    fit=fit_supervised,
    equivalent=supervised_equivalent,
)
UNSUPERVISED = Filter(
    "weka.filters.unsupervised.attribute.NominalToBinary",
    "Makes indicators of labels",
    options=UNSUPERVISED_OPTIONS,
    read=read,
    fit=fit_unsupervised,
    equivalent=unsupervised_equivalent,
)
