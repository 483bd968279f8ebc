"""The tables of one comparison beside its ranking: by class, by selection, its errors and its rules."""

import math

from wekabridge.experiment.results import Comparison
from wekabridge.report.figures import figure, percent, title_of
from wekabridge.report.tables import Table, caption_of, in_rank_order
from wekabridge.utils.rounding import trimmed
from wekabridge.utils.text import counted

MAX_MATRIX_CLASSES = 40
_MAX_CLASS_COLUMNS = 10


def class_tables(comparison: Comparison) -> dict[str, Table]:
    """Sensitivity and specificity, as learners by classes. Many classes go in the rows instead."""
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
        tables[measure] = Table(caption_of(comparison, f"{title_of(measure)} for each class."), titles, rows)
    return tables


def confusion_tables(comparison: Comparison) -> list[Table]:
    if len(comparison.labels) > MAX_MATRIX_CLASSES:
        return []
    tables = []
    for result in in_rank_order(comparison):
        if result.scores and (confusion := result.scores.confusion):
            lines = zip(comparison.labels, confusion.counts.tolist(), strict=True)
            rows = [[label, *(trimmed(count, 2) if count else "0" for count in counts)] for label, counts in lines]
            caption = caption_of(comparison, f"Confusion matrix of {result.name}.")
            tables.append(Table(caption, ["True \\ predicted", *comparison.labels], rows))
    return tables


def grid_tables(comparison: Comparison) -> dict[str, Table]:
    """For each ranked measure, the learners by the selections. There are none without two selections."""
    cells = {(result.learner, result.selection): result for result in comparison.results}
    learners, selections = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    if len(selections) < 2:
        return {}
    tables, titles = {}, ["Learner", *(selection or "all" for selection in selections)]
    for measure, winners in comparison.winners().items():
        rows, best = [], set()
        for line, learner in enumerate(learners):
            results = [cells[learner, selection] for selection in selections]
            figures = ["failed" if r.error else figure(measure, r.value(measure), r.weka_version) for r in results]
            rows.append([learner, *figures])
            best |= {(line, column) for column, result in enumerate(results, 1) if result.name in winners}
        caption = caption_of(comparison, f"{title_of(measure)} by learner and attribute selection.")
        tables[measure] = Table(caption, titles, rows, best=frozenset(best))
    return tables


def kept_table(comparison: Comparison) -> Table | None:
    """In how many splits each selection kept each attribute, the most often kept first."""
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
    return Table(caption_of(comparison, subject), ["Attribute", *kept], rows)


def pairs_table(comparison: Comparison) -> Table | None:
    rows = []
    for name, (reference, share) in comparison.agreement.iterrows():
        both = comparison[reference], comparison[str(name)]
        figures = [figure(m, result.value(m), result.weka_version) for m in comparison.rankings for result in both]
        rows.append([str(name), percent(share), *figures])
    if not rows:
        return None
    titles = [title for measure in comparison.rankings for title in (f"{title_of(measure)}, WEKA", "its own")]
    same = "Same label" if comparison.labels else "Same number"
    caption = caption_of(comparison, "Each stand-in beside the WEKA learner that it stands for.")
    return Table(caption, ["Learner", same, *titles], rows)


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
    return Table(caption, ["If", "Then", "Covers", "Confidence %"], rows, text_columns=2)
