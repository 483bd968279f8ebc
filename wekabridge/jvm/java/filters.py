"""Applying WEKA's filters."""

import re
from collections.abc import Sequence
from typing import Any

from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError
from wekabridge.jvm.java.instances import from_instances, to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.java.models import deserialised, serialised
from wekabridge.jvm.release import Classless, Scheme


def apply(schemes: Sequence[Scheme], batches: Sequence[Encoded]) -> list[Encoded]:
    """Fit the filters on the first batch, and pass all batches through them."""
    with using(max((scheme.classpath for scheme in schemes), key=len), DataError) as weka:
        parts = [to_instances(weka, batch) for batch in batches]
        for scheme in schemes:
            step, class_name = weka.create(scheme), parts[0].classAttribute().name()
            if isinstance(scheme, Classless):
                for part in parts:
                    part.setClassIndex(-1)
            step.setInputFormat(parts[0])
            parts = [weka["weka.filters.Filter"].useFilter(part, step) for part in parts]
            for part in parts:
                if part.classIndex() < 0:
                    former = part.attribute(class_name)
                    part.setClassIndex(part.numAttributes() - 1 if former is None else former.index())
        return [from_instances(weka, part) for part in parts]


def flags(scheme: Scheme) -> dict[str, bool]:
    """Return a class's options, each with whether it takes a value."""
    with using(scheme.classpath, DataError) as weka:
        made = weka.new(scheme.class_name)
        if not isinstance(made, weka["weka.core.OptionHandler"]):
            return {}
        found: dict[str, bool] = {}
        # Neither the synopsis nor the stated number of arguments is right for every option.
        for option in made.listOptions():
            if match := re.match(r"\s*(-[\w-]+)\s*(\S?)", option.synopsis() or ""):
                found.setdefault(match[1], bool(match[2]) or option.numArguments() > 0)
        defaults = [str(word) for word in made.getOptions() if word]
        for word, following in zip(defaults, [*defaults[1:], "-end"], strict=False):
            if re.match(r"-[A-Za-z]", word) and not re.match(r"-[A-Za-z]", following):
                found[word] = True
        return found


def fit(scheme: Scheme, data: Encoded) -> tuple[bytes, Encoded]:
    """Return the fitted filter, and what it made of the training rows."""
    with using(scheme.classpath) as weka:
        step, instances = weka.create(scheme), to_instances(weka, data)
        step.setInputFormat(instances)
        output = _through(weka, step, instances)
        return serialised(weka, [step]), output


def apply_fitted(classpath: tuple[str, ...], content: bytes, data: Encoded) -> Encoded:
    with using(classpath) as weka:
        # Each batch gets a new copy, since a filter may count rows or draw random numbers as it goes.
        return _through(weka, deserialised(weka, content), to_instances(weka, data))


def _through(weka: Weka, step: Any, instances: Any) -> Encoded:
    class_name = instances.classAttribute().name() if instances.classIndex() >= 0 else None
    output = weka["weka.filters.Filter"].useFilter(instances, step)
    # Some filters keep the class but forget that it is the class, and some name one where there was none.
    target = None if class_name is None else output.attribute(class_name)
    output.setClassIndex(-1 if target is None else target.index())
    return from_instances(weka, output)
