"""A `Rule`, a `RuleSet` and the `Extraction` of rules, as documents and as JSON."""

from typing import TYPE_CHECKING, Any

from wekabridge.evaluation.measures import MEASURES
from wekabridge.experiment.results import Comparison
from wekabridge.models.rule_list import RuleList
from wekabridge.models.trees.rule_set import Rule, RuleSet
from wekabridge.report.comparison import comparison_json
from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Preformatted, Table
from wekabridge.report.scores import figure, title_of

if TYPE_CHECKING:
    from wekabridge.workflows.extract_rules import Extraction


def rule_document(rule: Rule) -> Document:
    yield Preformatted(rule.to_text())


def rule_set_document(rules: RuleSet) -> Document:
    noun = "simplified rules" if rules.is_simplified else "rules"
    yield Heading(f"{len(rules)} {noun} of {rules.model.kind}")
    yield from _rule_lines(rules)


def _rule_lines(rules: RuleSet) -> Document:
    if rules.is_simplified or isinstance(rules.model, RuleList):
        yield Paragraph("The first rule that a row meets decides.", "dim")
    yield Preformatted(rules.to_text())


def extraction_json(found: "Extraction") -> dict[str, Any]:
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
        "choice": found.choice and comparison_json(found.choice),
        "simplification": found.simplification and comparison_json(found.simplification),
    }


def extraction_document(found: "Extraction") -> Document:
    if found.choice and found.measure:
        yield from _scores(found.choice, found.measure)
        yield BlankLine()
        yield Paragraph(f"The best tree by {MEASURES[found.measure].title} is {found.learner}.")
        yield BlankLine()
    count = f"{len(found.rules)} rules"
    if found.rules.is_simplified:
        count += f", simplified from {(found.rules.tree.nodes['branches'] == 0).sum()},"
    learner = f"{found.learner} ({found.note})" if found.note else found.learner
    yield Heading(f"{count} of {learner}")
    yield from _rule_lines(found.rules)
    if found.simplification:
        yield BlankLine()
        yield Paragraph("What simplifying costs, done inside each fold:")
        yield BlankLine()
        yield from _scores(found.simplification, "accuracy")
    yield from map(Paragraph, found.notes)


def _scores(comparison: Comparison, first_measure: str) -> Document:
    costs = ["mcm", "average_cost"] if comparison.cost_matrix is not None else []
    names = list(dict.fromkeys([first_measure, "accuracy", "auc", *costs]))
    rows = [
        [result.name, *(figure(name, result.value(name), result.weka_version) for name in names)]
        for result in comparison.results
    ]
    yield Table([str(comparison.resampling), *map(title_of, names)], rows)
    for result in comparison.results:
        if result.error:
            yield Paragraph(f"{result.name} failed: {result.error}")
