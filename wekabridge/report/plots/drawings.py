"""Drawings, each on the Matplotlib axes that it is given. Users' text is never read as mathematics or markup."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D

from wekabridge.evaluation.curves import ranking
from wekabridge.experiment.analysis import Analysis
from wekabridge.experiment.results import Comparison, Result
from wekabridge.report.scores import figure, title_of
from wekabridge.report.terminal import printable
from wekabridge.utils.rounding import fixed

COLOURS = ("#1f5fa8", "#d1621b", "#2e8b57", "#8a4fa3", "#b8960c", "#c2305c", "#2aa3b5", "#6b6b6b")
MAX_PANELS = 30
MAX_POINTS = 1000
_MARKERS = "os^DvPX*"
_LEGEND_LIMIT = 38
_CURVE_POINTS = 300
_LARGEST_ERRORS = 20


def shortened(text: str, limit: int = 34) -> str:
    """Return the text as one line, with its middle left out if it is too long."""
    text = printable(text).replace("\n", " ")
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def _colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


def _legend(
    ax: Axes, handles: Sequence[Line2D], names: Sequence[str], limit: int = _LEGEND_LIMIT, **place: Any
) -> None:
    # Matplotlib drops a label that starts with an underscore, so each starts with a space.
    legend = ax.legend(handles, [f" {shortened(name, limit)}" for name in names], frameon=False, **place)
    for text in legend.get_texts():
        text.set_parse_math(False)


def legend_at_right(ax: Axes, handles: Sequence[Line2D], names: Sequence[str], limit: int = _LEGEND_LIMIT) -> None:
    _legend(ax, handles, names, limit, loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0)


def legend_columns(names: Sequence[str]) -> int:
    """Return how many of these names fit side by side above the ROC curves."""
    return 100 // (8 + min(max(map(len, names)), _LEGEND_LIMIT))


def _thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return few enough points of a ROC curve to draw, spread evenly along it."""
    if len(x) <= _CURVE_POINTS:
        return x, y
    after = np.searchsorted(x + y, np.linspace(0, 2, _CURVE_POINTS)).clip(1, len(x) - 1)
    kept = np.unique([0, *(after - 1), *after, len(x) - 1])
    return x[kept], y[kept]


def draw_roc_curves(ax: Axes, results: Sequence[Result]) -> tuple[int, int]:
    """Draw one panel for each class. Each learner's band runs from its pessimistic to its optimistic curve.

    All panels lie on the one set of axes, since making axes takes most of Matplotlib's time.
    Return the numbers of their rows and columns.
    """
    made = [whole.take(whole.repeat == 0) for whole in (result.predictions for result in results)]
    labels = made[0].labels
    present = np.flatnonzero(np.bincount(made[0].actual[made[0].actual >= 0], minlength=len(labels)))[:MAX_PANELS]
    columns = _panel_columns(len(present))
    rows = math.ceil(len(present) / columns)
    left_edge, right_edge, bottom_edge = -0.2, 1.2 * columns - 0.15, 1.1 - 1.35 * rows
    ax.set(xlim=(left_edge, right_edge), ylim=(bottom_edge, 1.2), aspect="equal")
    ax.set_axis_off()
    for position, label in enumerate(present):
        left, bottom = 1.2 * (position % columns), -1.35 * (position // columns)
        place = Affine2D().translate(left, bottom) + ax.transData
        ax.text(left + 0.5, bottom + 1.06, shortened(labels[label], 26), ha="center", parse_math=False)
        for x, y, tick in ((-0.05, -0.06, "0"), (-0.05, 1, "1"), (1, -0.07, "1")):
            ax.text(left + x, bottom + y, tick, fontsize=7, color="#666666", ha="center", va="center")
        ax.add_artist(Line2D([0, 0, 1], [1, 0, 0], color="#888888", linewidth=0.8, transform=place))
        ax.add_artist(Line2D([0, 1], [0, 1], color="#cccccc", linewidth=0.8, linestyle=":", transform=place))
        for number, predictions in enumerate(made):
            ranked, colour = ranking(predictions, int(label)), _colour(number)
            low, high = (np.column_stack(_thinned(*ranked.roc_curve(ties))) for ties in ("pessimistic", "optimistic"))
            band = np.vstack([high, low[::-1]])
            ax.add_artist(Polygon(band, color=colour, alpha=0.4 / max(len(made), 2.5), linewidth=0, transform=place))
            ax.add_artist(Line2D(*_thinned(*ranked.roc_curve()), color=colour, linewidth=1.4, transform=place))
    ax.text((right_edge - 0.05) / 2, bottom_edge, "False positive rate", ha="center", va="bottom")
    ax.text(left_edge, (bottom_edge + 1.25) / 2, "True positive rate", rotation=90, ha="left", va="center")
    names = [result.name for result in results]
    handles = [Line2D([], [], color=_colour(number)) for number in range(len(results))]
    _legend(
        ax, handles, names, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=legend_columns(names), borderaxespad=0
    )
    return rows, columns


def _panel_columns(panels: int) -> int:
    if panels <= 4:
        return panels
    return 3 if panels <= 6 else 5


def scatter_points(result: Result) -> np.ndarray:
    """Return the true and the predicted values to draw, as two rows."""
    made = result.predictions
    points = np.array([made.actual, made.predicted])[:, made.repeat == 0]
    points = points[:, np.isfinite(points).all(axis=0)]
    if points.shape[1] <= MAX_POINTS:
        return points
    sample = np.random.default_rng(1).choice(points.shape[1], MAX_POINTS, replace=False)
    worst = np.argsort(np.abs(points[0] - points[1]))[-_LARGEST_ERRORS:]
    return points[:, np.union1d(sample, worst)]


def limits_around(values: np.ndarray) -> tuple[float, float]:
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    margin = 0.04 * (high - low) or 1
    return low - margin, high + margin


def draw_predicted_against_true(
    ax: Axes, result: Result, class_name: str, limits: tuple[float, float] | None = None
) -> None:
    """Draw one learner's predictions of a number. `limits` gives several panels the same scale."""
    points = scatter_points(result)
    limits = limits or limits_around(points)
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    ax.plot(limits, limits, color="#888888", linewidth=0.8)
    ax.plot(*points, "o", color=COLOURS[0], markersize=3, markeredgewidth=0, alpha=0.5)
    error = figure("rmse", result.value("rmse"), result.weka_version)
    ax.set_title(f"{shortened(result.name)}\nRMSE {error}", fontsize="medium", parse_math=False)
    ax.set_xlabel(f"True {shortened(class_name)}", parse_math=False)
    ax.set_ylabel(f"Predicted {shortened(class_name)}", parse_math=False)


def draw_trade_off(
    ax: Axes, comparison: Comparison, measure: str, numbers: Mapping[str, int] | None = None, *, legend: bool = True
) -> None:
    """Draw accuracy against another measure, with a colour for each learner and a shape for each selection.

    Where the learners are too many for the colours, each point has its number from `numbers` instead, by default its
    place in the comparison.
    """
    results = [result for result, _ in comparison.scored() if not math.isnan(result.value(measure))]
    learners = list(dict.fromkeys(result.learner for result in results))
    selections = list(dict.fromkeys(result.selection for result in results))
    has_colours = len(learners) <= len(COLOURS)
    shapes = {name: _MARKERS[place % len(_MARKERS)] for place, name in enumerate(selections)}
    groups = {name: name if has_colours else name.partition(":")[0] for name in learners}
    colours = {group: _colour(place) for place, group in enumerate(dict.fromkeys(groups.values()))}
    points = np.array([(100 * result.value("accuracy"), result.value(measure)) for result in results]).reshape(-1, 2)
    for result, point in zip(results, points, strict=True):
        colour = colours[groups[result.learner]]
        ax.plot(*point, shapes[result.selection], color=colour, markerfacecolor=colour + "88", markersize=7)
    if not has_colours:
        numbers = numbers or {result.name: place for place, result in enumerate(comparison.results, 1)}
        _number_points(ax, points, [numbers[result.name] for result in results])
    title = title_of(measure)
    ax.set(xlabel="Accuracy %", ylabel=f"{title} (lower is better)" if measure == "mcm" else title)
    ax.margins(0.1)
    ax.grid(color="#eeeeee")
    if not legend:
        return
    keys = {}
    if has_colours or len(colours) > 1:
        keys = {name: Line2D([], [], color=colour, marker="o", linestyle="") for name, colour in colours.items()}
    if len(selections) > 1:
        for name, shape in shapes.items():
            keys[name or "all attributes"] = Line2D([], [], color="#555555", marker=shape, fillstyle="none", ls="")
    if keys:
        legend_at_right(ax, list(keys.values()), list(keys))


def _number_points(ax: Axes, points: np.ndarray, numbers: Sequence[int]) -> None:
    """Label the points, the lowest numbers first. A point too near to a label is counted in it."""
    scaled = points / np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    together: dict[int, list[int]] = {}
    for place in np.argsort(numbers).tolist():
        near = (other for other in together if (np.abs(scaled[other] - scaled[place]) < (0.11, 0.055)).all())
        together.setdefault(next(near, place), []).append(numbers[place])
    for place, (first, *others) in together.items():
        text = f"{first} +{len(others)}" if others else str(first)
        ax.annotate(text, tuple(points[place]), (5, 4), textcoords="offset points", fontsize=8)


def draw_critical_difference(ax: Axes, analysis: Analysis) -> None:
    """Draw the mean ranks on an axis. A bar joins the learners that Nemenyi's test cannot tell apart."""
    found = analysis.friedman
    assert found is not None
    order, count = np.argsort(found.mean_ranks, kind="stable"), len(analysis.ranked)
    ranks = found.mean_ranks[order]
    bars = _indistinct_groups(ranks, found.critical_difference)
    half, top, span = math.ceil(count / 2), 0.45 * len(bars) + 0.9, count - 1
    ax.set(xlim=(1 - 0.7 * span, count + 0.7 * span), ylim=(top + half - 0.5, 0), yticks=[])
    ax.xaxis.tick_top()
    ax.set_xticks(range(1, count + 1, 1 + count // 16))
    ax.set_title(f"Mean rank (critical difference {found.critical_difference:.2f})", fontsize="medium", pad=22)
    for side, spine in ax.spines.items():
        spine.set_visible(side == "top")
    ax.spines["top"].set_bounds(1, count)
    for place, rank in enumerate(ranks):
        if place < half:
            edge, depth, margin, alignment = 1 - 0.03 * span, top + place, -0.015 * span, "right"
        else:
            edge, depth, margin, alignment = count + 0.03 * span, top + span - place, 0.015 * span, "left"
        ax.plot([rank, rank, edge], [0, depth, depth], color="#555555", linewidth=0.8)
        text = f"{shortened(analysis.ranked[order[place]], 30)} ({fixed(rank, 2)})"
        ax.text(edge + margin, depth, text, ha=alignment, va="center", parse_math=False)
    for level, (start, end) in enumerate(bars):
        heights = [0.45 * (level + 1)] * 2
        ax.plot([ranks[start], ranks[end]], heights, color=COLOURS[0], linewidth=3.5, solid_capstyle="round")


def _indistinct_groups(ranks: np.ndarray, critical_difference: float) -> list[tuple[int, int]]:
    """Return the first and last position of each longest run of sorted ranks that lie within the difference."""
    ends = np.searchsorted(ranks, ranks + critical_difference, side="right") - 1
    return [(start, end) for start, end in enumerate(ends) if end > start and (not start or end > ends[start - 1])]
