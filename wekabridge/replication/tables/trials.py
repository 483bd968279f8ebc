"""`Trials`: gives a figure's value under a protocol. Each run is made once, and all keep to one time budget."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from wekabridge.errors import LearnerError, WekabridgeError
from wekabridge.evaluation.measures import Evidence
from wekabridge.evaluation.predictions import Predictions
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.predicting import train_and_test
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.runner import Runner
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import Release, find_release
from wekabridge.jvm.runnable import FILTER
from wekabridge.learners.weka import WekaLearner
from wekabridge.legacy.published.table import Entry
from wekabridge.replication.relation import pending_filters
from wekabridge.replication.saved_scheme import accepted
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.replication.tables.values import Value, value_of

Found = TypeVar("Found")

DEFAULT_BUDGET = 120.0
NOT_RUN_IN_TIME = "The time ran out before it was run. Raise `budget`."


class OutOfTime(Exception):
    """The budget is spent. Runs that were already made can still be asked for."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """One repeat of one scheme."""

    predictions: Predictions
    seconds: float

    @cached_property
    def pooled(self) -> list[Evidence]:
        return [Evidence.of(self.predictions)]

    @cached_property
    def by_fold(self) -> list[Evidence]:
        return [Evidence.of(part) for part in self.predictions.by_split()]


@dataclass(eq=False)
class Cache:
    """What has been read, built and run, or the reason why not. Tables that are read alike may share one."""

    problems: dict[Any, Problem | str] = field(default_factory=dict)
    learners: dict[Any, WekaLearner | str] = field(default_factory=dict)
    outcomes: dict[Any, Outcome | str] = field(default_factory=dict)
    releases: dict[str | None, Release] = field(default_factory=dict)


@dataclass(eq=False)
class Trials:
    """Its methods raise `LearnerError` with the reason if something cannot run, and `OutOfTime`."""

    runner: Runner
    sources: Mapping[str | None, Any]
    """The data for each of the table's labels that has any."""
    test: Any = None
    filters: Sequence[str] = ()
    """The user's own. Those that a table names follow them, and pass the guard."""
    reading: Mapping[str, Any] = field(default_factory=dict)
    weka: str | None = None
    jars: Jars = None
    budget: float = DEFAULT_BUDGET
    cache: Cache = field(default_factory=Cache)
    _start: float = field(default_factory=time.monotonic)

    @property
    def share_spent(self) -> float:
        return (time.monotonic() - self._start) / self.budget

    def value(self, entry: Entry, scheme: str, protocol: Protocol, problem: Problem | None = None) -> Value:
        """The entry's figure as this scheme gives it, on the entry's own data unless `problem` has other data."""
        outcomes = self.outcomes(problem or self.problem(entry), scheme, protocol)
        parts = [part for done in outcomes for part in (done.by_fold if protocol.is_mean_of_folds else done.pooled)]
        return value_of(entry, parts)

    def problem(self, entry: Entry, more_filters: Sequence[str] = ()) -> Problem:
        """The entry's data, read and filtered. Its splits are of no account. `more_filters` come last, unguarded."""
        if entry.data not in self.sources:
            raise LearnerError("No data was given for it. Name the file with `data`.")
        source, named = self.sources[entry.data], entry.claim.origin.filters
        key = (source if isinstance(source, str) else id(source), named, tuple(more_filters))
        if key not in self.cache.problems:
            release = self.release(self.weka)
            try:
                steps = filter_schemes(self.filters, release)
                spaced = [step for text in named for step in _spaced(text, release)]
                steps += [accepted(text, release, FILTER).runnable.scheme for text in spaced]
                steps += filter_schemes(more_filters, release)
                way = Resampling("train" if self.test is None else "test")
                self.cache.problems[key] = Problem.load(
                    source, way, test=self.test, filters=steps, reading=self.reading
                )
            except WekabridgeError as error:
                if not named and not more_filters:
                    raise  # the fault is in what the user gave
                self.cache.problems[key] = str(error)
        return _or_failure(self.cache.problems[key])

    def release(self, name: str | None) -> Release:
        if name not in self.cache.releases:
            self.cache.releases[name] = find_release(name, self.jars)
        return self.cache.releases[name]

    def learner(self, scheme: str, weka: str | None) -> WekaLearner:
        """A scheme from a table is untrusted, so each passes the guard."""
        if (scheme, weka) not in self.cache.learners:
            self._check_time()
            try:
                passed = accepted(scheme, self.release(weka))
                if passed.left_out and weka is None:
                    raise LearnerError(f"WEKA refuses the option {passed.left_out[0]} of {scheme}.")
                learner = WekaLearner(f"weka:{scheme}", passed.text, passed.runnable.release)
                learner.runnable = passed.runnable.noting(*passed.omissions)
                self.cache.learners[scheme, weka] = learner
            except WekabridgeError as error:
                self.cache.learners[scheme, weka] = str(error)
        return _or_failure(self.cache.learners[scheme, weka])

    def notes_on(self, scheme: str, weka: str | None) -> tuple[str, ...]:
        """What was changed to make a scheme run."""
        learner = self.cache.learners.get((scheme, weka))
        return learner.scheme.notes if isinstance(learner, WekaLearner) else ()

    def outcomes(self, problem: Problem, scheme: str, protocol: Protocol) -> list[Outcome]:
        """One for each repeat, so that the Experimenter's ten repeats and the first ten seeds are the same runs."""
        found = []
        for once in protocol.each_repeat():
            key = (problem.sha256, scheme, once.resampling, once.weka)
            if key not in self.cache.outcomes:
                self.cache.outcomes[key] = self._run(problem, self.learner(scheme, once.weka), once)
            found.append(_or_failure(self.cache.outcomes[key]))
        return found

    def _run(self, problem: Problem, learner: WekaLearner, protocol: Protocol) -> Outcome | str:
        self._check_time()
        self.runner.progress(f"{learner.name.removeprefix('weka:')}, {protocol.resampling}", self.share_spent)
        seconds_left, limits = max(self.budget * (1 - self.share_spent), 0.01), self.runner.limits
        runner = replace(self.runner, limits=replace(limits, timeout=min(seconds_left, limits.timeout or seconds_left)))
        try:
            if problem.test_rows and protocol.resampling.method != "test":
                problem = replace(problem, data=problem.train, test_rows=0)
            resampled = problem.resampled(protocol.resampling)
            result = runner.call(train_and_test, resampled, learner, None, progress=lambda label, share: None)
        except WekabridgeError as error:
            self._check_time()
            return str(error)
        return Outcome(result.predictions, result.seconds)

    def _check_time(self) -> None:
        if self.share_spent >= 1:
            raise OutOfTime


def _or_failure(found: Found | str) -> Found:
    if isinstance(found, str):
        raise LearnerError(found)
    return found


def _spaced(text: str, release: Release) -> list[str]:
    """A relation's name runs a filter's options together. A claims file may have them as WEKA takes them."""
    is_run_together = text.startswith("weka.filters.") and "-" in text.split()[0]
    return pending_filters(f"-{text}", "", release) if is_run_together else [text]
