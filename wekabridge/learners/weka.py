"""Real WEKA as a `Learner`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from wekabridge.algorithms.registry import algorithm_named
from wekabridge.data.dataset import Dataset
from wekabridge.data.header import Task
from wekabridge.errors import UsageError
from wekabridge.jvm import runtime
from wekabridge.jvm.java import classify, machine
from wekabridge.jvm.java import inspection as java_inspection
from wekabridge.jvm.release import NoSuchClass, Release, Scheme
from wekabridge.jvm.runnable import CLASSIFIER, Runnable, runnable
from wekabridge.learners.base import FoldPrediction, Job, Learner
from wekabridge.learners.java_model import JavaModel
from wekabridge.utils.options import join_options
from wekabridge.utils.provenance import digest, unrepeatable

_SEED_OPTIONS = ("seed", "classifier__seed", "classifier__classifier__seed", "filter__random_seed")


class WekaLearner(Learner):
    def __init__(self, name: str, text: str, release: Release, note: str = "") -> None:
        self.name = name
        self.text = text
        self.release = release
        self.note = note
        self.weka_version = release.version

    def __getstate__(self) -> dict[str, Any]:
        """Return the state without `runnable`, which holds paths that are valid only here."""
        return {name: value for name, value in vars(self).items() if name != "runnable"}

    @cached_property
    def runnable(self) -> Runnable:
        try:
            found = runnable(self.text, self.release)
        except NoSuchClass:
            raise
        except UsageError as error:
            remedy = "WEKA's documentation of the class lists its options."
            raise UsageError(f"{self.name}: {str(error).rstrip('.!')}. {remedy}") from None
        self.weka_version = found.release.version
        self._add_notes(*found.scheme.notes)
        return found

    def reseeded(self, seed: int) -> "WekaLearner | None":
        """Return the same learner with this seed, in its base learner and its filter too. None if it has no seed."""
        seeds: tuple[tuple[str, object], ...] = ()
        learner = WekaLearner(self.name, self.text, self.release)
        # A base learner whose seed is among its pruning options would refuse one that it does not use.
        parts = filter(None, map(algorithm_named, self.runnable.inspection.classes))
        may_refuse = any(algorithm.pruning_options for algorithm in parts)
        for name in _SEED_OPTIONS:
            if may_refuse and name.startswith("classifier__"):
                continue
            with suppress(UsageError):  # it has no such option
                learner.runnable = runnable(self.text, self.release, CLASSIFIER, (*seeds, (name, seed)))
                seeds = (*seeds, (name, seed))
        return learner if seeds else None

    def _add_notes(self, *notes: str) -> None:
        self.note = "; ".join(dict.fromkeys(filter(None, [*self.note.split("; "), *notes])))

    @property
    def scheme(self) -> Scheme:
        return self.runnable.scheme

    @cached_property
    def _tasks(self) -> list[Task]:
        return runtime.call(java_inspection.tasks_of, self.scheme)

    def can_do(self, task: Task) -> bool:
        return task in self._tasks

    def java_version(self) -> str:
        return runtime.call(machine.java_version)

    def add_ons(self) -> dict[str, str]:
        return self.runnable.add_ons

    def check(self, job: Job) -> None:
        is_lazy = ".lazy." in self.scheme.class_name  # it only stores the rows, so it is the same either way
        if self.runnable.inspection.learns_row_by_row and len(job.splits) == 1 and not is_lazy:
            self._add_notes("trained at once, as in the Explorer, where WEKA's command line may train it row by row")

    def fit(self, data: Dataset, timeout: float | None = None) -> JavaModel:
        return JavaModel.train(self.runnable, data.encode(), timeout)

    def run(self, job: Job) -> Iterator[FoldPrediction]:
        answers = runtime.each(
            job.timeout,
            classify.run_splits,
            job.splits,
            self.scheme,
            job.data.encode(),
            job.columns,
            self.runnable.threads(job.jobs),
        )
        for position, distributions in answers:
            yield FoldPrediction.of(position, distributions, job.data.task)

    def identity(self) -> dict[str, Any]:
        release = self.runnable.release
        identity = {
            "class": self.scheme.class_name,
            "options": join_options(self.scheme.options),
            "weka": release.version,
            "weka_jar_sha256": digest(release.jars[0]),
            **release.additions(self.runnable.text),
        }
        files = {use.what: (use.path and digest(use.path)) or unrepeatable() for use in self.runnable.files}
        if not files:
            return identity
        return identity | {"files": files}
