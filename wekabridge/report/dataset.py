"""A `Dataset`, and its conversion to another format, as documents."""

from typing import TYPE_CHECKING

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.header import Attribute
from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Preformatted, Table
from wekabridge.utils.files import FilePath
from wekabridge.utils.text import join_names

if TYPE_CHECKING:
    from wekabridge.workflows.convert import Conversion

_SHOWN_ATTRIBUTES = 25
_SHOWN_CLASSES = 20


def class_counts(data: Dataset) -> dict[str, int]:
    if not data.labels:
        return {}
    classes = data.classes
    return dict(zip(data.labels, np.bincount(classes[classes >= 0], minlength=len(data.labels)).tolist(), strict=True))


def dataset_document(data: Dataset) -> Document:
    attributes = data.attributes
    target = f"{len(data.labels)} classes of {data.class_name}" if data.labels else f"the class is {data.class_name}"
    yield Heading(f"{data.relation[:60]}: {len(data)} rows of {len(attributes)} attributes, {target}")
    if counts := [f"{label} {count}" for label, count in class_counts(data).items()]:
        more = f", and {len(counts) - _SHOWN_CLASSES} more classes" if len(counts) > _SHOWN_CLASSES else ""
        yield Paragraph(f"Rows by class: {', '.join(counts[:_SHOWN_CLASSES])}{more}.")
    if (data.weights != 1).any():
        yield Paragraph(f"The rows have weights, which add up to {data.weights.sum():g}.")
    rows = [
        [attribute.name, attribute.kind, _values(data, attribute), str(missing_count(data, attribute.name))]
        for attribute in attributes[:_SHOWN_ATTRIBUTES]
    ]
    yield BlankLine()
    yield Table(["Attribute", "Type", "Values", "Missing"], rows, text_columns=3)
    if len(attributes) > len(rows):
        yield Paragraph(f"... and {len(attributes) - len(rows)} more attributes, which .frame holds", "dim")


def missing_count(data: Dataset, name: str) -> int:
    return int(np.asarray(data.frame[name].isna()).sum())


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


def conversion_document(done: "Conversion", target: FilePath | None) -> Document:
    lines = []
    if target:
        lines.append(f"Wrote {done.rows} rows of {done.attributes} attributes to {target}.")
    if done.not_kept:
        lost = "; ".join(done.not_kept)
        lines.append(f"Every cell is kept, but the format has no place for {lost}. xlsx and Parquet do.")
    for path, differences in done.liac_differences.items():
        lines.append(f"liac-arff reads {path} {'differently:' if differences else 'the same.'}")
        lines += [f"- {difference}" for difference in differences]
    yield Preformatted("\n".join(lines))
