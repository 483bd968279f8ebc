"""What real WEKA says, with its own loader and its own evaluation. These functions run in the JVM."""

import re
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from jpype import JArray, JClass, JException, JObject, JString

from wekabridge.errors import WekabridgeError
from wekabridge.jvm.java.machine import using
from wekabridge.jvm.release import Scheme

_ABSTRACT = 0x400


@dataclass(frozen=True)
class Flag:
    """An option as a class lists it."""

    name: str
    synopsis: str
    takes_value: bool
    default: str | None
    kind: str | None = None
    """The Java type of its value, if that is one of WEKA's classes."""


@dataclass
class Answers:
    refusal: str = ""
    """Why WEKA made no model, if it made none."""
    content: bytes = b""
    distributions: np.ndarray = None
    outcomes: np.ndarray = None
    """Each row's label as its position, with -1 for none, or its number."""
    own_labels: np.ndarray = None
    """What `classifyInstance` gives, where the outcomes are those of WEKA's evaluation."""
    refused_rows: dict[int, str] = field(default_factory=dict)


def flags_of(classpath, class_name):
    """A class's own options, without those of the classes inside it."""
    with using(classpath) as weka:
        made = weka[class_name]()
        if not isinstance(made, weka["weka.core.OptionHandler"]):
            return []
        defaults = [str(word) for word in made.getOptions() or () if word]
        found = {}
        for option in made.listOptions() or ():
            synopsis = str(option.synopsis()).strip()
            if not synopsis.startswith("-"):
                break
            name = re.match(r"[-\w]+", synopsis)[0]
            following = defaults[defaults.index(name) + 1] if name in defaults[:-1] else "-end"
            default = None if re.match(r"-[-A-Za-z]", following) else following
            # WEKA misstates the number of values of some options, so its defaults come first.
            is_said_to = synopsis != name or (option.numArguments() > 0 and name != "-unset-class-temporarily")
            takes_value = default is not None or (is_said_to and name not in defaults)
            found.setdefault(name, Flag(name, synopsis, takes_value, default, _kind_of(weka, made, default)))
        return list(found.values())


def _kind_of(weka, owner, default):
    """The type that the owner's setter asks for, where an option's default is a class."""
    if not (default or "").startswith("weka."):
        return None
    setters = [method for method in owner.getClass().getMethods() if str(method.getName()).startswith("set")]
    kinds = [kind.getComponentType() or kind for method in setters for kind in method.getParameterTypes()]
    own = weka[default.split()[0]].class_
    return next((str(k.getName()) for k in kinds if k.isAssignableFrom(own) and "weka" in k.getName()), None)


def classes_of_kind(classpath, kind, names):
    with using(classpath) as weka:
        classes = (JClass("java.lang.Class").forName(name, False, weka.loader) for name in names)
        fitting = (found for found in classes if weka[kind].class_.isAssignableFrom(found))
        return [str(found.getName()) for found in fitting if not found.getModifiers() & _ABSTRACT]


def takes_options(classpath, words):
    try:
        with using(classpath) as weka:
            weka.create(Scheme(words[0], tuple(words[1:]), classpath))
    except WekabridgeError:
        return False
    return True


def answers(classpath, words, table, saving):
    """Train, save the model, open it again, and predict the test rows."""
    with using(classpath) as weka, _time_zone(table.zone):
        helper = weka["weka.core.SerializationHelper"]
        try:
            train, test = (_loaded(weka, text, table) for text in (table.training_text(), table.test_text()))
            header = weka["weka.core.Instances"](train, 0)
            model = _trained(weka, weka.create(Scheme(words[0], tuple(words[1:]), classpath)), train, saving)
            if saving == "after a test":
                _predicted(weka, model, weka["weka.core.Instances"](test, 0, min(3, test.numInstances())))
            stream = JClass("java.io.ByteArrayOutputStream")()
            helper.writeAll(stream, JArray(JObject)([model] if saving == "without header" else [model, header]))
        except JException as error:
            return Answers(_message(error))
        content = stream.toByteArray()
        first, second = (helper.read(JClass("java.io.ByteArrayInputStream")(content)) for _ in range(2))
        found = _predicted(weka, first, test)
        found.own_labels = _own_labels(second, test) if not found.refused_rows else None
        found.content = bytes(memoryview(content))
        return found


@contextmanager
def _time_zone(name):
    zones = JClass("java.util.TimeZone")
    usual = zones.getDefault()
    zones.setDefault(zones.getTimeZone(JString(name)))
    try:
        yield
    finally:
        zones.setDefault(usual)


def _loaded(weka, text, table):
    rows = weka["weka.core.Instances"](JClass("java.io.StringReader")(text))
    rows.setClassIndex(table.class_index)
    return rows


def _trained(weka, model, rows, saving):
    if saving != "row by row" or not isinstance(model, weka["weka.classifiers.UpdateableClassifier"]):
        model.buildClassifier(rows)
        return model
    model.buildClassifier(weka["weka.core.Instances"](rows, 0))
    for position in range(rows.numInstances()):
        model.updateClassifier(rows.instance(position))
    return model


def _predicted(weka, model, rows):
    count, is_nominal = rows.numInstances(), rows.classAttribute().isNominal()
    found = Answers(distributions=np.full((count, rows.numClasses()), np.nan), outcomes=np.full(count, np.nan))
    evaluation = weka["weka.classifiers.Evaluation"](rows)
    for position in range(count):
        row = rows.instance(position).copy()
        row.setClassMissing()
        try:
            distribution = model.distributionForInstance(row)
            found.distributions[position] = memoryview(distribution)
            found.outcomes[position] = evaluation.evaluateModelOnce(distribution, row)
        except (JException, TypeError, ValueError) as error:  # the last two for an answer of no or another length
            found.refused_rows[position] = _message(error) if isinstance(error, JException) else "No distribution"
    found.outcomes = np.nan_to_num(found.outcomes, nan=-1) if is_nominal else found.outcomes
    return found


def _own_labels(model, rows):
    for position in range(rows.numInstances()):
        rows.instance(position).setClassMissing()
    try:
        labels = [float(model.classifyInstance(rows.instance(position))) for position in range(rows.numInstances())]
    except JException:
        return None
    return np.nan_to_num(labels, nan=-1)


def function_values(name, values):
    """Of a function of Java's Math."""
    function = getattr(JClass("java.lang.Math"), name)
    return [float(function(value)) for value in values]


def principal_component(classpath, covariance):
    with using(classpath) as weka:
        found = weka["weka.core.matrix.Matrix"](JArray.of(covariance)).eig()
        return np.array(found.getV().getArray())[:, np.argmax(found.getRealEigenvalues())]


def _message(error):
    return f"{error.getClass().getSimpleName()}: {' '.join(str(error.getMessage()).split())[:200]}"
