import pytest
from helpers import random_arff, written

from wekabridge import compare
from wekabridge.learners.equivalents import EQUIVALENTS


@pytest.mark.parametrize("name", EQUIVALENTS)
def test_an_equivalent_learns_from_awkward_data(name, tmp_path):
    text = random_arff(3, rows=240, nominal=5, missing=0.1, unknown=0.05, weights=True)
    scores = compare(written(tmp_path / "d.arff", text), [f"sklearn:{name}", "weka:ZeroR"], folds=3).scores
    assert scores["error"].isna().all()
    assert scores["accuracy"].iloc[0] > scores["accuracy"].iloc[1] + 0.1


def test_pruned_equivalents_agree_with_weka_on_vote(corpus):
    learners = [f"{family}:{tree}" for family in ("weka", "sklearn") for tree in ("J48", "SimpleCart")]
    assert (compare(corpus / "datasets/weka/vote.arff", learners).agreement["agreement"] > 0.95).all()
