import numpy as np
import pytest
import sklearn
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

from wekabridge import WekabridgeError, WekaClassifier, WekaKFold, compare, read_arff
from wekabridge.estimators.trees import TREE_CLASSIFIERS
from wekabridge.trees import J48Classifier, RandomTreeClassifier

from support.corpus_results import quick_rows
from support.helpers import KILNS, LOANS, cli, python, random_arff, written
from support.native import OPTION_SETS, OPTIONS, difference


def wekas_own_behaviour(estimator):
    reasons = {
        "RandomTree": "it seeds itself from one of the rows, so repeating a row gives another tree than weighting it",
        "NBTree": "it counts rows, not weights, for its bins and its inner folds",
    }
    kinds = ("dense", "sparse") if estimator.kind in reasons else ()
    return {f"check_sample_weight_equivalence_on_{kind}_data": reasons[estimator.kind] for kind in kinds}


@pytest.mark.filterwarnings("ignore:.*unclassified", "ignore:.*labels that training did not")
@parametrize_with_checks([native() for native in TREE_CLASSIFIERS.values()], expected_failed_checks=wekas_own_behaviour)
def test_scikit_learns_checks(estimator, check):
    if sklearn.__version__.startswith("1.7.") and estimator.kind == "Id3" and "check_positive_only_tag" in str(check):
        pytest.xfail("this check fails on its own whole numbers, before it calls the estimator")
    check(estimator)


@pytest.mark.each_in_corpus("row", quick_rows)
def test_equal_to_weka_on_real_data(corpus, row):
    assert difference(corpus / row["data"], row["tree"]) == ""


@pytest.mark.parametrize("scheme", [f"{tree} {options}" for tree in OPTIONS for options in OPTIONS[tree]])
def test_each_option_on_real_data(corpus, scheme):
    for name in OPTION_SETS.split():
        assert difference(corpus / f"datasets/uci/{name}.arff", scheme, folds=2) == "", name


@pytest.mark.parametrize("tree", TREE_CLASSIFIERS)
@given(data=st.data())
@settings(max_examples=80)
def test_equal_to_weka_on_random_small_tables(tmp_path, tree, data):
    shape = {
        "rows": data.draw(st.integers(60, 140) if tree == "NBTree" else st.integers(14, 70)),
        "numeric": 0 if tree == "Id3" else data.draw(st.integers(0, 3)),
        "nominal": data.draw(st.integers(1, 4)),
        "classes": data.draw(st.integers(2, 4)),
        "missing": 0 if tree == "Id3" else data.draw(st.sampled_from([0, 0.05, 0.3])),
        "unknown": 0 if tree == "SimpleCart" else data.draw(st.sampled_from([0, 0.1])),
        "weights": tree not in ("Id3", "SimpleCart") and data.draw(st.booleans()),
    }
    path = written(tmp_path / "d.arff", random_arff(data.draw(st.integers(0, 10**6)), **shape))
    options = data.draw(st.sampled_from(["", *OPTIONS.get(tree, ())]))
    found = difference(path, f"{tree} {options}".strip(), folds=2)
    # WEKA's SimpleCart crashes if it restores a subtree that it had cut off for saving no errors.
    assume(not (tree == "SimpleCart" and "NullPointerException" in found))
    assert found == ""


@pytest.mark.parametrize("tree", ["RandomTree", "SimpleCart", "J48", "NBTree"])
def test_equal_to_weka_with_sparse_rows_odd_labels_and_the_class_first(tree, tmp_path):
    labels = ["a", "A", "'x (a) y'", "'it\\'s'", "'50%'", "é", "'?'"]
    random = np.random.default_rng(1)
    rows = [(random.integers(3), random.integers(7), round(random.normal(), 8)) for _ in range(150)]
    lines = [f"{{0 {'pqr'[(c * (v > 0) + n) % 3]},1 {labels[n]},2 {v * (n > 1)}}}" for c, n, v in rows]
    header = f"@relation r\n@attribute c {{p,q,r}}\n@attribute n {{{','.join(labels)}}}\n@attribute v real\n@data\n"
    assert difference(written(tmp_path / "d.arff", header + "\n".join(lines)), tree, class_name="c") == ""


@pytest.mark.parametrize("tree", TREE_CLASSIFIERS)
def test_the_estimators_give_wekas_probabilities(tree):
    data = read_arff(KILNS if tree == "Id3" else LOANS).take(slice(200))
    ours = cross_val_predict(TREE_CLASSIFIERS[tree](), data.X, data.y, cv=WekaKFold(3), method="predict_proba")
    theirs = compare(data, f"weka:{tree}", folds=3).results[0].predictions
    np.testing.assert_allclose(ours[theirs.row], theirs.probabilities[:, np.argsort(data.labels)], atol=1e-9)


def test_parameters_and_options():
    data = read_arff(LOANS)
    search = GridSearchCV(J48Classifier("-M 50 -C 0.1"), {"min_num_obj": [2, 20]}, cv=WekaKFold(3)).fit(data.X, data.y)
    expected = compare(data, ["weka:J48 -C 0.1 -M 2", "weka:J48 -C 0.1 -M 20"], folds=3).scores["accuracy"]
    assert search.cv_results_["mean_test_score"] == pytest.approx(expected.to_numpy())
    assert RandomTreeClassifier("-K 0 -M 1.0 -V 0.001 -S 4").settings()["seed"] == 4
    with pytest.raises(WekabridgeError, match="no option '-B'"):
        RandomTreeClassifier("-B").fit(data.X, data.y)
    cli("compare", LOANS, "-m", "native:J48 -R").refused("no option '-R'")


def test_a_parameter_overrides_its_option_even_at_wekas_default():
    data = read_arff(LOANS)
    ours = J48Classifier("-C 0.01 -U", confidence_factor=0.25, unpruned=False).fit(data.X, data.y)
    assert np.allclose(ours.predict_proba(data.X), WekaClassifier("J48").fit(data.X, data.y).predict_proba(data.X))


@pytest.mark.parametrize(
    "scheme",
    ["J48 -U -C 0.1", "J48 -U -S", "J48 -M 2 -M 3", "J48 -U -U", "J48 -M 1_0", "RandomTree -S 99999999999"],
)
def test_options_that_weka_refuses_are_refused(scheme):
    data, (name, _, options) = read_arff(LOANS), scheme.partition(" ")
    for model in (WekaClassifier(name, options), TREE_CLASSIFIERS[name](options)):
        with pytest.raises(WekabridgeError):
            model.fit(data.X, data.y)


def test_java_never_starts():
    code = (
        "import sys, psutil, wekabridge; from wekabridge.trees import J48Classifier\n"
        "data = wekabridge.read_arff(sys.argv[1]); J48Classifier().fit(data.X, data.y).predict(data.X)\n"
        "trees = [f'native:{name}' for name in 'J48 NBTree SimpleCart Id3 RandomTree'.split()]\n"
        "failed = wekabridge.compare(data, trees).failed\n"
        "workers = [child for child in psutil.Process().children() if 'wekabridge' in child.cmdline()[-1]]\n"
        "print(failed, workers, 'jpype' in sys.modules)"
    )
    assert python("-c", code, KILNS, WEKABRIDGE_JAVA_HOME="nowhere").out == "False [] False\n"
