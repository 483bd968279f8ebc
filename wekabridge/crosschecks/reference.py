"""What the reference does in the terms of a scikit-learn pipeline, and WEKA's schemes as estimators and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from sklearn import impute, preprocessing
from sklearn.feature_selection import SelectorMixin

from wekabridge.algorithms.equivalent_of import equivalent_of
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep
from wekabridge.algorithms.inner_schemes import check_native
from wekabridge.algorithms.registry import algorithm_named
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError, UsageError
from wekabridge.estimators.native import NativeClassifier, NativeRegressor
from wekabridge.estimators.pipelines import (
    parameters_of,
)
from wekabridge.estimators.trees import TREE_CLASSIFIERS, TreeClassifier
from wekabridge.estimators.weka import NamedEstimator, WekaFilter
from wekabridge.evaluation.predictions import Task
from wekabridge.learners.base import Learner
from wekabridge.learners.weka import WekaLearner
from wekabridge.utils.options import join_options, split_options

RELEASE_PARAMETERS = ("weka", "jars")
"""The parameters of an estimator that choose the release, and are no options of its scheme."""
_STOCK_ROLES: dict[str, tuple[type, ...]] = {
    "imputation": (impute.SimpleImputer, impute.KNNImputer),
    "indicators": (preprocessing.OneHotEncoder, preprocessing.OrdinalEncoder, preprocessing.TargetEncoder),
    "scaling": (
        preprocessing.StandardScaler,
        preprocessing.MinMaxScaler,
        preprocessing.MaxAbsScaler,
        preprocessing.RobustScaler,
        preprocessing.QuantileTransformer,
        preprocessing.PowerTransformer,
        preprocessing.Normalizer,
    ),
    "discretisation": (preprocessing.KBinsDiscretizer,),
    "selection": (SelectorMixin,),
}
_FILTER_ROLES = {
    "ReplaceMissingValues": "imputation",
    "NominalToBinary": "indicators",
    "Normalize": "scaling",
    "Standardize": "scaling",
    "Center": "scaling",
    "Discretize": "discretisation",
    "PKIDiscretize": "discretisation",
    "AttributeSelection": "selection",
    "Remove": "selection",
    "SMOTE": "resampling",
    "Resample": "resampling",
    "SpreadSubsample": "resampling",
}


@dataclass(frozen=True)
class ReferencePipeline:
    """WEKA's filters and learner, and their scikit-learn equivalents. All is empty for a listing."""

    filters: tuple[SchemeSpec, ...] = ()
    """The filters that WEKA fits on the training rows."""
    learner: SchemeSpec | None = None
    """The learner behind them. A listing names none."""
    equivalent: Equivalent | None = None
    """The equivalent of the filters and the learner together, if there is one."""
    learner_equivalent: Equivalent | None = None
    whole: SchemeSpec | None = None
    """The filters and the learner as one scheme."""

    @classmethod
    def of(cls, reference: Learner, header: Header, outer_filters: Sequence[SchemeSpec] = ()) -> "ReferencePipeline":
        """Take a reference apart. `outer_filters` have run before it, and the port must do their work itself."""
        if not isinstance(reference, WekaLearner):
            return cls()
        filters, learner = filters_and_learner(
            SchemeSpec(reference.scheme.class_name, join_options(reference.scheme.options))
        )
        filters = (*outer_filters, *filters)
        whole = learner
        for inner in reversed(filters):
            words = ["-F", str(inner), "-W", whole.name, "--", *split_options(whole.options)]
            whole = SchemeSpec("FilteredClassifier", join_options(words))
        return cls(filters, learner, _equivalent(whole, header), _equivalent(learner, header), whole)

    def filter_for(self, role: str) -> SchemeSpec | None:
        return next((inner for inner in self.filters if filter_role(inner.name) == role), None)


def filters_and_learner(scheme: SchemeSpec) -> tuple[tuple[SchemeSpec, ...], SchemeSpec]:
    """Return the filters of a FilteredClassifier, and its base learner. Any other scheme has no filters."""
    if scheme.short_name != "FilteredClassifier":
        return (), scheme
    words = split_options(scheme.options)
    end = words.index("--") if "--" in words else len(words)
    options, base_options = words[:end], words[end + 1 :]
    base = next(_values(options, "-W"), "J48")
    filter_text = next(_values(options, "-F"), "supervised.attribute.Discretize")
    inner_filters, learner = filters_and_learner(SchemeSpec.of(f"{base} {join_options(base_options)}"))
    return (*_single_filters(filter_text), *inner_filters), learner


def _values(words: list[str], flag: str) -> Iterator[str]:
    return (words[at + 1] for at, word in enumerate(words[:-1]) if word == flag)


def _single_filters(text: str) -> Iterator[SchemeSpec]:
    """Yield a filter, or the members of a MultiFilter. AllFilter does nothing, and is left out."""
    inner = SchemeSpec.of(text)
    if inner.short_name == "MultiFilter":
        for member in _values(split_options(inner.options), "-F"):
            yield from _single_filters(member)
    elif inner.short_name != "AllFilter":
        yield inner


def _equivalent(scheme: SchemeSpec, header: Header) -> Equivalent | None:
    try:
        return equivalent_of(str(scheme), header)
    except (UsageError, LearnerError):
        return None


def as_transformer(inner: SchemeSpec) -> WekaFilter:
    return WekaFilter(inner.name.removeprefix("weka.filters."), inner.options)


def filter_role(class_name: str) -> str | None:
    return _FILTER_ROLES.get(class_name.rpartition(".")[2])


def role_of(transformer: Any) -> str | None:
    """Return what a step of a port is for, if its class shows that."""
    if hasattr(transformer, "fit_resample"):
        return "resampling"
    if type(transformer).__module__.startswith("wekabridge.estimators.") and hasattr(transformer, "name"):
        return filter_role(transformer.name)
    return next((role for role, classes in _STOCK_ROLES.items() if isinstance(transformer, classes)), None)


def native_estimator(name: str, options: str, task: Task) -> Any:
    """Return a native learner as an estimator.

    Return None unless it takes these options, and each learner and filter inside it has a native form too.
    """
    algorithm = algorithm_named(name)
    if algorithm is None or algorithm.fit is None:
        return None
    try:
        check_native(algorithm, options)
    except UsageError:
        return None
    if algorithm.name in TREE_CLASSIFIERS and task == "classification":
        return TREE_CLASSIFIERS[algorithm.name]().set_params(options=options)
    if task == "regression":
        return NativeRegressor(algorithm.name, options)
    return NativeClassifier(algorithm.name, options)


def scheme_of(estimator: Any) -> SchemeSpec | None:
    """Return the WEKA scheme that one of wekabridge's estimators runs, or None for any other estimator."""
    if not isinstance(estimator, TreeClassifier | NamedEstimator):
        return None
    given = {name: value for name, value in parameters_of(estimator).items() if value is not None}
    name = estimator.kind if isinstance(estimator, TreeClassifier) else given.pop("name").removeprefix("weka:")
    options = given.pop("options", "")
    text = options if isinstance(options, str) else join_options(map(str, options))
    scheme = SchemeSpec.of(f"{name} {text}")
    properties = tuple((key, value) for key, value in given.items() if key not in RELEASE_PARAMETERS)
    return SchemeSpec(scheme.name, scheme.options, properties)


def as_stock_class(step: PipelineStep) -> Any:
    """Return a step as the scikit-learn class that it is or replaces, with the settings that this class takes."""
    if not step.like:
        return step.bare()
    module, _, name = step.like.rpartition(".")
    stock = getattr(import_module(module), name)()
    return stock.set_params(**{k: v for k, v in parameters_of(step.bare()).items() if k in parameters_of(stock)})
