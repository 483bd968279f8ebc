"""Turning saved output, an experiment, a Knowledge Flow layout or a script into a study file."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import tomli_w

from wekabridge.algorithms.registry import algorithm_named
from wekabridge.algorithms.twin_parts import twin_parts
from wekabridge.data.reading import read_data
from wekabridge.data.writing import write_arff
from wekabridge.errors import DataError, UsageError, listed
from wekabridge.experiment.filters import unfiltered_name
from wekabridge.experiment.problem import check_class
from wekabridge.files import (
    JAVA_OBJECT,
    FilePath,
    check_not_an_input,
    check_replaceable,
    located,
    read_bytes,
    read_text,
    write_text,
)
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import BUNDLED_VERSION, Release, find_release
from wekabridge.learners.lookup import TREES
from wekabridge.legacy.output.experiment_setup import is_setup
from wekabridge.legacy.output.printed_costs import is_visibly_rounded, printed_cost
from wekabridge.legacy.output.reader import read_runs
from wekabridge.legacy.output.run import Run
from wekabridge.legacy.scripts.reader import is_script
from wekabridge.legacy.setups.experiment import is_binary_setup, read_binary_setup, read_setup
from wekabridge.legacy.setups.layout import is_layout, read_layout
from wekabridge.options import join_options
from wekabridge.workflows.replication.relation import pending_filters
from wekabridge.workflows.replication.replicate import replicate_output
from wekabridge.workflows.replication.saved_scheme import accepted
from wekabridge.workflows.replication.search import likely_releases
from wekabridge.workflows.studies.draft import Draft
from wekabridge.workflows.studies.experimenter_splits import inferred_resampling
from wekabridge.workflows.studies.from_experiment import from_experiment
from wekabridge.workflows.studies.from_flow import from_flow
from wekabridge.workflows.studies.from_script import from_script
from wekabridge.workflows.studies.study_file import VERSION


def convert_to_study(
    source: FilePath,
    target: FilePath,
    *,
    data: Sequence[FilePath] = (),
    test: FilePath | None = None,
    scheme: str | None = None,
    folds: int | None = None,
    split: float | None = None,
    weka: FilePath | None = None,
    jars: Jars = None,
    native: bool = False,
    overwrite: bool = False,
    **reading: Any,
) -> Draft:
    """With `data`, a buffer is replicated first, so that the study gets its seed, release and class."""
    check_replaceable(target, overwrite)
    with located(source):
        content = read_bytes(source)
        is_binary, encoding = content.startswith(JAVA_OBJECT), reading.get("encoding")
        text = "" if is_binary else read_text(source, encoding)
        if is_binary_setup(content) or is_setup(text):
            setup = read_binary_setup(content) if is_binary else read_setup(text)
            draft = from_experiment(setup, Path(source).parent, data, weka)
        elif is_layout(content):
            draft = from_flow(read_layout(content if is_binary else text), source, target, data, weka, jars)
        elif is_script(text):
            draft = from_script(source, target, data, weka, jars, encoding)
        elif (runs := read_runs(source, encoding))[0].kind == "experiment":
            draft = _from_results(runs, data, reading)
        else:
            supplied = {"scheme": scheme, "folds": folds, "split": split, "weka": weka, "jars": jars}
            draft, scheme, folds, split = _from_buffer(runs, source, data, test, reading, supplied), None, None, None
        if (scheme, folds, split) != (None, None, None):
            raise DataError("names its own schemes and resampling. Leave out `scheme`, `folds` and `split`.")
        if test and not any("test" in entry for entry in draft.data):
            raise DataError("has no run on a separate test set. Leave out `test`.")
        release = find_release(weka or draft.weka or BUNDLED_VERSION, jars)
        learners = [f"weka:{_checked(scheme, release, draft.notes)}" for scheme in dict.fromkeys(draft.schemes)]
    if native:
        learners = [name for learner in learners for name in (learner, *_twin(learner, draft.notes))]
    for path in draft.prepared:
        check_replaceable(path, overwrite)
        check_not_an_input(path, source, *data)
    for path, rows in draft.prepared.items():
        write_arff(rows, path, overwrite=overwrite)
    own = {"class" if key == "class_name" else key: value for key, value in reading.items()}
    tables = [
        own | entry | {k: _relative(entry[k], target) for k in entry if isinstance(entry[k], Path)}
        for entry in draft.data
    ]
    document = {
        "version": VERSION,
        "weka": release.version if release.is_known else str(release.name),
        "learners": learners,
    }
    if release.own:
        sources = map(Path, release.own_sources)
        document["jars"] = [_path_from(target, path) if path.exists() else str(path) for path in sources]
    document["data"] = [table["path"] for table in tables] if all(len(table) == 1 for table in tables) else tables
    resamplings = [keys for position, keys in enumerate(draft.resamplings) if keys not in draft.resamplings[:position]]
    document |= {"resampling": resamplings if len(resamplings) > 1 else resamplings[0]} if resamplings else {}
    write_text(target, tomli_w.dumps(document), overwrite=overwrite)
    if lacking := [entry["path"].name for entry in draft.data if not os.path.isfile(entry["path"])]:
        draft.notes.append(f"Put {listed(lacking)} beside the study file, or give `data`.")
    draft.schemes, draft.notes = learners, list(dict.fromkeys(draft.notes))
    return draft


def _checked(scheme: str, release: Release, notes: list[str]) -> str:
    """A study file is trusted when it runs, so what goes into one from a saved file is checked here."""
    learner = accepted(scheme, release)
    built = learner.runnable.scheme
    name, short, options = built.class_name, built.short_name, built.options
    notes += [f"{short}: {change}." for change in (*learner.omissions, *built.notes)]
    return join_options(
        [short if short in TREES or sum(c.endswith(f".{short}") for c in release.class_names) == 1 else name, *options]
    )


def _twin(learner: str, notes: list[str]) -> list[str]:
    name, _, options = learner.removeprefix("weka:").partition(" ")
    algorithm = algorithm_named(name)
    if algorithm is None or algorithm.fit is None:
        return []
    try:
        list(twin_parts(algorithm, algorithm.settings(options)))
    except UsageError as error:
        notes.append(str(error))
        return []
    return [learner.replace("weka:", "native:", 1)]


def _relative(path: Path, target: FilePath) -> str:
    return _path_from(target, path) if os.path.isfile(path) else path.name


def _path_from(target: FilePath, path: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), Path(target).resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return str(path.resolve())


def _named_after(relation: str | None) -> Path:
    return Path(PureWindowsPath(unfiltered_name(relation or "data")[:100] + ".arff").name)


def _from_results(runs: list[Run], data: Sequence[FilePath], reading: dict[str, Any]) -> Draft:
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


def _from_buffer(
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
