"""What SMO and SMOreg share: their kernels, and the training rows that their machines keep."""

from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import PipelineStep, Setting
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require, settings_of
from wekabridge.legacy.saved_model import rows_of
from wekabridge.legacy.serialised import JavaObject

_PACKAGE = "weka.classifiers.functions.supportVector"
_POLYNOMIALS = {f"{_PACKAGE}.PolyKernel": "polynomial", f"{_PACKAGE}.NormalizedPolyKernel": "normalised"}
_CACHE = Option("-C", "cache_size", 250007)
_KERNEL_OPTIONS = {
    "PolyKernel": (_CACHE, Option("-E", "exponent", 1.0), Option("-L", "use_lower_order", False)),
    "RBFKernel": (_CACHE, Option("-G", "gamma", 0.01)),
}


def kernel_fields(kernel: JavaObject) -> dict[str, Any]:
    """Return the fields of `Kernel` that say which function it is."""
    if kernel.class_name == f"{_PACKAGE}.RBFKernel":
        return {"function": "rbf", "gamma": kernel.m_gamma}
    if kernel.class_name not in _POLYNOMIALS:
        raise NotModelled(f"The kernel {kernel.short_name} runs only in Java.")
    function = _POLYNOMIALS[kernel.class_name]
    if function == "normalised" and "m_diagDotproducts" not in kernel.fields:  # before WEKA 3.8.5
        function = "normalised powers"
    return {"function": function, "exponent": kernel.m_exponent, "offset": float(kernel.m_lowerOrder)}


def support_vectors(machine: JavaObject, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the machine's vectors, with zeros for the class, and their weights, from those of all training rows."""
    chosen, rows = _members(machine.m_supportVectors), rows_of(machine.m_data)
    vectors = rows.values[chosen]
    vectors[:, rows.class_index] = 0
    return vectors, weights[chosen]


def _members(linked: JavaObject) -> list[int]:
    """Return the row numbers in one of SMO's sets, in the order of their links."""
    following, members = linked.m_next.tolist(), [linked.m_first]
    for _ in range(np.count_nonzero(linked.m_indicators)):
        members.append(following[members[-1]])
    return members[:-1]


def machine_settings(owner: str, settings: Settings) -> tuple[Setting, ...]:
    """Return the complexity and the kernel, as `SVC` and `SVR` take them."""
    require(settings["c"] > 0, f"The complexity (-C) of {owner} must be above 0")
    return Setting("C", settings["c"], f"-C {settings['c']:g}"), *_kernel_settings(owner, settings["kernel"])


def _kernel_settings(owner: str, kernel: SchemeSpec) -> tuple[Setting, ...]:
    name = kernel.short_name
    if name not in _KERNEL_OPTIONS:
        steps.no_counterpart(owner, f"The kernel {name} (-K)")
    chosen = settings_of(name, _KERNEL_OPTIONS[name], kernel.options, dict(kernel.named))
    if name == "RBFKernel":
        return Setting("kernel", "rbf", "-K RBFKernel"), Setting(
            "gamma", chosen["gamma"], f"its -G {chosen['gamma']:g}"
        )
    exponent = chosen["exponent"]
    if exponent == 1:
        return (Setting("kernel", "linear", "-K PolyKernel with the exponent 1"),)
    if exponent % 1 or exponent < 0:
        steps.no_counterpart(name, f"The exponent -E {exponent:g}")
    return (
        Setting("kernel", "poly", "-K PolyKernel"),
        Setting("degree", int(exponent), f"its -E {exponent:g}"),
        Setting("gamma", 1.0, "WEKA does not scale the dot product"),
        Setting("coef0", float(chosen["use_lower_order"]), "its -L adds 1 to the dot product"),
    )


def scaling_steps(filter_type: int) -> tuple[PipelineStep, ...]:
    """Return the scaling that -N chooses."""
    require(filter_type in (0, 1, 2), "-N takes 0 (normalise), 1 (standardise) or 2 (neither)")
    return ((steps.NORMALIZE,), (steps.STANDARDIZE,), ())[filter_type]
