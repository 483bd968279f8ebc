"""Opening a .model file in Java. Deserialising can run code, so a worker of its own first checks it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wekabridge.errors import DataError, LearnerError, SetupError
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.guard import UnsafeScheme, check_objects
from wekabridge.jvm.hazards import HARMLESS_IN_A_MODEL, NEVER
from wekabridge.jvm.java import models, setups
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.process import Worker
from wekabridge.jvm.release import BUNDLED_VERSION, REFERENCE_VERSIONS, Release, find_release, packages_with
from wekabridge.jvm.release_index import described_classes, possible_writers
from wekabridge.utils.files import FilePath
from wekabridge.utils.text import quoted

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
    "Arrays$ArrayList Collections$* concurrent.atomic.AtomicInteger concurrent.atomic.AtomicLong regex.Pattern",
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
    """The model and its header, written anew by a worker that checked them.

    WEKA opens a SerializedObject in it only later, outside that worker, so the caller must see what those hold.
    """
    words: tuple[str, ...]
    weka: FilePath
    """The release that opened it."""
    written_by: str
    """What the file shows of the release that saved it, such as "3.8.1 to 3.9.7"."""


def model_classpath(release: Release, content: bytes) -> tuple[str, ...]:
    return release.classpath(" ".join(name for name in ADD_ONS if name.encode() in content))


def open_model(content: bytes, weka: FilePath | None = None, jars: Jars = None) -> OpenedModel:
    """Open a model in the first release that can. Raise `UnsafeScheme` if it holds more than a learner."""
    writers, worker = possible_writers(content), _guarded_worker(content, find_release(None, jars).own_classes)
    faults = []
    try:
        for choice in _releases_to_try(content, weka):
            try:
                clean, words = _opened(worker, content, find_release(choice, jars))
                return OpenedModel(clean, words, choice, _range_text(content, writers))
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


def _releases_to_try(content: bytes, weka: FilePath | None) -> Sequence[FilePath]:
    return [weka] if weka else likely_writers(content)


def likely_writers(content: bytes) -> list[str]:
    """Return the releases to try. Java would open the model in one with other fields too, and leave those empty."""
    writers = possible_writers(content)
    usual = [version for version in REFERENCE_VERSIONS if version in writers]
    if writers:
        return usual or writers[-1:]
    return ["3.6.14"] if _LEGACY in content else ["3.7.13", BUNDLED_VERSION]


def _range_text(content: bytes, writers: list[str]) -> str:
    """Return the releases that may have saved a model, in words.

    Releases before the pinned ones are not known, so a range that starts with the first of an era stays open.
    """
    if _LEGACY in content:
        return "3.6 or earlier"
    if not writers:
        return "3.7 or later"
    first = "3.7" if writers[0].startswith("3.7") else writers[0]
    return first if len(writers) == 1 else f"{first} to {writers[-1]}"


def _opened(worker: Worker, content: bytes, release: Release) -> tuple[bytes, tuple[str, ...]]:
    classpath = model_classpath(release, content)
    try:
        clean, words, found = worker.call_within(MAX_SECONDS, models.opened, classpath, content)
    except (DataError, LearnerError) as error:
        _check_refusal(error, content, release.own_classes)
        raise
    check_objects(replace(found, classes={name for name in found.classes if not HARMLESS_IN_A_MODEL.match(name)}))
    if found.has("LWL") and found.has("CVParameterSelection"):
        raise UnsafeScheme("LWL with CVParameterSelection, which sets options from the file as it predicts")
    return clean, words


def _guarded_worker(content: bytes, own_classes: frozenset[str]) -> Worker:
    """Return a worker with Java's own deserialisation filter."""
    longest_array = max(8 * len(content), 2**16)  # none can be longer than its file
    limits = [f"maxdepth={MAX_DEPTH}", f"maxrefs={MAX_OBJECTS}", f"maxarray={longest_array}"]
    pattern = ";".join([*limits, *_class_rules(content, own_classes)])
    return Worker(lambda: runtime.java_environment(f"-Djdk.serialFilter={pattern}"), runtime.JAVA_SETUP)


def check_classes(content: bytes, own_classes: frozenset[str] = frozenset()) -> None:
    """Raise `UnsafeScheme` for the first class in a stream that the filter does not let through."""
    rules = _class_rules(content, own_classes)
    for name in _class_names(content):
        if next(rule for rule in rules if _matches(rule.lstrip("!"), name)).startswith("!"):
            raise UnsafeScheme(f"the class {quoted(name, 100)}, so it was not loaded")


def _class_names(content: bytes) -> Iterator[str]:
    """Yield the name of each class that a serialised stream describes.

    A class is described by 0x72, its name's length and its name, 8 bytes of version, its flags and its fields.
    A reference to an earlier object can end in 0x72 too.
    """
    for match in re.finditer(rb"(?s)r(?<!q\x00~.r)\x00([^\x00])(?=[\[A-Za-z_])", content):
        end = match.end() + match[1][0]
        name = re.fullmatch(rb"(?:\[+L)?([\w.$]+);?", content[match.end() : end])
        if name and content[end + 8 : end + 10] in (b"\x02\0", b"\x03\0", b"\x0c\0", b"\x12\0"):
            yield name[1].decode()


def _matches(rule: str, name: str) -> bool:
    """Match as Java does: `a.*` is a package, `a.**` is that with all below it, and any other `*` is any ending."""
    if rule.endswith(".*"):
        return name.rpartition(".")[0] == rule[:-2]
    return name.startswith(rule.rstrip("*")) if rule.endswith("*") else name == rule


def _class_rules(content: bytes, own_classes: frozenset[str]) -> list[str]:
    """Return the rules of Java's filter, in which the first that matches decides and `!` refuses."""
    named = {name.decode() for name in re.findall(rb"weka\.[\w.]{1,200}", content[: 2**24])}
    known = (name for name in find_release().class_names | named if not HARMLESS_IN_A_MODEL.match(name))
    refused = ["weka.classifiers.pmml.*", "weka.classifiers.scripting.*", *sorted(filter(NEVER.search, known))[:500]]
    allowed = [f"weka.{name}" for name in _WEKA.split()]
    allowed += [f"{package}.{name}" for package, names in _JAVA.items() for name in names.split()]
    own_packages = {name.rpartition(".")[0] for name in own_classes} - {""}
    allowed += [f"{package}.*" for package in sorted(own_packages) if package.encode() in content]
    allowed += [f"{name}{inner}" for name in sorted(own_classes) if name.isidentifier() for inner in ("", "$*")]
    return ["weka.core.SerializedObject", *(f"!{name}*" for name in refused), *allowed, "!*"]


def _check_refusal(error: DataError | LearnerError, content: bytes, own_classes: frozenset[str]) -> None:
    """Raise `UnsafeScheme` if the guarded worker stopped for a class or a limit, and not for a fault of the file."""
    if isinstance(error, LearnerError):
        raise UnsafeScheme(f"objects that pass the limit of {MAX_SECONDS} seconds, or of memory, to open") from None
    if "REJECTED" in str(error):
        check_classes(content, own_classes)
        limits = f"{MAX_DEPTH:,} levels of nesting, {MAX_OBJECTS:,} objects, or arrays as long as the file"
        raise UnsafeScheme(f"objects past the limits of {limits}, so it was not loaded") from None


def saved_words(contents: list[bytes], weka: FilePath | None = None) -> tuple[list[list[str]], FilePath]:
    """Return the class and options of each serialised scheme of a set-up, and the release that opened them all.

    Nothing but these words leaves the worker, and they have still to pass the guard.
    """
    whole = b"".join(contents)
    worker = _guarded_worker(whole, frozenset())
    faults = []
    try:
        for choice in _releases_to_try(whole, weka):
            classpath = model_classpath(find_release(choice), whole)
            try:
                words = [worker.call_within(MAX_SECONDS, setups.saved_words, classpath, one) for one in contents]
                return words, choice
            except (DataError, LearnerError) as fault:
                _check_refusal(fault, whole, frozenset())
                faults.append(fault)
    finally:
        worker.stop()
    raise DataError(f"a scheme in it cannot be opened ({str(faults[0])[:150]}). Name its `weka`, or save it as XML.")
