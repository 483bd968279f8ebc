"""Reading data with WEKA's own loaders, and mapping a test set as its InputMappedClassifier does."""

from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError
from wekabridge.jvm.java.instances import from_instances, to_instances
from wekabridge.jvm.java.machine import using
from wekabridge.jvm.release import Scheme


def load(classpath: tuple[str, ...], loader_name: str, content: bytes) -> Encoded:
    """Read UTF-8 text with a loader such as CSVLoader, at its default options. The last attribute is the class."""
    from jpype import JArray, JByte, JClass

    with using(classpath, DataError) as weka:
        loader = weka[f"weka.core.converters.{loader_name}"]()
        loader.setSource(JClass("java.io.ByteArrayInputStream")(JArray(JByte)(content)))
        instances = loader.getDataSet()
        if instances is None:
            raise DataError(f"WEKA's {loader_name} finds no data in it.")
        instances.setClassIndex(instances.numAttributes() - 1)
        return from_instances(weka, instances)


def mapped(scheme: Scheme, train: Encoded, test: Encoded) -> Encoded:
    """Put test rows under the training header. What the InputMappedClassifier `scheme` cannot match is missing."""
    with using(scheme.classpath, DataError) as weka:
        header, rows = to_instances(weka, train), to_instances(weka, test)
        mapper = weka.create(scheme)
        mapper.setSuppressMappingReport(True)
        mapper.setModelHeader(header)
        result = weka["weka.core.Instances"](header, 0)
        for position in range(rows.numInstances()):
            result.add(mapper.constructMappedInstance(rows.instance(position)))
        return from_instances(weka, result)
