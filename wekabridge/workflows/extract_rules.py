"""`rules`: the rules of a named tree, of the best of the five, or of a saved one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from wekabridge.data.costs import Costs
from wekabridge.data.reading import read_data
from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.measures import usable_measure
from wekabridge.evaluation.predictions import most_probable
from wekabridge.evaluation.scores import dense_ranks
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.cell import Group
from wekabridge.experiment.filters import filter_schemes
from wekabridge.experiment.fitted_trees import fitted_tree, grown_rules
from wekabridge.experiment.leaks import LEAK, identifier_notes
from wekabridge.experiment.predicting import Limits, Progress, check_learners, silent
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.results import Comparison
from wekabridge.experiment.runner import Runner
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import find_release
from wekabridge.learners.base import FoldPrediction, Job, Learner
from wekabridge.learners.lookup import find_learner, need_no_java, weka_trees
from wekabridge.models.model import Model
from wekabridge.models.trees.rule_set import RuleSet
from wekabridge.models.trees.simplified_rules import simplified
from wekabridge.utils.display import Plotted
from wekabridge.utils.files import FilePath
from wekabridge.workflows.load_model import load_model


@dataclass(frozen=True, eq=False)
class Extraction(Plotted):
    """What `extract_rules` found."""

    rules: RuleSet
    learner: str
    note: str = ""
    choice: Comparison | None = field(default=None, repr=False)
    """The five trees, if the best was chosen among them."""
    measure: str | None = None
    simplification: Comparison | None = field(default=None, repr=False)
    """The tree beside its rules, simplified inside each fold."""
    leaks: bool = False
    """Whether a filter used the classes of all rows, so that any score of these rules is too optimistic."""
    notes: tuple[str, ...] = ()


class SimplifiedRules(Learner):
    """A tree learner whose rules are simplified on each training set, and then predict in its place."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.name = "simplified rules"
        self.weka_version = learner.weka_version

    def run(self, job: Job) -> Iterator[FoldPrediction]:
        for position, split in enumerate(job.splits):
            fitted = fitted_tree(self.learner, job.data.take(split.train), job.data.take(split.test), job.timeout)
            probabilities = simplified(fitted.tree.to_rules(), fitted.train).distributions(fitted.test)
            yield FoldPrediction(position, most_probable(probabilities), probabilities)

    def identity(self) -> dict[str, Any]:
        return {"simplified": self.learner.identity()}


def extract_rules(
    data: Any = None,
    learner: Any = None,
    *,
    model: FilePath | None = None,
    simplify: bool = False,
    measure: str = "auc",
    filters: Sequence[str] = (),
    folds: int = 10,
    seed: int = 1,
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
) -> Extraction:
    """Return the rules of a tree or rule learner on all the data, by default of WEKA's best tree by `measure`.

    Parameters
    ----------
    data
        A path, a frame or a `Dataset`.
    learner
        The tree to grow, or a rule learner such as JRip.
    model
        A saved tree or rule list, in place of growing one.
    simplify
        Drop needless conditions, and cross-validate the rules beside the tree.
    measure
        The measure by which the best tree is chosen.
    filters
        WEKA filters for all rows before they are split, as in the Explorer's Preprocess panel.
    folds
        The number of cross-validation folds, by default 10.
    seed
        The seed of the folds or the split.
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
    Extraction
        With `rules`, which has `to_text`, `to_frame`, `to_records` and `predict`.

    Examples
    --------
    >>> from wekabridge import extract_rules
    >>> found = extract_rules("arff_samples/loans.arff", "weka:J48 -M 20")
    >>> "late" in found.rules.to_text()
    True
    """
    if model is not None:
        if learner is not None or simplify:
            raise UsageError(
                "`model` is a finished tree. To grow or simplify one in each fold, give DATA and -m alone."
            )
        if filters or cost is not None or ranks is not None or (reading and data is None):
            raise UsageError("`model` is a finished tree. Leave out the costs, the filters and the options for DATA.")
        training = None if data is None else read_data(data, **reading)
        return _saved_rules(load_model(model, data=training, weka=weka, jars=jars))
    if data is None:
        raise UsageError("Give DATA to grow a tree on, or a saved tree with `model`.")
    release, limits = find_release(weka, jars), Limits(jobs, timeout)
    resampling = Resampling("folds", folds, seed=seed) if learner is None or simplify else Resampling("train")
    named = [] if learner is None else [find_learner(learner, release)]
    problem = Problem.load(
        data,
        resampling,
        costs=Costs(cost, ranks, cost_scale, cost_factor),
        filters=filter_schemes(filters, release, natively=need_no_java(named)),
        reading=reading,
        allows_regression=learner is not None and not simplify,
    )
    measure = usable_measure(measure, has_costs=problem.cost is not None).name
    learners = named or weka_trees(problem.data, release)
    check_learners(problem, learners)
    runner = Runner(limits, progress=progress)
    chosen, choice, simplification = learners[0], None, None
    if learner is None:
        choice = runner.compare(Group(problem, learners, release.version))
        chosen = learners[_best_position(choice, measure)]
    rules = grown_rules(problem, chosen, simplify, timeout)
    if simplify:
        simplification = runner.compare(Group(problem, [chosen, SimplifiedRules(chosen)], release.version))
    return Extraction(
        rules,
        chosen.name,
        chosen.note,
        choice=choice,
        measure=None if choice is None else measure,
        simplification=simplification,
        leaks=problem.leaks,
        notes=(*_data_notes(problem), *_rule_notes(rules)),
    )


def _saved_rules(model: Model) -> Extraction:
    rules = model.to_rules()
    note = "read from print, so its thresholds are rounded" if rules.is_rounded else ""
    return Extraction(rules, rules.model.kind, note, notes=_rule_notes(rules))


def _data_notes(problem: Problem) -> list[str]:
    notes = [LEAK] if problem.leaks else []
    return [*notes, *problem.notes, *identifier_notes(problem.data)]


def _rule_notes(rules: RuleSet) -> tuple[str, ...]:
    notes = []
    if rules.whole is not None:
        notes.append("The rules are about the attributes as the model's own filters give them.")
    if any(c.share and c.operator != "missing" for rule in rules.rules for c in rule.conditions):
        notes.append("A row that lacks a tested value meets a rule in part, and the rest of it goes on to the next.")
    return tuple(notes)


def _best_position(comparison: Comparison, measure: str) -> int:
    """Return the position of the first result that is best by the measure."""
    direction = usable_measure(measure, has_costs=True).direction
    ranks = dense_ranks([result.value(measure) for result in comparison.results], direction)
    if 1 not in ranks:
        raise LearnerError(comparison.results[0].error or f"No tree has a defined {measure}. Choose another `measure`.")
    return ranks.index(1)


def saved_coefficients(model: FilePath, data: FilePath | None = None, **reading: Any) -> pd.DataFrame | None:
    """Return the frame of `Model.coefficients`, or None if the file holds another kind of model."""
    training = None if data is None else read_data(data, **reading)
    try:
        return load_model(model, data=training, engine="python").coefficients()
    except UsageError:
        return None
