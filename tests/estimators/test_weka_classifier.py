import multiprocessing
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from wekabridge import DataError, Scorer, WekabridgeError, WekaClassifier, WekaKFold, compare, read_arff

from support.helpers import KILNS, LOANS, RANKS, STUDENTS, python, random_arff, written

loans = read_arff(LOANS)


def wekas_own_behaviour(estimator):
    reason = "NaiveBayes rounds numbers to a precision that it takes from all rows, those of weight 0 too"
    kinds = ("dense", "sparse") if estimator.name == "NaiveBayes" else ()
    return {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in kinds}


@parametrize_with_checks(
    [WekaClassifier("J48"), WekaClassifier("NaiveBayes")], expected_failed_checks=wekas_own_behaviour
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("name", "data", "correct"),
    [("J48", "credit-g", 705), ("J48", "vote", 419), ("RandomTree", "credit-g", 671), ("RandomTree", "vote", 407)],
)
def test_wekas_own_counts(corpus, name, data, correct):
    data = read_arff(corpus / f"datasets/weka/{data}.arff")
    assert (cross_val_predict(WekaClassifier(name), data.X, data.y, cv=WekaKFold()) == data.y).sum() == correct


@pytest.mark.parametrize("class_name", ["outcome", "purpose"])
def test_weka_sees_declared_labels_while_columns_are_sorted(class_name):
    data = loans.with_class(class_name)
    ours = cross_val_predict(WekaClassifier("RandomTree"), data.X, data.y, cv=WekaKFold(), method="predict_proba")
    theirs = compare(data, "weka:RandomTree").results[0].predictions
    assert list(data.labels) != sorted(data.labels)
    assert np.array_equal(ours[theirs.row], theirs.probabilities[:, np.argsort(data.labels)])


def test_scorers_give_compares_fold_results():
    folds = compare(loans, "weka:J48").folds
    auc = cross_val_score(WekaClassifier(), loans.X, loans.y, cv=WekaKFold(), scoring="roc_auc")
    assert auc == pytest.approx(folds["auc"].to_numpy())
    data = read_arff(STUDENTS)
    folds = compare(data, "weka:J48", ranks=RANKS, folds=3).folds
    for name, sign in {"mcm": -1, "average_cost": -1, "specificity": 1, "auc_pessimistic": 1}.items():
        for y in (data.y, data.y.to_numpy()):
            values = cross_val_score(WekaClassifier(), data.X, y, cv=WekaKFold(3), scoring=Scorer(name, ranks=RANKS))
            assert values == pytest.approx(sign * folds[name].to_numpy())


def test_weights_and_unknown_classes_reach_weka(tmp_path):
    data = read_arff(written(tmp_path / "d.arff", random_arff(1, weights=True, unknown=0.1, missing=0.1)))
    fitted = WekaClassifier("NaiveBayes").fit(data.X, data.y, data.weights)
    expected = compare(data, "weka:NaiveBayes", on_train=True).results[0].predictions.probabilities
    assert np.array_equal(fitted.declared_proba(data.X), expected)
    assert fitted.predict_proba(data.X).sum(axis=1) == pytest.approx(1)


def test_a_search_tunes_single_options_in_parallel():
    grid = {"confidence_factor": [0.05, 0.5], "min_num_obj": np.array([2, 20])}
    search = GridSearchCV(WekaClassifier("J48"), grid, cv=WekaKFold(3), n_jobs=2).fit(loans.X, loans.y)
    learners = [f"weka:J48 -C {c} -M {m}" for c in (0.05, 0.5) for m in (2, 20)]
    assert search.cv_results_["mean_test_score"] == pytest.approx(
        compare(loans, learners, folds=3).scores["accuracy"].to_numpy()
    )


def test_options_of_a_base_learner():
    nested = clone(WekaClassifier("Bagging", "-W J48").set_params(classifier__min_num_obj=30))
    spelled = WekaClassifier("Bagging", ["-W", "J48", "--", "-M", 30])
    assert np.array_equal(*(model.fit(loans.X, loans.y).predict_proba(loans.X) for model in (nested, spelled)))
    with pytest.raises(WekabridgeError, match="Did you mean 'min_num_obj'"):
        WekaClassifier(min_num_objs=3).fit(loans.X, loans.y)


def test_pipelines_calibration_and_pickle():
    model = CalibratedClassifierCV(make_pipeline(FunctionTransformer(), WekaClassifier("NaiveBayes")), cv=3)
    restored = pickle.loads(pickle.dumps(model.fit(loans.X, loans.y)))
    assert np.array_equal(restored.predict_proba(loans.X), model.predict_proba(loans.X))
    assert restored.score(loans.X, loans.y) > 0.75


def test_strings_booleans_and_integer_labels():
    X = pd.DataFrame({"word": ["a", "b", None, "b"] * 5, "flag": [True, True, False, False] * 5})
    y = np.array([10, 2, 7, 7] * 5)
    for given in (X, X.to_numpy()):
        assert WekaClassifier("IBk").fit(given, y).predict(given).tolist() == y.tolist()


def test_sparse_input_equals_dense():
    X = np.random.default_rng(1).poisson(0.5, (60, 8)).astype(float)
    y = X[:, 0] > 0
    dense = WekaClassifier("NaiveBayesMultinomial").fit(X, y).predict_proba(X)
    assert WekaClassifier("NaiveBayesMultinomial").fit(sparse.csr_array(X), y).predict_proba(
        sparse.coo_matrix(X)
    ) == pytest.approx(dense)


def test_nothing_changes_a_prediction_in_silence():
    model = WekaClassifier().fit(loans.X, loans.y)
    expected = model.predict_proba(loans.X)
    shuffled = loans.X.iloc[:, ::-1].astype({"purpose": str})
    shuffled["home"] = shuffled["home"].cat.reorder_categories(["own", "rent"])
    assert np.array_equal(model.predict_proba(shuffled), expected)
    with pytest.warns(UserWarning, match="boat"):
        model.predict(shuffled.assign(purpose="boat"))
    for wrong in (loans.X.drop(columns="home"), loans.X.assign(home=1.0), loans.X.assign(income="high")):
        with pytest.raises(DataError):
            model.predict(wrong)


def test_unclassified_rows_are_announced():
    data = read_arff(KILNS)
    with pytest.warns(UserWarning, match="unclassified"):
        cross_val_predict(WekaClassifier("Id3"), data.X, data.y, cv=WekaKFold())


def test_a_script_needs_no_main_guard(tmp_path):
    script = f"from wekabridge import *\nd = read_arff({str(LOANS)!r})\n"
    script += "print(WekaClassifier().fit(d.X, d.y).score(d.X, d.y))"
    done = python(written(tmp_path / "weka.py", script))
    assert (float(done.out), done.err) == (compare(loans, "weka:J48", on_train=True).scores["accuracy"].item(), "")


def _predict(model):
    return model.predict(loans.X).tolist()


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_after_a_fork():
    model = WekaClassifier().fit(loans.X, loans.y)
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(_predict(model)))
    child.start()
    assert queue.get(timeout=60) == _predict(model)
    child.join()


def test_row_weights_reach_the_fit_and_the_scorer_by_metadata_routing(tmp_path):
    data = read_arff(written(tmp_path / "d.arff", random_arff(2, weights=True)))
    with sklearn.config_context(enable_metadata_routing=True):
        model = WekaClassifier("J48").set_fit_request(sample_weight=True)
        options = {"cv": WekaKFold(), "scoring": Scorer("accuracy"), "params": {"sample_weight": data.weights}}
        found = cross_val_score(model, data.X, data.y, **options)
    assert found == pytest.approx(compare(data, "weka:J48").folds["accuracy"].to_numpy())
