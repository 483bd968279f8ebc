"""Real WEKA as scikit-learn estimators: its classifiers, regressors, filters and clusterers."""

import re
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header, Task
from wekabridge.data.reading import read_data
from wekabridge.data.schema import training_rows
from wekabridge.errors import DataError, UsageError
from wekabridge.estimators.base import ModelEstimator, NamedEstimator, TableEstimator, training_weights
from wekabridge.estimators.classifier import ModelClassifier
from wekabridge.estimators.filter import FilterEstimator
from wekabridge.estimators.regressor import ModelRegressor
from wekabridge.jvm import runtime
from wekabridge.jvm.fitted_in_java import FittedInJava
from wekabridge.jvm.java import clusterers, filters, models
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import find_release
from wekabridge.jvm.runnable import CLASSIFIER, CLUSTERER, FILTER, Runnable, runnable
from wekabridge.learners.java_model import JavaModel
from wekabridge.models.trees.tree import Tree, single_tree
from wekabridge.utils.files import FilePath
from wekabridge.utils.options import join_options


class WekaEstimator(NamedEstimator):
    """An estimator that a release of WEKA runs."""

    def __init__(
        self, name: str, options: Any = "", weka: FilePath | None = None, jars: Jars = None, **properties: Any
    ) -> None:
        super().__init__(name, options, **properties)
        self.weka = weka
        self.jars = jars

    def _runnable(self, interface: str) -> Runnable:
        return runnable(self._scheme_text(), find_release(self.weka, self.jars), interface, self._plain_properties())


class WekaModelEstimator(WekaEstimator, ModelEstimator):
    """One of WEKA's classifiers, for labels or for numbers."""

    _task: ClassVar[Task]
    model_: JavaModel

    def _train(self, data: Encoded) -> JavaModel:
        return JavaModel.train(self._runnable(CLASSIFIER), data)

    @property
    def weka_version_(self) -> str:
        return self.model_.weka_version

    def to_text(self) -> str:
        """Return the fitted model as WEKA prints it."""
        check_is_fitted(self)
        return self.model_.to_text()

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write a .model file that the Explorer of the same release opens."""
        check_is_fitted(self)
        self.model_.save(path, overwrite=overwrite)

    @classmethod
    def load(cls, path: FilePath, *, weka: FilePath | None = None, jars: Jars = None, data: Any = None) -> Self:
        """Open a .model file as a fitted estimator. `data`, its training data, is needed if it has no header."""
        model = JavaModel.open(path, weka, None if data is None else read_data(data).encode(), jars)
        if model.header.task != cls._task:
            other = "WekaRegressor" if model.header.task == "regression" else "WekaClassifier"
            raise DataError(f"is a {model.header.task} model. Open it with {other}.load or load_model.", path)
        return cls(model.words[0], join_options(model.words[1:]), model.weka, jars).adopt(model)


class WekaClassifier(ModelClassifier, WekaModelEstimator):
    """Any WEKA classifier.

    Parameters
    ----------
    name
        Its short or full class name.
    options
        As WEKA spells them: one string, or a list of words.
    weka
        The release, as a version or a jar. By default the bundled one.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `confidence_factor=0.1`.
        They override `options`, and searches can tune them. `classifier__min_num_obj=5` reaches a base learner.

    Examples
    --------
    >>> from wekabridge import WekaClassifier, read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> model = WekaClassifier("J48", "-M 20", confidence_factor=0.1).fit(data.X, data.y)
    >>> model.classes_.tolist()
    ['late', 'repaid']
    """

    _task = "classification"

    def __init__(
        self, name: str = "J48", options: Any = "", weka: FilePath | None = None, jars: Jars = None, **properties: Any
    ) -> None:
        super().__init__(name, options, weka, jars, **properties)

    def to_tree(self) -> Tree:
        """Return the fitted tree as a `Tree`, which needs no Java."""
        check_is_fitted(self)
        tree = single_tree(self.model_.without_java())
        if tree is None:
            raise UsageError(f"{self.name} is not a single tree. Use J48 or another tree.")
        return tree


class WekaRegressor(ModelRegressor, WekaModelEstimator):
    """Any WEKA classifier that predicts numbers.

    Parameters
    ----------
    name
        Its short or full class name.
    options
        As WEKA spells them: one string, or a list of words.
    weka
        The release, as a version or a jar. By default the bundled one.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `ridge=0.1`.
        They override `options`, and searches can tune them. `classifier__max_depth=5` reaches a base learner.

    Examples
    --------
    >>> from wekabridge import WekaRegressor, read_arff
    >>> data = read_arff("arff_samples/loans.arff", class_name="income")
    >>> print(WekaRegressor("LinearRegression").fit(data.X, data.y).to_text().strip())
    Linear Regression Model
    ...
    """

    _task = "regression"

    def __init__(
        self,
        name: str = "LinearRegression",
        options: Any = "",
        weka: FilePath | None = None,
        jars: Jars = None,
        **properties: Any,
    ) -> None:
        super().__init__(name, options, weka, jars, **properties)


# The filters that choose, reorder or reweight rows are in WEKA's `instance` packages. Three of those keep the rows.
_ROW_FILTER = re.compile(r"weka\.filters\.\w+\.instance\.(?!NonSparseToSparse|SparseToNonSparse|Normalize)")
_COLUMN_FILTER = re.compile(r"weka\.filters\.\w+\.attribute\.")


class JavaFilter(FittedInJava):
    def apply(self, rows: Encoded) -> Encoded:
        return self.call(filters.apply_fitted, rows)


class WekaFilter(FilterEstimator, WekaEstimator):
    """Any WEKA filter. It is fitted once, on the training rows, and hands on frames.

    A filter of attributes has `transform`. A filter of instances, which chooses, reorders or reweights rows, has
    `fit_resample` instead, so that X and y stay together.

    Parameters
    ----------
    name
        Its short or full class name.
    options
        As WEKA spells them: one string, or a list of words.
    weka
        The release, as a version or a jar. By default the bundled one.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `bins=3`.
        They override `options`, and searches can tune them.

    Examples
    --------
    >>> from wekabridge import WekaFilter, read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> WekaFilter("Remove", "-R 1-3").fit_transform(data.X).columns.tolist()
    ['purpose', 'home']
    >>> X, y = WekaFilter("supervised.instance.Resample", "-Z 50").fit_resample(data.X, data.y)
    >>> len(X) == len(y) < len(data)
    True
    """

    def __init__(
        self,
        name: str = "ReplaceMissingValues",
        options: Any = "",
        weka: FilePath | None = None,
        jars: Jars = None,
        **properties: Any,
    ) -> None:
        super().__init__(name, options, weka, jars, **properties)

    def _spelled_out(self) -> str:
        """Return the scheme with its class names in full, where the release has them. This starts no Java."""
        try:
            return " ".join(find_release(self.weka, self.jars).words(self._scheme_text(), "weka.filters"))
        except UsageError:
            return self._scheme_text()

    def _changes_rows(self) -> bool:
        return bool(_ROW_FILTER.search(self._spelled_out()))

    def _takes_texts(self) -> bool:
        return "StringToWordVector" in self._spelled_out()

    def _train(self, data: Encoded) -> tuple[JavaFilter, Encoded]:
        found, text = self._runnable(FILTER), self._spelled_out()
        if self._changes_rows() and not _ROW_FILTER.match(text) and _COLUMN_FILTER.search(text):
            raise UsageError(
                f"{self.name} changes both rows and columns, but new rows must pass only the filters of columns. "
                "Make each filter a step of its own."
            )
        content, output = runtime.call(filters.fit, found.scheme, data)
        self.weka_version_ = found.release.version
        return JavaFilter(data.header, content, found.release.name, found.release.own_sources), output


class WekaClusterer(ClusterMixin, WekaEstimator, TableEstimator):
    """Any WEKA clusterer.

    Parameters
    ----------
    name
        Its short or full class name.
    options
        As WEKA spells them: one string, or a list of words.
    weka
        The release, as a version or a jar. By default the bundled one.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    **properties
        Single options, by the names in WEKA's dialogs in snake case, such as `num_clusters=3`.
        They override `options`, and searches can tune them.

    Attributes
    ----------
    labels_
        The cluster of each training row, numbered as in WEKA.
    n_clusters_
        The number of clusters.

    Examples
    --------
    >>> from wekabridge import WekaClusterer, read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> WekaClusterer("EM", num_clusters=3).fit(data.X).predict_proba(data.X).shape
    (600, 3)
    """

    def __init__(
        self,
        name: str = "SimpleKMeans",
        options: Any = "",
        weka: FilePath | None = None,
        jars: Jars = None,
        **properties: Any,
    ) -> None:
        super().__init__(name, options, weka, jars, **properties)

    @property
    def _header(self) -> Header:
        return self.clusterer_.header

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find clusters among all the columns of X, and ignore y. Weights are taken as by the classifiers."""
        weights = training_weights(X, y, sample_weight)
        X = self._checked(X, reset=True)
        check_consistent_length(X, weights)
        rows, found = training_rows(X, weights), self._runnable(CLUSTERER)
        content, self.n_clusters_, self._has_densities = runtime.call(clusterers.fit, found.scheme, rows)
        self.clusterer_ = FittedInJava(rows.header, content, found.release.name, found.release.own_sources)
        self.weka_version_ = found.release.version
        self.labels_ = self.clusterer_.call(clusterers.assign, rows)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's cluster."""
        rows = self.encode(X)
        return self.clusterer_.call(clusterers.assign, rows)

    @available_if(lambda self: self._has_densities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return a probability for each cluster.

        Only a fitted clusterer with densities, such as EM, has this method.
        """
        return self.clusterer_.call(clusterers.distributions, self.encode(X))

    def to_text(self) -> str:
        """Return the clusters as WEKA prints them."""
        check_is_fitted(self)
        return self.clusterer_.call(models.text)
