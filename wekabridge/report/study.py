"""A `Study` and each `Analysis` of it, as documents and as JSON, and its findings in words."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.scores import dense_ranks
from wekabridge.evaluation.significance import LEVEL
from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.results import RANKED, Comparison
from wekabridge.experiment.study import Finding, Study
from wekabridge.report.comparison import caveats, comparison_json, setting_text
from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Table
from wekabridge.report.scores import figure, p_text
from wekabridge.report.study_tables import MARKS, ranking_table, significance_table
from wekabridge.utils.rounding import fixed
from wekabridge.utils.text import join_names, join_with_and


def study_json(study: Study) -> dict[str, Any]:
    return {
        "title": study.title,
        "comparisons": [
            {"data": done.name, **comparison_json(done), "findings": list(map(asdict, found))}
            for done, found in study.findings.items()
        ],
        "statistics": [analysis_json(analysis) for analysis in study.analyses],
    }


def study_document(study: Study) -> Document:
    yield Heading(study.title)
    is_one_data_set = len({comparison.name for comparison in study.comparisons}) == 1
    if is_one_data_set:
        for comparison, findings in study.findings.items():
            yield from _ranking(comparison, findings)
    repeated = {str(each.resampling) for each in study.comparisons if each.resampling.repeats > 1}
    for analysis in study.analyses:
        if not is_one_data_set or analysis.title in repeated:
            yield BlankLine()
            yield from analysis_document(analysis)
    warnings = dict.fromkeys(line for comparison in study.comparisons for line in _warnings(comparison))
    yield from map(Paragraph, warnings)


def _warnings(comparison: Comparison) -> list[str]:
    lines = [f"{comparison.name}: {caveat}" for caveat in caveats(comparison)]
    failed = [result for result in comparison.results if result.error]
    return lines + [f"{result.name} failed on {comparison.name}: {result.error}" for result in failed]


def _ranking(comparison: Comparison, findings: list[Finding]) -> Document:
    table = ranking_table(comparison)
    width = 1 + 2 * len(comparison.rankings.columns)  # the learner, then each measure and its rank
    titles = ["Rank" if title.startswith("Rank") else title for title in table.titles[:width]]
    yield BlankLine()
    yield Heading(f"{comparison.name}: {setting_text(comparison)}")
    yield BlankLine()
    yield Table(titles, [row[:width] for row in table.rows])
    yield Paragraph("Pooled over all test rows.", "dim")
    yield BlankLine()
    yield Paragraph(headline(comparison))
    for finding in findings:
        yield Paragraph(f"By {RANKED[finding.measure]}: {value_text(comparison, finding)}. {lead_text(finding)}")


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    return {
        "resampling": analysis.title,
        "measure": analysis.measure,
        "baseline": analysis.learners[0],
        "cells": [
            {
                "data": dataset,
                "learner": learner,
                "mean": analysis.mean(dataset, learner),
                "p_value": test.p_value if (test := analysis.test(dataset, learner)) else None,
                "outcome": analysis.outcome(dataset, learner),
            }
            for dataset, learner in analysis.samples
        ],
        "wins_ties_losses": {learner: analysis.record(learner) for learner in analysis.learners[1:]},
        "friedman": analysis.friedman and {"learners": analysis.ranked, **asdict(analysis.friedman)},
    }


def analysis_document(analysis: Analysis) -> Document:
    """Yield a table with data sets in rows and numbered learners in columns, as the Experimenter's tester has it."""
    table = significance_table(analysis)
    numbers = [f"({number})" for number in range(1, len(table.rows) + 1)]
    _, *transposed = zip(table.titles, *table.rows, strict=True)
    rows = [[title[:40], *map(_padded_for_mark, cells)] for title, *cells in transposed]
    yield Table(["Data", *map(_padded_for_mark, numbers)], rows)
    yield BlankLine()
    for number, learner in zip(numbers, analysis.learners, strict=True):
        yield Paragraph(f"{number} {learner}")
    yield Paragraph(table.caption, "dim")
    if text := friedman_text(analysis):
        yield Paragraph(text)


def _padded_for_mark(cell: str) -> str:
    """Pad a cell without a mark of significance, so that its digits line up with those of marked ones."""
    return cell if cell.endswith(tuple(MARKS.values())) else f"{cell}  "


def value_text(comparison: Comparison, finding: Finding) -> str:
    """Return the winner's figure, rounded as in the tables."""
    return _with_unit(finding.measure, finding.value, comparison[finding.winners[0]].weka_version)


def _with_unit(measure: str, value: float, weka_version: str | None) -> str:
    text = figure(measure, value, weka_version)
    return f"{text}%" if measure == "accuracy" else text


def lead_text(finding: Finding) -> str:
    """Return whether the winner's lead over the runner-up is significant."""
    if finding.is_significant is None or (finding.test and math.isnan(finding.test.p_value)):
        return f"The lead over {finding.runner_up} cannot be tested on these splits." if finding.runner_up else ""
    verdict = f"The lead over {finding.runner_up} is {'' if finding.is_significant else 'not '}significant"
    if finding.interval:
        return f"{verdict} (95% bootstrap interval {finding.interval.low:.2f} to {finding.interval.high:.2f})."
    assert finding.test is not None
    return f"{verdict} ({finding.test.name}, {p_text(finding.test.p_value)})."


def headline(comparison: Comparison) -> str:
    """Return which learners are best, and by which measures."""
    winners = comparison.winners()
    if not winners:
        return "There are predictions, but no scores to rank." if comparison.scored() else "No learner finished."
    if common := [name for name in next(iter(winners.values())) if all(name in best for best in winners.values())]:
        by = join_with_and([RANKED[name] for name in winners])
        return f"{join_names(common, 3)} {'is' if len(common) == 1 else 'are'} best by {by}."
    measures: dict[str, list[str]] = {}
    for name, best in winners.items():
        measures.setdefault(join_names(best, 2), []).append(RANKED[name])
    parts = (f"{best} by {join_with_and(names)}" for best, names in measures.items())
    return f"The measures disagree: {'; '.join(parts)}."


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
    if left_out := [name for name in analysis.learners if name not in analysis.ranked]:
        text += f" Left out, for lack of a result on some data set: {join_names(left_out, 6)}."
    return text


def baseline_text(comparison: Comparison, finding: Finding, baseline: float) -> str:
    if math.isnan(baseline):
        return ""
    value = _with_unit(finding.measure, baseline, comparison.weka_version)
    text = f"{'Majority-class' if comparison.labels else 'Training-mean'} baseline: {value}."
    is_beaten = dense_ranks([finding.value, baseline], MEASURES[finding.measure].direction)[1] == 2
    return text if is_beaten else f"{text} No learner beats it."
