"""The scores of chosen pairs, from a function that compares all of one side with all of the other."""

from collections.abc import Callable
from typing import Self

import numpy as np

from revoca.protection.base.protector import Protector

_BLOCK = 128


class Pairs:
    """Pairs of positions, sorted into blocks that each have at most `block` of the `right` ones."""

    def __init__(self, left: np.ndarray, right: np.ndarray, block: int = _BLOCK) -> None:
        self._count = len(left)
        self._blocks = [(at, renumber(left[at]), renumber(right[at])) for at in in_blocks(right, block)]

    @classmethod
    def to_match(
        cls, protector: Protector, probes: np.ndarray, records: np.ndarray, block: int = _BLOCK
    ) -> Self:
        """A decision costs too much to make for a pair that nobody asks for, so it takes records singly."""
        return cls(probes, records, 1 if protector.decides else block)

    def score(self, compare: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        """Return the score of each pair, from ``compare(some of left, some of right)``, a matrix."""
        scores = np.empty(self._count)
        for at, (rows, at_row), (columns, at_column) in self._blocks:
            scores[at] = np.asarray(compare(rows, columns))[at_row, at_column]
        return scores.round(12)  # templates with few levels tie, and rounding noise must not order them


def in_blocks(values: np.ndarray, size: int) -> list[np.ndarray]:
    """Return the positions of the lowest `size` distinct values, then those of the next, and so on."""
    order = np.argsort(values, kind="stable")
    starts = np.flatnonzero(np.diff(values[order])) + 1
    return np.split(order, starts[size - 1 :: size]) if len(values) else []


def renumber(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """``np.unique(positions, return_inverse=True)``, without a sort where the positions lie close."""
    if not len(positions) or np.ptp(positions) > 8 * len(positions):
        return np.unique(positions, return_inverse=True)
    lowest = positions.min()
    offsets = np.subtract(positions, lowest, dtype=np.intp)
    present = np.bincount(offsets) > 0
    return np.flatnonzero(present) + lowest, (np.cumsum(present) - 1)[offsets]
