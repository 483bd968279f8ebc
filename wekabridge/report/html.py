"""The report: one self-contained HTML file, with its tables also as CSV and LaTeX."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.experiment.findings import Finding
from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.experiment.store import open_store
from wekabridge.experiment.study import DETAILED, Study
from wekabridge.files import FilePath, write_text
from wekabridge.report import images, plots, sentences
from wekabridge.report.comparison import heading
from wekabridge.report.figures import figure, percent, title_of
from wekabridge.report.pages import rendered
from wekabridge.report.tables import TABLE_FORMATS, Table, ranking_table, significance_table
from wekabridge.rounding import trimmed

_MAX_HEAT_CLASSES = 40
_MAX_SCATTERS = 6


def write_study(study: Study, out: FilePath, command: str | None = None, scores_json: str | None = None) -> Path:
    """Write report.html and tables/ into a results folder, and return the page."""
    tables = {f"ranking-{n}-{_slug(c.name)}": ranking_table(c) for n, c in enumerate(study.comparisons, 1)}
    tables |= {f"significance-{n}": significance_table(analysis) for n, analysis in enumerate(study.analyses, 1)}
    files = {"report.html": _page(study, command)} | ({"scores.json": scores_json} if scores_json else {})
    for name, table in tables.items():
        files |= {f"tables/{name}.{ending}": text_of(table) for ending, text_of in TABLE_FORMATS.items()}
    with open_store(out):
        for old in Path(out).glob("tables/*"):
            if re.fullmatch(r"(ranking|significance)-\d+(-[a-z\d-]*)?", old.stem) and old.suffix[1:] in TABLE_FORMATS:
                old.unlink()
        for name, text in files.items():
            write_text(Path(out) / name, text)
    return Path(out) / "report.html"


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:40]


def _page(study: Study, command: str | None) -> str:
    results = [result for comparison in study.comparisons for result in comparison.results]
    versions: dict[str, dict[Any, None]] = {}
    for name, version in (pair for result in results for pair in result.versions.items() if pair[1]):
        versions.setdefault(name, {})[version] = None
    across = [
        {
            "text": sentences.friedman_text(analysis),
            "table": significance_table(analysis),
            "diagram": images.critical_difference(analysis) if analysis.friedman else None,
        }
        for analysis in study.analyses
        if len(analysis.learners) > 1 and (analysis.friedman or any(map(any, map(analysis.record, analysis.learners))))
    ]
    return rendered(
        "report.html",
        study=study,
        sections=[_section(c, study.findings[c], position < DETAILED) for position, c in enumerate(study.comparisons)],
        across=across,
        failures=[(c.name, result) for c in study.comparisons for result in c.results if result.error],
        leaks=any(c.leaks for c in study.comparisons) or any(result.leaks for result in results),
        command=command,
        max_points=plots.MAX_POINTS,
        versions={name: ", ".join(found) for name, found in versions.items()},
    )


def _section(comparison: Comparison, found: list[Finding], is_detailed: bool) -> dict[str, Any]:
    table = ranking_table(comparison)
    section = {
        "comparison": comparison,
        "heading": heading(comparison),
        "headline": sentences.headline(comparison),
        "cards": [
            {
                "measure": RANKED[f.measure],
                "winners": f.winners,
                "value": sentences.value_text(f),
                "lead": sentences.lead_text(f),
                "is_significant": f.is_significant,
            }
            for f in found
        ],
        "remarks": [remark.text for remark in comparison.remarks if remark.kind != "winners"],
        "notes": list(
            dict.fromkeys(f"{result.learner}: {result.note}." for result in comparison.results if result.note)
        ),
        "ranking": table,
        "pairs": _pairs(comparison),
        "details": None,
        "scatter": None,
    }
    if is_detailed and found and comparison.task == "regression":
        measured = [result for result in comparison.results if not math.isnan(result.value("rmse"))]
        leading = sorted(measured, key=lambda result: result.value("rmse"))[:_MAX_SCATTERS]
        section["scatter"] = images.predicted_against_true(leading, comparison.class_name)
    elif is_detailed and found:
        winners = [comparison[name] for name in dict.fromkeys(finding.winners[0] for finding in found)]
        by_auc = sorted(
            (r for r in comparison.results if not math.isnan(r.value("auc"))), key=lambda r: -r.value("auc")
        )
        tree = [result for result in by_auc if comparison.best_rules and result.name == comparison.best_rules.learner]
        curves = list(dict.fromkeys([*(winner for winner in winners if winner in by_auc), *tree, *by_auc[:2]]))[:4]
        section["details"] = {
            "trade_offs": images.trade_offs(comparison, {row[0]: n for n, row in enumerate(table.rows, 1)})
            if len(by_auc) > 1
            else None,
            "roc": images.roc_curves(curves) if curves else None,
            "is_roc_cut": len(comparison.labels) > plots.MAX_PANELS,
            "maps": _heat_maps(comparison, winners) if len(comparison.labels) <= _MAX_HEAT_CLASSES else [],
        }
    return section


def _pairs(comparison: Comparison) -> Table | None:
    rows = []
    for name, (reference, share) in comparison.agreement.iterrows():
        both = comparison[reference], comparison[str(name)]
        figures = [figure(m, result.value(m), result.weka_version) for m in comparison.rankings for result in both]
        rows.append([str(name), percent(share), *figures])
    titles = [title for measure in comparison.rankings for title in (f"{title_of(measure)}, WEKA", "its own")]
    return (
        Table("Each stand-in beside the WEKA learner that it stands for.", ["Learner", "Same label", *titles], rows)
        if rows
        else None
    )


def _heat_maps(comparison: Comparison, winners: list[Result]) -> list[dict[str, Any]]:
    maps = []
    for result in winners:
        assert result.scores is not None and result.scores.confusion is not None
        counts = result.scores.confusion.counts
        maps.append(
            _heat_map(f"Confusion of {result.name}", counts, ratio(counts, counts.sum(axis=1, keepdims=True)), "blue")
        )
    if (cost := comparison.cost_matrix) is not None:
        maps.append(_heat_map("Cost of each error", cost, ratio(cost, np.abs(cost).max()), "red"))
        incurred = np.nan_to_num(ratio(counts, counts.sum(axis=1, keepdims=True))) * cost
        maps.append(
            _heat_map(
                f"Where the MCM of {result.name} arises", incurred, ratio(incurred, np.abs(incurred).max()), "red"
            )
        )
    return maps


def _heat_map(title: str, values: np.ndarray, shades: np.ndarray, hue: str) -> dict[str, Any]:
    shades = np.nan_to_num(shades).clip(0, 1).round(2)
    rows = [
        [(trimmed(value, 2) if value else "", float(shade)) for value, shade in zip(*row, strict=True)]
        for row in zip(values, shades, strict=True)
    ]
    return {"title": title, "rows": rows, "hue": hue}
