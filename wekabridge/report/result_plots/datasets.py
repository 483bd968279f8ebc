"""Plots of a data set."""

from matplotlib.axes import Axes

from wekabridge.data.dataset import Dataset
from wekabridge.errors import UsageError
from wekabridge.report.charts import draw_bars, draw_histogram, set_title
from wekabridge.report.dataset import class_counts, missing_count


def _classes(ax: Axes, data: Dataset) -> None:
    if data.labels:
        draw_bars(ax, list(class_counts(data).items()), "Rows")
    elif data.header.target.kind != "numeric":
        raise UsageError("The class has neither labels nor numbers to draw. Choose another with with_class.")
    else:
        draw_histogram(ax, data.targets, data.class_name)
    set_title(ax, f"{data.relation[:40]}: {data.class_name}")


def _missing(ax: Axes, data: Dataset) -> None:
    counts = [(attribute.name, missing_count(data, attribute.name)) for attribute in data.attributes]
    draw_bars(ax, sorted(counts, key=lambda pair: -pair[1]), "Missing values")


DATASET = {"classes": _classes, "missing": _missing}
