"""Who wins a comparison by each measure, and whether the lead is more than chance."""

from dataclasses import dataclass

from wekabridge.evaluation.bootstrap import Interval, cost_intervals
from wekabridge.evaluation.significance import PairedTest, corrected_t_test, mcnemar_test
from wekabridge.experiment.results import Comparison, Result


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
