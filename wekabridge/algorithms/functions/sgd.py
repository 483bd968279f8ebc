"""SGD: a linear model for two classes or a number, by stochastic gradient descent."""

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.inner_schemes import inner_filters
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model

_LOG_LOSS = 1


def read(saved: JavaObject, header: Header) -> Model:
    transforms, inner = inner_filters(header, saved.m_replaceMissing, saved.m_nominalToBinary, saved.m_normalize)
    table = saved.m_weights.astype(float)[:, None]
    table[inner.class_index] = 0
    if header.task == "regression":
        return with_filters(header, transforms, Linear(inner, table[:-1], table[-1]))
    table = np.pad(table, ((0, 0), (1, 0)))
    model = Linear(inner, table[:-1], table[-1], "odds" if saved.m_loss == _LOG_LOSS else "largest")
    return with_filters(header, transforms, model)


ALGORITHM = Algorithm("weka.classifiers.functions.SGD", "Linear model by gradient descent", BOTH, read=read)
