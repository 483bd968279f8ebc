"""`NamedEstimator`: the way to name a WEKA class and its options, for real WEKA and for the native learners."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from wekabridge.utils.options import join_options


class NamedEstimator(BaseEstimator):
    """An estimator that is given by a WEKA class's name, its options, and single options as further parameters."""

    _prefix = "weka:"

    def __init__(self, name: str, options: Any = "", **properties: Any) -> None:
        self.name = name
        self.options = options
        self._properties = properties

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._properties

    def set_params(self, **params: Any) -> Self:
        own = {name: params.pop(name) for name in self._get_param_names() if name in params}
        self._properties = self._properties | params
        return super().set_params(**own)

    def _scheme_text(self) -> str:
        options = self.options if isinstance(self.options, str) else join_options(map(str, self.options or ()))
        return f"{self.name.removeprefix(self._prefix)} {options}"

    def _plain_properties(self) -> tuple[tuple[str, object], ...]:
        return tuple((k, v.item() if isinstance(v, np.generic) else v) for k, v in self._properties.items())
