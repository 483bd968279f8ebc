"""What a learner that learns nothing scores in a comparison."""

from dataclasses import replace

from wekabridge.evaluation.measures import MEASURES, Evidence
from wekabridge.evaluation.predictions import most_probable
from wekabridge.experiment.results import Comparison


def baseline(comparison: Comparison) -> dict[str, float]:
    """The ranked measures of WEKA's ZeroR on the same splits: each training set's majority class, or its mean.

    It needs no training, since every learner's predictions carry what ZeroR would answer. Empty if all failed.
    """
    made = next((result.predictions for result, _ in comparison.scored()), None)
    if made is None or made.priors is None:
        return {}
    if made.task == "regression":
        zero_r = replace(made, predicted=made.priors[:, 0])
    else:
        zero_r = replace(made, predicted=most_probable(made.priors), probabilities=made.priors)
    evidence = Evidence.of(zero_r, comparison.cost_matrix)
    return {str(name): float(MEASURES[str(name)].function(evidence)) for name in comparison.rankings}
