"""SMO: a support vector machine for each pair of classes, by Platt's sequential minimal optimisation."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, NotModelled
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.functions.support_vectors import (
    kernel_fields,
    machine_settings,
    scaling_steps,
    support_vectors,
)
from wekabridge.algorithms.inner_schemes import inner_filters
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.kernel import Kernel, padded
from wekabridge.models.model import Model

OPTIONS = (
    Option("-C", "c", 1.0),
    Option("-L", "tolerance_parameter", 0.001),
    Option("-P", "epsilon", 1e-12),
    Option("-N", "filter_type", 0),
    Option("-M", "build_calibration_models", False),
    Option("-V", "num_folds", -1),
    Option("-W", "random_seed", 1),
    Option("-K", "kernel", SchemeSpec("PolyKernel")),
    Option("-calibrator", "calibrator", SchemeSpec("Logistic")),
)


def read(saved: JavaObject, header: Header) -> Model:
    if saved.m_checksTurnedOff:
        raise NotModelled("SMO with -no-checks runs only in Java.")
    transforms, inner = inner_filters(header, saved.m_Missing, saved.m_NominalToBinary, saved.m_Filter)
    by_pair = {pair: saved.m_classifiers[pair[0]][pair[1]] for pair in combinations(range(len(inner.labels)), 2)}
    # Two classes that both had no rows have no machine.
    by_pair = {pair: m for pair, m in by_pair.items() if m.m_alpha is not None or m.m_sparseWeights is not None}
    machines, width = list(by_pair.values()), len(inner.attributes)
    if saved.m_KernelIsLinear:
        function, vectors = {"function": "linear"}, np.zeros((0, width))
        terms = [machine.m_sparseIndices for machine in machines]
        factors = [machine.m_sparseWeights * (machine.m_sparseIndices != inner.class_index) for machine in machines]
    else:
        function, (vectors, terms, factors) = kernel_fields(saved.m_kernel), _shared_vectors(machines, width)
    model = Kernel(
        inner,
        vectors=vectors,
        terms=padded(terms, int),
        factors=padded(factors, float),
        intercepts=np.array([-machine.m_b for machine in machines]),
        pairs=np.array(list(by_pair), int).reshape(-1, 2),
        **function,  # type: ignore[arg-type]
    )
    if saved.get("m_fitLogisticModels") or saved.get("m_fitCalibratorModels"):
        sizes = np.array([machine.m_sumOfWeights for machine in machines])
        table = np.array(list(map(_calibration, machines)))
        model = replace(model, calibration=table[:, :2], mean_outputs=table[:, 2], pair_sizes=sizes)
    return with_filters(header, transforms, model)


def _shared_vectors(machines: list[JavaObject], width: int) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
    """Return the vectors, and each machine's terms and factors. A row that supports many machines is kept once."""
    none = np.zeros((0, width)), np.zeros(0)  # where one class of the pair had no rows
    found = [support_vectors(m, m.m_class * m.m_alpha) if len(m.m_alpha) else none for m in machines]
    vectors, places = np.unique(np.vstack([rows for rows, _ in found]), axis=0, return_inverse=True)
    terms = np.split(places.ravel(), np.cumsum([len(rows) for rows, _ in found])[:-1])
    return vectors, terms, [factors for _, factors in found]


def _calibration(machine: JavaObject) -> tuple[float, float, float]:
    """Return a machine's logistic slope and intercept, and the mean of the outputs that they were fitted to."""
    calibrator = machine.get("m_logistic") or machine.get("m_calibrator")
    if calibrator is None:
        raise NotModelled("SMO -M with a class that had no rows runs only in Java.")
    if calibrator.class_name != "weka.classifiers.functions.Logistic":
        raise NotModelled(f"SMO with the calibrator {calibrator.short_name} runs only in Java.")
    # There is no slope if the machine's output never varied.
    intercept, *slope = (float(row[0]) for row in calibrator.m_Par)
    return sum(slope, 0.0), intercept, float(calibrator.m_ReplaceMissingValues.m_ModesAndMeans[0])


def equivalent(settings: Settings, header: Header) -> Equivalent:
    # The calibrator and its folds act only under -M, which is refused. The seed only orders the optimiser's work.
    _ = settings["calibrator"], settings["num_folds"], settings["random_seed"]
    tolerance = Setting("tol", settings["tolerance_parameter"], f"-L {settings['tolerance_parameter']:g}")
    chosen = *machine_settings("SMO", settings), tolerance
    learner = PipelineStep("learner", bundled("machine.LenientSVC"), "SMO", chosen, like="sklearn.svm.SVC")
    differences = ["The two optimisers stop at slightly different points, so a row on the boundary may change sides."]
    if len(header.labels) > 2:
        differences.append(steps.TIED_CLASSES)
    preparation = steps.IMPUTATION, steps.INDICATORS, *scaling_steps(settings["filter_type"])
    return Equivalent((*preparation, learner), tuple(differences))


ALGORITHM = Algorithm(
    "weka.classifiers.functions.SMO",
    "Support vector machine",
    read=read,
    options=OPTIONS,
    equivalent=equivalent,
    reference="Platt, J. (1998). Fast training of support vector machines using sequential minimal optimization. In"
    " Advances in Kernel Methods: Support Vector Learning. MIT Press.",
    slowness=1,
)
