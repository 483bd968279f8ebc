"""`Result` and `Comparison`: scored learners on one data set, as plain values and as frames."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from wekabridge.errors import UsageError
from wekabridge.evaluation.confusion import never_predicted
from wekabridge.evaluation.curves import volume_under_surface
from wekabridge.evaluation.measures import MEASURES, measures_of
from wekabridge.evaluation.predictions import Predictions, Task, agreement
from wekabridge.evaluation.scores import Scores, dense_ranks, score
from wekabridge.evaluation.significance import Interval, cost_intervals
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.description import Description, described
from wekabridge.experiment.filters import unfiltered_name
from wekabridge.experiment.leaks import LEAK, identifier_notes
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Learner
from wekabridge.learners.lookup import counterpart
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.utils.display import Plotted
from wekabridge.utils.text import join_names, quoted

RANKED = {
    "accuracy": "accuracy",
    "auc": "AUC",
    "mcm": "cost (MCM)",
    "rmse": "RMSE",
    "mae": "MAE",
    "correlation": "correlation",
}
"""The measures that learners are ranked by, with their names in a sentence."""
_RANKED_FOR = {"classification": ("accuracy", "auc", "mcm"), "regression": ("rmse", "mae", "correlation")}


@dataclass(frozen=True, eq=False)
class Result(Plotted):
    """What became of one learner on one problem: its predictions and their scores, or the reason for none."""

    learner: str
    scores: Scores | None
    source: Predictions | Callable[[], Predictions] | None = field(repr=False)
    """The predictions, or a function that loads them. A study leaves them on disk, so that its memory stays flat."""
    error: str | None = None
    note: str = ""
    weka_version: str | None = None
    seconds: float = 0.0
    selection: str | None = None
    intervals: dict[str, Interval] = field(default_factory=dict)
    """The bootstrap interval of each cost measure."""
    volume: float | None = None
    """The volume under the ROC surface, if the classes have ranks."""
    versions: dict[str, str | None] = field(default_factory=dict, repr=False)
    stem: str | None = None
    """The name of its files in a results folder."""
    leaks: bool = False
    """Whether its attributes were selected with the test rows in view."""
    is_reused: bool = False
    """Whether its predictions came from the results folder."""
    task: Task = "classification"
    files: dict[str, str | None] = field(default_factory=dict, repr=False)
    """The user's files that the learner read, with their sums."""
    kept: dict[str, int] | None = field(default=None, repr=False)
    """The attributes that its selection kept, each with the number of splits in which it was kept."""
    selection_version: str | None = field(default=None, repr=False)
    """The WEKA release that ran its selection. None if no WEKA did."""

    @classmethod
    def of(cls, problem: Problem, learner: Learner, made: Predictions | None, **facts: Any) -> "Result":
        """Return a result that has no scores yet."""
        facts |= {"note": learner.note, "weka_version": learner.weka_version, "task": problem.data.task}
        return cls(learner.name, None, made, **facts)

    def scored(self, problem: Problem) -> "Result":
        made = self.predictions
        return replace(
            self,
            scores=score(made, problem.cost),
            intervals={} if problem.cost is None else cost_intervals(made, problem.cost),
            volume=None if problem.ranks is None else volume_under_surface(made, problem.ranks),
        )

    @property
    def name(self) -> str:
        return f"{self.learner} [{self.selection}]" if self.selection else self.learner

    @property
    def predictions(self) -> Predictions:
        if self.source is None:
            raise UsageError(f"{self.name} has no predictions: {self.error}")
        return self.source() if callable(self.source) else self.source

    def value(self, measure: str) -> float:
        return self.scores.pooled[measure] if self.scores and MEASURES[measure].applies_to(self.task) else math.nan


@dataclass(frozen=True)
class Remark:
    kind: Literal["caveat", "winners", "detail"]
    """A caveat holds for every figure of the comparison."""
    text: str


@dataclass(frozen=True, eq=False)
class BestRules:
    learner: str
    count: int
    widest: pd.DataFrame
    tree: TreeArrays


@dataclass(frozen=True, eq=False)
class Comparison(Plotted):
    """Learners on the same splits of one data set. Its frames are indexed by learner."""

    relation: str
    rows: int
    class_name: str
    labels: tuple[str, ...]
    resampling: Resampling
    cost_matrix: np.ndarray | None
    weka_version: str
    results: tuple[Result, ...]
    leaks: bool
    name: str
    data_sha256: str
    trained_rows: int
    """Summed over the splits."""
    notes: tuple[str, ...] = ()
    """What a reader should know of the data."""
    best_rules: BestRules | None = None
    description: Description | None = None

    @classmethod
    def of(cls, problem: Problem, weka_version: str, results: Sequence[Result]) -> "Comparison":
        data = problem.data
        return cls(
            relation=data.relation,
            rows=problem.train_rows,
            class_name=data.class_name,
            labels=data.labels,
            resampling=problem.resampling,
            cost_matrix=problem.cost,
            weka_version=weka_version,
            results=tuple(results),
            leaks=problem.leaks,
            name=problem.name or unfiltered_name(data.relation)[:60],
            data_sha256=problem.sha256,
            trained_rows=sum(len(split.train) for split in problem.splits),
            notes=(*problem.notes, *identifier_notes(data)),
            description=described(problem),
        )

    @property
    def task(self) -> Task:
        return "classification" if self.labels else "regression"

    @property
    def tested_share(self) -> float:
        """What the corrected t-test takes: the test rows' weight of known class, over the number of training rows."""
        return self.scored()[0][0].value("total") / self.trained_rows

    def __getitem__(self, name: str) -> Result:
        for result in self.results:
            if result.name == name:
                return result
        raise KeyError(f"There is no result {quoted(name)}. There are {join_names(r.name for r in self.results)}.")

    @property
    def failed(self) -> bool:
        return any(result.error for result in self.results)

    def scored(self) -> list[tuple[Result, Scores]]:
        return [(result, result.scores) for result in self.results if result.scores]

    def _by_learner(self, columns: dict[str, list]) -> pd.DataFrame:
        return pd.DataFrame(columns, index=pd.Index([result.name for result in self.results], name="learner"))

    @property
    def scores(self) -> pd.DataFrame:
        """Every measure, pooled over the folds."""
        measures = {name: [result.value(name) for result in self.results] for name in measures_of(self.task)}
        texts = {
            name: [getattr(result, name) for result in self.results]
            for name in ("volume", "weka_version", "selection", "note", "error")
        }
        return self._by_learner(measures | texts)

    def _stacked(self, make: Callable[[Result, Scores], pd.DataFrame]) -> pd.DataFrame:
        frames = {result.name: make(result, scores) for result, scores in self.scored()}
        return pd.concat(frames, names=["learner"]) if frames else pd.DataFrame()

    @property
    def per_class(self) -> pd.DataFrame:
        return self._stacked(lambda _, scores: pd.DataFrame(scores.per_class, pd.Index(self.labels, name="class")))

    @property
    def folds(self) -> pd.DataFrame:
        """Every measure on each split alone."""
        folds = self.resampling.folds if self.resampling.method == "folds" else 1
        index = pd.MultiIndex.from_product([range(self.resampling.repeats), range(folds)], names=["repeat", "fold"])
        return self._stacked(lambda _, scores: pd.DataFrame(scores.by_fold, index))

    @property
    def predictions(self) -> pd.DataFrame:
        return self._stacked(lambda result, _: prediction_frame(result.predictions).set_index("row"))

    @cached_property
    def rankings(self) -> pd.DataFrame:
        """Dense ranks by accuracy, by AUC and, if there are costs, by MCM; or by RMSE, MAE and correlation."""
        has_costs = self.cost_matrix is not None
        names = [name for name in _RANKED_FOR[self.task] if has_costs or not MEASURES[name].needs_costs]
        ranks = {name: dense_ranks([r.value(name) for r in self.results], MEASURES[name].direction) for name in names}
        return self._by_learner(ranks).astype("Int64")

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """For each counterpart of a WEKA learner, the share of test rows on which the two give the same label."""
        scored = {result.name: result for result, _ in self.scored()}
        pairs = [(name, weka) for name in scored if (weka := counterpart(name)) in scored]
        rows = [(name, weka, agreement(scored[name].predictions, scored[weka].predictions)) for name, weka in pairs]
        return pd.DataFrame(rows, columns=["learner", "reference", "agreement"]).set_index("learner")

    def winners(self) -> dict[str, list[str]]:
        best = {str(name): list(ranks.index[(ranks == 1).fillna(False)]) for name, ranks in self.rankings.items()}
        return {name: learners for name, learners in best.items() if learners}

    @cached_property
    def remarks(self) -> list[Remark]:
        """What a reader could overlook in the figures, the gravest first."""
        remarks = [Remark("caveat", text) for text in dict.fromkeys(self._caveats())]
        winners = self.winners()
        if winners and not set.intersection(*map(set, winners.values())):
            best = "; ".join(f"{join_names(learners, 3)} by {RANKED[name]}" for name, learners in winners.items())
            remarks.append(Remark("winners", f"The measures name different winners: {best}."))
        return remarks + [Remark("detail", text) for text in self._details()]

    def _caveats(self) -> Iterator[str]:
        if self.leaks:
            yield LEAK
        yield from self.notes
        yield from self._unclassified()
        if any(result.value("total") == 0 for result in self.results):
            yield "No test row has a known class, so there are predictions (see `out`) but no scores."
        if self.resampling.method == "train":
            yield "These learners were tested on their own training rows, which flatters them."

    def _unclassified(self) -> Iterator[str]:
        for result in self.results:
            if (count := result.value("unclassified")) > 0:
                rows = f"{count:g} of {result.value('total'):g} test rows"
                if self.task == "regression":
                    yield f"{result.name} predicted nothing for {rows}, which its errors leave out."
                else:
                    yield f"{result.name} left {rows} unclassified, which count as not correct."

    def _details(self) -> Iterator[str]:
        if any(abs(result.value("auc") - result.value("weka_auc")) > 1e-12 for result in self.results):
            yield "AUC leaves out rows of unknown class. WEKA counts them as negatives: that is weka_auc."
        missed = {r.name: never_predicted(scores.confusion) for r, scores in self.scored() if scores.confusion}
        together: dict[str, list[str]] = {}
        for label in self.labels:
            if learners := join_names((name for name, labels in missed.items() if label in labels), 10):
                together.setdefault(learners, []).append(label)
        for learners, labels in together.items():
            classes = f"class {quoted(labels[0])} is" if len(labels) == 1 else f"classes {join_names(labels, 5)} are"
            yield f"The {classes} never predicted by {learners}."


_PLAIN = ("row", "repeat", "fold", "weight")
_TARGETS = ("actual", "predicted")
_BY_LABEL = {"probabilities": "probability:", "priors": "prior:"}


def prediction_frame(predictions: Predictions, *, priors: bool = False) -> pd.DataFrame:
    """Return one row for each prediction. Stored predictions have these columns, so a change is one of their format."""
    labels = list(predictions.labels)
    columns = {name: getattr(predictions, name) for name in _PLAIN}
    if predictions.task == "regression":
        columns |= {name: getattr(predictions, name) for name in _TARGETS}
        if priors and predictions.priors is not None:
            columns["prior"] = predictions.priors[:, 0]
        return pd.DataFrame(columns)
    columns |= {name: pd.Categorical.from_codes(getattr(predictions, name), labels) for name in _TARGETS}
    for name, prefix in _BY_LABEL.items():
        values = getattr(predictions, name)
        if values is not None and (priors or name != "priors"):
            columns |= {prefix + label: values[:, position] for position, label in enumerate(labels)}
    return pd.DataFrame(columns)


def from_prediction_frame(frame: pd.DataFrame, labels: tuple[str, ...]) -> Predictions:
    arrays = {name: frame[name].to_numpy() for name in _PLAIN}
    if not labels:
        arrays |= {name: frame[name].to_numpy(dtype=float) for name in _TARGETS}
        return Predictions(labels, **arrays, priors=frame[["prior"]].to_numpy() if "prior" in frame else None)
    arrays |= {name: pd.Index(labels).get_indexer(frame[name].astype(object)) for name in _TARGETS}
    for name, prefix in _BY_LABEL.items():
        if prefix + labels[0] in frame:
            arrays[name] = np.ascontiguousarray(frame[[prefix + label for label in labels]].to_numpy())
    return Predictions(labels, **arrays)
