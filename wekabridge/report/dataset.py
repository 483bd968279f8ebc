"""A `Dataset`, described."""

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.header import Attribute
from wekabridge.report.terminal import say, show_table
from wekabridge.utils.text import join_names

_SHOWN_ATTRIBUTES, _SHOWN_CLASSES = 25, 20


def class_counts(data: Dataset) -> dict[str, int]:
    if not data.labels:
        return {}
    classes = data.classes
    return dict(zip(data.labels, np.bincount(classes[classes >= 0], minlength=len(data.labels)).tolist(), strict=True))


def show_dataset(data: Dataset) -> None:
    attributes = data.attributes
    target = f"{len(data.labels)} classes of {data.class_name}" if data.labels else f"the class is {data.class_name}"
    say(f"{data.relation[:60]}: {len(data)} rows of {len(attributes)} attributes, {target}", style="bold")
    if counts := [f"{label} {count}" for label, count in class_counts(data).items()]:
        more = f", and {len(counts) - _SHOWN_CLASSES} more classes" if len(counts) > _SHOWN_CLASSES else ""
        say(f"Rows by class: {', '.join(counts[:_SHOWN_CLASSES])}{more}.")
    if (data.weights != 1).any():
        say(f"The rows have weights, which add up to {data.weights.sum():g}.")
    say()
    rows = [
        [attribute.name, attribute.kind, _values(data, attribute), np.asarray(data.frame[attribute.name].isna()).sum()]
        for attribute in attributes[:_SHOWN_ATTRIBUTES]
    ]
    show_table(["Attribute", "Type", "Values", "Missing"], rows, text_columns=3)
    if len(attributes) > len(rows):
        say(f"... and {len(attributes) - len(rows)} more attributes, which .frame holds", style="dim")


def _values(data: Dataset, attribute: Attribute) -> str:
    if attribute.kind == "nominal":
        return join_names(attribute.labels, 5)
    known = data.frame[attribute.name].dropna()
    if attribute.kind not in ("numeric", "date") or known.empty:
        return ""
    if attribute.kind == "date":
        return f"{known.min()} to {known.max()}"
    numbers = known.to_numpy(dtype=float)
    return f"{numbers.min():.7g} to {numbers.max():.7g}"
