"""A `Tree` as WEKA prints it and for Graphviz, and the linear models in its leaves as formulas."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekabridge.models.columns import bin_labels
from wekabridge.models.filtered import Filtered
from wekabridge.models.linear import BoostedLines, Linear
from wekabridge.models.model import Model
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.description import OPERATORS, described_bayes, listed_labels
from wekabridge.models.trees.nodes import AMONG, EACH, EPSILON, EQUALS, MISSING_BRANCH
from wekabridge.utils.rounding import java_text, trimmed


def branch_text(tree: TreeArrays, node: int, branch: int) -> str:
    """Return what follows the attribute's name on a branch, such as ` <= 2.5`."""
    entry = tree.nodes[node]
    labels, threshold = tree.attributes[entry["attribute"]].labels, float(entry["threshold"])
    if entry["test"] == EACH:
        return f" = {labels[branch]}"
    if branch == MISSING_BRANCH:
        return " is missing"
    equals = "!=" if branch else "="
    if entry["test"] == EQUALS:
        return f" {equals} {labels[int(threshold)]}"
    if entry["test"] == AMONG:
        return equals + "|".join(f"({labels[label]})" for label in listed_labels(tree, node))
    return f" {OPERATORS[entry['test']][branch]} {_threshold_text(tree, threshold)}"


def _threshold_text(tree: TreeArrays, threshold: float) -> str:
    if tree.kind == "SimpleCart" or tree.is_binary or not tree.is_classic:
        return java_text(threshold)
    return trimmed(threshold, 2 if tree.kind == "RandomTree" else 6)


def _plain_leaf_text(tree: TreeArrays, node: int) -> str:
    if model := tree.model_at(node):
        answer = formulas_text(formulas) if (formulas := formulas_of(model)) else f"a {type(model).__name__} model"
    elif tree.labels:
        answer = [*tree.labels, "unclassified"][tree.class_of(node)]
    else:
        value = float(tree.probabilities[node, 0])
        answer = "unclassified" if math.isnan(value) else java_text(value)
    total = float(tree.nodes[node]["total"])
    return f" : {answer}" + ("" if math.isnan(total) else f" ({trimmed(total, 2)})")


def _leaf_text(tree: TreeArrays, node: int, number: int) -> str:
    if not tree.is_classic:
        return _plain_leaf_text(tree, node)
    position, total = tree.class_of(node), float(tree.nodes[node]["total"])
    label, wrong = tree.labels[position], total - float(tree.counts[node].max())
    if tree.kind == "NBTree":
        return f": NB {number}" if number else ": NB0"
    if tree.kind == "Id3":
        return f": {label}" if position >= 0 else ": null"
    if tree.kind == "RandomTree":
        return f" : {label if total else tree.labels[0]} ({trimmed(total, 2)}/{trimmed(wrong, 2)})"
    if tree.kind == "SimpleCart":
        others = float(np.cumsum(np.delete(tree.counts[node], position))[-1]) if len(tree.labels) > 1 else 0.0
        return f": {label}({'/'.join(java_text(int(w * 100) / 100) for w in (tree.counts[node].max(), others))})"
    weights = [total, wrong] if wrong > EPSILON else [total]
    return f": {label} ({'/'.join(java_text(math.floor(weight * 100 + 0.5) / 100) for weight in weights)})"


def as_text(tree: TreeArrays) -> str:
    body, size, leaves = _body_text(tree), len(tree.nodes), np.count_nonzero(tree.nodes["branches"] == 0)
    if not tree.is_classic:
        return f"{tree.kind}\n{body}\n\nLeaves: {leaves}\nNodes: {size}"
    if tree.kind == "Id3":
        return f"Id3\n\n{body}"
    if tree.kind == "SimpleCart":
        return f"CART Decision Tree\n{body}\n\nNumber of Leaf Nodes: {leaves}\n\nSize of the Tree: {size}"
    if tree.kind == "RandomTree":
        limit = f"\nMax depth of tree: {tree.max_depth}" if tree.max_depth else ""
        return f"\nRandomTree\n==========\n{body}\n\nSize of the tree : {size}{limit}"
    if tree.kind == "J48":
        title = "J48 pruned tree" if tree.is_pruned else "J48 unpruned tree"
    elif tree.kind == "NBTree":
        title, body = "NBTree", f"{body}\n{_leaf_models_text(tree)}"
    else:
        title = "scikit-learn tree"
    return f"{title}\n------------------\n{body}\n\nNumber of Leaves  : \t{leaves}\n\nSize of the tree : \t{size}\n"


def _body_text(tree: TreeArrays) -> str:
    """Return a line for each branch, each after a line break. A leaf stands at the end of its branch's line."""
    indent = "|  " if tree.kind in ("SimpleCart", "Id3") else "|   "
    parts = []
    for number, (node, parent, depth) in enumerate(tree.walk()):
        if parent >= 0:
            name = tree.attributes[tree.nodes[parent]["attribute"]].name
            test = branch_text(tree, parent, node - tree.nodes[parent]["first"])
            parts.append(f"\n{indent * (depth - 1)}{name}{test}")
        if not tree.nodes[node]["branches"]:
            parts.append(_leaf_text(tree, node, number))
    return "".join(parts)


def _leaf_models_text(tree: TreeArrays) -> str:
    """Return the naive Bayes models of an NBTree, each under the number of its leaf."""
    parts = []
    for number, (node, _, _) in enumerate(tree.walk()):
        if not tree.nodes[node]["branches"]:
            table = "\n".join(_bayes_lines(tree, node))
            parts.append(f"\nLeaf number: {number} Naive Bayes Classifier\n\n{table}\n\n")
    return "".join(parts)


def _bayes_lines(tree: TreeArrays, node: int) -> Iterator[str]:
    model = described_bayes(tree, node)
    rows = [
        ["", "Class"],
        ["Attribute", *tree.labels],
        ["", *(f"({trimmed(c / model['total'], 2)})" for c in model["classes"])],
    ]
    for attribute, part in zip(tree.header.predictors, model["attributes"], strict=True):
        names = [*(attribute.labels or bin_labels(part["cuts"])), "[total]"]
        counts = zip(names, [*part["counts"], part["totals"]], strict=True)
        rows += [[attribute.name], *([f"  {name}", *map(java_text, row)] for name, row in counts), [""]]
    first, width = max(len(row[0]) for row in rows), 1 + max(len(cell) for row in rows for cell in row[1:])
    for position, row in enumerate(rows):
        if position == 3:
            yield "=" * (first + width * len(tree.labels))
        yield (row[0].ljust(first) + "".join(cell.rjust(width) for cell in row[1:])).rstrip()


def as_dot(tree: TreeArrays) -> str:
    lines = ["digraph tree {"]
    for number, (node, parent, _) in enumerate(tree.walk()):
        entry = tree.nodes[node]
        if entry["branches"]:
            lines.append(f"  n{node} [label={_dot_text(tree.attributes[entry['attribute']].name)}]")
        else:
            answer = _leaf_text(tree, node, number).partition(": ")[2]
            lines.append(f"  n{node} [label={_dot_text(answer)}, shape=box]")
        if parent >= 0:
            test = branch_text(tree, parent, node - tree.nodes[parent]["first"]).strip()
            lines.append(f"  n{parent} -> n{node} [label={_dot_text(test)}]")
    return "\n".join([*lines, "}\n"])


def _dot_text(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("&", "&amp;") + '"'


def formulas_of(model: Model | None) -> list[dict[str, Any]]:
    """Return the formula of the number, or of each class's score. There are none if the model is not linear."""
    model = model.model if isinstance(model, Filtered) else model
    model = model.summed() if isinstance(model, BoostedLines) else model
    if not isinstance(model, Linear):
        return []
    formulas, attributes = [], model.header.attributes
    for column, name in enumerate(model.labels or [model.header.target.name]):
        weights = model.weights[:, column]
        used = {attributes[at].name: float(weights[at]) for at in np.flatnonzero(weights)}
        formulas.append({"for": name, "intercept": float(model.intercepts[column]), "weights": used})
    return formulas


def formulas_text(formulas: list[dict[str, Any]]) -> str:
    parts = []
    for formula in formulas:
        terms = (f" {'-' if w < 0 else '+'} {abs(w):.7g} * [{name}]" for name, w in formula["weights"].items())
        parts.append(f"{formula['for']} = {formula['intercept']:.7g}{''.join(terms)}")
    return parts[0] if len(parts) == 1 else "the softmax of " + "; ".join(parts)
