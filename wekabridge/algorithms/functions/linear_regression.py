"""LinearRegression: least squares with a ridge, on attributes that Akaike's criterion selects."""

import numpy as np

from wekabridge.algorithms.algorithm import NUMBERS, Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import fitted_filters, inner_filters
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.algorithms.tallies import with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model

OPTIONS = (
    Option("-S", "attribute_selection_method", 0),
    Option("-C", "eliminate_colinear_attributes", True),
    Option("-R", "ridge", 1e-8),
)
_M5, _NONE, _GREEDY = range(3)


def check(settings: Settings) -> None:
    method = settings["attribute_selection_method"]
    require(method in (_M5, _NONE, _GREEDY), "LinearRegression's -S must be 0 (M5), 1 (none) or 2 (greedy)")


def fit(data: Encoded, *, attribute_selection_method: int, eliminate_colinear_attributes: bool, ridge: float) -> Model:
    from wekabridge.algorithms.kernels.least_squares import Regressions

    known = with_known_class(data)
    if not len(targets := known.column(known.class_index)):
        raise LearnerError("LinearRegression needs a row whose class is known. Give it more rows.")
    if len(data.weights) == 1:
        return Linear(data.header, np.zeros((len(data.attributes), 1)), targets.copy())
    transforms, rows = fitted_filters(known, "supervised.attribute.NominalToBinary", "ReplaceMissingValues")
    with np.errstate(divide="ignore", invalid="ignore"):  # a class may be constant, or fitted without error
        regressions = Regressions(rows, ridge)
        line = regressions.line(regressions.varying)
        if eliminate_colinear_attributes:
            line = regressions.without_collinear(line)
        if attribute_selection_method != _NONE:
            line = regressions.selected(line, is_greedy=attribute_selection_method == _GREEDY)
    weights = np.zeros((len(rows.attributes), 1))
    weights[line.attributes, 0] = line.slopes
    return with_filters(data.header, transforms, Linear(rows.header, weights, np.array([line.intercept])))


def read(saved: JavaObject, header: Header) -> Model:
    is_filtered = not (saved.m_checksTurnedOff or saved.get("m_isZeroR"))
    filters = (saved.m_TransformFilter, saved.m_MissingFilter) if is_filtered else ()
    transforms, inner = inner_filters(header, *filters)
    selected = [at for at in np.flatnonzero(saved.m_SelectedAttributes) if at != inner.class_index]
    coefficients, weights = saved.m_Coefficients.astype(float), np.zeros((len(inner.attributes), 1))
    weights[selected, 0] = coefficients[: len(selected)]
    model = Linear(inner, weights, coefficients[[len(selected)]], score_if_missing=None if transforms else np.nan)
    return with_filters(header, transforms, model)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    method, drops_collinear = settings["attribute_selection_method"], settings["eliminate_colinear_attributes"]
    if method == _GREEDY:
        steps.no_counterpart("LinearRegression", f"The option -S {method}")
    learner = PipelineStep(
        "learner",
        bundled("regression.SelectiveRidge"),
        "LinearRegression",
        (
            Setting("alpha", settings["ridge"], f"-R {settings['ridge']:g}"),
            Setting("drop_collinear", drops_collinear, "-C turns this off"),
            Setting("drop_weak", method == _M5, f"-S {method}: 0 is M5's selection, and 1 is none"),
        ),
        like="sklearn.linear_model.Ridge",
    )
    differences = ("Among columns that are exactly collinear, rounding decides which is dropped.",)
    return Equivalent((steps.ORDERED_INDICATORS, steps.IMPUTATION, learner), differences)


ALGORITHM = Algorithm(
    "weka.classifiers.functions.LinearRegression",
    "Linear regression",
    NUMBERS,
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    equivalent=equivalent,
)
