"""Independent component analysis whose answer does not hang on rounding.

Both routes rotate whitened data, of shape (samples, components), from a square matrix `start` to an optimum
of the log-cosh contrast.
"""

import numpy as np

_STEPS, _CONVERGED = 200, 1e-4  # as in scikit-learn's FastICA
_TOLERANCE = 1e-8  # the most that rounding may move FastICA's rotation
_NUDGE = 1e4  # a trial change to the data is this many roundings, so that rounding cannot sway the verdict
_PARTED = 1e-2  # twins this far apart would meet again only by chance
_DAMPING = 0.1
_PEAKED_STEPS = 20
_NEARLY_GAUSSIAN = 0.01  # over this range of curvature, a component passes smoothly from peaked to flat


def fast_rotation(whitened: np.ndarray, start: np.ndarray, rounding: float) -> np.ndarray | None:
    """What scikit-learn's FastICA finds, if it converges and withstands errors of `rounding` in the data.

    Convergence alone is not enough: the iteration may wander chaotically first, and then settle anywhere. So
    a twin runs beside it on nudged data, and the two must stay together.
    """
    if rounding > _TOLERANCE:
        return None
    nudged = whitened + _NUDGE * rounding * np.random.default_rng(0).normal(size=whitened.shape)
    rotation = twin = _nearest_rotation(start)
    for _ in range(_STEPS):
        previous, rotation = rotation, _nearest_rotation(_update(whitened, rotation))
        twin = _nearest_rotation(_update(nudged, twin))
        apart = np.abs(rotation - twin).max()
        if apart > _PARTED:
            return None
        if np.abs(np.sum(rotation * previous, axis=1)).min() > 1 - _CONVERGED:
            return rotation if apart < _NUDGE * _TOLERANCE else None
    return None


def damped_rotation(whitened: np.ndarray, start: np.ndarray) -> np.ndarray:
    """FastICA's iteration, damped, for a fixed number of steps.

    FastICA divides a component's gradient by its curvature, which is near zero if it is nearly Gaussian.
    Adding to the curvature bounds the step. The first steps take every component for peaked (super-Gaussian),
    as most of a face's are, or many would stop at poor optima.
    """
    rotation = _nearest_rotation(start)
    for step in range(_STEPS):
        update = _update(whitened, rotation)
        curvature = np.sum(update * rotation, axis=1, keepdims=True)
        sign = -1 if step < _PEAKED_STEPS else np.tanh(curvature / _NEARLY_GAUSSIAN)
        rotation = _nearest_rotation(sign * update + _DAMPING * rotation)
    return rotation


def _update(whitened: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    slope = np.tanh(whitened @ rotation.T)
    return slope.T @ whitened / len(whitened) - np.mean(1 - slope**2, axis=0)[:, None] * rotation


def _nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    """By SVD: scikit-learn's way, through `matrix @ matrix.T`, squares the condition number."""
    left, _, right = np.linalg.svd(matrix)
    return left @ right
