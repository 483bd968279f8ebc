"""SimpleLogistic: Landwehr, Hall and Frank's logistic regression, boosted one attribute at a time."""

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.inner_schemes import inner_filters
from wekabridge.algorithms.trees.lmt import boosted_lines
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model


def read(saved: JavaObject, header: Header) -> Model:
    transforms, inner = inner_filters(header, saved.m_ReplaceMissingValues, saved.m_NominalToBinary)
    return with_filters(header, transforms, boosted_lines(saved.m_boostedModel, inner))


ALGORITHM = Algorithm("weka.classifiers.functions.SimpleLogistic", "Boosted logistic regression", read=read, slowness=1)
