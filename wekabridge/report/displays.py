"""How each kind of result is shown: as a repr, as HTML in a notebook and as a plot.

The text is what the result's command prints, recorded. So all of them say the same.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from wekabridge.errors import UsageError
from wekabridge.report.flags import speaking_to_python
from wekabridge.report.terminal import plain, printed_text
from wekabridge.report.transcript import Block, Text, abridged, recording
from wekabridge.utils.text import join_names, quoted


@dataclass(frozen=True)
class Display:
    """Its functions are named, and not imported, so that showing one result loads nothing for the others."""

    noun: str
    show: str
    """The function in this package that prints it."""
    plots: str | None = None
    """The table in `result_plots/` of its plots."""
    files: str | None = None
    """The function that gives the files beside its page, by their names."""


DISPLAYS = {
    "Dataset": Display("data set", "dataset:show_dataset", "datasets:DATASET"),
    "Comparison": Display("comparison", "comparison:show_comparison", "scores:COMPARISON"),
    "Result": Display("result", "comparison:show_result", "scores:RESULT"),
    "Study": Display("study", "study:show_study", "scores:STUDY"),
    "Audit": Display("audit", "audit:show_audit", "verdicts:AUDIT"),
    "Replication": Display("replication", "replication:show_replication", "verdicts:REPLICATION"),
    "TableAudit": Display("table audit", "table_audit:show_table_audit", "verdicts:TABLE_AUDIT"),
    "JudgedClaim": Display("claim", "table_audit:show_claim"),
    "SavedResults": Display("saved output", "saved:show_saved", "scores:SAVED_RESULTS"),
    "SavedResult": Display("saved run", "saved:show_saved_result", "scores:SAVED_RESULT"),
    "Crosscheck": Display(
        "crosscheck", "crosscheck:show_crosscheck", "crosschecks:CROSSCHECK", "crosscheck:crosscheck_files"
    ),
    "Port": Display("port", "port:show_port"),
    "Extraction": Display("rules", "extraction:show_rules", "models:EXTRACTION"),
    "RuleSet": Display("rules", "model:show_rule_set", "models:RULES"),
    "Rule": Display("rule", "model:show_rule"),
    "Model": Display("model", "model:show_model", "models:MODEL"),
    "PredictedTable": Display("prediction", "prediction:show_prediction", "models:PREDICTION"),
    "Export": Display("export", "conversion:show_export"),
}
"""By the name of the result's class, or of one that it extends."""


def display_of(result: object) -> Display:
    if type(result).__name__ == "Audit" and getattr(result, "table", None):
        return DISPLAYS["TableAudit"]
    return next(DISPLAYS[kind.__name__] for kind in type(result).__mro__ if kind.__name__ in DISPLAYS)


def blocks_of(result: object) -> list[Block]:
    with recording() as blocks:
        resolve_name(f"{__package__}.{display_of(result).show}")(result)
    return blocks


def _short_blocks(result: object) -> list[Block]:
    try:
        with speaking_to_python():
            return abridged(blocks_of(result))
    except Exception as error:  # a debugger or a traceback asks for a repr too, even of a half-made object
        return [Text(plain(f"<{type(result).__name__} that cannot be shown: {error!r}>"))]


def text_of(result: object) -> str:
    return printed_text(_short_blocks(result))


def html_of(result: object) -> str:
    from wekabridge.report.pages import rendered

    return rendered("blocks.html", blocks=_short_blocks(result))


def plots_of(result: object) -> Mapping[str, Callable[..., object]]:
    table = display_of(result).plots
    return resolve_name(f"{__package__}.result_plots.{table}") if table else {}


def files_of(result: object) -> Mapping[str, str]:
    function = display_of(result).files
    return resolve_name(f"{__package__}.{function}")(result) if function else {}


def plot(result: object, ax: Any, kind: str | None, options: Mapping[str, Any]) -> Any:
    """Without a `kind`, draw the first that suits the result."""
    plots = plots_of(result)
    if isinstance(ax, str):
        raise UsageError(f"The first argument is the Axes to draw on. Write plot(kind={quoted(ax)}).")
    if kind is not None and kind not in plots:
        raise UsageError(f"There is no plot {quoted(kind)} of this result. The kinds are {join_names(plots)}.")
    drawings = [draw for name, draw in plots.items() if kind in (None, name) and set(options) <= _options_of(draw)]
    if not drawings:
        taken = sorted({option for name in plots if kind in (None, name) for option in _options_of(plots[name])})
        raise UsageError(
            f"This plot does not take {join_names(options)}. It takes {join_names(taken) or 'no options'}."
        )
    if ax is not None:
        return _first_that_suits(drawings, ax, result, options)
    from matplotlib import pyplot

    figure, ax = pyplot.subplots(figsize=(8, 5), layout="constrained")
    try:
        return _first_that_suits(drawings, ax, result, options)
    except UsageError:
        pyplot.close(figure)
        raise


def _options_of(draw: Callable[..., object]) -> set[str]:
    return set(list(inspect.signature(draw).parameters)[2:])


def _first_that_suits(
    drawings: list[Callable[..., object]], ax: Any, result: object, options: Mapping[str, Any]
) -> Any:
    refusals = []
    for draw in drawings:
        try:
            draw(ax, result, **options)
        except UsageError as refusal:
            refusals.append(refusal)
        else:
            return ax
    raise refusals[0]
