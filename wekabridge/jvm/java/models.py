"""Models as bytes, in the form of WEKA's .model files: the classifier, then the header of its training data."""

from functools import lru_cache
from typing import Any

import numpy as np
from jpype import JArray, JByte, JClass, JObject

from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError
from wekabridge.jvm.java.classify import distributions
from wekabridge.jvm.java.instances import from_instances, to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.release import Scheme


def fit(scheme: Scheme, data: Encoded) -> bytes:
    with using(scheme.classpath) as weka:
        model, instances = weka.create(scheme), to_instances(weka, data)
        header = weka["weka.core.Instances"](instances.stringFreeStructure(), 0)
        model.buildClassifier(instances)
        return _serialised(weka, [model, header])


def _serialised(weka: Weka, objects: list[Any]) -> bytes:
    stream = JClass("java.io.ByteArrayOutputStream")()
    weka["weka.core.SerializationHelper"].writeAll(stream, JArray(JObject)(objects))
    return bytes(memoryview(stream.toByteArray()))


def _stream(content: bytes) -> Any:
    return JClass("java.io.ByteArrayInputStream")(JArray(JByte)(np.frombuffer(content, np.int8)))


@lru_cache(maxsize=1)
def restored(weka: Weka, content: bytes) -> Any:
    return weka["weka.core.SerializationHelper"].read(_stream(content))


def predict(classpath: tuple[str, ...], content: bytes, data: Encoded) -> np.ndarray:
    with using(classpath) as weka:
        return distributions(weka, restored(weka, content), to_instances(weka, data))


def text(classpath: tuple[str, ...], content: bytes) -> str:
    with using(classpath) as weka:
        return str(restored(weka, content).toString())


def inspect(classpath: tuple[str, ...], content: bytes) -> tuple[bytes, list[str], Encoded | None]:
    """A saved model written anew, with nothing else that its file held; its class and options; and its header."""
    with using(classpath, DataError) as weka:
        model = restored(weka, content)
        if not isinstance(model, weka["weka.classifiers.Classifier"]):
            raise DataError("it holds no classifier")
        # This stops in silence at the first object that it cannot read.
        rest = list(weka["weka.core.SerializationHelper"].readAll(_stream(content)))[1:2]
        headers = [item for item in rest if isinstance(item, weka["weka.core.Instances"])]
        options = model.getOptions() if isinstance(model, weka["weka.core.OptionHandler"]) else []
        words = [str(model.getClass().getName()), *(str(option) for option in options if option)]
        header = from_instances(weka, weka["weka.core.Instances"](headers[0], 0)) if headers else None
        return _serialised(weka, [model, *headers]), words, header
