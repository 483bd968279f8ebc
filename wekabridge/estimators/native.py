"""The native learners and filters as scikit-learn estimators. They give WEKA's own models, with no Java."""

from dataclasses import dataclass, replace
from typing import Any

from wekabridge.algorithms.registry import fitted_filter, native_learner_of
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.estimators.base import ModelEstimator, NamedEstimator
from wekabridge.estimators.classifier import ModelClassifier
from wekabridge.estimators.filter import FilterEstimator
from wekabridge.estimators.regressor import ModelRegressor
from wekabridge.models.model import Model
from wekabridge.models.transform import Transform, transformed


class NativeEstimator(NamedEstimator):
    _prefix = "native:"

    def _scheme(self) -> SchemeSpec:
        return replace(SchemeSpec.of(self._scheme_text()), named=self._plain_properties())


class NativeModelEstimator(NativeEstimator, ModelEstimator):
    def _train(self, data: Encoded) -> Model:
        algorithm, settings = native_learner_of(self._scheme())
        return algorithm.train(data, settings)


class NativeClassifier(ModelClassifier, NativeModelEstimator):
    """A native learner: a WEKA classifier that needs no Java. The fitted `Model` is in `model_`.

    Parameters
    ----------
    name
        Its short or full class name. `wekabridge learners` lists the native learners.
    options
        As WEKA spells them: one string, or a list of words.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `confidence_factor=0.1`.
        They override `options`, and searches can tune them. `classifier__min_num_obj=5` reaches a base learner.

    Examples
    --------
    >>> from wekabridge import NativeClassifier, read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> model = NativeClassifier("FilteredClassifier", "-W J48", classifier__min_num_obj=20).fit(data.X, data.y)
    >>> model.classes_.tolist()
    ['late', 'repaid']
    """

    def __init__(self, name: str = "J48", options: Any = "", **properties: Any) -> None:
        super().__init__(name, options, **properties)


class NativeRegressor(ModelRegressor, NativeModelEstimator):
    """A native learner for a numeric class, which needs no Java. The fitted `Model` is in `model_`.

    Parameters
    ----------
    name
        Its short or full class name. `wekabridge learners` lists the native learners.
    options
        As WEKA spells them: one string, or a list of words.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `ridge=0.1`.
        They override `options`, and searches can tune them. `classifier__max_depth=5` reaches a base learner.

    Examples
    --------
    >>> from wekabridge import NativeRegressor, read_arff
    >>> data = read_arff("arff_samples/loans.arff", class_name="income")
    >>> NativeRegressor("LinearRegression").fit(data.X, data.y).predict(data.X).shape
    (600,)
    """

    def __init__(self, name: str = "LinearRegression", options: Any = "", **properties: Any) -> None:
        super().__init__(name, options, **properties)


@dataclass(frozen=True, eq=False)
class FittedNativeFilter:
    header: Header
    """The header of the rows that it takes."""
    transforms: list[Transform]

    def apply(self, rows: Encoded) -> Encoded:
        return transformed(rows, self.transforms)


class NativeFilter(FilterEstimator, NativeEstimator):
    """A native filter of attributes, which needs no Java. It is fitted once, on the training rows, and hands on frames.

    Parameters
    ----------
    name
        Its short or full class name. `wekabridge learners` lists the native filters.
    options
        As WEKA spells them: one string, or a list of words.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `bins=3`.
        They override `options`, and searches can tune them.

    Examples
    --------
    >>> from wekabridge import NativeFilter, read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> NativeFilter("Remove", "-R 1-3").fit_transform(data.X).columns.tolist()
    ['purpose', 'home']
    """

    def __init__(self, name: str = "ReplaceMissingValues", options: Any = "", **properties: Any) -> None:
        super().__init__(name, options, **properties)

    def _train(self, data: Encoded) -> tuple[FittedNativeFilter, Encoded]:
        fitted = FittedNativeFilter(data.header, fitted_filter(self._scheme(), data))
        return fitted, fitted.apply(data)
