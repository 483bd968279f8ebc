"""Reading the five trees out of WEKA's objects, at full precision, as the nodes of `trees.description`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.jvm.java.machine import using
from wekabridge.jvm.java.models import restored

Node = dict[str, Any]
Branches = list[tuple[Any, float]]
"""Each child's object and share."""


def _field(item: Any, name: str, otherwise: Any = None) -> Any:
    kind = item.getClass()
    while kind is not None:
        for field in kind.getDeclaredFields():
            if field.getName() == name:
                field.setAccessible(True)
                return field.get(item)
        kind = kind.getSuperclass()
    return otherwise


def _floats(array: Any) -> list[float]:
    return np.array(array, dtype=float).tolist()


def described(
    classpath: tuple[str, ...], content: bytes, labels: list[tuple[str, ...]]
) -> tuple[str, list[Node], dict[str, Any]]:
    """The kind, the nodes and the further facts of a saved tree. `labels` are each attribute's."""
    with using(classpath) as weka:
        model = restored(weka, content)
        kind = str(model.getClass().getSimpleName())
        readers: dict[str, Callable[..., tuple[Node, Branches]]] = {
            "J48": _c45,
            "NBTree": _c45,
            "RandomTree": _random_tree,
            "SimpleCart": _simple_cart,
            "Id3": _id3,
        }
        if kind not in readers:
            raise UsageError(f"{kind} is not one of the trees {', '.join(readers)}. Use one of those.")
        root = _field(model, "m_root", _field(model, "m_Tree", model))
        waiting, nodes = [(root, None, 0, 1.0)], []
        for item, parent, branch, share in waiting:
            node, branches = readers[kind](model, item, parent, branch, labels)
            nodes.append({"share": share, **node, "children": list(range(len(waiting), len(waiting) + len(branches)))})
            waiting += [(child, item, number, float(part)) for number, (child, part) in enumerate(branches)]
        is_pruned = (
            not _field(model, "m_unpruned") if kind == "J48" else kind == "SimpleCart" and _field(model, "m_Prune")
        )
        facts = {"is_pruned": bool(is_pruned), "max_depth": int(_field(model, "m_MaxDepth", 0))}
        facts["is_binary"] = bool(_field(model, "m_binarySplits"))
        return kind, nodes, facts | {"tolerance": 0.999999e-6 * (weka.is_legacy and kind in ("J48", "NBTree"))}


def _c45(model: Any, item: Any, parent: Any, branch: int, labels: list[tuple[str, ...]]) -> tuple[Node, Branches]:
    local, is_empty = _field(item, "m_localModel"), bool(_field(item, "m_isEmpty")) and parent is not None
    above: Any = _field(parent, "m_localModel") if parent is not None else None
    if not _field(item, "m_isLeaf"):
        split = _field(local, "m_c45S", local)
        attribute, bags = int(_field(split, "m_attIndex")), split.distribution()
        is_binary = split.getClass().getSimpleName() == "BinC45Split"
        test = "<=" if not labels[attribute] else "=" if is_binary else "each"
        node = {"attribute": attribute, "test": test, "threshold": float(_field(split, "m_splitPoint"))}
        sons = enumerate(_field(item, "m_sons"))
        return node, [(son, 0 if _field(son, "m_isEmpty") else bags.perBag(i) / bags.total()) for i, son in sons]
    if _field(local, "m_nb") is not None:
        bayes = _bayes(_field(above, "m_globalNB") if is_empty else local, labels)
        counts = np.array(bayes["classes"]) - 1
        return {"bayes": bayes, "counts": counts * (not is_empty), "probabilities": counts / (counts.sum() or 1)}, []
    source, subset = (above, branch) if is_empty else (local, -1)
    probability = source.classProbLaplace if _field(model, "m_useLaplace") else source.classProb
    own = local.distribution()
    counts = [float(own.perClass(label)) for label in range(own.numClasses())]
    probabilities = [float(probability(label, None, subset)) for label in range(len(counts))]
    return {"weight": float(own.total()), "counts": counts, "probabilities": probabilities}, []


def _bayes(leaf: Any, labels: list[tuple[str, ...]]) -> dict[str, Any]:
    bayes, bins = _field(leaf, "m_nb"), _field(leaf, "m_disc")
    class_index, prior = _field(bayes, "m_Instances").classIndex(), _field(bayes, "m_ClassDistribution")
    attributes = []
    for position, estimators in enumerate(_field(bayes, "m_Distributions")):
        index = position + (position >= class_index)
        cuts = None if labels[index] else bins.getCutPoints(index)
        attributes.append(
            {
                "cuts": [] if cuts is None else _floats(cuts),
                "counts": np.array([_floats(_field(estimator, "m_Counts")) for estimator in estimators]).T,
                "totals": [float(_field(estimator, "m_SumOfCounts")) for estimator in estimators],
            }
        )
    return {
        "classes": _floats(_field(prior, "m_Counts")),
        "total": float(_field(prior, "m_SumOfCounts")),
        "attributes": attributes,
    }


def _random_tree(
    model: Any, item: Any, parent: Any, branch: int, labels: list[tuple[str, ...]]
) -> tuple[Node, Branches]:
    attribute, counts = int(_field(item, "m_Attribute")), _field(item, "m_ClassDistribution")
    if attribute >= 0:
        node = {"attribute": attribute, "test": "each" if labels[attribute] else "<"}
        branches = zip(_field(item, "m_Successors"), _field(item, "m_Prop"), strict=True)
        return node | {"threshold": float(_field(item, "m_SplitPoint"))}, list(branches)
    if counts is not None:
        return {"counts": _floats(counts)}, []
    above = np.array(_field(parent, "m_ClassDistribution"))
    probabilities = above / np.cumsum(above)[-1] * (not _field(model, "m_AllowUnclassifiedInstances"))
    return {"counts": 0 * above, "probabilities": probabilities}, []


def _simple_cart(
    model: Any, item: Any, parent: Any, branch: int, labels: list[tuple[str, ...]]
) -> tuple[Node, Branches]:
    node: Node = {
        "counts": _floats(_field(item, "m_Distribution")),
        "probabilities": _floats(_field(item, "m_ClassProbs")),
    }
    if _field(item, "m_isLeaf"):
        return node, []
    attribute = int(_field(item, "m_Attribute").index())
    node |= {"attribute": attribute, "test": "<", "threshold": float(_field(item, "m_SplitValue"))}
    if labels[attribute]:
        text = f"|{_field(item, 'm_SplitString')}|"
        places = {position: text.find(f"|({label})|") for position, label in enumerate(labels[attribute])}
        node |= {"test": "in", "labels": sorted((p for p in places if places[p] >= 0), key=places.__getitem__)}
        node["also"] = [position for position, label in enumerate(labels[attribute]) if f"({label})" in text]
    return node, list(zip(_field(item, "m_Successors"), _field(item, "m_Props"), strict=True))


def _id3(model: Any, item: Any, parent: Any, branch: int, labels: list[tuple[str, ...]]) -> tuple[Node, Branches]:
    attribute = _field(item, "m_Attribute")
    if attribute is None:
        return {"probabilities": _floats(_field(item, "m_Distribution"))}, []
    return {"attribute": int(attribute.index()), "test": "each"}, [(child, 0) for child in _field(item, "m_Successors")]
