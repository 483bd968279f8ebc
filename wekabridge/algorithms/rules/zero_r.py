"""ZeroR: the classes' frequencies, or the mean, whatever the row."""

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm, Capabilities
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting
from wekabridge.algorithms.settings import Settings
from wekabridge.algorithms.tallies import tally, total, with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.rule_list import NEGLIGIBLE, RuleList


def fit(data: Encoded) -> RuleList:
    data, size = with_known_class(data), len(data.header.labels)
    targets, weight = data.column(data.class_index), total(data.weights, size)
    sums = tally(targets, data.weights, size, 1.0) if size else np.array([total(targets * data.weights)])
    return _always(data.header, sums / weight if weight > NEGLIGIBLE else sums)


def read(saved: JavaObject, header: Header) -> RuleList:
    check_class_position(saved.m_Class, header)
    return _always(header, np.array([saved.m_ClassValue] if saved.m_Counts is None else saved.m_Counts, float))


def _always(header: Header, answer: np.ndarray) -> RuleList:
    return RuleList(header, "ZeroR", (), np.zeros((0, len(answer))), answer)


def check_class_position(attribute: JavaObject, header: Header) -> None:
    """Raise `ValueError` if the class stood elsewhere in training.

    This is for a learner that keeps its class attribute but no header, so that the header may be the user's.
    """
    if attribute.m_Index != header.class_index:
        raise ValueError(f"its class is attribute {attribute.m_Index + 1}")


def equivalent(settings: Settings, header: Header) -> Equivalent:
    if header.task == "regression":
        strategy, differences = Setting("strategy", "mean", "the mean of the class"), []
    else:
        strategy = Setting("strategy", "prior", "the most frequent class")
        differences = ["WEKA starts each class's count at 1.", steps.TIED_CLASSES]
    learner = PipelineStep("learner", steps.for_task(header, "sklearn.dummy.Dummy"), "ZeroR", (strategy,))
    return Equivalent((learner,), tuple(differences))


ALGORITHM = Algorithm(
    "weka.classifiers.rules.ZeroR",
    "The most frequent class, or the mean",
    BOTH,
    capabilities=Capabilities(("numeric", "nominal", "date", "string", "relational")),
    fit=fit,
    read=read,
    equivalent=equivalent,
)
