"""A linear one-against-one SVM for many classes of few samples.

It solves the same problems as scikit-learn's SVC, by the same rule for choosing the next two variables. With
a dozen samples in each of thousands of problems, a general solver spends its time setting them up. Here
many duels take each step side by side, so that no step waits for the one before.

References
----------
Fan, Chen and Lin, "Working Set Selection Using Second Order Information for Training Support Vector
Machines".
"""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

_LEAST_CURVATURE = 1e-12
_MOST_STEPS = 100_000
_SIDE_BY_SIDE = 200  # duels: enough for long vector loops, and few enough for the cache
# The planes of `state`, each (samples, duels). A weight has its class's sign, and a norm is squared.
_WEIGHT, _RESIDUAL, _LOWEST, _HIGHEST, _NORM = range(5)


def linear_svm(
    gram: np.ndarray, labels: np.ndarray, test_kernel: np.ndarray, cost: float, tolerance: float = 1e-3
) -> np.ndarray:
    """Return the label that wins most duels for each test row. `labels` are sorted, from 0.

    `gram` is ``train @ train.T``, and `test_kernel` is ``train @ test.T``.
    """
    counts = np.bincount(labels)
    starts, wins = np.cumsum(counts) - counts, np.zeros((len(counts), test_kernel.shape[1]), np.int32)
    pairs = np.column_stack(np.triu_indices(len(counts), 1))
    sizes = counts[pairs].sum(axis=1)
    for size in np.unique(sizes):  # duels go side by side if they have as many samples
        alike = pairs[sizes == size]
        for duels in np.split(alike, range(_SIDE_BY_SIDE, len(alike), _SIDE_BY_SIDE)):
            samples, state = np.empty((len(duels), size), np.uint32), np.empty((5, size, len(duels)))
            weights, biases = np.empty(samples.shape), np.empty(len(duels))
            _set_up(gram, starts, duels, float(cost), samples, state)
            _solve(gram, samples, state, np.arange(len(duels)), tolerance, weights, biases)
            _count_wins(test_kernel, samples, weights, biases, duels, wins)
    return wins.argmax(axis=0)


@njit(cache=True, nogil=True)
def _set_up(
    gram: np.ndarray,
    starts: np.ndarray,
    duels: np.ndarray,
    cost: float,
    samples: np.ndarray,
    state: np.ndarray,
) -> None:
    """Fill the `samples` (duels, samples) and the `state` of the duels, each a class and a later one."""
    for duel in range(len(duels)):
        first, second = duels[duel, 0], duels[duel, 1]
        firsts = starts[first + 1] - starts[first]
        for t in range(samples.shape[1]):
            row, sign = (starts[first] + t, 1) if t < firsts else (starts[second] + t - firsts, -1)
            samples[duel, t], state[_NORM, t, duel] = row, gram[row, row]
            state[_WEIGHT, t, duel], state[_RESIDUAL, t, duel] = 0, sign
            state[_LOWEST, t, duel], state[_HIGHEST, t, duel] = (0.0, cost) if sign > 0 else (-cost, 0.0)


@njit(cache=True, nogil=True)
def _count_wins(
    test_kernel: np.ndarray,
    samples: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    duels: np.ndarray,
    wins: np.ndarray,
) -> None:
    """Add the outcome of each duel to `wins` (classes, test rows)."""
    count, tests, decision = samples.shape[1], wins.shape[1], np.empty(wins.shape[1])
    for duel in range(len(duels)):
        bias, first, second = biases[duel], duels[duel, 0], duels[duel, 1]
        decision[:] = 0
        for i in range(count):
            weight, products = weights[duel, i], test_kernel[samples[duel, i]]
            for t in range(tests):
                decision[t] += weight * products[t]
        for t in range(tests):
            wins[first, t] += decision[t] + bias > 0
        for t in range(tests):
            wins[second, t] += decision[t] + bias <= 0


@njit(cache=True, nogil=True)
def _solve(
    gram: np.ndarray,
    samples: np.ndarray,
    state: np.ndarray,
    duels: np.ndarray,
    tolerance: float,
    weights: np.ndarray,
    biases: np.ndarray,
) -> None:
    """Fill each duel's `weights` (duels, samples) and its bias, by sequential minimal optimisation.

    The first `left` columns of `state` are the duels that are not settled, and `duels` says which.
    """
    (left, count), steps = samples.shape, 0
    while left:
        up, top, bottom = _extremes(state, left)
        steps += 1
        for k in range(left - 1, -1, -1):
            if top[k] - bottom[k] < tolerance or steps > _MOST_STEPS:
                free, total, left = 0, 0.0, left - 1
                for t in range(count):
                    weights[duels[k], t] = state[_WEIGHT, t, k]
                    if state[_LOWEST, t, k] < state[_WEIGHT, t, k] < state[_HIGHEST, t, k]:
                        free, total = free + 1, total + state[_RESIDUAL, t, k]
                    for plane in range(len(state)):
                        state[plane, t, k] = state[plane, t, left]
                biases[duels[k]] = total / free if free else (top[k] + bottom[k]) / 2
                duels[k], up[k], top[k] = duels[left], up[left], top[left]
        _step(gram, samples, state, duels[:left], up, top)


@register_jitable
def _extremes(state: np.ndarray, duels: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the place and value of the top residual that can rise, and the least that can fall."""
    up, top, bottom = np.empty(duels, np.uint64), np.empty(duels), np.empty(duels)
    for k in range(duels):
        up[k], top[k], bottom[k] = 0, -np.inf, np.inf
    for t in range(state.shape[1]):
        for k in range(duels):
            weight, residual = state[_WEIGHT, t, k], state[_RESIDUAL, t, k]
            higher = (weight < state[_HIGHEST, t, k]) & (residual >= top[k])
            up[k], top[k] = _pick(higher, np.uint64(t), up[k]), _pick(higher, residual, top[k])
            bottom[k] = min(bottom[k], _pick(weight > state[_LOWEST, t, k], residual, np.inf))
    return up, top, bottom


@register_jitable(error_model="numpy")
def _step(
    gram: np.ndarray,
    samples: np.ndarray,
    state: np.ndarray,
    duels: np.ndarray,
    up: np.ndarray,
    top: np.ndarray,
) -> None:
    """In each duel, move weight to sample `up` from the one that gains most by it."""
    weight, residual, lowest, highest, norm = state[0], state[1], state[2], state[3], state[4]
    count, left = len(weight), len(duels)
    products, up_norm = np.empty((count, left)), np.empty(left)
    down, most = np.empty(left, np.uint64), np.empty(left)
    for k in range(left):
        duel = np.uint64(duels[k])
        row, up_norm[k], down[k], most[k] = samples[duel, up[k]], norm[up[k], k], 0, 0
        for t in range(count):
            products[t, k] = gram[row, samples[duel, t]]
    for t in range(count):
        for k in range(left):
            gap = top[k] - residual[t, k]
            gain = gap * gap / max(up_norm[k] + norm[t, k] - 2 * products[t, k], _LEAST_CURVATURE)
            better = (weight[t, k] > lowest[t, k]) & (gap > 0) & (gain >= most[k])
            down[k], most[k] = _pick(better, np.uint64(t), down[k]), _pick(better, gain, most[k])
    for k in range(left):
        i, j, duel = up[k], down[k], np.uint64(duels[k])
        curvature = max(up_norm[k] + norm[j, k] - 2 * products[j, k], _LEAST_CURVATURE)
        room_up, room_down = highest[i, k] - weight[i, k], weight[j, k] - lowest[j, k]
        step, row = min((top[k] - residual[j, k]) / curvature, room_up, room_down), samples[duel, j]
        weight[i, k] = _pick(step == room_up, highest[i, k], weight[i, k] + step)
        weight[j, k] = _pick(step == room_down, lowest[j, k], weight[j, k] - step)
        for t in range(count):
            residual[t, k] -= step * (products[t, k] - gram[row, samples[duel, t]])


@njit(inline="always")
def _pick(condition: bool, then: Any, otherwise: Any) -> Any:
    """Return one of two values that are both read first, so that a loop can run many duels at once."""
    return then if condition else otherwise
