"""The changes to a port's learner that are worth a trial: each setting that is not WEKA's, or another class."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wekabridge.algorithms.equivalents.description import PipelineStep
from wekabridge.algorithms.registry import algorithm_named
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.crosschecks.causes import Change, pruning_change
from wekabridge.crosschecks.edits import FixInSearch, SetParameter, are_equal, source_of
from wekabridge.crosschecks.reference import (
    RELEASE_PARAMETERS,
    ReferencePipeline,
    as_stock_class,
    filters_and_learner,
    scheme_of,
)
from wekabridge.crosschecks.search import LEARNER, Proposal
from wekabridge.errors import UsageError
from wekabridge.estimators.pipelines import (
    GRIDS,
    PipelineLayout,
    PipelinePart,
    parameters_of,
    with_inner_estimators,
)
from wekabridge.estimators.weka import NamedEstimator

_IGNORED = ("random_state", "n_jobs", "verbose", "warm_start", "cache_size", "copy_X", "oob_score", "probability")
"""Parameters that are never proposed: the seed is a matter of chance, and the others decide no label."""
_PRUNING = {"unpruned": True, "use_prune": False, "no_pruning": True}
"""WEKA's options that turn pruning off, each with the value that does."""


def learner_proposals(layout: PipelineLayout, weka: ReferencePipeline) -> Iterator[Proposal]:
    if scheme := scheme_of(layout.learner.estimator):
        yield from _weka_options(layout.learner, scheme, weka)
    elif equivalent := weka.equivalent or weka.learner_equivalent:
        yield from _sklearn_learner(layout, equivalent.learner)


def _weka_options(part: PipelinePart, scheme: SchemeSpec, weka: ReferencePipeline) -> Iterator[Proposal]:
    """Yield changes to a port that runs the reference's own class: each option that differs, and then all at once."""
    wanted = weka.learner
    filters, _ = filters_and_learner(scheme)
    if wanted is None or filters or scheme.short_name.casefold() != wanted.short_name.casefold():
        return
    yield from _single_options(part, wanted.short_name, _settings(scheme), _settings(wanted))
    if isinstance(part.estimator, NamedEstimator) and (scheme.options, scheme.named) != (wanted.options, ()):
        release = {name: value for name, value in parameters_of(part.estimator).items() if name in RELEASE_PARAMETERS}
        replacement = type(part.estimator)(wanted.short_name, wanted.options, **release)
        options = str(scheme).partition(" ")[2]
        what = f"The port's {wanted.short_name} has the options {options!r}, where WEKA's has {wanted.options!r}"
        change = Change("setting", what, "Give it WEKA's options.")
        yield Proposal(LEARNER, change, (SetParameter(part.path, replacement),), is_last_resort=True)


def _single_options(part: PipelinePart, learner: str, given: Settings, wanted: Settings) -> Iterator[Proposal]:
    if not given:
        return
    for name, value in wanted.items():
        if given[name] == value or isinstance(value, tuple):
            continue
        if _PRUNING.get(name) is given[name]:
            change = pruning_change(learner)
        else:
            change = Change("setting", f"The port's {learner} has {name}={given[name]}, where WEKA's has {value}")
        argument = str(value) if isinstance(value, SchemeSpec) else value
        change = replace(change, remedy=f"Set {name}={argument!r}.")
        yield Proposal(name, change, (SetParameter(part.key(name), argument),))


def _settings(scheme: SchemeSpec) -> Settings:
    """Return a scheme's settings, or none if its class or one of its options is not known here."""
    algorithm = algorithm_named(scheme.name)
    try:
        return algorithm.settings_in(scheme) if algorithm else {}
    except UsageError:
        return {}


def _sklearn_learner(layout: PipelineLayout, step: PipelineStep) -> Iterator[Proposal]:
    """Yield changes towards the equivalent's learner: each setting that differs, and then its class.

    Classes are matched by name, since a written port holds its own copies of them.
    """
    wanted: dict[str, Any] = {}
    for form in (as_stock_class(step), step.bare()):
        wanted |= {part.name: part.estimator for part in with_inner_estimators(PipelinePart("", form))}
    reasons, is_matched = _reasons(step), False
    for part in with_inner_estimators(layout.learner):
        if part.name in wanted:
            is_matched = True
            yield from _settings_of(layout, part, wanted[part.name], reasons)
    learner = layout.learner
    if learner.name != step.class_name and not layout.searches:
        # A class of wekabridge's may need frames, where the port's preparation gives arrays.
        replacement = step.bare() if is_matched else as_stock_class(step)
        name = type(replacement).__name__
        change = Change("learner", f"The port's learner is {learner.name}, but {name} is nearer to WEKA's", "Use that.")
        if is_matched and name == "PrunedTree":
            change = Change("pruning", "WEKA's tree is pruned in another way than the port's", f"Use {name}.")
        yield Proposal(LEARNER, change, (SetParameter(learner.path, replacement),), is_last_resort=is_matched)


def _reasons(step: PipelineStep) -> dict[str, str]:
    """Return what each setting of a step stands for in WEKA, those of its inner estimators too."""
    reasons: dict[str, str] = {}
    for setting in step.settings:
        inner = getattr(setting.value, "learner", setting.value)
        if isinstance(inner, PipelineStep):
            reasons |= _reasons(inner)
        else:
            reasons[setting.name] = setting.stands_for
    return reasons


def _settings_of(
    layout: PipelineLayout, part: PipelinePart, equivalent: Any, reasons: dict[str, str]
) -> Iterator[Proposal]:
    """Yield a change for each parameter in which a part of the port differs from its equivalent."""
    given = parameters_of(part.estimator)
    for name, value in parameters_of(equivalent).items():
        if name in _IGNORED or name not in given:
            continue
        if type(given[name]).__name__ in _class_names(value):
            continue  # an inner estimator that the port has too is compared setting by setting
        key, text = part.key(name), source_of(value)
        wanted = f"where WEKA's behaviour is {name}={text}"
        if name in reasons:
            wanted += f" ({reasons[name]})"
        if fix := _without_tuning(layout, key, value):
            change = Change("setting", f"The port's search chooses {name}, {wanted}", f"Fix {name}={text}.")
            yield Proposal(key, change, (fix,))
        elif not are_equal(given[name], value):
            what = f"{part.name} has {name}={source_of(given[name])}, {wanted}"
            yield Proposal(key, Change("setting", what, f"Set {name}={text}."), (SetParameter(key, value),))


def _class_names(value: Any) -> list[str]:
    """Return the class names of an estimator and of those inside it, or none for a plain value."""
    return [part.name for part in with_inner_estimators(PipelinePart("", value))] if hasattr(value, "fit") else []


def _without_tuning(layout: PipelineLayout, key: str, value: Any) -> FixInSearch | None:
    """Return the edit that leaves a search only one value for a parameter, or None if no search tunes it."""
    for search in layout.searches:
        name = key.removeprefix(search.key("estimator__"))
        for attribute in GRIDS:
            grids = getattr(search.estimator, attribute, [])
            has_several = not isinstance(grids, dict)
            if any(name in grid for grid in (grids if has_several else [grids])):
                return FixInSearch(search.path, attribute, name, value, has_several)
    return None
