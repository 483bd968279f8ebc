"""From a saved run and the user's files to something that WEKA can run again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.test_sets import with_test_rows
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.filters import filtered
from wekabridge.jvm import runtime
from wekabridge.jvm.java import loaders, reprint
from wekabridge.jvm.release import Release, Scheme
from wekabridge.jvm.runnable import CLASSIFIER, CLUSTERER
from wekabridge.legacy.output import autoweka
from wekabridge.legacy.output.figures import CORRECT, IGNORED, TOTAL, second_title
from wekabridge.legacy.output.run import Run
from wekabridge.replication.classes import check_counts, class_candidates
from wekabridge.replication.filterings import Filtering, filterings
from wekabridge.replication.matching import plain_text
from wekabridge.replication.plan import Given, Plan
from wekabridge.replication.readings import Reading
from wekabridge.replication.relation import pending_filters
from wekabridge.replication.saved_scheme import Accepted, accepted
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


def _learner(run: Run, given: Given, release: Release) -> Accepted:
    """The scheme to run. It is trusted only if none of it comes from the file."""
    setup, (interface, example) = run.setup, _KINDS[run.task]
    own = _own_schemes(run, given)[0]
    if own and (len(own.split()) > 1 or not setup.options):
        return accepted(own, release, interface, is_trusted=True)
    if own:
        words = release.words(own, interface.rpartition(".")[0])
        return accepted(join_options(words) + f" {setup.options}", release, interface)
    if not setup.scheme:
        raise Lacking(f"The file does not name its scheme. Give it, as in `scheme` {example}.")
    if autoweka.is_search(setup.scheme):
        raise Lacking("Auto-WEKA searched anew on each training part, for a set time, which cannot be repeated.")
    return accepted(setup.scheme, release, interface)


def _own_schemes(run: Run, given: Given) -> tuple[str, str]:
    """The user's scheme, and the search that follows an evaluator's -s, as on WEKA's command line."""
    own = (given.scheme or "").removeprefix("weka:")
    words = split_options(own) if run.task == "selection" else []
    if "-s" not in words[:-1]:
        return own, ""
    at = words.index("-s")
    return join_options(words[:at] + words[at + 2 :]), words[at + 1]


def _search(run: Run, given: Given, release: Release) -> Accepted | None:
    if run.task != "selection":
        return None
    if own := _own_schemes(run, given)[1]:
        return accepted(own, release, _SEARCH, is_trusted=True)
    titled = (name for _, text in run.description for title, name in _SEARCH_TITLES.items() if text.startswith(title))
    if text := run.setup.search or next(titled, None):
        return accepted(text, release, _SEARCH)
    raise Lacking(f"The file does not name its search. Give it, as in `scheme` {_KINDS['selection'][1]}.")


def plans(run: Run, given: Given, release: Release) -> Iterator[Plan]:
    """Each distinct way in which this release may have made the run, likeliest first. Raise if there is none."""
    learner, search = _learner(run, given, release), _search(run, given, release)
    is_mode_known = run.mode or run.kind == "experiment"
    if not is_mode_known and not (given.sources.test is not None or given.folds or given.split):
        raise Lacking("The file does not say how it was tested. Give `folds`, `split` or `test`.")
    if run.mode == "test" and given.sources.test is None:
        raise Lacking("It was tested on a separate file. Give that with `test`.")
    inferred = learner.omissions + (search.omissions if search else [])
    if search and not run.setup.search and not _own_schemes(run, given)[1]:
        inferred.append(f"the search is {search.text}")
    if given.scheme and run.setup.scheme:
        inferred.append(f"the scheme is {learner.text}, as `scheme` says, in place of the file's")
    earlier: list[Plan] = []
    fault = DataError("WEKA's loader cannot read the data. Give the data that it was run on.")
    for reading in given.sources.readings(release, run.labels):
        filters = pending_filters(run.setup.relation or "", reading.data.relation, release)
        for position, filtering in enumerate(
            filterings(filters, reading.data, run.labels, given.sources.is_class_named)
        ):
            try:
                for plan in _plans_on(run, given, learner, reading, filtering):
                    if not any(
                        plan.fingerprint == other.fingerprint and _is_named_alike(plan, other) for other in earlier
                    ):
                        earlier.append(plan)
                        skipped = ["the data had been through the filters already"] * (filters != plan.filters)
                        plan = replace(plan, inferred=plan.inferred + inferred + skipped, search=search)
                        yield from _trainings(run, plan)
            except DataError as error:
                # The fault to report is the plainest: that of our own reading, filtered as the Explorer does.
                fault = error if not position and reading.options in (None, given.sources.options) else fault
    if not earlier:
        raise fault


def _is_named_alike(first: Plan, second: Plan) -> bool:
    return _names(first.data) == _names(second.data)


def _names(data: Dataset) -> list[str]:
    return list(map(plain_text, data.frame.columns))


def _plans_on(run: Run, given: Given, learner: Accepted, reading: Reading, filtering: Filtering) -> Iterator[Plan]:
    """One plan for each attribute that could be the class."""
    release, scheme = learner.runnable.release, learner.runnable.scheme
    is_mapped = scheme.short_name == "InputMappedClassifier" and reading.test is not None
    data = reading.data.with_class(filtering.class_name)
    data, test = filtered(data, None if is_mapped else reading.test, filtering.schemes(release))
    if fault := _header_fault(run, data):
        raise DataError(
            f"{fault}{' after its filters' if filtering.filters else ''}. Give the data that it was run on."
        )
    is_class_named = given.sources.is_class_named
    if is_class_named and reading.data.class_name in data.frame:
        data = data.with_class(reading.data.class_name)
    for name in class_candidates(run, data, is_class_named):
        train = whole = data.with_class(name)
        inferred = [] if name == data.frame.columns[-1] or is_class_named else [f"the class is {quoted(name)}"]
        inferred += ["no class was set for filtering"] * bool(filtering.classless)
        resampling, test_header = _resampling(run, given, len(train), inferred), None
        if resampling.method == "test":
            assert reading.test is not None
            if is_mapped:
                test, test_header = _mapped(scheme, train, reading.test)
            assert test is not None
            whole = with_test_rows(train, test)
            check_counts(run, whole.take(slice(len(train), None)), "the test set")
        yield Plan(learner, reading, filtering, whole, len(whole) - len(train), resampling, inferred, test_header)


def _mapped(scheme: Scheme, train: Dataset, test: Dataset) -> tuple[Dataset, Encoded]:
    """The test rows as an InputMappedClassifier passes them on, and the header that they had."""
    rows = (test.with_class(train.class_name) if train.class_name in test.frame else test).encode()
    mapped = runtime.call(loaders.mapped, scheme, train.take(slice(0)).encode(), rows)
    return Dataset.from_encoded(mapped), rows.take(np.arange(0))


def _trainings(run: Run, plan: Plan) -> Iterator[Plan]:
    """Unless it cross-validates or splits, WEKA's command line gives an updateable learner one row at a time."""
    plan = replace(plan, is_classless=run.task in ("clustering", "association") and not run.setup.class_name)
    yield plan
    if run.task == "selection" and not run.setup.class_name and plan.data.class_index == len(plan.data.attributes) - 1:
        yield replace(plan, is_classless=True, inferred=[*plan.inferred, "no class was set"])
    may_be_streamed = (plan.resampling.method in ("test", "train") or not run.predicts) and not run.setup.relation
    if may_be_streamed and runtime.call(reprint.is_updateable, plan.scheme):
        inferred = [*plan.inferred, "it was trained row by row, as on WEKA's command line"]
        yield replace(plan, is_row_by_row=True, inferred=inferred)


def _header_fault(run: Run, data: Dataset) -> str | None:
    setup, names = run.setup, _names(data)
    saved = list(map(plain_text, setup.attributes))
    ignored = set(map(plain_text, setup.ignored))
    if saved and saved != sorted(names, key=lambda name: name in ignored):
        lacking, surplus = [n for n in saved if n not in names], [n for n in names if n not in saved]
        parts = [f"lacks {join_names(lacking)}"] * bool(lacking) + [f"also has {join_names(surplus)}"] * bool(surplus)
        return f"the data has other attributes than the run: it {' and '.join(parts) or 'has them in another order'}"
    if setup.attribute_count not in (None, len(names)):
        return f"the run had {setup.attribute_count} attributes, but the data has {len(names)}"
    if setup.rows not in (None, len(data)) and run.kind != "experiment":  # there, each split's size is checked
        return f"the run had {setup.rows} rows, but the data has {len(data)}"
    return None


def _resampling(run: Run, given: Given, rows: int, inferred: list[str]) -> Resampling:
    if run.kind == "experiment" and not run.mode:
        return Resampling("split")
    mode = run.mode or ("folds" if given.folds else "split" if given.split else "test")
    if run.kind == "listing" and mode == "test" and given.sources.test is None:
        mode = "split"
    if mode == "folds":
        folds = run.setup.folds or given.folds or (int(run.listing.predictions.fold[-1]) + 1 if run.listing else None)
        return Resampling("folds", folds or 10)
    if mode in ("test", "train"):
        return Resampling(mode)
    percent = run.setup.percent or given.split
    if percent is None:
        tested: Any = (
            len(run.listing.predictions) if run.listing else run.value(TOTAL) + np.nan_to_num(run.value(IGNORED))
        )
        if np.isnan(tested) and run.value(second_title(CORRECT)) > 0:
            tested = np.round(100 * run.value(CORRECT) / run.value(second_title(CORRECT)))
        share = 100 * (tested if mode == "train-split" else rows - tested) / rows
        near = [p for p in (66, *(round(share, digits) for digits in range(8))) if abs(p - share) * rows < 50]
        if not near or not 1 <= near[0] < 100:
            raise Lacking("The file does not give the percentage of its split. Give it with `split`.")
        percent = near[0]
        inferred.append(f"a {percent:g}% split, from the number of rows")
    return Resampling("split", percent=percent)
