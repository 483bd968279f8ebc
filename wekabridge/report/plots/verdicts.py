"""Plots of an audit and of its runs."""

from matplotlib.axes import Axes

from wekabridge.errors import UsageError
from wekabridge.replication.audit import Audit, JudgedClaim, Replication
from wekabridge.report.audit import entry_of
from wekabridge.report.plots.charts import MAX_BARS, draw_bars, draw_matrix, set_title
from wekabridge.report.saved import run_heading
from wekabridge.report.scores import figure, title_of
from wekabridge.report.understanding import measure_text

_COLOURS = {"replicated": "#166534", "inconclusive": "#b8960c", "plausible": "#b8960c", "differs": "#c2410c"}
_COLOURS |= {"impossible": "#9f1239", "not-run": "#5f6878"}


def _verdict_bars(ax: Axes, counts: dict[str, int], unit: str) -> None:
    draw_bars(ax, list(counts.items()), unit, colours=[_COLOURS[verdict] for verdict in counts])
    ax.locator_params(axis="x", integer=True)


def _seeds(ax: Axes, done: Replication) -> None:
    """Draw the file's figure beside the range that other seeds give."""
    spread = done.spread
    if spread is None or done.run is None:
        raise UsageError("No other seeds were tried for this run, so there is no spread to draw.")
    scale = 100 if spread.measure == "accuracy" else 1
    low, high, saved = (scale * value for value in (spread.lowest, spread.highest, spread.saved))
    ax.plot([low, high], [0, 0], "|-", color="#5f6878", markersize=14, label=f"WEKA over {spread.seeds} seeds")
    label = f"The file: {figure(spread.measure, spread.saved)}"
    ax.plot(saved, 0, "o", color=_COLOURS[done.verdict], markersize=9, label=label)
    ax.set(yticks=[], xlabel=title_of(spread.measure))
    ax.legend(frameon=False)
    set_title(ax, f"{done.verdict}: {run_heading(done.run)}")


def _confusion(ax: Axes, done: Replication) -> None:
    if done.run is None or done.run.counts is None or not done.run.labels:
        raise UsageError("This run has no confusion matrix to draw.")
    draw_matrix(ax, done.run.counts, done.run.labels, "True class", "Predicted class, in the file")
    set_title(ax, f"{done.verdict}: {run_heading(done.run)}")


REPLICATION = {
    "seeds": _seeds,
    "confusion": _confusion,
    "verdicts": lambda ax, done: _verdict_bars(ax, {done.verdict: 1}, "Runs"),
}


def _only_run(audit: Audit) -> Replication:
    if len(audit) != 1:
        raise UsageError(f"The audit has {len(audit)} runs. Plot one of them, as in audit[0].plot().")
    return audit[0]


def _distances(ax: Axes, audit: Audit) -> None:
    """Draw how far each figure of one measure lies from WEKA's. The measure is that of the first figure."""
    if audit.table is None:
        raise UsageError('Distances are drawn for a published table. Use kind="verdicts".')
    found = [claim for claim in audit.claims if claim.found is not None]
    claims = [claim for claim in found if claim.measure == found[0].measure]
    if not claims:
        raise UsageError("No figure of this table was run, so there is no distance to draw.")
    if len(claims) > MAX_BARS:
        claims.sort(key=lambda claim: -abs(claim.distance or 0))
    bars = [(_name_of(claim), claim.distance or 0) for claim in claims]
    texts, colours = [str(claim.verdict) for claim in claims], [_COLOURS[claim.verdict] for claim in claims]
    draw_bars(ax, bars, f"{measure_text(entry_of(claims[0]))}: claimed less found", texts=texts, colours=colours)
    # A distance within the printed digits must not fill the plot.
    reach = 1.4 * max(max(abs(claim.distance or 0), 10.0 ** (1 - claim.claim.decimals)) for claim in claims)
    ax.set_xlim(-reach, reach)
    ax.axvline(0, color="#888888", linewidth=0.8)


def _name_of(claim: JudgedClaim) -> str:
    entry = entry_of(claim)
    return ", ".join(filter(None, [claim.data, claim.learner, entry.condition, entry.class_label]))


AUDIT = {
    "distances": _distances,
    "seeds": lambda ax, audit: _seeds(ax, _only_run(audit)),
    "confusion": lambda ax, audit: _confusion(ax, _only_run(audit)),
    "verdicts": lambda ax, audit: _verdict_bars(ax, audit.counts, "Figures" if audit.table else "Runs"),
}
