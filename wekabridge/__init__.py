"""Replicate WEKA results, cross-check scikit-learn ports and convert legacy ARFF studies."""

from importlib import import_module
from typing import Any

# The module of each public name. It is imported on first use, so that the command line and the worker start quickly.
# __init__.pyi repeats the names.
_MODULES = {
    "DataError": "errors",
    "WekabridgeError": "errors",
    "Dataset": "data.dataset",
    "read_arff": "data.arff.reader",
    "read_data": "data.reading",
    "write_arff": "data.writing",
    "write_data": "data.writing",
    "read_output": "workflows.read",
    "replicate": "workflows.replicate",
    "WekaClassifier": "estimators.weka",
    "WekaRegressor": "estimators.weka",
    "WekaFilter": "estimators.weka",
    "WekaClusterer": "estimators.weka",
    "NativeClassifier": "estimators.native",
    "NativeRegressor": "estimators.native",
    "NativeFilter": "estimators.native",
    "WekaKFold": "estimators.folds",
    "Scorer": "estimators.scorer",
    "port": "workflows.port",
    "crosscheck": "crosschecks.crosscheck",
    "extract_rules": "workflows.extract_rules",
    "read_tree": "workflows.load_model",
    "load_model": "workflows.load_model",
    "train": "workflows.train",
    "predict": "workflows.predict",
    "export_model": "workflows.export_model",
    "Model": "models.model",
    "run_study": "studies.run_study",
    "write_report": "report.writing",
    "compare": "workflows.compare",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("wekabridge")
    if name not in _MODULES:
        raise AttributeError(f"module 'wekabridge' has no attribute {name!r}")
    return getattr(import_module(f"wekabridge.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
