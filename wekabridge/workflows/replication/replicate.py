"""`replicate`."""

import math
import os
import shlex
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from wekabridge.data.reading import read_data, read_test_set
from wekabridge.errors import DataError
from wekabridge.evaluation.splits import Resampling
from wekabridge.files import FilePath, path_of
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.release import find_release
from wekabridge.output.reader import read_runs
from wekabridge.output.run import Run
from wekabridge.output.scoring import score_run
from wekabridge.workflows.predicting import Limits, Progress, part_of, silent
from wekabridge.workflows.replication.causes import causes
from wekabridge.workflows.replication.matching import Difference
from wekabridge.workflows.replication.rebuilding import Given, Plan
from wekabridge.workflows.replication.search import Attempt, Search, likely_releases

_ENOUGH_EVIDENCE = ("Mean absolute error", "Root mean squared error", "ROC Area")


@dataclass(frozen=True)
class Spread:
    """Accuracy over the seeds that were tried, beside the file's."""

    seeds: int
    lowest: float
    highest: float
    saved: float

    @property
    def is_within(self) -> bool:
        return self.lowest - 1e-6 <= self.saved <= self.highest + 1e-6


@dataclass(frozen=True, eq=False)
class Replication:
    run: Run = field(repr=False)
    verdict: Literal["replicated", "differs", "not-run"]
    weka_version: str | None = None
    seed: int | None = None
    """None if the test mode has none."""
    tries: int = 0
    differences: list[Difference] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    compared: list[str] = field(default_factory=list)
    inferred: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    spread: Spread | None = None
    command: str | None = None
    """The `compare` command that repeats the run."""
    plan: Plan | None = field(default=None, repr=False)


def replicate(
    output: FilePath,
    data: Any,
    *,
    test: Any = None,
    weka: FilePath | None = None,
    seed: int | None = None,
    scheme: str | None = None,
    folds: int | None = None,
    split: float | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Progress = silent,
    **reading: Any,
) -> list[Replication]:
    """Re-run each evaluation in a saved output with real WEKA, and say whether it holds.

    `scheme`, `folds` and `split` supply what the file lacks. `weka` and `seed` end the search for those.
    """
    runs, limits = read_runs(output, reading.get("encoding")), Limits(jobs, timeout)
    if runs[0].kind in ("curve", "experiment"):
        remedy = "`convert` it to a study file" if runs[0].kind == "experiment" else "give the run's result buffer"
        raise DataError(f"this is a saved {runs[0].kind}, not one run's output. To run it again, {remedy}.", output)
    if weka is not None:
        find_release(weka)
    train = read_data(data, **reading)
    held_out = None if test is None else read_test_set(test, train, **reading)
    given = Given(train, held_out, reading.get("class_name") is not None, scheme, folds, split)
    found = []
    for position, run in enumerate(runs):
        search = Search(run, given, limits, part_of(progress, position, len(runs)), seed)
        try:
            found.append(_judged(search, weka, _Sources(data, test, weka, reading)))
        except UnsafeScheme as refusal:
            raise refusal.at(output, run.setup.line) from None
    return found


@dataclass(frozen=True)
class _Sources:
    data: Any
    test: Any
    weka: FilePath | None
    reading: dict[str, Any]


def _judged(search: Search, weka: FilePath | None, sources: _Sources) -> Replication:
    run = search.run
    if not run.figures and run.counts is None and not run.listing:
        return Replication(run, "not-run", causes=["The file ends before this run's results."])
    releases, era = likely_releases(run)
    nearest = search.go(releases if weka is None else [weka])
    if nearest is None:
        return Replication(run, "not-run", causes=[_sentence(next(iter(search.obstacles.values())))])
    resampling = nearest.resampling
    inferred = [f"the layout is that of WEKA {era}"] * (era != "any release") + nearest.plan.inferred
    inferred += ["the split kept the rows' order"] * (resampling.order == "preserved")
    notes = (
        []
        if nearest.matches
        else [f"WEKA {name} was not tried: {_sentence(e)}" for name, e in search.obstacles.items()]
    )
    notes += [f"{option} was not used: the file says otherwise." for option in _unused(search.given, resampling)]
    notes += ["The file lacks part of this run, so only the rest was compared."] * run.partial
    if nearest.matches and not (nearest.models[0] or run.listing or any(map(run.has, _ENOUGH_EVIDENCE))):
        notes.append(
            "Only counts could be compared. Another seed or learner could match them by chance, so this is no proof."
        )
    return Replication(
        run,
        "replicated" if nearest.matches else "differs",
        nearest.plan.release.version,
        resampling.seed if resampling.is_random else None,
        len(search.attempts),
        nearest.figures + nearest.model,
        [] if nearest.matches else causes(search, nearest, era, weka is not None),
        _compared(run, nearest),
        inferred,
        notes,
        None if nearest.matches else _spread(search, nearest),
        _command(nearest, sources) if run.mode != "train-split" else None,
        replace(nearest.plan, resampling=resampling),
    )


def _unused(given: Given, resampling: Resampling) -> list[str]:
    method = resampling.method
    options = {
        "--folds": given.folds and (method, resampling.folds) != ("folds", given.folds),
        "--split": given.split and (method, resampling.percent) != ("split", given.split),
        "--test": given.test is not None and method != "test",
    }
    return [option for option, is_unused in options.items() if is_unused]


def _sentence(error: Exception) -> str:
    return str(error)[:1].upper() + str(error)[1:]


def _compared(run: Run, attempt: Attempt) -> list[str]:
    parts = {
        f"{len(run.figures)} figures": run.figures,
        "the confusion matrix": run.counts is not None,
        f"{len(attempt.predictions)} predictions": run.listing,
        f"{len(attempt.models[0])} lines of the model": attempt.models[0],
    }
    return [text for text, is_present in parts.items() if is_present]


def _spread(search: Search, nearest: Attempt) -> Spread | None:
    plans = [a.plan for a in search.attempts if a.resampling.is_random]
    most_tried = max(plans, key=lambda plan: (plans.count(plan), plan is nearest.plan), default=None)
    values = [a.accuracy for a in search.attempts if a.plan is most_tried and a.resampling.is_random]
    saved = score_run(search.run, None, is_cost_printed=False).pooled["accuracy"]
    return Spread(len(values), min(values), max(values), saved) if len(values) > 1 and not math.isnan(saved) else None


def _command(attempt: Attempt, sources: _Sources) -> str:
    plan, resampling = attempt.plan, attempt.resampling
    words = ["wekabridge", "compare", path_of(sources.data) or "DATA", "-m", f"weka:{plan.scheme}"]
    for name, value in sources.reading.items():
        if name != "class_name" and value:
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [f"--{name.replace('_', '-')}", *([] if item is True else [str(item)])]
    if sources.reading.get("class_name") or plan.data.class_name != plan.data.frame.columns[-1]:
        words += ["--class", plan.data.class_name]
    for text in plan.filters:
        words += ["--filter", text]
    words += {
        "folds": ["--folds", str(resampling.folds)],
        "split": ["--split", f"{resampling.percent:.10g}"],
        "test": ["--test", path_of(sources.test) or "TEST"],
        "train": ["--on-train"],
    }[resampling.method]
    words += ["--seed", str(resampling.seed)] * resampling.is_random
    words += ["--split-order", "preserved"] * (resampling.order == "preserved")
    return shlex.join([*words, "--weka", os.fspath(sources.weka or plan.release.version)])
