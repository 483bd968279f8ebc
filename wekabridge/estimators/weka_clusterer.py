"""Real WEKA as a scikit-learn clusterer."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from wekabridge.data.header import Header
from wekabridge.data.schema import training_rows
from wekabridge.estimators.base import TableEstimator, training_weights
from wekabridge.estimators.weka import WekaEstimator
from wekabridge.jvm import runtime
from wekabridge.jvm.fitted_in_java import FittedInJava
from wekabridge.jvm.java import clusterers, models
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.runnable import CLUSTERER
from wekabridge.utils.files import FilePath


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
