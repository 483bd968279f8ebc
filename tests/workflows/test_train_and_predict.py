"""All data here is synthetic."""

import csv
import re
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

import wekabridge
from wekabridge import load_model, predict, read_data, train
from wekabridge.data.spreadsheet import original

from support.helpers import RANKS, STUDENTS, cli, python, random_arff, written
from support.weka_command import run_weka

NAMES = "previous_mark,attendance,study_hours,parent_education,commute,tutoring,stream"
GOOD, FAIR = "88,100,11.70,college,short,no,arts", "52,69,,school,short,no,commerce"
WORDS = ["cheap pills now", "lunch at noon", "cheap offer, now", "notes of the lunch", "pills offer", "noon notes"]
MAIL = "@relation mail\n@attribute text string\n@attribute day numeric\n@attribute kind {spam,ham}\n@data\n"
MAIL += "".join(f"'{text}',{i},{('spam', 'ham')[i % 2]}\n" for i, text in enumerate(WORDS))


@pytest.fixture(scope="module")
def j48(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "j48.model"
    assert cli("train", STUDENTS, "-m", "weka:J48", "--out", path).code == 0
    return path


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def assert_as_weka(found, class_name, model, data, *options, release=None):
    printed = run_weka(f"weka.classifiers.{class_name}", "-l", model, "-T", data, "-p", 0, *options, release=release)
    lines = [line.replace("+", " ").split() for line in printed.splitlines() if re.match(r" *\d+ ", line)]
    if not found["labels"]:
        assert found["predicted"] == pytest.approx([float(line[2]) for line in lines], abs=5.01e-4)
        return
    assert found["predicted"] == [found["labels"][int(line[2].partition(":")[0]) - 1] for line in lines]
    assert np.max(found["probabilities"], axis=1) == pytest.approx([float(line[3]) for line in lines], abs=5.01e-4)


@pytest.mark.parametrize(
    ("scheme", "text"),
    [
        ("trees.J48", random_arff(1, missing=0.1, unknown=0.1)),
        ("misc.InputMappedClassifier -M -W weka.classifiers.lazy.LWL", random_arff(2, missing=0.1)),
        ("meta.FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector -W SMO", MAIL),
    ],
    ids=["J48", "mapped", "words"],
)
def test_weka_opens_the_model_and_predicts_the_same(scheme, text, tmp_path):
    data, model = written(tmp_path / "data.arff", text), tmp_path / "m.model"
    assert cli("train", data, "-m", f"weka:{scheme}", "--out", model).code == 0
    wekabridge.write_data(read_data(data).frame.iloc[:, ::-1], tmp_path / "reversed.csv")
    found = cli("predict", model, tmp_path / "reversed.csv", "--json").json
    assert (found["engine"], bool(found["reason"])) == (("java", True) if "LWL" in scheme else ("python", False))
    assert_as_weka(found, scheme.split()[0], model, data)


def test_regression_equals_weka(tmp_path):
    rows = [f"{x},{'ab'[x % 2]},{x // 3 + x % 2}" for x in range(20)]
    table, data = written(tmp_path / "d.csv", "\n".join(["x,n,y", *rows])), tmp_path / "d.arff"
    written(data, "\n".join(["@relation d\n@attribute x real\n@attribute n {a,b}\n@attribute y real\n@data", *rows]))
    model, scheme = tmp_path / "m.model", "functions.LinearRegression"
    assert cli("train", table, "-m", f"weka:{scheme}", "--out", model, "--json").json["task"] == "regression"
    found = cli("predict", model, table, "--json", "--out", tmp_path / "out.csv").json
    assert found["probabilities"] is None and found["total"] == 20
    assert_as_weka(found, scheme, model, data)
    errors = np.array(found["predicted"]) - read_data(data).y.to_numpy()
    assert (found["mae"], found["rmse"]) == pytest.approx((np.abs(errors).mean(), np.sqrt((errors**2).mean())))
    assert [float(row[3]) for row in rows_of(tmp_path / "out.csv")[1:]] == found["predicted"]
    assert "Correlation" in cli("predict", model, table).out
    cli("predict", model, table, "--ranks", "a=1").refused("predicts a number")


def test_both_engines_and_json_agree(j48, tmp_path):
    assert cli("train", STUDENTS, "-m", "weka:J48", "--out", tmp_path / "m.json").code == 0
    plain = cli("predict", tmp_path / "m.json", STUDENTS, "--ranks", RANKS, "--json").json
    java = cli("predict", j48, STUDENTS, "--engine", "java", "--json").json
    assert (plain["engine"], java["engine"], java["reason"]) == ("python", "java", None)
    assert plain["predicted"] == java["predicted"]
    np.testing.assert_allclose(plain["probabilities"], java["probabilities"], atol=1e-12)
    (compared,) = cli("compare", STUDENTS, "-m", "weka:J48", "--on-train", "--ranks", RANKS, "--json").json["results"]
    for name in ("correct", "kappa", "auc", "mcm"):
        assert plain[name] == pytest.approx(compared[name])


def test_what_cannot_be_saved_is_refused(j48, tmp_path):
    def refused(learner, out, *words):
        cli("train", STUDENTS, "-m", learner, "--out", out).refused(*words)

    refused("weka:J48", tmp_path / "m.pkl", ".model", ".json")
    refused("weka:J48", j48, "--overwrite")
    refused("native:J48", tmp_path / "m.model", "weka:J48")
    refused("weka:KStar", tmp_path / "m.json", "KStar", ".model")
    refused("sklearn:J48", tmp_path / "m.json", "makes no model")
    assert not list(tmp_path.iterdir())


EXTRAS = [
    ["id", "long", "when", "mixed", "Unit", "predicted", "", "id"],
    ["007", "12345678901234567890", "03.2020", "12", "5%", "Yes", "a", "-1e-5"],
    ["008", "12345678901234567891", "04.2020", 'x, "y"', "$3", "yes", "?", "NA"],
]


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "new.csv"
    with path.open("w", newline="") as file:
        lines = (line.split(",") for line in (NAMES, GOOD, FAIR))
        csv.writer(file).writerows(extra + own for extra, own in zip(EXTRAS, lines, strict=True))
    return path


def test_cells_pass_through_as_typed(j48, sheet, tmp_path):
    found = predict(j48, sheet, out=tmp_path / "out.csv")
    rows = rows_of(tmp_path / "out.csv")
    assert [row[:15] for row in rows] == rows_of(sheet)
    assert rows[0][15:17] == ["predicted_2", "probability_2:excellent"]
    assert [row[15] for row in rows[1:]] == list(found.predicted) == ["very-good", "fair"]
    assert [list(map(float, row[16:])) for row in rows[1:]] == found.probabilities.tolist()
    assert found.scores is None


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "arff", "tsv", "csv.gz"])
def test_every_format_out_and_in_again(j48, sheet, tmp_path, ending):
    first = predict(j48, sheet, out=tmp_path / f"out.{ending}")
    second = predict(j48, tmp_path / f"out.{ending}", out=tmp_path / "back.csv")
    np.testing.assert_array_equal(first.probabilities, second.probabilities)
    assert [row[:8] for row in rows_of(tmp_path / "back.csv")[1:]] == EXTRAS[1:]


@settings(max_examples=12)
@given(st.lists(st.text("a0 1.,;'\"=+-@é\\", max_size=6).map(str.strip), min_size=2, max_size=2))
def test_any_text_passes_through_a_workbook(j48, tmp_path_factory, notes):
    frame = read_data(STUDENTS).frame.head(2).assign(note=notes)
    out = tmp_path_factory.mktemp("text") / "out.xlsx"
    predict(j48, frame, out=out)
    cells = [row[8] for row in load_workbook(out).active.iter_rows(min_row=2)]
    assert [cell.value or "" for cell in cells] == notes and all(cell.data_type != "f" for cell in cells)


def test_a_workbook_keeps_its_types_and_formats(j48, tmp_path):
    book = Workbook()
    book.active.append(["New students"])
    book.active.append(["id", "born", "note", *NAMES.upper().split(",")])
    book.active.append([7, datetime(2001, 2, 3), "=1+1", 88, 100, 11.7, "college", "short", "no", "arts"])
    book.active["A3"].number_format, book.active["C3"].data_type = "000", "s"
    book.save(tmp_path / "new.xlsx")
    for ending in ("xlsx", "csv"):
        predict(j48, tmp_path / "new.xlsx", out=tmp_path / f"out.{ending}")
    number, born, note = load_workbook(tmp_path / "out.xlsx").active[2][:3]
    assert (number.value, number.number_format, born.value, note.data_type) == (7, "000", datetime(2001, 2, 3), "s")
    row = rows_of(tmp_path / "out.csv")[1]
    assert row[:3] == ["007", "2001-02-03", "'=1+1"] and original(row[2]) == "=1+1"


def test_parquet_keeps_its_types(j48, tmp_path):
    frame = read_data(STUDENTS).frame.head(2).assign(id=[2**62 + 1, 2**62 + 2], flag=[True, False])
    frame.to_parquet(tmp_path / "new.parquet")
    predict(j48, tmp_path / "new.parquet", out=tmp_path / "out.parquet")
    back = pd.read_parquet(tmp_path / "out.parquet")
    assert back["id"].tolist() == frame["id"].tolist() and back["flag"].tolist() == [True, False]


def test_decimal_commas_stay(j48, tmp_path):
    text = f"name,{NAMES}\nZoë,{GOOD}\n".replace(",", ";").replace(".", ",")
    found = predict(j48, written(tmp_path / "new.csv", text.encode("cp1252")), out=tmp_path / "out.csv")
    row = rows_of(tmp_path / "out.csv", ";")[1]
    assert row[:4] == ["Zoë", "88", "100", "11,70"]
    assert [float(cell.replace(",", ".")) for cell in row[9:] if "." not in cell] == found.probabilities[0].tolist()


def test_unknown_labels_count_as_missing(j48, tmp_path):
    rows = [
        f"{GOOD.replace('college', label)},{grade}" for label, grade in [("none", "?"), ("?", "good"), ("none", "A")]
    ]
    data = written(tmp_path / "new.csv", "\n".join([f"{NAMES},grade", *rows]))
    done = cli("predict", j48, data, "--json", "--out", tmp_path / "out.arff")
    assert done.json["unknown_labels"] == [
        {"attribute": "parent_education", "label": "none", "rows": 2},
        {"attribute": "grade", "label": "A", "rows": 1},
    ]
    assert done.json["probabilities"][0] == done.json["probabilities"][1] and done.json["total"] == 1
    assert "In 2 rows, 'parent_education'" in done.err
    assert read_data(tmp_path / "out.arff").frame["parent_education"][0] == "none"


def test_bad_input(j48, sheet, tmp_path):
    def table(text):
        return written(tmp_path / "bad.csv", text)

    cli("predict", j48, table(f"{NAMES}\n{GOOD}".replace("commute", "comute"))).refused("lacks: commute", "'comute'")
    cli("predict", j48, table(f"{NAMES}\n{GOOD}\n{GOOD.replace('88', 'x')}")).refused("line 3", "previous_mark")
    cli("predict", j48, table(f"{NAMES},stream\n{GOOD},arts")).refused("two columns", "stream")
    cli("predict", j48, table(NAMES)).refused("no rows")
    cli("predict", j48, sheet, "--ranks", RANKS).refused("no row gives its class")
    before = sheet.read_bytes()
    (tmp_path / "link.csv").symlink_to(sheet)
    cli("predict", j48, sheet, "--out", tmp_path / "link.csv", "--overwrite").refused("also an input")
    assert sheet.read_bytes() == before


def test_unclassified_rows(tmp_path):
    header = "@relation r\n@attribute a {x,y,z}\n@attribute c {p,q}\n@data\n"
    train(written(tmp_path / "d.arff", header + "x,p\ny,q\n"), "weka:Id3", out=tmp_path / "m.json")
    done = cli("predict", tmp_path / "m.json", written(tmp_path / "new.csv", "a\nz\nx\n"), "--json")
    assert (done.json["predicted"], done.json["unclassified_rows"]) == ([None, "p"], 1)


def test_dates_in_the_model_s_pattern_or_in_iso(tmp_path):
    header = "@relation r\n@attribute day date dd/MM/yyyy\n@attribute c {early,late}\n@data\n"
    model = train(written(tmp_path / "d.arff", header + "01/02/2020,early\n01/06/2020,late\n" * 3), "weka:J48")
    found = predict(model, written(tmp_path / "new.csv", "day\n05/01/2020\n2020-07-01\n"))
    assert list(found.predicted) == ["early", "late"]


def test_rows_are_predicted_in_blocks(j48, monkeypatch):
    monkeypatch.setattr("wekabridge.workflows.predict._ROWS_AT_ONCE", 7)
    expected = load_model(j48).predict_proba(read_data(STUDENTS).X)
    np.testing.assert_array_equal(predict(j48, STUDENTS).probabilities, expected)


def test_java_keeps_the_ranges_of_ibk_through_a_long_table(monkeypatch, tmp_path):
    monkeypatch.setattr("wekabridge.workflows.predict._ROWS_AT_ONCE", 1)
    model = tmp_path / "ibk.model"
    train(pd.DataFrame({"x": [0.0, 1.0], "y": [0.0, 1.0], "class": ["a", "b"]}), "weka:IBk", out=model)
    # The first row widens the range of x so far that only y decides the second.
    rows = pd.DataFrame({"x": [1000.0, 0.0], "y": [0.0, 0.6]})
    assert predict(model, rows[1:], engine="java").predicted[0] == "a"
    assert [predict(model, rows, engine=engine).predicted[1] for engine in ("java", "python")] == ["b", "b"]


def test_a_tree_needs_no_heavy_library(j48, sheet):
    code = (
        "import sys, psutil, wekabridge, wekabridge.report.prediction; wekabridge.predict(*sys.argv[1:]);"
        "print({'sklearn', 'numba', 'jpype'} & set(sys.modules), psutil.Process().children())"
    )
    assert python("-c", code, j48, sheet).out == "set() []\n"


@pytest.mark.parametrize(
    ("name", "class_name", "data"),
    [
        ("logistic-3.6", "functions.Logistic", "wild/trainer.arff"),
        ("j48-no-header", "trees.J48", "datasets/weka/weather.nominal.arff"),
        ("mlp", "functions.MultilayerPerceptron", "wild/mlp.csv"),
        ("linear-regression", "functions.LinearRegression", "wild/runoff.arff"),
    ],
)
def test_strangers_models(corpus, name, class_name, data, tmp_path):
    path, data, has_header = corpus / f"wild/{name}.model", corpus / data, "no-header" not in name
    done = cli("predict", path, data, "--json", *([] if has_header else ["--data", data]))
    assert done.code == 0, done.err
    # WEKA's command line takes only a file with the model's own header.
    model = load_model(path, engine="java", data=None if has_header else data)
    wekabridge.write_arff(wekabridge.Dataset.from_encoded(model.encode(read_data(data))), tmp_path / "rows.arff")
    position = model.header.class_index + 1
    assert_as_weka(done.json, class_name, path, tmp_path / "rows.arff", "-c", position, release=model.weka)


def test_a_label_in_another_spelling_is_the_models_label_unless_it_may_be_two(tmp_path):
    header = "@relation r\n@attribute town {Orl\u00e9ans,Paris,ab,AB}\n@attribute kind {w,x,y,z}\n@data\n"
    model = train(written(tmp_path / "a.arff", header + "Orl\u00e9ans,w\nParis,x\nab,y\nAB,z\n"), "native:J48 -U -M 1")
    found = predict(model, written(tmp_path / "new.csv", "town\nOrle\u0301ans\nPARIS\nParis.\nAB\nAb\n"))
    assert list(found.predicted[:4]) == ["w", "x", "x", "z"]
    assert found.unknown_labels == {"town": {"Ab": 1}}


@pytest.mark.parametrize("columns", [3, 4])
def test_a_total_is_not_predicted(tmp_path, columns):
    rows = ["name,a,b,y", "p,1.5,10,2.5", "q,2.5,30,3.5", "r,4.5,20,7.5", "s,0.5,50,1.5", "Total,9,110,15"]
    model = train(read_data(written(tmp_path / "a.csv", "\n".join(rows[:-1])), drop="name"), "native:ZeroR")
    table = written(tmp_path / "new.csv", "\n".join(",".join(row.split(",")[:columns]) for row in rows))
    with pytest.raises(wekabridge.DataError, match=r"line 6: .* is a total"):
        predict(model, table)
    assert list(predict(model, table, like_weka=True).predicted) == [3.75] * 5
