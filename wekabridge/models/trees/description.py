"""A tree as plain lists and dictionaries: what is saved, and what WEKA's objects and printed trees are read into.

docs/formats.md lists the keys of the file, whose format is `wekabridge-tree`.
"""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from wekabridge.data.arff.header import read_header
from wekabridge.data.arff.text import header_lines
from wekabridge.data.header import Header
from wekabridge.errors import DataError
from wekabridge.models.bayes import Bayes, Counts
from wekabridge.models.model import Model
from wekabridge.models.model_file import TREE_FORMAT
from wekabridge.models.sums import normalised
from wekabridge.models.trees.arrays import CLASSIC_KINDS, TreeArrays
from wekabridge.models.trees.nodes import AMONG, AT_MOST, BELOW, EACH, EQUALS, NODE
from wekabridge.utils.files import FilePath, write_text

Node = dict[str, Any]
KINDS = (*CLASSIC_KINDS, "REPTree", "DecisionStump", "M5P", "LMT")
TESTS = {"each": EACH, "<=": AT_MOST, "<": BELOW, "=": EQUALS, "in": AMONG}
OPERATORS = {AT_MOST: ("<=", ">"), BELOW: ("<", ">=")}
"""For each test of a number, the comparison on each of its two branches."""
VERSION = 1
_FACTS = {"is_pruned": bool, "is_binary": bool, "max_depth": int, "is_rounded": bool, "tolerance": float}
"""The further fields of a tree that its file holds, with their types."""


def tree_fields(kind: str, header: Header, nodes: Sequence[Node]) -> dict[str, Any]:
    """Return the fields of a `Tree`. Raise `ValueError`, `TypeError` or `LookupError` if the nodes are no tree."""
    size = len(header.labels) or 1
    nodes = _breadth_first(nodes)
    branches = np.array([len(node.get("children", ())) for node in nodes])
    arrays = linked_nodes(branches)
    arrays["share"] = [node.get("share", 1.0) for node in nodes]
    inner = np.flatnonzero(branches)
    tests = [nodes[at] for at in inner.tolist()]
    arrays["attribute"][inner] = [node["attribute"] for node in tests]
    arrays["test"][inner] = [TESTS[node["test"]] for node in tests]
    arrays["threshold"][inner] = [node.get("threshold", 0) for node in tests]
    arrays["total"] = [node.get("weight", np.nan) for node in nodes]
    fields = completed_fields(kind, header, arrays, _table(nodes, "counts", size), _table(nodes, "probabilities", size))
    sets: list[float] = []
    for at in np.flatnonzero(arrays["test"] == AMONG).tolist():
        arrays["table"][at] = len(sets)
        sets += _set_table(nodes[at], len(header.attributes[nodes[at]["attribute"]].labels))
    models: list[Model] = []
    for at, node in enumerate(nodes):
        if ("model" in node or "bayes" in node) and not branches[at]:
            arrays["table"][at] = len(models)
            models.append(node["model"] if "model" in node else _restored_bayes(node["bayes"], header))
    return fields | {"sets": np.array(sets, dtype=float), "leaf_models": tuple(models)}


def linked_nodes(branches: np.ndarray) -> np.ndarray:
    """Return nodes with these numbers of branches, level by level from the root, and with no test or total yet."""
    nodes = np.zeros(len(branches), NODE)
    nodes["branches"], nodes["first"] = branches, 1 + np.cumsum(branches) - branches
    nodes["table"], nodes["total"] = -1, np.nan
    return nodes


def completed_fields(
    kind: str, header: Header, nodes: np.ndarray, counts: np.ndarray, probabilities: np.ndarray
) -> dict[str, Any]:
    """Check the tests, fill in from the counts what is NaN in the arrays, and return the fields of a `Tree`."""
    _require(kind in KINDS and header.class_index >= 0, "an unknown kind of tree, or no class")
    _check_tests(nodes[nodes["branches"] > 0], header, kind == "DecisionStump")
    _sum_upwards(counts, nodes)
    nodes["total"] = np.where(np.isnan(nodes["total"]), counts.sum(axis=1), nodes["total"])
    if header.labels:
        np.copyto(probabilities, normalised(counts), where=np.isnan(probabilities))
        probabilities[np.isnan(probabilities)] = 0
    return {"header": header, "kind": kind, "nodes": nodes, "counts": counts, "probabilities": probabilities}


def _breadth_first(nodes: Sequence[Node]) -> list[Node]:
    order, count = [0], len(nodes)
    for position in order:
        order += nodes[position].get("children", ())
        if len(order) > count:
            raise ValueError("a node has two parents")
    _require(sorted(order) == list(range(count)), "a node has no parent")
    return [nodes[position] for position in order]


def _check_tests(inner: np.ndarray, header: Header, has_missing_branch: bool) -> None:
    attributes, tests = inner["attribute"], inner["test"]
    exists = (attributes >= 0) & (attributes < len(header.attributes)) & (attributes != header.class_index)
    _require(bool(exists.all()), "a test is of no attribute")
    labels = np.array([len(attribute.labels) for attribute in header.attributes])[attributes]
    branches = np.where(tests == EACH, labels, 3 if has_missing_branch else 2)
    _require(np.array_equal(inner["branches"], branches), "wrong branches")
    is_nominal = np.array([attribute.kind == "nominal" for attribute in header.attributes])[attributes]
    is_of_labels = (tests != AT_MOST) & (tests != BELOW)
    # WEKA's stump may test an attribute that has no labels at all.
    fits = (is_nominal == is_of_labels) & ((tests != EQUALS) | (inner["threshold"] < labels) | (labels == 0))
    _require(bool(fits.all()), "a test does not fit its attribute")


def _table(nodes: Sequence[Node], key: str, size: int) -> np.ndarray:
    """Return a row for each node, which is NaN where it lacks the key."""
    table = np.full((len(nodes), size), np.nan)
    rows = {at: row for at, node in enumerate(nodes) if (row := node.get(key)) is not None}
    _require(set(map(len, rows.values())) <= {size}, "it has another number of classes")
    if rows:
        table[list(rows)] = np.concatenate(list(rows.values())).reshape(len(rows), size)
    return table


def _sum_upwards(counts: np.ndarray, nodes: np.ndarray) -> None:
    """Give each inner node that has no counts those of its children, one level at a time."""
    first, branches, levels = nodes["first"], nodes["branches"], [0, 1]
    while levels[-1] < len(nodes):
        levels.append(int(first[levels[-1] - 1] + branches[levels[-1] - 1]))
    for start, end in reversed(list(pairwise(levels))):
        parents = start + np.flatnonzero((branches[start:end] > 0) & np.isnan(counts[start:end]).any(axis=1))
        counts[parents], branch = 0, 0
        while len(parents := parents[branches[parents] > branch]):
            counts[parents] += counts[first[parents] + branch]
            branch += 1


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _set_table(node: Node, labels: int) -> list[float]:
    """Return a test's entries in `Tree.sets`, as `nodes.py` lays them out."""
    places = dict.fromkeys(node.get("also", ()), 0.5) | {label: place for place, label in enumerate(node["labels"], 1)}
    return [places.get(label, 0) for label in range(labels)]


def _restored_bayes(model: Mapping[str, Any], header: Header) -> Bayes:
    size, factors = len(header.labels), []
    positions = [position for position in range(len(header.attributes)) if position != header.class_index]
    for position, part in zip(positions, model["attributes"], strict=True):
        labels = header.attributes[position].labels
        cuts = np.array([] if labels else part["cuts"], float)
        counts = np.array(part["counts"], float).reshape(len(labels) or len(cuts) + 1, size)
        factors.append(Counts(position, cuts, counts, np.array(part["totals"], float).reshape(size)))
    return Bayes(header, np.array(model["classes"], float).reshape(size), float(model["total"]), tuple(factors))


def listed_labels(tree: TreeArrays, node: int) -> list[int]:
    """Return the labels of a test's first branch, in WEKA's order."""
    entry = tree.nodes[node]
    if entry["test"] == EQUALS:
        return [int(entry["threshold"])]
    places = set_of(tree, node)
    return [int(label) for label in np.argsort(places, kind="stable") if places[label] >= 1]


def set_of(tree: TreeArrays, node: int) -> np.ndarray:
    entry = tree.nodes[node]
    return tree.sets[entry["table"] :][: len(tree.attributes[entry["attribute"]].labels)]


def described_bayes(tree: TreeArrays, node: int) -> dict[str, Any]:
    model = tree.model_at(node)
    assert isinstance(model, Bayes)
    parts = [
        {name: getattr(factor, name).tolist() for name in ("cuts", "counts", "totals")} for factor in model.factors
    ]
    return {"classes": model.class_counts.tolist(), "total": float(model.total), "attributes": parts}


def described(tree: TreeArrays) -> list[Node]:
    """Return the nodes from which `tree_fields` makes this tree."""
    nodes = []
    for at, entry in enumerate(tree.nodes):
        node: Node = {"share": float(entry["share"])}
        if not np.isnan(entry["total"]):
            node |= {"weight": float(entry["total"]), "counts": tree.counts[at].tolist()}
        if entry["branches"]:
            node |= {
                "attribute": int(entry["attribute"]),
                "test": list(TESTS)[entry["test"]],
                "children": list(tree.children(at)),
            }
            if entry["test"] == AMONG:
                node |= {"labels": listed_labels(tree, at), "also": np.flatnonzero(set_of(tree, at) == 0.5).tolist()}
            elif entry["test"] != EACH:
                node["threshold"] = float(entry["threshold"])
        else:
            node["probabilities"] = tree.probabilities[at].tolist()
            if entry["table"] >= 0:
                node["bayes"] = described_bayes(tree, at)
        nodes.append(node)
    return nodes


def write_tree(tree: TreeArrays, path: FilePath, overwrite: bool) -> None:
    document = {
        "format": TREE_FORMAT,
        "version": VERSION,
        "kind": tree.kind,
        **{name: getattr(tree, name) for name in _FACTS},
    }
    document |= {"header": "\n".join(header_lines("data", tree.attributes)), "class_index": tree.class_index}
    write_text(path, json.dumps(document | {"nodes": described(tree)}), overwrite=overwrite)


def restored_tree_fields(document: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of the `Tree` that a document of `TREE_FORMAT` holds."""
    if document["version"] != VERSION:
        raise DataError(f"is a tree in format version {document['version']}. Upgrade wekabridge.")
    attributes = read_header(document["header"].encode(), like_weka=False).attributes
    facts = {name: kind(document[name]) for name, kind in _FACTS.items()}
    return tree_fields(document["kind"], Header("data", attributes, document["class_index"]), document["nodes"]) | facts
