"""`Replication`: the verdict on each run of one saved output."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from wekabridge.errors import DataError, WekabridgeError
from wekabridge.evaluation.measures import MEASURES, USUAL_MEASURE
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.predicting import Limits, Progress, part_of, silent
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import find_release
from wekabridge.legacy.output.consistency import find_inconsistencies
from wekabridge.legacy.output.figures import CORRECT, second_title
from wekabridge.legacy.output.reader import read_runs
from wekabridge.legacy.output.run import Key, Run
from wekabridge.legacy.output.run_claims import claim_of
from wekabridge.legacy.output.scoring import score_run
from wekabridge.replication.causes import causes
from wekabridge.replication.chance import ACCEPTED_RISK, is_beyond_chance
from wekabridge.replication.description_search import DescriptionSearch
from wekabridge.replication.experiment_search import ExperimentSearch
from wekabridge.replication.matching import Difference
from wekabridge.replication.plan import Given, Hints, Plan
from wekabridge.replication.readings import Sources
from wekabridge.replication.repeating import Recipe, compare_arguments, recipe_for, why_no_command
from wekabridge.replication.search import Attempt, Search, likely_releases
from wekabridge.utils.display import Plotted
from wekabridge.utils.files import FilePath
from wekabridge.utils.text import join_names

Verdict = Literal["replicated", "inconclusive", "differs", "not-run"]


@dataclass(frozen=True)
class Spread:
    """A measure over the seeds that were tried, beside the file's."""

    seeds: int
    lowest: float
    highest: float
    saved: float
    rounding: float = 0.0
    """How far the file's accuracy may be off, if it is known only as a percentage."""
    measure: str = "accuracy"

    @property
    def is_within(self) -> bool:
        return self.lowest - self.rounding - 1e-6 <= self.saved <= self.highest + self.rounding + 1e-6


@dataclass(frozen=True, eq=False)
class Replication(Plotted):
    run: Run = field(repr=False)
    verdict: Verdict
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
    repeat: dict[str, Any] | None = None
    """The arguments with which `compare` repeats the run. If there are none, a note says why."""
    plan: Plan | None = field(default=None, repr=False)
    recipe: Recipe | None = field(default=None, repr=False)
    distinct_tries: int = field(default=0, repr=False)
    """The tries that gave different results, each of which was a chance to match."""


def replicate_output(
    output: FilePath,
    data: Any,
    *,
    test: Any = None,
    weka: FilePath | None = None,
    jars: Jars = None,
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

    The arguments are those of the public `replicate`, for one output and its data.
    """
    runs, limits = read_runs(output, reading.get("encoding")), Limits(jobs, timeout)
    if runs[0].kind == "curve":
        raise DataError("this is a saved curve, not one run's output. To run it again, give its result buffer.", output)
    given = Given(Sources(data, test, reading), scheme, folds, split, weka, seed, jars=jars)
    given.sources.check(find_release(weka, jars))
    found = []
    # The same re-run, set beside one saved run after another, gets a new chance with each of them.
    earlier_tries: Counter[tuple[Any, ...]] = Counter()
    for position, run in enumerate(runs):
        hints = Hints(earlier_tries=earlier_tries[run.stated_setup])
        try:
            found.append(replicate_run(run, given, limits, hints, part_of(progress, position, len(runs))))
        except UnsafeScheme as refusal:
            raise refusal.at(output, run.setup.line) from None
        earlier_tries[run.stated_setup] += found[-1].distinct_tries
    return found


def replicate_run(
    run: Run, given: Given, limits: Limits, hints: Hints | None = None, progress: Progress = silent
) -> Replication:
    """Judge one run of `read_runs`, whatever its task. The arguments and the result can be pickled.

    A run that cannot be repeated is "not-run", with its cause. Only `UnsafeScheme` is raised. To pair a run with its
    data, use `run.setup.relation`, `.attributes`, `.attribute_count` and `.rows`, which every task fills where printed.
    """
    hints = hints or Hints()
    if run.partial:  # with few figures the number of tries decides the verdict, which must not depend on other files
        hints = Hints(earlier_tries=hints.earlier_tries)
    kind = ExperimentSearch if run.kind == "experiment" else Search if run.predicts else DescriptionSearch
    search = kind(run, given, limits, progress, hints.seeds)
    return replace(_judged(search, hints), distinct_tries=search.distinct_tries)


def _judged(search: Search, hints: Hints) -> Replication:
    run, weka, earlier_tries = search.run, search.given.weka, hints.earlier_tries
    if not search.has_results:
        return Replication(run, "not-run", causes=["The file ends before this run's results."])
    releases, era = likely_releases(run, hints.releases)
    nearest = search.go(releases if weka is None else [weka])
    if nearest is None:
        return Replication(run, "not-run", causes=[_sentence(_main_obstacle(search))])
    verdict: Verdict = "differs"
    if nearest.matches and not search.compared(nearest):
        return Replication(run, "not-run", causes=["The file has only costs, but not the matrix that gave them."])
    reasons, chance = [], search.chance(nearest)
    if not nearest.matches or run.inconsistencies or (nearest.agreement.within_costs and find_inconsistencies(run)):
        reasons = causes(search, nearest, era, weka is not None)
    elif is_beyond_chance(chance, earlier_tries + search.distinct_tries):
        verdict = "replicated"
    else:
        verdict, reasons = "inconclusive", [_by_chance(chance, search.distinct_tries, earlier_tries)]
    notes = _notes(search, nearest)
    if verdict == "replicated" and chance > ACCEPTED_RISK:
        notes.append("The first try matched, but so few figures could also match by chance, so this is no proof.")
    recipe = recipe_for(search, nearest)
    notes += [] if recipe or nearest.predictions is None else [why_no_command(search, nearest.plan)]
    resampling = nearest.resampling
    return Replication(
        run,
        verdict,
        nearest.plan.release.version,
        resampling.seed if resampling.is_random else None,
        len(search.attempts),
        nearest.figures + nearest.model,
        reasons,
        search.compared(nearest),
        _inferred(search, nearest, era),
        notes,
        None if nearest.matches else _spread(search, nearest),
        compare_arguments(recipe, search, nearest, weka) if recipe else None,
        replace(nearest.plan, resampling=resampling),
        recipe,
    )


def _main_obstacle(search: Search) -> WekabridgeError:
    """A release that got as far as the data says more than one that lacks the scheme or a filter."""
    errors = list(search.obstacles.values())
    return next((error for error in errors if isinstance(error, DataError)), errors[0])


def _by_chance(chance: float, tries: int, earlier_tries: int) -> str:
    earlier = f", after {earlier_tries} for earlier runs in the file that name no other set-up" if earlier_tries else ""
    return (
        f"Chance explains it: about 1 in {max(2, round(1 / chance))} runs with another seed or other options would "
        f"match so few figures, and it took {tries} {'try' if tries == 1 else 'tries'}{earlier}. "
        "Give the whole output, or this run alone with its `scheme` and `seed`."
    )


def _inferred(search: Search, nearest: Attempt, era: str) -> list[str]:
    resampling = nearest.resampling
    found = [f"the layout is that of WEKA {era}"] * (era != "any release") + nearest.plan.inferred
    if resampling.method == "folds" and search.are_folds_unknown:
        found.append(f"{resampling.folds} folds" + ", WEKA's default" * (resampling.folds == 10))
    if search.run.kind == "experiment" and resampling.method == "split":
        found.append(f"a {resampling.percent:g}% split, from the numbers of rows")
    return found + ["the split kept the rows' order"] * (resampling.order == "preserved")


def _notes(search: Search, nearest: Attempt) -> list[str]:
    run, agreement = search.run, nearest.agreement
    obstacles = {} if nearest.matches else search.obstacles
    notes = [f"WEKA {name} was not tried: {_sentence(error)}" for name, error in obstacles.items()]
    # The command line prints the training error beside the evaluation that the options are meant for.
    is_training_error = run.mode == "train" and not run.setup.relation
    unused = [] if is_training_error else _unused(search.given, nearest.resampling)
    notes += [f"{option} was not used: the file says otherwise." for option in unused]
    notes += [f"{change}." for change in nearest.plan.changes]
    notes += ["The file lacks part of this run, so only the rest was compared."] * run.partial
    if agreement.omitted and nearest.matches and not run.partial:
        notes.append(
            f"The file lacks {agreement.omitted} of the lines that WEKA prints, so only the rest was compared."
        )
    if run.kind == "experiment":
        notes.append("Timings, sizes, entropies and the figures of single classes were not compared.")
    lacking = "the costs as numbers" if run.task == "classification" else "the densities behind them"
    remarks: dict[str, list[Key]] = {
        "Equal at the printed precision, which is less than WEKA's": agreement.rounded,
        "Equal within the rounding of the printed cost matrix": agreement.within_costs,
        f"Not compared, since the file does not give {lacking}": agreement.unchecked,
    }
    return notes + [f"{text}: {join_names(map(run.name_of, keys), 4)}." for text, keys in remarks.items() if keys]


def _unused(given: Given, resampling: Resampling) -> list[str]:
    method = resampling.method
    options = {
        "`folds`": given.folds and (method, resampling.folds) != ("folds", given.folds),
        "`split`": given.split and (method, resampling.percent) != ("split", given.split),
        "`test`": given.sources.test is not None and method != "test",
    }
    return [option for option, is_unused in options.items() if is_unused]


def _sentence(error: Exception) -> str:
    return str(error)[:1].upper() + str(error)[1:]


def _spread(search: Search, nearest: Attempt) -> Spread | None:
    if nearest.predictions is None:
        return None
    measure = USUAL_MEASURE[nearest.predictions.task]
    alike = [a for a in search.attempts if a.resampling.is_random and a.resampling.folds == nearest.resampling.folds]
    plans = [attempt.plan for attempt in alike]
    most_tried = max(plans, key=lambda plan: (plans.count(plan), plan is nearest.plan), default=None)
    values = [MEASURES[measure](a.predictions) for a in alike if a.plan is most_tried and a.predictions]
    run, key = search.run, (second_title(CORRECT), None)
    pooled = score_run(run, None, is_cost_printed=False).pooled
    if len(values) < 2 or math.isnan(pooled[measure]):
        return None
    if measure == "rmse":
        key = "Root mean squared error", None
        rounding = claim_of(key, run.figures[key]).last_place / 2 if key in run.figures else 0.0
    else:
        is_counted = not math.isnan(pooled["correct"] + pooled["total"])
        rounding = 0.0 if is_counted else claim_of(key, run.figures[key]).last_place / 200
    return Spread(len(values), min(values), max(values), pooled[measure], rounding, measure)
