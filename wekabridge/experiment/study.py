"""`Study`: the comparisons of one run, who wins each, and what is stored with them."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from wekabridge.errors import WekabridgeError
from wekabridge.evaluation.measures import MEASURES, USUAL_MEASURE, Evidence
from wekabridge.evaluation.predictions import Task, most_probable
from wekabridge.evaluation.significance import Interval, PairedTest, corrected_t_test, cost_intervals, mcnemar_test
from wekabridge.experiment.analysis import Analysis, Sample
from wekabridge.experiment.cell import Group
from wekabridge.experiment.fitted_trees import grown_rules
from wekabridge.experiment.results import BestRules, Comparison, Result
from wekabridge.experiment.runner import Runner
from wekabridge.learners.lookup import TREES, weka_class_of
from wekabridge.utils.display import Plotted


@dataclass(frozen=True)
class Finding:
    measure: str
    winners: list[str]
    value: float
    runner_up: str | None = None
    test: PairedTest | None = None
    interval: Interval | None = None
    """For a cost: the runner-up's less the winner's."""

    @property
    def is_significant(self) -> bool | None:
        if self.interval:
            return self.interval.excludes_zero
        return self.test.is_significant if self.test else None


def paired_test(comparison: Comparison, measure: str, first: Result, second: Result) -> PairedTest | None:
    """Return the corrected t-test over the splits. A single split allows only McNemar's test, of accuracy."""
    assert first.scores is not None and second.scores is not None
    if len(first.scores.by_fold[measure]) == 1:
        return mcnemar_test(first.predictions, second.predictions) if measure == "accuracy" else None
    return corrected_t_test(first.scores.by_fold[measure], second.scores.by_fold[measure], comparison.tested_share)


def findings(comparison: Comparison) -> list[Finding]:
    found = []
    for measure, winners in comparison.winners().items():
        ranks, best = comparison.rankings[measure], comparison[winners[0]]
        runners_up = list(ranks.index[(ranks == 2).fillna(False)])
        if not runners_up or comparison.resampling.method == "train":
            found.append(Finding(measure, winners, best.value(measure)))
            continue
        second, test, interval = comparison[runners_up[0]], None, None
        if measure == "mcm" and comparison.cost_matrix is not None:
            interval = cost_intervals(second.predictions, comparison.cost_matrix, best.predictions).get(measure)
        else:
            test = paired_test(comparison, measure, second, best)
        found.append(Finding(measure, winners, best.value(measure), second.name, test, interval))
    return found


DETAILED = 12
"""The report shows this many comparisons in full. Its tables hold all."""
_SHOWN_RULES = 25
_log = logging.getLogger("wekabridge")


@dataclass(frozen=True, eq=False)
class Study(Plotted):
    title: str
    comparisons: tuple[Comparison, ...] = field(repr=False)
    """One for each data set and resampling."""
    measure: str | None = None
    """What the analyses test. By default it is accuracy, or RMSE for regression."""
    text: str | None = field(default=None, repr=False)
    """The study file."""

    @property
    def failed(self) -> bool:
        return any(comparison.failed for comparison in self.comparisons)

    @property
    def scores(self) -> pd.DataFrame:
        """Every measure, pooled, by data set, resampling and learner."""
        frames = {(comparison.name, str(comparison.resampling)): comparison.scores for comparison in self.comparisons}
        return pd.concat(frames, names=["data", "resampling"])

    @cached_property
    def findings(self) -> dict[Comparison, list[Finding]]:
        return {comparison: findings(comparison) for comparison in self.comparisons}

    @cached_property
    def baselines(self) -> dict[Comparison, dict[str, float]]:
        """What the majority class, or the mean, scores on the same splits."""
        return {comparison: baseline(comparison) for comparison in self.comparisons}

    @cached_property
    def analyses(self) -> list[Analysis]:
        """One for each resampling and task."""
        tables: dict[tuple[str, str, Task], dict[tuple[str, str], Sample | None]] = {}
        for comparison in self.comparisons:
            measure = self.measure or USUAL_MEASURE[comparison.task]
            table = tables.setdefault((str(comparison.resampling), measure, comparison.task), {})
            for result in comparison.results:
                values = result.scores.by_fold[measure] if result.scores else None
                sample = None if values is None else Sample(values, range(len(values)), comparison.tested_share)
                table[comparison.name, result.name] = sample
        return [Analysis(title, measure, samples) for (title, measure, _), samples in tables.items()]


def finished(
    title: str,
    runner: Runner,
    groups: Iterable[Group],
    cell_count: int,
    measure: str | None = None,
    text: str | None = None,
) -> Study:
    """Run the groups, and store their scores."""
    comparisons: list[Comparison] = []
    for group, comparison in runner.compare_each(groups, cell_count):
        if runner.store and len(comparisons) < DETAILED:
            comparison = replace(comparison, best_rules=_best_rules(group, comparison, runner))
        comparisons.append(comparison)
    study = Study(title, tuple(comparisons), measure, text)
    if runner.store:
        results = [result for comparison in comparisons for result in comparison.results]
        runner.store.finish(study.scores, [result.stem or "" for result in results])
        if reused := sum(result.is_reused for result in results):
            _log.info("Reused %d of %d results from %s.", reused, len(results), runner.store.folder)
    return study


def _best_rules(group: Group, comparison: Comparison, runner: Runner) -> BestRules | None:
    """Return the rules of the tree with the best AUC, among WEKA's and the native ones that saw all attributes."""
    if comparison.task == "regression":
        return None
    trees = [
        (result, learner)
        for result, _ in comparison.scored()
        for learner in group.learners
        if learner.name == result.name and weka_class_of(learner.name) in TREES
    ]
    if not trees:
        return None
    result, learner = max(trees, key=lambda pair: np.nan_to_num(pair[0].value("auc"), nan=-1))
    runner.progress(f"the rules of {learner.name}", 1)
    try:
        rules = grown_rules(group.problem, learner, timeout=runner.limits.timeout)
    except WekabridgeError:  # it worked on the folds, but not on all rows
        return None
    return BestRules(result.name, len(rules), rules.to_frame().nlargest(_SHOWN_RULES, "coverage"), rules.tree)


def baseline(comparison: Comparison) -> dict[str, float]:
    """Return the ranked measures of WEKA's ZeroR on the same splits: each training set's majority class, or its mean.

    It needs no training, since every learner's predictions carry what ZeroR would answer. Empty if all failed.
    """
    made = next((result.predictions for result, _ in comparison.scored()), None)
    if made is None or made.priors is None:
        return {}
    if made.task == "regression":
        zero_r = replace(made, predicted=made.priors[:, 0])
    else:
        zero_r = replace(made, predicted=most_probable(made.priors), probabilities=made.priors)
    evidence = Evidence.of(zero_r, comparison.cost_matrix)
    return {str(name): float(MEASURES[str(name)].function(evidence)) for name in comparison.rankings}
