"""A `Comparison`, for the terminal and as JSON."""

from dataclasses import asdict
from typing import Any

from wekabridge.evaluation.measures import USUAL_MEASURE
from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.report.figures import figure, percent, title_of
from wekabridge.report.scores import scores_document, show_classes, show_scores
from wekabridge.report.terminal import say, show_table
from wekabridge.utils.rounding import fixed


def _ranks(comparison: Comparison, result: Result) -> dict[str, int | None]:
    return {str(name): int(rank) or None for name, rank in comparison.rankings.loc[result.name].fillna(0).items()}


def comparison_document(comparison: Comparison) -> dict[str, Any]:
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
                **scores_document(result.scores, comparison.task),
            }
            for result in comparison.results
        ],
        "remarks": [remark.text for remark in comparison.remarks],
    }


def heading(comparison: Comparison) -> str:
    classes = f"{len(comparison.labels)} classes of {comparison.class_name}"
    target = f"regression of {comparison.class_name}" if comparison.task == "regression" else classes
    return f"{comparison.rows} rows, {target}; {comparison.resampling}; WEKA {comparison.weka_version}"


def _spread(result: Result) -> str:
    assert result.scores is not None
    if result.task == "regression":
        values = result.scores.fold_mean("rmse"), result.scores.fold_std("rmse")
        return " ±".join(figure("rmse", value, result.weka_version) for value in values)
    mean, spread = result.scores.fold_mean("accuracy"), result.scores.fold_std("accuracy")
    return f"{fixed(round(100 * mean, 9), 1, 'shortest')} ±{fixed(100 * spread, 1):>4}"


def show_comparison(comparison: Comparison, *, details: bool = False) -> None:
    say(f"{comparison.relation[:60]}: {heading(comparison)}", style="bold")
    say()
    costed = comparison.cost_matrix is not None
    measures = ["correct", "accuracy", "kappa", *(["auc", "mcm", "average_cost"] if costed else ["mae", "auc"])]
    if comparison.task == "regression":
        measures = ["correlation", "mae", "rmse", "rae", "rrse"]
    has_folds = any(len(scores.by_fold["total"]) > 1 for _, scores in comparison.scored())
    titles = ["Learner", *(title_of(name).replace("Average", "Avg") for name in measures)]
    titles += ["Folds"] * has_folds + ["Ranks"]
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
        ranks = "/".join(str(rank or "?") for rank in _ranks(comparison, result).values())
        rows.append([name, *figures, *([_spread(result)] if has_folds else []), ranks])
    show_table(titles, rows)
    say()
    legend = f"Ranks: by {' / '.join(RANKED[name] for name in comparison.rankings)}."
    usual = RANKED[USUAL_MEASURE[comparison.task]]
    say(legend + (f" Folds: mean and standard deviation of {usual}." if has_folds else ""), style="dim")
    for footnote in footnotes:
        say(footnote)
    if len(comparison.agreement):
        shares = (f"{name} {percent(share)}" for name, share in comparison.agreement["agreement"].items())
        say(f"Rows with WEKA's label: {', '.join(shares)}.")
    for remark in comparison.remarks:
        say(remark.text)
    if details and comparison.task == "classification":
        for result, scores in comparison.scored():
            say(f"\n{result.name}", style="bold")
            others = ("mae", "rmse", "rae", "rrse", "auc_pessimistic", "auc_optimistic", "auc_macro", "auc_hand_till")
            say(
                ", ".join(
                    f"{title_of(name)} {figure(name, scores.pooled[name], result.weka_version)}" for name in others
                )
            )
            say()
            show_classes(scores, result.weka_version)


def show_result(result: Result) -> None:
    say(result.name, style="bold")
    if notes := _notes(result):
        say("It failed: " * bool(result.error) + notes)
    if result.leaks:
        say("Its attributes were selected with the test rows in view, which flatters it.")
    if result.scores:
        say()
        show_scores(result.scores, result.weka_version)


def _notes(result: Result) -> str:
    return "; ".join(part for part in (result.error, result.note) if part)


def show_caveats(comparison: Comparison) -> None:
    for remark in comparison.remarks:
        if remark.kind == "caveat":
            say(remark.text)
