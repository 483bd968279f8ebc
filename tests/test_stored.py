"""What each released version of a format stored must still open. The files in stored/ are never made again."""

import json
import shutil

import numpy as np
import pytest
from datasets import described
from helpers import ROOT

from wekabridge import compare, load_model, read_arff, read_data, read_tree, run_study

V1 = ROOT / "tests/stored/v1"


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


MODELS = ROOT / "tests/stored/model-v1"
ANSWERS = json.loads((MODELS / "answers.json").read_text())


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_gives_the_answers_that_weka_gave(name):
    model = load_model(MODELS / f"{name}.json")
    found = model.distributions(model.encode(read_arff(MODELS / "data.arff")))
    np.testing.assert_allclose(found, ANSWERS[name], rtol=0, atol=1e-9)
