"""From a WEKA scheme to the description of its equivalent."""

from importlib.util import find_spec
from typing import Any

from wekabridge.algorithms.algorithm import Algorithm, WekaClass
from wekabridge.algorithms.equivalents.description import Equivalent, Preparation
from wekabridge.algorithms.equivalents.steps import no_counterpart, reading_step
from wekabridge.algorithms.registry import algorithm_with, filter_with
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.utils.extras import missing_libraries
from wekabridge.utils.text import quoted

TAKE_MATRICES = ("Indicators", "BinnedTree", "BayesTree", "MixedBayes", "MultinomialNB")
"""First steps that take a sparse matrix of numbers as they take the frame of its columns."""
_TAKE_SPARSE = (*TAKE_MATRICES, "EntropyBins")


def equivalent_of(scheme: str, header: Header) -> Equivalent:
    """Return the whole equivalent of a scheme such as `SMO -C 2`. Raise `UsageError` if it, or an option, has none."""
    found = inner_equivalent(SchemeSpec.of(scheme), header)
    for attribute in header.predictors:
        if attribute.kind in ("string", "relational"):
            raise LearnerError(f"Cannot handle the text in {quoted(attribute.name)}. Use `drop` or `nominal` on it.")
    if found.pipeline_path.startswith("imblearn") and not find_spec("imblearn"):
        raise missing_libraries("Resampling inside a pipeline needs imbalanced-learn", "imbalanced-learn")
    return found.after(reading_step(header, keep_sparse=found.steps[0].class_name in _TAKE_SPARSE))


def inner_equivalent(inner: SchemeSpec, header: Header) -> Equivalent:
    """Return the equivalent of a base learner, whose columns have their types already."""
    algorithm: Algorithm = algorithm_with("equivalent", inner.name)
    if header.task not in algorithm.tasks:
        raise LearnerError(f"{algorithm.name} cannot handle a {header.target.kind} class. Use another learner.")
    return _mapped(algorithm, algorithm.equivalent, inner, header)


def filter_equivalent(inner: SchemeSpec, header: Header) -> Preparation:
    found = filter_with("equivalent", inner.name)
    return _mapped(found, found.equivalent, inner, header)


def _mapped(owner: WekaClass, describe: Any, inner: SchemeSpec, header: Header) -> Any:
    """Call `describe`, and refuse each changed option that it did not look at, so that none is silently lost."""
    settings = _Watched(owner.settings_in(inner))
    found = describe(settings, header)
    for option in owner.options:
        if option.name not in settings.asked and settings.get(option.name, option.default) != option.default:
            no_counterpart(owner.name, f"The option {option.flag} ({option.name})")
    return found


class _Watched(dict[str, Any]):
    """Settings that remember which of them were asked for."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.asked: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.asked.add(name)
        return super().__getitem__(name)
