"""SimpleLogistic: Landwehr, Hall and Frank's logistic regression, boosted one attribute at a time."""

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.boosted_lines import centring_matrix, summed_lines
from wekabridge.algorithms.inner_filters import inner_filters
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import behind
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model


def read(saved: JavaObject, header: Header) -> Model:
    transforms, inner = inner_filters(header, saved.m_ReplaceMissingValues, saved.m_NominalToBinary)
    boosted, centring = saved.m_boostedModel, centring_matrix(len(inner.labels))
    weights, intercepts = summed_lines((_used_lines(boosted, lines) for lines in boosted.m_regressions), inner)
    return behind(header, transforms, Linear(inner, weights @ centring, intercepts @ centring, "softmax"))


def _used_lines(boosted: JavaObject, lines: list[JavaObject | None]) -> list[JavaObject | None]:
    """Early releases keep a line for each round, and later ones the sum of the lines of each attribute."""
    is_by_round = any(line is not None and line.class_name.startswith("weka.classifiers.functions") for line in lines)
    return lines[: boosted.m_numRegressions] if is_by_round else lines


ALGORITHM = Algorithm("weka.classifiers.functions.SimpleLogistic", "Boosted logistic regression", read=read)
