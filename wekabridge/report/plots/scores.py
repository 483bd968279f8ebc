"""Plots of scored learners: one result, a comparison, a study and a saved output."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from wekabridge.errors import UsageError
from wekabridge.evaluation.measures import MEASURES, USUAL_MEASURE, usable_measure
from wekabridge.evaluation.predictions import Task
from wekabridge.evaluation.scores import Scores
from wekabridge.experiment.results import Comparison, Result
from wekabridge.experiment.study import Study
from wekabridge.report.plots import drawings
from wekabridge.report.plots.charts import draw_bars, draw_matrix, name_lines, set_title
from wekabridge.report.saved import rounding_release, run_heading
from wekabridge.report.scores import figure, title_of
from wekabridge.utils.text import join_names, quoted
from wekabridge.workflows.read import SavedResult


def _scale(measure: str) -> int:
    return 100 if MEASURES[measure].style == "percent" else 1


def _measure_bars(ax: Axes, values: Sequence[tuple[str, float, str | None]], measure: str) -> None:
    """Draw a bar for each name, value and WEKA release, which decides how the value is rounded."""
    bars = [(name, _scale(measure) * value) for name, value, _ in values]
    draw_bars(ax, bars, title_of(measure), texts=[figure(measure, value, version) for _, value, version in values])


def draw_confusion(ax: Axes, scores: Scores | None, title: str) -> None:
    if scores is None or scores.confusion is None:
        raise UsageError("This result has no confusion matrix to draw.")
    draw_matrix(ax, scores.confusion.counts, scores.confusion.labels, "True class", "Predicted class")
    set_title(ax, title)


def _roc_curves(ax: Axes, results: Sequence[Result]) -> None:
    ranked = [r for r in results if r.value("auc") >= 0]
    if not ranked:
        raise UsageError("ROC curves need a learner that gave probabilities, for test rows of two classes or more.")
    drawings.draw_roc_curves(ax, ranked)


def _predicted(ax: Axes, result: Result, class_name: str = "value") -> None:
    if result.task != "regression":
        raise UsageError('Predicted against true values are for regression. Use kind="confusion".')
    drawings.draw_predicted_against_true(ax, result, class_name)


RESULT = {
    "confusion": lambda ax, result: draw_confusion(ax, result.scores, result.name),
    "roc": lambda ax, result: _roc_curves(ax, [result]),
    "predicted": lambda ax, result: _predicted(ax, result),
}


def _measure_of(comparison: Comparison, name: str | None) -> str:
    return usable_measure(name, has_costs=comparison.cost_matrix is not None, task=comparison.task).name


def _chosen(comparison: Comparison, learner: str | None) -> Result:
    """Return the named learner's result, or else the best one."""
    names = [result.name for result, _ in comparison.scored()]
    if not names:
        raise UsageError("No learner finished, so there is nothing to draw.")
    if learner is not None and learner not in names:
        raise UsageError(f"There are no scores of {quoted(learner)}. Name one of {join_names(names)}.")
    return comparison[learner or comparison.winners().get(USUAL_MEASURE[comparison.task], names)[0]]


def _comparison_scores(ax: Axes, comparison: Comparison, measure: str | None = None) -> None:
    name = _measure_of(comparison, measure)
    _measure_bars(ax, [(result.name, result.value(name), result.weka_version) for result in comparison.results], name)
    set_title(ax, f"{comparison.name}, {comparison.resampling}")


def comparison_roc(ax: Axes, comparison: Comparison, learner: str | None = None) -> None:
    _roc_curves(ax, comparison.results if learner is None else [_chosen(comparison, learner)])


def _trade_off(ax: Axes, comparison: Comparison, measure: str = "auc") -> None:
    if comparison.task == "regression":
        raise UsageError('A trade-off is drawn against accuracy, which regression lacks. Use kind="scores".')
    drawings.draw_trade_off(ax, comparison, _measure_of(comparison, measure))


def _comparison_confusion(ax: Axes, comparison: Comparison, learner: str | None = None) -> None:
    result = _chosen(comparison, learner)
    draw_confusion(ax, result.scores, result.name)


def _comparison_predicted(ax: Axes, comparison: Comparison, learner: str | None = None) -> None:
    _predicted(ax, _chosen(comparison, learner), comparison.class_name)


COMPARISON = {
    "scores": _comparison_scores,
    "roc": comparison_roc,
    "trade-off": _trade_off,
    "confusion": _comparison_confusion,
    "predicted": _comparison_predicted,
}


def _study_scores(ax: Axes, study: Study, measure: str | None = None) -> None:
    """Draw a line for each learner, with a point for each data set and resampling of the first one's task."""
    first = study.comparisons[0]
    name = _measure_of(first, measure or study.measure)
    comparisons = [comparison for comparison in study.comparisons if comparison.task == first.task]
    learners = list(dict.fromkeys(result.name for comparison in comparisons for result in comparison.results))
    has_one_resampling = len({comparison.resampling for comparison in comparisons}) == 1
    handles = []
    for comparison in comparisons:
        values = [_scale(name) * result.value(name) for result in comparison.results]
        lines = [learners.index(result.name) for result in comparison.results]
        handles += ax.plot(values, lines, "o", alpha=0.8)
    name_lines(ax, learners)
    ax.set_xlabel(title_of(name))
    ax.grid(color="#eeeeee")
    set_title(ax, study.title)
    if len(comparisons) <= len(drawings.COLOURS):
        names = [each.name if has_one_resampling else f"{each.name}, {each.resampling}" for each in comparisons]
        drawings.legend_at_right(ax, handles, names, limit=44)


def _critical_difference(ax: Axes, study: Study) -> None:
    analysis = next((analysis for analysis in study.analyses if analysis.friedman), None)
    if analysis is None:
        raise UsageError('This study has too few learners or data sets for Friedman\'s test. Use kind="scores".')
    drawings.draw_critical_difference(ax, analysis)


STUDY = {"scores": _study_scores, "critical-difference": _critical_difference}


def _saved_confusion(ax: Axes, result: SavedResult) -> None:
    draw_confusion(ax, result.scores, run_heading(result.run))


def _only_confusion(ax: Axes, results: Sequence[SavedResult]) -> None:
    if len(results) != 1:
        raise UsageError(f"The file has {len(results)} runs. Plot one of them, as in results[0].plot().")
    _saved_confusion(ax, results[0])


def _saved_scores(ax: Axes, results: Sequence[SavedResult], measure: str | None = None) -> None:
    scored = [result for result in results if result.run.predicts]
    if not scored:
        raise UsageError("The file has no scores of a classifier to draw.")
    task: Task = "regression" if scored[0].task == "regression" else "classification"
    name = usable_measure(measure, has_costs=scored[0].cost_matrix is not None, task=task).name
    values = [(run_heading(r.run), r.scores.pooled.get(name, float("nan")), rounding_release(r.run)) for r in scored]
    _measure_bars(ax, values, name)


SAVED_RESULT = {"confusion": _saved_confusion, "scores": lambda ax, result: _saved_scores(ax, [result])}
SAVED_RESULTS = {"confusion": _only_confusion, "scores": _saved_scores}
