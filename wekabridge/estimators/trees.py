"""The five native trees as scikit-learn classifiers. Their parameters have the names of WEKA's dialogs.

A parameter that is None takes its value from `options`, or else WEKA's default. Any other overrides `options`.
"""

from typing import Any, ClassVar, Self

import pandas as pd
from scipy import sparse

from wekabridge.algorithms.registry import algorithm_with
from wekabridge.algorithms.settings import Settings
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError
from wekabridge.estimators.classifier import ModelClassifier
from wekabridge.estimators.regressor import ModelRegressor
from wekabridge.models.model import Model
from wekabridge.models.trees.tree import Tree


class TreeClassifier(ModelClassifier):
    """A fitted `Tree`, in `tree_`, as a classifier. Its subclasses can also grow one.

    Examples
    --------
    >>> from wekabridge import read_tree
    >>> tree = read_tree("arff_samples/students-j48.txt")
    >>> tree.to_classifier().tree_ is tree
    True
    """

    kind: ClassVar[str | None] = None
    model_: Tree

    @staticmethod
    def of(tree: Tree) -> "TreeClassifier":
        return TREE_CLASSIFIERS.get(tree.kind, TreeClassifier)().adopt(tree)

    @property
    def tree_(self) -> Tree:
        return self.model_

    def encode(self, X: Any) -> Encoded:
        is_printed = hasattr(self, "model_") and self.model_.is_rounded  # it knows only the attributes that it shows
        return self.model_.encode(X) if is_printed else super().encode(X)

    def settings(self) -> Settings:
        """Return WEKA's defaults, overridden by `options`, and those by every parameter that is not None."""
        given = {name: value for name, value in self.get_params().items() if value is not None}
        return algorithm_with("fit", self.kind or "").settings(**given)

    def _train(self, data: Encoded) -> Model:
        if not self.kind:
            return super()._train(data)
        return algorithm_with("fit", self.kind).train(data, self.settings())


class J48Classifier(TreeClassifier):
    """WEKA's J48, which is C4.5. `options` takes -C -M -U -S -O -A -B -J.

    Parameters
    ----------
    options
        As WEKA spells them. A parameter below that is not None overrides them.
    confidence_factor
        Smaller values prune more (-C).
    min_num_obj
        The least number of rows in a leaf (-M).
    unpruned
        Do not prune (-U).
    subtree_raising
        Let pruning raise a subtree (off with -S).
    collapse_tree
        Remove splits that do not lower the training error (off with -O).
    use_laplace
        Smooth the probabilities (-A).
    binary_splits
        Split labels two ways (-B).
    use_mdl_correction
        Charge a numeric split for its choice of threshold (off with -J).

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> from wekabridge.trees import J48Classifier
    >>> data = read_arff("arff_samples/loans.arff")
    >>> J48Classifier(min_num_obj=20).fit(data.X, data.y).classes_.tolist()
    ['late', 'repaid']
    """

    kind = "J48"

    def __init__(
        self,
        options: str = "",
        *,
        confidence_factor: float | None = None,
        min_num_obj: int | None = None,
        unpruned: bool | None = None,
        subtree_raising: bool | None = None,
        collapse_tree: bool | None = None,
        use_laplace: bool | None = None,
        binary_splits: bool | None = None,
        use_mdl_correction: bool | None = None,
    ) -> None:
        self.options = options
        self.confidence_factor = confidence_factor
        self.min_num_obj = min_num_obj
        self.unpruned = unpruned
        self.subtree_raising = subtree_raising
        self.collapse_tree = collapse_tree
        self.use_laplace = use_laplace
        self.binary_splits = binary_splits
        self.use_mdl_correction = use_mdl_correction


class RandomTreeClassifier(TreeClassifier):
    """WEKA's RandomTree. `options` takes -K -M -S -depth. With `k_value=0` a node tries log2(attributes) + 1.

    Parameters
    ----------
    options
        As WEKA spells them. A parameter below that is not None overrides them.
    k_value
        The number of attributes that a node tries (-K).
    min_num
        The least weight in a leaf (-M).
    seed
        The seed of the choice of attributes (-S).
    max_depth
        The greatest depth, or 0 for no limit (-depth).

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> from wekabridge.trees import RandomTreeClassifier
    >>> data = read_arff("arff_samples/loans.arff")
    >>> RandomTreeClassifier(max_depth=3).fit(data.X, data.y).classes_.tolist()
    ['late', 'repaid']
    """

    kind = "RandomTree"

    def __init__(
        self,
        options: str = "",
        *,
        k_value: int | None = None,
        min_num: float | None = None,
        seed: int | None = None,
        max_depth: int | None = None,
    ) -> None:
        self.options = options
        self.k_value = k_value
        self.min_num = min_num
        self.seed = seed
        self.max_depth = max_depth


class SimpleCartClassifier(TreeClassifier):
    """WEKA's SimpleCart. `options` takes -M -N -S -U -A. As in WEKA, rows cannot have weights.

    Parameters
    ----------
    options
        As WEKA spells them. A parameter below that is not None overrides them.
    min_num_obj
        The least number of rows in a leaf (-M).
    num_folds_pruning
        The number of folds for pruning (-N).
    seed
        The seed of those folds (-S).
    use_prune
        Prune by cost and complexity (off with -U).
    use_one_se
        Take the smallest tree within one standard error of the best (-A).

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> from wekabridge.trees import SimpleCartClassifier
    >>> data = read_arff("arff_samples/loans.arff")
    >>> SimpleCartClassifier(use_one_se=True).fit(data.X, data.y).classes_.tolist()
    ['late', 'repaid']
    """

    kind = "SimpleCart"

    def __init__(
        self,
        options: str = "",
        *,
        min_num_obj: float | None = None,
        num_folds_pruning: int | None = None,
        seed: int | None = None,
        use_prune: bool | None = None,
        use_one_se: bool | None = None,
    ) -> None:
        self.options = options
        self.min_num_obj = min_num_obj
        self.num_folds_pruning = num_folds_pruning
        self.seed = seed
        self.use_prune = use_prune
        self.use_one_se = use_one_se

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        return super().fit(X, y)


class Id3Classifier(TreeClassifier):
    """WEKA's Id3, for labels only: no numbers, missing values or weights. A plain array holds labels.

    Parameters
    ----------
    options
        Id3 has none of its own.

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> from wekabridge.trees import Id3Classifier
    >>> data = read_arff("arff_samples/kilns.arff")
    >>> Id3Classifier().fit(data.X, data.y).classes_.tolist()
    ['cracked', 'whole']
    """

    kind = "Id3"

    def __init__(self, options: str = "") -> None:
        self.options = options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan, tags.input_tags.categorical = False, True
        return tags

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        return super().fit(X, y)

    def _checked(self, X: Any, *, reset: bool) -> Any:
        X = super()._checked(X, reset=reset)
        is_plain = not isinstance(X, pd.DataFrame) or not hasattr(self, "feature_names_in_")
        X = pd.DataFrame(X.toarray() if sparse.issparse(X) else X)
        if X.isna().to_numpy().any():
            raise LearnerError("Id3 cannot handle missing values (NaN). Impute them first.")
        return X.astype("category") if is_plain else X


class NBTreeClassifier(TreeClassifier):
    """WEKA's NBTree: a tree with naive Bayes in its leaves.

    Parameters
    ----------
    options
        NBTree has none of its own.

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> from wekabridge.trees import NBTreeClassifier
    >>> data = read_arff("arff_samples/kilns.arff")
    >>> NBTreeClassifier().fit(data.X, data.y).classes_.tolist()
    ['cracked', 'whole']
    """

    kind = "NBTree"

    def __init__(self, options: str = "") -> None:
        self.options = options


TREE_CLASSIFIERS: dict[str, type[TreeClassifier]] = {
    str(native.kind): native
    for native in (J48Classifier, NBTreeClassifier, SimpleCartClassifier, Id3Classifier, RandomTreeClassifier)
}


def estimator_of(model: Model) -> Any:
    """Return a fitted estimator that holds the model."""
    if model.header.task == "regression":
        return ModelRegressor().adopt(model)
    return TreeClassifier.of(model) if isinstance(model, Tree) else ModelClassifier().adopt(model)
