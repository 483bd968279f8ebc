"""`feature_importances_`, by hand and beside scikit-learn's."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from wekabridge.models.ensemble import Ensemble
from wekabridge.trees import J48Classifier, Tree

from support.helpers import ROOT

LOANS = wb.read_arff(ROOT / "arff_samples/loans.arff")


def header(classes):
    return wb.read_data(pd.DataFrame({"a": 0.5, "b": 0.5, "c": 0.5, "y": classes})).header


def two_tests(kind, classes, leaves):
    """The root tests a, and its second branch tests c."""
    tests = [{"attribute": at, "test": "<=", "threshold": 0.7, "children": [n, n + 1]} for at, n in ((0, 1), (2, 3))]
    return Tree.of_nodes(kind, header(classes), [tests[0], leaves[0], tests[1], *leaves[1:]])


def test_classes_by_hand():
    # Weight times Gini impurity: 5 at the root (5/5), 0 and 5/3 below it (4/0 and 1/5), then 1 and 0 (1/1 and 0/4).
    tree = two_tests("J48", ["x", "y"], [{"counts": counts} for counts in ([4, 0], [1, 1], [0, 4])])
    assert tree.feature_importances_ == pytest.approx([(5 - 5 / 3) / 4, 0, (5 / 3 - 1) / 4])


def test_numbers_by_hand():
    # The values 0, 0, 3 and 5 have squared errors of 18 in all, and of 2 after the first test.
    leaves = [{"weight": weight, "probabilities": [mean]} for weight, mean in ((2, 0), (1, 3), (1, 5))]
    assert two_tests("REPTree", [0.5, 1.5], leaves).feature_importances_ == pytest.approx([16 / 18, 0, 2 / 18])


def test_an_ensemble_weighs_its_members_by_their_votes():
    first, second, stub = (
        two_tests("J48", ["x", "y"], [{"counts": counts} for counts in leaves])
        for leaves in ([[4, 0], [0, 2], [0, 2]], [[2, 2], [2, 0], [0, 2]], [[1, 1]] * 3)
    )
    assert Ensemble(first.header, (first, second, stub)).feature_importances_ == pytest.approx([0.5, 0, 0.5])
    votes = Ensemble(first.header, (first, second), "votes", np.array([3.0, 1.0]))
    assert votes.feature_importances_ == pytest.approx([0.75, 0, 0.25])


def test_a_tree_of_scikit_learn_keeps_its_importances():
    fitted = DecisionTreeClassifier(max_depth=5, random_state=1).fit(LOANS.X.select_dtypes("number").fillna(0), LOANS.y)
    assert Tree.from_sklearn(fitted).feature_importances_ == pytest.approx(fitted.feature_importances_)


@pytest.mark.parametrize(("name", "options"), [("J48", ""), ("RandomForest", "-I 3")])
def test_weka_and_its_native_learner_agree(name, options):
    weka, native = (make(name, options).fit(LOANS.X, LOANS.y) for make in (wb.WekaClassifier, wb.NativeClassifier))
    assert weka.feature_importances_.sum() == pytest.approx(1)
    assert native.feature_importances_ == pytest.approx(weka.feature_importances_)


def test_a_filters_columns_count_for_the_attribute_that_they_come_from():
    rows = pd.DataFrame({"y": ["x", "y", "z"] * 6, "noise": [1.5] * 18, "colour": ["red", "green", "blue"] * 6})
    learner = "weka:FilteredClassifier -F weka.filters.unsupervised.attribute.NominalToBinary"
    assert wb.train(rows, learner, class_name="y").feature_importances_.tolist() == [0, 1]


def test_a_stump_gives_all_to_its_one_attribute():
    stump = wb.WekaClassifier("DecisionStump").fit(LOANS.X, LOANS.y)
    assert stump.feature_importances_.tolist() == [f"{name} <=" in stump.to_text() for name in LOANS.X]


def test_other_learners_lack_the_attribute():
    assert not hasattr(J48Classifier(), "feature_importances_")
    for name in ("NaiveBayes", "KStar", "JRip"):
        assert not hasattr(wb.WekaClassifier(name).fit(LOANS.X, LOANS.y), "feature_importances_")
    tree = two_tests("J48", ["x", "y", "z"], [{"counts": [4, 1, 1]}] * 3)
    with pytest.raises(AttributeError, match="printed J48"):  # print gives only the sum of a leaf's errors
        _ = replace(tree, is_rounded=True).feature_importances_


def test_lmt_is_a_tree_that_fills_in_missing_values_as_weka_does():
    """The rows are synthetic: the class is a chequerboard, which no one linear model fits."""
    X = pd.DataFrame(np.random.default_rng(1).random((200, 2)), columns=["a", "b"])
    y = np.where((X["a"] > 0.4) ^ (X["b"] > 0.3), "odd", "even")
    X["home"] = pd.Categorical(["rent", "own", "rent", "other"] * 50)
    fitted = wb.WekaClassifier("LMT", "-I 3").fit(X, y)
    X.loc[::3, "a"], X.loc[::4, "b"], X.loc[::5, "home"] = np.nan, np.nan, np.nan
    tree = fitted.to_tree()
    assert len(tree.nodes) > 1
    assert [rule.coverage for rule in tree.to_rules()] == list(
        map(int, re.findall(r"LM_\d+:.*\((\d+)\)", fitted.to_text()))
    )
    assert tree.predict_proba(X) == pytest.approx(fitted.declared_proba(X))
