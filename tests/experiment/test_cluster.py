"""A cell that is divided among workers gives what it gives whole."""

import numpy as np
import pytest

from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.cluster import divided, joined
from wekabridge.experiment.predicting import Limits, train_and_test
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.results import prediction_frame
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import find_learner

from support.helpers import LOANS


@pytest.mark.parametrize("has_selection", [False, True])
def test_the_parts_of_a_cell_join_to_the_whole(has_selection):
    problem, learner = Problem.load(LOANS, Resampling(repeats=5)), find_learner("weka:RandomTree", find_release())
    random = np.random.default_rng(1)
    columns = [random.permutation(5)[:3].tolist() for _ in problem.splits] if has_selection else None
    parts = divided(problem, learner, columns, 3)
    assert [len(part.splits) for part, _, _ in parts] == [17, 17, 16]
    whole = train_and_test(problem, learner, columns, Limits())
    found = joined([train_and_test(*part, Limits()) for part in parts])
    assert prediction_frame(found.predictions, priors=True).equals(prediction_frame(whole.predictions, priors=True))


def test_a_small_cell_stays_whole():
    assert len(divided(Problem.load(LOANS, Resampling()), find_learner("weka:J48", find_release()), None, 8)) == 1
