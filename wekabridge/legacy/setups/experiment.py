"""An experiment's set-up, as the Experimenter saves it in XML or in its binary .exp form."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from wekabridge.data.xml_tree import parse_xml
from wekabridge.errors import DataError
from wekabridge.legacy.excerpts import Excerpts
from wekabridge.legacy.serialised import items_of
from wekabridge.legacy.setups.component import Component
from wekabridge.utils.files import JAVA_OBJECT
from wekabridge.utils.options import join_options, split_options
from wekabridge.utils.text import quoted

_EVALUATORS = ("weka.experiment.ClassifierSplitEvaluator", "weka.experiment.RegressionSplitEvaluator")


@dataclass(frozen=True)
class ExperimentSetup:
    learners: list[Component]
    files: list[str]
    resampling: dict[str, Any]
    """As a study file has it."""
    is_class_first: bool
    version: str = ""


def is_setup(text: str) -> bool:
    return 'class="weka.experiment.' in text[:10_000]


def is_binary_setup(content: bytes) -> bool:
    return content.startswith(JAVA_OBJECT) and content[8:].startswith(b"weka.experiment.")


def read_setup(text: str) -> ExperimentSetup:
    root = parse_xml(text)
    try:
        parts = {child.get("name"): child for child in root}
        producer = Component.of_xml(parts["resultProducer"])
        of_producer, inner = _split_at_dashes(split_options(producer.options))
        values = dict(pairwise(of_producer))
        runs = int(parts["runLower"].text or ""), int(parts["runUpper"].text or "")
        # -R turns randomising off.
        resampling = _resampling(
            producer.class_name, *runs, values.get("-X"), values.get("-P"), "-R" not in of_producer
        )
        _check_evaluator(values["-W"])
        if _is_true(parts.get("usePropertyIterator")):
            learners = list(map(Component.of_xml, parts["propertyArray"]))
        else:
            _, of_learner = _split_at_dashes(inner)
            learners = [Component(inner[inner.index("-W") + 1], join_options(of_learner))]
        files = [item.text or "" for item in parts["datasets"]]
    except DataError:
        raise
    except (LookupError, ValueError, TypeError) as error:
        raise _incomplete(error) from None
    return ExperimentSetup(learners, files, resampling, _is_true(parts.get("classFirst")), root.get("version", ""))


def _split_at_dashes(options: list[str]) -> tuple[list[str], list[str]]:
    """Return the options before the first `--`, and those after it."""
    end = [*options, "--"].index("--")
    return options[:end], options[end + 1 :]


def read_binary_setup(content: bytes) -> ExperimentSetup:
    stream = Excerpts(content, 1)
    try:
        saved = stream.objects[0].get("m_baseExperiment") or stream.objects[0]  # a remote experiment wraps a plain one
        producer = saved.m_ResultProducer
        settings = (producer.get(name) for name in ("m_NumFolds", "m_TrainPercent", "m_randomize"))
        resampling = _resampling(producer.class_name, int(saved.m_RunLower), int(saved.m_RunUpper), *settings)
        evaluator = producer.m_SplitEvaluator
        _check_evaluator(evaluator.class_name)
        single = [evaluator.get("m_Template") or evaluator.m_Classifier]
        objects = items_of(saved.m_PropertyArray) if saved.m_UsePropertyIterator else single
        learners = [Component(item.class_name, content=stream.stream_of(item)) for item in objects]
        files = [str(file.path) for file in items_of(saved.m_Datasets.delegate)]
        return ExperimentSetup(learners, files, resampling, bool(saved.m_ClassFirst))
    except (AttributeError, LookupError, TypeError) as error:
        raise _incomplete(error) from None


def _incomplete(error: Exception) -> DataError:
    return DataError(f"lacks a part of an experiment ({error}). Save it again from the Experimenter.")


def _is_true(element: Any) -> bool:
    return element is not None and element.text in ("true", "yes")


def _check_evaluator(name: str) -> None:
    if name not in _EVALUATORS:
        raise DataError("is not a plain classification or regression experiment. Write its study file by hand.")


def _resampling(producer: str, first: int, last: int, folds: Any, percent: Any, shuffles: Any) -> dict[str, Any]:
    runs = {"repeats": last - first + 1, "seed": first}
    if producer.endswith(".CrossValidationResultProducer"):
        return {"folds": int(folds), **runs}
    if not producer.endswith(".RandomSplitResultProducer"):
        raise DataError(f"uses {quoted(producer.rpartition('.')[2])}, which a study has no equal of. Write it by hand.")
    order = {"split_order": "stratified", **runs} if shuffles else {"split_order": "preserved"}
    return {"split": float(percent), **order}
