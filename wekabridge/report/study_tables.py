"""A study's tables, which the terminal, the HTML report and the files beside it all show."""

import math

from wekabridge.evaluation.measures import USUAL_MEASURE
from wekabridge.evaluation.significance import LEVEL
from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.description import AttributeSummary
from wekabridge.experiment.results import RANKED, Comparison, Result
from wekabridge.experiment.study import Study
from wekabridge.report.document import Table
from wekabridge.report.scores import figure, percent, title_of
from wekabridge.utils.rounding import fixed, trimmed
from wekabridge.utils.text import counted, join_names, join_with_and

MARKS = {"win": " v", "loss": " *"}
MAX_MATRIX_CLASSES = 40
_MAX_CLASS_COLUMNS = 10


def _cost_interval(result: Result) -> str:
    interval = result.intervals.get("mcm")
    return f"{fixed(interval.low, 2)} to {fixed(interval.high, 2)}" if interval else "?"


def _caption(comparison: Comparison, subject: str = "") -> str:
    """Return a caption that names the data and the splits and says if they leak, since a table may be read alone."""
    leak = " A filter saw or copied the test rows, which leaks." if comparison.leaks else ""
    return f"{subject} {comparison.name}: {comparison.resampling}; WEKA {comparison.weka_version}.{leak}".lstrip()


def in_rank_order(comparison: Comparison) -> list[Result]:
    """Return the results by cost if there are costs, and otherwise by accuracy or RMSE. Unranked ones come last."""
    ranks = comparison.rankings
    places = ranks["mcm" if "mcm" in ranks else ranks.columns[0]].fillna(len(ranks) + 1).to_dict()
    return sorted(comparison.results, key=lambda result: places[result.name])


def ranking_table(comparison: Comparison) -> Table:
    """Return each measure beside its dense rank, cost first, as in Ramaswami's Table 6."""
    measures = sorted(map(str, comparison.rankings), key=lambda name: name != "mcm")
    ranks = {name: comparison.rankings[name].fillna(0).to_dict() for name in measures}
    has_volume = any(result.volume is not None for result in comparison.results)
    titles = ["Learner"]
    for name in measures:
        titles += [title_of(name), f"Rank by {RANKED[name].split()[0]}"]
    if "mcm" in measures:
        titles.append("MCM, 95% interval")
    if has_volume:
        titles.append("VUS")
    rows = []
    for result in in_rank_order(comparison):
        row = [result.name]
        for name in measures:
            row += [_figure_of(result, name), str(ranks[name][result.name] or "?")]
        if "mcm" in measures:
            row.append(_cost_interval(result))
        if has_volume:
            row.append("?" if result.volume is None else figure("auc", result.volume))
        if result.error:
            row[1:] = ["failed", *[""] * (len(row) - 2)]
        rows.append(row)
    rank_columns = range(2, 2 * len(measures) + 1, 2)
    best = frozenset((line, column) for line, row in enumerate(rows) for column in rank_columns if row[column] == "1")
    return Table(titles, rows, caption=_caption(comparison), best=best)


def _figure_of(result: Result, measure: str) -> str:
    return figure(measure, result.value(measure), result.weka_version)


def significance_table(analysis: Analysis) -> Table:
    """Return the learners by the data sets, with the Experimenter's marks."""
    titles = ["Learner", *analysis.datasets, "Wins/ties/losses"]
    rows = []
    for learner in analysis.learners:
        means = [_marked_mean(analysis, dataset, learner) for dataset in analysis.datasets]
        rows.append([learner, *means, _record_text(analysis, learner)])
    if analysis.friedman:
        ranks = dict(zip(analysis.ranked, analysis.friedman.mean_ranks, strict=True))
        titles.append("Mean rank")
        for learner, row in zip(analysis.learners, rows, strict=True):
            row.append(fixed(ranks[learner], 2) if learner in ranks else "?")
    caption = (
        f"{title_of(analysis.measure)}, mean over the folds ({analysis.title}). v is significantly better than "
        f"{analysis.learners[0]} and * worse, by the corrected resampled t-test at {LEVEL:g}."
    )
    return Table(titles, rows, caption=caption)


def _marked_mean(analysis: Analysis, dataset: str, learner: str) -> str:
    if not analysis.samples.get((dataset, learner)):
        return "failed" if (dataset, learner) in analysis.samples else ""
    mean = analysis.mean(dataset, learner)
    text = fixed(100 * mean, 2) if analysis.measure == "accuracy" else figure(analysis.measure, mean)
    return text + MARKS.get(analysis.outcome(dataset, learner) or "", "")


def _record_text(analysis: Analysis, learner: str) -> str:
    if learner == analysis.learners[0]:
        return "base"
    record = analysis.record(learner)
    return "/".join(map(str, record)) if any(record) else "?"


def class_tables(comparison: Comparison) -> dict[str, Table]:
    """Return sensitivity and specificity, as learners by classes. Many classes go in the rows instead."""
    scored = [(result, result.scores) for result in in_rank_order(comparison) if result.scores]
    if not scored or comparison.task == "regression":
        return {}
    classes, tables = [*comparison.labels, "Weighted mean"], {}
    for measure in ("sensitivity", "specificity"):
        rows = []
        for result, scores in scored:
            values = [*scores.per_class[measure], scores.pooled[measure]]
            rows.append([result.name, *(figure(measure, value, result.weka_version) for value in values)])
        titles = ["Learner", *classes]
        if len(comparison.labels) > max(_MAX_CLASS_COLUMNS, len(scored)):
            titles, *rows = map(list, zip(["Class", *classes], *rows, strict=True))
        tables[measure] = Table(titles, rows, caption=_caption(comparison, f"{title_of(measure)} for each class."))
    return tables


def confusion_tables(comparison: Comparison) -> list[Table]:
    if len(comparison.labels) > MAX_MATRIX_CLASSES:
        return []
    tables = []
    for result in in_rank_order(comparison):
        if result.scores and (confusion := result.scores.confusion):
            lines = zip(comparison.labels, confusion.counts.tolist(), strict=True)
            rows = [[label, *(trimmed(count, 2) if count else "0" for count in counts)] for label, counts in lines]
            caption = _caption(comparison, f"Confusion matrix of {result.name}.")
            tables.append(Table(["True \\ predicted", *comparison.labels], rows, caption=caption))
    return tables


def grid_tables(comparison: Comparison) -> dict[str, Table]:
    """Return the learners by the selections, for each ranked measure. There are none without two selections."""
    cells = {(result.learner, result.selection): result for result in comparison.results}
    learners, selections = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    if len(selections) < 2:
        return {}
    tables, titles = {}, ["Learner", *(selection or "all" for selection in selections)]
    for measure, winners in comparison.winners().items():
        rows, best = [], set()
        for line, learner in enumerate(learners):
            results = [cells[learner, selection] for selection in selections]
            figures = ["failed" if result.error else _figure_of(result, measure) for result in results]
            rows.append([learner, *figures])
            best |= {(line, column) for column, result in enumerate(results, 1) if result.name in winners}
        caption = _caption(comparison, f"{title_of(measure)} by learner and attribute selection.")
        tables[measure] = Table(titles, rows, caption=caption, best=frozenset(best))
    return tables


def kept_table(comparison: Comparison) -> Table | None:
    """Return in how many splits each selection kept each attribute, the most often kept first."""
    kept = {r.selection: r.kept for r in comparison.results if r.selection and r.kept is not None}
    if not kept:
        return None
    names = dict.fromkeys(name for counts in kept.values() for name in counts)
    ordered = sorted(names, key=lambda name: -sum(counts.get(name, 0) for counts in kept.values()))
    rows = [[name, *(str(counts.get(name, 0)) for counts in kept.values())] for name in ordered]
    splits = counted(comparison.resampling.split_count, "training set")
    subject = f"How often each selection kept each attribute, in {splits}."
    if comparison.description and (never := sum(comparison.description.kinds.values()) - len(names)):
        subject += f" {never} other{' was' if never == 1 else 's were'} never kept."
    return Table(["Attribute", *kept], rows, caption=_caption(comparison, subject))


def pairs_table(comparison: Comparison) -> Table | None:
    """Return each equivalent beside the WEKA learner that it stands for."""
    rows = []
    for name, (reference, share) in comparison.agreement.iterrows():
        both = comparison[reference], comparison[str(name)]
        figures = [_figure_of(result, measure) for measure in comparison.rankings for result in both]
        rows.append([str(name), percent(share), *figures])
    if not rows:
        return None
    titles = [title for measure in comparison.rankings for title in (f"{title_of(measure)}, WEKA", "its own")]
    same = "Same label" if comparison.labels else "Same number"
    caption = _caption(comparison, "Each equivalent beside the WEKA learner that it stands for.")
    return Table(["Learner", same, *titles], rows, caption=caption)


def rules_table(comparison: Comparison) -> Table | None:
    best = comparison.best_rules
    if best is None:
        return None
    rows = []
    for rule in best.widest.to_dict("records"):
        label = rule["class"] if isinstance(rule["class"], str) else "unclassified"
        answer = f"naive Bayes decides, mostly {label}" if rule["naive_bayes"] else label
        confidence = "" if math.isnan(rule["confidence"]) else f"{100 * rule['confidence']:.0f}"
        rows.append([rule["if"], answer, trimmed(rule["coverage"], 1), confidence])
    which = f"The {len(rows)} widest of the {best.count} rules" if best.count > len(rows) else "The rules"
    caption = f"{which} of {best.learner}, grown on all {comparison.rows} rows of {comparison.name}."
    return Table(["If", "Then", "Covers", "Confidence %"], rows, text_columns=2, caption=caption)


def distinct_data(study: Study) -> list[Comparison]:
    """Return the first comparison on each data set."""
    first: dict[tuple[str, str], Comparison] = {}
    for comparison in study.comparisons:
        first.setdefault((comparison.name, comparison.data_sha256), comparison)
    return list(first.values())


def data_text(comparison: Comparison) -> str:
    found = comparison.description
    if found is None:
        return ""
    kinds = join_with_and([f"{count} {kind}" for kind, count in found.kinds.items()])
    kinds = kinds if len(found.kinds) > 1 else f"all {next(iter(found.kinds))}"
    text = f"The data set {comparison.name} has {counted(comparison.rows, 'row')} and "
    text += f"{counted(sum(found.kinds.values()), 'attribute')} ({kinds}), from which {comparison.class_name} is "
    if comparison.labels:
        text += f"predicted as one of {len(comparison.labels)} classes."
    else:
        text += f"predicted as a number ({_values(found.target)})."
    if found.grades:
        cuts = join_with_and([f"{grade} from {lowest:.10g}" for grade, lowest in found.grades])
        text += f" The marks were cut into grades: {cuts}."
    if missing := sum(column.missing for column in found.columns):
        text += f" Of the attributes' values, {missing} {'is' if missing == 1 else 'are'} missing."
    if found.target.missing:
        text += f" The class is unknown in {counted(found.target.missing, 'row')}."
    if found.test_rows:
        text += f" A separate test set has {counted(found.test_rows, 'row')}."
    if found.has_weights:
        text += " The rows have weights."
    return text


def _values(column: AttributeSummary) -> str:
    if column.attribute.labels:
        return join_names(column.attribute.labels, 5)
    return "" if math.isnan(column.low) else f"{column.low:.7g} to {column.high:.7g}, mean {column.mean:.5g}"


def class_count_table(comparison: Comparison) -> Table | None:
    found = comparison.description
    if found is None or not comparison.labels:
        return None
    total = sum(found.class_counts)
    titles = ["Class", "Rows", "%"]
    rows = [
        [label, str(count), fixed(100 * count / total, 1)]
        for label, count in zip(comparison.labels, found.class_counts, strict=True)
    ]
    if found.test_rows:
        titles.append("Test rows")
        for row, count in zip(rows, found.test_counts, strict=True):
            row.append(str(count))
    return Table(titles, rows, caption=f"The classes of {comparison.name}.")


def attribute_table(comparison: Comparison) -> Table | None:
    if comparison.description is None or not comparison.description.columns:
        return None
    rows = [
        [column.attribute.name, column.attribute.kind, _values(column), str(column.missing)]
        for column in comparison.description.columns
    ]
    titles = ["Attribute", "Kind", "Values", "Missing"]
    return Table(titles, rows, text_columns=3, caption=f"The attributes of {comparison.name}.")


def overview_table(study: Study) -> Table:
    """Return each comparison's size, with its baseline beside its best learner."""
    rows = []
    for comparison in study.comparisons:
        measure = USUAL_MEASURE[comparison.task]
        winners = comparison.winners().get(measure)
        attributes = sum(comparison.description.kinds.values()) if comparison.description else ""
        rows.append(
            [
                comparison.name,
                str(comparison.resampling),
                title_of(measure),
                *map(str, (comparison.rows, attributes, len(comparison.labels) or "")),
                figure(measure, study.baselines[comparison].get(measure, math.nan), comparison.weka_version),
                _figure_of(comparison[winners[0]], measure) if winners else "?",
            ]
        )
    caption = "The baseline predicts the majority class of each training set, or its mean, on the same splits."
    titles = ["Data set", "Evaluation", "Measure", "Rows", "Attributes", "Classes", "Baseline", "Best learner"]
    return Table(titles, rows, text_columns=3, caption=caption)
