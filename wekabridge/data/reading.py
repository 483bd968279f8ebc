"""`read_data`: any supported file or frame as a `Dataset`."""

from typing import Any

import pandas as pd

from wekabridge.data.arff.reader import read_arff
from wekabridge.data.dataset import Dataset


def read_data(source: Any, *, class_name: str | None = None) -> Dataset:
    if isinstance(source, pd.DataFrame):
        source = Dataset.from_frame(source)
    data = source if isinstance(source, Dataset) else read_arff(source)
    return data if class_name is None else data.with_class(class_name)
