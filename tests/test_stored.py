"""What each released version of a format stored must still open. The files in stored/ are never made again."""

import json
import shutil

import numpy as np
import pytest

from wekabridge import compare, load_model, read_arff, read_data, read_tree, replicate, run_study
from wekabridge.experiment.store import Store
from wekabridge.experiment.study_file import read_study
from wekabridge.legacy.published.reader import read_table
from wekabridge.replication.folders import records

from support.datasets import described
from support.helpers import ROOT

STORED = ROOT / "tests/stored"
V1 = STORED / "v1"


@pytest.mark.parametrize("name", ["data.parquet", "data.xlsx"])
def test_a_table_with_its_header(name):
    assert described(read_data(V1 / name)) == described(read_arff(V1 / "data.arff"))


def test_a_sparse_table_whose_rows_list_their_cells():
    folder = ROOT / "tests/stored/sparse-v2"
    stored, source = read_data(folder / "data.parquet"), read_arff(folder / "data.arff.gz")
    assert described(stored) == described(source) and stored.sparse_rows.tolist() == source.sparse_rows.tolist()


def test_a_tree():
    data = read_arff(V1 / "data.arff")
    assert read_tree(V1 / "tree.json").predict(data.X.dropna()).tolist() == ["small"] * 2 + ["large"] * 3


def test_a_study_takes_its_stored_results(tmp_path):
    out = shutil.copytree(V1 / "results", tmp_path / "results")
    stored = {path.name: path.read_bytes() for path in (out / "cells").iterdir()}
    (result,) = run_study(V1 / "study.toml", out).comparisons[0].results
    assert {path.name: path.read_bytes() for path in (out / "cells").iterdir()} == stored
    (fresh,) = compare(V1 / "data.arff", "weka:J48 -M 1", folds=2).results
    assert result.predictions.probabilities.tolist() == fresh.predictions.probabilities.tolist()


def test_a_stored_cell_names_the_attributes_that_were_kept(tmp_path):
    folder = ROOT / "tests/stored/kept-v1"
    out = shutil.copytree(folder / "results", tmp_path / "results")
    (result,) = run_study(folder / "study.toml", out).comparisons[0].results
    assert result.is_reused and result.kept == {"signal": 2}


MODELS = ROOT / "tests/stored/model-v1"
ANSWERS = {
    f"{folder}/{name}": answers
    for folder in ("model-v1", "model-v2")
    for name, answers in json.loads((STORED / folder / "answers.json").read_text()).items()
}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_gives_the_answers_that_weka_gave(name):
    model = load_model(path := STORED / f"{name}.json")
    found = model.distributions(model.encode(read_arff(path.with_name("data.arff"))))
    np.testing.assert_allclose(found, ANSWERS[name], rtol=0, atol=1e-9)


def test_a_model_that_takes_numbers_for_codes():
    model = load_model(MODELS / "codes/model.json")
    found = model.distributions(model.encode(read_arff(MODELS / "codes/data.arff")))
    np.testing.assert_allclose(found[:, 0], [12 / 17] * 2 + [8 / 23] * 3 + [1 / 2], rtol=0, atol=1e-9)


def copied(name, tmp_path):
    return shutil.copytree(STORED / name, tmp_path / name)


def correct_rows(study, tmp_path):
    return run_study(study, tmp_path / "out").scores["correct"].tolist()


def test_a_regression_is_taken_from_its_stored_cell(tmp_path):
    folder = copied("regression-v1", tmp_path)
    (result,) = run_study(folder / "study.toml", folder / "results").comparisons[0].results
    printed_by_weka = {"correlation": 0.5494, "mae": 0.9686, "rmse": 1.3243, "rae": 66.0403, "rrse": 71.4548}
    found = {name: result.value(name) for name in printed_by_weka}
    assert result.is_reused and found == pytest.approx(printed_by_weka, abs=5e-5)


@pytest.mark.parametrize(("release", "is_reused"), [("0.3.0", True), ("99", False)])
def test_an_audit_is_resumed_by_its_own_release_and_judged_again_by_another(tmp_path, monkeypatch, release, is_reused):
    monkeypatch.setattr(records, "library_versions", lambda: {"wekabridge": release})
    folder = copied("audit-v1", tmp_path)
    audit = replicate(folder / "project", out=folder / "results")
    assert [(done.file.stem, done.verdict, done.is_reused) for done in audit] == [
        (name, "differs" if name == "changed" else "replicated", is_reused)
        for name in ("changed", "clusters", "split", "tree")
    ]
    assert {done.data for done in audit} == {folder / "project/data.arff"}
    changed, tree = audit[0], audit[-1]
    assert [(item.saved, item.rerun) for item in changed.differences] == [("0.1234", "0.4472")]
    assert (changed.spread.saved, tree.seed, tree.repeat["data"]) == (0.8, 2, tree.data)


@pytest.mark.parametrize(
    ("study", "printed_by_weka"),
    [
        ("audit-v1/results/study.toml", [7, 21]),
        ("claims-v1/results/study.toml", [20, 23]),
        ("study-v1/buffer.toml", [7]),
        ("study-v1/script.toml", [22, 7]),
    ],
)
def test_a_study_that_a_command_wrote(tmp_path, study, printed_by_weka):
    assert correct_rows(STORED / study, tmp_path) == printed_by_weka


def test_a_study_with_jars_and_a_data_sets_own_keys():
    study = read_study(STORED / "study-v1/own-keys.toml")
    own = {"class": "mark", "task": "classification", "weka": "3.8.6", "learners": ["weka:OneR"]}
    resampling = [{"folds": 2}, {"on_train": True}]
    assert study.sources == [{"path": STORED / "study-v1/data.arff", **own, "resampling": resampling}]
    assert study.top["jars"] == ["myPackage"]


def test_a_claims_file(tmp_path):
    folder = copied("claims-v1", tmp_path)
    table = read_table(folder / "claims.csv")
    assert not table.not_understood and {entry.claim.origin.folds for entry in table.entries} == {10}
    audit = replicate(folder / "claims.csv", folder / "data.arff", out=folder / "results")
    assert [claim.verdict for claim in audit.claims] == ["replicated"] * 6


def test_a_stored_cell_names_the_attributes_that_its_selection_kept(tmp_path, monkeypatch):
    monkeypatch.delattr(Store, "add_kept")  # which would find them again
    folder = copied("selection-v1", tmp_path)
    (result,) = run_study(folder / "study.toml", folder / "results").comparisons[0].results
    assert (result.is_reused, result.value("correct"), result.kept) == (True, 24, {"size": 3, "colour": 3})
