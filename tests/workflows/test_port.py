"""`port`, against real WEKA."""

import ast
import json
import re
import runpy

import numpy as np
import pandas as pd
import pytest

from wekabridge import WekabridgeError, compare, port, read_arff
from wekabridge.algorithms.equivalent_of import equivalent_of
from wekabridge.algorithms.equivalents.source import module_text
from wekabridge.algorithms.registry import algorithms

from support.helpers import BUFFER, ROOT, cli, random_arff, written

LOANS, STUDENTS = ROOT / "arff_samples/loans.arff", ROOT / "arff_samples/students.arff"
KERNELS, FILTERS = "weka.classifiers.functions.supportVector", "weka.filters.unsupervised.attribute"
TWO_FILTERS = rf"-F {FILTERS}.NominalToBinary -F \"{FILTERS}.Remove -R 1,4\""


@pytest.fixture
def gaps(tmp_path):
    return written(tmp_path / "gaps.arff", random_arff(3, rows=120, missing=0.1))


@pytest.mark.parametrize(
    "scheme",
    [
        "Logistic -R 2",
        f'SMO -C 3 -N 1 -K "{KERNELS}.RBFKernel -G 0.1"',
        f'SMO -K "{KERNELS}.PolyKernel -E 2 -L"',
        "IBk -K 5 -I",
        "NaiveBayes",
        "BayesNet",
        f'FilteredClassifier -F "{FILTERS}.Discretize -B 4 -R 1" -W NaiveBayes',
        f'FilteredClassifier -F "{FILTERS}.Normalize -S 2 -T -1" -W SMO -- -N 2',
        f'FilteredClassifier -W SMO -F "weka.filters.MultiFilter {TWO_FILTERS}"',
    ],
)
def test_a_port_gives_wekas_labels(scheme, gaps):
    assert port(gaps, scheme, folds=2).agreement >= 0.95


@pytest.mark.parametrize("scheme", ["LinearRegression", "DecisionStump"])
def test_a_port_gives_wekas_numbers(scheme):
    assert port(LOANS, scheme, class_name="debt_ratio", folds=2).agreement == 1


@pytest.mark.parametrize("scheme", ["Logistic", "Logistic -M 3"])
def test_logistic_stops_where_weka_does_on_separable_classes(scheme):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 15))).add_prefix("x")
    found = port(frame.assign(kind=list("cab" * 14)[:40]), scheme, folds=2)
    weka, ported = (result.predictions.probabilities for result in found.comparison.results)
    assert ported == pytest.approx(weka, abs=0.01)


@pytest.mark.parametrize("scheme", ["Logistic", "SMO"])
def test_a_training_fold_may_have_one_class(scheme):
    frame = pd.DataFrame({"size": [1.5, 2, 3, 4, 5, 6, 7, 20], "kind": ["usual"] * 7 + ["rare"]})
    assert port(frame, scheme, folds=2).agreement == 1


@pytest.mark.parametrize("scheme", ["DecisionStump", "AdaBoostM1"])
def test_a_stump_gives_missing_values_their_own_branch(scheme):
    frame = pd.DataFrame({"size": [1.5, 2.5, np.nan] * 10, "kind": list("abc" * 10)})
    assert port(frame, scheme, folds=2).agreement == 1


@pytest.mark.parametrize("sampler", ["SpreadSubsample -M 1", "supervised.instance.Resample -B 1", "SMOTE -P 200"])
def test_resampling_changes_the_training_rows(sampler):
    data = read_arff(LOANS)
    X, y = data.X.dropna(), data.y[data.X.notna().all(axis=1)]
    reading, sampling, _ = equivalent_of(f'FilteredClassifier -F "{sampler}" -W NaiveBayes', data.header).steps
    rare, common = sorted(y.value_counts())
    expected = {"Sp": [rare, rare], "su": [len(y) // 2] * 2, "SM": sorted([3 * rare, common])}[sampler[:2]]
    _, drawn = sampling.estimator().fit_resample(reading.estimator().fit_transform(X), y)
    assert sorted(drawn.value_counts()) == expected


@pytest.mark.parametrize("algorithm", [each for each in algorithms() if each.equivalent], ids=lambda each: each.name)
def test_the_module_is_the_equivalent_and_stands_alone(algorithm):
    data = read_arff(LOANS, **({} if "classification" in algorithm.tasks else {"class_name": "debt_ratio"}))
    equivalent, names = equivalent_of(algorithm.name, data.header), {}
    source = module_text(equivalent, algorithm.name, algorithm.name)
    exec(source, names)
    assert "wekabridge" not in source
    printed = (re.sub(r"0x\w+", "", repr(model.steps)) for model in (names["model"], equivalent.estimator()))
    assert len(set(printed)) == 1
    defined = [node.name for node in ast.parse(source).body if hasattr(node, "name")]
    assert len(defined) == len(set(defined))


def test_the_written_file_takes_a_plain_frame_with_any_names(tmp_path):
    names, labels = ['a"""\\', "b\nimport os # '"], ["1", "TRUE", 'it\'s "x"\n)']
    rows = [(at % 7, labels[at % 3], "yes" if at % 3 else "no") for at in range(30)]
    frame, out = pd.DataFrame(rows, columns=[*names, "class"]), tmp_path / "port.py"
    port(frame, "Logistic", out=out, folds=2, nominal=[names[1]])
    module = runpy.run_path(str(out))
    assert {name: sorted(texts) for name, texts in module["LABELS"].items()} == {names[1]: labels}
    model = module["model"].fit(frame[names], frame["class"])
    assert list(model.predict(frame[names[::-1]])) == list(frame["class"])
    with pytest.raises(ValueError, match="its labels are the texts"):
        model.predict(frame[names].assign(**{names[1]: 1}))


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("SMO -M", "option -M .* no counterpart"),
        ('SMO -K "Puk -O 1"', "kernel Puk"),
        ("J48 -A", "option -A .* no counterpart.*NativeClassifier"),
        ("FilteredClassifier -W J48 -- -A", "option -A .* of J48"),
        ("FilteredClassifier -F PrincipalComponents", "PrincipalComponents"),
        ("OneR", r"no scikit-learn equivalent.*NativeClassifier\('OneR'\)"),
    ],
)
def test_what_has_no_counterpart_is_refused_by_name(scheme, message, tmp_path):
    with pytest.raises(WekabridgeError, match=message):
        port(LOANS, scheme, out=tmp_path / "port.py")
    assert not list(tmp_path.iterdir())


def test_a_sklearn_learner_takes_wekas_options(gaps):
    found = compare(gaps, ["weka:IBk -K 7", "sklearn:IBk -K 7"], folds=2)
    assert found.agreement["agreement"].item() >= 0.95


def test_a_random_learner_is_set_beside_wekas_own_spread(gaps):
    assert 0.4 < port(gaps, "Bagging -I 2 -W J48", folds=2).self_agreement < 1


def test_the_command_takes_a_saved_output_and_never_overwrites(tmp_path):
    out = written(tmp_path / "port.py", "mine")
    with pytest.raises(WekabridgeError, match="exists"):
        port(STUDENTS, BUFFER, out=out)
    assert out.read_text() == "mine"
    found = json.loads(cli("port", STUDENTS, BUFFER, "--out", out, "--overwrite", "--folds", "2", "--json").out)
    assert 0.5 < found["agreement"] < 1
    assert found["native_learner"] == "NativeClassifier('J48', '-C 0.25 -M 10')"
    assert "confidence=0.25,  # -C 0.25" in out.read_text()


def test_a_saved_output_of_other_columns_is_refused():
    with pytest.raises(WekabridgeError, match="the saved run had"):
        port(LOANS, BUFFER)
