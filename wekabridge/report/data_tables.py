"""The data of a study, described in a sentence and in tables."""

import math

from wekabridge.evaluation.measures import USUAL_MEASURE
from wekabridge.experiment.description import AttributeSummary
from wekabridge.experiment.results import Comparison
from wekabridge.experiment.study import Study
from wekabridge.report.figures import figure, title_of
from wekabridge.report.tables import Table
from wekabridge.utils.rounding import fixed
from wekabridge.utils.text import counted, join_names, join_with_and


def distinct_data(study: Study) -> list[Comparison]:
    """The first comparison on each data set."""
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
    return text + " The rows have weights." * found.has_weights


def _values(column: AttributeSummary) -> str:
    if column.attribute.labels:
        return join_names(column.attribute.labels, 5)
    return "" if math.isnan(column.low) else f"{column.low:.7g} to {column.high:.7g}, mean {column.mean:.5g}"


def class_count_table(comparison: Comparison) -> Table | None:
    found = comparison.description
    if found is None or not comparison.labels:
        return None
    total = sum(found.class_counts)
    rows = [
        [label, str(count), fixed(100 * count / total, 1), *[str(tested)] * bool(found.test_rows)]
        for label, count, tested in zip(comparison.labels, found.class_counts, found.test_counts, strict=True)
    ]
    titles = ["Class", "Rows", "%", *["Test rows"] * bool(found.test_rows)]
    return Table(f"The classes of {comparison.name}.", titles, rows)


def attribute_table(comparison: Comparison) -> Table | None:
    if comparison.description is None or not comparison.description.columns:
        return None
    rows = [
        [column.attribute.name, column.attribute.kind, _values(column), str(column.missing)]
        for column in comparison.description.columns
    ]
    return Table(f"The attributes of {comparison.name}.", ["Attribute", "Kind", "Values", "Missing"], rows, 3)


def overview_table(study: Study) -> Table:
    """Each comparison's size, with its baseline beside its best learner."""
    rows = []
    for comparison in study.comparisons:
        measure = USUAL_MEASURE[comparison.task]
        best = [comparison[name] for name in comparison.winners().get(measure, [])[:1]]
        attributes = sum(comparison.description.kinds.values()) if comparison.description else ""
        rows.append(
            [
                comparison.name,
                str(comparison.resampling),
                title_of(measure),
                *map(str, (comparison.rows, attributes, len(comparison.labels) or "")),
                figure(measure, study.baselines[comparison].get(measure, math.nan), comparison.weka_version),
                figure(measure, best[0].value(measure), best[0].weka_version) if best else "?",
            ]
        )
    caption = "The baseline predicts the majority class of each training set, or its mean, on the same splits."
    titles = ["Data set", "Evaluation", "Measure", "Rows", "Attributes", "Classes", "Baseline", "Best learner"]
    return Table(caption, titles, rows, text_columns=3)
