"""Training and applying WEKA classifiers."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from typing import Any

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.evaluation.splits import Split
from wekabridge.jvm.java import loops
from wekabridge.jvm.java.instances import row_getter, subset, to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.release import Scheme

# Threads are kept, because the JVM never forgets one that has called it.
threads = cache(ThreadPoolExecutor)


def check(scheme: Scheme, interface: str = "weka.classifiers.Classifier") -> None:
    """Raise `UsageError` unless the class is of the right kind and takes these options."""
    with using(scheme.classpath, UsageError) as weka:
        kind = weka[scheme.class_name].class_
        is_abstract = kind.getModifiers() & 0x400
        if is_abstract or not weka[interface].class_.isAssignableFrom(kind):
            raise UsageError(f"{scheme.class_name} is not a {interface.rpartition('.')[2]} that can run.")
        weka.create(scheme)


def distributions(weka: Weka, model: Any, instances: Any) -> np.ndarray:
    """The class probabilities of each row. As in WEKA's evaluation, the model does not see the true class."""
    count, rows, row_class = instances.numInstances(), row_getter(weka, instances), weka["weka.core.Instance"]
    loops.for_each(np.arange(count), rows, loops.method(row_class, "setClassMissing"))
    predict = loops.method(weka["weka.classifiers.Classifier"], "distributionForInstance", row_class)
    return loops.vectors(count, rows, predict.bindTo(model))


def run_splits(
    splits: dict[int, Split], scheme: Scheme, data: Encoded, columns: Sequence[list[int]] | None, jobs: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Train and test on each split, on `jobs` threads. Yield each split's position and probabilities."""

    def run(weka: Weka, whole: Any, split: Split) -> np.ndarray:
        model = weka.create(scheme)
        model.buildClassifier(subset(weka, whole, split.train))
        return distributions(weka, model, subset(weka, whole, split.test))

    return on_each_split(run, splits, scheme.classpath, data, columns, jobs)


def on_each_split(
    work: Callable[[Weka, Any, Split], Any],
    splits: dict[int, Split],
    classpath: tuple[str, ...],
    data: Encoded,
    columns: Sequence[list[int]] | None,
    jobs: int,
) -> Iterator[tuple[int, Any]]:
    # Attributes of other kinds hold state that learners and filters change, so each fold then gets its own.
    shareable = columns is None and all(attribute.kind in ("numeric", "nominal") for attribute in data.attributes)
    with using(classpath) as weka:
        shared = to_instances(weka, data) if shareable else None
    own = None if shareable else data
    del data

    def run(position: int) -> tuple[int, Any]:
        with using(classpath) as weka:
            whole = shared if own is None else to_instances(weka, own.select(columns[position]) if columns else own)
            return position, work(weka, whole, splits[position])

    futures = [threads(jobs).submit(run, position) for position in splits]
    try:
        for future in as_completed(futures):
            yield future.result()
    finally:
        for future in futures:
            future.cancel()
