"""From a name such as `weka:J48 -C 0.1` to a `Learner`."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from wekabridge.algorithms.registry import algorithm_with
from wekabridge.data.dataset import Dataset
from wekabridge.errors import UsageError, WekabridgeError
from wekabridge.jvm.release import Release
from wekabridge.learners.base import Learner
from wekabridge.learners.estimator import EquivalentLearner
from wekabridge.learners.listed import ListedLearner
from wekabridge.learners.native import NativeLearner
from wekabridge.learners.user import UserLearner, import_learner
from wekabridge.learners.weka import WekaLearner
from wekabridge.utils.text import join_names, quoted

TREES = ("J48", "NBTree", "SimpleCart", "Id3", "RandomTree")
REGRESSORS = ("ZeroR", "LinearRegression", "M5P", "REPTree", "RandomForest")
_IMPUTE = "weka.filters.unsupervised.attribute.ReplaceMissingValues"
_DISCRETISE = "weka.filters.supervised.attribute.Discretize"


def _equivalent(text: str, release: Release) -> Learner:
    name, _, options = text.partition(" ")
    return EquivalentLearner(algorithm_with("equivalent", name), options)


def _native(text: str, release: Release) -> Learner:
    name, _, options = text.partition(" ")
    algorithm = algorithm_with("fit", name)
    return NativeLearner(f"native:{algorithm.name} {options}".strip(), algorithm, options)


FAMILIES: dict[str, Callable[[str, Release], Learner]] = {
    "weka": lambda text, release: WekaLearner(f"weka:{text}", text, release),
    "sklearn": _equivalent,
    "native": _native,
    "py": lambda text, release: import_learner(f"py:{text}"),
    "file": lambda text, release: ListedLearner(text),
}
"""By the prefix of a name: the function that makes a learner of the text after it."""


def find_learner(choice: Any, release: Release) -> Learner:
    """Return the learner for a name, a listing's path, an estimator, or a (name, estimator) pair."""
    if isinstance(choice, Learner):
        return choice
    if isinstance(choice, tuple):
        return UserLearner(*choice)
    if isinstance(choice, os.PathLike):
        return ListedLearner(os.fspath(choice))
    if not isinstance(choice, str):
        return UserLearner(f"py:{getattr(choice, '__name__', type(choice).__name__)}", choice)
    if family := family_of(choice):
        return FAMILIES[family](choice.partition(":")[2].strip(), release)
    if os.path.isfile(choice):
        return ListedLearner(choice)
    prefixes = join_names(f"{family}:" for family in FAMILIES)
    raise UsageError(f"{quoted(choice)} is no file, and needs a prefix, as in weka:J48. The prefixes are {prefixes}.")


def family_of(name: str) -> str | None:
    """Return the prefix of a learner's name, such as "weka", or None if it has no known one."""
    prefix, colon, _ = name.partition(":")
    family = prefix.strip().lower()
    return family if colon and family in FAMILIES else None


def prepared_id3(data: Dataset, release: Release, family: str = "weka") -> Learner:
    """Return WEKA's Id3 or the native one, with the filters that this data needs, fitted inside each training fold."""
    steps = {}
    if data.X.isna().to_numpy().any():
        steps["imputed"] = _IMPUTE
    if any(attribute.kind in ("numeric", "date") for attribute in data.attributes):
        steps["discretised"] = _DISCRETISE
    if not steps:
        return FAMILIES[family]("Id3", release)
    chain = "weka.filters.MultiFilter " + " ".join(f"-F {name}" for name in steps.values())
    learner = FAMILIES[family](f'FilteredClassifier -F "{chain}" -W Id3', release)
    learner.name, learner.note = f"{family}:Id3", f"{' and '.join(steps)} inside each training fold"
    if (data.weights != 1).any():
        learner.note += "; Id3 itself cannot use row weights"
    return learner


def need_no_java(learners: Sequence[Learner]) -> bool:
    """Return whether some are named, and none of them is WEKA's. Then filters and selections run natively too."""
    return bool(learners) and not any(isinstance(learner, WekaLearner) for learner in learners)


def weka_trees(data: Dataset, release: Release) -> list[Learner]:
    return [prepared_id3(data, release) if tree == "Id3" else find_learner(f"weka:{tree}", release) for tree in TREES]


def default_learners(data: Dataset, release: Release) -> list[Learner]:
    """Return the five trees, each followed by its scikit-learn equivalent. For a numeric class, five of WEKA's."""
    if data.task == "regression":
        return [find_learner(f"weka:{name}", release) for name in REGRESSORS]
    equivalents = [find_learner(f"sklearn:{tree}", release) for tree in TREES]
    return [learner for pair in zip(weka_trees(data, release), equivalents, strict=True) for learner in pair]


def need_numbers(learners: Iterable[Learner]) -> bool:
    """Return whether one of them takes only a numeric class. A class of a few whole numbers then stays numeric."""
    for learner in learners:
        try:
            if not learner.can_do("classification"):
                return True
        except WekabridgeError:  # checking or running it will say what is wrong
            continue
    return False


def counterpart(name: str) -> str | None:
    """Return the name of the WEKA learner that a `sklearn:` or `native:` learner stands for."""
    family, _, rest = name.partition(":")
    return f"weka:{rest}" if family in ("sklearn", "native") else None


def weka_class_of(name: str) -> str | None:
    """Return the short name of the WEKA class of a `weka:` or `native:` learner, or None for any other."""
    family, _, scheme = name.partition(":")
    return scheme.partition(" ")[0].rpartition(".")[2] if family in ("weka", "native") else None
