from dataclasses import replace

import numpy as np
import pytest

from wekabridge import compare, extract_rules, read_arff, write_arff
from wekabridge.algorithms.equivalents import encoding
from wekabridge.algorithms.registry import algorithms

from support.helpers import KILNS, random_arff, written

WEAK_OR_CHOOSY = ("ZeroR", "DecisionStump", "AdaBoostM1", "NaiveBayesMultinomial")


def names_for(task):
    return [algorithm.name for algorithm in algorithms() if algorithm.equivalent and task in algorithm.tasks]


@pytest.mark.parametrize("name", [name for name in names_for("classification") if name not in WEAK_OR_CHOOSY])
def test_an_equivalent_learns_from_awkward_data(name, tmp_path):
    text = random_arff(3, rows=240, nominal=5, missing=0.1, unknown=0.05, weights=True)
    scores = compare(written(tmp_path / "d.arff", text), [f"sklearn:{name}", "weka:ZeroR"], folds=3).scores
    assert scores["error"].isna().all()
    assert scores["accuracy"].iloc[0] > scores["accuracy"].iloc[1] + 0.1


def test_pruned_equivalents_agree_with_weka_on_vote(corpus):
    learners = [f"{family}:{tree}" for family in ("weka", "sklearn") for tree in ("J48", "SimpleCart")]
    assert (compare(corpus / "datasets/weka/vote.arff", learners).agreement["agreement"] > 0.95).all()


def test_the_bayes_equivalents_give_wekas_probabilities_on_labels():
    results = compare(
        KILNS, [f"{family}:{name}" for name in ("NaiveBayes", "BayesNet") for family in ("weka", "sklearn")]
    ).results
    for weka, ours in (results[:2], results[2:]):
        assert ours.predictions.probabilities == pytest.approx(weka.predictions.probabilities)


def test_sparse_rows_give_the_results_and_the_names_of_dense_ones(tmp_path, monkeypatch):
    dense = read_arff(written(tmp_path / "d.arff", random_arff(2, missing=0.1)))
    write_arff(replace(dense, sparse_rows=np.ones(len(dense), bool)), tmp_path / "sparse.arff")
    sparse = read_arff(tmp_path / "sparse.arff")
    assert len({str(extract_rules(data, "sklearn:J48").rules) for data in (dense, sparse)}) == 1
    monkeypatch.setattr(encoding, "MAX_DENSE_CELLS", 0)
    names = {
        c["attribute"] for rule in extract_rules(sparse, "sklearn:J48").rules.to_records() for c in rule["conditions"]
    }
    assert {name.split()[0].partition("=")[0] for name in names} <= set(dense.X) and any("=v" in name for name in names)
