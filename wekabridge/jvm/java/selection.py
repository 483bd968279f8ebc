"""Attribute selection by WEKA."""

from collections.abc import Iterator
from typing import Any

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.evaluation.splits import Split
from wekabridge.jvm.java.classify import on_each_split
from wekabridge.jvm.java.instances import subset
from wekabridge.jvm.java.machine import Weka
from wekabridge.jvm.java.objects import field_of
from wekabridge.jvm.release import Scheme


def select(
    splits: dict[int, Split], evaluator: Scheme, search: Scheme, data: Encoded, jobs: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield each split's position and the attributes that are kept, in the order in which the learner sees them."""

    def run(weka: Weka, whole: Any, split: Split) -> list[int]:
        # Going through this scheme gives its treatment of weights and unknown classes.
        wrapper, made = weka["weka.classifiers.meta.AttributeSelectedClassifier"](), weka.create(evaluator)
        if isinstance(made, weka["weka.attributeSelection.AttributeTransformer"]):
            raise UsageError(f"{evaluator.short_name} makes new attributes. Use it inside a weka: learner instead.")
        wrapper.setClassifier(weka["weka.classifiers.rules.ZeroR"]())
        wrapper.setEvaluator(made)
        wrapper.setSearch(weka.create(search))
        wrapper.buildClassifier(subset(weka, whole, split.train))
        kept = field_of(wrapper, "m_AttributeSelection").selectedAttributes()
        return [int(index) for index in kept if index != whole.classIndex()]

    return on_each_split(run, splits, max(evaluator.classpath, search.classpath, key=len), data, None, jobs)
