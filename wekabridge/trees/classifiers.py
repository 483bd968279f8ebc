"""The native learners as scikit-learn classifiers. Their parameters have the names of WEKA's dialogs."""

import re
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from wekabridge.classifier import DeclaredOrderClassifier
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError, UsageError, listed, shown
from wekabridge.options import split_options
from wekabridge.trees.compiling import require_numba
from wekabridge.trees.rules import OTHER
from wekabridge.trees.tree import Tree


class TreeClassifier(DeclaredOrderClassifier):
    """A fitted `Tree`, in `tree_`, as a classifier. Its subclasses can also grow one."""

    kind: ClassVar[str] = "scikit-learn"
    _OPTIONS: ClassVar[dict[str, tuple[str, Any]]] = {}
    """Each WEKA option's parameter, with the type of its value or, for a flag, the value that it sets."""
    _IDLE_OPTIONS: ClassVar[dict[str, float]] = {}
    """Options that WEKA prints with every scheme, and the default at which they change nothing."""
    options: str = ""

    @staticmethod
    def of(tree: Tree) -> "TreeClassifier":
        fitted = NATIVE.get(tree.kind, TreeClassifier)()
        fitted.tree_ = tree
        fitted._adopt_header(tree.header)
        return fitted

    def _in_training_order(self, X: pd.DataFrame) -> pd.DataFrame:
        if hasattr(self, "tree_") and self.tree_.is_rounded:  # it knows only the attributes and labels that it shows
            X = X[[name for name in X if name in self.feature_names_in_]].copy()
            for a in self.tree_.attributes[:-1]:
                if OTHER in a.labels and a.name in X:
                    X[a.name] = X[a.name].astype(object).where(X[a.name].isin(a.labels) | X[a.name].isna(), OTHER)
        return super()._in_training_order(X)

    def set_params(self, **params: Any) -> Self:
        """A parameter that a search sets replaces its option, even at its default value."""
        super().set_params(**params)
        for option, (name, kind) in self._OPTIONS.items():
            if name in params and "options" not in params and self.options:
                value = r"\s+\S+" if callable(kind) else ""
                self.options = re.sub(rf"(?<!\S){option}{value}(?!\S)", "", self.options).strip()
        return self

    def settings(self) -> dict[str, Any]:
        """What `options` says, overridden by the parameters that are not at their defaults."""
        defaults = type(self)().get_params()
        settings, words = dict(defaults), split_options(self.options or "")
        while words:
            option = words.pop(0)
            name, kind = self._OPTIONS.get(option, ("", float))
            try:
                value = kind(words.pop(0)) if callable(kind) and (name or option in self._IDLE_OPTIONS) else kind
            except (IndexError, ValueError):
                raise UsageError(f"The option {option} of {self.kind} needs a number after it.") from None
            if not name and value != self._IDLE_OPTIONS.get(option):
                known = f"It takes {listed(self._OPTIONS)}" if self._OPTIONS else "It takes none"
                raise UsageError(
                    f"The native {self.kind} has no option {shown(option)}. {known}; use weka:{self.kind} for more."
                )
            settings[name] = value
        settings |= {name: value for name, value in self.get_params().items() if value != defaults[name]}
        settings = {name: value for name, value in settings.items() if name not in ("", "options")}
        for name, value in settings.items():
            kinds = bool | np.bool_ if isinstance(defaults[name], bool) else Real
            _need(isinstance(value, kinds), f"{name} takes a value like {defaults[name]}, not {value!r}")
        self._check(**settings)
        return settings

    def _check(self, **settings: Any) -> None:
        """Refuse settings that WEKA refuses."""

    def grow(self, data: Encoded, settings: dict[str, Any] | None = None) -> Tree:
        if self.kind not in NATIVE:
            raise UsageError("This tree was taken from elsewhere, and cannot be fitted again.")
        require_numba()
        from wekabridge.trees.fitting import GROWERS  # slow to load, and not needed to predict

        return GROWERS[self.kind](data, **(self.settings() if settings is None else settings))

    def _fit(self, data: Encoded) -> None:
        self.tree_ = self.grow(data)

    def _distributions(self, data: Encoded) -> np.ndarray:
        return getattr(self, "rules_", self.tree_).distributions(data.dense())


def _need(condition: bool, what: str) -> None:
    if not condition:
        raise UsageError(f"{what}. Change that option.")


class J48Classifier(TreeClassifier):
    """WEKA's J48, which is C4.5. `options` takes -C -M -U -S -O -A -B -J."""

    kind = "J48"
    _OPTIONS: ClassVar = {
        "-C": ("confidence_factor", float),
        "-M": ("min_num_obj", int),
        "-U": ("unpruned", True),
        "-S": ("subtree_raising", False),
        "-O": ("collapse_tree", False),
        "-A": ("use_laplace", True),
        "-B": ("binary_splits", True),
        "-J": ("use_mdl_correction", False),
    }

    def __init__(
        self,
        options: str = "",
        *,
        confidence_factor: float = 0.25,
        min_num_obj: int = 2,
        unpruned: bool = False,
        subtree_raising: bool = True,
        collapse_tree: bool = True,
        use_laplace: bool = False,
        binary_splits: bool = False,
        use_mdl_correction: bool = True,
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

    def _check(self, **settings: Any) -> None:
        _need(0 < settings["confidence_factor"] < 1, "J48's confidence_factor (-C) lies between 0 and 1")
        _need(settings["min_num_obj"] >= 0 == settings["min_num_obj"] % 1, "J48's min_num_obj (-M) is a whole number")


class RandomTreeClassifier(TreeClassifier):
    """WEKA's RandomTree. `options` takes -K -M -S -depth. With `k_value=0` a node tries log2(attributes) + 1."""

    kind = "RandomTree"
    _OPTIONS: ClassVar = {
        "-K": ("k_value", int),
        "-M": ("min_num", float),
        "-S": ("seed", int),
        "-depth": ("max_depth", int),
    }
    _IDLE_OPTIONS: ClassVar = {"-V": 0.001}

    def __init__(
        self, options: str = "", *, k_value: int = 0, min_num: float = 1.0, seed: int = 1, max_depth: int = 0
    ) -> None:
        self.options = options
        self.k_value = k_value
        self.min_num = min_num
        self.seed = seed
        self.max_depth = max_depth


class SimpleCartClassifier(TreeClassifier):
    """WEKA's SimpleCart. `options` takes -M -N -S -U -A. As in WEKA, rows cannot have weights."""

    kind = "SimpleCart"
    _OPTIONS: ClassVar = {
        "-M": ("min_num_obj", float),
        "-N": ("num_folds_pruning", int),
        "-S": ("seed", int),
        "-U": ("use_prune", False),
        "-A": ("use_one_se", True),
    }
    _IDLE_OPTIONS: ClassVar = {"-C": 1.0}

    def __init__(
        self,
        options: str = "",
        *,
        min_num_obj: float = 2.0,
        num_folds_pruning: int = 5,
        seed: int = 1,
        use_prune: bool = True,
        use_one_se: bool = False,
    ) -> None:
        self.options = options
        self.min_num_obj = min_num_obj
        self.num_folds_pruning = num_folds_pruning
        self.seed = seed
        self.use_prune = use_prune
        self.use_one_se = use_one_se

    def _check(self, **settings: Any) -> None:
        _need(settings["num_folds_pruning"] >= 2, "SimpleCart's num_folds_pruning (-N) is at least 2")

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        return super().fit(X, y)


class Id3Classifier(TreeClassifier):
    """WEKA's Id3, for labels only: no numbers, missing values or weights. A plain array holds labels."""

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
    """WEKA's NBTree: a tree with naive Bayes in its leaves."""

    kind = "NBTree"

    def __init__(self, options: str = "") -> None:
        self.options = options


NATIVE: dict[str, type[TreeClassifier]] = {
    native.kind: native
    for native in (J48Classifier, NBTreeClassifier, SimpleCartClassifier, Id3Classifier, RandomTreeClassifier)
}
