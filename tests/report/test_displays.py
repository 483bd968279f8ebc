"""Every result shows itself as its command does: as a repr, as HTML, as a plot and as a page."""

import csv
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import wekabridge as wb
from wekabridge import WekabridgeError
from wekabridge.report.displays import DISPLAYS, display_of, plots_of

from support.helpers import ROOT, python

SAMPLES = ROOT / "arff_samples"
LOANS = SAMPLES / "loans.arff"
ODD = "<b>$\\nosuch$</b>"
"""Markup to a browser, and a broken formula to Matplotlib."""


@pytest.fixture(scope="module")
def data():
    """Synthetic. The mark alone decides the class."""
    marks = np.arange(40.0)
    frame = {f"mark {ODD}": marks, "home": ["rent", "own"] * 20, "result": np.where(marks < 15, ODD, "pass")}
    return wb.Dataset.from_frame(pd.DataFrame(frame), relation=ODD)


@pytest.fixture(scope="module")
def results(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    comparison = wb.compare(data, ["weka:J48", "weka:ZeroR"], folds=2)
    rules, model = wb.extract_rules(data, "weka:J48"), wb.train(data, "weka:J48")
    saved = wb.read_output(SAMPLES / "students-j48.txt")
    audit = wb.replicate(SAMPLES / "students-j48.txt", SAMPLES / "students.arff")
    (folder / "table.csv").write_text("Classifier,Accuracy\nJ48,77.8333\n")
    table = wb.replicate(folder / "table.csv", LOANS, seed=1, folds=10)
    return {
        "Dataset": data,
        "Comparison": comparison,
        "Result": comparison["weka:J48"],
        "Study": wb.run_study({"data": data, "learners": ["weka:J48", "weka:ZeroR"], "resampling": {"folds": 2}}),
        "Audit": audit,
        "Replication": audit[0],
        "Audit of a table": table,
        "Replication of a table": table[0],
        "JudgedClaim of an output": audit.claims[0],
        "JudgedClaim": table.claims[0],
        "SavedResults": saved,
        "SavedResult": saved[0],
        "Crosscheck": wb.crosscheck(data, "weka:J48", "weka:ZeroR", folds=2),
        "Port": wb.port(data, "weka:ZeroR", folds=2),
        "Extraction": rules,
        "RuleSet": rules.rules,
        "Rule": rules.rules[0],
        "Model": model,
        "PredictedTable": wb.predict(model, data),
        "Export": wb.export_model(model, folder / "model.py"),
    }


SAYS = {
    "Dataset": f"Rows by class: {ODD} 15, pass 25.",
    "Comparison": "weka:ZeroR",
    "Result": "True \\ predicted",
    "Study": "weka:J48 is best",
    "Audit": "Replicated on WEKA",
    "Replication": "Replicated on WEKA",
    "Audit of a table": "77.8333",
    "Replication of a table": "claimed 77.8333, found 77.8333",
    "JudgedClaim of an output": "Correctly Classified Instances: replicated",
    "JudgedClaim": "claimed 77.8333, found 77.8333",
    "SavedResults": "Every printed figure that the matrix determines agrees with it.",
    "SavedResult": "very-good",
    "Crosscheck": ".disagreements lists all",
    "Port": "The module in .source defines model.",
    "Extraction": f"1. IF mark {ODD} <= 14 THEN {ODD} (covers 15, confidence 100.0%)",
    "RuleSet": "2 rules of J48",
    "Rule": f"IF mark {ODD} <= 14 THEN {ODD}",
    "Model": f"mark {ODD} > 14: pass (25.0)",
    "PredictedTable": "Name a file with `out`",
    "Export": "give `data`",
}


@pytest.mark.parametrize("name", dict.fromkeys([*DISPLAYS, *SAYS]))
def test_a_result_shows_itself_in_every_way(name, results, tmp_path, capsys):
    result = results[name]
    assert display_of(result) is DISPLAYS[name.split()[0]]
    assert SAYS[name] in repr(result)
    page = wb.write_report(result, tmp_path).read_text(encoding="utf-8")
    for html in (result._repr_html_(), page):
        assert "<b>$" not in html and "cannot be shown" not in html
    assert (ODD in repr(result)) <= ("&lt;b&gt;" in result._repr_html_())
    assert capsys.readouterr().out == ""
    if plots_of(result):
        ax = Figure().add_subplot()
        assert result.plot(ax) is ax and (ax.has_data() or ax.texts)
        ax.figure.savefig(tmp_path / "plot.png", dpi=20)


@pytest.mark.parametrize("name", ["Audit", "Replication", "Audit of a table"])
def test_a_page_of_verdicts_is_signed_and_names_no_folder(name, results, tmp_path):
    page = wb.write_report(results[name], tmp_path).read_text(encoding="utf-8")
    assert "Made by wekabridge " in page and str(SAMPLES) not in page


def test_a_repr_is_what_the_command_prints():
    printed = python("-m", "wekabridge", "read", SAMPLES / "students-j48.txt", COLUMNS="100").out
    assert repr(wb.read_output(SAMPLES / "students-j48.txt")).split() == printed.split()


def test_a_condition_names_its_attribute_and_labels():
    rules = wb.train(pd.DataFrame({"home": ["rent", "own"] * 5, "late": ["y", "n"] * 5}), "weka:J48").to_rules()
    assert [repr(rule.conditions) for rule in rules] == ["(home = rent,)", "(home = own,)"]


def test_a_long_result_is_cut_but_prints_in_full():
    rows = pd.DataFrame({"key": [f"k{n}" for n in range(300)], "class": ["a", "b"] * 150})
    tree = wb.train(rows, "weka:Id3").without_java()
    assert len(repr(tree).splitlines()) < 100 and repr(tree).endswith("more lines")
    assert "k299" in str(tree) and "k299" in str(tree.to_rules()) and "k299" not in tree.to_rules()._repr_html_()


def test_data_with_a_numeric_class_shows_its_range(data):
    numeric = data.with_class(f"mark {ODD}")
    assert "0 to 39" in repr(numeric)
    assert sum(bar.get_height() for bar in numeric.plot(Figure().add_subplot()).patches) == 40


def test_a_repr_does_not_raise(data):
    assert repr(replace(data, class_name="gone")).startswith("<Dataset that cannot be shown: KeyError")


def test_showing_a_model_starts_no_java_and_loads_no_plots(results, tmp_path):
    results["Model"].save(tmp_path / "tree.model")
    program = (
        "import sys, wekabridge; from wekabridge.jvm import runtime; runtime.call = runtime.each = None\n"
        "text = repr(wekabridge.load_model('tree.model'))\n"
        "print('J48 pruned tree' in text, {'matplotlib', 'sklearn', 'numba'} & set(sys.modules))"
    )
    assert python("-c", program, cwd=tmp_path).out == "True set()\n"


def test_bars_have_the_lengths_of_the_figures(results):
    def lengths(result, **options):
        return [bar.get_width() for bar in result.plot(Figure().add_subplot(), **options).patches]

    assert lengths(results["Dataset"]) == [15, 25]
    assert lengths(results["RuleSet"]) == [25, 15]
    assert lengths(results["Model"], kind="importances") == [1, 0]
    assert lengths(results["Comparison"])[1] == 62.5  # ZeroR gets the 25 of 40 that pass


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "The kinds are .*roc"),
        ({"kind": "predicted"}, "for regression"),
        ({"kind": "confusion", "learner": "J48"}, "Name one of .*weka:J48"),
        ({"kind": "scores", "colour": "red"}, "It takes .*measure"),
    ],
)
def test_a_plot_that_cannot_be_made_says_why(results, options, message):
    with pytest.raises(WekabridgeError, match=message):
        results["Comparison"].plot(Figure().add_subplot(), **options)


def test_a_report_of_something_else_says_what_it_takes(results, tmp_path):
    with pytest.raises(WekabridgeError, match=r"not a DataFrame\. Give it what compare"):
        wb.write_report(results["Comparison"].scores, tmp_path)


def test_a_page_replaces_only_its_own_files(results, tmp_path):
    (tmp_path / "disagreements.csv").write_text("mine")
    with pytest.raises(WekabridgeError, match="would be replaced"):
        wb.write_report(results["Crosscheck"], tmp_path)
    assert (tmp_path / "disagreements.csv").read_text() == "mine"
    assert wb.write_report(results["RuleSet"], tmp_path) == wb.write_report(results["RuleSet"], tmp_path)


def test_crosscheck_writes_a_page_and_all_rows_that_differ(tmp_path):
    words = ["crosscheck", LOANS, "weka:OneR", "weka:ZeroR", "--folds", "2", "--json", "--out", tmp_path]
    done = python("-m", "wekabridge", *words)
    document = json.loads(done.out)
    assert done.code == 1 and "Failed." in (tmp_path / "crosscheck.html").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "crosscheck.json").read_bytes()) == document
    rows = csv.DictReader((tmp_path / "disagreements.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [int(row["row"]) for row in rows] == [row["row"] for row in document["disagreements"]] != []
