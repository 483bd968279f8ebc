"""`rules --model` for a linear model, which has coefficients in place of rules."""

from typing import Any

import pandas as pd

from wekabridge.data.reading import read_data
from wekabridge.errors import UsageError
from wekabridge.utils.files import FilePath
from wekabridge.workflows.load_model import load_model


def saved_coefficients(model: FilePath, data: FilePath | None = None, **reading: Any) -> pd.DataFrame | None:
    """Return the frame of `Model.coefficients`, or None if the file holds another kind of model."""
    training = None if data is None else read_data(data, **reading)
    try:
        return load_model(model, data=training, engine="python").coefficients()
    except UsageError:
        return None
