"""The ways in which the user's files may have been read for a saved run: by WEKA's loader first, then as we read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from wekabridge.data.columns import column_texts
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import format_of, relation_of
from wekabridge.data.reading import read_data, read_test_set
from wekabridge.errors import DataError
from wekabridge.jvm import runtime
from wekabridge.jvm.java import loaders
from wekabridge.jvm.release import Release
from wekabridge.utils.files import FilePath, path_of, read_bytes, read_text

_LOADERS = {"ARFF": "ArffLoader", "CSV": "CSVLoader"}
# With these options the user says how the text is to be understood, which WEKA's loader cannot be told.
_OWN_OPTIONS = ("decimal", "sheet")


@dataclass(frozen=True, eq=False)
class Reading:
    data: Dataset
    test: Dataset | None
    options: dict[str, Any] | None
    """The keywords with which `read_data` gives this data, or None if WEKA's loader read it."""


@dataclass(eq=False)
class Sources:
    """The data and the test set as the user gave them, and the options for reading them."""

    data: Any
    test: Any = None
    options: dict[str, Any] = field(default_factory=dict)
    _loaded: dict[tuple[Any, ...], list[Reading]] = field(default_factory=dict, repr=False)

    @property
    def is_class_named(self) -> bool:
        return self.options.get("class_name") is not None

    @cached_property
    def _own(self) -> Reading | DataError:
        try:
            return self._read(self.options)
        except DataError as error:
            return error

    @cached_property
    def depend_on_release(self) -> bool:
        """Whether WEKA's loader has to be asked. On plain ARFF that we accept, every release agrees with us."""
        files = [source for source in (self.data, self.test) if source is not None]
        if not all(map(_loader_of, files)) or any(self.options.get(name) for name in _OWN_OPTIONS):
            return False
        if isinstance(self._own, DataError) or any(_loader_of(file) != "ArffLoader" for file in files):
            return True
        is_ascii = all(text.isascii() for a in self._own.data.attributes for text in (a.name, *a.labels))
        return not is_ascii or any(a.kind not in ("numeric", "nominal") for a in self._own.data.attributes)

    def check(self, release: Release) -> None:
        """Raise our reader's error if the release's loader cannot read the files either."""
        if isinstance(self._own, DataError) and not self._by_weka(release):
            raise self._own

    def readings(self, release: Release, labels: tuple[str, ...] | None) -> Iterator[Reading]:
        """Likeliest first. `labels` are the classes of the saved run."""
        yield from self._by_weka(release)
        if isinstance(self._own, DataError):
            return
        yield self._own
        # A table's last column of small numbers is taken for class codes, which is wrong if another is the class.
        data = self._own.data
        for name in () if self.is_class_named or data.declared else columns_with_labels(data, labels):
            with suppress(DataError):
                yield self._read(self.options | {"class_name": name})

    def _read(self, options: dict[str, Any]) -> Reading:
        data = read_data(self.data, **options)
        return Reading(data, None if self.test is None else read_test_set(self.test, data, **options), options)

    def _by_weka(self, release: Release) -> list[Reading]:
        if not self.depend_on_release:
            return []
        if release.jars not in self._loaded:
            self._loaded[release.jars] = []
            with suppress(DataError):
                trains = self._load(self.data, release)
                tests = [None] if self.test is None else self._load(self.test, release)
                self._loaded[release.jars] = [
                    Reading(train, tests[min(position, len(tests) - 1)], None) for position, train in enumerate(trains)
                ]
        return self._loaded[release.jars]

    def _load(self, path: FilePath, release: Release) -> list[Dataset]:
        found = []
        for text in _decodings(path, self.options.get("encoding")):
            encoded = runtime.call(loaders.load, release.classpath(), _loader_of(path) or "", text.encode())
            data = Dataset.from_encoded(encoded)
            if _loader_of(path) == "CSVLoader":
                data = replace(data, relation=relation_of(path))
            found.append(read_data(data, **self.options))
        return found


def columns_with_labels(data: Dataset, labels: tuple[str, ...] | None) -> list[str]:
    """The columns, besides the present class, that hold no values but these labels. The last comes first."""
    if not labels:
        return []
    names = [
        a.name for a in reversed(data.attributes) if a.kind in ("numeric", "nominal") and a.name != data.class_name
    ]
    distinct = {name: data.frame[name].dropna().drop_duplicates() for name in names}
    return [
        name
        for name, values in distinct.items()
        if 1 < len(values) <= len(labels) and {str(text).strip() for text in column_texts(values)} <= set(labels)
    ]


def _loader_of(source: Any) -> str | None:
    return None if path_of(source) is None else _LOADERS.get(format_of(source).name)


def _decodings(path: FilePath, encoding: str | None) -> list[str]:
    """WEKA keeps a byte-order mark as text. On Windows, it takes the bytes of UTF-8 for Windows-1252."""
    content, text = read_bytes(path), read_text(path, encoding)
    if encoding or content.isascii():
        return [text]
    try:
        return [content.decode("utf-8"), content.decode("cp1252", errors="replace")]
    except UnicodeDecodeError:
        return [text]
