"""The study file: short TOML, checked key by key. docs/studies.md lists the keys."""

import logging
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w

from wekabridge.data.dataset import Dataset
from wekabridge.errors import DataError, StudyError, UsageError
from wekabridge.evaluation.measures import find_measure
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.predicting import Limits
from wekabridge.learners.selection import ALL, RANKERS, method_named
from wekabridge.utils.files import FilePath, read_text
from wekabridge.utils.text import join_names, quoted, suggestion

VERSION = 1

_log = logging.getLogger("wekabridge")
_NUMBER, _TEXTS, _TABLES = (int, float), (str, list), (dict, list)
_DATA_KEYS: dict[str, Any] = {
    "class": str,
    "nominal": _TEXTS,
    "drop": _TEXTS,
    "grades": (*_NUMBER, str, dict),
    "task": str,
    "sheet": (str, int),
    "decimal": str,
    "encoding": str,
    "like_weka": bool,
    "filters": _TEXTS,
    "test": str,
    "cost": (str, list),
    "ranks": (str, dict),
    "cost_scale": _NUMBER,
    "cost_factor": _NUMBER,
}
"""These stand at the top, for all data sets, or in one data set's own table."""
_TOP_KEYS = _DATA_KEYS | {
    "version": int,
    "title": str,
    "data": (str, *_TABLES),
    "learners": _TEXTS,
    "prepare_id3": bool,
    "weka": str,
    "jars": _TEXTS,
    "measure": str,
    "timeout": _NUMBER,
    "resampling": _TABLES,
    "selection": dict,
}
OWN_KEYS = ("learners", "weka", "resampling")
"""A data set's table may hold these too, in place of those at the top."""
RESAMPLING_KEYS = {"folds": int, "split": _NUMBER, "split_order": str, "on_train": bool, "seed": int, "repeats": int}
_SELECTION_KEYS = {"methods": _TEXTS, "keep": int, "on_all_rows": bool}
_OPTION = re.compile(f"`({'|'.join([*_DATA_KEYS, *RESAMPLING_KEYS, 'weka', 'timeout'])})`")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True)
class StudyFile:
    path: Path | None
    """None for a dictionary, which has no text either."""
    text: str
    top: dict[str, Any]
    sources: list[dict[str, Any]]
    """For each data set, its `path` and its own keys."""
    resamplings: list[dict[str, Any]]
    selection: dict[str, Any]

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self.path.parent if self.path else Path()

    @property
    def shared(self) -> dict[str, Any]:
        return {key: value for key, value in self.top.items() if key in _DATA_KEYS}

    def text_for(self, data: Sequence[Any]) -> str:
        """The study as it runs on these data sets, if any are given. Its comments may speak of its own, so they go."""
        if not len(data) or not self.text:
            return self.text
        keys = {key: value for key, value in tomllib.loads(self.text).items() if key.lower() != "data"}
        names = ["(in memory)" if is_in_memory(source) else os.fspath(source) for source in data]
        return tomli_w.dumps(keys | {"data": [name.encode(errors="replace").decode() for name in names]})

    def fault(self, message: str, word: str) -> DataError:
        """An error at the first line that has this key or value."""
        lines = (n for n, line in enumerate(self.text.split("\n"), 1) if word in re.sub(r"^\s*#.*", "", line))
        return StudyError(_in_keys(message), self.path, next(lines, None))

    @contextmanager
    def speaking_of_keys(self, *, is_data_replaced: bool = False) -> Iterator[None]:
        """Give an error of the block in the terms of this file, unless it lies in data that the file does not name."""
        try:
            yield
        except DataError as error:
            if is_data_replaced and error.path:
                raise
            raise StudyError(_in_keys(error.message), error.path or self.path, error.line) from None
        except UsageError as error:
            key = _OPTION.search(_in_keys(str(error)))
            raise self.fault(str(error), key[1] if key else "filters") from None


def _in_keys(message: str) -> str:
    return message.replace("`class_name`", "`class`")


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def resampling_of(keys: Mapping[str, Any], has_test: bool) -> Resampling:
    get = keys.get
    return Resampling.choose(
        get("folds"),
        get("split"),
        has_test,
        get("on_train", False),
        get("seed", 1),
        get("repeats", 1),
        get("split_order", "shuffled"),
    )


def resampling_keys(resampling: Resampling) -> dict[str, Any]:
    """Return the keys that give a resampling. They are keywords of `compare` too. A test set needs none."""
    keys: dict[str, Any] = {}
    if resampling.method == "folds":
        keys["folds"] = resampling.folds
    elif resampling.method == "split":
        keys["split"] = resampling.percent
    elif resampling.method == "train":
        keys["on_train"] = True
    if resampling.is_random:
        keys["seed"] = resampling.seed
    if resampling.repeats > 1:
        keys["repeats"] = resampling.repeats
    if resampling.order != "shuffled":
        keys["split_order"] = resampling.order
    return keys


def read_study(path: FilePath) -> StudyFile:
    text = read_text(path)
    try:
        top = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DataError(
            f"is not TOML: {error}. Put text in quotes, and Windows paths in single quotes.", path
        ) from None
    return _filled(StudyFile(Path(path), text, {}, [], [], {}), top)


def study_of(keys: Mapping[str, Any]) -> StudyFile:
    """A study with the keys of a file. Its data may also be frames or datasets, and its learners estimators."""
    return _filled(StudyFile(None, "", {}, [], [], {}), _as_in_toml(keys))


def _as_in_toml(value: Any) -> Any:
    """With the types that a file would give. A key that is None counts as absent."""
    if isinstance(value, Mapping):
        return {str(key): _as_in_toml(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return list(map(_as_in_toml, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def is_in_memory(data: Any) -> bool:
    return isinstance(data, pd.DataFrame | Dataset)


def _holds_objects(key: str, value: Any) -> bool:
    """Whether the value is one that only a dictionary can hold, and is of use under this key."""
    if key != "learners":
        return key in ("data", "path", "test") and is_in_memory(value)
    learners = value.values() if isinstance(value, dict) else as_list(value)
    return all(hasattr(item, "fit") or (isinstance(item, str) and not isinstance(value, dict)) for item in learners)


def _filled(study: StudyFile, top: dict[str, Any]) -> StudyFile:
    if isinstance(top.get("version"), int) and top["version"] != VERSION:
        raise study.fault(f"is a study in format version {top['version']}. Upgrade wekabridge.", "version")
    study.top.update(_checked(study, top, _TOP_KEYS, ""))
    for entry in as_list(study.top.get("data", [])):
        keys = _DATA_KEYS | {"path": str} | {key: _TOP_KEYS[key] for key in OWN_KEYS}
        source = _checked(
            study, {"path": entry} if isinstance(entry, str) or is_in_memory(entry) else entry, keys, "data"
        )
        if "resampling" in source:
            source["resampling"] = _resamplings(study, source["resampling"])
        if "path" not in source:
            raise study.fault('a data table lacks its file. Add path = "...".', "data")
        study.sources.append(source)
    study.resamplings.extend(_resamplings(study, study.top.get("resampling", {})))
    study.selection.update(_checked(study, study.top.get("selection", {}), _SELECTION_KEYS, "selection"))
    _check_values(study)
    return study


def _resamplings(study: StudyFile, tables: Any) -> list[dict[str, Any]]:
    return [_checked(study, table, RESAMPLING_KEYS, "resampling") for table in as_list(tables) or [{}]]


def _checked(study: StudyFile, table: Any, keys: Mapping[str, Any], place: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise study.fault(f"{place} cannot hold {quoted(table)}. Give it a table.", place)
    found = {}
    for spelled, value in table.items():
        key = spelled.lower().replace("-", "_")
        if key not in keys:
            homes = {
                "the top, above all tables": _TOP_KEYS,
                "[resampling]": RESAMPLING_KEYS,
                "[selection]": _SELECTION_KEYS,
            }
            moves = [f"It belongs in {home}." for home, others in homes.items() if key in others]
            remedy = moves[0] if moves else suggestion(key, keys, f"The keys are {join_names(keys, len(keys))}.")
            raise study.fault(
                f"there is no key {quoted(spelled)}{f' in [{place}]' if place else ''}. {remedy}", spelled
            )
        kinds = keys[key] if isinstance(keys[key], tuple) else (keys[key],)
        is_mixed = key != "cost" and kinds == _TEXTS and not all(isinstance(item, str) for item in as_list(value))
        is_unnumbered = (
            key in ("ranks", "grades")
            and isinstance(value, dict)
            and not all(type(v) in _NUMBER for v in value.values())
        )
        if (type(value) not in kinds or is_mixed or is_unnumbered) and not _holds_objects(key, value):
            wanted = (
                "a list of texts in quotes"
                if is_mixed
                else "numbers"
                if is_unnumbered
                else " or ".join(map(_KINDS.__getitem__, kinds))
            )
            raise study.fault(
                f"{spelled} cannot be {quoted(value) if isinstance(value, str) else str(value)[:60]}. Give {wanted}.",
                spelled,
            )
        found[key] = value
    for key in found.keys() & {"path", "test", "cost"}:
        found[key] = study.folder / found[key] if isinstance(found[key], str) else found[key]
    if str(found.get("weka")).lower().endswith(".jar"):
        found["weka"] = study.folder / found["weka"]
    if "jars" in found:  # a name that is no file beside the study may be that of an installed package
        names = [found["jars"]] if isinstance(found["jars"], str) else found["jars"]
        found["jars"] = [study.folder / name if (study.folder / name).exists() else name for name in names]
    return found


def _check_values(study: StudyFile) -> None:
    word = "measure"
    try:
        find_measure(study.top.get("measure", "accuracy"))
        word = "timeout"
        Limits(timeout=study.top.get("timeout"))
        word = "resampling"
        for tables in [study.resamplings, *(source.get("resampling", []) for source in study.sources)]:
            if len({resampling_of(keys, False) for keys in tables}) < len(tables):
                raise UsageError("Two resamplings are the same. Remove one.")
    except UsageError as error:
        raise study.fault(str(error), word) from None
    if study.selection and "methods" not in study.selection:
        _log.warning(study.fault('[selection] selects nothing. Add methods, as in methods = ["cfs"].', "selection"))
    methods = as_list(study.selection.get("methods", [ALL]))
    for method in methods:
        try:
            method_named(method)
        except UsageError as error:
            raise study.fault(str(error).replace("There", "there", 1), method) from None
    if study.selection.get("keep", 1) < 1:
        raise study.fault("keep is how many attributes a ranker keeps. Give at least 1.", "keep")
    if {"keep", "methods"} <= study.selection.keys() and not any(method.lower() in RANKERS for method in methods):
        fault = study.fault(f"keep applies only to {join_names(RANKERS)}. Add one of those, or remove keep.", "keep")
        if "version" not in study.top:
            raise fault
        _log.warning(fault)  # a file that names its format was stored for good, and version 1 allows this
    study.selection["methods"] = list(dict.fromkeys(method.lower() for method in methods or [ALL]))


def relative_path(place: Path, folder: Path) -> str:
    """An absolute path as seen from the study's folder. On another drive it stays as it is."""
    try:
        return Path(os.path.relpath(place, folder)).as_posix()
    except ValueError:
        return str(place)
