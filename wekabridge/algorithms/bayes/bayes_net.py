"""BayesNet. With its default search it is naive Bayes on discretised data."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, Capabilities, NotModelled, WekaClass
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import fitted_filters, inner_filters
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require
from wekabridge.algorithms.tallies import label_counts, tally, total, with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import UsageError
from wekabridge.legacy.saved_model import rows_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.bayes import Bayes, Conditional
from wekabridge.models.columns import Column, Imputed
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model
from wekabridge.models.transform import ColumnMap

OPTIONS = (
    Option("-D", "use_ad_tree", True),
    Option("-Q", "search_algorithm", SchemeSpec("K2", "-P 1"), is_last=True),
    Option("-E", "estimator", SchemeSpec("SimpleEstimator"), is_last=True),
)

_SEARCH = WekaClass(
    "weka.classifiers.bayes.net.search.local.K2",
    "Adds parents to a naive Bayes network",
    options=(Option("-P", "max_nr_of_parents", 100_000), Option("-S", "score_type", "BAYES", is_fixed=True)),
)
_ESTIMATOR = WekaClass(
    "weka.classifiers.bayes.net.estimate.SimpleEstimator", "Smoothed counts", options=(Option("-A", "alpha", 0.5),)
)


def check(settings: Settings) -> None:
    if _SEARCH.settings_of_only(settings["search_algorithm"])["max_nr_of_parents"] != 1:
        raise UsageError("K2 has no limit on parents unless it has -P, and takes only -P 1 here. Use weka:BayesNet.")
    require(_ESTIMATOR.settings_of_only(settings["estimator"])["alpha"] >= 0, "SimpleEstimator's -A cannot be negative")


def fit(data: Encoded, *, use_ad_tree: bool, search_algorithm: SchemeSpec, estimator: SchemeSpec) -> Model:
    """Fit the network. The class is each attribute's one parent, which leaves the search nothing to add."""
    rows = with_known_class(data)
    alpha = float(np.float32(_ESTIMATOR.settings_of_only(estimator)["alpha"]))  # as WEKA reads it
    has_numbers = any(attribute.kind != "nominal" for attribute in data.attributes)
    binning = ["supervised.attribute.Discretize"] if has_numbers else []
    transforms, rows = fitted_filters(rows, *binning, "ReplaceMissingValues")
    classes, size = rows.column(rows.class_index), len(data.header.labels)
    counts_of, tables = label_counts(rows, alpha), []
    for at in range(len(rows.attributes)):
        if at == rows.class_index:
            prior = tally(classes, rows.weights, size, alpha) / (total(rows.weights, alpha * size) or 1)
            tables.append(Conditional((), prior))
        else:
            counts, totals = counts_of[at]
            tables.append(Conditional((at,), counts / np.where(totals == 0, 1, totals)))
    return with_filters(data.header, transforms, Bayes(rows.header, np.ones(size), 1.0, (), tables=tuple(tables)))


def read(saved: JavaObject, header: Header) -> Model:
    estimator = saved.m_BayesNetEstimator
    if estimator.class_name != "weka.classifiers.bayes.net.estimate.SimpleEstimator":
        raise NotModelled(f"BayesNet with the estimator {estimator.short_name} runs only in Java.")
    transforms, inner = inner_filters(header, saved.m_DiscretizeFilter, saved.m_MissingValuesFilter)
    if saved.m_MissingValuesFilter is None:
        transforms.append(_modes(rows_of(saved.m_Instances)))
    tables = []
    for node, (parents, estimators) in enumerate(zip(saved.m_ParentSets, saved.m_Distributions, strict=True)):
        family = [*parents.m_nParents[: parents.m_nNrOfParents].tolist(), node]
        sizes = [len(inner.attributes[at].labels) for at in family]
        rows = [e.m_Counts / (e.m_SumOfCounts or 1) for e in estimators[: np.prod(sizes[:-1], dtype=int)]]
        table = np.array(rows).reshape(sizes)
        if inner.class_index in family:
            table = np.moveaxis(table, family.index(inner.class_index), -1)
        else:  # it is the same for every class, but an entry of 0 makes a row impossible
            table = table[..., None].repeat(len(inner.labels), axis=-1)
        tables.append(Conditional(tuple(at for at in family if at != inner.class_index), table))
    # The class's own table is the prior, whether or not the class has parents.
    return with_filters(header, transforms, Bayes(inner, np.ones(len(inner.labels)), 1.0, (), tables=tuple(tables)))


def _modes(rows: Encoded) -> ColumnMap:
    """Return the imputation of each attribute's mode.

    Earlier releases fit their imputation when they first meet a missing value, on the rows that they still have.
    """
    columns = (
        Column(at)
        if at == rows.class_index
        else Imputed(at, float(np.bincount(cells.astype(int), rows.weights, minlength=1).argmax()))
        for at, cells in enumerate(rows.columns())
    )
    return ColumnMap(rows.header, tuple(columns))


def equivalent(settings: Settings, header: Header) -> Equivalent:
    _ = settings["use_ad_tree"], settings["search_algorithm"]  # one changes only the speed; `check` judges the other
    alpha = _ESTIMATOR.settings_of_only(settings["estimator"])["alpha"]
    smoothing = Setting("alpha", alpha, f"SimpleEstimator -A {alpha:g}")
    learner = PipelineStep(
        "learner", bundled("bayes.MixedBayes"), "BayesNet: K2 with one parent builds naive Bayes", (smoothing,)
    )
    return Equivalent((steps.ENTROPY_BINS, steps.IMPUTATION, learner), (steps.TIED_CLASSES,))


ALGORITHM = Algorithm(
    "weka.classifiers.bayes.BayesNet",
    "Bayesian network",
    options=OPTIONS,
    check=check,
    capabilities=Capabilities(("numeric", "nominal")),
    fit=fit,
    read=read,
    equivalent=equivalent,
)
