"""`Target`: what WEKA's learner does, in the terms of a scikit-learn pipeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn import impute, preprocessing
from sklearn.feature_selection import SelectorMixin

from wekabridge.algorithms.equivalent_of import equivalent_of
from wekabridge.algorithms.equivalents.description import Equivalent
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError, UsageError
from wekabridge.estimators.weka_filter import WekaFilter
from wekabridge.learners.base import Learner
from wekabridge.learners.weka import WekaLearner
from wekabridge.utils.options import join_options, split_options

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
class Target:
    filters: tuple[SchemeSpec, ...] = ()
    """Those that WEKA fits on the training rows."""
    learner: SchemeSpec | None = None
    """The learner behind them. A listing names none."""
    equivalent: Equivalent | None = None
    """Of the filters and the learner together, if there is one."""
    learner_equivalent: Equivalent | None = None
    whole: SchemeSpec | None = None
    """The filters and the learner as one scheme."""

    @classmethod
    def of(cls, reference: Learner, header: Header, outer_filters: Sequence[SchemeSpec] = ()) -> "Target":
        """`outer_filters` have run before the reference, and the port must do their work itself."""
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
    """The filters of a FilteredClassifier, and its base learner. Any other scheme has no filters."""
    if scheme.short_name != "FilteredClassifier":
        return (), scheme
    words = split_options(scheme.options)
    end = words.index("--") if "--" in words else len(words)
    own, base = words[:end], next(_values(words[:end], "-W"), "J48")
    filters, learner = filters_and_learner(SchemeSpec.of(f"{base} {join_options(words[end + 1 :])}"))
    return (*_single_filters(next(_values(own, "-F"), "supervised.attribute.Discretize")), *filters), learner


def _values(words: list[str], flag: str) -> Iterator[str]:
    return (words[at + 1] for at, word in enumerate(words[:-1]) if word == flag)


def _single_filters(text: str) -> Iterator[SchemeSpec]:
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
    """What a step of a port is for, if its class shows that."""
    if hasattr(transformer, "fit_resample"):
        return "resampling"
    if type(transformer).__module__.startswith("wekabridge.estimators.") and hasattr(transformer, "name"):
        return filter_role(transformer.name)
    return next((role for role, classes in _STOCK_ROLES.items() if isinstance(transformer, classes)), None)
