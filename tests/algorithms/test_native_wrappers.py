"""Native filters, selections and wrappers beside real WEKA, their estimators, and runs that need no Java."""

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from wekabridge import (
    NativeClassifier,
    NativeFilter,
    NativeRegressor,
    WekabridgeError,
    WekaFilter,
    compare,
    extract_rules,
    read_arff,
    run_study,
    train,
)
from wekabridge.algorithms.selection.best_first import best_first
from wekabridge.experiment.filters import filter_schemes, filtered
from wekabridge.jvm.release import find_release
from wekabridge.learners.selection import METHODS

from support.helpers import LOANS, STUDENTS, cli, process, random_arff, study_file, written
from support.native import FILTERS, UNSUPERVISED, difference, filter_difference, selection_difference

COSTS = '-cost-matrix "[0 1 2.5; 4 0.5 1; 1 3 0]"'
CHAIN = f'"weka.filters.MultiFilter -F {UNSUPERVISED}.ReplaceMissingValues -F {UNSUPERVISED}.Discretize"'


def synthetic(folder, seed=0, **shape):
    return read_arff(written(folder / "synthetic.arff", random_arff(seed, **shape)))


@pytest.mark.parametrize("class_name", ["class", "x1"])
def test_filters_equal_wekas_to_the_last_bit(tmp_path, class_name):
    data = synthetic(tmp_path, rows=200, missing=0.1, weights=class_name == "class").with_class(class_name).encode()
    assert {text: found for text in FILTERS if (found := filter_difference(data, text))} == {}


@pytest.mark.parametrize("method", METHODS)
def test_selections_keep_wekas_attributes_in_its_order(tmp_path, method):
    assert not selection_difference(synthetic(tmp_path, numeric=6, nominal=6, missing=0.1).encode(), method)


def test_best_first_backtracks_as_far_as_it_is_told():
    merits = {(0,): 0.5, (1,): 0.4, (2,): 0.3, (1, 2): 0.9}

    def merits_with(subset, others):
        return [merits.get(tuple(sorted((*subset, other))), 0.0) for other in others]

    assert [best_first([0, 1, 2], 0.0, merits_with, patience) for patience in (1, 2)] == [(0,), (1, 2)]


@pytest.mark.parametrize(
    "scheme",
    [
        "FilteredClassifier",
        f"FilteredClassifier -F {CHAIN} -W Id3",
        f"FilteredClassifier -F {UNSUPERVISED}.Standardize -S 4 -W RandomTree",
        f"CostSensitiveClassifier {COSTS} -W J48",
        f"CostSensitiveClassifier {COSTS} -S 2 -W FilteredClassifier -- -F {CHAIN} -W Id3",
        f"CostSensitiveClassifier -M {COSTS} -W J48 -- -A",
    ],
)
@pytest.mark.parametrize("weights", [False, True])
def test_wrappers_equal_weka(tmp_path, scheme, weights):
    data = synthetic(tmp_path, missing=0.1, weights=weights)
    assert not compare(data, f"native:{scheme}", folds=2).failed
    assert not difference(data, scheme, folds=3)


def test_a_selection_inside_a_learner_equals_weka():
    ranker = '-E weka.attributeSelection.GainRatioAttributeEval -S "weka.attributeSelection.Ranker -N 3"'
    for options in ("", ranker):
        assert not difference(STUDENTS, f"AttributeSelectedClassifier {options} -W RandomTree", folds=3)


@pytest.mark.parametrize("class_name", ["class", "n0"])
def test_a_ranker_that_keeps_everything_leaves_the_order(tmp_path, class_name):
    data = synthetic(tmp_path).with_class(class_name)
    ranker = "-E weka.attributeSelection.InfoGainAttributeEval -S weka.attributeSelection.Ranker"
    weka, native = (train(data, f"{family}:AttributeSelectedClassifier {ranker}") for family in ("weka", "native"))
    for model in (native, weka.without_java()):
        assert np.allclose(model.predict_proba(data.X), weka.predict_proba(data.X), rtol=0, atol=1e-9)
    assert native.to_text() == weka.without_java().to_text()


def test_a_text_that_the_filter_removes_still_seeds_the_learner(tmp_path):
    rows = [f"'row {row}',{row % 7},{row % 5},{row % 4},{'ab'[row % 3 == 0]}" for row in range(40)]
    header = ["@relation synthetic", "@attribute id string", *(f"@attribute {name} numeric" for name in "xyz")]
    path = written(tmp_path / "texts.arff", "\n".join([*header, "@attribute class {a,b}", "@data", *rows]))
    scheme = f'FilteredClassifier -F "{UNSUPERVISED}.Remove -R 1" -W RandomTree -- -K 1'
    assert not compare(path, f"native:{scheme}", folds=2).failed
    assert not difference(path, scheme, folds=3)


def test_a_changed_cost_file_is_not_reused(tmp_path):
    path = tmp_path / "m.cost"
    scheme = f'FilteredClassifier -W CostSensitiveClassifier -- -M -C "{path.as_posix()}" -W J48'
    results = []
    for costs in ("0 1\n9 0", "0 1\n9 0", "0 9\n1 0"):
        written(path, f"2 2\n{costs}\n")
        results += compare(LOANS, f"native:{scheme}", folds=2, out=tmp_path / "results").results
    assert [result.is_reused for result in results] == [False, True, False]
    assert not difference(LOANS, scheme, folds=2)


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        ("FilteredClassifier -W SMO", "no native learner 'SMO'"),
        ("FilteredClassifier -W J48 -- -R", "J48 has no option '-R'"),
        ("FilteredClassifier -F Discretize", "Two filters are named"),
        ("FilteredClassifier -F SMOTE", "no native filter 'SMOTE'"),
        ("CostSensitiveClassifier -W J48", "-cost-matrix"),
        ("CostSensitiveClassifier -C absent.cost -W J48", "absent.cost"),
        ('CostSensitiveClassifier -cost-matrix "[0 a1; 1 0]" -W J48', "no square matrix of numbers"),
        ("AttributeSelectedClassifier -E ReliefFAttributeEval", "evaluator 'ReliefFAttributeEval'"),
        ('AttributeSelectedClassifier -S "BestFirst -D 0"', "BestFirst has no option '-D'"),
    ],
)
def test_what_a_native_learner_lacks_is_refused_before_any_work(scheme, words):
    cli("compare", LOANS, "-m", f"native:{scheme}").refused(words)


@pytest.mark.parametrize(
    "text", ["Remove -R last", "Remove -V -R 2,last", "supervised.attribute.Discretize", "Normalize"]
)
def test_a_native_learner_filters_a_data_set_as_weka_does(text):
    data, release = read_arff(STUDENTS), find_release()
    weka, native = (filtered(data, None, filter_schemes(text, release, natively=way))[0] for way in (False, True))
    assert (native.relation, native.class_name) == (weka.relation, weka.class_name)
    pd.testing.assert_frame_equal(native.frame, weka.frame, check_exact=True)


def test_a_study_with_filters_and_selections_gives_the_same_without_java(tmp_path):
    selection = {"methods": list(METHODS), "keep": 3}
    keys = {"learners": ["weka:J48", "weka:Id3"], "prepare_id3": True, "filters": ["Remove -R 2", "Standardize"]}
    path = study_file(tmp_path, data=STUDENTS, resampling={"folds": 2}, selection=selection, **keys)
    done = process("study", path, "--native", "--out", tmp_path / "native", WEKABRIDGE_JAVA_HOME="nowhere")
    assert done.code == 0, done.err
    weka, native = run_study(path, tmp_path / "weka"), run_study(path, tmp_path / "native", native=True)
    assert all(result.is_reused for result in native.comparisons[0].results)
    assert native.scores[["correct", "auc"]].to_numpy().tolist() == weka.scores[["correct", "auc"]].to_numpy().tolist()


def test_another_release_has_no_native_learners(tmp_path):
    path = study_file(tmp_path, data=LOANS, learners=["weka:J48"], weka="3.6.14")
    cli("study", path, "--native", "--out", tmp_path / "results").refused("3.9.7", "--native")


def test_rules_behind_a_filter_are_wekas():
    weka, native = (extract_rules(LOANS, f"{family}:FilteredClassifier") for family in ("weka", "native"))
    assert native.rules.to_records() == weka.rules.to_records()


def wekas_own_behaviour(estimator):
    kinds = ("dense", "sparse") if estimator.name == "LinearRegression" else ()
    reason = "it counts rows, not weights, as it chooses among attributes"
    return {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in kinds}


@parametrize_with_checks(
    [NativeClassifier(), NativeRegressor(), NativeFilter()], expected_failed_checks=wekas_own_behaviour
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_parameters_reach_the_filter_and_the_base_learner():
    data, step = read_arff(LOANS), f"{UNSUPERVISED}.Discretize"
    by_name = NativeClassifier("FilteredClassifier", filter=step, filter__bins=3, classifier__min_num_obj=np.int64(30))
    by_flag = NativeClassifier("native:FilteredClassifier", ["-F", f"{step} -B 3", "-W", "J48", "--", "-M", 30])
    assert np.array_equal(*(model.fit(data.X, data.y).predict_proba(data.X) for model in (by_name, by_flag)))
    pd.testing.assert_frame_equal(*(made(step, bins=3).fit_transform(data.X) for made in (NativeFilter, WekaFilter)))
    with pytest.raises(WekabridgeError, match="needs a nominal class"):
        NativeFilter("supervised.attribute.Discretize").fit(data.X)


@pytest.mark.parametrize(
    ("scheme", "is_refused"),
    [
        ("Bagging -W Id3", True),
        ("AdaBoostM1 -W Id3", True),
        (f"CostSensitiveClassifier -M {COSTS} -W Id3", True),
        ("FilteredClassifier -W Bagging -- -W Id3", True),
        (f'FilteredClassifier -F "{UNSUPERVISED}.Remove -R 1" -W Id3', False),
        (f"FilteredClassifier -F {CHAIN} -W Id3", False),
    ],
)
def test_a_wrapped_id3_refuses_the_test_rows_that_weka_refuses(tmp_path, scheme, is_refused):
    data = synthetic(tmp_path, numeric=0)
    first = data.frame.columns[0]
    test = data.with_column(first, data.frame[first].mask(data.frame.index == 3))
    for family in ("weka", "native"):
        assert bool(compare(data, [f"{family}:{scheme}", "native:ZeroR"], test=test).failed) == is_refused, family
    name, _, options = scheme.partition(" ")
    estimator = NativeClassifier(name, options).fit(data.X, data.y)
    if is_refused:
        with pytest.raises(WekabridgeError, match="Id3 cannot handle missing values"):
            estimator.predict_proba(test.X)
    else:
        assert len(estimator.predict_proba(test.X)) == len(test)
