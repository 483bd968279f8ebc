"""Extracted rules, for the terminal and as JSON."""

from typing import Any

from wekabridge.evaluation.measures import MEASURES
from wekabridge.experiment.results import Comparison
from wekabridge.report.comparison import comparison_document
from wekabridge.report.figures import figure, title_of
from wekabridge.report.model import show_rule_lines
from wekabridge.report.terminal import say, show_table
from wekabridge.workflows.extract_rules import Extraction


def rules_document(found: Extraction) -> dict[str, Any]:
    rules = found.rules
    return {
        "learner": found.learner,
        "note": found.note,
        "leaks": found.leaks,
        "remarks": found.notes,
        "labels": rules.model.labels,
        "rounded": rules.is_rounded,
        "rules": rules.to_records(),
        "default": rules.otherwise,
        "measure": found.measure,
        "choice": found.choice and comparison_document(found.choice),
        "simplification": found.simplification and comparison_document(found.simplification),
    }


def _show_scores(comparison: Comparison, first: str | None = None) -> None:
    costs = ["mcm", "average_cost"] if comparison.cost_matrix is not None else []
    names = list(dict.fromkeys([first or "accuracy", "accuracy", "auc", *costs]))
    rows = [[r.name, *(figure(name, r.value(name), r.weka_version) for name in names)] for r in comparison.results]
    show_table([str(comparison.resampling), *map(title_of, names)], rows)
    for result in comparison.results:
        if result.error:
            say(f"{result.name} failed: {result.error}")


def show_rules(found: Extraction) -> None:
    if found.choice and found.measure:
        _show_scores(found.choice, found.measure)
        say(f"\nThe best tree by {MEASURES[found.measure].title} is {found.learner}.\n")
    count = f"{len(found.rules)} rules"
    if found.rules.is_simplified:
        count += f", simplified from {(found.rules.tree.nodes['branches'] == 0).sum()},"
    say(f"{count} of {found.learner}" + (f" ({found.note})" if found.note else ""), style="bold")
    show_rule_lines(found.rules)
    if found.simplification:
        say("\nWhat simplifying costs, done inside each fold:\n")
        _show_scores(found.simplification)
    for note in found.notes:
        say(note)
