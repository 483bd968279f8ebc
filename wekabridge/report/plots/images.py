"""The drawings as SVG images for a page, each in a size that suits it."""

import base64
import io
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.results import Comparison, Result
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.report.plots import drawings
from wekabridge.report.plots.tree import draw_tree

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "wekabridge",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
}
_PAGE_WIDTH = 9.6
"""In inches, as are all sizes here."""


def _as_image(draw: Callable[..., Figure]) -> Callable[..., str]:
    """Make a function that draws a figure return it as a data address."""

    @wraps(draw)
    def address(*arguments: Any) -> str:
        with (
            matplotlib.rc_context(matplotlib.rcParamsDefault),
            matplotlib.rc_context(_STYLE),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
            buffer = io.BytesIO()
            draw(*arguments).savefig(
                buffer, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
            )
        return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()

    return address


def _fitted(figure: Figure, ax: Axes, width: float, height: float, above: float = 0) -> Figure:
    """Give the figure its size once it is drawn. Matplotlib's own layout would draw everything twice."""
    figure.set_size_inches(width, height + above)
    ax.set_position((0, 0, 1, height / (height + above)))
    return figure


@_as_image
def roc_curves(results: Sequence[Result]) -> Figure:
    figure = Figure()
    ax = figure.add_subplot()
    rows, columns = drawings.draw_roc_curves(ax, results)
    side = min(_PAGE_WIDTH / columns, 3.1)
    legend_lines = math.ceil(len(results) / drawings.legend_columns([result.name for result in results]))
    return _fitted(figure, ax, max(side * columns, 7.5), 1.1 * side * rows + 0.1, 0.1 + 0.2 * legend_lines)


@_as_image
def tree(model: TreeArrays) -> Figure:
    figure = Figure()
    ax = figure.add_subplot()
    lines, columns = draw_tree(ax, model)
    return _fitted(figure, ax, 1.52 * (columns + 0.4), 0.37 * (lines + 0.2))


@_as_image
def critical_difference(analysis: Analysis) -> Figure:
    figure = Figure()
    ax = figure.add_subplot()
    drawings.draw_critical_difference(ax, analysis)
    return _fitted(figure, ax, _PAGE_WIDTH, 0.24 * ax.get_ylim()[0] + 0.2, 0.6)


@_as_image
def predicted_against_true(results: Sequence[Result], class_name: str) -> Figure:
    """Draw one panel for each learner. All have the same scale, so that their errors can be compared by eye."""
    columns = min(len(results), 3)
    rows = math.ceil(len(results) / columns)
    figure = Figure((3.2 * columns, 3.7 * rows), layout="constrained")
    limits = drawings.limits_around(np.hstack([drawings.scatter_points(result) for result in results]))
    for number, result in enumerate(results, 1):
        drawings.draw_predicted_against_true(figure.add_subplot(rows, columns, number), result, class_name, limits)
    return figure


@_as_image
def trade_offs(comparison: Comparison, numbers: Mapping[str, int]) -> Figure:
    """Draw accuracy against AUC and against cost, with one legend at the right."""
    measures = [str(name) for name in comparison.rankings if name != "accuracy"]
    panel, legend = (3.65 if len(measures) > 1 else 4.8), 2.9
    width = panel * len(measures) + legend
    figure = Figure((width, 3.5))
    for place, measure in enumerate(measures):
        ax = figure.add_axes(((place * panel + 0.7) / width, 0.13, (panel - 0.8) / width, 0.85))
        drawings.draw_trade_off(ax, comparison, measure, numbers, legend=measure == measures[-1])
    return figure


@_as_image
def of_result(draw: Callable[..., object], result: object) -> Figure:
    """Draw one of the plots that a result has."""
    figure = Figure((8, 4), layout="constrained")
    ax = figure.add_subplot()
    draw(ax, result)
    if ax.containers and ax.yaxis_inverted():  # bars, each on a line of its own
        figure.set_figheight(0.9 + 0.36 * len(ax.get_yticks()))
    elif not ax.axison:  # a tree, or the panels of ROC curves
        figure.set_figheight(5.5)
    return figure
