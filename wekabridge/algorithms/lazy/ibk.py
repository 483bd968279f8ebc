"""IBk: Aha and Kibler's nearest neighbours."""

from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm, NotModelled, WekaClass
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.registry import model_of
from wekabridge.algorithms.releases import SPARSE_RANGES, is_from_3_6
from wekabridge.algorithms.rules import zero_r
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require
from wekabridge.algorithms.tallies import with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.saved_model import rows_of
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.distances import among_first
from wekabridge.models.model import Model
from wekabridge.models.neighbours import Neighbours, Weighting, last_stored
from wekabridge.utils.text import quoted

OPTIONS = (
    Option("-K", "knn", 1),
    Option("-I", "inverse_distance", False),
    Option("-F", "one_minus_distance", False),
    Option("-X", "cross_validate", False),
    Option("-E", "mean_squared", False),
    Option("-W", "window_size", 0, is_fixed=True),
    Option("-A", "nearest_neighbour_search_algorithm", SchemeSpec("LinearNNSearch")),
)

_WEIGHTINGS: dict[int, Weighting] = {1: "equal", 2: "inverse", 4: "similarity"}

_SEARCH = WekaClass(
    "weka.core.neighboursearch.LinearNNSearch",
    "Measures the distance to every row",
    options=(Option("-A", "distance_function", SchemeSpec("EuclideanDistance")),),
)
_DISTANCE = WekaClass(
    "weka.core.EuclideanDistance",
    "The root of the summed squares",
    options=(Option("-D", "dont_normalize", False), Option("-R", "attribute_indices", "first-last", is_fixed=True)),
)


def check(settings: Settings) -> None:
    require(settings["knn"] >= 1, "IBk's -K must be at least 1")
    _is_scaled(settings["nearest_neighbour_search_algorithm"])


def _is_scaled(search: SchemeSpec) -> bool:
    distance = _SEARCH.settings_of_only(search)["distance_function"]
    return not _DISTANCE.settings_of_only(distance)["dont_normalize"]


def fit(
    data: Encoded,
    *,
    knn: int,
    inverse_distance: bool,
    one_minus_distance: bool,
    cross_validate: bool,
    mean_squared: bool,
    nearest_neighbour_search_algorithm: SchemeSpec,
) -> Model:
    rows = with_known_class(data)
    if not len(rows.weights):
        return zero_r.fit(rows)
    weighting: Weighting = "equal"
    if inverse_distance:
        weighting = "inverse"
    elif one_minus_distance:
        weighting = "similarity"
    model = _neighbours(data.header, rows, knn, weighting, _is_scaled(nearest_neighbour_search_algorithm))
    model = _skipping_last_zeros(model, last_stored(rows))
    if weighting != "equal" and not model.attribute_count:
        raise LearnerError("IBk cannot weigh by distance, since no attribute is left but the class. Drop -I and -F.")
    if not model.is_scaled and (empty := _without_range(model)):
        name = quoted(empty[0])
        raise LearnerError(f"IBk's unscaled distance (-D) needs a value of {name} in the training rows. Drop it.")
    return replace(model, k=best_k(model, knn, mean_squared)) if cross_validate else model


def _neighbours(header: Header, rows: Encoded, k: int, weighting: Weighting, is_scaled: bool) -> Neighbours:
    # WEKA's distance passes over dates, but counts them.
    kinds = {at: attribute.kind for at, attribute in enumerate(header.attributes) if at != header.class_index}
    attributes = np.array([at for at, kind in kinds.items() if kind in ("numeric", "nominal")], int)
    cells, targets = rows.dense()[:, attributes], rows.column(header.class_index)
    lows, highs = np.fmin.reduce(cells, initial=np.inf), np.fmax.reduce(cells, initial=-np.inf)
    count = float(len(kinds))
    return Neighbours(header, cells, attributes, targets, rows.weights, lows, highs, count, k, weighting, is_scaled)


def _skipping_last_zeros(model: Neighbours, last: np.ndarray) -> Neighbours:
    """Return the model with the ranges of each row's cells up to its `last`. The first row counts whole."""
    seen = np.vstack([model.cells[:1], np.where(model.attributes > last, np.nan, model.cells)])
    lows, highs = np.fmin.reduce(seen, initial=np.inf), np.fmax.reduce(seen, initial=-np.inf)
    return replace(model, lows=lows, highs=highs, skips_last_zeros=True)


def _without_range(model: Neighbours) -> list[str]:
    """Return the names of the numeric attributes that have had no value."""
    empty = (model.header.attributes[at] for at in model.attributes[model.highs < model.lows])
    return [attribute.name for attribute in empty if attribute.kind == "numeric"]


def read(saved: JavaObject, header: Header) -> Model:
    rows = rows_of(saved.m_Train)
    if not len(rows.weights):
        return model_of(saved.m_defaultModel, header)
    if 0 < saved.m_WindowSize < len(rows.weights):
        raise NotModelled("IBk with more rows than its window holds runs only in Java.")
    distance = _plain_distance(saved.m_NNSearch)
    model = _neighbours(header, rows, saved.m_kNN, _WEIGHTINGS[saved.m_DistanceWeighting], not distance.m_DontNormalize)
    model = replace(model, attribute_count=saved.m_NumAttributesUsed)
    if model.weighting != "equal" and not model.attribute_count:
        raise NotModelled("IBk that weighs by a distance over no attributes runs only in Java.")
    skips_zeros = SPARSE_RANGES.applies_to(saved)
    if distance.m_Validated:  # the rows that it predicted before it was saved have widened these
        lows, highs, _ = np.array(distance.m_Ranges, float)[model.attributes].T
        skips_zeros |= bool((lows > model.lows).any() or (highs < model.highs).any())  # as only later releases do
        model = replace(model, lows=lows, highs=highs, skips_last_zeros=skips_zeros)
    elif skips_zeros:
        stored = (row.get("m_Indices", [len(header.attributes)]) for row in items_of(saved.m_Train.m_Instances))
        model = _skipping_last_zeros(model, np.array([[indices[-1] if len(indices) else -1] for indices in stored]))
    # WEKA 3.6 widens an empty range in another way than later releases do.
    if is_from_3_6(saved) and _without_range(model):
        raise NotModelled("WEKA 3.6's IBk runs only in Java if a numeric attribute had no value in training.")
    if saved.m_CrossValidate and not saved.m_kNNValid:  # WEKA puts the choice off until it first predicts
        return replace(model, k=best_k(model, saved.m_kNNUpper, saved.m_MeanSquared))
    return model


def _plain_distance(search: JavaObject) -> JavaObject:
    if search.class_name != "weka.core.neighboursearch.LinearNNSearch":
        raise NotModelled(f"IBk with the search {search.short_name} runs only in Java.")
    if search.m_SkipIdentical:
        raise NotModelled("IBk with a search that skips identical rows (-S) runs only in Java.")
    distance = search.m_DistanceFunction
    if distance.class_name != "weka.core.EuclideanDistance":
        raise NotModelled(f"IBk with the distance {distance.short_name} runs only in Java.")
    chosen = distance.m_AttributeIndices
    if chosen.m_Invert or items_of(chosen.m_RangeStrings) != ["first-last"]:
        raise NotModelled("IBk with a distance over some of the attributes (-R) runs only in Java.")
    return distance


def best_k(model: Neighbours, most: int, is_squared: bool) -> int:
    """Return the least k that makes the least error when each training row is left out in turn."""
    if len(model.targets) < 2:
        return 1
    distances, errors = model.distances(model.lows, model.highs), np.zeros((len(model.targets), most))
    for block in model.blocks(len(model.targets)):
        rows, neighbours, squares = distances.nearest(model.cells[block], most, themselves=block)
        for k in range(1, most + 1):
            kept = among_first(k, rows, model.mean_distances(squares) if k < most else squares)
            answers = model.votes(len(block), rows[kept], neighbours[kept], squares[kept])
            if model.labels:
                errors[block, k - 1] = answers.argmax(axis=1) != model.targets[block]
            else:
                errors[block, k - 1] = np.abs(answers[:, 0] - model.targets[block]) ** (2 if is_squared else 1)
    return int(np.cumsum(errors, axis=0)[-1].argmin()) + 1


def equivalent(settings: Settings, header: Header) -> Equivalent:
    weights = Setting("weights", "uniform", "neither -I nor -F: each neighbour has one vote")
    if settings["inverse_distance"]:
        weights = Setting("weights", "distance", "-I: by 1 / distance")
    elif settings["one_minus_distance"]:
        weights = Setting("weights", "similarity", "-F: by 1 - distance")
    power = Setting("p", 2, _DISTANCE.name)
    is_scaled = _is_scaled(settings["nearest_neighbour_search_algorithm"])
    learner = PipelineStep(
        "learner",
        steps.for_task(header, bundled("neighbours.Neighbours")),
        "IBk",
        (Setting("n_neighbors", settings["knn"], f"-K {settings['knn']}"), weights, power),
        like=steps.for_task(header, "sklearn.neighbors.KNeighbors"),
    )
    scaling = replace(steps.NORMALIZE, stands_for="The distance scales each number from 0 to 1", numbers_only=True)
    widening = "WEKA widens each attribute's range with the test rows as they come; here the training rows fix it."
    return Equivalent((scaling, learner), (widening,)) if is_scaled else Equivalent((learner,))


ALGORITHM = Algorithm(
    "weka.classifiers.lazy.IBk",
    "Nearest neighbours",
    BOTH,
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    equivalent=equivalent,
    reference="Aha, D. W., Kibler, D. and Albert, M. K. (1991). Instance-based learning algorithms. Machine "
    "Learning, 6(1), 37-66.",
)
