"""What a paper takes from the report. Expectations are WEKA's own, or worked out by hand."""

import base64
import html
import json
import re
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure

from wekabridge import compare, read_tree, run_study, write_report
from wekabridge.experiment.study import baseline
from wekabridge.report.plots.drawings import draw_trade_off
from wekabridge.report.plots.tree import draw_tree

from support.helpers import KILNS, LOANS, ROOT, STUDENTS, cli, random_arff, study_file, written
from support.weka_command import run_weka

# The signal tells a from b in all rows but one, and never shows c. The other attribute is constant.
ROWS = ["k,x,a"] * 6 + ["k,y,b"] * 3 + ["k,x,b"] + ["k,y,c"] * 2
HEADER = "@relation small\n@attribute flat {k,l}\n@attribute signal {x,y}\n@attribute class {a,b,c}\n@data\n"


@pytest.fixture
def small(tmp_path):
    return written(tmp_path / "small.arff", HEADER + "\n".join(ROWS))


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.read_text("utf-8"))).split())


def picture_texts(page, alternative):
    found = re.search(rf'base64,([^"]+)" alt="{alternative}', page.read_text("utf-8"))
    return [text.text.strip() for text in ElementTree.fromstring(base64.b64decode(found[1])).iterfind(".//{*}text")]


def sheet_rows(out, name):
    rows = openpyxl.load_workbook(out / "tables/all.xlsx")[name].iter_rows(values_only=True)
    return [[cell for cell in row if cell is not None] for row in rows]


def test_the_tables_of_a_case_worked_by_hand(small, tmp_path):
    out = tmp_path / "out"
    page = write_report(compare(small, ["weka:J48", "weka:ZeroR"], on_train=True, out=out), out)
    # J48 says a for x and b for y, so its matrix is 6 0 0 / 1 3 0 / 0 2 0.
    rows = sheet_rows(out, "By class")
    assert rows[1:4] == [
        ["Learner", "a", "b", "c", "Weighted mean"],
        ["weka:J48", 1, 0.75, 0, 0.75],
        ["weka:ZeroR", 1, 0, 0, 0.5],
    ]
    assert rows[7] == ["weka:J48", 0.833, 0.75, 1, 0.833]
    matrices = [row for row in sheet_rows(out, "Confusion") if len(row) == 4 and row[0] in "abc"]
    assert [row[1:] for row in matrices] == [[6, 0, 0], [1, 3, 0], [0, 2, 0], [6, 0, 0], [4, 0, 0], [2, 0, 0]]
    assert sheet_rows(out, "Class counts")[2:5] == [["a", 6, 50], ["b", 4, 33.3], ["c", 2, 16.7]]
    for words in (
        "weka:J48 1.000 0.750 0.000 0.750 0.833 0.750 1.000 0.833",
        "Majority-class baseline: 50.0000%.",
        "12 rows and 2 attributes (all nominal)",
        "WEKA's [1] J48 [2] and ZeroR, with default options.",
        "[2] Quinlan, J. R. (1993)",
        "testing on the training rows",
    ):
        assert words in text_of(page)
    assert page.read_text("utf-8").count('<table class="heat') == 2
    assert sorted(picture_texts(page, "The tree")) == ["= x", "= y", "a (7/1)", "b (5/2)", "signal"]


@pytest.mark.parametrize("keys", [{"folds": 3, "repeats": 2}, {"split": 30}, {"on_train": True}])
@pytest.mark.parametrize("class_name", [None, "number"])
def test_the_baseline_is_wekas_zero_r(keys, class_name, tmp_path):
    file = written(tmp_path / "d.arff", random_arff(3, missing=0.1, unknown=0.1, weights=True))
    if class_name:
        class_name = re.search(r"@attribute (\S+) numeric", file.read_text())[1]
    costs = {} if class_name else {"ranks": {"z": 0, "y": 1, "x": 2, "w": 5}}
    done = compare(file, ["weka:DecisionStump", "weka:ZeroR"], class_name=class_name, **keys, **costs)
    found = baseline(done)
    assert len(found) == 3
    assert found == pytest.approx({name: done["weka:ZeroR"].value(name) for name in found}, abs=1e-9)


def test_a_winner_that_is_no_better_than_the_baseline_is_pointed_out(small, tmp_path):
    page = write_report(compare(small, "weka:ZeroR", folds=2), tmp_path / "out")
    assert "baseline: 50.0000%. No learner beats it." in text_of(page)


def test_the_grid_and_the_kept_attributes_also_from_the_store(small, tmp_path):
    keys = {"learners": ["weka:J48", "weka:ZeroR"], "resampling": {"folds": 2}}
    file = study_file(tmp_path, data=small.name, selection={"methods": ["all", "info-gain"], "keep": 1}, **keys)
    out = tmp_path / "out"
    for state in ("new", "stored", "stored without them", "completed"):
        done = run_study(file, out)
        page = write_report(done, out)
        assert {result.is_reused for result in done.comparisons[0].results} == {state != "new"}
        assert (out / "tables/kept-1-small.csv").read_text() == "Attribute,info-gain\nsignal,2\n"
        manifests = {path: json.loads(path.read_text()) for path in out.glob("cells/*.json")}
        assert [manifest.get("kept") for manifest in manifests.values()].count({"signal": 2}) == 2
        for path, manifest in manifests.items() if state == "stored" else ():
            path.write_text(json.dumps({key: value for key, value in manifest.items() if key != "kept"}))
    grid = pd.read_csv(out / "tables/grid-accuracy-1-small.csv", index_col=0)
    assert grid.loc["weka:ZeroR"].to_dict() == {"all": 50, "info-gain": 50}
    for words in ("1 other was never kept", "the best 1 attribute.", "stratified 2-fold cross-validation (seed 1)"):
        assert words in text_of(page)


def test_all_five_trees_have_a_curve_and_the_users_data_is_not_called_synthetic(tmp_path):
    study = (ROOT / "scripts/studies/chaware_lanjewar.toml").read_text().replace("folds = 10", "folds = 2")
    assert cli("study", written(tmp_path / "s.toml", study), "--data", KILNS, "--out", tmp_path / "out").code == 0
    page = tmp_path / "out/report.html"
    trees = {f"weka:{name}" for name in ("J48", "NBTree", "SimpleCart", "Id3", "RandomTree")}
    assert trees <= set(picture_texts(page, "ROC curves"))
    assert "synthetic" not in text_of(page) and "students" not in text_of(page)


def test_names_stay_text_in_the_workbook(tmp_path):
    labels = ["=1+1", "007", "#N/A", "a\x07b"]
    frame = pd.DataFrame({"=A1": np.arange(16.0), "class": pd.Categorical(labels * 4, labels)})
    write_report(compare(frame, "weka:ZeroR", folds=2), tmp_path)
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "tables/all.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"=1+1", "007", "#N/A", "a b", "=A1"} <= {cell.value for cell in cells}
    assert 7 not in {cell.value for cell in cells}


def test_the_labels_of_many_learners_do_not_overprint():
    done = compare(LOANS, [f"weka:J48 -M {least}" for least in range(1, 31)], folds=2)
    ax = Figure((4.8, 3.5)).add_subplot()
    draw_trade_off(ax, done, "auc")
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert sum(1 + int(text.get_text().partition("+")[2] or 0) for text in ax.texts) == 30
    assert ax.get_legend() is None


@pytest.mark.parametrize("lines", [2, 7, 1000])
def test_a_folded_tree_accounts_for_every_leaf(lines):
    printed = STUDENTS.with_name("students-j48.txt")
    ax = Figure().add_subplot()
    drawn, _ = draw_tree(ax, read_tree(printed), max_lines=lines, max_depth=50)
    texts = [text.get_text() for text in ax.texts]
    folded = [int(found[1]) for text in texts if (found := re.search(r"… (\d+) leaves", text))]
    leaves = int(re.search(r"Number of Leaves\s*:\s*(\d+)", printed.read_text())[1])
    assert drawn <= lines and drawn - len(folded) + sum(folded) == leaves


def test_the_winners_figure_and_its_bar_are_rounded_as_its_release_does(tmp_path):
    file = written(tmp_path / "d.arff", HEADER + "k,x,a,{8003}\nk,y,b,{7997}")
    printed = run_weka("weka.classifiers.rules.ZeroR", "-t", str(file), "-T", str(file), release="3.6.14")
    assert "50.0188 %" in printed  # 50.01875 is a tie, which later releases round down
    done = compare(file, "weka:ZeroR", on_train=True, weka="3.6.14")
    text = text_of(write_report(done, tmp_path / "out"))
    assert "50.0188%" in text
    assert "50.0187" not in text
    assert [label.get_text() for label in done.plot(Figure().add_subplot(), kind="scores").texts] == ["50.0188"]


def test_a_test_set_without_classes_is_not_reported_as_a_failure(small, tmp_path):
    test = written(tmp_path / "new.arff", HEADER + "k,x,?\nk,y,?")
    text = text_of(write_report(compare(small, "weka:ZeroR", test=test), tmp_path / "out"))
    assert "There are predictions, but no scores to rank." in text
    assert "No learner finished" not in text


def test_the_method_names_a_leak_that_the_file_was_saved_with(tmp_path):
    header = HEADER.replace("small", "small-weka.filters.supervised.instance.SMOTE-C0")
    file = written(tmp_path / "d.arff", header + "\n".join(ROWS))
    text = text_of(write_report(compare(file, "weka:ZeroR", folds=2), tmp_path / "out"))
    assert "A filter that small had passed lets the test rows influence training." in text


MARKS = "name,group,mark\n" + "".join(f"pupil {n},{'ab'[n % 2]},{n}\n" for n in range(21))
TWO_WAYS = 'version = 1\nlearners = ["native:ZeroR"]\nresampling = [{ folds = 2 }, { split = 75 }]\n'


def test_the_report_gives_the_marks_of_the_grades_and_a_caveat_is_said_once(tmp_path):
    study, marks = written(tmp_path / "s.toml", TWO_WAYS), written(tmp_path / "marks.csv", MARKS)
    done = cli("study", study, "--data", marks, "--grades", 20, "--out", tmp_path / "out")
    cuts = "excellent from 18, very-good from 15, good from 12, fair from 8 and fail from 0."
    assert cuts in text_of(tmp_path / "out/report.html")
    assert done.out.count("ID column") == 1


def test_a_fault_in_data_from_the_command_line_names_a_flag(tmp_path):
    study, marks = written(tmp_path / "s.toml", TWO_WAYS), written(tmp_path / "marks.csv", MARKS + "Zoe,A,3\n")
    assert "keep both with --nominal" in cli("study", study, "--data", marks, "--out", tmp_path / "out").err
