"""`PublishedTable`: a table of results as it was printed, and what each of its figures claims."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wekabridge.evaluation.claims import Claim

Scale = Literal["percent", "fraction", "plain"]
"""A plain figure is a count, or is in the units of the class."""

DERIVED_MEASURES = ("error", "incorrect", "false_positive_rate")
"""What tables print besides `MEASURES`: 1 - accuracy, the count of wrong rows, and 1 - specificity."""


@dataclass(frozen=True)
class Entry:
    """One figure of a table. `claim.origin` holds what the table states of the protocol."""

    claim: Claim
    row: int
    column: int
    """With `row`, its place in `PublishedTable.grid`, counted from 0."""
    data: str | None
    """The data set's label. None if the table names none."""
    learner: str
    """The learner's label as printed."""
    schemes: tuple[str, ...]
    """What that label may stand for, the likeliest first, such as "IBk -K 3". Empty if it is not known."""
    measure: str
    """A name in `MEASURES` or in `DERIVED_MEASURES`."""
    class_label: str | None = None
    """The class of a per-class figure. None for an average, and where the table does not say."""
    scale: Scale | None = None
    """None if the figure could be a percentage or a fraction."""
    spread: Claim | None = None
    """What follows ± or stands in brackets, on the figure's scale."""
    mark: str | None = None
    """The tester's "v" or "*"."""
    condition: str | None = None
    """Other labels of the figure, such as "after feature selection". Figures that differ in it are of other runs."""
    is_measure_stated: bool = True
    """False if the table names no measure, so that accuracy was taken."""


@dataclass(frozen=True)
class Unread:
    """Something in a table that was not understood. It has no place if it is about the whole table."""

    text: str
    reason: str
    row: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class PublishedTable:
    grid: tuple[tuple[str, ...], ...]
    """The cells as printed, without markup, in rows of one length. A merged cell's text is in each of its places."""
    entries: tuple[Entry, ...]
    not_understood: tuple[Unread, ...] = ()
    caption: str = ""
    notes: tuple[str, ...] = ()
    """What was taken for granted in reading it."""
    unfinished: tuple[Entry, ...] = ()
    """The figures whose `measure` or `learner` is empty. The claims file has them, for the user to fill in."""


COUNTS = ("total", "correct", "incorrect", "unclassified")
_PLAIN = (*COUNTS, "mae", "rmse", "mcm", "average_cost", "total_cost")
_SMALL_AS_PERCENTAGES = ("error", "false_positive_rate", "rae", "rrse")


def with_scales(entries: Sequence[Entry]) -> list[Entry]:
    """Give a figure with no percent sign the scale that most such figures of its measure show."""
    alike = defaultdict(list)
    for entry in entries:
        if not entry.scale:
            alike[entry.measure].append(entry.claim.value)
    scales = {measure: _scale_of(measure, values) for measure, values in alike.items()}
    return [entry if entry.scale else replace(entry, scale=scales[entry.measure]) for entry in entries]


def _scale_of(measure: str, values: Sequence[float]) -> Scale | None:
    if measure in _PLAIN:
        return "plain"
    if 2 * sum(abs(value) > 1 for value in values) >= len(values):
        return "percent"
    return None if measure in _SMALL_AS_PERCENTAGES else "fraction"
