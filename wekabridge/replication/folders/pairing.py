"""Which data a saved run may have been made from, judged by relation, attributes and counts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from wekabridge.experiment.filters import unfiltered_name
from wekabridge.legacy.output.figures import IGNORED, TOTAL
from wekabridge.legacy.output.run import Run
from wekabridge.replication.folders.data_summary import DataSummary
from wekabridge.replication.outputs.matching import plain_text
from wekabridge.replication.relation import steps_in
from wekabridge.utils.text import quoted

MAX_PAIRINGS = 8
"""For one run. Copies of a file count as one."""


@dataclass(frozen=True)
class Pairing:
    data: DataSummary
    test: DataSummary | None = None
    is_named: bool = True
    """Whether the run, a script or the user names this data. If not, it only has the right shape."""
    relation: str | None = None
    """The Relation line that the output would have, if a script filtered this data before the run."""
    class_name: str | None = None


class _Fit(NamedTuple):
    """Each part is None where the run does not say."""

    relation: bool | None
    attributes: bool | None
    rows: bool | None
    has_filters_pending: bool
    has_all_names: bool
    """Whether the data has each attribute that the run lists, if also others."""

    @property
    def is_possible(self) -> bool:
        if self.has_filters_pending and (self.relation or (self.has_all_names and self.rows)):
            return True
        return False not in (self.attributes, self.rows) and any((self.relation, self.attributes, self.rows))

    @property
    def rank(self) -> tuple[bool, ...]:
        is_exact = False not in (self.attributes, self.rows)
        return self.is_possible, bool(self.relation), is_exact, bool(self.rows), self.has_all_names


def pairings(
    run: Run, output: Path, files: Sequence[DataSummary], named: Sequence[DataSummary], test: DataSummary | None
) -> list[Pairing]:
    """Return the likeliest first. If nothing fits, return the nearest miss, so that a cause can say what is wrong.

    `named` are the files that the user gave by name, and `test` is the user's test set.
    """
    fits = dict(_fits(run, files))

    def ranked(chosen: Iterable[DataSummary]) -> list[DataSummary]:
        return sorted(chosen, key=lambda file: (fits[file].rank, file in named, _nearness(file, output)), reverse=True)

    chosen = ranked(file for file in files if fits[file].is_possible)
    if not chosen:
        near = ranked(file for file in files if fits[file].relation or (fits[file].attributes and run.setup.attributes))
        chosen = near[:1] or list(named[:1] if len(named) == 1 else [])
    found = []
    for file in _without_copies(chosen):
        is_named = bool(fits[file].relation) or list(named) == [file]
        tests = [test] if test or run.mode != "test" else _test_sets(run, file, files)
        found += [Pairing(file, one, is_named) for one in tests or [None]]
    return sorted(found, key=lambda pairing: pairing.test is None)[:MAX_PAIRINGS]


def lack_of_data(run: Run) -> str:
    setup = run.setup
    wanted = [f"the relation {quoted(unfiltered_name(setup.relation))}"] if setup.relation else []
    if setup.rows:
        wanted.append(f"{setup.rows} rows")
    if setup.attribute_count:
        wanted.append(f"{setup.attribute_count} attributes")
    if not wanted:
        return "The file does not name its data, and no data was found with its classes and counts."
    return f"No data was found with {', '.join(wanted)}. Give its file or folder with `data`."


def _fits(run: Run, files: Sequence[DataSummary]) -> Iterator[tuple[DataSummary, _Fit]]:
    """Yield how each file fits. The order of attributes is left aside, since a clusterer lists ignored ones last."""
    setup, saved = run.setup, frozenset(map(plain_text, run.setup.attributes))
    name, steps = _base_name(setup.relation or ""), steps_in(setup.relation or "")
    rows = setup.rows or (_tested_rows(run) if run.mode in ("folds", "train") else None)
    rows = None if run.kind == "experiment" else rows  # its count is only an estimate
    for file in files:
        has_all_names = bool(saved) and saved.issubset(file.names)
        attributes = None
        if saved:
            attributes = has_all_names and len(saved) == len(file.names)
        elif setup.attribute_count:
            attributes = setup.attribute_count == len(file.names)
        elif run.labels and file.label_sets is not None and not setup.relation:
            attributes = frozenset(run.labels) in file.label_sets
        done = steps_in(file.relation) if steps else []
        is_pending = len(steps) > len(done) and steps[: len(done)] == done
        relation = name == _base_name(file.relation) if setup.relation else None
        yield file, _Fit(relation, attributes, rows == file.rows if rows else None, is_pending, has_all_names)


@lru_cache(maxsize=2**16)
def _base_name(relation: str) -> str:
    return plain_text(unfiltered_name(relation)).casefold()


def _tested_rows(run: Run) -> int | None:
    total, ignored = run.value(TOTAL), run.value(IGNORED)
    if math.isfinite(total):
        return round(total + (ignored if math.isfinite(ignored) else 0))
    return len(run.listing.predictions) if run.listing else None


def _test_sets(run: Run, train: DataSummary, files: Sequence[DataSummary]) -> list[DataSummary]:
    """Return the files with the training set's attributes, filtered or not, and as many rows as were tested.

    Row weights change the count that WEKA prints, so one file with another count is tried if none has it.
    """
    rows, headers = _tested_rows(run), [set(train.names), set(map(plain_text, run.setup.attributes))]
    is_mapped = "InputMappedClassifier" in (run.setup.scheme or "")

    def is_alike(file: DataSummary) -> bool:
        shared = len(headers[0].intersection(file.names))
        return set(file.names) in headers or (is_mapped and 2 * shared > len(headers[0]))

    alike = sorted(filter(is_alike, files), key=lambda file: (file is train, -_nearness(file, train.path)))
    counted = [file for file in alike if rows in (None, file.rows)]
    return _without_copies(counted) or [file for file in alike[:1] if file is not train]


def shared_start(first: Iterable[str], second: Iterable[str]) -> int:
    """Return in how many of their first parts two paths agree."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _nearness(file: DataSummary, path: Path) -> int:
    """Return the number of folders that two paths share."""
    return shared_start(file.path.absolute().parent.parts, path.absolute().parent.parts)


def _without_copies(files: Sequence[DataSummary]) -> list[DataSummary]:
    distinct: dict[str, DataSummary] = {}
    for file in files:
        if len(distinct) < MAX_PAIRINGS:
            distinct.setdefault(file.sha256, file)
    return list(distinct.values())
