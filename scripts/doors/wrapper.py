"""The peers that python-weka-wrapper3 gives. They run in our warm JVM, and read the ARFF file as its users do."""

from collections.abc import Callable
from functools import partial
from typing import Any

from doors.inputs import Inputs
from doors.measuring import Work
from wekabridge.jvm import runtime
from wekabridge.jvm.release import find_release


def peer(task: Callable[..., object], class_name: str = "") -> Callable[[Inputs], Work]:
    def prepared(given: Inputs) -> Work:
        arguments = task.__name__, find_release().classpath(), class_name, str(given.arff)
        return partial(runtime.worker.call, f"{__name__}:run", *arguments)

    return prepared


def run(task: str, classpath: tuple[str, ...], class_name: str, path: str) -> None:
    from wekabridge.jvm.java.machine import using

    with using(classpath):
        globals()[task](class_name, path)


def load(_: str, path: str) -> Any:
    from weka.core.converters import load_any_file

    return load_any_file(path, class_index="last")


def fit(class_name: str, path: str) -> tuple[Any, Any]:
    from weka.classifiers import Classifier

    model, data = Classifier(class_name), load("", path)
    if "Regression" in class_name:
        data.class_is_first()
    model.build_classifier(data)
    return model, data


def fit_and_predict(class_name: str, path: str) -> None:
    model, data = fit(class_name, path)
    model.distributions_for_instances(data)


def cross_validate(class_name: str, path: str) -> None:
    """The wrapper's own Evaluation needs a jar of its own, so this calls the class of WEKA's that it wraps."""
    from jpype import JClass
    from weka.classifiers import Classifier

    model, data = Classifier(class_name).jobject, load("", path).jobject
    JClass("weka.classifiers.Evaluation")(data).crossValidateModel(model, data, 10, JClass("java.util.Random")(1))


def apply_filter(class_name: str, path: str) -> None:
    from weka.filters import Filter

    chosen, data = Filter(class_name), load("", path)
    chosen.inputformat(data)
    chosen.filter(data)


def cluster(class_name: str, path: str) -> None:
    from weka.clusterers import Clusterer

    model, data = Clusterer(class_name), load("", path)
    data.no_class()
    model.build_clusterer(data)
    for row in data:
        model.cluster_instance(row)
