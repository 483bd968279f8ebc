"""The user's own estimator, named `py:package.module:name` or passed as an object."""

import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from wekabridge.data.header import Task
from wekabridge.errors import UsageError
from wekabridge.learners.base import FoldPrediction, Job
from wekabridge.learners.estimator import EstimatorLearner, FoldMaker
from wekabridge.utils.files import working_folder
from wekabridge.utils.provenance import (
    files_read,
    import_watched,
    installed_libraries,
    sums_of,
    unrepeatable,
    users_modules,
)
from wekabridge.utils.text import quoted, suggestion


class UserLearner(EstimatorLearner):
    """The user's estimator. Its own `predict` gives the label, since that is what the user's program does."""

    asks_for_labels = True

    def __init__(self, name: str, source: Any, folder: Path | None = None) -> None:
        try:
            with files_read() as paths:
                self.estimator = source if hasattr(source, "fit") and not isinstance(source, type) else source()
        except Exception as error:
            raise UsageError(
                f"{name} gives no classifier or regressor ({error}). Name an estimator, or a function that makes one."
            ) from None
        if not (hasattr(self.estimator, "fit") and hasattr(self.estimator, "predict")):
            raise UsageError(f"{name} has no fit and predict. Name an estimator, or a function that makes one.")
        self.folder, self.files = folder, sums_of(paths)
        super().__init__(name, self.fresh)

    def can_do(self, task: Task) -> bool:
        """Return whether the estimator suits the task. One that does not say what it is may try either."""
        from sklearn.base import is_classifier, is_regressor

        try:
            if task == "regression":
                return not is_classifier(self.estimator)
            return not is_regressor(self.estimator)
        except AttributeError:  # it has none of scikit-learn's tags
            return True

    def fresh(self) -> Any:
        """Return a copy of the estimator in which every unset `random_state` is 1, so that a run can be repeated."""
        from sklearn.base import clone

        estimator = clone(self.estimator, safe=False)
        parameters = estimator.get_params() if hasattr(estimator, "get_params") else {}
        unset = {key: 1 for key, value in parameters.items() if key.split("__")[-1] == "random_state" and value is None}
        return estimator.set_params(**unset) if unset else estimator

    def own_modules(self) -> list[ModuleType]:
        """Return the user's modules that are loaded: those in and below the folder of the named one."""
        return [module for module in users_modules() if self.folder in Path(module.__file__ or "").parents]

    def identity(self) -> dict[str, Any]:
        import joblib
        from sklearn import get_config

        if self.folder is None:  # code that lives only in memory cannot be recognised later
            return super().identity() | {"run": unrepeatable()}
        try:
            settings = joblib.hash(self.estimator)
        except Exception:  # a lambda cannot be pickled, but the source files cover it
            settings = None
        return super().identity() | {"settings": settings, "libraries": installed_libraries(), "config": get_config()}

    def _answer(self, job: Job, make_fold: FoldMaker, position: int) -> FoldPrediction:
        with files_read() as paths:
            answer = super()._answer(job, make_fold, position)
        return replace(answer, files=self.files | sums_of(paths))


def import_object(name: str) -> Any:
    """Return what `py:package.module:name` names."""
    module_name, _, attribute = name.removeprefix("py:").rpartition(":")
    if not module_name or not attribute:
        raise UsageError(f"{quoted(name)} lacks a part. Write py:package.module:name.")
    if module_name.endswith(".py"):
        raise UsageError(f"{quoted(name)} names a file. Name its module, without .py, and run from its folder.")
    if working_folder() not in sys.path:
        sys.path.append(working_folder())
    try:
        module = import_watched(module_name)
    except Exception as error:
        raise UsageError(f"{name} cannot be imported ({error!r}). Run from its folder, or set PYTHONPATH.") from None
    if not hasattr(module, attribute):
        raise UsageError(
            f"{module_name} has no {quoted(attribute)}. {suggestion(attribute, vars(module), 'Check the name.')}"
        )
    return getattr(module, attribute)


def import_learner(name: str) -> UserLearner:
    """Return the learner that `py:package.module:name` names, with the folder of its package or else its module."""
    source, module_name = import_object(name), name.removeprefix("py:").rpartition(":")[0]
    files = (getattr(sys.modules[module], "__file__", None) for module in (module_name.partition(".")[0], module_name))
    file = next(filter(None, files), None)
    return UserLearner(name, source, Path(file).parent if file else None)
