"""Each public Python call in a warm process, beside the call that a user would otherwise make."""

import pickle
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import arff
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, export_text

import wekabridge as ours
from doors import Door, wrapper
from doors.inputs import BAYES, FOREST, J48, SHAPES, Inputs
from doors.measuring import Work
from wekabridge import trees

ALL, TABLES = tuple(SHAPES), ("dense", "wide", "classes")
WRAPPER, SKLEARN = "The wrapper", "scikit-learn"
Prepare = Callable[[Inputs], Work]
_TREE, _FOREST = DecisionTreeClassifier(criterion="entropy"), RandomForestClassifier(10, criterion="entropy")
_STANDARDIZE = "weka.filters.unsupervised.attribute.Standardize"
_FOLDS_OF_BAYES = wrapper.peer(wrapper.cross_validate, BAYES)


def _liac_loads(given: Inputs) -> Work:
    kind = arff.LOD if given.shape == "sparse" else arff.DENSE
    return lambda: arff.loads(given.arff.read_text(encoding="utf-8"), return_type=kind)


def _liac_dumps(given: Inputs) -> Work:
    return partial(arff.dumps, _liac_loads(given)())


def _reading(ending: str, pandas_reader: Callable[..., object], shapes: tuple[str, ...] = ("dense",)) -> Door:
    return Door(
        f"read_data of {ending}",
        lambda given: partial(ours.read_data, given.table(ending)),
        "pandas",
        lambda given: partial(pandas_reader, given.table(ending)),
        shapes,
    )


def _writing(ending: str, method: str, shapes: tuple[str, ...]) -> Door:
    return Door(
        f"write_data of {ending}",
        lambda given: partial(ours.write_data, given.data, given.new(ending), overwrite=True),
        "pandas",
        lambda given: partial(getattr(given.data.frame, method), given.new(ending)),
        shapes,
    )


@cache
def _fitted(estimator: Any, given: Inputs) -> Any:
    return clone(estimator).fit(given.numbers, given.codes)


def _unpickling(estimator: Any) -> Prepare:
    return lambda given: partial(pickle.loads, pickle.dumps(_fitted(estimator, given)))


def _predicting(estimator: Any) -> Prepare:
    return lambda given: partial(_fitted(estimator, given).predict_proba, given.numbers)


def _fit_and_predict(estimator: Any, X: Any, y: Any) -> Work:
    return lambda: clone(estimator).fit(X, y).predict(X)


def _classifier(estimator: Any) -> Prepare:
    return lambda given: _fit_and_predict(estimator, given.data.X, given.data.y)


def _regressor(estimator: Any) -> Prepare:
    def prepared(given: Inputs) -> Work:
        data = given.data.with_class("x0")
        return _fit_and_predict(estimator, data.X, data.y)

    return prepared


def _plain_tree(given: Inputs) -> Work:
    return _fit_and_predict(_TREE, given.numbers, given.codes)


def _filter(estimator: Any) -> Prepare:
    return lambda given: partial(clone(estimator).fit_transform, given.data.X, given.data.y)


def _id3(given: Inputs) -> Work:
    return _fit_and_predict(
        trees.Id3Classifier(), given.data.X.select_dtypes("category").astype(str).fillna("none"), given.data.y
    )


def _scorer(given: Inputs) -> Work:
    model = trees.J48Classifier().fit(given.data.X, given.data.y)
    return partial(ours.Scorer("auc"), model, given.data.X, given.data.y)


def _folds(splitter: Any) -> Prepare:
    return lambda given: lambda: list(splitter.split(given.data.X, given.data.y))


def _report(given: Inputs) -> Work:
    comparison = ours.compare(given.data, ["weka:NaiveBayes", "weka:OneR"])
    return lambda: ours.write_report(comparison, given.new())


def _study(given: Inputs) -> Work:
    file = given.text_file("one.toml", f'data = ["{given.arff.name}"]\nlearners = ["weka:NaiveBayes"]\n')
    return lambda: ours.run_study(file, given.new())


def _replicate(given: Inputs) -> Work:
    def call() -> None:
        (run,) = ours.replicate(buffer, given.arff, scheme=BAYES)
        assert run.verdict == "replicated", run.causes

    buffer = given.buffer
    return call


def _tree_text(given: Inputs) -> Work:
    return partial(export_text, _fitted(_TREE, given), max_depth=1000)


def _on_model(scheme: str, use: Callable[[Any, Inputs], object]) -> Prepare:
    return lambda given: partial(use, ours.load_model(given.model(scheme)), given)


DOORS = [
    Door("read_arff", lambda given: partial(ours.read_arff, given.arff), "liac-arff", _liac_loads, ALL[:3]),
    Door(
        "write_arff",
        lambda given: partial(ours.write_arff, given.data, given.new(".arff"), overwrite=True),
        "liac-arff",
        _liac_dumps,
        ALL[:3],
    ),
    _reading(".csv", pd.read_csv, ("dense", "wide")),
    _reading(".parquet", pd.read_parquet, ("dense", "wide")),
    _reading(".xlsx", pd.read_excel)._replace(is_slow=True),
    _writing(".csv", "to_csv", ("dense", "wide")),
    _writing(".parquet", "to_parquet", ("dense", "wide")),
    Door("Dataset.to_liac", lambda given: given.data.to_liac, "liac-arff reads", _liac_loads),
    Door(
        "Dataset.from_liac",
        lambda given: partial(ours.Dataset.from_liac, given.data.to_liac()),
        "liac-arff reads",
        _liac_loads,
    ),
    Door(
        "compare()",
        lambda given: lambda: ours.compare(given.arff, ["weka:NaiveBayes"]).scores,
        WRAPPER,
        _FOLDS_OF_BAYES,
    ),
    Door("run_study", _study, WRAPPER, _FOLDS_OF_BAYES),
    Door("write_report", _report, "The wrapper's ten folds", _FOLDS_OF_BAYES, ("dense", "classes")),
    Door(
        "read_output",
        lambda given: lambda: ours.read_output(given.listing)[0].scores,
        "The wrapper's ten folds",
        _FOLDS_OF_BAYES,
    ),
    Door("replicate()", _replicate, WRAPPER, _FOLDS_OF_BAYES),
    Door(
        "crosscheck()",
        lambda given: partial(ours.crosscheck, given.arff, "weka:NaiveBayes", "native:NaiveBayes"),
        WRAPPER,
        _FOLDS_OF_BAYES,
    ),
    Door(
        "port()",
        lambda given: lambda: ours.port(given.arff, "weka:NaiveBayes", out=given.new(".py")),
        WRAPPER,
        _FOLDS_OF_BAYES,
    ),
    Door(
        "extract_rules",
        lambda given: lambda: ours.extract_rules(given.arff, "native:J48").rules.to_text(),
        WRAPPER,
        wrapper.peer(wrapper.cross_validate, J48),
    ),
    Door(
        "extract_rules, simplified",
        lambda given: partial(ours.extract_rules, given.arff, "native:J48", simplify=True),
        WRAPPER,
        wrapper.peer(wrapper.cross_validate, J48),
        is_slow=True,
    ),
    Door(
        "train()",
        lambda given: partial(ours.train, given.arff, "weka:NaiveBayes"),
        WRAPPER,
        wrapper.peer(wrapper.fit, BAYES),
        ALL,
    ),
    Door(
        "load_model of a forest",
        lambda given: partial(ours.load_model, given.model(FOREST)),
        "pickle of scikit-learn's",
        _unpickling(_FOREST),
    ),
    Door(
        "read_tree",
        lambda given: partial(ours.read_tree, given.model(J48)),
        "pickle of scikit-learn's",
        _unpickling(_TREE),
    ),
    Door(
        "Model.predict of a forest",
        _on_model(FOREST, lambda model, given: model.predict(given.data.X)),
        SKLEARN,
        _predicting(_FOREST),
        ALL,
    ),
    Door(
        "predict() of CSV",
        _on_model(FOREST, lambda model, given: ours.predict(model, given.table(".csv"))),
        "scikit-learn, from an array",
        _predicting(_FOREST),
    ),
    Door(
        "export_model to .json",
        _on_model(FOREST, lambda model, given: ours.export_model(model, given.new(".json"))),
        "pickle of scikit-learn's",
        lambda given: partial(pickle.dumps, _fitted(_FOREST, given)),
    ),
    Door("Tree.to_text", _on_model(J48, lambda tree, _: tree.to_text()), SKLEARN, _tree_text, ("dense", "classes")),
    Door(
        "Tree.to_rules",
        _on_model(J48, lambda tree, _: tree.to_rules().to_text()),
        SKLEARN,
        _tree_text,
        ("dense", "classes"),
    ),
    Door(
        "WekaClassifier NaiveBayes",
        _classifier(ours.WekaClassifier("NaiveBayes")),
        WRAPPER,
        wrapper.peer(wrapper.fit_and_predict, BAYES),
        ALL,
    ),
    Door(
        "WekaRegressor LinearRegression",
        _regressor(ours.WekaRegressor("LinearRegression")),
        WRAPPER,
        wrapper.peer(wrapper.fit_and_predict, "weka.classifiers.functions.LinearRegression"),
    ),
    Door(
        "WekaFilter Standardize",
        _filter(ours.WekaFilter("Standardize")),
        WRAPPER,
        wrapper.peer(wrapper.apply_filter, _STANDARDIZE),
        ("dense", "wide"),
    ),
    Door(
        "WekaClusterer SimpleKMeans",
        lambda given: partial(ours.WekaClusterer("SimpleKMeans").fit, given.data.X),
        WRAPPER,
        wrapper.peer(wrapper.cluster, "weka.clusterers.SimpleKMeans"),
    ),
    Door(
        "NativeClassifier NaiveBayes",
        _classifier(ours.NativeClassifier("NaiveBayes")),
        WRAPPER,
        wrapper.peer(wrapper.fit_and_predict, BAYES),
        ALL,
    ),
    Door(
        "NativeRegressor LinearRegression",
        _regressor(ours.NativeRegressor("LinearRegression")),
        SKLEARN,
        lambda given: _fit_and_predict(LinearRegression(), given.numbers[:, 1:], given.numbers[:, 0]),
    ),
    Door(
        "NativeFilter Standardize",
        _filter(ours.NativeFilter("Standardize")),
        SKLEARN,
        lambda given: partial(StandardScaler().fit_transform, given.numbers),
        ("dense", "wide"),
    ),
    Door("J48Classifier", _classifier(trees.J48Classifier()), SKLEARN, _plain_tree, ALL),
    Door("NBTreeClassifier", _classifier(trees.NBTreeClassifier()), "scikit-learn's plain tree", _plain_tree),
    Door(
        "SimpleCartClassifier", _classifier(trees.SimpleCartClassifier()), "scikit-learn's unpruned tree", _plain_tree
    ),
    Door("Id3Classifier", _id3, SKLEARN, lambda given: _fit_and_predict(_TREE, given.numbers[:, -4:], given.codes)),
    Door(
        "RandomTreeClassifier",
        _classifier(trees.RandomTreeClassifier()),
        SKLEARN,
        lambda given: _fit_and_predict(clone(_TREE).set_params(max_features="log2"), given.numbers, given.codes),
    ),
    Door(
        "Scorer of AUC",
        _scorer,
        SKLEARN,
        lambda given: partial(get_scorer("roc_auc_ovr_weighted"), _fitted(_TREE, given), given.numbers, given.codes),
        ("dense", "classes"),
    ),
    Door("WekaKFold", _folds(ours.WekaKFold(10)), SKLEARN, _folds(StratifiedKFold(10, shuffle=True, random_state=1))),
]
