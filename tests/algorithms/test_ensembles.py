"""The native RandomForest, Bagging, AdaBoostM1, REPTree and DecisionStump against real WEKA."""

import numpy as np
import pytest

from wekabridge import WekabridgeError, load_model, read_arff, train
from wekabridge.algorithms.trees import compiled_prediction
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import find_learner

from support.helpers import LOANS, random_arff, written
from support.native import difference

TREES = "weka.classifiers.trees"
FOR_BOTH = [
    "RandomTree -M 2 -V 0.05",
    "RandomForest -I 6",
    "RandomForest -I 4 -P 60 -K 1 -M 2 -depth 4 -S 2147483646",
    "REPTree",
    "REPTree -P -M 1",
    "REPTree -N 4 -L 2 -V 0.05 -S 5",
    "DecisionStump",
    "Bagging -I 3",
    f"Bagging -I 3 -P 80 -S 4 -W {TREES}.RandomTree -- -K 1",
]
FOR_CLASSES = [
    f"Bagging -I 3 -W {TREES}.J48",
    "AdaBoostM1",
    "AdaBoostM1 -P 80",
    "AdaBoostM1 -Q -S 3",
    f"AdaBoostM1 -I 4 -W {TREES}.J48",
    f"AdaBoostM1 -I 4 -W {TREES}.REPTree",
    f"AdaBoostM1 -I 3 -W {TREES}.RandomForest -- -I 2 -depth 2",
    f"AdaBoostM1 -I 3 -Q -W {TREES}.RandomTree -- -depth 3",
]
SHAPES = [
    {},
    {"missing": 0.2, "classes": 2},
    {"weights": True, "unknown": 0.1, "classes": 2},
    {"missing": 0.1, "weights": True, "unknown": 0.1},
]


@pytest.mark.parametrize(
    ("scheme", "target"),
    [*((scheme, "class") for scheme in FOR_BOTH + FOR_CLASSES), *((scheme, "x2") for scheme in FOR_BOTH)],
)
def test_equal_to_weka_on_synthetic_tables(tmp_path, scheme, target):
    for seed, shape in enumerate(SHAPES):
        path = written(tmp_path / f"{seed}.arff", random_arff(seed, numeric=3, **shape))
        assert difference(path, scheme, folds=2, class_name=target) == "", shape


@pytest.mark.parametrize(
    "shape",
    [
        {"rows": 1500, "classes": 7},
        {"rows": 200, "classes": 9, "missing": 0.5},
        {"rows": 300, "numeric": 0},
        {"rows": 600, "classes": 5, "missing": 0.005},
    ],
    ids=["many rows", "trees that outgrow their arrays", "only labels", "nodes with and without missing values"],
)
def test_a_forest_equals_wekas_on_other_shapes(tmp_path, shape):
    path = written(tmp_path / "d.arff", random_arff(4, **{"numeric": 6, "nominal": 6} | shape))
    assert difference(path, "RandomForest -I 3", folds=2) == ""


@pytest.mark.parametrize("scheme", ["RandomTree", "RandomForest -I 5"])
@pytest.mark.parametrize("target", ["class", "x2"])
def test_random_trees_equal_wekas_where_no_attribute_is_left(tmp_path, scheme, target):
    path = written(tmp_path / "d.arff", random_arff(3, numeric=3, weights=True, unknown=0.1))
    removal = f"weka.filters.unsupervised.attribute.Remove -V -R {'last' if target == 'class' else 3}"
    name, _, options = scheme.partition(" ")
    filtered = f'FilteredClassifier -F "{removal}" -W {TREES}.{name} -- {options}'
    data = read_arff(path, class_name=target)
    ours, theirs = train(data, f"native:{filtered}"), train(data, f"weka:{filtered}").without_java()
    np.testing.assert_allclose(ours.distributions(data.encode()), theirs.distributions(data.encode()), atol=1e-9)


@pytest.mark.parametrize("scheme", ["RandomForest -I 5", f"Bagging -I 3 -W {TREES}.J48", "AdaBoostM1"])
def test_few_rows_get_the_same_bits_as_many(tmp_path, scheme):
    data = read_arff(written(tmp_path / "d.arff", random_arff(6, rows=700, classes=2, missing=0.2)))
    model, rows = train(data, f"native:{scheme}"), data.encode()
    np.testing.assert_array_equal(model.distributions(rows.take(np.arange(200))), model.distributions(rows)[:200])


@pytest.mark.parametrize("weight", [2_000, 200_000])
def test_a_random_tree_equals_wekas_with_large_whole_weights(tmp_path, weight):
    header, rows = random_arff(5).split("@data\n")
    heavy = [f"{row},{{{weight + number}}}" for number, row in enumerate(rows.splitlines())]
    assert difference(written(tmp_path / "d.arff", "\n".join([header, "@data", *heavy])), "RandomTree", folds=2) == ""


@pytest.mark.parametrize("scheme", ["Bagging", "AdaBoostM1"])
def test_a_base_learner_that_takes_no_weights_gets_samples(tmp_path, scheme):
    data = read_arff(written(tmp_path / "d.arff", random_arff(2, numeric=0, nominal=4, classes=2, weights=True)))
    ours, theirs = (train(data, f"{family}:{scheme} -I 4 -W {TREES}.Id3") for family in ("native", "weka"))
    np.testing.assert_allclose(ours.predict_proba(data.X), theirs.predict_proba(data.X), atol=1e-9)


@pytest.mark.parametrize("scheme", ["RandomForest -I 3", "REPTree", "DecisionStump", "Bagging -I 2", "AdaBoostM1"])
def test_a_stored_native_learner_gives_wekas_probabilities(tmp_path, scheme):
    data = read_arff(LOANS)
    train(data, f"native:{scheme}").save(tmp_path / "model.json")
    expected = train(data, f"weka:{scheme}").predict_proba(data.X)
    np.testing.assert_allclose(load_model(tmp_path / "model.json").predict_proba(data.X), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ("RandomForest -I 0", "must be at least 1"),
        ("RandomForest -B", "no option '-B'"),
        ("Bagging -P 0", "from 1 to 100 percent"),
        (f"Bagging -W {TREES}.LMT", "no native learner"),
        (f"AdaBoostM1 -W {TREES}.J48 -- -R", "no option '-R'"),
        ("REPTree -N 1", "must be at least 2"),
    ],
)
def test_options_that_are_refused(scheme, cause):
    with pytest.raises(WekabridgeError, match=cause):
        train(LOANS, f"native:{scheme}")


@pytest.mark.parametrize("scheme", ["J48 -U", "J48 -B", "SimpleCart -U", "DecisionStump", "RandomForest -I 3"])
def test_the_compiled_descent_gives_the_bits_of_the_saved_model(tmp_path, scheme):
    data = read_arff(written(tmp_path / "missing.arff", random_arff(1, numeric=3, missing=0.2)))
    model, rows = find_learner(f"native:{scheme}", find_release()).fit(data), data.encode()
    assert np.array_equal(compiled_prediction.tested_on(rows, model), model.distributions(rows))
