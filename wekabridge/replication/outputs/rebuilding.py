"""From a saved run and the user's files to the recipes that may have made it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.columns import encode_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.test_sets import with_test_rows
from wekabridge.data.time_zones import distinct_zones
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filtered
from wekabridge.experiment.problem import Problem
from wekabridge.jvm import runtime
from wekabridge.jvm.java import loaders, reprint
from wekabridge.jvm.release import Release, Scheme
from wekabridge.jvm.runnable import CLASSIFIER, CLUSTERER
from wekabridge.legacy.output import autoweka
from wekabridge.legacy.output.figures import CORRECT, IGNORED, TOTAL, second_title
from wekabridge.legacy.output.run import Run
from wekabridge.replication.clues import Request
from wekabridge.replication.outputs.classes import check_counts, class_candidates
from wekabridge.replication.outputs.matching import plain_text
from wekabridge.replication.outputs.readings import Filtering, Reading, Sources, filterings
from wekabridge.replication.recipes import PreparedData, Protocol, Recipe
from wekabridge.replication.relation import pending_filters
from wekabridge.replication.schemes import GuardedScheme, guarded_scheme
from wekabridge.utils.options import join_options, split_options
from wekabridge.utils.text import join_names, quoted

_KINDS = {
    "classification": (CLASSIFIER, "J48"),
    "regression": (CLASSIFIER, "LinearRegression"),
    "clustering": (CLUSTERER, "'SimpleKMeans -N 3'"),
    "association": ("weka.associations.Associator", "Apriori"),
    "selection": ("weka.attributeSelection.ASEvaluation", "'CfsSubsetEval -s BestFirst'"),
}
"""For each task, what its scheme must be, and an example."""
_SEARCH = "weka.attributeSelection.ASSearch"
_SEARCH_TITLES = {
    "Greedy Stepwise (backwards)": "GreedyStepwise -B",
    "Greedy Stepwise": "GreedyStepwise",
    "Best first": "BestFirst",
    "Attribute ranking": "Ranker",
    "Ranked attributes": "Ranker",
    "average merit": "Ranker",
}


class Lacking(UsageError):
    """Neither the file nor the user gives something that the run needs."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way in which a release may have made a saved run. Its seed, and perhaps its folds, are still open."""

    recipe: Recipe
    reading: Reading
    filtering: Filtering

    @property
    def changes(self) -> list[str]:
        """What was changed in the learner or the filters to make them run."""
        schemes = [self.recipe.scheme, *self.filtering.schemes(self.recipe.release)]
        return list(dict.fromkeys(note for scheme in schemes for note in scheme.notes))


def mode_of(run: Run, request: Request) -> str | None:
    """Return the test mode as `Resampling` names it. The file overrules the user."""
    if run.mode == "train-split" or (run.kind == "experiment" and not run.mode):
        return "split"
    return run.mode or request.mode


def folds_of(run: Run, request: Request) -> int | None:
    listed = int(run.listing.predictions.fold[-1]) + 1 if run.listing else None
    return run.setup.folds or request.folds or listed


def candidates(run: Run, request: Request, sources: Sources, release: Release) -> Iterator[Candidate]:
    """Yield each distinct one, the likeliest first. Raise a `WekabridgeError` that says why if there is none."""
    builder = _Builder(run, request, sources, _learner(run, request, release), _search(run, request, release))
    if mode_of(run, request) is None:
        raise Lacking("The file does not say how it was tested. Give `folds`, `split` or `test`.")
    if run.mode == "test" and request.test is None:
        raise Lacking("It was tested on a separate file. Give that with `test`.")
    seen = set()
    for candidate in builder.on_every_reading():
        problem = candidate.recipe.data.problem
        key = fingerprint(problem), tuple(_names(problem.data))
        if key not in seen:
            seen.add(key)
            yield from (replace(candidate, recipe=recipe) for recipe in _ways_to_train(run, candidate.recipe))
    if not seen:
        raise builder.fault or DataError("WEKA's loader cannot read the data. Give the data that it was run on.")


def fingerprint(problem: Problem) -> str:
    """Return a hash of all that a learner can see, the names of the attributes aside."""
    data = problem.data
    names = {name: str(position) for position, name in enumerate(data.frame.columns)}
    declared = {names[attribute.name]: replace(attribute, name=names[attribute.name]) for attribute in data.attributes}
    frame = data.frame.rename(columns=names)
    return replace(
        problem, data=replace(data, frame=frame, class_name=names[data.class_name], declared=declared)
    ).sha256


def in_other_time_zones(recipe: Recipe) -> Iterator[Recipe]:
    """Yield the recipe for each zone that gives its dates other values. WEKA never prints which it took."""
    data = recipe.data.rows
    dates = [one for one in data.attributes if one.date_pattern and not DatePattern(one.date_pattern).has_zone]
    if not dates:
        return
    for zone in distinct_zones(np.concatenate([encode_column(one, data.frame[one.name])[0] for one in dates])):
        declared = {**data.declared, **{one.name: replace(one, time_zone=zone) for one in dates}}
        shifted = recipe.data.with_rows(replace(data, declared=declared), recipe.data.problem.test_rows)
        remark = f"the dates were read in the time zone {zone}, or in one with the same clocks"
        yield replace(recipe, data=shifted).noting(remark)


def _users_schemes(run: Run, request: Request) -> tuple[str, str]:
    """Return the user's scheme, and the search that follows an evaluator's -s, as on WEKA's command line."""
    scheme = (request.scheme or "").removeprefix("weka:")
    words = split_options(scheme) if run.task == "selection" else []
    if "-s" not in words[:-1]:
        return scheme, ""
    at = words.index("-s")
    return join_options(words[:at] + words[at + 2 :]), words[at + 1]


def _learner(run: Run, request: Request, release: Release) -> GuardedScheme:
    """Return the scheme to run. It is trusted only if none of it comes from the file."""
    setup, (interface, example) = run.setup, _KINDS[run.task]
    users, _ = _users_schemes(run, request)
    if users and (len(users.split()) > 1 or not setup.options):
        return guarded_scheme(users, release, interface, is_trusted=True)
    if users:
        words = release.words(users, interface.rpartition(".")[0])
        return guarded_scheme(join_options(words) + f" {setup.options}", release, interface)
    if not setup.scheme:
        raise Lacking(f"The file does not name its scheme. Give it, as in `scheme` {example}.")
    if autoweka.is_search(setup.scheme):
        raise Lacking("Auto-WEKA searched anew on each training part, for a set time, which cannot be repeated.")
    return guarded_scheme(setup.scheme, release, interface)


def _search(run: Run, request: Request, release: Release) -> GuardedScheme | None:
    if run.task != "selection":
        return None
    if users := _users_schemes(run, request)[1]:
        return guarded_scheme(users, release, _SEARCH, is_trusted=True)
    titled = (name for _, text in run.description for title, name in _SEARCH_TITLES.items() if text.startswith(title))
    if text := run.setup.search or next(titled, None):
        return guarded_scheme(text, release, _SEARCH)
    raise Lacking(f"The file does not name its search. Give it, as in `scheme` {_KINDS['selection'][1]}.")


@dataclass(eq=False)
class _Builder:
    """Fits the data to a run whose scheme is known."""

    run: Run
    request: Request
    sources: Sources
    learner: GuardedScheme
    search: GuardedScheme | None
    fault: DataError | None = None
    """The plainest reason why the data does not fit: that of the usual reading, filtered as the Explorer does."""

    def on_every_reading(self) -> Iterator[Candidate]:
        run, sources, release = self.run, self.sources, self.learner.runnable.release
        for reading in sources.readings(release, run.labels):
            filters = pending_filters(run.setup.relation or "", reading.data.relation, release)
            for position, filtering in enumerate(filterings(filters, reading.data, run.labels, sources.is_class_named)):
                remarks = self._remarks_on_schemes()
                if filters != list(filtering.filters):
                    remarks.append("the data had been through the filters already")
                try:
                    for recipe in self._for_each_class(reading, filtering):
                        yield Candidate(recipe.noting(*remarks), reading, filtering)
                except DataError as error:
                    if position == 0 and reading.options in (None, sources.options):
                        self.fault = error

    def _remarks_on_schemes(self) -> list[str]:
        remarks = self.learner.omissions
        if self.search:
            remarks += self.search.omissions
            if not self.run.setup.search and not _users_schemes(self.run, self.request)[1]:
                remarks.append(f"the search is {self.search.text}")
        if self.request.scheme and self.run.setup.scheme:
            remarks.append(f"the scheme is {self.learner.text}, as `scheme` says, in place of the file's")
        return remarks

    def _for_each_class(self, reading: Reading, filtering: Filtering) -> Iterator[Recipe]:
        run, is_class_named, runnable = self.run, self.sources.is_class_named, self.learner.runnable
        is_mapped = runnable.scheme.short_name == "InputMappedClassifier" and reading.test is not None
        data = reading.data.with_class(filtering.class_name)
        data, test = filtered(data, None if is_mapped else reading.test, filtering.schemes(runnable.release))
        if fault := _header_fault(run, data):
            when = " after its filters" if filtering.filters else ""
            raise DataError(f"{fault}{when}. Give the data that it was run on.")
        if is_class_named and reading.data.class_name in data.frame:
            data = data.with_class(reading.data.class_name)

        for name in class_candidates(run, data, is_class_named):
            train = rows = data.with_class(name)
            resampling, test_header = self._resampling(len(train)), None
            if resampling.method == "test":
                if is_mapped and reading.test is not None:
                    test, test_header = _mapped(runnable.scheme, train, reading.test)
                assert test is not None
                rows = with_test_rows(train, test)
                check_counts(run, rows.take(slice(len(train), None)), "the test set")
            problem = Problem(rows, resampling, (), None, len(rows) - len(train))
            options = reading.options or self.sources.options
            prepared = PreparedData(problem, self.sources.data, self.sources.test, options, filtering.filters)
            recipe = Recipe(prepared, self.learner, Protocol(resampling), search=self.search, test_header=test_header)
            yield recipe.noting(*self._remarks_on_data(recipe, filtering))

    def _remarks_on_data(self, recipe: Recipe, filtering: Filtering) -> Iterator[str]:
        rows, resampling = recipe.data.rows, recipe.resampling
        if rows.class_name != rows.frame.columns[-1] and not self.sources.is_class_named:
            yield f"the class is {quoted(rows.class_name)}"
        if filtering.classless:
            yield "no class was set for filtering"
        is_percent_given = self.run.setup.percent or self.request.split
        if resampling.method == "split" and not is_percent_given and self.run.kind != "experiment":
            yield f"a {resampling.percent:g}% split, from the number of rows"

    def _resampling(self, rows: int) -> Resampling:
        run, mode = self.run, mode_of(self.run, self.request)
        if mode == "folds":
            return Resampling("folds", folds_of(run, self.request) or 10)
        if mode in ("test", "train"):
            return Resampling("test" if mode == "test" else "train")
        if run.kind == "experiment":  # the sizes of its results give the percentage
            return Resampling("split")
        return Resampling("split", percent=run.setup.percent or self.request.split or _percent_of(run, rows))


def _percent_of(run: Run, rows: int) -> float:
    """Return the roundest percentage of training rows that leaves as many test rows as the run had."""
    tested = len(run.listing.predictions) if run.listing else run.value(TOTAL) + np.nan_to_num(run.value(IGNORED))
    if np.isnan(tested) and run.value(second_title(CORRECT)) > 0:
        tested = np.round(100 * run.value(CORRECT) / run.value(second_title(CORRECT)))
    share = float(100 * (tested if run.mode == "train-split" else rows - tested) / rows)
    near = [p for p in (66, *(round(share, digits) for digits in range(8))) if abs(p - share) * rows < 50]
    if not near or not 1 <= near[0] < 100:
        raise Lacking("The file does not give the percentage of its split. Give it with `split`.")
    return near[0]


def _mapped(scheme: Scheme, train: Dataset, test: Dataset) -> tuple[Dataset, Encoded]:
    """Return the test rows as an InputMappedClassifier passes them on, and the header that they had."""
    rows = (test.with_class(train.class_name) if train.class_name in test.frame else test).encode()
    mapped = runtime.call(loaders.mapped, scheme, train.take(slice(0)).encode(), rows)
    return Dataset.from_encoded(mapped), rows.take(np.arange(0))


def _ways_to_train(run: Run, recipe: Recipe) -> Iterator[Recipe]:
    setup, rows = run.setup, recipe.data.rows
    has_class = run.task not in ("clustering", "association") or bool(setup.class_name)
    recipe = replace(recipe, has_class=has_class, tests_training_part=run.mode == "train-split")
    yield recipe
    if run.task == "selection" and not setup.class_name and rows.class_index == len(rows.attributes) - 1:
        yield replace(recipe, has_class=False).noting("no class was set")
    # Unless it cross-validates or splits, WEKA's command line gives an updateable learner one row at a time.
    may_be_streamed = (recipe.resampling.method in ("test", "train") or not run.predicts) and not setup.relation
    if may_be_streamed and runtime.call(reprint.is_updateable, recipe.scheme):
        yield replace(recipe, is_row_by_row=True).noting("it was trained row by row, as on WEKA's command line")


def _names(data: Dataset) -> list[str]:
    return list(map(plain_text, data.frame.columns))


def _header_fault(run: Run, data: Dataset) -> str | None:
    setup, names = run.setup, _names(data)
    saved, ignored = list(map(plain_text, setup.attributes)), set(map(plain_text, setup.ignored))
    if saved and saved != sorted(names, key=lambda name: name in ignored):
        faults = []
        if lacking := [name for name in saved if name not in names]:
            faults.append(f"lacks {join_names(lacking)}")
        if surplus := [name for name in names if name not in saved]:
            faults.append(f"also has {join_names(surplus)}")
        return f"the data has other attributes than the run: it {' and '.join(faults) or 'has them in another order'}"
    if setup.attribute_count not in (None, len(names)):
        return f"the run had {setup.attribute_count} attributes, but the data has {len(names)}"
    if setup.rows not in (None, len(data)) and run.kind != "experiment":  # there, each split's size is checked
        return f"the run had {setup.rows} rows, but the data has {len(data)}"
    return None
