"""What SimpleLogistic and LMT share: lines through one attribute, which LogitBoost has added up."""

import numpy as np

from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.linear import BoostedLines


def boosted_lines(booster: JavaObject, header: Header, first: list[list[JavaObject]] | None = None) -> BoostedLines:
    """The model of a saved LogisticBase. `first` holds each class's lines that are added before its own.

    Early releases keep a line for each round, and later ones the sum of the lines of each attribute.
    """
    by_class = booster.m_regressions
    if any(line is not None and line.class_name.startswith("weka.classifiers.functions") for line in by_class[0]):
        by_class = [lines[: booster.m_numRegressions] for lines in by_class]
    if first:
        by_class = [earlier + lines for earlier, lines in zip(first, by_class, strict=True)]
    table = np.array([list(map(_numbers, lines)) for lines in by_class], float).reshape(len(header.labels), -1, 3)
    attributes, slopes, intercepts = table[:, table[:, :, 1:].any(axis=(0, 2))].T
    return BoostedLines(header, attributes.astype(int), slopes, intercepts)


def _numbers(line: JavaObject | None) -> tuple[int, float, float]:
    if line is None:
        return 0, 0.0, 0.0
    return line.m_attributeIndex if line.m_slope else 0, line.m_slope, line.m_intercept
