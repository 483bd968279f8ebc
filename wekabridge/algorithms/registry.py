"""The one list of algorithms and filters.

Each is the `ALGORITHM` of its module, or the name after the colon. A module is loaded when it is first asked for.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from wekabridge.algorithms.algorithm import Algorithm, Filter, NotModelled
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import DataError, UsageError, WekabridgeError
from wekabridge.legacy.saved_model import LAYOUT_FAULTS, header_of
from wekabridge.legacy.serialised import JavaObject, NoSuchField
from wekabridge.models.model import Model
from wekabridge.models.transform import Transform
from wekabridge.utils.text import join_names, quoted, suggestion

REGISTRY = {
    "J48": "trees.j48",
    "NBTree": "trees.nb_tree",
    "SimpleCart": "trees.simple_cart",
    "Id3": "trees.id3",
    "RandomTree": "trees.random_tree",
    "RandomForest": "trees.random_forest",
    "REPTree": "trees.rep_tree",
    "DecisionStump": "trees.decision_stump",
    "M5P": "trees.m5p",
    "LMT": "trees.lmt",
    # Rules
    "ZeroR": "rules.zero_r",
    "OneR": "rules.one_r",
    "JRip": "rules.jrip",
    "PART": "rules.part",
    "DecisionTable": "rules.decision_table",
    # Bayes
    "NaiveBayes": "bayes.naive_bayes",
    "NaiveBayesUpdateable": "bayes.naive_bayes:UPDATEABLE",
    "NaiveBayesMultinomial": "bayes.naive_bayes_multinomial",
    "BayesNet": "bayes.bayes_net",
    # Functions and neighbours
    "LinearRegression": "functions.linear_regression",
    "SimpleLinearRegression": "functions.simple_linear_regression",
    "Logistic": "functions.logistic",
    "SimpleLogistic": "functions.simple_logistic",
    "SGD": "functions.sgd",
    "MultilayerPerceptron": "functions.multilayer_perceptron",
    "SMO": "functions.smo",
    "SMOreg": "functions.smo_reg",
    "IBk": "lazy.ibk",
    # Around other learners
    "Bagging": "meta.bagging",
    "AdaBoostM1": "meta.ada_boost",
    "LogitBoost": "meta.logit_boost",
    "Vote": "meta.vote",
    "FilteredClassifier": "meta.filtered_classifier",
    "AttributeSelectedClassifier": "meta.attribute_selected_classifier",
    "CostSensitiveClassifier": "meta.cost_sensitive_classifier",
    "InputMappedClassifier": "meta.input_mapped_classifier",
    # Filters
    "Remove": "filters.remove:REMOVE",
    "RemoveUseless": "filters.remove:REMOVE_USELESS",
    "ReplaceMissingValues": "filters.replace_missing_values",
    "Normalize": "filters.scaling:NORMALIZE",
    "Standardize": "filters.scaling:STANDARDIZE",
    "supervised.Discretize": "filters.discretize:SUPERVISED",
    "unsupervised.Discretize": "filters.discretize:UNSUPERVISED",
    "supervised.NominalToBinary": "filters.nominal_to_binary:SUPERVISED",
    "unsupervised.NominalToBinary": "filters.nominal_to_binary:UNSUPERVISED",
    "NumericToNominal": "filters.numeric_to_nominal",
    "AttributeSelection": "filters.attribute_selection",
    "StringToWordVector": "filters.string_to_word_vector",
    "MultiFilter": "filters.multi_filter",
    "AllFilter": "filters.training_rows:ALL_FILTER",
    "ClassBalancer": "filters.training_rows:CLASS_BALANCER",
    "Randomize": "filters.training_rows:RANDOMIZE",
    "RemoveDuplicates": "filters.training_rows:REMOVE_DUPLICATES",
    "RemoveMisclassified": "filters.training_rows:REMOVE_MISCLASSIFIED",
    "RemovePercentage": "filters.training_rows:REMOVE_PERCENTAGE",
    "supervised.Resample": "filters.training_rows:RESAMPLE_BY_CLASS",
    "unsupervised.Resample": "filters.training_rows:RESAMPLE",
    "SMOTE": "filters.training_rows:SMOTE",
    "SpreadSubsample": "filters.training_rows:SPREAD_SUBSAMPLE",
}

_PARTS = {"fit": "native learner", "equivalent": "scikit-learn equivalent"}


def algorithms() -> Iterator[Algorithm]:
    return (found for found in map(_loaded, REGISTRY) if isinstance(found, Algorithm))


def filters() -> Iterator[Filter]:
    return (found for found in map(_loaded, REGISTRY) if isinstance(found, Filter))


def algorithm_named(name: str) -> Algorithm | None:
    """Return the algorithm, if any, of a class name, whole or without its first packages, in any letter case."""
    return next((found for found in _named(name) if isinstance(found, Algorithm)), None)


def filters_named(name: str) -> list[Filter]:
    """Return the filters of a name, as `algorithm_named` takes it.

    A supervised and an unsupervised filter may share a short name.
    """
    return [found for found in _named(name) if isinstance(found, Filter)]


def _named(name: str) -> list[Algorithm | Filter]:
    ending = "." + name.casefold().lstrip(".")
    candidates = (_loaded(known) for known in REGISTRY if ending.endswith("." + known.casefold().rpartition(".")[2]))
    return [found for found in candidates if f".{found.class_name}".casefold().endswith(ending)]


def algorithm_with(part: str, name: str) -> Algorithm:
    """Raise `UsageError` unless there is such an algorithm, and it has the field `part`."""
    found = algorithm_named(name)
    if found is None or getattr(found, part) is None:
        names = [algorithm.name for algorithm in algorithms() if getattr(algorithm, part)]
        remedy = suggestion(name, names, f"Use one of {join_names(names, len(names))}.")
        raise UsageError(f"There is no {_PARTS[part]} {quoted(name)}. {remedy}")
    return found


def filter_with(part: str, name: str) -> Filter:
    """Raise `UsageError` unless exactly one filter has this name, and it has the field `part`."""
    found = filters_named(name)
    if len(found) > 1:
        names = " or ".join(each.class_name.removeprefix("weka.filters.") for each in found)
        raise UsageError(f"Two filters are named {quoted(name)}. Say which: {names}.")
    if not found or getattr(found[0], part) is None:
        known = list(dict.fromkeys(each.name for each in filters() if getattr(each, part)))
        remedy = suggestion(name, known, f"Use one of {join_names(known, len(known))}.")
        lacking = "native filter" if part == "fit" else f"{_PARTS[part]} of the filter"
        raise UsageError(f"There is no {lacking} {quoted(name)}. {remedy}")
    return found[0]


def native_learner_of(inner: SchemeSpec) -> tuple[Algorithm, Settings]:
    """Return the native learner that a scheme names, with its settings. Raise `UsageError` if there is none."""
    algorithm = algorithm_with("fit", inner.name)
    return algorithm, algorithm.settings_in(inner)


def native_filter_of(inner: SchemeSpec) -> tuple[Filter, Settings]:
    """Return the native filter that a scheme names, with its settings. Raise `UsageError` if there is none."""
    found = filter_with("fit", inner.name)
    return found, found.settings_in(inner)


def fitted_filter(inner: SchemeSpec, data: Encoded) -> list[Transform]:
    """Return what a native filter does to rows, once it has been fitted on these."""
    found, settings = native_filter_of(inner)
    return found.train(data, settings)


def model_of(item: JavaObject, header: Header) -> Model:
    """Return the model that a saved object holds. Raise `NotModelled` if only Java can run it."""
    algorithm = algorithm_named(item.class_name)
    if algorithm is None or algorithm.read is None:
        raise NotModelled(f"{item.short_name} runs only in Java.")
    try:
        return algorithm.read(item, header)
    except WekabridgeError:
        raise
    except NoSuchField as error:
        raise NotModelled(f"This release's {item.short_name} runs only in Java, since its {error}.") from None
    except LAYOUT_FAULTS as error:
        raise DataError(f"is damaged, or was trained on other attributes ({error}). Give its own data.") from None


def transforms_of(item: JavaObject) -> list[Transform]:
    """Return what a saved filter does to new rows. Raise `NotModelled` if only Java can run it."""
    for found in filters_named(item.class_name):
        if found.read:
            return found.read(item, header_of(item.m_InputFormat), header_of(item.m_OutputFormat))
    raise NotModelled(f"The filter {item.short_name} runs only in Java.")


def _loaded(name: str) -> Any:
    module, _, attribute = REGISTRY[name].partition(":")
    return getattr(import_module(f"{__package__}.{module}"), attribute or "ALGORITHM")
