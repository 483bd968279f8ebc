"""The native rule, Bayes, neighbour and function learners, beside real WEKA on synthetic rows."""

import numpy as np
import pytest

from wekabridge import compare, load_model, read_arff, train
from wekabridge.algorithms.registry import algorithm_with
from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.java_random import JavaRandom

from support.helpers import random_arff, written

FOR_BOTH = [
    "ZeroR",
    "IBk",
    "IBk -K 4 -F",
    "IBk -K 5 -X -E -I",
    'IBk -K 3 -W 0 -A "weka.core.neighboursearch.LinearNNSearch -A \\"weka.core.EuclideanDistance -D -R first-last\\""',
    'DecisionTable -X 1 -S "weka.attributeSelection.BestFirst -D 1 -N 5"',
    'DecisionTable -E mae -R -S "weka.attributeSelection.BestFirst -N 2"',
    "MultilayerPerceptron -L 0.3 -M 0.2 -N 8 -V 0 -S 0 -E 20 -H a",
    "MultilayerPerceptron -N 5 -H 3,o,2 -S 7 -D",
    "MultilayerPerceptron -N 5 -H 0 -L 0.05",
]
FOR_CLASSES = [
    "OneR -B 6",
    "OneR -B 1",
    "NaiveBayes",
    "NaiveBayes -K",
    "NaiveBayes -D",
    "BayesNet -D -Q weka.classifiers.bayes.net.search.local.K2 -- -P 1 -S BAYES"
    " -E weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A 0.5",
    "BayesNet -E weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A 2",
]
FOR_NUMBERS = [
    "LinearRegression -S 0 -R 1.0E-8 -num-decimal-places 4",
    "LinearRegression -S 1 -C -R 0.5",
    "LinearRegression -S 2",
]
SHAPES = {
    "plain": {},
    "untidy": {"missing": 0.15, "unknown": 0.1, "weights": True},
    "missing values": {"missing": 0.15, "unknown": 0.1},
    "labels": {"numeric": 0, "missing": 0.02},
    "few rows": {"rows": 12, "missing": 0.5},
}
CASES = [(shape, "class") for shape in SHAPES] + [("plain", "x1"), ("untidy", "x1")]


@pytest.mark.parametrize(("shape", "target"), CASES)
def test_each_native_learner_answers_as_weka_does(tmp_path, shape, target):
    data = read_arff(written(tmp_path / "synthetic.arff", random_arff(3, **SHAPES[shape])), class_name=target)
    schemes = FOR_BOTH + (FOR_CLASSES if target == "class" else FOR_NUMBERS)
    expected, found = (
        compare(data, [f"{family}:{s}" for s in schemes], folds=3).results for family in ("weka", "native")
    )
    for scheme, weka, native in zip(schemes, expected, found, strict=True):
        if scheme.startswith("OneR") and "weights" in SHAPES[shape]:
            assert "weights" in weka.error
            assert "weights" in native.error
            continue
        assert not (weka.error or native.error), scheme
        np.testing.assert_allclose(native.predictions.predicted, weka.predictions.predicted, 0, 1e-9, err_msg=scheme)
        if target == "class":
            pair = native.predictions.probabilities, weka.predictions.probabilities
            np.testing.assert_allclose(*pair, 0, 1e-9, err_msg=scheme)


@pytest.mark.parametrize(
    "scheme",
    [
        "ZeroR",
        "OneR",
        "NaiveBayes -K",
        "BayesNet",
        "IBk",
        "DecisionTable",
        "MultilayerPerceptron -N 2",
        "LinearRegression",
    ],
)
def test_a_native_learner_is_stored_and_opened(tmp_path, scheme):
    path = written(tmp_path / "synthetic.arff", random_arff(1, missing=0.1))
    data = read_arff(path, class_name="x1" if scheme == "LinearRegression" else "class")
    model = train(data, f"native:{scheme}")
    model.save(tmp_path / "model.json")
    rows = model.encode(data)
    np.testing.assert_allclose(
        load_model(tmp_path / "model.json").distributions(rows), model.distributions(rows), 1e-12
    )


@pytest.mark.parametrize(
    ("name", "options", "named"),
    [
        ("NaiveBayes", "-K -D", "both"),
        ("BayesNet", "-Q weka.classifiers.bayes.net.search.local.TAN", "TAN"),
        ("BayesNet", "-Q weka.classifiers.bayes.net.search.local.K2 -- -P 2", "-P"),
        ("DecisionTable", "-I", "-I"),
        ("DecisionTable", "-X 5", "-X"),
        ("DecisionTable", "-S weka.attributeSelection.GreedyStepwise", "GreedyStepwise"),
        ("IBk", "-A weka.core.neighboursearch.KDTree", "KDTree"),
        ("IBk", '-A "LinearNNSearch -A weka.core.ManhattanDistance"', "ManhattanDistance"),
        ("LinearRegression", "-S 3", "-S"),
        ("MultilayerPerceptron", "-V 10", "-V"),
        ("MultilayerPerceptron", "-H 3,0", "-H"),
        ("MultilayerPerceptron", "-L 2", "-L"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(name, options, named):
    with pytest.raises(UsageError, match=named):
        algorithm_with("fit", name).settings(options)


@pytest.mark.parametrize("scheme", ["OneR", 'IBk -A "LinearNNSearch -A \\"EuclideanDistance -D\\""'])
def test_a_number_with_no_value_is_named_where_it_cannot_be_used(tmp_path, scheme):
    text = "@relation synthetic\n@attribute gap numeric\n@attribute x real\n@attribute c {a,b}\n@data\n?,1,a\n?,2,b\n"
    with pytest.raises(LearnerError, match="'gap'"):
        train(read_arff(written(tmp_path / "synthetic.arff", text)), f"native:{scheme}")


def test_new_rows_widen_a_range_that_training_left_empty(tmp_path):
    head = "@relation synthetic\n@attribute gap numeric\n@attribute x numeric\n@attribute y numeric\n@data\n"
    data = read_arff(written(tmp_path / "train.arff", head + "?,0,1\n?,1,2\n?,0.5,3\n"))
    new = read_arff(written(tmp_path / "new.arff", head + "5,0.1,1\n3,0.2,2\n4,0.3,1\n4.5,0.4,1\n"))
    expected, found = (train(data, f"{family}:IBk -K 3 -I").predict(new.X) for family in ("weka", "native"))
    np.testing.assert_allclose(found, expected, 1e-12)


def test_many_random_reals_are_those_drawn_one_by_one():
    together, singly = JavaRandom(5), JavaRandom(5)
    assert together.reals(5000).tolist() == [singly.real() for _ in range(5000)]
    assert together.state == singly.state
