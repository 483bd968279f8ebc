"""A study from saved output: a result buffer, or the Experimenter's results."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from wekabridge.data.reading import read_data
from wekabridge.errors import DataError, UsageError
from wekabridge.experiment.filters import unfiltered_name
from wekabridge.experiment.problem import check_class
from wekabridge.jvm.release import find_release
from wekabridge.legacy.output.printed_costs import is_visibly_rounded, printed_cost
from wekabridge.legacy.output.run import Run
from wekabridge.replication.relation import pending_filters
from wekabridge.replication.replicate import replicate_output
from wekabridge.replication.search import likely_releases
from wekabridge.studies.draft import Draft
from wekabridge.studies.experimenter_splits import inferred_resampling
from wekabridge.utils.files import (
    FilePath,
    located,
)


def _named_after(relation: str | None) -> Path:
    return Path(PureWindowsPath(unfiltered_name(relation or "data")[:100] + ".arff").name)


def from_results(runs: list[Run], data: Sequence[FilePath], reading: dict[str, Any]) -> Draft:
    relations = list(dict.fromkeys(run.setup.relation or "" for run in runs))
    paths = list(map(Path, data)) or list(map(_named_after, relations))
    found = {}
    for path in (path for path in paths if path.is_file() and not runs[0].setup.folds):
        rows = read_data(path, **reading)
        with located(path):
            check_class(rows)
        found[relations[0] if len(relations) == len(paths) == 1 else rows.relation] = rows
    keys, notes = inferred_resampling(runs, found)
    notes.append("The file does not name its WEKA release. Set weka if you know it.")
    notes += ["Some data had been filtered. Give the filtered files."] * any("-weka.filters" in r for r in relations)
    return Draft([run.setup.scheme or "" for run in runs], [{"path": path} for path in paths], [keys], notes=notes)


def _release_with_filters(run: Run) -> tuple[str, list[str]]:
    """The likeliest release that has the filters of the run's Relation line, and those filters."""
    errors = []
    for version in likely_releases(run)[0]:
        try:
            return version, pending_filters(run.setup.relation or "", "", find_release(version))
        except UsageError as error:
            errors.append(error)
    raise errors[0]


def _cost(run: Run, notes: list[str]) -> list[list[float]]:
    cost = printed_cost(run)
    if cost is None and run.setup.cost:
        notes.append("Its cost matrix has expressions, which a study cannot use, so it was left out.")
    if is_visibly_rounded(run):
        notes.append("WEKA rounded the cost matrix for print. Put the exact costs in the study file.")
    return [] if cost is None else cost.tolist()


def _completed(runs: list[Run], supplied: dict[str, Any], *, has_data: bool) -> list[Run]:
    """Fill in what the command line does not print. Its error on the training data counts only if it stands alone."""
    held_out = [run for run in runs if run.setup.scheme or run.mode not in ("train", "train-split")]
    for run in runs:
        setup, own = run.setup, (supplied["scheme"] or "").removeprefix("weka:")
        scheme = own if len(own.split()) > 1 else f"{own} {setup.options or ''}".strip() if own else setup.scheme
        folds, percent = setup.folds or supplied["folds"], setup.percent or supplied["split"]
        if scheme and run.mode == "split" and not percent and not has_data:
            raise DataError("does not name its percentage split. Give `split` or `data`.")
        run.setup = replace(setup, scheme=scheme, folds=folds, percent=percent)
    return held_out or runs


def from_buffer(
    runs: list[Run],
    source: FilePath,
    data: Sequence[FilePath],
    test: FilePath | None,
    reading: dict[str, Any],
    supplied: dict[str, Any],
) -> Draft:
    runs = _completed(runs, supplied, has_data=bool(data))
    if not any(run.predicts for run in runs):
        raise DataError(f"is {runs[0].task} output, but a study compares predictions. Give it to `replicate`.")
    named = [run for run in runs if run.predicts and run.setup.scheme and run.mode]
    if not named:
        raise DataError("does not name its scheme and test mode. Give the scheme, as in `scheme` J48.")
    if len({run.setup.relation for run in named}) > 1 or len(data) > 1:
        raise DataError("has runs on several data sets. Save each one's runs as a file of their own.")
    setup, held_out = named[0].setup, [run for run in named if run.mode == "test"]
    entry: dict[str, Any] = {"path": Path(data[0]) if data else _named_after(setup.relation)}
    draft = Draft([run.setup.scheme or "" for run in named], [entry], [], likely_releases(named[0])[0][0])
    found = (
        [done for done in replicate_output(source, data[0], test=test, **supplied, **reading) if done.plan]
        if data
        else []
    )
    found = [done for done in found if (done.run.line, done.run.mode) in {(run.line, run.mode) for run in named}]
    plans = [done.plan for done in found if done.plan]
    settings: dict[str, Any] = {
        "classes": {plan.data.class_name for plan in plans} or {run.labels for run in named if run.labels},
        "WEKA releases": {plan.release.version for plan in plans} or {run.is_legacy for run in named},
        "cost matrices": {str(run.setup.cost) for run in named},
    }
    for what, values in settings.items():
        if len(values) > 1:
            raise DataError(f"has runs with different {what}, but a study has one. Save those runs as separate files.")
    plan = plans[0] if plans else None
    if plan:
        draft.weka = plan.release.version
        entry |= {"class": plan.data.class_name} if plan.data.class_name != plan.data.frame.columns[-1] else {}
    if not found or any(done.verdict != "replicated" for done in found):
        cause = (
            "It does not replicate on this data (see `replicate`)" if data else "Without `data` it was not replicated"
        )
        draft.notes.append(f"{cause}, so the seed, the release and the class are guesses.")
        draft.notes += ["So are the 10 folds."] * any(run.mode == "folds" and not run.setup.folds for run in named)
    if recipe := found[0].recipe if found else None:
        filters = recipe.filters
        entry |= {"like_weka": True} if recipe.reading.get("like_weka") else {}
    elif plan:
        filters = plan.filters
        draft.notes.append("The study will not give the saved numbers. `replicate` says why no command repeats them.")
    else:
        draft.weka, filters = _release_with_filters(named[0])
    entry |= {key: value for key, value in (("filters", filters), ("cost", _cost(named[0], draft.notes))) if value}
    how = {done.run.line: done.plan.resampling for done in found if done.plan}
    for run in named:
        used = how.get(run.line)
        keys: dict[str, Any] = {
            "folds": {"folds": run.setup.folds or (used.folds if used else 10)},
            "split": {"split": run.setup.percent or (used.percent if used else 66)},
            "train": {"on_train": True},
        }
        if run.mode in keys:
            extra = {} if run.mode == "train" else {"seed": used.seed if used else 1}
            draft.resamplings.append(
                keys[run.mode] | ({"split_order": "preserved"} if used and not used.is_random and extra else extra)
            )
    if held_out:
        draft.data = [entry] * bool(draft.resamplings) + [entry | {"test": Path(test or "test.arff")}]
        draft.notes += [] if test else ["Name the test set with `test`, or in the study file."]
    return draft
