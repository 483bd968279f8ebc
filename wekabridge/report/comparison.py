"""A `Comparison` and each `Result` in it, as a document and as JSON."""

from dataclasses import asdict
from typing import Any

from wekabridge.evaluation.measures import USUAL_MEASURE
from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Table
from wekabridge.report.scores import classes_document, figure, percent, scores_document, scores_json, title_of
from wekabridge.utils.rounding import fixed

_DETAILS = ("mae", "rmse", "rae", "rrse", "auc_pessimistic", "auc_optimistic", "auc_macro", "auc_hand_till")


def _ranks(comparison: Comparison, result: Result) -> dict[str, int | None]:
    return {str(name): int(rank) or None for name, rank in comparison.rankings.loc[result.name].fillna(0).items()}


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "weka_version": comparison.weka_version,
        "relation": comparison.relation,
        "rows": comparison.rows,
        "class": comparison.class_name,
        "task": comparison.task,
        "labels": comparison.labels,
        "resampling": asdict(comparison.resampling),
        "cost_matrix": comparison.cost_matrix,
        "leaks": comparison.leaks,
        "results": [
            {
                **{
                    key: getattr(result, key)
                    for key in ("learner", "selection", "error", "note", "weka_version", "seconds")
                },
                "leaks": comparison.leaks or result.leaks,
                "vus": result.volume,
                "intervals": {name: asdict(interval) for name, interval in result.intervals.items()},
                "agreement": comparison.agreement["agreement"].get(result.name),
                "ranks": _ranks(comparison, result),
                **scores_json(result.scores, comparison.task),
            }
            for result in comparison.results
        ],
        "remarks": [remark.text for remark in comparison.remarks],
    }


def setting_text(comparison: Comparison) -> str:
    """Return the size of the data, the task, the resampling and the release in one line."""
    if comparison.task == "regression":
        target = f"regression of {comparison.class_name}"
    else:
        target = f"{len(comparison.labels)} classes of {comparison.class_name}"
    return f"{comparison.rows} rows, {target}; {comparison.resampling}; WEKA {comparison.weka_version}"


def comparison_heading(comparison: Comparison) -> Heading:
    return Heading(f"{comparison.relation[:60]}: {setting_text(comparison)}")


def _mean_and_deviation(result: Result) -> str:
    """Return the mean over the folds of the accuracy or the RMSE, with its standard deviation."""
    assert result.scores is not None
    if result.task == "regression":
        values = result.scores.fold_mean("rmse"), result.scores.fold_std("rmse")
        return " ±".join(figure("rmse", value, result.weka_version) for value in values)
    mean, spread = result.scores.fold_mean("accuracy"), result.scores.fold_std("accuracy")
    return f"{fixed(round(100 * mean, 9), 1, 'shortest')} ±{fixed(100 * spread, 1):>4}"


def comparison_document(comparison: Comparison, *, details: bool = False) -> Document:
    yield comparison_heading(comparison)
    yield BlankLine()
    yield from _results_table(comparison)
    if len(comparison.agreement):
        shares = (f"{name} {percent(share)}" for name, share in comparison.agreement["agreement"].items())
        yield Paragraph(f"Rows with WEKA's label: {', '.join(shares)}.")
    for remark in comparison.remarks:
        yield Paragraph(remark.text)
    if details and comparison.task == "classification":
        yield from _details(comparison)


def _results_table(comparison: Comparison) -> Document:
    """Yield the table with a row for each learner, then its legend and its footnotes."""
    measures = _shown_measures(comparison)
    has_folds = any(len(scores.by_fold["total"]) > 1 for _, scores in comparison.scored())
    titles = ["Learner", *(title_of(name).replace("Average", "Avg") for name in measures)]
    legend = f"Ranks: by {' / '.join(RANKED[name] for name in comparison.rankings)}."
    if has_folds:
        titles.append("Folds")
        legend += f" Folds: mean and standard deviation of {RANKED[USUAL_MEASURE[comparison.task]]}."
    titles.append("Ranks")
    rows = []
    footnotes: list[str] = []
    for result in comparison.results:
        name = result.name
        if notes := _notes(result):
            footnotes.append(f"[{len(footnotes) + 1}] {name}: {notes}")
            name += f" [{len(footnotes)}]"
        if result.error:
            rows.append([name, "failed", *[""] * (len(titles) - 2)])
            continue
        figures = [figure(measure, result.value(measure), result.weka_version) for measure in measures]
        if has_folds:
            figures.append(_mean_and_deviation(result))
        ranks = "/".join(str(rank or "?") for rank in _ranks(comparison, result).values())
        rows.append([name, *figures, ranks])
    yield Table(titles, rows)
    yield BlankLine()
    yield Paragraph(legend, "dim")
    yield from map(Paragraph, footnotes)


def _shown_measures(comparison: Comparison) -> list[str]:
    if comparison.task == "regression":
        return ["correlation", "mae", "rmse", "rae", "rrse"]
    if comparison.cost_matrix is None:
        return ["correct", "accuracy", "kappa", "mae", "auc"]
    return ["correct", "accuracy", "kappa", "auc", "mcm", "average_cost"]


def _details(comparison: Comparison) -> Document:
    for result, scores in comparison.scored():
        figures = (f"{title_of(name)} {figure(name, scores.pooled[name], result.weka_version)}" for name in _DETAILS)
        yield BlankLine()
        yield Heading(result.name)
        yield Paragraph(", ".join(figures))
        yield BlankLine()
        yield from classes_document(scores, result.weka_version)


def result_document(result: Result) -> Document:
    yield Heading(result.name)
    if notes := _notes(result):
        yield Paragraph(f"It failed: {notes}" if result.error else notes)
    if result.leaks:
        yield Paragraph("Its attributes were selected with the test rows in view, which flatters it.")
    if result.scores:
        yield BlankLine()
        yield from scores_document(result.scores, result.weka_version)


def _notes(result: Result) -> str:
    return "; ".join(part for part in (result.error, result.note) if part)


def caveats(comparison: Comparison) -> list[str]:
    return [remark.text for remark in comparison.remarks if remark.kind == "caveat"]
