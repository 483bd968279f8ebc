"""Real WEKA as a scikit-learn classifier."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from wekabridge.errors import UsageError
from wekabridge.estimators.classifier import ModelClassifier
from wekabridge.estimators.weka import WekaModelEstimator
from wekabridge.jvm.own_jars import Jars
from wekabridge.models.trees.single_tree import single_tree
from wekabridge.models.trees.tree import Tree
from wekabridge.utils.files import FilePath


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
