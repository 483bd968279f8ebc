"""A WEKA release: its jars, and the classes in them. None of this starts Java."""

import os
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from wekabridge.errors import UsageError
from wekabridge.jvm.artifacts import ADD_ON_JARS, ADD_ONS, EXTRA_LIBRARIES, RELEASES, Artifact
from wekabridge.jvm.cache import cached, fetch, libraries_of
from wekabridge.jvm.hazards import COMPONENTS
from wekabridge.jvm.own_jars import Jars, OwnJar, classes_in, classes_named_in, own_jars
from wekabridge.utils.files import FilePath
from wekabridge.utils.options import split_options
from wekabridge.utils.text import join_names, quoted, suggestion

BUNDLED_VERSION = "3.9.7"
REFERENCE_VERSIONS = (BUNDLED_VERSION, "3.8.6", "3.8.1", "3.6.14")
"""One release for each era of WEKA's behaviour, which `replicate` tries and `doctor --fetch` gets."""

# As on WEKA's command line, a nested class may be abbreviated: `-W J48` or `-K .RBFKernel`.
_ABBREVIATION = re.compile(r"""(?<=-W )\.?(?!weka\.)[A-Za-z][\w.]*|(?<![^\s"])\.[A-Za-z][\w.]*""")
# After any other option such a word may be a plain value, as in `-R MAX`. It must then be a part's name exactly.
_SHORT_NAME = re.compile(r"""((?<![^\s"])-[A-Za-z][\w-]*\s+[\\"]*)((?!weka\.)(?:[a-z]\w*\.)*[A-Z]\w*)(?![^\s"\\])""")
_KINDS = {
    "weka.classifiers": "a classifier",
    "weka.clusterers": "a clusterer",
    "weka.associations": "a learner of association rules",
    "weka.attributeSelection": "a part of an attribute selection",
    "weka.filters": "a filter",
}
_NESTED_CLASS = re.compile(r"(?<![\w.])weka\.(?:[a-z]\w*\.)+[A-Z]\w*(?:\.[A-Z]\w*)*|(?<=-W )\.?[A-Z][\w.]*")
# WEKA 3.6 has its own LibLINEAR, which calls that library under a name that the pinned version no longer has.
_LIBRARIES_OF_3_6 = ("libsvm",)


class NoSuchClass(UsageError):
    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True)
class Scheme:
    """A WEKA class with its options, and the jars that it needs."""

    class_name: str
    options: tuple[str, ...]
    classpath: tuple[str, ...]
    properties: tuple[tuple[str, object], ...] = ()
    """Single options by the names that WEKA's own dialogs show, set after `options`."""
    notes: tuple[str, ...] = ()
    """What was changed to make it run."""

    @property
    def short_name(self) -> str:
        return self.class_name.rpartition(".")[2]

    @property
    def release_jars(self) -> tuple[str, ...]:
        """The class path without the pinned add-ons, which is the same for all schemes of one release."""
        add_ons = {artifact.file_name for artifact in ADD_ON_JARS}
        return tuple(jar for jar in self.classpath if os.path.basename(jar) not in add_ons)


@dataclass(frozen=True)
class Release:
    version: str
    jars: tuple[Path, ...]
    """WEKA's own jar, then the libraries that it needs."""
    is_default: bool = False
    """Whether the user left the release open. Then a scheme that this one cannot run goes to another."""
    own: tuple[OwnJar, ...] = ()
    """What the user has added. These classes go before WEKA's and the add-ons'."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a known release as its version, so that it finds its jars again where it arrives."""
        return find_release, (None if self.is_default else self.name, self.own_sources)

    @property
    def name(self) -> FilePath:
        """What `find_release` finds it again by."""
        return self.version if self.is_known else self.jars[0]

    @property
    def is_known(self) -> bool:
        return self.is_pinned or self.jars == find_release().jars

    @property
    def is_pinned(self) -> bool:
        return self.version in RELEASES and self.jars[0] == cached(RELEASES[self.version])

    @property
    def is_examined(self) -> bool:
        """Whether all its code is pinned, and so has been searched for static fields and can be fetched anywhere."""
        return self.is_known and not self.own

    @property
    def has_native_learners(self) -> bool:
        """Whether it is the release whose results the native learners give."""
        return self.version == BUNDLED_VERSION and self.is_examined

    @property
    def own_sources(self) -> tuple[Path, ...]:
        """What `find_release` finds the user's jars again by."""
        return tuple(jar.source for jar in self.own)

    @property
    def own_classes(self) -> frozenset[str]:
        return frozenset[str]().union(*map(classes_in, self._own_copies))

    @property
    def _own_copies(self) -> list[Path]:
        return [copy for jar in self.own for copy in jar.copies]

    @property
    def _takes_packages(self) -> bool:
        return "weka.core.DenseInstance" in classes_in(self.jars[0])

    @property
    def class_names(self) -> frozenset[str]:
        """Its own classes, the user's, and those that an add-on can supply."""
        return classes_in(self.jars[0]).union(self.own_classes, ADD_ONS if self._takes_packages else ())

    def add_ons(self, text: str) -> list[Artifact]:
        """Return the pinned jars that are needed for the classes that `text` or the user's code names."""
        named = set(re.findall(r"[\w.]+", text)).union(*map(classes_named_in, self._own_copies))
        present, needed = [classes_in(jar) for jar in (*self._own_copies, self.jars[0])], []

        def is_lacking(name: str) -> bool:
            return not any(name in classes for classes in present)

        for name in sorted(named & ADD_ONS.keys()):
            if self._takes_packages and is_lacking(name):
                needed.append(ADD_ONS[name])
            for library in ADD_ONS[name].libraries:
                if is_lacking(library.classes[0]) and (self._takes_packages or library.name in _LIBRARIES_OF_3_6):
                    needed.append(library)
        return list(dict.fromkeys(needed))

    def additions(self, text: str) -> dict[str, Any]:
        """Return the sums of all that runs beside WEKA's own jar, for the identity of a result."""
        add_ons = {artifact.file_name: artifact.sha256 for artifact in self.add_ons(text)}
        found = {"add_ons": add_ons, "jars": [jar.sha256 for jar in self.own]}
        return {key: sums for key, sums in found.items() if sums}

    def classpath(self, text: str = "") -> tuple[str, ...]:
        """Fetch the add-ons for the classes that `text` names, and return the jars.

        The other cached add-ons come too, so that all schemes of a release share one class loader.
        """
        for artifact in self.add_ons(text):
            fetch(artifact)
        add_ons = map(cached, self.add_ons(" ".join(ADD_ONS)))
        return tuple(str(jar) for jar in (*self._own_copies, *self.jars, *add_ons) if jar)

    def find_class(self, name: str, package: str = "weka.classifiers") -> str:
        """Complete a short name such as `J48` or `trees.J48`."""
        if name in self.class_names:
            return name
        members = [full for full in self.class_names if full.startswith(package + ".")]
        matches = _ending_in(name, members) or _ending_in(name, self.own_classes)
        if len(matches) > 1:
            # Classifiers stand one package deep; a deeper namesake is a helper.
            matches = [full for full in matches if full.count(".") == 3] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise UsageError(f"{quoted(name)} names several WEKA classes. Use one of {', '.join(matches)}.")
        for other in _ending_in(name, self._components):
            check_kind(other, package)
        remedy = self._remedy_for_unknown(name, package, members)
        raise NoSuchClass(f"WEKA {self.version} has no class {quoted(name)}. {remedy}", name)

    def _remedy_for_unknown(self, name: str, package: str, members: list[str]) -> str:
        if packages := packages_with(name, package):
            where = f"It is in WEKA's package {' or '.join(packages)}."
            if self._takes_packages:
                return f"{where} Give `jars` the package's zip, or its name if WEKA has installed it."
            return f"{where} Packages need WEKA 3.7 or later."
        short_names = [full.rpartition(".")[2] for full in members]
        return suggestion(name.rpartition(".")[2], short_names, "Check the name, or pick a release with `weka`.")

    def scheme(self, text: str, package: str = "weka.classifiers") -> Scheme:
        """Read a class and its options, such as `J48 -C 0.1`, and fetch what they need."""
        class_name, *options = words = self.words(text, package)
        for name in _NESTED_CLASS.findall(" ".join(options)):
            self.find_class(name, "weka")
        return Scheme(class_name, tuple(options), self.classpath(" ".join(words)))

    def words(self, text: str, package: str = "weka.classifiers") -> list[str]:
        """Split a class and its options, with every class name in full."""
        name, *rest = text.split(maxsplit=1) or [""]
        options = _SHORT_NAME.sub(self._completed_part, _ABBREVIATION.sub(self._completed, "".join(rest)))
        return [self.find_class(name, package), *split_options(options)]

    @property
    def _components(self) -> Iterable[str]:
        return (name for name in self.class_names if COMPONENTS.match(name) or ".stopwords." in name)

    def _completed_part(self, match: re.Match[str]) -> str:
        flag, name = match.groups()
        found = sorted(full for full in self._components if full.endswith(f".{name}"))
        if len(found) > 1:
            raise UsageError(f"{quoted(name)} names several WEKA classes. Use one of {', '.join(found)}.")
        return flag + (found[0] if found else name)

    def _completed(self, match: re.Match[str]) -> str:
        try:
            return self.find_class(match[0], "weka")
        except UsageError:
            return match[0]


def find_release(choice: FilePath | None = None, jars: Jars = None) -> Release:
    """Return the bundled release, one fetched by its version, or the one in a user's jar, with `jars` added."""
    return replace(_plain_release(choice), own=own_jars(jars))


def _plain_release(choice: FilePath | None) -> Release:
    names = ("weka.jar", "mtj.jar", "core.jar", "arpack_combined.jar")
    bundled, *libraries = (_wrapper_folder() / name for name in names)
    text = BUNDLED_VERSION if choice is None else os.fspath(choice)
    if text == BUNDLED_VERSION:
        return Release(text, (bundled, *libraries), is_default=choice is None)
    if text in RELEASES:
        return Release(
            text, (fetch(RELEASES[text]), *libraries, libraries_of(bundled), *map(fetch, EXTRA_LIBRARIES.get(text, ())))
        )
    try:
        with zipfile.ZipFile(text) as jar:
            version = jar.read("weka/core/version.txt").decode().strip().replace("-", ".", 2)
    except (OSError, KeyError, zipfile.BadZipFile):
        known = join_names([*RELEASES, BUNDLED_VERSION], len(RELEASES) + 1)
        raise UsageError(
            f"{quoted(text, 200)} is neither a weka.jar nor a known release. Use one of {known}."
        ) from None
    return Release(version, (Path(text).resolve(), *libraries, libraries_of(bundled)))


@cache
def _wrapper_folder() -> Path:
    return Path(str(distribution("python-weka-wrapper3").locate_file("weka/lib")))


def check_kind(class_name: str, package: str) -> None:
    """Refuse a class that stands in another of WEKA's main packages than the one that is wanted."""
    found = ".".join(class_name.split(".")[:2])
    if found != package and {found, package} <= _KINDS.keys():
        raise NoSuchClass(f"{class_name.rpartition('.')[2]} is {_KINDS[found]}. Name {_KINDS[package]} here.")


def _ending_in(name: str, full_names: Iterable[str]) -> list[str]:
    ending = "." + name.lstrip(".").casefold()
    return sorted(full for full in full_names if f".{full}".casefold().endswith(ending))


def packages_with(name: str, java_package: str = "weka") -> list[str]:
    """Return WEKA's packages that hold a class, by the list that comes with the bundled release."""
    listing = _wrapper_folder() / "pkg_suggestions.csv"
    rows = [line.partition(",") for line in listing.read_text("utf-8").splitlines()] if listing.is_file() else []
    matches = _ending_in(name, (full for _, _, full in rows if full.startswith(java_package + ".")))
    return sorted({package for package, _, full in rows if full in matches})


@dataclass(frozen=True)
class Classless(Scheme):
    """A filter that may change any column, as after "No class" in the Explorer or on a command line without -c."""

    @classmethod
    def of(cls, scheme: Scheme) -> "Classless":
        return cls(**vars(scheme))
