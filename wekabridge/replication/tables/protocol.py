"""`Protocol`: how a table's figures may have been made, and the usual ones in the order in which they are tried."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from wekabridge.evaluation.claims import Origin
from wekabridge.evaluation.splits import Resampling
from wekabridge.jvm.release import BUNDLED_VERSION
from wekabridge.replication.search import SEEDS


@dataclass(frozen=True)
class Protocol:
    resampling: Resampling = field(default_factory=Resampling)
    is_mean_of_folds: bool = False
    """Whether a figure is the mean of each fold's own, as in the Experimenter, and not that of the pooled rows."""
    weka: str | None = None
    """A version or a jar. None is the bundled release, with another in its place for a class that it lacks."""

    def __str__(self) -> str:
        mean = ", mean of folds" * (self.is_mean_of_folds and self.resampling.method == "folds")
        return f"{self.resampling}{mean}; WEKA {self.weka or BUNDLED_VERSION}"

    def with_seed(self, seed: int) -> "Protocol":
        return replace(self, resampling=replace(self.resampling, seed=seed))

    def each_repeat(self) -> Iterator["Protocol"]:
        once = replace(self, resampling=replace(self.resampling, repeats=1))
        return (once.with_seed(self.resampling.seed + repeat) for repeat in range(self.resampling.repeats))

    def under(self, stated: Origin, *, has_test_set: bool = False) -> "Protocol":
        """This protocol, changed as far as is needed to agree with what is stated of a figure."""
        usual = self.resampling
        is_averaged = bool(stated.is_mean_of_folds or stated.results or (stated.repeats or 1) > 1)
        method = stated.mode or ("folds" if stated.folds else "split" if stated.percent else None)
        if has_test_set and method in (None, "test"):
            return Protocol(Resampling("test"), weka=self.weka)
        if method == "test":
            method = "split" if usual.method == "train" else usual.method
        method = method or ("folds" if is_averaged and usual.method == "train" else usual.method)
        if method == "train":
            return Protocol(Resampling("train"), weka=self.weka)

        folds = (stated.folds or usual.folds) if method == "folds" else 1
        repeats = stated.repeats or usual.repeats
        # Where the Experimenter has averaged the folds, each repeat is one result.
        if stated.results and not stated.repeats and stated.results != usual.repeats:
            folds = folds if stated.folds or stated.results % folds == 0 else _usual_divisor(stated.results)
            repeats = max(stated.results // folds, 1)
        seed = stated.seed if stated.seed is not None else 1 if repeats > 1 else usual.seed
        is_mean = self.is_mean_of_folds or bool(stated.results) or repeats > 1
        is_mean = is_mean if stated.is_mean_of_folds is None else stated.is_mean_of_folds
        if method == "folds" and folds > 1:
            return Protocol(Resampling("folds", folds, seed=seed, repeats=repeats), is_mean, self.weka)
        order = "stratified" if repeats > 1 and usual.repeats == 1 else usual.order
        seed = 1 if order == "preserved" else seed
        split = Resampling("split", percent=stated.percent or usual.percent, seed=seed, repeats=repeats, order=order)
        return Protocol(split, weka=self.weka)


def _usual_divisor(results: int) -> int:
    return next(folds for folds in (10, 5, 3, 2, 1) if results % folds == 0)


def usual_protocols() -> Iterator[Protocol]:
    """The likeliest first. The later one comes, the more evidence it needs."""
    common = [Resampling(), Resampling("train"), _split(66), Resampling(folds=5), _split(70), _split(80)]
    yield from map(Protocol, common)
    yield Protocol(Resampling(repeats=10), is_mean_of_folds=True)
    yield from (Protocol(Resampling(seed=seed)) for seed in SEEDS)
    yield from (Protocol(Resampling(folds=folds)) for folds in (20, 3, 2, 15, 4, 6, 7, 8, 9))
    yield from (Protocol(_split(percent)) for percent in (75, 60, 90, 50, 67, 85, 65))
    yield Protocol(Resampling(), is_mean_of_folds=True)
    yield Protocol(Resampling(folds=5, repeats=10), is_mean_of_folds=True)
    yield Protocol(Resampling("split", repeats=10, order="stratified"))
    yield from (Protocol(Resampling("split", percent=percent, order="preserved")) for percent in (66, 70, 80))
    yield from (Protocol(way).with_seed(seed) for way in common[2:] for seed in SEEDS)


def _split(percent: float) -> Resampling:
    return Resampling("split", percent=percent)
