"""The folder that `out` names. docs/formats.md describes it."""

import hashlib
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from pyarrow import parquet

from wekabridge.data.spreadsheet import inert_csv
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.experiment.cell import Cell
from wekabridge.experiment.results import Result, from_prediction_frame, prediction_frame
from wekabridge.utils.files import FilePath, atomic, write_text
from wekabridge.utils.provenance import are_unchanged, library_versions

FORMAT = {"format": "wekabridge-results", "version": 1}
_OUTPUT_NAMES = ("scores.csv", "scores.json", "report.html", "tables", "cells")


class Store:
    """A results folder. Each cell has a manifest and a file of predictions, both named after its `stem`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, stem: str, suffix: str) -> Path:
        return self.folder / "cells" / (stem + suffix)

    def load(self, cell: Cell) -> Result | None:
        """Return the unscored result. None if it is absent, failed or damaged, or a file that it read has changed."""
        stem = cell.stem
        try:
            manifest = json.loads(self._path(stem, ".json").read_bytes())
            content = self._path(stem, ".parquet").read_bytes()
            is_whole = manifest["predictions_sha256"] == hashlib.sha256(content).hexdigest()
            if not (is_whole and are_unchanged(manifest.get("files", {}))):
                return None
            made = self.predictions(stem, cell.problem.data.labels)
            facts = {"seconds": manifest["seconds"], "versions": manifest["versions"], "kept": manifest.get("kept")}
        except (OSError, ValueError, KeyError):
            return None
        return Result.of(cell.problem, cell.learner, made, is_reused=True, **facts)

    def predictions(self, stem: str, labels: tuple[str, ...]) -> Predictions:
        with parquet.ParquetFile(self._path(stem, ".parquet")) as file:  # twice as quick as pandas on a small file
            table = file.read(use_threads=False)
        return from_prediction_frame(table.to_pandas(use_threads=False), labels)

    def save(self, cell: Cell, result: Result) -> None:
        """Write the predictions, then the manifest that holds their checksum."""
        digest = None
        if result.source is not None:
            buffer = io.BytesIO()
            prediction_frame(result.predictions, priors=True).to_parquet(buffer, index=False)
            digest = hashlib.sha256(buffer.getbuffer()).hexdigest()
            with atomic(self._path(cell.stem, ".parquet")) as temporary:
                temporary.write_bytes(buffer.getbuffer())
        data = cell.problem.data
        manifest = {
            **FORMAT,
            "relation": data.relation,
            "name": cell.learner.name,
            "task": data.task,
            "labels": data.labels,
            **cell.inputs,
            "versions": result.versions or {"weka": result.weka_version, "java": None, **library_versions()},
            "seconds": result.seconds,
            "error": result.error,
        }
        if result.files:
            manifest["files"] = result.files
        if result.kept is not None:
            manifest["kept"] = result.kept
        manifest["predictions_sha256"] = digest
        write_text(self._path(cell.stem, ".json"), json.dumps(manifest, indent=2))

    def add_kept(self, cell: Cell, kept: dict[str, int]) -> None:
        """Complete a stored cell that does not say which attributes its selection kept."""
        path = self._path(cell.stem, ".json")
        write_text(path, json.dumps(json.loads(path.read_bytes()) | {"kept": kept}, indent=2))

    def record(self, stem: str) -> Any:
        """Return what `save_record` was given, or None if it is absent or damaged."""
        try:
            found = json.loads(self._path(stem, ".json").read_bytes())
            return found["record"] if found["record_sha256"] == _record_sum(found["record"]) else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def save_record(self, stem: str, record: Any) -> None:
        """Keep a result that has no predictions, such as a verdict, as JSON."""
        document = {**FORMAT, "record": record, "record_sha256": _record_sum(record)}
        write_text(self._path(stem, ".json"), json.dumps(document, indent=2))

    def finish(self, scores: pd.DataFrame, stems: list[str]) -> None:
        """Write the scores, and list the cells of this run. Cells of earlier runs stay, for reuse."""
        write_text(self.folder / "scores.csv", inert_csv(scores.reset_index()))
        write_text(self.folder / "manifest.json", json.dumps({**FORMAT, "cells": stems}, indent=2))


def _record_sum(record: Any) -> str:
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()


def is_store(folder: Path) -> bool:
    """Return whether wekabridge has written its results to this folder."""
    manifest = folder / "manifest.json"
    try:
        is_plain = manifest.is_file() and not manifest.is_symlink() and manifest.stat().st_size < 2**26
        return is_plain and json.loads(manifest.read_bytes())["format"] == FORMAT["format"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return False


@contextmanager
def open_store(out: FilePath | None, inputs: Iterable[str] = ()) -> Iterator[Store | None]:
    """Lock a results folder for one run. `inputs` are the files that the run has read."""
    if out is None:
        yield None
        return
    from filelock import FileLock, Timeout

    folder = Path(out)
    _check_no_input_is_replaced(folder, inputs)
    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise UsageError(f"Another run is writing to {folder}. Wait for it, or choose another `out`.") from None
    except OSError as error:
        raise DataError(f"cannot be used as a folder ({error.strerror}). Choose another `out`.", folder) from None
    try:
        _claim(folder)
        _remove_leftovers(folder)
        yield Store(folder)
    finally:
        lock.release()


def _check_no_input_is_replaced(folder: Path, inputs: Iterable[str]) -> None:
    outputs = [(folder / name).resolve() for name in ("manifest.json", *_OUTPUT_NAMES)]
    for path in inputs:
        if any(Path(path).resolve().is_relative_to(output) for output in outputs):
            raise DataError("is an input, but the results would replace it. Move it, or choose another `out`.", path)


def _claim(folder: Path) -> None:
    """Give a new folder its manifest. Raise `DataError` for one of another program or of another format version."""
    manifest = folder / "manifest.json"
    if not manifest.exists() and not any((folder / name).exists() for name in _OUTPUT_NAMES):
        write_text(manifest, json.dumps({**FORMAT, "cells": []}))
    try:
        found = json.loads(manifest.read_bytes())
        is_ours = found["format"] == FORMAT["format"]
    except (OSError, ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        raise DataError("holds files of another program, which would be replaced. Choose another `out`.", folder)
    if found.get("version") != FORMAT["version"]:
        raise DataError(f"has results in format version {found.get('version')}. Upgrade wekabridge.", folder)


def _remove_leftovers(folder: Path) -> None:
    """Delete the half-written files of a run that was killed."""
    for place in (folder, folder / "cells", folder / "tables"):
        for leftover in list(place.glob(".*.part")):
            leftover.unlink()
