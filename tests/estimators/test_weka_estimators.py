"""`WekaRegressor`, `WekaFilter` and `WekaClusterer`, beside WEKA's command line and under scikit-learn's checks."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as sampling_pipeline
from sklearn.base import clone
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from wekabridge import (
    DataError,
    WekabridgeError,
    WekaClassifier,
    WekaClusterer,
    WekaFilter,
    WekaKFold,
    WekaRegressor,
    load_model,
    read_arff,
    write_arff,
)

from support.helpers import LOANS, random_arff, written
from support.weka_command import run_weka

loans = read_arff(LOANS)
incomes = loans.with_class("income")
DISCRETISE = "weka.filters.supervised.attribute.Discretize"


def wekas_own_behaviour(estimator):
    reasons = {
        "SimpleKMeans": "it starts from rows that it draws by their number",
        "LinearRegression": "it counts rows, not weights, as it chooses among attributes",
    }
    kinds = ("dense", "sparse") if estimator.name in reasons else ()
    return {f"check_sample_weight_equivalence_on_{kind}_data": reasons[estimator.name] for kind in kinds}


@estimator_checks.parametrize_with_checks(
    [WekaRegressor(), WekaFilter(), WekaClusterer(num_clusters=3)], expected_failed_checks=wekas_own_behaviour
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
    ],
)
def test_scikit_learns_checks_of_column_names(check):
    check("WekaFilter", WekaFilter())


def test_a_regressor_equals_the_command_line(tmp_path):
    path = written(tmp_path / "d.arff", random_arff(1, weights=True, missing=0.1))
    data, theirs = read_arff(path, class_name="x1"), tmp_path / "theirs.model"
    printed = run_weka("weka.classifiers.trees.REPTree", "-t", path, "-c", 2, "-no-cv", "-d", theirs, "-P")
    ours = WekaRegressor("REPTree", no_pruning=True).fit(data.X, data.y)
    assert ours.to_text().strip() in printed
    error = (ours.predict(data.X) - data.y).abs()
    mae = np.average(error.dropna(), weights=data.weights[error.notna()])
    assert mae == pytest.approx(float(re.search(r"Mean absolute error +(\S+)", printed)[1]), abs=5e-5)
    ours.save(tmp_path / "ours.model")
    for same in (WekaRegressor.load(theirs), load_model(tmp_path / "ours.model").to_estimator()):
        assert np.array_equal(same.predict(data.X), ours.predict(data.X))
        assert same.score(data.X, data.y) == ours.score(data.X, data.y, data.weights)
    with pytest.raises(DataError, match=r"WekaRegressor\.load"):
        WekaClassifier.load(theirs)


def test_a_regressor_refuses_labels():
    for y in (loans.y, loans.y.tolist()):
        with pytest.raises(DataError, match="Use a classifier"):
            WekaRegressor().fit(loans.X, y)


def test_a_filter_equals_the_command_lines_batch_mode(tmp_path):
    train, test = loans.take(slice(400)), loans.take(slice(400, None))
    write_arff(train, tmp_path / "a.arff")
    write_arff(test, tmp_path / "b.arff")
    files = ["-i", "a.arff", "-o", "a2.arff", "-r", "b.arff", "-s", "b2.arff"]
    run_weka(DISCRETISE, "-b", "-c", "last", *files, folder=tmp_path)
    step = clone(WekaFilter(DISCRETISE))
    pd.testing.assert_frame_equal(step.fit_transform(train.X, train.y), read_arff(tmp_path / "a2.arff").X)
    new = pickle.loads(pickle.dumps(step)).transform(loans.X[400:])
    pd.testing.assert_frame_equal(new, read_arff(tmp_path / "b2.arff").X.set_axis(range(400, 600)))
    assert step.get_feature_names_out().tolist() == list(new)


@pytest.mark.parametrize(
    "scheme",
    [
        DISCRETISE,
        "weka.filters.unsupervised.attribute.PrincipalComponents",
        "weka.filters.unsupervised.attribute.Remove -R 1,4",
        "weka.filters.unsupervised.instance.NonSparseToSparse",
        "weka.filters.supervised.instance.ClassBalancer",
    ],
)
def test_a_pipeline_equals_filtered_classifier(scheme, tmp_path):
    has_weights = "PrincipalComponents" not in scheme
    data = read_arff(written(tmp_path / "d.arff", random_arff(2, weights=has_weights, missing=0.05)), class_name="n0")
    pipeline = sampling_pipeline(WekaFilter(scheme), WekaClassifier("NaiveBayes"))
    inside = WekaClassifier("FilteredClassifier", ["-F", scheme, "-W", "NaiveBayes"])
    ours, theirs = (
        cross_val_predict(model, data.X, data.y, cv=WekaKFold(3), method="predict_proba")
        for model in (pipeline, inside)
    )
    assert ours == pytest.approx(theirs, abs=1e-12)


def test_a_filter_of_rows_keeps_x_and_y_together(tmp_path):
    name = "weka.filters.supervised.instance.Resample"
    theirs = read_arff(written(tmp_path / "d.arff", run_weka(name, "-B", 1, "-Z", 50, "-c", "last", "-i", LOANS)))
    X, y = WekaFilter(name, "-B 1 -Z 50").fit_resample(loans.X, loans.y)
    pd.testing.assert_frame_equal(X.assign(outcome=y), theirs.frame)
    numbers = np.arange(40.0).reshape(20, 2)
    X, y = WekaFilter("Randomize").fit_resample(numbers, numbers[:, 0] > 9)
    assert not np.array_equal(X, numbers) and y.dtype == bool and np.array_equal(y, X[:, 0] > 9)


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        ("Randomize", "fit_resample"),
        ("MultiFilter -F weka.filters.unsupervised.instance.Randomize", "fit_resample"),
        ("Remove -R last", "removes or renames the class"),
        ("AddNoise", "changes the class"),
    ],
)
def test_a_transformer_never_parts_x_from_y(scheme, words):
    with pytest.raises(WekabridgeError, match=words):
        WekaFilter(scheme).fit_transform(loans.X, loans.y)


def test_a_filter_of_columns_that_drops_a_row_is_refused():
    with pytest.raises(DataError, match="599 rows of 600"):
        WekaFilter("TimeSeriesDelta", "-R 2 -M").fit_transform(loans.X)


def test_a_sampler_may_not_also_change_columns():
    both = f"-F weka.filters.unsupervised.instance.Randomize -F {DISCRETISE}"
    with pytest.raises(WekabridgeError, match="a step of its own"):
        WekaFilter("MultiFilter", both).fit_resample(loans.X, loans.y)


def test_texts_become_words():
    X = pd.DataFrame({"note": ["red apple", "green pear", "red plum"]})
    words = WekaFilter("StringToWordVector").fit(X).transform(pd.DataFrame({"note": ["pear or red fig"]}))
    assert words.iloc[0].to_dict() == {"apple": 0, "green": 0, "pear": 1, "plum": 0, "red": 1}


def test_a_filter_before_a_regressor():
    name = "weka.filters.unsupervised.attribute.Standardize"
    pipeline = make_pipeline(WekaFilter(name), WekaRegressor("IBk")).fit(incomes.X, incomes.y)
    inside = WekaRegressor("FilteredClassifier", f"-F {name} -W IBk").fit(incomes.X, incomes.y)
    assert np.array_equal(pipeline.predict(incomes.X), inside.predict(incomes.X))


@pytest.mark.parametrize("name", ["SimpleKMeans", "EM"])
def test_a_clusterer_equals_the_command_line(name):
    printed = run_weka(f"weka.clusterers.{name}", "-N", 3, "-t", LOANS)
    ours = WekaClusterer(name, num_clusters=3)
    labels = ours.fit_predict(loans.frame)
    assert ours.to_text().strip() in printed
    counts = re.findall(r"^\d +(\d+) \(", printed.partition("Clustered Instances")[2], re.M)
    assert np.bincount(labels).tolist() == list(map(int, counts))
    assert np.array_equal(pickle.loads(pickle.dumps(ours)).predict(loans.frame.iloc[::-1, ::-1]), labels[::-1])
    assert hasattr(ours, "predict_proba") == (name == "EM")
    if name == "EM":
        assert np.array_equal(ours.predict_proba(loans.frame).argmax(axis=1), labels)


def test_a_saved_clusterer_is_refused_by_name(tmp_path):
    run_weka("weka.clusterers.SimpleKMeans", "-t", LOANS, "-d", tmp_path / "k.model")
    with pytest.raises(DataError, match="holds the clusterer SimpleKMeans"):
        load_model(tmp_path / "k.model")
