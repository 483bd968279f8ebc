import json

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from wekabridge import DataError, WekaClassifier, crosscheck, read_arff, read_tree, train
from wekabridge.estimators.trees import TREE_CLASSIFIERS
from wekabridge.trees import J48Classifier, Tree

from support.explorer import explorer_buffer
from support.helpers import BUFFER, KILNS, LOANS, STUDENTS, python, written
from support.weka_command import run_weka

SCHEMES = ["J48", "J48 -B -A", "J48 -U -M 900", "NBTree", "SimpleCart", "Id3", "RandomTree", "RandomTree -depth 3"]


def halves(scheme):
    data = read_arff(KILNS if scheme == "Id3" else LOANS)
    return data.take(slice(len(data) // 2)), data.take(slice(len(data) // 2, None))


@pytest.mark.parametrize("release", ["3.9.7", "3.6.14"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_tree_from_weka_saved_and_loaded_predicts_as_weka(scheme, release, tmp_path):
    training, test = halves(scheme)
    real = WekaClassifier(scheme, weka=release).fit(training.X, training.y)
    real.to_tree().save(tmp_path / "tree.json")
    np.testing.assert_allclose(
        Tree.load(tmp_path / "tree.json").predict_proba(test.X), real.declared_proba(test.X), atol=1e-12
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_tree_prints_as_weka_prints(scheme):
    training, _ = halves(scheme)
    name, _, options = scheme.partition(" ")
    real = WekaClassifier(scheme).fit(training.X, training.y)
    for tree in (real.to_tree(), TREE_CLASSIFIERS[name](options).fit(training.X, training.y).tree_):
        if name == "NBTree":  # but for the width of the columns
            assert tree.to_text().replace("=", "").split() == real.to_text().replace("=", "").split()
        else:
            assert tree.to_text() == real.to_text()


def test_a_legacy_model_needs_neither_java_nor_numba_once_saved(tmp_path):
    run_weka("weka.classifiers.trees.J48", "-t", STUDENTS, "-no-cv", "-d", tmp_path / "m.model", release="3.6.14")
    read_tree(tmp_path / "m.model").save(tmp_path / "tree.json")
    code = (
        "import sys; sys.modules['numba'] = None; import wekabridge; from wekabridge.trees import Tree\n"
        "data = wekabridge.read_arff(sys.argv[1]); print(Tree.load(sys.argv[2]).to_classifier().score(data.X, data.y))"
    )
    done = python("-c", code, STUDENTS, tmp_path / "tree.json", WEKABRIDGE_JAVA_HOME="nowhere")
    data = read_arff(STUDENTS)
    assert float(done.out) == WekaClassifier.load(tmp_path / "m.model").score(data.X, data.y)


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "NBTree", "SimpleCart", "Id3", "RandomTree -depth 2"])
def test_a_printed_tree(scheme, tmp_path):
    path = KILNS if scheme == "Id3" else LOANS
    tree = read_tree(written(tmp_path / "out.txt", explorer_buffer(scheme, path, split=66)))
    data = read_arff(path)
    complete = data.X.dropna()
    assert tree.is_rounded
    assert (tree.predict(complete) == WekaClassifier(scheme).fit(data.X, data.y).predict(complete)).mean() > 0.98


def test_a_damaged_line_of_a_printed_tree_is_named(tmp_path):
    lines = BUFFER.read_text().split("\n")
    position = lines.index("|   previous_mark > 59: good (51.0/20.0)")
    lines[position] = "|   previous_mark"
    with pytest.raises(DataError, match=f"line {position + 1}: .*no branch"):
        read_tree(written(tmp_path / "out.txt", "\n".join(lines)))


def test_a_scikit_learn_tree_with_missing_values_and_values_at_its_thresholds():
    data = read_arff(LOANS)
    X = data.X.select_dtypes("number")
    fitted = DecisionTreeClassifier(random_state=1).fit(X, data.y)
    near = fitted.tree_.threshold[np.isfinite(fitted.tree_.threshold)][:, None] * (1 + np.linspace(-1e-7, 1e-7, 9))
    rows = pd.concat(
        [X, *(X.sample(near.size, replace=True, random_state=1).assign(**{name: near.ravel()}) for name in X)]
    )
    assert np.array_equal(Tree.from_sklearn(fitted).predict_proba(rows), fitted.predict_proba(rows))


def test_dot_keeps_text_as_text():
    X = pd.DataFrame({'a"b': ['x"]\\', "y"] * 5})
    dot = J48Classifier().fit(X, ["p", "q"] * 5).tree_.to_dot()
    assert 'n0 [label="a\\"b"]' in dot
    assert 'n0 -> n1 [label="= x\\"]\\\\"]' in dot


@pytest.mark.parametrize(
    ("change", "message"),
    [({"children": [0, 1]}, "not a whole tree"), ({"attribute": 99}, "not a whole tree"), ({"version": 2}, "Upgrade")],
)
def test_a_damaged_file(change, message, tmp_path):
    training, _ = halves("J48")
    J48Classifier().fit(training.X, training.y).tree_.save(tmp_path / "t.json")
    document = json.loads((tmp_path / "t.json").read_text())
    (document if "version" in change else document["nodes"][0]).update(change)
    with pytest.raises(DataError, match=message):
        Tree.load(written(tmp_path / "t.json", json.dumps(document)))


def test_a_tree_in_the_model_format_loads_in_a_new_process_and_a_forest_is_refused(tmp_path):
    data = read_arff(LOANS)
    numbers = data.X.select_dtypes("number")
    train(numbers, "weka:M5P").without_java().model.save(tmp_path / "m5p.json")
    code = "import sys; from wekabridge.trees import Tree; print(Tree.load(sys.argv[1]).kind)"
    assert python("-c", code, tmp_path / "m5p.json").out.strip() == "M5P"
    train(data, "weka:RandomForest -I 2").without_java().save(tmp_path / "forest.json")
    with pytest.raises(DataError, match=r"forest\.json: holds no single tree"):
        Tree.load(tmp_path / "forest.json")


def test_crosscheck_shows_where_two_trees_part():
    parting = crosscheck(LOANS, "weka:J48", "native:J48 -M 200", folds=2).parting
    data = read_arff(LOANS)
    texts = [WekaClassifier("J48", options).fit(data.X, data.y).to_text() for options in ("", "-M 200")]
    assert [text.count("\ndebt_ratio > 0.37\n|   purpose") for text in texts] == [1, 0]
    assert (parting.path, parting.first) == (["debt_ratio > 0.37"], "branches on each label of purpose")
    assert crosscheck(LOANS, "weka:J48", "sklearn:J48", folds=2).parting.second.startswith("tests")
    assert crosscheck(LOANS, "weka:J48", "weka:NaiveBayes", folds=2).parting is None
