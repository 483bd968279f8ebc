"""Logistic: multinomial logistic regression with a ridge, after le Cessie and van Houwelingen."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import inner_filters
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model

OPTIONS = (Option("-R", "ridge", 1e-8), Option("-M", "max_its", -1))


def read(saved: JavaObject, header: Header) -> Model:
    transforms, inner = inner_filters(header, saved.m_ReplaceMissingValues, saved.m_AttFilter, saved.m_NominalToBinary)
    # The intercepts come first. The last class is the reference, and has no coefficients.
    table = np.pad(np.array(saved.m_Par, float), ((0, 0), (0, 1)))
    weights = np.insert(table[1:], inner.class_index, 0, axis=0)
    return with_filters(header, transforms, Linear(inner, weights, table[0], "odds", adds_intercept_first=True))


def equivalent(settings: Settings, header: Header) -> Equivalent:
    ridge, most = settings["ridge"], settings["max_its"]
    require(ridge >= 0, "The ridge (-R) cannot be negative")
    if most >= 0:
        iterations = Setting("max_iter", most, f"-M {most}")
    else:
        iterations = Setting("max_iter", 10000, f"-M {most}: until it converges")
    learner = PipelineStep(
        "learner",
        bundled("logistic.RidgeLogistic"),
        "Logistic",
        (
            Setting("C", 0.5 / max(ridge, 1e-15), f"-R {ridge:g}: C is 1 / (2 * ridge)"),
            Setting("labels", list(header.labels), "WEKA fixes the last class's coefficients at 0"),
            iterations,
            Setting("tol", 1e-8, "WEKA stops only when the likelihood hardly changes"),
        ),
        like="sklearn.linear_model.LogisticRegression",
    )
    differences = ("The two optimisers may stop a few steps apart, so a row on the boundary may change sides.",)
    has_labels = any(attribute.kind == "nominal" for attribute in header.predictors)
    useless = [PipelineStep("selection", bundled("columns.WithoutIdentifiers"), "RemoveUseless")] if has_labels else []
    return Equivalent((steps.IMPUTATION, *useless, steps.INDICATORS, steps.STANDARDIZE, learner), differences)


ALGORITHM = Algorithm(
    "weka.classifiers.functions.Logistic",
    "Logistic regression with a ridge",
    read=read,
    options=OPTIONS,
    equivalent=equivalent,
    reference="le Cessie, S. and van Houwelingen, J. C. (1992). Ridge estimators in logistic regression. Applied "
    "Statistics, 41(1), 191-201.",
    slowness=1,
)
