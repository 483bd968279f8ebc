"""The leading eigenvector of a symmetric matrix, by Householder reduction and implicit QL steps, as in EISPACK.

SimpleCart orders labels along it, so its sign matters. LAPACK promises none; this classical method gives WEKA's.
"""

import math

import numpy as np

from wekabridge.trees.compiling import compiled


@compiled
def leading_eigenvector(matrix: np.ndarray) -> np.ndarray:
    """Overwrites the matrix."""
    diagonal, beside = _tridiagonal(matrix)
    _diagonalise(matrix, diagonal, beside)
    return matrix[:, np.argmax(diagonal)].copy()


@compiled
def _tridiagonal(v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Reflect row after row, from the last. `v` becomes the product of the reflections."""
    n = len(v)
    d, e = v[n - 1].copy(), np.zeros(n)
    for i in range(n - 1, 0, -1):
        scale = h = 0.0
        for k in range(i):
            scale += abs(d[k])
        if scale == 0:
            e[i] = d[i - 1]
            for j in range(i):
                d[j], v[i, j], v[j, i] = v[i - 1, j], 0.0, 0.0
        else:
            for k in range(i):
                d[k] /= scale
                h += d[k] * d[k]
            g = -math.sqrt(h) if d[i - 1] > 0 else math.sqrt(h)
            e[i], h, d[i - 1] = scale * g, h - d[i - 1] * g, d[i - 1] - g
            _reflect(v, d, e, i, h)
        d[i] = h
    for i in range(n - 1):
        v[n - 1, i], v[i, i] = v[i, i], 1.0
        for j in range(i + 1 if d[i + 1] else 0):
            g = 0.0
            for k in range(i + 1):
                g += v[k, i + 1] * v[k, j]
            for k in range(i + 1):
                v[k, j] -= g * (v[k, i + 1] / d[i + 1])
        for k in range(i + 1):
            v[k, i + 1] = 0.0
    for j in range(n):
        d[j], v[n - 1, j] = v[n - 1, j], 1.0 if j == n - 1 else 0.0
        e[j] = e[j + 1] if j + 1 < n else 0.0
    return d, e


@compiled
def _reflect(v: np.ndarray, d: np.ndarray, e: np.ndarray, i: int, h: float) -> None:
    e[:i].fill(0)
    for j in range(i):
        v[j, i] = d[j]
        g = e[j] + v[j, j] * d[j]
        for k in range(j + 1, i):
            g += v[k, j] * d[k]
            e[k] += v[k, j] * d[j]
        e[j] = g
    along = 0.0
    for j in range(i):
        e[j] /= h
        along += e[j] * d[j]
    for j in range(i):
        e[j] -= along / (h + h) * d[j]
    for j in range(i):
        for k in range(j, i):
            v[k, j] -= d[j] * e[k] + e[j] * d[k]
        d[j], v[i, j] = v[i - 1, j], 0.0


@compiled
def _length(a: float, b: float) -> float:
    long, short = (a, b) if abs(a) > abs(b) else (b, a)
    return abs(long) * math.sqrt(1 + (short / long) * (short / long)) if long else 0.0


@compiled
def _diagonalise(v: np.ndarray, d: np.ndarray, e: np.ndarray) -> None:
    n, shift, norm = len(d), 0.0, 0.0
    for low in range(n):
        norm, high = max(norm, abs(d[low]) + abs(e[low])), low
        while abs(e[high]) > 2.0**-52 * norm:
            high += 1
        while high > low and abs(e[low]) > 2.0**-52 * norm:
            g = d[low]
            p = (d[low + 1] - g) / (2 * e[low])
            r = p + (-_length(p, 1.0) if p < 0 else _length(p, 1.0))
            d[low], d[low + 1] = e[low] / r, e[low] * r
            second, step = d[low + 1], g - d[low]
            for i in range(low + 2, n):
                d[i] -= step
            shift += step
            p, next_beside = d[high], e[low + 1]
            c = c2 = c3 = 1.0
            s = s2 = 0.0
            for i in range(high - 1, low - 1, -1):
                c3, c2, s2 = c2, c, s
                g, h, r = c * e[i], c * p, _length(p, e[i])
                e[i + 1], s, c = s * r, e[i] / r, p / r
                p, d[i + 1] = c * d[i] - s * g, h + s * (c * g + s * d[i])
                for k in range(n):
                    v[k, i], v[k, i + 1] = c * v[k, i] - s * v[k, i + 1], s * v[k, i] + c * v[k, i + 1]
            p = -s * s2 * c3 * next_beside * e[low] / second
            e[low], d[low] = s * p, c * p
        d[low], e[low] = d[low] + shift, 0.0
