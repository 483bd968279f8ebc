"""Real WEKA as a scikit-learn transformer, or as a sampler of imbalanced-learn."""

import re
from typing import Any

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.estimators.filter import FilterEstimator
from wekabridge.estimators.weka import WekaEstimator
from wekabridge.jvm import runtime
from wekabridge.jvm.fitted_in_java import FittedInJava
from wekabridge.jvm.java import filters
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import find_release
from wekabridge.jvm.runnable import FILTER
from wekabridge.utils.files import FilePath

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
