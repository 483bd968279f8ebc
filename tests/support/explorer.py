"""WEKA's Explorer, run without a display, for real result buffers in tests and samples."""

import time
from pathlib import Path
from typing import Any

from wekabridge.jvm import runtime
from wekabridge.jvm.process import Worker
from wekabridge.jvm.release import Scheme, find_release

_worker = Worker(lambda: runtime.java_environment("-Djava.awt.headless=true"), runtime.JAVA_SETUP)


def explorer_buffer(
    scheme: str,
    data: Path,
    *,
    release: str | None = None,
    filters: tuple[str, ...] = (),
    split: int | None = None,
    seed: int = 1,
    class_index: int = -1,
    cost: list[list[float | str]] | None = None,
    predictions: bool | str = False,
    on_train: bool = False,
    test: Path | None = None,
    filters_have_class: bool = True,
) -> str:
    """The text that "Save result buffer" writes, after 10 folds, a percentage split or a supplied test set.

    `predictions` may be the options of the listing, such as "-decimals 1".
    """
    found = find_release(release)
    schemes = found.scheme(scheme), [found.scheme(text, "weka.filters") for text in filters]
    how = split, seed, class_index, cost, predictions, test and str(test), filters_have_class, on_train
    return _worker.call(_classify, *schemes, str(data), *how)


def _classify(
    scheme: Scheme,
    filters: list[Scheme],
    path: str,
    split: int | None,
    seed: int,
    class_index: int,
    cost: Any,
    predictions: bool | str,
    test: str | None,
    filters_have_class: bool,
    on_train: bool,
) -> str:
    from wekabridge.jvm.java.machine import using

    with using(scheme.classpath) as weka:
        data = _loaded(weka, path, filters, filters_have_class)
        panel = _Panel(weka, "ClassifierPanel", data)
        field, part = panel.field, panel.part
        part("TrainBut" if on_train else "CVBut").setSelected(True)
        part("ClassCombo").setSelectedIndex(class_index % data.numAttributes())
        part("ClassifierEditor").setValue(weka.create(scheme))
        part("RandomSeedText").setText(str(seed))
        if split:
            part("PercentBut").setSelected(True)
            part("PercentText").setText(str(split))
        if test:
            loader = weka["weka.core.converters.ConverterUtils"].getLoaderForFile(test)
            loader.setFile(weka["java.io.File"](test))
            part("TestSplitBut").setSelected(True)
            field("TestLoader").set(panel.java, loader)
            field("TestClassIndex").setInt(panel.java, loader.getStructure().numAttributes() - 1)
        if cost:
            part("EvalWRTCostsBut").setSelected(True)
            matlab = "[" + ";".join(" ".join(map(str, row)) for row in cost) + "]"
            part("CostMatrixEditor").setValue(weka["weka.classifiers.CostMatrix"].parseMatlab(matlab))
        if predictions and weka.is_legacy:
            part("OutputPredictionsTextBut").setSelected(True)
        elif predictions:
            listing = weka["weka.classifiers.evaluation.output.prediction.PlainText"]()
            listing.setOptions([] if predictions is True else predictions.split())
            part("ClassificationOutputEditor").setValue(listing)
        return panel.run("startClassifier")


def cluster_buffer(
    scheme: str,
    data: Path,
    *,
    release: str | None = None,
    filters: tuple[str, ...] = (),
    split: int | None = None,
    test: Path | None = None,
    class_index: int | None = None,
    ignored: tuple[int, ...] = (),
) -> str:
    """A buffer of the Cluster panel. With `class_index`, the mode is classes to clusters."""
    found = find_release(release)
    schemes = found.scheme(scheme, "weka.clusterers"), [found.scheme(text, "weka.filters") for text in filters]
    return _worker.call(_cluster, *schemes, str(data), split, test and str(test), class_index, ignored)


def _cluster(
    scheme: Scheme,
    filters: list[Scheme],
    path: str,
    split: int | None,
    test: str | None,
    class_index: int | None,
    ignored: tuple[int, ...],
) -> str:
    from wekabridge.jvm.java.machine import using

    with using(scheme.classpath) as weka:
        data = _loaded(weka, path, filters)
        panel = _Panel(weka, "ClustererPanel", data)
        panel.part("ClustererEditor").setValue(weka.create(scheme))
        panel.part("StorePredictionsBut").setSelected(False)
        panel.part("ignoreKeyList").setSelectedIndices(list(ignored))
        if split:
            panel.part("PercentBut").setSelected(True)
            panel.part("PercentText").setText(str(split))
        if test:
            panel.part("TestSplitBut").setSelected(True)
            panel.field("TestInstances").set(panel.java, _loaded(weka, test, []))
        if class_index is not None:
            panel.part("ClassesToClustersBut").setSelected(True)
            panel.part("ClassCombo").setSelectedIndex(class_index % data.numAttributes())
        return panel.run("startClusterer")


def association_buffer(scheme: str, data: Path, *, release: str | None = None, filters: tuple[str, ...] = ()) -> str:
    """A buffer of the Associate panel."""
    found = find_release(release)
    schemes = found.scheme(scheme, "weka.associations"), [found.scheme(text, "weka.filters") for text in filters]
    return _worker.call(_associate, *schemes, str(data))


def _associate(scheme: Scheme, filters: list[Scheme], path: str) -> str:
    from wekabridge.jvm.java.machine import using

    with using(scheme.classpath) as weka:
        panel = _Panel(weka, "AssociationsPanel", _loaded(weka, path, filters))
        panel.part("AssociatorEditor").setValue(weka.create(scheme))
        return panel.run("startAssociator")


def selection_buffer(
    evaluator: str,
    search: str,
    data: Path,
    *,
    release: str | None = None,
    folds: int | None = None,
    seed: int = 1,
    class_index: int = -1,
) -> str:
    """A buffer of the Select attributes panel."""
    schemes = (find_release(release).scheme(text, "weka.attributeSelection") for text in (evaluator, search))
    return _worker.call(_select, *schemes, str(data), folds, seed, class_index)


def _select(evaluator: Scheme, search: Scheme, path: str, folds: int | None, seed: int, class_index: int) -> str:
    from wekabridge.jvm.java.machine import using

    with using(evaluator.classpath) as weka:
        data = _loaded(weka, path, [])
        panel = _Panel(weka, "AttributeSelectionPanel", data)
        for name, scheme in (("AttributeEvaluatorEditor", evaluator), ("AttributeSearchEditor", search)):
            editor = panel.part(name)
            # The panel would ask in a dialog whether to change the other of the two.
            listeners = _field(editor, "m_Support")
            listeners.set(editor, weka["java.beans.PropertyChangeSupport"](editor))
            editor.setValue(weka.create(scheme))
        classes = panel.part("ClassCombo")
        has_no_class_entry = classes.getItemCount() - data.numAttributes()
        classes.setSelectedIndex(class_index % data.numAttributes() + has_no_class_entry)
        if folds:
            panel.part("CVBut").setSelected(True)
            panel.part("CVText").setText(str(folds))
            panel.part("SeedText").setText(str(seed))
        return panel.run("startAttributeSelection")


def _loaded(weka: Any, path: str, filters: list[Scheme], filters_have_class: bool = True) -> Any:
    data = weka["weka.core.converters.ConverterUtils$DataSource"].read(path)
    for step in map(weka.create, filters):
        data.setClassIndex(data.numAttributes() - 1 if filters_have_class else -1)
        step.setInputFormat(data)
        data = weka["weka.filters.Filter"].useFilter(data, step)
    data.setClassIndex(-1)
    return data


def _field(owner: Any, name: str) -> Any:
    found = owner.getClass().getDeclaredField(name)
    found.setAccessible(True)
    return found


class _Panel:
    """One of the Explorer's panels, worked through its private fields."""

    def __init__(self, weka: Any, name: str, data: Any) -> None:
        self.java = weka[f"weka.gui.explorer.{name}"]()
        self.java.setInstances(data)

    def field(self, name: str) -> Any:
        return _field(self.java, f"m_{name}")

    def part(self, name: str) -> Any:
        return self.field(name).get(self.java)

    def run(self, method: str) -> str:
        start = self.java.getClass().getDeclaredMethod(method)
        start.setAccessible(True)
        start.invoke(self.java)
        thread = self.part("RunThread")
        while thread is not None and thread.isAlive():
            time.sleep(0.01)
        history = self.part("History")
        return str(history.getNamedBuffer(history.getList().getModel().getElementAt(0)))
