"""`Model`: what every fitted learner ends as."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.data.schema import predictors_of, rows_to_predict
from wekabridge.errors import DataError, UsageError, WekabridgeError
from wekabridge.evaluation.predictions import most_probable
from wekabridge.models.model_file import Part, write_model
from wekabridge.utils.display import Plotted
from wekabridge.utils.files import FilePath

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Model(Plotted, Part, ABC):
    """A fitted model as immutable data. Each subclass is a shape, which many of WEKA's classes may share.

    `train` and `load_model` make one. Its `header` holds the attributes that it was trained on.

    Examples
    --------
    >>> from wekabridge import read_arff, train
    >>> data = read_arff("arff_samples/loans.arff")
    >>> model = train(data, "weka:J48")
    >>> model.labels
    ('repaid', 'late')
    """

    header: Header = field(repr=False)
    rivals: "tuple[tuple[str, Model], ...]" = field(default=(), kw_only=True, repr=False, metadata={"is_stored": False})
    """Other releases of WEKA that may have saved its file and would run it differently, each with its model."""

    @abstractmethod
    def distributions(self, rows: Encoded) -> np.ndarray:
        """Return a column of probabilities for each label, or one of predicted numbers, for rows under `header`.

        Parameters
        ----------
        rows
            What `encode` returns.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> model.distributions(model.encode(data)).shape
        (600, 2)
        """

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, in declared order. There are none for regression."""
        return self.header.labels

    @property
    def feature_importances_(self) -> np.ndarray:
        """For a tree or a forest, each of `header.predictors`' share in the fall of Gini impurity or squared error.

        Any other model raises `AttributeError`, as scikit-learn expects.
        """
        raise AttributeError("Only trees and ensembles of trees have feature_importances_.")

    def encode(self, X: Any) -> Encoded:
        """Return new rows under `header`. A frame's columns are matched by name, and its other columns are ignored.

        Parameters
        ----------
        X
            The rows: a frame, a `Dataset`, an array or a sparse matrix.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> model.encode(data.X).attributes == model.header.attributes
        True
        """
        return rows_to_predict(predictors_of(X, self.header), self.header)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's label or number. A row that WEKA leaves unclassified gets None, or NaN.

        Parameters
        ----------
        X
            The rows: a frame, a `Dataset`, an array or a sparse matrix.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> sorted(set(model.predict(data.X)))
        ['late', 'repaid']
        """
        return labels_or_numbers(answers_of(self, self.encode(X)), self.labels)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return probabilities, with a column for each of `labels`.

        Parameters
        ----------
        X
            The rows: a frame, a `Dataset`, an array or a sparse matrix.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> model.predict_proba(data.X).shape
        (600, 2)
        """
        if self.header.task == "regression":
            raise UsageError("A regression model has no probabilities. Use predict.")
        return answers_of(self, self.encode(X))

    def coefficients(self) -> "pd.DataFrame":
        """Return a linear model's coefficients, at full precision. Any other model raises `UsageError`.

        Returns
        -------
        pandas.DataFrame
            A row for each `score` and `term`, with its `coefficient`. A score is that of a class, of one class over
            another, or the predicted number. `multiplies` gives the scale: the term as a formula of the attributes.

        Examples
        --------
        >>> from wekabridge import train
        >>> list(train("arff_samples/loans.arff", "weka:Logistic").coefficients().columns)
        ['score', 'term', 'coefficient', 'multiplies']
        """
        raise UsageError("This model is not linear, so it has no coefficients. Give one such as Logistic or SMO.")

    def after_predicting(self, rows: Encoded) -> "Model":
        """Return the model for the next part of one table. It is the same but for IBk, whose ranges grow with its rows.

        Parameters
        ----------
        rows
            What `encode` returns.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> model.after_predicting(model.encode(data)).labels
        ('repaid', 'late')
        """
        return self

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write versioned JSON, which `load_model` opens without Java and without pickle.

        Parameters
        ----------
        path
            The file.
        overwrite
            Replace the file if it exists.

        Examples
        --------
        >>> from wekabridge import load_model, read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> model.save("loans.json")
        >>> load_model("loans.json").labels
        ('repaid', 'late')
        """
        write_model(self, path, overwrite)

    def to_rules(self) -> Any:
        """Return the rules of a tree or a rule list, which have `to_text`, `to_frame`, `to_records` and `predict`.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> train(data, "weka:JRip").to_rules().to_records()[-1]["if"]
        'always'
        """
        raise UsageError("This model is no single tree or rule list, so it has no rules. Use one of J48, JRip or PART.")

    def to_estimator(self) -> Any:
        """Return the model as a fitted scikit-learn estimator.

        Examples
        --------
        >>> from wekabridge import read_arff, train
        >>> data = read_arff("arff_samples/loans.arff")
        >>> model = train(data, "weka:J48")
        >>> model.to_estimator().classes_.tolist()
        ['late', 'repaid']
        """
        # Looked up by name: the estimators are a layer above the models, which must not import scikit-learn.
        return resolve_name("wekabridge.estimators.trees:estimator_of")(self)


class RuleModel(Model):
    """A shape that can be read as rules: a tree or a rule list. Each declares these two as fields."""

    kind: str
    tolerance: float


def answers_of(model: Model, rows: Encoded) -> np.ndarray:
    """Return `distributions`, checked, since some damage to a model's file shows only when a row meets it."""
    try:
        answers = model.distributions(rows)
        if answers.shape != (len(rows.weights), len(model.labels) or 1):
            raise ValueError("its answers do not fit its classes")
        for version, rival in model.rivals:
            _check_same_outcomes(answers, rival.distributions(rows), version)
    except WekabridgeError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise DataError(f"the model is damaged, or has other attributes ({error}). Save or copy it again.") from None
    return answers


def _check_same_outcomes(answers: np.ndarray, others: np.ndarray, version: str) -> None:
    if answers.shape[1] == 1:
        is_same = np.allclose(answers, others, rtol=1e-9, atol=0, equal_nan=True)
    else:
        is_same = np.array_equal(most_probable(answers), most_probable(others))
    if not is_same:
        raise UsageError(
            f"The model's file does not show which release of WEKA saved it, and on these rows {version} predicts "
            f"other values than later releases do. Name the release with `weka`, such as {version} or 3.8.6."
        )


def labels_or_numbers(answers: np.ndarray, labels: tuple[str, ...]) -> np.ndarray:
    """Return each row's most probable label or None, or its number if there are no labels."""
    return np.array([*labels, None], dtype=object)[most_probable(answers)] if labels else answers[:, 0]
