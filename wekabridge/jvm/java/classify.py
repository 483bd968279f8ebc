"""Training and applying WEKA's classifiers, and selecting attributes, on each split."""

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
from wekabridge.jvm.java.machine import Weka, on_this_thread, using
from wekabridge.jvm.java.objects import field_of
from wekabridge.jvm.process import Exhausted
from wekabridge.jvm.release import Scheme

# Threads are kept, because the JVM never forgets one that has called it.
threads = cache(ThreadPoolExecutor)


def trained(weka: Weka, scheme: Scheme, instances: Any, *, row_by_row: bool = False) -> Any:
    """Train at once, as the Explorer does, or as WEKA's command line trains an updateable classifier.

    An updateable classifier that cannot use weights refuses weighted data at once, and so gets it row by row.
    """
    from jpype import JException

    model = weka.create(scheme)
    is_updateable = isinstance(model, weka["weka.classifiers.UpdateableClassifier"])
    if not (row_by_row and is_updateable):
        try:
            model.buildClassifier(instances)
            return model
        except JException as error:
            if not (is_updateable and "WeightedInstancesHandler" in str(error.getMessage())):
                raise
    model.buildClassifier(weka["weka.core.Instances"](instances, 0))
    update = loops.method(weka["weka.classifiers.UpdateableClassifier"], "updateClassifier", weka["weka.core.Instance"])
    loops.for_each(np.arange(instances.numInstances()), row_getter(weka, instances), update.bindTo(model))
    return model


def distributions(weka: Weka, model: Any, instances: Any) -> np.ndarray:
    """Return each row's probabilities, or its number. As in WEKA's evaluation, the model does not see the class."""
    count, rows, row_class = instances.numInstances(), row_getter(weka, instances), weka["weka.core.Instance"]
    loops.for_each(np.arange(count), rows, loops.method(row_class, "setClassMissing"))
    predict = loops.method(weka["weka.classifiers.Classifier"], "distributionForInstance", row_class)
    return loops.vectors(count, rows, predict.bindTo(model))


def run_splits(
    splits: dict[int, Split], scheme: Scheme, data: Encoded, columns: Sequence[list[int]] | None, jobs: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Train and test on each split, on `jobs` threads. Yield each split's position and probabilities."""

    def run(weka: Weka, whole: Any, split: Split) -> np.ndarray:
        if len(splits) > 1 or split.fold > 0:
            weka.set_tolerance_for_folds(scheme)
        model = trained(weka, scheme, subset(weka, whole, split.train))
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
    """Call `work` with all rows and each split, on `jobs` threads. Yield each split's position and result."""
    # Attributes of other kinds hold state that learners and filters change, so each fold then gets a copy.
    shareable = columns is None and all(attribute.kind in ("numeric", "nominal") for attribute in data.attributes)
    with using(classpath) as weka:
        shared = to_instances(weka, data) if shareable else None
    unshared = None if shareable else data
    del data  # Java has its copy of shared rows, so their arrays may be freed

    def run(position: int) -> tuple[int, Any]:
        with on_this_thread(weka):
            whole = shared
            if unshared is not None:
                whole = to_instances(weka, unshared.select(columns[position]) if columns else unshared)
            return position, work(weka, whole, splits[position])

    try:
        futures = [threads(jobs).submit(run, position) for position in splits]
    except RuntimeError:  # the system has no memory for another thread's stack
        raise Exhausted("The worker cannot start another thread. Use fewer `jobs`.") from None
    try:
        for future in as_completed(futures):
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def select(
    splits: dict[int, Split], evaluator: Scheme, search: Scheme, data: Encoded, jobs: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield each split's position and the attributes that are kept, in the order in which the learner sees them."""

    def run(weka: Weka, whole: Any, split: Split) -> list[int]:
        # Going through this scheme gives its treatment of weights and unknown classes.
        wrapper, made = weka["weka.classifiers.meta.AttributeSelectedClassifier"](), weka.create(evaluator)
        if isinstance(made, weka["weka.attributeSelection.AttributeTransformer"]):
            raise UsageError(f"{evaluator.short_name} makes new attributes. Use it inside a weka: learner instead.")
        wrapper.setClassifier(weka["weka.classifiers.rules.ZeroR"]())
        wrapper.setEvaluator(made)
        wrapper.setSearch(weka.create(search))
        wrapper.buildClassifier(subset(weka, whole, split.train))
        kept = field_of(wrapper, "m_AttributeSelection").selectedAttributes()
        return [int(index) for index in kept if index != whole.classIndex()]

    return on_each_split(run, splits, max(evaluator.classpath, search.classpath, key=len), data, None, jobs)
