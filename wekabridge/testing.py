"""An assertion for the test suite of a port."""

from typing import Any

from wekabridge.crosschecks.crosscheck import crosscheck
from wekabridge.report.crosscheck import advice, summary_lines


def assert_same_predictions(data: Any, reference: Any, port: Any, **options: Any) -> None:
    """Fail, with the causes, unless the port gives the reference's labels. The options are those of `crosscheck`.

    Parameters
    ----------
    data
        A path, a frame or a `Dataset`.
    reference
        A `weka:` learner or a saved prediction listing.
    port
        An estimator, or a learner's name.
    **options
        Keywords of `crosscheck`.

    Examples
    --------
    >>> from wekabridge import WekaClassifier
    >>> from wekabridge.testing import assert_same_predictions
    >>> assert_same_predictions("arff_samples/loans.arff", "weka:OneR", WekaClassifier("OneR"), folds=2)
    """
    __tracebackhide__ = True
    found = crosscheck(data, reference, port, **options)
    if not found.passed:
        remedies = [f"\n{explanation}\n{code}" for explanation, code in advice(found)]
        raise AssertionError("\n".join([*summary_lines(found), *remedies]))
