"""FilteredClassifier: a learner behind a filter that is fitted on the training rows."""

from wekabridge.algorithms.algorithm import BOTH, Algorithm, Capabilities, NotModelled
from wekabridge.algorithms.equivalent_of import filter_equivalent, inner_equivalent
from wekabridge.algorithms.equivalents.description import Equivalent
from wekabridge.algorithms.meta.base_learner import has_even_weights, random_of, reseeded, sample_of
from wekabridge.algorithms.registry import model_of, native_filter_of, native_learner_of, transforms_of
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings
from wekabridge.algorithms.tallies import check_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model
from wekabridge.models.transform import transformed

OPTIONS = (
    Option("-F", "filter", SchemeSpec("supervised.attribute.Discretize")),
    Option("-S", "seed", 1),
    Option("-W", "classifier", SchemeSpec("J48"), is_last=True),
)


def fit(data: Encoded, *, filter: SchemeSpec, seed: int, classifier: SchemeSpec) -> Model:
    base, settings = native_learner_of(classifier)
    step, step_settings = native_filter_of(filter)
    check_known_class(data)
    transforms = step.train(data, step_settings)
    rows = transformed(data, transforms)
    if rows.class_index < 0:
        raise LearnerError(f"The filter {filter.short_name} removes the class. Name only other attributes.")
    if not base.capabilities.weights_behind_filter and (rows.weights != 1).any():
        raise LearnerError(f"{base.name} cannot handle row weights behind a filter. Remove them, or use J48.")
    needs_sample = not base.capabilities.weights and not has_even_weights(rows)
    if needs_sample or "seed" in settings:
        random = random_of(data, seed)
        if "seed" in step_settings:
            random.any_integer()  # the filter's seed
        rows = sample_of(rows, random) if needs_sample else rows
        settings = reseeded(base, settings, random)
    return with_filters(data.header, transforms, base.train(rows, settings))


def read(saved: JavaObject, header: Header) -> Model:
    if saved.get("m_ReorderOriginal") is not None or saved.get("m_ReorderFiltered") is not None:
        raise NotModelled("A FilteredClassifier that drew attributes by their weights runs only in Java.")
    inner = header_of(saved.m_FilteredInstances)
    if inner.labels != header.labels:
        raise NotModelled("A FilteredClassifier whose filter changes the class runs only in Java.")
    return with_filters(header, transforms_of(saved.m_Filter), model_of(saved.m_Classifier, inner))


def equivalent(settings: Settings, header: Header) -> Equivalent:
    _ = settings["seed"]  # it only chooses among random numbers, and scikit-learn's are others anyway
    preparation = filter_equivalent(settings["filter"], header)
    return preparation.before(inner_equivalent(settings["classifier"], preparation.header))


ALGORITHM = Algorithm(
    "weka.classifiers.meta.FilteredClassifier",
    "A learner behind a filter",
    BOTH,
    options=OPTIONS,
    capabilities=Capabilities(("numeric", "nominal", "date", "string")),
    fit=fit,
    read=read,
    equivalent=equivalent,
)
