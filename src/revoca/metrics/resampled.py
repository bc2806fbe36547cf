"""Verification error rates under a bootstrap over subjects, for all resamples in one pass over the trials."""

import numba
import numpy as np

from revoca.metrics.rates import corners, crossing, resolvable

FMRS = {"fnmr_at_fmr_1": 0.01, "fnmr_at_fmr_0.1": 0.001, "fnmr_at_fmr_0.01": 0.0001}
MEASURES = ("eer", "hull_eer", *FMRS, "hter", "fmr", "fnmr")

_LANES = 128
_MOST_STEPS = 1500  # of the genuine scores, at which a resample's ROC may turn


def resampled_rates(
    scores: np.ndarray, *, probe: np.ndarray, reference: np.ndarray, threshold: float, draws: np.ndarray
) -> np.ndarray:
    """(draws, MEASURES), with NaN for a rate that a draw cannot resolve. The last three are at `threshold`.

    A genuine trial counts as often as its subject, and an impostor trial as the product of its two. Draw 0
    is exact. With many genuine scores, the others see FNMR in steps of under 1% of its value.
    """
    genuine = np.sort(scores[probe == reference])
    if len(genuine) <= _MOST_STEPS:
        return _rates(scores, probe, reference, genuine, threshold, draws)
    ranks = np.geomspace(1, len(genuine), _MOST_STEPS).round().astype(int) - 1
    exact = _rates(scores, probe, reference, genuine, threshold, draws[:1])
    return np.vstack([exact, _rates(scores, probe, reference, genuine[ranks], threshold, draws[1:])])


def _rates(
    scores: np.ndarray,
    probe: np.ndarray,
    reference: np.ndarray,
    turns: np.ndarray,
    threshold: float,
    draws: np.ndarray,
) -> np.ndarray:
    thresholds = np.union1d(corners(turns), [threshold])
    steps = np.searchsorted(thresholds, scores, side="right").astype(np.int32) - 1
    fixed = int(np.searchsorted(thresholds, threshold))
    impostors = int(np.count_nonzero(probe != reference))
    targets = np.array([*FMRS.values()])

    points = []
    for start in range(0, len(draws), _LANES):
        lanes = np.ascontiguousarray(draws[start : start + _LANES].T)
        points.append(_points(_count_below(steps, probe, reference, lanes, len(thresholds)), fixed, targets))
    fmr, fnmr = np.hstack(points)
    eers = crossing(fmr[:, :2], fnmr[:, :2]), crossing(fmr[:, 2:4], fnmr[:, 2:4])
    at_fmrs = np.where([resolvable(target, impostors) for target in targets], fnmr[:, 5:], np.nan)
    return np.column_stack([*eers, at_fmrs, (fmr[:, 4] + fnmr[:, 4]) / 2, fmr[:, 4], fnmr[:, 4]])


@numba.njit(cache=True, nogil=True)
def _count_below(
    steps: np.ndarray, probe: np.ndarray, reference: np.ndarray, draws: np.ndarray, thresholds: int
) -> np.ndarray:
    """(2, thresholds, lanes): the weight of the impostor, and of the genuine, trials below each threshold."""
    lanes = draws.shape[1]
    below = np.zeros((2, thresholds, lanes), np.uint32)
    for trial in range(len(steps)):
        step, first, second = steps[trial] + 1, probe[trial], reference[trial]
        if first == second:
            for lane in range(lanes):
                below[1, step, lane] += draws[first, lane]
        else:
            for lane in range(lanes):
                below[0, step, lane] += draws[first, lane] * draws[second, lane]
    for kind in range(2):
        for step in range(1, thresholds):
            for lane in range(lanes):
                below[kind, step, lane] += below[kind, step - 1, lane]
    return below


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _points(below: np.ndarray, fixed: int, targets: np.ndarray) -> np.ndarray:
    """(2, lanes, points): FMR and FNMR at the few points of each ROC that matter, or NaN if it has none.

    They are the two that flank FMR = FNMR, the hull's two, point `fixed`, and the first to meet each target.
    """
    _, thresholds, lanes = below.shape
    points, chosen = np.empty((2, lanes, 5 + len(targets))), np.empty(5 + len(targets), np.intp)
    fmr, fnmr = np.empty(thresholds), np.empty(thresholds)
    for lane in range(lanes):
        impostors, genuines = float(below[0, -1, lane]), float(below[1, -1, lane])
        if not (impostors and genuines):
            points[:, lane] = np.nan
            continue
        for at in range(thresholds):
            fmr[at], fnmr[at] = (impostors - below[0, at, lane]) / impostors, below[1, at, lane] / genuines
        after = 0
        while fnmr[after] < fmr[after]:
            after += 1
        chosen[0], chosen[1], chosen[4] = after - 1, after, fixed
        chosen[2], chosen[3] = _hull_chord(fmr, fnmr)
        at = 0
        for target in range(len(targets)):  # they fall, as FMR does
            while fmr[at] > targets[target] + 1e-15:
                at += 1
            chosen[5 + target] = at
        for point, place in enumerate(chosen):
            points[0, lane, point], points[1, lane, point] = fmr[place], fnmr[place]
    return points


@numba.njit(cache=True, nogil=True)
def _hull_chord(fmr: np.ndarray, fnmr: np.ndarray) -> tuple[int, int]:
    """The ends of the last chord of `rates.hull_crossing`. Only points between its ends can lower a chord."""
    first, last = 0, len(fmr) - 1
    while True:
        across, up = fnmr[last] - fnmr[first], fmr[first] - fmr[last]
        lowest, least = first, np.inf
        for at in range(first, last):
            height = across * fmr[at] + up * fnmr[at]
            if height < least:
                lowest, least = at, height
        if across * (fmr[lowest] - fmr[first]) + up * (fnmr[lowest] - fnmr[first]) >= -1e-15:
            return first, last
        if fnmr[lowest] < fmr[lowest]:
            first = lowest
        else:
            last = lowest
