"""Impossible figures, causes and `out` for published tables. Figures come from `compare`, WEKA or the papers."""

import json
import re
import tomllib
from functools import cache

import pytest

from wekabridge import compare, replicate
from wekabridge.errors import WekabridgeError

from support.helpers import cli, written

LOANS = "arff_samples/loans.arff"
QUICK = ("OneR", "NaiveBayes", "J48")


@cache
def figure(scheme, **protocol):
    return f"{100 * compare(LOANS, [f'weka:{scheme}'], **protocol).results[0].scores.pooled['accuracy']:.4f}"


def checked(folder, changes, **keywords):
    """The verdicts on a true table of ten folds, with some figures changed or added."""
    figures = {scheme: figure(scheme) for scheme in QUICK} | changes
    rows = [f"{scheme},{scheme},accuracy,{text},folds,10" for scheme, text in figures.items()]
    path = written(folder / "claims.csv", "\n".join(["learner,scheme,measure,claimed,mode,folds", *rows]))
    return {claim.learner: claim for claim in replicate(path, LOANS, weka="3.9.7", **keywords).claims}


def said(claim):
    return " ".join(claim.causes)


def test_without_data_only_contradictions_are_found(tmp_path):
    text = "Learner,Accuracy,Error,Kappa,MAE,RMSE\nJ48,80.0,20.0,0.55,0.41,0.31\nSMO,70.0,20.0,0.4,0.2,0.4\n"
    audit = replicate(written(tmp_path / "table.csv", text + "Id3,70.0,20.0,0.75,0.2,0.4\n"))
    impossible = {(claim.learner, claim.measure) for claim in audit.claims if claim.verdict == "impossible"}
    assert impossible == {("J48", "mae"), ("J48", "rmse"), ("SMO", "accuracy"), ("SMO", "error")}
    assert audit.counts == {"impossible": 4, "not-run": 11}


def test_counts_must_give_the_accuracy(tmp_path):
    text = "Learner,Accuracy,Correct,Incorrect\nJ48,96.00,144,6\nSMO,96.00,143,7\n"
    audit = replicate(written(tmp_path / "table.csv", text))
    assert {claim.learner for claim in audit.claims if claim.verdict == "impossible"} == {"SMO"}


@pytest.mark.parametrize(
    ("rows", "right"),
    [
        ("D,17,9,0,0.65\nF,9,20,1,0.30\nS,0,1,0,0.00\nSpecificity,0.71,0.63,0.98,\nAccuracy,0.65,,,", "0.6667"),
        ("D,22,4,0,0.85\nF,6,21,1,0.21\nS,0,1,0,0.00\nSpecificity,0.79,0.81,0.98,\nAccuracy,0.78,,,", "0.7500"),
    ],
)
def test_chaware_and_lanjewars_sensitivities(tmp_path, rows, right):
    (misprint,) = replicate(written(tmp_path / "matrix.csv", f"J48,D,F,S,sensitivity\n{rows}\n")).misprints
    assert (misprint.row, misprint.column) == (2, 4)
    assert right in misprint.reason and "predicted as D" in misprint.reason


def test_ramaswamis_ranks(corpus):
    audit = replicate(corpus.parent / "papers/ramaswami-table6.csv")
    assert [audit.table.grid[m.row][m.column - 1] for m in audit.misprints] == ["25.54592", "25.23449"]


def test_swapped_cells(tmp_path):
    claims = checked(tmp_path, {"REPTree": figure("ZeroR"), "ZeroR": figure("REPTree")})
    assert "swapped" in said(claims["REPTree"]) and "swapped" in said(claims["ZeroR"])


def test_transposed_digits_give_a_figure_that_no_count_gives(tmp_path):
    assert figure("ZeroR") == "63.0000"
    claim = checked(tmp_path, {"ZeroR": "60.3000"})["ZeroR"]
    assert claim.verdict == "impossible" and "transposed" in said(claim)


def test_a_short_figure_is_no_evidence_of_a_transposition(tmp_path):
    claim = checked(tmp_path, {"ZeroR": "36", "DecisionStump": "60", "REPTree": "50"})["ZeroR"]
    assert claim.verdict == "differs" and "transposed" not in said(claim)


@pytest.mark.parametrize(
    ("scheme", "made", "cause"),
    [
        ("IBk", {"on_train": True}, "equals what scoring on the training rows gives"),
        ("RandomTree", {"filters": ("supervised.instance.Resample",)}, "equals what resampling before the split gives"),
        (
            "RandomTree",
            {"filters": ("supervised.instance.Resample -S 2",)},
            "is within what resampling before the split",
        ),
    ],
)
def test_figures_that_are_too_good(tmp_path, scheme, made, cause):
    claim = checked(tmp_path, {scheme: figure(scheme, **made)})[scheme]
    assert claim.verdict == "differs" and cause in said(claim)


def test_a_test_set_inside_the_training_set(tmp_path):
    text = "learner,measure,claimed,mode\nRandomTree,accuracy,100.00,test\n"
    (claim,) = replicate(written(tmp_path / "claims.csv", text), LOANS, weka="3.9.7").claims
    assert "test set inside the training set" in said(claim)


def test_options_that_were_not_applied(tmp_path):
    claim = checked(tmp_path, {"IBk -K 25": figure("IBk")})["IBk -K 25"]
    assert "equals what the learner with its defaults gives" in said(claim)


def test_the_study_repeats_the_table(tmp_path):
    checked(tmp_path, {}, out=tmp_path / "out")
    (data,) = tomllib.loads((tmp_path / "out/study.toml").read_text())["data"]
    assert len(data["learners"]) == len(QUICK)
    done = cli("study", tmp_path / "out/study.toml", "--out", tmp_path / "again", "--json")
    assert done.code == 0, done
    found = {
        f"{100 * float(text):.4f}" for text in re.findall(r'"accuracy": (0\.\d+)', json.dumps(json.loads(done.out)))
    }
    assert set(map(figure, QUICK)) <= found


def test_users_text_stays_text(tmp_path):
    path = written(tmp_path / "t.csv", "Learner,Accuracy,Error\nJ48,80.0,30.0\n<b>own</b> \\input{x} $a_1,70.0,30.0\n")
    assert cli("replicate", path, "--out", tmp_path / "out").code == 1
    page, latex = ((tmp_path / "out" / name).read_text() for name in ("audit.html", "audit.tex"))
    assert "<b>own" not in page and page.count('<td class="impossible">') == 2 and str(tmp_path) not in page
    assert r"\input" not in latex and "80.0 (X" in latex and r"\$a\_1" in latex


@pytest.mark.parametrize("name", ["audit.tex", "audit.html", "study.toml"])
def test_no_input_and_no_file_of_the_user_is_replaced(tmp_path, name):
    text = "Learner,Accuracy\nJ48,80.0\nSMO,70.0\n"
    kept = written(tmp_path / name, text)
    for table in (kept, written(tmp_path / "table.csv", text)):
        with pytest.raises(WekabridgeError, match="replaced"):
            replicate(table, out=tmp_path)
    assert kept.read_text() == text


@pytest.mark.parametrize(
    ("table", "learner", "printed", "cause"),
    [
        ("iris-rules-four-modes.md", "OneR", "96.0784", "No count of these 150 rows .* swapped"),
        ("iris-decimal-commas.md", "AdaBoostM1", "95.33", "with its defaults"),
    ],
)
def test_slips_in_real_tables(corpus, table, learner, printed, cause):
    audit = replicate(corpus / "tables" / table, corpus / "datasets/weka/iris.arff")
    (claim,) = [c for c in audit.claims if c.learner.startswith(learner) and c.entry.claim.text == printed]
    assert re.search(cause, said(claim))


@pytest.mark.parametrize(("condition", "is_suggested"), [("after selection", False), ("resampled", True)])
def test_no_leak_is_suggested_where_the_table_names_another_preparation(tmp_path, condition, is_suggested):
    made = figure("RandomTree", filters=("supervised.instance.Resample -S 2",))
    text = f"learner,measure,claimed,mode,folds,condition\nRandomTree,accuracy,{made},folds,10,{condition}\n"
    (claim,) = replicate(written(tmp_path / "claims.csv", text), LOANS, weka="3.9.7", seed=1).claims
    assert claim.verdict == "differs" and ("is within what" in said(claim)) == is_suggested
