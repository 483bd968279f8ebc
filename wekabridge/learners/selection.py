"""`Selection`: which attributes the learners of a study see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

from wekabridge.algorithms.meta.base_learner import has_even_weights, sample_of
from wekabridge.algorithms.selection.evaluators import selector
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.algorithms.tallies import of_known_class
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.evaluation.splits import Split
from wekabridge.jvm import runtime
from wekabridge.jvm.java import classify
from wekabridge.jvm.release import Release, Scheme, find_release
from wekabridge.learners.base import Job
from wekabridge.learners.in_python import run_with_timeout
from wekabridge.utils.text import join_names, quoted, suggestion

ALL = "all"
METHODS = {
    "cfs": ("CfsSubsetEval", "BestFirst"),
    "consistency": ("ConsistencySubsetEval", "BestFirst"),
    "chi-square": ("ChiSquaredAttributeEval", "Ranker"),
    "gain-ratio": ("GainRatioAttributeEval", "Ranker"),
    "info-gain": ("InfoGainAttributeEval", "Ranker"),
}
"""The evaluator and the search of each method."""
RANKERS = [method for method, (_, search) in METHODS.items() if search == "Ranker"]
_DEFAULT_KEEP = 10
_PACKAGE = "weka.attributeSelection"
_COMPLETE_RELEASE = "3.6.14"
"""It has every method built in. The add-on for consistency is not to be had from Maven Central."""


@dataclass(frozen=True)
class Selection:
    method: str
    release: Release
    keep: int = _DEFAULT_KEEP
    """How many attributes a ranker keeps."""
    on_all_rows: bool = False
    """Selecting before the split, as many old papers did. The test rows' classes leak into the choice."""
    is_native: bool = False
    """Whether it runs natively, with no Java."""

    @property
    def name(self) -> str:
        return f"{self.method}, leaking" if self.on_all_rows else self.method

    @property
    def version(self) -> str:
        """The release that runs it: the chosen one if that has its evaluator, and else the complete one."""
        has_evaluator = f"{_PACKAGE}.{METHODS[self.method][0]}" in self.release.class_names
        return self.release.version if has_evaluator else _COMPLETE_RELEASE

    def identity(self) -> dict[str, Any]:
        evaluator, search = METHODS[self.method]
        keep = self.keep if search == "Ranker" else None
        identity = {"evaluator": evaluator, "search": search, "keep": keep, "on_all_rows": self.on_all_rows}
        if self.is_native:
            return identity | {"wekabridge": version("wekabridge")}
        return identity | {"weka": self.version, **self.release.additions(f"{_PACKAGE}.{evaluator}")}

    def natively_on(self, data: Dataset) -> "Selection":
        """Return the native selection if that keeps the same attributes of this data, and otherwise this one."""
        has_plain_columns = all(a.kind in ("numeric", "nominal", "date") and a.weight == 1 for a in data.attributes)
        return replace(
            self, is_native=self.release.has_native_learners and data.task == "classification" and has_plain_columns
        )

    def _scheme_texts(self, predictors: int) -> tuple[str, str]:
        evaluator, search = METHODS[self.method]
        if search == "Ranker":
            search += f" -N {min(self.keep, predictors)}"
        return evaluator, search

    def _schemes(self, predictors: int) -> list[Scheme]:
        release = self.release if self.version == self.release.version else find_release(self.version)
        return [release.scheme(text, _PACKAGE) for text in self._scheme_texts(predictors)]

    def columns(self, job: Job) -> list[list[int]]:
        """Return the kept attributes for each split."""
        rows = np.arange(len(job.data))
        splits = (Split(0, 0, rows, rows),) if self.on_all_rows else job.splits
        predictors, data = job.data.frame.shape[1] - 1, job.data.encode()
        if self.is_native:
            work = partial(self._natively, data, splits, self._scheme_texts(predictors))
            found = dict(work() if job.timeout is None else run_with_timeout(job.timeout, work, (__name__,)))
        else:
            evaluator, search = self._schemes(predictors)
            threads = job.jobs if self.release.is_examined else 1
            found = dict(runtime.each(job.timeout, classify.select, splits, evaluator, search, data, threads))
        if self.on_all_rows:
            return [found[0]] * len(job.splits)
        return [found[position] for position in range(len(job.splits))]

    def _natively(
        self, data: Encoded, splits: Sequence[Split], texts: tuple[str, str]
    ) -> Iterator[tuple[int, list[int]]]:
        select = selector(*map(SchemeSpec.of, texts))
        for position, split in enumerate(splits):
            rows = data.take(split.train)
            yield position, select(_evenly_weighted(rows) if self.version == _COMPLETE_RELEASE else rows)


def method_named(name: str) -> str:
    if name.lower() not in (ALL, *METHODS):
        remedy = suggestion(name, [ALL, *METHODS], f"Use {join_names([ALL, *METHODS])}.")
        raise UsageError(f"There is no selection {quoted(name)}. {remedy}")
    return name.lower()


def selections_of(
    names: Sequence[str], release: Release, keep: int | None = None, on_all_rows: bool = False
) -> list[Selection | None]:
    """Return a selection for each name. None stands for all attributes, which is also what no name at all gives."""
    methods = dict.fromkeys(map(method_named, names or [ALL]))
    return [
        None if method == ALL else Selection(method, release, keep or _DEFAULT_KEEP, on_all_rows) for method in methods
    ]


def _evenly_weighted(data: Encoded) -> Encoded:
    """Return the rows of known class, without weights, as the complete release selects on them.

    It draws a sample by uneven weights, after ten random numbers that it drops. Later releases refuse weights.
    """
    data = of_known_class(data)
    if has_even_weights(data):
        return replace(data, weights=np.ones(len(data.weights)))
    random = JavaRandom(1)
    random.reals(10)
    return sample_of(data, random)
