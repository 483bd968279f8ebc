"""No figure of a real run is called impossible, and hand-made contradictions are."""

import math

import numpy as np
import pytest

from wekabridge.evaluation.attainable import Span, denominators_of_folds, denominators_of_split, is_attainable
from wekabridge.evaluation.claims import Claim
from wekabridge.evaluation.confusion import Confusion, accuracy, class_rates, kappa, weighted_average
from wekabridge.evaluation.consistency import Circumstances, contradictions, misranked
from wekabridge.replication.tables.typos import transpositions
from wekabridge.utils.rounding import fixed

RATES = ("sensitivity", "specificity", "precision", "f_measure")


def span(text, scale=1):
    return Span.of(Claim.as_shown("figure", text), scale)


def printed(value, random):
    """Rounded, rounded twice or cut off."""
    decimals = int(random.integers(2, 7))
    cut = math.trunc(value * 10**decimals) / 10**decimals
    return span(fixed(random.choice([value, float(fixed(value, decimals + 1)), cut]), decimals))


def measures(confusion, label):
    rates = class_rates(confusion)
    figures = {n: weighted_average(rates[n], confusion) if label is None else rates[n][label] for n in RATES}
    return figures | {"accuracy": accuracy(confusion), "error": 1 - accuracy(confusion), "kappa": kappa(confusion)}


def test_no_real_run_contradicts_itself():
    random = np.random.default_rng(1)
    for _ in range(400):
        size, folds, label = int(random.integers(2, 5)), random.choice([1, 5]), random.choice([None, 0])
        sizes, shares = random.integers(3, 30, size), random.dirichlet(np.ones(size), size)
        matrices = [random.multinomial(sizes, shares).astype(float) for _ in range(folds)]
        each = [measures(Confusion(tuple("abcd"[:size]), counts), label) for counts in matrices]
        defined = {name: [one[name] for one in each if not np.isnan(one[name])] for name in each[0]}
        figures = {name: printed(np.mean(values), random) for name, values in defined.items() if values}
        known = Circumstances(folds == 1, False, size, label is not None, label is None)
        assert not contradictions(figures, known), matrices


def test_every_mean_of_folds_is_attainable():
    random = np.random.default_rng(2)
    for _ in range(300):
        rows, folds = int(random.integers(30, 900)), int(random.integers(2, 21))
        sizes = np.array([len(part) for part in np.array_split(np.arange(rows), folds)] * random.choice([1, 10]))
        right = random.binomial(sizes, 0.8)
        for share in ((right / sizes).mean(), right.sum() / sizes.sum()):
            assert is_attainable(printed(share, random), denominators_of_folds(rows, folds))


def test_49_of_51_is_a_split_of_150_rows_and_no_cross_validation():
    assert is_attainable(span("96.0784", 100), denominators_of_split([50, 50, 50], 66))
    assert not is_attainable(span("96.0784", 100), denominators_of_folds(150, 20))


@pytest.mark.parametrize(
    ("figures", "known", "blamed"),
    [
        ({"accuracy": "0.90", "error": "0.20"}, {}, {"accuracy", "error"}),
        ({"accuracy": "0.70", "error": "0.20"}, {}, set()),
        ({"accuracy": "0.70", "error": "0.20"}, {"may_abstain": False}, {"accuracy", "error"}),
        ({"accuracy": "0.70", "kappa": "0.80"}, {"may_abstain": False}, {"accuracy", "kappa"}),
        ({"kappa": "1.20", "accuracy": "0.70"}, {"may_abstain": False}, {"kappa"}),
        ({"mae": "0.40", "rmse": "0.30"}, {}, {"mae", "rmse"}),
        ({"mae": "0.04", "rmse": "0.30"}, {}, set()),
        ({"mae": "0.04", "rmse": "0.30"}, {"class_count": 2}, {"mae", "rmse"}),
        ({"f_measure": "0.85", "precision": "0.80", "sensitivity": "0.80"}, {}, {*RATES} - {"specificity"}),
        ({"f_measure": "0.70", "precision": "0.80", "sensitivity": "0.80"}, {}, set()),
        ({"accuracy": "0.70", "sensitivity": "0.80"}, {"may_abstain": False}, set()),
        (
            {"accuracy": "0.70", "sensitivity": "0.80"},
            {"may_abstain": False, "is_weighted_average": True},
            {"accuracy", "sensitivity"},
        ),
        ({"accuracy": "0.95", "sensitivity": "0.80", "specificity": "0.60"}, {"may_abstain": False}, set()),
        (
            {"accuracy": "0.95", "sensitivity": "0.80", "specificity": "0.60"},
            {"may_abstain": False, "class_count": 2},
            {"accuracy", "sensitivity", "specificity"},
        ),
    ],
)
def test_contradictions(figures, known, blamed):
    found = contradictions({name: span(text) for name, text in figures.items()}, Circumstances(**known))
    assert {name for fault in found for name in fault.measures} == blamed


def test_ranks():
    assert not misranked([9, 7, 7, 3], [1, 2, 3, 4])
    assert not misranked([1.0, 5.0, 5.1, 9.0], [1, 2, 2, 3])
    assert misranked([9, 8, 7, 3], [1, 3, 2, 4]) == [(1, 2)]
    assert misranked([1.0, 1.1, 5.0, 9.0], [1, 2, 3, 3]) == [(2, 3)]


def test_transpositions():
    assert [claim.text for claim in transpositions(Claim.as_shown("figure", "95.33"))] == ["59.33", "93.53"]
