"""A tree, drawn from its root on the left to its leaves on the right. Of a large one, the widest part is drawn."""

import heapq
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.text import branch_text, formulas_of
from wekabridge.report.plots.drawings import COLOURS, shortened
from wekabridge.utils.rounding import trimmed

MAX_LINES = 20
MAX_DEPTH = 5
_TEXT_LIMIT = 24
_LAST_COLUMN = 1.35
"""The width of the last column, where the others have 1."""


@dataclass
class _Box:
    node: int | None
    """None where it stands for several branches that do not fit."""
    depth: int
    test: str = ""
    children: list["_Box"] = field(default_factory=list)
    line: float = 0


def draw_tree(ax: Axes, tree: TreeArrays, max_lines: int = MAX_LINES, max_depth: int = MAX_DEPTH) -> tuple[int, int]:
    """Draw at most `max_lines` leaves or folded subtrees. Return the numbers of lines and columns that were drawn."""
    boxes = _unfolded(tree, max_lines, max_depth)
    lines, columns = _place(boxes[0], 0), 1 + max(box.depth for box in boxes)
    ax.set(xlim=(-0.05, columns - 1 + _LAST_COLUMN), ylim=(lines - 0.6, -0.8))
    ax.set_axis_off()
    edges = []
    for box in boxes:
        text, colour = _label(tree, box)
        frame = {"boxstyle": "round,pad=0.25", "facecolor": _tint(colour), "edgecolor": colour, "linewidth": 0.7}
        ax.text(box.depth, box.line, text, fontsize=7.5, va="center", bbox=frame, parse_math=False)
        if box.test:
            test = shortened(box.test, _TEXT_LIMIT)
            ax.annotate(test, (box.depth, box.line), (0, 8), textcoords="offset points", fontsize=7, parse_math=False)
        for child in box.children:
            bend = child.depth - 0.1
            edges.append([(box.depth, box.line), (bend, box.line), (bend, child.line), (child.depth, child.line)])
    ax.add_collection(LineCollection(edges, colors="#999999", linewidths=0.8), autolim=False)
    return lines, columns


def _unfolded(tree: TreeArrays, max_lines: int, max_depth: int) -> list[_Box]:
    """Open the nodes with the most training rows first, for as long as they fit. The root is the first box."""
    weights = np.nan_to_num(tree.nodes["total"])
    boxes, lines = [_Box(0, 0)], 1
    waiting = [(0.0, 0, 0)]
    while waiting:
        _, place, node = heapq.heappop(waiting)
        box, children = boxes[place], tree.children(node)
        free_lines = max_lines - lines + 1
        if node == 0:  # the root is always opened
            free_lines = max(free_lines, 2)
        if not children or box.depth >= max_depth or (len(children) > free_lines and node != 0):
            continue
        widest = sorted(children, key=lambda child: -weights[child])
        shown = children if len(children) <= free_lines else sorted(widest[: free_lines - 1])
        for child in shown:
            box.children.append(_Box(child, box.depth + 1, branch_text(tree, node, child - children[0]).strip()))
            heapq.heappush(waiting, (-weights[child], len(boxes) + len(box.children) - 1, child))
        if len(shown) < len(children):
            box.children.append(_Box(None, box.depth + 1, f"{len(children) - len(shown)} more branches"))
        boxes += box.children
        lines += len(box.children) - 1
    return boxes


def _place(box: _Box, first_line: int) -> int:
    """Give each end a line of its own, and put each other box amid its children. Return the next free line."""
    next_line = first_line if box.children else first_line + 1
    for child in box.children:
        next_line = _place(child, next_line)
    box.line = (box.children[0].line + box.children[-1].line) / 2 if box.children else first_line
    return next_line


def _label(tree: TreeArrays, box: _Box) -> tuple[str, str]:
    """Return the text of a box, and its colour."""
    if box.node is None:
        return "…", "#bbbbbb"
    entry = tree.nodes[box.node]
    if entry["branches"]:
        name = tree.attributes[entry["attribute"]].name
        if box.children:
            return shortened(name, _TEXT_LIMIT - 3), "#555555"
        return f"{shortened(name, _TEXT_LIMIT - 6)} … {_leaf_count(tree, box.node)} leaves", "#bbbbbb"
    return _leaf_label(tree, box.node)


def _leaf_label(tree: TreeArrays, node: int) -> tuple[str, str]:
    label, total = tree.class_of(node), float(tree.nodes[node]["total"])
    counts = [] if np.isnan(total) else [total]
    model = tree.model_at(node)
    if model and tree.kind == "NBTree":
        answer, colour = "naive Bayes", 0
    elif model:
        answer, colour = "formula" if formulas_of(model) else "model", 0
    elif not tree.labels:
        answer, colour = f"{tree.probabilities[node, 0]:.5g}".replace("nan", "no answer"), 0
    elif label < 0:
        answer, colour = "unclassified", -1
    else:
        answer, colour = shortened(tree.labels[label], _TEXT_LIMIT - 6), label
        wrong = total - float(tree.counts[node, label])
        if wrong >= 0.05:
            counts.append(wrong)
    figures = f" ({'/'.join(trimmed(count, 1) for count in counts)})" if counts else ""
    return answer + figures, COLOURS[colour % len(COLOURS)]


def _leaf_count(tree: TreeArrays, node: int) -> int:
    count, waiting = 0, [node]
    while waiting:
        children = tree.children(waiting.pop())
        if not children:
            count += 1
        waiting += children
    return count


def _tint(colour: str) -> tuple[float, ...]:
    return tuple(0.87 + 0.13 * int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5))
