"""A `Tree` as versioned JSON."""

import json
from typing import Any

from wekabridge.data.arff.header import read_header
from wekabridge.data.arff.text import header_lines
from wekabridge.data.header import Header
from wekabridge.errors import DataError
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.description import described, tree_fields
from wekabridge.utils.files import FilePath, write_text

FORMAT, VERSION = "wekabridge-tree", 1
_FACTS = {"is_pruned": bool, "is_binary": bool, "max_depth": int, "is_rounded": bool, "tolerance": float}


def write_tree(tree: TreeArrays, path: FilePath, overwrite: bool) -> None:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "kind": tree.kind,
        **{name: getattr(tree, name) for name in _FACTS},
    }
    document |= {"header": "\n".join(header_lines("data", tree.attributes)), "class_index": tree.class_index}
    write_text(path, json.dumps(document | {"nodes": described(tree)}), overwrite=overwrite)


def restored_tree_fields(document: dict[str, Any]) -> dict[str, Any]:
    """The fields of the `Tree` that a document in this format holds."""
    if document["version"] != VERSION:
        raise DataError(f"is a tree in format version {document['version']}. Upgrade wekabridge.")
    attributes = read_header(document["header"].encode(), like_weka=False).attributes
    facts = {name: kind(document[name]) for name, kind in _FACTS.items()}
    return tree_fields(document["kind"], Header("data", attributes, document["class_index"]), document["nodes"]) | facts
