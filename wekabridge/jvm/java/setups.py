"""What only WEKA can say of a saved set-up or script: a scheme's options, and the file that a command would write."""

from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError
from wekabridge.jvm.java.instances import from_instances
from wekabridge.jvm.java.machine import using
from wekabridge.jvm.java.models import deserialised
from wekabridge.jvm.java.objects import class_name
from wekabridge.jvm.release import Scheme


def saved_words(classpath: tuple[str, ...], content: bytes) -> list[str]:
    """Return the class and options of a serialised scheme. Call it only in a worker that has the allow-list."""
    with using(classpath, DataError) as weka:
        item = deserialised(weka, content)
        options = item.getOptions() if isinstance(item, weka["weka.core.OptionHandler"]) else []
        return [class_name(item), *(str(option) for option in options if option)]


def implements(scheme: Scheme, interface: str) -> bool:
    with using(scheme.classpath, DataError) as weka:
        return bool(weka[interface].class_.isAssignableFrom(weka[scheme.class_name].class_))


def loaded(loader: Scheme, path: str) -> tuple[Encoded, str]:
    """Return the data that a loader reads, and the ARFF that it prints for it."""
    from jpype import JClass

    with using(loader.classpath, DataError) as weka:
        made = weka.create(loader)
        made.setSource(JClass("java.io.File")(path))
        instances = made.getDataSet()
        if instances is None:
            raise DataError(f"WEKA's {loader.short_name} finds no data in it.")
        instances.setClassIndex(instances.numAttributes() - 1)
        return from_instances(weka, instances), f"{instances.toString()}\n"


def filter_files(scheme: Scheme, arguments: list[str]) -> None:
    """Run a filter as its command line does. `arguments` name its files and its class."""
    from jpype import JArray, JString

    with using(scheme.classpath, DataError) as weka:
        filters = weka["weka.filters.Filter"]
        run = filters.batchFilterFile if "-r" in arguments else filters.filterFile
        run(weka.new(scheme.class_name), JArray(JString)([*arguments, *scheme.options]))
