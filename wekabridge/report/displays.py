"""How each kind of result is shown: as a repr, as HTML in a notebook and as a plot.

A result has one document, which its command prints too. So all of them say the same.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from wekabridge.errors import UsageError
from wekabridge.report.document import Block, Document, Paragraph, abridged
from wekabridge.report.terminal import to_text
from wekabridge.utils.text import join_names, quoted


@dataclass(frozen=True)
class Display:
    """How a kind of result is shown. Its functions are named and not imported, so it loads nothing for the others."""

    noun: str
    document: str
    """The function in this package that makes its document."""
    plots: str | None = None
    """The table in `plots/` of its plots."""
    files: str | None = None
    """The function that gives the files beside its page, by their names."""


DISPLAYS = {
    "Dataset": Display("data set", "dataset:dataset_document", "models:DATASET"),
    "Comparison": Display("comparison", "comparison:comparison_document", "scores:COMPARISON"),
    "Result": Display("result", "comparison:result_document", "scores:RESULT"),
    "Study": Display("study", "study:study_document", "scores:STUDY"),
    "Audit": Display("audit", "audit:audit_document", "verdicts:AUDIT"),
    "Replication": Display("replication", "audit:replication_document", "verdicts:REPLICATION"),
    "JudgedClaim": Display("claim", "audit:claim_document"),
    "SavedResults": Display("saved output", "saved:saved_document", "scores:SAVED_RESULTS"),
    "SavedResult": Display("saved run", "saved:saved_run_document", "scores:SAVED_RESULT"),
    "Crosscheck": Display(
        "crosscheck", "crosscheck:crosscheck_document", "crosschecks:CROSSCHECK", "crosscheck:crosscheck_files"
    ),
    "Port": Display("port", "port:port_document"),
    "Extraction": Display("rules", "rules:extraction_document", "models:EXTRACTION"),
    "RuleSet": Display("rules", "rules:rule_set_document", "models:RULES"),
    "Rule": Display("rule", "rules:rule_document"),
    "Model": Display("model", "model:model_document", "models:MODEL"),
    "PredictedTable": Display("prediction", "prediction:prediction_document", "models:PREDICTION"),
    "Export": Display("export", "model:export_document"),
}
"""By the name of the result's class, or of one that it extends."""


def display_of(result: object) -> Display:
    return next(DISPLAYS[kind.__name__] for kind in type(result).__mro__ if kind.__name__ in DISPLAYS)


def document_of(result: object) -> Document:
    return resolve_name(f"{__package__}.{display_of(result).document}")(result)


def _short_document(result: object) -> list[Block]:
    try:
        return abridged(document_of(result))
    except Exception as error:  # a debugger or a traceback asks for a repr too, even of a half-made object
        return [Paragraph(f"<{type(result).__name__} that cannot be shown: {error!r}>")]


def text_of(result: object) -> str:
    return to_text(_short_document(result))


def html_of(result: object) -> str:
    from wekabridge.report.pages import to_html

    return to_html(_short_document(result))


def plots_of(result: object) -> Mapping[str, Callable[..., object]]:
    table = display_of(result).plots
    return resolve_name(f"{__package__}.plots.{table}") if table else {}


def files_of(result: object) -> Mapping[str, str]:
    function = display_of(result).files
    return resolve_name(f"{__package__}.{function}")(result) if function else {}


def plot(result: object, ax: Any, kind: str | None, options: Mapping[str, Any]) -> Any:
    """Draw a result and return the axes. Without a `kind`, draw the first plot that suits it."""
    plots = plots_of(result)
    if isinstance(ax, str):
        raise UsageError(f"The first argument is the Axes to draw on. Write plot(kind={quoted(ax)}).")
    if kind is not None and kind not in plots:
        raise UsageError(f"There is no plot {quoted(kind)} of this result. The kinds are {join_names(plots)}.")
    candidates = list(plots.values()) if kind is None else [plots[kind]]
    drawings = [draw for draw in candidates if set(options) <= _options_of(draw)]
    if not drawings:
        taken = sorted({option for draw in candidates for option in _options_of(draw)})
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
    """Return the names of the parameters after the axes and the result."""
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
