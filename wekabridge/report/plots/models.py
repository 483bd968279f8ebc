"""Plots of a model, of its rules, of its predictions and of a data set."""

import math

from matplotlib.axes import Axes

from wekabridge.data.dataset import Dataset
from wekabridge.errors import UsageError
from wekabridge.learners.java_model import JavaModel
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.rule_set import Rule, RuleSet
from wekabridge.report.dataset import class_counts, missing_count
from wekabridge.report.model import ranked_importances
from wekabridge.report.plots.charts import draw_bars, draw_histogram, set_title
from wekabridge.report.plots.drawings import COLOURS, shortened
from wekabridge.report.plots.scores import draw_confusion
from wekabridge.report.plots.tree import MAX_DEPTH, MAX_LINES, draw_tree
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


def _classes(ax: Axes, data: Dataset) -> None:
    if data.labels:
        draw_bars(ax, list(class_counts(data).items()), "Rows")
    elif data.header.target.kind != "numeric":
        raise UsageError("The class has neither labels nor numbers to draw. Choose another with with_class.")
    else:
        draw_histogram(ax, data.targets, data.class_name)
    set_title(ax, f"{data.relation[:40]}: {data.class_name}")


def _missing(ax: Axes, data: Dataset) -> None:
    counts = [(attribute.name, missing_count(data, attribute.name)) for attribute in data.attributes]
    draw_bars(ax, sorted(counts, key=lambda pair: -pair[1]), "Missing values")


DATASET = {"classes": _classes, "missing": _missing}
