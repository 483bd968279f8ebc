"""`run_study`."""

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
_KEPT_CELLS = 5_000_000
"""Data sets stay in memory from the trial to the run, up to this many values in all. Others are read again."""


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
    plan = _Plan(study, weka, jars, sources, overrides, native)
    if scheduler:
        check_reachable(plan.releases)
    with files_read() as inputs:
        cell_count = sum(plan.check(group) for group in plan.groups(is_trial=True))
    own_file = [os.fspath(study.path)] if study.path else []
    title = study.top.get("title", study.path.stem if study.path else "Study")
    with open_store(out, [*own_file, *inputs]) as store, open_cluster(scheduler) as cluster:
        runner = Runner(limits, store, progress, cluster, is_frugal=True)
        return finished(title, runner, plan.groups(), cell_count, plan.measure, plan.text or None)


class _Plan:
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
        own = [{"path": source if is_in_memory(source) else Path(source)} for source in data] or study.sources
        if not own:
            raise study.fault('names no data. Add data = "file.arff", or give `data`.', "data =")
        self.sources = [_merged(study.shared, source, overrides) for source in own]
        choices = [weka or source.get("weka") or study.top.get("weka") for source in own]
        releases = {choice: find_release(choice, jars or study.top.get("jars")) for choice in set(choices)}
        self.releases = [releases[choice] for choice in choices]
        self._kept: dict[int, Problem] = {}
        if str(study.folder.resolve()) not in sys.path and "py:" in study.text:
            sys.path.append(str(study.folder.resolve()))

    def groups(self, *, is_trial: bool = False) -> Iterator[Group]:
        """A trial reads everything but draws one repeat only, so that faults show before hours are spent."""
        stems: Counter[str] = Counter()
        for number, (source, release) in enumerate(zip(self.sources, self.releases, strict=True)):
            stems[stem := _name_of(source["path"])] += 1
            for keys in [{}] if "test" in source else source.get("resampling", self.study.resamplings):
                learners = self._named_learners(source.get("learners", self.study.top.get("learners", [])), release)
                reading = {key: value for key, value in source.items() if key not in OWN_KEYS}
                reading["prefers_numbers"] = need_numbers(learners)
                natively = need_no_java(learners)
                with self.study.speaking_of_keys(is_data_replaced=self.is_data_replaced):
                    resampling = resampling_of(keys | ({"repeats": 1} if is_trial else {}), "test" in source)
                    problem = self._problem(number, reading, resampling, release, natively)
                problem = replace(problem, name=stem if stems[stem] == 1 else f"{stem} ({stems[stem]})")
                learners = self._for_problem(learners, problem, release)
                selections = self._selections(release)
                if natively:
                    selections = [selection and selection.natively_on(problem.data) for selection in selections]
                yield Group(problem, learners, release.version, selections)

    def _selections(self, release: Release) -> list[Selection | None]:
        keys = self.study.selection
        return selections_of(keys["methods"], release, keys.get("keep"), keys.get("on_all_rows", False))

    def _problem(
        self, number: int, source: Mapping[str, Any], resampling: Resampling, release: Release, natively: bool
    ) -> Problem:
        reading = dict(source)
        path, test, filters = reading.pop("path"), reading.pop("test", None), reading.pop("filters", ())
        if number in self._kept:
            with located(path):
                return self._kept[number].resampled(resampling)
        costs = Costs(**{key: reading.pop(key) for key in _COST_KEYS if key in reading})
        steps = filter_schemes(filters, release, natively=natively)
        problem = Problem.load(path, resampling, test=test, costs=costs, filters=steps, reading=reading)
        if sum(kept.data.frame.size for kept in (problem, *self._kept.values())) <= _KEPT_CELLS:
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
                is_replaced = self.native and family_of(name) == "weka"
                learner = self._learner(f"native:{name.partition(':')[2]}" if is_replaced else name, release)
            except UsageError as error:
                raise self.study.fault(str(error), name.split()[0] if name.split() else "learners") from None
            # A study from `convert --native` names the native learners already.
            if not (self.native and learner.name in [other.name for other in learners]):
                learners.append(learner)
        return learners

    def _for_problem(self, learners: list[Learner], problem: Problem, release: Release) -> list[Learner]:
        if self.study.top.get("prepare_id3"):
            families = {"weka:id3": "weka", "native:id3": "native"}
            learners = [
                prepared_id3(problem.data, release, family)
                if (family := families.get(learner.name.lower()))
                else learner
                for learner in learners
            ]
        return learners or default_learners(problem.data, release)

    def _learner(self, name: str, release: Release) -> Learner:
        listing = self.study.folder / name.removeprefix("file:")
        return find_learner(listing if family_of(name) in (None, "file") and listing.is_file() else name, release)

    def check(self, group: Group) -> int:
        """Return the group's number of cells."""
        try:
            usable_measure(self.measure, has_costs=group.problem.cost is not None, task=group.problem.data.task)
            check_learners(group.problem, group.learners)
        except UsageError as error:
            raise self.study.fault(str(error), "measure" if "measure" in str(error) else "learners") from None
        return group.cell_count


def _name_of(data: Any) -> str:
    if isinstance(data, Dataset):
        return unfiltered_name(data.relation)[:60]
    return "data" if is_in_memory(data) else relation_of(data)


def _merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later keys win, and later costs replace earlier ones whole."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if "cost" in layer or "ranks" in layer:
            merged = {key: value for key, value in merged.items() if key not in _COST_KEYS}
        merged |= {"class_name" if key == "class" else key: value for key, value in layer.items()}
    return merged
