"""Other ways to make a figure than the table's protocol: those that flatter a learner, its defaults, and releases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wekabridge.data.test_sets import with_test_rows
from wekabridge.evaluation.splits import Resampling
from wekabridge.jvm.release import BUNDLED_VERSION
from wekabridge.legacy.published.table import Entry
from wekabridge.replication.recipes import Protocol, Recipe
from wekabridge.replication.tables.reruns import Reruns

TRAINING_ROWS = "scoring on the training rows"
_RESAMPLE = "weka.filters.supervised.instance.Resample"
_SELECT = "weka.filters.supervised.attribute.AttributeSelection"
_RANK = '-E weka.attributeSelection.InfoGainAttributeEval -S "weka.attributeSelection.Ranker -N {}"'
_RELEASES = (BUNDLED_VERSION, "3.8.1", "3.6.14")
"""One from each era between which learners changed."""

Change = Callable[[Reruns, Entry, Recipe], Recipe | None]


@dataclass(frozen=True)
class Hypothesis:
    name: str
    """It completes "equals what ... gives"."""
    change: Change
    """Turns the recipe of a figure into another. It returns None if the hypothesis does not apply."""
    flatters: bool = True
    is_one_of_many: bool = False
    """Whether other seeds or settings of it are as likely, so that a figure near its own is worth a word."""
    changes_rows: bool = False
    remark: str = ""
    doubtful_remark: str = ""
    """In place of `remark`, if chance could explain the match."""


def hypotheses() -> Iterator[Hypothesis]:
    """Yield the cheapest first: one model, then one more run, then runs on more rows or with another jar."""
    with_other_rows = partial(Hypothesis, is_one_of_many=True, changes_rows=True)
    yield Hypothesis(TRAINING_ROWS, _on_training_rows)
    yield with_other_rows("a test set inside the training set", _inside_training_set)
    yield Hypothesis(
        "the learner with its defaults",
        _with_defaults,
        flatters=False,
        remark=" The label's options seem not to be applied.",
        doubtful_remark=" The label's options may not have been applied.",
    )
    yield Hypothesis("supervised discretisation on all rows", _after("weka.filters.supervised.attribute.Discretize"))
    yield Hypothesis("selection by CFS on all rows", _after(_SELECT))
    yield Hypothesis("an ID column", _after("weka.filters.unsupervised.attribute.AddID"), is_one_of_many=True)
    yield with_other_rows("resampling before the split", _after(_RESAMPLE))
    yield with_other_rows("resampling to equal classes before the split", _after(f"{_RESAMPLE} -B 1"))
    unsupervised = _after("weka.filters.unsupervised.instance.Resample")
    yield Hypothesis("unsupervised resampling before the split", unsupervised, changes_rows=True)
    for release in _RELEASES:
        yield Hypothesis(f"WEKA {release}", partial(_on_release, release), flatters=False)
    yield with_other_rows("SMOTE before the split", _after("weka.filters.supervised.instance.SMOTE"))
    yield with_other_rows("data with each row duplicated", _duplicated)
    for kept in (5, 10):
        yield Hypothesis(f"selection of {kept} attributes by information gain on all rows", partial(_ranked, kept))


def _on_training_rows(reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe:
    return replace(recipe, protocol=Protocol(Resampling("train"), weka=recipe.protocol.weka))


def _inside_training_set(reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe | None:
    """Train on all rows, and test on some of them. If it is not known which, test on all."""
    problem = recipe.data.problem
    if recipe.resampling.method == "split":
        rows, once = problem.train, replace(recipe.resampling, repeats=1)
        test = rows.take(once.splits(rows.targets, len(rows.labels))[0].test)
    elif problem.test_rows:
        rows, test = problem.data, problem.data.take(slice(problem.train_rows, None))
    else:
        return _on_training_rows(reruns, entry, recipe) if entry.claim.origin.mode == "test" else None
    overlapping = recipe.data.with_rows(with_test_rows(rows, test), len(test))
    return replace(recipe, data=overlapping, protocol=Protocol(Resampling("test"), weka=recipe.protocol.weka))


def _with_defaults(reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe | None:
    name, _, options = recipe.learner.given.partition(" ")
    return reruns.recipe(entry, name, recipe.protocol) if options else None


def _after(text: str) -> Change:
    def filtered(reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe | None:
        if recipe.resampling.method == "test":  # a filter is then fitted on the training rows alone
            return None
        return replace(recipe, data=reruns.data(entry, [text]))

    return filtered


def _ranked(kept: int, reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe | None:
    if len(recipe.data.rows.attributes) - 1 <= kept:
        return None
    return _after(f"{_SELECT} {_RANK.format(kept)}")(reruns, entry, recipe)


def _duplicated(reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe | None:
    if recipe.data.problem.test_rows:
        return None
    rows = recipe.data.rows
    return replace(recipe, data=recipe.data.with_rows(rows.take(np.tile(np.arange(len(rows)), 2)), 0))


def _on_release(release: str, reruns: Reruns, entry: Entry, recipe: Recipe) -> Recipe | None:
    """Change the release, unless the user named it."""
    if reruns.request.weka or release == (recipe.protocol.weka or BUNDLED_VERSION):
        return None
    protocol = replace(recipe.protocol, weka=None if release == BUNDLED_VERSION else release)
    return reruns.recipe(entry, recipe.learner.given, protocol)
