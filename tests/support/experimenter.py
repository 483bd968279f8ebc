"""Setting up WEKA's own Experimenter, as the reference for studies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wekabridge.jvm import runtime
from wekabridge.jvm.release import Scheme, find_release


def save_experiment(
    path: Path,
    schemes: Sequence[str],
    files: Sequence[Path],
    *,
    runs: int = 10,
    split: float | None = None,
    form: str = "",
) -> list[object]:
    """Save a set-up, as XML unless the ending is .exp. Return WEKA's arguments to run it.

    The results go beside it, as ARFF.

    `form` is "preserved" for a split in file order, or "averaged" for the mean of each repeat's folds.
    """
    arguments = str(path), [find_release().scheme(text) for text in schemes], list(map(str, files)), runs, split
    runtime.worker.call(_save, *arguments, form)
    return ["weka.experiment.Experiment", "-l", path, "-r"]


def _save(path: str, schemes: list[Scheme], files: list[str], runs: int, split: float | None, form: str) -> None:
    from jpype import JClass

    from wekabridge.jvm.java.machine import using

    def array_of(kind: Any, items: list[Any]) -> Any:
        """JPype's JArray looks the class up again by its name, and so finds that of the JVM's own class path."""
        array = JClass("java.lang.reflect.Array").newInstance(kind.class_, len(items))
        array[:] = items
        return array

    with using(schemes[-1].classpath) as weka:
        file, describe = JClass("java.io.File"), JClass("java.beans.PropertyDescriptor")
        evaluator, node = weka["weka.experiment.ClassifierSplitEvaluator"](), weka["weka.experiment.PropertyNode"]
        producer = weka[f"weka.experiment.{'RandomSplit' if split else 'CrossValidation'}ResultProducer"]()
        producer.setSplitEvaluator(evaluator)
        if split:
            producer.setTrainPercent(split)
            producer.setRandomizeData(form != "preserved")
        listener, experiment = weka["weka.experiment.InstancesResultListener"](), weka["weka.experiment.Experiment"]()
        listener.setOutputFile(file(str(Path(path).with_suffix(".arff"))))
        steps = [(evaluator, "splitEvaluator", producer), (evaluator.getClassifier(), "classifier", evaluator)]
        if form == "averaged":
            inner, producer = producer, weka["weka.experiment.AveragingResultProducer"]()
            producer.setResultProducer(inner)
            steps.insert(0, (inner, "resultProducer", producer))
        nodes = [node(value, describe(name, owner.getClass()), owner.getClass()) for value, name, owner in steps]
        experiment.setResultProducer(producer)
        experiment.setResultListener(listener)
        experiment.setUsePropertyIterator(True)
        experiment.setPropertyPath(array_of(node, nodes))
        experiment.setPropertyArray(array_of(weka["weka.classifiers.Classifier"], list(map(weka.create, schemes))))
        experiment.setRunUpper(runs)
        for name in files:
            experiment.getDatasets().addElement(file(name))
        weka["weka.experiment.Experiment"].write(path, experiment)
