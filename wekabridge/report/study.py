"""A `Study`, for the terminal and as JSON."""

from dataclasses import asdict
from typing import Any

from wekabridge.experiment.results import RANKED, Comparison
from wekabridge.experiment.study import Finding, Study
from wekabridge.report.analysis import analysis_document, show_analysis
from wekabridge.report.comparison import comparison_document, heading
from wekabridge.report.sentences import headline, lead_text, value_text
from wekabridge.report.tables import ranking_table
from wekabridge.report.terminal import say, show_table


def study_document(study: Study) -> dict[str, Any]:
    return {
        "title": study.title,
        "comparisons": [
            {"data": done.name, **comparison_document(done), "findings": list(map(asdict, found))}
            for done, found in study.findings.items()
        ],
        "statistics": [analysis_document(analysis) for analysis in study.analyses],
    }


def show_study(study: Study) -> None:
    say(study.title, style="bold")
    is_one_data_set = len({comparison.name for comparison in study.comparisons}) == 1
    for comparison, found in study.findings.items() if is_one_data_set else ():
        _show_ranking(comparison, found)
    repeated = {str(c.resampling) for c in study.comparisons if c.resampling.repeats > 1}
    for analysis in study.analyses:
        if not is_one_data_set or analysis.title in repeated:
            say()
            show_analysis(analysis)
    for line in dict.fromkeys(line for comparison in study.comparisons for line in _warnings(comparison)):
        say(line)


def _warnings(comparison: Comparison) -> list[str]:
    caveats = [f"{comparison.name}: {remark.text}" for remark in comparison.remarks if remark.kind == "caveat"]
    failed = [result for result in comparison.results if result.error]
    return [*caveats, *(f"{result.name} failed on {comparison.name}: {result.error}" for result in failed)]


def _show_ranking(comparison: Comparison, found: list[Finding]) -> None:
    say(f"\n{comparison.name}: {heading(comparison)}\n", style="bold")
    table = ranking_table(comparison)
    count = 1 + 2 * len(comparison.rankings.columns)
    show_table(
        ["Rank" if title.startswith("Rank") else title for title in table.titles[:count]],
        [row[:count] for row in table.rows],
    )
    say("Pooled over all test rows.", style="dim")
    say(f"\n{headline(comparison)}")
    for finding in found:
        say(f"By {RANKED[finding.measure]}: {value_text(comparison, finding)}. {lead_text(finding)}")
