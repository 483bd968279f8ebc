"""SimpleLinearRegression: a line through the one attribute that fits best."""

import numpy as np

from wekabridge.algorithms.algorithm import NUMBERS, Algorithm
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.condition import Condition
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model
from wekabridge.models.rule_list import RuleList


def read(saved: JavaObject, header: Header) -> Model:
    weights = np.zeros((len(header.attributes), 1))
    if saved.m_attribute is not None:
        weights[saved.m_attributeIndex] = saved.m_slope
    # Early releases have no answer where the attribute is missing.
    if_missing = saved.get("m_classMeanForMissing", np.nan)
    if saved.m_attribute is not None and not saved.m_slope:  # a level line, which still minds a missing value
        lacks = Condition(saved.m_attributeIndex, "missing", None, 1.0)
        return RuleList(header, saved.short_name, ((lacks,),), np.array([[if_missing]]), np.array([saved.m_intercept]))
    return Linear(header, weights, np.array([saved.m_intercept]), score_if_missing=if_missing)


ALGORITHM = Algorithm(
    "weka.classifiers.functions.SimpleLinearRegression", "A line through the best attribute", NUMBERS, read=read
)
