"""The Experimenter's table of corrected t-tests, and Friedman's test across data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekabridge.evaluation.confusion import macro_average
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.significance import Friedman, PairedTest, corrected_t_test, friedman_test
from wekabridge.legacy.output.run import Run


@dataclass(frozen=True, eq=False)
class Sample:
    """One learner's results on one data set."""

    values: np.ndarray
    places: Sequence[object]
    """Each result's repeat and fold, by which results are paired."""
    tested_share: float


@dataclass(frozen=True, eq=False)
class Analysis:
    """Means over the folds. Each learner is tested against the first."""

    title: str
    measure: str
    samples: Mapping[tuple[str, str], Sample | None]
    """By data set and learner. None for a cell that failed."""

    @cached_property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(dataset for dataset, _ in self.samples))

    @cached_property
    def learners(self) -> list[str]:
        return list(dict.fromkeys(learner for _, learner in self.samples))

    def mean(self, dataset: str, learner: str) -> float:
        sample = self.samples.get((dataset, learner))
        return float(macro_average(sample.values)) if sample else np.nan

    def test(self, dataset: str, learner: str) -> PairedTest | None:
        first, second = self.samples.get((dataset, self.learners[0])), self.samples.get((dataset, learner))
        if not first or not second or first is second or set(first.places) != set(second.places):
            return None
        paired = dict(zip(second.places, second.values, strict=True))
        found = corrected_t_test(first.values, np.array([paired[place] for place in first.places]), first.tested_share)
        return None if np.isnan(found.p_value) else found

    def outcome(self, dataset: str, learner: str) -> str | None:
        """Return whether a learner wins, ties or loses against the first. None if there is no test."""
        found = self.test(dataset, learner)
        if found is None:
            return None
        if not found.is_significant:
            return "tie"
        return "win" if found.difference * MEASURES[self.measure].direction > 0 else "loss"

    def record(self, learner: str) -> tuple[int, int, int]:
        outcomes = [self.outcome(dataset, learner) for dataset in self.datasets]
        return outcomes.count("win"), outcomes.count("tie"), outcomes.count("loss")

    @cached_property
    def ranked(self) -> list[str]:
        """The learners that have a result on every data set. Only these enter Friedman's test."""
        return [name for name in self.learners if not any(np.isnan(self.mean(d, name)) for d in self.datasets)]

    @cached_property
    def friedman(self) -> Friedman | None:
        if len(self.datasets) < 2 or len(self.ranked) < 2:
            return None
        means = np.array([[self.mean(dataset, learner) for learner in self.ranked] for dataset in self.datasets])
        return friedman_test(means * MEASURES[self.measure].direction)


def experiment_analysis(runs: Sequence[Run], measure: str) -> Analysis:
    samples = {}
    for run in runs:
        places = list(zip(run.places["repeat"].tolist(), run.places["fold"].tolist(), strict=True))
        share = run.places["test"].sum() / run.places["train"].sum()
        values = run.by_fold.get(measure, np.full(len(places), np.nan))
        learner = (run.setup.scheme or "").removeprefix("weka.classifiers.")
        samples[run.setup.relation or "", learner] = Sample(values, places, share)
    return Analysis("Experimenter results", measure, samples)
