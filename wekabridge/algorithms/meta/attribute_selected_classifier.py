"""AttributeSelectedClassifier: a learner behind a selection that is made on the training rows."""

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.filters.attribute_selection import transforms_of_selection
from wekabridge.algorithms.registry import model_of, native_learner_of
from wekabridge.algorithms.selection.evaluators import selector
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Column
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model
from wekabridge.models.transform import ColumnMap

OPTIONS = (
    Option("-E", "evaluator", SchemeSpec("CfsSubsetEval")),
    Option("-S", "search", SchemeSpec("BestFirst")),
    Option("-W", "classifier", SchemeSpec("J48"), is_last=True),
)


def check(settings: Settings) -> None:
    selector(settings["evaluator"], settings["search"])


def fit(data: Encoded, *, evaluator: SchemeSpec, search: SchemeSpec, classifier: SchemeSpec) -> Model:
    if data.header.task != "classification":
        raise LearnerError("The native selections need a nominal class. Use weka:AttributeSelectedClassifier.")
    base, settings = native_learner_of(classifier)
    kept = selector(evaluator, search)(data)
    if len(kept) == len(data.attributes) - 1:  # WEKA then leaves the attributes in their order
        return base.train(data, settings)
    rows = data.select(kept)
    choice = ColumnMap(rows.header, tuple(map(Column, [*kept, data.class_index])))
    return with_filters(data.header, [choice], base.train(rows, settings))


def read(saved: JavaObject, header: Header) -> Model:
    if saved.m_AttributeSelection is None:  # it had no rows to select on
        return model_of(saved.m_Classifier, header)
    inner = header_of(saved.m_ReducedHeader)
    transforms = transforms_of_selection(saved.m_AttributeSelection, header, inner)
    return with_filters(header, transforms, model_of(saved.m_Classifier, inner))


ALGORITHM = Algorithm(
    "weka.classifiers.meta.AttributeSelectedClassifier",
    "A learner behind an attribute selection",
    BOTH,
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
)
