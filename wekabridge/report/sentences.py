"""A study's findings in words."""

import math

import numpy as np

from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.scores import dense_ranks
from wekabridge.evaluation.significance import LEVEL
from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.results import RANKED, Comparison
from wekabridge.experiment.study import Finding
from wekabridge.report.figures import figure
from wekabridge.utils.rounding import fixed
from wekabridge.utils.text import join_names, join_with_and


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def value_text(comparison: Comparison, finding: Finding) -> str:
    """The winner's figure, rounded as in the tables."""
    return _with_unit(finding.measure, finding.value, comparison[finding.winners[0]].weka_version)


def _with_unit(measure: str, value: float, weka_version: str | None) -> str:
    return figure(measure, value, weka_version) + "%" * (measure == "accuracy")


def lead_text(finding: Finding) -> str:
    if finding.is_significant is None or (finding.test and math.isnan(finding.test.p_value)):
        return f"The lead over {finding.runner_up} cannot be tested on these splits." if finding.runner_up else ""
    verdict = f"The lead over {finding.runner_up} is {'' if finding.is_significant else 'not '}significant"
    if finding.interval:
        return f"{verdict} (95% bootstrap interval {finding.interval.low:.2f} to {finding.interval.high:.2f})."
    assert finding.test is not None
    return f"{verdict} ({finding.test.name}, {p_text(finding.test.p_value)})."


def headline(comparison: Comparison) -> str:
    winners = comparison.winners()
    if not winners:
        return "There are predictions, but no scores to rank." if comparison.scored() else "No learner finished."
    if common := [name for name in next(iter(winners.values())) if all(name in best for best in winners.values())]:
        by = join_with_and([RANKED[name] for name in winners])
        return f"{join_names(common, 3)} {'is' if len(common) == 1 else 'are'} best by {by}."
    measures: dict[str, list[str]] = {}
    for name, best in winners.items():
        measures.setdefault(join_names(best, 2), []).append(RANKED[name])
    return (
        f"The measures disagree: {'; '.join(f'{best} by {join_with_and(names)}' for best, names in measures.items())}."
    )


def friedman_text(analysis: Analysis) -> str:
    found = analysis.friedman
    if found is None:
        return ""
    best = [
        name for name, rank in zip(analysis.ranked, found.mean_ranks, strict=True) if rank == found.mean_ranks.min()
    ]
    text = f"Over {len(analysis.datasets)} data sets, the best mean rank is "
    text += f"{fixed(found.mean_ranks.min(), 2)} ({join_names(best, 3)}). "
    if found.p_value > LEVEL:
        text += f"The learners' ranks do not differ significantly (Friedman, {p_text(found.p_value)})."
    else:
        behind = np.array(analysis.ranked)[found.mean_ranks - found.mean_ranks.min() > found.critical_difference]
        text += f"The ranks differ (Friedman, {p_text(found.p_value)}). By Nemenyi's critical difference of "
        text += f"{found.critical_difference:.2f}, the best is ahead of {join_names(behind, 6) or 'no single other'}."
    left_out = [name for name in analysis.learners if name not in analysis.ranked]
    return text + (f" Left out, for lack of a result on some data set: {join_names(left_out, 6)}." if left_out else "")


def baseline_text(comparison: Comparison, finding: Finding, baseline: float) -> str:
    if math.isnan(baseline):
        return ""
    value = _with_unit(finding.measure, baseline, comparison.weka_version)
    text = f"{'Majority-class' if comparison.labels else 'Training-mean'} baseline: {value}."
    is_beaten = dense_ranks([finding.value, baseline], MEASURES[finding.measure].direction)[1] == 2
    return text if is_beaten else f"{text} No learner beats it."
