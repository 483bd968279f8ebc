"""The ZeroR that many learners keep in place of their own model when the data has only a class."""

from wekabridge.algorithms.registry import algorithm_with, model_of
from wekabridge.algorithms.tallies import of_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model


def fallback_of(learner: JavaObject, header: Header) -> Model | None:
    saved = learner.get("m_ZeroR") or learner.get("m_zeroR")
    return None if saved is None else model_of(saved, header)


def fitted_fallback(data: Encoded) -> Model:
    return algorithm_with("fit", "ZeroR").train(of_known_class(data), {})
