"""A study as a dictionary, and selections in `compare`."""

import json

import pytest
from sklearn.dummy import DummyClassifier

from wekabridge import WekabridgeError, compare, read_arff, run_study

from support.helpers import ROOT, python, written

LOANS = ROOT / "arff_samples/loans.arff"


def test_a_dictionary_gives_what_the_file_gives(tmp_path, monkeypatch):
    text = f"data = '{LOANS}'\nlearners = ['weka:J48']\ndrop = ['home']\n[resampling]\nfolds = 3\nseed = 4"
    expected = run_study(written(tmp_path / "study.toml", text), tmp_path / "out").scores
    monkeypatch.chdir(ROOT)
    keys = {"learners": ("weka:J48",), "drop": ["home"], "resampling": {"folds": 3, "seed": 4}}
    for data in ("arff_samples/loans.arff", [LOANS], read_arff(LOANS), [{"path": read_arff(LOANS)}]):
        assert run_study({"data": data, **keys}).scores.equals(expected)


def test_a_dictionary_takes_frames_and_estimators():
    frame = read_arff(LOANS).frame
    scores = run_study({"data": frame, "learners": {"majority": DummyClassifier()}}).scores
    assert scores["correct"].droplevel([0, 1]).to_dict() == {"majority": frame["outcome"].value_counts().max()}


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"lerners": []}, "Did you mean 'learners'"), ({"folds": 3}, "belongs in"), ({"learners": [3]}, "cannot be")],
)
def test_a_dictionary_is_checked_as_a_file_is(keys, message):
    with pytest.raises(WekabridgeError, match=message):
        run_study({"data": LOANS, **keys})


def test_a_selection_in_compare_is_wekas_inside_each_fold():
    search = '-E weka.attributeSelection.InfoGainAttributeEval -S "weka.attributeSelection.Ranker -N 2"'
    whole = f"weka:AttributeSelectedClassifier {search} -W weka.classifiers.bayes.NaiveBayes"
    expected = compare(LOANS, ["weka:NaiveBayes", whole], folds=3).scores["correct"].tolist()
    options = ["--selection", "all", "--selection", "info-gain", "--keep", "2", "--folds", "3", "--json"]
    done = python("-m", "wekabridge", "compare", LOANS, "-m", "weka:NaiveBayes", *options)
    assert [result["correct"] for result in json.loads(done.out)["results"]] == expected
    assert expected[0] != expected[1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"selections": "infogain"}, "Did you mean 'info-gain'"),
        ({"selections": "cfs", "keep": 3}, "applies only to"),
        ({"selections": "info-gain", "keep": 0}, "at least 1"),
        ({"select_on_all_rows": True}, "needs a selection"),
    ],
)
def test_a_selection_that_would_do_nothing_is_refused(keys, message):
    with pytest.raises(WekabridgeError, match=message):
        compare(LOANS, "weka:ZeroR", **keys)
