"""The changes to a port's learner that are worth a trial: each setting that is not WEKA's, or another class."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from wekabridge.algorithms.equivalents.description import PipelineStep
from wekabridge.algorithms.registry import algorithm_named
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.crosschecks.edits import Pin, Set, are_equal, source_of
from wekabridge.crosschecks.proposal import LEARNER, Proposal
from wekabridge.crosschecks.target import Target, filters_and_learner
from wekabridge.crosschecks.wording import Change
from wekabridge.errors import UsageError
from wekabridge.estimators.pipeline_parts import (
    GRIDS,
    PipelineLayout,
    PipelinePart,
    parameters_of,
    with_inner_estimators,
)
from wekabridge.estimators.trees import TreeClassifier
from wekabridge.estimators.weka_estimator import NamedEstimator
from wekabridge.utils.options import join_options

_NO_SETTINGS = ("random_state", "n_jobs", "verbose", "warm_start", "cache_size", "copy_X", "oob_score", "probability")
"""The seed belongs to the floor, and the others decide no label."""
_PRUNING = {"unpruned": True, "use_prune": False, "no_pruning": True}
"""WEKA's options that turn pruning off, each with the value that does."""


def scheme_of(estimator: Any) -> SchemeSpec | None:
    """The WEKA scheme that one of this package's own estimators runs."""
    if not isinstance(estimator, TreeClassifier | NamedEstimator):
        return None
    given = {name: value for name, value in parameters_of(estimator).items() if value is not None}
    name = estimator.kind if isinstance(estimator, TreeClassifier) else given.pop("name").removeprefix("weka:")
    options = given.pop("options", "")
    text = options if isinstance(options, str) else join_options(map(str, options))
    found = SchemeSpec.of(f"{name} {text}")
    return SchemeSpec(
        found.name, found.options, tuple(pair for pair in given.items() if pair[0] not in ("weka", "jars"))
    )


def learner_proposals(layout: PipelineLayout, target: Target) -> Iterator[Proposal]:
    if scheme := scheme_of(layout.learner.estimator):
        yield from _weka_options(layout.learner, scheme, target)
    elif equivalent := target.equivalent or target.learner_equivalent:
        yield from _stock_learner(layout, equivalent.learner)


def _weka_options(part: PipelinePart, scheme: SchemeSpec, target: Target) -> Iterator[Proposal]:
    wanted = target.learner
    if wanted is None or filters_and_learner(scheme)[0] or scheme.short_name.casefold() != wanted.short_name.casefold():
        return
    given, right = _settings(scheme), _settings(wanted)
    for name, value in right.items() if given else ():
        if given[name] != value and not isinstance(value, tuple):
            shown = str(value) if isinstance(value, SchemeSpec) else value
            kind, what = "setting", f"The port's {wanted.short_name} has {name}={given[name]}, where WEKA's has {value}"
            if _PRUNING.get(name) is given[name]:
                kind, what = "pruning", f"{wanted.short_name} prunes, but the port does no pruning"
            yield Proposal(name, Change(kind, what, f"Set {name}={shown!r}."), (Set(part.key(name), shown),))
    if isinstance(part.estimator, NamedEstimator) and (scheme.options, scheme.named) != (wanted.options, ()):
        kept = {name: value for name, value in parameters_of(part.estimator).items() if name in ("weka", "jars")}
        same = type(part.estimator)(wanted.short_name, wanted.options, **kept)
        own = str(scheme).partition(" ")[2]
        what = f"The port's {wanted.short_name} has the options {own!r}, where WEKA's has {wanted.options!r}"
        yield Proposal(LEARNER, Change("setting", what, "Give it WEKA's options."), (Set(part.path, same),), True)


def _settings(scheme: SchemeSpec) -> Settings:
    """Empty if one of the options is not known here."""
    algorithm = algorithm_named(scheme.name)
    try:
        return algorithm.settings_in(scheme) if algorithm else {}
    except UsageError:
        return {}


def stock_form(step: PipelineStep) -> Any:
    """A step as the stock class that it is or replaces, with those of its settings that this class takes."""
    if not step.like:
        return step.bare()
    module, _, name = step.like.rpartition(".")
    stock = getattr(import_module(module), name)()
    return stock.set_params(**{k: v for k, v in parameters_of(step.bare()).items() if k in parameters_of(stock)})


def _stock_learner(layout: PipelineLayout, step: PipelineStep) -> Iterator[Proposal]:
    """Classes are matched by name, since a written port holds its own copies of them."""
    wanted: dict[str, Any] = {}
    for form in (stock_form(step), step.bare()):
        wanted |= {part.name: part.estimator for part in with_inner_estimators(PipelinePart("", form))}
    reasons, is_matched = _reasons(step), False
    for part in with_inner_estimators(layout.learner):
        if part.name in wanted:
            is_matched = True
            yield from _settings_of(layout, part, wanted[part.name], reasons)
    learner = layout.learner
    if learner.name != step.class_name and not layout.searches:
        # A class of the equivalent's own may take frames, where the port's preparation gives arrays.
        right = step.bare() if is_matched else stock_form(step)
        name = type(right).__name__
        change = Change("learner", f"The port's learner is {learner.name}, but {name} is nearer to WEKA's", "Use that.")
        if is_matched and name == "PrunedTree":
            change = Change("pruning", "WEKA's tree is pruned in another way than the port's", f"Use {name}.")
        yield Proposal(LEARNER, change, (Set(learner.path, right),), is_matched)


def _reasons(step: PipelineStep) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for setting in step.settings:
        inner = getattr(setting.value, "learner", setting.value)
        reasons |= _reasons(inner) if isinstance(inner, PipelineStep) else {setting.name: setting.stands_for}
    return reasons


def _settings_of(layout: PipelineLayout, part: PipelinePart, right: Any, reasons: dict[str, str]) -> Iterator[Proposal]:
    given = parameters_of(part.estimator)
    for name, value in parameters_of(right).items():
        if name in _NO_SETTINGS or name not in given or type(given[name]).__name__ in _class_names(value):
            continue
        key, text = part.key(name), source_of(value, set())
        wanted = f"where WEKA's behaviour is {name}={text}" + (f" ({reasons[name]})" if name in reasons else "")
        if tuned := _without_tuning(layout, key, value):
            change = Change("setting", f"The port's search chooses {name}, {wanted}", f"Fix {name}={text}.")
            yield Proposal(key, change, tuned)
        elif not are_equal(given[name], value):
            what = f"{part.name} has {name}={source_of(given[name], set())}, {wanted}"
            yield Proposal(key, Change("setting", what, f"Set {name}={text}."), (Set(key, value),))


def _class_names(value: Any) -> list[str]:
    """An inner estimator that the port has too is compared setting by setting."""
    return [part.name for part in with_inner_estimators(PipelinePart("", value))] if hasattr(value, "fit") else []


def _without_tuning(layout: PipelineLayout, key: str, value: Any) -> tuple[Pin, ...]:
    """The edit that leaves a search only one value for a parameter. None, if no search tunes it."""
    for search in layout.searches:
        name = key.removeprefix(search.key("estimator__"))
        for attribute in GRIDS:
            grids = getattr(search.estimator, attribute, [])
            if any(name in grid for grid in ([grids] if isinstance(grids, dict) else grids)):
                return (Pin(search.path, attribute, name, value, not isinstance(grids, dict)),)
    return ()
