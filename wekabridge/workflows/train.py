"""`train`: one learner, fitted on all the rows, and saved."""

from pathlib import Path
from typing import Any

from wekabridge.algorithms.registry import algorithm_named
from wekabridge.data.reading import read_data
from wekabridge.errors import UsageError
from wekabridge.experiment.predicting import Limits
from wekabridge.experiment.problem import check_class, check_omitted_texts
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import find_release
from wekabridge.learners.base import Learner
from wekabridge.learners.lookup import find_learner, need_numbers
from wekabridge.learners.native import NativeLearner
from wekabridge.learners.weka import WekaLearner
from wekabridge.models.model import Model
from wekabridge.utils.files import FilePath, check_not_an_input, check_replaceable, located


def train(
    data: Any,
    learner: str,
    *,
    out: FilePath | None = None,
    overwrite: bool = False,
    weka: FilePath | None = None,
    jars: Jars = None,
    timeout: float | None = None,
    **reading: Any,
) -> Model:
    """Train one learner on all the rows.

    Parameters
    ----------
    data
        A path, a frame or a `Dataset`.
    learner
        A name such as ``"weka:RandomForest -I 50"`` or ``"native:J48"``.
    out
        Where to save the model: a .model file for WEKA, or a .json file, which opens without Java.
    overwrite
        Replace `out` if it exists.
    weka
        The WEKA release, such as ``"3.6.14"``, or the path of a weka.jar.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    timeout
        Stop the training after this many seconds.
    **reading
        The keywords of `read_data`.

    Returns
    -------
    Model
        The fitted model, for classes or for numbers as the data has them.

    Examples
    --------
    >>> from wekabridge import train
    >>> train("arff_samples/students.arff", "weka:J48 -M 10").labels
    ('excellent', 'very-good', 'good', 'fair', 'fail')
    """
    limits, chosen = Limits(timeout=timeout), find_learner(learner, find_release(weka, jars))
    if out is not None:
        check_not_an_input(out, data)
        check_replaceable(out, overwrite)
        _check_can_be_saved(chosen, Path(out))
    rows = read_data(data, **{"prefers_numbers": need_numbers([chosen]), **reading})
    with located(data):
        check_omitted_texts(rows)
        check_class(rows, allows_regression=True)
    model = chosen.fit(rows, limits.timeout)
    if out is not None:
        model.save(out, overwrite=overwrite)
    return model


def _check_can_be_saved(learner: Learner, out: Path) -> None:
    """Refuse now what would otherwise be refused after the training."""
    ending = out.suffix.lower()
    if ending not in (".model", ".json") or out.is_dir():
        raise UsageError(f"{out} is no name for a model. End `out` in .model for WEKA, or in .json to need no Java.")
    if ending == ".model" and isinstance(learner, NativeLearner):
        in_weka = learner.name.replace("native:", "weka:", 1)
        raise UsageError(f"Only real WEKA writes a .model file. Name {in_weka}, or end `out` in .json.")
    if ending == ".json" and isinstance(learner, WekaLearner):
        algorithm = algorithm_named(learner.scheme.class_name)
        if algorithm is None or algorithm.read is None:
            name = learner.scheme.short_name
            raise UsageError(f"{name} runs only in Java, and so cannot be saved as JSON. End `out` in .model.")
