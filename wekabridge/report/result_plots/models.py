"""Plots of a model, of its rules and of its predictions."""

import math

from matplotlib.axes import Axes

from wekabridge.errors import UsageError
from wekabridge.learners.java_model import JavaModel
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.rule_set import Rule, RuleSet
from wekabridge.report.charts import draw_bars, draw_histogram
from wekabridge.report.model import ranked_importances
from wekabridge.report.plots import COLOURS, shortened
from wekabridge.report.result_plots.scores import draw_confusion
from wekabridge.report.tree_plot import MAX_DEPTH, MAX_LINES, draw_tree
from wekabridge.workflows.predict import PredictedTable


def _tree(ax: Axes, model: Model, max_lines: int = MAX_LINES, max_depth: int = MAX_DEPTH) -> None:
    model = model.without_java() if isinstance(model, JavaModel) else model
    tree = model.model if isinstance(model, Filtered) else model
    if not isinstance(tree, TreeArrays):
        raise UsageError("This model is no single tree. Only trees, forests and rules can be drawn.")
    draw_tree(ax, tree, max_lines, max_depth)


def _importances(ax: Axes, model: Model) -> None:
    try:
        shares = ranked_importances(model)
    except AttributeError as error:
        raise UsageError(str(error)) from None
    draw_bars(ax, shares, "Importance", texts=[f"{share:.3f}" for _, share in shares])


def _coverage(ax: Axes, rules: RuleSet) -> None:
    """Draw the widest rules, numbered as in the text, with a colour for each class."""
    numbered = [(number, rule) for number, rule in enumerate(rules.rules, 1) if not math.isnan(rule.coverage)]
    if not numbered:
        raise UsageError("This model does not keep how many rows its rules cover, so there is nothing to draw.")
    numbered.sort(key=lambda pair: -pair[1].coverage)
    bars = [(f"{number}. {rule.to_record()['if']}", rule.coverage) for number, rule in numbered]
    texts = [_answer(rule) for _, rule in numbered]
    colours = [COLOURS[rule.label % len(COLOURS)] for _, rule in numbered]
    draw_bars(ax, bars, "Training rows covered", texts=texts, colours=colours, limit=52)


def _answer(rule: Rule) -> str:
    if rule.label < 0:
        return ""
    label = shortened(rule.model.labels[rule.label], 16)
    return label if math.isnan(rule.confidence) else f"{label} {rule.confidence:.0%}"


MODEL = {"tree": _tree, "importances": _importances, "rules": lambda ax, model: _coverage(ax, model.to_rules())}
RULES = {"rules": _coverage, "tree": lambda ax, rules: _tree(ax, rules.model)}
EXTRACTION = {
    "rules": lambda ax, found: _coverage(ax, found.rules),
    "tree": lambda ax, found: _tree(ax, found.rules.model),
}


def _predicted(ax: Axes, found: PredictedTable) -> None:
    if found.labels:
        draw_bars(ax, list(found.added.iloc[:, 0].value_counts(sort=False).items()), "Rows predicted")
    else:
        draw_histogram(ax, found.predicted, f"Predicted {found.model.header.target.name}")


PREDICTION = {"confusion": lambda ax, found: draw_confusion(ax, found.scores, ""), "predicted": _predicted}
