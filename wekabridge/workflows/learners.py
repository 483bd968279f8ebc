"""`learners`: what each algorithm of the registry can do here."""

import re
from dataclasses import dataclass

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.registry import algorithm_named, algorithms
from wekabridge.errors import UsageError
from wekabridge.jvm.release_index import indexed_classes, releases_with
from wekabridge.learners.lookup import family_of
from wekabridge.utils.text import quoted, suggestion

_LEARNER = re.compile(r"weka\.classifiers\.(bayes|functions|lazy|meta|mi|misc|rules|trees)\.\w+")


@dataclass(frozen=True)
class Abilities:
    class_name: str
    algorithm: Algorithm | None = None
    """None for a class of WEKA's that the registry lacks, which runs as `weka:` only."""

    @property
    def name(self) -> str:
        return self.class_name.rpartition(".")[2]

    @property
    def releases(self) -> list[str]:
        """The WEKA releases that have the class."""
        return list(releases_with(self.class_name))

    def has(self, part: str) -> bool:
        """Return whether its `Algorithm` has this part, such as `fit` or `read`."""
        return getattr(self.algorithm, part, None) is not None


def learners(name: str | None = None) -> list[Abilities]:
    """Return all algorithms of the registry, or the one of this name, with or without a prefix and options."""
    if name is None:
        return [Abilities(algorithm.class_name, algorithm) for algorithm in algorithms()]
    scheme = name.partition(":")[2] if family_of(name) else name
    bare = scheme.strip().partition(" ")[0]
    if algorithm := algorithm_named(bare):
        return [Abilities(algorithm.class_name, algorithm)]
    classes = sorted(filter(_LEARNER.fullmatch, indexed_classes()))
    ending = "." + bare.lstrip(".").casefold()
    if found := [Abilities(known) for known in classes if f".{known}".casefold().endswith(ending)]:
        return found
    names = [known.rpartition(".")[2] for known in classes]
    raise UsageError(f"WEKA has no learner {quoted(name)}. {suggestion(bare, names, 'Leave out the name for a list.')}")
