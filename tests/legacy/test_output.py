import html
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wekabridge import DataError, compare, read_output

from support.explorer import explorer_buffer
from support.helpers import BUFFER, KILNS, LOANS, RANKS, STUDENTS, cli, python, random_arff, written
from support.weka_command import run_weka

COST = [[0, 1], [5, 0]]
J48 = "weka.classifiers.trees.J48"
OUTPUT = "weka.classifiers.evaluation.output.prediction."
releases = pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])


def assert_scores(result, data, learner, names, tolerance=0.00051, **options):
    fresh = compare(data, learner, **options).results[0].scores.pooled
    assert {n: result.scores.pooled[n] for n in names} == pytest.approx({n: fresh[n] for n in names}, abs=tolerance)
    assert (result.inconsistencies, result.partial) == ([], False)


@releases
def test_several_whole_runs_with_costs_and_listings_in_utf16(release, tmp_path):
    trees = ("NBTree", "SimpleCart")
    text = "".join(explorer_buffer(tree, LOANS, release=release, cost=COST, predictions=True) for tree in trees)
    results = read_output(written(tmp_path / "runs.txt", text.replace("\n", "\r\n").encode("utf-16")))
    names = ("correct", "kappa", "mae", "auc", "specificity", "mcm", "total_cost", "average_cost")
    for tree, result in zip(trees, results, strict=True):
        assert result.scheme.startswith(f"weka.classifiers.trees.{tree}")
        assert_scores(result, LOANS, f"weka:{tree}", names, cost=COST, weka=release)


@releases
def test_weights_and_unknown_classes(release, tmp_path):
    data = written(tmp_path / "d.arff", random_arff(2, weights=True, unknown=0.1))
    (result,) = read_output(written(tmp_path / "out.txt", explorer_buffer("J48", data, release=release)))
    assert_scores(result, data, "weka:J48", ("total", "correct", "accuracy", "kappa", "weka_auc"), weka=release)
    assert math.isnan(result.scores.pooled["auc"])


@pytest.mark.parametrize(
    ("release", "options", "has_probabilities"),
    [
        ("3.6.14", ["-p", "1,2", "-distribution"], True),
        ("3.6.14", ["-p", "0"], False),
        ("3.9.7", ["-p", "1,2", "-distribution"], True),
        ("3.9.7", ["-p", "0"], False),
        ("3.9.7", ["-classifications", OUTPUT + "CSV -distribution"], True),
        ("3.9.7", ["-classifications", OUTPUT + "CSV -distribution -p 1 -use-tab"], True),
    ],
)
def test_listings_alone_and_in_compare(release, options, has_probabilities, tmp_path):
    path = written(tmp_path / "p.txt", run_weka(J48, "-t", STUDENTS, *options, release=release))
    (result,) = read_output(path)
    assert_scores(result, STUDENTS, "weka:J48", ["correct", "kappa"] + ["mae", "auc"] * has_probabilities, 0.002)
    assert math.isnan(result.scores.pooled["auc"]) != has_probabilities
    fresh, listed = cli("compare", STUDENTS, "-m", "weka:J48", "-m", path, "--json").json["results"]
    assert listed["confusion"] == fresh["confusion"]
    cli("compare", STUDENTS, "-m", path, "--folds", 5).refused("p.txt, line", "true class")


@pytest.mark.parametrize(
    "respelled",
    [
        lambda line: line.replace(",", "\t"),
        lambda line: line.replace(",", ", "),
        lambda line: line.replace(",", ";").replace(".", ","),
        lambda line: '"' + line.replace(",", '","') + '"',
        lambda line: line + ",",
        lambda line: line + ",seen" * line.startswith("3,"),
        lambda line: re.sub("distribution,(?=,|$)", "distribution,Unnamed: 5", line),
    ],
)
@pytest.mark.parametrize("attributes", ["", " -p 1"])
def test_a_listing_that_a_spreadsheet_saved_again(respelled, attributes, tmp_path):
    text = run_weka(J48, "-t", KILNS, "-classifications", f"{OUTPUT}CSV -distribution{attributes}")
    lines = [respelled(line) for line in text.splitlines() if "," in line]
    (result,) = read_output(written(tmp_path / "p.csv", "\n".join(lines)))
    assert_scores(result, KILNS, "weka:J48", ["correct", "mae", "auc"], 0.002)


def test_a_note_inside_a_listing_does_not_end_it_in_silence(tmp_path):
    lines = run_weka(J48, "-t", KILNS, "-classifications", f"{OUTPUT}CSV").split("\n")
    lines.insert(20, "Fold 2,,,,")
    cli("read", written(tmp_path / "p.csv", "\n".join(lines))).refused("p.csv, line 21", "interrupts")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Key_Dataset,Key_Run,Key_Scheme,Key_Total_instances\nd,1,J48,40\nd,1,J48,80\n", ["learning curve"]),
        (",a,b\na,50,\nb,5,35\n", ["line 2", "every cell"]),
        (b"PK\x03\x04\xff", ["workbook", "CSV"]),
    ],
)
def test_what_cannot_be_read_is_named(content, words, tmp_path):
    cli("read", written(tmp_path / "out", content)).refused(*words)


def test_a_buffer_from_the_source_of_a_web_page(tmp_path):
    path = written(tmp_path / "page.txt", html.escape(BUFFER.read_text()))
    assert cli("read", path).out == cli("read", BUFFER).out
    assert cli("rules", "--model", path).out == cli("rules", "--model", BUFFER).out != ""


def test_unclassified_rows_in_a_listing(tmp_path):
    text = run_weka("weka.classifiers.trees.Id3", "-t", KILNS, "-p", 0)
    (result,) = read_output(written(tmp_path / "p.txt", text))
    assert result.scores.pooled["unclassified"] > 0
    assert_scores(result, KILNS, "weka:Id3", ["correct", "unclassified", "mae", "auc"])


def test_a_summary_inside_a_model_is_not_a_run(tmp_path):
    text = explorer_buffer("RandomForest -I 10 -O -output-out-of-bag-complexity-statistics", LOANS)
    assert text.count("Total Number of Instances") == 2
    (result,) = read_output(written(tmp_path / "out.txt", text))
    assert_scores(result, LOANS, "weka:RandomForest -I 10", ["correct", "mae"])


def test_saved_predictions_by_hand(tmp_path):
    header = (
        "@relation r_predicted\n@attribute 'prediction margin' real\n@attribute 'predicted c' {a,b}\n@attribute c {a,b}"
    )
    (result,) = read_output(written(tmp_path / "p", f"{header}\n@data\n0.8,a,a\n-0.2,b,a\n0.5,b,b\n-0.4,a,b\n"))
    assert result.scores.pooled["mae"] == pytest.approx((0.1 + 0.6 + 0.25 + 0.7) / 4)
    assert result.scores.pooled["auc"] == 0.75


@pytest.mark.parametrize(
    "text",
    [
        ",D,F,S\nD,22,4,0\nF,6,21,1\nS,0,1,0\n",
        ",,,,\n,,D,F,S\n,D,22,4,0\n,F,6,21,1\n,S,0,1,0\n",
        "```\n| | D | F | S |\n|---|--:|--:|--:|\n| D | 22 | 4 | 0 |\n| F | 6 | 21 | 1 |\n| S | 0 | 1 | 0 |\n```\n",
        "Table 2: J48\n\nactual;D;F;S;Total\nS;0;1;0;1\nD;22;4;0;26\nF;6;21;1;28\nTotal;28;26;1;55\n",
    ],
)
def test_a_matrix_typed_from_a_paper(text, tmp_path):
    (run,) = cli("read", written(tmp_path / "m.csv", text), "--ranks", "D=0,F=1,S=3", "--json").json["runs"]
    assert (run["total"], run["correct"], run["auc"]) == (55, 43, None)
    assert run["mcm"] == pytest.approx(4 * 22.5 / 26 + (6 * 25 + 45) / 28 + 50)


@pytest.mark.parametrize(("separator", "count"), [(";", "1.200"), (";", "1,200"), ("\t", "1.200"), (",", '"1,200"')])
def test_a_typed_count_that_may_have_a_thousands_mark(separator, count, tmp_path):
    text = "x,a,b\na,{},30\nb,45,{}\n".replace(",", separator)
    cli("read", written(tmp_path / "m.csv", text.format(count, 700))).refused("m.csv, line 2", "thousands mark")
    settled = text.format(count, count.replace("200", f"000{count.strip(chr(34))[1]}000"))
    assert read_output(written(tmp_path / "m.csv", settled))[0].scores.pooled["correct"] == 1_001_200


def test_the_audit_finds_a_mistyped_figure(tmp_path):
    text = re.sub(r"(Kappa statistic +0\.\d)\d", r"\g<1>00", BUFFER.read_text())
    (found,) = read_output(written(tmp_path / "out.txt", text))[0].inconsistencies
    assert "Kappa statistic" in found


def test_a_binary_experiment_is_named(tmp_path):
    cli("read", written(tmp_path / "e.exp", b"\xac\xed\x00\x05sr\x00\x1aweka.experiment.Experiment")).refused(".exp")


def test_reading_needs_neither_java_nor_pandas():
    code = f"import sys, wekabridge; wekabridge.read_output(sys.argv[1], ranks='{RANKS}'); print(*sys.modules)"
    modules = python("-c", code, BUFFER).out.split()
    assert "wekabridge.legacy.output.buffer" in modules
    assert not {"pandas", "wekabridge.jvm"} & set(modules)


@given(st.data())
def test_a_damaged_buffer_is_read_or_refused(tmp_path, data):
    lines = BUFFER.read_text().splitlines()
    for _ in range(4):
        target, source = (data.draw(st.integers(-40, 14)) for _ in range(2))
        lines[target] = lines[source][: data.draw(st.integers(0, 90))] + data.draw(st.text("0123 ,.?|=\n", max_size=3))
    done = cli("read", written(tmp_path / "out.txt", "\n".join(lines)))
    assert done.code == 0 or done.err.startswith("Error: ")


def test_a_data_file_is_no_output():
    with pytest.raises(DataError, match="data set"):
        read_output(LOANS)


def test_a_terminals_colour_codes_are_no_part_of_the_output(tmp_path):
    coloured = "".join(f"\x1b[32m{line}\x1b[0m\n" for line in BUFFER.read_text().splitlines())
    (found,), (plain,) = read_output(written(tmp_path / "log.txt", coloured)), read_output(BUFFER)
    assert (found.claims, found.scheme, found.inconsistencies) == (plain.claims, plain.scheme, [])


@pytest.mark.parametrize(
    "text",
    [
        ",AML,b\nAML,7,3\nb,1,9\nTotal,8,12\n",
        ",AML,b,Sum\nAML,7,3,10\nb,1,9,10\n",
        "AML,b,All\nAML,7,3,10\nb,1,9,10\nAll,8,12,20\n",
    ],
)
def test_a_typed_matrix_with_totals_on_either_side(text, tmp_path):
    (run,) = cli("read", written(tmp_path / "m.csv", text), "--json").json["runs"]
    assert (run["total"], run["correct"]) == (20, 16)
    cli("read", written(tmp_path / "m.csv", text.replace("7", "6"))).refused("totals are not the sums")


def test_the_second_of_two_classes_is_no_total(tmp_path):
    (result,) = read_output(written(tmp_path / "m.csv", ",AML,ALL\nAML,7,3\nALL,1,9\n"))
    assert (result.labels, result.scores.pooled["correct"]) == (("AML", "ALL"), 16)


def test_a_last_class_named_all_is_no_total(tmp_path):
    (run,) = read_output(written(tmp_path / "matrix.csv", ",AML,MLL,ALL\nAML,5,1,0\nMLL,1,6,1\nALL,0,2,9\n"))
    assert (tuple(run.labels), run.scores.pooled["correct"]) == (("AML", "MLL", "ALL"), 20)
