"""ONNX files, run by onnxruntime, beside real WEKA and beside hand calculations."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper
from scipy.special import ndtr

from wekabridge import WekabridgeError, read_data
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, Header
from wekabridge.exporters.exporter import agreeing, outcomes
from wekabridge.exporters.lookup import exporter_for
from wekabridge.exporters.onnx.bayes import cumulative
from wekabridge.exporters.onnx.exporter import outputs_for
from wekabridge.exporters.onnx.graph import DOUBLE, Graph, Tensor
from wekabridge.models.condition import Condition
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.linear import Linear
from wekabridge.models.rule_list import RuleList
from wekabridge.models.word_counts import WordCounts

from support.saved_models import case_of, difference

FILTERS = "weka.filters.unsupervised.attribute"
FOR_CLASSES = [
    "J48 -U",
    "J48 -B",
    "SimpleCart",
    "NBTree",
    "RandomForest -I 6",
    "JRip",
    "PART",
    "NaiveBayes",
    "NaiveBayes -K",
    "BayesNet",
    "Logistic",
    "MultilayerPerceptron -N 10",
    "SMO -K weka.classifiers.functions.supportVector.RBFKernel",
    "SMO -M",
    "IBk -K 3 -I",
    "AdaBoostM1 -I 3 -W J48",
    "LogitBoost -I 2",
    "Vote -B .J48 -B .NaiveBayes -R MIN",
    f"FilteredClassifier -F {FILTERS}.Discretize -W J48",
    f"FilteredClassifier -F {FILTERS}.NumericToNominal -W J48",
]
FOR_NUMBERS = ["REPTree", "M5P", "LinearRegression", "SMOreg", "IBk -K 2", "Vote -B .REPTree -B .ZeroR -B .M5P -R MED"]
HEADER = Header("made up", (Attribute("x"), Attribute("class", "nominal", ("b", "a"))), 1)


@pytest.fixture
def export(tmp_path):
    def write(model):
        exporter_for(".onnx").write(model, path := tmp_path / "model.onnx")
        onnx.checker.check_model(path, full_check=True)
        return path

    return write


@pytest.fixture(scope="module")
def students():
    return read_data("arff_samples/students.arff").encode()


def rows_of(header, values):
    return Encoded(header.relation, header.attributes, np.array(values), np.ones(len(values)), header.class_index)


def rules(header, conditions, answers):
    answers = np.array(answers, float)
    return RuleList(header, "JRip", tuple((one,) for one in conditions), answers[:-1], answers[-1])


def computed(function, numbers):
    graph = Graph({"x", "y"})
    graph.name_output(function(Tensor(graph, "x")), "y")
    x, y = (helper.make_tensor_value_info(name, DOUBLE, ["N"]) for name in "xy")
    document = helper.make_model_gen_version(graph.finished("f", [x], [y]), opset_imports=[helper.make_opsetid("", 18)])
    return onnxruntime.InferenceSession(document.SerializeToString()).run(None, {"x": numbers})[0]


@pytest.mark.parametrize(("scheme", "is_numeric"), [(s, False) for s in FOR_CLASSES] + [(s, True) for s in FOR_NUMBERS])
def test_an_export_gives_wekas_answers(scheme, is_numeric, students, export):
    if is_numeric:
        students = replace(students, class_index=[one.name for one in students.attributes].index("previous_mark"))
    case = case_of(students.take(np.arange(120)), scheme, "3.9.7")
    model = case.model.without_java()
    path = export(model)
    assert agreeing(exporter_for(".onnx").run(path, model, case.rows), outcomes(case.answers, model)).all()
    assert difference(outputs_for(path, case.rows)[-1], case.answers) == ""
    assert outputs_for(path, case.rows.take(np.arange(0)))[-1].shape == (0, case.answers.shape[1])


def test_a_forest_keeps_wekas_last_bit_over_many_blocks_of_rows(students, export):
    case = case_of(students, "RandomForest -I 4", "3.9.7")
    many = np.tile(np.arange(len(case.answers)), 30)
    assert np.array_equal(outputs_for(export(case.model.without_java()), case.rows.take(many))[1], case.answers[many])


def test_a_threshold_stays_a_double(export):
    model = rules(HEADER, [Condition(0, "<=", 0.1)], [[1, 0], [0, 1]])
    labels, _ = outputs_for(export(model), rows_of(HEADER, [[0.1, 0], [np.nextafter(0.1, 1), 0]]))
    assert labels.tolist() == ["b", "a"]


def test_equal_votes_go_to_the_first_declared_class(export):
    members = rules(HEADER, [], [[0, 1]]), rules(HEADER, [], [[1, 0]])
    labels, _ = outputs_for(
        export(Ensemble(HEADER, members, "votes", np.full(2, 0.3))), rows_of(HEADER, [[0.0, 0]] * 9)
    )
    assert labels.tolist() == ["b"] * 9


def test_names_and_labels_stay_text_and_an_unknown_label_is_missing(export):
    odd = ("1.0", "", "naïve 'x' \"y\"\n", "?")
    attributes = (
        Attribute("label", "nominal", odd),
        Attribute("_0"),
        Attribute("label_"),
        Attribute("c", "nominal", odd),
    )
    conditions = [Condition(0, "in", (position,)) for position in range(4)]
    model = rules(Header("", attributes, 3), conditions, [*np.eye(4), np.zeros(4)])
    session = onnxruntime.InferenceSession(export(model))
    feeds = {"label": np.array([*odd, "1"], object)[:, None], "_0": np.zeros((5, 1)), "label_": np.zeros((5, 1))}
    assert [output.name for output in session.get_outputs()] == ["label__", "probabilities"]
    assert session.run(None, feeds)[0].tolist() == [*odd, "??"]


def test_a_date_is_milliseconds_and_a_number_is_the_output_value(export):
    header = Header("made up", (Attribute("day", "date"), Attribute("note", "string"), Attribute("y")), 2)
    session = onnxruntime.InferenceSession(export(Linear(header, np.array([[2.0], [0], [0]]), np.ones(1))))
    feeds = {"day": np.array([[1_700_000_000_001.0]]), "note": np.array([["any text"]], object)}
    assert session.run(["value"], feeds)[0].tolist() == [[3_400_000_000_003]]


def test_constants_near_zero_and_one_survive_the_optimiser():
    numbers = np.array([0.0, 3.0])

    def function(x):
        return -(((x + x) * (1 + 1e-9) / (1 - 1e-9) + 1e-60) - 3e-60)

    assert np.array_equal(computed(function, numbers), function(numbers))


def test_the_normal_distribution_keeps_its_digits_in_the_tail():
    deviates = np.linspace(-37, 9, 5001)
    np.testing.assert_allclose(computed(cumulative, deviates), ndtr(deviates), rtol=5e-15)


def test_words_are_refused_by_name(tmp_path):
    header = Header("made up", (Attribute("text", "string"), HEADER.target), 1)
    words = WordCounts(HEADER, (0,), (1,), ("x",), " ", (1,), False, False, False, np.ones(1), 0.0)
    with pytest.raises(WekabridgeError, match=r"ONNX cannot express .*WordCounts"):
        exporter_for(".onnx").write(Filtered(header, (words,), rules(HEADER, [], [[0, 1]])), tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_gives_the_command_that_installs_it():
    code = "import sys; sys.modules['onnxruntime'] = None; import wekabridge.exporters.onnx"
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install" in finished.stderr and "onnx>=" in finished.stderr and "onnxruntime>=" in finished.stderr
