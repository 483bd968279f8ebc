"""Opening a .model file in Java. Deserialising can run code, so a worker of its own first checks it."""

import re
from dataclasses import dataclass

from wekabridge.errors import DataError, LearnerError, SetupError
from wekabridge.files import FilePath
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.guard import UnsafeScheme, check_objects
from wekabridge.jvm.hazards import NEVER
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.process import Worker
from wekabridge.jvm.release import BUNDLED_VERSION, REFERENCE_VERSIONS, Release, find_release, packages_with
from wekabridge.jvm.release_index import described_classes, possible_writers

MAX_DEPTH = 2000
MAX_OBJECTS = 100_000_000
MAX_SECONDS = 60

_WEKA = (
    "classifiers.** filters.** attributeSelection.** clusterers.** estimators.** core.* core.neighboursearch.** "
    "core.tokenizers.* core.stemmers.* core.stopwords.* core.matrix.* core.expressionlanguage.** experiment.Stats"
)
_JAVA = {
    "java.lang": "Object String Number Boolean Byte Character Short Integer Long Float Double Enum StringBuffer",
    "java.util": "ArrayList LinkedList Vector Stack Hashtable HashMap LinkedHashMap TreeMap HashSet LinkedHashSet "
    "TreeSet Map$Entry BitSet Random Properties Locale Date Calendar GregorianCalendar TimeZone SimpleTimeZone "
    "Arrays$ArrayList Collections$* concurrent.atomic.AtomicInteger concurrent.atomic.AtomicLong",
    "java.text": "*",
    "java.math": "RoundingMode",
    "java.io": "File",
    "sun.util.calendar": "ZoneInfo",
    "no.uib.cipr.matrix": "**",
    "libsvm": "svm_model svm_node svm_parameter",
    "de.bwaldvogel.liblinear": "Model SolverType",
}
# Up to 3.6, Classifier is a class, and so appears in the stream. Later it is an interface.
_LEGACY = b"\x00\x1bweka.classifiers.Classifier"


@dataclass(frozen=True)
class OpenedModel:
    content: bytes
    """The model and its header, written anew by a worker that checked them."""
    words: tuple[str, ...]
    weka: FilePath
    """The release that opened it."""
    written_by: str
    """What the file shows of the release that saved it, such as "3.8.1 to 3.9.7"."""


def model_classpath(release: Release, content: bytes) -> tuple[str, ...]:
    return release.classpath(" ".join(name for name in ADD_ONS if name.encode() in content))


def open_model(content: bytes, weka: FilePath | None = None, jars: Jars = None) -> OpenedModel:
    writers, pattern = possible_writers(content), _filter(content, find_release(None, jars).own_classes)
    worker = Worker(lambda: runtime.java_environment(f"-Djdk.serialFilter={pattern}"), runtime.JAVA_SETUP)
    faults = []
    try:
        for choice in [weka] if weka else likely_writers(content):
            try:
                return OpenedModel(
                    *_opened(worker, content, find_release(choice, jars)), choice, _range_text(content, writers)
                )
            except UnsafeScheme:
                raise
            except (DataError, SetupError) as fault:
                faults.append(fault)
    finally:
        worker.stop()
    known = find_release(weka, jars).class_names
    for name in described_classes(content):
        if name not in known and (packages := packages_with(name)):
            raise DataError(f"needs WEKA's package {' or '.join(packages)}. Give `jars` its zip or its name.")
    raise DataError(f"cannot be opened ({str(faults[0])[:150]}). Check that it is whole, or name its release.")


def likely_writers(content: bytes) -> list[str]:
    """The releases to try. Java would open the model in one with other fields too, and leave those empty."""
    writers = possible_writers(content)
    usual = [version for version in REFERENCE_VERSIONS if version in writers]
    if writers:
        return usual or writers[-1:]
    return ["3.6.14"] if _LEGACY in content else ["3.7.13", BUNDLED_VERSION]


def _range_text(content: bytes, writers: list[str]) -> str:
    """Releases before the pinned ones are not known, so a range that starts with the first of an era stays open."""
    if _LEGACY in content:
        return "3.6 or earlier"
    if not writers:
        return "3.7 or later"
    first = "3.7" if writers[0].startswith("3.7") else writers[0]
    return first if len(writers) == 1 else f"{first} to {writers[-1]}"


def _opened(worker: Worker, content: bytes, release: Release) -> tuple[bytes, tuple[str, ...]]:
    classpath = model_classpath(release, content)
    try:
        clean, words, found = worker.call("wekabridge.jvm.java.models:opened", classpath, content, timeout=MAX_SECONDS)
    except (DataError, LearnerError) as error:
        if "REJECTED" in str(error) or isinstance(error, LearnerError):
            raise UnsafeScheme("another class, or passes the limits of size and depth, so it was not loaded") from None
        raise
    check_objects(found)
    if found.has("LWL") and found.has("CVParameterSelection"):
        raise UnsafeScheme("LWL with CVParameterSelection, which sets options from the file as it predicts")
    return clean, words


def _filter(content: bytes, own_classes: frozenset[str]) -> str:
    """The pattern for Java's own deserialisation filter. No array can be longer than the file."""
    limits = [f"maxdepth={MAX_DEPTH}", f"maxrefs={MAX_OBJECTS}", f"maxarray={max(8 * len(content), 2**16)}"]
    # SerializedObject would deserialise its own bytes later, outside the filter.
    known = find_release().class_names | {
        name.decode() for name in re.findall(rb"weka\.[\w.]{1,200}", content[: 2**24])
    }
    refused = sorted(name for name in known if NEVER.search(name))[:500]
    allowed = [f"weka.{name}" for name in _WEKA.split()]
    allowed += [f"{package}.{name}" for package, names in _JAVA.items() for name in names.split()]
    own_packages = {name.rpartition(".")[0] for name in own_classes} - {""}
    allowed += [f"{package}.*" for package in sorted(own_packages) if package.encode() in content]
    allowed += [f"{name}{inner}" for name in sorted(own_classes) if name.isidentifier() for inner in ("", "$*")]
    return ";".join(
        [
            *limits,
            "!weka.classifiers.pmml.**",
            "!weka.classifiers.scripting.**",
            *(f"!{n}*" for n in refused),
            *allowed,
            "!*",
        ]
    )


def saved_words(contents: list[bytes], weka: FilePath | None = None) -> tuple[list[list[str]], FilePath]:
    """The class and options of each serialised scheme of a set-up, and the release that opened them all.

    Nothing but these words leaves the worker, and they have still to pass the guard.
    """
    whole = b"".join(contents)
    pattern = _filter(whole, frozenset())
    worker = Worker(lambda: runtime.java_environment(f"-Djdk.serialFilter={pattern}"), runtime.JAVA_SETUP)
    function, faults = "wekabridge.jvm.java.setups:saved_words", []
    try:
        for choice in [weka] if weka else likely_writers(whole):
            classpath = model_classpath(find_release(choice), whole)
            try:
                return [worker.call(function, classpath, content, timeout=MAX_SECONDS) for content in contents], choice
            except (DataError, LearnerError) as fault:
                if "REJECTED" in str(fault) or isinstance(fault, LearnerError):
                    raise UnsafeScheme("another class, or passes the limits of size and depth") from None
                faults.append(fault)
    finally:
        worker.stop()
    raise DataError(f"a scheme in it cannot be opened ({str(faults[0])[:150]}). Name its `weka`, or save it as XML.")
