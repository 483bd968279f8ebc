"""Real WEKA as scikit-learn estimators: its classifiers, regressors, filters and clusterers."""

from typing import Any, ClassVar, Self

from sklearn.utils.validation import check_is_fitted

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Task
from wekabridge.data.reading import read_data
from wekabridge.errors import DataError
from wekabridge.estimators.base import ModelEstimator, NamedEstimator
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import find_release
from wekabridge.jvm.runnable import CLASSIFIER, Runnable, runnable
from wekabridge.learners.java_model import JavaModel
from wekabridge.utils.files import FilePath
from wekabridge.utils.options import join_options


class WekaEstimator(NamedEstimator):
    """An estimator that a release of WEKA runs."""

    def __init__(
        self, name: str, options: Any = "", weka: FilePath | None = None, jars: Jars = None, **properties: Any
    ) -> None:
        super().__init__(name, options, **properties)
        self.weka = weka
        self.jars = jars

    def _runnable(self, interface: str) -> Runnable:
        return runnable(self._scheme_text(), find_release(self.weka, self.jars), interface, self._plain_properties())


class WekaModelEstimator(WekaEstimator, ModelEstimator):
    """One of WEKA's classifiers, for labels or for numbers."""

    _task: ClassVar[Task]
    model_: JavaModel

    def _train(self, data: Encoded) -> JavaModel:
        return JavaModel.train(self._runnable(CLASSIFIER), data)

    @property
    def weka_version_(self) -> str:
        return self.model_.weka_version

    def to_text(self) -> str:
        """Return the fitted model as WEKA prints it."""
        check_is_fitted(self)
        return self.model_.to_text()

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write a .model file that the Explorer of the same release opens."""
        check_is_fitted(self)
        self.model_.save(path, overwrite=overwrite)

    @classmethod
    def load(cls, path: FilePath, *, weka: FilePath | None = None, jars: Jars = None, data: Any = None) -> Self:
        """Open a .model file as a fitted estimator. `data`, its training data, is needed if it has no header."""
        model = JavaModel.open(path, weka, None if data is None else read_data(data).encode(), jars)
        if model.header.task != cls._task:
            other = "WekaRegressor" if model.header.task == "regression" else "WekaClassifier"
            raise DataError(f"is a {model.header.task} model. Open it with {other}.load or load_model.", path)
        return cls(model.words[0], join_options(model.words[1:]), model.weka, jars).adopt(model)
