"""SMOreg: support vector regression."""

from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import NUMBERS, Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting
from wekabridge.algorithms.functions.support_vectors import (
    kernel_fields,
    machine_settings,
    scaling_steps,
    support_vectors,
)
from wekabridge.algorithms.inner_schemes import inner_filters
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, settings_of
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.kernel import Kernel
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model

OPTIONS = (
    Option("-C", "c", 1.0),
    Option("-N", "filter_type", 0),
    Option("-I", "reg_optimizer", SchemeSpec("RegSMOImproved")),
    Option("-K", "kernel", SchemeSpec("PolyKernel")),
)
_OPTIMISER_OPTIONS = (
    Option("-L", "epsilon_parameter", 0.001),
    Option("-T", "tolerance", 0.001),
    # These change the path to the optimum, and not where it is.
    Option("-V", "use_variant1", False),
    Option("-P", "epsilon", 1e-12),
    Option("-W", "seed", 1),
)


def read(saved: JavaObject, header: Header) -> Model:
    indicators = None if saved.m_onlyNumeric else saved.m_NominalToBinary
    transforms, inner = inner_filters(header, saved.m_Missing, indicators, saved.m_Filter)
    # The scaling took the class for an attribute like any other. The weights and the intercept undo that.
    machine = saved.m_optimizer
    inner = replace(inner, class_index=machine.m_classIndex)
    transforms[-1] = replace(transforms[-1], header=inner)
    intercepts = np.array([saved.m_x0 - machine.m_b * saved.m_x1])
    if machine.m_weights is not None:
        weights = machine.m_weights[:, None] * saved.m_x1
        weights[inner.class_index] = 0
        if any(attribute.kind == "nominal" and not attribute.labels for attribute in header.predictors):
            intercepts[:] = np.nan  # nothing fills in that attribute, so WEKA's sum is never a number
        return with_filters(header, transforms, Linear(inner, weights, intercepts, adds_intercept_first=True))
    function = kernel_fields(saved.m_kernel)
    vectors, factors = support_vectors(machine, (machine.m_alpha - machine.m_alphaStar) * saved.m_x1)
    terms = np.arange(len(vectors))[None]
    model = Kernel(inner, vectors=vectors, terms=terms, factors=factors[None], intercepts=intercepts, **function)
    return with_filters(header, transforms, model)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    optimiser = settings["reg_optimizer"]
    if optimiser.short_name not in ("RegSMOImproved", "RegSMO"):
        steps.no_counterpart("SMOreg", f"The optimiser {optimiser.short_name} (-I)")
    chosen = settings_of(optimiser.short_name, _OPTIMISER_OPTIONS, optimiser.options, dict(optimiser.named))
    learner = PipelineStep(
        "learner",
        "sklearn.svm.SVR",
        "SMOreg",
        (
            *machine_settings("SMOreg", settings),
            Setting("epsilon", chosen["epsilon_parameter"], f"the optimiser's -L {chosen['epsilon_parameter']:g}"),
            Setting("tol", chosen["tolerance"], f"the optimiser's -T {chosen['tolerance']:g}"),
        ),
    )
    scaling = scaling_steps(settings["filter_type"])
    if scaling:
        learner = PipelineStep(
            "learner",
            "sklearn.compose.TransformedTargetRegressor",
            "SMOreg",
            (
                Setting("regressor", learner, "the machine"),
                Setting("transformer", scaling[0], f"-N {settings['filter_type']} scales the class too"),
            ),
        )
    differences = ("The two optimisers stop at slightly different points.",)
    return Equivalent((steps.IMPUTATION, steps.INDICATORS, *scaling, learner), differences)


ALGORITHM = Algorithm(
    "weka.classifiers.functions.SMOreg",
    "Support vector regression",
    NUMBERS,
    read=read,
    options=OPTIONS,
    equivalent=equivalent,
    slowness=1,
)
