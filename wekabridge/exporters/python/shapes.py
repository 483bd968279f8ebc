"""From each shape to a function of `runtime.py` and its numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wekabridge.exporters.exporter import entry_for
from wekabridge.exporters.python import runtime
from wekabridge.exporters.python.source import Code, Source, listing
from wekabridge.models.bayes import Bayes, Counts, KernelDensity, Normal
from wekabridge.models.columns import Binned, Column, Imputed, Matched, Recoded, Scaled
from wekabridge.models.condition import COMPARISONS, Condition
from wekabridge.models.ensemble import CostSensitive, Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.kernel import COUPLING_TOLERANCE, Kernel
from wekabridge.models.linear import BoostedLines, Linear
from wekabridge.models.model import Model
from wekabridge.models.neighbours import Neighbours
from wekabridge.models.network import SATURATION, Network
from wekabridge.models.rule_list import NEGLIGIBLE, RuleList
from wekabridge.models.transform import ColumnMap
from wekabridge.models.trees.description import set_of
from wekabridge.models.trees.nodes import AMONG, AT_MOST, BELOW, EACH
from wekabridge.models.trees.tree import Tree
from wekabridge.models.word_counts import WordCounts


def defined(source: Source, part: object) -> Code:
    """Add a model or a transform to the file, and return its name there."""
    return entry_for(part, SHAPES, "Python")(source, part)


def _names(model: Model, positions: Any) -> list[str]:
    return [model.header.attributes[position].name for position in positions]


def _tree(source: Source, tree: Tree) -> Code:
    nodes: list[list[Any]] = []
    shares = tree.nodes["share"].tolist()
    columns = tree.nodes[["attribute", "test", "first", "branches", "threshold", "table"]].tolist()
    answers = tree.probabilities.tolist()
    for at, (attribute, test, first, branches, threshold, place) in enumerate(columns):
        if branches:
            name, value = _test(tree, at, test, threshold)
            nodes.append([name, attribute, value, first, shares[first : first + branches]])
        elif place >= 0 and tree.leaf_models:
            nodes.append(["model", place])
        else:
            nodes.append(["leaf", [[label, value] for label, value in enumerate(answers[at]) if value]])
    name = source.define(
        runtime.tree,
        size=tree.probabilities.shape[1],
        scales_leaves=tree.scales_leaves,
        models=[defined(source, model) for model in tree.leaf_models],
        nodes=source.table(nodes, (f"{at}: {_subject(tree, at, node)}" for at, node in enumerate(nodes))),
    )
    if not tree.needs_all_values:
        return name
    return source.define(runtime.if_complete, model=name, class_index=tree.class_index, size=len(tree.labels))


def _test(tree: Tree, node: int, test: int, threshold: float) -> tuple[str, Any]:
    if test == EACH:
        return "each", None
    if test == AT_MOST:
        return "<=", threshold + tree.tolerance
    if test == BELOW:
        return "<", threshold
    if test == AMONG:
        return "in", np.flatnonzero(set_of(tree, node) > 0)
    return "in", [int(threshold)]


def _subject(tree: Tree, at: int, node: list[Any]) -> str:
    """Return the remark on a node: the attribute that it tests, its class, or else its kind."""
    if len(node) > 2:
        return tree.attributes[node[1]].name
    if tree.labels and node[0] == "leaf" and node[1]:
        return tree.labels[tree.probabilities[at].argmax()]
    return node[0]


def _rule_list(source: Source, model: RuleList) -> Code:
    rules, remarks = [], []
    for conditions, answer in zip(model.conditions, model.answers, strict=True):
        rules.append([[_condition(condition, model.tolerance) for condition in conditions], answer])
        remarks.append(" and ".join(c.text(model.header.attributes[c.attribute]) for c in conditions))
    table = source.table(rules, remarks)
    return source.define(runtime.rule_list, rules=table, default=model.default, negligible=NEGLIGIBLE)


def _condition(condition: Condition, tolerance: float) -> list[Any]:
    value = condition.value + tolerance if condition.operator in COMPARISONS else condition.value
    return [condition.attribute, condition.operator, value, condition.share]


def _linear(source: Source, model: Linear) -> Code:
    used = np.flatnonzero(model.weights.any(axis=1))
    weights = source.table([[at, model.weights[at]] for at in used], _names(model, used))
    numbers = {"starts": model.starts, "ends": model.ends, "priors": model.priors, "weights": weights}
    return source.define(runtime.linear, link=model.link, if_missing=model.score_if_missing, **numbers)


def _boosted_lines(source: Source, model: BoostedLines) -> Code:
    tables = zip(model.attributes, model.slopes, model.intercepts, strict=True)
    rounds = source.table([list(zip(*numbers, strict=True)) for numbers in tables])
    return source.define(runtime.boosted_lines, size=len(model.labels), rounds=rounds)


def _bayes(source: Source, model: Bayes) -> Code:
    priors = model.class_counts / model.total
    if model.tables:
        rows = [[table.attributes, table.probabilities] for table in model.tables]
        remarks = (", ".join(_names(model, table.attributes)) for table in model.tables)
        return source.define(runtime.bayes_network, priors=priors, tables=source.table(rows, remarks))
    factors = [
        [factor.attribute, power, entry_for(factor, _FACTORS, "Python")(source, factor, model)]
        for factor, power in zip(model.factors, model.powers or (1,) * len(model.factors), strict=True)
    ]
    names = _names(model, (factor.attribute for factor in model.factors))
    return source.define(runtime.naive_bayes, priors=priors, factors=listing(factors, names))


def _counts(source: Source, factor: Counts, model: Bayes) -> Code:
    labels = model.header.attributes[factor.attribute].labels
    table = source.table(list(factor.counts / factor.totals), labels if len(labels) == len(factor.counts) else None)
    return source.define(runtime.counted, cuts=None if labels else factor.cuts, table=table)


def _normal(source: Source, factor: Normal, model: Bayes) -> Code:
    return source.define(
        runtime.normal,
        precision=factor.precision,
        means=factor.means,
        deviations=factor.deviations,
        divisor=factor.divisor,
    )


def _density(source: Source, factor: KernelDensity, model: Bayes) -> Code:
    rows = list(zip(factor.centres, factor.weights, factor.totals, factor.deviations, strict=True))
    classes = source.table(rows, model.labels)
    return source.define(
        runtime.kernel_density,
        precision=factor.precision,
        is_rounded=factor.is_rounded,
        divisor=factor.divisor,
        tolerance=factor.TOLERANCE,
        classes=classes,
    )


def _kernel(source: Source, model: Kernel) -> Code:
    parts = []
    if model.function != "linear":
        vectors = source.table(list(zip(model.squares, model.vectors, strict=True)))
        settings = {name: getattr(model, name) for name in ("function", "exponents", "offset", "gamma")}
        parts.append(source.define(runtime.kernel_features, **settings, vectors=vectors))
    machines = [
        [start, terms[factors != 0], factors[factors != 0], end]
        for start, terms, factors, end in zip(model.starts, model.terms, model.factors, model.ends, strict=True)
    ]
    parts.append(source.define(runtime.machine_outputs, machines=source.table(machines)))
    pairing = {"pairs": model.pairs, "size": len(model.labels)}
    if len(model.calibration):
        calibration = np.column_stack([model.calibration, np.resize(model.mean_outputs, len(model.calibration))])
        coupling = {"calibration": calibration, "sizes": model.pair_sizes, "tolerance": COUPLING_TOLERANCE}
        parts.append(source.define(runtime.coupled, **pairing, **coupling))
    elif model.labels:
        parts.append(source.define(runtime.pairwise_votes, **pairing))
    return source.define(runtime.in_turn, parts=parts)


def _neighbours(source: Source, model: Neighbours) -> Code:
    vote = source.define(
        runtime.neighbours_vote,
        weighting=model.weighting,
        attribute_count=max(model.attribute_count, 1),
        size=len(model.labels),
        starts=model.starts,
    )
    is_nominal = [model.header.attributes[at].kind == "nominal" for at in model.attributes]
    ranges = list(zip(model.attributes, is_nominal, model.lows, model.highs, strict=True))
    return source.define(
        runtime.neighbours,
        k=model.k,
        is_scaled=model.is_scaled,
        skips_after=model.header.class_index if model.skips_last_zeros else np.inf,
        vote=vote,
        ranges=source.table(ranges, _names(model, model.attributes)),
        training=source.table(list(zip(model.targets, model.weights, model.cells, strict=True))),
    )


def _network(source: Source, model: Network) -> Code:
    layers = [
        source.table(list(zip(biases, weights.T, strict=True)))
        for weights, biases in zip(model.weights, model.biases, strict=True)
    ]
    fallback = model.fallback if model.labels else None
    return source.define(runtime.network, saturation=SATURATION, fallback=fallback, layers=listing(layers))


def _ensemble(source: Source, model: Ensemble) -> Code:
    members = [defined(source, member) for member in model.members]
    start = model.start if len(model.start) else [0.0] * len(model.labels)
    if model.rule == "votes":
        return source.define(
            runtime.weighted_votes, members=members, weights=model.weights, start=start, margin=model.margin
        )
    if model.rule == "scores":
        return source.define(
            runtime.summed_scores, members=members, weights=model.weights, start=start, round_size=model.round_size
        )
    if not model.labels:
        return source.define(runtime.combined_numbers, rule=model.rule, needed=model.needed, members=members)
    scaling = {"divisor": model.divisor, "is_normalised_twice": model.is_normalised_twice}
    return source.define(runtime.combined_probabilities, rule=model.rule, **scaling, members=members)


def _filtered(source: Source, model: Filtered) -> Code:
    return source.define(runtime.in_turn, parts=[defined(source, part) for part in (*model.transforms, model.model)])


def _cost_sensitive(source: Source, model: CostSensitive) -> Code:
    return source.define(runtime.cheapest, model=defined(source, model.model), costs=model.costs.T)


def _column_map(source: Source, transform: ColumnMap) -> Code:
    columns = []
    for column in transform.columns:
        change = entry_for(column, _COLUMNS, "Python")(column)
        columns.append([column.source, source.function(change[0]), *change[1:]] if change else [column.source])
    remarks = (f"{at}: {attribute.name}" for at, attribute in enumerate(transform.header.attributes))
    return source.define(runtime.mapped, columns=listing(columns, remarks))


def _word_counts(source: Source, transform: WordCounts) -> Code:
    splitting = {name: getattr(transform, name) for name in ("pattern", "lengths", "trimmed", "is_lower_case")}
    settings = {name: getattr(transform, name) for name in ("texts", "kept", "is_counting", "is_logarithmic", "length")}
    words = source.table(list(zip(transform.words, transform.factors, strict=True)))
    entries = source.define(runtime.entries_of, **splitting)
    return source.define(runtime.word_counts, **settings, entries=entries, words=words)


_COLUMNS: dict[type, Callable[[Any], list[Any]]] = {
    Column: lambda column: [],
    Imputed: lambda column: [runtime.imputed, column.value],
    Scaled: lambda column: [runtime.scaled, column.shift, column.divisor, column.factor, column.offset],
    Binned: lambda column: [runtime.binned, column.cuts],
    Recoded: lambda column: [runtime.recoded, column.table],
    Matched: lambda column: [runtime.matched, column.lows, column.highs, column.BELOW_ZERO],
}

_FACTORS: dict[type, Callable[[Source, Any, Bayes], Code]] = {Counts: _counts, Normal: _normal, KernelDensity: _density}

SHAPES: dict[type, Callable[[Source, Any], Code]] = {
    Tree: _tree,
    RuleList: _rule_list,
    Linear: _linear,
    BoostedLines: _boosted_lines,
    Bayes: _bayes,
    Kernel: _kernel,
    Neighbours: _neighbours,
    Network: _network,
    Ensemble: _ensemble,
    Filtered: _filtered,
    CostSensitive: _cost_sensitive,
    ColumnMap: _column_map,
    WordCounts: _word_counts,
}
