"""Figures of one run that cannot all be right, and ranks that do not follow their values.

Each rule holds for weighted rows too, and for a mean over folds unless it asks for a pooled run.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from wekabridge.evaluation.attainable import Span

_SHARES = (
    "accuracy",
    "error",
    "sensitivity",
    "specificity",
    "false_positive_rate",
    "precision",
    "f_measure",
    "auc",
    "prc_area",
)
_RANGES = {
    **dict.fromkeys(_SHARES, (0.0, 1.0)),
    **dict.fromkeys(("kappa", "mcc", "correlation"), (-1.0, 1.0)),
    **dict.fromkeys(("mae", "rmse", "rae", "rrse", "correct", "incorrect", "total"), (0.0, math.inf)),
}
_UNEVEN_FOLDS = 0.02
"""How far a mean over folds may lie from the pooled figure, since the folds differ in size and in classes."""


@dataclass(frozen=True)
class Contradiction:
    measures: tuple[str, ...]
    """At least one of these is wrong. Arithmetic cannot say which."""
    reason: str


@dataclass(frozen=True)
class Circumstances:
    """What is known of a run. Each default leaves the most readings open."""

    is_pooled: bool = False
    """Whether the figures are known to be those of one confusion matrix, and no mean over folds."""
    may_abstain: bool = True
    """Whether the learner may leave rows unclassified, as Id3 does."""
    class_count: int | None = None
    is_of_one_class: bool = False
    """Whether the rates are known to be those of one class."""
    is_weighted_average: bool = False
    """Whether they are known to be averages, weighted by the sizes of the classes."""


def contradictions(figures: Mapping[str, Span], known: Circumstances) -> list[Contradiction]:
    """Return the groups of figures that cannot all be right.

    `figures` holds shares as fractions, by the names of measures and by error, incorrect and false_positive_rate.
    """
    found = list(_out_of_range(figures))
    rest = {name: span for name, span in figures.items() if not any(name in fault.measures for fault in found)}
    for rule in (_complements, _counts, _kappa, _errors, _f_measure, _rates_and_accuracy):
        found += rule(rest, known)
    return found


def _out_of_range(figures: Mapping[str, Span]) -> Iterator[Contradiction]:
    for name, span in figures.items():
        low, high = _RANGES.get(name, (-math.inf, math.inf))
        if span.is_below(low) or span.is_above(high):
            yield Contradiction((name,), "it lies outside the range of its measure")


def _complements(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    if "accuracy" in figures and "error" in figures:
        accuracy, rest = figures["accuracy"], figures["error"].complement
        if accuracy.is_above(rest.high) or (accuracy.is_below(rest.low) and not known.may_abstain):
            yield Contradiction(("accuracy", "error"), "the accuracy and the error do not add up to 100%")
    names = ("specificity", "false_positive_rate")
    if set(names) <= figures.keys() and not figures["specificity"].meets(figures["false_positive_rate"].complement):
        yield Contradiction(names, "the specificity and the false positive rate do not add up to 100%")


def _counts(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    right, wrong, total = (figures.get(name) for name in ("correct", "incorrect", "total"))
    slack = 0 if known.is_pooled else _UNEVEN_FOLDS / 4
    if right and wrong:
        both = Span(right.low + wrong.low, right.high + wrong.high)
        if total and (both.is_above(total.high) or (both.is_below(total.low) and not known.may_abstain)):
            yield Contradiction(("correct", "incorrect", "total"), "the counts do not add up to the total")
            return
        total = total or Span(both.low, math.inf if known.may_abstain else both.high)
    if total is None and known.is_pooled and not known.may_abstain:
        yield from _count_without_total(figures, known)
    if total is None or total.low <= 0:
        return
    sources = ("total",) if "total" in figures else ("correct", "incorrect")
    for name, count_name in (("accuracy", "correct"), ("error", "incorrect")):
        share, count = figures.get(name), figures.get(count_name)
        if share and count and not share.meets(Span(count.low / total.high - slack, count.high / total.low + slack)):
            yield Contradiction(tuple(dict.fromkeys([name, count_name, *sources])), f"the counts give another {name}")


def _count_without_total(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    """Yield a contradiction if a count and a share fit no number of rows.

    One count beside a share tells the number of rows, which must be whole.
    """
    name = next((name for name in ("correct", "incorrect") if name in figures), None)
    if name is None or not (told := _accuracy(figures, known)):
        return
    share_name, accuracy = told
    count = figures[name]
    share = accuracy if name == "correct" else accuracy.complement
    if count.low == count.high and share.high > 0:
        fewest = max(math.ceil(count.low / share.high - 1e-9), math.ceil(count.low), 1)
        if share.is_above(count.low / fewest):
            yield Contradiction((share_name, name), f"no number of rows gives both the count and the {share_name}")


def _accuracy(figures: Mapping[str, Span], known: Circumstances) -> tuple[str, Span] | None:
    """Return the share of the classified rows that are right, and the measure that tells it."""
    name = next((name for name in ("accuracy", "error") if name in figures), None)
    if name is None or known.may_abstain:
        return None
    return name, figures[name] if name == "accuracy" else figures[name].complement


def _kappa(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    if "kappa" in figures and (told := _accuracy(figures, known)):
        name, accuracy = told
        if figures["kappa"].is_above(accuracy.high):
            yield Contradiction(("kappa", name), "kappa cannot exceed the accuracy")
        elif figures["kappa"].is_below(accuracy.low - 1):
            yield Contradiction(("kappa", name), "kappa cannot lie further below 0 than the error rate")


def _errors(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    if "mae" in figures and "rmse" in figures:
        mae, rmse = figures["mae"], figures["rmse"]
        is_classification = known.class_count or {"accuracy", "kappa"} & figures.keys()
        if mae.is_above(rmse.high):
            yield Contradiction(("mae", "rmse"), "the MAE cannot exceed the RMSE")
        elif is_classification and 0 < rmse.low <= 1 and mae.is_below(rmse.low**2):
            yield Contradiction(("mae", "rmse"), "the MAE of probabilities cannot be below the square of their RMSE")


def _harmonic_mean(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if min(first, second) > 0 else 0


def _f_measure(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    """Yield a contradiction if F does not fit the precision and the recall.

    An average of F, over classes or folds, is at most the F of the averages, and may be much less.
    """
    names = ("f_measure", "precision", "sensitivity")
    if not set(names) <= figures.keys():
        return
    f_measure, precision, recall = (figures[name] for name in names)
    # A fold that never predicts a class has a recall of 0 for it, and drops out of the means of precision and F.
    may_drop_folds = not known.is_pooled and (known.is_of_one_class or recall.low < 0.5)
    if f_measure.is_above(_harmonic_mean(precision.high, 1 if may_drop_folds else recall.high)):
        yield Contradiction(names, "F cannot exceed the harmonic mean of precision and recall")
    elif known.is_pooled and known.is_of_one_class and f_measure.is_below(_harmonic_mean(precision.low, recall.low)):
        yield Contradiction(names, "the F of a class is the harmonic mean of its precision and recall")


def _rates_and_accuracy(figures: Mapping[str, Span], known: Circumstances) -> Iterator[Contradiction]:
    if "sensitivity" not in figures or not (told := _accuracy(figures, known)):
        return
    (name, accuracy), recall, specificity = told, figures["sensitivity"], figures.get("specificity")
    if known.is_weighted_average:
        if not recall.meets(accuracy):
            yield Contradiction(("sensitivity", name), "the weighted recall is the accuracy, and these differ")
    # With two classes, plain averages of the two rates are equal, and say nothing of the accuracy.
    elif known.class_count == 2 and specificity and (known.is_of_one_class or not recall.meets(specificity)):
        slack = 0 if known.is_pooled else _UNEVEN_FOLDS
        between = Span(min(recall.low, specificity.low) - slack, max(recall.high, specificity.high) + slack)
        if not accuracy.meets(between):
            reason = "with two classes, the accuracy lies between the sensitivity and the specificity"
            yield Contradiction(("sensitivity", "specificity", name), reason)


def misranked(values: Sequence[float], ranks: Sequence[float]) -> list[tuple[int, int]]:
    """Return the pairs of positions whose ranks contradict their values. Rank 1 may be the highest value or the lowest.

    Equal values may have different ranks, since their unprinted digits may differ. Different values may share a rank,
    as a tie within some margin, unless two values that lie closer together are ranked apart.
    """
    pairs = [(i, j) for i, j in combinations(range(len(values)), 2) if values[i] != values[j]]
    rising = [(i, j) for i, j in pairs if (values[i] - values[j]) * (ranks[i] - ranks[j]) > 0]
    falling = [(i, j) for i, j in pairs if (values[i] - values[j]) * (ranks[i] - ranks[j]) < 0]
    margin = min((abs(values[i] - values[j]) for i, j in rising + falling), default=math.inf)
    ties = [(i, j) for i, j in pairs if ranks[i] == ranks[j] and abs(values[i] - values[j]) > 2 * margin]
    return min(rising, falling, key=len) + ties
