"""A supplied test set follows its training data."""

import pytest

from wekabridge import DataError, compare, read_arff, read_data
from wekabridge.data.reading import read_test_set
from wekabridge.data.test_sets import matched

from support.helpers import cli, written

TRAIN = "size,noise,c\n" + "".join(f"{100 + 9 * i},{i % 3},{'small' if i < 6 else 'big'}\n" for i in range(12))
TEST_ARFF = (
    "@attribute c {big,unused,small}\n@attribute noise real\n@attribute size real\n@data\nsmall,1,105\nbig,2,190\n"
)


@pytest.mark.parametrize("filters", [[], ["Normalize"], ["Remove -R 2", "Standardize"]])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "noise,size,c\n1,105,small\n2,190,big\n"),
        ("t.csv", "c,noise,size\nsmall,1,105\nbig,2,190\n"),
        ("t.arff", "@relation r\n" + TEST_ARFF),
        ("t.arff", "@relation r-weka.filters.unsupervised.instance.Randomize-S42\n" + TEST_ARFF),
    ],
)
def test_columns_are_matched_by_name_before_any_filter(name, text, filters, tmp_path):
    train, test = written(tmp_path / "a.csv", TRAIN), written(tmp_path / name, text)
    assert compare(train, "weka:J48", test=test, filters=filters).scores["correct"].item() == 2


def test_two_arff_headers_may_differ_in_order(tmp_path):
    cli("convert", written(tmp_path / "a.csv", TRAIN), tmp_path / "a.arff")
    test = written(tmp_path / "t.arff", "@relation r\n" + TEST_ARFF)
    assert compare(tmp_path / "a.arff", "weka:J48", test=test).scores["correct"].item() == 2


def test_a_filter_that_the_test_set_has_passed_is_not_repeated(tmp_path):
    header = (
        "@relation r-weka.filters.unsupervised.attribute.Remove-R2\n@attribute size real\n@attribute c {small,big}\n"
    )
    test = written(tmp_path / "t.arff", header + "@data\n105,small\n190,big\n")
    done = compare(written(tmp_path / "a.csv", TRAIN), "weka:J48", test=test, filters=["Remove -R 2", "Normalize"])
    assert done.scores["correct"].item() == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size,noise\n105,1\n190,2\n", "t.csv: the test set lacks the class 'c'"),
        ("size,c\n105,small\n190,big\n", "t.csv: .* lacks noise"),
        ("size,noise,c\n105,1,small\n190,loud,big\n", "t.csv, line 3: 'loud' .* not a number"),
    ],
)
def test_a_test_set_that_does_not_fit_is_refused(text, message, tmp_path):
    train, test = written(tmp_path / "a.csv", TRAIN), written(tmp_path / "t.csv", text)
    with pytest.raises(DataError, match=message):
        compare(train, "weka:J48", test=test, filters=["Remove -R 2", "Normalize"])


@pytest.mark.parametrize(
    ("train", "test", "options", "rows"),
    [
        ("m\tc\n1,5\ta\n2,25\tb\n", "c\tm\na\t1,234\n", {}, [[1.234, "a"]]),
        ("m;c\n1,5;a\n2,25;b\n", "m;c\n1.234;a\n", {}, [[1234, "a"]]),
        ("m;c\n1,5;a\n2,25;b\n", "m,c\n1.234,a\n", {}, [[1.234, "a"]]),
        ("k,c\nNone,a\n1,b\nmany,a\nmany,b\n", "k,c\nNone,a\n1,b\n", {}, [["None", "a"], ["1", "b"]]),
        ("x,c\n5,01\n6,1\n7,2\n", "c,x\n01,8\n2.0,9\n", {}, [[8, "01"], [9, "2"]]),
        ("id,x,mark\n1,5,19\n2,6,3\n", "mark,x\n2,8\n", {"drop": "id", "grades": 20}, [[8, "fail"]]),
        (",x,c\n0,5,a\n1,6,b\n", ",x,c\n2,8,a\n", {}, [[8, "a"]]),
    ],
)
def test_a_test_table_is_typed_as_its_training_table(train, test, options, rows, tmp_path):
    data = read_data(written(tmp_path / "a.csv", train), **options)
    held_out = read_test_set(written(tmp_path / "t.csv", test), data, **options)
    assert matched(held_out, data).frame.to_numpy().tolist() == rows


def test_a_run_refuses_a_sparse_row_that_omits_a_string(tmp_path):
    header = "@relation r\n@attribute text string\n@attribute n real\n@attribute c {a,b}\n@data\n"
    path = written(tmp_path / "s.arff", header + "{0 up,2 b}\n{0 down}\n{2 b}\n" * 4)
    for command in (
        ["compare", path, "-m", "weka:ZeroR"],
        ["rules", path],
        ["crosscheck", path, "weka:J48", "weka:J48"],
    ):
        cli(*command).refused("s.arff, line 8", "--like-weka")
    with pytest.raises(DataError, match="line 8"):
        compare(read_arff(path), "weka:ZeroR")
    assert compare(path, "weka:ZeroR", drop="text").scores["correct"].item() == 8
    done = compare(path, "weka:NaiveBayesMultinomial", filters="StringToWordVector", like_weka=True, folds=2)
    assert done.scores["correct"].item() == 12
