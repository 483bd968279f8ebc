"""The report of a study or a comparison: one self-contained HTML page."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.experiment.store import open_store
from wekabridge.experiment.study import DETAILED, Study
from wekabridge.report import data_tables, detail_tables, heat_maps, images, plots, sentences
from wekabridge.report.comparison import heading
from wekabridge.report.figures import title_of
from wekabridge.report.flags import with_flags
from wekabridge.report.method import method, versions_of
from wekabridge.report.pages import rendered
from wekabridge.report.table_files import WORKBOOK_NAME, write_tables
from wekabridge.report.tables import Table, in_rank_order, ranking_table, significance_table
from wekabridge.utils.files import FilePath, write_text
from wekabridge.utils.text import join_with_and

_UNFOLDED = 3
"""With more comparisons than this, the details of each are folded away, and only this many trees are drawn."""
_MATRIX_CELLS = 30_000
"""The confusion matrices of one page hold about this many cells at most."""
_MAX_SCATTERS = 6
_MAX_LISTED = 25


def write_study(study: Study, out: FilePath, command: str | None = None, scores_json: str | None = None) -> Path:
    """Write report.html and tables/ into a results folder, and return the page."""
    files = {"report.html": _page(study, command)} | ({"scores.json": scores_json} if scores_json else {})
    with open_store(out):
        for name, text in files.items():
            write_text(Path(out) / name, text)
        write_tables(study, Path(out) / "tables")
    return Path(out) / "report.html"


def _page(study: Study, command: str | None) -> str:
    results = [result for comparison in study.comparisons for result in comparison.results]
    across = [
        {
            "text": sentences.friedman_text(analysis),
            "table": significance_table(analysis),
            "diagram": images.critical_difference(analysis) if analysis.friedman else None,
        }
        for analysis in study.analyses
        if len(analysis.learners) > 1 and (analysis.friedman or any(map(any, map(analysis.record, analysis.learners))))
    ]
    data, with_tree = data_tables.distinct_data(study), _with_new_tree(study)
    has_several_resamplings = len({comparison.resampling for comparison in study.comparisons}) > 1
    sections = []
    for position, comparison in enumerate(study.comparisons):
        section = _summary(study, comparison)
        section["title"] = comparison.name + f", {comparison.resampling}" * has_several_resamplings
        section["data"] = _data(comparison) if comparison in data and position < DETAILED else None
        section["details"] = _details(study, comparison) if position < DETAILED and study.findings[comparison] else None
        section["rules"] = detail_tables.rules_table(comparison) if comparison in with_tree else None
        is_drawn = comparison.best_rules and comparison in with_tree[:_UNFOLDED]
        section["tree"] = images.tree(comparison.best_rules.tree) if comparison.best_rules and is_drawn else None
        sections.append(section)
    paragraph, references = method(study)
    return rendered(
        "report.html",
        study=study,
        sections=sections,
        overview=data_tables.overview_table(study),
        has_one_data_set=len(data) == 1,
        is_folded=len(sections) > _UNFOLDED,
        across=across,
        failures=[
            f"{result.name} on {comparison.name}: {with_flags(result.error) if command else result.error}"
            for comparison in study.comparisons
            for result in comparison.results
            if result.error
        ],
        leaks=any(c.leaks for c in study.comparisons) or any(result.leaks for result in results),
        method=paragraph,
        references=references,
        command=command,
        workbook=f"tables/{WORKBOOK_NAME}",
        max_points=plots.MAX_POINTS,
        versions={name: ", ".join(found) for name, found in versions_of(results).items()},
    )


def _with_new_tree(study: Study) -> list[Comparison]:
    """The best tree is grown on all rows, so two resamplings that choose the same learner have the same tree."""
    first: dict[tuple[str, str], Comparison] = {}
    for comparison in study.comparisons:
        if comparison.best_rules:
            first.setdefault((comparison.data_sha256, comparison.best_rules.learner), comparison)
    return list(first.values())


def _summary(study: Study, comparison: Comparison) -> dict[str, Any]:
    baseline = study.baselines[comparison]
    return {
        "comparison": comparison,
        "heading": heading(comparison),
        "headline": sentences.headline(comparison),
        "cards": [
            {
                "measure": RANKED[finding.measure],
                "winners": finding.winners,
                "value": sentences.value_text(comparison, finding),
                "baseline": sentences.baseline_text(comparison, finding, baseline.get(finding.measure, math.nan)),
                "lead": sentences.lead_text(finding),
            }
            for finding in study.findings[comparison]
        ],
        "significant": join_with_and([RANKED[f.measure] for f in study.findings[comparison] if f.is_significant]),
        "remarks": [remark.text for remark in comparison.remarks if remark.kind != "winners"],
        "notes": list(dict.fromkeys(f"{r.learner}: {r.note}." for r in comparison.results if r.note)),
        "ranking": ranking_table(comparison),
        "pairs": detail_tables.pairs_table(comparison),
    }


def _data(comparison: Comparison) -> dict[str, Any]:
    return {
        "text": data_tables.data_text(comparison),
        "classes": _first_rows(data_tables.class_count_table(comparison)),
        "attributes": _first_rows(data_tables.attribute_table(comparison)),
    }


def _first_rows(table: Table | None, count: int = _MAX_LISTED) -> Table | None:
    if table is None or len(table.rows) <= count + 5:
        return table
    caption = f"{table.caption} These are the first {count} of {len(table.rows)} rows. The spreadsheet has all."
    return replace(table, caption=caption, rows=table.rows[:count])


def _details(study: Study, comparison: Comparison) -> dict[str, Any]:
    ranked = [result for result in in_rank_order(comparison) if result.scores]
    details: dict[str, Any] = {
        "grids": {title_of(name): table for name, table in detail_tables.grid_tables(comparison).items()},
        "kept": _first_rows(detail_tables.kept_table(comparison)),
    }
    if comparison.task == "regression":
        leading = [result for result in ranked if not math.isnan(result.value("rmse"))][:_MAX_SCATTERS]
        return details | {"scatter": leading and images.predicted_against_true(leading, comparison.class_name)}
    numbers = {result.name: number for number, result in enumerate(in_rank_order(comparison), 1)}
    curves, classes = _with_curves(comparison), len(comparison.labels)
    has_maps = classes <= detail_tables.MAX_MATRIX_CLASSES
    room = _MATRIX_CELLS // min(len(study.comparisons), DETAILED) // classes**2 if has_maps else 0
    by_class = detail_tables.class_tables(comparison)
    shown = {title_of(name): _first_rows(table, 2 * _MAX_LISTED) for name, table in by_class.items()}
    return details | {
        "by_class": shown,
        "is_by_class_cut": list(shown.values()) != list(by_class.values()),
        "trade_offs": images.trade_offs(comparison, numbers) if len(curves) > 1 or len(ranked) > 2 else None,
        "is_numbered": len({result.learner for result in ranked}) > len(plots.COLOURS),
        "roc": images.roc_curves(curves) if curves else None,
        "has_all_curves": len(curves) == len(ranked),
        "is_roc_cut": classes > plots.MAX_PANELS,
        "has_unclassified": any(result.value("unclassified") for result in ranked),
        "confusion": heat_maps.confusion_maps(_leaders_first(comparison, ranked)[:room]),
        "has_all_matrices": len(ranked) <= room,
        "costs": heat_maps.cost_maps(comparison) if has_maps else [],
    }


def _leaders_first(comparison: Comparison, ranked: list[Result]) -> list[Result]:
    """The winners, then each learner with its best selection, then the others."""
    best: dict[str, Result] = {}
    for result in ranked:
        best.setdefault(result.learner, result)
    winners = [comparison[names[0]] for names in comparison.winners().values()]
    return list(dict.fromkeys([ranked[0], *winners, *best.values(), *ranked]))


def _with_curves(comparison: Comparison) -> list[Result]:
    """Every result, if the colours suffice. Otherwise each learner with its best selection, stand-ins last."""
    measured = [result for result in comparison.results if not math.isnan(result.value("auc"))]
    if len(measured) <= len(plots.COLOURS):
        return measured
    best: dict[str, Result] = {}
    for result in sorted(measured, key=lambda result: -result.value("auc")):
        best.setdefault(result.learner, result)
    first, *others = best.values()
    if len(best) > len(plots.COLOURS):
        others = [result for result in others if result.name not in comparison.agreement.index]
    order = list(dict.fromkeys(result.learner for result in measured))
    return sorted([first, *others][: len(plots.COLOURS)], key=lambda result: order.index(result.learner))
