"""NaiveBayes."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, Capabilities, NotModelled
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import fitted_filters, inner_filters
from wekabridge.algorithms.releases import DENSITIES
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.algorithms.tallies import label_counts, tally, total, with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.bayes import Bayes, Counts, KernelDensity, Normal
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model

_LEAST_KERNEL_PRECISION = 1e-6

OPTIONS = (
    Option("-K", "use_kernel_estimator", False),
    Option("-D", "use_supervised_discretization", False),
    Option("-O", "display_model_in_old_format", False),
)


def _estimated(data: Encoded, use_kernels: bool) -> Bayes:
    """Return the estimates for each attribute and class (John and Langley, 1995). Every class is known."""
    header = data.header
    if any(attribute.kind == "numeric" for attribute in header.predictors):
        from wekabridge.algorithms.kernels.naive_bayes import normals_of, precisions_of
        from wekabridge.algorithms.kernels.table import known_rows, small_table_of

        table = small_table_of(data)
        rows, weights = known_rows(table, data)
        precisions = precisions_of(table, rows, weights)
        means, deviations = normals_of(table, rows, weights, precisions)
        data = data.take(rows)
    columns, weights, size = data.columns(), data.weights, len(header.labels)
    classes, counts = columns[data.class_index], label_counts(data, 1.0)
    factors: list[Counts | Normal | KernelDensity] = []
    for at, attribute in enumerate(data.attributes):
        if at == data.class_index:
            continue
        if attribute.labels:
            factors.append(Counts(at, np.zeros(0), *counts[at]))
        elif use_kernels:
            factors.append(_density(at, columns[at], classes, weights, size, float(precisions[at])))
        else:
            factors.append(Normal(at, float(precisions[at]), means[at], deviations[at], float(precisions[at])))
    return Bayes(header, tally(classes, weights, size, 1.0), total(weights, size), tuple(factors))


def _density(
    attribute: int, cells: np.ndarray, classes: np.ndarray, weights: np.ndarray, size: int, precision: float
) -> KernelDensity:
    """Return the kernel density of an attribute in each class.

    A kernel stands on each rounded number. Its deviation is the class's range over the root of its weight.
    """
    precision = max(precision, _LEAST_KERNEL_PRECISION)
    counted = ~np.isnan(cells) & (weights != 0)
    classes, weights = classes[counted], weights[counted]
    numbers, places = np.unique(np.rint(cells[counted] / precision) * precision, return_inverse=True)
    table = tally(classes * len(numbers) + places, weights, size * len(numbers)).reshape(size, len(numbers))
    centres, totals = tuple(numbers[row != 0] for row in table), tally(classes, weights, size)
    ranges = np.array([of_class[-1] - of_class[0] if len(of_class) else 0.0 for of_class in centres])
    deviations = np.maximum(ranges / np.sqrt(np.where(totals > 0, totals, 1)), precision / 6)
    centre_weights = tuple(row[row != 0] for row in table)
    return KernelDensity(attribute, precision, centres, centre_weights, totals, deviations, True, precision)


def check(settings: Settings) -> None:
    is_both = settings["use_kernel_estimator"] and settings["use_supervised_discretization"]
    require(not is_both, "NaiveBayes cannot use both kernel densities (-K) and discretisation (-D)")


def fit(
    data: Encoded, *, use_kernel_estimator: bool, use_supervised_discretization: bool, display_model_in_old_format: bool
) -> Model:
    filters = ["supervised.attribute.Discretize"] if use_supervised_discretization else []
    transforms, rows = fitted_filters(with_known_class(data), *filters)
    return with_filters(data.header, transforms, _estimated(rows, use_kernel_estimator))


def read(saved: JavaObject, header: Header) -> Model:
    transforms, inner = inner_filters(header, saved.m_Disc if saved.m_UseDiscretization else None)
    predictors = [at for at in range(len(inner.attributes)) if at != inner.class_index]
    factors = tuple(_factor(at, estimators) for at, estimators in zip(predictors, saved.m_Distributions, strict=True))
    prior = saved.m_ClassDistribution
    model = Bayes(inner, prior.m_Counts.astype(float), prior.m_SumOfCounts, factors, powers_of(saved))
    return with_filters(header, transforms, model)


def powers_of(saved: JavaObject) -> tuple[float, ...]:
    """Return the attributes' weights, or none if all are 1.

    WEKA looks a weight up by the factor's position, so those of attributes after the class are out by one.
    """
    powers = tuple(float(item.get("m_Weight", 1)) for item in items_of(saved.m_Instances.m_Attributes)[:-1])
    return () if set(powers) == {1} else powers


def _factor(attribute: int, estimators: list[JavaObject]) -> Counts | Normal | KernelDensity:
    def each(field: str) -> np.ndarray:
        return np.array([estimator.fields[field] for estimator in estimators], float)

    first = estimators[0]
    if first.class_name == "weka.estimators.DiscreteEstimator":
        return Counts(attribute, np.zeros(0), each("m_Counts").T, each("m_SumOfCounts"))
    if first.class_name not in DENSITIES.classes:
        raise NotModelled(f"NaiveBayes with the estimator {first.short_name} runs only in Java.")
    is_density = DENSITIES.applies_to(first)
    divisor = first.m_Precision if is_density else 1.0
    if first.class_name == "weka.estimators.NormalEstimator":
        return Normal(attribute, first.m_Precision, each("m_Mean"), each("m_StandardDev"), divisor)
    centres = tuple(estimator.m_Values[: estimator.m_NumValues].astype(float) for estimator in estimators)
    weights = tuple(estimator.m_Weights[: estimator.m_NumValues].astype(float) for estimator in estimators)
    totals, deviations = each("m_SumOfWeights"), each("m_StandardDev")
    return KernelDensity(attribute, first.m_Precision, centres, weights, totals, deviations, is_density, divisor)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    _ = settings["display_model_in_old_format"]  # it changes only what WEKA prints
    learner = PipelineStep(
        "learner", bundled("bayes.MixedBayes"), "NaiveBayes", (Setting("alpha", 1.0, "each count starts at 1"),)
    )
    if settings["use_supervised_discretization"]:
        return Equivalent((steps.ENTROPY_BINS, learner), (steps.TIED_CLASSES,))
    tails = "Far out in the tail of a normal curve, the last bits of its area decide."
    return Equivalent((learner,), (tails, steps.TIED_CLASSES))


ALGORITHM = Algorithm(
    "weka.classifiers.bayes.NaiveBayes",
    "Naive Bayes",
    options=OPTIONS,
    check=check,
    capabilities=Capabilities(("numeric", "nominal")),
    fit=fit,
    read=read,
    equivalent=equivalent,
    reference="John, G. H. and Langley, P. (1995). Estimating continuous distributions in Bayesian classifiers. "
    "Eleventh Conference on Uncertainty in Artificial Intelligence, 338-345.",
)
UPDATEABLE = Algorithm("weka.classifiers.bayes.NaiveBayesUpdateable", "Naive Bayes, trained row by row", read=read)
