"""`read_output`: what WEKA wrote, scored and audited. No Java starts, and a text buffer needs no pandas."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge.data.costs import Costs
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.claims import Claim
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.measures import find_measure
from wekabridge.evaluation.predictions import Predictions
from wekabridge.evaluation.scores import Scores
from wekabridge.legacy.output.consistency import find_inconsistencies
from wekabridge.legacy.output.findings import Rows, tables
from wekabridge.legacy.output.printed_costs import is_visibly_rounded, printed_cost
from wekabridge.legacy.output.reader import read_runs
from wekabridge.legacy.output.run import Run, Task
from wekabridge.legacy.output.run_claims import claims
from wekabridge.legacy.output.scoring import score_run
from wekabridge.utils.display import Plotted
from wekabridge.utils.files import FilePath
from wekabridge.utils.text import join_names

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.experiment.analysis import Analysis


@dataclass(frozen=True, eq=False)
class SavedResult(Plotted):
    """One run in a file, of any task. A measure that the file cannot support is NaN."""

    run: Run = field(repr=False)
    scores: Scores = field(repr=False)
    cost_matrix: np.ndarray | None = field(repr=False)
    partial: bool
    """Whether the file lacks the end of this run. The figures that it has are still right."""
    inconsistencies: list[str]
    notes: list[str]

    @property
    def task(self) -> Task:
        return self.run.task

    @property
    def scheme(self) -> str | None:
        return self.run.setup.scheme

    @property
    def relation(self) -> str | None:
        return self.run.setup.relation

    @property
    def labels(self) -> tuple[str, ...] | None:
        return self.run.labels

    @property
    def claims(self) -> list[Claim]:
        """Each printed figure, with its precision and what the file says of how it was made."""
        return claims(self.run)

    @property
    def tables(self) -> dict[str, Rows]:
        """The rows of each table that a clusterer, an associator or an attribute selection printed."""
        return {} if self.run.predicts else tables(self.run)

    @property
    def rules(self) -> "pd.DataFrame | None":
        """One row for each association rule."""
        return self._frame("rules")

    @property
    def centroids(self) -> "pd.DataFrame | None":
        """One row for each cluster, with a column for each attribute."""
        return self._frame("centroids")

    @property
    def clusters(self) -> "pd.DataFrame | None":
        """The number of rows in each cluster, and the class that it was matched with."""
        return self._frame("clusters")

    @property
    def ranking(self) -> "pd.DataFrame | None":
        """The ranked or selected attributes, in the printed order."""
        return self._frame("ranking")

    def _frame(self, name: str) -> "pd.DataFrame | None":
        import pandas as pd

        rows = self.tables.get(name)
        return pd.DataFrame(rows) if rows else None


class SavedResults(Plotted, list[SavedResult]):
    """The runs of one file, in its order."""


def read_output(
    path: FilePath,
    *,
    cost: Any = None,
    ranks: Mapping[str, float] | str | None = None,
    cost_scale: float = DEFAULT_SCALE,
    cost_factor: float = DEFAULT_FACTOR,
    encoding: str | None = None,
) -> SavedResults:
    """Read every evaluation in a file that WEKA wrote, in the file's order.

    Parameters
    ----------
    path
        A saved result buffer, a prediction listing or another output of WEKA.
    cost
        A cost matrix with the true classes in its rows: an array, a WEKA cost file or a CSV file.
    ranks
        A rank for each class, from which the cost matrix is made.
    cost_scale
        The scale of the costs from `ranks`.
    cost_factor
        Their factor for predicting too high a rank.
    encoding
        Needed only if the file is not in UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    list of SavedResult
        Each with `task`, `scheme`, `labels`, `scores`, `partial` and `inconsistencies`. The frames `rules`,
        `centroids`, `clusters` and `ranking` are None unless the run printed them.

    Examples
    --------
    >>> from wekabridge import read_output
    >>> read_output("arff_samples/students-j48.txt")[0].labels
    ('excellent', 'very-good', 'good', 'fair', 'fail')
    """
    costs = Costs(cost, ranks, cost_scale, cost_factor)
    runs = read_runs(path, encoding)
    if (cost is not None or ranks is not None) and not any(run.labels for run in runs):
        raise DataError("has no confusion matrix or predictions to apply costs to. Leave out `cost` and `ranks`.", path)
    return SavedResults(_result(run, costs) for run in runs)


def _result(run: Run, costs: Costs) -> SavedResult:
    given = costs.matrix(run.labels) if run.labels else None
    cost = printed_cost(run) if given is None else given
    inconsistencies = find_inconsistencies(run)
    is_rounded = given is None and not inconsistencies and is_visibly_rounded(run)
    scores = score_run(run, None if is_rounded else cost, is_cost_printed=costs.cost is None and costs.ranks is None)
    notes, partial = [*run.notes, *_cost_notes(run, cost, scores, is_rounded)], run.partial
    if run.kind == "listing" and run.listing:
        fold_sizes = np.bincount(run.listing.predictions.fold)
        partial = bool(fold_sizes.max() - fold_sizes.min() > 1)  # WEKA's folds differ by one row at most
        notes += _listing_notes(run.listing.predictions, run.task)
    return SavedResult(run, scores, cost, partial, inconsistencies, notes)


def _cost_notes(run: Run, cost: np.ndarray | None, scores: Scores, is_rounded: bool) -> Iterator[str]:
    """Yield why a run with costs has no mean cost."""
    if is_rounded:
        yield "WEKA rounded the cost matrix for print, so there is no MCM. Give the exact one with `cost`."
    elif run.setup.cost and run.labels and cost is None:
        yield "Its cost matrix does not give a number for each pair of classes, so there is no MCM."
    if cost is not None and run.confusion and run.confusion.unclassified and np.isnan(scores.pooled["mcm"]):
        yield "The file does not give the true classes of the unclassified rows, so their cost is unknown."


def _listing_notes(listed: Predictions, task: Task) -> Iterator[str]:
    """Yield the limits of scores that come from a prediction listing."""
    yield f"These are the scores of the {len(listed)} rows listed. A listing does not say if there were more."
    if task == "regression":
        yield "They come from rounded numbers, and there is no RAE or RRSE without the training rows."
    elif listed.probabilities is None:
        yield "It lacks the probabilities of all classes, so there is no AUC or MAE."
    else:
        yield f"AUC and MAE come from its {len(listed.labels)} classes' rounded probabilities."


def analysis_of(results: Sequence[SavedResult], measure: str | None = None) -> "Analysis":
    """Return the significance tests of a study, made on an Experimenter's results."""
    from wekabridge.experiment.analysis import experiment_analysis

    usual = "rmse" if results[0].task == "regression" else "accuracy"
    name, saved = find_measure(measure or usual).name, results[0].run.by_fold
    if name not in saved and f"weka_{name}" not in saved:
        choices = [other for other in saved if other not in ("correct", "unclassified", "total")]
        raise UsageError(f"The file has no {name}. Use `measure` with one of {join_names(choices, 20)}.")
    return experiment_analysis([result.run for result in results], name if name in saved else f"weka_{name}")
