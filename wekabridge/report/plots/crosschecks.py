"""Plots of a crosscheck."""

import numpy as np
from matplotlib.axes import Axes

from wekabridge.crosschecks.crosscheck import Crosscheck
from wekabridge.errors import UsageError
from wekabridge.report.crosscheck import difference_text
from wekabridge.report.plots.charts import draw_bars, draw_matrix, set_title
from wekabridge.report.plots.drawings import COLOURS, limits_around
from wekabridge.report.plots.scores import comparison_roc
from wekabridge.report.scores import percent, title_of


def _causes(ax: Axes, found: Crosscheck) -> None:
    """Draw the causes, numbered as in the text. With the rest, they add up to the whole difference."""
    if not found.causes:
        raise UsageError('No cause was found, so there is none to draw. Use kind="agreement".')
    parts = [(f"{number}. {step.what}", step.gap) for number, step in enumerate(found.causes, 1)]
    colours = [COLOURS[0]] * len(parts)
    if others := [step.gap for step in found.steps if not step.is_cause]:
        parts.append(("The rest, within chance", sum(others)))
        colours.append("#aaaaaa")
    scale = 100 if found.measure == "accuracy" else 1
    bars = [(name, scale * part) for name, part in parts]
    texts = [difference_text(found.measure, part) for _, part in parts]
    ax.use_sticky_edges = False
    draw_bars(ax, bars, f"{title_of(found.measure)}: the port less WEKA", texts=texts, colours=colours, limit=48)
    ax.margins(x=0.4)
    ax.axvline(0, color="#888888", linewidth=0.8)


def _agreement(ax: Axes, found: Crosscheck) -> None:
    """Draw the port's predictions against WEKA's."""
    in_weka, in_port = (result.predictions.predicted for result in found.comparison.results)
    if labels := found.comparison.labels:
        if (in_weka < 0).any() or (in_port < 0).any():
            labels += ("(unclassified)",)  # which is position -1
        counts = np.zeros((len(labels), len(labels)))
        np.add.at(counts, (in_weka, in_port), 1)
        draw_matrix(ax, counts, labels, "WEKA's label", "The port's label")
    else:
        limits = limits_around(np.array([value for value in (*in_weka, *in_port) if np.isfinite(value)]))
        ax.plot(limits, limits, color="#888888", linewidth=0.8)
        ax.plot(in_weka, in_port, "o", color=COLOURS[0], markersize=3, markeredgewidth=0, alpha=0.5, rasterized=True)
        ax.set(xlabel="WEKA's prediction", ylabel="The port's prediction", aspect="equal")
    set_title(ax, f"They agree on {percent(found.agreement)} of rows")


CROSSCHECK = {
    "causes": _causes,
    "agreement": _agreement,
    "roc": lambda ax, found: comparison_roc(ax, found.comparison),
}
