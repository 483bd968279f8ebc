"""MultilayerPerceptron."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm, NotModelled
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import fitted_filters, inner_filters
from wekabridge.algorithms.registry import model_of
from wekabridge.algorithms.rules import zero_r
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.algorithms.tallies import with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Column, Scaled
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model
from wekabridge.models.network import Network
from wekabridge.models.transform import ColumnMap, transformed

OPTIONS = (
    Option("-L", "learning_rate", 0.3),
    Option("-M", "momentum", 0.2),
    Option("-N", "training_time", 500),
    Option("-V", "validation_set_size", 0, is_fixed=True),
    Option("-S", "seed", 0, least=0),
    Option("-E", "validation_threshold", 20, is_fixed=True),
    Option("-H", "hidden_layers", "a"),
    Option("-D", "decay", False),
    Option("-R", "reset", True),
)

_NOT_IN_LAYERS = "A MultilayerPerceptron that was wired by hand, and not in whole layers, runs only in Java."
_LAYER = re.compile(r"\s*([aiot]|[0-9]{1,9})\s*")
_MOST_WEIGHTS = 10**8
_LEAST_RATE = 1e-6


def check(settings: Settings) -> None:
    # WEKA passes over a value that is out of range, and so trains another network than was asked for.
    require(0 < settings["learning_rate"] <= 1, "MultilayerPerceptron's -L must be above 0, and at most 1")
    require(0 <= settings["momentum"] <= 1, "MultilayerPerceptron's -M must be from 0 to 1")
    require(settings["training_time"] > 0, "MultilayerPerceptron's -N must be at least 1")
    require(settings["seed"] >= 0, "MultilayerPerceptron's -S cannot be negative")
    layers = [layer.strip() for layer in settings["hidden_layers"].split(",")]
    are_sizes = all(_LAYER.fullmatch(layer) and layer.strip("0") for layer in layers)
    require(layers == ["0"] or are_sizes, "MultilayerPerceptron's -H takes 0, or sizes such as 5,3 or a, i, o and t")


def fit(
    data: Encoded,
    *,
    learning_rate: float,
    momentum: float,
    training_time: int,
    seed: int,
    hidden_layers: str,
    decay: bool,
    reset: bool,
) -> Model:
    from wekabridge.algorithms.kernels.perceptron import first_weights, trained

    rows, random = with_known_class(data), JavaRandom(seed)
    if not len(rows.weights):
        raise LearnerError("MultilayerPerceptron needs a row whose class is known. Give it more rows.")
    prior = zero_r.fit(rows)
    if not data.header.predictors:
        return prior
    rows = rows.take(random.shuffled(np.arange(len(rows.weights))))
    transforms, rows = fitted_filters(rows, "unsupervised.attribute.NominalToBinary")
    inner, target, cells = rows.header, rows.class_index, rows.dense()
    lows, highs = np.fmin.reduce(cells), np.fmax.reduce(cells)
    bases, ranges = ((highs + lows) / 2).tolist(), ((highs - lows) / 2).tolist()
    transforms.append(_scaling(inner, bases, ranges))
    inputs = np.delete(transformed(rows, transforms[-1:]).dense(), target, axis=1)
    inputs[np.isnan(inputs)] = 0
    targets = np.eye(len(inner.labels))[cells[:, target].astype(int)] if inner.labels else cells[:, [target]]
    scale = np.array([] if inner.labels else [ranges[target], bases[target]])
    start = first_weights(_sizes(hidden_layers, inputs.shape[1], targets.shape[1]), random)

    schedule: dict[str, Any] = {"momentum": momentum, "epochs": training_time, "decay": decay}
    while (tables := trained(start, inputs, targets, learning_rate * rows.weights, scale, **schedule)) is None:
        if not reset or learning_rate <= _LEAST_RATE:
            raise LearnerError("MultilayerPerceptron's errors grow without bound. Use a smaller learning rate (-L).")
        learning_rate /= 2

    weights, biases = [table[1:] for table in tables], [table[0] for table in tables]
    weights[0] = np.insert(weights[0], target, 0, axis=0)
    if not inner.labels:
        weights[-1], biases[-1] = weights[-1] * ranges[target], biases[-1] * ranges[target] + bases[target]
    fallback = prior.default if inner.labels else np.zeros(0)
    return with_filters(data.header, transforms, Network(inner, tuple(weights), tuple(biases), fallback))


def _sizes(hidden_layers: str, inputs: int, outputs: int) -> list[int]:
    """Return the number of inputs, and of the units in each layer."""
    named = {"a": (inputs + outputs) // 2, "i": inputs, "o": outputs, "t": inputs + outputs}
    hidden = [named[layer] if layer in named else int(layer) for layer in map(str.strip, hidden_layers.split(","))]
    sizes = [inputs, *filter(None, hidden), outputs]
    if (count := sum(first * second for first, second in pairwise(sizes))) > _MOST_WEIGHTS:
        raise LearnerError(f"That network has {count:,} weights, and the limit is {_MOST_WEIGHTS:,}. Use a smaller -H.")
    return sizes


def _scaling(header: Header, bases: list[float], ranges: list[float]) -> ColumnMap:
    """Return the map that takes each attribute's training values to between -1 and 1."""
    target = header.class_index
    columns = (Column(at) if at == target else Scaled(at, bases[at], ranges[at] or 1.0) for at in range(len(bases)))
    return ColumnMap(header, tuple(columns))


def read(saved: JavaObject, header: Header) -> Model:
    if saved.get("m_useDefaultModel", saved.m_ZeroR is not None):
        return model_of(saved.m_ZeroR, header)
    transforms, inner = inner_filters(header, saved.m_nominalToBinaryFilter if saved.m_useNomToBin else None)
    bases, ranges, target = saved.m_attributeBases.tolist(), saved.m_attributeRanges.tolist(), inner.class_index
    if saved.m_normalizeAttributes:
        transforms.append(_scaling(inner, bases, ranges))
    weights, biases = _layers(saved.m_outputs, inner)
    if saved.m_numeric and saved.m_normalizeClass:
        weights[-1], biases[-1] = weights[-1] * ranges[target], biases[-1] * ranges[target] + bases[target]
    has_prior = saved.m_ZeroR is not None and not saved.m_numeric
    fallback = saved.m_ZeroR.m_Counts.astype(float) if has_prior else np.zeros(len(inner.labels))
    return with_filters(header, transforms, Network(inner, tuple(weights), tuple(biases), fallback))


def _layers(outputs: list[JavaObject], header: Header) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the weights and biases of each layer, found by following the connections back from the outputs."""
    if any(end.m_numInputs != 1 for end in outputs):
        raise NotModelled(_NOT_IN_LAYERS)
    layer, seen = [end.m_inputList[0] for end in outputs], set()
    tables: list[np.ndarray] = []
    method = "SigmoidUnit" if header.labels else "LinearUnit"
    while any("m_weights" in unit.fields for unit in layer):
        sources = layer[0].m_inputList[: layer[0].m_numInputs]
        for unit in layer:
            is_plain = "m_weights" in unit.fields and unit.m_methods.short_name == method
            if not is_plain or unit in seen or unit.m_inputList[: unit.m_numInputs] != sources:
                raise NotModelled(_NOT_IN_LAYERS)
            seen.add(unit)
        tables.insert(0, np.array([unit.m_weights[: len(sources) + 1] for unit in layer], float).T)
        layer, method = sources, "SigmoidUnit"
    if not tables:
        raise NotModelled(_NOT_IN_LAYERS)
    first = np.zeros((len(header.attributes), tables[0].shape[1]))
    np.add.at(first, np.array([end.m_link for end in layer], int), tables[0][1:])
    return [first, *(table[1:] for table in tables[1:])], [table[0] for table in tables]


def equivalent(settings: Settings, header: Header) -> Equivalent:
    sizes = [size.strip() for size in settings["hidden_layers"].split(",")]
    layers = [int(size) if size.isdecimal() else size for size in sizes if size != "0"]
    learner = PipelineStep(
        "learner",
        steps.for_task(header, bundled("perceptron.Perceptron")),
        "MultilayerPerceptron",
        (
            Setting("hidden_layer_sizes", layers, f"-H {settings['hidden_layers']}"),
            Setting("learning_rate_init", settings["learning_rate"], f"-L {settings['learning_rate']:g}"),
            Setting("momentum", settings["momentum"], f"-M {settings['momentum']:g}"),
            Setting("max_iter", settings["training_time"], f"-N {settings['training_time']}"),
            replace(
                steps.seed_setting(settings["seed"] + 1), stands_for=f"-S {settings['seed']}, with other random numbers"
            ),
        ),
        like=steps.for_task(header, "sklearn.neural_network.MLP"),
    )
    impute = Setting("impute", True, "the network takes no missing values")
    indicators = replace(steps.TREE_INDICATORS, stands_for="NominalToBinary", settings=(impute,))
    method = "It learns from batches, not row by row. For classes it uses log loss, and stops when that does."
    return Equivalent((indicators, learner), (method, steps.OTHER_RANDOM_NUMBERS), is_random=True)


ALGORITHM = Algorithm(
    "weka.classifiers.functions.MultilayerPerceptron",
    "Neural network by backpropagation",
    BOTH,
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    equivalent=equivalent,
    slowness=4,
)
