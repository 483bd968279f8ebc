"""Other ways to make a figure than the table's protocol: those that flatter a learner, its defaults, and releases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wekabridge.data.test_sets import with_test_rows
from wekabridge.errors import WekabridgeError
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.problem import Problem
from wekabridge.jvm.release import BUNDLED_VERSION
from wekabridge.legacy.published.table import Entry
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.replication.tables.trials import Trials
from wekabridge.replication.tables.values import Value

TRAINING_ROWS = "scoring on the training rows"
_RESAMPLE = "weka.filters.supervised.instance.Resample"
_SELECT = "weka.filters.supervised.attribute.AttributeSelection"
_RANK = '-E weka.attributeSelection.InfoGainAttributeEval -S "weka.attributeSelection.Ranker -N {}"'
_RELEASES = (BUNDLED_VERSION, "3.8.1", "3.6.14")
"""One from each era between which learners changed."""


@dataclass(frozen=True)
class Way:
    name: str
    """It completes "equals what ... gives"."""
    run: Callable[[Trials, Entry, str, Protocol], Value | None]
    """Given the scheme and the protocol of the figure. None if this way does not apply to them."""
    flatters: bool = True
    is_one_of_many: bool = False
    """Whether other seeds or settings of it are as likely, so that a figure near its own is worth a word."""
    changes_rows: bool = False
    remark: str = ""

    def value(self, trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
        try:
            return self.run(trials, entry, scheme, protocol)
        except WekabridgeError:  # the learner cannot take such data, or the release lacks it
            return None


def ways() -> Iterator[Way]:
    """The cheapest first: one model, then one more run, then runs on more rows or with another jar."""
    yield Way(TRAINING_ROWS, _on_training_rows)
    yield Way("a test set inside the training set", _inside_training_set, is_one_of_many=True, changes_rows=True)
    yield Way("the learner with its defaults", _defaults, False, remark=" The label's options seem not to be applied.")
    yield Way("supervised discretisation on all rows", _after("weka.filters.supervised.attribute.Discretize"))
    yield Way("selection by CFS on all rows", _after(_SELECT))
    yield Way("an ID column", _after("weka.filters.unsupervised.attribute.AddID"), is_one_of_many=True)
    adding_rows = partial(Way, is_one_of_many=True, changes_rows=True)
    yield adding_rows("resampling before the split", _after(_RESAMPLE))
    yield adding_rows("resampling to equal classes before the split", _after(f"{_RESAMPLE} -B 1"))
    yield Way(
        "unsupervised resampling before the split", _after(_RESAMPLE.replace("super", "unsuper")), changes_rows=True
    )
    for release in _RELEASES:
        yield Way(f"WEKA {release}", partial(_on_release, release), False)
    yield adding_rows("SMOTE before the split", _after("weka.filters.supervised.instance.SMOTE"))
    yield adding_rows("data with each row duplicated", _duplicated)
    for kept in (5, 10):
        yield Way(f"selection of {kept} attributes by information gain on all rows", partial(_ranked, kept))


def _on_training_rows(trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
    return trials.value(entry, scheme, Protocol(Resampling("train"), weka=protocol.weka))


def _inside_training_set(trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
    """The model is trained on all rows, and tested on some of them. If it is not known which, on all."""
    problem = trials.problem(entry)
    if protocol.resampling.method == "split":
        data, once = problem.train, next(protocol.each_repeat()).resampling
        test = data.take(once.splits(data.targets, len(data.labels))[0].test)
    elif problem.test_rows:
        data, test = problem.data, problem.data.take(slice(problem.train_rows, None))
    else:
        return _on_training_rows(trials, entry, scheme, protocol) if entry.claim.origin.mode == "test" else None
    overlapping = replace(problem, data=with_test_rows(data, test), test_rows=len(test))
    return trials.value(entry, scheme, Protocol(Resampling("test"), weka=protocol.weka), overlapping)


def _defaults(trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
    name, _, options = scheme.partition(" ")
    return trials.value(entry, name, protocol) if options else None


def _after(text: str) -> Callable[[Trials, Entry, str, Protocol], Value | None]:
    def run(trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
        if protocol.resampling.method == "test":  # a filter is then fitted on the training rows alone
            return None
        return trials.value(entry, scheme, protocol, trials.problem(entry, [text]))

    return run


def _ranked(kept: int, trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
    if trials.problem(entry).data.frame.shape[1] - 1 <= kept:
        return None
    return _after(f"{_SELECT} {_RANK.format(kept)}")(trials, entry, scheme, protocol)


def _duplicated(trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
    problem: Problem = trials.problem(entry)
    if problem.test_rows:
        return None
    twice = problem.data.take(np.tile(np.arange(len(problem.data)), 2))
    return trials.value(entry, scheme, protocol, replace(problem, data=twice))


def _on_release(release: str, trials: Trials, entry: Entry, scheme: str, protocol: Protocol) -> Value | None:
    if trials.weka or release == (protocol.weka or BUNDLED_VERSION):  # a release that the user named is not doubted
        return None
    return trials.value(entry, scheme, replace(protocol, weka=None if release == BUNDLED_VERSION else release))
