"""Combinations that once gave a wrong answer in silence, each on a small input. All data here is synthetic."""

import re
import runpy
import warnings
from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from wekabridge import (
    DataError,
    compare,
    export_model,
    load_model,
    predict,
    read_data,
    replicate,
    train,
)
from wekabridge.errors import LearnerError, UsageError

from support.helpers import cli, process, random_arff, written
from support.weka_command import run_weka

PLAIN = "weka.filters.unsupervised.attribute"


def arff(tmp_path, declarations, rows, name="train.arff"):
    lines = ["@relation r", *(f"@attribute {text}" for text in declarations.split(";")), "@data", *rows]
    return written(tmp_path / name, "\n".join(lines) + "\n")


def random_data(tmp_path, seed=0, **keywords):
    return read_data(written(tmp_path / "random.arff", random_arff(seed, **keywords)))


def assert_alike(ours, theirs):
    if not theirs.labels:
        np.testing.assert_allclose(ours.predicted, theirs.predicted, rtol=1e-9)
    else:
        assert ours.predicted.tolist() == theirs.predicted.tolist()
        np.testing.assert_allclose(ours.probabilities, theirs.probabilities, rtol=0, atol=1e-9)


def check_loaded(tmp_path, data, scheme, rows=None, weka=None, exports=()):
    """The saved model, read without Java, answers as real WEKA does. So do these exports."""
    path, rows = tmp_path / "m.model", data if rows is None else rows
    real = train(data, f"weka:{scheme}", weka=weka, out=path, overwrite=True)
    assert_alike(predict(path, rows, engine="python", weka=weka), predict(real, rows))
    for ending in exports:
        assert export_model(real, tmp_path / f"m{ending}", data=rows, overwrite=True).is_written


def check_native(data, scheme, rows=None):
    rows = data if rows is None else rows
    assert_alike(*(predict(train(data, f"{family}:{scheme}"), rows) for family in ("native", "weka")))


@pytest.mark.parametrize("numeric", [0, 3])
def test_a_decision_table_whose_class_is_first(tmp_path, numeric):
    data = random_data(tmp_path, numeric=numeric, nominal=1)
    first = replace(data, frame=data.frame[["class", *data.X.columns]])
    check_loaded(tmp_path, first, "DecisionTable")


@pytest.fixture(params=["America/Chicago", "GMT+05:45"])
def in_a_zone(request, tmp_path):
    """Data with dates, WEKA's model of it in another time zone, and what WEKA printed."""
    rows = [
        f"'2021-{month:02}-14 {hour:02}:00',{'ab'[(month, hour) > (6, 11)]}"
        for month in (1, 6, 7)
        for hour in range(8, 16)
    ]
    data, model = arff(tmp_path, "at date 'yyyy-MM-dd HH:mm';y {a,b}", rows), tmp_path / "m.model"
    options = "-t", data, "-no-cv", "-M", 1, "-U", "-d", model
    return data, model, run_weka("weka.classifiers.trees.J48", *options, flags=(f"-Duser.timezone={request.param}",))


def test_dates_are_read_in_the_time_zone_of_the_model(tmp_path, in_a_zone):
    data, model, printed = in_a_zone
    truth = read_data(data).y.tolist()
    assert "100      %" in printed.partition("Correctly Classified")[2][:60]
    export_model(model, tmp_path / "m.json")
    export_model(model, tmp_path / "m.py")
    for source, engine in ((model, "python"), (model, "java"), (tmp_path / "m.json", "auto")):
        assert predict(source, data, engine=engine).predicted.tolist() == truth
    assert load_model(model).predict(read_data(data).X).tolist() == truth
    exported = runpy.run_path(str(tmp_path / "m.py"))["predict"]
    assert [exported({"at": moment.to_pydatetime()}) for moment in read_data(data).X["at"]] == truth


def test_a_date_with_a_zone_of_its_own_is_that_moment(tmp_path):
    rows = [f"2021-05-0{day},{'ab'[day > 2]}" for day in (1, 2, 3, 4) * 2]
    options = "-t", arff(tmp_path, "at date yyyy-MM-dd;y {a,b}", rows), "-no-cv", "-d", tmp_path / "m.model"
    run_weka("weka.classifiers.trees.J48", *options, flags=("-Duser.timezone=Asia/Tokyo",))
    # The threshold is 2 May at 0:00 in Tokyo, which is 1 May at 15:00 in UTC.
    moments = pd.DataFrame({"at": [datetime(2021, 5, 1, hour, tzinfo=UTC) for hour in (15, 16)]})
    assert predict(tmp_path / "m.model", moments).predicted.tolist() == ["a", "b"]
    assert load_model(tmp_path / "m.model").predict(moments).tolist() == ["a", "b"]
    assert predict(tmp_path / "m.model", pd.DataFrame({"at": [date(2021, 5, 2)]})).predicted.tolist() == ["a"]


def test_an_output_from_another_time_zone_is_replicated(tmp_path, in_a_zone):
    data, _, printed = in_a_zone
    (run,) = replicate(written(tmp_path / "out.txt", printed), data, scheme="J48 -M 1 -U")
    assert run.verdict == "replicated" and "time zone" in " ".join(run.inferred)


def test_a_year_of_two_digits_is_not_read_as_the_first_century(tmp_path):
    model = train(arff(tmp_path, "at date d.M.yyyy;y {a,b}", ["1.2.1999,a", "1.2.2021,b"] * 2), "weka:J48")
    with pytest.raises(DataError, match=r"line 3: '1\.2\.21' .* two digits"):
        predict(model, written(tmp_path / "new.csv", "at,id\n1.2.1999,x\n1.2.21,y\n"))


def test_rows_of_weight_0_in_a_random_tree(tmp_path):
    cells = np.random.default_rng(0).integers([500, 10, 4, 3, 3], size=(300, 5))
    rows = [f"{a},{b},v{c},c{label},{{{weight}}}" for a, b, c, label, weight in cells]
    data = arff(tmp_path, "a numeric;b numeric;c {v0,v1,v2,v3};y {c0,c1,c2}", rows)
    done = process("train", data, "-m", "native:RandomTree", "--out", tmp_path / "m.json", NUMBA_BOUNDSCHECK=1)
    assert done.code == 0, done.err
    assert load_model(tmp_path / "m.json").to_text() == train(data, "weka:RandomTree").without_java().to_text()


@pytest.mark.parametrize("scheme", ["RandomTree", "REPTree -P -M 1"])
def test_a_branch_of_a_regression_tree_whose_rows_weigh_0(tmp_path, scheme):
    rows = ["?,6,{2.5}", "b,2,{0}", "c,3", "d,8,{2.5}", "c,1"]
    check_native(read_data(arff(tmp_path, "x {a,b,c,d};y numeric", rows)), scheme)


@pytest.mark.parametrize("wrapper", [f"FilteredClassifier -F {PLAIN}.Standardize", "Bagging -I 3", "AdaBoostM1 -I 3"])
def test_a_perceptron_passes_over_a_negative_seed(tmp_path, wrapper):
    for seed in range(3):
        check_native(random_data(tmp_path, seed), f"{wrapper} -W MultilayerPerceptron -- -N 3")


@pytest.mark.parametrize("scheme", ["Bagging -I 2 -W IBk", "Vote -B .IBk -B .ZeroR"])
def test_ibk_in_an_ensemble_keeps_its_ranges_from_block_to_block(tmp_path, scheme):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.random((20, 2)), columns=["a", "b"]).assign(y=list("pq") * 10)
    rows = pd.DataFrame(np.vstack([[[50, 0.5]], random.random((20_500, 2))]), columns=["a", "b"])
    check_loaded(tmp_path, data, scheme, rows)


def test_boosting_takes_j48s_labels_without_laplaces_correction(tmp_path):
    data = random_data(tmp_path, 3, missing=0.3)
    check_loaded(tmp_path, data, "AdaBoostM1 -W J48 -- -A", exports=(".py", ".sql", ".onnx"))
    check_native(data, "AdaBoostM1 -W J48 -- -A")


@pytest.mark.parametrize("kept", ["3,2,1,5,4,last", "5,3,1,last"])
def test_remove_keeps_attributes_in_the_order_that_weka_does(tmp_path, kept):
    data, scheme = random_data(tmp_path), f'FilteredClassifier -F "{PLAIN}.Remove -V -R {kept}" -W RandomTree'
    check_loaded(tmp_path, data, scheme)
    check_native(data, scheme)


@pytest.mark.parametrize("scheme", ["RandomForest -I 9", f"FilteredClassifier -F {PLAIN}.Standardize -W RandomTree"])
@pytest.mark.parametrize("digits", [17, 18, 19])
def test_long_numbers_seed_a_tree_as_java_prints_them(tmp_path, scheme, digits):
    random = np.random.default_rng(digits)
    numbers = random.uniform(3, 9, (40, 4)) * 10.0 ** (digits - 1)
    data = pd.DataFrame(numbers, columns=list("abcd")).assign(y=random.choice(list("pq"), 40))
    check_native(data[:30], scheme, data[30:])


def test_ibk_on_words_has_wekas_ranges(tmp_path):
    random, words = np.random.default_rng(0), [*"abcdefgh"]
    rows = [f"'{' '.join(random.choice(words, 4))}',{'pq'[at % 2]}" for at in range(40)]
    data = read_data(arff(tmp_path, "text string;y {p,q}", ["'a b c d e f g h',p", *rows]))
    scheme = f"FilteredClassifier -F {PLAIN}.StringToWordVector -W IBk -- -I -K 3"
    check_loaded(tmp_path, data.take(np.arange(4)), scheme, data, exports=[".py"])


def test_a_vote_whose_least_probability_is_below_0_leaves_the_row_unclassified(tmp_path):
    """Fractional weights can leave a RandomTree with a count just below 0."""
    for seed in range(0, 30, 2):
        data = random_data(tmp_path, seed, missing=0.2, weights=True, classes=2)
        check_loaded(tmp_path, data, "Vote -R MIN -B .OneR -B .RandomTree", exports=(".py", ".sql", ".onnx"))


def test_a_model_that_two_releases_run_differently_needs_its_release(tmp_path):
    data, path = arff(tmp_path, "x numeric;y {p,q}", ["0,p", "1,p", "1,p", "2,q", "3,q"]), tmp_path / "m.model"
    real = train(data, "weka:NaiveBayes -K", weka="3.8.1", out=path)
    far, near = pd.DataFrame({"x": np.linspace(1.4, 1.6, 9) + 0.01}), pd.DataFrame({"x": [0.0, 3.0]})
    for engine in ("python", "java"):
        with pytest.raises(UsageError, match=r"3\.8\.1 predicts other .* `weka`"):
            predict(path, far, engine=engine)
    with pytest.raises(UsageError, match="`weka`"):
        export_model(path, tmp_path / "m.py", data=far)
    assert_alike(predict(path, far, weka="3.8.1"), predict(real, far))
    assert export_model(path, tmp_path / "m.py", data=far, weka="3.8.1").is_written
    assert predict(path, near).predicted.tolist() == ["p", "q"]
    assert "give --weka" in cli("convert", path, tmp_path / "m.json").out


def test_a_loaded_id3_refuses_missing_values(tmp_path):
    data = arff(tmp_path, "a {u,v};b {u,v};y {p,q}", ["u,u,p", "v,u,q"])
    real, rows = train(data, "weka:Id3", out=tmp_path / "m.model"), pd.DataFrame({"a": ["u"], "b": [None]})
    for model in (real, tmp_path / "m.model"):
        with pytest.raises(LearnerError, match="missing values"):
            predict(model, rows)
    export_model(real, tmp_path / "m.py")
    assert runpy.run_path(str(tmp_path / "m.py"))["predict"]({"a": "u", "b": None}) is None


def test_numbers_as_labels_are_matched_by_their_printed_text(tmp_path):
    rows = ["1.000012,p", "1.000013,q", "-0.0,p", "0,q", "5,p"] * 2
    data, scheme = arff(tmp_path, "x numeric;y {p,q}", rows), f"FilteredClassifier -F {PLAIN}.NumericToNominal"
    new = pd.DataFrame({"x": [1.0000125, 1.0000135, 1.0000115, -0.0, 0.0, -1e-9, 1e-9]})
    check_loaded(tmp_path, data, scheme, new, exports=(".py", ".sql", ".onnx"))


@pytest.mark.parametrize("learner", ["NBTree", "NaiveBayes"])
def test_a_filter_on_a_column_with_no_values_exports(tmp_path, learner):
    data = arff(tmp_path, "z {u,v};x numeric;y {p,q}", ["u,?,p", "v,?,q"] * 4)
    scheme = f"FilteredClassifier -F {PLAIN}.NumericToNominal -W {learner}"
    check_loaded(tmp_path, data, scheme, exports=(".py", ".sql", ".onnx"))


def test_a_sparse_row_has_no_negative_zero(tmp_path):
    data = arff(tmp_path, "x numeric;y {p,q}", ["{0 0.1,1 q}", "{0 -0.0}", "{0 2}"] * 2)
    check_loaded(tmp_path, data, f"FilteredClassifier -F {PLAIN}.NumericToNominal -W NaiveBayes")


def test_pairwise_coupling_breaks_a_tie_as_weka_does(tmp_path):
    data = arff(tmp_path, "x numeric;y {a,b,c,d,e,f,g,h}", [f"1,{label}" for label in "dcgedc"])
    check_loaded(tmp_path, data, "SMO -M", weka="3.8.6", exports=(".py", ".onnx"))


def test_an_early_normalised_kernel_takes_its_powers_first(tmp_path):
    rows = ["0.5,a", "1.6,b", "1.7,b", "-0.6,a", "1.2,a", "?,a", "1.3,c", "?,b", "-0.5,a", "?,b", "?,b"]
    scheme = "SMO -K weka.classifiers.functions.supportVector.NormalizedPolyKernel"
    check_loaded(tmp_path, arff(tmp_path, "x numeric;y {a,b,c}", rows), scheme, weka="3.6.14", exports=(".py", ".onnx"))


def test_the_leaves_of_an_nb_tree_mind_the_weights_of_attributes(tmp_path):
    data = arff(tmp_path, "x numeric {0.5};y {a,b,c}", ["1,b", "2,c"])
    check_loaded(tmp_path, data, "NBTree", exports=(".json", ".py", ".sql", ".onnx"))
    assert_alike(predict(tmp_path / "m.json", data), predict(tmp_path / "m.model", data, engine="java"))


def test_remove_useless_on_text_is_left_to_java(tmp_path):
    data = arff(tmp_path, "x string;y {p,q}", ["a,p", "b,q"])
    filters = f"weka.filters.MultiFilter -F {PLAIN}.RemoveUseless -F {PLAIN}.StringToWordVector"
    train(data, f'weka:FilteredClassifier -F "{filters}" -W IBk', out=tmp_path / "m.model")
    with pytest.raises(UsageError, match="RemoveUseless on text"):
        predict(tmp_path / "m.model", data, engine="python")


def test_a_wrapper_refuses_the_classes_that_a_learner_behind_a_filter_would(tmp_path):
    data = arff(tmp_path, "x numeric;y {p,q}", ["1,p", "2,q"] * 5 + ["3,?"])
    scheme = 'CostSensitiveClassifier -cost-matrix "[0 1; 2 0]" -W FilteredClassifier -- -W SimpleCart'
    for family in ("weka", "native"):
        with pytest.raises(LearnerError, match="class"):
            train(data, f"{family}:{scheme}")


def test_the_scores_of_predictions_whose_squares_overflow(tmp_path):
    data = arff(tmp_path, "x numeric;y numeric", ["1,1", "2,2", "3,3", "4,4.5"])
    new = arff(tmp_path, "x numeric;y numeric", ["1e200,1", "2e200,2", "4e200,7"], "new.arff")
    printed = run_weka("weka.classifiers.functions.LinearRegression", "-t", data, "-T", new, "-v")
    assert re.search(r"Correlation coefficient +NaN", printed) and re.search(r"squared error +Infinity", printed)
    scores = predict(train(data, "weka:LinearRegression"), new).scores.pooled
    assert np.isnan(scores["correlation"]) and scores["rmse"] == np.inf


def test_a_radial_kernel_on_long_numbers_that_are_not_scaled(tmp_path):
    random = np.random.default_rng(0)
    data = pd.DataFrame(9e16 + 16.0 * random.integers(400, size=(60, 3)), columns=list("abc")).assign(y=["p", "q"] * 30)
    scheme = "SMO -N 2 -K weka.classifiers.functions.supportVector.RBFKernel"
    check_loaded(tmp_path, data[:2], scheme, data, exports=(".py", ".onnx"))


def test_a_support_vector_that_gives_no_number_spoils_only_its_own_machines(tmp_path):
    data = arff(tmp_path, "x numeric;y {a,b,c,d}", ["0.3,c", "-0.4,c", "0.7,b"])
    scheme = 'SMO -K "weka.classifiers.functions.supportVector.PolyKernel -E 0.1"'
    check_loaded(tmp_path, data, scheme, pd.DataFrame({"x": [-1.4, 0.5]}), exports=(".py", ".onnx"))


@pytest.mark.parametrize("learner", ["IBk -- -K 3 -I", "Bagging -- -I 2 -W weka.classifiers.lazy.IBk -- -K 3 -I"])
def test_an_input_mapped_classifier_makes_sparse_rows_dense(tmp_path, learner):
    declarations = "y {p,q};x numeric;z numeric"
    data = read_data(arff(tmp_path, declarations, ["p,5,1", "q,6,3", "p,7,2"] * 2), class_name="y")
    new = arff(tmp_path, declarations, ["{1 6}", "{}", "p,5.2,2.6"], "new.arff")
    check_loaded(tmp_path, data, f"InputMappedClassifier -W {learner}", new, weka="3.8.6")


def test_an_input_mapped_classifier_that_confuses_two_names_is_left_to_java(tmp_path):
    data = arff(tmp_path, "Cat numeric;cat numeric;y {p,q}", ["1,9,p", "2,8,p", "3,1,q", "4,2,q"])
    train(data, "weka:InputMappedClassifier -I -W NaiveBayes", out=tmp_path / "m.model")
    with pytest.raises(UsageError, match="two names for 'cat'"):
        predict(tmp_path / "m.model", data, engine="python")


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
@pytest.mark.parametrize("scheme", ["SimpleLogistic", "LMT -I 3", "LogitBoost -W SimpleLinearRegression"])
def test_lines_through_nearly_equal_numbers_are_added_in_wekas_order(tmp_path, scheme, release):
    random = np.random.default_rng(0)
    y = random.integers(3, size=40)
    data = pd.DataFrame({"x": 9e16 + 16 * np.round(random.normal(100 * y, 80)), "y": np.array(list("pqr"))[y]})
    check_loaded(tmp_path, data, scheme, weka=release, exports=(".py", ".sql", ".onnx"))


def test_a_network_without_smoothing_leaves_an_impossible_row_unclassified(tmp_path):
    data = arff(tmp_path, "a {u,v};b {u,v};y {p,q}", ["u,u,p", "u,v,q"] * 5)
    parts = "weka.classifiers.bayes.net"
    scheme = f"BayesNet -Q {parts}.search.local.K2 -- -N -E {parts}.estimate.SimpleEstimator -- -A 0"
    check_loaded(tmp_path, data, scheme, pd.DataFrame({"a": ["u", "v"], "b": "u"}), exports=(".py", ".sql", ".onnx"))


def test_a_native_bayes_net_has_wekas_defaults(tmp_path):
    data = random_data(tmp_path)
    rows = data.X.assign(n1=None)
    check_native(data, "BayesNet", rows)
    check_native(data, "BayesNet -E SimpleEstimator -- -A 0.45")
    with pytest.raises(UsageError, match="-P 1"):
        train(data, "native:BayesNet -Q weka.classifiers.bayes.net.search.local.K2")


def test_simple_cart_on_numbers_that_differ_in_their_last_bit(tmp_path):
    random = np.random.default_rng(1)
    for _ in range(6):
        steps = random.integers(12, size=30)
        data = pd.DataFrame({"x": 1 + steps * 2.0**-52, "y": np.where(random.normal(steps, 3) > 6, "p", "q")})
        check_native(data, "SimpleCart")


def test_costs_that_overwrite_a_model_are_left_to_java(tmp_path):
    data, scheme = (
        random_data(tmp_path, 2, missing=0.2),
        'CostSensitiveClassifier -M -cost-matrix "[0 1 4; 5 0 2; 3 6 0]"',
    )
    real = train(data, f"weka:{scheme} -W SimpleCart", out=tmp_path / "m.model")
    found = predict(tmp_path / "m.model", data)
    assert found.engine == "java" and found.predicted.tolist() == predict(real, data).predicted.tolist()
    assert "runs only in Java" in compare(data, [f"native:{scheme} -W SimpleCart"]).results[0].error


@pytest.fixture
def one_cell_without_weight(tmp_path):
    """Data on which DecisionTable gives no number for the first row alone."""
    rows = ["u,72,{0}", "v,48", "v,49", "w,55", "w,56"]
    return read_data(arff(tmp_path, "a {u,v,w};y numeric", rows))


def vote_of(rule, members):
    names = {"D": "DecisionTable", "Z": "ZeroR", "L": "LinearRegression"}
    return f"Vote -R {rule} " + " ".join(f"-B {names[letter]}" for letter in members)


@pytest.mark.parametrize("weka", ["3.6.14", "3.8.6"])
@pytest.mark.parametrize(("rule", "members"), [("AVG", "ZDL"), ("MIN", "DZL"), ("MAX", "ZDL")])
def test_a_vote_whose_member_gives_no_number(tmp_path, one_cell_without_weight, weka, rule, members):
    data = one_cell_without_weight
    assert np.isnan(predict(train(data, "weka:DecisionTable", weka=weka), data).predicted[0])
    check_loaded(tmp_path, data, vote_of(rule, members), weka=weka, exports=(".py", ".sql", ".onnx"))


def test_an_old_median_with_a_missing_number_is_left_to_java(tmp_path, one_cell_without_weight):
    with pytest.raises(UsageError, match="median"):
        check_loaded(tmp_path, one_cell_without_weight, vote_of("MED", "ZDL"), weka="3.6.14")


@pytest.mark.parametrize("weka", ["3.6.14", "3.8.6"])
def test_a_bag_whose_member_gives_no_number(tmp_path, weka):
    """Only the members that have seen the first row take the root of a negative product."""
    data = read_data(arff(tmp_path, "x numeric;y numeric", ["-1,5", "1,1", "2,3", "3,2", "4,6"]))
    scheme = 'Bagging -W SMOreg -- -N 2 -K "PolyKernel -E 0.5"'
    check_loaded(tmp_path, data, scheme, weka=weka, exports=(".py", ".onnx"))


def test_a_high_power_has_javas_last_bit(tmp_path):
    cells = [(5104, "c0"), (240, "c2"), (-128, "c2"), (19856, "c3"), (14608, "c1"), (22096, "c3")]
    rows = [f"{9 * 10**16 + step},{label}" for step, label in cells]
    data = read_data(arff(tmp_path, "x numeric;y {c0,c1,c2,c3}", rows))
    check_loaded(tmp_path, data, 'SMO -N 2 -K "PolyKernel -E 4"')


def test_neighbours_whose_expected_costs_tie(tmp_path):
    data = read_data(arff(tmp_path, "x numeric;y {a,b,c,d,e,f,g}", ["0.8,c,{0}", "2.7,c,{0.3}", "0.5,f,{0}"]))
    costs = "; ".join(" ".join(str(3 if i == j else 1 + (3 * i + j) % 4 * 1.5) for j in range(7)) for i in range(7))
    scheme = f'CostSensitiveClassifier -M -cost-matrix "[{costs}]" -W IBk'
    check_loaded(tmp_path, data, scheme, exports=(".py", ".onnx"))
    check_native(data, scheme)


def test_a_logistic_model_whose_classes_tie(tmp_path):
    rows = [f"1,{label}" for label in "bbccacaaccbbaacbababaccaccacbbbaababcb"]
    data = read_data(arff(tmp_path, "x numeric;y {a,b,c}", rows))
    check_loaded(tmp_path, data, "Logistic", weka="3.8.6", exports=(".py", ".sql", ".onnx"))


def test_a_perceptron_whose_terms_cancel(tmp_path):
    data = read_data(arff(tmp_path, "a numeric;b numeric;c numeric;y numeric", ["5,1,7,1e-12", "4,0,5,2e-12"]))
    check_loaded(tmp_path, data, "MultilayerPerceptron -C -H 0 -N 200", exports=(".py", ".onnx"))


def test_a_calibrated_machine_whose_output_is_no_number(tmp_path):
    data = read_data(arff(tmp_path, "x numeric;y {p,q}", ["1,p", "2,p", "3,q", "4,p", "5,q", "9,q"]))
    scheme = 'SMO -N 2 -M -K "PolyKernel -E 0.5"'
    check_loaded(tmp_path, data, scheme, pd.DataFrame({"x": [-1.0, 2.0]}), exports=(".py", ".onnx"))


@pytest.mark.parametrize("learner", ["DecisionStump", "RandomTree", "SMOreg"])
def test_an_attribute_with_no_labels(tmp_path, learner):
    """NumericToNominal makes one of an empty column."""
    data = read_data(arff(tmp_path, "x numeric;y numeric", [f"?,{y}" for y in (9, 9, 1, 27, 4, 16, 30, 2)]))
    scheme = f'FilteredClassifier -F "NumericToNominal -R 1" -W {learner}'
    check_loaded(tmp_path, data, scheme, weka="3.8.6", exports=(".py", ".sql", ".onnx"))


def test_a_filter_that_mixes_up_columns_is_left_to_java(tmp_path):
    rows = ["4,?,288,1.0000009", "2,?,1440,1.0000009", "1,?,1600,0.9999985", "3,?,2880,1.0000027"]
    data = read_data(arff(tmp_path, "a numeric;e numeric;b numeric;y numeric", rows))
    with pytest.raises(UsageError, match="mixes up the columns"):
        check_loaded(tmp_path, data, 'FilteredClassifier -F "NumericToNominal -R 1,2" -W M5P', weka="3.6.14")


def test_indicators_of_a_last_attribute_with_no_labels(tmp_path):
    data = read_data(arff(tmp_path, "y {p,q};a {u,v};e {}", ["p,u,?", "q,v,?"] * 3), class_name="y")
    check_loaded(tmp_path, data, 'FilteredClassifier -F "weka.filters.supervised.attribute.NominalToBinary -A"')


def test_kernel_densities_of_classes_that_tie(tmp_path):
    for most, known, rest in [(5, 4, 1), (6, 5, 2), (7, 6, 3), (3, 2, 1), (11, 10, 4)]:
        rows = ["7,p"] * most + ["7,q"] * known + ["?,q"] * (most - known) + ["7,r"] * rest
        data = read_data(arff(tmp_path, "x numeric;y {p,q,r}", rows))
        check_loaded(tmp_path, data, "NaiveBayes -K", weka="3.9.7", exports=(".py", ".onnx"))


def test_runs_of_words_are_trimmed(tmp_path):
    data = read_data(arff(tmp_path, "x string;y {p,q}", ["'dog cat\\nb-c\\n',p", "'',q", "'\\tfish',q"]))
    words = r"StringToWordVector -tokenizer \"weka.core.tokenizers.NGramTokenizer -delimiters \\\" \\\"\""
    check_loaded(tmp_path, data, f'FilteredClassifier -F "{words}" -W NaiveBayesMultinomial', exports=(".py",))


def test_an_infinite_intercept(tmp_path):
    rows = ["89999999999995984,90000000000001648,p", "89999999999998864,90000000000005824,q"]
    data = read_data(arff(tmp_path, "a numeric;b numeric;y {p,q}", [*rows, "89999999999998752,90000000000002496,p"]))
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        check_loaded(tmp_path, data, "SMO -N 2 -K RBFKernel", exports=(".py", ".onnx"))


def test_a_perceptron_whose_hidden_terms_cancel(tmp_path):
    rows = [(2, 3, 1056), (0, 6, -176), (1, 8, 976), (2, 6, 2560), (2, 7, 4336)]
    rows = [f"{a},{b},{9 * 10**16 + y}" for a, b, y in rows]
    data = read_data(arff(tmp_path, "a {0,1,2};b {0,1,2,3,4,5,6,7,8};y numeric", rows))
    every_pair = pd.DataFrame([(a, b) for a in "012" for b in "012345678"], columns=["a", "b"])
    check_loaded(tmp_path, data, "MultilayerPerceptron -N 1 -C", every_pair, "3.6.14", (".py", ".onnx"))


def tiny_numbers(tmp_path):
    """WEKA's usual tolerance takes all of these for one number, and the tolerance of M5 in WEKA 3.6 does not."""
    return arff(
        tmp_path, "x numeric;z numeric;y numeric", [f"{at}e-8,{at % 3},{at * at}" for at in range(30)], "t.arff"
    )


def test_m5_does_not_change_later_learners(tmp_path):
    train(tiny_numbers(tmp_path), "weka:M5P", weka="3.6.14")
    rows = ["3.471e-05,a", "2.878e-05,a", "1.4213538e-05,b", "6.009e-06,b"]
    data, test = (
        arff(tmp_path, "x numeric;y {a,b}", rows),
        arff(tmp_path, "x numeric;y {a,b}", ["1.48424e-05,b"], "u.arff"),
    )
    printed = run_weka("weka.classifiers.trees.J48", "-t", data, "-T", test, "-p", "0", release="3.6.14")
    assert (
        predict(train(data, "weka:J48", weka="3.6.14"), test).predicted.tolist()
        == re.findall(r":(\w) +[+\d]", printed)[-1:]
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_fold_of_m5_has_its_tolerance(tmp_path, jobs):
    data = tiny_numbers(tmp_path)
    printed = run_weka("weka.classifiers.trees.M5P", "-t", data, release="3.6.14")
    (result,) = compare(data, "weka:M5P", weka="3.6.14", jobs=jobs).results
    assert f"{result.scores.pooled['mae']:.4f}" == re.findall(r"Mean absolute error +(\S+)", printed)[-1]
