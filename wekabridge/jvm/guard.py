"""Which WEKA classes and options a saved file may name. Such a file is untrusted, and WEKA starts what it is told."""

import re
from collections.abc import Sequence

from wekabridge.errors import DataError, UsageError, shown
from wekabridge.jvm.release import Release, find_release
from wekabridge.options import split_options

MAX_DEPTH = 20
MAX_CHARACTERS = 100_000

_ALLOWED = re.compile(
    r"weka\.(?:classifiers\.(?:bayes|functions|lazy|meta|mi|misc|rules|trees)\.|filters\.(?:(?:un)?supervised\.|"
    r"MultiFilter$|AllFilter$)|attributeSelection\.|clusterers\.|estimators\.|core\.(?:neighboursearch\.|tokenizers\.|"
    r"stemmers\.|stopwords\.(?:Null|Rainbow)$|[A-Za-z]+Distance$))"
)
# From a search of these packages in WEKA 3.6 to 3.9 for classes that touch files, sockets or the screen.
NEVER = re.compile(
    r"Serialized|Precomputed|BIFReader|FromFile|FixedDictionary|UserClassifier|GUI|GridSearch|OPTICS|XMeans|Check|"
    r"Generator|Editable|CostSensitive\w+Eval|Evaluation|LibSVM|LibLINEAR|KernelFilter|ADNode"
)
FILE_OPTIONS = {
    "BayesNet": ("-B",),
    "MultilayerPerceptron": ("-G",),
    "CostSensitiveClassifier": ("-C", "-N"),
    "MetaCost": ("-C", "-N"),
    "Vote": ("-P",),
    "InputMappedClassifier": ("-L",),
    "ClassifierSubsetEval": ("-H",),
    "AddClassification": ("-serialized",),
    "AddCluster": ("-serialized",),
    "StringToWordVector": ("-stopwords", "-dictionary"),
}
_CLASS_NAME = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)+")


class UnsafeScheme(DataError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"it names {what}. A saved file may start only WEKA's own learning components. "
            "If you trust it, run it yourself with `compare -m`."
        )


def check_class_name(name: str, release: Release) -> None:
    if not _ALLOWED.match(name) or NEVER.search(name) or not _is_wekas_own(name, release):
        raise UnsafeScheme(f"{shown(name, 100)}, which is not a class that only learns")


def check_untrusted(words: Sequence[str], release: Release, depth: int = 0) -> None:
    """Refuse a class with its options, unless it and all that is nested in it only learn."""
    if depth > MAX_DEPTH or sum(map(len, words)) > MAX_CHARACTERS:
        raise UnsafeScheme(f"a scheme past the limits of {MAX_DEPTH} levels and {MAX_CHARACTERS:,} characters")
    name, *options = words or [""]
    check_class_name(name, release)
    cut = options.index("--") if "--" in options else len(options)
    own, passed_on = options[:cut], options[cut + 1 :]
    short = name.rpartition(".")[2]
    for flag in FILE_OPTIONS.get(short, ()):
        if flag in own:
            raise UnsafeScheme(f"{short} {flag}, which opens a file or a window")
    if short in ("CostSensitiveClassifier", "MetaCost") and not _value(own, "-cost-matrix"):
        raise UnsafeScheme(f"{short} without -cost-matrix, which then reads a file")
    # What follows -- goes to the class after -W (BayesNet's goes to -Q), or to a default class that only learns.
    receiver = _value(own, "-W") or _value(own, "-Q")
    if not (receiver and _CLASS_NAME.fullmatch("".join(_words(receiver)[:1]))):
        receiver = None
    if passed_on:
        check_untrusted([*_words(receiver or "weka.classifiers.rules.ZeroR"), *passed_on], release, depth + 1)
    for position, word in enumerate(own):
        nested = _words(word) if re.match(r"[\s\x00-\x20\"]*[\w$]+\.[^\W\d]", word) else []
        is_checked = passed_on and word == receiver and own.index(word) == position
        if nested and not is_checked:
            check_untrusted(nested, release, depth + 1)


def _words(text: str) -> list[str]:
    try:
        return split_options(re.sub(r"^[\x00-\x20]+", "", text))
    except UsageError:
        raise UnsafeScheme(f"{shown(text)}, whose quote never closes") from None


def _value(options: list[str], flag: str) -> str | None:
    return options[options.index(flag) + 1] if flag in options[:-1] else None


def _is_wekas_own(name: str, release: Release) -> bool:
    """A user's jar may hold packages of others, which nobody has looked at here."""
    is_foreign = name in release.class_names and name not in find_release().class_names
    return not is_foreign or release.is_pinned or release.version < "3.7"
