"""The arguments of WEKA's command line: which belong to the scheme, and which say how it is run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from wekabridge.legacy.scripts.script import Kind
from wekabridge.legacy.scripts.unknowns import NotFollowed, is_known
from wekabridge.utils.text import quoted

JAVA = re.compile(r"(^|[/\\])javaw?(\.exe)?$", re.I)
PRINTING_PROGRAMS = {"echo", "printf", "rem", "title"}
_WEKA_CLASS = re.compile(r"weka\.(?!jar$)[\w.]+")
_Number = TypeVar("_Number", int, float)


@dataclass(frozen=True)
class Arguments:
    kind: Kind
    class_name: str
    options: tuple[str, ...]
    """Those of the scheme."""
    general: dict[str, str]
    """The options that say how it is run. One that takes no value has an empty one."""

    def number(self, flag: str, kind: type[_Number]) -> _Number | None:
        try:
            return kind(self.general[flag]) if flag in self.general else None
        except ValueError:
            raise NotFollowed(f"its option {flag} takes a number, not {quoted(self.general[flag])}") from None


_WITH_VALUE: dict[Kind, str] = {
    "classifier": "-t -T -c -x -s -m -l -d -p -z -xml -split-percentage -classifications -threshold-file "
    "-threshold-label -toggle",
    "clusterer": "-t -T -c -x -s -l -d -p -g",
    "associator": "-t -g",
    "selection": "-i -c -s -x -n",
    "filter": "-i -o -r -s -c -z -decimal",
    "converter": "-i -o -c",
}
_WITHOUT_VALUE: dict[Kind, str] = {
    "classifier": "-no-cv -preserve-order -v -o -i -k -r -g -distribution -do-not-output-per-class-statistics "
    "-force-batch-training -no-predictions",
    "clusterer": "-force-batch-training",
    "filter": "-b",
}
_PACKAGES: dict[str, Kind] = {
    "classifiers": "classifier",
    "clusterers": "clusterer",
    "associations": "associator",
    "attributeSelection": "selection",
    "filters": "filter",
    "core.converters": "converter",
}
# weka.Run completes a name from its end.
_ABBREVIATED: dict[Kind, str] = {
    "filter": r"(^|\.)(filters|(un)?supervised|attribute|instance)\.",
    "converter": r"(Loader|Saver)$",
    "selection": r"Eval$|^attributeSelection\.",
    "associator": r"(Apriori|FPGrowth|Associator|Tertius)$",
    "clusterer": r"(KMeans|XMeans|\bEM|Cobweb|Canopy|FarthestFirst|Clusterer|DBSCAN)$",
}


def weka_words(words: Sequence[str]) -> Sequence[str] | None:
    """Return the WEKA class that Java is to start, and its arguments. A wrapper such as `nohup` may come first."""
    if not words or words[0].lower() in PRINTING_PROGRAMS:
        return None
    java = next((position for position, word in enumerate(words) if JAVA.search(word)), None)
    if java is None and is_known(words[0]):  # an unknown program may be Java
        return None
    for position in range((java or 0) + 1, len(words)):
        word, previous = words[position], words[position - 1]
        if _WEKA_CLASS.match(word) and previous not in ("-cp", "-classpath", "-jar"):
            return words[position:]
        is_other_class = is_known(word) and not word.startswith("-") and not previous.startswith("-")
        if word == "-jar" or is_other_class:
            break
    return None


def read_arguments(words: Sequence[str]) -> Arguments:
    """Read a class and what follows it. As in WEKA, nothing after `--` is a general option."""
    name, *rest = words
    if name == "weka.Run":
        while rest and rest[0] in ("-no-scan", "-no-load", "-match-anywhere", "-do-not-prompt-if-multiple-matches"):
            rest.pop(0)
        if not rest:
            raise NotFollowed("it names no class after weka.Run")
        name = rest.pop(0).lstrip(".")
    if name == "weka.classifiers.Evaluation" and rest:
        name = rest.pop(0)
    kind = _kind(name, rest)
    end = [*rest, "--"].index("--")
    options, general = rest[:end], {}
    for flag in _WITH_VALUE[kind].split():
        needs_batch_mode = kind == "filter" and flag in ("-r", "-s")
        if flag in options and ("-b" in options or not needs_batch_mode):
            position = options.index(flag)
            if position + 1 == len(options):
                raise NotFollowed(f"its option {flag} has no value")
            general[flag] = options[position + 1]
            del options[position : position + 2]
    for flag in _WITHOUT_VALUE.get(kind, "").split():
        if flag in options:
            general[flag] = ""
            options.remove(flag)
    return Arguments(kind, name, (*options, *rest[end:]), general)


def _kind(name: str, rest: list[str]) -> Kind:
    for package, kind in _PACKAGES.items():
        if name.startswith(f"weka.{package}."):
            return kind
    if name.startswith("weka.") or not re.fullmatch(r"[\w.]+", name):
        raise NotFollowed(f"{quoted(name)} is not a learner, a filter or a converter")
    for kind, pattern in _ABBREVIATED.items():
        if re.search(pattern, name):
            return kind
    return "classifier" if {"-t", "-T", "-l"} & set(rest) else "filter"
