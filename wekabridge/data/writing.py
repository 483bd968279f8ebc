"""`write_arff` and `write_data`. Nothing is lost in silence, and nothing is left half-written."""

import gzip
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from wekabridge.data.dataset import Dataset
from wekabridge.data.differences import changed_header, changed_values
from wekabridge.data.formats import ARFF, Format, written_format
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.reading import read_data
from wekabridge.errors import DataError
from wekabridge.utils.files import FilePath, atomic
from wekabridge.utils.text import quoted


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
