"""Pairing a table's names for its data sets with the files that were given."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wekabridge.errors import DataError, UsageError
from wekabridge.experiment.filters import unfiltered_name
from wekabridge.experiment.predicting import silent
from wekabridge.replication.folders.data_summary import DataSummary
from wekabridge.replication.folders.inventory import Inventory
from wekabridge.utils.files import path_of
from wekabridge.utils.text import join_names, quoted

_FILLERS = {"data", "dataset", "set", "database", "arff", "csv", "uci", "the"}
_SHORTEST_CUT_NAME = 8
"""The Experimenter's tester cuts long names short."""


def paired(
    labels: Sequence[str | None], data: Sequence[Any], reading: Mapping[str, Any]
) -> tuple[dict[str | None, Any], dict[str | None, str]]:
    """Return the data for each label that has any, and for each of the others the reason why it has none."""
    if not data:
        return {}, dict.fromkeys(labels, "No data was given. Name the file with `data`.")
    is_one_name = len({label and unfiltered_name(label) for label in labels}) == 1
    if len(data) == 1 and is_one_name and not (path_of(data[0]) and Path(data[0]).is_dir()):
        return dict.fromkeys(labels, data[0] if path_of(data[0]) is None else str(data[0])), {}
    if any(path_of(source) is None for source in data):
        raise UsageError("A frame or an open file serves for a table of one data set. Give paths.")
    files = _files_in([Path(source) for source in data], reading)
    sources: dict[str | None, Any] = {}
    lacks = {}
    named_exactly = {file for label in labels if label for file in files if _likeness(label, file) >= 2}
    for label in labels:
        fitting = files if is_one_name and (label is None or len(files) == 1) else _fitting(label, files, named_exactly)
        if fitting and len({file.sha256 for file in fitting}) == 1:
            sources[label] = str(fitting[0].path)
        elif fitting:
            lacks[label] = (
                f"Its data could be {join_names(file.path for file in fitting)}. Give `data` only one of them."
            )
        else:
            what = f"No file or relation is named like {quoted(label)}" if label else "The table does not name its data"
            lacks[label] = f"{what}. Give that file with `data`, or write a file's name in a claims file."
    return sources, lacks


def _files_in(roots: Sequence[Path], reading: Mapping[str, Any]) -> list[DataSummary]:
    inventory = Inventory(reading, None, silent, [])
    for root in roots:
        if not root.exists():
            raise DataError("is neither a file nor a folder. Check the path.", root)
        inventory.add(root, is_data=True)
        if root.is_file() and inventory.data_at(root) is None:
            reasons = [entry.reason for entry in inventory.skipped if entry.file == root]
            raise DataError(f"cannot be read as data. {' '.join(reasons) or 'Give a file of data.'}", root)
    return list(inventory.data.values())


def _fitting(label: str | None, files: Sequence[DataSummary], taken: set[DataSummary]) -> list[DataSummary]:
    """Return the files that are most like a label. One that another label names exactly must be more than like it."""
    likeness = {file: _likeness(label or "", file) for file in files}
    best = max(likeness.values(), default=0)
    return [file for file in files if best and likeness[file] == best and (best > 1 or file not in taken)]


def _likeness(label: str, file: DataSummary) -> int:
    """Return 4 for the file's whole name, 3 for its stem, 2 for its relation, 1 for shared words, and otherwise 0."""
    wanted = _words(unfiltered_name(label))
    names = [_words(file.path.name.removesuffix(".gz").rsplit(".", 1)[0]), _words(unfiltered_name(file.relation))]
    if label == file.path.name:
        return 4
    for rank, name in zip((3, 2), names, strict=True):
        if wanted and "".join(wanted) == "".join(name):
            return rank
    return int(any(_is_like(wanted, name) for name in names if wanted and name))


def _is_like(wanted: Iterable[str], name: Iterable[str]) -> bool:
    start = "".join(wanted)
    is_cut = len(start) >= _SHORTEST_CUT_NAME and "".join(name).startswith(start)
    return is_cut or set(wanted) <= set(name) or set(name) <= set(wanted)


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", name.casefold())
    return [word for word in words if word not in _FILLERS] or words
