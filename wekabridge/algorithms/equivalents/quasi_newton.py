"""The BFGS method with the line search of Dennis and Schnabel (1983, algorithm A6.3.1mod)."""

from collections.abc import Callable

import numpy as np

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


def minimised(objective: Objective, point: np.ndarray, max_iter: int, tol: float) -> np.ndarray:
    """Return where BFGS stops, for a function that gives its value and its gradient.

    It begins afresh after 200 steps.
    """

    def times_inverse(vector: np.ndarray) -> np.ndarray:
        """Multiply by the inverse Hessian.

        It is kept as the identity and two vectors for each step, so that wide data fits.
        """
        return vector + (partners @ vector) @ steps + (steps @ vector) @ partners

    value, gradient = objective(point)
    for count in range(max_iter):
        if count % 200 == 0:
            steps = partners = np.empty((0, len(point)))
            max_step = 100 * max(float(np.linalg.norm(gradient)), len(point))
        direction = -times_inverse(gradient)
        if not gradient @ direction < 0:
            break
        direction *= min(1, max_step / np.linalg.norm(direction))
        step = direction * _step_length(objective, point, value, gradient, direction, max_step)
        point, old_gradient = point + step, gradient
        value, gradient = objective(point)
        change = gradient - old_gradient
        curvature = step @ change
        if curvature < tol or np.max(np.abs(step) / np.maximum(np.abs(point), 1)) < tol:
            break
        moved = times_inverse(change) / curvature
        partner = step * (1 + change @ moved) / (2 * curvature) - moved
        steps, partners = np.vstack([steps, step]), np.vstack([partners, partner])
    return point


def _step_length(
    objective: Objective, point: np.ndarray, start: float, gradient: np.ndarray, direction: np.ndarray, max_step: float
) -> float:
    """Return a multiple of the direction at which the value has fallen enough, and the slope has flattened enough."""
    slope, max_length = gradient @ direction, max_step / np.linalg.norm(direction)
    min_length = 1e-6 / np.max(np.abs(direction) / np.maximum(np.abs(point), 1))
    length = 1.0
    low, low_value, low_slope = 0.0, start, slope  # the longest step that is known to be too short
    too_long: list[tuple[float, float]] = []
    for _ in range(100):
        value, gradient = objective(point + length * direction)
        if not value <= start + 1e-4 * length * slope:
            too_long.append((length, value))
        elif gradient @ direction >= 0.9 * slope or length >= max_length:
            return length
        else:
            low, low_value, low_slope = length, value, gradient @ direction
        if not too_long:
            length = min(2 * length, max_length)
            continue
        width, rise = too_long[-1][0] - low, too_long[-1][1] - low_value
        if width < min_length:
            break
        lowest = -low_slope * width**2 / (2 * (rise - low_slope * width))  # of a parabola
        if low:
            length = low + max(lowest, 0.2 * width)
        else:
            if len(too_long) > 1:
                lowest = _cubic_minimum(start, slope, too_long[-2:])
            length = np.clip(lowest, 0.1 * width, 0.5 * width)
    return low


def _cubic_minimum(start: float, slope: float, tried: list[tuple[float, float]]) -> float:
    """Return the minimum of the cubic with this value and slope at 0, through two more lengths and their values."""
    lengths, values = np.transpose(tried)
    excess = (values - start - slope * lengths) / lengths**2
    cubic = (excess[1] - excess[0]) / (lengths[1] - lengths[0])
    square = excess[1] - cubic * lengths[1]
    return -slope / (square + np.sqrt(max(square**2 - 3 * cubic * slope, 0)))
