"""The arguments of WEKA's command line: which belong to the scheme, and which say how it is run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wekabridge.legacy.scripts.script import Kind
from wekabridge.utils.text import quoted


class NotFollowed(Exception):
    """The reason why a command is left out."""


@dataclass(frozen=True)
class Arguments:
    kind: Kind
    class_name: str
    own: tuple[str, ...]
    general: dict[str, str]
    """An option that takes no value has an empty one."""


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
    own, general = rest[:end], {}
    for flag in _WITH_VALUE[kind].split():
        if flag in own and (kind != "filter" or flag not in ("-r", "-s") or "-b" in own):
            position = own.index(flag)
            if position + 1 == len(own):
                raise NotFollowed(f"its option {flag} has no value")
            general[flag] = own[position + 1]
            del own[position : position + 2]
    for flag in _WITHOUT_VALUE.get(kind, "").split():
        if flag in own:
            general[flag] = ""
            own.remove(flag)
    return Arguments(kind, name, (*own, *rest[end:]), general)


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
