"""Real WEKA as a scikit-learn regressor."""

from typing import Any

from wekabridge.estimators.regressor import ModelRegressor
from wekabridge.estimators.weka import WekaModelEstimator
from wekabridge.jvm.own_jars import Jars
from wekabridge.utils.files import FilePath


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
