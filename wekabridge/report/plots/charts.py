"""Plain charts that several kinds of result share. Users' text is never read as mathematics."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from wekabridge.report.plots.drawings import COLOURS, shortened
from wekabridge.utils.rounding import trimmed

MAX_BARS = 30
_FEW_NAMES = 10
_MAX_NUMBERED_CLASSES, _MAX_NAMED_CLASSES = 12, 40


def set_title(ax: Axes, text: str) -> None:
    ax.set_title(shortened(text, 80), fontsize="medium", parse_math=False)


def name_lines(ax: Axes, names: Sequence[str], limit: int = 40) -> None:
    """Name the places 0, 1, 2 and so on, from the top. Where they are few, a long name is wrapped."""
    length = 2 * limit if len(names) <= _FEW_NAMES else limit
    ax.set_yticks(
        range(len(names)), [textwrap.fill(shortened(name, length), limit + 6) for name in names], parse_math=False
    )
    ax.set_ylim(max(len(names), 1) - 0.4, -0.6)


def draw_bars(
    ax: Axes,
    bars: Sequence[tuple[str, float]],
    unit: str,
    *,
    texts: Sequence[str] | None = None,
    colours: Sequence[str] = (),
    limit: int = 40,
) -> None:
    """Draw a bar for each name and value, with its text at its end. `limit` is the length of a name."""
    kept = bars[:MAX_BARS]
    values = np.array([value for _, value in kept], dtype=float)
    drawn = ax.barh(range(len(kept)), np.nan_to_num(values), color=colours[:MAX_BARS] or COLOURS[0], height=0.65)
    labels = [f"{value:.10g}" for value in values] if texts is None else texts[:MAX_BARS]
    ax.bar_label(drawn, labels, padding=3, fontsize="small", parse_math=False)
    name_lines(ax, [name for name, _ in kept], limit)
    if len(bars) > MAX_BARS:
        unit += f" (the first {MAX_BARS} of {len(bars)})"
    ax.set_xlabel(unit, parse_math=False)
    ax.margins(x=0.25)
    ax.spines[["top", "right"]].set_visible(False)


def draw_matrix(ax: Axes, counts: np.ndarray, labels: Sequence[str], rows: str, columns: str) -> None:
    """Draw counts by two labellings, which `rows` and `columns` name."""
    ax.imshow(counts, cmap="Blues", vmin=0)
    if len(labels) <= _MAX_NAMED_CLASSES:
        names = [shortened(label, 20) for label in labels]
        ax.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
        ax.set_yticks(range(len(names)), names, parse_math=False)
    if len(labels) <= _MAX_NUMBERED_CLASSES:
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > 0.6 * counts.max() else "black"
            ax.text(column, row, trimmed(count, 2), ha="center", va="center", color=colour)
    ax.set(ylabel=rows, xlabel=columns)


def draw_histogram(ax: Axes, values: np.ndarray, name: str) -> None:
    ax.hist(values[np.isfinite(values)], bins=20, color=COLOURS[0])
    ax.set_xlabel(shortened(name), parse_math=False)
    ax.set_ylabel("Rows")
