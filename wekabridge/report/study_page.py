"""The report of a study or a comparison: one self-contained HTML page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.experiment.study import DETAILED, Study
from wekabridge.report import study_tables
from wekabridge.report.comparison import setting_text
from wekabridge.report.document import Table
from wekabridge.report.flags import with_flags
from wekabridge.report.method import method, versions_of
from wekabridge.report.pages import rendered
from wekabridge.report.plots import drawings, images
from wekabridge.report.scores import title_of
from wekabridge.report.study import baseline_text, friedman_text, headline, lead_text, value_text
from wekabridge.report.study_tables import in_rank_order, ranking_table, significance_table
from wekabridge.utils.rounding import trimmed
from wekabridge.utils.text import join_with_and

WORKBOOK_PATH = "tables/all.xlsx"
_UNFOLDED = 3
"""With more comparisons than this, the details of each are folded away, and only this many trees are drawn."""
_MATRIX_CELLS = 30_000
"""The confusion matrices of one page hold about this many cells at most."""
_MAX_SCATTERS = 6
_MAX_LISTED = 25


def study_page(study: Study, command: str | None) -> str:
    results = [result for comparison in study.comparisons for result in comparison.results]
    paragraph, references = method(study)
    return rendered(
        "report.html",
        title=study.title,
        study=study,
        sections=_sections(study),
        overview=study_tables.overview_table(study),
        has_one_data_set=len(study_tables.distinct_data(study)) == 1,
        is_folded=len(study.comparisons) > _UNFOLDED,
        across=[_across_data_sets(analysis) for analysis in study.analyses if _has_tests(analysis)],
        failures=[
            f"{result.name} on {comparison.name}: {with_flags(result.error) if command else result.error}"
            for comparison in study.comparisons
            for result in comparison.results
            if result.error
        ],
        leaks=any(comparison.leaks for comparison in study.comparisons) or any(result.leaks for result in results),
        method=paragraph,
        references=references,
        command=command,
        workbook=WORKBOOK_PATH,
        max_points=drawings.MAX_POINTS,
        versions={name: ", ".join(found) for name, found in versions_of(results).items()},
    )


def _has_tests(analysis: Analysis) -> bool:
    if len(analysis.learners) < 2:
        return False
    return analysis.friedman is not None or any(any(analysis.record(learner)) for learner in analysis.learners)


def _across_data_sets(analysis: Analysis) -> dict[str, Any]:
    return {
        "text": friedman_text(analysis),
        "table": significance_table(analysis),
        "diagram": images.critical_difference(analysis) if analysis.friedman else None,
    }


def _sections(study: Study) -> list[dict[str, Any]]:
    """Return what the template shows of each comparison. No data set or tree is shown twice."""
    with_new_data, with_new_tree = study_tables.distinct_data(study), _with_new_tree(study)
    has_several_resamplings = len({comparison.resampling for comparison in study.comparisons}) > 1
    sections = []
    for position, comparison in enumerate(study.comparisons):
        section = _summary(study, comparison) | dict.fromkeys(["data", "details", "rules", "tree"])
        section["title"] = f"{comparison.name}, {comparison.resampling}" if has_several_resamplings else comparison.name
        if position < DETAILED and comparison in with_new_data:
            section["data"] = _data(comparison)
        if position < DETAILED and study.findings[comparison]:
            section["details"] = _details(study, comparison)
        if comparison in with_new_tree:
            section["rules"] = study_tables.rules_table(comparison)
        if comparison.best_rules and comparison in with_new_tree[:_UNFOLDED]:
            section["tree"] = images.tree(comparison.best_rules.tree)
        sections.append(section)
    return sections


def _with_new_tree(study: Study) -> list[Comparison]:
    """Return the first comparison with each best tree. It is grown on all rows, so resamplings may share one."""
    first: dict[tuple[str, str], Comparison] = {}
    for comparison in study.comparisons:
        if comparison.best_rules:
            first.setdefault((comparison.data_sha256, comparison.best_rules.learner), comparison)
    return list(first.values())


def _summary(study: Study, comparison: Comparison) -> dict[str, Any]:
    baseline = study.baselines[comparison]
    return {
        "comparison": comparison,
        "heading": setting_text(comparison),
        "headline": headline(comparison),
        "cards": [
            {
                "measure": RANKED[finding.measure],
                "winners": finding.winners,
                "value": value_text(comparison, finding),
                "baseline": baseline_text(comparison, finding, baseline.get(finding.measure, math.nan)),
                "lead": lead_text(finding),
            }
            for finding in study.findings[comparison]
        ],
        "significant": join_with_and([RANKED[f.measure] for f in study.findings[comparison] if f.is_significant]),
        "remarks": [remark.text for remark in comparison.remarks if remark.kind != "winners"],
        "notes": list(dict.fromkeys(f"{r.learner}: {r.note}." for r in comparison.results if r.note)),
        "ranking": ranking_table(comparison),
        "pairs": study_tables.pairs_table(comparison),
    }


def _data(comparison: Comparison) -> dict[str, Any]:
    return {
        "text": study_tables.data_text(comparison),
        "classes": _first_rows(study_tables.class_count_table(comparison)),
        "attributes": _first_rows(study_tables.attribute_table(comparison)),
    }


def _first_rows(table: Table | None, count: int = _MAX_LISTED) -> Table | None:
    """Cut a table to so many rows, unless that would save only a few."""
    if table is None or len(table.rows) <= count + 5:
        return table
    caption = f"{table.caption} These are the first {count} of {len(table.rows)} rows. The spreadsheet has all."
    return replace(table, caption=caption, rows=table.rows[:count])


def _details(study: Study, comparison: Comparison) -> dict[str, Any]:
    ranked = [result for result in in_rank_order(comparison) if result.scores]
    details: dict[str, Any] = {
        "grids": {title_of(name): table for name, table in study_tables.grid_tables(comparison).items()},
        "kept": _first_rows(study_tables.kept_table(comparison)),
    }
    if comparison.task == "regression":
        leading = [result for result in ranked if not math.isnan(result.value("rmse"))][:_MAX_SCATTERS]
        return details | {"scatter": leading and images.predicted_against_true(leading, comparison.class_name)}
    numbers = {result.name: number for number, result in enumerate(in_rank_order(comparison), 1)}
    curves, classes = _with_curves(comparison), len(comparison.labels)
    has_maps = classes <= study_tables.MAX_MATRIX_CLASSES
    map_count = _MATRIX_CELLS // min(len(study.comparisons), DETAILED) // classes**2 if has_maps else 0
    by_class = study_tables.class_tables(comparison)
    shown = {title_of(name): _first_rows(table, 2 * _MAX_LISTED) for name, table in by_class.items()}
    confusion = _confusion_maps(_leaders_first(comparison, ranked)[:map_count])
    return details | {
        "by_class": shown,
        "is_by_class_cut": list(shown.values()) != list(by_class.values()),
        "trade_offs": images.trade_offs(comparison, numbers) if len(curves) > 1 or len(ranked) > 2 else None,
        "is_numbered": len({result.learner for result in ranked}) > len(drawings.COLOURS),
        "roc": images.roc_curves(curves) if curves else None,
        "has_all_curves": len(curves) == len(ranked),
        "is_roc_cut": classes > drawings.MAX_PANELS,
        "has_unclassified": any(result.value("unclassified") for result in ranked),
        "confusion": confusion,
        "unfolded_matrices": _unfolded_matrices(len(confusion), classes),
        "has_all_matrices": len(ranked) <= map_count,
        "costs": _cost_maps(comparison) if has_maps else [],
    }


def _unfolded_matrices(count: int, classes: int) -> int:
    """Return how many of so many confusion matrices are shown before the others are folded away."""
    if classes > 10:
        return 2
    return count if count <= 12 else 6


def _leaders_first(comparison: Comparison, ranked: list[Result]) -> list[Result]:
    """Return the winners, then each learner with its best selection, then the others."""
    winners = [comparison[names[0]] for names in comparison.winners().values()]
    return list(dict.fromkeys([ranked[0], *winners, *_first_of_each_learner(ranked), *ranked]))


def _first_of_each_learner(results: Sequence[Result]) -> list[Result]:
    first: dict[str, Result] = {}
    for result in results:
        first.setdefault(result.learner, result)
    return list(first.values())


def _with_curves(comparison: Comparison) -> list[Result]:
    """Return the results whose ROC curves are drawn: all, if the colours suffice.

    Otherwise each learner has its best selection, and the equivalents are the first to be left out.
    """
    measured = [result for result in comparison.results if not math.isnan(result.value("auc"))]
    if len(measured) <= len(drawings.COLOURS):
        return measured
    best = _first_of_each_learner(sorted(measured, key=lambda result: -result.value("auc")))
    first, *others = best
    if len(best) > len(drawings.COLOURS):
        others = [result for result in others if result.name not in comparison.agreement.index]
    order = list(dict.fromkeys(result.learner for result in measured))
    return sorted([first, *others][: len(drawings.COLOURS)], key=lambda result: order.index(result.learner))


@dataclass(frozen=True)
class HeatMap:
    title: str
    rows: list[list[tuple[str, float]]]
    """Each cell's text, and its shade from 0 to 1."""
    hue: str


def _heat_map(title: str, values: np.ndarray, shades: np.ndarray, hue: str) -> HeatMap:
    shades = np.nan_to_num(shades).clip(0, 1).round(2)
    rows = [
        [(trimmed(value, 2) if value else "0", shade) for value, shade in zip(*row, strict=True)]
        for row in zip(values.tolist(), shades.tolist(), strict=True)
    ]
    return HeatMap(title, rows, hue)


def _counts_and_shares(result: Result) -> tuple[np.ndarray, np.ndarray]:
    assert result.scores is not None and result.scores.confusion is not None
    counts = result.scores.confusion.counts
    return counts, np.nan_to_num(ratio(counts, counts.sum(axis=1, keepdims=True)))


def _confusion_maps(results: Sequence[Result]) -> list[HeatMap]:
    """Return a map for each result, in which a cell's shade is its share of its true class."""
    return [_heat_map(result.name, *_counts_and_shares(result), "blue") for result in results]


def _cost_maps(comparison: Comparison) -> list[HeatMap]:
    """Return the cost matrix, and where the cheapest learner's cost arises."""
    cost, cheapest = comparison.cost_matrix, comparison.winners().get("mcm")
    if cost is None or not cheapest:
        return []
    maps = [_heat_map("Cost of each error", cost, ratio(cost, np.abs(cost).max()), "red")]
    result = comparison[cheapest[0]]
    if not result.value("unclassified"):  # those rows cost too, but have no cell
        incurred = _counts_and_shares(result)[1] * cost
        title = f"Where the MCM of {result.name} arises"
        maps.append(_heat_map(title, incurred, ratio(incurred, np.abs(incurred).max()), "red"))
    return maps
