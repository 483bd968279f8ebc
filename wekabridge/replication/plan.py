"""`Given`, what the user supplies beside a saved run, and `Plan`, one guess at how that run was made."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.problem import Problem
from wekabridge.jvm.own_jars import Jars
from wekabridge.jvm.release import Release, Scheme
from wekabridge.replication.filterings import Filtering
from wekabridge.replication.readings import Reading, Sources
from wekabridge.replication.saved_scheme import Accepted
from wekabridge.utils.files import FilePath


@dataclass(frozen=True, eq=False)
class Given:
    sources: Sources
    scheme: str | None = None
    folds: int | None = None
    split: float | None = None
    weka: FilePath | None = None
    seed: int | None = None
    """Like `weka`, it ends the search: no other is tried."""
    jars: Jars = None


@dataclass(frozen=True)
class Hints:
    """What other runs have shown. These are tried first, and the usual ones still follow."""

    releases: tuple[str, ...] = ()
    seeds: tuple[int, ...] = ()
    earlier_tries: int = 0
    """The `distinct_tries` of earlier runs in the same file that have the same `Run.stated_setup`."""


@dataclass(frozen=True, eq=False)
class Plan:
    learner: Accepted
    reading: Reading
    filtering: Filtering
    data: Dataset
    """Filtered, with the rows of a test set at its end."""
    test_rows: int
    resampling: Resampling
    inferred: list[str] = field(default_factory=list)
    test_header: Encoded | None = None
    """The test set's own header, if an InputMappedClassifier mapped its rows."""
    is_row_by_row: bool = False
    """Whether the learner is updated with one row after another, as on WEKA's command line."""
    is_classless: bool = False
    """Whether WEKA is given the data with no class, as for clustering."""
    search: Accepted | None = None
    """The search of an attribute selection."""

    @property
    def release(self) -> Release:
        return self.learner.runnable.release

    @property
    def scheme(self) -> Scheme:
        return self.learner.runnable.scheme

    @property
    def changes(self) -> list[str]:
        """What was changed in the learner or the filters to make them run."""
        schemes = [self.scheme, *self.filtering.schemes(self.release)]
        return list(dict.fromkeys(note for scheme in schemes for note in scheme.notes))

    @property
    def filters(self) -> list[str]:
        return list(self.filtering.filters)

    @cached_property
    def fingerprint(self) -> tuple[str, bool]:
        """Equal for two plans of one run and release if the learner sees the same, the attributes' names aside."""
        data = self.data
        names = {name: str(position) for position, name in enumerate(data.frame.columns)}
        declared = {names[a.name]: replace(a, name=names[a.name]) for a in data.attributes}
        unnamed = replace(data, frame=data.frame.rename(columns=names), class_name=names[data.class_name])
        problem = Problem(replace(unnamed, declared=declared), self.resampling, (), None, self.test_rows)
        return problem.sha256, self.is_row_by_row
