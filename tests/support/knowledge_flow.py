"""WEKA's Knowledge Flow, run without a display: the reference for studies that are made of layouts.

A layout is given as a chain. Each link is a step's kind and its settings, such as `("Filter", "Remove -R 1")`.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wekabridge.jvm import runtime
from wekabridge.jvm.process import Worker
from wekabridge.jvm.release import find_release

_worker = Worker(lambda: runtime.java_environment("-Djava.awt.headless=true"), runtime.JAVA_SETUP)
_PACKAGES = {"Filter": "weka.filters", "Classifier": "weka.classifiers"}
_SPLITS = ("CrossValidationFoldMaker", "TrainTestSplitMaker")


def saved_flow(path: Path, data: Path, chain: Sequence[tuple[str, Any]], release: str | None = None) -> str:
    """Save a layout from a loader, through the chain, to an evaluator. Run it, and return what the evaluator prints.

    Up to WEKA 3.7, the ending .kfml gives XML and .kf the binary form. Later releases write JSON.
    """
    found = find_release(release)
    links = [(kind, found.scheme(how, _PACKAGES[kind]) if kind in _PACKAGES else how) for kind, how in chain]
    links = [("Loader", str(data)), *links, ("ClassifierPerformanceEvaluator", {})]
    function = "_beans" if found.version < "3.8" else "_steps"
    return _worker.call_within(
        60, resolve_name(f"support.knowledge_flow:{function}"), found.classpath(), str(path), links
    )


def _made(weka: Any, package: str, kind: str, how: Any) -> Any:
    from jpype import JClass

    step = weka[f"{package}.{kind}"]()
    if kind == "Loader":
        loader = weka[f"weka.core.converters.{'CSV' if how.endswith('.csv') else 'Arff'}Loader"]()
        loader.setFile(JClass("java.io.File")(how))
        step.setLoader(loader)
    elif kind in _PACKAGES:
        step.setWrappedAlgorithm(weka.create(how))
    else:
        for name, value in how.items():
            getattr(step, f"set{name}")(value)
    return step


def _connections(links: list[tuple[str, Any]]) -> list[tuple[int, str]]:
    found, names = [], ["dataSet"]
    for position, (kind, _) in enumerate(links[:-1]):
        names = (
            ["trainingSet", "testSet"] if kind in _SPLITS else ["batchClassifier"] if kind == "Classifier" else names
        )
        found += [(position, name) for name in names]
    return found


def _steps(classpath: tuple[str, ...], path: str, links: list[tuple[str, Any]]) -> str:
    from jpype import JClass, JProxy

    from wekabridge.jvm.java.machine import using

    with using(classpath) as weka:
        links = [*links, ("TextViewer", {})]
        flow, managers = weka["weka.knowledgeflow.Flow"](), []
        for position, (kind, how) in enumerate(links):
            step = _made(weka, "weka.knowledgeflow.steps", kind, how)
            step.setName(f"{kind}{position}")
            managers.append(weka["weka.knowledgeflow.StepManagerImpl"](step))
            flow.addStep(managers[-1])
        for position, name in [*_connections(links[:-1]), (len(links) - 2, "text")]:
            flow.connectSteps(managers[position], managers[position + 1], name, True)
        flow.saveFlow(JClass("java.io.File")(path))
        executor = weka["weka.knowledgeflow.BaseExecutionEnvironment"]().getDefaultFlowExecutor()
        executor.setFlow(flow)
        said: list[str] = []
        listener = dict.fromkeys(("logMessage", "statusMessage"), lambda message: said.append(str(message)))
        executor.setLogger(JProxy(weka["weka.gui.Logger"], dict=listener))
        executor.runParallel()
        end = time.monotonic() + 45
        while not (results := step.getResults()):
            if time.monotonic() > end:
                raise RuntimeError("The flow gives no result.\n" + "\n".join(said)[-2500:])
            time.sleep(0.02)
        executor.waitUntilFinished()
        return str(next(iter(results.values())))


def _beans(classpath: tuple[str, ...], path: str, links: list[tuple[str, Any]]) -> str:
    from jpype import JArray, JClass, JInt, JObject, JProxy

    from wekabridge.jvm.java.machine import using

    with using(classpath) as weka:
        panel, vector = JClass("javax.swing.JPanel")(), JClass("java.util.Vector")
        instance, connection = weka["weka.gui.beans.BeanInstance"], weka["weka.gui.beans.BeanConnection"]
        instance.reset(panel)
        connection.reset()
        beans = [_made(weka, "weka.gui.beans", kind, how) for kind, how in links]
        beans[-2].setExecutionSlots(1)  # with more, the evaluator may print before it has seen every fold
        placed = [instance(panel, JObject(bean, JClass("java.lang.Object")), JInt(0), JInt(0)) for bean in beans]
        for position, name in _connections(links):
            events = JClass("java.beans.Introspector").getBeanInfo(beans[position].getClass()).getEventSetDescriptors()
            connection(placed[position], placed[position + 1], next(e for e in events if e.getName() == name))
        parts = [instance.getBeanInstances(), connection.getConnections()]
        if path.endswith(".kfml"):
            whole = vector()
            for part in parts:
                whole.add(part)
            weka["weka.gui.beans.xml.XMLBeans"](panel, None).write(path, whole)
        else:
            weka["weka.core.SerializationHelper"].writeAll(path, JArray(JObject)(parts))
        texts: list[str] = []
        listener = {"acceptText": lambda event: texts.append(str(event.getText()))}
        beans[-1].addTextListener(JProxy(weka["weka.gui.beans.TextListener"], dict=listener))
        beans[0].startLoading()
        while not texts:
            time.sleep(0.02)
        return texts[0]
