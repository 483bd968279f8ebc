"""Running WEKA on a few made-up rows, so that Java loads the classes that real work will need."""

import gc

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.splits import Resampling
from wekabridge.jvm.java import inspection, machine, reprint
from wekabridge.jvm.release import Scheme, find_release

_USUAL_LEARNERS = (
    "trees.J48",
    "trees.RandomForest",
    "bayes.NaiveBayes",
    "functions.Logistic",
    "functions.SMO",
    "lazy.IBk",
    "rules.JRip",
    "meta.FilteredClassifier",
)


def start_warm() -> None:
    """Start the JVM and take the first steps of any job, while the parent still loads its libraries."""
    machine.start()
    _rehearse("rules.ZeroR")
    # JPype has Python collect after each of Java's collections. With the libraries' objects set aside, that is quick.
    gc.freeze()


def rehearse_usual_learners() -> None:
    for name in _USUAL_LEARNERS:
        _rehearse(name)


def _rehearse(name: str) -> None:
    attributes = (
        Attribute("number", "numeric"),
        Attribute("label", "nominal", ("a", "b", "c")),
        Attribute("class", "nominal", ("yes", "no")),
    )
    rows = np.arange(12)
    data = Encoded("rehearsal", attributes, np.column_stack([rows, rows % 3, rows // 6]) * 1.0, np.ones(12), 2)
    scheme = Scheme(f"weka.classifiers.{name}", (), find_release().classpath())
    inspection.inspect(scheme)
    inspection.tasks_of(scheme)
    reprint.model_text(scheme, data, rows, False, None)
    reprint.evaluation(scheme, data, Resampling(folds=2).splits(rows // 6, 2), False, 1, None)
