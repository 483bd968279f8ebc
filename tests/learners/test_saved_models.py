import re

import pytest

from wekabridge import DataError, WekaClassifier, read_arff
from wekabridge.jvm.model_guard import open_model

from support.helpers import LOANS, STUDENTS, ask_weka, written
from support.weka_command import run_weka

loans = read_arff(LOANS)


def correct_in(text):
    return int(re.findall(r"Correctly Classified Instances +(\d+)", text)[-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "name"),
    [
        ("3.6.14", "trees.J48"),
        ("3.6.14", "trees.NBTree"),
        ("3.7.13", "functions.SMO"),
        ("3.8.1", "bayes.BayesNet"),
        ("3.8.6", "trees.RandomForest"),
        ("3.9.7", "trees.SimpleCart"),
        ("3.9.7", "functions.MultilayerPerceptron"),
        ("3.9.7", "meta.FilteredClassifier"),
    ],
)
def test_a_model_that_weka_saved(release, name, tmp_path):
    text = run_weka(f"weka.classifiers.{name}", "-t", LOANS, "-no-cv", "-d", tmp_path / "m.model", release=release)
    assert (WekaClassifier.load(tmp_path / "m.model").predict(loans.X) == loans.y).sum() == correct_in(text)


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
def test_weka_opens_what_we_save(release, tmp_path):
    model = WekaClassifier("J48", weka=release).fit(loans.X, loans.y)
    model.save(tmp_path / "m.model")
    text = run_weka("weka.classifiers.trees.J48", "-l", tmp_path / "m.model", "-T", LOANS, release=release)
    assert correct_in(text) == (model.predict(loans.X) == loans.y).sum()
    assert model.to_text().strip() in text


@pytest.mark.parametrize("kind", ["foreign", "nested", "deep", "huge array"])
def test_other_objects_are_not_deserialised(kind, tmp_path):
    content = ask_weka("serialised", kind)
    with pytest.raises(DataError, match="not loaded"):
        WekaClassifier.load(written(tmp_path / "m.model", content))
    # A nested stream stays closed there, and what it holds is checked by the caller.
    with pytest.raises(DataError, match="holds no classifier" if kind == "nested" else "not loaded"):
        open_model(content)


def test_a_cut_model(tmp_path):
    content = WekaClassifier().fit(loans.X, loans.y).model_.content
    for part in (content[:2000], b"text"):
        with pytest.raises(DataError, match=r"m\.model: "):
            WekaClassifier.load(written(tmp_path / "m.model", part))


def test_what_follows_a_model_in_its_file_is_not_kept(tmp_path):
    content = WekaClassifier().fit(loans.X, loans.y).model_.content
    loaded = WekaClassifier.load(
        written(tmp_path / "m.model", content + b"\x79" + ask_weka("serialised", "foreign")[4:])
    )
    assert b"PriorityQueue" not in loaded.model_.content


@pytest.mark.parametrize("name", ["meta.AttributeSelectedClassifier", "rules.DecisionTable"])
def test_a_model_that_holds_an_attribute_evaluator(name, tmp_path):
    text = run_weka(f"weka.classifiers.{name}", "-t", LOANS, "-no-cv", "-d", tmp_path / "m.model")
    assert (WekaClassifier.load(tmp_path / "m.model").predict(loans.X) == loans.y).sum() == correct_in(text)


@pytest.mark.parametrize("name", ["trees.J48", "bayes.NaiveBayes", "functions.Logistic", "rules.OneR", "rules.ZeroR"])
def test_a_model_with_no_header_refuses_other_data(name, tmp_path):
    path = written(tmp_path / "m.model", ask_weka("headerless_model", LOANS, f"weka.classifiers.{name}"))
    expected = WekaClassifier(name).fit(loans.X, loans.y).predict(loans.X)
    assert (WekaClassifier.load(path, data=LOANS).predict(loans.X) == expected).all()
    with pytest.raises(DataError, match=r"m\.model: .* Give (the|its own) data"):
        WekaClassifier.load(path, data=STUDENTS)


@pytest.mark.parametrize(("release", "known"), [("3.6.14", "3.6 or earlier"), ("3.8.6", " to 3.9.7")])
def test_the_release_of_a_model_is_given_as_far_as_it_is_known(release, known, tmp_path):
    WekaClassifier("J48", weka=release).fit(loans.X, loans.y).save(tmp_path / "m.model")
    assert WekaClassifier.load(tmp_path / "m.model").weka_version_.endswith(known)


def test_an_answer_does_not_depend_on_earlier_calls():
    model = WekaClassifier("IBk").fit(loans.X[:100], loans.y[:100])
    first = model.predict_proba(loans.X[100:])
    model.predict(loans.X[:5].assign(income=1e6))
    assert (model.predict_proba(loans.X[100:]) == first).all()
