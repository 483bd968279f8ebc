"""`crosscheck`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.crosschecks.edits import edited
from wekabridge.crosschecks.explanation import Advice, Explainer, Explanation
from wekabridge.crosschecks.listing_seed import depends_on_seed, seed_of, with_seed
from wekabridge.crosschecks.own_score import OwnScore
from wekabridge.crosschecks.pair import Pair, probability_difference
from wekabridge.crosschecks.samplers import Move, move_of, port_sampler_of
from wekabridge.crosschecks.scoring import Averaging, port_splitter
from wekabridge.crosschecks.seed_variance import SeedVariance
from wekabridge.crosschecks.step import Step, causes_among
from wekabridge.crosschecks.target import Target, filter_role
from wekabridge.crosschecks.trials import changeable_port
from wekabridge.data.costs import Costs
from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.measures import usable_measure
from wekabridge.evaluation.predictions import Predictions, agreement, differing
from wekabridge.evaluation.significance import PairedTest, mcnemar_test
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.findings import paired_test
from wekabridge.experiment.predicting import Limits, Progress, check_learners, silent
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.results import Comparison, Result
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import Scheme, find_release
from wekabridge.learners.listed import ListedLearner
from wekabridge.learners.lookup import find_learner, need_numbers
from wekabridge.learners.user import UserLearner
from wekabridge.learners.weka import WekaLearner
from wekabridge.models.trees.first_difference import TreeDifference
from wekabridge.utils.display import Plotted
from wekabridge.utils.files import FilePath
from wekabridge.utils.options import join_options


@dataclass(frozen=True, eq=False)
class Crosscheck(Plotted):
    comparison: Comparison = field(repr=False)
    """The reference and the port, on the same splits."""
    agreement: float
    passed: bool
    probability_difference: float
    test: PairedTest
    measure: str
    steps: list[Step]
    """Those that changed anything, in order from WEKA's result to the port's."""
    seed_values: list[float]
    """WEKA's own result for ten seeds, which shows the noise. Empty if there is nothing to explain."""
    disagreements: pd.DataFrame = field(repr=False)
    parting: TreeDifference | None = None
    """Where the two trees first part, if both learners are trees. They are grown on all training rows."""
    listing_seed: int | None = None
    """The seed that made the reference listing, if it is not the one given. The port was then run with it too."""
    prediction_difference: float = math.nan
    """For regression, the largest difference between two predicted numbers."""
    floor: SeedVariance = field(default_factory=SeedVariance)
    """How far each of the two lies from itself with other seeds. Nothing within that is a cause."""
    changes: Advice | None = None
    """The changes to make to the port, as code, and the agreement that they were found to give."""
    replacement: Advice | None = None
    """Another estimator, such as the native learner, if that came closer still."""

    @property
    def causes(self) -> list[Step]:
        """The steps that account for some of the gap, largest first."""
        return causes_among(self.steps)


def crosscheck(
    data: Any,
    reference: Any,
    port: Any,
    *,
    min_agreement: float = 1.0,
    measure: str | None = None,
    port_cv: Any = None,
    port_average: str | None = None,
    port_sampler: Any = None,
    filters: Sequence[str] = (),
    folds: int | None = None,
    split: float | None = None,
    split_order: Any = "shuffled",
    test: Any = None,
    on_train: bool = False,
    seed: int = 1,
    repeats: int = 1,
    cost: Any = None,
    ranks: Mapping[str, float] | str | None = None,
    cost_scale: float = DEFAULT_SCALE,
    cost_factor: float = DEFAULT_FACTOR,
    weka: FilePath | None = None,
    jars: Jars = None,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Progress = silent,
    **reading: Any,
) -> Crosscheck:
    """Run a WEKA learner or a saved listing, and a port of it, on the same splits, and explain their gap in `measure`.

    The measure is by default accuracy, or RMSE for regression.
    `port_cv` is the `cv=` that the port's own script uses. `port_average` is "pooled" or "fold-mean" (the default
    with `port_cv`, as in `cross_val_score`), and "weighted" or "macro". The rest is as in `compare`.

    Parameters
    ----------
    data
        A path, a frame or a `Dataset`.
    reference
        A `weka:` learner or a saved prediction listing.
    port
        An estimator, or a learner's name.
    min_agreement
        The share of rows on which the two must agree to pass.
    measure
        The measure whose gap is explained.
    port_cv
        The splitter of the port's own script.
    port_average
        How that script averages its score.
    port_sampler
        The sampler that this script applies to all rows before it splits them, if it does.
    filters
        WEKA filters for all rows before they are split, as in the Explorer's Preprocess panel.
    folds
        The number of cross-validation folds, by default 10.
    split
        Train on this percentage of the rows, and test on the rest.
    split_order
        For `split`: "shuffled" as in the Explorer, "stratified" as in the Experimenter, or "preserved".
    test
        A separate test set.
    on_train
        Test on the training rows.
    seed
        The seed of the folds or the split.
    repeats
        How often to repeat the evaluation, with the following seeds.
    cost
        A cost matrix with the true classes in its rows: an array, a WEKA cost file or a CSV file.
    ranks
        A rank for each class, from which the cost matrix is made.
    cost_scale
        The scale of the costs from `ranks`.
    cost_factor
        Their factor for predicting too high a rank.
    weka
        The WEKA release, as a version or a jar.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    jobs
        The number of threads. By default one for each core, and fewer on large data.
    timeout
        Stop a learner that takes more seconds than this on a data set.
    progress
        Called with the name of the current step and the share of the work that is done.
    **reading
        Keywords of `read_data`, such as `class_name`.

    Returns
    -------
    Crosscheck
        With `agreement`, `passed`, `causes`, `steps`, `floor`, `changes` and `disagreements`.

    Examples
    --------
    >>> from wekabridge import crosscheck
    >>> crosscheck("arff_samples/loans.arff", "weka:J48", "weka:J48 -C 0.25", folds=2).passed
    True
    """
    if not 0 <= min_agreement <= 1:
        raise UsageError(f"`min_agreement` is a share from 0 to 1, such as 0.95, not {min_agreement:g}.")
    resampling = Resampling.choose(folds, split, test is not None, on_train, seed, repeats, split_order)
    release, costs = find_release(weka, jars), Costs(cost, ranks, cost_scale, cost_factor)
    first, second = find_learner(reference, release), find_learner(port, release)
    reading["prefers_numbers"] = need_numbers([first, second])
    schemes, sampler = filter_schemes(filters, release), None if port_sampler is None else port_sampler_of(port_sampler)

    def load(chosen: Sequence[Scheme]) -> Problem:
        return Problem.load(data, resampling, test=test, costs=costs, filters=chosen, reading=reading)

    problem = load(schemes)
    task = problem.data.task
    chosen = usable_measure(measure, has_costs=problem.cost is not None, task=task)
    averaging = Averaging.parse(port_average or ("pooled" if port_cv is None else "fold-mean"), chosen)
    splitter = None if port_cv is None else port_splitter(port_cv, task)
    if not isinstance(first, WekaLearner | ListedLearner):
        raise UsageError(f"The reference is a weka: learner or a listing, not {first.name}. Give the port last.")
    second.name += " (port)" * (second.name == first.name)
    pair = Pair(problem, first, second, chosen, Limits(jobs, timeout), progress)
    if isinstance(first, ListedLearner) and task == "classification" and depends_on_seed(problem):
        pair, ours, theirs = _on_the_listings_folds(pair, first)
        problem = pair.problem
    else:
        check_learners(problem, [first, second])
        ours = pair.predict(first, 0)
        pair, theirs = _on_the_rows_that_it_takes(pair, (lambda: load(())) if schemes else None)
    for learner, made in ((first, ours), (second, theirs)):
        if task == "classification" and made.probabilities is None and math.isnan(chosen(made, problem.cost)):
            raise UsageError(
                f"{learner.name} gives no probabilities, so it has no {chosen.name}. Choose another `measure`."
            )
    outer = [SchemeSpec(scheme.class_name, join_options(scheme.options)) for scheme in schemes]
    target = Target.of(first, pair.port_problem.data.header, outer if pair.unfiltered else ())
    move = move_of(
        changeable_port(second, pair.port_problem),
        target,
        [inner for inner in outer if filter_role(inner.name) == "resampling"],
        sampler,
        lambda: load([s for s in schemes if filter_role(s.class_name) != "resampling"]).resampled(problem.resampling),
    )
    found = _explanation(pair, target, ours, theirs, move, splitter, averaging)
    results = [Result.of(problem, x, made).scored(problem) for x, made in ((first, ours), (second, theirs))]
    share, comparison = agreement(ours, theirs), Comparison.of(problem, release.version, results)
    return Crosscheck(
        comparison,
        share,
        share >= min_agreement,
        probability_difference(ours, theirs),
        _test(comparison, chosen.name),
        chosen.name,
        found.steps,
        pair.seed_values() if found.steps else [],
        _disagreements(problem, ours, theirs),
        pair.parting() if share < 1 and task == "classification" and not pair.unfiltered else None,
        None if problem.resampling.seed == seed else problem.resampling.seed,
        float(np.fmax.reduce(np.abs(ours.predicted - theirs.predicted))) if task == "regression" else math.nan,
        found.floor,
        found.changes,
        found.replacement,
    )


def _on_the_rows_that_it_takes(pair: Pair, unfiltered: Callable[[], Problem] | None) -> tuple[Pair, Predictions]:
    """A port that does the work of WEKA's filters itself may fail on filtered rows. Then it gets them as they were."""
    try:
        return pair, pair.predict(pair.port, 1)
    except LearnerError:
        plain = unfiltered and unfiltered()
        if plain is None or not plain.data.y.equals(pair.problem.data.y):
            raise
    return replace(pair, unfiltered=plain), pair.predict(pair.port, 1, plain)


def _explanation(
    pair: Pair,
    target: Target,
    ours: Predictions,
    theirs: Predictions,
    move: Move | None,
    splitter: Any,
    averaging: Averaging,
) -> Explanation:
    """First the predictions on WEKA's rows and folds, with any sampler where WEKA has it, and then the scoring."""
    model = changeable_port(pair.port, pair.port_problem)
    if move and move.edits:
        model = edited(model, move.edits)
        theirs = pair.predict(UserLearner(pair.port.name, model), 1)
    found = Explainer(pair, target, model, ours, theirs).explanation()
    score = OwnScore(pair, pair.value(ours), pair.value(theirs))
    score.follow(theirs, move, splitter, averaging)
    code = [found.changes.code] if found.changes else []
    if move and (score.steps[0].remedy or (code and move.edits)):  # the other changes were made after this one
        code.insert(0, move.code)
    code += score.code
    share = found.changes.agreement if found.changes else agreement(ours, theirs)
    return replace(found, steps=found.steps + score.steps, changes=Advice("\n".join(code), share) if code else None)


def _test(comparison: Comparison, measure: str) -> PairedTest:
    reference, port = comparison.results
    if found := paired_test(comparison, measure, reference, port):
        return found
    if comparison.task == "regression":
        return PairedTest("no test on a single split", port.value(measure) - reference.value(measure), math.nan)
    return mcnemar_test(reference.predictions, port.predictions)


def _on_the_listings_folds(pair: Pair, listing: ListedLearner) -> tuple[Pair, Predictions, Predictions]:
    """The pair with the seed that made the listing, as far as that can be told, and the predictions of both."""
    check_learners(pair.problem, [pair.port])
    theirs = pair.predict(pair.port, 0)
    seed = seed_of(listing, pair.problem, theirs)
    if seed is None:
        pair = replace(pair, are_folds_certain=False)
    elif seed != pair.problem.resampling.seed:
        pair = replace(pair, problem=with_seed(pair.problem, seed))
        theirs = pair.predict(pair.port, 1)
    return pair, pair.predict(listing, 1), theirs


def _disagreements(problem: Problem, ours: Predictions, theirs: Predictions) -> pd.DataFrame:
    """The rows, numbered from 0, that get different predictions, with their attribute values."""
    entries = np.flatnonzero(differing(ours, theirs))
    columns = {"actual": ours.actual, "reference": ours.predicted, "port": theirs.predicted}
    found = pd.DataFrame({name: column[entries] for name, column in columns.items()})
    if ours.task == "classification":
        found = pd.DataFrame({name: pd.Categorical.from_codes(found[name], list(ours.labels)) for name in found})
    values = problem.data.X.iloc[ours.row[entries] + (problem.train_rows if problem.test_rows else 0)]
    joined = pd.concat([found, values.reset_index(drop=True)], axis=1)
    return joined.set_index(pd.Index(ours.row[entries], name="row")).sort_index(kind="stable")
