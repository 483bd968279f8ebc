"""A model that was just trained, for the terminal and as JSON."""

from pathlib import Path
from typing import Any

from wekabridge.learners.java_model import JavaModel
from wekabridge.models.model import Model
from wekabridge.report.terminal import say


def training_document(model: Model, learner: str, out: Path) -> dict[str, Any]:
    return {
        "learner": learner,
        "task": model.header.task,
        "class": model.header.target.name,
        "labels": model.labels,
        "attributes": [attribute.name for attribute in model.header.predictors],
        "weka_version": model.weka_version if isinstance(model, JavaModel) else None,
        "out": str(out),
    }


def purpose(model: Model) -> str:
    """Its task, and what it predicts."""
    name = model.header.target.name
    return f"classification, {len(model.labels)} classes of {name}" if model.labels else f"regression of {name}"


def model_heading(model: Model, learner: str) -> str:
    release = f"; WEKA {model.weka_version}" if isinstance(model, JavaModel) else ""
    count = len(model.header.predictors)
    return f"{learner}: {purpose(model)}, from {count} attribute{'s' * (count != 1)}{release}"


def show_training(model: Model, learner: str, out: Path) -> None:
    say(model_heading(model, learner))
    say(f"Wrote the model to {out}.", wrap=False)
