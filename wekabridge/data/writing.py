"""`write_arff` and `write_data`. Nothing is lost in silence, and nothing is left half-written.

What is written is read back and compared with the data, by `changed_values` and `changed_header`.
"""

import gzip
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import column_texts, is_sparse
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import ARFF, Format, written_format
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.reading import read_data
from wekabridge.errors import DataError
from wekabridge.utils.files import FilePath, atomic
from wekabridge.utils.text import join_names, quoted


def write_arff(data: Dataset | pd.DataFrame, path: FilePath, *, overwrite: bool = False) -> None:
    """Write ARFF in UTF-8, gzipped if the name ends in .gz.

    Parameters
    ----------
    data
        A `Dataset` or a frame.
    path
        The file.
    overwrite
        Replace the file if it exists.

    Examples
    --------
    >>> from wekabridge import read_arff, write_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> write_arff(data, "copy.arff.gz")
    >>> len(read_arff("copy.arff.gz"))
    600
    """
    _write(ARFF, data, path, overwrite)


def write_data(data: Dataset | pd.DataFrame, path: FilePath, *, overwrite: bool = False) -> list[str]:
    """Write the format that the name ends in. Return the facts of the header that it cannot hold.

    Parameters
    ----------
    data
        A `Dataset` or a frame.
    path
        The file.
    overwrite
        Replace the file if it exists.

    Examples
    --------
    >>> from wekabridge import read_arff, write_data
    >>> data = read_arff("arff_samples/loans.arff")
    >>> write_data(data, "loans.parquet")
    []
    """
    return _write(written_format(path), data, path, overwrite)


def _write(kind: Format, source: Any, path: FilePath, overwrite: bool) -> list[str]:
    data = source if isinstance(source, Dataset) else Dataset.from_frame(source)
    with written(path, lambda file: kind.write(data, file), overwrite) as temporary:
        return [] if kind.holds_everything else _verified(kind, data, temporary, Path(path).name)


@contextmanager
def written(path: FilePath, write: Callable[[Any], object], overwrite: bool) -> Iterator[Path]:
    """Call `write` with a binary file, gzipped if the name says so. It becomes `path` if the block succeeds."""
    name = Path(path).name
    try:
        with atomic(path, overwrite=overwrite) as temporary:
            with temporary.open("wb") as file:
                if name.lower().endswith(".gz"):
                    with gzip.GzipFile(name, "wb", 6, file, mtime=0) as packed:
                        write(packed)
                else:
                    write(file)
            yield temporary
    except UnicodeEncodeError as error:
        raise DataError(f"{quoted(error.object[error.start])} is not a character. Mend that text.", path) from None
    except DataError as error:
        raise error.at(path) from None


def _verified(kind: Format, data: Dataset, file: Path, name: str) -> list[str]:
    """Refuse a file whose cells read back otherwise."""
    texts = frozenset(attribute.name for attribute in data.attributes if attribute.kind != "numeric")
    with _renamed(file, name) as path:
        try:
            changes = changed_values(
                data, kind.read(path, ReadOptions(known_nominal=texts, decimal=".", encoding="utf_8"))
            )
        except DataError as error:
            changes = [f"it would not be read back ({error.message.partition('. ')[0]})"]
        if changes:
            raise DataError(f"{kind.name} cannot hold this data: {changes[0]}. Write Parquet or ARFF instead.")
        try:
            return changed_header(data, read_data(path))
        except DataError:
            return ["the types of the columns, so reading it needs `nominal`"]


@contextmanager
def _renamed(file: Path, name: str) -> Iterator[Path]:
    """Yield the file under another name for the length of the block. A reader goes by a file's name."""
    with tempfile.TemporaryDirectory(prefix=".", dir=file.parent) as folder:
        moved = file.rename(Path(folder) / name)
        yield moved
        moved.rename(file)


def changed_values(first: Dataset, second: Dataset) -> list[str]:
    """Return the differences in names, rows, weights and cells: the first one in each column.

    A cell is compared as text.
    """
    ours, theirs = list(first.frame.columns), list(second.frame.columns)
    if ours != theirs:
        odd = [name for name in ours if name not in theirs] or ours
        return [f"the column {quoted(odd[0])} is read under another name, or not at all"]
    if len(first) != len(second):
        return [f"{len(first)} rows are read as {len(second)}"]
    found = [] if np.array_equal(first.weights, second.weights) else ["the row weights differ"]
    for name in ours:
        a, b = first.frame[name], second.frame[name]
        if _are_equal_numbers(a, b):
            continue
        pairs = list(zip(column_texts(a), column_texts(b), strict=True))
        rows = [row for row, (x, y) in enumerate(pairs) if x != y and {x, y} != {"0", "-0"}]
        if rows:
            x, y = ("missing" if text is None else quoted(text) for text in pairs[rows[0]])
            more = f" (and {len(rows) - 1} more rows differ)" if len(rows) > 1 else ""
            found.append(f"{x} in row {rows[0] + 1} of {quoted(name)} is read as {y}{more}")
    return found


def _are_equal_numbers(first: pd.Series, second: pd.Series) -> bool:
    are_numbers = all(is_sparse(column.dtype) or column.dtype == float for column in (first, second))
    return are_numbers and np.array_equal(first.to_numpy(), second.to_numpy(), equal_nan=True)


def changed_header(first: Dataset, second: Dataset) -> list[str]:
    """Return what the second header lacks or says otherwise, for the attributes that both have."""
    others = {attribute.name: attribute for attribute in second.attributes}
    pairs = [(a, others[a.name]) for a in first.attributes if a.name in others]
    changes = {
        "the type": [a.name for a, b in pairs if a.kind != b.kind],
        "the declared label order or unused labels": [
            a.name for a, b in pairs if a.kind == b.kind and a.labels != b.labels
        ],
        "the date pattern": [a.name for a, b in pairs if a.kind == b.kind and a.date_pattern != b.date_pattern],
    }
    found = [f"{what} of {join_names(names, 4)}" for what, names in changes.items() if names]
    if first.relation != second.relation:
        found.append(f"the relation name {quoted(first.relation)}")
    return found
