"""A `Model`, its training and its export, as documents and as JSON. Nothing here starts Java."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wekabridge.errors import WekabridgeError
from wekabridge.learners.java_model import JavaModel
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.rule_list import RuleList
from wekabridge.models.trees.tree import Tree
from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Preformatted, Table
from wekabridge.utils.files import FilePath
from wekabridge.utils.text import counted, join_names

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.workflows.export_model import Export

_MOST_BYTES = 2**20
"""A larger model of WEKA's is not taken apart just to be shown."""
_SHOWN_IMPORTANCES = 10


def model_document(model: Model) -> Document:
    yield Heading(_summary(model, _name(model)))
    if model.labels:
        yield Paragraph(f"Classes: {join_names(model.labels, 10)}.")
    if not isinstance(model, JavaModel):
        yield from _content(model)
    elif len(model.content) <= _MOST_BYTES:
        with suppress(WekabridgeError):  # only Java can look inside it
            yield from _content(model.without_java())


def _name(model: Model) -> str:
    if isinstance(model, JavaModel):
        return " ".join([model.words[0].rpartition(".")[2], *model.words[1:]])
    if isinstance(model, Filtered):
        return _name(model.model)
    return model.kind if isinstance(model, Tree | RuleList) else f"{type(model).__name__} model"


def _content(model: Model) -> Document:
    inner = model.model if isinstance(model, Filtered) else model
    if isinstance(inner, Tree | RuleList):
        if inner is not model:
            yield Paragraph("Its tests are of the attributes as its filters give them.", "dim")
        text = inner.to_text() if isinstance(inner, Tree) else inner.to_rules().to_text()
        yield BlankLine()
        yield Preformatted(text.strip("\n"))
    elif isinstance(inner, Ensemble):
        members = Counter(map(_name, inner.members))
        yield Paragraph(f"Members: {', '.join(f'{count} of {name}' for name, count in members.items())}.")
        yield from _importances(model)
    else:
        with suppress(WekabridgeError):  # it is not linear
            yield from coefficients_document(model.coefficients())


def ranked_importances(model: Model) -> list[tuple[str, float]]:
    names = [attribute.name for attribute in model.header.predictors]
    return sorted(zip(names, model.feature_importances_.tolist(), strict=True), key=lambda pair: -pair[1])


def _importances(model: Model) -> Document:
    try:
        ranked = ranked_importances(model)
    except AttributeError:  # its members are no trees
        return
    rows = [[name, f"{share:.3f}"] for name, share in ranked[:_SHOWN_IMPORTANCES]]
    yield BlankLine()
    yield Table(["Most important attributes", "Importance"], rows)


def training_json(model: Model, learner: str, out: Path) -> dict[str, Any]:
    return {
        "learner": learner,
        "task": model.header.task,
        "class": model.header.target.name,
        "labels": model.labels,
        "attributes": [attribute.name for attribute in model.header.predictors],
        "weka_version": model.weka_version if isinstance(model, JavaModel) else None,
        "out": str(out),
    }


def task_text(model: Model) -> str:
    """Return the model's task, and what it predicts."""
    name = model.header.target.name
    return f"classification, {len(model.labels)} classes of {name}" if model.labels else f"regression of {name}"


def _summary(model: Model, learner: str) -> str:
    release = f"; WEKA {model.weka_version}" if isinstance(model, JavaModel) else ""
    return f"{learner}: {task_text(model)}, from {counted(len(model.header.predictors), 'attribute')}{release}"


def training_document(model: Model, learner: str, out: Path) -> Document:
    yield Paragraph(_summary(model, learner))
    yield Preformatted(f"Wrote the model to {out}.")


def coefficients_json(frame: "pd.DataFrame") -> dict[str, Any]:
    return {"coefficients": frame.to_dict("records")}


def coefficients_document(frame: "pd.DataFrame") -> Document:
    yield Paragraph(
        "Each score is the sum of its lines. A condition in brackets is 1 if it holds, and otherwise 0.", "dim"
    )
    for score, terms in frame.groupby("score", sort=False):
        lines = []
        for coefficient, formula in zip(terms["coefficient"].tolist(), terms["multiplies"], strict=True):
            if not formula:
                lines.append(f"{coefficient!r:>24}")
            elif coefficient:
                lines.append(f"{coefficient!r:>24} * {formula}")
        yield BlankLine()
        yield Heading(str(score))
        yield Preformatted("\n".join(lines))


def export_document(done: "Export", target: FilePath | None = None) -> Document:
    lines = []
    if done.rows:
        file = f"The {done.format} file" + (f", run by {done.engine}," if done.engine else "")
        reference = "WEKA" if done.reference == "weka" else "the model"
        lines.append(f"{file} agrees with {reference} on {done.agreeing} of {done.rows} rows.")
    if done.is_written:
        written = f"Wrote {target or f'the {done.format} file'}."
        lines.append(written if done.rows else f"{written} To check it on your rows, give `data`.")
    else:
        lines.append(f"Nothing was written, since these rows differ: {join_names(done.differing_rows)}.")
    if done.is_release_assumed:
        lines.append("It predicts as WEKA has done since 3.8.5. If an earlier release saved the model, give `weka`.")
    if done.is_rounded:
        lines.append("The tree was read from print, so its thresholds are rounded. Its .model file has them in full.")
    yield Preformatted("\n".join(lines))
