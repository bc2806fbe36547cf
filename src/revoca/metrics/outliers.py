"""Values that measure nothing: failures, and wild values such as -9999 among cosines."""

import numpy as np

FAR, _GAP = 30, 10
_LOOKED_AT = 100_000
_FEWEST_LEFT = 10  # to tell what is usual, once a repeated extreme is set aside


def failures(scores: np.ndarray, marker: float | None) -> np.ndarray:
    """A mask of the failures to acquire: NaN, or the number that marks one."""
    return np.isnan(scores) if marker is None else np.isnan(scores) | (scores == marker)


def as_rejections(scores: np.ndarray, failed: np.ndarray, threshold: float = 0) -> np.ndarray:
    """Return the scores, with those of the mask `failed` below all the others and the threshold."""
    return np.where(failed, np.nextafter(scores[~failed].min(initial=threshold), -np.inf), scores)


def farthest_tame(distances: np.ndarray, usual: float) -> float:
    """The distance past which values are wild; infinity if none is.

    A wild value is 30 times as far out as is `usual`, and 10 times as far as every tame one. A heavy tail
    has no such gap, and stays.

    Examples
    --------
    >>> farthest_tame(np.array([0.5, 4, 35, 9999]), usual=1)
    35.0
    """
    far = np.sort(np.r_[usual, distances[distances > usual]])
    gaps = np.flatnonzero((far[1:] / _GAP > far[:-1]) & (far[1:] / FAR > usual))
    return float(far[gaps[0]]) if gaps.size and usual > 0 else np.inf


def wild_scores(*, genuine: np.ndarray, impostor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A mask for each kind of score. What is usual is the range that holds the middle halves of both."""
    sides = [side[:: 1 + len(side) // _LOOKED_AT] for side in (genuine, impostor) if len(side)]
    quartiles = [np.quantile(side, [0.25, 0.75], method="nearest") for side in _without_markers(sides)]
    low, high = np.min(quartiles), np.max(quartiles)
    mated, other = (np.abs(side - (low + high) / 2) for side in (genuine, impostor))
    limit = farthest_tame(np.r_[mated, other[other > high - low]], high - low)
    return mated > limit, other > limit


def _without_markers(sides: list[np.ndarray]) -> list[np.ndarray]:
    """Without a lowest or highest score that is frequent enough to pass for usual.

    One kind of trial may saturate at the end of a scale. That is a score, if it is most of them or is small.
    """
    for extreme in (min(map(np.min, sides)), max(map(np.max, sides))):
        shares = [np.mean(side == extreme) for side in sides]
        saturates = max(shares) > 5 * min(shares) and (max(shares) > 0.5 or abs(extreme) <= 100)
        rest = [side[side != extreme] for side in sides]
        frequent = max(shares) > 0.1 and not saturates
        if frequent and all(map(len, rest)) and len(np.unique(np.concatenate(rest))) >= _FEWEST_LEFT:
            sides = rest
    return sides


def wild_cells(vectors: np.ndarray) -> dict[int, int]:
    """For each row of (rows, length) that has a wild number, its column. A row with NaN has none."""
    some = vectors[:: 1 + len(vectors) // 2000]
    some = some[np.isfinite(some).all(axis=1)]
    if not len(some):
        return {}
    for extreme in (some.min(), some.max()):  # so many rows may hold one marker that it would pass for usual
        if 1 < (marked := (some == extreme).any(axis=1)).sum() <= len(some) - _FEWEST_LEFT:
            some = some[~marked]
    centre = np.median(some, axis=0)
    blocks = np.array_split(vectors, 1 + len(vectors) // 2000)
    farthest = np.concatenate([np.abs(block - centre).max(axis=1) for block in blocks])
    finite = farthest[np.isfinite(farthest)]
    limit = farthest_tame(finite, float(np.quantile(np.abs(some - centre).max(axis=1), 0.75)))
    return {int(row): int(np.abs(vectors[row] - centre).argmax()) for row in np.flatnonzero(farthest > limit)}
