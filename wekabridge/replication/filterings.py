"""What a Relation line leaves open: which attribute was the class while its filters ran, if any was."""

from collections.abc import Iterator
from dataclasses import dataclass

from wekabridge.data.dataset import Dataset
from wekabridge.experiment.filters import filter_schemes
from wekabridge.jvm.release import Classless, Release, Scheme
from wekabridge.replication.readings import columns_with_labels


@dataclass(frozen=True)
class Filtering:
    """One way to apply the filters of a Relation line."""

    filters: tuple[str, ...]
    class_name: str
    classless: tuple[int, ...] = ()
    """The positions of the filters that run with no class set."""

    def schemes(self, release: Release) -> list[Scheme]:
        schemes = enumerate(filter_schemes(self.filters, release))
        return [Classless.of(scheme) if position in self.classless else scheme for position, scheme in schemes]


def filterings(
    filters: list[str], data: Dataset, labels: tuple[str, ...] | None, is_class_named: bool
) -> Iterator[Filtering]:
    """Likeliest first. The Explorer filters with the last attribute as the class, whichever it then predicts."""
    chain = tuple(filters)
    yield Filtering(chain, data.class_name)
    if not chain:
        return
    others = [data.frame.columns[-1]] if is_class_named else columns_with_labels(data, labels)
    yield from (Filtering(chain, name) for name in others if name != data.class_name)
    free = tuple(position for position, text in enumerate(chain) if not text.startswith("weka.filters.supervised."))
    for classless in dict.fromkeys([free, *((position,) for position in free)]):
        if classless:
            yield Filtering(chain, data.class_name, classless)
    yield Filtering((), data.class_name)  # a table that was saved after filtering has no Relation line to say so
