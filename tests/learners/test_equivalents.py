import pytest
from helpers import KILNS, random_arff, written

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


def test_the_bayes_equivalents_give_wekas_probabilities_on_labels():
    results = compare(
        KILNS, [f"{family}:{name}" for name in ("NaiveBayes", "BayesNet") for family in ("weka", "sklearn")]
    ).results
    for weka, ours in (results[:2], results[2:]):
        assert ours.predictions.probabilities == pytest.approx(weka.predictions.probabilities)
