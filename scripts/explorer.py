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
    cost: list[list[float]] | None = None,
    predictions: bool = False,
) -> str:
    """The text that "Save result buffer" writes, after 10 folds or a percentage split."""
    found = find_release(release)
    schemes = found.scheme(scheme), [found.scheme(text, "weka.filters") for text in filters]
    return _worker.call("explorer:_classify", *schemes, str(data), split, seed, class_index, cost, predictions)


def _classify(
    scheme: Scheme,
    filters: list[Scheme],
    path: str,
    split: int | None,
    seed: int,
    class_index: int,
    cost: Any,
    predictions: bool,
) -> str:
    from wekabridge.jvm.java.machine import using

    with using(scheme.classpath) as weka:
        data = weka["weka.core.converters.ConverterUtils$DataSource"].read(path)
        for step in map(weka.create, filters):
            data.setClassIndex(data.numAttributes() - 1)
            step.setInputFormat(data)
            data = weka["weka.filters.Filter"].useFilter(data, step)
        panel = weka["weka.gui.explorer.ClassifierPanel"]()

        def part(name: str) -> Any:
            field = panel.getClass().getDeclaredField(f"m_{name}")
            field.setAccessible(True)
            return field.get(panel)

        panel.setInstances(data)
        part("ClassCombo").setSelectedIndex(class_index % data.numAttributes())
        part("ClassifierEditor").setValue(weka.create(scheme))
        part("RandomSeedText").setText(str(seed))
        if split:
            part("PercentBut").setSelected(True)
            part("PercentText").setText(str(split))
        if cost:
            part("EvalWRTCostsBut").setSelected(True)
            matlab = "[" + ";".join(" ".join(map(str, row)) for row in cost) + "]"
            part("CostMatrixEditor").setValue(weka["weka.classifiers.CostMatrix"].parseMatlab(matlab))
        if predictions and weka.is_legacy:
            part("OutputPredictionsTextBut").setSelected(True)
        elif predictions:
            part("ClassificationOutputEditor").setValue(
                weka["weka.classifiers.evaluation.output.prediction.PlainText"]()
            )
        start = panel.getClass().getDeclaredMethod("startClassifier")
        start.setAccessible(True)
        start.invoke(panel)
        while part("RunThread") is not None:
            time.sleep(0.05)
        history = part("History")
        return str(history.getNamedBuffer(history.getList().getModel().getElementAt(0)))
