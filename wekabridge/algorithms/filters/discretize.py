"""The two Discretize filters, which cut numbers into bins."""

from dataclasses import replace
from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import PipelineStep, Preparation, Setting, bundled
from wekabridge.algorithms.filters.columns import (
    NewColumn,
    attributes_in,
    numeric_predictors,
    range_flags,
    with_new_columns,
)
from wekabridge.algorithms.filters.mdl_cuts import mdl_cuts
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.algorithms.sorting import weka_order
from wekabridge.algorithms.tallies import as_counts, total
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Binned, Column, bin_labels
from wekabridge.models.transform import ColumnMap, Transform
from wekabridge.utils.text import quoted

_SHARED_OPTIONS = (
    Option("-D", "make_binary", False),
    Option("-Y", "use_bin_numbers", False),
    Option("-V", "invert_selection", False),
    Option("-R", "attribute_indices", "first-last"),
    Option("-precision", "bin_range_precision", 6),
)
SUPERVISED_OPTIONS = (
    Option("-E", "use_better_encoding", False),
    Option("-K", "use_kononenko", False),
    *_SHARED_OPTIONS,
)
UNSUPERVISED_OPTIONS = (
    Option("-F", "use_equal_frequency", False),
    Option("-B", "bins", 10),
    Option("-M", "desired_weight_of_instances_per_interval", -1.0),
    *_SHARED_OPTIONS,
)


def _equal_width_cuts(cells: np.ndarray, bins: int) -> np.ndarray:
    known = cells[~np.isnan(cells)]
    width = (known.max() - known.min()) / bins if len(known) else 0
    return known.min() + width * np.arange(1, bins) if width > 0 else np.zeros(0)


def _equal_frequency_cuts(cells: np.ndarray, weights: np.ndarray, bins: int, bin_weight: float) -> np.ndarray:
    """Return the cuts between bins of about equal weight.

    Each bin ends at the border between values that brings it nearest to an equal share of the weight that is left.

    A `bin_weight` above 0 is the first bin's share, and then decides the number of bins.
    """
    order = np.argsort(cells) if as_counts(weights).dtype.kind == "i" else weka_order(cells)
    order = order[: np.count_nonzero(~np.isnan(cells))]
    values, remaining = cells[order].tolist(), total(weights[order])
    share = bin_weight if bin_weight > 0 else remaining / bins
    wanted = int(remaining / share) if bin_weight > 0 else bins - 1
    places: list[int] = []
    filled, earlier, filled_earlier = 0.0, None, 0.0
    for place, weight in enumerate(weights[order][:-1].tolist()):
        filled, remaining = filled + weight, remaining - weight
        if values[place] == values[place + 1] or len(places) == wanted:
            continue
        if filled >= share:
            if earlier is not None and share - filled_earlier < filled - share:
                places.append(earlier)
                filled -= filled_earlier
            else:
                places.append(place)
                filled = 0.0
            share = (remaining + filled) / (wanted + 1 - len(places))
        earlier = None if places[-1:] == [place] else place
        filled_earlier = filled
    if len(places) < wanted and earlier is not None:
        places.append(earlier)
    return np.array([(values[place] + values[place + 1]) / 2 for place in places])


def check(settings: Settings) -> None:
    require(1 <= settings.get("bins", 1) <= 100_000, "Discretize takes from 1 to 100000 bins")
    require(0 <= settings["bin_range_precision"] <= 100, "Discretize takes a precision from 0 to 100")


def fit_supervised(
    data: Encoded,
    use_better_encoding: bool = False,
    use_kononenko: bool = False,
    attribute_indices: str = "first-last",
    invert_selection: bool = False,
    **naming: Any,
) -> list[Transform]:
    if data.class_index < 0 or data.header.task != "classification":
        raise LearnerError("The supervised Discretize needs a nominal class. Use unsupervised.attribute.Discretize.")
    if np.isnan(data.column(data.class_index)).any():
        raise LearnerError("The supervised Discretize cannot handle rows of unknown class. Remove them.")
    chosen = _chosen(data.header, attribute_indices, invert_selection)
    cuts = mdl_cuts(data, chosen, use_better_encoding, use_kononenko)
    return _binning(data.header, dict(zip(chosen, cuts, strict=True)), **naming)


def fit_unsupervised(
    data: Encoded,
    use_equal_frequency: bool = False,
    bins: int = 10,
    desired_weight_of_instances_per_interval: float = -1.0,
    attribute_indices: str = "first-last",
    invert_selection: bool = False,
    **naming: Any,
) -> list[Transform]:
    columns, cuts = data.columns(), {}
    for at in _chosen(data.header, attribute_indices, invert_selection):
        if use_equal_frequency:
            cuts[at] = _equal_frequency_cuts(columns[at], data.weights, bins, desired_weight_of_instances_per_interval)
        else:
            cuts[at] = _equal_width_cuts(columns[at], bins)
    return _binning(data.header, cuts, **naming)


def _chosen(header: Header, ranges: str, is_inverted: bool) -> list[int]:
    return sorted({*attributes_in(ranges, len(header.attributes), is_inverted)} & {*numeric_predictors(header)})


def _binning(
    header: Header,
    all_cuts: dict[int, np.ndarray],
    make_binary: bool = False,
    use_bin_numbers: bool = False,
    bin_range_precision: int = 6,
) -> list[Transform]:
    def binned(at: int, name: str, cuts: np.ndarray) -> NewColumn:
        labels = _labels(cuts, use_bin_numbers, bin_range_precision)
        if len(set(labels)) < len(labels):
            raise LearnerError(f"Two bins of {quoted(name)} would have one label. Raise Discretize's -precision.")
        return Attribute(name, "nominal", labels, weight=header.attributes[at].weight), Binned(at, cuts)

    changes = {}
    for at, cuts in all_cuts.items():
        name = header.attributes[at].name
        if make_binary and len(cuts):
            changes[at] = [binned(at, f"{name}_{number}", cut) for number, cut in enumerate(cuts[:, None], 1)]
        else:
            changes[at] = [binned(at, name, cuts)]
    return with_new_columns(header, changes)


def _labels(cuts: np.ndarray, use_bin_numbers: bool, decimals: int) -> tuple[str, ...]:
    if use_bin_numbers and len(cuts):
        return tuple(f"'B{number}of{len(cuts) + 1}'" for number in range(1, len(cuts) + 2))
    return bin_labels(cuts.tolist(), decimals)


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    columns: list[Column] = []
    for at, (attribute, stored) in enumerate(zip(before.attributes, saved.m_CutPoints, strict=True)):
        cuts = np.array(() if stored is None else stored, float)
        if attribute.kind == after.attributes[len(columns)].kind:
            columns.append(Column(at))
        elif saved.m_MakeBinary and len(cuts):
            columns += [Binned(at, cut) for cut in cuts[:, None]]
        else:
            columns.append(Binned(at, cuts))
    return [ColumnMap(after, tuple(columns))]


def supervised_equivalent(settings: Settings, header: Header) -> Preparation:
    if header.task != "classification":
        raise LearnerError("The supervised Discretize needs a nominal class. Use unsupervised.attribute.Discretize.")
    return _with_ranges(steps.ENTROPY_BINS, settings, header)


def unsupervised_equivalent(settings: Settings, header: Header) -> Preparation:
    by_count = settings["use_equal_frequency"]
    strategy = ("quantile", "-F: bins of equal count") if by_count else ("uniform", "no -F: bins of equal width")
    chosen = Setting("n_bins", settings["bins"], f"-B {settings['bins']}"), Setting("strategy", *strategy)
    like = "sklearn.preprocessing.KBinsDiscretizer"
    step = PipelineStep("discretisation", bundled("bins.EqualBins"), "The unsupervised Discretize", chosen, like=like)
    differences = ("Where many values are equal, WEKA places the cuts of equal count otherwise.",) if by_count else ()
    return replace(_with_ranges(step, settings, header), differences=differences)


def _with_ranges(step: PipelineStep, settings: Settings, header: Header) -> Preparation:
    _ = settings["use_bin_numbers"], settings["bin_range_precision"]  # these only name the bins
    ranges, is_inverted = settings["attribute_indices"], settings["invert_selection"]
    bins = {header.attributes[at].name for at in _chosen(header, ranges, is_inverted)}
    spared = [other.name for other in header.predictors if other.kind != "nominal" and other.name not in bins]
    if spared:
        step = replace(step, settings=(*step.settings, Setting("spared", spared, range_flags(ranges, is_inverted))))
    return Preparation(
        (step,), steps.with_attributes_replaced(header, {name: [Attribute(name, "nominal")] for name in bins})
    )


SUPERVISED = Filter(
    "weka.filters.supervised.attribute.Discretize",
    "Bins numbers by Fayyad and Irani's rule",
    options=SUPERVISED_OPTIONS,
    check=check,
    read=read,
    fit=fit_supervised,
    equivalent=supervised_equivalent,
)
UNSUPERVISED = Filter(
    "weka.filters.unsupervised.attribute.Discretize",
    "Bins numbers by width or count",
    options=UNSUPERVISED_OPTIONS,
    check=check,
    read=read,
    fit=fit_unsupervised,
    equivalent=unsupervised_equivalent,
)
