"""Files that hold a model in some other way than the Explorer saves it."""

import gzip

import pytest

from wekabridge import DataError, export_model, load_model, predict, read_data, train
from wekabridge.legacy.saved_model import check_nested_streams

from support.helpers import LOANS, ask_weka, cli, written
from support.weka_command import run_weka

TEXTS = "@relation r\n@attribute text string\n@attribute y {p,q}\n@data\n"
WORDS = "weka.filters.unsupervised.attribute.StringToWordVector"


@pytest.mark.parametrize("engine", ["python", "java"])
@pytest.mark.parametrize("form", ["vector", "array"])
def test_a_model_in_a_vector_or_an_array(tmp_path, form, engine):
    path = written(tmp_path / "m.model", ask_weka("wrapped_model", LOANS, form))
    expected = predict(train(LOANS, "weka:J48"), LOANS).predicted
    assert predict(path, LOANS, engine=engine).predicted.tolist() == expected.tolist()


def test_a_model_with_no_header_whose_first_filter_unsets_the_class(tmp_path):
    step = "weka.filters.unsupervised.attribute.Discretize -unset-class-temporarily"
    content = ask_weka("headerless_model", LOANS, "weka.classifiers.meta.FilteredClassifier", "-F", step)
    assert load_model(written(tmp_path / "m.model", content)).header.attributes == read_data(LOANS).attributes


def test_an_aborted_save_names_its_cause(tmp_path):
    path = written(tmp_path / "m.model", ask_weka("wrapped_model", LOANS, "aborted"))
    cli("predict", path, LOANS).refused("aborted the save", "java.lang.Thread")


def test_a_refusal_names_the_class(tmp_path):
    path = written(tmp_path / "m.model", ask_weka("wrapped_model", LOANS, "foreign"))
    cli("predict", path, LOANS, "--engine", "java").refused("the class 'java.util.PriorityQueue'")


def test_an_object_in_the_place_of_a_long_text_is_not_loaded(tmp_path):
    data = written(tmp_path / "d.arff", "@relation r\n@attribute a {u,v}\n@attribute y {p,q}\n@data\nu,p\nv,q\n")
    content = ask_weka("wrapped_model", data, "hidden object")
    with pytest.raises(DataError, match="damaged header"):
        load_model(written(tmp_path / "m.model", content), engine="java")
    with pytest.raises(DataError, match="more than a text"):
        check_nested_streams(content)


def test_other_formats_are_named(tmp_path):
    run_weka("weka.classifiers.trees.J48", "-t", LOANS, "-no-cv", "-d", tmp_path / "options.xml")
    cli("predict", tmp_path / "options.xml", LOANS).refused("XML of a scheme's options")
    koml = '<?xml version="1.0" encoding="UTF-8"?>\n<koml version="1.2"><classes/></koml>\n'
    cli("predict", written(tmp_path / "m.koml", koml), LOANS).refused("KOML")
    packed = gzip.compress(train(LOANS, "weka:J48").content)
    cli("predict", written(tmp_path / "m.model", packed), LOANS).refused("gzip", ".gz")
    assert load_model(written(tmp_path / "m.model.gz", packed)).labels == ("repaid", "late")


def test_long_texts_and_labels_pass_the_guard(tmp_path):
    texts = written(tmp_path / "t.arff", TEXTS + f"'{'red ' * 80}',p\n'{'blue ' * 80}',q\n" * 2)
    train(texts, "weka:NaiveBayesMultinomialText", out=tmp_path / "t.model")
    assert predict(tmp_path / "t.model", texts).predicted.tolist() == list("pqpq")
    label = "x" * 300
    labels = f"@relation r\n@attribute a {{{label},b}}\n@attribute y {{p,q}}\n@data\n" + f"{label},p\nb,q\n" * 2
    train(data := written(tmp_path / "l.arff", labels), "weka:J48", out=tmp_path / "l.model")
    assert export_model(tmp_path / "l.model", tmp_path / "l.json", data=data).agreeing == 4


@pytest.mark.parametrize("handler", ["WordsFromFile", "RegExpFromFile"])
@pytest.mark.parametrize("learner", ["NaiveBayesMultinomialText {}", f'FilteredClassifier -F "{WORDS} {{}}"'])
def test_a_model_keeps_its_stop_words_without_their_file(tmp_path, monkeypatch, handler, learner):
    monkeypatch.chdir(tmp_path)
    texts = written(tmp_path / "t.arff", TEXTS + "'the red',p\n'blue',q\n" * 3 + "'the the',q\n")
    stop_words, quote = written(tmp_path / "stop.txt", "the\n"), '\\"' if "Filtered" in learner else '"'
    option = f"-stopwords-handler {quote}weka.core.stopwords.{handler} -stopwords stop.txt{quote}"
    expected = predict(train(texts, f"weka:{learner.format(option)}", out="m.model"), texts).probabilities
    stop_words.unlink()
    assert predict("m.model", texts, engine="java").probabilities.tolist() == expected.tolist()
