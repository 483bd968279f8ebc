"""InputMappedClassifier matches new rows to its training header by name, which every Model does anyway."""

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.registry import model_of
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model


def read(saved: JavaObject, header: Header) -> Model:
    return model_of(saved.m_Classifier, header_of(saved.m_modelHeader))


def unwrapped(saved: JavaObject) -> JavaObject:
    """The learner that gives a saved object's labels. Any other wrapper takes the most probable class instead."""
    return unwrapped(saved.m_Classifier) if saved.is_a(ALGORITHM.class_name) else saved


ALGORITHM = Algorithm(
    "weka.classifiers.misc.InputMappedClassifier", "A learner that matches columns by name", BOTH, read=read
)
