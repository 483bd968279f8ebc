"""Models as bytes, in the form of WEKA's .model files: the classifier, then the header of its training data."""

from functools import lru_cache
from typing import Any

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError
from wekabridge.jvm.hazards import HAS_RISKY_SETTINGS, Inspection
from wekabridge.jvm.java.classify import distributions, trained
from wekabridge.jvm.java.inspection import disarm
from wekabridge.jvm.java.instances import to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.java.objects import class_name
from wekabridge.jvm.release import Scheme
from wekabridge.jvm.release_index import described_classes


def fit(scheme: Scheme, data: Encoded) -> bytes:
    with using(scheme.classpath) as weka:
        instances = to_instances(weka, data)
        header = weka["weka.core.Instances"](instances.stringFreeStructure(), 0)
        return serialised(weka, [trained(weka, scheme, instances), header])


def serialised(weka: Weka, objects: list[Any]) -> bytes:
    from jpype import JArray, JClass, JObject

    stream = JClass("java.io.ByteArrayOutputStream")()
    weka["weka.core.SerializationHelper"].writeAll(stream, JArray(JObject)(objects))
    return bytes(memoryview(stream.toByteArray()))


def _stream(content: bytes) -> Any:
    from jpype import JArray, JByte, JClass

    return JClass("java.io.ByteArrayInputStream")(JArray(JByte)(np.frombuffer(content, np.int8)))


def deserialised(weka: Weka, content: bytes) -> Any:
    return weka["weka.core.SerializationHelper"].read(_stream(content))


_kept = lru_cache(maxsize=1)(deserialised)
_CHANGE_AS_THEY_PREDICT = (b".lazy.", b".neighboursearch.", b".meta.Vote", b".InputMappedClassifier")
"""IBk widens its ranges, for one, and Vote draws random numbers."""


def restored(weka: Weka, content: bytes) -> Any:
    """Return the model as it was saved. The last one is kept for the next call, unless predicting changes it."""
    is_changing = any(name in content for name in _CHANGE_AS_THEY_PREDICT)
    return deserialised(weka, content) if is_changing else _kept(weka, content)


def predict(classpath: tuple[str, ...], content: bytes, data: Encoded) -> np.ndarray:
    with using(classpath) as weka:
        return distributions(weka, restored(weka, content), to_instances(weka, data))


def text(classpath: tuple[str, ...], content: bytes) -> str:
    with using(classpath) as weka:
        return str(restored(weka, content).toString())


def _items_of(weka: Weka, saved: Any) -> list[Any]:
    """Return the items of an array or a list, or else the object itself."""
    from jpype import JArray, JClass

    if isinstance(saved, JArray):
        return list(saved)
    is_list = isinstance(saved, (JClass("java.util.List"), weka["weka.core.FastVector"]))
    return list(saved.toArray()) if is_list else [saved]


def opened(classpath: tuple[str, ...], content: bytes) -> tuple[bytes, tuple[str, ...], Inspection]:
    """Return a saved model written anew, its class and options, and what was found among its objects.

    The new bytes hold nothing else from its file, and no setting that touches a file.
    """
    with using(classpath, DataError) as weka:
        objects = list(weka["weka.core.SerializationHelper"].readAll(_stream(content)))
        # `readAll` stops in silence at an object that it cannot read. If that is the first, it is read for its error.
        first, *rest = objects or [restored(weka, content)]
        items = [*_items_of(weka, first), *rest[:1]]
        model = next((item for item in items if isinstance(item, weka["weka.classifiers.Classifier"])), None)
        if model is None:
            raise DataError("it holds no classifier")
        headers = [item for item in items if isinstance(item, weka["weka.core.Instances"])][:1]
        clean, found = serialised(weka, [model, *headers]), Inspection()
        if any(map(HAS_RISKY_SETTINGS.search, described_classes(clean))):  # a walk through a forest takes long
            found = disarm(model)
            clean = serialised(weka, [model, *headers])
        options = model.getOptions() if isinstance(model, weka["weka.core.OptionHandler"]) else []
        return clean, (class_name(model), *(str(option) for option in options if option)), found
