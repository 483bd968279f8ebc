"""Real WEKA as a `Learner`."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from wekabridge.data.dataset import Dataset
from wekabridge.errors import UsageError
from wekabridge.evaluation.predictions import most_probable
from wekabridge.jvm import runtime
from wekabridge.jvm.release import Release, Scheme
from wekabridge.learners.base import Answer, Job, Learner
from wekabridge.options import join_options

_IMPUTE = "weka.filters.unsupervised.attribute.ReplaceMissingValues"
_DISCRETISE = "weka.filters.supervised.attribute.Discretize"


class WekaLearner(Learner):
    def __init__(self, name: str, text: str, release: Release, note: str = "") -> None:
        self.name = name
        self.text = text
        self.release = release
        self.note = note
        self.weka_version = release.version

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "scheme"}  # it holds this machine's paths

    @cached_property
    def scheme(self) -> Scheme:
        return self.release.scheme(self.text)

    def java_version(self) -> str:
        return runtime.call("machine:java_version")

    def check(self, job: Job) -> None:
        scheme = self.scheme
        try:
            runtime.call("classify:check", scheme)
        except UsageError as error:
            remedy = f"WEKA's documentation of {scheme.short_name} lists its options."
            raise UsageError(f"{self.name}: {str(error).rstrip('.!')}. {remedy}") from None

    def run(self, job: Job) -> Iterator[Answer]:
        answers = runtime.each(
            "classify:run_splits",
            job.splits,
            self.scheme,
            job.data.encode(),
            job.columns,
            job.jobs,
            timeout=job.timeout,
        )
        for position, probabilities in answers:
            yield Answer(position, most_probable(probabilities), probabilities)

    def identity(self) -> dict[str, Any]:
        return {
            "class": self.scheme.class_name,
            "options": join_options(self.scheme.options),
            "weka": self.release.version,
            "weka_jar_sha256": hashlib.sha256(self.release.jars[0].read_bytes()).hexdigest(),
        }


def prepared_id3(data: Dataset, release: Release) -> WekaLearner:
    """Id3 with the filters that this data needs, fitted inside each training fold."""
    steps = {}
    if data.X.isna().to_numpy().any():
        steps["imputed"] = _IMPUTE
    if any(attribute.kind in ("numeric", "date") for attribute in data.attributes):
        steps["discretised"] = _DISCRETISE
    if not steps:
        return WekaLearner("weka:Id3", "Id3", release)
    chain = "weka.filters.MultiFilter " + " ".join(f"-F {name}" for name in steps.values())
    note = f"{' and '.join(steps)} inside each training fold"
    if (data.weights != 1).any():
        note += "; Id3 itself cannot use row weights"
    return WekaLearner("weka:Id3", f'FilteredClassifier -F "{chain}" -W Id3', release, note)
