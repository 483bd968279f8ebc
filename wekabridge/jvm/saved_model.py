"""Opening a .model file. Deserialising can run code, so a worker of its own first reads it under an allow-list."""

import re
from dataclasses import dataclass

from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError, LearnerError, SetupError
from wekabridge.files import JAVA_OBJECT, FilePath, read_bytes
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.guard import NEVER, UnsafeScheme, check_untrusted
from wekabridge.jvm.process import Worker
from wekabridge.jvm.release import Release, find_release

MAX_BYTES = 2**30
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
}
# Up to 3.6, Classifier is a class, and so appears in the stream. Later it is an interface.
_LEGACY = b"\x00\x1bweka.classifiers.Classifier"


@dataclass(frozen=True)
class SavedModel:
    content: bytes
    weka: FilePath
    """The release that opened it."""
    words: list[str]
    header: Encoded | None


def model_classpath(release: Release, content: bytes) -> tuple[str, ...]:
    return release.classpath(" ".join(name for name in ADD_ONS if name.encode() in content))


def open_model(path: FilePath, weka: FilePath | None = None) -> SavedModel:
    content = read_bytes(path)
    if not content.startswith(JAVA_OBJECT):
        raise DataError("is not a model that WEKA saved. Save it with the Explorer's 'Save model', or with -d.", path)
    if len(content) > MAX_BYTES:
        raise DataError(f"is larger than the limit of {MAX_BYTES // 2**20} MiB. Train a smaller model.", path)
    choices = [weka] if weka else ["3.6.14"] if _LEGACY in content else ["3.9.7", "3.8.6", "3.8.1", "3.7.13"]
    worker = Worker(lambda: runtime.java_environment(f"-Djdk.serialFilter={_filter(content)}"), runtime.JAVA_SETUP)
    opened, faults = [], []
    try:
        for choice in choices:
            try:
                opened.append(_opened(worker, content, choice))
            except (DataError, SetupError) as fault:
                if isinstance(fault, UnsafeScheme):
                    raise fault.at(path) from None
                faults.append(fault)
            if opened and len(opened[-1].content) == len(content):
                break
    finally:
        worker.stop()
    if not opened:
        raise DataError(
            f"cannot be opened ({str(faults[0])[:150]}). Check that it is whole, or name its release.", path
        )
    # Java fills in fields that another release lacked. The right release writes the model back at the same size.
    return min(opened, key=lambda model: abs(len(model.content) - len(content)))


def _opened(worker: Worker, content: bytes, choice: FilePath) -> SavedModel:
    release = find_release(choice)
    try:
        task = "wekabridge.jvm.java.models:inspect"
        clean, words, header = worker.call(task, model_classpath(release, content), content, timeout=MAX_SECONDS)
    except (DataError, LearnerError) as error:
        if "REJECTED" in str(error) or isinstance(error, LearnerError):
            raise UnsafeScheme("another class, or passes the limits of size and depth, so it was not loaded") from None
        raise
    check_untrusted(words, release)
    return SavedModel(clean, choice, words, header)


def _filter(content: bytes) -> str:
    """The pattern for Java's own deserialisation filter. No array can be longer than the file."""
    limits = [f"maxdepth={MAX_DEPTH}", f"maxrefs={MAX_OBJECTS}", f"maxarray={max(8 * len(content), 2**16)}"]
    # SerializedObject would deserialise its own bytes later, outside the filter.
    known = find_release().class_names | {
        name.decode() for name in re.findall(rb"weka\.[\w.]{1,200}", content[: 2**24])
    }
    refused = sorted(name for name in known if NEVER.search(name) and ".evaluation." not in name)[:500]
    allowed = [f"weka.{name}" for name in _WEKA.split()]
    allowed += [f"{package}.{name}" for package, names in _JAVA.items() for name in names.split()]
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
