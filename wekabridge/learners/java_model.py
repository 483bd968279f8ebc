"""`JavaModel`: a model that stays in WEKA's own bytes, and predicts in the worker."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.algorithms.registry import model_of
from wekabridge.algorithms.releases import as_run_by, depends_on_release, one_of_each_kind
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import DataError, LearnerError
from wekabridge.jvm import runtime
from wekabridge.jvm.java import models
from wekabridge.jvm.model_guard import likely_writers, model_classpath, open_model
from wekabridge.jvm.own_jars import Jars, own_jars
from wekabridge.jvm.release import find_release
from wekabridge.jvm.release_index import possible_writers
from wekabridge.jvm.runnable import Runnable
from wekabridge.legacy.saved_model import SavedModel, check_nested_streams, read_saved_model
from wekabridge.legacy.serialised import JavaObject, read_objects
from wekabridge.models.model import Model
from wekabridge.utils.files import FilePath, atomic, located, read_bytes

_ROWS_TO_CHECK = 200
_REMEDY = "Give the data that it was trained on."


@dataclass(frozen=True, eq=False)
class JavaModel(Model):
    content: bytes = field(repr=False)
    """The classifier and its header, as in a .model file."""
    words: tuple[str, ...]
    """Its class and options."""
    weka: FilePath
    """The release that runs it."""
    weka_version: str
    """The release that trained it, or the range of those that could have."""
    jars: tuple[FilePath, ...] = ()
    """The user's own classes that it needs."""

    @classmethod
    def train(cls, found: Runnable, data: Encoded, timeout: float | None = None) -> "JavaModel":
        content, release = runtime.call_within(timeout, models.fit, found.scheme, data), found.release
        words = (found.scheme.class_name, *found.scheme.options)
        return cls(data.header, content, words, release.name, release.version, release.own_sources)

    @classmethod
    def open(
        cls, path: FilePath, weka: FilePath | None = None, data: Encoded | None = None, jars: Jars = None
    ) -> "JavaModel":
        """Open a .model file. `data`, its training data, is needed if the file has no header."""
        content = read_bytes(path)
        with located(path):
            return cls.of_saved(read_saved_model(content, data.header if data else None), content, weka, data, jars)

    @classmethod
    def of_saved(
        cls, saved: SavedModel, content: bytes, weka: FilePath | None, data: Encoded | None, jars: Jars
    ) -> "JavaModel":
        """Do as `open` does, for a file that has been read."""
        opened = open_model(content, weka, jars)
        check_nested_streams(opened.content)
        sources = tuple(jar.source for jar in own_jars(jars))
        model = cls(saved.header, opened.content, opened.words, opened.weka, opened.written_by, sources)
        if data and saved.is_header_given:
            model._check_answers(data)
        try:
            rivals = _rivals(saved.item, saved.header, content, weka)
        except NotModelled:
            rivals = tuple((version, replace(model, weka=version)) for version in _rival_writers(content, weka))
        return replace(model, rivals=rivals)

    def to_rules(self) -> Any:
        return self.without_java().to_rules()

    def _check_answers(self, data: Encoded) -> None:
        """Raise `DataError` if the model's answers show that it was not trained on this data."""
        try:
            answers = self.distributions(data.take(np.arange(min(len(data.weights), _ROWS_TO_CHECK))))
        except LearnerError:
            raise DataError(f"fails on this data, and so was trained on other attributes. {_REMEDY}") from None
        if len(answers) and answers.shape[1] != max(len(self.labels), 1):
            raise DataError(f"has {answers.shape[1]} classes, but the data has {len(self.labels)}. {_REMEDY}")

    def _classpath(self) -> tuple[str, ...]:
        return model_classpath(find_release(self.weka, self.jars), self.content)

    def distributions(self, rows: Encoded) -> np.ndarray:
        return runtime.call(models.predict, self._classpath(), self.content, rows)

    def to_text(self) -> str:
        """Return the model as WEKA prints it."""
        return runtime.call(models.text, self._classpath(), self.content)

    def coefficients(self) -> Any:
        return self.without_java().coefficients()

    @property
    def feature_importances_(self) -> np.ndarray:
        try:
            return self.without_java().feature_importances_
        except NotModelled as error:
            raise AttributeError(f"This model has no feature_importances_: {error}") from None

    def without_java(self) -> Model:
        """Return the same model as plain data. Raise `NotModelled` if only Java can run it."""
        item = read_objects(self.content, 1)[0]
        return plain_model(item, self.header, self.content, None if self.rivals else self.weka)

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write a .model file that the Explorer of the same release opens or, by its ending, JSON."""
        if Path(path).suffix.lower() == ".json":
            self.without_java().save(path, overwrite=overwrite)
            return
        with atomic(path, overwrite=overwrite) as temporary:
            temporary.write_bytes(self.content)


def plain_model(item: JavaObject, header: Header, content: bytes, weka: FilePath | None) -> Model:
    """Return a saved object as the named release runs it, or else as the likeliest does. It may raise `NotModelled`."""
    if not depends_on_release(content):
        return model_of(item, header)
    version = find_release(weka).version if weka else likely_writers(content)[0]
    return replace(model_of(as_run_by(item, version), header), rivals=_rivals(item, header, content, weka))


def _rivals(item: JavaObject, header: Header, content: bytes, weka: FilePath | None) -> tuple[tuple[str, Model], ...]:
    """Return each of the `_rival_writers`, with the model as that release would run it."""
    return tuple((version, model_of(as_run_by(item, version), header)) for version in _rival_writers(content, weka))


def _rival_writers(content: bytes, weka: FilePath | None) -> list[str]:
    """Return the releases besides the likeliest that may have saved the file, and that would run it differently."""
    if weka or not depends_on_release(content):
        return []
    return one_of_each_kind([*likely_writers(content), *possible_writers(content)], content)[1:]
