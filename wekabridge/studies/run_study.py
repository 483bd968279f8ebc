"""`run_study`: checking all that a study names, and then running its cells."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.data.costs import Costs
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.errors import UsageError
from wekabridge.evaluation.measures import usable_measure
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.cell import Group
from wekabridge.experiment.cluster import check_reachable, open_cluster
from wekabridge.experiment.filters import filter_schemes, unfiltered_name
from wekabridge.experiment.predicting import Limits, Progress, check_learners, silent
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.runner import Runner
from wekabridge.experiment.store import open_store
from wekabridge.experiment.study import Study, finished
from wekabridge.experiment.study_file import (
    OWN_KEYS,
    StudyFile,
    as_list,
    is_in_memory,
    read_study,
    resampling_of,
    study_of,
)
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import BUNDLED_VERSION, Release, find_release
from wekabridge.learners.base import Learner
from wekabridge.learners.lookup import (
    default_learners,
    family_of,
    find_learner,
    need_no_java,
    need_numbers,
    prepared_id3,
)
from wekabridge.learners.selection import Selection, selections_of
from wekabridge.utils.files import FilePath, located
from wekabridge.utils.provenance import files_read

_COST_KEYS = ("cost", "ranks", "cost_scale", "cost_factor")
_MAX_KEPT_VALUES = 5_000_000
"""Data sets stay in memory from the dry run to the real one, up to this many values in all. Others are read again."""


def run_study(
    file: FilePath | Mapping[str, Any],
    out: FilePath | None = None,
    *,
    data: Any = (),
    scheduler: str | None = None,
    weka: FilePath | None = None,
    jars: Jars = None,
    native: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Progress = silent,
    **overrides: Any,
) -> Study:
    """Run the cells of a study that `out` does not hold yet.

    `data` replaces the file's data sets. `overrides` are keywords of `read_data` and the costs, as in `compare`.

    Parameters
    ----------
    file
        The study: a TOML file, or a dictionary with the same keys. In a dictionary, paths start at the working
        folder, data may be frames or datasets, and learners may be estimators or a dictionary of named ones.
    out
        The results folder. Without one, nothing is stored.
    data
        Paths, frames or datasets in place of those that the file names.
    scheduler
        The address of a Dask scheduler, to run on its cluster.
    weka
        The WEKA release, as a version or a jar.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    native
        Run the native learner of each ``weka:`` learner in its place, so that the study needs no Java.
    jobs
        The number of threads. By default one for each core, and fewer on large data.
    timeout
        Stop a learner that takes more seconds than this on a data set.
    progress
        Called with the name of the current step and the share of the work that is done.
    **overrides
        Settings in place of those in the file.

    Returns
    -------
    Study
        With `scores`, `comparisons` and `analyses`.

    Examples
    --------
    >>> from wekabridge import run_study
    >>> study = {"data": "arff_samples/loans.arff", "learners": ["weka:ZeroR", "weka:OneR"]}
    >>> len(run_study(study).scores)
    2
    """
    study = study_of(file) if isinstance(file, Mapping) else read_study(file)
    limits = Limits(jobs, timeout or study.top.get("timeout"))
    sources = [data] if isinstance(data, str | os.PathLike) or is_in_memory(data) else data
    plan = _StudyPlan(study, weka, jars, sources, overrides, native)
    if scheduler:
        check_reachable(plan.releases)
    with files_read() as inputs:
        cell_count = plan.dry_run()
    study_files = [os.fspath(study.path)] if study.path else []
    title = study.top.get("title", study.path.stem if study.path else "Study")
    with open_store(out, [*study_files, *inputs]) as store, open_cluster(scheduler) as cluster:
        runner = Runner(limits, store, progress, cluster, frees_predictions=True)
        return finished(title, runner, plan.groups(), cell_count, plan.measure, plan.text or None)


class _StudyPlan:
    """A study file with the caller's overrides, from which the groups of cells are made."""

    def __init__(
        self,
        study: StudyFile,
        weka: FilePath | None,
        jars: Jars,
        data: Sequence[Any],
        overrides: Mapping[str, Any],
        native: bool,
    ) -> None:
        self.study, self.native, self.text = study, native, study.text_for(data)
        self.is_data_replaced = bool(data)
        self.measure = study.top.get("measure", "").lower() or None
        entries = [{"path": source if is_in_memory(source) else Path(source)} for source in data] or study.sources
        if not entries:
            raise study.fault('names no data. Add data = "file.arff", or give `data`.', "data =")
        self.sources = [_merged(study.shared, entry, overrides) for entry in entries]
        versions = [weka or entry.get("weka") or study.top.get("weka") for entry in entries]
        releases = {version: find_release(version, jars or study.top.get("jars")) for version in set(versions)}
        self.releases = [releases[version] for version in versions]
        self._kept: dict[int, Problem] = {}
        if str(study.folder.resolve()) not in sys.path and "py:" in study.text:
            sys.path.append(str(study.folder.resolve()))

    def dry_run(self) -> int:
        """Read and check everything, so that faults show before hours are spent. Return the number of cells."""
        cell_count = 0
        for group in self.groups(is_dry_run=True):
            self._check(group)
            cell_count += group.cell_count
        return cell_count

    def groups(self, *, is_dry_run: bool = False) -> Iterator[Group]:
        """Yield a group for each data set and resampling. A dry run draws one repeat only."""
        seen: Counter[str] = Counter()
        for number, source in enumerate(self.sources):
            name = _name_of(source["path"])
            seen[name] += 1
            if seen[name] > 1:
                name = f"{name} ({seen[name]})"
            resamplings = [{}] if "test" in source else source.get("resampling", self.study.resamplings)
            for keys in resamplings:
                yield self._group(number, name, keys | {"repeats": 1} if is_dry_run else keys)

    def _group(self, number: int, name: str, resampling_keys: dict[str, Any]) -> Group:
        source, release = self.sources[number], self.releases[number]
        learners = self._named_learners(source.get("learners", self.study.top.get("learners", [])), release)
        reading = {key: value for key, value in source.items() if key not in OWN_KEYS}
        reading["prefers_numbers"] = need_numbers(learners)
        natively = need_no_java(learners)
        with self.study.speaking_of_keys(is_data_replaced=self.is_data_replaced):
            resampling = resampling_of(resampling_keys, "test" in source)
            problem = replace(self._problem(number, reading, resampling, release, natively), name=name)
        if self.study.top.get("prepare_id3"):
            learners = [_prepared_if_id3(learner, problem.data, release) for learner in learners]
        learners = learners or default_learners(problem.data, release)
        selections = self._selections(release)
        if natively:
            selections = [None if method is None else method.natively_on(problem.data) for method in selections]
        return Group(problem, learners, release.version, selections)

    def _selections(self, release: Release) -> list[Selection | None]:
        keys = self.study.selection
        return selections_of(keys["methods"], release, keys.get("keep"), keys.get("on_all_rows", False))

    def _problem(
        self, number: int, source: Mapping[str, Any], resampling: Resampling, release: Release, natively: bool
    ) -> Problem:
        """Return the data set of this number with its splits. It is read only if it is not kept in memory."""
        reading = dict(source)
        path, test, filters = reading.pop("path"), reading.pop("test", None), reading.pop("filters", ())
        if number in self._kept:
            with located(path):
                return self._kept[number].resampled(resampling)
        costs = Costs(**{key: reading.pop(key) for key in _COST_KEYS if key in reading})
        steps = filter_schemes(filters, release, natively=natively)
        problem = Problem.load(path, resampling, test=test, costs=costs, filters=steps, reading=reading)
        if sum(kept.data.frame.size for kept in (problem, *self._kept.values())) <= _MAX_KEPT_VALUES:
            self._kept[number] = problem
        return problem

    def _named_learners(self, names: Any, release: Release) -> list[Learner]:
        learners: list[Learner] = []
        names = list(names.items()) if isinstance(names, dict) else as_list(names)
        if self.native and not names:
            raise UsageError('`native` needs a study that names its learners, as in learners = ["weka:J48"].')
        if self.native and not release.has_native_learners:
            raise UsageError(
                f"The native learners give the results of plain WEKA {BUNDLED_VERSION}, but the study has another "
                f"release or further jars. Leave out `native`, or give `weka` {BUNDLED_VERSION} and no jars."
            )
        for name in names:
            if not isinstance(name, str):
                learners.append(find_learner(name, release))
                continue
            try:
                learner = self._learner(name, release)
            except UsageError as error:
                raise self.study.fault(str(error), name.split()[0] if name.split() else "learners") from None
            # A study from `convert --native` names the native learners already.
            if not (self.native and learner.name in [other.name for other in learners]):
                learners.append(learner)
        return learners

    def _learner(self, name: str, release: Release) -> Learner:
        """Return the learner of this name. A prediction listing is looked for from the study's folder."""
        if self.native and family_of(name) == "weka":
            name = f"native:{name.partition(':')[2]}"
        listing = self.study.folder / name.removeprefix("file:")
        return find_learner(listing if family_of(name) in (None, "file") and listing.is_file() else name, release)

    def _check(self, group: Group) -> None:
        """Raise `StudyError` if the measure or a learner does not suit the group's data."""
        try:
            usable_measure(self.measure, has_costs=group.problem.cost is not None, task=group.problem.data.task)
            check_learners(group.problem, group.learners)
        except UsageError as error:
            raise self.study.fault(str(error), "measure" if "measure" in str(error) else "learners") from None


def _prepared_if_id3(learner: Learner, data: Dataset, release: Release) -> Learner:
    """Return Id3 behind the filters that it needs for this data, and any other learner as it is."""
    family = {"weka:id3": "weka", "native:id3": "native"}.get(learner.name.lower())
    return learner if family is None else prepared_id3(data, release, family)


def _name_of(data: Any) -> str:
    if isinstance(data, Dataset):
        return unfiltered_name(data.relation)[:60]
    return "data" if is_in_memory(data) else relation_of(data)


def _merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys of all layers. Later keys win, and later costs replace earlier ones whole."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if "cost" in layer or "ranks" in layer:
            merged = {key: value for key, value in merged.items() if key not in _COST_KEYS}
        merged |= {"class_name" if key == "class" else key: value for key, value in layer.items()}
    return merged
