"""The data of a script or a flow as a study's keys. Where keys would give other rows than WEKA had, it is a file."""

import os
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.data.read_options import find_column
from wekabridge.data.reading import read_data
from wekabridge.errors import DataError, WekabridgeError
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.problem import Problem
from wekabridge.jvm import runtime
from wekabridge.jvm.guard import check_untrusted
from wekabridge.jvm.java import setups
from wekabridge.jvm.release import Release, Scheme
from wekabridge.studies.draft import Draft
from wekabridge.utils.files import FilePath, located
from wekabridge.utils.options import join_options
from wekabridge.utils.text import quoted


def column_named(data: Dataset, typed: str) -> str:
    """The column that first, last, a position from 1 or a name means."""
    names, word = list(data.frame.columns), typed.removeprefix("/")
    if typed in names and not typed.isdecimal() and typed not in ("first", "last"):
        return typed
    if word.lower() in ("first", "last"):
        return names[-(word.lower() == "last")]
    if word.isdecimal() and len(word) < 10 and 1 <= int(word) <= len(names):
        return names[int(word) - 1]
    return find_column(typed, names)


class StudyData:
    def __init__(self, draft: Draft, release: Release, source: FilePath, target: FilePath, data: Sequence[FilePath]):
        self.draft, self.release, self.given = draft, release, list(map(Path, data))
        self.folder = Path(source).parent
        self.prepared_folder = Path(target).with_name(f"{Path(target).stem}-data")

    def found(self, typed: FilePath, *, is_only: bool = False) -> Path:
        """The file among those given, or where it was, or beside the original. It may be in none of these places."""
        name, path = PureWindowsPath(typed).name or "data.arff", os.fspath(typed).replace("\\", "/")
        given = self.given if is_only and len(self.given) == 1 else [p for p in self.given if p.name == name]
        places = [*given, *[Path(path), self.folder / path] * (not path.startswith("//")), self.folder / name]
        return next(filter(os.path.isfile, places), places[0] if given else places[-1])

    def needed(self, path: Path) -> Path:
        if not os.path.isfile(path):
            raise DataError(
                f"{quoted(path.name)} is needed to find its class and apply its filters. Give it as `data`."
            )
        return path

    def loader(self, options: Sequence[str] = ()) -> Scheme:
        return Scheme("weka.core.converters.CSVLoader", tuple(options), self.release.classpath())

    def loaded(self, path: Path, options: Sequence[str] = ()) -> Dataset:
        """A file as WEKA reads it."""
        if self.needed(path).suffix.lower() != ".csv":
            return read_data(path)
        with located(path):
            return Dataset.from_encoded(runtime.call(setups.loaded, self.loader(options), os.path.abspath(path))[0])

    def guarded_filter(self, text: str) -> Scheme:
        check_untrusted(words := self.release.words(text, "weka.filters"), self.release)
        return filter_schemes(join_options(words), self.release)[0]

    def entry(self, keys: dict[str, Any], train: Dataset, test: Dataset | None) -> dict[str, Any]:
        """`keys` with the class, if they give exactly this data. Otherwise keys that name prepared files."""
        named = {"class": train.class_name} if train.class_name != train.frame.columns[-1] else {}
        keys = {key: value for key, value in keys.items() if value}
        for more in ({}, {"like_weka": True}):
            if self._gives(keys | named | more, train, test):
                return keys | named | more
        files = {"path": self._prepared(keys["path"], train)}
        return files | ({} if test is None else {"test": self._prepared(keys["test"], test)}) | named

    def _gives(self, keys: dict[str, Any], train: Dataset, test: Dataset | None) -> bool:
        reading = {"class_name": keys.get("class"), "like_weka": keys.get("like_weka", False)}
        try:
            filters = filter_schemes(keys.get("filters", ()), self.release)
            how = Resampling("train" if test is None else "test")
            problem = Problem.load(keys["path"], how, test=keys.get("test"), filters=filters, reading=reading)
        except WekabridgeError:
            return False
        held_out = problem.data.take(slice(problem.train_rows, None))
        return _are_equal(problem.train, train) and (test is None or _are_equal(held_out, test))

    def _prepared(self, source: Path, data: Dataset) -> Path:
        path = self.prepared_folder / f"{relation_of(source)}.arff"
        while path in self.draft.prepared and not _are_equal(self.draft.prepared[path], data):
            path = path.with_name(f"{path.stem}-{len(self.draft.prepared) + 1}.arff")
        self.draft.prepared[path] = data
        self.draft.notes.append(f"{path} holds the data as WEKA had it, which the keys of a study would not give.")
        return path


def _are_equal(one: Dataset, other: Dataset) -> bool:
    first, second = one.encode(), other.encode()
    if (first.attributes, one.class_name, len(one)) != (second.attributes, other.class_name, len(other)):
        return False
    if first.pools or first.sparse_rows is not None or second.sparse_rows is not None:
        are_values_equal = one.frame.reset_index(drop=True).equals(other.frame.reset_index(drop=True))
    else:
        are_values_equal = np.array_equal(first.values, second.values, equal_nan=True)
    return are_values_equal and np.array_equal(first.weights, second.weights)
