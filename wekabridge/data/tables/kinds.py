"""Deciding what each column of a typed-in table holds: numbers, dates or labels."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import are_class_codes, label_text, nominal_column
from wekabridge.data.header import check_exact
from wekabridge.data.read_options import Notes, ReadOptions
from wekabridge.data.tables.column import TableColumn
from wekabridge.data.tables.numbers import are_dotted_dates, has_unit, readings
from wekabridge.utils.text import quoted

_FEW_LABELS = 50
_TYPED_CODE = re.compile(r"\+\d+|-?0\d+")
"""A whole number with a sign or zeros that no program writes for a plain number."""


def typed_columns(
    columns: Sequence[TableColumn],
    options: ReadOptions,
    *,
    nominal: Collection[str] = (),
    class_name: str | None = None,
    separator: str | None = None,
) -> tuple[dict[str, Any], Notes]:
    """Type each column. Those in `nominal` hold labels, and those of a test set what they held in training."""
    trained = options.training.attributes if options.training else {}
    numeric = {
        column
        for column in columns
        if (trained[column.name].kind == "numeric" if column.name in trained else column.is_numeric)
        and column.name not in nominal
    }
    marks = set().union(*(column.decimal_marks for column in numeric))
    usual = _usual_decimals(separator, options.training.notes if options.training else Notes())
    typed = {}
    for column in columns:
        known, is_class = trained.get(column.name), column.name == class_name
        if known and known.kind in ("nominal", "string"):
            cells = _training_labels(column, known.labels)
        elif column.name in nominal:
            cells = nominal_column(_cells(column, keeps_marks=is_class or not column.is_numeric))
        elif column not in numeric:
            cells = _labels_or_dates(column)
        elif is_class and not column.is_text.any() and _is_typed_as_labels(column):
            cells = _class_labels(column)
        else:
            if not (known or options.decimal or options.like_weka):
                _check_not_dates(column)
            cells = _numbers(column, options.decimal or column.decimal_marks or marks, usual)
        typed[column.name] = cells
    return typed, Notes(separator, next(iter(marks)) if len(marks) == 1 else None)


def _usual_decimals(separator: str | None, training: Notes) -> dict[str, str]:
    """Return the decimal mark to assume for 1.234 and for 1,234, by the sign in them, in a table that shows none."""
    if separator == ",":
        usual = {".": ".", ",": "."}
    elif separator == ";":  # countries that separate with semicolons do so because their decimal mark is the comma
        usual = {}
    else:
        usual = {".": "."}
    if training.decimal is None:
        return usual
    signs = ".," if training.separator == separator else training.decimal
    return usual | dict.fromkeys(signs, training.decimal)


def _numbers(column: TableColumn, marks: Collection[str], usual: Mapping[str, str]) -> np.ndarray:
    """Return each row's number, by the decimal `marks` that the table shows or else by the `usual` ones."""
    if column.is_text.any():
        raise column.fault(column.is_text, "is not a number. Mend it, leave it empty, or use `nominal` or `drop`.")
    unsure = {".": np.abs(column.point) < np.abs(column.comma), ",": np.abs(column.point) > np.abs(column.comma)}
    marks = marks or {usual.get(sign, "unknown") for sign, values in unsure.items() if values.any()}
    if set(marks) not in ({"."}, {","}) and (either := unsure["."] | unsure[","]).any():
        raise column.fault(either, "may have a decimal mark or a thousands mark. Set `decimal` to '.' or ','.")
    for value in column.values[np.abs(column.point) >= 2**53]:
        check_exact(value, column.name)
    return column.by_row(column.numbers("," if set(marks) == {","} else "."), np.nan)


def _check_not_dates(column: TableColumn) -> None:
    if are_dotted_dates(column.values[column.is_number]):
        raise column.fault(
            column.is_number,
            "looks like a date or a time, as does the rest of the column. "
            "Use `nominal` or `drop`, or `decimal` . if these are numbers.",
        )


def _cells(column: TableColumn, *, keeps_marks: bool) -> np.ndarray:
    return column.by_row(
        column.values if keeps_marks else np.where(column.is_mark, np.array(None), column.values), None
    )


def _is_typed_as_labels(column: TableColumn) -> bool:
    """Return whether a class of whole numbers would lose a label, or the spelling of one, if read as numbers."""
    numbers = column.numbers(".")[column.is_number]
    if not are_class_codes(numbers):
        return False
    has_typed_codes = any(_TYPED_CODE.fullmatch(str(value)) for value in column.values)
    spellings = {label_text(value) for value in column.values[column.is_number]}
    return has_typed_codes or bool(column.is_mark.any()) or len(spellings) > len(set(numbers))


def _class_labels(column: TableColumn) -> pd.Categorical:
    """Return a class of codes as labels.

    Codes stand in ascending order. Beside a word, they stand in order of appearance, as in WEKA's loader.
    """
    texts = [label_text(value) for value in column.values]
    numbers = column.numbers(".")
    # 01 and 1 are two codes, but 1.0 and 1 may be one.
    meanings = [
        text if np.isnan(number) or _TYPED_CODE.fullmatch(text) else label_text(number)
        for text, number in zip(texts, numbers, strict=True)
    ]
    _check_spellings(column, meanings)
    labels = nominal_column(_cells(column, keeps_marks=True))
    if column.is_mark.any():
        return labels
    number_of = dict(zip(texts, numbers, strict=True))
    return labels.reorder_categories(sorted(labels.categories, key=lambda label: number_of[label]))


def _training_labels(column: TableColumn, labels: Sequence[str]) -> pd.Categorical:
    """Read labels as in the training data, where 1.0 may have become the code 1, and NA among numbers was missing."""
    declared = set(labels)
    are_numbers = bool(labels) and not any(np.isnan(readings(label)).all() for label in labels)
    values = column.values.copy()
    for position, (text, number) in enumerate(zip(map(label_text, values), column.numbers("."), strict=True)):
        if are_numbers and text not in declared and not _TYPED_CODE.fullmatch(text):
            if column.is_mark[position]:
                values[position] = None
            elif label_text(number) in declared:
                values[position] = number
    return nominal_column(column.by_row(values, None))


def _labels_or_dates(column: TableColumn) -> Any:
    is_date = np.array([isinstance(value, datetime) for value in column.values], dtype=bool)
    if is_date.any():
        if (odd := ~is_date & ~column.is_mark).any():
            fewer = odd if column.counts[odd].sum() <= column.counts[is_date].sum() else is_date
            raise column.fault(fewer, "shows that the column mixes dates with other values. Mend it, or use `nominal`.")
        return pd.to_datetime(_cells(column, keeps_marks=False)).array
    with_unit = np.array([has_unit(value) for value in column.values], dtype=bool)
    if with_unit.any() and (with_unit | ~column.is_text).all():
        raise column.fault(with_unit, "is a number with a sign or unit. Save it as a plain number, or use `nominal`.")
    _check_spellings(column, [folded_label(label_text(value)) for value in column.values])
    return nominal_column(_cells(column, keeps_marks=True))


def folded_label(label: str) -> str:
    """Return what is left of a label if letter case, the encoding of accents and a final full stop do not count."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _check_spellings(column: TableColumn, meanings: list[str]) -> None:
    """Refuse two labels that probably mean the same."""
    folded = pd.Index(meanings)
    is_variant = folded.duplicated() & ~pd.Index([label_text(value) for value in column.values]).duplicated()
    if is_variant.any() and folded.nunique() <= _FEW_LABELS:
        first = column.values[(folded == folded[is_variant.argmax()]).argmax()]
        raise column.fault(
            is_variant,
            f"differs from {quoted(first)} only in letter case or spelling. Mend it, or keep both with `nominal`.",
        )
