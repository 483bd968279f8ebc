import base64
import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor

from wekabridge import Scorer, WekaKFold, compare, crosscheck, read_data, run_study
from wekabridge.errors import UsageError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.evaluation.scores import score
from wekabridge.evaluation.splits import Resampling

from support.helpers import LOANS, ask_weka, cli, python, study_file, written
from support.regression import LEARNERS, differences, printed_by_weka

PLAIN = "weka:LinearRegression -S 1 -C"
"""Least squares with no attribute selection."""


def synthetic(path, seed=1, *, rows=61, untidy=False):
    """A linear relation with noise. Untidy data has row weights and unknown targets."""
    random = np.random.default_rng(seed)
    lines = ["@relation synthetic", *(f"@attribute {name} numeric" for name in "aby"), "@data"]
    for a, b, noise in random.normal(size=(rows, 3)):
        target = "?" if untidy and random.random() < 0.15 else f"{20 + 3 * a - b + noise:.3f}"
        lines.append(f"{a:.3f},{b:.3f},{target}" + (f",{{{random.choice([0.3, 1, 2.5])}}}" if untidy else ""))
    return written(path, "\n".join(lines) + "\n")


@pytest.fixture
def tidy(tmp_path):
    return synthetic(tmp_path / "tidy.arff")


@pytest.fixture
def ratings(tmp_path):
    rows = [f"{x},{1 + x // 8}" for x in range(40)]
    return written(tmp_path / "ratings.csv", "\n".join(["x,stars", *rows]))


@pytest.mark.parametrize("release", [None, "3.6.14"])
@pytest.mark.parametrize("mode", ["folds", "split", "test"])
def test_weights_and_unknown_targets_count_as_in_weka(tmp_path, mode, release):
    train, test = (synthetic(tmp_path / f"{seed}.arff", seed, untidy=True) for seed in (1, 2))
    value, flag = {"folds": (7, "-x"), "split": (70, "-split-percentage"), "test": (test, "-T")}[mode]
    for learner in ("ZeroR", "LinearRegression", "REPTree"):
        (result,) = compare(train, f"weka:{learner}", weka=release, **{mode: value}).results
        assert differences(printed_by_weka(train, learner, [flag, value], release), result) == []


@pytest.mark.parametrize("name", ["longley", "sleep"])
def test_real_data_equals_the_command_line(corpus, name):
    path = corpus / f"datasets/regression/{name}.arff"
    for learner in LEARNERS:
        assert differences(printed_by_weka(path, learner), compare(path, f"weka:{learner}").results[0]) == []


def test_the_stratified_split_of_a_numeric_class_is_the_experimenters(tmp_path):
    path = synthetic(tmp_path / "a.arff", untidy=True)
    (result,) = compare(path, "weka:REPTree", split=66, split_order="stratified", repeats=4).results
    assert result.scores.by_fold["rrse"] == pytest.approx(ask_weka("experimenter_rrse", str(path), 4))


def test_the_measures_by_hand():
    actual, predicted = np.array([1, 2, 4, np.nan, 9]), np.array([2, 2, 2, 5, np.nan])
    pooled = score(Predictions.of_rows((), actual, predicted, None, np.array([1.0, 1, 2, 1, 3]))).pooled
    expected = {"total": 7, "unclassified": 3, "correlation": 0, "mae": 5 / 4, "rmse": 3 / 2}
    assert pooled == pytest.approx(expected | {"rae": math.nan, "rrse": math.nan}, nan_ok=True)


@given(st.integers(0, 10_000))
def test_a_weight_counts_as_that_many_rows(seed):
    random = np.random.default_rng(seed)
    (actual, predicted), counts = random.normal(size=(2, 12)), random.integers(1, 4, 12)
    pooled = score(Predictions.of_rows((), actual, predicted, None, counts.astype(float))).pooled
    actual, predicted = np.repeat(actual, counts), np.repeat(predicted, counts)
    assert pooled["correlation"] == pytest.approx(np.corrcoef(actual, predicted)[0, 1])
    assert pooled["rmse"] == pytest.approx(np.sqrt(np.mean((actual - predicted) ** 2)))


def test_the_default_line_up_is_stored_reused_and_plotted(tidy, tmp_path):
    arguments = "compare", tidy, "--folds", 3, "--out", tmp_path / "out", "--json"
    first, second = cli(*arguments), cli(*arguments)
    assert (first.code, first.json["task"]) == (0, "regression")
    assert "Reused 5 of 5" in second.err and second.json == first.json
    results = {result["learner"].removeprefix("weka:"): result for result in first.json["results"]}
    assert list(results) == ["ZeroR", "LinearRegression", "M5P", "REPTree", "RandomForest"]
    assert (results["ZeroR"]["rae"], results["ZeroR"]["task"]) == (pytest.approx(100), "regression")
    assert results["LinearRegression"]["ranks"]["rmse"] < results["ZeroR"]["ranks"]["rmse"]
    (plot,) = re.findall(r'base64,([^"]+)', (tmp_path / "out/report.html").read_text(encoding="utf-8"))
    assert b"Predicted y" in base64.b64decode(plot)
    assert "regression of y" in cli("compare", tidy, "-m", "weka:ZeroR", "--details").out


def test_few_whole_numbers_are_labels_unless_the_user_or_a_learner_says_otherwise(ratings):
    assert compare(ratings, "weka:REPTree").task == "classification"
    assert compare(ratings, "weka:REPTree", task="regression").task == "regression"
    assert compare(ratings, "weka:Bagging -I 2 -W M5P").task == "regression"
    assert compare(ratings, DecisionTreeRegressor()).task == "regression"
    assert compare(ratings, "weka:M5P", task="classification").failed
    assert compare(read_data(ratings, task="regression"), "weka:REPTree").task == "regression"
    assert read_data(read_data(ratings), task="regression").y.tolist() == pd.read_csv(ratings).stars.tolist()
    both = compare(ratings, ["weka:J48", "weka:M5P"])
    assert "predicts only labels" in both["weka:J48"].error and both["weka:M5P"].value("correlation") > 0.9


def test_what_needs_labels_is_refused(tidy):
    cli("compare", tidy, "-m", "weka:J48").refused("is numeric", "--grades")
    cli("compare", tidy, "-m", "native:J48").refused("is numeric", "--grades")
    cli("compare", tidy, "--ranks", "a=1,b=2").refused("costs need labels")
    cli("compare", tidy, "--task", "ranking").refused("--task is classification or regression")
    cli("compare", LOANS, "--task", "regression").refused("no number")
    cli("crosscheck", tidy, "weka:M5P", "weka:M5P", "--measure", "auc").refused("not one of regression", "rmse")
    cli("rules", tidy).refused("is numeric")


def test_a_study_tests_each_task_by_its_own_measure(tidy, tmp_path):
    keys = {"data": [tidy, LOANS], "learners": ["weka:ZeroR", "weka:REPTree"], "selection": {"methods": ["all", "cfs"]}}
    done = cli("study", study_file(tmp_path, **keys), "--out", tmp_path / "out", "--json")
    numeric, nominal = done.json["statistics"]
    assert (done.code, numeric["measure"], nominal["measure"]) == (0, "rmse", "accuracy")
    assert numeric["wins_ties_losses"]["weka:REPTree"] == [1, 0, 0]
    wrapped = "AttributeSelectedClassifier -W weka.classifiers.trees.REPTree"
    selected = run_study(tmp_path / "study.toml", tmp_path / "out").comparisons[0]["weka:REPTree [cfs]"]
    assert differences(printed_by_weka(tidy, wrapped), selected) == []


def test_crosscheck_passes_least_squares_and_explains_a_dropped_column(tidy):
    assert crosscheck(tidy, PLAIN, LinearRegression()).passed
    port = make_pipeline(
        make_column_transformer(("passthrough", ["a"]), verbose_feature_names_out=False), LinearRegression()
    )
    found = crosscheck(tidy, PLAIN, port, port_cv=5)
    assert not found.passed and found.measure == "rmse"
    assert found.causes[0].kind == "dropped-columns" and "learner" not in [step.kind for step in found.steps]
    done = cli("crosscheck", tidy, PLAIN, "py:sklearn.tree:DecisionTreeRegressor", "--split", 66)
    assert done.code == 1 and "largest difference in a prediction" in done.out


def test_scikit_learn_gets_the_same_folds_and_scores(tidy):
    data, (result,) = read_data(tidy), compare(tidy, PLAIN).results
    for measure, sign in {"rmse": -1, "mae": -1, "correlation": 1}.items():
        scores = cross_val_score(LinearRegression(), data.X, data.y, cv=WekaKFold(), scoring=Scorer(measure))
        assert sign * scores == pytest.approx(result.scores.by_fold[measure])
    with pytest.raises(UsageError, match="not one of regression"):
        Scorer("auc")(LinearRegression().fit(data.X, data.y), data.X, data.y)


@pytest.mark.parametrize(
    "y, label_count", [(np.arange(120) % 110, 110), (np.arange(120) % 3.0, 3), (np.arange(120) % 110 * 7, 0)]
)
def test_weka_k_fold_tells_labels_from_quantities(y, label_count):
    expected = [split.test.tolist() for split in Resampling().splits(y, label_count)]
    assert [test.tolist() for _, test in WekaKFold().split(y[:, None], y)] == expected


def test_weka_and_native_runs_do_not_import_scikit_learn(tidy, tmp_path):
    runs = [[LOANS, "-m", "weka:J48", "-m", "native:J48"], [tidy, "-m", "weka:M5P"]]
    program = (
        "import sys; from wekabridge.cli import main\n"
        f"for run in {[list(map(str, run)) for run in runs]}:\n"
        f"    sys.argv = ['wekabridge', 'compare', *run, '--folds', '2', '--out', {str(tmp_path / 'out')!r}]\n"
        "    try: main()\n"
        "    except SystemExit as end: assert not end.code\n"
        "print('sklearn' in sys.modules)"
    )
    done = python("-c", program)
    assert done.out.splitlines()[-1] == "False", done
