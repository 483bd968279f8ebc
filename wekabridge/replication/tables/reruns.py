"""`Reruns`: makes the recipe for a table's figure, and gives the value that the recipe has for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wekabridge.errors import LearnerError
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.problem import Problem
from wekabridge.jvm.release import Release
from wekabridge.jvm.runnable import FILTER
from wekabridge.legacy.published.table import Entry
from wekabridge.replication.clues import Request
from wekabridge.replication.recipes import PreparedData, Protocol, Recipe
from wekabridge.replication.relation import pending_filters
from wekabridge.replication.schemes import GuardedScheme, guarded_scheme
from wekabridge.replication.tables.values import Value, value_of
from wekabridge.replication.trials import Trials


@dataclass(frozen=True, eq=False)
class Reruns:
    """Its methods raise a `WekabridgeError` with the reason if something cannot run, and `OutOfTime`."""

    request: Request
    sources: Mapping[str | None, Any]
    """The data for each of the table's labels that has any."""
    trials: Trials

    def recipe(self, entry: Entry, scheme: str, protocol: Protocol) -> Recipe:
        data = self.data(entry, weka=protocol.weka)
        learner = self.trials.once(("learner", scheme, protocol.weka), lambda: self._learner(scheme, protocol.weka))
        return Recipe(data, learner, protocol)

    def value(self, entry: Entry, recipe: Recipe) -> Value:
        trials = self.trials.run(recipe)
        if recipe.protocol.is_mean_of_folds:
            return value_of(entry, [fold for trial in trials for fold in trial.by_fold])
        return value_of(entry, [trial.pooled for trial in trials])

    def data(self, entry: Entry, more_filters: Sequence[str] = (), weka: str | None = None) -> PreparedData:
        """Return the entry's data after the user's filters, those that the table names, and `more_filters`.

        The filters are those of the release `weka`, as in a study that names it. By default it is the user's release.
        """
        if entry.data not in self.sources:
            raise LearnerError("No data was given for it. Name the file with `data`.")
        source, named = self.sources[entry.data], entry.claim.origin.filters
        if weka is None or not (self.request.filters or named or more_filters):
            weka = self.request.weka
        key = "data", source if isinstance(source, str) else id(source), named, tuple(more_filters), weka
        return self.trials.once(key, lambda: self._load(source, named, more_filters, weka))

    def _load(self, source: Any, named: Sequence[str], more_filters: Sequence[str], weka: str | None) -> PreparedData:
        request, release = self.request, self.trials.release(weka)
        guarded = [guarded_scheme(step, release, FILTER) for text in named for step in _separated(text, release)]
        steps = [
            *filter_schemes(request.filters, release),
            *(step.runnable.scheme for step in guarded),
            *filter_schemes(more_filters, release),
        ]
        resampling = Resampling("train" if request.test is None else "test")
        problem = Problem.load(source, resampling, test=request.test, filters=steps, reading=request.reading)
        texts = (*request.filters, *(step.text for step in guarded), *more_filters)
        return PreparedData(problem, source, request.test, request.reading, texts)

    def _learner(self, scheme: str, weka: str | None) -> GuardedScheme:
        self.trials.budget.check()
        learner = guarded_scheme(scheme, self.trials.release(weka))
        if learner.left_out and weka is None:
            raise LearnerError(f"WEKA refuses the option {learner.left_out[0]} of {scheme}.")
        return learner


def _separated(text: str, release: Release) -> list[str]:
    """Return a filter as WEKA takes it. A relation's name runs its options together, and a claims file need not."""
    is_run_together = text.startswith("weka.filters.") and "-" in text.split()[0]
    return pending_filters(f"-{text}", "", release) if is_run_together else [text]
