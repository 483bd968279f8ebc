"""Saved Bayesian, linear, kernel, neighbour and network models, against WEKA's own answers on synthetic data."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from wekabridge import DataError, load_model, predict, read_arff, train
from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.cli import app
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.errors import UsageError
from wekabridge.jvm.release import find_release
from wekabridge.jvm.runnable import runnable
from wekabridge.learners.java_model import JavaModel

from support.helpers import LOANS, STUDENTS, ask_weka, written
from support.saved_models import case_of, difference

KERNEL = '-K "weka.classifiers.functions.supportVector.{}"'.format
SEARCH = '-A "weka.core.neighboursearch.LinearNNSearch -A \\"weka.core.{}\\""'.format


def synthetic(labels="abcd", is_plain=False):
    """The class is in the middle, and the last of four has no rows. Few distinct values make many ties."""
    random = np.random.default_rng(3)
    values = random.integers(0, 3, (90, 6)).astype(float)
    values[:, 0], values[:, 3] = random.exponential(2, 90).round(1), random.integers(0, 2, 90)
    signal = values[:, 0] + values[:, 1] + random.normal(size=90)
    values[:, 2] = np.digitize(signal, [2.5, 4][: len(labels) - 1]) if labels else signal
    kinds = [(), (), tuple(labels), ("no", "yes"), ("x", "y", "z"), ()]
    if is_plain:
        kinds[3:5] = (), ()
    else:
        values[(random.random(values.shape) < 0.08) & (np.arange(6) != 2)] = np.nan
    attributes = tuple(Attribute(f"a{at}", "nominal" if kind else "numeric", kind) for at, kind in enumerate(kinds))
    return Encoded("synthetic", attributes, values, random.choice([1, 1, 2.5], 90), 2)


CLASSES, TWO, NUMBERS = synthetic(), synthetic("ab"), synthetic("")
WEIGHTED = replace(CLASSES, attributes=tuple(replace(a, weight=0.5 + at) for at, a in enumerate(CLASSES.attributes)))
CASES = [
    *((scheme, CLASSES) for scheme in ("NaiveBayes", "NaiveBayes -K", "NaiveBayes -D", "NaiveBayesUpdateable")),
    ("NaiveBayes", WEIGHTED),
    ("BayesNet -Q weka.classifiers.bayes.net.search.local.K2 -- -P 2 -N", CLASSES),
    ("BayesNet", synthetic(is_plain=True)),
    *((scheme, CLASSES) for scheme in ("Logistic -M 20", "SimpleLogistic -I 5", "MultilayerPerceptron -N 5 -H 3,2")),
    *((f"SMO {options}", CLASSES) for options in ("", "-M", "-N 2 " + KERNEL("NormalizedPolyKernel -E 3 -L"))),
    ("SMO -M " + KERNEL("RBFKernel"), TWO),
    *((f"IBk {options}", CLASSES) for options in ("", "-K 3 -F", "-K 5 -X -I", SEARCH("EuclideanDistance -D"))),
    *((scheme, NUMBERS) for scheme in ("LinearRegression", "MultilayerPerceptron -N 5", "IBk -K 5 -X", "SMOreg")),
    ("SMOreg -N 2 " + KERNEL("PolyKernel -E 2"), NUMBERS),
]
LATER_CASES = [
    *(("SGD -E 5", TWO), ("SGD -F 1 -E 5 -N -M", TWO), ("SGD -F 2 -E 5", NUMBERS)),
    ("SimpleLinearRegression", synthetic("", is_plain=True)),
    ("LinearRegression -S 1 -minimal", NUMBERS),
]


@pytest.mark.parametrize(
    ("release", "scheme", "data"),
    [*(("3.6.14", *case) for case in CASES), *(("3.9.7", *case) for case in CASES + LATER_CASES)],
)
def test_wekas_answers_also_from_json(release, scheme, data, tmp_path):
    case = case_of(data, scheme, release)
    case.model.save(tmp_path / "m.json")
    assert not difference(load_model(tmp_path / "m.json").distributions(case.rows), case.answers)


@pytest.mark.parametrize(
    ("release", "scheme", "name"),
    [
        ("3.9.7", "SMO " + KERNEL("Puk"), "Puk"),
        ("3.9.7", "SMO -M -calibrator weka.classifiers.bayes.NaiveBayes", "calibrator NaiveBayes"),
        ("3.9.7", "IBk " + SEARCH("ManhattanDistance"), "ManhattanDistance"),
        ("3.9.7", "IBk " + SEARCH("EuclideanDistance -R 1-2"), "-R"),
        ("3.9.7", "BayesNet -E weka.classifiers.bayes.net.estimate.BMAEstimator", "BMAEstimator"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(release, scheme, name):
    with pytest.raises(NotModelled, match=name):
        train(LOANS, f"weka:{scheme}", weka=release).without_java()


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
def test_counts_of_words(release):
    data = synthetic(is_plain=True)
    model = JavaModel.train(runnable("NaiveBayesMultinomial", find_release(release)), data)
    assert not difference(model.without_java().distributions(data), model.distributions(data))


@pytest.mark.parametrize("release", ["3.8.1", "3.9.7"])
@pytest.mark.parametrize("scheme", ["NaiveBayes", "NaiveBayes -K"])
def test_even_the_least_probabilities_are_those_of_the_release(scheme, release):
    case = case_of(CLASSES, scheme, release)
    assert np.allclose(case.model.without_java().distributions(case.rows), case.answers, rtol=1e-6, atol=0)


def test_ranges_grow_across_the_blocks_of_one_table(monkeypatch):
    case = case_of(
        NUMBERS, "FilteredClassifier -F weka.filters.unsupervised.attribute.Standardize -W IBk -- -I -K 3", "3.9.7"
    )
    rows = replace(case.rows, values=case.rows.values * np.linspace([4, 1, 1, 1, 1, 1], 1, len(case.answers)))
    for module in ("filtered", "neighbours"):
        monkeypatch.setattr(f"wekabridge.models.{module}._CELLS_AT_ONCE", 60)
    assert not difference(case.model.without_java().distributions(rows), case.model.distributions(rows))


@pytest.mark.parametrize("scheme", ["LinearRegression -S 1", "SMOreg", "SMOreg -N 1"])
def test_coefficients_times_their_formulas_give_wekas_numbers(scheme):
    case = case_of(synthetic("", is_plain=True), scheme, "3.9.7")
    columns = {attribute.name: case.rows.values[:90, at] for at, attribute in enumerate(case.rows.attributes)}
    terms = case.model.coefficients().itertuples()
    assert np.allclose(sum(t.coefficient * eval(t.multiplies or "1", columns) for t in terms), case.answers[:90, 0])


def test_rules_shows_a_linear_model(tmp_path):
    model = train(LOANS, "weka:Logistic")
    model.save(tmp_path / "m.model")
    frame, words = model.coefficients(), ["rules", "--model", str(tmp_path / "m.model")]
    assert json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)["coefficients"] == frame.to_dict("records")
    assert f"{frame['coefficient'].tolist()[4]!r} * [purpose = car]" in CliRunner().invoke(app, words).stdout
    with pytest.raises(UsageError, match="not linear"):
        train(LOANS, "weka:IBk").coefficients()


@pytest.mark.parametrize("name", ["functions.SMO", "functions.SimpleLogistic", "lazy.IBk", "meta.LogitBoost"])
def test_a_model_with_no_header_takes_it_from_its_fields(name, tmp_path):
    path = written(tmp_path / "m.model", ask_weka("headerless_model", LOANS, f"weka.classifiers.{name}"))
    assert load_model(path).header.attributes == read_arff(LOANS).header.attributes
    with pytest.raises(DataError, match="other attributes"):
        load_model(path, data=STUDENTS)


@pytest.mark.parametrize(
    ("name", "table"), [("logistic-3.6", "trainer.arff"), ("mlp", "mlp.csv"), ("linear-regression", "runoff.arff")]
)
def test_models_from_the_wild(name, table, corpus):
    path, table = corpus / f"wild/{name}.model", corpus / "wild" / table
    ours, theirs = (predict(load_model(path, engine=engine), table) for engine in ("python", "java"))
    answers = [
        np.c_[found.predicted] if found.probabilities is None else found.probabilities for found in (ours, theirs)
    ]
    assert not difference(*answers)
