"""A `Model` and its rules, described. Nothing here starts Java."""

from collections import Counter
from contextlib import suppress

from wekabridge.errors import WekabridgeError
from wekabridge.learners.java_model import JavaModel
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.rule_list import RuleList
from wekabridge.models.trees.rule_set import Rule, RuleSet
from wekabridge.models.trees.tree import Tree
from wekabridge.report.coefficients import show_coefficients
from wekabridge.report.terminal import say, show_table
from wekabridge.report.training import model_heading
from wekabridge.utils.text import join_names

_MOST_BYTES = 2**20
"""A larger model of WEKA's is not taken apart just to be shown."""
_SHOWN_IMPORTANCES = 10


def show_model(model: Model) -> None:
    say(model_heading(model, _name(model)), style="bold")
    if model.labels:
        say(f"Classes: {join_names(model.labels, 10)}.")
    if not isinstance(model, JavaModel):
        _show_content(model)
    elif len(model.content) <= _MOST_BYTES:
        with suppress(WekabridgeError):  # only Java can look inside it
            _show_content(model.without_java())


def _name(model: Model) -> str:
    if isinstance(model, JavaModel):
        return " ".join([model.words[0].rpartition(".")[2], *model.words[1:]])
    if isinstance(model, Filtered):
        return _name(model.model)
    return model.kind if isinstance(model, Tree | RuleList) else f"{type(model).__name__} model"


def _show_content(model: Model) -> None:
    inner = model.model if isinstance(model, Filtered) else model
    if isinstance(inner, Tree | RuleList):
        if inner is not model:
            say("Its tests are of the attributes as its filters give them.", style="dim")
        text = inner.to_text() if isinstance(inner, Tree) else inner.to_rules().to_text()
        say("\n" + text.strip("\n"), wrap=False)
    elif isinstance(inner, Ensemble):
        members = Counter(map(_name, inner.members))
        say(f"Members: {', '.join(f'{count} of {name}' for name, count in members.items())}.")
        _show_importances(model)
    else:
        with suppress(WekabridgeError):  # it is not linear
            show_coefficients(model.coefficients())


def ranked_importances(model: Model) -> list[tuple[str, float]]:
    names = [attribute.name for attribute in model.header.predictors]
    return sorted(zip(names, model.feature_importances_.tolist(), strict=True), key=lambda pair: -pair[1])


def _show_importances(model: Model) -> None:
    with suppress(AttributeError):  # its members are no trees
        rows = [[name, f"{share:.3f}"] for name, share in ranked_importances(model)[:_SHOWN_IMPORTANCES]]
        say()
        show_table(["Most important attributes", "Importance"], rows)


def show_rule(rule: Rule) -> None:
    say(rule.to_text(), wrap=False)


def show_rule_set(rules: RuleSet) -> None:
    say(f"{len(rules)} {'simplified ' * rules.is_simplified}rules of {rules.model.kind}", style="bold")
    show_rule_lines(rules)


def show_rule_lines(rules: RuleSet) -> None:
    if rules.is_simplified or isinstance(rules.model, RuleList):
        say("The first rule that a row meets decides.", style="dim")
    say(rules.to_text(), wrap=False)
