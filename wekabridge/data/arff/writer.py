"""Writing ARFF that WEKA reads as the same data."""

from itertools import chain, islice
from typing import IO

import numpy as np

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.arff.text import header_lines, row_lines
from wekabridge.data.dataset import Dataset
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted


def write(data: Dataset, file: IO[bytes]) -> None:
    _check_dates(data)
    encoded = data.encode()
    lines = chain(header_lines(encoded.relation, encoded.attributes), row_lines(encoded))
    while batch := list(islice(lines, 10_000)):
        file.write(("\n".join(batch) + "\n").encode())


def _check_dates(data: Dataset) -> None:
    for attribute in data.attributes:
        if attribute.date_pattern is None:
            continue
        pattern = DatePattern(attribute.date_pattern)
        for moment in data.frame[attribute.name].dropna().drop_duplicates().to_numpy():
            milliseconds = moment.astype("datetime64[ms]")
            number = float(milliseconds.astype(np.int64))
            try:
                is_kept = milliseconds == moment and pattern.parse(pattern.format(number)) == number
            except (ValueError, OverflowError):
                is_kept = False
            if not is_kept:
                raise DataError(
                    f"the pattern {quoted(pattern.pattern)} of {quoted(attribute.name)} cannot hold {moment}. "
                    "Round the dates to it, or write Parquet."
                )
