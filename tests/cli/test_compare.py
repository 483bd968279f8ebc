import json
import re

import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from wekabridge import compare, read_arff
from wekabridge.jvm.release import find_release

from support.helpers import KILNS, LOANS, RANKS, STUDENTS, cli, process, written
from support.weka_command import run_weka

SCORES = {"total", "correct", "unclassified", "accuracy", "kappa", "mae", "auc", "weka_auc", "mcm", "average_cost"}
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


def test_the_default_line_up_is_quiet_and_fits_100_columns():
    done = process("compare", STUDENTS, "--ranks", RANKS, "--folds", 3, COLUMNS=100)
    assert (done.code, re.sub(r"Fetching .*\n", "", done.err)) == (0, "")
    assert max(map(len, done.out.splitlines())) <= 100
    assert len(re.findall(r"^(?:weka|sklearn):\w+ .* \d+/\d+/\d+ *$", done.out, re.M)) == 10
    assert "discretised inside each training fold" in done.out
    assert "Rows with WEKA's label: sklearn:J48" in done.out


def test_json_and_stored_results(tmp_path):
    done = cli("compare", STUDENTS, "-m", "weka:J48 -C 0.1", "-m", "weka:ZeroR", "--json", "--out", tmp_path)
    assert done.json.keys() >= {"weka_version", "labels", "cost_matrix", "results"}
    first = done.json["results"][0]
    assert first.keys() >= SCORES | {"learner", "error", "confusion"}
    assert first["mcm"] is None
    assert any("never predicted by" in remark and "weka:ZeroR" in remark for remark in done.json["remarks"])
    stem = json.loads((tmp_path / "manifest.json").read_text())["cells"][0]
    stored = pd.read_parquet(tmp_path / "cells" / f"{stem}.parquet")
    assert (stored["actual"] == stored["predicted"]).sum() == first["correct"]
    assert pd.read_csv(tmp_path / "scores.csv")["correct"][0] == first["correct"]


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    written(tmp_path / "scores.csv", "mine")
    cli("compare", KILNS, "-m", "weka:J48", "--out", tmp_path).refused("another --out")
    assert (tmp_path / "scores.csv").read_text() == "mine"


def test_a_refusal_fails_one_row_only():
    done = cli("compare", LOANS, "-m", "weka:Id3", "-m", "weka:J48", "--json")
    refused, finished = done.json["results"]
    assert done.code == 1
    assert "Cannot handle numeric" in refused["error"]
    assert (refused["accuracy"], finished["error"]) == (None, None)


@pytest.mark.parametrize("release", ["3.6.14", "3.8.6"])
def test_other_releases_give_their_own_figures(release):
    text = run_weka("weka.classifiers.meta.Bagging", "-t", STUDENTS, release=release)
    for choice in (release, find_release(release).jars[0]):
        document = cli("compare", STUDENTS, "-m", "weka:Bagging", "--weka", choice, "--json").json
        assert document["weka_version"] == document["results"][0]["weka_version"] == release
        assert round(document["results"][0]["mae"], 4) == float(re.findall(r"Mean absolute error +(\S+)", text)[-1])


def test_a_frame_gives_the_files_result():
    from_frame, from_file = (compare(data, "weka:J48") for data in (read_arff(LOANS).frame, LOANS))
    pd.testing.assert_frame_equal(from_frame.scores, from_file.scores)
    assert len(from_frame.predictions) == from_frame.rows


def test_repeats_use_the_following_seeds():
    both = compare(LOANS, "weka:J48", seed=5, repeats=2)
    singles = [compare(LOANS, "weka:J48", seed=seed).scores["correct"].item() for seed in (5, 6)]
    assert both.folds["correct"].groupby("repeat").sum().tolist() == singles


@pytest.mark.parametrize(
    "text",
    [
        "% true classes in rows\n2 2\n0 1\n5.5 0\n",
        "1 0 5.5\n",
        ",repaid,late\nrepaid,0,1\nlate,5.5,0\n",
        "Costs\n\ntrue;Late;Repaid\nLate;0;5,5\nRepaid;1;0\n",
    ],
)
def test_cost_files(text, tmp_path):
    done = cli("compare", LOANS, "-m", "weka:ZeroR", "--json", "--cost", written(tmp_path / "cost", text))
    assert done.json["cost_matrix"] == [[0, 1], [5.5, 0]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-m", "weka:J84"], ["no class 'J84'", "J48"]),
        (["-m", "J48"], ["prefix"]),
        (["-m", "sklearn:SimpleKart"], ["SimpleCart"]),
        (["-m", "weka:J48 -Z 3"], ["-Z"]),
        (["-m", "py:no_such_module:tree"], ["cannot be imported"]),
        (["--class", "incme"], ["Did you mean 'income'"]),
        (["--class", "income", "-m", "weka:J48"], ["numeric", "--class"]),
        (["--folds", 5000], ["too few"]),
        (["--folds", 5, "--split", 66], ["only one"]),
        (["--ranks", "good=0,bad=1"], ["repaid, late"]),
        (["--test", KILNS], ["kilns.arff", "other attributes"]),
        (["--weka", "2.0"], ["3.6.14"]),
    ],
)
def test_bad_options(arguments, words):
    cli("compare", LOANS, *arguments).refused(*words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3 3\n0 1 1\n1 0 1\n1 1 0\n", ["line 1", "2 x 2"]),
        (",a,b\na,0,1\nb,1,0\n", ["a, b", "repaid, late"]),
        ("predicted\\actual,late,repaid\nlate,0,1\nrepaid,5,0\n", ["line 1", "true classes in rows"]),
    ],
)
def test_bad_cost_files(text, words, tmp_path):
    cli("compare", LOANS, "--cost", written(tmp_path / "c.cost", text)).refused("c.cost", *words)


def test_bad_data(tmp_path):
    cli("compare", written(tmp_path / "one.arff", HEADER + "1,a\n" * 20)).refused("one.arff", "only one value")
    cli("compare", written(tmp_path / "typo.arff", HEADER + "1,a\n2,c\n")).refused("typo.arff, line 6")
    cli("compare", tmp_path / "absent.arff").refused("absent.arff", "Check the path")


def test_resampling_before_the_split_is_called_a_leak():
    assert "leak" in cli("compare", LOANS, "-m", "weka:J48", "--filter", "unsupervised.instance.Resample").out


def test_a_frame_does_not_lose_its_weights_in_silence(tmp_path):
    data = read_arff(written(tmp_path / "w.arff", HEADER + "1,a,{2}\n2,b\n" * 10))
    with pytest.raises(ValueError, match="weights"):
        compare(data.frame, "weka:J48")


def test_a_frame_with_numbered_columns_and_a_dictionary_of_learners():
    frame = read_arff(LOANS).frame.set_axis(range(6), axis=1)
    results = compare(frame, {"always": DummyClassifier()}, class_name=5).results
    assert [(result.name, result.value("correct")) for result in results] == [("always", (frame[5] == "repaid").sum())]
